"""What a topic makes of a set of numbers, and the checks on numbers that come from a textbook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.homework.practice.page import Block, settled
from nncourse.homework.practice.parts import Part
from nncourse.search.metrics import Metric

MOST_SAMPLES = 40
CLEAR = 0.05  # two numbers this far apart compare alike when they are rounded to two decimals


@dataclass(frozen=True)
class Sheet:
    """A problem and its worked solution."""

    setting: Sequence[Block]
    parts: Sequence[Part]
    steps: Sequence[Block]
    margin: float  # the least gap between two numbers that the solution compares; 0 is a tie
    instructive: bool  # something happens that is worth practicing
    standard: bool = True  # it takes the one amount of work that all exam papers share

    @property
    def is_fair(self) -> bool:
        return bool(self.instructive and self.margin >= CLEAR)


def gap(values: Iterable[Any], among: int | None = None) -> float:
    """The least difference between two of the values, or of the `among` smallest."""
    return settled(min(np.diff(sorted(values)[:among]), default=np.inf))


def squared_distances(Q: Floats, X: Floats) -> Floats:
    """A row for each query. Squares order the samples alike, and spare the pencil every root."""
    return Metric().between(X, Q[:, None]) ** 2


def as_table(values: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> Floats:
    """A hand-sized table of numbers. A flat list is one column, unless a shape is asked for."""
    try:
        given = np.atleast_1d(values)
    except ValueError:
        raise ValueError(
            tr(t"The rows of {name} differ in length. Give them all the same.")
        ) from None
    if shape not in (None, given.shape):
        found = given.shape
        raise ValueError(tr(t"{name} must have the shape {shape}, but it has {found}."))
    numbers = as_samples(given[:, None] if given.ndim == 1 else given, name)
    if max(numbers.shape) > MOST_SAMPLES:
        raise ValueError(
            tr(t"{name} is too large to work by hand: the limit is {MOST_SAMPLES} rows.")
        )
    sizes = np.abs(numbers[numbers != 0])
    if ((sizes < 1e-4) | (sizes > 1e6)).any():
        raise ValueError(
            tr(
                t"{name} holds a number that is too large or too small to work by hand. "
                t"Choose units in which the sizes are 0, or from 0.0001 to 1,000,000."
            )
        )
    return numbers.reshape(shape or numbers.shape)


def as_query(x: ArrayLike, X: Floats) -> Floats:
    return as_table(x, "x", X.shape[1:])


def as_numbers(numbers: ArrayLike, name: str, highest: int) -> Integers:
    """Class or sample numbers from 1, as the lectures give them, turned into ours from 0."""
    given = np.asarray(numbers)
    if given.ndim != 1 or not given.size or not set(given.tolist()) <= set(range(1, highest + 1)):
        raise ValueError(tr(t"{name} must be a list of whole numbers from 1 to {highest}."))
    return given.astype(np.intp) - 1


def as_classes(y: ArrayLike, count: int) -> Integers:
    """A class for each of `count` samples, from the numbers 1, 2, … for ω₁, ω₂, …"""
    codes = as_numbers(y, "y", highest=10)
    if (found := len(codes)) != count:
        raise ValueError(
            tr(t"y must give the class of each of {count} samples, but it has {found}.")
        )
    return codes
