"""Repeated rows under the default rule: rounded values, separate heaps, or just weights."""

import numpy as np

from nncourse._support.types import Floats, Integers
from nncourse.clustering.links import Grouping, Links
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.valleys import find_clusters


def has_heaps(counts: Integers) -> bool:
    """Whether at least a fifth of the rows repeat another."""
    return 4 * int(counts.sum()) >= 5 * len(counts)


def clusters_of_rows(points: Floats, counts: Integers) -> Grouping:
    """The default rule for distinct points, each of which stands for `counts` rows."""
    n, n_rows = len(points), counts.sum()
    if has_heaps(counts) and (steps := _rounding_steps(points, counts)) is not None:
        return _unrounded(points, counts, steps)
    if n_rows >= 3 * n and n <= max(10, np.sqrt(n_rows)):  # a few heaps, each a cluster
        is_heap = counts >= 2
        labels, singles = np.arange(n), np.flatnonzero(~is_heap)
        if singles.size <= n / 2:
            labels[singles] = Ranks(points).nearest(singles, among=np.flatnonzero(is_heap))
            return Grouping(labels, Links.none(), 0)
    return find_clusters(points, np.maximum(1, counts / np.median(counts)))


def _rounding_steps(points: Floats, counts: Integers) -> Floats | None:
    """Each feature's least step, if most rows have their nearest other point one step away."""
    differences = [np.diff(np.unique(feature)) for feature in points.T]
    if max(map(len, differences)) < 3:  # three values do not show a grid
        return None
    steps = np.array([gaps.min() if gaps.size else 0 for gaps in differences])
    moves = np.abs(points - points[Ranks(points).neighbors(slice(None), 1)[1][:, 1]])
    is_one_step = (np.count_nonzero(moves, axis=1) == 1) & (moves <= 1.001 * steps).all(axis=1)
    return (
        steps if is_one_step.sum() >= 4 and np.average(is_one_step, weights=counts) > 0.5 else None
    )


def _unrounded(points: Floats, counts: Integers, steps: Floats) -> Grouping:
    """Scatter each point's repeats over the cell that rounds to it, the same way every time."""
    n = len(points)
    source = np.r_[:n, np.repeat(np.arange(n), counts - 1)]
    rows = (points - np.median(points, axis=0))[source]
    rows[n:] += steps * np.random.default_rng(0).uniform(-0.5, 0.5, rows[n:].shape)
    found = find_clusters(rows, np.ones(len(rows)))
    labels, links = found.labels[:n], found.links
    return Grouping(labels, links[(links.i < n) & (links.j < n)], found.threshold)
