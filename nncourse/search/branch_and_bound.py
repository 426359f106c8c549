"""Stage two of the fast search: walk the tree, nearest center first, and skip what cannot win.

Each query takes exactly the steps that it would take alone. But a whole batch of queries takes its
next step together, each at its own node, so that NumPy does the looping.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nncourse._support.types import Floats, Integers
from nncourse.search.hierarchy import PIECE, Hierarchy
from nncourse.search.metrics import Mahalanobis

RULES = ("lecture", "two-sided", "all")
ROUNDING = 1e-10  # far above the relative error of a computed distance
UNDERFLOW = 1e-305  # and above its absolute error, where floats run out of digits

# Told of each step: the action, the nodes or samples, and their lower bounds or distances.
Report = Callable[[str, Integers, Floats], None]


class BranchAndBound:
    """The search for the k nearest samples of each row of Q. `queries` are row numbers of Q."""

    def __init__(self, tree: Hierarchy, Q: Floats, k: int, rules: str):
        self.tree, self.Q, self.rules = tree, Q, rules
        self.rounding = ROUNDING
        if isinstance(tree.metric, Mahalanobis):
            self.rounding += 4 * tree.metric.rounding

        # The k best so far, nearest first. B is a view of the last column, and shrinks with it.
        self.distances = np.full((len(Q), k), np.inf)
        self.samples = np.full((len(Q), k), len(tree.X))
        self.B = self.distances[:, -1]
        self.counts = np.zeros(len(Q), np.intp)

        # Each query has a stack of waiting nodes with their D(x, M_p). It starts with the root.
        self.waiting = np.zeros((1 + tree.levels * tree.branching, len(Q)), np.intp)
        self.waiting_distance = np.zeros(self.waiting.shape)
        self.height = np.ones(len(Q), np.intp)
        self.path = np.zeros((tree.levels + 1, len(Q)))  # D(x, M) on each level down to its node

    @np.errstate(over="ignore", invalid="ignore")  # a bound that overflows to nan skips nothing
    def run(self, report: Report | None = None) -> None:
        self.report = report
        tree = self.tree
        while (queries := np.flatnonzero(self.height)).size:
            nodes, to_center = self.pop(queries)

            # Rule 1: skip node p if B + r_p < D(x, M_p).
            bounds = self.less_rounding(to_center - tree.radius[nodes], to_center)
            skip = bounds > self.B[queries]
            if report:
                report("rule 1", nodes[skip], bounds[skip])
                report("enter", nodes[~skip], bounds[~skip])

            entered = np.flatnonzero(~skip)
            if entered.size:
                self.enter(queries[entered], nodes[entered], to_center[entered])

    def enter(self, queries: Integers, nodes: Integers, to_center: Floats) -> None:
        """Note the distance to each node's center. Then branch, or scan if the node is a leaf."""
        tree = self.tree
        self.path.ravel()[self.cells(tree.level[nodes], queries)] = to_center
        n_children = tree.n_children[nodes]
        is_leaf = n_children == 0
        for count in np.flatnonzero(np.bincount(n_children)[1:]) + 1:
            alike = n_children == count
            self.branch(queries[alike], nodes[alike], int(count))
        queries, leaves, done = queries[is_leaf], nodes[is_leaf], 0
        while leaves.size:
            self.scan(
                queries, tree.level[leaves], tree.start[leaves] + done, tree.size[leaves] - done
            )
            done += PIECE
            has_more = tree.size[leaves] > done
            queries, leaves = queries[has_more], leaves[has_more]

    def pop(self, queries: Integers) -> tuple[Integers, Floats]:
        """Each query's next node, and its distance to that node's center."""
        self.height[queries] = height = self.height[queries] - 1
        top = self.cells(height, queries)
        return self.waiting.take(top), self.waiting_distance.take(top)

    def branch(self, queries: Integers, nodes: Integers, n_children: int) -> None:
        """Measure the children's centers, and stack the children with the nearest on top."""
        first, each = self.tree.first_child[nodes], np.arange(n_children)[:, None]
        to_center = self.measure(queries, self.tree.center.take(first + each, axis=0))
        if self.report:
            self.report("center", (first + each).ravel(), to_center.ravel())
        self.height[queries] = height = self.height[queries] + n_children
        places = self.cells(height - 1 - ranks(to_center), queries)
        self.waiting.ravel()[places] = first + each
        self.waiting_distance.ravel()[places] = to_center

    def scan(self, queries: Integers, level: Integers, start: Integers, size: Integers) -> None:
        """Measure, one by one, the samples of each query's leaf that rule 2 does not skip."""
        # A row for each query, as wide as the largest leaf. `left` marks the samples still to try.
        left = np.arange(min(int(size.max()), PIECE)) < size[:, None]
        bounds = self.sample_bounds(queries, level, start, left.shape[1])
        while True:
            # Rule 2: skip x_i if B + D(x_i, M_p) < D(x, M_p).
            skip = left & (bounds > self.B[queries][:, None])
            if self.report:
                self.report("rule 2", self.tree.order[start + np.flatnonzero(skip)], bounds[skip])
            left &= ~skip

            busy = np.flatnonzero(left.any(axis=1))
            if not busy.size:
                return
            queries, start = queries[busy], start[busy]
            left, bounds = left.take(busy, axis=0), bounds.take(busy, axis=0)
            if self.rules == "all":  # the most promising first, so that B shrinks early
                turn = np.where(left, bounds, np.inf).argmin(axis=1)
            else:
                turn = left.argmax(axis=1)
            left[np.arange(len(turn)), turn] = False
            self.try_samples(queries, self.tree.order[start + turn])

    def sample_bounds(
        self, queries: Integers, level: Integers, start: Integers, width: int
    ) -> Floats:
        """Lower bounds on D(x, x_i), from distances to centers that are already known."""
        stored = sliding_window_view(self.tree.to_center, width, axis=1)
        if self.rules != "all":
            known = self.path[level, queries][:, None]
            gaps = known - stored[level, start]
            return self.less_rounding(gaps if self.rules == "lecture" else np.abs(gaps), known)

        path, gaps = self.path.take(queries, axis=1), np.zeros((len(queries), width))
        for above in range(1, level.max() + 1):
            gap = stored[above, start]
            gap -= path[above, :, None]
            np.fmax(gaps, np.abs(gap, out=gap), out=gaps)  # passes over a missing level's nan
        return self.less_rounding(gaps, path.max(axis=0)[:, None])

    def less_rounding(self, gaps: Floats, known: Floats) -> Floats:
        """Take from each D(x, M) − … all that rounding may have added, so no tie is skipped."""
        return gaps * (1 - self.rounding) - (2 * self.rounding * known + UNDERFLOW)

    def try_samples(self, queries: Integers, samples: Integers) -> None:
        """Measure one sample for each query, and put it in its place if it is among the k best."""
        distances = self.measure(queries, self.tree.X.take(samples[None], axis=0))[0]
        close = np.flatnonzero(distances <= self.B[queries])
        if close.size:
            self.insert(queries[close], distances[close, None], samples[close, None])
        if self.report:
            self.report("sample", samples, distances)

    def insert(self, queries: Integers, distance: Floats, sample: Integers) -> None:
        """Entries that are farther, or as far with a higher row number, move back one place."""
        distances, samples = self.distances.take(queries, 0), self.samples.take(queries, 0)
        behind = (distances > distance) | ((distances == distance) & (samples > sample))
        for best, old, new in [
            (self.distances, distances, distance),
            (self.samples, samples, sample),
        ]:
            updated = np.where(behind, new, old)
            np.copyto(updated[:, 1:], old[:, :-1], where=behind[:, :-1])
            best[queries] = updated

    def measure(self, queries: Integers, points: Floats) -> Floats:
        """D from each query to its own column of points. Every distance is counted here."""
        self.counts[queries] += len(points)
        distances = self.tree.metric.between(points, self.Q.take(queries, axis=0))
        return np.fmin(distances, np.inf)  # where whitening overflows, inf − inf has given nan

    def cells(self, rows: Integers, queries: Integers) -> Integers:
        """[rows, queries] as flat indices, which are quicker, in a table with a column a query."""
        return rows * len(self.Q) + queries


def ranks(values: Floats) -> Integers:
    """Each value's place in its column, from 0 for the least. Equal values keep their order."""
    if len(values) > 16:
        return values.argsort(axis=0, kind="stable").argsort(axis=0)
    places = np.zeros(values.shape, np.int8)  # in short columns, comparing all pairs is quicker
    for row, value in enumerate(values):
        places[:row] += value < values[:row]
        places[row + 1 :] += value <= values[row + 1 :]
    return places.astype(np.intp)
