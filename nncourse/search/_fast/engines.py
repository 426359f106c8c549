"""Fast ways to draw up a shortlist of neighbors, under the Minkowski distance with p = 1, 2 or ∞.

Coordinates arrive scaled: the samples' are near 1 (within `NEAR_ONE`), the queries' below `FAR`.
"""

from typing import NamedTuple, Protocol

import numpy as np
import sklearn  # noqa: F401  (on Windows, it loads the OpenMP library that pykdtree needs)
from pykdtree import kdtree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from threadpoolctl import ThreadpoolController

from nncourse._support.types import Floats, Integers
from nncourse.search._fast.selection import KEY_ERROR, PANEL, smallest
from nncourse.search._fast.spatial import shadows, spatial_order
from nncourse.search.norms import norm, unit_of

NEAR_ONE, FAR = 2.0**20, 2.0**50
UNDERFLOW = 1e-150  # a shorter distance may vanish when it is squared
OPENMP = ThreadpoolController().select(user_api="openmp")


class Shortlist(NamedTuple):
    low: Floats
    high: Floats
    rows: Integers


class Engine(Protocol):
    """An engine may round. It promises only the bounds of its shortlist."""

    batch: int  # the number of queries at a time on which it works best
    spare: int  # how many rows beyond the k needed its lists should have

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        """For each query, m rows with a lower and an upper bound on the distance of each.

        Both bounds ascend along the list. No row off the list is nearer than the last lower bound.
        """


class EuclideanTree:
    """pykdtree's k-d tree: twice as fast as SciPy's, but only for p = 2 and up to 127 features."""

    spare = 1

    def __init__(self, X: Floats):
        self.X, self.batch = X, max(2**13 // X.shape[1], 800)
        self.order = spatial_order(X)
        self.tree = kdtree.KDTree(X.take(self.order, 0), 16 if X.shape[1] < 5 else 32)

    def __reduce__(self) -> tuple[type, tuple[Floats]]:
        return EuclideanTree, (self.X,)  # the compiled tree cannot be pickled, so rebuild it

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        if m * m > 100 * len(self.X):  # the tree keeps its list by insertion, in time m²
            return ScanEngine(self.X, 2).shortlist(Q, m)
        with OPENMP.limit(limits=1):  # the caller shares out the threads
            distances, places = self.tree.query(Q, m)
        return _within(1e-10, distances, self.order.take(places), 2)


class MinkowskiTree:
    """SciPy's k-d tree."""

    spare = 1

    def __init__(self, X: Floats, p: float):
        self.p, self.batch = p, max(2**12 // X.shape[1], 400)
        self.order = spatial_order(X)
        self.tree = KDTree(X.take(self.order, 0), 24, balanced_tree=False, compact_nodes=False)

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        distances, places = self.tree.query(Q, m, p=self.p)
        return _within(1e-10, distances, self.order.take(places), self.p)


class ScanEngine:
    """Every distance, from SciPy's compiled loop."""

    spare = 4

    def __init__(self, X: Floats, p: float):
        self.X, self.p, self.batch = X, p, max(2**23 // X.size, 64)

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        def score(samples: slice, out: np.ndarray) -> None:
            cdist(self.X[samples], Q, "minkowski", p=self.p, out=out)

        return _within(2 * KEY_ERROR, *smallest(score, len(self.X), len(Q), m, float), self.p)


class ProductEngine:
    """‖q − x‖² = ‖q‖² − 2 q·x + ‖x‖² as one float32 matrix product.

    A float32 sum of n terms is off by at most about n·2⁻²⁴ times the sum of their sizes, which here
    is at most 2‖q‖‖x‖ + ‖x‖² ≤ 1.62(‖q‖² + ‖x‖²). Shrinking both squared norms by that share makes
    each score a lower bound, and growing them makes it an upper one. The bounds are tight only near
    the origin, so the origin is moved to the data.
    """

    def __init__(self, X: Floats, origin: Floats | None = None):
        n, d = X.shape
        self.X, self.batch = X, max(PANEL // max(n, 512), int(40 * d**0.5), 256)
        self.spare = 3 + d // 128  # more features blur the order more
        self.origin = X[:: 1 + n // 1000].mean(axis=0) if origin is None else origin
        self.error = 1.7 * (d + 16) * 2.0**-24  # 16 terms' worth for rounding inputs and keys
        self.table = np.empty((n, d + 1), np.float32)  # each row is x, then ‖x‖²
        moved = np.subtract(X, self.origin, out=self.table[:, :-1], casting="same_kind")
        self.squares = np.einsum("ij,ij->i", moved, moved, dtype=float)
        self.table[:, -1] = (1 - self.error) * self.squares

    def shortlist(self, Q: Floats, m: int) -> Shortlist:
        moved = Q - self.origin
        squares = np.einsum("ij,ij->i", moved, moved)
        factors = np.ones((len(Q), self.table.shape[1]), np.float32)
        np.multiply(moved, -2, out=factors[:, :-1], casting="same_kind")

        def score(samples: slice, out: np.ndarray) -> None:
            np.matmul(self.table[samples], factors.T, out=out)

        scores, rows = smallest(score, len(self.X), len(Q), m, np.float32)
        lowest = scores + ((1 - self.error) * squares - 1e-26)[:, None]  # less float32's underflow
        widest = 2 * (self.error * (squares + self.squares[rows].max(axis=1)) + 1e-26)
        low, high = np.sqrt(np.maximum(lowest, 0)), np.sqrt(lowest + widest[:, None])

        # In a tight group far from the origin, the error swamps the distances. Move there.
        blurred = np.flatnonzero(self.error * squares > 0.05 * low[:, -1] ** 2)
        while blurred.size:
            leader = blurred[0]
            near = norm(Q[blurred] - Q[leader]) <= np.sqrt(squares[leader]) / 8
            group, blurred = blurred[near], blurred[~near]
            nearby = ProductEngine(self.X, Q[leader])
            low[group], high[group], rows[group] = nearby.shortlist(Q[group], m)
        return Shortlist(low, high, rows)


def make_scan(X: Floats, p: float) -> Engine:
    return ProductEngine(X) if p == 2 else ScanEngine(X, p)


def make_tree(X: Floats, p: float) -> Engine:
    return EuclideanTree(X) if p == 2 and not _has_crowd(X) else MinkowskiTree(X, p)


def _has_crowd(X: Floats, size: int = 256) -> bool:
    """Might this many rows lie within rounding of one another?

    pykdtree cannot halve so small a cell. It peels off one row a level, and overflows the stack.
    """
    line = np.sort(shadows(X))
    return bool(np.any(line[size:] - line[:-size] <= 1e-14 * unit_of(X)))


def _within(share: float, distances: Floats, rows: Integers, p: float) -> Shortlist:
    """Bounds for distances that rounding has moved by less than this share."""
    underflow = UNDERFLOW if p == 2 else UNDERFLOW**2
    low = np.maximum(distances * (1 - share) - underflow, 0)
    return Shortlist(low, distances * (1 + share) + underflow, rows)
