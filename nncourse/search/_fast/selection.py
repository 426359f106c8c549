"""Each query's few smallest scores, from a table too large to hold or to sort.

The table arrives a panel at a time. A bar stands just above a query's k-th best score so far, and
only the rare scores below it are looked at again. Each becomes a key: one 64-bit number that holds
the query, the score and the sample's row, so that one plain sort puts every list in order.
"""

from collections.abc import Callable

import numpy as np

from nncourse._support.types import Floats, Integers

type Scorer = Callable[[slice, np.ndarray], object]

PANEL = 2**19  # scores at a time, so that they stay in the processor's cache
GROUP = 32  # scores that one comparison with the bar can dismiss
SCORE_BITS = 31  # a float32 without its sign. Read as whole numbers, these keep their order.


class Selection:
    """The k best of n samples for each query, and their close rivals, in lists of m.

    n_queries · n must not exceed 2³¹. `margins` says how far rounding may have moved a score.
    """

    def __init__(self, n_queries: int, k: int, m: int, n: int):
        self.k, self.m, self.row_bits = k, m, n.bit_length()
        self.bars = np.full(n_queries, np.inf, np.float32)
        self.margins = np.zeros(n_queries, np.float32)
        self.starts = np.arange(n_queries, dtype=np.uint64) << SCORE_BITS + self.row_bits
        self.keys = [self._keys(np.arange(n_queries), self.bars, np.zeros(1, int)).repeat(m)]

    def scan(self, score: Scorer, rows: Integers, queries: Integers) -> None:
        """`score(part, out)` fills out[i, j] for the sample rows[part][i] and for queries[j]."""
        height = min(len(rows), max(PANEL // len(queries), 4 * self.k))
        size = min(max(height // (4 * self.k), 4), GROUP)
        panel = np.empty((height + size, len(queries)), np.float32)
        for start in range(0, len(rows), height):
            filled = min(height, len(rows) - start)
            score(slice(start, start + filled), panel[:filled])
            panel[filled:][:size] = np.inf  # completes the last groups
            dealt = panel[: filled + -filled % size].reshape(size, -1, len(queries))
            places, columns = self._below_bars(dealt, queries)
            scores = panel.take(places * len(queries) + columns)
            self.keys.append(self._keys(queries[columns], scores, rows[start:][places]))
            if sum(map(len, self.keys)) > (2 * self.m + self.k) * len(self.bars):
                self.best()

    def best(self) -> tuple[Floats, Integers]:
        """The lists so far, and their rows. Scores ascend from 0, and are cut off at the bar."""
        keys = np.sort(np.concatenate(self.keys))
        lists = keys[np.searchsorted(keys, self.starts)[:, None] + np.arange(self.m)]
        self.keys = [lists.ravel()]
        scores = (lists >> self.row_bits & 2**SCORE_BITS - 1).astype(np.uint32).view(np.float32)
        self._lower_bars(slice(None), scores)
        scores = np.minimum(scores, np.maximum(self.bars, 0)[:, None])
        self.bars = np.where(scores[:, -1] > 0, scores[:, -1], -np.inf)  # nothing can beat 0
        return scores.astype(float), (lists & 2**self.row_bits - 1).astype(np.intp)

    def _lower_bars(self, queries: Integers | slice, scores: np.ndarray) -> None:
        """Just above the k-th of each query's sorted scores, but low enough that m fill a list."""
        near = np.maximum(scores[:, self.k - 1], 0) * 1.002 + self.margins[queries] + 1e-24
        full = np.nextafter(scores[:, self.m - 1], np.inf) if scores.shape[1] >= self.m else np.inf
        self.bars[queries] = np.minimum(self.bars[queries], np.minimum(near, full))

    def _below_bars(self, dealt: np.ndarray, queries: Integers) -> tuple[Integers, Integers]:
        """The rows and columns of such scores, in a panel dealt into groups along axis 0."""
        minima = dealt.min(axis=0)
        promising = minima < self.bars[queries]
        if np.count_nonzero(promising) > 2 * self.k * len(queries):  # the panel can set better bars
            ranked = minima.T.copy()
            ranked.sort()
            self._lower_bars(queries, ranked)
            promising = minima < self.bars[queries]
        bars = self.bars[queries]
        groups, columns = _where(promising)
        members = dealt.reshape(len(dealt), -1).take(groups * len(bars) + columns, axis=1)
        member, which = _where(members < bars[columns])
        return member * len(minima) + groups[which], columns[which]

    def _keys(self, queries: Integers, scores: np.ndarray, rows: Integers) -> np.ndarray:
        bits = np.maximum(scores.view(np.int32), 0).astype(np.int64)
        return self.starts[queries] | (bits << self.row_bits | rows).view(np.uint64)


def _where(table: np.ndarray) -> tuple[Integers, Integers]:
    """table.nonzero(), several times as fast."""
    places = table.ravel().nonzero()[0]
    rows = places // table.shape[1]
    return rows, places - rows * table.shape[1]
