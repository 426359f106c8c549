"""The numbers behind chapter 4's figures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.base import clone
from sklearn.calibration import calibration_curve
from sklearn.datasets import make_blobs

import nncourse as nn
from nncourse import simulation
from nncourse.figures import memberships

RULES = {
    "plain": nn.KNNClassifier(),
    "Dudani": nn.KNNClassifier(weights="dudani"),
    "soft": nn.FuzzyKNNClassifier(k_init=4),
}


def trial(seed, noise):
    X, y = make_blobs(150, cluster_std=4, random_state=seed)
    noisy = np.where(np.random.default_rng(seed).random(150) < noise, (y + 1) % 3, y)
    return (X[:60], noisy[:60]), (X[60:100], noisy[60:100]), (X[100:], y[100:])


@pytest.fixture(scope="module")
def study():
    return simulation.Study.run(RULES, {"blobs": trial}, n_trials=3)


def test_the_shared_search_gives_each_classifiers_own_errors(study):
    for level, seed, number in np.ndindex(study.tuned("blobs").shape):
        train, validation, test = trial(seed, simulation.NOISE_LEVELS[level])
        rule = list(RULES.values())[number]
        models = [clone(rule).set_params(k=k).fit(*train) for k in simulation.K_VALUES]
        best = max(models, key=lambda model: model.score(*validation))
        errors = [1 - model.score(*test) for model in models]
        assert_allclose(study.test["blobs"][level, seed, number], errors)
        assert_allclose(study.tuned("blobs")[level, seed, number], 1 - best.score(*test))


def test_a_study_refuses_another_metric():
    with pytest.raises(ValueError, match="share one search"):
        simulation.Study.run({"a": nn.KNNClassifier(metric="cosine")}, {"blobs": trial}, 2)


def test_error_bars_are_paired_t_intervals():
    errors = np.random.default_rng(0).random((4, 20, 3))
    mean, margin = simulation.paired(errors)
    interval = stats.ttest_rel(errors[..., 2], errors[..., 0], axis=1).confidence_interval()
    assert_allclose([(mean - margin)[:, 1], (mean + margin)[:, 1]], interval)


def test_reliability_matches_scikit_learn():
    rng = np.random.default_rng(0)
    u = np.concatenate([0.3 * rng.random(100), 1 - 0.3 * rng.random(100), [0, 1]])
    is_member = rng.random(len(u)) < u
    said, found, counts = memberships.reliability(u, is_member)
    assert_allclose([found, said], calibration_curve(is_member, u, n_bins=10, strategy="uniform"))
    assert counts.sum() == len(u)
