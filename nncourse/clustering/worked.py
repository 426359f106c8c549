"""Step 5 as it is written out by hand: every merge, and the tests that fail at the end."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse.clustering.model import NeighborFunctionClustering
from nncourse.clustering.ranks import matrices
from nncourse.search.copies import Copies


class MergeTest(NamedTuple):
    """One test of γ_pq ≤ max(a_p, a_q).

    p and q are the rows of the two clusters. `link` is a row of p and a row of q whose loss is γ.
    """

    p: tuple[int, ...]
    q: tuple[int, ...]
    gamma: int
    a_p: int
    a_q: int
    link: tuple[int, int]

    @property
    def passes(self) -> bool:
        return self.gamma <= max(self.a_p, self.a_q)


def merge_tests(X: ArrayLike, within: str = "links") -> list[MergeTest]:
    """The merges in order, then the failing test of every two final clusters, least γ first.

    >>> for test in merge_tests([[0], [10], [21], [31], [90], [200], [210], [230]]):
    ...     print(test.passes, test)
    True MergeTest(p=(2, 3, 4), q=(0, 1), gamma=2, a_p=3, a_q=0, link=(2, 1))
    False MergeTest(p=(0, 1, 2, 3, 4), q=(5, 6, 7), gamma=6, a_p=3, a_q=1, link=(4, 5))
    """
    L, first = matrices(X).losses, Copies(as_samples(X)).first  # L has no repeated rows
    model = NeighborFunctionClustering("lecture", within=within).fit(X)
    labels, a = model.initial_labels_.copy(), model.initial_a_.tolist()
    rows = {p: tuple(np.flatnonzero(labels == p).tolist()) for p in range(len(a))}

    merges = []
    for merge, merged_a in zip(model.merges_, model.merged_a_.tolist()):
        p, q = labels[list(merge.link)]
        merges.append(MergeTest(rows[p], rows[q], merge.gamma, a[p], a[q], merge.link))
        rows[p], a[p] = tuple(sorted(rows[p] + rows.pop(q))), merged_a
        labels[labels == q] = p

    failures, points = [], {p: np.flatnonzero(labels[first] == p) for p in rows}
    for p, q in combinations(sorted(rows, key=rows.__getitem__), 2):
        losses = L[np.ix_(points[p], points[q])]
        i, j = np.unravel_index(losses.argmin(), losses.shape)
        link = int(first[points[p][i]]), int(first[points[q][j]])
        failures.append(MergeTest(rows[p], rows[q], int(losses[i, j]), a[p], a[q], link))
    return merges + sorted(failures, key=lambda test: test.gamma)
