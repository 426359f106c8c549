import subprocess
import sys
import tracemalloc
from collections import defaultdict
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import nncourse as nn

seeds = st.integers(0, 2**32 - 1)


@parametrize_with_checks(
    [
        nn.KNNClassifier(),
        nn.KNNClassifier(k=4),
        nn.KNNClassifier(k=5, weights="inverse", metric="manhattan"),
        nn.KNNClassifier(k=5, weights="dudani"),
        nn.MinimumDistanceClassifier(),
        nn.MinimumDistanceClassifier(centers_per_class=3),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def plain_vote(values, labels, query, k, weights):
    """k-NN on whole numbers on a line, in exact arithmetic."""
    nearest = sorted((abs(int(value - query)), row) for row, value in enumerate(values))[:k]
    first, last = nearest[0][0], nearest[-1][0]
    votes = defaultdict(int)
    for distance, row in nearest:
        if weights == "inverse":
            votes[labels[row]] += Fraction(1, distance) if first else distance == 0
        elif weights == "dudani" and last > first:
            votes[labels[row]] += Fraction(last - distance, last - first)
        else:
            votes[labels[row]] += 1
    return max(votes, key=votes.get)  # the first of equals: the class met first


@pytest.mark.parametrize("weights", ["uniform", "inverse", "dudani"])
@given(seed=seeds, k=st.integers(1, 12), scale=st.sampled_from([2.0**-1000, 1, 2.0**1000]))
def test_votes_match_a_plain_loop(weights, seed, k, scale):
    rng = np.random.default_rng(seed)
    values, labels = rng.integers(0, 20, 12), rng.choice(["甲", "b", "Ω"], 12)
    queries = np.arange(-2, 22)
    model = nn.KNNClassifier(k, weights=weights).fit(values[:, None] * scale, labels)
    expected = [plain_vote(values, labels, query, k, weights) for query in queries]
    shares = model.predict_proba(queries[:, None] * scale)
    assert model.predict(queries[:, None] * scale).tolist() == expected
    assert model.classes_[shares.argmax(axis=1)].tolist() == expected
    assert_allclose(shares.sum(axis=1), 1)


@pytest.mark.parametrize(("ours", "theirs"), [("uniform", "uniform"), ("inverse", "distance")])
def test_shares_match_scikit_learn(ours, theirs):
    X, y = make_blobs(600, 5, cluster_std=6, random_state=0)
    model = nn.KNNClassifier(7, weights=ours).fit(X[:400], y[:400])
    peer = KNeighborsClassifier(7, weights=theirs).fit(X[:400], y[:400])
    assert_allclose(model.predict_proba(X[300:]), peer.predict_proba(X[300:]))


@pytest.mark.parametrize(
    "model",
    [nn.KNNClassifier(4), nn.MinimumDistanceClassifier(), nn.MinimumDistanceClassifier(2)],
)
@given(seed=seeds)
def test_renaming_classes_changes_nothing(model, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 4, (12, 2)), rng.integers(0, 3, 12)
    names = np.array(["鸢尾", "b", "A"])
    assert_array_equal(names[model.fit(X, y).predict(X)], model.fit(X, names[y]).predict(X))


@pytest.mark.parametrize(
    "labels",
    [["猫", "狗"], [True, False], [-7, 30], [2.0, 1.0], pd.Series(["x", "y"], dtype="category")],
)
def test_labels_come_back_as_given(labels):
    predicted = nn.KNNClassifier().fit([[0], [1]], labels).predict([[0], [1]]).tolist()
    assert [(label, type(label)) for label in predicted] == [(x, type(x)) for x in labels]


def test_leave_one_out_on_iris():
    errors = nn.leave_one_out_errors(*load_iris(return_X_y=True), max_k=9)
    assert_allclose(errors[::2] * 150, [6, 6, 5, 5, 5])


@given(seed=seeds)
def test_leave_one_out_matches_deleting_each_row(seed):
    rng = np.random.default_rng(seed)
    values, labels = rng.integers(0, 5, 10), rng.integers(0, 3, 10)

    def is_wrong(i, k):
        others = np.delete(values, i), np.delete(labels, i)
        return plain_vote(*others, values[i], k, "uniform") != labels[i]

    expected = [np.mean([is_wrong(i, k) for i in range(10)]) for k in range(1, 10)]
    assert_allclose(nn.leave_one_out_errors(values[:, None], labels, 9), expected)


def test_minimum_risk_by_hand():
    model = nn.KNNClassifier(5).fit([[0], [1], [2], [3], [4]], ["well"] * 4 + ["ill"])
    # Deciding "ill" risks 0.8 · 1, and deciding "well" risks 0.2 · the cost of a miss.
    decisions = [model.predict_min_risk([[0]], [[0, 1], [miss, 0]])[0] for miss in (3, 4, 5)]
    assert decisions == ["well", "well", "ill"]


def test_minimum_risk_may_choose_a_class_with_no_votes():
    model = nn.KNNClassifier(2).fit([[0], [1], [9]], ["a", "b", "c"])
    assert model.predict_min_risk([[0]], [[0, 9, 9], [9, 0, 9], [1, 1, 0]]).tolist() == ["c"]


def test_zero_one_loss_gives_the_plain_vote():
    X, y = make_blobs(300, centers=4, cluster_std=5, random_state=0)
    model = nn.KNNClassifier(6).fit(X, y)
    assert_array_equal(model.predict_min_risk(X, 1 - np.eye(4)), model.predict(X))


def test_reject_accepts_exactly_the_share_asked_for():
    model = nn.KNNClassifier(3).fit([[0], [1], [2], [3], [4]], list("aaabc"))
    labels, accepted = model.predict_or_reject([[0], [2], [4]], min_share=2 / 3)
    assert (labels.tolist(), accepted.tolist()) == (["a", "a", "c"], [True, True, False])


def test_one_center_matches_scikit_learn():
    X, y = load_wine(return_X_y=True)
    model, peer = nn.MinimumDistanceClassifier().fit(X, y), NearestCentroid().fit(X, y)
    assert_allclose(model.centers_, peer.centroids_)
    assert_array_equal(model.predict(X), peer.predict(X))


@given(seed=seeds)
def test_every_sample_a_center_is_the_nearest_neighbor_rule(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 4, (30, 2)) / 10, rng.integers(0, 3, 30)
    Q = rng.integers(0, 8, (30, 2)) / 20
    centers = nn.MinimumDistanceClassifier(30).fit(X, y)
    assert_array_equal(centers.predict(Q), nn.KNNClassifier().fit(X, y).predict(Q))


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_two_centers_solve_exclusive_or(scale):
    X, blob = make_blobs(80, centers=[[0, 0], [0, 9], [9, 9], [9, 0]], random_state=0)
    assert nn.MinimumDistanceClassifier(2).fit(X * scale, blob % 2).score(X * scale, blob % 2) == 1


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (nn.KNNClassifier(), {"knnclassifier__k": [1, 5], "knnclassifier__metric": ["cosine"]}),
        (nn.MinimumDistanceClassifier(), {"minimumdistanceclassifier__centers_per_class": [1, 2]}),
    ],
)
def test_grid_search_over_a_pipeline_of_data_frames(model, grid):
    X, y = load_wine(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), model)
    assert GridSearchCV(pipeline, grid, error_score="raise").fit(X, y).best_score_ > 0.93


def test_reordered_columns_are_refused():
    X, y = load_iris(return_X_y=True, as_frame=True)
    with pytest.raises(ValueError, match="same order"):
        nn.KNNClassifier().fit(X, y).predict(X[X.columns[::-1]])


X3 = [[0], [1], [2]]
CLASSIFIERS = [nn.KNNClassifier, partial(nn.FuzzyKNNClassifier, k=1), nn.MinimumDistanceClassifier]


@pytest.mark.parametrize("make", [*CLASSIFIERS, nn.KNNRegressor])
def test_an_interrupted_fit_leaves_the_old_model_or_none(make, monkeypatch):
    def interrupt(*args, **options):
        raise KeyboardInterrupt

    fitted, fresh = make().fit(X3, [0, 1, 2]), make()
    monkeypatch.setattr(nn.NeighborIndex, "__init__", interrupt)
    for model in (fitted, fresh):
        with pytest.raises(KeyboardInterrupt):
            model.fit([[0, 0], [1, 1], [2, 2]], [9, 8, 7])
    assert fitted.predict(X3).tolist() == [0, 1, 2]
    with pytest.raises(NotFittedError):
        fresh.predict(X3)


@pytest.mark.parametrize("make", [nn.KNNClassifier, nn.FuzzyKNNClassifier, nn.KNNRegressor])
def test_a_refused_refit_leaves_the_old_model(make):
    X, y = load_iris(return_X_y=True)
    model = make(metric="cosine").fit(X, y)
    before = model.predict(X)
    with pytest.raises(ValueError, match="zero vector"):
        model.fit(X * (np.arange(150) > 0)[:, None], y[::-1])
    assert_array_equal(model.predict(X), before)


@pytest.mark.filterwarnings("ignore:A column-vector")
@pytest.mark.parametrize("make", CLASSIFIERS)
@pytest.mark.parametrize("container", [pd.array, pd.Series, pd.Index, pd.DataFrame])
@pytest.mark.parametrize(
    ("labels", "dtype"), [([2**60 + 1, 2**60, 3], "Int64"), ([True, True, False], "boolean")]
)
def test_nullable_labels_come_back_as_given(make, container, labels, dtype):
    y = container(labels, dtype=dtype)
    model = make().fit(X3, y)
    assert_array_equal(model.predict(X3), np.array(labels), strict=True)
    assert model.score(X3, y) == 1


def peak_bytes(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("model", [nn.KNNClassifier(3), nn.FuzzyKNNClassifier(3, k_init=2)])
def test_no_table_of_queries_by_classes_is_built_but_the_result(model):
    X, table = np.random.default_rng(0).random((12_000, 2)), 12_000 * 500 * 8
    model.fit(X, np.arange(len(X)) % 500)
    assert peak_bytes(model.predict_or_reject, X, 0.5) < table / 2
    assert peak_bytes(model.predict_proba, X) < table * 1.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.KNNClassifier(4).fit(X3, [0, 1, 1]), "k = 4.*3 samples"),
        (lambda: nn.KNNClassifier().fit([[0], [np.nan]], [0, 1]), "row 1, column 0"),
        (lambda: nn.KNNClassifier().fit(X3, ["a", np.nan, "b"]), "no label.*row 1"),
        (lambda: nn.KNNClassifier().fit(X3, ["1", 1, "b"]), "mixes text"),
        (lambda: nn.KNNClassifier().fit(X3, [0, 1]), "each of the 3 samples"),
        (lambda: nn.KNNClassifier(weights="distance").fit(X3, [0, 1, 1]), "uniform, inverse"),
        (lambda: nn.KNNClassifier().fit(X3, [0, 1, 1]).predict_min_risk(X3, [1, 2]), "2 by 2"),
        (lambda: nn.KNNClassifier().fit(X3, [0, 1, 1]).predict_or_reject(X3, 3), "from 0 to 1"),
        (lambda: nn.MinimumDistanceClassifier(0).fit(X3, [0, 1, 1]), "centers_per_class"),
        (lambda: nn.leave_one_out_errors(X3, [0, 1, 1], 3), "max_k = 3.*only 2 others"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_algorithms_load_no_plotting_or_notebook_library():
    program = (
        "import sys, nncourse as nn\n"
        "homework = {'check', 'hint', 'solution', 'progress', 'practice', 'mock_exam'}\n"
        "for name in set(nn.__all__) - homework:\n"
        "    getattr(nn, name)\n"
        "print(sorted({'matplotlib', 'IPython'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
