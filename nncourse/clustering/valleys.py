"""The default rule: clusters are hills of density, with a gap or a deep valley between them.

It is this course's own, and no part of the lecture. Its constants were tuned on data.
"""

from collections.abc import Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from nncourse._support.types import Floats, Integers
from nncourse.clustering.far_groups import far_groups, find_strays
from nncourse.clustering.links import Grouping, Links
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.terrain import Terrain, climb, passes, survey

FEWEST_TO_SURVEY = 12  # fewer points show no density


class Valley(NamedTuple):
    """A test of two hills: their peaks, the pass, and how far it lies below the lower peak."""

    high_peak: int
    low_peak: int
    saddle: int
    depth: float
    needed: float


def find_clusters(points: Floats, weights: Floats) -> Grouping:
    """The whole rule. A point's weight is 1, or more if its row is repeated more than most."""
    ranks = Ranks(points)
    strays = find_strays(ranks) & (weights < 2)
    rest = np.flatnonzero(~strays)
    groups = far_groups(points[rest], weights[rest])

    labels, links, t = np.arange(len(points)), Links.none(), 0
    for group in np.unique(groups):
        members = rest[groups == group]
        labels[members] = members[0]
        if len(members) >= FEWEST_TO_SURVEY:
            part = ranks if len(members) == ranks.n else Ranks(points[members])
            terrain = survey(part, weights[members])
            uphill = climb(terrain)
            labels[members] = members[_between_valleys(terrain, uphill)]
            links += Links(members[uphill.i], members[uphill.j], uphill.loss)
            t = max(t, terrain.t)
    if strays.any():
        labels[strays] = labels[ranks.nearest(np.flatnonzero(strays), among=rest)]
    return Grouping(labels, links, t)


def needed_depth(terrain: Terrain, roundness: float) -> float:
    """How deep a valley must be to part two hills.

    Chance alone moves a height by about 1/√k. More points give it more tries, above all along a
    band, where there is no way around a dip.
    """
    n, k = len(terrain.heights), terrain.k
    return (1.5 + max(1, 3 / roundness**2) * log(n / k)) / sqrt(k)


def weigh_valleys(terrain: Terrain, hills: Integers) -> Iterator[Valley]:
    """Test the passes from the highest down. Two hills become one unless depth ≥ needed."""
    height, least = terrain.heights, needed_depth(terrain, roundness=np.inf)
    size, joined_to = np.bincount(hills, terrain.weights), np.arange(len(hills))

    def summit(peak: int) -> int:
        while joined_to[peak] != peak:
            joined_to[peak] = joined_to[joined_to[peak]]
            peak = int(joined_to[peak])
        return peak

    for saddle, p, q in passes(terrain, hills):
        low, high = sorted((summit(p), summit(q)), key=lambda peak: (height[peak], -peak))
        if low == high:
            continue
        are_large = min(size[low], size[high]) >= terrain.least_size
        depth, needed = height[low] - height[saddle], least if are_large else np.inf
        if depth >= needed:  # only now can it matter whether all three lie on a band
            needed = needed_depth(terrain, max(map(terrain.roundness, (low, high, saddle))))
        yield Valley(high, low, saddle, depth, needed)
        if depth < needed:
            joined_to[low] = high
            size[high] += size[low]


def _between_valleys(terrain: Terrain, uphill: Links) -> Integers:
    """A label below N for each point: hills joined across their shallow valleys."""
    ranks, hills = terrain.ranks, terrain.peaks(uphill)
    shallow = (v[:2] for v in weigh_valleys(terrain, hills) if v.depth < v.needed)
    high, low = np.fromiter(shallow, (np.intp, 2)).T
    groups = Links(high, low, np.zeros_like(low)).clusters(ranks.n)[hills]
    size = np.bincount(groups, terrain.weights)
    is_small = size[groups] < terrain.least_size
    if is_small.all():
        return np.zeros_like(groups)

    # A small piece joins the nearest cluster, unless it has three points and all lie far from it.
    small = np.flatnonzero(is_small)
    nearest = ranks.nearest(small, among=np.flatnonzero(~is_small))
    is_near = ranks.distance(small, nearest) <= 3 * terrain.radii[nearest]
    joins = (size[groups[small]] < 3) | np.isin(groups[small], groups[small[is_near]])
    tops = np.flatnonzero(joins & (hills[small] == small))
    home = np.arange(ranks.n)  # a hill follows its peak
    home[small[tops]] = nearest[tops]
    return groups[home[hills]]
