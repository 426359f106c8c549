"""k-NN regression (chapter 3): average the neighbors' values, where the classifier counts votes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array

from nncourse import voting
from nncourse._support.blocks import row_blocks
from nncourse._support.estimator import all_or_nothing, estimator_table
from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.knn import NeighborModel


@dataclass(eq=False, repr=False)
class KNNRegressor(MultiOutputMixin, RegressorMixin, NeighborModel):
    """Predict a number: the weighted mean Σ w_j·y_j / Σ w_j over the k nearest training samples.

    Parameters
    ----------
    k : int
        The number of neighbors. 1 copies the nearest value, and N averages them all.
    metric, p, covariance, graph_k
        The distance, as for `NeighborIndex`.
    weights : "uniform", "inverse" or "dudani"
        Each neighbor's weight, as for `KNNClassifier`.

    Examples
    --------
    >>> KNNRegressor(k=2).fit([[0], [1], [5]], [10, 20, 90]).predict([[0.2], [4]])
    array([15., 55.])
    """

    metric: str = "euclidean"
    weights: str = "uniform"

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the samples X, shape (N, d), and their values y, shape (N,) or (N, targets)."""
        voting.weighting(self.weights)
        samples = estimator_table(self, X, fitting=True)
        self.values_ = _as_values(y, len(samples))
        self._store(samples)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """A value for each row of X, or a row of values if y had columns."""
        distances, neighbors = self._voters(X)
        means = np.empty((len(neighbors), *self.values_.shape[1:]))
        for block in row_blocks(len(neighbors), self.k * self.values_[0].size):
            weights = voting.weighting(self.weights)(distances[block])
            shares = weights / weights.sum(axis=1, keepdims=True)
            means[block] = np.einsum("qj,qj...->q...", shares, self.values_[neighbors[block]])
        return means


def _as_values(y: ArrayLike | None, n_samples: int) -> Floats:
    if y is None:
        raise ValueError(tr("Regression requires y to be passed, but the target y is None."))
    try:
        values = check_array(y, dtype=float, ensure_2d=False, ensure_all_finite=False, copy=True)
    except ValueError as error:
        raise ValueError(
            tr(t"y must hold numbers. For labels, use KNNClassifier. ({error})")
        ) from None
    if len(values) != n_samples:
        raise ValueError(
            tr(t"X has {n_samples} samples, but y has {len(values)}. Give one for each.")
        )
    missing = np.nonzero(~np.isfinite(values))[0]
    if missing.size:
        raise ValueError(
            tr(t"y holds NaN or infinity in row {missing[0]}. Fill that row or drop it.")
        )
    return values
