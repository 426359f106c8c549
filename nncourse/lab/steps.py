"""The steps of a design: split, scale, and edit or condense some rows."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.splits import stratified_split
from nncourse._support.types import Floats, Integers
from nncourse.condensing import ConflictingRowsWarning
from nncourse.editing import LostClassWarning


def split(y: ArrayLike, share: float = 0.3, random_state: int = 0) -> tuple[Integers, Integers]:
    """The training rows and the held-out rows: `share` of each class, rounded down.

    >>> train, held_out = split(["a"] * 10 + ["b"] * 2)
    >>> len(train), len(held_out), train[-2:]
    (9, 3, array([10, 11]))
    """
    if y is None:
        raise ValueError("The lab needs classes. Read the file with a label, not with label=None.")
    classes, codes = encode_labels(y, np.size(y))
    if len(classes) < 2:
        raise ValueError(f"The lab needs two classes or more, but has only {classes.tolist()}.")
    if not 0 < share < 1:
        raise ValueError(f"The held-out share must lie between 0 and 1, but it is {share!r}.")
    train, held_out = stratified_split(codes, share, random_state, round_down=True)
    if not held_out.size:
        raise ValueError(
            f"A share of {share} holds out no sample, since the largest class has only "
            f"{np.bincount(codes).max()}. Check the label column, or raise the share."
        )
    return train, held_out


def spreads(X: ArrayLike) -> Floats:
    """The standard deviation of each column, or 1 for a constant column.

    >>> spreads([[0, 0.1], [4, 0.1]])
    array([2., 1.])
    """
    X = as_samples(X)
    ranges = np.ptp(X, axis=0)
    varies, result = ranges > 0, np.ones(X.shape[1])
    result[varies] = ranges[varies] * (X[:, varies] / ranges[varies]).std(axis=0)  # cannot overflow
    return result


def select(
    method: Callable[..., Integers],
    X: Floats,
    y: np.ndarray,
    rows: Integers,
    quiet: bool = False,
    **options: Any,
) -> Integers:
    """Edit or condense the given rows, and no others. The result numbers the rows of X.

    A class that loses every sample gets them all back, with a message unless `quiet`.

    >>> from nncourse import wilson_edit
    >>> X, y = np.array([[0], [1], [2], [3], [9], [5]]), np.array(list("aaaaba"))
    >>> select(wilson_edit, X, y, np.arange(5))
    Class 'b' lost every sample, so its rows (1) were put back.
    array([0, 1, 2, 3, 4])
    """
    with warnings.catch_warnings():
        # Lost classes are mended here, and the lab counts the mistakes that conflicts cause.
        for mended in (LostClassWarning, ConflictingRowsWarning):
            warnings.simplefilter("ignore", mended)
        kept = rows[method(X[rows], y[rows], **options)]
    lost = rows[~np.isin(y[rows], y[kept])]
    for label, count in [] if quiet else pd.Series(y[lost]).value_counts().items():
        print(f"Class {label!r} lost every sample, so its rows ({count}) were put back.")
    return np.union1d(kept, lost)


def class_counts(y: np.ndarray, **parts: Integers) -> pd.DataFrame:
    """How many samples of each class each set of rows holds."""
    counts = {name: pd.Series(y[rows]).value_counts() for name, rows in parts.items()}
    return pd.DataFrame(counts).fillna(0).astype(int).sort_index().rename_axis(columns="class")
