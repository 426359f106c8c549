"""Measure the error of k-NN with finitely many samples, to hold it against the theory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from nncourse import voting
from nncourse._support.checks import as_count
from nncourse._support.types import Floats, Seed
from nncourse.distributions import Distribution
from nncourse.search.index import NeighborIndex


class Measured(NamedTuple):
    """A mean error rate, and the half-width of its 95% confidence interval."""

    error: Any
    margin: Any


def measure_error(
    problem: Distribution,
    n: int,
    k: int | Sequence[int] = 1,
    repeats: int = 20,
    n_test: int = 500,
    random_state: Seed = 0,
) -> Measured:
    """The mean test error of k-NN with n samples. Each repeat draws new training and test sets.

    A list of k gives arrays, with one entry for each k, from the same searches.

    >>> from nncourse.distributions import Triangular
    >>> error, margin = measure_error(Triangular(), n=1000)
    >>> print(f"{error:.2f} ± {margin:.2f}")
    0.33 ± 0.01
    """
    ks = [as_count(value, "k") for value in np.ravel(k).tolist()]
    repeats, n_test = as_count(repeats, "repeats", least=2), as_count(n_test, "n_test")
    rng = np.random.default_rng(random_state)
    errors = np.array([_trial(problem, n, ks, n_test, rng) for _ in range(repeats)])
    errors = errors.reshape(repeats, *np.shape(k))
    standard_error = errors.std(axis=0, ddof=1) / np.sqrt(repeats)
    return Measured(errors.mean(axis=0), stdtrit(repeats - 1, 0.975) * standard_error)


def _trial(
    problem: Distribution, n: int, ks: list[int], n_test: int, rng: np.random.Generator
) -> Floats:
    (X, y), (Q, truth) = problem.sample(n, rng), problem.sample(n_test, rng)
    ascending, places = np.unique(ks, return_inverse=True)
    voters = y[NeighborIndex(X).neighbors(Q, max(ks))]
    decisions = voting.winners_for_each_k(voters, problem.n_classes, ascending)
    return np.array([np.mean(decision != truth) for decision in decisions])[places]
