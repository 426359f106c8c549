"""Chapter 6: hold-out editing, and then 1-NN on what is left."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse.editing import LostClassWarning, holdout_edit
from nncourse.figures.practice import sketch
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    num,
    omega,
    sample,
    sample_table,
    samples,
    table,
    vector,
)
from nncourse.homework.practice.parts import classes, some_samples
from nncourse.homework.practice.sheet import (
    Sheet,
    as_classes,
    as_numbers,
    as_query,
    as_table,
    gap,
    squared_distances,
)
from nncourse.knn import KNNClassifier

TITLE = mark("Hold-out editing")


def draw(dice: Dice) -> dict | None:
    """Two classes on either side of a diagonal, which overlap near it."""
    x, *X = dice.points(10, 0, 8)
    y = [1 if u + v + dice.roll(-4, 4) < 8 else 2 for u, v in X]
    if sum(y[:4]) != 6:  # the reference part has two samples of each class
        return None
    return {"X": X, "y": y, "test": [5, 6, 7, 8, 9], "x": x, "k": 1}


def pose(X: ArrayLike, y: ArrayLike, test: ArrayLike, x: ArrayLike, k: int = 1) -> Sheet:
    X = as_table(X, "X")
    codes, x = as_classes(y, len(X)), as_query(x, X)
    test = np.unique(as_numbers(test, "test", highest=len(X)))
    reference = np.setdiff1d(np.arange(len(X)), test)
    if not reference.size:
        raise ValueError(tr("test lists every sample. Leave some for the reference part."))
    judge = KNNClassifier(k).fit(X[reference], codes[reference])
    voters, verdicts = reference[judge.kneighbors(X[test])[1]], judge.predict(X[test])
    kept = test[:0]
    if (verdicts == codes[test]).any():  # or holdout_edit refuses to leave nothing
        with warnings.catch_warnings(action="ignore", category=LostClassWarning):
            kept = holdout_edit(X, codes, k, test_rows=test)
    squares, to_x = squared_distances(X[test], X[reference]), squared_distances(x[None], X[kept])[0]

    references, tests, query, survivors = (
        samples(reference),
        samples(test),
        vector(x),
        samples(kept),
    )
    setting: list[Block] = [
        tr(
            rt"The reference part $\chi^{{NR}}$ holds {references}, and the test part "
            rt"$\chi^{{NT}}$ holds {tests}. Edit by the k-NN rule with $k = {k}$ and the "
            t"Euclidean distance."
        ),
        sample_table(X, codes),
        *sketch(X, tr("The reference samples are hollow"), codes=codes, x=x, hollow=reference),
    ]
    parts = [
        classes(
            tr("Which class does the reference part give each test sample, in order?"), verdicts
        ),
        some_samples(tr(r"Which samples make up the edited set $\chi^{NTE}$?"), kept),
    ]
    rows = [
        [sample(row), *line, samples(nearest), omega(verdict), omega(codes[row])]
        for row, line, nearest, verdict in zip(test, squares, voters, verdicts)
    ]
    steps: list[Block] = [
        tr(
            "**(a)** Find the squared distance from each test sample (a row) to each reference "
            "sample."
        ),
        table(
            ["$D^2$", *map(sample, reference), tr("nearest"), tr("class given"), tr("true class")],
            *rows,
        ),
        tr(
            t"**(b)** Drop each test sample that was given the wrong class. The reference part "
            rt"has done its job, and goes too. That leaves $\chi^{{NTE}}$ with {survivors}."
        ),
    ]
    if kept.size:
        final = KNNClassifier().fit(X[kept], codes[kept])
        nearest, decision = sample(kept[final.kneighbors([x])[1][0, 0]]), final.predict([x])[0]
        parts.append(classes(tr(t"Classify $x = {query}$ by 1-NN on the edited set."), decision))
        found, winner = ", ".join(map(num, to_x)), omega(decision)
        steps.append(
            tr(
                t"**(c)** The squared distances from $x$ to {survivors} are ${found}$. "
                t"The nearest is {nearest}, so $x$ goes to {winner}."
            )
        )
    votes = [gap(-np.bincount(line), among=2) for line in codes[voters]]
    margin = min(gap(to_x, among=2), *votes, *(gap(line, among=k + 1) for line in squares))
    instructive = 3 <= len(kept) < len(test) and len(set(codes[kept])) > 1
    return Sheet(setting, parts, steps, margin, instructive, standard=len(kept) == 3)
