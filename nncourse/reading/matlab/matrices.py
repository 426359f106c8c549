"""The value of a MATLAB expression that only writes out data.

That means numbers, quoted text, earlier variables, ones and zeros, brackets and transposes.
"""

import math

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.matlab.tokens import CLOSERS, Token
from nncourse.reading.matlab.variables import Variable, refuse_too_many

FILLS = {"ones": 1.0, "zeros": 0.0}
EXPONENT_AND_COMMA = str.maketrans("dD,", "ee ")


class Unreadable(Exception):
    """The expression computes something, or is not valid. The message says where."""


class Expression:
    """Reads its tokens from left to right. `cells` counts the numbers copied, to bound the work."""

    def __init__(self, tokens: list[Token], variables: dict[str, Variable], cells: int):
        self.rest = [Token("end", "", tokens[-1].line), *reversed(tokens)]
        self.variables, self.cells = variables, cells

    def value(self) -> np.ndarray:
        value = self._element()
        self._expect("")
        return value

    def _take(self, *texts: str) -> bool:
        found = self.rest[-1].text in texts
        if found:
            self.rest.pop()
        return found

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise _unexpected(self.rest[-1])

    def _element(self) -> np.ndarray:
        is_run = self.rest[-1].kind == "numbers"  # in [1 2'] the quote turns only the 2
        value = self._operand()
        while not self.rest[-1].spaced and self._take("'", ".'"):
            if value.dtype == object and value.size == 1:  # ['AAB']' is a column of letters
                value = np.array([list(value.item())], object)
            value = value if is_run else value.T
        return value

    def _operand(self) -> np.ndarray:
        token = self.rest.pop()
        if token.kind == "numbers":
            return np.array([token.text.translate(EXPONENT_AND_COMMA).split()], dtype=float)
        if token.kind == "string":
            return np.array([[token.text[1:-1].replace(token.text[0] * 2, token.text[0])]], object)
        if token.text in CLOSERS:
            return self._matrix(token)
        if token.text in self.variables:
            return self._variable(token)
        if token.text in FILLS:
            return self._filled(token)
        if token.kind == "factor" and self.rest[-1].text in FILLS:
            factor = float(token.text.rstrip("*. ").translate(EXPONENT_AND_COMMA))
            return factor * self._filled(self.rest.pop())
        if token.text == "-" and self.rest[-1].text in FILLS and not self.rest[-1].spaced:
            return -self._filled(self.rest.pop())
        raise _unexpected(token)

    def _variable(self, token: Token) -> np.ndarray:
        variable = self.variables[token.text]
        if variable.value is None:
            raise Unreadable(variable.fault)
        return variable.value

    def _filled(self, name: Token) -> np.ndarray:
        """ones(m, n) or zeros(m, n), from which labels are often built."""
        if self.rest[-1].text != "(" or name.text in self.variables:
            raise _unexpected(name)
        sizes = self._matrix(self.rest.pop(), is_call=True).ravel()
        if sizes.dtype != float or len(sizes) != 2 or not all(map(_is_size, sizes.tolist())):
            raise _unexpected(name)
        self._count(sizes.prod())
        return np.full(sizes.astype(int).tolist(), FILLS[name.text])

    def _matrix(self, opener: Token, is_call: bool = False) -> np.ndarray:
        closer = CLOSERS[opener.text]
        if closer == ")" and not is_call:
            value = self._element()
            self._expect(")")
            return value
        rows, lines = [], []
        while not self._take(closer):
            if not self._take(";", "\n"):
                lines.append(self.rest[-1].line)
                rows.append(self._row(closer))
        matrix = self._join(rows, lines, axis=0)
        if closer == "}" and matrix.dtype != object:
            raise _unexpected(opener)
        return matrix

    def _row(self, closer: str) -> np.ndarray:
        first, parts = self.rest[-1], []
        while True:
            parts.append(self._element())
            separated = self._take(",") or self.rest[-1].spaced
            if self.rest[-1].text in (";", "\n", closer):
                return self._join(parts, [first.line] * len(parts), axis=1)
            if not separated or first.text.startswith("'") and closer == "]":  # ['a' 'b'] is 'ab'
                raise _unexpected(self.rest[-1])

    def _join(self, parts: list[np.ndarray], lines: list[int], axis: int) -> np.ndarray:
        filled = [(part, line) for part, line in zip(parts, lines) if part.size]
        if len(filled) < 2:
            return filled[0][0] if filled else np.empty((0, 0))
        first, first_line = filled[0]
        for part, line in filled:
            if part.dtype != first.dtype:
                raise Unreadable(tr(t"Line {line} mixes text and numbers in one matrix."))
            if part.shape[1 - axis] != first.shape[1 - axis]:
                raise Unreadable(
                    tr(
                        t"The parts of a matrix do not fit: line {first_line} has the shape "
                        t"{first.shape}, and line {line} has {part.shape}."
                    )
                )
        self._count(sum(part.size for part in parts))
        return np.concatenate([part for part, _ in filled], axis)

    def _count(self, cells: int) -> None:
        self.cells += cells
        refuse_too_many(self.cells)


def filled_in(old: np.ndarray, index: list[str], part: np.ndarray, line: int) -> np.ndarray:
    """The matrix after `old(index) = part`, which may fill it or extend it, but not change data."""
    if len(index) == 1 and min(old.shape) <= 1:
        index = [*index, "1"] if len(old) > 1 else ["1", *index]
    spans = []
    for text, length, given in zip(index, old.shape, part.shape):
        needed = part.size if any(map(str.isdigit, index)) else given
        ends = [1, length or needed] if text == ":" else list(map(int, text.split(":")))
        spans.append(slice(ends[0] - 1, ends[-1]))
    shape = [max(span.stop, length) for span, length in zip(spans, old.shape)]
    refuse_too_many(math.prod(shape))
    if len(spans) == 2 and old.dtype == part.dtype == float:
        new = np.full(shape, np.nan)  # where MATLAB would put zeros, a number was forgotten
        new[: old.shape[0], : old.shape[1]] = old
        target = new[*spans]
        is_free = (np.isnan(target) | (target == 0) | (target == 1)).all()  # or from zeros or ones
        if target.size and is_free and part.squeeze().shape in (target.squeeze().shape, ()):
            target.flat = part.ravel()
            return new
    raise Unreadable(tr(t"Line {line} changes numbers that were set before, or does not fit them."))


def _is_size(number: float) -> bool:
    return 0 <= number < 1e9 and number.is_integer()


def _unexpected(token: Token) -> Unreadable:
    word = token.text[:20] or ";"
    return Unreadable(
        tr(
            t"On line {token.line}, {word!r} is not plain data, and scripts are "
            t"never run. Write out the numbers, or run the script in MATLAB and save a .mat file."
        )
    )
