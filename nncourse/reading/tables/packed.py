"""A table's cells, packed a row or a column to a string.

As a string of its own, a cell such as 0.5 would take some 60 bytes, and a large file a gigabyte.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from nncourse._support.blocks import row_blocks

BREAK = "\ud800"  # stands for a line break within a cell; no decoded text can hold it
CELLS_AT_ONCE = 2**15


def pack(cells: Sequence[str]) -> str:
    """The cells, one to a line.

    >>> unpack(pack(["0.5", "", "two\\nlines"]))
    ['0.5', '', 'two\\nlines']
    """
    packed = "\n".join(cells)
    if packed.count("\n") < len(cells):
        return packed
    return "\n".join(cell.replace("\n", BREAK) for cell in cells)


def unpack(packed: str) -> list[str]:
    cells = packed.split("\n")
    return [cell.replace(BREAK, "\n") for cell in cells] if BREAK in packed else cells


def is_blank(packed: str) -> bool:
    return not packed.replace(BREAK, "").strip()


class Row(NamedTuple):
    line: int
    cells: list[str]


class Rows:
    """The rows of a file that are not empty, each with its line number and its number of cells."""

    def __init__(self, packed: list[str], lines: list[int], widths: list[int]):
        self.packed, self.lines, self.widths = packed, lines, widths

    @classmethod
    def of(cls, numbered: Iterable[tuple[int, list[str]]]) -> Self:
        packed, lines, widths = [], [], []
        for line, cells in numbered:
            if not is_blank(text := pack(cells)):
                packed.append(text)
                lines.append(line)
                widths.append(len(cells))
        return cls(packed, lines, widths)

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Row]:
        return map(Row, self.lines, map(unpack, self.packed))

    def __getitem__(self, n: int) -> Row:
        return Row(self.lines[n], unpack(self.packed[n]))

    def part(self, start: int = 0, stop: int | None = None, step: int = 1) -> Rows:
        chosen = slice(start, stop, step)
        return Rows(self.packed[chosen], self.lines[chosen], self.widths[chosen])

    def columns(self, places: Sequence[int], width: int) -> list[str]:
        """The packed columns at these places, once each row is padded or cut to the width."""
        pieces: list[list[str]] = [[] for _ in places]
        for block in row_blocks(len(self) if places else 0, width, CELLS_AT_ONCE):
            rows = (
                text if given == width else pack((unpack(text) + [""] * width)[:width])
                for text, given in zip(self.packed[block], self.widths[block])
            )
            cells = "\n".join(rows).split("\n")
            for column, place in zip(pieces, places):
                column.append("\n".join(cells[place::width]))
        return ["\n".join(column) for column in pieces]
