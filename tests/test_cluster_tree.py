import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

import nncourse as nn
from nncourse.search import branch_and_bound
from nncourse.search.branch_and_bound import RULES
from nncourse.search.metrics import Metric

each_rule = pytest.mark.parametrize("rules", RULES)
seeds = st.integers(0, 2**32 - 1)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def assert_same_as_index(X, Q, k, tree_options, **metric):
    found = nn.ClusterTree(X, **tree_options, **metric).search(Q, k)
    distances, rows = nn.NeighborIndex(X, **metric).query(Q, k)
    assert_array_equal(found.indices, rows)
    assert_array_equal(found.distances, distances)
    return found


def all_nodes(node):
    return [node] + [below for child in node.children for below in all_nodes(child)]


@given(
    seed=seeds,
    n=st.integers(1, 60),
    d=st.integers(1, 9),
    branching=st.integers(2, 5),
    levels=st.sampled_from([None, 0, 1, 2, 3, 50]),
    rules=st.sampled_from(RULES),
    p=st.sampled_from([1, 2, 3, 1000, np.inf]),
    unit=st.sampled_from([1, 0.1, 1e-200, 5e-324, 1e300]),
)
def test_ties_and_copies_on_a_grid(seed, n, d, branching, levels, rules, p, unit):
    rng = np.random.default_rng(seed)
    X, Q = rng.integers(-3, 4, (n, d)) * unit, rng.integers(-4, 5, (9, d)) * unit
    options = {"branching": branching, "levels": levels, "rules": rules}
    assert_same_as_index(X, Q, int(rng.integers(1, n + 1)), options, metric="minkowski", p=p)


def on_a_line():
    """Here the triangle inequality is an equality, and every query lies between two samples."""
    X = np.random.default_rng(0).permutation(300)[:, None] * np.array([3.0, 4.0])
    return X, X + [1.5, 2]


@each_rule
@pytest.mark.parametrize("origin", [0, 1e9, 1e15])
def test_collinear_ties(rules, origin):
    X, Q = on_a_line()
    assert_same_as_index(X + origin, Q + origin, 1, {"rules": rules, "levels": 4})


def test_collinear_ties_need_the_allowance_for_rounding(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "ROUNDING", 0)
    with pytest.raises(AssertionError):
        assert_same_as_index(*on_a_line(), 1, {"levels": 4})


AWKWARD = {
    "one sample": np.array([[2.0, 3.0]]),
    "identical": np.ones((100_000, 2)),
    "unsigned": np.random.default_rng(0).integers(0, 256, (300, 2), dtype=np.uint8),
    "geometric": 2.0 ** np.arange(-500, 500)[:, None],
    "outlier": np.vstack([normal(300, 2) * 1e-150, [[1e150, 0]]]),
    "heavy tails": np.random.default_rng(0).standard_cauchy((500, 3)) ** 3,
    "near the largest float": np.random.default_rng(0).uniform(-1, 1, (400, 2)) * 1.7e308,
}


@each_rule
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("X", AWKWARD.values(), ids=AWKWARD)
def test_awkward_data(X, rules):
    assert_same_as_index(X, X[:: 1 + len(X) // 40], min(3, len(X)), {"rules": rules})


@each_rule
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "mahalanobis"])
def test_leave_one_out_in_every_metric(metric, rules):
    X = normal(300, 3).round() @ [[1, 1, 0], [1, 1.001, 0], [0, 0, 50]]
    assert_same_as_index(X, None, 4, {"rules": rules, "levels": 3}, metric=metric)


@each_rule
def test_leaves_larger_than_one_piece(rules):
    assert_same_as_index(normal(2500, 2), normal(30, 2, seed=1), 3, {"rules": rules, "levels": 1})


def test_nodes_hold_what_the_lecture_says():
    X = normal(500, 3)
    tree = nn.ClusterTree(X, branching=3, levels=3)
    assert sorted(tree.root.rows) == list(range(500))
    assert len(all_nodes(tree.root)) == 1 + 3 + 9 + 27
    for node in all_nodes(tree.root):
        assert_allclose(node.center, X[node.rows].mean(axis=0), atol=1e-12)
        assert_allclose(node.to_center, cdist(X[node.rows], [node.center])[:, 0])
        assert node.radius == node.to_center.max()
        if node.children:
            assert sorted(np.concatenate([c.rows for c in node.children])) == sorted(node.rows)


def lecture_count(x, X, root, k):
    """The number of distances that the lecture's recursion computes, one at a time."""
    best, measured = [np.inf] * k, []

    def distance(point):
        measured.append(point)
        return np.linalg.norm(x - point)

    def visit(node, to_center):
        if best[-1] + node.radius < to_center:
            return
        for known, _, child in sorted((distance(c.center), c.number, c) for c in node.children):
            visit(child, known)
        for row, stored in [] if node.children else zip(node.rows, node.to_center):
            if not best[-1] + stored < to_center:
                best[:] = sorted([*best, distance(X[row])])[:k]

    visit(root, 0)
    return len(measured)


@pytest.mark.parametrize(("k", "levels"), [(1, 3), (5, None), (2, 0)])
def test_a_batch_takes_the_steps_of_the_plain_recursion(k, levels):
    X, Q = normal(400, 2), normal(40, 2, seed=1)
    tree = nn.ClusterTree(X, levels=levels, rules="lecture")
    expected = [lecture_count(x, X, tree.root, k) for x in Q]
    assert tree.search(Q, k).distance_counts.tolist() == expected


@each_rule
def test_every_computed_distance_is_counted(rules, monkeypatch):
    tree, computed = nn.ClusterTree(normal(500, 4), rules=rules), []
    between = Metric.between

    def counting(self, A, B):
        computed.append(between(self, A, B))
        return computed[-1]

    monkeypatch.setattr(Metric, "between", counting)
    counts = tree.search(normal(50, 4, seed=1), k=3).distance_counts
    assert counts.sum() == sum(distances.size for distances in computed)


@pytest.mark.parametrize(
    ("rules", "levels", "low", "high"),
    [("lecture", 3, 59, 64), ("two-sided", 3, 44, 48), ("all", 3, 23, 28), ("all", 2, 14, 17)],
)
def test_the_papers_experiment(rules, levels, low, high):
    data = [normal(2, 1000, 2, seed=seed) for seed in range(8)]
    counts = [nn.ClusterTree(X, 3, levels, rules).search(Q).distance_counts for X, Q in data]
    assert low <= np.mean(counts) <= high


@each_rule
def test_steps_account_for_every_sample_once(rules):
    X, Q = normal(300, 2), normal(10, 2, seed=1)
    tree = nn.ClusterTree(X, rules=rules)
    for x, distances, _, count in zip(Q, *tree.search(Q, k=2)):
        steps, true, seen = tree.steps(x, k=2), cdist([x], X)[0], []
        for action, subject, value, B in steps:
            if action in ("rule 1", "rule 2"):
                rows = subject.rows if action == "rule 1" else [subject]
                assert B < value <= true[rows].min()
                seen.extend(rows)
            elif action == "sample":
                assert value == pytest.approx(true[subject])
                seen.append(subject)
        assert sorted(seen) == list(range(300))
        assert sum(step.action in ("center", "sample") for step in steps) == count
        assert distances[-1] == steps[-1].B


def test_steps_name_rows_of_the_input_when_rows_repeat():
    steps = nn.ClusterTree([[0], [0], [0], [7]], levels=0).steps([7])
    assert {step.subject for step in steps if step.action == "sample"} == {0, 3}


def test_the_tree_keeps_its_own_copy_and_survives_pickling():
    X = normal(100, 2)
    tree, Q = nn.ClusterTree(X), X.copy()
    X[:] = 0
    assert pickle.loads(pickle.dumps(tree)).search(Q).indices[:, 0].tolist() == list(range(100))


def test_no_queries():
    found = nn.ClusterTree(normal(50, 2)).search(np.empty((0, 2)), k=3)
    assert [part.shape for part in found] == [(0, 3), (0, 3), (0,)]


def test_memory_does_not_grow_with_samples_times_queries():
    X, Q = normal(2, 20_000, 2)
    tracemalloc.start()
    nn.ClusterTree(X).search(Q)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # the table of all distances would take 3,200 MB


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "cosine"}, "triangle inequality.*length 1"),
        ({"metric": "sqeuclidean"}, "triangle inequality.*same neighbors"),
        ({"metric": "minkowski", "p": 0.5}, "triangle inequality"),
        ({"metric": "geodesic"}, "Use NeighborIndex"),
        ({"metric": "taxi"}, "not one of: euclidean"),
        ({"rules": "some"}, "lecture, two-sided, all"),
        ({"branching": 1}, "branching must be a whole number, 2 or more"),
        ({"levels": 2.5}, "levels must be a whole number"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        nn.ClusterTree(normal(10, 2), **options)


@pytest.mark.parametrize(
    ("Q", "k", "message"),
    [
        ([[0, np.nan]], 1, "row 0, column 1"),
        ([[0, 0, 0]], 1, "3 features"),
        ([[0, 0]], 11, "k = 11"),
        (None, 10, "only 9 others"),
        ([[0, 0], [1.7e308, 1.7e308]], 1, "query 1 is above 1.8e308"),
    ],
)
def test_bad_queries(Q, k, message):
    with pytest.raises(ValueError, match=message):
        nn.ClusterTree(normal(10, 2), levels=1).search(Q, k)


def test_one_far_outlier_does_not_spoil_the_pruning():
    X, Q = normal(20_000, 2), normal(300, 2, seed=1)
    clean, spoiled = (nn.ClusterTree(S).search(Q) for S in (X, np.vstack([X, [[1e15, 0]]])))
    assert spoiled.distance_counts.mean() < 1.3 * clean.distance_counts.mean()


def test_many_branches():
    X = normal(900, 2).round(1)
    assert_same_as_index(X, X[:50] + 0.05, 3, {"branching": 20, "levels": 2})


@given(seed=seeds, n=st.integers(1, 24))
def test_ranks_equal_those_of_a_stable_sort(seed, n):
    values = np.random.default_rng(seed).integers(0, 4, (n, 6)).astype(float)
    assert_array_equal(branch_and_bound.ranks(values) + 1, rankdata(values, "ordinal", axis=0))


def random_groups(rows, rng):
    if len(rows) < 2 or rng.random() < 0.25:
        return rows
    cuts = np.unique(rng.integers(1, len(rows), 3))
    return [random_groups(part.tolist(), rng) for part in np.split(np.array(rows), cuts)]


@each_rule
@pytest.mark.parametrize("seed", range(8))
def test_any_given_groups_give_the_exact_answers(seed, rules):
    rng = np.random.default_rng(seed)
    X, Q = rng.integers(0, 4, (2, 25, 2))  # with ties, and identical rows in different groups
    order = rng.permutation(25).tolist()
    groups = [random_groups(order[:15], rng), [random_groups(order[15:], rng)]]
    for queries in (Q, None):
        assert_same_as_index(X, queries, 3, {"groups": groups, "rules": rules})


def test_given_groups_are_the_nodes():
    X = [[0], [0], [3], [10], [20], [24]]
    tree = nn.ClusterTree(X, groups=[[2, 0, 1], [[3], [4, 5]]], rules="lecture")
    nodes = sorted(all_nodes(tree.root), key=lambda node: node.number)[1:]
    assert [node.rows.tolist() for node in nodes] == [[2, 0, 1], [3, 4, 5], [3], [4, 5]]
    assert_allclose([[*n.center, n.radius] for n in nodes], [[1, 2], [18, 8], [10, 0], [22, 2]])
    assert tree.search([[11]]).distance_counts.tolist() == [5]
    by_label = nn.ClusterTree(X, groups=list("bbbaab")).root.children
    assert [node.rows.tolist() for node in by_label] == [[0, 1, 2, 5], [3, 4]]


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([[1, 2], [3]], "sample 0 in 0 places"),
        ([[0, 1], [1, 2]], "sample 1 in 2 places"),
        ([[0, 1], [2, 3]], "holds 3, but the samples are numbered from 0 to 2"),
        ([[0, 1, 2], []], "none may be empty"),
        ([0, [1, 2]], "either sample numbers or smaller groups"),
        ([[0.5, 1], [2]], "either sample numbers or smaller groups"),
        (2, "either sample numbers or smaller groups"),
    ],
)
def test_faulty_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        nn.ClusterTree([[0], [1], [2]], groups=groups)
