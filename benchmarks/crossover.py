"""Where the tree and the scan cross over, and what the search makes of it.

python -m benchmarks.crossover

Each cell is the tree's time over the scan's, and in brackets the time of the search left to itself
over that of the better one. One thread, 4,000 queries, k = 10, building included.
"""

import timeit
from itertools import product
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

import nncourse as nn
from benchmarks.jobs import data
from nncourse.search._fast.screen import Screen

FEATURES, QUERIES = (4, 6, 8, 12, 16, 24, 32, 64), 4000


def points(kind, n, d):
    if kind != "sheet":
        return data(kind, n, d)[0]
    rng = np.random.default_rng(d)
    return np.sin(rng.random((n, 3)) @ rng.normal(size=(3, d)))  # bent, but only 3-dimensional


def seconds(X, Q, engine=None):
    def search():
        nn.NeighborIndex(X).neighbors(Q, 10)

    forced = Screen.engine_for if engine is None else lambda screen, *_: getattr(screen, engine)
    with patch.object(Screen, "engine_for", forced):
        first = timeit.timeit(search, number=1)
        return first if first > 1 else min(timeit.repeat(search, number=1, repeat=3))


def main():
    print(f"{'features':18}", *(f"{d:12}" for d in FEATURES))
    for n, kind in product((5000, 50_000), ("uniform", "clustered", "sheet")):
        cells = []
        for d in FEATURES:
            X, Q = np.split(points(kind, n + QUERIES, d), [n])
            with threadpool_limits(1):
                tree, scan, own = (seconds(X, Q, name) for name in ("tree", "cell_scan", None))
            cells.append(f"{tree / scan:6.2f} ({own / min(tree, scan):.1f})")
        print(f"{kind:10}{n:8}", *cells, flush=True)


if __name__ == "__main__":
    main()
