"""A query and its neighbors, for chapters 0 and 3."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, as_text
from nncourse.figures.plane import Names, Plane, mark_query
from nncourse.knn import KNNClassifier


def draw_neighborhood(ax: Axes, plane: Plane, query: Floats, neighbors: Integers) -> None:
    """The query, a line to each neighbor, and the circle through the farthest of them."""
    points = plane.X[neighbors]
    radius = float(np.linalg.norm(points[-1] - query))
    ax.add_patch(Circle(tuple(query), radius, fill=False, ls="--", color=GRAY))
    ax.add_collection(LineCollection([[query, point] for point in points], colors=INK, lw=0.8))
    plane.samples(ax, neighbors, s=55, edgecolors=INK, linewidths=1, zorder=4)
    mark_query(ax, query)


def petal_slider(X: ArrayLike, y: ArrayLike, names: Names = None) -> Slider:
    """Move a new flower among the iris petals, and see which neighbor names it."""
    plane = Plane(X, y, names, reach=[[1, 0.1], [7, 2.5]])
    model = KNNClassifier().fit(X, y)
    figure, ax = plane.figure(size=(7, 3.8))

    def draw(length: float, width: float) -> str:
        query = np.array([length, width])
        distances, neighbors = model.kneighbors([query])
        draw_neighborhood(ax, plane, query, neighbors[0])
        distance, species = distances[0, 0], model.predict([query])[0]
        finding = tr(t"The nearest flower is {distance:.2f} away: {species}")
        ax.set_title(as_text(finding))
        return tr(t"A star at ({length}, {width}), joined to its nearest neighbor. {finding}.")

    return Slider(
        figure,
        draw,
        length=Control(tr("petal length (cm)"), [n / 10 for n in range(10, 71)], 3.1),
        width=Control(tr("petal width (cm)"), [n / 10 for n in range(1, 26)], 1.6),
    )


def vote_slider(X: ArrayLike, y: ArrayLike, query: ArrayLike, names: Names = None) -> Slider:
    """A close-up of one query, whose circle of voters grows with k."""
    plane, point = Plane(X, y, names), np.asarray(query, dtype=float)
    model = KNNClassifier(min(25, len(plane.X))).fit(X, y)
    distances, neighbors = (part[0] for part in model.kneighbors([point]))
    half = distances[-1] * np.array([1.8, 1.08])
    plane.low, plane.high = point - half, point + half
    figure, ax = plane.figure()

    def draw(k: int) -> str:
        draw_neighborhood(ax, plane, point, neighbors[:k])
        votes = np.bincount(plane.codes[neighbors[:k]], minlength=len(plane.classes))
        count = tr(", ", "list").join(
            tr(t"{n} for {label}") for n, label in zip(votes, plane.classes)
        )
        winner = model.set_params(k=k).predict([point])[0]
        finding = tr(t"k = {k}: {count}, so {winner} wins")
        if np.sum(votes == votes.max()) > 1:
            finding = tr(t"k = {k}: {count}. A tie, so {winner} wins by its nearer neighbor")
        ax.set_title(as_text(finding))
        return tr(t"A query and the circle that holds its neighbors. {finding}.")

    return Slider(
        figure, draw, k=Control(tr("neighbors k"), range(1, model.k + 1), min(5, model.k))
    )
