"""Steps 4 and 5: link each point at least loss, then merge."""

from collections.abc import Iterator

import numpy as np

from nncourse._support.types import Integers
from nncourse.clustering.links import Links
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.spanning import Gaps


def least_loss_links(ranks: Ranks) -> Links:
    """Step 4: link each point i to every j of least loss."""
    links, least = Links.none(), np.full(ranks.n, 2 * ranks.n)
    for pairs in ranks.contenders():
        np.minimum.at(least, pairs.i, pairs.loss)
        links += pairs[pairs.loss == least[pairs.i]]
    return links


def largest_losses(ranks: Ranks, links: Links, initial: Integers, within: str) -> Integers:
    """a_p of each initial cluster: the largest loss among its "links", or among all its "pairs"."""
    counted = links if within == "links" else ranks.pairs_within(initial)
    a = np.zeros(initial.max() + 1, np.intp)
    np.maximum.at(a, initial[counted.i], counted.loss)
    return a


def lecture_merges(
    ranks: Ranks, initial: Integers, a: Integers, within: str
) -> Iterator[tuple[int, int, int, int, int]]:
    """Step 5: merge p and q while γ_pq ≤ max(a_p, a_q).

    The cluster of largest a goes first, and takes in its cheapest neighbor for as long as it can.
    Each merge is reported as the points i and j that have γ, then γ, max(a_p, a_q) and the new a.
    """
    a = a.copy()
    gaps = Gaps(ranks, initial, limit=int(a.max()) if within == "links" else 2 * ranks.n)
    for p in np.argsort(-a, kind="stable"):
        for q, gamma, i, j in gaps.around(p):
            limit = max(a[p], a[q])
            if gamma > limit:
                break
            a[p] = limit
            if within == "pairs":  # the pairs between p and q now lie within one cluster
                a[p] = max(limit, ranks.losses[np.ix_(gaps.points(p), gaps.points(q))].max())
            gaps.close(p, q)
            yield i, j, gamma, limit, a[p]
