"""Chapter 1: from one center per class to every sample a center."""

from functools import cache
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.spatial import Voronoi

from nncourse._support.language import tr
from nncourse._support.types import Floats, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, PALE, as_text, class_style, new_figure, tint
from nncourse.figures.plane import Names, Plane
from nncourse.knn import KNNClassifier
from nncourse.minimum_distance import MinimumDistanceClassifier


def _draw_centers(ax: Axes, plane: Plane, model: MinimumDistanceClassifier, size: float) -> None:
    codes = np.searchsorted(plane.classes, model.center_labels_)
    plane.points(ax, model.centers_, codes, s=size, edgecolors=INK, linewidths=1.3, zorder=5)


def _center_key() -> Line2D:
    return Line2D([], [], ls="", marker="o", ms=10, mfc="white", mec=INK, label=tr("center"))


def show_centers(X: ArrayLike, y: ArrayLike, title: str, names: Names = None) -> Picture:
    """The class means, their regions, and the segments that the boundaries bisect."""
    plane, model = Plane(X, y, names, resolution=600), MinimumDistanceClassifier().fit(X, y)
    figure, ax = new_figure(size=(7, 4))
    plane.frame(ax)
    plane.regions(ax, plane.decide(model))
    plane.samples(ax, alpha=0.7)
    _draw_centers(ax, plane, model, size=140)
    for a, b in combinations(model.centers_, 2):
        gaps = np.linalg.norm(model.centers_ - (a + b) / 2, axis=1)
        if np.isclose(gaps.min(), np.linalg.norm(a - b) / 2):  # the midpoint is on a boundary
            ax.plot(*np.transpose([a, b]), "--", color=INK, lw=1.2, zorder=4)
    plane.legend(figure, _center_key())
    ax.set_title(as_text(title))
    return Picture.of(
        figure, tr(t"One center per class, with straight boundaries between. {title}.")
    )


def show_discriminants(centers: ArrayLike, labels: ArrayLike, name: str) -> Picture:
    """For centers on a line: each d_i(x) = x·z_i − z_i²/2, and the largest of them."""
    z = np.asarray(centers, dtype=float)
    x = np.linspace(z.min() - np.ptp(z) / 4, z.max() + np.ptp(z) / 4, 400)
    scores = np.outer(z, x) - z[:, None] ** 2 / 2
    figure, ax = new_figure()
    ax.plot(x, scores.max(axis=0), color=PALE, lw=9, label=tr("the largest"))
    for code, label in enumerate(np.asarray(labels)):
        style, stretch = class_style(code), x[scores.argmax(axis=0) == code]
        ax.axvspan(stretch[0], stretch[-1], color=tint(style["color"], 0.1), lw=0, zorder=0)
        ax.plot(
            x,
            scores[code],
            markevery=[np.abs(x - z[code]).argmin()],
            ms=8,
            label=as_text(label),
            **style,
        )
    ax.set(xlabel=as_text(name), ylabel=tr("discriminant $d_i(x)$"), xlim=x[[0, -1]])
    ax.set_title(tr("Each line is highest exactly where its center (marker) is nearest"))
    figure.legend(loc="outside lower center", ncols=len(z) + 1)
    return Picture.of(
        figure, tr("One straight line per class. The highest changes halfway between centers.")
    )


def centers_slider(train: Labeled, test: Labeled) -> Slider:
    """From one center per class up to every sample."""
    plane = Plane(*train)
    largest = int(np.bincount(plane.codes).max())
    figure, ax = new_figure(size=(7, 4.6))
    plane.frame(ax)
    plane.samples(ax, s=18, alpha=0.8)
    plane.legend(figure, _center_key())

    @cache
    def fitted(count: int) -> tuple[MinimumDistanceClassifier, np.ndarray, float]:
        model = MinimumDistanceClassifier(count).fit(*train)
        return model, plane.decide(model), 1 - model.score(*test)

    def draw(count: int) -> str:
        model, decisions, error = fitted(count)
        plane.regions(ax, decisions)
        _draw_centers(ax, plane, model, size=30 + 110 / np.sqrt(count))
        finding = tr(t"Centers per class: {count}. Test error {error:.1%}")
        if count == largest:
            finding = tr(t"Every sample a center. Test error {error:.1%}")
        ax.set_title(finding)
        return tr(t"Regions with piecewise-linear boundaries. {finding}.")

    counts = [count for count in (1, 2, 3, 4, 6, 10, 20, 40) if count < largest] + [largest]
    for count in counts:
        fitted(count)
    return Slider(figure, draw, count=Control(tr("centers per class"), counts, min(2, largest)))


def cell_walls(points: Floats) -> Floats:
    """The walls of the points' Voronoi cells, as segments of shape (walls, 2, 2)."""
    # Four distant corners close the outer cells, far outside any window on the points.
    corners = points.mean(axis=0) + 50 * np.ptp(points) * np.array(
        [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    )
    cells = Voronoi(np.vstack([points, corners]))
    return cells.vertices[[ends for ends in cells.ridge_vertices if -1 not in ends]]


def show_voronoi(X: ArrayLike, y: ArrayLike, names: Names = None) -> Picture:
    """Each sample's cell, colored by its class."""
    plane = Plane(X, y, names, resolution=600)
    figure, ax = plane.figure(size=(7, 4.6), s=40)
    plane.regions(ax, plane.decide(KNNClassifier().fit(X, y)))
    ax.add_collection(LineCollection(list(cell_walls(plane.X)), colors=GRAY, lw=0.5), autolim=False)
    ax.set_title(tr("The 1-NN boundary is made of the walls between cells of different classes"))
    return Picture.of(
        figure, tr("Voronoi cells: a polygon around each sample, tinted by its class.")
    )
