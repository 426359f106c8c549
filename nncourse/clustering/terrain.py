"""What the default rule measures: heights, cheap links, hills and passes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nncourse._support.blocks import row_blocks
from nncourse._support.types import Floats, Integers
from nncourse.clustering.links import Links
from nncourse.clustering.ranks import Ranks, ranks_in_order

FEWEST_FOR_DIMENSION = 50
MOST_FOR_DIMENSION = 2000  # a sample of this size is enough


class Terrain(NamedTuple):
    """Heights are log densities, from radii: the mean distance to k neighbors.

    Each link costs at most t, and leads from its lower end i up to j.
    """

    ranks: Ranks
    k: int
    t: int
    weights: Floats
    radii: Floats
    heights: Floats
    links: Links

    @property
    def least_size(self) -> float:
        """A cluster needs 2 ln N points, unless it lies far from all others."""
        return 2 * np.log(len(self.heights))

    def roundness(self, point: int) -> float:
        """The total variance around a point, over the variance along the main axis there.

        It is near 1 on a band, even one that is thick enough to look flat from close by.
        """
        near = self.ranks.lists(np.array([point]), min(3 * self.k, self.ranks.n // 4)).indices
        offsets = self.ranks.points[[point, *near]] - self.ranks.points[point]
        spreads = np.linalg.svdvals(offsets - offsets.mean(axis=0))
        return round(float(np.sum((spreads / spreads[0]) ** 2)), 6)

    def peaks(self, uphill: Links) -> Integers:
        """The point at which each point's climb ends."""
        ends = np.arange(len(self.heights))
        ends[uphill.i] = uphill.j
        while (ends[ends] != ends).any():
            ends = ends[ends]
        return ends


def intrinsic_dimension(ranks: Ranks, k: int) -> float:
    """The D for which the number of neighbors grows as r^D, up to the k-th: 1 along a curve."""
    n, n_features = ranks.points.shape
    if n < FEWEST_FOR_DIMENSION:
        return min(n_features, 4)
    sample = np.arange(0, n, 1 + n // MOST_FOR_DIMENSION)
    logs = np.log(ranks.neighbors(sample, k)[0][:, 1:])
    growth = np.median(logs[:, -1] - logs[:, :-1].mean(axis=1))
    return max(1.0, round(1 / max(float(growth), 1 / (n_features + 1)), 6))


def survey(ranks: Ranks, weights: Floats) -> Terrain:
    """Heights and links from one short list for each point."""
    n = ranks.n
    k = min(round(5 * np.log(n)), n // 4)
    t = round((2 + 3 / intrinsic_dimension(ranks, 10) ** 2) * np.log(n))  # curves have wider gaps
    width = min(t + 5, n - 1)  # rank t + 1, and spares in case of ties
    radii, masses = np.empty(n), np.empty(n)
    listed, places = np.empty((n, width), np.int32), np.empty((n, width), np.uint8)
    for block in row_blocks(n, max(k, width)):
        distances, neighbors = ranks.neighbors(block, max(k, width))
        radii[block] = (distances[:, 1 : k + 1] / k).sum(axis=1)
        masses[block] = weights[neighbors[:, : k + 1]].mean(axis=1)
        listed[block] = neighbors[:, 1 : width + 1]
        places[block] = ranks_in_order(distances[:, : width + 1])[:, 1:]

    dimension = intrinsic_dimension(ranks, k)
    heights = np.log(masses) - dimension * np.log(radii)
    heights = np.round(heights - heights.max(), 8)  # so that the unit cannot break a tie
    parts = _upward_links(listed, places, t, heights)
    del listed, places  # the largest arrays; free them before the links are put together
    return Terrain(ranks, k, t, weights, radii, heights, Links(*np.hstack(parts)))


def _upward_links(listed: Integers, places: Integers, t: int, heights: Floats) -> list[Integers]:
    """Blocks of the pairs of loss at most t. Of two equal heights, the first point's is higher."""
    n, width = listed.shape
    starts = np.arange(0, listed.size + 1, width, dtype=np.min_scalar_type(-listed.size - 1))
    rank_in_list = csr_array((places.ravel(), listed.ravel(), starts), shape=(n, n))
    parts = []
    for block in row_blocks(n, width):
        row, column = np.nonzero(2 * places[block] <= t + 2)  # the lesser of a link's two ranks
        i, j, rank = row + block.start, listed[block][row, column], places[block][row, column]
        back = rank_in_list[j, i]
        keep = (rank + back - 2 <= t) & ((rank < back) | ((rank == back) & (i < j)))
        first, last = np.minimum(i, j)[keep], np.maximum(i, j)[keep]
        ends = np.where(heights[first] < heights[last], [first, last], [last, first])
        parts.append(np.array([*ends, (rank + back - 2)[keep]], np.int32))
    return parts


def climb(terrain: Terrain) -> Links:
    """Each point's cheapest link to a higher point; of equal losses, the one that leads highest."""
    links, n = terrain.links, len(terrain.heights)
    from_top = np.argsort(-terrain.heights, kind="stable")
    best = np.full(n, never := (terrain.t + 1) * n)
    np.minimum.at(best, links.i, links.loss * np.int64(n) + np.argsort(from_top)[links.j])
    i = np.flatnonzero(best < never)
    loss, place = np.divmod(best[i], n)
    return Links(i, from_top[place], loss)


def passes(terrain: Terrain, hills: Integers) -> list[list[int]]:
    """For every two linked hills, the lower end of their highest link and their two peaks.

    The highest pass comes first.
    """
    across = terrain.links[hills[terrain.links.i] != hills[terrain.links.j]]
    across = across[np.argsort(-terrain.heights[across.i], kind="stable")]
    p, q = hills[across.i], hills[across.j]
    pairs = np.minimum(p, q) * len(hills) + np.maximum(p, q)
    highest = np.sort(np.unique(pairs, return_index=True)[1])
    return np.column_stack([across.i[highest], p[highest], q[highest]]).tolist()
