"""NeighborIndex: one query and one answer, whichever metric and engine lie behind it."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import (
    as_count,
    as_neighbor_count,
    as_queries,
    as_samples,
    column_names,
)
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search._fast.exact import ExactSearch
from nncourse.search.copies import Copies
from nncourse.search.geodesic import GeodesicSearch
from nncourse.search.metrics import make_metric


class NeighborIndex:
    """Exact k-nearest-neighbor search. Equal distances go to the lower row number.

    Parameters
    ----------
    X : array of shape (N, d)
        The samples. The index keeps its own copy.
    metric : str
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis" or "geodesic".
    p : float, optional
        Minkowski's exponent, from 1 to infinity; 2 if not given.
    covariance : array of shape (d, d), optional
        Mahalanobis's Σ; the sample covariance of X if not given.
    graph_k : int
        For the geodesic distance, the number of neighbors that each sample is linked to.

    Examples
    --------
    >>> index = NeighborIndex([[0, 0], [3, 4], [6, 8]])
    >>> index.query([[3, 0]], k=2)
    (array([[3., 4.]]), array([[0, 1]]))
    """

    def __init__(
        self,
        X: ArrayLike,
        metric: str = "euclidean",
        *,
        p: float | None = None,
        covariance: ArrayLike | None = None,
        graph_k: int = 8,
    ):
        given = np.asarray(X)
        samples = as_samples(given)
        self.n_samples, self.n_features = samples.shape
        self._columns = column_names(X)
        self._metric = make_metric(metric, samples, p, covariance)
        samples = self._metric.prepare(samples, "X")
        self._copies = Copies(samples)
        if np.may_share_memory(samples, given) or len(self._copies.first) < len(samples):
            samples = samples.take(self._copies.first, axis=0)
        self._distinct = samples
        straight = ExactSearch(self._distinct, self._metric)
        self._search: ExactSearch | GeodesicSearch = straight
        if metric == "geodesic":
            self._search = GeodesicSearch(
                straight, as_count(graph_k, "graph_k"), self._copies.first
            )

    def query(self, Q: ArrayLike | None = None, k: int = 1) -> Neighbors:
        """Distances and row numbers of the k nearest samples, nearest first; each (len(Q), k).

        With Q=None the queries are the samples themselves, each left out of its own list.
        """
        return self._query(Q, k, rough=False)

    def neighbors(self, Q: ArrayLike | None = None, k: int = 1) -> Integers:
        """The row numbers that `query` gives. It is faster, since few distances need measuring."""
        return self._query(Q, k, rough=True)[1]

    def _query(self, Q: ArrayLike | None, k: int, rough: bool) -> Neighbors:
        k = as_neighbor_count(k, self.n_samples, leave_one_out=Q is None)
        if Q is None:
            distances, rows = map(self._copies.spread, self._nearest(self._distinct, k + 1, rough))
            distances, rows = without_self(distances, rows), without_self(rows, rows)
        else:
            queries = self._metric.prepare(as_queries(Q, self.n_features, self._columns), "Q")
            distances, rows = self._nearest(queries, k, rough)
        refuse_overflow(distances)
        return distances, rows

    def _nearest(self, Q: Floats, k: int, rough: bool) -> Neighbors:
        distances, groups = self._search.nearest(Q, min(k, len(self._distinct)), rough)
        return self._copies.expand(distances, groups, k)


def without_self(lists: np.ndarray, rows: Integers, first: int = 0) -> np.ndarray:
    """Shorten list i by one, where rows[i] names the query's own row, first + i.

    If earlier copies have crowded that row out, the last entry goes.
    """
    is_self = rows[:, :-1] == first + np.arange(len(rows))[:, None]
    if is_self[:, 0].all():
        return lists[:, 1:]
    return np.where(np.logical_or.accumulate(is_self, axis=1), lists[:, 1:], lists[:, :-1])


def refuse_overflow(distances: Floats) -> None:
    too_far = np.flatnonzero(~np.isfinite(distances[:, -1]))
    if too_far.size:
        raise ValueError(
            tr(
                t"A distance from query {too_far[0]} is above 1.8e308, the largest float. "
                t"Divide the data by a constant."
            )
        )
