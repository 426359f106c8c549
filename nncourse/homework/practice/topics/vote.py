"""Chapter 3: a k-NN vote from coordinates."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse.figures.practice import sketch
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    factor,
    listed,
    num,
    omega,
    sample,
    sample_table,
    samples,
    table,
    vector,
)
from nncourse.homework.practice.parts import classes, counts, some_samples
from nncourse.homework.practice.sheet import (
    Sheet,
    as_classes,
    as_query,
    as_table,
    gap,
    squared_distances,
)
from nncourse.knn import KNNClassifier

TITLE = mark("A k-NN vote")


def draw(dice: Dice) -> dict:
    x, *X = dice.points(10, 0, 8)
    y = dice.shuffled(dice.pick([[1, 1, 1, 1, 2, 2, 2, 2, 2], [1, 1, 1, 2, 2, 2, 3, 3, 3]]))
    return {"X": X, "y": y, "x": x, "k": dice.pick([3, 5])}


def pose(X: ArrayLike, y: ArrayLike, x: ArrayLike, k: int) -> Sheet:
    X = as_table(X, "X")
    codes, x = as_classes(y, len(X)), as_query(x, X)
    model = KNNClassifier(k).fit(X, codes)
    (distances,), (voters,) = model.kneighbors([x])
    votes, decision = np.bincount(codes[voters], minlength=codes.max() + 1), model.predict([x])[0]
    squares = squared_distances(x[None], X)[0]

    query = vector(x)
    setting: list[Block] = [
        tr(t"Classify $x = {query}$ by these samples, with the Euclidean distance and $k = {k}$."),
        sample_table(X, codes),
        *sketch(X, tr("The samples and the query"), codes=codes, x=x),
    ]
    parts = [
        some_samples(tr("List the $k$ nearest samples, nearest first."), voters, ordered=True),
        counts(tr(r"Count the votes $k_i$ of every class, starting with $\omega_1$."), votes),
        classes(tr("Which class does the 1-NN rule give?"), codes[voters[0]]),
        classes(tr("Which class does the k-NN rule give?"), decision),
    ]
    rows = [
        [sample(row), f"${' + '.join(f'{factor(d)}^2' for d in X[row] - x)} = {num(square)}$"]
        for row, square in enumerate(squares)
    ]
    nearest, their_classes = samples(voters), listed(map(omega, codes[voters]))
    tally = listed(f"$g_{{{i}}}(x) = k_{{{i}}} = {n}$" for i, n in enumerate(votes, start=1))
    first, first_class, winner = sample(voters[0]), omega(codes[voters[0]]), omega(decision)
    steps: list[Block] = [
        tr(
            "**(a)** Subtract $x$ from each sample. The squared distances put the samples in the "
            "same order as the distances, so we need no roots."
        ),
        table([tr("sample"), "$D^2(x, x_i)$"], *rows),
        tr(t"From the least up, the first $k = {k}$ are {nearest}."),
        tr(t"**(b)** Their classes are {their_classes}. So the votes are {tally}."),
        tr(t"**(c)** The nearest sample is {first}, so the 1-NN rule gives {first_class}."),
        tr(t"**(d)** The k-NN rule takes the class with the most votes, which is {winner}."),
        *sketch(
            X, tr("The ball holds the voters"), codes=codes, x=x, balls=[(x, distances[-1], "")]
        ),
    ]
    margin = min(gap(squares, among=k + 1), gap(-votes, among=2))
    is_split = int(votes.max()) < k
    return Sheet(setting, parts, steps, margin, is_split, standard=(k, len(votes)) == (5, 3))
