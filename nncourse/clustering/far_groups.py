"""What distances alone make obvious: stray points, and groups with a wide gap between them."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from nncourse._support.types import Floats, Integers
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.terrain import intrinsic_dimension

MOST_POINTS = 1000  # among more, no cheap link crosses a wide gap between clusters of any size


def find_strays(ranks: Ranks) -> np.ndarray:
    """Whether each point is over twice as far from its nearest neighbor as that one's tenth is."""
    if ranks.n < 4:
        return np.zeros(ranks.n, bool)
    distances, neighbors = ranks.neighbors(slice(None), 1)
    gap, nearest = distances[:, 1], neighbors[:, 1]
    strays = gap / 2 > gap[nearest]  # only these need the longer list
    if strays.any():
        reach = ranks.neighbors(nearest[strays], min(10, ranks.n - 2))[0][:, -1]
        strays[strays] = gap[strays] / 2.000001 > reach
    return strays


def jump(m: float, dimension: float) -> float:
    """How many times as long as the last link a link must be, to set a group of m points apart."""
    return max(1.6, 1 + 4 / (dimension * np.sqrt(m - 1))) if m >= 2 else np.inf


def far_groups(points: Floats, weights: Floats) -> Integers:
    """Join the points by ever longer links, and stop before the first that is a jump.

    A jump counts only when nearly all points are in groups.
    """
    n = len(points)
    if not 2 < n <= MOST_POINTS:
        return np.zeros(n, np.intp)
    ranks = Ranks(points)
    dimension = intrinsic_dimension(ranks, 10)
    tree = linkage(pdist(points / np.abs(points).max()), "single")
    size, alone, before = weights.tolist(), np.sum(weights < 2), np.inf
    for p, q, length, _ in tree.tolist():
        sizes = size[int(p)], size[int(q)]
        if length / jump(min(sizes), dimension) > 1.000001 * before and alone <= max(1, n / 10):
            groups = fcluster(tree, before, "distance")
            is_single = np.bincount(groups, weights)[groups] < 2
            singles, others = np.flatnonzero(is_single), np.flatnonzero(~is_single)
            groups[singles] = groups[ranks.nearest(singles, among=others)]
            return groups
        size.append(sum(sizes))
        alone, before = alone - sum(side < 2 for side in sizes), length
    return np.zeros(n, np.intp)
