"""Chapter 7: ranks, losses, links and merges in the plane."""

from collections.abc import Iterable
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse._support.types import Floats, Integers
from nncourse.clustering import NeighborFunctionClustering, matrices, merge_tests
from nncourse.figures.practice import sketch
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    cluster,
    num,
    sample,
    sample_table,
    samples,
    table,
)
from nncourse.homework.practice.parts import Groups, Pairs, counts
from nncourse.homework.practice.sheet import Sheet, as_table, gap, squared_distances

TITLE = mark("Clustering by the neighbor function")


def draw(dice: Dice) -> dict | None:
    """Three close pairs and a loner. No point may find two others equally far."""
    X = dice.points(4, 1, 9)
    X += [[u + dice.roll(-1, 2), v + dice.roll(-1, 2)] for u, v in X[:3]]
    squares = [[(u - s) ** 2 + (v - t) ** 2 for s, t in X] for u, v in X]
    if any(len(set(row)) < len(X) for row in squares):
        return None
    nearest = [row.index(sorted(row)[1]) for row in squares]
    if nearest[:3] != [4, 5, 6] or nearest[4:] != [0, 1, 2] or squares[3][nearest[3]] < 10:
        return None
    return {"X": dice.shuffled(X)}


def pose(X: ArrayLike) -> Sheet:
    X = as_table(X, "X")
    squares = squared_distances(X, X)
    if len(X) < 3:
        raise ValueError(tr("Give at least three points."))
    for i, j in np.argwhere(np.triu(squares == 0, k=1)) + 1:
        raise ValueError(
            tr(t"Points {i} and {j} are the same, so they have no ranks. Leave one out.")
        )
    _, M, L = matrices(X)
    by_links, by_pairs = (
        NeighborFunctionClustering(merge="lecture", within=within).fit(X)
        for within in ("links", "pairs")
    )
    links, initial = by_links.links_, _clusters(by_links.initial_labels_)
    widest = [L[_widest_pair(L, rows)] for rows in initial]

    setting: list[Block] = [
        tr(
            "Cluster these points by the neighbor function method. To save you time, the second "
            "table gives their squared distances."
        ),
        sample_table(X),
        _matrix("$D^2$", squares),
        *sketch(X, tr("The points")),
    ]
    parts = [
        counts(
            tr(
                "Among the neighbors of $x_1$, find the rank of $x_2$, of $x_3$, and so on. "
                "The nearest has rank 1."
            ),
            M[1:, 0],
        ),
        counts(tr("Find the losses $L_{12}$, $L_{13}$, and so on along row 1."), L[0, 1:]),
        Pairs(tr("Link each point at its least loss. List the links."), links),
        Groups(tr("What are the initial clusters?"), initial),
        Groups(
            tr(
                "Merge, with $a_p$ the largest loss of the *links* in cluster $p$. "
                "What are the final clusters?"
            ),
            _clusters(by_links.labels_),
        ),
        counts(
            tr(
                "Now let $a_p$ be the largest loss of all *pairs* in cluster $p$. Find it for each "
                "initial cluster, taking the clusters in order of their lowest point numbers."
            ),
            widest,
        ),
        Groups(
            tr("Merge the initial clusters with this $a_p$. What are the final clusters?"),
            _clusters(by_pairs.labels_),
        ),
    ]
    least, linked, connected = L.min(axis=1), parts[2].key, parts[3].key
    steps: list[Block] = [
        tr(
            "**(a)** Rank each *column* of $D^2$, from 1 for the nearest other point. $M_{ij}$ is "
            "the rank of $x_i$ among the neighbors of $x_j$, which the lectures write as $d(i, "
            "j)$. The question asks for column 1."
        ),
        _matrix("$M$", M),
        tr(
            "**(b)** The loss is $L_{ij} = M_{ij} + M_{ji} - 2$, the lectures' $a_{ij}$. The "
            "diagonal holds $2N$, so that no point links to itself."
        ),
        _matrix("$L$", L),
        tr(
            "**(c)** Find the least entry of each row, and link the point to every column that has "
            "it."
        ),
        table(
            [tr("point"), *map(sample, range(len(X)))],
            [tr("least loss"), *least],
            [tr("linked to"), *(samples(np.flatnonzero(row == row.min())) for row in L)],
        ),
        tr(t"So the links are {linked}."),
        tr(t"**(d)** The links connect the points into {connected}."),
        tr(
            r"**(e)** Let $\gamma$ be the least loss between two clusters (the lectures' `mind`), "
            r"and $a$ the largest loss of a link within one (`maxd`). Merge if "
            r"$\gamma \le \max(a_p, a_q)$, and then find both numbers again. The order of the "
            "merges does not change the result."
        ),
        _board(X, L, "links"),
        tr("**(f)** In each initial cluster, find the largest loss between two of its points."),
        table(
            [tr("cluster"), *map(cluster, initial)],
            ["$a_p$", *(_loss(L, _widest_pair(L, rows)) for rows in initial)],
        ),
        tr(
            "**(g)** Start again from the initial clusters. After a merge, take $a$ over all the "
            "pairs in the new cluster."
        ),
        _board(X, L, "pairs"),
        *sketch(
            X,
            tr("The links, and dashed, the merges of (e)"),
            links=links,
            merges=[merge.link for merge in by_links.merges_],
        ),
    ]
    sizes = len(initial), by_links.n_clusters_, by_pairs.n_clusters_
    instructive = sizes[0] == 3 and sizes[1] > 1 and sizes[2] < 3
    return Sheet(setting, parts, steps, min(map(gap, squares)), instructive, sizes[1] == 2)


def _clusters(labels: Integers) -> list[Integers]:
    return sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=min)


def _matrix(name: str, values: np.ndarray) -> str:
    names = list(map(sample, range(len(values))))
    return table([name, *names], *([label, *row] for label, row in zip(names, values)))


def _widest_pair(L: Integers, rows: Iterable[int]) -> tuple[int, int]:
    return max(combinations(rows, 2), key=lambda pair: L[pair])


def _loss(L: Integers, pair: tuple[int, int]) -> str:
    return f"$L_{{{pair[0] + 1},{pair[1] + 1}}} = {num(L[pair])}$"


def _board(X: Floats, L: Integers, within: Literal["links", "pairs"]) -> str:
    """A row for each merge, and then for each two clusters that stay apart."""
    rows = [
        [
            cluster(test.p),
            cluster(test.q),
            _loss(L, test.link),
            *(
                a if within == "links" else _loss(L, _widest_pair(L, members))
                for a, members in [(test.a_p, test.p), (test.a_q, test.q)]
            ),
            tr("**merge**") if test.passes else tr("stay apart"),
        ]
        for test in merge_tests(X, within)
    ]
    if not rows:
        return tr("There is only one cluster, so there is nothing to test.")
    return table(["$p$", "$q$", r"$\gamma_{pq}$", "$a_p$", "$a_q$", tr("result")], *rows)
