"""Chapter 4: votes weighted by distance."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.language import labeled, mark, tr
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import bullets, equals, num, omega, table
from nncourse.homework.practice.parts import Numbers, classes
from nncourse.homework.practice.sheet import Sheet, as_classes, as_table, gap

TITLE = mark("Votes weighted by distance")


def draw(dice: Dice) -> dict:
    distances = sorted(dice.shuffled([1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 15, 20])[:5])
    return {"distances": distances, "y": dice.shuffled([1, 1, 2, 2, dice.roll(1, 2)])}


def pose(distances: ArrayLike, y: ArrayLike) -> Sheet:
    d = as_table(distances, "distances").ravel()
    codes, order = as_classes(y, len(d)), np.argsort(d, kind="stable")
    d, codes, k, c = d[order], codes[order], len(d), int(codes.max()) + 1
    if not 0 < d[0] < d[-1]:
        raise ValueError(tr("These weights need distances that are above 0, and not all the same."))
    weights = {name: weigh(d[None]) for name, weigh in voting.WEIGHTS.items()}
    weights["inverse"] = weights["inverse"] / d[0]  # the package scales the first weight to 1
    totals = {name: voting.tally(codes[None], w, c) for name, w in weights.items()}
    decisions = [voting.winners(scores, codes[None])[0] for scores in totals.values()]

    def sums(name: str, terms: list[str]) -> str:
        return bullets(
            labeled(
                omega(i), f"${' + '.join(np.array(terms)[codes == i]) or 0} {equals(total, 3)}$"
            )
            for i, total in enumerate(totals[name][0])
        )

    setting = [
        tr(t"These are the $k = {k}$ nearest neighbors of $x$."),
        table(
            ["$j$", *range(1, k + 1)], [tr("distance $d_j$"), *d], [tr("class"), *map(omega, codes)]
        ),
    ]
    parts = [
        Numbers(
            tr(r"Find each class's total weight, with $w_j = 1/d_j$. Start with $\omega_1$."),
            totals["inverse"][0],
            rough=True,
            places=3,
        ),
        Numbers(
            tr("Do the same with Dudani's weights, $w_j = (d_k - d_j)/(d_k - d_1)$."),
            totals["dudani"][0],
            rough=True,
            places=3,
        ),
        classes(
            tr("Which class wins the plain vote, which wins in (a), and which in (b)?"), decisions
        ),
    ]
    last, first, span = num(d[-1]), num(d[0]), num(d[-1] - d[0])
    counts, (plain, inverse, dudani) = (
        " : ".join(map(num, totals["uniform"][0])),
        map(omega, decisions),
    )
    steps = [
        tr("**(a)** Add $1/d_j$ over the neighbors of each class."),
        sums("inverse", [rf"\frac{{1}}{{{num(distance)}}}" for distance in d]),
        tr(
            t"**(b)** The denominator is $d_k - d_1 = {last} - {first} = {span}$. The nearest "
            t"neighbor gets the weight 1, and the farthest gets 0."
        ),
        sums("dudani", [rf"\frac{{{last} - {num(distance)}}}{{{span}}}" for distance in d]),
        tr(
            t"**(c)** The plain vote is ${counts}$, so it goes to {plain}. The largest total is "
            t"that of {inverse} in (a), and that of {dudani} in (b)."
        ),
    ]
    margin = min(gap(-scores[0], among=2) for scores in totals.values())
    return Sheet(setting, parts, steps, margin, instructive=len(set(decisions)) > 1)
