"""Fast ways to draw up a shortlist of neighbors, under the Minkowski distance with p = 1, 2 or ∞.

Coordinates arrive scaled: the samples' are near 1 (within `NEAR_ONE`), the queries' below `FAR`.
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
from nncourse.search._fast.selection import PANEL, Scorer, Selection
from nncourse.search._fast.spatial import shadows, spatial_order
from nncourse.search.norms import unit_of

NEAR_ONE, FAR = 2.0**20, 2.0**50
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

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        """For each query, m rows with a lower and an upper bound on the distance of each.

        Both bounds ascend along the list. No row off the list is nearer than the last lower bound.
        """
        raise NotImplementedError


class Tree(Engine):
    """A k-d tree. pykdtree's is twice as fast as SciPy's, but only for p = 2."""

    def __init__(self, X: Floats, p: float):
        self.X, self.p, self.batch = X, p, max(2**13 // X.shape[1], 800)
        self.order = spatial_order(X)
        points = X.take(self.order, 0)
        if p == 2 and not _has_crowd(X):
            self.tree = kdtree.KDTree(points, 16 if X.shape[1] < 5 else 32)
        else:
            self.tree = KDTree(points, 24, balanced_tree=False, compact_nodes=False)

    def __reduce__(self) -> tuple[type, tuple[Floats, float]]:
        return Tree, (self.X, self.p)  # pykdtree's cannot be pickled, so rebuild it

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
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

    power = 1  # of the distance, in a score

    def __init__(self, X: Floats, p: float, cells: Cells | None):
        self.X, self.p, self.cells, (n, d) = X, p, cells, X.shape
        self.members = cells.members(X) if cells else {0: np.arange(n)}
        self.batch = min(
            4096 if cells else max(PANEL // max(n, 512), int(40 * d**0.5), 256), 2**31 // n
        )

    def length_for(self, k: int) -> int:
        return k + 3 + self.X.shape[1] // 128  # more features blur the order more

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        selection = Selection(len(Q), m, len(self.X))
        if self.cells is None:
            selection.scan(self._scorer(0, Q), self.members[0], np.arange(len(Q)))
        else:  # BLAS's threads would mostly wait for each other on such small products
            on_one_thread(partial(self._scan_cells, self.cells, Q, selection))
        return self._bounds(*selection.best())

    def _scan_cells(self, cells: Cells, Q: Floats, selection: Selection) -> None:
        homes, gaps = cells.gaps(Q)
        floors = np.maximum(gaps.T, 0, order="C") ** self.power
        for at_home in (True, False):
            for cell, rows in self.members.items():
                wanted = ((homes == cell) == at_home) & (floors[cell] < selection.bars)
                if (queries := wanted.nonzero()[0]).size:
                    selection.scan(self._scorer(cell, Q.take(queries, 0)), rows, queries)
            if at_home:
                selection.best()  # lowers the bars

    def _scorer(self, cell: int, Q: Floats) -> Scorer:
        X = self.X.take(self.members[cell], 0) if self.cells else self.X
        return lambda part, out: np.copyto(out, cdist(X[part], Q, "minkowski", p=self.p))

    def _bounds(self, scores: Floats, rows: Integers) -> Shortlist:
        return within(2.0**-22, 1e-37, scores, rows)


class ProductScan(Scan):
    """‖q − x‖² = ‖q‖² − 2 q·x + ‖x‖² as one float32 matrix product.

    A float32 sum of d terms is off by at most about d·2⁻²⁴ times the sum of their sizes. With the
    rounding of the squared norms, that makes 3d·2⁻²⁴(‖q‖² + ‖x‖²). Shrinking both norms by that
    share makes each score a lower bound. It is tight only near the origin, so each cell has one.
    """

    power = 2

    def __init__(self, X: Floats, p: float, cells: Cells | None):
        super().__init__(X, p, cells)
        self.error = 3.1 * (X.shape[1] + 8) * 2.0**-24  # 8 terms' worth for rounding the inputs
        self.squares, self.tables = np.empty(len(X)), {}
        free = np.empty((len(X), X.shape[1] + 2), np.float32)
        for cell, rows in self.members.items():
            points = X.take(rows, 0) if cells else X
            table, free = free[: len(rows)], free[len(rows) :]
            origin = _middle(points)
            squares = self.squares[rows] = _move(points, origin, table)
            table[:, -2], table[:, -1] = -0.5, (self.error - 1) / 2 * squares
            self.tables[cell] = origin, table

    def _scorer(self, cell: int, Q: Floats) -> Scorer:
        origin, table = self.tables[cell]
        factors = np.ones((len(Q), table.shape[1]), np.float32)
        factors[:, -2] = (1 - self.error) * _move(Q, origin, factors)
        factors *= -2
        return lambda part, out: np.matmul(table[part], factors.T, out=out)

    def _bounds(self, scores: Floats, rows: Integers) -> Shortlist:
        # A score is short by at most 2·error·(‖q‖² + ‖x‖²), and ‖q‖² ≤ 2‖q − x‖² + 2‖x‖².
        widest = 6 * self.error * self.squares[rows].max(axis=1, keepdims=True) + 1e-26
        high = np.sqrt((scores + widest) / (1 - 4 * self.error))
        return Shortlist(np.sqrt(np.maximum(scores - 1e-26, 0)), high, rows)  # less underflow


class FullProduct(ProductScan):
    """The same in float64, all at once: for few samples, or where float32 is too coarse.

    Each score gives its last bits to its row's number, since sorting is much faster than argsort.
    The error covers those bits, and the rounding of the true distance too.
    """

    length_for = Engine.length_for

    def __init__(self, X: Floats):
        self.origin, self.last_bits = _middle(X), 2 ** len(X).bit_length() - 1
        self.error = (X.shape[1] + 8 + self.last_bits) * 2.0**-50
        self.X, self.batch = X - self.origin, max(BLOCK_SIZE // 2 // sum(X.shape), 32)
        self.squares = np.vecdot(self.X, self.X)

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        Q = Q - self.origin
        scores = Q @ self.X.T  # becomes half the squared distances
        np.subtract((1 - self.error) / 2 * self.squares, scores, out=scores)
        scores += (1 - self.error) / 2 * np.vecdot(Q, Q)[:, None]
        bits = scores.view(np.int64)
        bits &= ~self.last_bits
        bits |= np.arange(len(self.X))
        bits.partition(m - 1)
        best = np.sort(bits[:, :m])
        return self._bounds(2 * np.maximum(best.view(float), 0), best & self.last_bits)


def _middle(X: Floats) -> Floats:
    few = np.sort(X[:: 1 + len(X) // 24], axis=0)
    return few[len(few) // 6 : len(few) - len(few) // 6].mean(axis=0)  # outliers aside


def _move(X: Floats, origin: Floats, table: np.ndarray) -> np.ndarray:
    """Write X − origin into the table's first columns, and return its rows' squared norms."""
    moved = np.subtract(X, origin, out=table[:, :-2], casting="same_kind")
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
