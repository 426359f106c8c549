"""A variable of a MATLAB script, or of a .mat or NumPy file."""

from dataclasses import dataclass

import numpy as np

from nncourse._support.checks import LARGEST_EXACT_INTEGER
from nncourse._support.language import tr
from nncourse.reading.tables.table import MAX_CELLS


@dataclass(frozen=True, eq=False)
class Variable:
    """A matrix of floats or texts. With a `fault`, its value is not known or no longer true."""

    name: str
    value: np.ndarray | None = None
    fault: str = ""
    parts: frozenset[str] = frozenset()  # the variables that it was made from
    holds_data: bool = False  # has a fault, but is written out as samples are

    @property
    def shape(self) -> tuple[int, ...]:
        return (0, 0) if self.value is None else self.value.shape

    @property
    def is_vector(self) -> bool:
        return min(self.shape) == 1 < max(self.shape)

    @property
    def is_numeric(self) -> bool:
        return self.value is not None and self.value.dtype.kind == "f"

    def known(self) -> np.ndarray:
        if self.fault or self.value is None:
            raise ValueError(self.fault)
        return self.value

    def __str__(self) -> str:
        size = "×".join(map(str, self.shape))
        return tr(t"{self.name} (not read)") if self.value is None else f"{self.name} ({size})"


def as_variables(arrays: dict[str, np.ndarray | None]) -> dict[str, Variable]:
    refuse_too_many(sum(array.size for array in arrays.values() if array is not None))
    return {name: _variable(name, array) for name, array in arrays.items()}


def _variable(name: str, array: np.ndarray | None) -> Variable:
    if array is None or array.ndim > 2 or array.dtype.kind not in "biufOSU":
        fault = tr(t"{name} is not a real matrix of two dimensions, or a cell array. Convert it.")
        return Variable(name, fault=fault, holds_data=array is not None)
    if array.dtype.kind in "OSU":
        return Variable(name, np.atleast_2d(array).astype(str).astype(object))
    value = np.atleast_2d(array).astype(float)
    is_inexact = array.dtype.kind in "iu" and (abs(value) >= LARGEST_EXACT_INTEGER).any()
    return Variable(
        name, value, tr(t"{name} holds whole numbers beyond 2**53.") if is_inexact else ""
    )


def refuse_too_many(cells: float) -> None:
    if cells > MAX_CELLS:
        raise ValueError(tr(t"The variables hold over {MAX_CELLS:,} numbers. Keep fewer samples."))
