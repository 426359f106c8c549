"""Geodesic distance: the length of the shortest path through the neighbor graph."""

from heapq import heappop, heappush
from math import inf

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Neighbors
from nncourse.search._fast.exact import ExactSearch, in_order


class GeodesicSearch:
    """Each sample is linked, both ways, to its graph_k nearest. A query enters by its own."""

    def __init__(self, straight: ExactSearch, graph_k: int, row_numbers: Integers):
        self.straight = straight
        n = len(straight.X)
        self.graph_k = min(graph_k, n)
        lengths, ends = straight.nearest(straight.X, min(graph_k + 1, n))  # itself comes first
        starts = np.repeat(np.arange(n), ends.shape[1])
        one_way = csr_array((lengths.ravel(), (starts, ends.ravel())), shape=(n, n))
        self.graph = one_way.maximum(one_way.T)

        n_pieces, piece = connected_components(self.graph, directed=False)
        if n_pieces > 1:
            cut_off = row_numbers[np.argmax(piece != piece[0])]
            raise ValueError(
                tr(
                    t"With graph_k = {graph_k} the neighbor graph is disconnected: it has "
                    t"{n_pieces} pieces, and no path joins row 0 to row {cut_off}. Raise graph_k "
                    t"or use another metric."
                )
            )

    def nearest(self, Q: Floats, k: int, rough: bool = False) -> Neighbors:
        # No path beats a straight line, so the graph_k nearest are the Euclidean ones.
        if k <= self.graph_k:
            return self.straight.nearest(Q, k, rough)
        lengths, entries = self.straight.nearest(Q, self.graph_k)
        distances, rows = np.empty((len(Q), k)), np.empty((len(Q), k), np.intp)
        for i in range(len(Q)):
            reached = self._dijkstra(dict(zip(entries[i].tolist(), lengths[i].tolist())), k)
            distances[i], rows[i] = zip(*reached)
        return in_order(distances, rows)

    def _dijkstra(self, entries: dict[int, float], k: int) -> list[tuple[float, int]]:
        """Dijkstra's algorithm, stopped once it has reached k samples."""
        spans, ends, lengths = (
            memoryview(part) for part in (self.graph.indptr, self.graph.indices, self.graph.data)
        )
        shortest = dict(entries)
        frontier = [(distance, row) for row, distance in entries.items()]  # sorted, so a heap
        reached: list[tuple[float, int]] = []
        while len(reached) < k:
            distance, row = heappop(frontier)
            if distance > shortest[row]:
                continue  # a shorter path got here first
            reached.append((distance, row))
            links = slice(spans[row], spans[row + 1])
            for end, length in zip(ends[links], lengths[links]):
                if end not in entries and distance + length < shortest.get(end, inf):
                    shortest[end] = distance + length
                    heappush(frontier, (distance + length, end))
        return reached
