"""Every classifier of the course, tested on the same held-out rows."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from nncourse._support.language import tr
from nncourse._support.progress_bar import progress_bar
from nncourse._support.types import Floats, Integers
from nncourse.fuzzy import FuzzyKNNClassifier
from nncourse.knn import KNNClassifier
from nncourse.lab.headings import method_heading
from nncourse.lab.steps import CONDENSING, Recipe
from nncourse.minimum_distance import MinimumDistanceClassifier
from nncourse.search.cluster_tree import ClusterTree

BASELINE = "1-NN"
TREE_BUDGET = 5_000_000  # distances in all; with many features the tree prunes little, and is slow
# From the queries to their labels, and the mean number of distances that a query needs.
Rule = Callable[[Floats], tuple[np.ndarray, float]]


def interval(wrong: np.ndarray) -> tuple[float, float]:
    """The 95% score interval for an error rate, from True for each mistake.

    >>> print(np.round(interval(np.arange(100) < 10), 3))
    [0.055 0.174]
    """
    low, high = binomtest(int(np.sum(wrong)), len(wrong)).proportion_ci(method="wilson")
    return float(low), float(high)


def untested(y: ArrayLike, held_out: Integers) -> str:
    """A sentence that names the classes with no held-out sample. Empty if there are none.

    >>> untested(["a", "a", "b"], [0])
    "The held-out error says nothing about classes that were never tested: 'b'."
    """
    missing = np.setdiff1d(y, np.asarray(y)[held_out]).tolist()
    names = tr(", ", "list").join(map(repr, missing))
    sentence = tr(t"The held-out error says nothing about classes that were never tested: {names}.")
    return sentence if missing else ""


def _builders(
    X: Floats, y: np.ndarray, tests: Floats, k: int, recipe: Recipe
) -> dict[str, Callable[[], tuple]]:
    """For each method, a function that builds it and returns its size and its `Rule`."""

    def scanning(model: Any, rows: Any = slice(None)) -> tuple[int, Rule]:
        model.fit(X[rows], y[rows])
        stored = len(getattr(model, "centers_", y[rows]))
        return stored, lambda Q: (model.predict(Q), stored)

    def edited(editing: str, k: int = k) -> Integers:
        return replace(recipe, editing=editing).edit(X, y, everyone, k, quiet=True)

    def condensed(way: Recipe, is_edited: bool = True) -> tuple[int, Rule]:
        rows = edited(way.editing) if is_edited else everyone
        return scanning(KNNClassifier(), way.condense(X, y, rows))

    def by_tree() -> tuple[int, Rule]:
        tree = ClusterTree(X)
        if len(X) * len(tests) > TREE_BUDGET:
            cost = tree.search(tests[:: 1 + len(tests) // 50], 1).distance_counts.mean()
            if cost * len(tests) > TREE_BUDGET:
                raise ValueError(
                    tr(t"At about {cost:,.0f} distances a query, it would take too long.")
                )

        def rule(Q: Floats) -> tuple[np.ndarray, float]:
            found = tree.search(Q, 1)
            return y[found.indices[:, 0]], found.distance_counts.mean()

        return len(X), rule

    everyone = np.arange(len(X))
    ways = {name: replace(recipe, condensing=name) for name in CONDENSING}
    holdout_k = k if recipe.editing == "hold-out" else 1
    return {
        "1 center per class": lambda: scanning(MinimumDistanceClassifier(1)),
        "5 centers per class": lambda: scanning(MinimumDistanceClassifier(5, recipe.seed)),
        BASELINE: lambda: scanning(KNNClassifier()),
        "1-NN, cluster tree": by_tree,
        "k-NN": lambda: scanning(KNNClassifier(k)),
        "k-NN, Dudani": lambda: scanning(KNNClassifier(k, weights="dudani")),
        "fuzzy k-NN": lambda: scanning(FuzzyKNNClassifier(k)),
        "hold-out editing": lambda: scanning(KNNClassifier(), edited("hold-out", holdout_k)),
        "multi-edit": lambda: scanning(KNNClassifier(), edited("multi-edit")),
        "Wilson": lambda: scanning(KNNClassifier(), edited("wilson")),
        "Hart": lambda: condensed(ways["hart"], is_edited=False),
    } | {way.name: partial(condensed, way) for way in ways.values()}


def compare(
    X: ArrayLike,
    y: ArrayLike,
    train: Integers,
    held_out: Integers,
    k: int,
    random_state: int = 0,
    recipe: Recipe | None = None,
) -> pd.DataFrame:
    """Build each classifier of the course on the training rows, and test it on the held-out rows.

    A row for each method: error, low and high (its 95% interval), stored, distances (a query), and
    the seconds to build and to test. Its `attrs` name the rows of the design and the baseline.
    A method that does not suit the data is left out, with a message.
    The design follows `recipe`, seed and all. Without one, it is Wilson's rule and then Hart's.
    """
    X, y, recipe = np.asarray(X), np.asarray(y), recipe or Recipe(seed=random_state)
    builders, results = _builders(X[train], y[train], X[held_out], k, recipe), {}
    with progress_bar(tr("comparing"), len(builders), unit=tr("methods", "progress")) as bar:
        for name, build in builders.items():
            start = time.perf_counter()
            try:
                stored, rule = build()
            except ValueError as error:
                print(tr(t"{method_heading(name)} is left out. {error}"))
                continue
            built = time.perf_counter()
            labels, distances = rule(X[held_out])
            times, wrong = (built - start, time.perf_counter() - built), labels != y[held_out]
            results[name] = wrong.mean(), *interval(wrong), stored, distances, *times
            bar.update()
    columns = ["error", "low", "high", "stored", "distances", "build", "test"]
    table = pd.DataFrame.from_dict(results, orient="index", columns=columns)
    table.attrs = {"design": recipe.name, "baseline": BASELINE, "remark": untested(y, held_out)}
    return table


def format_comparison(table: pd.DataFrame) -> str:
    """The result of `compare`, as aligned text."""
    header = tr(
        "method              error     95% interval  stored  distances      build       test"
    )
    rows = [
        tr(
            t"{method_heading(row.Index):18} {row.error:6.1%} {row.low:6.1%} to {row.high:6.1%} "
            t"{row.stored:7} {row.distances:10.0f} {row.build * 1e3:7.1f} ms "
            t"{row.test * 1e3:7.1f} ms"
        ).rstrip()
        for row in table.itertuples()
    ]
    return "\n".join([header, *rows, table.attrs.get("remark", "")]).rstrip()
