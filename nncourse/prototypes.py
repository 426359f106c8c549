"""Which of these rows is nearest? Editing and condensing ask that of ever-changing subsets.

The answers are those of a KNNClassifier fitted on the subset: the same distances to the last bit,
and equal distances go to the lower row number.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.progress_bar import blocks_with_progress
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search.index import NeighborIndex
from nncourse.search.metrics import Cosine, make_metric
from nncourse.search.norms import norm

INDEX_SETUP = 2**17  # building an index costs about as much as this many coordinate differences,
INDEX_PER_ROW = 60  # and each row that goes into it, or is looked up in it, this many more


class Samples:
    """Labeled samples, and a distance that stays the same whichever of them are kept."""

    def __init__(self, X: ArrayLike, y: ArrayLike, metric: str = "euclidean", **options: Any):
        if metric == "geodesic":
            raise ValueError(
                "The geodesic distance runs through the samples, so dropping some changes it. "
                "Choose another metric."
            )
        if metric == "mahalanobis" and options.get("covariance") is None:
            raise ValueError(
                "Dropping samples changes their covariance, and the Mahalanobis distance with it. "
                "Pass covariance=np.cov(X.T) here, and the same to the classifier."
            )
        X = as_samples(X)
        self.classes, self.codes = encode_labels(y, len(X))
        self.metric = make_metric(metric, X, **options)
        self.options: dict[str, Any] = {"metric": metric} | options
        self.X = self.metric.prepare(X, "X")
        self._by_column = X.shape[1] < 8  # NumPy is slow along a short axis
        self._columns = self.X.T.copy() if self._by_column else self.X.T
        with np.errstate(over="ignore"):
            span = norm(np.ptp(self._columns, axis=1)[None], self.metric.p)
        if np.isinf(span):
            raise ValueError("X spans over 1.8e308, the largest float. Divide it by a constant.")

    def __len__(self) -> int:
        return len(self.X)

    def table(self, rows: Integers, prototypes: Integers) -> Floats:
        """The distance from each of the rows to each of the prototypes."""
        return self.metric.between(self._points(prototypes), self._points(rows)[:, None])

    def _points(self, rows: Integers) -> Floats:
        return self._columns.take(rows, 1).T if self._by_column else self.X.take(rows, 0)

    def nearest(self, rows: Integers, prototypes: Integers, k: int = 1) -> Neighbors:
        """Distances and row numbers of the k prototypes nearest to each row; each (len(rows), k).

        The prototypes are ascending row numbers. If they are fewer than k, all are listed.
        """
        n, m, d = len(rows), len(prototypes), self.X.shape[1]
        k = min(k, m)
        distances, found = np.empty((n, k)), np.empty((n, k), np.intp)
        if n * m * d * k > INDEX_SETUP + (INDEX_PER_ROW + 2 * d) * (n + m):
            index = NeighborIndex(self.X.take(prototypes, 0), **self.options)
            for block in blocks_with_progress("searching", n, k):
                distances[block], found[block] = index.query(self.X.take(rows[block], 0), k)
            return distances, prototypes[found]
        for block in row_blocks(n, m * d, 2**15):
            table = self.table(rows[block], prototypes)
            best = table.argmin(1)[:, None] if k == 1 else table.argsort(1, kind="stable")[:, :k]
            distances[block], found[block] = table[np.arange(len(table))[:, None], best], best
        return distances, prototypes[found]

    def nearest_among(self, allowed: np.ndarray, rows: Integers, lists: Integers) -> Integers:
        """The nearest allowed sample to each row, where `allowed` is True or False for each sample.

        lists[i] holds candidates for row i, nearest first, and skips no allowed one. Only a row
        whose list has run out needs a search.
        """
        nearest = lists[rows, allowed[lists.take(rows, 0)].argmax(axis=1)]
        unlisted = ~allowed[nearest]
        if unlisted.any():
            nearest[unlisted] = self.nearest(rows[unlisted], np.flatnonzero(allowed))[1][:, 0]
        return nearest


class Cells:
    """The nearest prototype of each sample, as prototypes arrive: its `owner`, at `distance`."""

    def __init__(self, samples: Samples):
        self.samples = samples
        self.owner = np.zeros(len(samples), np.intp)
        self.distance = np.full(len(samples), np.inf)

    def offer(self, rows: Integers, newcomers: Integers) -> None:
        """Move each of the rows to its nearest newcomer, if that beats its owner."""
        if len(rows) and len(newcomers):
            distances, found = self.samples.nearest(rows, np.sort(newcomers))
            self.move(rows, distances[:, 0], found[:, 0])

    def within_reach(self, rows: Integers, newcomers: Integers) -> Integers:
        """Those of the rows that a newcomer might win.

        By the triangle inequality, a newcomer that is as near to x as its owner p is lies within
        2·D(x, p) of p. The cosine distance is the square of a true distance, so there 2 becomes 4.
        """
        owners = np.flatnonzero(np.bincount(self.owner[rows]))
        gap = np.zeros(len(self.owner))
        gap[owners] = self.samples.nearest(owners, newcomers)[0][:, 0]
        factor = 4.01 if isinstance(self.samples.metric, Cosine) else 2.01  # room for rounding
        return rows[gap[self.owner[rows]] / factor - 1e-300 <= self.distance[rows]]

    def move(self, rows: Integers, distances: Floats, rivals: Integers) -> None:
        """Move each of the rows to its rival, if that is nearer, or as near and a lower row."""
        held = self.distance[rows]
        wins = (distances < held) | (distances == held) & (rivals < self.owner[rows])
        won = rows[wins]
        self.distance[won], self.owner[won] = distances[wins], rivals[wins]

    def are_wrong(self, rows: Integers) -> np.ndarray:
        """True for each of the rows whose owner is of another class."""
        return self.samples.codes[self.owner[rows]] != self.samples.codes[rows]
