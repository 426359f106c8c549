import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from benchmarks import clustering_sets
from nncourse.clustering import NeighborFunctionClustering as Clustering
from nncourse.clustering import matrices, merge_tests
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.terrain import intrinsic_dimension, survey

EIGHT = np.array([0, 10, 21, 31, 90, 200, 210, 230.0])[:, None]
RULES = [{}, {"merge": "lecture"}, {"merge": 6}, {"n_clusters": 2}, {"merge": "witnesses"}]
each_rule = pytest.mark.parametrize("options", RULES, ids=str)
each_extension = pytest.mark.parametrize("options", [RULES[0], *RULES[2:]], ids=str)
quick = settings(max_examples=50, deadline=None, derandomize=True, database=None)


def plain_matrices(X):
    D = cdist(X, X)
    M = np.array(
        [[np.sum(D[j] < D[j, i] * (1 - 1e-9)) for j in range(len(X))] for i in range(len(X))]
    )
    L = M + M.T - 2
    np.fill_diagonal(L, 2 * len(X))
    return D, M, L


def components(linked):
    return connected_components(linked, directed=False)[1]


def plain_a(L, linked, members, within):
    counted = linked if within == "links" else ~np.eye(len(L), dtype=bool)
    return L[counted & np.outer(members, members)].max()


def plain_lecture(L, within):
    """Steps 4 and 5, word for word: the links, the initial clusters and the final ones."""
    linked = L.min(axis=1, keepdims=True) == L
    linked |= linked.T
    initial = components(linked)
    labels, count = initial.copy(), None
    a = {p: plain_a(L, linked, labels == p, within) for p in set(labels)}
    while count != len(set(labels)):
        count = len(set(labels))
        for p, q in itertools.combinations(set(labels), 2):
            P, Q = labels == p, labels == q
            if p in a and q in a and L[P][:, Q].min() <= max(a[p], a[q]):
                labels[Q] = p
                a[p] = plain_a(L, linked, P | Q, within)
                del a[q]
    return linked, initial, labels


def plain_witnesses(X):
    D, M, L = plain_matrices(X)
    counted = ((M >= 1) & (M <= 5)).any(axis=1)
    n = counted.sum()
    t = min(round(2 * np.log(n)), n - 2)
    k = min(2 * t, n - 1)
    seen = (k >= M)[:, counted].astype(int)
    pieces = components(t >= L)
    possible = np.minimum(k, np.bincount(pieces)[pieces])
    groups = components((t >= L) & (3 * seen @ seen.T >= 2 * possible))
    firm = np.flatnonzero(np.bincount(groups)[groups] >= max(3, t / 2))
    if firm.size == 0:
        return np.zeros(len(X))
    firm = firm[np.lexsort(X[firm].T[::-1])]
    return groups[firm[M[firm].argmin(axis=0)]]


def same_groups(a, b):
    return np.array_equal(np.equal.outer(a, a), np.equal.outer(b, b))


@st.composite
def point_sets(draw):
    """Distinct points: with many ties, heavy tails, or islands too large for the short lists."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d = draw(st.sampled_from([3, 6, 12, 30, 90, 150])), draw(st.sampled_from([1, 2, 3, 12]))
    kind = draw(st.sampled_from(["grid", "tails", "islands", "outlier"]))
    X = rng.normal(size=(n, d))
    if kind == "grid":
        X = np.vstack([rng.integers(0, 2 + 12 // d, (n, d)), np.full(d, -1)]) * 0.1
    elif kind == "tails":
        X /= rng.normal(size=(n, 1))
    else:
        X += rng.normal(0, 8, (4, d))[rng.integers(0, 4, n)]
    if kind == "outlier":
        X[0] = draw(st.sampled_from([20, 1e3, 1e13]))
    return rng.permutation(np.unique(X, axis=0))


def test_the_hand_example():
    assert matrices(EIGHT).losses.min(axis=1).tolist() == [0, 0, 0, 0, 3, 0, 0, 1]
    model = Clustering("lecture").fit(EIGHT)
    assert model.links_.tolist() == [[0, 1], [2, 3], [3, 4], [5, 6], [6, 7]]
    assert model.link_losses_.tolist() == [0, 0, 3, 0, 1]
    assert model.initial_labels_.tolist() == [0, 0, 1, 1, 1, 2, 2, 2]
    assert [(merge.gamma, merge.limit) for merge in model.merges_] == [(2, 3)]
    assert [merge.gamma for merge in Clustering(n_clusters=1).fit(EIGHT).merges_] == [2, 6]


@quick
@given(point_sets(), st.sampled_from(["links", "pairs"]))
def test_lecture_equals_the_plain_five_steps(X, within):
    D, M, L = plain_matrices(X)
    for ours, plain in zip(matrices(X), (D, M, L)):
        np.testing.assert_allclose(ours, plain, rtol=1e-12)
    linked, labels, final = plain_lecture(L, within)
    model = Clustering("lecture", within=within).fit(X)
    assert np.array_equal(model.links_, np.argwhere(np.triu(linked)))
    assert np.array_equal(model.link_losses_, L[np.triu(linked)])
    assert np.array_equal(model.initial_labels_, labels)
    assert same_groups(model.labels_, final)

    tests, merges = merge_tests(X, within), iter(model.merges_)
    assert sum(not test.passes for test in tests) == math.comb(model.n_clusters_, 2)
    for test in tests:  # replay them
        i, j = test.link
        P, Q = labels == labels[i], labels == labels[j]
        assert (test.p, test.q) == (tuple(np.flatnonzero(P)), tuple(np.flatnonzero(Q)))
        assert (test.a_p, test.a_q) == tuple(plain_a(L, linked, R, within) for R in (P, Q))
        assert L[i, j] == test.gamma == L[P][:, Q].min()
        if test.passes:
            p, q = model.initial_labels_[[i, j]]
            assert next(merges) == (p, q, L[P][:, ~P].min(), max(test.a_p, test.a_q), (i, j))
            labels[Q] = labels[i]
    assert same_groups(labels, final)


def test_the_hand_example_over_pairs_with_a_repeated_row():
    first, second = merge_tests([[90], *EIGHT], "pairs")
    assert first == ((0, 3, 4, 5), (1, 2), 2, 4, 0, (3, 2))
    assert second == ((0, 1, 2, 3, 4, 5), (6, 7, 8), 6, 6, 2, (0, 6)) and second.passes
    assert merge_tests([[1], [1]], "pairs") == []


@pytest.mark.parametrize("X", [[[0, 0], [1, np.nan]], [[0, 0], [1, 1]]])
def test_a_failed_refit_leaves_the_old_model(X):
    model = Clustering(n_clusters=3).fit(EIGHT)
    before = repr(vars(model))
    with pytest.raises(ValueError):
        model.fit(X)
    assert repr(vars(model)) == before


@quick
@given(point_sets(), st.sampled_from([0, 4, 9.5, 40, 70, np.inf]), st.integers(1, 5))
def test_a_threshold_or_a_count_equals_the_plain_statement(X, t, wanted):
    L = plain_matrices(X)[2]
    model = Clustering(t).fit(X)
    least = L.min(axis=1, keepdims=True)
    step_4 = (least == L) & (least < len(X) - 2)
    together = np.equal.outer(model.initial_labels_, model.initial_labels_)
    assert together[step_4].all() and set(model.link_losses_) == set(least.ravel())
    assert same_groups(model.labels_, components(together | (t >= L)))

    wanted = min(wanted, model.initial_labels_.max() + 1)
    model = Clustering(n_clusters=wanted).fit(X)
    finer, coarser = (components(together | (model.threshold_ - less >= L)) for less in (1, 0))
    assert coarser.max() + 1 <= model.n_clusters_ == wanted
    assert len(set(zip(finer, model.labels_))) == finer.max() + 1
    assert len(set(zip(coarser, model.labels_))) == wanted


@quick
@given(point_sets())
def test_the_witness_rule_equals_its_plain_statement(X):
    assert same_groups(Clustering("witnesses").fit_predict(X), plain_witnesses(X))


@each_rule
def test_row_order_scale_and_repeats_change_nothing(options):
    rng = np.random.default_rng(0)
    for X in (rng.integers(0, 14, (90, 2)), make_blobs(120, centers=3, random_state=3)[0]):
        labels = Clustering(**options).fit_predict(X)
        for scale in (0.1, 7e-200, 3e200):
            rows = rng.permutation(np.r_[: len(X), :30])
            assert same_groups(Clustering(**options).fit_predict(X[rows] * scale), labels[rows])


@each_extension
@pytest.mark.parametrize("n", [9, 20, 42, 70, 190])  # round(2 ln n) steps up after the last three
def test_a_far_outlier_changes_no_other_point(options, n):
    X = make_blobs(n, centers=[[0, 0], [5, 0], [9, 6]], random_state=n)[0]
    labels = Clustering(**options).fit_predict(X)
    for outlier in ([60, -40], [-1e13, 0], [0, 1e200]):
        assert np.array_equal(Clustering(**options).fit_predict([*X, outlier])[:-1], labels)


def test_a_far_outlier_collapses_the_lecture_rule():
    assert Clustering("lecture").fit([*EIGHT, [1000]]).n_clusters_ == 1


@pytest.mark.parametrize(
    "data",
    [
        make_moons(400, noise=0.06, random_state=0),
        make_circles(600, noise=0.04, factor=0.5, random_state=0),
        make_blobs(20, centers=[[0, 0], [9, 0], [0, 9]], random_state=0),
        make_blobs([300, 12, 8], centers=[[0, 0], [12, 0], [0, 12]], random_state=0),
        make_blobs(300, n_features=30, centers=4, cluster_std=3, random_state=0),
    ],
)
def test_auto_finds_plain_clusters(data):
    assert adjusted_rand_score(data[1], Clustering().fit_predict(data[0])) == 1


@pytest.mark.parametrize("seed", range(4))
def test_auto_keeps_two_thick_interlocked_rings_whole(seed):
    rng, ring = np.random.default_rng(seed), np.arange(1000) % 2
    x, y = clustering_sets.on_circle(rng.uniform(0, 2 * np.pi, 1000)).T
    X = np.c_[x + ring, y * ring, y * (1 - ring)] + rng.normal(0, 0.06, (1000, 3))
    assert same_groups(Clustering().fit_predict(X), ring)


@pytest.mark.parametrize("seed", range(4))
def test_auto_parts_noisy_moons_that_touch(seed):
    X, y = make_moons(500, noise=0.1, random_state=seed)
    assert adjusted_rand_score(y, Clustering().fit_predict(X)) > 0.9


@pytest.mark.parametrize("family", clustering_sets.OBVIOUS, ids=lambda family: family.__name__)
def test_auto_finds_obvious_clusters(family):
    sizes = [n for n in clustering_sets.OBVIOUS[family] if n <= 300]
    sets = [family(np.random.default_rng([n, draw]), n) for n in sizes for draw in range(2)]
    scores = [adjusted_rand_score(y, Clustering().fit_predict(X)) for X, y in sets]
    assert np.mean(scores) > (0.8 if family is clustering_sets.moons else 0.9)


@pytest.mark.parametrize(
    ("X", "sizes"),
    [
        ([[0, 0], [0, 1], [1, 0], [900, 900], [900, 901], [901, 900]], [3, 3]),
        ([[1, 1]] * 500 + [[2, 2]] * 500, [500, 500]),
        (np.repeat([1, 2, 3, 11, 12, 13, 21, 22, 23], 30)[:, None], [90, 90, 90]),
        ([*np.random.default_rng(0).normal(size=(90, 2)), *[[9, 9]] * 40], [90, 40]),
    ],
)
def test_far_groups_and_heaps_are_found_with_and_without_their_count(X, sizes):
    for model in (Clustering(), Clustering(n_clusters=len(sizes))):
        assert np.array_equal(model.fit_predict(X), np.repeat(range(len(sizes)), sizes))


@pytest.mark.parametrize("seed", range(4))
def test_auto_equals_joining_all_cheap_links_from_the_highest_down(seed):
    X = make_blobs(200, centers=[[0, 0], [4, 0], [2, 5]], random_state=seed)[0]
    D, _, L = plain_matrices(X)
    terrain = survey(Ranks(X), np.ones(len(X)))
    k, dimension = terrain.k, intrinsic_dimension(Ranks(X), terrain.k)
    height = -dimension * np.log(np.sort(D)[:, 1 : k + 1].mean(axis=1))
    np.testing.assert_allclose(terrain.heights, height - height.max(), atol=1e-7)
    upward = (terrain.t >= L) & (height[:, None] < height)
    assert sorted(zip(terrain.links.i, terrain.links.j)) == list(zip(*np.nonzero(upward)))

    peak, from_top = np.arange(len(X)), np.argsort(-height)
    for i in from_top:
        peak[i] = peak[
            min(np.flatnonzero(upward[i]), key=lambda j: (L[i, j], -height[j]), default=i)
        ]
    for i in from_top:
        for j in np.flatnonzero(upward[i]):
            low, high = sorted(peak[[i, j]], key=height.__getitem__)
            smaller = min(np.sum(peak == low), np.sum(peak == high))
            if low == high:
                continue
            around = [X[np.argsort(D[p])[: 1 + min(3 * k, len(X) // 4)]] for p in (low, high, i)]
            variances = np.linalg.eigvalsh([np.cov(points.T) for points in around])
            w = max(variances.sum(axis=1) / variances.max(axis=1))
            assert max(map(terrain.roundness, (low, high, i))) == pytest.approx(w, abs=1e-6)
            needed = (1.5 + max(1, 3 / w**2) * np.log(len(X) / k)) / np.sqrt(k)
            if smaller < 2 * np.log(len(X)) or height[low] - height[i] < needed:
                peak[peak == low] = high
    large = np.bincount(peak)[peak] >= terrain.least_size
    assert large.mean() > 0.9 and same_groups(Clustering().fit_predict(X)[large], peak[large])


@pytest.mark.parametrize("merge", ["auto", "lecture", "witnesses", 0])
@pytest.mark.parametrize("X", [[[3, 4]], [[0], [1]], np.ones((5000, 3)), np.eye(40)], ids=len)
def test_sets_with_nothing_to_tell_apart_are_one_cluster(X, merge):
    assert Clustering(merge).fit_predict(X).tolist() == [0] * len(X)


@pytest.mark.parametrize("merge", ["auto", "lecture"])
def test_memory_is_far_below_a_matrix(merge):
    X = np.vstack([make_blobs(6000, centers=[[0, 0], [20, 0]], random_state=0)[0], [1e6, 0]])
    tracemalloc.start()
    Clustering(merge).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2  # one byte for each pair


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("merge", ["auto", "lecture"])
def test_it_is_a_scikit_learn_estimator(merge):
    check_estimator(Clustering(merge))


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"merge": "Lecture"}, EIGHT, "merge must be"),
        ({"merge": -1}, EIGHT, "0 or more"),
        ({"merge": np.nan}, EIGHT, "0 or more"),
        ({"merge": True}, EIGHT, "merge must be"),
        ({"merge": "lecture", "within": "all"}, EIGHT, "within must be"),
        ({"within": "pairs"}, EIGHT, 'Give merge="lecture"'),
        ({"merge": "lecture", "within": "pairs"}, np.arange(2001)[:, None], "but X has 2001"),
        ({"n_clusters": 0}, EIGHT, "n_clusters must be"),
        ({"n_clusters": 4}, EIGHT, "at most 3"),
        ({"n_clusters": 2}, [[1], [1]], "at most 1"),
        ({}, [[0], [np.nan]], "row 1, column 0"),
    ],
)
def test_bad_input_is_explained(options, X, message):
    with pytest.raises(ValueError, match=message):
        Clustering(**options).fit(X)


def test_large_matrices_are_refused():
    with pytest.raises(ValueError, match="up to 2000 distinct points, but X has 2001"):
        matrices(np.arange(2001)[:, None])
