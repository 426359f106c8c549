"""Points colored by cluster, and the links between them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from nncourse._support.language import tr, tr_plural
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.style import COLORS, GRAY, INK, MARKERS, class_style, tint
from nncourse.figures.plane import Plane

MOST_NUMBERED = 50  # more numbers would hide each other, and slow the sliders


def window(X: ArrayLike, reach: ArrayLike | None = None) -> Plane:
    """A plane around points that have no labels."""
    return Plane(X, np.zeros(len(np.asarray(X)), int), resolution=1, reach=reach)


def count_of(labels: Integers) -> str:
    count = len(set(labels) - {-1})
    return tr_plural(t"{count} cluster", t"{count} clusters", count)


def both_titles(*panels: Axes) -> str:
    """The titles of two panels, as two sentences for the alt text."""
    first, second = (ax.get_title("left") for ax in panels)
    return tr(t"{first}. {second}.")


def by_size(labels: Integers) -> Integers:
    """The clusters renumbered, largest first, so that the large ones get the clearest colors."""
    places = np.argsort(np.argsort(-np.bincount(labels[labels >= 0], minlength=1), kind="stable"))
    return np.where(labels >= 0, places[labels], -1)


def draw_clusters(ax: Axes, X: Floats, labels: Integers, size: float = 22) -> None:
    """A color and a marker for each cluster. Label −1 is noise, a black cross."""
    codes = by_size(labels)
    for number in np.unique(codes[codes >= 0] % len(MARKERS)):
        chosen = (codes >= 0) & (codes % len(MARKERS) == number)
        colors = np.take(COLORS, codes[chosen], mode="wrap").tolist()
        x, y = X[chosen].T
        ax.scatter(x, y, s=size, c=colors, marker=MARKERS[number], lw=0, zorder=3)
    ax.plot(*X[codes < 0].T, "x", color=INK, ms=np.sqrt(size), mew=0.8, zorder=3)


def draw_numbered(ax: Axes, X: Floats, labels: Integers | None = None) -> None:
    """Each point as a disk in the color of its cluster, with its row number if there is room."""
    numbered = len(X) <= MOST_NUMBERED
    colors = [GRAY] * len(X) if labels is None else [class_style(p)["color"] for p in labels]
    x, y = X.T
    faces = [tint(color, 0.35) for color in colors]
    ax.scatter(x, y, s=170 if numbered else 30, c=faces, edgecolors=colors, zorder=3)
    for row in range(len(X) if numbered else 0):
        ax.text(x[row], y[row], str(row), size=8, ha="center", va="center_baseline", zorder=4)


def draw_links(ax: Axes, X: Floats, pairs: ArrayLike, **style: Any) -> Any:
    """All the links as one broken line, which is quick to draw."""
    ends = X[np.asarray(pairs, int).reshape(-1, 2)]
    path = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)
    return ax.plot(*path.T, **{"color": GRAY, "lw": 0.8, "zorder": 2} | style)[0]
