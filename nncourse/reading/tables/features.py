"""From the cells of the feature columns to numbers, with no row lost in silence."""

import re
from collections.abc import Iterator

import numpy as np

from nncourse._support.language import joined, tr
from nncourse.reading.tables.classes import lacks_label
from nncourse.reading.tables.columns import positions
from nncourse.reading.tables.table import GROUPED, Column, Table, listing, names_of, number

DIGITS_AND_MARKS = re.compile(r"\s*[-+−－]?[\d.,]+([eE][-+]?\d+)?\s*")
OTHER_MARK = {",": ".", ".": ","}


def settle_marks(table: Table, features: list[Column], decimal: str | None) -> None:
    """Take the marks between thousands out of the features' values."""
    decimal = decimal or next((mark for mark in ".," if _is_evident(mark, features)), None)
    if decimal is None:
        return _refuse_doubtful_marks(table, features)
    other = OTHER_MARK[decimal]
    for column, row, cell in _numbers_with(other, features):
        if GROUPED[decimal].fullmatch(cell):
            column.values[row] = number(cell.replace(other, ""))


def _is_evident(decimal: str, features: list[Column]) -> bool:
    """1,065.0 and 1.200.000 read one way only. That settles the mark, if no cell disagrees."""
    is_shown = False
    for *_, cell in _numbers_with(OTHER_MARK[decimal], features):
        if not GROUPED[decimal].fullmatch(cell):
            return False
        is_shown |= cell.count(",") + cell.count(".") > 1
    return is_shown


def _refuse_doubtful_marks(table: Table, features: list[Column]) -> None:
    """1,234 and 1.234 are near 1 or above 1,000. A cell such as 0,5 or 0.5 may settle it."""
    has_commas, has_points = (any(_numbers_with(mark, features)) for mark in ",.")
    for mark, other in OTHER_MARK.items():
        is_clear = any(not GROUPED[other].fullmatch(c) for *_, c in _numbers_with(mark, features))
        if is_clear and not (has_commas and has_points):
            continue
        for column in features:
            is_usual = not (has_commas or table.has_semicolons or _has_large_integers(column))
            for _, row, cell in _numbers_with(mark, [] if is_usual else [column]):
                if GROUPED[other].fullmatch(cell):
                    raise ValueError(
                        tr(
                            t"On {table.place(row)}, {_name(column)} holds {cell!r}, whose mark "
                            t"may be decimal or may group thousands. Give the decimal mark: "
                            t"decimal=',' or decimal='.'."
                        )
                    )


def _has_large_integers(column: Column) -> bool:
    """Such as 950 beside 1.200, but not 2 beside 1.234."""
    return bool((abs(np.delete(column.values, column.rows_with("."))) >= 10).any())


def _numbers_with(mark: str, features: list[Column]) -> Iterator[tuple[Column, int, str]]:
    """The cells that are digits and this mark, each with its column and row."""
    for column in features:
        for row in column.rows_with(mark):
            if DIGITS_AND_MARKS.fullmatch(cell := column.cells[row]):
                yield column, row, cell


def complete_rows(table: Table, features: list[Column], drop_incomplete: bool) -> np.ndarray:
    """The numbers of the rows with no bad cell."""
    bad = {column: ~np.isfinite(column.values) for column in features}
    if label := table.label:
        bad[label] = label.cells == "" if table.is_saved else lacks_label(label)
    bad = {column: mask for column, mask in bad.items() if mask.any()}
    incomplete = np.any([np.zeros(len(table), bool), *bad.values()], axis=0)
    incomplete[list(table.misshapen)] = True
    rows, kept = np.flatnonzero(incomplete).tolist(), np.flatnonzero(~incomplete)
    if not rows:
        return kept
    left = Column("", label.cells[kept]).kinds if label else []
    lost = listing(sorted(set(label.kinds) - set(left))) if label else ""
    if drop_incomplete and kept.size and not any(column.is_text for column in features):
        places = listing(map(table.place, rows))
        table.notes.append(
            tr(t"left out {len(rows):,} of {len(table):,} rows as incomplete: {places}")
        )
        table.notes += [tr(t"left out every sample of class {lost}")] if lost else []
        return kept
    message = [_fault(table, bad, rows[0])]
    if 2 * len(rows) <= len(table) and not lost:
        message.append(
            tr(
                t"Fix it, or pass drop_incomplete=True to leave out the incomplete rows "
                t"({len(rows):,} of {len(table):,})."
            )
        )
    elif bad:
        counts = listing(f"{column.name!r} ({mask.sum():,})" for column, mask in bad.items())
        message.append(
            tr(t"Too many rows, or a whole class, have such cells. Fix them in {counts}.")
        )
        sound = [column for column in features if column not in bad]
        if sound and label not in bad:
            message.append(
                tr(t"Or pass features={positions(table, sound)} to do without {names_of(bad)}.")
            )
    raise ValueError(joined(*message))


def _fault(table: Table, bad: dict[Column, np.ndarray], row: int) -> str:
    place = table.place(row)
    if row in table.misshapen:
        found, usual = table.misshapen[row]
        return tr(t"The number of cells on {place} is {found}, but most rows have {usual}.")
    column = next(column for column in bad if bad[column][row])
    name, text = _name(column), str(column.cells[row]).strip()[:40]
    if not text:
        return tr(t"On {place}, {name} is empty.")
    if column is table.label:
        return tr(
            t"On {place}, {name} holds {text!r}, which means no class. If it is one, rename it."
        )
    return tr(t"On {place}, {name} holds {text!r}, which is not a finite number.")


def _name(column: Column) -> str:
    return tr(t"column {column.name!r}") if column.named else column.name
