"""Fast ways to draw up a shortlist of neighbors, under the Minkowski distance with p = 1, 2 or ∞.

Coordinates arrive scaled: the samples' reach from `SMALL` to `LARGE`, the queries' below `FAR`.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import sklearn  # noqa: F401  (on Windows, it loads the OpenMP library that pykdtree needs)
from pykdtree import kdtree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from threadpoolctl import ThreadpoolController

from nncourse._support.blocks import BLOCK_SIZE, on_one_thread
from nncourse._support.types import Floats, Integers
from nncourse.search._fast.cells import Cells
from nncourse.search._fast.selection import PANEL, Selection
from nncourse.search._fast.spatial import shadows, spatial_order
from nncourse.search.norms import unit_of

SMALL, LARGE, FAR = 2.0**-20, 2.0**30, 2.0**50
OPENMP = ThreadpoolController().select(user_api="openmp")


class Shortlist(NamedTuple):
    low: Floats
    high: Floats
    rows: Integers


class Engine:
    """An engine may round. It promises only the bounds of its shortlist."""

    batch: int  # the number of queries at a time on which it works best

    def length_for(self, k: int) -> int:
        """The length of list that settles most searches for k neighbors."""
        return k + 1

    def shortlist(self, Q: Floats, k: int, m: int) -> Shortlist:
        """For each query, m rows with ascending lower bounds, and upper bounds for the first k.

        No row off the list is nearer than the last lower bound. Past the k-th place, rows that
        share that bound may be mere padding.
        """
        raise NotImplementedError


class Tree(Engine):
    """A k-d tree. pykdtree's is twice as fast as SciPy's, but only for p = 2 and short lists."""

    def __init__(self, X: Floats, p: float, is_short: bool):
        self.arguments, self.p, self.batch = (X, p, is_short), p, max(2**13 // X.shape[1], 800)
        self.order = spatial_order(X)
        points = X.take(self.order, 0)
        if p == 2 and is_short and not _has_crowd(X):
            self.tree = kdtree.KDTree(points, 16 if X.shape[1] < 5 else 32)
        else:
            self.tree = KDTree(points, 24, balanced_tree=False, compact_nodes=False)

    def __reduce__(self) -> tuple[type, tuple[Floats, float, bool]]:
        return Tree, self.arguments  # pykdtree's cannot be pickled, so rebuild it

    def shortlist(self, Q: Floats, k: int, m: int) -> Shortlist:
        if isinstance(self.tree, KDTree):
            distances, places = self.tree.query(Q, m, p=self.p)
        else:  # the caller shares out the threads
            distances, places = on_one_thread(lambda: self.tree.query(Q, m), OPENMP)
        underflow = 1e-150 if self.p == 2 else 1e-300  # a shorter one may vanish when squared
        return within(1e-10, underflow, distances, self.order.take(places))


class Scan(Engine):
    """Scores each query against its own cell, then against the cells that might hold better.

    Here a score is a distance from SciPy's compiled loop, rounded to float32.
    """

    rounding = 2.0**-22  # the share by which keeping a score may change it
    entry_cost = 2**12  # scanning this many coordinates takes ten times as long as one list entry

    def __init__(self, X: Floats, p: float, cells: Cells | None):
        self.X, self.p, self.cells, (n, d) = X, p, cells, X.shape
        self.members = cells.members(X) if cells else {0: np.arange(n)}
        self.batch = min(
            4096 if cells else max(PANEL // max(n, 512), int(40 * d**0.5), 256), 2**31 // n
        )

    def length_for(self, k: int) -> int:
        spare = 0 if self.cells else min(self.X.size // self.entry_cost, 150)  # may save a rescan
        return k + 3 + self.X.shape[1] // 128 + spare  # more features blur the order more

    def shortlist(self, Q: Floats, k: int, m: int) -> Shortlist:
        selection = Selection(len(Q), k, m, len(self.X))
        if self.cells is None:
            self._scan(0, Q, selection, np.arange(len(Q)))
        else:  # BLAS's threads would mostly wait for each other on such small products
            on_one_thread(partial(self._scan_cells, self.cells, Q, selection))
        return self._bounds(*selection.best(), k)

    def _scan_cells(self, cells: Cells, Q: Floats, selection: Selection) -> None:
        homes, gaps = cells.gaps(Q)
        floors = self._score_at(np.maximum(gaps.T, 0, order="C"))
        for at_home in (True, False):
            for cell in self.members:
                wanted = ((homes == cell) == at_home) & (floors[cell] < selection.bars)
                if (queries := wanted.nonzero()[0]).size:
                    self._scan(cell, Q.take(queries, 0), selection, queries)
            if at_home:
                selection.best()  # lowers the bars

    def _score_at(self, distances: Floats) -> Floats:
        return distances

    def _scan(self, cell: int, Q: Floats, selection: Selection, queries: Integers) -> None:
        X = self.X.take(self.members[cell], 0) if self.cells else self.X
        selection.scan(
            lambda part, out: np.copyto(out, cdist(X[part], Q, "minkowski", p=self.p)),
            self.members[cell],
            queries,
        )

    def _bounds(self, scores: Floats, rows: Integers, k: int) -> Shortlist:
        return within(self.rounding, 1e-37, scores, rows)


class ProductScan(Scan):
    """‖q − x‖²/2 = ‖q‖²/2 − q·x + ‖x‖²/2 as one matrix product, by default in float32.

    A sum of d terms is off by at most about d·ε/2 times the sum of their sizes. With the rounding
    of the squared norms, that makes 1.5d·ε(‖q‖² + ‖x‖²). Shrinking both norms by that share makes
    each score a lower bound. It is tight only near the origin, so each cell has one.
    """

    entry_cost = 2**17

    def __init__(self, X: Floats, p: float, cells: Cells | None, dtype: type = np.float32):
        super().__init__(X, p, cells)
        self.error = 1.6 * (X.shape[1] + 8) * float(np.finfo(dtype).eps)  # 8 for the inputs
        self.squares, self.tables = np.empty(len(X)), {}
        free = np.empty((len(X), X.shape[1] + 2), dtype)
        for cell, rows in self.members.items():
            points = X.take(rows, 0) if cells else X
            table, free = free[: len(rows)], free[len(rows) :]
            origin = _middle(points)
            squares = self.squares[rows] = _subtract(points, origin, table)
            table[:, -2], table[:, -1] = 1, (1 - self.error) / 2 * squares
            self.tables[cell] = origin, table

    def _score_at(self, distances: Floats) -> Floats:
        return distances**2 / 2

    def _factors(self, cell: int, Q: Floats) -> tuple[np.ndarray, np.ndarray]:
        """A row for each of the cell's samples, and one for each query."""
        origin, table = self.tables[cell]
        asked = np.empty((len(Q), table.shape[1]), table.dtype)
        asked[:, -2], asked[:, -1] = (1 - self.error) / 2 * _subtract(origin, Q, asked), 1
        return table, asked

    def _scan(self, cell: int, Q: Floats, selection: Selection, queries: Integers) -> None:
        table, asked = self._factors(cell, Q)
        selection.margins[queries] = 12 * self.error * asked[:, -2]
        selection.scan(
            lambda part, out: np.matmul(table[part], asked.T, out=out), self.members[cell], queries
        )

    def _bounds(self, scores: Floats, rows: Integers, k: int) -> Shortlist:
        # Twice a score is short by at most 2·error·(‖q‖² + ‖x‖²), and ‖q‖² ≤ 2‖q − x‖² + 2‖x‖².
        widest = 6 * self.error * self.squares[rows[:, :k]].max(axis=1, keepdims=True) + 1e-26
        low = np.maximum(scores * (2 - 2 * self.rounding) - 1e-26, 0)  # less underflow
        high = (2 * scores[:, :k] + widest) / (1 - 4 * self.error - 2 * self.rounding)
        return Shortlist(np.sqrt(low), np.sqrt(high), rows)


class FullProduct(ProductScan):
    """The same in float64, with all of a query's scores at once: for few samples or long lists.

    Each score gives its last bits to its row's number, since sorting is much faster than argsort.
    """

    length_for = Engine.length_for

    def __init__(self, X: Floats):
        super().__init__(X, 2, None, np.float64)
        self.last_bits = 2 ** len(X).bit_length() - 1
        self.rounding = (X.shape[1] + 8 + self.last_bits) * 2.0**-51  # the true distance's too
        self.batch = max(BLOCK_SIZE // 2 // sum(X.shape), 32, min(X.shape[1], 256))

    def shortlist(self, Q: Floats, k: int, m: int) -> Shortlist:
        table, asked = self._factors(0, Q)
        bits = (asked @ table.T).view(np.int64)
        bits &= ~self.last_bits
        bits |= np.arange(len(self.X))
        bits.partition(m - 1)
        best = np.sort(bits[:, :m])
        return self._bounds(np.maximum(best.view(float), 0), best & self.last_bits, k)


def _middle(X: Floats) -> Floats:
    few = np.sort(X[:: 1 + len(X) // 24], axis=0)
    return few[len(few) // 6 : len(few) - len(few) // 6].mean(axis=0)  # outliers aside


def _subtract(A: Floats, B: Floats, table: np.ndarray) -> np.ndarray:
    """Write A − B into the table's first columns, and return its rows' squared norms."""
    moved = np.subtract(A, B, out=table[:, :-2], casting="same_kind")
    return np.vecdot(moved, moved)


def make_scan(X: Floats, p: float, cells: Cells | None = None) -> Scan:
    return (ProductScan if p == 2 else Scan)(X, p, cells)


def _has_crowd(X: Floats, size: int = 256) -> bool:
    """Might this many rows lie within rounding of one another?

    pykdtree cannot halve so small a cell. It peels off one row a level, and overflows the stack.
    """
    if len(X) <= size:
        return False
    line = np.sort(shadows(X))
    return bool(np.any(line[size:] - line[:-size] <= 1e-14 * unit_of(X)))


def within(share: float, underflow: float, distances: Floats, rows: Integers) -> Shortlist:
    """Bounds for distances that rounding has moved by less than this share."""
    low = np.maximum(distances * (1 - share) - underflow, 0)
    return Shortlist(low, distances * (1 + share) + underflow, rows)
