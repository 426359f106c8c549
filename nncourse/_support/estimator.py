"""The input checks that make the course's models scikit-learn estimators."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from nncourse._support.checks import as_samples
from nncourse._support.labels import as_labels, encode_labels
from nncourse._support.types import Floats, Integers


def estimator_samples(estimator: BaseEstimator, X: Any, *, fitting: bool) -> Floats:
    return as_samples(estimator_table(estimator, X, fitting=fitting))


def estimator_table(estimator: BaseEstimator, X: Any, *, fitting: bool) -> np.ndarray:
    """X as an array. Fitting records its columns, and later calls must bring the same ones."""
    if not fitting:
        check_is_fitted(estimator)
    plain = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind == "f"
    return validate_data(
        estimator, X, reset=fitting, skip_check_array=plain, dtype=None, ensure_all_finite=False
    )


def all_or_nothing[Fit: Callable[..., Any]](fit: Fit) -> Fit:
    """Make a `fit` that fails, or is interrupted, leave the estimator as it was."""

    @wraps(fit)
    def guarded(self: BaseEstimator, *args: Any, **options: Any) -> Any:
        before = vars(self).copy()
        try:
            return fit(self, *args, **options)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Fit, guarded)


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier that works on class numbers and answers with the labels it was given."""

    classes_: np.ndarray

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, Integers]:
        """X, whose cells are left to `as_samples` or a `NeighborIndex`, and the class numbers."""
        table = estimator_table(self, X, fitting=True)
        if y is not None:
            y = as_labels(y)  # scikit-learn would turn pandas' Int64 and boolean into floats
        self.classes_, codes = encode_labels(column_or_1d(y, warn=True), len(table))
        if self.classes_.dtype.kind == "f":  # measurements such as 0.37 are not class labels
            check_classification_targets(self.classes_[codes])
        return table, codes
