"""Each query's few smallest scores, from a table too large to hold or to sort.

The table arrives a panel of samples at a time. A query's m-th best score so far sets a bar, and
only the rare scores that reach it are looked at again. Sorting values is far faster than argsort,
so they are kept as keys: float64 scores that carry their sample's row number in their last bits.
"""

from collections.abc import Callable

import numpy as np

from nncourse._support.types import Floats, Integers

PANEL = 2**20  # scores at a time, so that they stay in the processor's cache
GROUP = 32  # scores that one comparison with the bar can dismiss
ROW_BITS = 2**29 - 1  # the last bits of a float64, which a float32 does not have
KEY_ERROR = 2.0**-22  # a key differs from its score by less than this share


def smallest(
    score: Callable[[slice, np.ndarray], object], n: int, n_queries: int, m: int, dtype: type
) -> tuple[Floats, Integers]:
    """Each query's m smallest scores, ascending and within `KEY_ERROR`, and their samples' rows.

    `score(samples, out)` fills out[i, j] for sample i of that slice of the n samples and query j.
    """
    height = min(n, max(PANEL // n_queries, 4 * m))
    size = int(np.clip(height // (4 * m), 1, GROUP))
    panel: np.ndarray = np.empty((height + size, n_queries), dtype)
    best = np.empty((n_queries, 0))
    for start in range(0, n, height):
        filled = min(height, n - start)
        score(slice(start, start + filled), panel[:filled])
        panel[filled:][:size] = np.inf  # completes the last groups
        dealt = panel[: filled + -filled % size].reshape(size, -1, n_queries)  # into groups
        minima = dealt.min(axis=0)
        promising = _groups_below(minima, best[:, -1]) if start else _best_groups(minima, m)
        rows, queries = _reaching(dealt, *promising)
        best = _merge(best, _keys(panel[rows, queries], start + rows), queries)[:, :m]
    return best, best.view(np.int64) & ROW_BITS


def _best_groups(minima: np.ndarray, m: int) -> tuple[Integers, Integers, np.ndarray]:
    """Each query's m groups of smallest minimum, and the largest of these minima as its bar."""
    keys = np.partition(_keys(minima.T, np.arange(len(minima))), m - 1, axis=1)[:, :m]
    groups, queries = keys.view(np.int64) & ROW_BITS, np.arange(len(keys))[:, None]
    return groups.ravel(), queries.repeat(m), minima[groups, queries].max(axis=1)


def _groups_below(minima: np.ndarray, bar: np.ndarray) -> tuple[Integers, Integers, np.ndarray]:
    """Query by query, the groups that hold a score below the bar. A tie would gain nothing."""
    bar = bar.astype(minima.dtype)
    groups, queries = np.divmod(np.flatnonzero(minima < bar), len(bar))
    order = np.argsort(queries.astype(np.min_scalar_type(len(bar))), kind="stable")
    return groups[order], queries[order], bar


def _reaching(
    dealt: np.ndarray, groups: Integers, queries: Integers, bar: np.ndarray
) -> tuple[Integers, Integers]:
    """Where in the panel these groups' scores are at or below their queries' bars."""
    size, n_groups, n_queries = dealt.shape
    members = dealt.reshape(size, -1).take(groups * n_queries + queries, axis=1)
    which, member = np.divmod(np.flatnonzero((members <= bar[queries]).T), size)
    return member * n_groups + groups[which], queries[which]


def _keys(scores: np.ndarray, rows: Integers) -> Floats:
    return (scores.astype(np.float64, order="C").view(np.int64) & ~ROW_BITS | rows).view(np.float64)


def _merge(best: Floats, keys: Floats, queries: Integers) -> Floats:
    """Add the keys to their queries' lists, and sort each. Infinity pads the shorter lists."""
    counts = np.bincount(queries, minlength=len(best))
    new = np.full((len(best), counts.max()), np.inf)
    new[np.arange(new.shape[1]) < counts[:, None]] = keys
    return np.sort(np.hstack([best, new]), axis=1)
