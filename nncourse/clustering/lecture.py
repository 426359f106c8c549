"""Steps 4 and 5: link each point at least loss, then merge."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from nncourse._support.blocks import row_blocks
from nncourse._support.types import Integers
from nncourse.clustering.links import Links
from nncourse.clustering.ranks import Ranks

PAIRS_AT_ONCE = 2**21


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


def least_loss_links(ranks: Ranks, cheap: Links) -> Links:
    """Step 4: a link from each point i to every j of least loss.

    `cheap` holds all pairs up to some loss, which settles every point that is in one of them.
    """
    links = cheap.both_ways().least_of_each(ranks.n)
    lonely = np.setdiff1d(np.arange(ranks.n), links.i)
    if lonely.size == 0:
        return links

    # If i's nearest neighbor costs α, no neighbor beyond rank α + 1 can cost as little.
    reach = np.zeros(ranks.n, np.intp)
    first = ranks.lists(lonely, 1)
    reach[lonely] = ranks.rank(first.indices[first.indptr[lonely]], lonely)
    size_class = np.frexp(reach)[1]  # lists of like length are made together
    for size in np.unique(size_class[lonely]):
        owners = np.flatnonzero(size_class == size)
        k = int(reach[owners].max())
        for block in row_blocks(len(owners), k, PAIRS_AT_ONCE):
            lists = ranks.lists(owners[block], k).tocoo()
            near = lists.data <= reach[lists.row]
            i, j = lists.row[near], lists.col[near]
            links += Links(i, j, lists.data[near] + ranks.rank(j, i) - 2).least_of_each(ranks.n)
    return links


def without_outlier_ties(links: Links, n: int) -> Links:
    """Step 4's links, but only one from a point whose least loss is n − 2, the most it can be.

    From very far away all points look equally near, and links to them all would join everything.
    """
    far = links[links.loss == n - 2]
    return links[links.loss < n - 2] + far[np.unique(far.i, return_index=True)[1]]


def lecture_merges(links: Links, initial: Integers, tree: Links) -> tuple[Links, Integers]:
    """Step 5: the links of the tree that it merges along, in order, and max(a_p, a_q) for each.

    Order does not matter, so the cluster of largest a goes first and takes in all that it can.
    """
    a = np.zeros(initial.max() + 1, np.intp)
    np.maximum.at(a, initial[links.i], links.loss)
    tree = tree.both_ways()
    exits = defaultdict(list)
    for number in np.argsort(tree.loss, kind="stable"):
        exits[initial[tree.i[number]]].append(number)

    used, limits, taken = [], [], np.zeros(len(a), bool)
    for leader in np.argsort(-a, kind="stable"):
        members = [] if taken[leader] else [leader]
        taken[leader] = True
        for p in members:  # the list grows as we go
            for number in exits[p]:
                q = initial[tree.j[number]]
                if not taken[q] and tree.loss[number] <= a[leader]:
                    taken[q] = True
                    members.append(q)
                    used.append(number)
                    limits.append(a[leader])
    return tree[np.array(used, np.intp)], np.array(limits, np.intp)
