import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import nncourse as nn
from nncourse.search import approximate

rng = np.random.default_rng(0)
X, Q = rng.normal(size=(300, 5)), rng.normal(size=(40, 5))


@pytest.mark.parametrize("probes", [1, 3, 9])
@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-120, 0), (1e120, 0), (1, 1e9)])
def test_a_query_gets_the_best_of_its_nearest_cells(probes, scale, offset, monkeypatch):
    monkeypatch.setattr(approximate, "LARGEST_TABLE", 500)  # several blocks
    samples, queries = scale * X + offset, scale * Q + offset
    index = nn.CellIndex(samples, n_cells=10)
    cells = cdist(samples, index.centers).argmin(axis=1)
    distances, rows = index.query(queries, k=3, probes=probes)
    assert index.n_cells == 10 and np.array_equal(index.cell_of, cells)
    for x, found, lengths in zip(queries, rows, distances):
        table = cdist([x], samples)[0]
        table[~np.isin(cells, cdist([x], index.centers)[0].argsort()[:probes])] = np.inf
        assert found.tolist() == table.argsort()[:3].tolist()
        assert np.allclose(lengths, table[found], rtol=1e-12, atol=0)


@pytest.mark.parametrize("probes", [17, 1000])
def test_all_cells_give_the_exact_answer_with_ties_in_row_order(probes):
    samples, queries = X.round(), Q.round()
    rows = nn.CellIndex(samples).query(queries, 20, probes)[1]
    assert np.array_equal(rows, cdist(queries, samples).argsort(kind="stable")[:, :20])


@pytest.mark.parametrize("k", [1, 25, 300])
def test_k_different_rows_come_back_from_small_cells_and_far_queries(k):
    queries = np.vstack([Q, 1e60 * Q[:2]])
    distances, rows = nn.CellIndex(X, n_cells=100).query(queries, k, probes=1)
    assert all(len(set(found)) == k for found in rows.tolist())
    assert np.allclose(distances, np.take_along_axis(cdist(queries, X), rows, axis=1))
    assert np.all(np.diff(distances) >= 0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("samples", [[[1, 2]], [[0, 0]] * 50, [[0, 0], [5, 5]] * 50])
def test_few_distinct_samples_make_few_cells(samples):
    index = nn.CellIndex(samples, n_cells=7)
    assert index.n_cells == len(np.unique(samples, axis=0))
    assert index.query([samples[-1]], probes=1)[0].tolist() == [[0]]


def test_recall_on_real_patches_rises_to_nearly_one():
    patches = nn.datasets.photo_patches(3100, size=8)[0]
    samples, queries = patches[100:], patches[:100]
    limit, index = np.sort(cdist(queries, samples))[:, 9:10] * (1 + 1e-9), nn.CellIndex(samples)
    recalls = [np.mean(index.query(queries, 10, probes)[0] <= limit) for probes in (1, 2, 8)]
    assert recalls[0] < recalls[1] < recalls[2] and recalls[2] > 0.98


def test_the_index_keeps_its_own_copy_and_takes_no_queries():
    samples = X.copy()
    index = nn.CellIndex(samples)
    samples[:] = 0
    assert index.query(X[:5])[1].ravel().tolist() == [0, 1, 2, 3, 4]
    assert index.query(X[:0], k=2)[1].shape == (0, 2)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: nn.CellIndex(X, n_cells=0), "n_cells must be"),
        (lambda: nn.CellIndex(X).query(Q, probes=0), "probes must be"),
        (lambda: nn.CellIndex(X).query(Q, k=301), "more neighbors"),
        (lambda: nn.CellIndex(X).query(Q[:, :2]), "2 features"),
        (lambda: nn.CellIndex(X).query(Q * np.nan), "row 0, column 0"),
        (lambda: nn.CellIndex(named("abcde")).query(named("edcba")), "column"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def named(columns):
    return pd.DataFrame(X, columns=list(columns))
