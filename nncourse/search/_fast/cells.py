"""Cells: each sample belongs to its nearest center, and a query can skip the cells far from it."""

import numpy as np
from scipy.spatial.distance import cdist

from nncourse._support.blocks import BLOCK_SIZE, map_in_threads
from nncourse._support.types import Floats, Integers
from nncourse.search._fast.spatial import some_rows

CELL_SIZE = 256  # a smaller cell costs more in Python than skipping it saves


class Cells:
    """The nearest center is the one of least score. For p = 2 that is a linear function."""

    def __init__(self, centers: Floats, p: float):
        self.centers, self.p = centers, p
        self.arms = centers - centers.mean(axis=0)
        self.slopes = cdist(self.arms, self.arms)
        self.offsets = np.vecdot(self.arms, centers - self.arms / 2)

    def _scores(self, X: Floats) -> Floats:
        if self.p == 2:
            products = X @ self.arms.T
            return np.subtract(self.offsets, products, out=products)
        return cdist(X, self.centers, "minkowski", p=self.p)

    def members(self, X: Floats) -> dict[int, Integers]:
        homes = self.homes(X)
        return {cell: np.flatnonzero(homes == cell) for cell in np.unique(homes).tolist()}

    def homes(self, X: Floats) -> Integers:
        def nearest(block: slice) -> Integers:
            return self._scores(X[block]).argmin(axis=1)

        return np.concatenate(map_in_threads(nearest, len(X), BLOCK_SIZE // 2 // len(self.arms)))

    def gaps(self, Q: Floats) -> tuple[Integers, Floats]:
        """Each query's home, and a distance within which each cell has no sample.

        On the way to such a sample, the home center must lose its lead over that cell's. The lead
        changes by at most `slope` for each unit of the way.
        """
        scores = self._scores(Q)
        homes, leads = scores.argmin(axis=1), scores - scores.min(axis=1, keepdims=True)
        rounding = 2.0**-49 * (Q.shape[1] + 2)
        if self.p != 2:
            return homes, (leads - rounding * scores) / 2
        reach = np.abs(self.arms).max() * Q.shape[1]
        slack = rounding * (
            np.abs(self.offsets).max() + reach * np.abs(Q).max(axis=1, keepdims=True)
        )
        return homes, (leads - slack - 1e-300) / (self.slopes[homes] + rounding * reach + 1e-150)


def make_cells(X: Floats, p: float) -> Cells | None:
    """Cells from two steps of k-means on some of the samples, or None if few could be skipped."""
    count = int(min(len(X) / CELL_SIZE, len(X) ** 0.5 / 3))
    if count < 2:
        return None
    some, trial = np.split(some_rows(X, 8 * count + 24), [-24])
    cells = Cells(some[:count], p)
    for _ in range(2):
        homes = cells.homes(some)
        belongs = homes == np.unique(homes)[:, None]
        cells = Cells(belongs @ some / belongs.sum(axis=1, keepdims=True), p)
    reach = np.sort(cdist(trial, some, "minkowski", p=p))[:, 1:2]  # about as far as a list goes
    skipped = (cells.gaps(trial)[1] > reach).mean(axis=0)[cells.homes(some)]
    return cells if skipped.mean() > 0.25 else None
