"""CellIndex beside exact search and faiss, on one thread: python -m benchmarks.approximate

Each index gets the lowest setting at which it finds 95% of the 10 nearest patches.
"""

import time
from itertools import count

import numpy as np
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

import nncourse as nn
from benchmarks.flat_index import match_numpy

K, RECALL = 10, 0.95


def timed(run, rounds):
    """The least processor time of some rounds, in milliseconds, and the result."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        result = run()
        times.append(1000 * (time.process_time() - start))
    return min(times), result


def exact_scan(X):
    index = NearestNeighbors(algorithm="brute").fit(X)
    return lambda Q, _setting: index.kneighbors(Q, K)[1]


def cell_index(X):
    index = nn.CellIndex(X)
    return lambda Q, probes: index.query(Q, K, probes)[1]


def faiss_index(X, kind, knob):
    match_numpy()
    import faiss  # only now, since it changes how scikit-learn runs

    faiss.omp_set_num_threads(1)
    index = faiss.index_factory(X.shape[1], kind)
    index.train(X)
    index.add(X)

    def search(Q, setting):
        setattr(getattr(index, "hnsw", index), knob, setting)
        return index.search(Q, K)[1]

    return search


BUILDERS = {
    "scikit-learn, exact": exact_scan,
    "`nn.CellIndex`": cell_index,
    "faiss IVFFlat": lambda X: faiss_index(X, f"IVF{round(len(X) ** 0.5)},Flat", "nprobe"),
    "faiss HNSW": lambda X: faiss_index(X, "HNSW32", "efSearch"),
}


def measure(build, X, Q, limits):
    """The setting, its recall, and the times to build, to ask all queries, and to ask one."""
    building, search = timed(lambda: build(X), rounds=1)
    for setting in count(1):
        rows = search(Q, setting)
        recall = np.mean(np.linalg.norm(X[rows] - Q[:, None], axis=2) <= limits)
        if recall >= RECALL:
            break
    batch = timed(lambda: search(Q, setting), rounds=5)[0]
    single = timed(lambda: [search(x[None], setting) for x in Q[:50]], rounds=3)[0] / 50
    return setting, recall, building, batch, single


@threadpool_limits.wrap(limits=1)
def main(n_samples=100_000, n_queries=2000, builders=BUILDERS):
    patches = nn.datasets.photo_patches(n_samples + n_queries, size=8)[0]
    X, Q = patches[n_queries:], patches[:n_queries]
    limits = nn.NeighborIndex(X).query(Q, K)[0][:, -1:] * (1 + 1e-9)  # a tie counts as found
    print(f"| Index | Setting | Recall | Build | {n_queries:,} queries | One query |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, build in builders.items():
        setting, recall, building, batch, single = measure(build, X, Q, limits)
        times = f"{building:,.0f} ms | {batch:,.0f} ms | {single:.2f} ms"
        print(f"| {name} | {setting} | {recall:.3f} | {times} |", flush=True)


if __name__ == "__main__":
    main()
