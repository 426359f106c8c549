"""From the bytes of a text table or a workbook to numbered rows of text cells."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np
import python_calamine as calamine

from nncourse._support.language import tr
from nncourse.reading.tables.table import MAX_BYTES, MAX_CELLS, TEXT, is_number, listing

ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030"]  # by preference: é in UTF-8 is 茅 in GBK
SEPARATORS = ["\t", ";", ",", "，"]
SPACES, GAPS = " ", "  "  # aligned columns; between gaps, a name may hold single spaces
RUN_TOGETHER = re.compile(r"\s*[-+]?[\d.,]+[\s;]+\S")  # a number with the next cell stuck to it


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Rows:
    """The rows that are not empty, padded to one length, with their line numbers and lengths."""

    grid: np.ndarray
    lines: np.ndarray
    widths: np.ndarray
    in_sheet: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, n: int) -> Row:
        return Row(int(self.lines[n]), self.grid[n, : self.widths[n]].tolist())

    def part(self, start: int = 0, stop: int | None = None, step: int = 1) -> Rows:
        cut = slice(start, stop, step)
        return Rows(self.grid[cut], self.lines[cut], self.widths[cut], self.in_sheet)

    def place(self, line: int) -> str:
        return tr(t"row {line}") if self.in_sheet else tr(t"line {line}")


def gather(numbered: Callable[[], Iterable[tuple[int, list[str]]]]) -> Rows:
    """Go through the rows twice: to measure them, and to fill a grid of just that size."""
    sizes = ((line, len(cells)) for line, cells in numbered() if any(map(str.strip, cells)))
    lines, widths = np.fromiter(chain.from_iterable(sizes), np.int32).reshape(-1, 2).T
    width = min(int(widths.max(initial=0)), 1 + MAX_CELLS // max(len(lines), 1))  # cuts a title
    if commonest(widths) * len(lines) > MAX_CELLS:
        raise ValueError(tr(t"The table has over {MAX_CELLS:,} cells. Keep fewer rows or columns."))
    padded = ((row + [""] * width)[:width] for _, row in numbered() if any(map(str.strip, row)))
    grid = np.fromiter(chain.from_iterable(padded), TEXT(), len(lines) * width)
    return Rows(grid.reshape(len(lines), width), lines, widths)


def decode(content: bytes) -> str:
    """The text, with every line end as \\n."""
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise ValueError(tr('This is not UTF-8, UTF-16 or GBK text. Save it as "CSV UTF-8".'))
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def split(text: str, separator: str) -> Rows:
    return gather(lambda: _numbered_cells(_lines(text), separator))


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r"[^\r\n]*(\r\n?|\n)|.+", text))


def _numbered_cells(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the line on which it starts."""
    if separator in (SPACES, GAPS):
        cut = str.split if separator == SPACES else re.compile(r"\s{2,}|\t").split
        separator = " " if separator == SPACES else "\t"
        lines = (separator.join(cut(line.strip())) for line in lines)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            tr(t"Line {line} cannot be split ({error}). Is a quote left open?")
        ) from None


def text_rows(text: str, are_labels: bool = False) -> Rows:
    """The rows, split at whichever separator brings out the most numbers."""
    if are_labels and "\n" in text.strip() and not re.search(r"(?m)[,;，]|^ *\d", text):
        return split(text, "\t")  # "class 1" is one label
    filled = (line for line in _lines(text) if line.strip() and line[0] not in "#%")
    spread = list(islice(filled, 0, None, 1 + text.count("\n") // 100)) or _lines(text)
    probe = "\n".join(line[:2000] for line in spread).replace('"', "")
    fits = {mark: _fit(probe, mark) for mark in [*SEPARATORS, SPACES, GAPS]}
    aligned = max([SPACES, GAPS], key=lambda mark: fits[mark].rows)
    # Spaces also cut the 1 off a label such as "class 1", so they must win by over one a row.
    scores = {mark: fits[mark].numbers + fits[mark].rows for mark in SEPARATORS}
    scores[aligned] = fits[aligned].numbers
    if fits[aligned].rows > fits["\t"].rows:  # tabs in uneven runs only align the columns
        del scores["\t"]
    rows = split(text, max(scores, key=scores.__getitem__))
    spanning = np.flatnonzero(np.diff(rows.lines, append=np.int32(0)) != 1)
    for row in map(rows.__getitem__, spanning.tolist() if '"' in text else []):
        if any(cell.count("\n") > 1 or cell.endswith("\n") for cell in row.cells):
            raise ValueError(tr(t"A quote on line {row.line} swallows the lines below. Close it."))
    return rows


class _Fit(NamedTuple):
    rows: int  # of the most common width
    numbers: int  # in those rows, less the cells that should have been split


def _fit(text: str, separator: str) -> _Fit:
    rows = [row.cells for row in split(text, separator) if len(row.cells) > 1]
    width = commonest([len(row) for row in rows])
    cells = [cell for row in rows if len(row) == width for cell in row]
    numbers = sum(is_number(cell) - bool(RUN_TOGETHER.match(cell)) for cell in cells)
    return _Fit(len(cells) // max(width, 1), numbers)


def commonest(widths: np.ndarray | list[int]) -> int:
    counts = np.bincount(np.asarray(widths, int), minlength=1)
    return int(np.flatnonzero(counts == counts.max())[-1])


def workbook_rows(content: bytes, sheet: str | None) -> tuple[Rows, list[str]]:
    """The rows of the sheet asked for, or of the only one with a table of numbers; and notes."""
    try:
        check_archive(content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [tab.name for tab in tabs]
        if sheet not in [None, *names]:
            raise ValueError(tr(t"There is no sheet {sheet!r}, only {listing(map(repr, names))}."))
        visible = [tab.name for tab in tabs if tab.visible == calamine.SheetVisibleEnum.Visible]
        sheets = {name: _sheet_rows(book, name) for name in ([sheet] if sheet else visible)}
    except ValueError, KeyboardInterrupt, MemoryError:
        raise
    except BaseException as error:  # on some damage calamine panics, which is no Exception
        raise ValueError(
            tr(
                t"The workbook is damaged, locked or not a workbook ({error}). Save it again as "
                t".xlsx."
            )
        ) from None
    tables = [name for name, rows in sheets.items() if _holds_numbers(rows)]
    if len(tables) > 1:
        raise ValueError(
            tr(
                t"Several sheets hold numbers: {listing(map(repr, tables))}. "
                t"Choose one with sheet=. If each sheet is a class, save each as a file of its own."
            )
        )
    chosen = tables[0] if tables else next(iter(sheets), "")
    others = listing(repr(name) for name in names if name != chosen)
    notes = [tr(t"read sheet {chosen!r}, and not {others}")] if others else []
    return replace(sheets.get(chosen, gather(list)), in_sheet=True), notes


def _holds_numbers(rows: Rows) -> bool:
    return sum(any(map(is_number, row.cells)) for row in rows.part(stop=100)) >= 3


def _sheet_rows(book: calamine.CalamineWorkbook, name: str) -> Rows:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in merged:
        if left == right and top < len(grid) and left < len(grid[top]):
            # A label merged down a column belongs to each row beside it that holds a number.
            for cells in grid[top + 1 : bottom + 1]:
                if any(is_number(_cell_text(cell)) for cell in cells):
                    cells[left] = grid[top][left]
    return gather(lambda: enumerate((list(map(_cell_text, cells)) for cells in grid), start=1))


def _cell_text(cell: Any) -> str:
    """A number's point is never one between thousands, so 1.234 gets a fourth decimal."""
    text = repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    return text + "0" * bool(isinstance(cell, float) and re.search(r"\.\d{3}$", text))


def check_archive(content: bytes) -> None:
    """Refuse a zip file that is damaged or would fill the memory, as one far-off cell can."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 4 * MAX_BYTES:
            raise ValueError(tr(t"The file unpacks to over {4 * MAX_BYTES // 10**6} MB."))
        for name in archive.namelist():
            if corner := re.search(
                rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.read(name)[:4000]
            ):
                width = sum((code - 64) * 26**n for n, code in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > MAX_CELLS:
                    last = (corner[1] + corner[2]).decode()
                    raise ValueError(
                        tr(
                            t"A sheet reaches to cell {last}, which "
                            t"makes over {MAX_CELLS:,} cells. Copy the table alone to a new "
                            t"workbook."
                        )
                    )
