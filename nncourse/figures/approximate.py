"""Chapter 11: three ways to choose a few candidates, and what each finds for its cost."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    GRAY,
    INK,
    PALE,
    RED,
    as_text,
    class_style,
    new_figure,
)
from nncourse.figures.centers import cell_walls
from nncourse.figures.links import window
from nncourse.figures.plane import mark_query
from nncourse.search.approximate import CellIndex
from nncourse.search.index import NeighborIndex

SKIPPED = {"marker": "o", "ls": "", "ms": 3, "color": "#AAAAAA", "mew": 0}
MEASURED = SKIPPED | {"ms": 5, "color": BLUE}
FOUND = SKIPPED | {"ms": 9, "mfc": "none", "mec": INK, "mew": 1}
MISSED = SKIPPED | {"marker": "x", "ms": 6, "color": RED, "mew": 1.8}


def _scene(X: Floats, x: ArrayLike, k: int) -> tuple[Figure, Axes, Integers]:
    """The samples, the query, and a ring around each of its k true neighbors."""
    figure, ax = new_figure(size=(7, 5))
    window(X).frame(ax)
    truth = NeighborIndex(X).neighbors(np.atleast_2d(x), k)[0]
    ax.plot(*X.T, **SKIPPED)
    ax.plot(*X[truth].T, zorder=4, **FOUND)
    labels = tr("measured"), tr("not measured"), tr("true neighbor"), tr("missed")
    styles = MEASURED, SKIPPED, FOUND, MISSED
    keys = [Line2D([], [], label=label, **style) for label, style in zip(labels, styles)]
    figure.legend(handles=[mark_query(ax, x), *keys], loc="outside lower center", ncols=5)
    return figure, ax, truth


def _draw_candidates(ax: Axes, X: Floats, is_measured: np.ndarray, truth: Integers) -> str:
    """Mark what was measured and what was missed. The title says how many."""
    missed = truth[~is_measured[truth]]
    ax.plot(*X[is_measured].T, zorder=3, **MEASURED)
    ax.plot(*X[missed].T, zorder=5, **MISSED)
    count, recall = is_measured.sum(), 1 - len(missed) / len(truth)
    finding = tr(t"Measuring {count} of the {len(X)} samples gives a recall of {recall:.1f}")
    ax.set_title(finding)
    return finding


def cells_slider(index: CellIndex, x: ArrayLike, k: int = 10) -> Slider:
    """The samples of the cells that a query probes."""
    figure, ax, truth = _scene(index.X, x, k)
    ax.add_collection(LineCollection(cell_walls(index.centers), colors=GRAY, lw=0.7), autolim=False)
    order = index.nearest_cells(np.atleast_2d(x), index.n_cells)[0]

    def draw(probes: int) -> str:
        badge = {"boxstyle": "circle,pad=0.15", "fc": "white", "ec": INK, "lw": 0.6}
        for turn, (x1, x2) in enumerate(index.centers[order[:probes]], start=1):
            ax.text(x1, x2, str(turn), ha="center", va="center", size=8, bbox=badge, zorder=5)
        finding = _draw_candidates(ax, index.X, np.isin(index.cell_of, order[:probes]), truth)
        return tr(t"Samples in cells, with the probed cells numbered at their centers. {finding}.")

    probes = Control(tr("cells probed"), range(1, min(9, len(order) + 1)), 1)
    return Slider(figure, draw, probes=probes)


def hyperplane_slider(X: Floats, x: ArrayLike, k: int = 10, random_state: int = 1) -> Slider:
    """The samples that share the query's side of every line, in at least one table."""
    figure, ax, truth = _scene(X, x, k)
    normals = np.random.default_rng(random_state).normal(size=(4, 12, 2))  # tables, bits, features
    same_side = (normals @ X.T > 0) == (normals @ np.asarray(x) > 0)[..., None]

    def draw(bits: int, tables: int) -> str:
        for table, dashes in zip(normals[:tables], ["-", "--", ":", "-."]):
            for a, b in table[:bits]:
                ax.axline((0, 0), (-b, a), color=GRAY, lw=0.7, ls=dashes)
        is_measured = same_side[:tables, :bits].all(axis=1).any(axis=0)
        finding = _draw_candidates(ax, X, is_measured, truth)
        return tr(t"Random lines through the origin cut the samples into wedges. {finding}.")

    bits, tables = Control(tr("bits b"), range(1, 13), 6), Control(tr("tables L"), range(1, 5), 1)
    return Slider(figure, draw, bits=bits, tables=tables)


def walk_slider(X: Floats, links: Sequence[Integers], x: ArrayLike, path: list[int]) -> Slider:
    """A greedy walk, step by step. links[i] lists the samples that are linked to sample i."""
    figure, ax, [nearest] = _scene(X, x, k=1)
    edges = [X[[i, j]] for i, around in enumerate(links) for j in around if i < j]
    ax.add_collection(LineCollection(edges, colors=PALE, lw=0.7, zorder=0))

    def draw(step: int) -> str:
        here, walked = path[step], path[: step + 1]
        measured = np.unique(np.concatenate([walked, *(links[row] for row in walked)]))
        ax.add_collection(LineCollection([X[[here, j]] for j in links[here]], colors=BLUE, lw=1))
        ax.plot(*X[measured].T, zorder=3, **MEASURED)
        ax.plot(*X[walked].T, color=INK, lw=2, marker="s", markevery=[-1], ms=5, zorder=4)
        distance, count = np.linalg.norm(X[here] - x), len(measured)
        if step < len(path) - 1:
            finding = tr(t"Step {step}: at distance {distance:.2f}, and a link leads nearer")
        elif here == nearest:
            finding = tr(t"Step {step}: the walk ends at the true neighbor, with {count} measured")
        else:
            ax.plot(*X[nearest], zorder=5, **MISSED)
            finding = tr(
                t"Step {step}: a dead end at distance {distance:.2f}, as no link leads nearer"
            )
        ax.set_title(finding)
        return tr(t"A path along the neighbor graph toward the query. {finding}.")

    return Slider(figure, draw, step=Control(tr("step"), range(len(path)), len(path) - 1))


def show_collisions(degrees: Floats, shares: dict[int, Floats]) -> Picture:
    """How often two vectors at each angle share a code of so many bits, beside the formula."""
    figure, ax = new_figure()
    smooth = np.linspace(0, 180, 181)
    for number, (bits, measured) in enumerate(shares.items()):
        style = class_style(number)
        ax.plot(smooth, (1 - smooth / 180) ** bits, color=style["color"], lw=1)
        ax.plot(degrees, measured, ls="", label=f"b = {bits}", **style)
    ax.plot([], [], color=INK, lw=1, label=r"$(1 - \theta/\pi)^b$")
    ax.set(xlabel=tr(r"angle $\theta$ (degrees)"), ylabel=tr("share of tables with the same code"))
    ax.set_xticks(range(0, 181, 30))
    finding = tr("With more bits, only vectors at a small angle still collide")
    ax.set_title(finding)
    figure.legend(loc="outside lower center", ncols=4)
    return Picture.of(figure, tr(t"Measured collision rates lie on falling curves. {finding}."))


def show_recall(curves: dict[str, ArrayLike], n_samples: int, title: str) -> Picture:
    """Recall against cost. Each named curve is a list of (cost, recall) pairs."""
    figure, ax = new_figure()
    for number, (name, points) in enumerate(curves.items()):
        ax.plot(*np.transpose(points), label=as_text(name), **class_style(number))
    ax.plot(n_samples, 1, "*", color=INK, ms=12, label=tr("exact scan"))
    ax.set(xscale="log", xlabel=tr("distances per query"), ylabel=tr("recall@10"), ylim=(0, 1.04))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.grid(which="both", lw=0.4, alpha=0.4)
    ax.set_title(as_text(title))
    figure.legend(loc="outside lower center", ncols=5, columnspacing=1)
    return Picture.of(figure, tr(t"Curves of recall that rise with the cost. {title}."))
