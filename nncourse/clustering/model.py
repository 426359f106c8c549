"""The estimator: it collapses identical rows, runs a rule, and reports in the rows' own numbers."""

from numbers import Real
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin

from nncourse._support.checks import as_count
from nncourse._support.estimator import all_or_nothing, estimator_samples
from nncourse._support.language import tr
from nncourse._support.types import Integers
from nncourse.clustering import heaps, rules
from nncourse.clustering.links import Grouping, Links, renumber
from nncourse.clustering.ranks import LARGEST_MATRIX, Ranks
from nncourse.search.copies import Copies


class Merge(NamedTuple):
    """The clusters that by now hold the initial clusters p and q merged, as gamma ≤ limit.

    gamma is the least loss between the two, and `link` is a pair of rows that has it. The limit is
    max(a_p, a_q) under the lecture's rule, and otherwise the threshold.
    """

    p: int
    q: int
    gamma: int
    limit: int
    link: tuple[int, int]


class NeighborFunctionClustering(ClusterMixin, BaseEstimator):
    """Clusters from neighbor ranks. Row order and the unit of length do not matter.

    Parameters
    ----------
    merge : "auto", "lecture", "witnesses" or a number t
        "lecture" is the lecture's steps 1 to 5. A number replaces step 5: merge while γ ≤ t.
        The other two are this course's own. "auto" parts the points at wide gaps and at deep
        valleys of density. "witnesses" keeps the cheap links that have enough witnesses.
    n_clusters : int, optional
        If given, `merge` is not used: after step 4, merge at least γ until this many are left.
    within : "links" or "pairs"
        Under "lecture", a_p is the largest loss among the links of p, or among all its pairs.

    Attributes
    ----------
    labels_ : array of shape (N,)
        The clusters, numbered from 0 in order of first appearance. There are `n_clusters_`.
    links_, link_losses_ : arrays of shape (links, 2) and (links,)
        The pairs of rows that step 4 linked, "auto" climbed or "witnesses" kept, and their α.
    initial_labels_ : array of shape (N,)
        The groups that those links connect.
    merges_ : list of Merge
        Each merge with the two numbers that decided it. "auto" and "witnesses" make none.
    initial_a_, merged_a_ : arrays
        Under "lecture", a of each initial cluster, and a of the cluster that each merge made.
    threshold_ : int or None
        The t that was given or chosen; None under "lecture".

    Examples
    --------
    >>> X = [[0], [10], [21], [31], [90], [200], [210], [230]]
    >>> model = NeighborFunctionClustering(merge="lecture").fit(X)
    >>> model.initial_labels_, model.labels_
    (array([0, 0, 1, 1, 1, 2, 2, 2]), array([0, 0, 0, 0, 0, 1, 1, 1]))
    >>> model.merges_
    [Merge(p=1, q=0, gamma=2, limit=3, link=(2, 1))]
    """

    def __init__(
        self, merge: str | float = "auto", n_clusters: int | None = None, within: str = "links"
    ):
        self.merge = merge
        self.n_clusters = n_clusters
        self.within = within

    @all_or_nothing
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X, shape (N, d). y is ignored. A failed fit changes nothing."""
        rule = _as_rule(self.merge)
        wanted = None if self.n_clusters is None else as_count(self.n_clusters, "n_clusters")
        is_lecture = rule == "lecture" and wanted is None
        samples = estimator_samples(self, X, fitting=True)

        # The rules see the distinct points in sorted order, so row order cannot settle a tie.
        copies = Copies(samples)
        order = np.lexsort(samples[copies.first].T[::-1])
        rows, point_of_row = copies.first[order], np.argsort(order)[copies.groups]
        _check_reading(self.within, is_lecture, len(rows))
        points, counts = samples[rows], copies.counts[order]
        if len(rows) == 1:
            rules.refuse_more_clusters(wanted, 1)
            zero = np.zeros(1, np.intp)
            found = Grouping(zero, Links.none(), 0)
            found = found._replace(threshold=None, a=zero) if is_lecture else found
        elif wanted is not None:
            found = rules.by_count(Ranks(points), counts, wanted)
        elif rule == "auto":
            found = heaps.clusters_of_rows(points, counts)
        elif rule == "lecture":
            found = rules.by_lecture(Ranks(points), self.within)
        elif rule == "witnesses":
            found = rules.by_witnesses(Ranks(points))
        else:
            found = rules.by_threshold(Ranks(points), float(rule))
        self._report(found, rows, point_of_row)
        return self

    def _report(self, found: Grouping, rows: Integers, point_of_row: Integers) -> None:
        labels, links, self.threshold_, merging, limits, a, self.merged_a_, initial = found
        initial = links.clusters(len(rows)) if initial is None else initial
        self.labels_ = renumber(labels[point_of_row])
        self.n_clusters_ = int(self.labels_.max()) + 1
        self.initial_labels_ = initial = renumber(initial[point_of_row])
        self.initial_a_ = a[point_of_row[np.unique(initial, return_index=True)[1]]] if len(a) else a

        ends = np.sort(np.column_stack([rows[links.i], rows[links.j]]), axis=1)
        once = np.unique(ends @ [len(initial), 1], return_index=True)[1]
        self.links_, self.link_losses_ = ends[once], links.loss[once]

        i, j = rows[merging.i], rows[merging.j]
        table = np.column_stack([initial[i], initial[j], merging.loss, limits, i, j]).tolist()
        self.merges_ = [Merge(p, q, gamma, t, (i, j)) for p, q, gamma, t, i, j in table]


def _as_rule(merge: str | float) -> str | float:
    is_number = isinstance(merge, Real) and not isinstance(merge, bool)
    if not (float(merge) >= 0 if is_number else str(merge) in ("auto", "lecture", "witnesses")):
        raise ValueError(
            tr(
                t'merge must be "auto", "lecture", "witnesses" or a threshold of 0 or more, '
                t"but it is {merge!r}."
            )
        )
    return merge


def _check_reading(within: str, is_lecture: bool, n: int) -> None:
    if str(within) not in ("links", "pairs"):
        raise ValueError(tr(t'within must be "links" or "pairs", but it is {within!r}.'))
    if within == "pairs" and not is_lecture:
        raise ValueError(
            tr(
                'within="pairs" is a reading of the lecture\'s step 5. '
                'Give merge="lecture" with it, and no n_clusters.'
            )
        )
    if within == "pairs" and n > LARGEST_MATRIX:
        raise ValueError(
            tr(
                t'within="pairs" needs the loss of every pair, so it is for up to {LARGEST_MATRIX} '
                t'distinct points, but X has {n}. Give fewer rows, or use within="links".'
            )
        )
