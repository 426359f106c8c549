"""The cheapest links that would connect all the initial clusters: their minimum spanning tree.

If links up to some loss connect two clusters, so do this tree's links up to that loss. Merging
therefore needs no others, and the tree's link between two clusters is their γ.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from nncourse._support.types import Integers
from nncourse.clustering.links import Links
from nncourse.clustering.ranks import LISTED_LOSS, NEARER, Ranks
from nncourse.search.index import NeighborIndex
from nncourse.search.norms import norm


class Gaps:
    """The γ up to a limit between clusters that grow by merging."""

    def __init__(self, ranks: Ranks, initial: Integers, limit: int):
        self._initial, self._holder = initial, np.arange(initial.max() + 1)
        self._parts = [[p] for p in self._holder]
        self._exits: list[list[tuple[int, ...]]] = [[] for _ in self._holder]  # a heap for each
        tree = spanning_tree(ranks, initial, limit)
        for place, (i, j, gamma) in enumerate(np.c_[tree.i, tree.j, tree.loss].tolist()):
            self._exits[initial[i]].append((place, gamma, i, j))
            self._exits[initial[j]].append((place, gamma, j, i))

    def around(self, p: int) -> Iterator[tuple[int, int, int, int]]:
        """Again and again, p's cheapest neighbor q, their γ, and points i and j that have it."""
        while self._exits[p]:
            _, gamma, i, j = self._exits[p][0]
            if (q := self._holder[self._initial[j]]) != p:
                yield q, gamma, i, j
            else:
                heappop(self._exits[p])

    def points(self, p: int) -> Integers:
        return np.flatnonzero(self._holder[self._initial] == p)

    def close(self, p: int, q: int) -> None:
        """Make q a part of p."""
        self._holder[self._parts[q]] = p
        self._parts[p] += self._parts[q]
        while self._exits[q]:
            heappush(self._exits[p], self._exits[q].pop())


def spanning_tree(ranks: Ranks, initial: Integers, limit: int, enough: int = 1) -> Links:
    """The tree's links of loss at most `limit`, cheapest first.

    Links that are not needed to bring the number of clusters down to `enough` may be missing.
    """
    count = int(initial.max()) + 1
    tree = _tree_among(ranks, ranks.cheap[ranks.cheap.loss <= limit], initial)
    groups = Links(initial[tree.i], initial[tree.j], tree.loss).clusters(count)[initial]
    sizes = dict(enumerate(np.bincount(groups)))  # the groups that may still have a way out

    # A group's cheapest way out is always in the tree. Small groups are the quickest to search.
    while len(sizes) > 1:
        if count - len(tree) <= enough:
            limit = int(tree.loss.max(initial=0))
        if limit <= LISTED_LOSS:
            break
        smallest = min(sizes, key=sizes.__getitem__)
        size, inside = sizes.pop(smallest), groups == smallest
        way_out = _cheapest_way_out(ranks, inside, limit)
        if len(way_out):
            tree += way_out
            groups[inside] = other = groups[way_out.j[0]]
            sizes[other] += size
    return _cheapest_first(ranks, tree)


def _cheapest_first(ranks: Ranks, links: Links) -> Links:
    """Sorted by loss. Of equal losses the shorter link comes first, then the lower points."""
    low, high = np.sort([links.i, links.j], axis=0)
    return links[np.lexsort((high, low, _count_shorter(ranks, low, high), links.loss))]


def _count_shorter(ranks: Ranks, i: Integers, j: Integers) -> Integers:
    """For each pair (i, j), how many of these pairs are shorter."""
    lengths = ranks.distance(i, j)
    return np.sort(lengths).searchsorted(NEARER * lengths)


def _tree_among(ranks: Ranks, links: Links, initial: Integers) -> Links:
    count = int(initial.max()) + 1
    links = _cheapest_first(ranks, links[initial[links.i] != initial[links.j]])
    p, q = np.sort([initial[links.i], initial[links.j]], axis=0)
    best = np.unique(p * count + q, return_index=True)[1]
    places = csr_array((best + 1.0, (p[best], q[best])), shape=(count, count))  # 0 means no link
    return links[minimum_spanning_tree(places).data.astype(np.intp) - 1]


def _cheapest_way_out(ranks: Ranks, is_inside: np.ndarray, limit: int) -> Links:
    """A link of least loss from inside to outside, or none if all cost more than the limit.

    Call a point's floor the rank of the first point of the other side in its list. No link costs
    less than the floors of its two ends, less 2, which rules out nearly all pairs.
    """
    inside, outside = np.flatnonzero(is_inside), np.flatnonzero(~is_inside)
    facing, floors = _floors(ranks, inside, outside)
    near = floors - 1 <= limit
    if not near.any():
        return Links.none()
    inside, facing, floors = inside[near], facing[near], floors[near]
    guesses = Links(inside, facing, floors + ranks.rank(facing, inside) - 2)
    best = _cheapest_first(ranks, guesses)[:1]
    to_beat = min(best.loss[0], limit + 1)

    outside = _within_reach(ranks, inside, outside, to_beat)
    outside_floors = _floors(ranks, outside, inside)[1]
    for place in np.argsort(floors, kind="stable"):
        least = floors[place] + outside_floors - 2
        rivals, least = outside[least < to_beat], least[least < to_beat]
        if rivals.size == 0:
            break
        point = np.full_like(rivals, inside[place])
        hopeful = least + _count_shorter(ranks, point, rivals) < to_beat  # each adds a rank
        if not hopeful.any():
            continue
        i, j = point[hopeful], rivals[hopeful]
        found = _cheapest_first(ranks, Links(i, j, ranks.rank(i, j) + ranks.rank(j, i) - 2))[:1]
        if found.loss[0] < to_beat:
            best, to_beat = found, found.loss[0]
    return best[best.loss <= limit]


def _floors(ranks: Ranks, side: Integers, other: Integers) -> tuple[Integers, Integers]:
    """For each point of one side, its nearest point of the other, and that point's rank."""
    facing = other[NeighborIndex(ranks.points[other]).neighbors(ranks.points[side])[:, 0]]
    return facing, ranks.rank(side, facing)


def _within_reach(ranks: Ranks, inside: Integers, outside: Integers, k: int) -> Integers:
    """The outside points that the triangle inequality allows among an inside point's first k."""
    distances = norm(ranks.points - ranks.points[inside[0]])
    k = min(k + 1, ranks.n - 1)
    reach = np.partition(distances, k)[k] + 2 * distances[inside].max()
    return outside[distances[outside] <= 1.001 * reach]  # with room for ties and rounding
