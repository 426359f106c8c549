"""From the cells of the feature columns to numbers, with no row lost in silence."""

import re
from collections.abc import Iterator

import numpy as np

from nncourse.reading.tables.table import Column, Table, listing, number

DIGITS_AND_MARKS = re.compile(r"\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*")
GROUPED = {  # for each decimal mark, a number with the other mark between its thousands
    ".": re.compile(r"\s*[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*"),
    ",": re.compile(r"\s*[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?\s*"),
}


def settle_marks(table: Table, features: list[Column], decimal: str | None) -> None:
    """Take the marks between thousands out of the features' values."""
    if decimal is None:
        return _refuse_doubtful_commas(table, features)
    other = "," if decimal == "." else "."
    for column, row, cell in _numbers_with(other, features):
        if GROUPED[decimal].fullmatch(cell):
            column.values[row] = number(cell.replace(other, ""))


def _refuse_doubtful_commas(table: Table, features: list[Column]) -> None:
    """1,234 is near 1 or above 1,000. A cell such as 0,5 settles it, unless others have points."""
    if not any(_numbers_with(",", features)):
        return
    clear_commas = (c for *_, c in _numbers_with(",", features) if not GROUPED["."].fullmatch(c))
    if any(clear_commas) and not any(_numbers_with(".", features)):
        return
    for mark, decimal in [(",", "."), (".", ",")]:
        for column, row, cell in _numbers_with(mark, features):
            if GROUPED[decimal].fullmatch(cell):
                raise ValueError(
                    f"{_cell(table, column, row)} holds {cell!r}, whose mark "
                    "may be decimal or may separate thousands. Give the decimal mark: "
                    "decimal=',' or decimal='.'."
                )


def _numbers_with(mark: str, features: list[Column]) -> Iterator[tuple[Column, int, str]]:
    """The cells that are digits and this mark, each with its column and row."""
    for column in features:
        for row in column.rows_with(mark):
            if DIGITS_AND_MARKS.fullmatch(cell := column.cells[row]):
                yield column, row, cell


def complete_rows(
    table: Table, columns: list[Column], bad: list[np.ndarray], drop_incomplete: bool
) -> np.ndarray:
    """The numbers of the rows with no bad cell. `bad` has a mask for each of `columns`."""
    incomplete = np.any(bad, axis=0)
    incomplete[list(table.misshapen)] = True
    rows = np.flatnonzero(incomplete).tolist()
    if rows and (not drop_incomplete or incomplete.all()):
        fault = _fault(table, columns[np.argmax([mask[rows[0]] for mask in bad])], rows[0])
        if incomplete.all():
            raise ValueError(f"{fault} No row is complete: fix the file, or choose with features=.")
        raise ValueError(
            f"{fault} Fix it, or pass drop_incomplete=True to leave out the incomplete rows "
            f"({len(rows):,} of {len(incomplete):,})."
        )
    if rows:
        dropped = f"{len(rows):,} incomplete row{'s' * (len(rows) > 1)}"
        table.notes.append(f"left out {dropped}: {listing(map(table.place, rows))}")
    return np.flatnonzero(~incomplete)


def _fault(table: Table, column: Column, row: int) -> str:
    if row in table.misshapen:
        return f"The sample on {table.place(row)} {table.misshapen[row]}."
    text = str(column.cells[row]).strip()
    if not text:
        return f"{_cell(table, column, row)} is empty."
    needed = "a class" if column is table.label else "a finite number"
    return f"{_cell(table, column, row)} holds {text[:40]!r}, which is not {needed}."


def _cell(table: Table, column: Column, row: int) -> str:
    name = f"column {column.name!r}" if column.named else column.name
    return f"On {table.place(row)}, {name}"
