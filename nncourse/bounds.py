"""The error rates of chapter 2, in the limit of infinitely many samples.

A bound relates two error rates. A risk is the chance of an error at one point, given the posteriors
there, shape (c,), or at n points, shape (n, c). A distribution's `expect` averages a risk over x.
"""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import betainc, gammaln

from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_count
from nncourse._support.language import tr
from nncourse._support.probabilities import as_bayes_error, as_probabilities, as_rates
from nncourse._support.types import Floats

Rate = Any  # a float for one input, an array for many
LARGEST_TABLE = 5_000_000  # numbers in the table of all tallies of k votes among c > 2 classes


def cover_hart(bayes_error: ArrayLike, n_classes: int) -> tuple[Rate, Rate]:
    """The least and greatest 1-NN error P for a Bayes error P*: P* ≤ P ≤ P*(2 − c·P*/(c − 1)).

    >>> cover_hart(0.25, n_classes=2)
    (0.25, 0.375)
    """
    p, c = as_bayes_error(bayes_error, n_classes), n_classes
    return _plain(p), _plain(p + p * (1 - p / ((c - 1) / c)))


def bayes_interval(nn_error: ArrayLike, n_classes: int) -> tuple[Rate, Rate]:
    """The least and greatest Bayes error for a 1-NN error P: `cover_hart`, solved for P*.

    A measured error can exceed (c − 1)/c, the error of guessing. It is then clipped to that.

    >>> bayes_interval(0.375, n_classes=2)
    (0.25, 0.375)
    """
    c = as_count(n_classes, "n_classes", least=2)
    guessing = (c - 1) / c
    p = np.minimum(as_rates(nn_error, "nn_error"), guessing)
    # This is guessing·(1 − √(1 − p/guessing)), in a form that keeps the digits of a tiny p.
    return _plain(p / (1 + np.sqrt(1 - p / guessing))), _plain(p)


def knn_upper(bayes_error: ArrayLike, k: int) -> Rate:
    """The greatest two-class k-NN error for a Bayes error P*.

    It is the least concave function above the pointwise risk: a straight line from the origin to
    `knn_tangent(k)`, and the risk itself from there on.

    >>> round(knn_upper(0.1, k=3), 4)
    0.1316
    """
    p, tangent = as_bayes_error(bayes_error, 2), knn_tangent(k)
    if tangent == 0:
        return cover_hart(p, 2)[1]
    return _plain(p * _risk_ratio(np.maximum(p, tangent), k))


def knn_tangent(k: int) -> float:
    """The local Bayes risk at which two-class k-NN is worst in proportion to the Bayes rule.

    >>> round(knn_tangent(3), 4)
    0.2257
    """
    if as_count(k, "k") <= 2:
        return 0.0
    search = max(0, 0.5 - 2 / k**0.5), 0.5  # further from ½, the majority is almost never wrong
    best = minimize_scalar(lambda r: -_risk_ratio(r, k), bounds=search, options={"xatol": 1e-12})
    return float(best.x)


def _risk_ratio(r: Rate, k: int) -> Rate:
    """The k-NN risk over the Bayes risk r, where the posteriors are r and 1 − r."""
    return 1 + (1 - 2 * r) * _wins_of_two(r, k) / r


def bayes_risk(posteriors: ArrayLike) -> Rate:
    """The chance that the most probable class is wrong: 1 − max p_i.

    >>> bayes_risk([0.75, 0.25])
    0.25
    """
    p = as_probabilities(posteriors, "posteriors")
    return _plain(np.sort(p)[..., :-1].sum(axis=-1))  # adding the losers keeps a tiny risk exact


def knn_risk(posteriors: ArrayLike, k: int = 1) -> Rate:
    """The chance that the vote of k neighbors is wrong. For k = 1 it is 1 − Σ p_i².

    >>> knn_risk([[0.8, 0.2], [0.5, 0.5]], k=3)
    array([0.2624, 0.5   ])
    """
    p = as_probabilities(posteriors, "posteriors")
    return _disagreement(p, _wins(p, k))


def holdout_risk(posteriors: ArrayLike, k: int = 1) -> Rate:
    """The risk of 1-NN on the samples that survive hold-out editing by k-NN (chapter 6).

    For two classes it is η(1 − η)/(1 − knn_risk), where η is either posterior.

    >>> round(holdout_risk([0.8, 0.2]), 4)
    0.2353
    """
    p = as_probabilities(posteriors, "posteriors")
    survivors = p * _wins(p, k)  # a sample stays if the vote names its class
    return _disagreement(p, survivors / survivors.sum(axis=-1, keepdims=True))


def reject_risk(posteriors: ArrayLike, k: int, needed: int) -> tuple[Rate, Rate]:
    """The chances of a wrong answer and of no answer, if a class needs `needed` votes of k.

    Both are shares of all queries. The error among the accepted ones is wrong / (1 − rejected).

    >>> reject_risk([0.5, 0.5], k=3, needed=3)
    (0.125, 0.75)
    """
    p = as_probabilities(posteriors, "posteriors")
    if not as_count(k, "k") / 2 < as_count(needed, "needed") <= k:
        least = k // 2 + 1
        raise ValueError(
            tr(t"needed must be a majority of the {k} votes, from {least} to {k}, not {needed}.")
        )
    accepted = _at_least(needed, k, p)
    return _disagreement(p, accepted), _plain(np.maximum(1 - accepted.sum(axis=-1), 0))


def _disagreement(truth: Floats, answer: Floats) -> Rate:
    """The chance that an answer differs from an independent truth, given each one's chances."""
    return _plain(np.sum(answer * (1 - truth), axis=-1))


def _at_least(votes: int, k: int, p: Rate) -> Rate:
    """The chance that a class of posterior p gets at least that many of k votes."""
    return betainc(votes, k - votes + 1, p)  # the tail of the binomial distribution


def _wins_of_two(p: Rate, k: int) -> Rate:
    """The chance that a class wins against one other. An even k does just as k − 1 does."""
    majority = (k + 1) // 2
    return _at_least(majority, 2 * majority - 1, p)


def _wins(p: Floats, k: int) -> Floats:
    """The chance that each class wins a vote of k independent labels; the shape of p.

    A tie goes to the nearest neighbor's class, which is equally likely to be any of those tied.
    """
    if as_count(k, "k") <= 2:
        return p
    c = p.shape[-1]
    if c == 2:
        return _wins_of_two(p, k)
    tallies = _tallies(k, c)
    leading = tallies == tallies.max(axis=1, keepdims=True)
    shares = leading / leading.sum(axis=1, keepdims=True)
    log_orders = gammaln(k + 1) - gammaln(tallies + 1).sum(axis=1)
    log_p = np.log(np.maximum(p.reshape(-1, c), np.finfo(float).tiny))
    wins = np.empty_like(log_p)
    for block in row_blocks(len(log_p), len(tallies)):
        wins[block] = np.exp(log_orders + log_p[block] @ tallies.T) @ shares  # multinomial chances
    return wins.reshape(p.shape)


def _tallies(k: int, c: int) -> Floats:
    """Every way to share k votes among c classes: put c − 1 fences into a row of k votes."""
    count = comb(k + c - 1, c - 1)
    if count * c > LARGEST_TABLE:
        limit = LARGEST_TABLE // c
        raise ValueError(
            tr(
                t"{k} votes can fall among {c} classes in too many ways to add up: the limit is "
                t"{limit:,}. Lower k, or measure the error on a large sample."
            )
        )
    fences = np.array(list(combinations(range(k + c - 1), c - 1)))
    return np.diff(fences, prepend=-1, append=k + c - 1) - 1.0


def _plain(values: Floats) -> Rate:
    return float(values) if np.ndim(values) == 0 else values
