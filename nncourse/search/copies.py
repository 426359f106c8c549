"""Identical rows. They are searched as one, or 100,000 copies would be 100,000 ties a query."""

import numpy as np
import pandas as pd

from nncourse._support.blocks import row_blocks
from nncourse._support.types import Floats, Integers
from nncourse.search._fast.spatial import shadows


def group_identical(X: Floats) -> Integers:
    """A group number for each row, shared by identical rows, in order of first appearance.

    >>> group_identical(np.array([[5.0, 1.0], [0.0, 2.0], [5.0, 1.0]]))
    array([0, 1, 0])
    """
    line = shadows(X)
    if np.diff(np.sort(line)).all():
        return np.arange(len(X))
    groups, places = pd.factorize(line)
    member = np.empty(len(places), np.intp)
    member[groups] = np.arange(len(X))
    others = np.flatnonzero(member[groups] != np.arange(len(X)))
    if (X.take(member[groups[others]], axis=0) == X.take(others, axis=0)).all():
        return groups
    # Different rows share a shadow, so compare the rows' bytes, which is slower.
    rows = np.ascontiguousarray(X + 0.0)  # adding zero turns -0.0 into 0.0
    return pd.factorize(rows.view(f"V{rows[0].nbytes}").ravel().astype(object))[0]


class Copies:
    """The groups of identical rows in X. `first` holds the lowest row number of each."""

    def __init__(self, X: Floats):
        self.groups = group_identical(X)
        self.counts = np.bincount(self.groups)
        self.starts = np.cumsum(self.counts) - self.counts
        self.members = np.argsort(self.groups, kind="stable")
        self.first = self.members[self.starts]

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From a value for each group to a value for each row."""
        return values if len(self.first) == len(self.groups) else values[self.groups]

    def expand(self, distances: Floats, groups: Integers, k: int) -> tuple[Floats, Integers]:
        """From each query's nearest groups to its k nearest rows, equal distances in row order."""
        if len(self.first) == len(self.members):
            return distances, groups
        all_distances, rows = np.empty((len(groups), k)), np.empty((len(groups), k), np.intp)
        for block in row_blocks(len(groups), k * min(k, int(self.counts.max()))):
            all_distances[block], rows[block] = self._expand(distances[block], groups[block], k)
        return all_distances, rows

    def _expand(self, distances: Floats, groups: Integers, k: int) -> tuple[Floats, Integers]:
        # Take up to k members of each group that is no farther than the k-th nearest row.
        taken = np.minimum(self.counts[groups], k)
        kth = (taken.cumsum(axis=1) >= k).argmax(axis=1)
        taken[distances > np.take_along_axis(distances, kth[:, None], axis=1)] = 0
        source = np.repeat(np.arange(taken.size), taken.ravel())
        starts = taken.cumsum() - taken.ravel()
        rows = self.members[
            self.starts[groups.take(source)] + np.arange(len(source)) - starts[source]
        ]

        # Number the runs of equal distance, and sort the rows within each run.
        new_run = np.ones(distances.shape, bool)
        new_run[:, 1:] = distances[:, 1:] != distances[:, :-1]
        n = len(self.members)
        rows = np.sort(new_run.cumsum()[source] * n + rows) % n
        first_k = starts[:: groups.shape[1], None] + np.arange(k)
        return distances.take(source[first_k]), rows[first_k]
