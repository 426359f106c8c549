"""CellIndex: the approximate search of chapter 11, which looks only in the nearest cells."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.blocks import row_blocks
from nncourse._support.checks import (
    as_count,
    as_neighbor_count,
    as_queries,
    as_samples,
    column_names,
)
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search._fast.exact import in_order
from nncourse.search.copies import Copies
from nncourse.search.hierarchy import means
from nncourse.search.index import NeighborIndex
from nncourse.search.norms import norm, unit_of

SAMPLES_PER_CENTER = 40  # enough for k-means to place the centers roughly, and no more is needed
LARGEST_TABLE = 2**24  # scores held at once


class CellIndex:
    """Approximate Euclidean search: it may miss a neighbor that lies in a cell it does not probe.

    Parameters
    ----------
    X : array of shape (N, d)
        The samples. The index keeps its own copy.
    n_cells : int, optional
        The most cells that k-means may make; about √N if not given.
    random_state : int or None
        Seeds k-means.

    Attributes
    ----------
    centers : array of shape (n_cells, d)
    cell_of : array of shape (N,)
        The cell of each sample, which is that of its nearest center.

    Examples
    --------
    >>> index = CellIndex([[0], [1], [2], [7], [11], [12]], n_cells=2)
    >>> index.query([[5]], k=1, probes=1), index.query([[5]], k=1, probes=2)
    ((array([[3.]]), array([[2]])), (array([[2.]]), array([[3]])))
    """

    def __init__(self, X: ArrayLike, n_cells: int | None = None, random_state: int | None = 0):
        self.X, self._columns = as_samples(X).copy(), column_names(X)
        n_cells = round(len(self.X) ** 0.5) if n_cells is None else as_count(n_cells, "n_cells")
        centers = _k_means(self.X, n_cells, random_state)
        nearest = NeighborIndex(centers).neighbors(self.X)[:, 0]
        used, self.cell_of = np.unique(nearest, return_inverse=True)
        self.centers, self.n_cells = centers[used], len(used)
        self._centers, unit = NeighborIndex(self.centers), unit_of(self.X)
        self._cells = [
            Cell(self.X, np.flatnonzero(self.cell_of == number), center, unit)
            for number, center in enumerate(self.centers)
        ]

    def query(self, Q: ArrayLike, k: int = 1, probes: int = 8) -> Neighbors:
        """Distances and rows of the k nearest samples in each query's `probes` nearest cells.

        More cells are probed where those hold fewer than k samples. With all, the answer is exact.
        Otherwise rounding decides between samples that tie for the k-th place.
        """
        Q, k = as_queries(Q, self.X.shape[1], self._columns), as_neighbor_count(k, len(self.X))
        if as_count(probes, "probes") >= self.n_cells:
            return self._exact.query(Q, k)
        rows, is_short = np.empty((len(Q), k), np.intp), np.empty(len(Q), bool)
        widest = max(k * probes, *(len(cell.rows) for cell in self._cells))
        for block in row_blocks(len(Q), widest, LARGEST_TABLE):
            rows[block], is_short[block] = self._probe(Q[block], k, probes)
        if is_short.any():
            rows[is_short] = self.query(Q[is_short], k, 2 * probes)[1]
        return self._measured(Q, rows)

    def nearest_cells(self, Q: ArrayLike, probes: int) -> Integers:
        """The cells whose centers are nearest to each query, shape (len(Q), probes)."""
        return self._centers.neighbors(Q, probes)

    def _probe(self, Q: Floats, k: int, probes: int) -> tuple[Integers, np.ndarray]:
        """The best k rows of each query's cells, and True for a query that found fewer."""
        probed = self.nearest_cells(Q, probes)
        scores = np.full((len(Q), probes, k), np.inf, np.float32)
        rows = np.zeros((len(Q), probes, k), np.intp)
        for number in np.unique(probed):  # one matrix product serves all who probe this cell
            queries, turns = np.nonzero(probed == number)
            cell = self._cells[number]
            found = queries, turns, slice(len(cell.rows))
            scores[found], rows[found] = cell.best(Q[queries], k)
        scores, places = _least(scores.reshape(len(Q), -1), k)
        return np.take_along_axis(rows.reshape(len(Q), -1), places, 1), ~np.isfinite(scores).all(1)

    def _measured(self, Q: Floats, rows: Integers) -> Neighbors:
        """The true distances to these rows, and the rows, nearest first."""
        distances = np.empty(rows.shape)
        for block in row_blocks(len(Q), rows.shape[1] * Q.shape[1], 2**15):
            distances[block] = norm(self.X[rows[block]] - Q[block, None])
        return in_order(distances, rows)

    @cached_property
    def _exact(self) -> NeighborIndex:
        return NeighborIndex(self.X)


class Cell:
    """The samples of one cell. Taken from its center, they lose little in single precision."""

    def __init__(self, X: Floats, rows: Integers, center: Floats, unit: float):
        self.rows, self.center, self.unit = rows, center, unit
        self.points = self._offsets(X[rows])
        self.squares = np.vecdot(self.points, self.points)

    def _offsets(self, X: Floats) -> np.ndarray:
        return ((X - self.center) / self.unit).astype(np.float32)

    @np.errstate(over="ignore", invalid="ignore")  # a query that far away counts as short
    def best(self, Q: Floats, k: int) -> tuple[np.ndarray, Integers]:
        """Squared distances and rows of the k nearest, by ‖x − q‖² = ‖x‖² − 2xᵀq + ‖q‖²."""
        offsets = self._offsets(Q)
        scores = (-2 * offsets) @ self.points.T
        scores += self.squares
        scores, places = _least(scores, min(k, len(self.rows)))
        return scores + np.vecdot(offsets, offsets)[:, None], self.rows[places]


def _least(scores: np.ndarray, k: int) -> tuple[np.ndarray, Integers]:
    """The k least scores of each row, in any order, and their places."""
    places = scores.argpartition(k - 1, axis=1)[:, :k]
    return scores[np.arange(len(scores))[:, None], places], places


def _k_means(X: Floats, n_cells: int, random_state: int | None) -> Floats:
    """Centers from ten rounds of k-means on some of the distinct samples.

    The exact search settles ties by row number, so every machine finds the same centers.
    """
    distinct = np.random.default_rng(random_state).permutation(Copies(X).first)
    some = X[distinct[: SAMPLES_PER_CENTER * n_cells]]
    centers = some[:n_cells]
    for _ in range(10):
        nearest = NeighborIndex(centers).neighbors(some)[:, 0]
        centers = means(some, np.unique(nearest, return_inverse=True)[1])
    return centers
