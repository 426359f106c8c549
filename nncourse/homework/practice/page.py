"""Markdown with formulas and figures, and how numbers are written in it."""

from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, Self

from IPython.display import display

from nncourse._support.language import tr
from nncourse.figures._kit.picture import Picture

type Block = str | Callable[[], Picture]  # a figure is drawn only when it is shown


class Page(str):
    """Markdown text. A notebook shows it typeset, with its figures."""

    blocks: tuple[Block, ...]

    @classmethod
    def of(cls, *blocks: Block) -> Self:
        page = cls("\n\n".join(block for block in blocks if isinstance(block, str)))
        page.blocks = blocks
        return page

    def pieces(self) -> list[str | Picture]:
        """The figures, and the runs of text between them."""
        pieces: list[str | Picture] = []
        for block in self.blocks:
            if isinstance(block, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += f"\n\n{block}"
            else:
                pieces.append(block if isinstance(block, str) else block())
        return pieces

    def __repr__(self) -> str:
        return str(self)

    def _ipython_display_(self) -> None:
        for piece in self.pieces():
            if isinstance(piece, str):
                display({"text/markdown": piece, "text/plain": piece}, raw=True)
            else:
                display(piece)


def settled(value: Any) -> float:
    """The value without the last digits, in which processors and libraries may differ."""
    return float(f"{round(float(value), 12):.11g}") + 0.0


def num(value: Any, places: int = 2) -> str:
    """In full if that takes at most four decimals, and otherwise rounded as on paper.

    >>> num(3.0), num(0.3125), num(2 / 3), num(1 / 300)
    ('3', '0.3125', '0.67', '0.0033')
    """
    exact = Decimal(repr(settled(value))).normalize()
    if _is_short(value):
        return f"{exact:f}"
    return f"{Context(max(2, exact.adjusted() + 1 + places), ROUND_HALF_UP).plus(exact):f}"


def equals(value: Any, places: int = 2) -> str:
    """The end of a formula: = 3, or ≈ 3.16."""
    return ("= " if _is_short(value) else r"\approx ") + num(value, places)


def _is_short(value: Any) -> bool:
    return settled(value) == round(settled(value), 4)


def _signed(value: Any) -> str:
    """In braces if it is negative, so that its sign is not spaced as a subtraction."""
    return f"{{{num(value)}}}" if settled(value) < 0 else num(value)


def factor(value: Any) -> str:
    """A number that is safe to write after a sign, or under a square."""
    return f"({_signed(value)})" if settled(value) < 0 else num(value)


def vector(values: Iterable[Any]) -> str:
    """A point as (3, 4), or as a bare number if it lies on a line."""
    numbers = [_signed(value) for value in values]
    return numbers[0] if len(numbers) == 1 else f"({', '.join(numbers)})"


def dot(a: Iterable[Any], b: Iterable[Any]) -> str:
    """A sum of products, written out."""
    return " + ".join(rf"{factor(u)} \cdot {factor(v)}" for u, v in zip(a, b))


def listed(items: Iterable[str]) -> str:
    return tr(", ", "list").join(items)


def sample(row: int) -> str:
    """The lectures number the samples from 1."""
    return f"$x_{{{row + 1}}}$"


def samples(rows: Iterable[int]) -> str:
    return listed(map(sample, rows)) or "$∅$"


def cluster(rows: Iterable[int]) -> str:
    return rf"$\lbrace {', '.join(str(row + 1) for row in rows)} \rbrace$"


def omega(code: int) -> str:
    return rf"$\omega_{{{code + 1}}}$"


def table(*rows: Iterable[Any]) -> str:
    """The first row is the heading. A cell is text or a number."""
    cells = [[cell if isinstance(cell, str) else f"${num(cell)}$" for cell in row] for row in rows]
    cells.insert(1, [":-:"] * len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def sample_table(X: Any, codes: Any = None) -> str:
    """The samples in a row, over their coordinates and classes."""
    rows = [
        [tr("sample"), *map(sample, range(len(X)))],
        [tr("position"), *(f"${vector(x)}$" for x in X)],
    ]
    return table(*rows) if codes is None else table(*rows, [tr("class"), *map(omega, codes)])
