import math
import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph
from threadpoolctl import threadpool_limits

import nncourse as nn
from benchmarks.data import data
from nncourse.search._fast import exact, selection
from nncourse.search._fast.cells import Cells
from nncourse.search._fast.engines import Shortlist, make_scan
from nncourse.search._fast.projection import Projection
from nncourse.search._fast.screen import Screen
from nncourse.search._fast.spatial import shadows
from nncourse.search.copies import group_identical
from nncourse.search.metrics import METRICS, Metric, make_metric
from nncourse.search.norms import norm

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(params=["tree", "scan", "full", "cells", "projection"], scope="class")
def engine(request):
    """Force one engine, even on jobs so small that none would run."""

    def engine_for(screen, *_):
        X, p = screen.points, screen.p
        if request.param in ("tree", "scan") or (request.param == "full" and screen.metric.p == 2):
            return getattr(screen, request.param)
        if request.param == "projection" and p == 2:  # any axes must do, and any centers
            return Projection(X, X[0], np.linalg.qr(X[: max(X.shape[1] - 2, 1)].T)[0])
        return make_scan(X, p, Cells(X[:5], p))

    with pytest.MonkeyPatch.context() as forced:
        forced.setattr(Screen, "engine_for", engine_for)
        forced.setattr(exact, "SMALL_JOB", 0)
        yield


def plain_loop(X, Q, k, key):
    """Row numbers by (key, row number). Q=None leaves each row out."""
    lists = []
    for i, q in enumerate(X if Q is None else Q):
        ranked = sorted((key(x, q), j) for j, x in enumerate(X) if Q is not None or j != i)
        lists.append([j for _, j in ranked[:k]])
    return lists


def search(index, Q, k):
    """The answer of `query`, once `neighbors` has given the same rows."""
    distances, rows = index.query(Q, k)
    assert_array_equal(index.neighbors(Q, k), rows)
    return distances, rows


def exact_power_sum(p):
    return lambda x, q: sum(abs(int(a) - int(b)) ** p for a, b in zip(x, q))


def exact_angle(x, q):
    dot = int(x @ q)
    return Fraction(-dot * abs(dot), int(x @ x) * int(q @ q))


@pytest.mark.usefixtures("engine")
class TestEveryEngine:
    @pytest.mark.parametrize(
        ("options", "key"),
        [
            ({}, exact_power_sum(2)),
            ({"metric": "manhattan"}, exact_power_sum(1)),
            ({"metric": "minkowski", "p": 3}, exact_power_sum(3)),
            ({"metric": "minkowski", "p": 11}, exact_power_sum(11)),
            ({"metric": "chebyshev"}, lambda x, q: abs(x - q).max()),
            ({"metric": "cosine"}, exact_angle),
        ],
    )
    @given(seed=seeds, n=st.integers(2, 40), d=st.integers(1, 10), leave_out=st.booleans())
    def test_ties_and_copies_match_exact_arithmetic(self, options, key, seed, n, d, leave_out):
        rng = np.random.default_rng(seed)
        values = rng.choice([1, 5, 6]) * np.array([-1, 1, 2, 3])  # up to 15, ties go another way
        X = rng.choice(values, (n, d))
        Q = None if leave_out else rng.choice(values, (5, d))
        k = int(rng.integers(1, n))
        assert search(nn.NeighborIndex(X, **options), Q, k)[1].tolist() == plain_loop(X, Q, k, key)

    @pytest.mark.parametrize("d", [2, 9, 40])
    @pytest.mark.parametrize("metric", METRICS[:-1])
    def test_distances_match_scipy(self, metric, d):
        rng = np.random.default_rng(d)
        X, Q = np.split(rng.normal(size=(1551, d)) * rng.uniform(1, 9, d), [1501])
        ours = {"p": 1.5} if metric == "minkowski" else {}
        theirs = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else ours
        table = cdist(Q, X, metric.replace("manhattan", "cityblock"), **theirs)
        distances, rows = search(nn.NeighborIndex(X, metric, **ours), Q, 7)
        assert_array_equal(rows, table.argsort(axis=1)[:, :7])
        assert_allclose(distances, np.sort(table, axis=1)[:, :7], rtol=1e-9, atol=1e-15)

    @given(seed=seeds, offset=st.sampled_from([0, 1e9, -1e15]), power=st.integers(-1000, 950))
    def test_offset_and_scale_change_nothing(self, seed, offset, power):
        X, Q = np.split(np.random.default_rng(seed).integers(0, 9, (70, 3)), [60])
        scale = 2.0**power
        distances, rows = search(nn.NeighborIndex((X + offset) * scale), (Q + offset) * scale, 4)
        assert rows.tolist() == plain_loop(X, Q, 4, exact_power_sum(2))
        assert_array_equal(distances / scale, np.linalg.norm(X[rows] - Q[:, None], axis=2))

    @given(seed=seeds)
    def test_rows_of_wildly_different_sizes(self, seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(60, 4)) * 10.0 ** rng.choice([-200, -20, 0, 20, 200], (60, 1))
        expected = [sorted(math.dist(x, q) for x in X[:50])[:3] for q in X[50:]]
        assert_allclose(search(nn.NeighborIndex(X[:50]), X[50:], 3)[0], expected, rtol=1e-14)

    def test_a_query_far_beyond_the_samples(self):
        X = np.random.default_rng(0).normal(size=(50, 3))
        distances, rows = search(nn.NeighborIndex(X), [[1e200, 0, 0]], 2)
        assert (distances.tolist(), rows.tolist()) == ([[1e200, 1e200]], [[0, 1]])

    @pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
    @pytest.mark.parametrize("k", [3, 300])
    def test_distances_that_float32_cannot_tell_apart(self, metric, k):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(600, 5))
        order = rng.permutation(600)
        X /= np.linalg.norm(X, 2 if metric == "euclidean" else 1, axis=1, keepdims=True)
        X[order] *= 1 + 1e-13 * np.arange(600)[:, None]
        assert_array_equal(
            search(nn.NeighborIndex(X, metric), np.zeros((1, 5)), k)[1][0], order[:k]
        )

    def test_two_groups_far_apart(self):
        X = np.random.default_rng(0).normal(size=(600, 30))
        X[::2] += 1e8
        assert_array_equal(search(nn.NeighborIndex(X), None, 5)[1], cdist(X, X).argsort()[:, 1:6])

    @pytest.mark.parametrize("p", [1000, 1e6])
    @pytest.mark.parametrize("scale", [1e-5, 1, 1e5])
    def test_huge_minkowski_exponent(self, p, scale):
        X = np.array([[3, 3], [3, 0], [2, 2], [0, 2.5], [9, 9], [8, 9]]) * scale
        distances, rows = search(nn.NeighborIndex(X, "minkowski", p=p), [[0, 0]], 4)
        assert rows.tolist() == [[2, 3, 1, 0]]
        assert_allclose(distances[0] / scale, [2 * 2 ** (1 / p), 2.5, 3, 3 * 2 ** (1 / p)])

    @pytest.mark.parametrize("scale", [2.0**-600, 1, 2.0**600])
    def test_mahalanobis_ties_mirror_images_at_any_scale(self, scale):
        half = np.random.default_rng(1).integers(1, 1000, (40, 3))
        X = (np.vstack([half, -half]) + 1e9) * scale
        rows = search(nn.NeighborIndex(X, "mahalanobis"), np.full((1, 3), 1e9 * scale), 10)[1][0]
        assert_array_equal(rows[::2] + 40, rows[1::2])

    def test_cosine_tells_tiny_angles_apart(self):
        X = [[1, 1e-9 * i] for i in range(30, 0, -1)]
        distances, rows = search(nn.NeighborIndex(X, "cosine"), [[1e300, 0]], 2)
        assert rows.tolist() == [[29, 28]]
        assert_allclose(distances, [[0.5e-18, 2e-18]])

    @pytest.mark.parametrize("p", [1.01, 1.5, 2.5, 4, 4.9, 5, 30])
    @pytest.mark.parametrize("density", [0.1, 1])
    def test_any_exponent_on_sparse_and_dense_rows(self, p, density):
        rng = np.random.default_rng(0)
        X, Q = np.split(rng.normal(size=(440, 12)) * (rng.random((440, 12)) < density), [400])
        table = cdist(Q, X, "minkowski", p=p)
        distances, rows = search(nn.NeighborIndex(X, "minkowski", p=p), Q, 5)
        assert_allclose(distances, np.sort(table)[:, :5], rtol=1e-12)
        assert_allclose(distances, np.take_along_axis(table, rows, axis=1), rtol=1e-12)

    @pytest.mark.parametrize("metric", METRICS[:-1])
    @given(seed=seeds, d=st.integers(1, 30), blur=st.integers(-17, -3), power=st.integers(-99, 99))
    def test_bounds_hold_between_near_twins(self, metric, seed, d, blur, power):
        rng = np.random.default_rng(seed)
        centers = rng.normal(size=(40, d)) + rng.choice([0, 1e3])
        X = (centers.repeat(3, axis=0) + 10.0**blur * rng.normal(size=(120, d))) * 10.0**power
        distance = make_metric(metric, X, 3 if metric == "minkowski" else None)
        X, Q = np.split(rng.permutation(distance.prepare(X, "X")), [100])
        screen = Screen(X, distance)
        k = int(rng.choice([1, 3, 6]))
        low, high, rows = screen.shortlist(screen.engine_for(len(Q), 6), Q, k, 6)
        table = distance.between(X, Q[:, None])
        listed = np.take_along_axis(table, rows, axis=1)
        is_real = (low < low[:, -1:]) | (np.arange(6) < k)
        assert (low <= listed)[is_real].all() and (listed[:, :k] <= high[:, :k]).all()
        table[is_real.nonzero()[0], rows[is_real]] = np.inf
        assert (low[:, -1:] <= table).all()

    @pytest.mark.parametrize("far", [1e25, 1e150])
    def test_queries_beyond_the_engines_range(self, far):
        X = np.random.default_rng(0).normal(size=(50, 2)) * 1e5
        Q = np.array([[far, 1e17], [1e17, -far], [0, 0]])
        assert_array_equal(search(nn.NeighborIndex(X), Q, 3)[1], plain_loop(X, Q, 3, math.dist))

    def test_a_query_that_overflows_when_whitened(self):
        index = nn.NeighborIndex(np.random.default_rng(0).random((50, 2)) * 1e-9, "mahalanobis")
        for ask in (index.query, index.neighbors):
            with pytest.raises(ValueError, match="query 0 is above"):
                ask([[1e308, -1e308]])


def test_the_padding_of_a_short_list_is_never_taken_for_a_neighbor():
    X = np.arange(1.0, 10_000)[:, None] + 0.5
    low, rows = np.array([[1.5, 2.5, 3.3, 3.4, 3.4]]), np.array([[0, 1, 2, 0, 0]])
    padded = Shortlist(low, low + 1, rows)
    longer = Shortlist(X[:20].T, X[:20].T, np.arange(20)[None])
    with patch.object(Screen, "shortlist", side_effect=[padded, longer]):
        assert nn.NeighborIndex(X).neighbors([[0]], 3).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint64, np.int8, np.float32])
def test_small_number_types_do_not_wrap(dtype):
    index = nn.NeighborIndex(np.array([[120], [3], [0]], dtype))
    distances, rows = index.query(np.array([[2]], dtype), 3)
    assert (distances.tolist(), rows.tolist()) == ([[1, 2, 118]], [[1, 2, 0]])


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "geodesic"])
@pytest.mark.parametrize("d", [2, 30])
def test_100_000_identical_rows(metric, d):
    distances, rows = nn.NeighborIndex(np.ones((100_000, d)), metric).query(None, 3)
    assert rows[:4].tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    assert (rows[4:] == [0, 1, 2]).all() and not distances.any()


def test_200_000_rows_that_differ_only_in_the_last_bit():
    rng = np.random.default_rng(0)
    X = np.column_stack([1 + 2.0**-52 * rng.integers(0, 2, 200_000), 1e-20 * rng.random(200_000)])
    assert_array_equal(nn.NeighborIndex(X).query(X[:3], 4)[1], cdist(X[:3], X).argsort()[:, :4])


@pytest.mark.parametrize("step", [1, 100])
@pytest.mark.parametrize("d", [3, 8])
def test_many_queries_that_all_tie(d, step):
    X, Q = np.split(step * np.random.default_rng(d).integers(0, 6, (6500, d)), [500])
    expected = cdist(Q, X, "sqeuclidean").argsort(kind="stable")[:, :4]
    assert_array_equal(search(nn.NeighborIndex(X), Q, 4)[1], expected)


def test_where_ties_are_the_rule_the_first_lists_hold_them():
    X, Q = np.split(100 * data("categories", 5000, 80)[0], [4000])
    with patch.object(Screen, "shortlist", autospec=True, side_effect=Screen.shortlist) as asked:
        rows = nn.NeighborIndex(X).neighbors(Q, 10)
    assert_array_equal(rows[:40], cdist(Q[:40], X).argsort(kind="stable")[:, :10])
    assert sum(len(call.args[2]) for call in asked.call_args_list) < 1.3 * len(Q)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_ties_of_small_whole_numbers_are_not_measured(metric):
    X, Q = np.split(data("categories", 4100, 80)[0], [4000])
    index = nn.NeighborIndex(X, metric.replace("cityblock", "manhattan"))
    with patch.object(Metric, "between", autospec=True, side_effect=Metric.between) as asked:
        distances, rows = index.query(Q, 10)
    table = cdist(Q, X, metric)
    assert_array_equal(rows, table.argsort(kind="stable")[:, :10])
    assert_array_equal(distances, np.sort(table)[:, :10])
    measured = sum(call.args[1][..., 0].size for call in asked.call_args_list)
    assert measured < np.count_nonzero(table <= distances[:, -1:]) / 2


@pytest.mark.parametrize("row", [2999, -1])  # the last sample, or the last query
def test_one_fraction_among_whole_numbers_counts(row):
    points = np.random.default_rng(0).integers(0, 2, (3600, 20)).astype(float)
    points[[0, 2999, -1]] = points[0]
    points[[0, 2999, -1], 0] = [0, 1, 1]
    points[row, 0] = 0.6
    X, Q = np.split(points, [3000])
    assert search(nn.NeighborIndex(X), Q, 2)[1][-1].tolist() == [2999, 0]


@pytest.mark.parametrize(("far", "gap"), [(0, 0), (np.s_[::2], 1e8), (0, 999_999), (0, 1e15)])
def test_few_distances_are_measured_exactly(monkeypatch, far, gap):
    measured = []
    between = Metric.between
    monkeypatch.setattr(
        Metric, "between", lambda m, A, B: measured.append(A.size // 40) or between(m, A, B)
    )
    X = np.random.default_rng(0).normal(size=(4000, 40))
    X[far] += gap
    nn.NeighborIndex(X).query(None, 5)
    assert 6 * 4000 <= sum(measured) < 10 * 4000
    measured.clear()
    nn.NeighborIndex(X).neighbors(None, 5)
    assert 0 < sum(measured) < 4000 * (4 if gap in (999_999, 1e15) else 0.5)  # an outlier asks all


@pytest.mark.parametrize(("n", "d", "code", "most"), [(5, 400, 0, 1), (6000, 30, 999_999, 1500)])
def test_few_samples_and_far_queries_do_not_measure_every_row(n, d, code, most):
    X, Q = np.split(np.random.default_rng(0).random((n + 20, d)), [n])
    Q[:, 3] += code
    with patch.object(Metric, "between", autospec=True, side_effect=Metric.between) as asked:
        rows = nn.NeighborIndex(X).neighbors(Q, 2)
    assert_array_equal(rows, cdist(Q, X).argsort()[:, :2])
    assert sum(call.args[1][..., 0].size for call in asked.call_args_list) < most * len(Q)


@given(
    seed=seeds,
    n=st.integers(1, 700),
    panel=st.sampled_from([1, 500, 10**6]),
    values=st.sampled_from([1, 5, 10**5]),
    descending=st.booleans(),
)
def test_selection_matches_a_full_sort(seed, n, panel, values, descending):
    rng = np.random.default_rng(seed)
    table = rng.integers(-values // 9, values, (n, 3))
    if descending:  # every panel beats the last
        table = -np.sort(-table, axis=0)
    m = int(rng.integers(1, rng.choice([min(n, 4), n]) + 1))
    k, margin = int(rng.integers(1, m + 1)), rng.choice([0, 2, 10**5])
    chosen = selection.Selection(3, k, m, n)
    chosen.margins[:] = margin
    with patch.object(selection, "PANEL", panel):
        chosen.scan(lambda part, out: np.copyto(out, table[part]), np.arange(n), np.arange(3))
    for scores, rows, column in zip(*chosen.best(), np.maximum(table.T, 0)):
        ranked, real = np.sort(column)[:m], max(k, np.count_nonzero(scores < scores[-1]))
        assert_array_equal(scores, np.minimum(ranked, scores[-1]))
        assert scores[-1] >= min(ranked[-1], ranked[k - 1] + margin)
        assert_array_equal(column[rows[:real]], ranked[:real])
        assert len(set(rows[:real])) == real


@pytest.mark.parametrize(
    ("kind", "d", "chosen"),
    [
        ("uniform", 3, "tree"),
        ("uniform", 200, "scan"),
        ("clusters", 30, "cells"),
        ("patches", 27, "cells"),
        ("digits", 400, "projection"),
    ],
)
def test_the_engine_suits_the_data_and_is_exact(kind, d, chosen):
    X, Q = np.split(data(kind, 6000, d)[0], [3500])
    index = nn.NeighborIndex(X)
    rows = index.neighbors(Q, 5)[:5]
    assert_array_equal(rows, Metric().between(X[None], Q[:5, None]).argsort(kind="stable")[:, :5])
    engine = index._search.screen.engine_for(len(Q), 5)
    name = "cells" if getattr(engine, "cells", None) else type(engine).__name__.lower()
    assert name.endswith(chosen)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("k", [39, 40, 90, 91, 159, 160, 4000])
def test_long_lists_on_few_features_survive_pickling(metric, k):
    X, Q = np.split(np.random.default_rng(k).random((4030, 2)), [4000])
    index = nn.NeighborIndex(X, metric.replace("cityblock", "manhattan"))
    expected = cdist(Q, X, metric).argsort()[:, :k]
    assert_array_equal(search(index, Q, k)[1], expected)
    assert_array_equal(pickle.loads(pickle.dumps(index)).neighbors(Q, k), expected)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_queries_in_and_between_groups(metric):
    rng = np.random.default_rng(0)
    places = np.repeat([0, 30, 60, 1e8], [2000, 3, 2000, 200])
    X = rng.normal(size=(len(places), 41)) + places[:, None]
    Q = rng.normal(size=(400, 41)) + rng.choice([0, 15, 30, 45, 60, 1e8], (400, 1))
    index = nn.NeighborIndex(X, metric.replace("cityblock", "manhattan"))
    assert_array_equal(search(index, Q, 5)[1], cdist(Q, X, metric).argsort(kind="stable")[:, :5])


def test_rows_that_share_a_shadow_are_not_copies():
    X = np.array([[1e30, 1], [1e30, 2], [0.0, 3], [1e30, 1], [-0.0, 3]])
    assert shadows(X)[0] == shadows(X)[1]
    assert group_identical(X).tolist() == [0, 1, 2, 0, 2]


@given(seed=seeds, d=st.integers(1, 99))
def test_copies_are_found_wherever_they_lie(seed, d):
    rng = np.random.default_rng(seed)
    picks = rng.integers(0, 9, 50)
    groups = group_identical(rng.normal(size=(9, d))[picks])
    assert_array_equal(groups == groups[:, None], picks == picks[:, None])


@given(seed=seeds, d=st.integers(1, 12), power=st.integers(-1070, 1000))
def test_a_length_is_the_same_beside_an_extreme_vector(seed, d, power):
    vectors = np.random.default_rng(seed).integers(-99, 99, (5, d)) * 2.0**power
    alone = [norm(vector[None])[0] for vector in vectors]
    assert_array_equal(norm(np.vstack([vectors, np.full(d, 1e200)]))[:-1], alone)
    assert_allclose(alone, [math.hypot(*vector) for vector in vectors], rtol=1e-15, atol=5e-324)


@pytest.mark.parametrize(
    ("metric", "d"), [("euclidean", 2), ("euclidean", 20), ("manhattan", 12), ("geodesic", 2)]
)
def test_memory_is_far_below_a_distance_matrix(metric, d):
    X = np.random.default_rng(0).random((10_000, d))
    tracemalloc.start()
    with threadpool_limits(1):
        nn.NeighborIndex(X, metric).query(None, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # the matrix would take 800 MB


def test_many_wide_rows_of_bits_are_not_copied_to_break_ties():
    X = np.random.default_rng(0).integers(0, 2, (17_000, 1000), np.uint8)
    index = nn.NeighborIndex(X)
    tracemalloc.start()
    rows = index.neighbors(X[:400])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(rows[:, 0], np.arange(400))
    assert peak < 8 * X.size  # the float32 table takes half of that


@pytest.mark.parametrize("d", [2, 20])
def test_threads_and_batches_change_no_bit(d):
    X = np.random.default_rng(0).random((20_000, d))
    index = nn.NeighborIndex(X[:2000], "mahalanobis")
    with threadpool_limits(2):
        together = index.query(X, 3)
    with threadpool_limits(1):
        assert_array_equal(index.query(X, 3), together)
    assert_array_equal(index.query(X[-1:], 3), [part[-1:] for part in together])


@given(seed=seeds, k=st.integers(1, 59))
def test_geodesic_matches_all_pairs_shortest_paths(seed, k):
    X, Q = np.split(np.random.default_rng(seed).random((65, 2)), [60])
    paths = shortest_path(kneighbors_graph(X, 9, mode="distance"), directed=False)
    index = nn.NeighborIndex(X, "geodesic", graph_k=9)
    distances, rows = index.query(None, k)
    assert_allclose(distances, np.sort(paths)[:, 1 : k + 1])
    assert_array_equal(rows, paths.argsort()[:, 1 : k + 1])

    entry = cdist(Q, X)
    entry[entry > np.sort(entry)[:, 8:9]] = np.inf
    assert_allclose(index.query(Q, k)[0], np.sort((entry[:, :, None] + paths).min(axis=1))[:, :k])


def test_the_index_owns_its_data_and_survives_pickling():
    X = np.array([[0.0], [1.0], [5.0]])
    index = nn.NeighborIndex(X, "geodesic", graph_k=1)
    X[:] = 0
    assert pickle.loads(pickle.dumps(index)).query([[4]], 3)[0].tolist() == [[1, 5, 6]]


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("wrap", [np.asarray, np.asfortranarray, np.float32, pd.DataFrame])
def test_changing_the_samples_later_changes_no_answer(metric, wrap):
    points = np.array([[1.0, 0], [1, 1], [0, 1]])
    X = wrap(points)
    index, model = nn.NeighborIndex(X, metric), nn.KNNClassifier(metric=metric).fit(X, [0, 1, 2])
    X[:] = points[:] = 7
    assert index.neighbors([[0, 2]], 3).tolist() == [[2, 1, 0]]
    assert model.predict([[0, 2]]).tolist() == [2]


@pytest.mark.parametrize("size", [1e-200, 1e-14, 1, 1e14, 1e200])
def test_an_angle_has_the_same_bits_beside_rows_of_any_size(size):
    X, Q = np.split(np.random.default_rng(0).normal(size=(300, 20)), [280])
    power = 2.0 ** round(math.log2(size))
    expected = nn.NeighborIndex(X, "cosine").query(Q, 3)
    X[::2] *= power
    assert_array_equal(nn.NeighborIndex(X, "cosine").query(Q * power, 3), expected)


def test_scikit_learn_is_imported_before_pykdtree():
    """On Windows, pykdtree cannot load without the OpenMP library that scikit-learn brings."""
    code = "import sys, nncourse.search.index; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert modules.index("sklearn._distributor_init") < modules.index("pykdtree.kdtree")


def test_no_queries_give_empty_answers():
    assert nn.NeighborIndex([[0], [0], [1]]).query(np.empty((0, 1)), 2)[1].shape == (0, 2)


@pytest.mark.parametrize("names", [["length", "width"], [0, 1]])
def test_columns_must_come_in_the_samples_order(names):
    table = pd.DataFrame([[0, 9], [9, 0]], columns=names)
    index = nn.NeighborIndex(table)
    tree = nn.ClusterTree(table)
    with pytest.raises(ValueError, match=f"Column 0 of x is named {names[1]!r}"):
        tree.steps(table[names[::-1]].iloc[0])
    assert tree.search(table).indices.tolist() == [[0], [1]]
    assert [s.value for s in tree.steps(table.iloc[1])] == [s.value for s in tree.steps([9, 0])]
    for ask in (index.query, index.neighbors, tree.search):
        with pytest.raises(ValueError, match=f"Column 0 of Q is named {names[1]!r}"):
            ask(table[names[::-1]])
    assert index.neighbors(table).tolist() == index.neighbors(table.values).tolist() == [[0], [1]]
    assert nn.NeighborIndex(table.values).neighbors(table).tolist() == [[0], [1]]


LINE = [[0, 1], [1, 3], [2, 5], [3, 7]]


@pytest.mark.parametrize(
    ("X", "options", "Q", "k", "message"),
    [
        ([[0, 1], [2, np.nan]], {}, None, 1, "X holds nan in row 1, column 1"),
        (LINE, {}, [[0, 0], [np.inf, 0]], 1, "Q holds inf in row 1, column 0"),
        ([[0, 1], [2, "tall"]], {}, None, 1, "'tall' in row 1, column 1"),
        ([[0], [2**60 + 1]], {}, None, 1, "row 1, column 0.*Subtract"),
        ([[1j]], {}, None, 1, "complex"),
        ([0, 1, 2], {}, None, 1, "reshape"),
        (np.empty((0, 2)), {}, None, 1, "at least one sample"),
        (LINE, {}, [[0, 0, 0]], 1, "3 features, but the samples have 2"),
        (LINE, {}, LINE, 5, "k = 5.*4 samples"),
        (LINE, {}, None, 4, "k = 4.*only 3 others"),
        (LINE, {}, None, 0, "whole number"),
        (LINE, {}, None, 1.5, "whole number"),
        (LINE, {"metric": "euclid"}, None, 1, "Choose one of: euclidean"),
        (LINE, {"metric": "minkowski", "p": 0.5}, None, 1, "p must be 1 or more"),
        (LINE, {"p": 1}, None, 1, 'needs metric="minkowski"'),
        (LINE, {"covariance": np.eye(2)}, None, 1, 'needs metric="mahalanobis"'),
        (LINE, {"metric": "cosine"}, [[1, 1], [0, 0]], 1, "Row 1 of Q is a zero vector"),
        (LINE, {"metric": "mahalanobis"}, None, 1, r"singular.*columns \[0, 1\]"),
        (LINE[:2], {"metric": "mahalanobis"}, None, 1, "N = 2 and d = 2.*is singular"),
        ([[0, 0.1], [1, 0.1], [5, 0.1]], {"metric": "mahalanobis"}, None, 1, "column 1 does not"),
        (LINE, {"metric": "mahalanobis", "covariance": np.eye(3)}, None, 1, "2 by 2"),
        ([[0], [0], [1], [8], [9]], {"metric": "geodesic", "graph_k": 1}, None, 1, "row 3. Raise"),
        ([[-1e308], [1e308]], {}, None, 1, "largest float"),
    ],
)
def test_bad_input_names_its_cause(X, options, Q, k, message):
    with pytest.raises(ValueError, match=message):
        nn.NeighborIndex(X, **options).query(Q, k)
