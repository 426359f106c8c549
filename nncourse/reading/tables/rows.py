"""Which rows of a table are its title, its header and its samples."""

import re
from bisect import bisect
from collections import Counter
from typing import Literal

import numpy as np

from nncourse._support.language import mark, tr
from nncourse.reading.tables.splitting import Row, Rows, commonest, gather
from nncourse.reading.tables.table import (
    Column,
    Table,
    class_key,
    is_label_name,
    is_missing,
    is_number,
    listing,
    number,
)

Header = int | Literal["auto"] | None
NO_SAMPLES = mark("There are no samples: no row holds a plain number for each feature.")
SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|avg|std|合计|总计|总和|平均值?|均值|标准差)[:：]?"
)


class Pattern:
    """What a sample of this table looks like, judged from rows all through it."""

    def __init__(self, rows: Rows):
        spread = [*rows.part(stop=100), *rows.part(100, step=1 + len(rows) // 100)]
        probe = [row.cells for row in spread if any(map(is_number, row.cells))]
        if not probe:
            raise ValueError(tr(NO_SAMPLES))
        self.width = commonest([len(cells) for cells in probe])
        columns = list(zip(*(cells for cells in probe if len(cells) == self.width)))
        self.used = {n for n, cells in enumerate(columns) if _mostly(map(str.strip, cells))}
        self.numeric = {n for n in self.used if _mostly(map(is_number, columns[n]))}
        self.is_whole = not any("." in cell for n in self.numeric for cell in columns[n])
        self.words = {n: _word_counts(rows, n) for n in sorted(self.used - self.numeric)}

    def repeats(self, row: Row, n: int) -> bool:
        """Whether this text cell comes again in its column, as a class does and a name does not."""
        return n in self.words and self.words[n][_word(row, n)] > 1

    def has_label_name(self, row: Row) -> bool:
        names = [n for n, cell in enumerate(row.cells) if is_label_name(cell)]
        return bool(names) and not (self.is_like_sample(row) and self.repeats(row, names[0]))

    def is_sample(self, row: Row) -> bool:
        return (
            all(is_number(_word(row, n)) for n in self.numeric)
            and all(_word(row, n) for n in self.used)
            and not self.has_label_name(row)
        )

    def is_like_sample(self, row: Row) -> bool:
        """Whether the row may be a sample with a mistake in it, which must not pass as a title."""
        cells = [cell for cell in row.cells if cell.strip()]
        numbers = sum(is_number(cell) or is_missing(cell) for cell in cells)
        in_a_class = any(self.words[n][_word(row, n)] > 1 + (not numbers) for n in self.words)
        return in_a_class or numbers > len(cells) / 2


def _mostly(flags: map) -> bool:
    truths = list(map(bool, flags))
    return 2 * sum(truths) >= len(truths)


def _word(row: Row, n: int) -> str:
    return class_key(row.cells[n]).casefold() if n < len(row.cells) else ""


def _word_counts(rows: Rows, n: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cell, count in Counter(filter(str.strip, rows.grid[:, n])).items():
        counts[class_key(cell).casefold()] += count
    return counts


def to_table(rows: Rows, header: Header) -> Table:
    """The samples under their header. Every row above or below them is reported in a note."""
    end = next((n for n in range(len(rows), 0, -1) if n == 1 or not _is_summary(n - 1, rows)), 0)
    rows, totals = rows.part(stop=end), rows.part(end)
    if header == "auto":
        names, samples = _find_header(rows)
    else:
        names = next((row for row in rows if row.line == header), None)
        if header is not None and names is None:
            raise ValueError(
                tr(t"header={header!r} must be the number of a line or row with names on it.")
            )
        samples = rows.part(bisect(rows.lines, header or 0))
    table = under_header(names, samples)
    titles = [row for row in rows.part(stop=len(rows) - len(samples)) if row != names]
    for row in [*titles, *totals]:
        place, text = rows.place(row.line), " ".join(" ".join(row.cells).split())[:60]
        table.notes.append(
            tr(t"left out {place}, above the samples: {text!r}")
            if row.line < samples.lines[0]
            else tr(t"left out {place}, below the samples: {text!r}")
        )
    return table


def _is_summary(place: int, rows: Rows) -> bool:
    """Whether the row says "total", "mean" or the like. A class of that name would come again."""
    row = rows[place]
    marked = [n for n in range(len(row.cells)) if SUMMARY.fullmatch(_word(row, n))]
    return any(_word_counts(rows, n)[_word(row, n)] == 1 for n in marked)


def _find_header(rows: Rows) -> tuple[Row | None, Rows]:
    pattern = Pattern(rows)
    first = next((n for n, row in enumerate(rows) if pattern.is_sample(row)), len(rows))
    if _is_numbered_header(rows[0], rows.part(1, 1000)):
        return rows[0], rows.part(1)
    candidates = [n for n in range(first) if _may_be_header(rows[n], pattern)]
    best = max(candidates, key=lambda n: (*_merit(rows[n], pattern), n), default=-1)
    doubtful = (
        n
        for n in range(best + 1, first)
        if pattern.is_like_sample(rows[n]) or best >= 0 and any(map(is_number, rows[n].cells))
    )
    start = next(doubtful, first)
    if best < 0 and _may_be_names(rows.part(start, start + 1000), pattern):
        line, cells = rows[start]
        raise ValueError(
            tr(
                t"The cells on {rows.place(line)} may be a header or a sample: {listing(cells)}. "
                t"Say which: header={line} or header=None."
            )
        )
    return rows[best] if best >= 0 else None, rows.part(start)


def _may_be_header(row: Row, pattern: Pattern) -> bool:
    names = sum(bool(cell.strip()) for cell in row.cells)
    cells = _uncommented(row, pattern.width)
    fits = max(pattern.used) < len(cells) and _filled_width(cells) <= pattern.width
    if names < min(2, len(pattern.used)):
        return False
    if pattern.has_label_name(row):
        return fits or is_label_name(cells[-1])
    # Decimal commas between separating commas give the samples about twice as many cells as names.
    is_halved = pattern.is_whole and 4 <= 2 * len(cells) - 2 <= pattern.width <= 2 * len(cells)
    return (fits or is_halved) and not pattern.is_like_sample(row)


def _merit(row: Row, pattern: Pattern) -> tuple[bool, bool, int]:
    """A header beats a title, a row of units and a row of group names in these, in this order."""
    cells = _uncommented(row, pattern.width)
    distinct = {cell.strip() for cell in cells if any(map(str.isalpha, cell))}
    return len(cells) == pattern.width, pattern.has_label_name(row), len(distinct)


def _uncommented(row: Row, width: int) -> list[str]:
    """The names without the comment sign that numpy.savetxt puts before them."""
    return row.cells[1:] if row.cells[0] in ("#", "%") and len(row.cells) > width else row.cells


def _share_of_fractions(rows: Rows) -> float:
    """The share of cells with a decimal mark, in the column where it is largest."""
    marked = (np.strings.find(rows.grid, ".") >= 0) | (np.strings.find(rows.grid, ",") >= 0)
    return marked.sum(axis=0).max() / max(len(rows), 2)


def _is_numbered_header(row: Row, below: Rows) -> bool:
    """pandas names columns 0, 1, 2 … That is no sample if the cells below are fractions."""
    names = row.cells[1:] if row.cells[0] == "" else row.cells
    is_numbered = len(names) > 1 and names == list(map(str, range(len(names))))
    return is_numbered and _share_of_fractions(below) >= (0.5 if len(names) > 3 else 1)


def _may_be_names(rows: Rows, pattern: Pattern) -> bool:
    """Numbers can be names, such as wavelengths: in even steps, or beside a word of their own."""
    if len(rows) < 3:
        return False
    row, below = rows[0], rows.part(1)
    values = np.array([number(cell) for cell in row.cells if cell.strip()])
    steps = set(np.diff(values).tolist())
    if len(steps) == 1 and min(steps) >= 1 and len(values) > 2 and not (values % 1).any():
        return values[0] == 0 and steps == {1} or _share_of_fractions(below) >= 0.5
    odd = [n for n in (min(pattern.used), max(pattern.used)) if not is_missing(_word(row, n))]
    return np.isnan(values).sum() == 1 and any(
        pattern.words[n][_word(row, n)] == 1 and len(pattern.words[n]) <= 1 + len(below) / 2
        if n in pattern.words
        else _word(row, n).isalpha()
        for n in odd
    )


def labels_table(rows: Rows, n_samples: int) -> Table:
    """A file of labels, in a column or one row. It may hold no number to tell its header by."""
    if len(rows) == 1:
        return under_header(None, gather(lambda: ((rows[0].line, [c]) for c in rows[0].cells)))
    if not rows:
        raise ValueError(tr("The file holds no labels."))
    name, cells = rows[0].cells[-1], rows.grid[1:, rows.widths[0] - 1]
    has_numbers = all(is_number(cell) or is_missing(cell) for cell in set(cells))
    is_spare = len(rows) == n_samples + 1 and not has_numbers
    is_header = name not in cells and (
        is_label_name(name) or is_spare or has_numbers > is_number(name)
    )
    return under_header(rows[0], rows.part(1)) if is_header else under_header(None, rows)


def under_header(header: Row | None, samples: Rows) -> Table:
    """The samples as columns. A column with neither a name nor a value is no column."""
    if not samples:
        raise ValueError(tr(NO_SAMPLES))
    width = commonest(samples.widths)
    columns, widths = samples.grid.T[:width], samples.widths
    is_regular = widths == width
    least = next(n for n in range(width, 0, -1) if _is_filled(columns[n - 1][is_regular]))
    names = _uncommented(header, width) if header else []
    if len(names) == width - 1 > 0 and _starts_with_row_numbers(samples):
        names = ["", *names]  # R writes no name above them
    if header and (_filled_width(names) > width or len(names) < least):
        raise ValueError(
            tr(
                t"The header on {samples.place(header.line)} has {len(names)} names "
                t"({listing(map(repr, names))}), but the samples have {width} cells. "
                t"Give each column one name, and use a separator that no name or number holds."
            )
        )
    misshapen = {
        n: (int(widths[n]), width)
        for n in np.flatnonzero(~is_regular).tolist()
        if widths[n] < least or _filled_width(samples[n].cells) > width
    }
    named = zip(map(str.strip, names + [""] * width), columns)
    kept = enumerate(((name, cells) for name, cells in named if name or _is_filled(cells)), start=1)
    found = [Column(name or f"column {n}", cells, named=bool(name)) for n, (name, cells) in kept]
    return Table(found, lambda row: samples.place(samples.lines[row]), misshapen=misshapen)


def _is_filled(cells: np.ndarray) -> bool:
    return any(map(str.strip, cells))


def _starts_with_row_numbers(samples: Rows) -> bool:
    start = int(samples[0].cells[0] == "1")
    return all(cell == str(n) for n, cell in enumerate(samples.grid[:, 0], start))


def _filled_width(cells: list[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
