"""Turn what the user passed into clean arrays, or say what is wrong with it."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.language import joined, tr, tr_plural
from nncourse._support.types import Floats

LARGEST_EXACT_INTEGER = 2**53


def as_samples(X: ArrayLike, name: str = "X", n_features: int | None = None) -> Floats:
    """X as finite floats of shape (N, d). Queries name the `n_features` that they must have."""
    given = np.asarray(X)
    if given.ndim != 2:
        raise ValueError(
            tr(
                t"{name} must have one row per sample and one column per feature, but its shape is "
                t"{given.shape}. Write [x] for one sample, or use .reshape(-1, 1) for one feature."
            )
        )
    if n_features is None and given.size == 0:
        raise ValueError(
            tr(t"{name} has shape {given.shape}. Give at least one sample and feature.")
        )
    if n_features not in (None, given.shape[1]):
        raise ValueError(
            tr(
                t"{name} has {given.shape[1]} features, but the samples have {n_features}. "
                t"Give the same columns in both."
            )
        )
    samples = _as_floats(given, name)
    _refuse_cells(
        ~np.isfinite(samples),
        given,
        name,
        tr("NaN and infinity have no distance: fill or drop it."),
    )
    if given.dtype.kind in "iu" and given.dtype.itemsize == 8:
        _refuse_cells(
            (given > LARGEST_EXACT_INTEGER) | (given < -LARGEST_EXACT_INTEGER),
            given,
            name,
            tr(
                "A float cannot hold every whole number beyond 2**53. Subtract the column's "
                "minimum, or accept the rounding with .astype(float)."
            ),
        )
    return samples


def column_names(X: ArrayLike) -> list | None:
    """The names of a table's columns, or None for a plain array."""
    return list(X.columns) if hasattr(X, "columns") else None


def as_queries(Q: ArrayLike, n_features: int, columns: list | None, name: str = "Q") -> Floats:
    """Q as finite floats. If both it and the samples name their `columns`, the names must match."""
    queries = as_samples(Q, name, n_features)
    for place, (given, wanted) in enumerate(zip(column_names(Q) or [], columns or [])):
        if str(given) != str(wanted):
            raise ValueError(
                tr(
                    t"Column {place} of {name} is named {given!r}, but that of the samples is "
                    t"{wanted!r}. Give the same columns in the same order, as {name}[X.columns] "
                    t"does."
                )
            )
    return queries


def _as_floats(given: np.ndarray, name: str) -> Floats:
    if given.dtype.kind == "c":
        raise ValueError(tr(t"{name} is complex. Give the real and imaginary parts a column each."))
    if given.dtype == object:
        given = np.where(pd.isna(given), np.nan, given)
    try:
        return np.ascontiguousarray(given, dtype=np.float64)
    except ValueError:
        is_number = np.vectorize(_is_number)(given)
        _refuse_cells(~is_number, given, name, tr("Features must be numbers: fix or drop it."))
        raise


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except ValueError:
        return False
    return True


def _refuse_cells(bad: np.ndarray, given: np.ndarray, name: str, advice: str) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise ValueError(
            tr(
                t"{name} holds {given.item(row, column)!r} in row {row}, column {column} "
                t"(counting from 0). {advice}"
            )
        )


def as_count(value: Any, name: str, least: int = 1) -> int:
    """The value as an int, if it is a whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            tr(t"{name} must be a whole number, {least} or more, but it is {value!r}.")
        )
    return int(value)


def as_neighbor_count(k: Any, n_samples: int, leave_one_out: bool = False, name: str = "k") -> int:
    """k as an int, if the samples can supply that many neighbors."""
    k = as_count(k, name)
    if k > n_samples - leave_one_out:
        problem = tr_plural(
            t"{name} = {k} is more neighbors than there are: the data has 1 sample.",
            t"{name} = {k} is more neighbors than there are: the data has {n_samples} samples.",
            n_samples,
        )
        others = tr(t"Each has only {n_samples - 1} others.") if leave_one_out else ""
        raise ValueError(joined(problem, others, tr(t"Lower {name} or give more samples.")))
    return k
