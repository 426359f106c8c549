"""ClusterTree: Fukunaga and Narendra's fast search, which counts the distances that it computes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.blocks import BLOCK_SIZE, row_blocks
from nncourse._support.checks import (
    as_count,
    as_neighbor_count,
    as_queries,
    as_samples,
    column_names,
)
from nncourse._support.language import mark, tr
from nncourse._support.types import Floats, Integers
from nncourse.search._fast.spatial import spatial_order
from nncourse.search.branch_and_bound import RULES, BranchAndBound
from nncourse.search.copies import Copies
from nncourse.search.groups import GivenHierarchy, as_groups
from nncourse.search.hierarchy import PIECE, Hierarchy, Node
from nncourse.search.index import refuse_overflow, without_self
from nncourse.search.metrics import make_metric

TRUE_METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "mahalanobis")
REFUSALS = {
    "sqeuclidean": mark(
        "ClusterTree needs a true metric. 'sqeuclidean' breaks the triangle inequality, "
        'so the rules would skip true neighbors. Use "euclidean", which has the same neighbors.'
    ),
    "cosine": mark(
        "ClusterTree needs a true metric. 'cosine' breaks the triangle inequality, "
        'so the rules would skip true neighbors. Scale every row to length 1 and use "euclidean".'
    ),
    "geodesic": mark(
        "ClusterTree needs a true metric. 'geodesic' runs along a graph of the samples, "
        "and a mean is not on it. Use NeighborIndex."
    ),
}


class SearchResult(NamedTuple):
    distances: Floats  # (len(Q), k), nearest first
    indices: Integers  # (len(Q), k), row numbers of X
    distance_counts: Integers  # (len(Q),), distances computed, to centers and to samples


class Step(NamedTuple):
    """One thing that the search did for a query.

    action    subject   value
    "center"  a Node    the distance to its center, just measured
    "enter"   a Node    its lower bound D(x, M_p) − r_p, which is not above B
    "rule 1"  a Node    its lower bound, which is above B: the node is skipped
    "sample"  a row     its distance, just measured
    "rule 2"  a row     its lower bound, which is above B: the sample is skipped
    """

    action: str
    subject: Node | int
    value: float
    B: float  # after the step


class ClusterTree:
    """Exact k-nearest-neighbor search by branch and bound, with the answers of NeighborIndex.

    Parameters
    ----------
    X : array of shape (N, d)
        The samples. The tree keeps its own copy, and holds identical rows once.
    branching : int
        The number of clusters into which a node is split.
    levels : int, optional
        The number of levels below the root. If not given, nodes of over 32 samples are split.
    rules : str
        "lecture" is rules 1 and 2. "two-sided" also skips samples too far from their leaf's center.
        "all" does so for every center above a sample, and tries the most promising sample first.
    metric : str
        "euclidean", "manhattan", "chebyshev", "minkowski" (with p) or "mahalanobis" (with
        covariance), as for NeighborIndex.
    random_state : int
        Chooses where k-means starts. That changes the counts, and never the answers.
    groups : nested lists of row numbers, optional
        The tree of a textbook problem, in place of k-means: [[0, 1], [[2], [3, 4]]] has a leaf
        and a node with two leaves. A flat list gives each row's group, for a tree of one level.

    Examples
    --------
    >>> tree = ClusterTree(np.arange(1000).reshape(-1, 1))
    >>> found = tree.search([[41.75]], k=2)
    >>> found.indices, found.distances
    (array([[42, 41]]), array([[0.25, 0.75]]))
    >>> print(found.distance_counts < 20)
    [ True]
    """

    def __init__(
        self,
        X: ArrayLike,
        branching: int = 3,
        levels: int | None = None,
        rules: str = "all",
        *,
        metric: str = "euclidean",
        p: float | None = None,
        covariance: ArrayLike | None = None,
        random_state: int | None = 0,
        groups: Iterable | None = None,
    ):
        samples = as_samples(X)
        self.n_samples, self.n_features = samples.shape
        self._columns = column_names(X)
        branching = as_count(branching, "branching", least=2)
        levels = None if levels is None else as_count(levels, "levels", least=0)
        if rules not in RULES:
            choices = ", ".join(RULES)
            raise ValueError(tr(t"Unknown rules {rules!r}. Choose one of: {choices}."))
        if metric not in TRUE_METRICS:
            choices = ", ".join(TRUE_METRICS)
            unknown = tr(t"ClusterTree needs a true metric. {metric!r} is not one of: {choices}.")
            raise ValueError(tr(REFUSALS[metric]) if metric in REFUSALS else unknown)
        self.rules = rules
        distance = make_metric(metric, samples, p, covariance)

        if groups is None:
            self._copies = Copies(samples)
            distinct = samples.take(self._copies.first, axis=0)
            order = np.random.default_rng(random_state).permutation(len(distinct))
            self._tree = Hierarchy(distinct, distance, branching, levels, order)
        else:  # identical rows stay apart, since each counts in the mean of its own group
            self._copies = Copies(np.arange(float(len(samples)))[:, None])
            self._tree = GivenHierarchy(samples.copy(), distance, as_groups(groups, len(samples)))
        self.branching, self.levels = self._tree.branching, self._tree.levels
        self.root = self._node(0)

    def search(self, Q: ArrayLike | None = None, k: int = 1) -> SearchResult:
        """The k nearest samples of each row of Q, and the number of distances that each took.

        With Q=None the queries are the samples themselves, each left out of its own list.
        """
        k = as_neighbor_count(k, self.n_samples, leave_one_out=Q is None)
        if Q is None:
            distances, rows, counts = map(self._copies.spread, self._nearest(self._tree.X, k + 1))
            found = SearchResult(without_self(distances, rows), without_self(rows, rows), counts)
        else:
            found = self._nearest(as_queries(Q, self.n_features, self._columns), k)
        refuse_overflow(found.distances)
        return found

    def steps(self, x: ArrayLike, k: int = 1) -> list[Step]:
        """All that `search` does for the one query x, of shape (d,), in order.

        >>> tree = ClusterTree([[0], [1], [10], [11]], branching=2, levels=1)
        >>> [step.action for step in tree.steps([0.1])]
        ['enter', 'center', 'center', 'enter', 'sample', 'sample', 'rule 1']
        """
        row = x.to_frame().T if isinstance(x, pd.Series) else np.reshape(x, (1, -1))
        query = as_queries(row, self.n_features, self._columns, "x")
        search = self._start(query, as_neighbor_count(k, self.n_samples))
        steps = []

        def record(action: str, numbers: Integers, values: Floats) -> None:
            for n, value in zip(numbers.tolist(), values.tolist()):
                is_row = action in ("sample", "rule 2")
                subject = int(self._copies.first[n]) if is_row else self._node(n)
                steps.append(Step(action, subject, value, float(search.B[0])))

        search.run(record)
        return steps

    def _nearest(self, Q: Floats, k: int) -> SearchResult:
        tree = self._tree
        distances, rows = np.empty((len(Q), k)), np.empty((len(Q), k), np.intp)
        counts = np.empty(len(Q), np.intp)
        widest_leaf = min(int(tree.size[tree.n_children == 0].max()), PIECE)
        per_query = max(k, widest_leaf, tree.branching * max(tree.levels, self.n_features))
        order = spatial_order(Q)
        for part in row_blocks(len(Q), per_query, 2 * BLOCK_SIZE):
            block = order[part]
            search = self._start(Q[block], k)
            search.run()
            distances[block], rows[block] = self._copies.expand(search.distances, search.samples, k)
            counts[block] = search.counts
        return SearchResult(distances, rows, counts)

    def _start(self, Q: Floats, k: int) -> BranchAndBound:
        return BranchAndBound(self._tree, Q, min(k, len(self._tree.X)), self.rules)

    def _node(self, number: int) -> Node:
        return Node(self._tree, self._copies.first, number)
