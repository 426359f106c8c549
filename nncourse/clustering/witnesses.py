"""The witness rule. It is this course's own, and no part of the lecture.

With t = round(2 ln N), take every link of loss at most t. A point is a witness of a link if it has
both ends in its neighborhood: itself and its k = 2t nearest. Keep the links that have at least
⅔ k witnesses, or ⅔ of the size of their piece if that is less than k. What stays connected is a
cluster if it has at least t/2 points, and at least 3. Any other point joins its nearest cluster.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from nncourse._support.blocks import row_blocks
from nncourse._support.types import Integers
from nncourse.clustering.links import Links
from nncourse.clustering.ranks import Ranks, cheap_links, shortened

STRAY_RANK = 5  # a point that is among nobody's first five is a stray


class Hearing(NamedTuple):
    """The links of loss at most `threshold`, and which of them have enough witnesses."""

    threshold: int
    links: Links
    kept: np.ndarray


def hear_witnesses(ranks: Ranks) -> Hearing:
    """Put each cheap link to the test. Strays are not counted in N, and are not witnesses."""
    longest = max(2 * automatic_threshold(ranks.n), STRAY_RANK)
    lists = ranks.lists(np.arange(ranks.n), longest)
    counted = np.flatnonzero(np.bincount(lists.indices[lists.data <= STRAY_RANK]))
    t = automatic_threshold(len(counted))
    k = min(2 * t, len(counted) - 1)

    links = cheap_links(lists, t)
    pieces = links.clusters(ranks.n)
    possible = np.minimum(k, np.bincount(pieces)[pieces[links.i]])
    neighborhoods = shortened(lists, k).astype(bool) + eye_array(ranks.n, dtype=bool)
    return Hearing(t, links, 3 * count_witnesses(neighborhoods[counted], links) >= 2 * possible)


def automatic_threshold(n: int) -> int:
    """round(2 ln n), but less than the loss of a far outlier's link, which is at least n − 1."""
    return min(round(2 * np.log(n)), n - 2)


def count_witnesses(neighborhoods: csr_array, links: Links) -> Integers:
    """For each link, the number of rows of `neighborhoods` that hold both of its ends."""
    seen_by, counts = neighborhoods.T.tocsr(), np.empty(len(links), np.intp)
    for block in row_blocks(len(links), 1 + seen_by.nnz // seen_by.shape[0]):
        both = seen_by[links.i[block]].multiply(seen_by[links.j[block]])
        counts[block] = np.diff(both.indptr)
    return counts


def place_loose_points(ranks: Ranks, groups: Integers, t: int) -> Integers:
    """Give each point of a group too small to be a cluster the label of its nearest cluster."""
    is_loose = np.bincount(groups)[groups] < max(3, t / 2)
    if is_loose.all():
        return np.zeros_like(groups)
    labels, loose = groups.copy(), np.flatnonzero(is_loose)
    labels[loose] = groups[ranks.nearest(loose, among=np.flatnonzero(~is_loose))]
    return labels
