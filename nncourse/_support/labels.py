"""Class labels of any kind, and the numbers 0 … c−1 that the algorithms use in their place."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Integers


def as_labels(y: ArrayLike) -> np.ndarray:
    """y as an array. No label may be missing, and NumPy must not turn numbers into text."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return as_labels(y.iloc[:, 0])[:, None]  # only a column by itself keeps a nullable type
    labels = np.ravel(y if hasattr(y, "dtype") else np.array(y, dtype=object))
    missing = np.flatnonzero(pd.isna(labels))
    if missing.size:
        raise ValueError(
            tr(t"y has no label (NaN or None) in row {missing[0]}. Label that row or drop it.")
        )
    if labels.dtype == object:
        is_text = np.array([isinstance(label, str) for label in labels])
        if is_text.any() and not is_text.all():
            raise ValueError(
                tr(
                    t"y mixes text (row {is_text.argmax()}) and numbers (row {is_text.argmin()}). "
                    t"Write all the labels in one way."
                )
            )
    return np.asarray(y)


def encode_labels(y: ArrayLike, n_samples: int) -> tuple[np.ndarray, Integers]:
    """The sorted distinct labels, and each row's position among them.

    >>> encode_labels(["pear", "fig", "pear"], 3)
    (array(['fig', 'pear'], dtype='<U4'), array([1, 0, 1]))
    """
    if np.shape(y) not in [(n_samples,), (n_samples, 1)]:
        raise ValueError(
            tr(
                t"y must hold one label for each of the {n_samples} samples, "
                t"but its shape is {np.shape(y)}."
            )
        )
    labels = as_labels(y)
    codes, classes = pd.factorize(labels.ravel(), sort=True)
    return classes.astype(labels.dtype), codes
