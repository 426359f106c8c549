"""Shortlists under any metric, from whichever engine suits the data."""

from functools import cached_property

import numpy as np

from nncourse._support.blocks import on_one_thread
from nncourse._support.types import Floats
from nncourse.search._fast.cells import make_cells
from nncourse.search._fast.engines import (
    FAR,
    LARGE,
    SMALL,
    Engine,
    FullProduct,
    Shortlist,
    Tree,
    make_scan,
)
from nncourse.search._fast.projection import Projection, strong_axes
from nncourse.search.metrics import Metric
from nncourse.search.norms import unit_of

FEW_QUERIES = 300  # too few to repay any preparation, so they scan every sample


class Screen:
    """Turns samples and queries into the engines' coordinates, and their bounds back again."""

    @np.errstate(over="ignore")
    def __init__(self, X: Floats, metric: Metric):
        self.metric, self.points, self.unit = metric, metric.embed(X), 1.0
        if not SMALL < np.vecdot(self.points, self.points).max() ** 0.5 < LARGE:
            size = unit_of(self.points)
            self.unit = size if size < 1 else size / LARGE
            self.points = self.points / self.unit

        # Powers are slow, so another exponent stands in: ‖v‖_p is 1 to `stretch` times its norm.
        self.p = 1 if metric.p < 2 else 2 if metric.p < 5 else np.inf
        self.stretch = X.shape[1] ** (1 / metric.p - 1 / self.p)

    @cached_property
    def tree(self) -> Engine:
        return Tree(self.points, self.p, is_short=True)

    @cached_property
    def long_tree(self) -> Engine:
        return Tree(self.points, self.p, is_short=False)

    @cached_property
    def scan(self) -> Engine:
        return make_scan(self.points, self.p)

    @cached_property
    def full(self) -> Engine:
        return FullProduct(self.points)

    @cached_property
    def cell_scan(self) -> Engine:
        cells = on_one_thread(lambda: make_cells(self.points, self.p))
        return make_scan(self.points, self.p, cells) if cells else self.scan

    @cached_property
    def projection(self) -> Engine | None:
        found = on_one_thread(lambda: strong_axes(self.points))
        return found and Projection(self.points, *found)

    def engine_for(self, n_queries: int, m: int, failures: int = 0) -> Engine:
        """The engine for lists of m rows. Only a large job repays cells or a projection."""
        n, d = self.points.shape
        is_narrow = tree_pays(n, d, self.p)
        if self.metric.p == 2 and m >= (max(n / 25, 40) if is_narrow else n / 50):
            return self.full
        if is_narrow:  # pykdtree keeps a list in time m²
            return self.tree if m <= 90 or self.p != 2 else self.long_tree
        # Lists that fail may be blurred by float32. Float64 cures that, or a cell's own origin.
        if failures < 2 and (n_queries < FEW_QUERIES or n * n_queries < 2**21):
            return self.full if failures and self.metric.p == 2 and n * d < 2**20 else self.scan
        # A projection's whole list may need measuring, which is 100 times as slow as scanning.
        may_project = self.p == 2 and d >= 192 and n >= max(100 * m, 2000, 2**23 / n_queries)
        return (may_project and self.projection) or self.cell_scan

    @np.errstate(over="ignore", invalid="ignore")
    def shortlist(self, engine: Engine, Q: Floats, k: int, m: int) -> Shortlist:
        """The engine's list, with bounds on `metric.between`."""
        k = k if self.stretch == 1 else m  # a stand-in's k best need not be the metric's
        embedded = self.metric.embed(Q)
        points = embedded if self.unit == 1 else embedded / self.unit
        if points.min() > -FAR and points.max() < FAR:
            low, high, rows = engine.shortlist(points, k, m)
        else:  # pulling a query inward only shortens its distances, so the lower bounds hold
            low, high, rows = engine.shortlist(np.clip(np.nan_to_num(points), -FAR, FAR), k, m)
            high[:] = np.inf
        if self.stretch != 1 or self.unit != 1:
            low = low * min(self.stretch, 1) * self.unit
            high = high * max(self.stretch, 1) * self.unit
        return Shortlist(*self.metric.bracket(low, high, embedded), rows)


def tree_pays(n: int, d: int, p: float) -> bool:
    """A tree prunes well while the samples far outnumber the 2^d corners around a query.

    The margins are measured. The scan is fastest for p = 2, and a box prunes best for p = ∞.
    """
    margin = {1: 5, 2: 6, np.inf: -5}[p]
    return d <= max(3, np.log2(n) - margin)
