"""Chapter 2: the Bayes and 1-NN errors from a table, and the bounds between them."""

from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse._support.probabilities import as_probabilities
from nncourse.bounds import bayes_risk, cover_hart, knn_risk
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import bullets, dot, equals, num, table
from nncourse.homework.practice.parts import Numbers
from nncourse.homework.practice.sheet import Sheet, as_table

TITLE = mark("The Bayes error, the 1-NN error and the bounds")


def draw(dice: Dice) -> dict:
    c = dice.roll(2, 3)
    return {"chances": dice.tenths(3), "posteriors": [dice.tenths(c) for _ in range(3)]}


def pose(chances: ArrayLike, posteriors: ArrayLike) -> Sheet:
    posteriors = as_probabilities(as_table(posteriors, "posteriors"), "posteriors")
    n, c = posteriors.shape
    chances = as_probabilities(as_table(chances, "chances", (n,)), "chances")
    best, nearest = bayes_risk(posteriors), knn_risk(posteriors)
    bayes_error, nn_error = chances @ best, chances @ nearest
    upper = cover_hart(bayes_error, c)[1]

    heading = ["$x$", "$P(x)$", *(rf"$P(\omega_{{{i + 1}}} \mid x)$" for i in range(c))]
    setting = [
        tr(
            t"There are $c = {c}$ classes, and the feature $x$ takes only the values in this table."
        ),
        table(heading, *([x + 1, chances[x], *posteriors[x]] for x in range(n))),
    ]
    parts = [
        Numbers(tr("Find the Bayes error $P^*$."), bayes_error, places=4),
        Numbers(tr("Find the 1-NN rule's error $P$, with unlimited samples."), nn_error, places=4),
        Numbers(tr("Find Cover and Hart's upper bound on $P$, for this $P^*$."), upper, places=4),
    ]
    low, middle, high = (num(value, 4) for value in (bayes_error, nn_error, upper))
    steps = [
        tr(
            "**(a)** At each $x$, the Bayes rule is wrong unless the likeliest class is the true "
            "one."
        ),
        bullets(
            rf"$P^*(e \mid x = {x + 1}) = 1 - {num(posteriors[x].max())} {equals(best[x], 4)}$"
            for x in range(n)
        ),
        tr("Weigh these by $P(x)$."),
        f"$$P^* = {dot(chances, best)} {equals(bayes_error, 4)}$$",
        tr(
            "**(b)** In the limit, the neighbor lies at the same $x$, and its class is drawn "
            r"independently. The two agree with probability $\sum_i P(\omega_i \mid x)^2$."
        ),
        bullets(
            (
                rf"$P_N(e \mid x = {x + 1}) \to 1 - "
                f"({' + '.join(f'{num(p)}^2' for p in posteriors[x])}) {equals(nearest[x], 4)}$"
            )
            for x in range(n)
        ),
        tr("Weigh these by $P(x)$."),
        f"$$P = {dot(chances, nearest)} {equals(nn_error, 4)}$$",
        tr(t"**(c)** Put $P^*$ and $c = {c}$ into the upper bound."),
        (
            rf"$$P^* \left(2 - \frac{{c}}{{c - 1}} P^*\right) = {low} \left(2 - "
            rf"\frac{{{c}}}{{{c - 1}}} \cdot {low}\right) {equals(upper, 4)}$$"
        ),
        tr(rt"As a check, $P$ lies between the bounds: ${low} \le {middle} \le {high}$."),
    ]
    # The three answers must differ by more than rounding, or one would pass for another.
    are_apart = round(min(nn_error - bayes_error, upper - nn_error), 9) > 0.011
    winners_differ = len(set(posteriors.argmax(axis=1))) > 1
    has_no_tie = all((row == row.max()).sum() == 1 for row in posteriors)
    instructive = are_apart and winners_differ and has_no_tie
    return Sheet(setting, parts, steps, margin=1, instructive=instructive, standard=c == 3)
