"""Chapter 3: the votes as posteriors, and the decision of least risk."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import bullets, dot, equals, listed, omega, table
from nncourse.homework.practice.parts import Numbers, classes
from nncourse.homework.practice.sheet import Sheet, as_numbers, as_table, gap
from nncourse.knn import KNNClassifier

TITLE = mark("The decision of minimum risk")


def draw(dice: Dice) -> dict:
    y = [i for i, share in enumerate(dice.tenths(3), start=1) for _ in range(round(10 * share))]
    loss = [[0 if i == j else dice.roll(1, 8) for j in range(3)] for i in range(3)]
    return {"y": dice.shuffled(y), "loss": loss}


def pose(y: ArrayLike, loss: ArrayLike) -> Sheet:
    c = len(as_table(loss, "loss"))
    loss, codes = as_table(loss, "loss", (c, c)), as_numbers(y, "y", highest=c)
    k = len(as_table(codes, "y"))
    # The neighbors stand in a row, and behind them a sample of each class, so that none is missing.
    model = KNNClassifier(k).fit(np.arange(k + c)[:, None], [*codes, *range(c)])
    shares, majority = model.predict_proba([[0]])[0], model.predict([[0]])[0]
    risks, decision = loss @ shares, model.predict_min_risk([[0]], loss)[0]

    neighbors, truths = listed(map(omega, codes)), map(omega, range(c))
    setting = [
        tr(
            t"The $k = {k}$ nearest neighbors of $x$ have the classes {neighbors}. The table "
            rt"gives the loss $\lambda_{{ij}}$ of deciding $\omega_i$ (a row) when the truth is "
            rt"$\omega_j$ (a column)."
        ),
        table([r"$\lambda_{ij}$", *truths], *([omega(i), *loss[i]] for i in range(c))),
    ]
    parts = [
        Numbers(tr(r"Estimate each posterior $P(\omega_j \mid x)$ from the votes."), shares),
        Numbers(tr("Find the risk $R_i$ of each decision."), risks),
        classes(tr("Which class does the plain vote give?"), majority),
        classes(tr("Which decision has the least risk?"), decision),
    ]
    votes, likeliest, safest = np.bincount(codes, minlength=c), omega(majority), omega(decision)
    steps = [
        tr("**(a)** A class's share of the votes, $k_j / k$, estimates its posterior."),
        bullets(
            rf"$P(\omega_{{{j + 1}}} \mid x) \approx {votes[j]}/{k} {equals(shares[j])}$"
            for j in range(c)
        ),
        tr(r"**(b)** For $R_i = \sum_j \lambda_{ij} P(\omega_j \mid x)$, go along row $i$."),
        bullets(f"$R_{{{i + 1}}} = {dot(loss[i], shares)} {equals(risks[i])}$" for i in range(c)),
        tr(t"**(c)** The class with the most votes is {likeliest}."),
        tr(t"**(d)** The least of the risks is that of {safest}."),
    ]
    margin = min(gap(risks, among=2), gap(-votes, among=2))
    return Sheet(setting, parts, steps, margin, instructive=decision != majority)
