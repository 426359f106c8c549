"""The fuzzy k-NN rule of chapter 4, from Keller, Gray and Givens (1985)."""

from collections.abc import Callable
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, vstack
from sklearn.utils.validation import check_is_fitted

from nncourse import voting
from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_neighbor_count
from nncourse._support.types import Floats, Integers
from nncourse.knn import NeighborVote
from nncourse.search.index import NeighborIndex

OWN_SHARE = 0.51  # just over half, so a sample's own class always leads its memberships


def weight_power(m: Any) -> float:
    """The power 2/(m − 1) to which the fuzzifier m raises 1/d."""
    if not (isinstance(m, Real) and 1 < float(m) < np.inf):
        raise ValueError(
            f"m must be a finite number above 1, but it is {m!r}. For its two limits, use "
            "KNNClassifier: k=1 for m → 1, and the plain vote for m → ∞."
        )
    return 2 / (float(m) - 1)


def soft_memberships(codes: Integers, neighbors: Integers, n_classes: int) -> csr_array:
    """0.49·n_i/K from each sample's K neighbors, plus 0.51 for its own class; shape (N, c).

    A row has at most K + 1 entries above zero, and only those are stored.
    """
    N, K = neighbors.shape
    parts = []
    for block in row_blocks(N, K + n_classes):
        classes = codes[neighbors[block]]
        memberships = (1 - OWN_SHARE) * voting.tally(classes, np.ones(classes.shape), n_classes) / K
        memberships[np.arange(len(classes)), codes[block]] += OWN_SHARE
        parts.append(csr_array(memberships))
    return vstack(parts, format="csr")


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

    def __init__(
        self,
        k: int = 5,
        m: float = 2.0,
        k_init: int | None = None,
        metric: str = "euclidean",
        *,
        p: float | None = None,
        covariance: ArrayLike | None = None,
        graph_k: int = 8,
    ):
        self.k = k
        self.m = m
        self.k_init = k_init
        self.metric = metric
        self.p = p
        self.covariance = covariance
        self.graph_k = graph_k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the samples X, shape (N, d), and give them memberships from the labels y, (N,)."""
        weight_power(self.m)
        samples, self.codes_ = self._training_data(X, y)
        as_neighbor_count(self.k, len(samples))
        self.index_ = NeighborIndex(
            samples, self.metric, p=self.p, covariance=self.covariance, graph_k=self.graph_k
        )
        self._soft: csr_array | None = None
        if self.k_init is not None:
            K = as_neighbor_count(self.k_init, len(samples), leave_one_out=True, name="k_init")
            neighbors = self.index_.neighbors(None, K)
            self._soft = soft_memberships(self.codes_, neighbors, len(self.classes_))
            self._classes_in_row_order = pd.unique(self.codes_)
        return self

    @property
    def memberships_(self) -> Floats:
        """The memberships of the training samples, shape (N, c)."""
        check_is_fitted(self)
        if self._soft is not None:
            return self._soft.toarray()
        return voting.tally(self.codes_[:, None], np.ones(len(self.codes_)), len(self.classes_))

    def _votes(self, distances: Floats, neighbors: Integers) -> Floats:
        weights = voting.inverse_weights(distances, weight_power(self.m))
        if self._soft is None:
            return voting.tally(self.codes_[neighbors], weights, len(self.classes_))
        # W[q, j] is the weight of sample j for query q, so W @ U is Σ_j w_j·u_ij.
        row_starts = np.arange(0, neighbors.size + 1, neighbors.shape[1])
        shape = len(neighbors), len(self.codes_)
        W = csr_array((weights.ravel(), neighbors.ravel(), row_starts), shape)
        return (W @ self._soft).toarray()

    def _poll(self, X: ArrayLike, decide: Callable[[Floats, Integers], np.ndarray]) -> np.ndarray:
        """With soft labels, classes can tie without a neighbor. Then the lower row number wins."""

        def decide_any_tie(votes: Floats, neighbor_classes: Integers) -> np.ndarray:
            if self._soft is not None:
                others = np.broadcast_to(self._classes_in_row_order, votes.shape)
                neighbor_classes = np.hstack([neighbor_classes, others])
            return decide(votes, neighbor_classes)

        return super()._poll(X, decide_any_tie)
