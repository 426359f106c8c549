"""Names for the types that recur throughout the package."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Neighbors = tuple[Floats, Integers]  # distances and row numbers, nearest first
type Labeled = tuple[Floats, np.ndarray]  # samples X and their labels y
type Seed = int | np.random.Generator | None
