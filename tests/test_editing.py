from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

import nncourse as nn
from nncourse import datasets, editing, prototypes
from nncourse._support import progress_bar
from nncourse._support.blocks import row_blocks
from nncourse._support.splits import shuffled_by_class
from nncourse.prototypes import Samples

EDITORS = [nn.holdout_edit, nn.wilson_edit, nn.multi_edit]
each_editor = pytest.mark.parametrize("edit", EDITORS)
each_method = pytest.mark.parametrize(
    "select", [*EDITORS, nn.hart_condense, nn.gates_reduce, nn.fast_condense]
)


def tied_data(seed, n=300, d=2):
    """Three classes on a small grid, full of repeated rows and equal distances."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 9, (n, d))
    return X, np.where(rng.random(n) < 0.2, rng.integers(0, 3, n), X[:, 0] // 3)


def outvotes(X, y, row, voters, k, metric="euclidean"):
    distances = cdist(X[[row]], X[voters], metric)[0]
    votes = Counter(y[voters[np.argsort(distances, kind="stable")[:k]]])
    return max(votes, key=votes.get) != y[row]


def test_wilson_on_iris():
    dropped = np.setdiff1d(range(150), nn.wilson_edit(*load_iris(return_X_y=True)))
    assert dropped.tolist() == [70, 72, 83, 106, 119, 133]


@pytest.mark.parametrize(("n", "d", "c", "k"), [(2000, 2, 2, 3), (600, 20, 2, 5), (500, 3, 4, 1)])
def test_wilson_agrees_with_imbalanced_learn(n, d, c, k):
    from imblearn.under_sampling import EditedNearestNeighbours

    rng = np.random.default_rng(n)
    y = rng.integers(0, c, n)
    X = rng.normal(size=(n, d)) + y[:, None] / 2
    peer = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_neighbors=k)
    peer.fit_resample(X, y)
    assert nn.wilson_edit(X, y, k).tolist() == sorted(peer.sample_indices_)


@pytest.mark.parametrize("k", [1, 2, 3, 6])
@pytest.mark.parametrize(("ours", "scipys"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_wilson_is_the_plain_loop(k, ours, scipys, monkeypatch):
    monkeypatch.setattr(progress_bar, "row_blocks", lambda n, size: row_blocks(n, 1, 70))
    X, y = tied_data(k)
    rows = np.arange(len(X))
    expected = [i for i in rows if not outvotes(X, y, i, np.delete(rows, i), k, scipys)]
    assert nn.wilson_edit(X, y, k, metric=ours).tolist() == expected


@pytest.mark.parametrize(("k", "share"), [(1, 0.5), (4, 0.2), (3, 0.9)])
def test_holdout_is_the_plain_loop(k, share):
    X, y = tied_data(k)
    reference, test = editing.holdout_split(y, share, random_state=5)
    assert sorted([*reference, *test]) == list(range(len(X)))
    assert np.abs(np.bincount(y[test]) - share * np.bincount(y)).max() <= 1
    expected = [i for i in test if not outvotes(X, y, i, reference, k)]
    assert nn.holdout_edit(X, y, k, test_share=share, random_state=5).tolist() == expected
    assert nn.holdout_edit(X, y, k, test_rows=test[::-1].tolist()).tolist() == expected


@pytest.mark.parametrize(
    ("problem", "k", "limit"),
    [
        (nn.distributions.Triangular(), 1, np.pi / 4 - 0.5),
        (nn.distributions.Triangular(), 3, 0.274639),
        (nn.distributions.Gaussians([[-1], [1]]), 1, 0.180524),
        (nn.distributions.Gaussians([[-1], [1]]), 3, 0.172809),
    ],
)
def test_holdout_error_meets_its_formula(problem, k, limit):
    assert problem.expect(nn.bounds.holdout_risk, k=k) == pytest.approx(limit, abs=1e-6)
    X, y = problem.sample(300_000)
    kept = nn.holdout_edit(X, y, k, test_share=0.05)
    assert true_error(problem, X[kept], y[kept]) == pytest.approx(limit, abs=0.004)


def test_halves_fall_short_of_the_formula():
    problem = nn.distributions.Triangular()
    X, y = problem.sample(200_000)
    kept = nn.holdout_edit(X, y)
    assert true_error(problem, X[kept], y[kept]) == pytest.approx(0.292, abs=0.003)


def true_error(problem, X, y):
    Q = problem.sample(100_000, random_state=1)[0]
    decisions = nn.KNNClassifier().fit(X, y).predict(Q)
    return 1 - problem.posterior(Q)[np.arange(len(Q)), decisions].mean()


@pytest.mark.parametrize("listed", [2, prototypes.LISTED])
@pytest.mark.parametrize(("n_blocks", "patience"), [(3, 5), (5, 2)])
def test_multi_edit_is_the_plain_loop(listed, n_blocks, patience, monkeypatch):
    monkeypatch.setattr(prototypes, "LISTED", listed)
    X, y = tied_data(n_blocks)
    rng, kept, history = np.random.default_rng(7), np.arange(len(X)), []
    while history[-patience:] != [[]] * patience:
        deck = kept[shuffled_by_class(y[kept], rng)]
        blocks = [np.sort(deck[b::n_blocks]) for b in range(n_blocks)]
        pairs = zip(blocks, blocks[1:] + blocks[:1])
        history.append(sorted(i for own, to in pairs for i in own if outvotes(X, y, i, to, 1)))
        kept = np.setdiff1d(kept, history[-1])
    passes = editing.multi_edit_passes(Samples(X, y), n_blocks, patience, 7)
    assert [dropped.tolist() for dropped in passes] == history
    assert np.array_equal(nn.multi_edit(X, y, n_blocks, patience=patience, random_state=7), kept)


@each_editor
def test_a_lost_class_is_named(edit):
    X = np.append(np.arange(30.0), 14.5)[:, None]
    with pytest.warns(editing.LostClassWarning, match="every sample of class '稀有'") as caught:
        assert 30 not in edit(X, ["常见"] * 30 + ["稀有"])
    assert caught[0].filename == __file__


@each_editor
def test_leaving_nothing_is_an_error(edit):
    with pytest.raises(ValueError, match="none of the 12 samples"):
        edit(np.arange(12.0)[:, None], np.arange(12))


@each_method
@pytest.mark.filterwarnings("error")
def test_names_containers_and_scale_change_nothing(select):
    X, y = datasets.moons(150)
    X = np.round(X * 2**20)
    kept, untouched = select(X, y), X.copy()
    assert kept.dtype.kind == "i" and np.all(np.diff(kept) > 0)
    backwards = np.arange(150)[::-1]
    renamed = pd.Series(np.where(y == "A", "乙", "丙"), backwards)
    assert np.array_equal(select(pd.DataFrame(X, backwards), renamed), kept)
    assert np.array_equal(select(X.tolist(), (y == "A").tolist()), kept)
    for moved in [X + 1e9, X * 2.0**900, X * 2.0**-900, (X - X.min()).astype(np.uint32)]:
        assert np.array_equal(select(moved, y), kept)
    assert np.array_equal(X, untouched)


@each_method
def test_bad_input_is_named(select):
    X, y = datasets.moons(20)
    with pytest.raises(ValueError, match="each of the 20 samples"):
        select(X, y[1:])
    with pytest.raises(ValueError, match="Unknown metric"):
        select(X, y, metric="nearest")
    X[17] = 0
    with pytest.raises(ValueError, match="Row 17 of X is a zero vector"):
        select(X, y, metric="cosine")
    X[17, 1] = np.nan
    with pytest.raises(ValueError, match="row 17, column 1"):
        select(X, y)


@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        (nn.wilson_edit, {"k": 20}, "only 19 others"),
        (nn.holdout_edit, {"k": 11}, r"reference part has \(10\)"),
        (nn.holdout_edit, {"test_share": 1}, "between 0 and 1"),
        (nn.holdout_edit, {"test_share": 0.01}, "one part empty"),
        (nn.holdout_edit, {"test_rows": range(20)}, r"reference part has \(0\)"),
        *[
            (nn.holdout_edit, {"test_rows": rows}, "row numbers from 0 to 19")
            for rows in ([], [20], [-1], [0.5], [True] * 20)
        ],
        (nn.multi_edit, {"n_blocks": 2}, "3 or more"),
        (nn.multi_edit, {"n_blocks": 21}, "N = 20"),
        (nn.multi_edit, {"patience": 0}, "patience"),
    ],
)
def test_bad_options_are_named(edit, options, message):
    with pytest.raises(ValueError, match=message):
        edit(*datasets.moons(20), **options)
