"""Chapter 1: four distances that disagree on which sample is nearest."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import labeled, mark, tr
from nncourse._support.types import Floats
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    bullets,
    dot,
    equals,
    factor,
    num,
    sample,
    sample_table,
    vector,
)
from nncourse.homework.practice.parts import Numbers, Part, which_samples
from nncourse.homework.practice.sheet import Sheet, as_query, as_table, gap
from nncourse.search.index import NeighborIndex

TITLE = mark("Four distances")
QUESTIONS = {
    "euclidean": mark("Find the Euclidean distance from $x$ to each sample, in order."),
    "manhattan": mark("Find the Manhattan distance to each."),
    "cosine": mark(
        r"Find the cosine distance to each: $1 - \cos\theta$, with $\theta$ the angle between "
        "the two vectors."
    ),
    "mahalanobis": mark("Find the Mahalanobis distance (not its square) to each."),
}
RULES = {
    "euclidean": mark("**(a)** Euclidean: square the differences, add them, and take the root."),
    "manhattan": mark("**(b)** Manhattan: add the sizes of the differences."),
    "cosine": mark("**(c)** Cosine: divide the dot product by both lengths, and take that from 1."),
    "mahalanobis": mark(
        "**(d)** Mahalanobis: with uncorrelated features, divide each squared "
        "difference by that feature's variance. Then add them, and take the root."
    ),
}


def draw(dice: Dice) -> dict | None:
    x, *X = points = dice.points(4, -2, 6)
    if [0, 0] in points:
        return None
    return {"X": X, "x": x, "variances": dice.shuffled([1, dice.pick([4, 9])])}


def pose(X: ArrayLike, x: ArrayLike, variances: ArrayLike) -> Sheet:
    X = as_table(X, "X")
    x, variances = as_query(x, X), as_table(variances, "variances", X.shape[1:])
    if (variances <= 0).any() or not np.vstack([X, x]).any(axis=1).all():
        raise ValueError(
            tr(
                "The Mahalanobis distance needs variances above 0, "
                "and the cosine distance needs points other than the origin."
            )
        )
    query, spread = vector(x), vector(variances)
    setting = [
        tr(
            t"The query is $x = {query}$. The features are uncorrelated, with variances ${spread}$."
        ),
        sample_table(X),
    ]
    parts: list[Part] = []
    steps, nearest, margins, all_differ = [], [], [], True
    for metric, question in QUESTIONS.items():
        covariance = np.diag(variances) if metric == "mahalanobis" else None
        (found,), (rows,) = NeighborIndex(X, metric, covariance=covariance).query([x], len(X))
        distances = found[np.argsort(rows)]
        parts.append(Numbers(tr(question), distances, rough=metric != "manhattan"))
        lines = (
            labeled(sample(row), f"${_working(metric, x, X[row], variances)} {equals(distance)}$")
            for row, distance in enumerate(distances)
        )
        steps += [tr(RULES[metric]), bullets(lines)]
        nearest.append(rows[0])
        margins.append(gap(distances, among=2))
        all_differ = all_differ and gap(distances) > 0.01
    parts.append(
        which_samples(tr("Which sample is nearest under each of the four, in turn?"), nearest)
    )
    winners = parts[-1].key
    steps.append(tr(t"**(e)** Take the least distance of each list in turn: {winners}."))
    return Sheet(setting, parts, steps, min(margins), all_differ and len(set(nearest)) > 1)


def _working(metric: str, x: Floats, point: Floats, variances: Floats) -> str:
    differences = [f"{vector([a])} - {factor(b)}" for a, b in zip(x, point)]
    if metric == "manhattan":
        return " + ".join(rf"\lvert {difference} \rvert" for difference in differences)
    if metric == "cosine":
        lengths = rf"\sqrt{{{num(x @ x)}}} \sqrt{{{num(point @ point)}}}"
        return rf"1 - \frac{{{dot(x, point)}}}{{{lengths}}}"
    squares, terms = (x - point) ** 2, [f"({difference})^2" for difference in differences]
    if metric == "mahalanobis":
        terms = [f"{num(square)}/{num(variance)}" for square, variance in zip(squares, variances)]
        squares = squares / variances
    return rf"\sqrt{{{' + '.join(terms)}}} = \sqrt{{{num(squares.sum(), 3)}}}"
