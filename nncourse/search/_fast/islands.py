"""Scan only the query's own group, where the samples lie in groups far apart.

This is rule 1 of chapter 5: no sample of a group is nearer than D(q, center) − radius.
"""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from nncourse._support.types import Floats
from nncourse.search._fast.engines import UNDERFLOW, Engine, Shortlist, make_scan

MOST_ISLANDS = 32


def island_centers(X: Floats, p: float) -> Floats:
    """One sample of each group, or just one if the samples form no groups.

    Each new center is the sample farthest from those so far. That distance drops sharply once every
    group has a center.
    """
    some = np.ascontiguousarray(X[:: 1 + len(X) // 500])
    chosen, reach, count = [0], np.full(len(some), np.inf), 1
    for so_far in range(1, MOST_ISLANDS + 1):
        before = reach.max()
        reach = np.minimum(reach, cdist(some[chosen[-1:]], some, "minkowski", p=p)[0])
        if 2 * reach.max() < before:
            count = so_far
        chosen.append(int(reach.argmax()))
    centers = some[chosen[:count]]
    largest = np.bincount(cdist(some, centers, "minkowski", p=p).argmin(axis=1)).max()
    return centers if largest < 0.75 * len(some) else centers[:1]  # or they are mere outliers


class Islands:
    """An engine with a scan for each group, and one of all the samples for the queries between."""

    def __init__(self, X: Floats, p: float, centers: Floats):
        self.X, self.p = X, p
        distances = cdist(X, centers, "minkowski", p=p)
        homes = distances.argmin(axis=1)
        inhabited = np.unique(homes)
        self.centers = centers[inhabited]
        self.members = [np.flatnonzero(homes == island) for island in inhabited]
        self.radii = np.array([distances[homes == island, island].max() for island in inhabited])
        self.scans = [make_scan(X.take(rows, axis=0), p) for rows in self.members]
        self.spare, self.batch = self.scans[0].spare, 2 * min(scan.batch for scan in self.scans)

    @cached_property
    def whole(self) -> Engine:
        return make_scan(self.X, self.p)

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        distances = cdist(Q, self.centers, "minkowski", p=self.p)
        homes = distances.argmin(axis=1)
        shores = distances * (1 - 1e-9) - self.radii - 2 * UNDERFLOW  # less what rounding can add
        shores[np.arange(len(Q)), homes] = np.inf

        low, high = np.full((2, len(Q), m), np.inf)
        rows = np.empty((len(Q), m), np.intp)
        for island in np.unique(homes):
            here, members = homes == island, self.members[island]
            if len(members) >= m:
                low[here], high[here], places = self.scans[island].shortlist(Q[here], m)
                rows[here] = members[places]
        between = ~(low[:, -1] <= shores.min(axis=1))
        if between.any():
            low[between], high[between], rows[between] = self.whole.shortlist(Q[between], m)
        return Shortlist(low, high, rows)
