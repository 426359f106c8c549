import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import nncourse as nn

X3 = [[0], [1], [3]]


@parametrize_with_checks([nn.KNNRegressor(), nn.KNNRegressor(k=3, weights="inverse")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def dudani(distances):
    return (distances[:, -1:] - distances) / (distances[:, -1:] - distances[:, :1])


@pytest.mark.parametrize("shape", [(200,), (200, 1), (200, 900)])
@pytest.mark.parametrize(
    ("ours", "theirs"), [("uniform", "uniform"), ("inverse", "distance"), ("dudani", dudani)]
)
def test_predictions_match_scikit_learn(ours, theirs, shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.normal(size=shape)
    Q = np.vstack([X[:5], rng.normal(size=(80, 3))])
    peer = KNeighborsRegressor(7, weights=theirs, metric="manhattan").fit(X, y)
    model = nn.KNNRegressor(7, "manhattan", ours).fit(X, y)
    assert_allclose(model.predict(Q), peer.predict(Q), atol=1e-12, strict=True)


def test_the_variance_is_that_of_the_noise_over_k():
    X, noise = np.arange(50.0)[:, None], np.random.default_rng(0).normal(0, 2, (50, 20_000))
    for k in (1, 5, 50):
        fits = nn.KNNRegressor(k).fit(X, noise).predict([[20.2]])
        assert fits.var() == pytest.approx(4 / k, rel=0.04)


@pytest.mark.parametrize(
    "y",
    [np.array([200, 250, 0], np.uint8), pd.Series([200, 250, 0], dtype="Int64"), [1e308] * 3],
)
def test_values_of_any_type_and_size_are_averaged(y):
    assert_allclose(nn.KNNRegressor(2).fit(X3, y).predict([[0]]), float(y[0] / 2 + y[1] / 2))


def test_the_model_keeps_its_own_values():
    y = np.array([1.0, 2.0, 3.0])
    model = nn.KNNRegressor().fit(X3, y)
    y[:] = 0
    assert model.predict(X3).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, np.nan, 2], "row 1"),
        ([1, None, 2], "row 1"),
        ([[1, 1], [1, 1], [1, np.inf]], "row 2"),
        (pd.Series([1, None, 2], dtype="Int64"), "row 1"),
        ([1, 2], "3 samples, but y has 2"),
        (list("abc"), "use KNNClassifier"),
    ],
)
def test_bad_values_name_their_cause(y, message):
    with pytest.raises(ValueError, match=message):
        nn.KNNRegressor().fit(X3, y)
