"""Chapter 5: why a node or a sample can be skipped."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle, Wedge
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import BLUE, GRAY, GREEN, INK, ORANGE, new_figure, tint
from nncourse.figures.plane import mark_query
from nncourse.figures.trees import BALL, draw_samples, frame, legend


def _label(ax: Axes, place: ArrayLike, text: str, dx: float, dy: float, color: str = INK) -> None:
    """Text at an offset, in points, from a place."""
    style = {"ha": "center", "va": "center", "fontsize": 12, "color": color, "zorder": 7}
    ax.annotate(text, place, (dx, dy), textcoords="offset points", **style)


def show_triangle() -> Picture:
    """A query, a center and one of its samples, with the three distances between them."""
    x, M, sample, radius = np.array([0, 0]), np.array([5, 0]), np.array([3.9, 1.3]), 2
    figure, ax = new_figure(size=(7, 3.7))
    ax.set(xlim=(-0.5, 7.3), ylim=(-2.1, 2.1), aspect="equal")
    ax.set_axis_off()
    ax.add_patch(Circle(M, radius, fc=tint(BLUE, 0.08), ec=GRAY))
    ax.plot(*np.transpose([x, M, sample]), color=BLUE)
    ax.plot(*np.transpose([x, sample]), color=INK, ls="--")
    ax.plot([5, 5], [0, -radius], color=GRAY, lw=1)
    ax.plot(*np.transpose([M, sample]), "o", color=INK)
    mark_query(ax, x)
    _label(ax, x, "$x$", -14, 0)
    _label(ax, M, "$M_p$", 18, 0)
    _label(ax, sample, "$x_i$", 12, 10)
    _label(ax, (5, -1), "$r_p$", 11, 0, GRAY)
    _label(ax, (1.7, 0), tr("$D(x, M_p)$: measured"), 0, -15, BLUE)
    _label(ax, (M + sample) / 2, tr("$D(x_i, M_p)$: stored"), 66, 6, BLUE)
    _label(ax, sample / 2, tr("$D(x, x_i)$: unknown"), -48, 16)
    finding = tr("Two known sides of a triangle tell us how short the third can be")
    ax.set_title(finding)
    return Picture.of(figure, tr(t"A query, a center and a sample. {finding}."))


def rules_slider() -> Slider:
    """One leaf of radius 2 whose center is 5 from the query, as B shrinks."""
    rng = np.random.default_rng(3)
    offsets = rng.uniform(-1, 1, (60, 2))
    offsets = offsets[np.linalg.norm(offsets, axis=1) < 1]
    offsets -= offsets.mean(axis=0)
    offsets *= 2 / np.linalg.norm(offsets, axis=1).max()
    M, stored = np.array([5, 0]), np.linalg.norm(offsets, axis=1)

    figure, ax = new_figure(size=(7.5, 4.7))
    frame(ax, np.array([[0, -2], [7, 2]]))
    ax.add_patch(Circle(M, 2, fill=False, ec=INK, lw=1.6))
    ax.plot(*M, "+", color=INK, ms=10, mew=1.6)
    mark_query(ax, [0, 0])
    legend(figure, "sample", "rule 1", "rule 2")

    def draw(B: float) -> str:
        ax.add_artist(Circle((0, 0), B, **BALL))
        if B + 2 < 5:
            draw_samples(ax, M + offsets, "rule 1")
            finding = tr(t"B + r < D(x, M), since {B:g} + 2 < 5: rule 1 skips the whole node")
        else:
            skipped = B + stored < 5
            ax.add_artist(Circle(M, max(5 - B, 0), fc=(ORANGE, 0.2), ec=ORANGE, ls="--"))
            draw_samples(ax, M + offsets[skipped], "rule 2")
            draw_samples(ax, M + offsets[~skipped], "sample")
            count, total = skipped.sum(), len(stored)
            finding = tr(t"B = {B:g}: rule 1 fails, and rule 2 skips {count} of {total} samples")
        ax.set_title(finding)
        return tr(t"The ball around a query, and the ball of a node. {finding}.")

    bounds = [n / 5 for n in range(8, 28)]
    return Slider(figure, draw, B=Control(tr("best distance B"), bounds, 3.6))


def rings_slider(X: Floats, x: ArrayLike, centers: ArrayLike, B: float) -> Slider:
    """The samples that survive the two-sided rule 2 for more and more centers."""
    centers = np.asarray(centers, dtype=float)
    known = np.linalg.norm(centers - x, axis=1)
    in_ring = np.abs(np.linalg.norm(X[:, None] - centers, axis=2) - known) <= B
    figure, ax = new_figure(size=(6.5, 5.4))
    frame(ax, X, margin=0.1)
    ax.add_patch(Circle(x, B, **BALL))
    mark_query(ax, x).set(markersize=10)
    legend(figure, "sample", "rule 2")

    def draw(used: int) -> str:
        for M, middle in zip(centers[:used], known):
            outer = middle + B
            ax.add_artist(
                Wedge(M, outer, 0, 360, width=min(2 * B, outer), color=(BLUE, 0.15), lw=0)
            )
        ax.plot(*centers[:used].T, "P", color=INK, mec="white", ms=11, zorder=5)
        left = in_ring[:, :used].all(axis=1)
        draw_samples(ax, X[~left], "rule 2", scale=0.45)
        draw_samples(ax, X[left], "sample", scale=0.7)
        count, total = left.sum(), len(X)
        finding = tr(t"Centers used: {used}. Samples left: {count} of {total:,}")
        ax.set_title(finding)
        return tr(t"A ring around each center passes through the query. {finding}.")

    counts = range(1, len(centers) + 1)
    return Slider(figure, draw, used=Control(tr("centers used"), counts, min(2, len(centers))))


def _boxes(X: Floats, low: Floats, high: Floats, levels: int) -> list[tuple[Floats, Floats]]:
    """The leaves of a k-d tree, as pairs of corners. Each cut is at a feature's median."""
    if levels == 0:
        return [(low, high)]
    feature = np.ptp(X, axis=0).argmax()
    cut, is_cut = np.median(X[:, feature]), np.arange(2) == feature
    below = X[:, feature] <= cut
    lower = _boxes(X[below], low, np.where(is_cut, cut, high), levels - 1)
    return lower + _boxes(X[~below], np.where(is_cut, cut, low), high, levels - 1)


def show_kd_tree(X: Floats, x: ArrayLike, k: int, levels: int = 6) -> Picture:
    """The boxes of a k-d tree, and those that the ball through the k-th neighbor touches."""
    x = np.asarray(x)
    B = np.sort(np.linalg.norm(X - x, axis=1))[k - 1]
    boxes = _boxes(X, X.min(axis=0), X.max(axis=0), levels)
    touched = [np.linalg.norm(np.clip(x, low, high) - x) <= B for low, high in boxes]
    figure, ax = new_figure(size=(6.5, 5))
    frame(ax, X, margin=0.1)
    for (low, high), is_touched in zip(boxes, touched):
        shade = tint(BLUE, 0.3 * is_touched)
        ax.add_patch(Rectangle(low, *(high - low), fc=shade, ec=INK, lw=0.6))
    ax.plot(*X.T, ".", color=GRAY, ms=2.5)
    ax.add_patch(Circle(x, B, **BALL | {"fc": (GREEN, 0.35)}))
    mark_query(ax, x).set(markersize=10)
    count, total = sum(touched), len(boxes)
    finding = tr(t"The ball of {k} neighbors touches {count} of {total} boxes")
    ax.set_title(finding)
    return Picture.of(figure, tr(t"A k-d tree cuts the plane into boxes. {finding}."))
