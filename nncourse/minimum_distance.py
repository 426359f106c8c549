"""The minimum-distance classifier of chapter 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans

from nncourse._support.checks import as_count, as_samples
from nncourse._support.estimator import Classifier, all_or_nothing, estimator_samples
from nncourse._support.types import Floats, Integers
from nncourse.search.copies import group_identical
from nncourse.search.index import NeighborIndex
from nncourse.search.norms import unit_of


@dataclass(eq=False, repr=False)
class MinimumDistanceClassifier(Classifier):
    """Represent each class by a few centers, and answer with the class of the nearest center.

    Parameters
    ----------
    centers_per_class : int
        With 1, the center is the class mean. With more, k-means places them. A class with no more
        distinct samples than this keeps them all, so a large number gives the 1-NN rule.
    random_state : int, RandomState or None
        Seeds k-means.

    Attributes
    ----------
    centers_ : array of shape (centers, d)
        In the order of their first samples. Of two equally near centers, the earlier wins.
    center_labels_ : array of shape (centers,)

    Examples
    --------
    >>> model = MinimumDistanceClassifier().fit([[0], [2], [8], [10]], ["low", "low", "up", "up"])
    >>> model.centers_.tolist(), model.predict([[4.9], [5.1]]).tolist()
    ([[1.0], [9.0]], ['low', 'up'])
    """

    centers_per_class: int = 1
    random_state: int | None = 0

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the centers of the samples X, shape (N, d), with labels y, shape (N,)."""
        n_centers = as_count(self.centers_per_class, "centers_per_class")
        table, codes = self._training_data(X, y)
        samples = as_samples(table)
        groups: list[Integers] = []
        for rows in _rows_by_value(codes):
            groups += [rows] if n_centers == 1 else self._split(samples, rows, n_centers)
        groups.sort(key=lambda rows: rows[0])
        firsts: Integers = np.array([rows[0] for rows in groups])
        self.centers_ = np.array([_mean(samples.take(rows, axis=0)) for rows in groups])
        self.center_labels_ = self.classes_[codes[firsts]]
        self.index_ = NeighborIndex(self.centers_)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label of the nearest center, for each row of X."""
        queries = estimator_samples(self, X, fitting=False)
        return self.center_labels_[self.index_.neighbors(queries, k=1)[:, 0]]

    def _split(self, samples: Floats, rows: Integers, n_centers: int) -> list[Integers]:
        """The rows of one class, shared out among its centers."""
        members = samples.take(rows, axis=0)
        parts = group_identical(members)
        if parts.max() >= n_centers:
            k_means = KMeans(n_centers, random_state=self.random_state)
            parts = k_means.fit_predict(members / unit_of(members))
        return [rows[part] for part in _rows_by_value(parts)]


def _rows_by_value(values: Integers) -> list[Integers]:
    rows = np.argsort(values, kind="stable")
    return np.split(rows, np.flatnonzero(np.diff(values[rows])) + 1)


def _mean(members: Floats) -> Floats:
    """The mean, taken from the first member so that identical rows give back that very row."""
    return members[0] + (members - members[0]).mean(axis=0)
