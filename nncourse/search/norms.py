"""The length of a vector, at any scale, and the same to the last bit in any batch."""

from contextlib import suppress
from functools import reduce

import numpy as np

from nncourse._support.types import Floats

SMALLEST_SAFE_SUM = 1e-280  # below this, the terms of a sum may have lost digits to underflow


def norm(vectors: Floats, p: float = 2) -> Floats:
    """(Σ |v_j|^p)^(1/p) along the last axis of an array with two or more axes.

    >>> norm(np.array([[3.0, 4.0], [3e200, 4e200]]))
    array([5.e+000, 5.e+200])
    """
    if p == np.inf:
        return fold(np.maximum, np.abs(vectors))
    if p == 2:  # the usual case needs no more care, unless the processor flags a square
        with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            return np.sqrt(_sum_of_powers(vectors, p))
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        sums = _sum_of_powers(vectors, p)
        lengths = np.sqrt(sums) if p == 2 else sums ** (1 / p)
        unsafe = (sums < SMALLEST_SAFE_SUM) | (sums == np.inf)
        if unsafe.any() and (extreme := vectors[unsafe]).any():  # zero vectors are right already
            lengths[unsafe] = _rescaled_norm(extreme, p)
    return lengths


def _rescaled_norm(vectors: Floats, p: float) -> Floats:
    """Measure each vector in a unit near its largest entry, so no power leaves the float range."""
    largest = norm(vectors, np.inf)
    # A power of two divides without rounding, but a huge p needs the entry itself.
    unit = power_of_two(largest) if p < 1000 else np.where(largest > 0, largest, 1)
    return unit * _sum_of_powers(vectors / unit[:, None], p) ** (1 / p)


def _sum_of_powers(vectors: Floats, p: float) -> Floats:
    if p == 2:
        return fold(np.add, np.square(vectors))
    sizes = np.abs(vectors)
    if p in (1, 1.5, 2.5, 3, 4):  # multiplying is ten times as fast as a power
        root = [np.sqrt(sizes)] if p % 1 else []
        return fold(np.add, reduce(np.multiply, [sizes] * int(p) + root))
    return fold(np.add, sizes**p)


def fold(combine: np.ufunc, terms: Floats) -> Floats:
    """combine.reduce along the last axis. On a short axis, going column by column is faster."""
    if not 1 < terms.shape[-1] < 8:
        return combine.reduce(np.ascontiguousarray(terms), axis=-1)
    total = combine(terms[..., 0], terms[..., 1], order="C")
    for column in range(2, terms.shape[-1]):
        combine(total, terms[..., column], out=total)
    return total


def power_of_two(size: float | Floats) -> Floats:
    """The largest power of two that is at most size (½ for 0): a unit that rounds nothing."""
    return np.ldexp(0.5, np.frexp(size)[1])


def unit_of(X: Floats) -> float:
    """A power of two in which every entry of X is less than 2 in size."""
    return float(power_of_two(max(X.max(), -X.min())))
