"""Shortlists under any metric, from whichever engine suits the data."""

from functools import cached_property
from time import perf_counter

import numpy as np

from nncourse._support.blocks import one_thread
from nncourse._support.types import Floats
from nncourse.search._fast.engines import FAR, NEAR_ONE, Engine, Shortlist, make_scan, make_tree
from nncourse.search._fast.islands import Islands, island_centers
from nncourse.search._fast.spatial import spatial_order
from nncourse.search.metrics import Metric
from nncourse.search.norms import unit_of

TREE_FEATURES = 40  # with more, a tree seldom wins, whatever the shape of the data
RACE = 2**21  # pairs of a query and a sample: enough to outweigh the cost of a call


class Screen:
    """Turns samples and queries into the engines' coordinates, and their bounds back again."""

    def __init__(self, X: Floats, metric: Metric):
        self.metric, self.points = metric, metric.embed(X)
        self.unit = unit_of(self.points)
        if 1 / NEAR_ONE < self.unit < NEAR_ONE:
            self.unit = 1.0  # spares a copy of the data
        else:
            self.points = self.points / self.unit

        # Powers are slow, so another exponent stands in: ‖v‖_p is 1 to `stretch` times its norm.
        self.p = 1 if metric.p < 2 else 2 if metric.p < 5 else np.inf
        self.stretch = X.shape[1] ** (1 / metric.p - 1 / self.p)
        self._winners: dict[int, Engine] = {}  # of the race, for each k

    @cached_property
    def tree(self) -> Engine:
        return make_tree(self.points, self.p)

    @cached_property
    def scan(self) -> Engine:
        return make_scan(self.points, self.p)

    @cached_property
    def island_scan(self) -> Engine:
        centers = island_centers(self.points, self.p)
        return Islands(self.points, self.p, centers) if len(centers) > 1 else self.scan

    def engine_for(self, Q: Floats, k: int) -> Engine:
        """The best engine depends on the data's shape, and a large job has time to find it out."""
        n, d = self.points.shape
        is_large = len(Q) >= (2000 if self.p == 2 else 800) and n >= max(2000, 20 * k)
        if not is_large or tree_pays(n, d, self.p, to_spare=2):  # no time, or no doubt
            return self.tree if tree_pays(n, d, self.p) else self.scan
        if d > TREE_FEATURES:
            return self.island_scan
        if k not in self._winners:
            n_racers = min(max(RACE // n, 64), len(Q) // 16)
            racers = Q[spatial_order(Q)[len(Q) // 2 :][:n_racers]]
            with one_thread():
                self._winners[k] = self._race(self.tree, self.island_scan, racers, k + 1)
        return self._winners[k]

    def _race(self, tree: Engine, scan: Engine, Q: Floats, m: int) -> Engine:
        """The one that answers these queries sooner."""

        def seconds(engine: Engine, queries: Floats) -> float:
            start = perf_counter()
            self.shortlist(engine, queries, m)
            return perf_counter() - start

        to_beat = seconds(scan, Q)
        is_hopeless = seconds(tree, Q[::16]) > to_beat / 4
        return scan if is_hopeless or seconds(tree, Q) > to_beat else tree

    @np.errstate(over="ignore", invalid="ignore")
    def shortlist(self, engine: Engine, Q: Floats, m: int) -> Shortlist:
        """The engine's list, with bounds on `metric.between`."""
        embedded = self.metric.embed(Q)
        points = embedded if self.unit == 1 else embedded / self.unit
        if points.min() > -FAR and points.max() < FAR:
            low, high, rows = engine.shortlist(points, m)
        else:  # pulling a query inward only shortens its distances, so the lower bounds hold
            low, high, rows = engine.shortlist(np.clip(np.nan_to_num(points), -FAR, FAR), m)
            high[:] = np.inf
        if self.stretch != 1 or self.unit != 1:
            low = low * min(self.stretch, 1) * self.unit
            high = high * max(self.stretch, 1) * self.unit
        return Shortlist(*self.metric.bracket(low, high, embedded), rows)


def tree_pays(n: int, d: int, p: float, to_spare: int = 0) -> bool:
    """A tree prunes well while the samples far outnumber the 2^d corners around a query.

    The margins are measured. The scan is fastest for p = 2, and a box prunes best for p = ∞.
    `to_spare` asks that it would still pay with that many more features.
    """
    margin = {1: 5, 2: 6, np.inf: -5}[p]
    return d <= max(3, np.log2(n) - margin - to_spare)
