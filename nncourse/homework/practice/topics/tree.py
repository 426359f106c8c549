"""Chapter 5: a whole search by branch and bound, with both rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse.figures.practice import sketch
from nncourse.figures.trees import nodes_under
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import (
    Block,
    bullets,
    equals,
    listed,
    num,
    sample,
    sample_table,
    samples,
    table,
    vector,
)
from nncourse.homework.practice.parts import Numbers, Selection, some_samples, which_samples
from nncourse.homework.practice.sheet import Sheet, as_query, as_table, gap, squared_distances
from nncourse.search.cluster_tree import ClusterTree, Step
from nncourse.search.groups import as_groups
from nncourse.search.hierarchy import Node

TITLE = mark("A tree search with both rules")
LEAVES = [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]


def draw(dice: Dice) -> dict | None:
    """Two nodes side by side, each with two leaves. Offsets that cancel keep the centers whole."""
    X = []
    for middle in ([dice.roll(4, 5), dice.roll(6, 7)], [dice.roll(11, 12), dice.roll(6, 7)]):
        apart = np.array([dice.roll(-1, 1), dice.roll(3, 4)])
        for center in (middle + apart, middle - apart):
            near, far = np.array(dice.point(-1, 1)), np.array(dice.point(-2, 2))
            while far @ far < 4 or (near + far) @ (near + far) < 2:
                far = np.array(dice.point(-2, 2))
            X += dice.shuffled((center + [near, far, -near - far]).tolist())
    x = [dice.roll(2, 14), dice.roll(3, 10)]
    if len({*map(tuple, X), tuple(x)}) <= len(X) or np.min(X) < 0:
        return None
    return {"X": X, "groups": [LEAVES[:2], LEAVES[2:]], "x": x, "k": 1}


def pose(X: ArrayLike, groups: Any, x: ArrayLike, k: int = 1) -> Sheet:
    X = as_table(X, "X")
    x = as_query(x, X)
    tree = ClusterTree(X, rules="lecture", groups=as_groups(groups, len(X), first=1))
    nodes = sorted(nodes_under(tree.root), key=lambda node: node.number)[1:]
    leaves = [node for node in nodes if not node.children]
    if not leaves:
        raise ValueError(tr("groups must split the samples, as in groups=[[1, 2], [3, 4, 5]]."))
    blank, record, found = leaves[0], tree.steps(x, k), tree.search([x], k)
    lines, margins = zip(*_board(record))

    def subjects(action: str) -> list:
        return [step.subject for step in record if step.action == action]

    query, p = vector(x), blank.number
    balls = [(leaf.center, leaf.radius, tr(t"node {leaf.number}")) for leaf in leaves]
    setting: list[Block] = [
        tr(
            t"Search this tree for the neighbors of $x = {query}$, with $k = {k}$ and the "
            t"Euclidean distance. Finish each node before you go on to its sibling, and take the "
            t"nearest center first. Test rule 1 when a node's turn comes. In a leaf, take the "
            t"samples in the order listed, and test the lectures' one-sided rule 2 on each, with "
            t"the current $B$. The last column holds the distances that each leaf has stored for "
            t"its samples."
        ),
        sample_table(X),
        table(
            [tr("node $p$"), tr("holds", "what a node holds"), "$M_p$", "$r_p$", "$D(x_i, M_p)$"],
            *(_row(node, hidden=node == blank) for node in nodes),
        ),
        *sketch(X, tr("The samples, and the ball of each leaf"), x=x, balls=balls),
    ]
    skipped = sorted(node.number for node in subjects("rule 1"))
    parts = [
        Numbers(
            tr(t"Find the coordinates of $M_{{{p}}}$, and then $r_{{{p}}}$."),
            [*blank.center, blank.radius],
        ),
        some_samples(
            tr(
                "Which samples have their distance to $x$ measured? List them in the order of the "
                "search."
            ),
            subjects("sample"),
            ordered=True,
        ),
        Selection(
            tr("Which nodes does rule 1 skip? Leave out those below a skipped node."),
            skipped,
            key=listed(map(str, skipped)) or "$∅$",
        ),
        some_samples(tr("Which samples does rule 2 skip?"), sorted(subjects("rule 2"))),
        which_samples(tr("List the $k$ nearest samples, nearest first."), found.indices[0])
        if k > 1
        else which_samples(tr("Which sample is the nearest neighbor?"), found.indices[0, 0]),
    ]
    total, center = " + ".join(map(vector, X[blank.rows])), vector(blank.center)
    stored, radius = ", ".join(map(_root, blank.to_center)), num(blank.radius)
    count, nearest, B = found.distance_counts[0], samples(found.indices[0]), _root(record[-1].B)
    mean = rf"$M_{{{p}}} = \frac{{1}}{{{len(blank.rows)}}} [{total}] = {center}$"
    steps = [
        tr(
            t"**(a)** The center is the mean, {mean}. The samples' distances to it are ${stored}$. "
            t"The radius is the largest of them, ${radius}$."
        ),
        tr(
            "**(b) to (d)** Rule 1 skips a node if $B + r_p < D(x, M_p)$. Rule 2 skips a sample if "
            r"$B + D(x_i, M_p) < D(x, M_p)$. Start at the root, with $B = \infty$."
        ),
        bullets(lines),
        tr(
            t"**(e)** No node is left, so the search returns {nearest}, with $B = {B}$. "
            t"It has measured {count} distances, those to the centers included."
        ),
    ]
    margin = min(*margins, gap(squared_distances(x[None], X)[0], among=k + 1))
    both_fire = bool(skipped and subjects("rule 2"))
    is_short = len(subjects("sample")) >= 3 and count <= 11
    standard = (len(subjects("center")), len(subjects("sample"))) == (6, 4)
    return Sheet(setting, parts, steps, margin, both_fire and is_short, standard)


def _row(node: Node, hidden: bool) -> list:
    children = listed(str(child.number) for child in node.children)
    holds = tr(t"nodes {children}") if children else samples(node.rows)
    if hidden:
        return [node.number, holds, "?", "?", "?"]
    stored = "" if children else listed(map(num, node.to_center))
    return [node.number, holds, f"${vector(node.center)}$", node.radius, stored]


def _root(distance: float) -> str:
    return (
        num(distance)
        if num(distance).isdigit()
        else (rf"\sqrt{{{num(distance**2)}}} {equals(distance)}")
    )


def _test(B: float, reach: float, to_center: float, skips: bool) -> tuple[str, float]:
    """A rule's inequality with its numbers, and the margin by which it holds or fails."""
    sign = "<" if skips else r"\ge"
    if np.isinf(B):
        return rf"$\infty + {num(reach)} \ge {num(to_center)}$", np.inf
    return f"${num(B)} + {num(reach)} {sign} {num(to_center)}$", gap([B + reach, to_center])


def _board(record: list[Step]) -> Iterator[tuple[str, float]]:
    """The tree's own record in words, each line with the margin of its comparison."""
    centers = {step.subject: step.value for step in record if step.action == "center"}
    for action, node, _, B in record:
        if action not in ("enter", "rule 1"):
            continue
        assert isinstance(node, Node)
        if p := node.number:
            test, margin = _test(B, node.radius, centers[node], skips=action == "rule 1")
            if action == "rule 1":
                yield tr(t"Node {p}: {test}, so **rule 1 skips it**."), margin
                continue
            yield tr(t"Node {p}: {test}, so enter it."), margin
        if node.children:
            found = listed(
                f"$D(x, M_{{{child.number}}}) = {_root(centers[child])}$" for child in node.children
            )
            line = tr(t"Measure the centers below node {p}: {found}.")
            margin = gap(centers[child] for child in node.children)
            yield (line if p else tr(t"Measure the centers below the root: {found}.")), margin
        else:
            yield from _leaf(node, centers[node], B, record)


def _leaf(
    node: Node, to_center: float, B: float, record: list[Step]
) -> Iterator[tuple[str, float]]:
    measured = {step.subject: step for step in record if step.action == "sample"}
    for row, stored in zip(node.rows.tolist(), node.to_center):
        name, (test, margin) = sample(row), _test(B, stored, to_center, skips=row not in measured)
        if row not in measured:
            yield tr(t"Sample {name}: {test}, so **rule 2 skips it**."), margin
            continue
        _, _, distance, new_B = measured[row]
        found = f"D(x, x_{{{row + 1}}}) = {_root(distance)}"
        bound = num(new_B) if new_B < np.inf else r"\infty"
        margin = min(margin, gap([distance, B]))
        if new_B < B:
            yield tr(t"Sample {name}: {test}, so measure it: ${found}$. Now $B = {bound}$."), margin
        else:
            yield (
                tr(t"Sample {name}: {test}, so measure it: ${found}$. $B$ stays ${bound}$."),
                margin,
            )
        B = new_B
