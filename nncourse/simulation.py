"""Experiments: the error of k-NN with finitely many samples, and under label noise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit
from sklearn.base import clone

from nncourse import voting
from nncourse._support.checks import as_count
from nncourse._support.language import tr
from nncourse._support.types import Floats, Labeled, Seed
from nncourse.distributions import Distribution
from nncourse.knn import NeighborVote
from nncourse.search.index import NeighborIndex

K_VALUES = (3, 5, 9, 15, 25, 51)
NOISE_LEVELS = (0.0, 0.1, 0.2, 0.3)

type Trial = tuple[Labeled, Labeled, Labeled]  # the training, validation and test sets
type Rules = Mapping[str, NeighborVote]


class Measured(NamedTuple):
    """A mean error rate, and the half-width of its 95% confidence interval."""

    error: Any
    margin: Any


def mean_and_margin(trials: ArrayLike, axis: int = 0) -> Measured:
    """The mean of independent trials, with Student's t interval: about two standard errors."""
    values = np.asarray(trials)
    n = values.shape[axis]
    return Measured(values.mean(axis), stdtrit(n - 1, 0.975) * values.std(axis, ddof=1) / n**0.5)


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
    rng, errors = np.random.default_rng(random_state), []
    ascending, places = np.unique(ks, return_inverse=True)
    for _ in range(repeats):
        (X, y), (Q, truth) = problem.sample(n, rng), problem.sample(n_test, rng)
        voters = y[NeighborIndex(X).neighbors(Q, max(ks))]
        decisions = voting.winners_for_each_k(voters, problem.n_classes, ascending)
        errors.append([np.mean(decision != truth) for decision in decisions])
    return mean_and_margin(np.array(errors)[:, places].reshape(repeats, *np.shape(k)))


def _errors(rules: Rules, versions: list[Trial]) -> Floats:
    """Errors of shape (2, versions, rules, k), on the validation set and on the test set.

    The versions of a trial differ only in their labels, so one search serves them all.
    """
    (X, _), (validation, _), (test, _) = versions[0]
    distances, neighbors = NeighborIndex(X).query(np.vstack([validation, test]), max(K_VALUES))
    wrong = np.empty((len(versions), len(rules), len(K_VALUES), len(neighbors)), dtype=bool)
    for version, (train, *held_out) in enumerate(versions):
        truth = np.concatenate([labels for _, labels in held_out])
        for number, rule in enumerate(rules.values()):
            model = clone(rule).fit(*train)
            for column, k in enumerate(K_VALUES):
                decisions = model.predict_from(distances[:, :k], neighbors[:, :k])
                wrong[version, number, column] = decisions != truth
    return np.array([part.mean(axis=-1) for part in np.split(wrong, [len(validation)], axis=-1)])


def paired(errors: Floats) -> Measured:
    """From errors (noise, trials, rules): each later rule's mean excess over the first."""
    return mean_and_margin(errors[..., 1:] - errors[..., :1], axis=1)


@dataclass(frozen=True)
class Study:
    """Errors of shape (noise, trials, rules, k) for each data set. Rule 0 is the baseline."""

    names: list[str]
    validation: dict[str, Floats]
    test: dict[str, Floats]

    @classmethod
    def run(
        cls, rules: Rules, sources: Mapping[str, Callable[[int, float], Trial]], n_trials: int
    ) -> Self:
        """Try every rule and k on source(seed, noise), in which noise changes only the labels."""
        if any(rule.get_params()["metric"] != "euclidean" for rule in rules.values()):
            raise ValueError(
                tr("The rules of a study share one search. Give all the default metric.")
            )
        validation, test = {}, {}
        for name, source in sources.items():
            errors = [
                _errors(rules, [source(seed, noise) for noise in NOISE_LEVELS])
                for seed in range(n_trials)
            ]
            validation[name], test[name] = np.stack(errors, axis=2)
        return cls(list(rules), validation, test)

    def tuned(self, source: str) -> Floats:
        """Test errors (noise, trials, rules), each at the k of least validation error."""
        best = self.validation[source].argmin(axis=-1, keepdims=True)
        return np.take_along_axis(self.test[source], best, axis=-1)[..., 0]
