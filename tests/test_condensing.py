import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import nncourse as nn
from nncourse import condensing, datasets, prototypes
from nncourse.prototypes import Samples

each_condenser = pytest.mark.parametrize(
    "condense", [nn.hart_condense, nn.gates_reduce, nn.fast_condense]
)
METRICS = [
    {"metric": "euclidean"},
    {"metric": "manhattan"},
    {"metric": "chebyshev"},
    {"metric": "minkowski", "p": 3},
    {"metric": "minkowski", "p": 1000},
    {"metric": "cosine"},
    {"metric": "mahalanobis"},
]


def tied_case(seed, n, d, options, conflicts=False):
    """Tenths on a small grid: many distances tie, and many more tie but for rounding."""
    rng = np.random.default_rng(seed)
    whole = rng.integers(1, {1: 60, 2: 16}.get(d, 4), (n, d))
    y = np.where(rng.random(n) < 0.3, rng.integers(0, 3, n), whole[:, 0] % 3)
    if options["metric"] == "mahalanobis":
        options = options | {"covariance": np.eye(d) + 0.5}
    if not conflicts:
        is_cosine = options["metric"] == "cosine"
        places = whole // np.gcd.reduce(whole, axis=1)[:, None] if is_cosine else whole
        _, first, groups = np.unique(places, axis=0, return_index=True, return_inverse=True)
        y = y[first[groups]]
    return whole / 10, y, options


def distance_table(X, options):
    distances, rows = nn.NeighborIndex(X, **options).query(X, len(X))
    return np.take_along_axis(distances, rows.argsort(axis=1), axis=1)


def plain_hart(D, y, order):
    store, size = [order[0]], 0
    while len(store) > size:
        size = len(store)
        for row in order:
            if row not in store and y[min(store, key=lambda p: (D[row, p], p))] != y[row]:
                store.append(row)
    return store


def are_right(D, y, store):
    return y[store][D[:, store].argmin(axis=1)] == y


@pytest.fixture(params=["as shipped", "every shortcut at once"])
def thresholds(request, monkeypatch):
    """Let small data take the paths that large data takes."""
    if request.param != "as shipped":
        monkeypatch.setattr(prototypes, "SHORT_RUN", 0)
        monkeypatch.setattr(prototypes, "LISTED", 2)
        monkeypatch.setattr(prototypes, "INDEXED", 500)


def test_hart_on_iris():
    assert len(nn.hart_condense(*load_iris(return_X_y=True))) == 24


@pytest.mark.parametrize("options", METRICS, ids=str)
@pytest.mark.parametrize("d", [2, 7, 9])
def test_distances_are_the_classifiers_to_the_bit(options, d):
    X, y, options = tied_case(0, 70, d, options)
    X = X + np.random.default_rng(0).random(X.shape)
    samples = Samples(X, y, **options)
    one_by_one = [samples.metric.between(point, samples.X) for point in samples.X[:, None]]
    assert np.array_equal(np.transpose(one_by_one), distance_table(X, options))


@pytest.mark.filterwarnings("ignore:Rows")
@pytest.mark.parametrize("options", METRICS, ids=str)
@pytest.mark.parametrize(("d", "seed"), [(2, None), (9, 3)])
def test_hart_and_gates_are_the_plain_loops(options, d, seed, thresholds):
    X, y, options = tied_case(d, 170, d, options, conflicts=True)
    D = distance_table(X, options)
    order = np.arange(170) if seed is None else np.random.default_rng(seed).permutation(170)
    store = plain_hart(D, y, order.tolist())
    passes = condensing.hart_passes(Samples(X, y, **options), seed)
    assert np.concatenate(list(passes)).tolist() == store
    assert nn.hart_condense(X, y, random_state=seed, **options).tolist() == sorted(store)

    points = Samples(X, y, **options).X
    store, size = sorted({points[p].tobytes(): p for p in sorted(store)[::-1]}.values()), 0
    while len(store) != size:
        size = len(store)
        for prototype in store.copy():
            rest = [p for p in store if p != prototype]
            if np.all(are_right(D, y, rest) >= are_right(D, y, store)):
                store = rest
    assert nn.gates_reduce(X, y, random_state=seed, **options).tolist() == store


@pytest.mark.parametrize(("d", "metric"), [(1, "euclidean"), (2, "euclidean"), (12, "manhattan")])
def test_fast_condensing_is_angiullis_rule(d, metric, thresholds):
    rng = np.random.default_rng(d)
    y = rng.integers(0, 3, 300)
    X = rng.normal(size=(300, d)) + y[:, None]
    D, store, added = distance_table(X, {"metric": metric}), [], []
    for label in range(3):
        rows = np.flatnonzero(y == label)
        added += [rows[nn.NeighborIndex(X[rows], metric).query([X[rows].mean(axis=0)])[1].item()]]
    while added:
        store = sorted(store + added)
        owner = np.array(store)[D[:, store].argmin(axis=1)]
        enemies = {p: np.flatnonzero((owner == p) & (y != y[p])) for p in store}
        added = [rows[D[p, rows].argmin()] for p, rows in enemies.items() if rows.size]
    assert nn.fast_condense(X, y, metric=metric).tolist() == store


cases = st.builds(
    tied_case,
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 5, 40, 400]),
    st.sampled_from([1, 2, 3, 9]),
    st.sampled_from(METRICS),
)


@each_condenser
@given(case=cases)
def test_the_kept_rows_classify_their_whole_input(condense, case):
    X, y, options = case
    kept = condense(X, y, **options)
    assert np.array_equal(nn.KNNClassifier(k=1, **options).fit(X[kept], y[kept]).predict(X), y)


@each_condenser
def test_consistency_on_a_larger_set(condense):
    X, y = datasets.moons(6000)
    kept = condense(X, y)
    assert len(kept) < 1500 and nn.KNNClassifier().fit(X[kept], y[kept]).score(X, y) == 1


@given(case=cases)
def test_fast_condensing_ignores_row_order_and_class_names_even_with_ties(case):
    X, y, options = case
    order = np.random.default_rng(0).permutation(len(X))
    kept = nn.fast_condense(X, y, **options)
    again = order[nn.fast_condense(X[order], -y[order], **options)]
    points = Samples(X, y, **options).X
    assert sorted(points[kept].tolist()) == sorted(points[again].tolist())


@each_condenser
def test_conflicting_rows_are_reported_and_the_others_are_right(condense):
    X, y, _ = tied_case(1, 200, 2, METRICS[0], conflicts=True)
    with pytest.warns(
        condensing.ConflictingRowsWarning, match="but have different labels"
    ) as caught:
        kept = condense(X, y)
    first, second = (int(word) for word in str(caught[0].message).split()[1:4:2])
    assert (X[first] == X[second]).all() and y[first] != y[second]
    assert caught[0].filename == __file__
    wrong = nn.KNNClassifier().fit(X[kept], y[kept]).predict(X) != y
    assert all(len(set(y[(x == X).all(axis=1)])) > 1 for x in X[wrong])


@each_condenser
def test_parallel_rows_conflict_only_under_cosine(condense):
    X, y = [[1, 2], [5, 0], [3, 6]], ["a", "a", "b"]
    with pytest.warns(condensing.ConflictingRowsWarning, match="Rows 0 and 2 are at distance zero"):
        condense(X, y, metric="cosine")
    with warnings.catch_warnings(action="error"):
        condense(X, y)


@each_condenser
def test_identical_rows_of_one_class_leave_one(condense):
    assert condense(np.ones((100_000, 2)), np.zeros(100_000)).tolist() == [0]


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        ([[0], [1]], "geodesic", "dropping some changes it"),
        ([[0], [1]], "mahalanobis", "Pass covariance="),
        ([[-1e308], [1e308]], "euclidean", "largest float"),
    ],
)
def test_a_distance_that_cannot_stay_fixed_is_refused(X, metric, message):
    with pytest.raises(ValueError, match=message):
        nn.hart_condense(X, ["a", "b"], metric=metric)
