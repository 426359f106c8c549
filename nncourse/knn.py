"""The k-nearest-neighbor rule of chapter 3, and choosing its k."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from nncourse import voting
from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_neighbor_count, as_samples
from nncourse._support.estimator import Classifier, all_or_nothing, estimator_samples
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search.index import NeighborIndex


@dataclass(eq=False, repr=False)
class NeighborModel(BaseEstimator):
    """An estimator that consults the k nearest samples. Its fields are its options."""

    k: int = 1
    _: KW_ONLY
    p: float | None = None
    covariance: ArrayLike | None = None
    graph_k: int = 8

    def _store(self, samples: np.ndarray) -> None:
        as_neighbor_count(self.k, len(samples))
        options = {name: getattr(self, name) for name in ("metric", "p", "covariance", "graph_k")}
        self.index_ = NeighborIndex(samples, **options)

    def kneighbors(self, X: ArrayLike | None = None) -> Neighbors:
        """Distances and row numbers of the k voters, for X or, without X, by leave-one-out."""
        queries = None if X is None else estimator_samples(self, X, fitting=False)
        return self.index_.query(queries, self.k)

    def _voters(self, X: ArrayLike) -> Neighbors:
        if getattr(self, "weights", None) != "uniform":
            return self.kneighbors(X)
        queries = estimator_samples(self, X, fitting=False)
        neighbors = self.index_.neighbors(queries, self.k)  # faster, as it measures little
        return np.broadcast_to(1.0, neighbors.shape), neighbors


class NeighborVote(Classifier, NeighborModel):
    """Decisions from the votes of the k nearest samples. A subclass fits, and counts the votes."""

    codes_: Integers  # the class number of each training sample

    def votes(self, distances: Floats, neighbors: Integers) -> Floats:
        """The support that each query's neighbors give to each class, shape (queries, c)."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label with the most votes. A tie goes to the tied class with the nearest neighbor."""
        return self.predict_from(*self._voters(X))

    def predict_from(self, distances: Floats, neighbors: Integers) -> np.ndarray:
        """`predict`, for queries whose neighbors have been found already."""
        winners = [voting.winners(*poll) for poll in self._polls(distances, neighbors)]
        return self.classes_[np.concatenate(winners)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, in the order of `classes_`; shape (len(X), c).

        A class that loses a tie is lowered in the last bit, so that argmax agrees with `predict`.
        """
        distances, neighbors = self._voters(X)
        shares, done = np.empty((len(neighbors), len(self.classes_))), 0
        for votes, order in self._polls(distances, neighbors):
            shares[done : done + len(votes)] = _shares(votes, order)
            done += len(votes)
        return shares

    def predict_min_risk(self, X: ArrayLike, loss: ArrayLike) -> np.ndarray:
        """The label of least expected loss.

        loss[i][j] is the cost of deciding classes_[i] when the truth is classes_[j].
        """
        polls, costs = self._polls(*self._voters(X)), _as_loss(loss, len(self.classes_))
        return self.classes_[np.concatenate([voting.least_risk(*poll, costs) for poll in polls])]

    def predict_or_reject(self, X: ArrayLike, min_share: float) -> tuple[np.ndarray, np.ndarray]:
        """The predicted labels, and True for each whose share of the vote is at least min_share."""
        if not 0 <= min_share <= 1:
            raise ValueError(
                tr(t"min_share is a share of the vote, from 0 to 1, not {min_share!r}.")
            )
        voters = self._voters(X)
        shares = [votes.max(axis=1) / votes.sum(axis=1) for votes, _ in self._polls(*voters)]
        return self.predict_from(*voters), np.concatenate(shares) >= min_share - voting.TIE

    def _polls(self, distances: Floats, neighbors: Integers) -> Iterator[tuple[Floats, Integers]]:
        """The votes, and the classes in the order that settles ties, for a block at a time."""
        for block in row_blocks(len(neighbors), self.k + len(self.classes_)):
            yield self.votes(distances[block], neighbors[block]), self._tie_order(neighbors[block])

    def _tie_order(self, neighbors: Integers) -> Integers:
        return self.codes_[neighbors]


def _shares(votes: Floats, neighbor_classes: Integers) -> Floats:
    shares = votes / votes.sum(axis=1, keepdims=True)
    winner = np.arange(len(votes)), voting.winners(votes, neighbor_classes)
    top = shares[winner]
    shares = np.minimum(shares, np.nextafter(top, 0)[:, None])
    shares[winner] = top
    return shares


def _as_loss(loss: ArrayLike, c: int) -> Floats:
    if np.shape(loss) != (c, c):
        raise ValueError(
            tr(
                t"loss must be {c} by {c}, a row for each decision and a column for each true "
                t"class, but its shape is {np.shape(loss)}."
            )
        )
    return as_samples(loss, "loss")


@dataclass(eq=False, repr=False)
class KNNClassifier(NeighborVote):
    """Let the k nearest training samples vote.

    Parameters
    ----------
    k : int
        The number of neighbors. 1 gives the nearest-neighbor rule.
    metric, p, covariance, graph_k
        The distance, as for `NeighborIndex`.
    weights : "uniform", "inverse" or "dudani"
        Each neighbor's vote: 1, or 1/d, or (d_k − d)/(d_k − d₁).

    Examples
    --------
    >>> model = KNNClassifier(k=3).fit([[0], [1], [2], [9]], ["a", "b", "b", "a"])
    >>> model.predict([[0.2]]).tolist(), model.predict_proba([[0.2]]).round(2).tolist()
    (['b'], [[0.33, 0.67]])
    """

    metric: str = "euclidean"
    weights: str = "uniform"

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the samples X, shape (N, d), and their labels y, shape (N,)."""
        voting.weighting(self.weights)
        samples, self.codes_ = self._training_data(X, y)
        self._store(samples)
        return self

    def votes(self, distances: Floats, neighbors: Integers) -> Floats:
        """Each neighbor adds its weight to its own class."""
        weights = voting.weighting(self.weights)(distances)
        return voting.tally(self.codes_[neighbors], weights, len(self.classes_))


def leave_one_out_errors(
    X: ArrayLike, y: ArrayLike, max_k: int, metric: str = "euclidean", **metric_options: Any
) -> Floats:
    """The leave-one-out error rate of the plain vote for k = 1 … max_k, from a single search.

    >>> leave_one_out_errors([[0], [1], [3], [7], [8]], ["a", "a", "a", "b", "b"], max_k=3)
    array([0. , 0. , 0.4])
    """
    index = NeighborIndex(X, metric, **metric_options)
    classes, codes = encode_labels(y, index.n_samples)
    max_k = as_neighbor_count(max_k, index.n_samples, leave_one_out=True, name="max_k")
    neighbors = index.neighbors(None, max_k)
    ks, mistakes = range(1, max_k + 1), np.zeros(max_k)
    for block in row_blocks(len(codes), max_k + len(classes)):
        decisions = voting.winners_for_each_k(codes[neighbors[block]], len(classes), ks)
        mistakes += [np.count_nonzero(decision != codes[block]) for decision in decisions]
    return mistakes / len(codes)
