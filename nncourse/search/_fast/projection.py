"""Search in the leading principal components: real data has few strong directions.

A sample becomes its place along those axes, with the length of the rest as one more coordinate.
No distance grows that way, so the distance between two such images is a lower bound.
"""

import numpy as np

from nncourse._support.blocks import BLOCK_SIZE, map_in_threads
from nncourse._support.types import Floats
from nncourse.search._fast.cells import make_cells
from nncourse.search._fast.engines import Engine, ProductScan, Shortlist
from nncourse.search._fast.spatial import some_rows


class Projection(Engine):
    def __init__(self, X: Floats, origin: Floats, axes: Floats):
        self.origin, self.axes = origin, axes
        batch = BLOCK_SIZE // 2 // X.shape[1]
        images = np.vstack(map_in_threads(lambda i: _images(X[i] - origin, axes), len(X), batch))
        self.scan = ProductScan(images, 2, make_cells(images, 2))
        self.batch = self.scan.batch

    def length_for(self, k: int) -> int:
        return 3 * k + 10

    def shortlist(self, Q: Floats, k: int, m: int) -> Shortlist:
        images = _images(Q - self.origin, self.axes)
        low, _, rows = self.scan.shortlist(images, m, m)
        # The rest's length is the root of a difference, which keeps only half the digits.
        error = 2.0**-21 * Q.shape[1] ** 0.5
        slack = 2 * error * np.linalg.norm(images, axis=1, keepdims=True)
        return Shortlist(np.maximum(low - slack, 0) / (1 + error), np.full_like(low, np.inf), rows)


def strong_axes(X: Floats) -> tuple[Floats, Floats] | None:
    """An origin, and the fewest axes that leave a trial search few rows to measure, if any do."""
    some = some_rows(X, 700)
    origin = some.mean(axis=0)
    learned, others, trial = np.split(some - origin, [300, 600])
    axes = learned[: min(X.shape[1] // 3, 120)].T
    axes = np.linalg.qr(learned.T @ (learned @ axes))[0]  # a step of the power method
    nearest = _squared_distances(trial, others).min(axis=1, keepdims=True)
    for count in range(48, axes.shape[1] + 1, 24):
        lower = _squared_distances(*(_images(rows, axes[:, :count]) for rows in (trial, others)))
        if np.count_nonzero(lower <= nearest) < 1.5 * len(trial):
            return origin, axes[:, :count].copy()
    return None


def _images(X: Floats, axes: Floats) -> Floats:
    along = X @ axes
    return np.column_stack([along, np.sqrt(np.abs(np.vecdot(X, X) - np.vecdot(along, along)))])


def _squared_distances(A: Floats, B: Floats) -> Floats:
    return np.vecdot(A, A)[:, None] - 2 * A @ B.T + np.vecdot(B, B)
