"""Cheap ways to tell which rows lie close together."""

import numpy as np

from nncourse._support.types import Floats, Integers


@np.errstate(over="ignore", invalid="ignore")
def spatial_order(X: Floats) -> Integers:
    """The rows sorted by grid cell. Then one query finds in the cache what the last one read."""
    if len(X) < 2000:
        return np.arange(len(X))
    columns = X.T[:16]
    slabs = int(2 ** (16 / len(columns))) if len(columns) > 1 else 2**15
    sample = np.sort(columns[:, :: len(X) // 500])
    cells = np.zeros(len(X), np.uint16)
    for column, low, high in zip(columns, sample[:, 5], sample[:, -6]):  # outliers aside
        slab = np.clip((column - low) * (slabs / (high - low or 1)), 0, slabs - 1)
        cells = cells * np.uint16(slabs) + slab.astype(np.uint16)
    return np.argsort(cells, kind="stable")


def shadows(X: Floats) -> Floats:
    """Each row's place along one oblique line. Close rows cast close shadows, equal rows equal."""
    weights = 2 + np.sin(np.arange(X.shape[1]))  # no whole multiples of these cancel
    return np.einsum("ij,j", X, weights / (2 * weights.sum()))  # @ might round equal rows apart


def some_rows(X: Floats, n: int) -> Floats:
    """Up to n rows drawn at random, but the same on every run."""
    return X[np.random.default_rng(0).choice(len(X), min(n, len(X)), replace=False)]
