"""Chapter 6: Hart's passes."""

from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import labeled, mark, tr
from nncourse.condensing import hart_passes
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
from nncourse.homework.practice.parts import counts, some_samples
from nncourse.homework.practice.sheet import Sheet, as_classes, as_table, gap, squared_distances
from nncourse.prototypes import Samples

TITLE = mark("Hart's condensing")


def draw(dice: Dice) -> dict:
    X = dice.points(8, 0, 8)
    return {"X": X, "y": [1 if u + v + dice.roll(-2, 2) < 8 else 2 for u, v in X]}


def pose(X: ArrayLike, y: ArrayLike) -> Sheet:
    X = as_table(X, "X")
    codes, squares = as_classes(y, len(X)), squared_distances(X, X)
    first, *passes = [rows.tolist() for rows in hart_passes(Samples(X, codes))] + [[]]
    final = first + list(chain(*passes))

    setting: list[Block] = [
        tr(
            "Condense these samples by Hart's rule, with the Euclidean distance. The store starts "
            "with $x_1$. Each pass goes through the samples outside the store, in order of their "
            "numbers."
        ),
        sample_table(X, codes),
        *sketch(X, tr("The samples"), codes=codes),
    ]
    parts = [
        some_samples(tr("What does the store hold after the first pass?"), first + passes[0]),
        some_samples(tr("What does it hold at the end?"), final),
        counts(tr("How many passes are made, counting the last, which adds nothing?"), len(passes)),
    ]
    steps: list[Block] = [
        tr(
            "Classify each sample by 1-NN on the store as it is at that moment. If the class is "
            "wrong, the sample joins the store at once."
        )
    ]
    store, margins = list(first), [np.inf]
    for number, added in enumerate(passes, start=1):
        rows = []
        for row in (row for row in range(len(X)) if row not in store):
            nearest = min(store, key=lambda kept: (squares[row, kept], kept))
            found = listed(labeled(sample(kept), num(squares[row, kept])) for kept in store)
            outcome = tr("**add**") if row in added else tr("leave", "not added to the store")
            rows.append(
                [sample(row), found, sample(nearest), *map(omega, codes[[nearest, row]]), outcome]
            )
            margins.append(gap(squares[row, store], among=2))
            store += [row] if row in added else []
        heading, held = [tr("sample"), tr("$D^2$ to the store"), tr("nearest")], samples(store)
        steps += [
            tr(t"**Pass {number}**"),
            table([*heading, tr("class given"), tr("true class"), tr("action")], *rows),
            tr(t"The store now holds {held}. It has grown, so make another pass.")
            if added
            else tr(t"This pass adds nothing, so stop. The store holds {held}."),
        ]
    outside = np.setdiff1d(np.arange(len(X)), final)
    steps += sketch(X, tr("The samples left out are hollow"), codes=codes, hollow=outside)
    instructive = 3 <= len(final) <= 4 and len(passes) <= 3 and np.bincount(codes).max() <= 5
    standard = (len(passes[0]), len(final), len(passes)) == (2, 4, 3)
    return Sheet(setting, parts, steps, min(margins), bool(instructive), standard)
