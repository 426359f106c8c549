"""Steps 1 to 3: distances, ranks and losses. Whole matrices to look at, lists to work with."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, triu
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from nncourse._support.blocks import row_blocks
from nncourse._support.checks import as_samples
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.clustering.links import Links
from nncourse.search.copies import Copies
from nncourse.search.index import NeighborIndex
from nncourse.search.norms import norm, power_of_two

NEARER = 1 - 1e-9  # a distance is less than d only if it is less than NEARER · d
LARGEST_MATRIX = 2000
LISTED_LOSS = 31  # pairs up to this loss come from everyone's short lists; dearer ones are sought
PAIRS_AT_ONCE = 2**21


def ranks_in_order(distances: Floats) -> Integers:
    """For each entry of each ascending row, how many entries of that row are less.

    In a point's list the first entry is the point itself, so this is the rank.

    >>> ranks_in_order(np.array([[0, 0.3, 0.1 + 0.2, 0.4]]))
    array([[0, 1, 1, 3]])
    """
    ranks = np.tile(np.arange(distances.shape[1]), (len(distances), 1))
    has_ties = (distances[:, :-1] >= NEARER * distances[:, 1:]).any(axis=1)
    for row in np.flatnonzero(has_ties):
        ranks[row] = distances[row].searchsorted(NEARER * distances[row])
    return ranks


class Matrices(NamedTuple):
    """The lecture's D, M and L. ranks[i, j] is the rank of point i in the list of point j."""

    distances: Floats
    ranks: Integers
    losses: Integers


def matrices(X: ArrayLike) -> Matrices:
    """D, M and L, each (N, N), for the N distinct rows of X in order of first appearance.

    >>> matrices([[0], [1], [3]]).losses
    array([[6, 0, 2],
           [0, 6, 1],
           [2, 1, 6]])
    """
    samples = as_samples(X)
    points = samples[Copies(samples).first]
    n = len(points)
    if n > LARGEST_MATRIX:
        raise ValueError(
            tr(
                t"The matrices are for up to {LARGEST_MATRIX} distinct points, but X has {n}. "
                t"Give fewer rows. NeighborFunctionClustering itself needs no matrices."
            )
        )
    distances, neighbors = NeighborIndex(points).query(points, n)
    D, M = np.empty((n, n)), np.empty((n, n), np.intp)
    np.put_along_axis(D.T, neighbors, distances, axis=1)
    np.put_along_axis(M.T, neighbors, ranks_in_order(distances), axis=1)
    L = M + M.T - 2
    np.fill_diagonal(L, 2 * n)
    return Matrices(D, M, L)


class Ranks:
    """Any part of the rank matrix of two or more distinct points, worked out on request."""

    def __init__(self, points: Floats):
        self.points, self.n = points, len(points)
        self._index = NeighborIndex(points)

    def neighbors(self, owners: Integers | slice, k: int) -> Neighbors:
        """Distances and numbers of each owner itself, and then of its k nearest."""
        return self._index.query(self.points[owners], k + 1)

    def lists(self, owners: Integers, k: int) -> csr_array:
        """[i, j] is the rank of j in the list of i, for each owner i and every rank up to k."""
        parts, length = [], k + 2 + k // 5  # the owner, k neighbors, and spares in case of ties
        while owners.size:
            length, cut_short = min(length, self.n), []
            for block in row_blocks(len(owners), length):
                distances, neighbors = self.neighbors(owners[block], length - 1)
                ranks = ranks_in_order(distances)
                whole = (ranks[:, -1] > k) | (length == self.n)
                keep = whole[:, None] & (ranks > 0) & (ranks <= k)
                rows = np.repeat(owners[block], keep.sum(axis=1))
                parts.append(np.array([ranks[keep], rows, neighbors[keep]], np.int32))
                cut_short.append(owners[block][~whole])
            owners, length = np.concatenate(cut_short), 2 * length
        ranks, rows, neighbors = np.hstack(parts)
        return csr_array((ranks, (rows, neighbors)), shape=(self.n, self.n))

    @cached_property
    def cheap(self) -> Links:
        """Every pair i < j of loss at most LISTED_LOSS."""
        return cheap_links(self.lists(np.arange(self.n), LISTED_LOSS + 1), LISTED_LOSS)

    @cached_property
    def losses(self) -> Integers:
        """The whole matrix L. Only the reading within="pairs" needs it."""
        return matrices(self.points).losses

    def pairs_within(self, labels: Integers) -> Links:
        """Every pair i < j of equal label."""
        i, j = np.nonzero(np.triu(labels[:, None] == labels, 1))
        return Links(i, j, self.losses[i, j])

    def contenders(self) -> Iterator[Links]:
        """Each point i with every j that could be its least loss, many points at a time."""
        yield self.cheap.both_ways()
        lonely = np.setdiff1d(np.arange(self.n), [self.cheap.i, self.cheap.j])
        if lonely.size == 0:
            return
        # If i's nearest neighbor costs α, no neighbor beyond rank α + 1 can cost as little.
        reach, first = np.zeros(self.n, np.intp), self.lists(lonely, 1)
        reach[lonely] = self.rank(first.indices[first.indptr[lonely]], lonely)
        size_class = np.frexp(reach)[1]  # lists of like length are made together
        for size in np.unique(size_class[lonely]):
            owners = np.flatnonzero(size_class == size)
            k = int(reach[owners].max())
            for block in row_blocks(len(owners), k, PAIRS_AT_ONCE):
                lists = self.lists(owners[block], k).tocoo()
                near = lists.data <= reach[lists.row]
                i, j = lists.row[near], lists.col[near]
                yield Links(i, j, lists.data[near] + self.rank(j, i) - 2)

    def distance(self, i: Integers, j: Integers) -> Floats:
        distances = np.empty(len(i))
        for block in row_blocks(len(i), self.points.shape[1]):
            distances[block] = norm(self.points[i[block]] - self.points[j[block]])
        return distances

    def nearest(self, owners: Integers, among: Integers) -> Integers:
        """Each owner's nearest point among others; of equally near ones, the first."""
        index, found = NeighborIndex(self.points[among]), np.empty_like(owners)
        pending, length = np.arange(len(owners)), 2
        while pending.size:
            length = min(length, len(among))
            distances, places = index.query(self.points[owners[pending]], length)
            tied = NEARER * distances <= distances[:, :1]
            found[pending] = among[np.where(tied, places, len(among)).min(axis=1)]
            pending, length = pending[tied[:, -1] & (length < len(among))], 4 * length
        return found

    def rank(self, i: Integers, j: Integers) -> Integers:
        """The rank of each j in the list of its i, by counting the points that are nearer."""
        unit, tree = self._counter
        radii = NEARER * (self.distance(i, j) / unit)
        if self.points.shape[1] <= 4:
            return tree.query_ball_point(tree.data[i], radii, return_length=True)
        # With more features a tree prunes little, so measure each whole list, but only once.
        ranks, order = np.empty(len(i), np.intp), np.argsort(i)
        owners, starts = np.unique(i[order], return_index=True)
        for owner, pairs in zip(owners, np.split(order, starts[1:])):
            distances = cdist(tree.data[[owner]], tree.data)[0]
            if len(pairs) < 20:  # a few counts take less time than one sort
                ranks[pairs] = [np.count_nonzero(distances < radius) for radius in radii[pairs]]
            else:
                ranks[pairs] = np.sort(distances).searchsorted(radii[pairs])
        return ranks

    @cached_property
    def _counter(self) -> tuple[float, KDTree]:
        """A tree in a unit midway between the least and greatest length, so squares stay finite."""
        least, greatest = self._index.query(None, 1)[0].min(), np.abs(self.points).max()
        unit = float(power_of_two(np.sqrt(least) * np.sqrt(greatest)))
        return unit, KDTree(self.points / unit, leafsize=128)


def shortened(lists: csr_array, k: int) -> csr_array:
    """The lists without their ranks above k."""
    short = lists.copy()
    short.data[short.data > k] = 0
    short.eliminate_zeros()
    return short


def cheap_links(lists: csr_array, t: int) -> Links:
    """Every pair i < j of loss at most t. The lists must reach rank t + 1, and need no more."""
    near = shortened(lists, t + 1)
    forward, backward = triu(near, format="csr"), triu(near.T, format="csr")
    sums = (forward + backward).multiply(forward.multiply(backward) > 0).tocoo()
    pairs = Links(sums.row.astype(np.intp), sums.col.astype(np.intp), sums.data.astype(np.intp) - 2)
    return pairs[pairs.loss <= t]
