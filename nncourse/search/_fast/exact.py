"""Exact answers from inexact engines: measure the shortlist, and lengthen it while in doubt."""

from functools import cached_property

import numpy as np

from nncourse._support.blocks import BLOCK_SIZE, map_in_threads, row_blocks, thread_count
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search._fast.engines import Engine, Shortlist
from nncourse.search._fast.screen import FEW_QUERIES, Screen
from nncourse.search._fast.spatial import some_rows, spatial_order
from nncourse.search.metrics import Metric

SMALL_JOB = 2**13  # up to this many coordinate differences, measuring them all is quickest


class ExactSearch:
    """The k nearest rows of X by `metric.between`, equal distances in row order."""

    def __init__(self, X: Floats, metric: Metric):
        self.X, self.metric = X, metric

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.X, self.metric)

    @cached_property
    def untied(self) -> ExactSearch | None:
        """Small whole numbers tie all the time, and each tied row would have to be measured.

        Their Σ |x_j − q_j|^p is whole. One more feature, where queries have 0, adds less than 1 to
        it and grows with the row number. That keeps the order of the rows, and leaves no tie.
        """
        if type(self.metric) is Metric and self.metric.p in (1, 2) and _is_small_whole(self.X):
            extra = np.linspace(0, 0.9, len(self.X)) ** (1 / self.metric.p)
            return ExactSearch(np.column_stack([self.X, extra]), self.metric)
        return None

    def nearest(self, Q: Floats, k: int, rough: bool = False) -> Neighbors:
        """Distances and rows. Rough distances have the right order and ties, and cost less."""
        if len(Q) * self.X.size <= SMALL_JOB:
            return self._from_all_rows(Q, k)
        is_worth_a_copy = Q.shape[1] <= 256 or (len(Q) >= FEW_QUERIES and self.X.size < 2**24)
        if is_worth_a_copy and _is_small_whole(Q) and self.untied:
            rows = self.untied._search(np.column_stack([Q, np.zeros(len(Q))]), k, rough=True)[1]
            return self._measure(Q, rows), rows
        return self._search(Q, k, rough)

    def _search(self, Q: Floats, k: int, rough: bool) -> Neighbors:
        distances, rows = np.empty((len(Q), k)), np.empty((len(Q), k), np.intp)

        def answer(engine: Engine, queries: Integers, depth: int, m: int) -> Integers:
            """Answer from lists of m rows, padded past `depth`. Return who needs a longer one."""
            points = Q.take(queries, axis=0)
            if m >= len(self.X):
                distances[queries], rows[queries] = self._from_all_rows(points, k)
                return queries[:0]
            shortlist = self.screen.shortlist(engine, points, depth, m)
            found, is_sure = self._from_shortlist(points, k, shortlist, rough)
            distances[queries], rows[queries] = found
            return queries[~is_sure]

        def settle(queries: Integers, m: int, failures: int) -> Integers:
            depth = m if failures else k  # only a first list may be padded
            engine = self.screen.engine_for(len(Q), depth, failures)
            batch = min(engine.batch, BLOCK_SIZE // min(m, len(self.X)))
            if len(queries) > 1000:  # enough for every thread
                batch = min(batch, max(len(queries) // thread_count() + 1, 500))
            parts = map_in_threads(
                lambda i: answer(engine, queries[i], depth, m), len(queries), batch
            )
            return np.concatenate(parts)

        # A few samples stay in the cache, whatever the order of the queries.
        pending = spatial_order(Q) if len(self.X) > 25 * Q.shape[1] else np.arange(len(Q))
        m, failures = self._first_length(Q, k), 0
        while pending.size:
            pending = settle(pending, m, failures)
            m, failures = 3 * m, failures + 1
            if len(Q) < FEW_QUERIES:  # a long list costs them less than one more scan
                m = max(m, min(self.X.size // 2**14, len(self.X) // 100))
        return distances, rows

    def _first_length(self, Q: Floats, k: int) -> int:
        """How long the lists should be. In a large job, a few queries show if ties are the rule."""
        engine = self.screen.engine_for(len(Q), k)
        m = engine.length_for(k)
        if len(Q) < 800 or len(Q) * self.X.size < 2**26 or m + 150 > len(self.X):
            return m
        trial = some_rows(Q, 24)
        shortlist = self.screen.shortlist(engine, trial, k, m + 150)
        (distances, _), _ = self._from_shortlist(trial, k, shortlist, rough=False)
        rivals = np.count_nonzero(shortlist.low <= distances[:, -1:], axis=1)
        return max(m, k + 1 + int(1.5 * (np.quantile(rivals, 0.9) - k)))

    def _from_all_rows(self, Q: Floats, k: int) -> Neighbors:
        everyone = np.broadcast_to(np.arange(len(self.X)), (len(Q), len(self.X)))
        distances = self._measure(Q, everyone)
        rows = np.argsort(distances, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(distances, rows, axis=1), rows

    def _from_shortlist(
        self, Q: Floats, k: int, shortlist: Shortlist, rough: bool
    ) -> tuple[Neighbors, np.ndarray]:
        """The best k of each list, and whether it is sure to hold all that might beat them."""
        low, high, rows = shortlist
        if rough:  # a row whose bounds are clear of the next ones' has a sure place in the list
            unsure = ~(high[:, :k] < low[:, 1 : k + 1])
            unsure[:, 1:] |= unsure[:, :-1]
            distances = self._measure_where(unsure, Q, rows, low[:, :k])
        else:
            distances = self._measure(Q, rows[:, :k])
        distances, best = in_order(distances, rows[:, :k])

        # Rows further down might beat or tie the k-th. Each stretch lowers the bar for the next.
        start = k
        while (contested := np.flatnonzero(low[:, start:][:, :1] <= distances[:, -1:])).size:
            stretch, start = np.s_[contested, start : 2 * start + 8], 2 * start + 8
            rest, others = low[stretch], rows[stretch]
            # A row at the last bound may be padding. If it matters, the list is too short anyway.
            wanted = (rest <= distances[contested, -1:]) & (rest < low[contested, -1:])
            rest = self._measure_where(wanted, Q[contested], others, rest)
            ranked = in_order(
                np.hstack([distances[contested], rest]), np.hstack([best[contested], others])
            )
            distances[contested], best[contested] = (part[:, :k] for part in ranked)
        return (distances, best), distances[:, -1] < low[:, -1]

    def _measure_where(self, wanted: np.ndarray, Q: Floats, rows: Integers, low: Floats) -> Floats:
        """The lower bounds, with true distances in the wanted places."""
        distances = low.copy()
        if wanted.any():
            query, place = np.divmod(np.flatnonzero(wanted), wanted.shape[1])
            distances[query, place] = self._measure(Q, rows[query, place, None], query)[:, 0]
        return distances

    @np.errstate(over="ignore")
    def _measure(self, Q: Floats, rows: Integers, which: Integers | None = None) -> Floats:
        """The distance from each query, or each of Q[which], to each of its rows."""
        distances = np.empty(rows.shape)
        for block in row_blocks(len(rows), rows.shape[1] * Q.shape[1], BLOCK_SIZE // 8):
            samples = self.X.take(rows[block], axis=0)
            queries = (Q[block] if which is None else Q.take(which[block], axis=0))[:, None]
            if Q.shape[1] < 8:  # NumPy broadcasts slowly over a short last axis
                queries = queries.repeat(rows.shape[1], axis=1)
            distances[block] = self.metric.between(samples, queries)
        return distances


def _is_small_whole(X: Floats) -> bool:
    blocks = (X[block] for block in row_blocks(len(X), X.shape[1], 2**12))  # to stop early
    return all((block == block.round().clip(-15, 15)).all() for block in blocks)


def in_order(distances: Floats, rows: Integers) -> Neighbors:
    """Sort each query's list by distance, then by row number. Works in place."""
    descends = distances[:, 1:] <= distances[:, :-1]
    if descends.any():
        mixed = np.flatnonzero(descends.any(axis=1))
        pairs = np.sort(distances[mixed] + 1j * rows[mixed], stable=True)  # by real part first
        distances[mixed], rows[mixed] = pairs.real, pairs.imag
    return distances, rows
