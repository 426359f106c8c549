"""Chapter 5: the tree of clusters, and one search through it."""

from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse._support.types import Floats
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    PALE,
    as_text,
    class_style,
    new_figure,
    tint,
)
from nncourse.figures.plane import mark_query
from nncourse.search.cluster_tree import ClusterTree, Step
from nncourse.search.hierarchy import Node

# What can become of a sample, under the name of the step that does it.
FATES: dict[str, dict] = {
    "waiting": {"marker": "o", "color": INK, "mfc": "white", "ms": 5},
    "sample": {"marker": "o", "color": BLUE, "ms": 6},
    "rule 1": {"marker": "s", "color": "#AAAAAA", "ms": 4},
    "rule 2": {"marker": "X", "color": ORANGE, "ms": 8, "mew": 0},
}
FATE_LABELS = {
    "waiting": mark("not yet reached"),
    "sample": mark("measured"),
    "rule 1": mark("skipped by rule 1"),
    "rule 2": mark("skipped by rule 2"),
}
BALL = {"fc": (GREEN, 0.2), "ec": GREEN, "lw": 1.5, "zorder": 2}


def frame(ax: Axes, X: Floats, margin: float = 0.4) -> None:
    """A window with equal scales around the points."""
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set(xlabel="$x_1$", ylabel="$x_2$")


def draw_samples(ax: Axes, points: Floats, fate: str, scale: float = 1) -> None:
    style = FATES[fate] | {"ms": FATES[fate]["ms"] * scale, "zorder": 3 + (fate == "sample")}
    ax.plot(*points.T, ls="", **style)


def _keys(*fates: str) -> list[Line2D]:
    return [Line2D([], [], ls="", label=tr(FATE_LABELS[fate]), **FATES[fate]) for fate in fates]


def legend(figure: Figure, *fates: str) -> None:
    """Name these fates and the ball of radius B, in a row below the figure."""
    marks = [*_keys(*fates), Patch(label=tr("ball of radius $B$"), **BALL)]
    figure.legend(handles=marks, loc="outside lower center", ncols=5, handletextpad=0.4)


def nodes_under(node: Node) -> list[Node]:
    """The node and all below it, each before its children."""
    return [node] + [below for child in node.children for below in nodes_under(child)]


def level_slider(X: Floats, tree: ClusterTree) -> Slider:
    """The clusters of one level, each with its center and its ball."""
    figure, ax = new_figure(size=(6.5, 5.2))
    frame(ax, X, margin=0.9)

    def draw(level: int) -> str:
        nodes = [node for node in nodes_under(tree.root) if node.level == level]
        for number, node in enumerate(nodes):
            style = class_style(number % 9)
            ax.plot(*X[node.rows].T, ls="", ms=3.5, mew=0, **style)
            ax.add_artist(Circle(node.center, node.radius, fill=False, ec=style["color"], lw=1))
        ax.plot(*np.array([node.center for node in nodes]).T, "+", color=INK, ms=9, mew=1.8)
        radius = np.mean([node.radius for node in nodes])
        if level:
            finding = tr(t"Level {level}: {len(nodes)} nodes, with a mean radius of {radius:.2f}")
        else:
            finding = tr(t"Level 0: the root, with a radius of {radius:.2f}")
        ax.set_title(finding)
        return tr(t"Samples colored by cluster, with a circle around each. {finding}.")

    control = Control(tr("level"), range(tree.levels + 1), min(2, tree.levels))
    return Slider(figure, draw, level=control)


def _diagram(ax: Axes, tree: ClusterTree) -> dict[Node, tuple[float, float]]:
    """Draw the tree's edges, root on top. Return the place of each node."""
    nodes = nodes_under(tree.root)
    leaves = [node for node in nodes if not node.children]
    places = {}
    for node in nodes:
        below = [leaves.index(leaf) for leaf in nodes_under(node) if not leaf.children]
        places[node] = (float(np.mean(below)), -float(node.level))
    edges = [(places[node], places[child]) for node in nodes for child in node.children]
    ax.add_collection(LineCollection(edges, colors=GRAY, lw=1, zorder=1))
    ax.set(xlim=(-0.6, len(leaves) - 0.4), ylim=(-tree.levels - 0.5, 0.5))
    ax.set_axis_off()
    return places


def show_tree(tree: ClusterTree) -> Picture:
    """A small tree as a diagram, with each node's count and radius."""
    figure, ax = new_figure(size=(9, 3.4))
    box = {"boxstyle": "round", "fc": tint(BLUE, 0.12), "ec": BLUE}
    for node, place in _diagram(ax, tree).items():
        text = tr(t"node {node.number}\nN = {len(node.rows)}\nr = {node.radius:.2f}")
        ax.text(*place, text, ha="center", va="center", bbox=box)
    finding = tr("Each node hands its samples down to its children, whose balls are smaller")
    ax.set_title(finding)
    return Picture.of(figure, tr(t"A tree of {tree.levels} levels. {finding}."))


def fates_after(steps: list[Step], n_samples: int) -> np.ndarray:
    """What these steps have done with each sample: one of the keys of FATES."""
    fates = np.full(n_samples, "waiting")
    for action, subject, _, _ in steps:
        if action in FATES:
            fates[subject.rows if isinstance(subject, Node) else subject] = action
    return fates


def _scenes(steps: list[Step]) -> list[list[Step]]:
    """One step a scene, but a node's centers go together, and so do samples skipped at once."""
    scenes = []
    for action, run in groupby(steps, key=lambda step: step.action):
        alike = list(run)
        scenes += [alike] if action in ("center", "rule 2") else [[step] for step in alike]
    return scenes


def _told_apart(values: list[float]) -> list[str]:
    """The values to two decimals, or to as many more as it takes to show which is less."""
    places = next((n for n in range(2, 6) if len({round(v, n) for v in values}) == len(values)), 2)
    return [f"{value:.{places}f}" for value in values]


def _caption(scene: list[Step], node: Node, to_center: float, B: float) -> tuple[str, str]:
    """What happens at this node, and why. B is the bound before the scene."""
    action, _, value, new_B = scene[-1]
    p, bound = node.number, f"{B:.2f}".replace("inf", "∞")
    if action == "center":
        found = ", ".join(_told_apart([step.value for step in scene]))
        what = tr(t"Measure the centers of node {p}'s children")
        return what, tr(t"D(x, M) = {found}. Try the nearest first")
    if action == "sample":
        what = tr(t"Measure a sample of node {p}")
        if new_B < B:
            return what, tr(t"D(x, xᵢ) = {value:.2f}, so B shrinks from {bound} to {new_B:.2f}")
        return what, tr(t"D(x, xᵢ) = {value:.2f}, so B stays {bound}")
    if action == "rule 2":
        stored, count = to_center - min(step.value for step in scene), len(scene)
        test = f"B + D(xᵢ, M) < D(x, M):  {bound} + {stored:.2f} < {to_center:.2f}"
        if count == 1:
            return tr(t"Rule 2 skips a sample of node {p}"), test
        return tr(t"Rule 2 skips {count} samples of node {p}, even the outermost"), test
    if p == 0:
        return tr("Start at the root"), tr("No sample is measured yet, so B = ∞")
    sign = "<" if action == "rule 1" else "≥"
    test = f"B + r {sign} D(x, M):  {bound} + {node.radius:.2f} {sign} {to_center:.2f}"
    return tr(t"Rule 1 skips node {p}") if action == "rule 1" else tr(t"Enter node {p}"), test


def step_slider(X: Floats, tree: ClusterTree, x: ArrayLike, k: int = 1, start: int = 0) -> Slider:
    """The steps that the tree reports for one query, in the plane and in a diagram of the tree."""
    if tree.rules != "lecture":
        raise ValueError(
            tr('The captions explain the two rules. Build the tree with rules="lecture".')
        )
    scenes = _scenes(tree.steps(x, k))
    figure, (ax, side) = new_figure(2, size=(9, 5), width_ratios=[3, 2])
    frame(ax, np.vstack([X, x]), margin=0.3)
    mark_query(ax, x)
    legend(figure, *FATES)
    places = _diagram(side, tree)
    side.set_ylim(-tree.levels - 1, 1)
    for node, place in places.items():
        side.text(*place, str(node.number), ha="center", va="center_baseline", zorder=5)

    def draw(step: int) -> str:
        scene, done = scenes[step], [s for scene in scenes[: step + 1] for s in scene]
        verdicts = {s.subject: s.action for s in done if s.action in ("enter", "rule 1")}
        known = {s.subject: s.value for s in done if s.action == "center"}
        node = list(verdicts)[-1]
        assert isinstance(node, Node)
        B = scenes[step - 1][-1].B if step else np.inf
        what, why = _caption(scene, node, known.get(node, 0), B)
        ax.set_title(f"{what}\n{why}")

        fates = fates_after(done, len(X))
        for fate in FATES:
            draw_samples(ax, X[fates == fate], fate)
        for waiting in known.keys() - verdicts.keys():
            _draw_node(ax, waiting, color=GRAY, lw=0.7)
        _draw_node(ax, node, color=INK, lw=1.6)
        _draw_scene(ax, X, np.asarray(x), scene, node, known.get(node, 0))

        shades = {"enter": tint(BLUE, 0.4), "rule 1": PALE, None: "white"}
        for verdict, shade in shades.items():
            spots = np.reshape([places[n] for n in places if verdicts.get(n) == verdict], (-1, 2))
            side.plot(*spots.T, "s" if verdict == "rule 1" else "o", ms=18, mfc=shade, mec=GRAY)
        side.plot(*places[node], "o", ms=26, mfc="none", mec=INK, mew=2)
        centers, samples = len(known), np.sum(fates == "sample")
        total = centers + samples
        side.set_title(tr(t"{total} distances so far\ncenters {centers}, samples {samples}"))
        return tr(t"Step {step} of a search. {what}. {why}.")

    last = len(scenes) - 1
    return Slider(figure, draw, step=Control(tr("step"), range(last + 1), min(start, last)))


def _draw_node(ax: Axes, node: Node, color: str, lw: float) -> None:
    ax.add_artist(Circle(node.center, node.radius, fill=False, ec=color, lw=lw))
    ax.plot(*node.center, "+", color=color, ms=8, mew=lw)


def _draw_scene(
    ax: Axes, X: Floats, x: Floats, scene: list[Step], node: Node, to_center: float
) -> None:
    """The ball of radius B, the distances just measured, and the disk that rule 2 clears."""
    action, B = scene[-1].action, scene[-1].B
    if np.inf > B:
        ax.add_artist(Circle(x, B, **BALL))
    if action in ("center", "sample"):
        ends = [s.subject.center if isinstance(s.subject, Node) else X[s.subject] for s in scene]
        ax.add_collection(LineCollection([(x, end) for end in ends], colors=BLUE, lw=1.3))
    if action == "rule 2":
        ax.add_artist(Circle(node.center, to_center - B, fc=(ORANGE, 0.2), ec=ORANGE, ls="--"))


def show_fates(X: Floats, trees: dict[str, ClusterTree], x: ArrayLike) -> Picture:
    """What each tree's search does with every sample, side by side."""
    figure, axes = new_figure(len(trees), size=(9, 4.8), sharey=True, squeeze=False)
    counts = []
    for ax, (name, tree) in zip(axes[0], trees.items()):
        steps = tree.steps(x)
        fates = fates_after(steps, len(X))
        frame(ax, X, margin=0.1)
        for fate, scale in [("rule 1", 0.5), ("rule 2", 0.6), ("sample", 0.8)]:
            draw_samples(ax, X[fates == fate], fate, scale)
        mark_query(ax, x).set(markersize=10, markerfacecolor=INK)
        centers = sum(step.action == "center" for step in steps)
        samples = np.sum(fates == "sample")
        ax.set_title(as_text(tr(t"{name}\nmeasured: centers {centers}, samples {samples}")))
        counts.append(tr(t"{name}: measured: centers {centers}, samples {samples}"))
        ax.label_outer()
    marks = _keys("sample", "rule 1", "rule 2")
    figure.legend(handles=marks, loc="outside lower center", ncols=3)
    findings = tr("; ", "clauses").join(counts)
    return Picture.of(figure, tr(t"The samples that one search measures and skips. {findings}."))
