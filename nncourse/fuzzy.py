"""The fuzzy k-NN rule of chapter 4, from Keller, Gray and Givens (1985)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from nncourse import voting
from nncourse._support.checks import as_neighbor_count
from nncourse._support.estimator import all_or_nothing
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.knn import NeighborVote

OWN_SHARE = 0.51  # just over half, so a sample's own class always leads its memberships


def weight_power(m: Any) -> float:
    """The power 2/(m − 1) to which the fuzzifier m raises 1/d."""
    if not (isinstance(m, Real) and 1 < float(m) < np.inf):
        raise ValueError(
            tr(
                t"m must be a finite number above 1, but it is {m!r}. For its two limits, use "
                t"KNNClassifier: k=1 for m → 1, and the plain vote for m → ∞."
            )
        )
    return 2 / (float(m) - 1)


def _table(columns: Integers, values: ArrayLike, width: int) -> csr_array:
    """A sparse table, whose row i has values[i, j] in column columns[i, j]."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    entries = np.broadcast_to(values, columns.shape).flatten()
    return csr_array((entries, columns.ravel(), starts), (len(columns), width))


def soft_memberships(crisp: csr_array, neighbors: Integers) -> csr_array:
    """0.49·n_i/K from each sample's K neighbors, plus 0.51 for its own class; shape (N, c)."""
    counts = _table(neighbors, 1.0, len(neighbors)) @ crisp
    counts.data = (1 - OWN_SHARE) * counts.data / neighbors.shape[1]
    return counts + OWN_SHARE * crisp


@dataclass(eq=False, repr=False)
class FuzzyKNNClassifier(NeighborVote):
    """Average the memberships of the k nearest samples, with weights d^(−2/(m − 1)).

    `predict_proba` gives the memberships of the queries, shape (queries, c), and `predict` the
    class of the largest. Neighbors at distance zero share all the weight.

    Parameters
    ----------
    k : int
        The number of neighbors.
    m : float
        The fuzzifier, above 1. Near 1 the nearest neighbor decides; a large m weighs all k alike.
    k_init : int, optional
        Soften each training label by this many of its neighbors. If not given, labels are crisp.
    metric, p, covariance, graph_k
        The distance, as for `NeighborIndex`.

    Examples
    --------
    >>> model = FuzzyKNNClassifier(k=3).fit([[1], [2], [-2], [9]], ["a", "b", "b", "a"])
    >>> model.predict([[0]]).tolist(), model.predict_proba([[0]]).round(2).tolist()
    (['a'], [[0.67, 0.33]])
    """

    k: int = 5
    m: float = 2.0
    k_init: int | None = None
    metric: str = "euclidean"

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the samples X, shape (N, d), and give them memberships from the labels y, (N,)."""
        weight_power(self.m)
        samples, self.codes_ = self._training_data(X, y)
        self._store(samples)
        self._U = _table(self.codes_[:, None], 1.0, len(self.classes_))  # crisp memberships
        self._by_first_row = np.empty(0, np.intp)
        if self.k_init is not None:
            K = as_neighbor_count(self.k_init, len(samples), leave_one_out=True, name="k_init")
            self._U = soft_memberships(self._U, self.index_.neighbors(None, K))
            self._by_first_row = pd.unique(self.codes_)  # now a class can tie without a neighbor
        return self

    @property
    def memberships_(self) -> Floats:
        """The memberships of the training samples, shape (N, c)."""
        check_is_fitted(self)
        return self._U.toarray()

    def votes(self, distances: Floats, neighbors: Integers) -> Floats:
        """Σ_j w_j·u_ij for each class i. That is W @ U, if W[q, j] is w_j for query q."""
        weights = voting.inverse_weights(distances, weight_power(self.m))
        return (_table(neighbors, weights, len(self.codes_)) @ self._U).toarray()

    def _tie_order(self, neighbors: Integers) -> Integers:
        """The neighbors' classes, and with soft labels then all classes, by their first rows."""
        return np.hstack([self.codes_[neighbors], np.tile(self._by_first_row, (len(neighbors), 1))])
