"""Which of these rows is nearest? Editing and condensing ask that of ever-changing subsets.

The answers are those of a KNNClassifier fitted on the subset: the same distances to the last bit,
and equal distances go to the lower row number.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse._support.progress_bar import blocks_with_progress, with_progress
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search.copies import group_identical
from nncourse.search.index import NeighborIndex
from nncourse.search.metrics import Cosine, make_metric
from nncourse.search.norms import norm

SHORT_RUN = 2**18  # coordinate differences, up to which a run of rows is judged one by one
INDEXED = 2**23  # coordinates in one index, which holds copies of them
LISTED = 24  # neighbors that SubsetSearch remembers for each sample


class Samples:
    """Labeled samples, and a distance that stays the same whichever of them are kept."""

    def __init__(self, X: ArrayLike, y: ArrayLike, metric: str = "euclidean", **options: Any):
        if metric == "geodesic":
            raise ValueError(
                tr(
                    "The geodesic distance runs through the samples, so dropping some changes it. "
                    "Choose another metric."
                )
            )
        if metric == "mahalanobis" and options.get("covariance") is None:
            raise ValueError(
                tr(
                    "Dropping samples changes their covariance, and the Mahalanobis distance with "
                    "it. Pass covariance=np.cov(X.T) here, and the same to the classifier."
                )
            )
        X = as_samples(X)
        self.classes, self.codes = encode_labels(y, len(X))
        self.metric = make_metric(metric, X, **options)
        self.options: dict[str, Any] = {"metric": metric} | options
        self.X = self.metric.prepare(X, "X")
        self.source = np.arange(len(X))  # each sample's row in X
        with np.errstate(over="ignore"):
            span = norm(np.ptp(self.X, axis=0)[None], self.metric.p)
        if np.isinf(span):
            raise ValueError(
                tr("X spans over 1.8e308, the largest float. Divide it by a constant.")
            )

    def __len__(self) -> int:
        return len(self.source)

    def points(self, rows: Integers | slice) -> Floats:
        return self.X.take(self.source[rows], axis=0)

    def nearest(self, rows: Integers, prototypes: Integers, k: int = 1) -> Neighbors:
        """Distances and row numbers of the k prototypes nearest to each row; each (len(rows), k).

        The prototypes are ascending row numbers. If they are fewer than k, all are listed.
        """
        parts = row_blocks(len(prototypes), self.X.shape[1], INDEXED)
        if len(parts) == 1:
            return self._search(rows, prototypes, k)
        lists = [self._search(rows, prototypes[part], k) for part in parts]
        distances, found = map(np.hstack, zip(*lists))
        best = distances.argsort(axis=1, kind="stable")[:, :k]
        return np.take_along_axis(distances, best, 1), np.take_along_axis(found, best, 1)

    def _search(self, rows: Integers, prototypes: Integers, k: int) -> Neighbors:
        index, k = NeighborIndex(self.points(prototypes), **self.options), min(k, len(prototypes))
        distances, found = np.empty((len(rows), k)), np.empty((len(rows), k), np.intp)
        for block in blocks_with_progress(tr("searching"), len(rows), k + self.X.shape[1] // 12):
            distances[block], found[block] = index.query(self.points(rows[block]), k)
        return distances, prototypes[found]

    def without_row_order(self) -> tuple[Self, Integers]:
        """The samples sorted by coordinates, with repeats merged, and how often each occurred."""
        order = self.X.view([("", float)] * self.X.shape[1]).ravel().argsort()
        place = np.empty(len(order), np.intp)
        place[order] = pd.factorize(group_identical(self.X)[order])[0]
        keys, merged = place * len(self.classes) + self.codes, copy(self)
        _, merged.source, counts = np.unique(keys, return_index=True, return_counts=True)
        merged.codes = self.codes[merged.source]
        return merged, counts

    def to_class_means(self, counts: Integers) -> Floats:
        """How far each sample is from the mean of its class, if sample i occurs counts[i] times."""
        codes, embed, d = self.codes, self.metric.embed, self.X.shape[1]
        shares, blocks = counts / np.bincount(codes, counts)[codes], row_blocks(len(self), d)
        means = np.zeros((len(self.classes), d))
        for block in blocks:
            np.add.at(means, codes[block], embed(self.points(block)) * shares[block, None])
        offsets = (embed(self.points(block)) - means[codes[block]] for block in blocks)
        return np.concatenate([norm(offset, self.metric.p) for offset in offsets])


class SubsetSearch:
    """The nearest sample in one subset after another. Lists of neighbors spare most searches."""

    def __init__(self, samples: Samples):
        self.samples, self.lists = samples, np.arange(len(samples))[:, None]

    def list_neighbors(self, rows: Integers, pool: Integers) -> None:
        """Prepare for questions about these rows, and about subsets of the pool."""
        self.lists = np.zeros((len(self.samples), min(LISTED, len(pool))), np.intp)
        self.lists[rows] = self.samples.nearest(rows, pool, LISTED)[1]

    def nearest(self, rows: Integers, subset: np.ndarray) -> Integers:
        """For each row, the nearest of the samples for which `subset` is True."""
        nearest = self.lists[rows, subset[self.lists.take(rows, 0)].argmax(axis=1)]
        unlisted = ~subset[nearest]
        if unlisted.any():
            nearest[unlisted] = self.samples.nearest(rows[unlisted], subset.nonzero()[0])[1][:, 0]
        return nearest


class Owners:
    """The nearest prototype that each sample has met so far: its `owner`, at `distance`."""

    def __init__(self, samples: Samples):
        self.samples = samples
        self.owner, self.distance = np.zeros(len(samples), np.intp), np.full(len(samples), np.inf)

    def meet(self, rows: Integers, newcomers: Integers | list[int]) -> None:
        if len(rows) and len(newcomers):
            distances, found = self.samples.nearest(rows, np.sort(newcomers))
            self.move(rows, distances[:, 0], found[:, 0])

    def move(self, rows: Integers, distances: Floats, rivals: Integers | int) -> None:
        """Move each of the rows to its rival, if that is nearer, or as near and a lower row."""
        held, owners = self.distance[rows], self.owner[rows]
        wins = np.where(rivals < owners, distances <= held, distances < held)
        self.distance[rows] = np.minimum(distances, held)
        self.owner[rows] = np.where(wins, rivals, owners)


class Store(Owners):
    """Prototypes that arrive one at a time. `rows` lists them."""

    def __init__(self, samples: Samples):
        super().__init__(samples)
        self.rows: list[int] = []
        self._known = 0  # so many prototypes have been met by all the samples

    def misclassified(self, order: Integers) -> Iterator[int]:
        """Each other row that is wrong when its turn comes. Append it before taking the next."""
        newcomers, self._known = self.rows[self._known :], len(self.rows)
        return with_progress(
            self._visit(order[~np.isin(order, self.rows)], newcomers), tr("adding")
        )

    def _visit(self, rows: Integers, newcomers: list[int]) -> Iterator[int]:
        self.meet(rows, newcomers)
        samples, codes, size = self.samples, self.samples.codes, len(self.rows)
        wrong = codes[self.owner[rows]] != codes[rows]
        if len(rows) > 32 and wrong.sum() * len(rows) * samples.X.shape[1] > SHORT_RUN:
            # The late half meets all that the early half adds in a single search.
            yield from self._visit(rows[: len(rows) // 2], [])
            yield from self._visit(rows[len(rows) // 2 :], self.rows[size:])
            return
        while np.count_nonzero(wrong):
            rows = rows[wrong.argmax() :]
            yield rows[0]
            points = samples.points(rows)
            self.move(rows, samples.metric.between(points[:1], points), rows[0])
            rows = rows[1:]
            wrong = codes[self.owner[rows]] != codes[rows]


class Cells(Owners):
    """Prototypes that arrive many at a time, and their cells."""

    def __init__(self, samples: Samples):
        super().__init__(samples)
        self._waiting = np.arange(len(samples))  # those that are not prototypes
        self._enemies = Owners(samples)  # told of each one of another class that wins or ties

    def add(self, newcomers: Integers) -> None:
        self._waiting = self._waiting[~np.isin(self._waiting, newcomers)]
        rows, codes = self._within_reach(self._waiting, newcomers), self.samples.codes
        distances, found = self.samples.nearest(rows, newcomers, k=2)
        self.move(rows, distances[:, 0], found[:, 0])
        hostile = codes[found[:, 0]] != codes[rows]
        self._enemies.move(rows[hostile], distances[hostile, 0], found[hostile, 0])
        tied = rows[~hostile & (distances[:, -1] == self.distance[rows])]
        for code in np.unique(codes[tied]):
            self._enemies.meet(tied[codes[tied] == code], newcomers[codes[newcomers] != code])

    def misclassified(self) -> Integers:
        """A tie between classes counts as wrong, since row order would have to settle it."""
        return self._waiting[(self._enemies.distance <= self.distance)[self._waiting]]

    def _within_reach(self, rows: Integers, newcomers: Integers) -> Integers:
        """Those of the rows that a newcomer might win.

        By the triangle inequality, a newcomer that is as near to x as its owner p is lies within
        2·D(x, p) of p. The cosine distance is the square of a true distance, so there 2 becomes 4.
        """
        owners, gap = np.flatnonzero(np.bincount(self.owner[rows])), np.zeros(len(self.owner))
        gap[owners] = self.samples.nearest(owners, newcomers)[0][:, 0]
        factor = 4.01 if isinstance(self.samples.metric, Cosine) else 2.01  # room for rounding
        return rows[gap[self.owner[rows]] / factor - 1e-300 <= self.distance[rows]]
