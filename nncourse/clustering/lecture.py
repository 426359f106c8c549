"""Steps 4 and 5: link each point at least loss, then merge."""

import numpy as np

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


def lecture_merges(ranks: Ranks, links: Links) -> list[tuple[int, int, int, int]]:
    """Step 5: merge p and q while γ_pq ≤ max(a_p, a_q). Each merge is (i, j, γ, max(a_p, a_q)).

    The cluster of largest a goes first, and takes in its cheapest neighbor for as long as it can.
    """
    initial = links.clusters(ranks.n)
    a = np.zeros(initial.max() + 1, np.intp)
    np.maximum.at(a, initial[links.i], links.loss)
    gaps, merges = Gaps(ranks, initial, limit=a.max()), []
    for p in np.argsort(-a, kind="stable"):
        for q, gamma, i, j in gaps.around(p):
            if gamma > max(a[p], a[q]):
                break
            merges.append((i, j, gamma, max(a[p], a[q])))
            gaps.close(p, q)
    return merges
