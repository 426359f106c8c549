"""Stage one of the fast search: split the samples by k-means, again and again, into a tree."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csc_array

from nncourse._support.blocks import BLOCK_SIZE, row_blocks
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.search.metrics import Metric

LEAF_SIZE = 32  # unless the levels are given, a node is split while it has more samples than this
MOST_LEVELS = 40  # and the splitting stops here, however lopsided the data
ROUNDS = 8  # of k-means. Rough clusters cost a few more distances, and never a wrong answer.
TRIAL_SIZE = 100  # samples for each cluster in those rounds. The others join for a last one.
PIECE = 512  # the most samples of a leaf that the search reads at once


class Hierarchy:
    """The tree as a table with one entry for each node p. Node 0 is the root.

    The samples are listed in `order` so that each node's lie together: X_p is `members(p)`.
    Its `n_children[p]` children, at most `branching`, are numbered from `first_child[p]` on.
    `to_center[l, n]` is the distance from sample `order[n]` to the center above it on level l. It
    is nan where the search has nothing to use: at the root, below a leaf and past the last sample.
    """

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(
        self, X: Floats, metric: Metric, branching: int, levels: int | None, order: Integers
    ):
        self.X, self.metric, self.branching, self.order = X, metric, branching, order
        self.start, self.level, self.first_child, self.n_children = np.zeros((4, 1), np.intp)
        self.size = np.array([len(X)])  # N_p
        self.center = means(X, np.zeros(len(X), np.intp))  # M_p
        self.radius = metric.between(X, self.center).max(keepdims=True)  # r_p

        self.largest_leaf = max(branching, LEAF_SIZE) if levels is None else branching
        to_center = [np.full(len(X), np.nan)]
        for level in range(MOST_LEVELS if levels is None else levels):
            parents = np.flatnonzero((self.level == level) & self._is_parent())
            if not parents.size:
                break
            to_center.append(self._split(parents))
        self.levels = len(to_center) - 1
        self.to_center = np.full((len(to_center), len(X) + PIECE), np.nan)
        self.to_center[:, : len(X)] = np.take(to_center, self.order, axis=1)
        self.to_center[self.to_center == np.inf] = np.nan

    def members(self, p: int) -> Integers:
        return self.order[self.start[p] : self.start[p] + self.size[p]]

    def _is_parent(self) -> np.ndarray:
        """True for each node so far that is to have children."""
        return self.size > self.largest_leaf

    def _divide(self, parents: Integers, points: Floats) -> tuple[Integers, Integers]:
        """How many children each parent gets, and to which of them all each point goes."""
        child = k_means(points, self.size[parents], self.branching, self.metric)
        return np.full_like(parents, self.branching), child

    def _split(self, parents: Integers) -> Floats:
        """Add the children of all these nodes. Return each sample's distance to its new center."""
        places = ranges(self.start[parents], self.size[parents])
        points = self.X.take(self.order[places], axis=0)
        n_children, child = self._divide(parents, points)

        center, size = means(points, child), np.bincount(child)
        distances = self.metric.between(points, center.take(child, axis=0))
        to_center = np.full(len(self.X), np.nan)
        to_center[self.order[places]] = distances
        by_child = np.argsort(child, kind="stable")
        self.order[places] = self.order[places[by_child]]

        self.first_child[parents] = len(self.size) + starts(n_children)
        self.n_children[parents] = n_children
        self.n_children = np.r_[self.n_children, np.zeros_like(size)]
        self.first_child = np.r_[self.first_child, np.zeros_like(size)]
        self.level = np.r_[self.level, np.repeat(self.level[parents] + 1, n_children)]
        self.start = np.r_[self.start, places[starts(size)]]
        self.size = np.r_[self.size, size]
        self.center = np.r_[self.center, center]
        self.radius = np.r_[self.radius, np.maximum.reduceat(distances[by_child], starts(size))]
        return to_center


def k_means(points: Floats, sizes: Integers, branching: int, metric: Metric) -> Integers:
    """Cluster each run of sizes[n] points on its own, starting from its first points as centers.

    Run n gets the cluster numbers from n · branching on, and none of its clusters is empty.
    """
    trial_sizes = np.minimum(sizes, TRIAL_SIZE * branching)
    trial = points.take(ranges(starts(sizes), trial_sizes), axis=0)
    seeds = ranges(starts(trial_sizes), np.full_like(sizes, branching))
    centers = trial[seeds]
    for _ in range(ROUNDS):
        centers = means(trial, assign(trial, trial_sizes, centers, metric))
    if len(trial) < len(points):  # a round with all the points gives a far outlier its own center
        centers = means(points, assign(points, sizes, centers, metric))
    return assign(points, sizes, centers, metric)


def assign(points: Floats, sizes: Integers, centers: Floats, metric: Metric) -> Integers:
    """The number of each point's nearest center, among those of its own run."""
    branching = len(centers) // len(sizes)
    first = np.repeat(branching * np.arange(len(sizes)), sizes)
    cluster = first.copy()
    for block in row_blocks(len(points), points.shape[1], BLOCK_SIZE // 8):
        least = metric.between(points[block], centers.take(first[block], axis=0))
        for other in range(1, branching):
            candidate = first[block] + other
            distances = metric.between(points[block], centers.take(candidate, axis=0))
            np.maximum(cluster[block], candidate * (distances < least), out=cluster[block])
            np.minimum(least, distances, out=least)

    # Where a cluster has come out empty, each cluster of that run takes one of its first points.
    smallest = np.bincount(cluster, minlength=len(centers)).reshape(-1, branching).min(axis=1)
    short, each = np.flatnonzero(smallest == 0)[:, None], np.arange(branching)
    cluster[starts(sizes)[short] + each] = branching * short + each
    return cluster


def means(points: Floats, cluster: Integers) -> Floats:
    """The mean of each cluster. Dividing before adding keeps huge coordinates from overflowing."""
    shares = 1 / np.bincount(cluster)
    return csc_array((shares[cluster], cluster, np.arange(len(points) + 1))) @ points


def starts(sizes: Integers) -> Integers:
    """Where each run begins, when runs of these sizes are laid end to end."""
    return np.cumsum(sizes) - sizes


def ranges(first: Integers, sizes: Integers) -> Integers:
    """range(first[n], first[n] + sizes[n]) for every n, laid end to end."""
    return np.arange(sizes.sum()) + np.repeat(first - starts(sizes), sizes)


@dataclass(frozen=True, repr=False)
class Node:
    """One node of a ClusterTree, to look at or to walk by hand."""

    _tree: Hierarchy
    _row_numbers: Integers = field(compare=False)
    number: int

    @property
    def rows(self) -> Integers:
        """The row numbers of X_p. Of identical rows, the tree holds only the first."""
        return self._row_numbers[self._tree.members(self.number)]

    @property
    def center(self) -> Floats:
        """M_p, the mean of X_p."""
        return self._tree.center[self.number].copy()

    @property
    def radius(self) -> float:
        """r_p, the largest distance from M_p to a sample of X_p."""
        return float(self._tree.radius[self.number])

    @property
    def to_center(self) -> Floats:
        """D(x_i, M_p) for each of the rows."""
        tree, p = self._tree, self.number
        if p == 0:  # the search has no use for the root's, so they are not stored
            return tree.metric.between(tree.X[tree.order], self.center)
        return tree.to_center[self.level, tree.start[p] :][: tree.size[p]].copy()

    @property
    def level(self) -> int:
        return int(self._tree.level[self.number])

    @property
    def children(self) -> list[Node]:
        """The nodes just below this one: none for a leaf."""
        first = int(self._tree.first_child[self.number])
        numbers = range(first, first + self._tree.n_children[self.number])
        return [Node(self._tree, self._row_numbers, number) for number in numbers]

    def __repr__(self) -> str:
        return tr(t"Node {self.number}: {len(self.rows)} samples, radius {self.radius:.3g}")
