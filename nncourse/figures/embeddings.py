"""Chapter 11: learned maps, in which near means alike."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import COLORS, GRAY, INK, as_text, new_figure
from nncourse.figures.plane import Plane


def show_maps(maps: dict[str, Floats], y: ArrayLike, title: str) -> Picture:
    """The same labeled samples under several named maps into the plane."""
    figure, axes = new_figure(len(maps), size=(9, 4.4))
    for ax, (name, points) in zip(axes, maps.items()):
        plane = Plane(points, y, [tr("first coordinate"), tr("second coordinate")], resolution=2)
        plane.frame(ax)
        plane.samples(ax)
        ax.set_title(as_text(name), size=10)
    plane.legend(figure)
    figure.suptitle(as_text(title))
    return Picture.of(figure, tr(t"A scatter plot of the samples under each map. {title}."))


def show_accuracies(
    tasks: list[str], accuracies: dict[str, list[float]], chance: float, title: str
) -> Picture:
    """For each task, a bar for each named method, beside the share that guessing gets right."""
    figure, ax = new_figure(size=(7, 3.8))
    for number, (name, shares) in enumerate(accuracies.items()):
        places = np.arange(len(tasks)) + 0.38 * number - 0.19
        style = {"color": COLORS[number], "hatch": "//" * number, "edgecolor": "white"}
        bars = ax.bar(places, 100 * np.array(shares), 0.36, label=as_text(name), **style)
        ax.bar_label(bars, fmt="{:.0f}%")
    ax.axhline(100 * chance, color=INK, ls="--", lw=1, label=tr("guessing"))
    ax.set_xticks(range(len(tasks)), map(as_text, tasks))
    ax.set(ylabel=tr("chapter named correctly (%)"), ylim=(0, 100), title=as_text(title))
    figure.legend(loc="outside lower center", ncols=3)
    return Picture.of(figure, tr(t"Bars of accuracy for each task and method. {title}."))


def show_patches(queries: Floats, X: Floats, neighbors: Integers) -> Picture:
    """Each query patch, and to its right its neighbors among the patches X."""
    n, k = neighbors.shape
    size = round((X.shape[1] / 3) ** 0.5)
    figure, axes = new_figure(k + 1, n, size=(8, 0.9 + 0.72 * n))
    for row, query, rows in zip(axes, queries, neighbors):
        for ax, patch in zip(row, [query, *X[rows]]):
            ax.imshow(patch.reshape(size, size, 3), interpolation="nearest")
            ax.set_axis_off()
    for ax, heading in zip(axes[0], [tr("query"), *range(1, k + 1)]):
        ax.set_title(str(heading), loc="center", size=10, color=GRAY)
    finding = tr(t"A patch's {k} nearest neighbors look much like it, and like each other")
    figure.suptitle(finding)
    return Picture.of(figure, tr(t"Rows of tiny color images, each led by its query. {finding}."))
