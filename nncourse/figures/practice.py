"""Chapter 10: a problem's few points on squared paper, numbered from 1 and fit to print."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import GRAY, INK, PALE, class_style, new_figure
from nncourse.figures.links import draw_links
from nncourse.figures.plane import mark_query

AROUND = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])  # where a label can stand


def sketch(X: Floats, title: str, **marks: Any) -> list[Callable[[], Picture]]:
    """The figure, to be drawn when it is shown, or none if the points are not in the plane."""
    return [partial(show_points, X, title, **marks)] if X.shape[1] == 2 else []


def show_points(
    X: Floats,
    title: str,
    codes: Integers | None = None,
    x: Floats | None = None,
    symbol: str = "x",
    hollow: Iterable[int] = (),
    balls: Iterable[tuple[Floats, float, str]] = (),
    links: Any = (),
    merges: Any = (),
    line: Floats | None = None,
) -> Picture:
    """Points by class, and perhaps a query, named balls, links, or the line w·x + w₀ = 0."""
    figure, ax = new_figure(size=(4.6, 3.9))
    points, balls = X if x is None else np.vstack([X, x]), list(balls)
    reach = np.vstack([points, *(center + r * AROUND for center, r, _ in balls)])
    _squared_paper(ax, reach, features_are_named=symbol != "x")

    is_hollow = np.isin(np.arange(len(X)), list(hollow))
    for code in [0] if codes is None else np.unique(codes):
        members = np.ones(len(X), bool) if codes is None else codes == code
        style = class_style(code) | {"ls": "", "ms": 7, "mew": 1.4, "zorder": 3}
        label = None if codes is None else rf"$\omega_{{{code + 1}}}$"
        ax.plot(*X[members & ~is_hollow].T, label=label, **style)
        ax.plot(*X[members & is_hollow].T, mfc="white", **style)
    names = [f"${symbol}_{{{row + 1}}}$" for row in range(len(X))]
    if x is not None:
        mark_query(ax, x, label="").set(markersize=14)
        names.append("$x$")

    taken = points
    for center, radius, name in balls:
        ax.add_patch(Circle(center, radius, fill=False, ec=GRAY, lw=0.9))
        side = 1 if center[1] > X[:, 1].mean() else -1  # the name goes on the outer side
        style = {"ha": "center", "va": "center", "color": GRAY, "textcoords": "offset points"}
        ax.annotate(name, center + [0, side * radius], (0, side * 8), **style)
        taken = np.vstack([taken, center + [0, side * (radius + 0.7)]])
    _name_points(ax, points, names, taken)
    draw_links(ax, X, links, color=INK, lw=1.3)
    draw_links(ax, X, merges, color=INK, lw=1.3, ls="--")
    if line is not None:
        foot = -line[2] * line[:2] / (line[:2] @ line[:2])
        ax.axline(foot, foot + [-line[1], line[0]], color=INK, lw=1.3)
    if codes is not None:
        figure.legend(loc="outside right center", handletextpad=0)
    ax.set_title(title, size=10)
    return Picture.of(figure, tr(t"Numbered points on squared paper. {title}."))


def _squared_paper(ax: Axes, reach: Floats, features_are_named: bool) -> None:
    margin = 0.11 * (np.ptp(reach, axis=0).max() or 1)
    low, high = reach.min(axis=0) - margin, reach.max(axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", axisbelow=True)
    if features_are_named:
        ax.set(xlabel="$x_1$", ylabel="$x_2$")
    else:  # x₁ and x₂ are samples here
        ax.set(xlabel=tr("first feature"), ylabel=tr("second feature"))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(20, steps=[1, 2, 5, 10], integer=True))
    ax.tick_params(labelsize=8)
    ax.grid(color=PALE, lw=0.6)


def _name_points(ax: Axes, points: Floats, names: list[str], taken: Floats) -> None:
    """Put each name at the corner of its point that is farthest from the other places `taken`."""
    step = 0.05 * (np.ptp(points, axis=0).max() or 1)
    for row, (point, name) in enumerate(zip(points, names)):
        spots = point + step * AROUND
        room = np.linalg.norm(spots[:, None] - np.delete(taken, row, axis=0), axis=2)
        best = room.min(axis=1, initial=3 * step).argmax()
        style = {"ha": "center", "va": "center", "zorder": 7, "textcoords": "offset points"}
        ax.annotate(name, point, 8 * AROUND[best], **style)
        taken = np.vstack([taken, spots[best]])
