"""How k neighbors vote. Arrays have one row per query, and list the nearest neighbor first."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers

TIE = 1e-12  # scores this close, relative to the best, differ only by rounding


def uniform_weights(distances: Floats) -> Floats:
    return np.ones_like(distances)


def inverse_weights(distances: Floats, power: float = 1) -> Floats:
    """In proportion to 1/d^power. Neighbors at distance zero share all the weight.

    Written (d₁/d)^power, which lies between 0 and 1 and so cannot overflow.
    """
    nearest = distances[:, :1]
    ratios = np.divide(nearest, distances, out=np.ones_like(distances), where=distances > 0)
    return ratios**power


def dudani_weights(distances: Floats) -> Floats:
    """(d_k − d_j)/(d_k − d₁): from 1 for the nearest to 0 for the k-th. All 1 if d_k = d₁."""
    nearest, farthest = distances[:, :1], distances[:, -1:]
    span = farthest - nearest
    return np.divide(farthest - distances, span, out=np.ones_like(distances), where=span > 0)


WEIGHTS: dict[str, Callable[[Floats], Floats]] = {
    "uniform": uniform_weights,
    "inverse": inverse_weights,
    "dudani": dudani_weights,
}


def weighting(name: str) -> Callable[[Floats], Floats]:
    if name not in list(WEIGHTS):
        choices = tr(", ", "list").join(WEIGHTS)
        raise ValueError(tr(t"Unknown weights {name!r}. Choose one of: {choices}."))
    return WEIGHTS[name]


def tally(neighbor_classes: Integers, weights: Floats, n_classes: int) -> Floats:
    """The total weight that each class gets, shape (queries, n_classes)."""
    n = len(neighbor_classes)
    boxes = neighbor_classes * n + np.arange(n)[:, None]
    votes = np.bincount(boxes.ravel(), weights.ravel(), minlength=n_classes * n)
    return votes.reshape(n_classes, n).T.astype(float, copy=False)


def leaders(scores: Floats) -> np.ndarray:
    """True where a class has the highest score of its row, alone or in a tie."""
    best = scores.max(axis=1, keepdims=True)
    return scores >= best - TIE * np.abs(best)


def winners(scores: Floats, neighbor_classes: Integers) -> Integers:
    """The class of highest score. A tie goes to the tied class with the nearest neighbor."""
    leading = leaders(scores)
    winner = leading.argmax(axis=1)
    tied = np.flatnonzero(leading.sum(axis=1) > 1)
    in_the_tie = leading[tied[:, None], neighbor_classes[tied]]
    nearest = neighbor_classes[tied, in_the_tie.argmax(axis=1)]
    winner[tied] = np.where(in_the_tie.any(axis=1), nearest, winner[tied])
    return winner


def majority(neighbor_classes: Integers, n_classes: int) -> Integers:
    """The winners of the plain vote."""
    votes = tally(neighbor_classes, np.ones(neighbor_classes.shape), n_classes)
    return winners(votes, neighbor_classes)


def least_risk(votes: Floats, neighbor_classes: Integers, loss: Floats) -> Integers:
    """The decision i of least risk Σ_j loss[i, j]·votes[j], with ties settled as in `winners`."""
    return winners(-(loss @ votes.T).T, neighbor_classes)


def winners_for_each_k(
    neighbor_classes: Integers, n_classes: int, ks: Iterable[int]
) -> Iterator[Integers]:
    """The winners of the plain vote for each of the ascending ks, counting each voter once."""
    votes, counted = np.zeros((len(neighbor_classes), n_classes), order="F"), 0
    for k in ks:
        newcomers, counted = neighbor_classes[:, counted:k], k
        votes += tally(newcomers, np.ones(newcomers.shape), n_classes)
        yield winners(votes, neighbor_classes[:, :k])
