"""Time each public function at a usual size and at ten times that: python -m benchmarks.growth"""

import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import nncourse as nn
from nncourse.search.metrics import METRICS


def calls(n, folder):
    """The calls to time on n samples of the moons, with n queries where they take queries."""
    X, y = nn.datasets.moons(n)
    Q = nn.datasets.moons(n, random_state=1)[0]

    def search(samples, queries, **options):
        return nn.NeighborIndex(samples, **options).query(queries, 10)

    def classify(model):
        return model.fit(X, y).predict(Q)

    for metric in METRICS:
        options = {"p": 3} if metric == "minkowski" else {}
        yield f"NeighborIndex, {metric}", partial(search, X, Q, metric=metric, **options)
    yield "NeighborIndex, whole numbers", partial(search, np.round(9 * X), np.round(9 * Q))
    wide = np.random.default_rng(0).normal(size=(n, 30))
    yield "NeighborIndex, 30 features, leave-one-out", partial(search, wide, None)
    apart = wide + 1e8 * (np.arange(n) % 2)[:, None]
    yield "the same, in two groups 1e8 apart", partial(search, apart, None)
    yield "ClusterTree", lambda: nn.ClusterTree(X).search(Q, 1)
    for model in [
        nn.MinimumDistanceClassifier(5),
        nn.KNNClassifier(9),
        nn.FuzzyKNNClassifier(9, 2, 9),
    ]:
        yield type(model).__name__, partial(classify, model)
    yield "leave_one_out_errors", partial(nn.leave_one_out_errors, X, y, 50)
    editors = [nn.holdout_edit, nn.wilson_edit, nn.multi_edit]
    for function in [*editors, nn.hart_condense, nn.gates_reduce, nn.fast_condense]:
        yield function.__name__, partial(function, X, y)
    for merge in ["auto", "lecture", 10]:
        yield f"clustering, merge={merge!r}", partial(nn.NeighborFunctionClustering(merge).fit, X)
    blobs = make_blobs(n, 10, centers=5, random_state=0)[0]
    for merge in ["auto", "lecture"]:
        model = nn.NeighborFunctionClustering(merge)
        yield f"clustering, {merge!r}, 10 features", partial(model.fit, blobs)
    posteriors = np.random.default_rng(0).dirichlet([1, 1], n)
    yield "bounds.knn_risk", partial(nn.bounds.knn_risk, posteriors, 9)
    for path in write_files(X, y, folder):
        yield f"read_samples, {path.suffix}", partial(nn.read_samples, path)
    yield "save_samples", partial(nn.save_samples, folder / f"saved{n}.csv", X, y)


def write_files(X, y, folder):
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": (y == "B") + 1})
    table.to_csv(folder / "data.csv", index=False)
    table.to_excel(folder / "data.xlsx", index=False)
    (folder / "data.m").write_text(f"data = [\n{table.to_csv(header=False, index=False)}];")
    scipy.io.savemat(folder / "data.mat", {"data": table.to_numpy()})
    return sorted(folder.glob("data.*"))


def milliseconds(call, clock=time.process_time):
    return 1e3 * min(timeit.repeat(call, timer=clock, number=1, repeat=2))


def main(sizes=(2000, 20_000)):
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        small, large = (
            {name: milliseconds(call) for name, call in calls(n, Path(scratch))} for n in sizes
        )
        for name in small:
            growth = large[name] / small[name]
            print(f"{name:42}{small[name]:7.1f} ms{large[name]:8.1f} ms{growth:5.0f}x")
        for name, arguments in {
            "import nncourse": ["-c", "import nncourse"],
            "first use of KNNClassifier": ["-c", "from nncourse import KNNClassifier"],
            "nncourse copy": ["-c", "from nncourse.cli import main; main()", "copy", scratch],
        }.items():
            run = partial(
                subprocess.run, [sys.executable, *arguments], capture_output=True, check=True
            )
            print(f"{name:42}{milliseconds(run, time.perf_counter):7.0f} ms")


if __name__ == "__main__":
    main()
