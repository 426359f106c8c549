"""Chapter 6: Wilson's editing, on a line, where the neighbors are quick to find."""

import warnings
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.language import mark, tr
from nncourse.editing import LostClassWarning, wilson_edit
from nncourse.figures.practice import sketch
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    listed,
    num,
    omega,
    sample,
    sample_table,
    samples,
    table,
)
from nncourse.homework.practice.parts import classes, some_samples
from nncourse.homework.practice.sheet import Sheet, as_classes, as_table, gap, squared_distances
from nncourse.search.index import NeighborIndex

TITLE = mark("Wilson editing")


def draw(dice: Dice) -> dict | None:
    X = list(accumulate(dice.roll(1, 7) for _ in range(9)))
    y = [1 if place + dice.roll(-4, 4) < 4 else 2 for place in range(9)]
    if not all(gap([abs(a - b) for b in X], among=5) for a in X):
        return None
    return {"X": X, "y": y, "k": 3}


def pose(X: ArrayLike, y: ArrayLike, k: int = 3) -> Sheet:
    X = as_table(X, "X")
    codes = as_classes(y, len(X))
    distances, voters = NeighborIndex(X).query(None, k)
    votes = voting.tally(codes[voters], np.ones(voters.shape), int(codes.max()) + 1)
    verdicts, kept = voting.winners(votes, codes[voters]), codes[:0]
    if (verdicts == codes).any():  # or wilson_edit refuses to leave nothing
        with warnings.catch_warnings(action="ignore", category=LostClassWarning):
            kept = wilson_edit(X, codes, k)
    dropped = np.setdiff1d(np.arange(len(X)), kept)

    setting: list[Block] = [
        tr(t"Edit these samples by Wilson's rule, with $k = {k}$ and the Euclidean distance."),
        sample_table(X, codes),
        *sketch(X, tr("The samples"), codes=codes),
    ]
    parts = [
        classes(
            tr(
                "Classify each sample by its $k$ nearest others. List the classes, starting with "
                "$x_1$."
            ),
            verdicts,
        ),
        some_samples(tr("Which samples are dropped?"), dropped),
    ]
    rows = [
        [
            sample(row),
            samples(voters[row]),
            listed(map(num, distances[row])),
            listed(map(omega, codes[voters[row]])),
            omega(verdicts[row]),
            omega(codes[row]),
        ]
        for row in range(len(X))
    ]
    flagged, survivors = samples(dropped), samples(kept)
    steps = [
        tr(
            "**(a)** A sample is never its own neighbor. Every other sample may vote, even one "
            "that will be dropped."
        ),
        table(
            [
                tr("sample"),
                tr("nearest"),
                tr("distances"),
                tr("votes", "the classes of the neighbors"),
                tr("class given"),
                tr("true class"),
            ],
            *rows,
        ),
        tr(
            t"**(b)** Now drop together all that were given the wrong class: {flagged}. "
            t"That leaves {survivors}."
        ),
    ]
    ties = [gap(line, among=k + 2) for line in squared_distances(X, X)]
    margin = min(*ties, *(gap(-line, among=2) for line in votes))
    instructive = 1 <= len(dropped) <= 3 and len(set(codes[kept])) > 1
    return Sheet(setting, parts, steps, margin, instructive, standard=len(dropped) == 2)
