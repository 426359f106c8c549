"""The jobs of benchmarks.speed and .peers: what each rival runs, and how they must agree."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from imblearn.under_sampling import CondensedNearestNeighbour, EditedNearestNeighbours
from matplotlib.figure import Figure
from pykdtree.kdtree import KDTree
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import BallTree, KNeighborsClassifier, NearestCentroid, NearestNeighbors

import nncourse as nn
from benchmarks import flat_index
from benchmarks.data import data
from nncourse.figures.knn import k_slider

KINDS = ("uniform", "clusters")


@dataclass
class Job:
    name: str
    runners: Callable  # threads -> {rival's name: function of no arguments}
    check: Callable  # raises unless the rivals' answers agree


def peer_knn(k, threads, n):
    return KNeighborsClassifier(k, n_jobs=threads if n > 5000 else None)  # a pool costs it 10 ms


def classify(kind, n, d, k, queries, with_limit=False):
    """Fit and predict. The limit is a bare compiled search, with no vote and no tie rule."""

    def runners(threads):
        X, y = data(kind, n + queries, d)
        X, Q, y = X[:n], X[n:], y[:n]

        def ours():
            model = nn.KNNClassifier(k).fit(X, y)
            return model.predict(Q)

        if not with_limit:
            limit = {}
        elif d <= 12:
            limit = {"pykdtree": lambda: KDTree(X).query(Q, k)[1]}
        else:
            limit = {"faiss": flat_index.runner(X, Q, k, threads)}
        peer = peer_knn(k, threads, n)
        return {"nncourse": ours, "scikit-learn": lambda: peer.fit(X, y).predict(Q)} | limit

    def check(answers):
        # Only a tie may differ: of the vote, or of the k-th neighbor with the next.
        X, y = data(kind, n + queries, d)
        differs = answers["nncourse"] != answers["scikit-learn"]
        if differs.any():
            peer, Q = KNeighborsClassifier(k).fit(X[:n], y[:n]), X[n:][differs]
            kth, following = peer.kneighbors(Q, k + 1)[0][:, -2:].T
            is_even = peer.predict_proba(Q)[:, 0] == 0.5
            assert (is_even | np.isclose(kth, following, rtol=1e-7, atol=0)).all()

    return Job(f"classify {kind} {n} x {d}, {queries} queries, k={k}", runners, check)


def equal(answers):
    ours, *others = answers.values()
    for theirs in others:
        np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-5)  # the peer blurs 0 so much


def one_at_a_time(n, d):
    def runners(threads):
        X, y = data("clusters", n + 100, d)
        models = {"nncourse": nn.KNNClassifier(5), "scikit-learn": KNeighborsClassifier(5)}

        def ask(model):
            return [model.predict(x[None]) for x in X[n:]]

        return {name: partial(ask, model.fit(X[:n], y[:n])) for name, model in models.items()}

    return Job(f"100 single queries, {n} x {d}", runners, equal)


def search(kind, n, d, metric, p=None, k=5, queries=None):
    def runners(threads):
        X, Q = np.split(data(kind, n + (queries or n // 10), d)[0], [n])
        ours = theirs = {"p": p} if p else {}
        if metric == "mahalanobis":
            theirs = {"metric_params": {"VI": np.linalg.inv(np.cov(X.T))}}
            threads = 1  # with more, scikit-learn 1.9 returns NaN distances here
        peer = NearestNeighbors(metric=metric, n_jobs=threads, **theirs)
        return {
            "nncourse": lambda: nn.NeighborIndex(X, metric, **ours).query(Q, k)[0],
            "scikit-learn": lambda: peer.fit(X).kneighbors(Q, k)[0],
        }

    return Job(f"search {metric}{p or ''}, {kind} {n} x {d}", runners, equal)


def far_groups(n, d):
    X = data("uniform", n, d)[0] + 1e8 * (np.arange(n) % 2)[:, None]
    Q = X[: n // 4] + 0.1
    runners = {
        "nncourse": lambda: nn.NeighborIndex(X).query(Q, 5)[0],
        "scikit-learn": lambda: NearestNeighbors().fit(X).kneighbors(Q, 5)[0],
    }

    def check(answers):  # rounding spoils scikit-learn's answers in the far group
        np.testing.assert_allclose(answers["nncourse"], np.sort(cdist(Q, X))[:, :5])

    return Job(f"search two groups 1e8 apart, {n} x {d}", lambda threads: runners, check)


def nearest_mean(n, d):
    X, y = make_blobs(n, d, centers=5, random_state=0)
    runners = {
        "nncourse": lambda: nn.MinimumDistanceClassifier().fit(X, y).predict(X),
        "NearestCentroid": lambda: NearestCentroid().fit(X, y).predict(X),
    }
    return Job(f"minimum distance {n} x {d}", lambda threads: runners, equal)


def read_csv(n, d):
    X, y = data("uniform", n, d)
    folder = TemporaryDirectory()  # lives as long as the job
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y)
    table.to_csv(f"{folder.name}/table.csv", index=False)
    runners = {
        "nncourse": lambda: nn.read_samples(f"{folder.name}/table.csv").X,
        "pandas": lambda: pd.read_csv(f"{folder.name}/table.csv").to_numpy()[:, :-1],
    }
    return Job(f"read csv {n} x {d}", lambda threads: runners, equal)


def kept(sampler, X, y):
    sampler.fit_resample(X, y)
    return np.sort(sampler.sample_indices_)


def wilson(kind, n, d):
    def runners(threads):
        X, y = data(kind, n, d)
        peer = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_jobs=threads)
        return {"nncourse": lambda: nn.wilson_edit(X, y), "imblearn": lambda: kept(peer, X, y)}

    return Job(f"wilson {kind} {n} x {d}", runners, equal)


def hart(kind, n):
    X, y = data(kind, n, 2)
    peer = CondensedNearestNeighbour(random_state=0)
    runners = {"nncourse": lambda: nn.hart_condense(X, y), "imblearn": lambda: kept(peer, X, y)}

    def check(answers):  # the peer is a variant that keeps other rows, so check consistency
        rows = answers["nncourse"]
        assert KNeighborsClassifier(1).fit(X[rows], y[rows]).score(X, y) == 1

    return Job(f"hart {kind} {n} x 2", lambda threads: runners, check)


def choose_k(kind, n, d):
    X, y = data(kind, n, d)

    def runners(threads):
        grid = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 51)}, n_jobs=threads)
        return {
            "nncourse": lambda: nn.leave_one_out_errors(X, y, 50),
            "GridSearchCV": lambda: 1 - grid.fit(X, y).cv_results_["mean_test_score"],
        }

    def check(answers):  # two estimates of one curve: within three standard errors on average
        assert abs(np.subtract(*answers.values())).mean() < 3 * 0.5 / np.sqrt(n)

    return Job(f"choose k {kind} {n} x {d}", runners, check)


def slider(n, k):
    X, y = nn.datasets.moons(n)

    def peer():
        ax = Figure(figsize=(7, 4.8)).subplots()
        model = KNeighborsClassifier(k).fit(X, y)
        DecisionBoundaryDisplay.from_estimator(
            model, X, grid_resolution=300, response_method="predict", ax=ax
        )
        ax.scatter(*X.T, c=y == "A")
        ax.figure.savefig(io.BytesIO(), format="png")
        return f"training error {1 - model.score(X, y):.1%}"

    def runners(threads):
        regions = k_slider((X, y), (X, y))
        return {"nncourse": lambda: regions.picture(k=k).alt, "DecisionBoundaryDisplay": peer}

    def check(answers):
        assert answers["DecisionBoundaryDisplay"] in answers["nncourse"]

    return Job(f"slider move, {n} samples, k={k}", runners, check)


def cluster_tree(kind, n):
    X, Q = getattr(np.random.default_rng(0), kind)(size=(2, n, 2))

    def brute_force():
        squares = (X**2).sum(axis=1)
        blocks = np.array_split(Q, n // 20)
        return np.concatenate([(squares - 2 * block @ X.T).argmin(axis=1) for block in blocks])

    runners = {
        "nncourse": lambda: nn.ClusterTree(X).search(Q, 1).indices[:, 0],
        "BallTree": lambda: BallTree(X).query(Q, 1)[1][:, 0],
        "NumPy brute force": brute_force,
    }
    return Job(f"cluster tree {kind} {n} x 2", lambda threads: runners, equal)


def clustering(n):
    X, truth = make_blobs(n, centers=[[0, 0], [15, 0], [0, 15]], random_state=0)

    def runners(threads):
        return {
            "nncourse": lambda: nn.NeighborFunctionClustering().fit_predict(X),
            "HDBSCAN": lambda: HDBSCAN(n_jobs=threads, copy=True).fit_predict(X),
        }

    def check(answers):
        assert all(adjusted_rand_score(truth, labels) > 0.95 for labels in answers.values())

    return Job(f"clustering {n} x 2", runners, check)


def all_jobs():
    shapes = [(150, 4, 150), (7000, 3, 7000), (100_000, 2, 100_000), (100_000, 8, 20_000)]
    shapes += [(30_000, 12, 5000), (1300, 64, 500), (20_000, 64, 20_000), (20_000, 784, 10_000)]
    for (n, d, queries), kind, k in product(shapes, KINDS, (1, 10)):
        yield classify(kind, n, d, k, queries, with_limit=True)
    for n, d in [(150, 4), (100_000, 2), (20_000, 64)]:
        yield one_at_a_time(n, d)
    for n, d in [(20_000, 3), (4000, 32)]:
        for metric in ["manhattan", "chebyshev", "cosine", "mahalanobis"]:
            yield search("uniform", n, d, metric)
        yield from (search("uniform", n, d, "minkowski", p) for p in (1.5, 3))
    yield search("uniform", 1000, 400, "minkowski", 1.5)
    yield search("bits", 20_000, 40, "euclidean")
    yield far_groups(12_000, 64)
    yield from (nearest_mean(n, d) for n, d in [(150, 4), (100_000, 2), (20_000, 64)])
    yield from (read_csv(n, d) for n, d in [(150, 4), (20_000, 16)])
    for n, d in [(100_000, 2), (100_000, 6), (20_000, 32)]:
        yield search("whole numbers", n, d, "euclidean")
    for kind in KINDS:
        yield from (wilson(kind, 20_000, d) for d in (2, 64))
        yield from (hart(kind, n) for n in (2000, 20_000))
        yield from (choose_k(kind, n, d) for n, d in [(2000, 2), (2000, 64), (20_000, 2)])
    yield from (slider(n, k) for n, k in [(200, 1), (200, 15), (2000, 15)])
    yield from (cluster_tree(kind, 100_000) for kind in ("normal", "uniform"))
    yield clustering(30_000)
