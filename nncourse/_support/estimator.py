"""The input checks that make the course's classifiers scikit-learn estimators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from nncourse._support.checks import as_samples
from nncourse._support.labels import encode_labels, refuse_unusable_labels
from nncourse._support.types import Floats, Integers


def estimator_samples(estimator: BaseEstimator, X: Any, *, fitting: bool) -> Floats:
    """X as floats. Fitting records its columns, and later calls must bring the same ones."""
    if not fitting:
        check_is_fitted(estimator)
    plain = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind == "f"
    X = validate_data(
        estimator, X, reset=fitting, skip_check_array=plain, dtype=None, ensure_all_finite=False
    )
    return as_samples(X)


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier that works on class numbers and answers with the labels it was given."""

    classes_: np.ndarray

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Integers]:
        samples = estimator_samples(self, X, fitting=True)
        if y is not None:
            refuse_unusable_labels(y)
        self.classes_, codes = encode_labels(column_or_1d(y, warn=True), len(samples))
        if self.classes_.dtype.kind == "f":  # measurements such as 0.37 are not class labels
            check_classification_targets(self.classes_[codes])
        return samples, codes
