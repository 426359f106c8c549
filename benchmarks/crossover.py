"""Where the tree and the scan cross over, and what the search makes of it.

python -m benchmarks.crossover

Each cell is the tree's time over the scan's, and in brackets the time of the search left to itself
over that of the better one. One thread, 4,000 queries, k = 10, building included.
"""

import time
import timeit
from itertools import product
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

import nncourse as nn
from benchmarks.data import data
from nncourse.search._fast.screen import Screen


def seconds(X, Q, engine=None):
    def search():
        nn.NeighborIndex(X).neighbors(Q, 10)

    forced = Screen.engine_for if engine is None else lambda screen, *_: getattr(screen, engine)
    with patch.object(Screen, "engine_for", forced):
        timer = timeit.Timer(search, timer=time.process_time)
        first = timer.timeit(1)
        return first if first > 0.3 else min(first, *timer.repeat(2, 1))


def main(sizes=(5000, 50_000), features=(4, 6, 8, 12, 16, 24), queries=4000):
    print(f"{'features':18}", *(f"{d:12}" for d in features))
    for n, kind in product(sizes, ("uniform", "clusters", "sheet")):
        cells = []
        for d in features:
            with threadpool_limits(1):  # for the data too, or idle threads would spin on the clock
                X, Q = np.split(data(kind, n + queries, d)[0], [n])
                tree, scan, own = (seconds(X, Q, name) for name in ("tree", "cell_scan", None))
            cells.append(f"{tree / scan:6.2f} ({own / min(tree, scan):.1f})")
        print(f"{kind:10}{n:8}", *cells, flush=True)


if __name__ == "__main__":
    main()
