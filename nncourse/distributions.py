"""Classification problems whose posteriors are known, so that theory can be held against data.

Labels are class numbers from 0, which are also the columns of the posteriors.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.special import softmax
from scipy.stats import qmc

from nncourse import bounds
from nncourse._support.checks import as_count, as_samples
from nncourse._support.language import tr
from nncourse._support.probabilities import as_bayes_error, as_probabilities
from nncourse._support.types import Floats, Integers, Seed

Nodes = Iterator[tuple[Floats, Floats]]
LINE_POINTS = 2**15  # of an integral along a line
SPACE_POINTS = 2**18  # of an integral over two or more dimensions, all classes together


class Distribution(ABC):
    """A joint distribution of a point x and its class."""

    n_classes: int
    n_features: int

    @abstractmethod
    def posterior(self, X: ArrayLike) -> Floats:
        """P(ω_i | x) at each row of X, shape (n, d); the result has shape (n, c)."""

    @abstractmethod
    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        """n independent draws of x, whatever its class."""

    @abstractmethod
    def _nodes(self) -> Nodes:
        """Batches of posteriors and their weights, whose weighted sum is an integral over x."""

    def sample(self, n: int, random_state: Seed = 0) -> tuple[Floats, Integers]:
        """n independent samples X, shape (n, d), and their class numbers y, shape (n,)."""
        rng = np.random.default_rng(random_state)
        X = self._points(as_count(n, "n"), rng)
        # Throw the die of each point: count the class boundaries below a uniform number.
        boundaries = self.posterior(X).cumsum(axis=1)[:, :-1]
        return X, np.sum(boundaries <= rng.random((n, 1)), axis=1)

    def expect(self, function: Callable[..., Any], **options: Any) -> Any:
        """The mean over x of function(posteriors, **options), by numerical integration.

        The function maps shape (n, c) to shape (n,). Shape (n, m), or a tuple of m results, gives
        a tuple of m means.
        """
        mean: Any = 0.0
        for posteriors, weights in self._nodes():
            values = function(posteriors, **options)
            mean += weights @ (np.column_stack(values) if isinstance(values, tuple) else values)
        return float(mean) if np.ndim(mean) == 0 else tuple(map(float, mean))

    @property
    def bayes_error(self) -> float:
        """P*, the least error rate of any rule."""
        return self.expect(bounds.bayes_risk)


class Gaussians(Distribution):
    """Round Gaussian classes of standard deviation 1, with `means` of shape (c, d).

    The `priors`, shape (c,), are equal unless given.

    >>> pair = Gaussians([[-1], [1]])
    >>> round(pair.bayes_error, 6), round(pair.expect(bounds.knn_risk, k=3), 6)
    (0.158655, 0.191539)
    """

    def __init__(self, means: ArrayLike, priors: ArrayLike | None = None):
        self.means = as_samples(means, "means").copy()
        self.n_classes, self.n_features = self.means.shape
        if self.n_classes < 2:
            raise ValueError(
                tr("means needs a row for each of two or more classes, as [[-1], [1]].")
            )
        self.priors = _as_shares(priors, "priors", self.n_classes)

    def posterior(self, X: ArrayLike) -> Floats:
        return self._bayes_rule(as_samples(X, n_features=self.n_features), self.means)

    def _bayes_rule(self, X: Floats, means: Floats) -> Floats:
        """Prior times density, divided by the sum. In logarithms, since densities underflow."""
        x, z = X - means[0], means - means[0]
        log_density = x @ z.T - np.sum(z**2, axis=1) / 2  # chapter 1's d_i(x); the xᵀx term cancels
        with np.errstate(divide="ignore"):  # a prior may be 0
            return softmax(np.log(self.priors) + log_density, axis=1)

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        centers = rng.choice(self.means, n, p=self.priors)
        return centers + rng.normal(size=centers.shape)

    def _nodes(self) -> Nodes:
        # The posteriors change only along the directions in which the means differ.
        offsets = self.means - self.means[0]
        means = offsets @ orth(offsets.T) if offsets.any() else offsets[:, :1]
        for number, (mean, prior) in enumerate(zip(means, self.priors)):
            points, weights = _normal_nodes(len(mean), self.n_classes, seed=number)
            yield self._bayes_rule(mean + points, means), prior * weights


def _normal_nodes(d: int, n_classes: int, seed: int) -> tuple[Floats, Floats]:
    """Points and weights that stand for a standard Gaussian: a grid, or Sobol's even scatter."""
    if d == 1:
        line = np.linspace(-9, 9, LINE_POINTS)
        return line[:, None], softmax(-(line**2) / 2)
    n = 2 ** (SPACE_POINTS // n_classes).bit_length() // 2  # Sobol needs a power of two
    return qmc.MultivariateNormalQMC(np.zeros(d), rng=seed).random(n), np.full(n, 1 / n)


def gaussian_ring(n_classes: int, gap: float, priors: ArrayLike | None = None) -> Gaussians:
    """Gaussians in the plane, evenly spaced on a circle, each mean `gap` from the next.

    >>> round(gaussian_ring(2, gap=2).bayes_error, 6)
    0.158655
    """
    c = as_count(n_classes, "n_classes", least=2)
    angles, radius = 2 * np.pi * np.arange(c) / c, gap / (2 * np.sin(np.pi / c))
    return Gaussians(radius * np.column_stack([-np.cos(angles), np.sin(angles)]), priors)


class _OnUnitInterval(Distribution):
    """One feature, uniform on [0, 1]."""

    n_features = 1

    def _points(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.random((n, 1))

    def _positions(self, X: ArrayLike) -> Floats:
        x = as_samples(X, n_features=1)[:, 0]
        outside = np.flatnonzero((x < 0) | (x > 1))
        if len(outside):
            raise ValueError(
                tr(
                    t"X holds {x[outside[0]]} in row {outside[0]}, where no class occurs and "
                    t"there is no posterior. Give points from 0 to 1."
                )
            )
        return x


class Triangular(_OnUnitInterval):
    """Two equally likely classes with densities 2x and 2(1 − x), so that P(ω₁ | x) = x.

    >>> Triangular().posterior([[0.25]])
    array([[0.25, 0.75]])
    """

    n_classes = 2

    def posterior(self, X: ArrayLike) -> Floats:
        x = self._positions(X)
        return np.column_stack([x, 1 - x])

    def _nodes(self) -> Nodes:
        midpoints = (np.arange(LINE_POINTS) + 0.5) / LINE_POINTS
        yield self.posterior(midpoints[:, None]), np.full(LINE_POINTS, 1 / LINE_POINTS)

    def nn_error(self, n: int) -> float:
        """The exact 1-NN error with n samples, averaged over all training sets."""
        n = as_count(n, "n")
        return 1 / 3 + (3 * n + 5) / (2 * (n + 1) * (n + 2) * (n + 3))


class Zones(_OnUnitInterval):
    """[0, 1] cut into z zones, each with one row of `posteriors`, shape (z, c), all over it.

    The `widths`, shape (z,), are equal unless given.

    >>> Zones([[1, 0], [0.5, 0.5]], widths=[0.75, 0.25]).bayes_error
    0.125
    """

    def __init__(self, posteriors: ArrayLike, widths: ArrayLike | None = None):
        self.posteriors = np.atleast_2d(as_probabilities(posteriors, "posteriors"))
        self.n_classes = self.posteriors.shape[1]
        self.widths = _as_shares(widths, "widths", len(self.posteriors))

    def posterior(self, X: ArrayLike) -> Floats:
        borders = self.widths.cumsum()[:-1]
        return self.posteriors[np.searchsorted(borders, self._positions(X), side="right")]

    def _nodes(self) -> Nodes:
        yield self.posteriors.copy(), self.widths


def best_case(bayes_error: float, n_classes: int) -> Zones:
    """A problem on the lower bound, P = P*: one zone is certain, and the other is pure chance.

    >>> best_case(0.125, n_classes=2).expect(bounds.knn_risk)
    0.125
    """
    p, c = float(as_bayes_error(bayes_error, n_classes)), n_classes
    hopeless = p / ((c - 1) / c)
    return Zones([[1.0] + [0.0] * (c - 1), [1 / c] * c], [1 - hopeless, hopeless])


def worst_case(bayes_error: float, n_classes: int) -> Zones:
    """A problem on the upper bound: the posteriors are (1 − P*, P*/(c − 1), …) everywhere.

    >>> worst_case(0.25, n_classes=2).expect(bounds.knn_risk)
    0.375
    """
    p, c = float(as_bayes_error(bayes_error, n_classes)), n_classes
    return Zones([1 - p] + [p / (c - 1)] * (c - 1))


def knn_worst_case(bayes_error: float, k: int) -> Zones:
    """A two-class problem on `bounds.knn_upper`: certain, but for one zone that is worst for k-NN.

    >>> round(knn_worst_case(0.1, k=3).expect(bounds.knn_risk, k=3), 4)
    0.1316
    """
    p, tangent = float(as_bayes_error(bayes_error, 2)), bounds.knn_tangent(k)
    if p >= tangent:
        return worst_case(p, 2)
    return Zones([[1.0, 0.0], [1 - tangent, tangent]], [1 - p / tangent, p / tangent])


def _as_shares(shares: ArrayLike | None, name: str, count: int) -> Floats:
    if shares is None:
        return np.full(count, 1 / count)
    if np.shape(shares) != (count,):
        raise ValueError(
            tr(t"{name} must list {count} numbers, but its shape is {np.shape(shares)}.")
        )
    return as_probabilities(shares, name)
