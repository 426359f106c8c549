"""Chapter 4: the memberships of a query, from those of its neighbors."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.language import mark, tr
from nncourse._support.probabilities import as_probabilities
from nncourse.fuzzy import weight_power
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    bullets,
    equals,
    num,
    omega,
    sample,
    samples,
    table,
    vector,
)
from nncourse.homework.practice.parts import Numbers, classes, some_samples
from nncourse.homework.practice.sheet import Sheet, as_query, as_table, gap, squared_distances
from nncourse.search.index import NeighborIndex

TITLE = mark("Fuzzy k-NN")


def draw(dice: Dice) -> dict:
    x, *X = dice.points(6, 0, 4)
    return {"X": X, "memberships": [dice.tenths(2) for _ in X], "x": x, "k": 3, "m": 2}


def pose(X: ArrayLike, memberships: ArrayLike, x: ArrayLike, k: int, m: float = 2) -> Sheet:
    X, U = as_table(X, "X"), as_table(memberships, "memberships")
    x, c = as_query(x, X), U.shape[1]
    U = as_probabilities(as_table(U, "memberships", (len(X), c)), "memberships")
    distances, (voters,) = NeighborIndex(X).query([x], k)
    if not distances.all():
        raise ValueError(tr("x lies on a sample, so it simply takes that sample's memberships."))
    relative = voting.inverse_weights(distances, weight_power(m))[0]  # the first is scaled to 1
    weights, u = relative / distances[0, 0] ** weight_power(m), relative @ U[voters] / sum(relative)
    decision = voting.winners(u[None], U[voters].argmax(axis=1)[None])[0]
    squares = squared_distances(x[None], X)[0]

    query, names = vector(x), list(map(sample, range(len(X))))
    setting = [
        tr(
            t"Classify $x = {query}$ by fuzzy k-NN, with $k = {k}$, $m = {m}$ and the Euclidean "
            rt"distance $d_j$. Sample $x_j$ has the membership $u_{{ij}}$ in class $\omega_i$."
        ),
        table(
            [tr("sample"), *names],
            [tr("position"), *(f"${vector(point)}$" for point in X)],
            *([f"$u_{{{i + 1}j}}$", *U[:, i]] for i in range(c)),
        ),
    ]
    parts = [
        some_samples(tr("List the $k$ nearest samples, nearest first."), voters, ordered=True),
        Numbers(tr("Find their weights $w_j = d_j^{-2/(m-1)}$, in that order."), weights, places=3),
        Numbers(
            tr(r"Find each membership $u_i(x)$, starting with $\omega_1$."), u, rough=True, places=3
        ),
        classes(tr("To which class does $x$ go?"), decision),
    ]
    nearest, winner, power = samples(voters), omega(decision), num(weight_power(m) / 2)
    shown = [num(weight, 3) for weight in weights]
    products = [" + ".join(rf"{num(a)} \cdot {w}" for a, w in zip(u, shown)) for u in U[voters].T]
    exponent = "" if m == 2 else f"^{{{power}}}"
    steps = [
        tr("**(a)** Find the squared distances."),
        table([tr("sample"), *names], ["$d_j^2$", *squares]),
        tr(t"From the least up, the first $k = {k}$ are {nearest}."),
        tr(t"**(b)** With $m = {m}$, a weight is $1/(d_j^2){exponent}$."),
        bullets(
            f"$w_{{{j + 1}}} = 1/{num(squares[j])}{exponent} {equals(weight, 3)}$"
            for j, weight in zip(voters, weights)
        ),
        tr(r"**(c)** Take the weighted mean, $u_i(x) = \sum_j u_{ij} w_j / \sum_j w_j$."),
        bullets(
            f"$u_{{{i + 1}}}(x) = ({products[i]}) / ({' + '.join(shown)}) {equals(u[i], 3)}$"
            for i in range(c)
        ),
        tr(t"**(d)** The largest membership is that in {winner}."),
    ]
    margin = min(gap(squares, among=k + 1), gap(-u, among=2))
    return Sheet(setting, parts, steps, margin, np.ptp(U[voters].argmax(axis=1)) > 0)
