"""A variable of a MATLAB script or .mat file."""

from dataclasses import dataclass

import numpy as np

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
        size = "not read" if self.value is None else "×".join(map(str, self.shape))
        return f"{self.name} ({size})"


def refuse_too_many(cells: float) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"The variables hold over {MAX_CELLS:,} numbers. Keep fewer samples.")
