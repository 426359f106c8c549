"""The clustering lab's experiment: what the package found, as tables that number points from 1."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from nncourse._support.types import Integers
from nncourse.clustering import NeighborFunctionClustering, matrices, merge_tests
from nncourse.reading.samples import Reading
from nncourse.search.copies import Copies

READINGS = ("links", "pairs")


class Experiment:
    """The five steps under both readings of step 5, and the course's default rule.

    D, M and L are DataFrames, with a row and a column for each point that repeats no earlier one.
    `models` holds the three fitted estimators, under "links", "pairs" and "default".

    >>> from nncourse.lab import read_points
    >>> run = Experiment(read_points([0, 10, 21, 31, 90, 200, 210, 230]))
    >>> run.clusters("links").points.tolist()
    ['1, 2, 3, 4, 5', '6, 7, 8']
    """

    def __init__(self, given: Reading):
        self.given, self.X = given, given.X
        self.distinct = Copies(self.X).first
        numbers = pd.Index(self.distinct + 1, name="point")
        self.D, self.M, self.L = (
            pd.DataFrame(matrix, numbers, numbers.rename(None)) for matrix in matrices(self.X)
        )
        rules = {way: NeighborFunctionClustering("lecture", within=way) for way in READINGS}
        rules["default"] = NeighborFunctionClustering()
        self.models = {name: rule.fit(self.X) for name, rule in rules.items()}
        self.tests = {way: merge_tests(self.X, way) for way in READINGS}

    def links(self) -> pd.DataFrame:
        """The links of step 4, with their losses."""
        model = self.models["links"]
        i, j = model.links_.T + 1
        return _numbered({"point i": i, "point j": j, "loss α": model.link_losses_}, "link")

    def initial_clusters(self) -> pd.DataFrame:
        """The clusters after step 4, with a under each reading."""
        links, pairs = self.models["links"], self.models["pairs"]
        labels = links.initial_labels_
        points = [_listed(np.flatnonzero(labels == p)) for p in np.unique(labels)]
        columns = {"points": points, "a (links)": links.initial_a_, "a (pairs)": pairs.initial_a_}
        return _numbered(columns, "cluster")

    def stages(self, within: str) -> Iterator[Integers]:
        """The labels before step 5, and after each merge. The lower of two labels lives on."""
        labels = self.models[within].initial_labels_
        yield labels
        for merge in self.models[within].merges_:
            both = labels[list(merge.link)]
            labels = np.where(np.isin(labels, both), both.min(), labels)
            yield labels

    def merges(self, within: str) -> pd.DataFrame:
        """Each merge of step 5, with the pair of points that has the loss γ, and its test."""
        rows = [
            [_listed(t.p), _listed(t.q), _listed(t.link), f"γ = {t.gamma} ≤ max({t.a_p}, {t.a_q})"]
            for t in self.tests[within]
            if t.passes
        ]
        columns = ["cluster p", "cluster q", "pair with loss γ", "test"]
        return _numbered(pd.DataFrame(rows, columns=columns), "merge")

    def clusters(self, within: str) -> pd.DataFrame:
        """The final clusters, each with its a and its least γ to any other, if there is another."""
        found: dict[tuple[int, ...], dict] = {}
        for test in self.tests[within]:  # the failing tests come in order of γ
            for rows, a in [] if test.passes else [(test.p, test.a_p), (test.q, test.a_q)]:
                found.setdefault(rows, {"points": _listed(rows), "a": a, "least γ": test.gamma})
        table = [found[rows] for rows in sorted(found)] or [{"points": _listed(range(len(self.X)))}]
        return _numbered(pd.DataFrame(table), "cluster")

    def points(self) -> pd.DataFrame:
        """The coordinates of each point."""
        return _numbered(pd.DataFrame(self.X, columns=self.given.feature_names), "point")

    def results(self) -> pd.DataFrame:
        """The cluster of each point after step 4, and under each rule."""
        labels = {name: model.labels_ + 1 for name, model in self.models.items()}
        return _numbered({"step 4": self.models["links"].initial_labels_ + 1} | labels, "point")


def _listed(rows: Iterable[int]) -> str:
    return ", ".join(str(row + 1) for row in rows)


def _numbered(columns: dict | pd.DataFrame, name: str) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name=name))


def as_printed(table: pd.DataFrame, digits: int = 4) -> pd.DataFrame:
    """The table as text, with floats to so many digits, but whole numbers below 10⁷ in full."""

    def text(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}"

    return table.map(text)


def columns_at_once(printed: pd.DataFrame) -> int:
    """How many columns of a matrix fit across a page, so that its parts are about equally wide."""
    most = min(20, 80 // (1 + printed.map(len).max(axis=None)))
    return int(np.ceil(printed.shape[1] / np.ceil(printed.shape[1] / most)))
