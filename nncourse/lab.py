"""The steps of the design lab (chapter 8), written to hold up on any labeled data."""

import hashlib
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from nncourse._support.checks import as_samples
from nncourse._support.files import save_new, to_csv
from nncourse._support.labels import encode_labels
from nncourse._support.progress_bar import progress_bar
from nncourse._support.splits import stratified_split
from nncourse._support.types import Floats, Integers
from nncourse.condensing import fast_condense, gates_reduce, hart_condense
from nncourse.editing import holdout_edit, multi_edit, wilson_edit
from nncourse.fuzzy import FuzzyKNNClassifier
from nncourse.knn import KNNClassifier
from nncourse.minimum_distance import MinimumDistanceClassifier
from nncourse.search.cluster_tree import ClusterTree

DESIGN = "Wilson + Hart"
TREE_BUDGET = 5_000_000  # distances in all; with many features the tree prunes little, and is slow
# From the queries to their labels, and the mean number of distances that a query needs.
Rule = Callable[[Floats], tuple[np.ndarray, float]]


def split(y: ArrayLike, share: float = 0.3, random_state: int = 0) -> tuple[Integers, Integers]:
    """The training rows and the held-out rows: `share` of each class, rounded down.

    >>> train, held_out = split(["a"] * 10 + ["b"] * 2)
    >>> len(train), len(held_out), train[-2:]
    (9, 3, array([10, 11]))
    """
    if y is None:
        raise ValueError("The lab needs classes. Read the file with a label, not with label=None.")
    classes, codes = encode_labels(y, np.size(y))
    if len(classes) < 2:
        raise ValueError(f"The lab needs two classes or more, but has only {classes.tolist()}.")
    if not 0 < share < 1:
        raise ValueError(f"The held-out share must lie between 0 and 1, but it is {share!r}.")
    train, held_out = stratified_split(codes, share, random_state, round_down=True)
    if not held_out.size:
        raise ValueError(
            f"A share of {share} holds out no sample, since the largest class has only "
            f"{np.bincount(codes).max()}. Check the label column, or raise the share."
        )
    return train, held_out


def spreads(X: ArrayLike) -> Floats:
    """The standard deviation of each column, or 1 for a constant column.

    >>> spreads([[0, 0.1], [4, 0.1]])
    array([2., 1.])
    """
    X = as_samples(X)
    ranges = np.ptp(X, axis=0)
    varies, result = ranges > 0, np.ones(X.shape[1])
    result[varies] = ranges[varies] * (X[:, varies] / ranges[varies]).std(axis=0)  # cannot overflow
    return result


def select(
    method: Callable[..., Integers],
    X: Floats,
    y: np.ndarray,
    rows: Integers,
    quiet: bool = False,
    **options: Any,
) -> Integers:
    """Edit or condense the given rows, and no others. The result numbers the rows of X.

    A class that loses every sample gets them all back, with a message unless `quiet`.

    >>> X, y = np.array([[0], [1], [2], [3], [9], [5]]), np.array(list("aaaaba"))
    >>> select(wilson_edit, X, y, np.arange(5))
    Class 'b' lost every sample, so its rows (1) were put back.
    array([0, 1, 2, 3, 4])
    """
    with warnings.catch_warnings():
        # Lost classes are mended here, and the lab counts the mistakes that conflicts cause.
        warnings.filterwarnings("ignore", "Editing removed every|Rows .* have different labels")
        kept = rows[method(X[rows], y[rows], **options)]
    lost = rows[~np.isin(y[rows], y[kept])]
    for label, count in [] if quiet else pd.Series(y[lost]).value_counts().items():
        print(f"Class {label!r} lost every sample, so its rows ({count}) were put back.")
    return np.union1d(kept, lost)


def class_counts(y: np.ndarray, **parts: Integers) -> pd.DataFrame:
    """How many samples of each class each set of rows holds."""
    counts = {name: pd.Series(y[rows]).value_counts() for name, rows in parts.items()}
    return pd.DataFrame(counts).fillna(0).astype(int).sort_index().rename_axis(columns="class")


def interval(wrong: np.ndarray) -> tuple[float, float]:
    """The 95% score interval for an error rate, from True for each mistake.

    >>> print(np.round(interval(np.arange(100) < 10), 3))
    [0.055 0.174]
    """
    low, high = binomtest(int(np.sum(wrong)), len(wrong)).proportion_ci(method="wilson")
    return float(low), float(high)


def _builders(
    X: Floats, y: np.ndarray, tests: Floats, k: int, seed: int
) -> dict[str, Callable[[], tuple]]:
    """For each method, a function that builds it and returns its size and its `Rule`."""

    def scanning(model: Any, rows: Any = slice(None)) -> tuple[int, Rule]:
        model.fit(X[rows], y[rows])
        stored = len(getattr(model, "centers_", y[rows]))
        return stored, lambda Q: (model.predict(Q), stored)

    def after(*steps: tuple[Callable, dict]) -> tuple[int, Rule]:
        rows = np.arange(len(X))
        for method, options in steps:
            rows = select(method, X, y, rows, quiet=True, **options)
        return scanning(KNNClassifier(), rows)

    def by_tree() -> tuple[int, Rule]:
        tree = ClusterTree(X)
        if len(X) * len(tests) > TREE_BUDGET:
            cost = tree.search(tests[:: 1 + len(tests) // 50], 1).distance_counts.mean()
            if cost * len(tests) > TREE_BUDGET:
                raise ValueError(f"At about {cost:,.0f} distances a query, it would take too long.")

        def rule(Q: Floats) -> tuple[np.ndarray, float]:
            found = tree.search(Q, 1)
            return y[found.indices[:, 0]], found.distance_counts.mean()

        return len(X), rule

    seeded = {"random_state": seed}
    wilson, hart = (wilson_edit, {"k": k}), (hart_condense, seeded)
    return {
        "1 center per class": lambda: scanning(MinimumDistanceClassifier(1)),
        "5 centers per class": lambda: scanning(MinimumDistanceClassifier(5, seed)),
        "1-NN": lambda: scanning(KNNClassifier()),
        "1-NN, cluster tree": by_tree,
        "k-NN": lambda: scanning(KNNClassifier(k)),
        "k-NN, Dudani": lambda: scanning(KNNClassifier(k, weights="dudani")),
        "fuzzy k-NN": lambda: scanning(FuzzyKNNClassifier(k)),
        "hold-out editing": lambda: after((holdout_edit, seeded)),
        "multi-edit": lambda: after((multi_edit, seeded)),
        "Wilson": lambda: after(wilson),
        "Hart": lambda: after(hart),
        DESIGN: lambda: after(wilson, hart),
        "Wilson + Gates": lambda: after(wilson, (gates_reduce, seeded)),
        "Wilson + fast": lambda: after(wilson, (fast_condense, {})),
    }


def compare(
    X: Floats, y: np.ndarray, train: Integers, held_out: Integers, k: int, random_state: int = 0
) -> pd.DataFrame:
    """Build each classifier of the course on the training rows, and test it on the held-out rows.

    A row for each method: error, low and high (its 95% interval), stored, distances (a query), and
    the seconds to build and to test.
    A method that does not suit the data is left out, with a message.
    """
    builders, results = _builders(X[train], y[train], X[held_out], k, random_state), {}
    with progress_bar("comparing", len(builders), unit="methods") as bar:
        for name, build in builders.items():
            start = time.perf_counter()
            try:
                stored, rule = build()
            except ValueError as error:
                print(f"{name} is left out. {error}")
                continue
            built = time.perf_counter()
            labels, distances = rule(X[held_out])
            times, wrong = (built - start, time.perf_counter() - built), labels != y[held_out]
            results[name] = wrong.mean(), *interval(wrong), stored, distances, *times
            bar.update()
    columns = ["error", "low", "high", "stored", "distances", "build", "test"]
    return pd.DataFrame.from_dict(results, orient="index", columns=columns)


def format_comparison(table: pd.DataFrame) -> str:
    """The result of `compare`, as aligned text."""
    header = f"{'method':18}  error     95% interval  stored  distances      build       test"
    return "\n".join(
        [header]
        + [
            f"{row.Index:18} {row.error:6.1%} {row.low:6.1%} to {row.high:6.1%} {row.stored:7} "
            f"{row.distances:10.0f} {row.build * 1e3:7.1f} ms {row.test * 1e3:7.1f} ms"
            for row in table.itertuples()
        ]
    )


def results_folder(path: str | Path, *design: ArrayLike) -> Path:
    """results/NAME-FINGERPRINT: always the same for one design, and another for any other."""
    fingerprint = hashlib.sha256()
    for part in design:
        fingerprint.update(repr(np.asarray(part).tolist()).encode())
    return Path("results", f"{Path(path).stem}-{fingerprint.hexdigest()[:8]}")


def save_table(path: Path, table: pd.DataFrame) -> Path:
    """Save the table with its index as CSV, in the way of `save_samples`, replacing nothing."""
    header = [table.index.name or "name", *map(str, table.columns)]
    return save_new(path, to_csv([header, *table.itertuples(name=None)]))


def save_pictures(folder: Path, **pictures: Any) -> list[Path]:
    """Save each picture as NAME.png, replacing nothing."""
    return [save_new(folder / f"{name}.png", picture.png) for name, picture in pictures.items()]
