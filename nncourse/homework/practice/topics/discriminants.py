"""Chapter 1: one center a class, its linear discriminant, and the bisector between two."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse.figures.practice import sketch
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    bullets,
    dot,
    equals,
    factor,
    listed,
    num,
    omega,
    samples,
    table,
    vector,
)
from nncourse.homework.practice.parts import Line, Numbers, classes, linear
from nncourse.homework.practice.sheet import Sheet, as_classes, as_query, as_table, gap
from nncourse.minimum_distance import MinimumDistanceClassifier

TITLE = mark("Discriminants and a bisector")


def draw(dice: Dice) -> dict | None:
    centers, X = np.array(dice.points(3, 1, 7)), []
    for center in centers:
        offset = dice.pick([(1, 0), (0, 1), (1, 1), (1, -1)])
        X += [(center - offset).tolist(), (center + offset).tolist()]
    if np.abs(centers - np.roll(centers, 1, axis=0)).sum(axis=1).min() < 4:
        return None
    return {"X": X, "y": [1, 1, 2, 2, 3, 3], "x": dice.point(1, 7)}


def pose(X: ArrayLike, y: ArrayLike, x: ArrayLike) -> Sheet:
    X = as_table(X, "X")
    codes, x = as_classes(y, len(X)), as_query(x, X)
    c = codes.max() + 1
    if c < 2 or not np.bincount(codes).all():
        raise ValueError(tr("y must number two or more classes from 1, and leave no number out."))
    by_class = np.argsort(codes, kind="stable")
    model = MinimumDistanceClassifier().fit(X[by_class], codes[by_class])
    Z, decision = model.centers_, model.predict([x])[0]
    W = np.column_stack([Z, -(Z**2).sum(axis=1) / 2])  # a row of coefficients for each d_i
    values, boundary = W @ [*x, 1], W[0] - W[1]
    if not gap([0, np.abs(boundary[:-1]).max()]):
        raise ValueError(
            tr("Classes 1 and 2 have the same center, so no boundary lies between them.")
        )

    members = [[f"${vector(point)}$" for point in X[codes == i]] for i in range(c)]
    query, winner, equation = vector(x), omega(decision), linear(boundary)
    features = samples(range(len(x)))
    setting = [
        tr(
            "A minimum-distance classifier represents each class by its mean $Z_i$. It decides "
            r"for the largest discriminant $d_i(x) = x^\top Z_i - \frac{1}{2} Z_i^\top Z_i$."
        ),
        table(
            [tr("class"), tr("samples", "the members of a class")],
            *([omega(i), listed(members[i])] for i in range(c)),
        ),
    ]
    parts = [
        Numbers(tr("Find the coordinates of each center, starting with $Z_1$."), Z),
        Numbers(tr(t"Find each $d_i(x)$ at $x = {query}$, starting with $d_1$."), values),
        classes(tr("To which class does $x$ go?"), decision),
        Line(
            tr(t"Find the equation of the boundary $d_1 = d_2$. Call the features {features}."),
            boundary,
        ),
    ]
    parts[0].key = listed(f"${vector(center)}$" for center in Z)
    steps: list[Block] = [
        tr("**(a)** Each center is the mean of its class."),
        bullets(
            rf"$Z_{{{i + 1}}} = \frac{{1}}{{{len(members[i])}}} "
            f"[{' + '.join(map(vector, X[codes == i]))}] = {vector(Z[i])}$"
            for i in range(c)
        ),
        tr("**(b)** Write out each discriminant."),
        bullets(
            rf"$d_{{{i + 1}}}(x) = {linear([*Z[i], 0])} - \frac{{1}}{{2}} "
            f"({' + '.join(f'{factor(z)}^2' for z in Z[i])}) = {linear(W[i])}$"
            for i in range(c)
        ),
        tr(t"Then put in $x = {query}$."),
        bullets(
            f"$d_{{{i + 1}}}(x) = {dot(Z[i], x)} - {num(-W[i, -1])} {equals(values[i])}$"
            for i in range(c)
        ),
        tr(
            t"**(c)** The largest discriminant belongs to the nearest center, so $x$ goes to "
            t"{winner}."
        ),
        tr(
            t"**(d)** Subtract: $d_1(x) - d_2(x) = {equation} = 0$. Any multiple of this equation "
            t"is right too. It is the perpendicular bisector of $Z_1$ and $Z_2$."
        ),
        *sketch(Z, tr("The bisector of the first two centers"), x=x, symbol="Z", line=boundary),
    ]
    is_slanted, is_new = boundary[:-1].all(), not (x == np.vstack([X, Z])).all(axis=1).any()
    return Sheet(setting, parts, steps, gap(-values, among=2), is_slanted and is_new)
