"""The distances of chapter 1.

`between` is the definition, and every answer is ranked by it. The other methods let a fast engine
help: `embed` gives coordinates in which a plain Minkowski distance orders the samples alike, and
`bracket` turns a lower and an upper bound in those coordinates into bounds on `between`.
"""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.search.norms import fold, norm, power_of_two

EXPONENTS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
METRICS = (*EXPONENTS, "minkowski", "cosine", "mahalanobis", "geodesic")
EPSILON = np.finfo(float).eps


class Metric:
    """The Minkowski distance (Σ |a_j − b_j|^p)^(1/p), on which the other distances build."""

    def __init__(self, p: float = 2.0):
        self.p = p

    def prepare(self, X: Floats, name: str) -> Floats:
        """The rows as the other methods take them."""
        return X

    def between(self, A: Floats, B: Floats) -> Floats:
        """Distances between matching rows of A and B, which broadcast against each other."""
        return norm(A - B, self.p)

    def embed(self, X: Floats) -> Floats:
        return X

    def bracket(self, low: Floats, high: Floats, embedded_queries: Floats) -> tuple[Floats, Floats]:
        return low, high


class Cosine(Metric):
    """1 − cos(angle), which is half the squared distance between the two unit vectors."""

    @np.errstate(over="ignore", divide="ignore")
    def prepare(self, X: Floats, name: str) -> Floats:
        if (np.abs(np.log2(np.vecdot(X, X))) < 100).all():  # no product can leave the float range
            return X
        largest = norm(X, np.inf)
        if not largest.all():
            raise ValueError(
                tr(
                    t"Row {largest.argmin()} of {name} is a zero vector, which has no direction "
                    t"and so no cosine distance. Drop the row or use another metric."
                )
            )
        return X / power_of_two(largest)[:, None]

    def between(self, A: Floats, B: Floats) -> Floats:
        # With one division, equal angles between whole-number vectors come out exactly equal.
        dot = fold(np.add, A * B)
        squared_cosine = dot**2 / (fold(np.add, A * A) * fold(np.add, B * B))
        distances = 1 - np.sign(dot) * np.sqrt(np.minimum(squared_cosine, 1))
        narrow = distances < 1e-6  # here the subtraction from 1 has cancelled too many digits
        if narrow.any():
            a, b = (directions(rows[narrow]) for rows in np.broadcast_arrays(A, B))
            distances[narrow] = norm(a - b) ** 2 / 2
        return distances

    def embed(self, X: Floats) -> Floats:
        return X / np.sqrt(np.vecdot(X, X))[:, None]

    def bracket(self, low: Floats, high: Floats, embedded_queries: Floats) -> tuple[Floats, Floats]:
        slack = 16 * EPSILON * embedded_queries.shape[1]  # its share of `between` is worst at 1e-6
        low, high = np.maximum(low - slack, 0), high + slack
        return low**2 / 2 * (1 - slack / 1e-6), high**2 / 2 * (1 + slack / 1e-6)


def directions(X: Floats) -> Floats:
    """Unit vectors, identical to the last bit for parallel rows."""
    X = X / norm(X, np.inf)[:, None]
    return X / norm(X)[:, None]


class Mahalanobis(Metric):
    """√((a − b)ᵀ Σ⁻¹ (a − b)): the Euclidean distance after whitening by W, with WᵀW = Σ⁻¹."""

    def __init__(self, X: Floats, covariance: ArrayLike | None):
        super().__init__()
        self.origin = X[0].copy()
        if covariance is None:
            self.units, scaled = _sample_covariance(X - self.origin)
        else:
            self.units, scaled = np.ones(X.shape[1]), _given_covariance(covariance, X.shape[1])
        self.whitening, condition = _whitening(scaled)
        self.rounding = 8 * EPSILON * X.shape[1] ** 1.5 * condition

    def between(self, A: Floats, B: Floats) -> Floats:
        # Unlike @, einsum adds in the same order whatever the size of the batch.
        return norm(np.einsum("...j,ij->...i", (A - B) / self.units, self.whitening))

    def embed(self, X: Floats) -> Floats:
        return (X - self.origin) / self.units @ self.whitening.T

    def bracket(self, low: Floats, high: Floats, embedded_queries: Floats) -> tuple[Floats, Floats]:
        slack = self.rounding * norm(embedded_queries)[:, None] + 1e-300  # and for underflow
        return low * (1 - self.rounding) - slack, high * (1 + self.rounding) + slack


def _sample_covariance(X: Floats) -> tuple[Floats, Floats]:
    """A unit for each column, and the covariance in those units, where no square overflows."""
    n, d = X.shape
    if n <= d:
        raise ValueError(
            tr(
                t"With N = {n} and d = {d}, the samples' covariance is singular. "
                t"Give at least {d + 1} samples, or pass covariance=."
            )
        )
    units = power_of_two(np.abs(X).max(axis=0))
    return units, np.atleast_2d(np.cov(X / units, rowvar=False))


def _given_covariance(covariance: ArrayLike, d: int) -> Floats:
    matrix = as_samples(covariance, "covariance")
    if matrix.shape != (d, d) or not np.allclose(matrix, matrix.T, atol=1e-12 * matrix.max()):
        raise ValueError(
            tr(t"covariance must be a symmetric {d} by {d} matrix, one row per feature.")
        )
    return matrix


def _whitening(covariance: Floats) -> tuple[Floats, float]:
    """W, and the factor by which it can magnify rounding errors."""
    variances = np.diag(covariance)
    if variances.min() <= 0:
        raise ValueError(
            tr(t"The covariance is singular: column {variances.argmin()} does not vary. Drop it.")
        )
    spreads = np.sqrt(variances)
    values, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    if values[0] < 1e-13 * values[-1]:
        columns = np.flatnonzero(np.abs(axes[:, 0]) > 1e-4).tolist()
        raise ValueError(
            tr(
                t"The covariance is singular or not positive definite: columns {columns} are "
                t"linearly dependent. Drop one of them."
            )
        )
    return (axes / np.sqrt(values)).T / spreads, float(np.sqrt(values[-1] / values[0]))


def make_metric(
    name: str, X: Floats, p: float | None = None, covariance: ArrayLike | None = None
) -> Metric:
    """The named distance for the samples X. For "geodesic" it is the length of one edge."""
    if name not in METRICS:
        choices = ", ".join(METRICS)
        raise ValueError(tr(t"Unknown metric {name!r}. Choose one of: {choices}."))
    if p is not None and name != "minkowski" and p != EXPONENTS.get(name):
        raise ValueError(tr(t'p = {p!r} needs metric="minkowski", but the metric is {name!r}.'))
    if covariance is not None and name != "mahalanobis":
        raise ValueError(tr(t'covariance needs metric="mahalanobis", but the metric is {name!r}.'))
    if name == "cosine":
        return Cosine()
    if name == "mahalanobis":
        return Mahalanobis(X, covariance)
    if p is None:
        return Metric(EXPONENTS.get(name, 2.0))
    if not isinstance(p, Real) or not p >= 1:
        raise ValueError(tr(t"p must be 1 or more (the triangle inequality needs it), not {p!r}."))
    return Metric(float(p))
