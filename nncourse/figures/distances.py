"""Chapter 1: what the choice of distance, and of units, does to the neighbors."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from nncourse._support.language import mark, tr
from nncourse._support.types import Floats, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, PINK, as_text, new_figure, tint
from nncourse.figures.plane import Names, Plane, mark_query
from nncourse.knn import KNNClassifier
from nncourse.search.index import NeighborIndex
from nncourse.search.norms import norm

METRIC_NAMES = {
    "euclidean": mark("Euclidean"),
    "manhattan": mark("Manhattan"),
    "chebyshev": mark("Chebyshev"),
    "minkowski": mark("Minkowski"),
    "cosine": mark("Cosine"),
    "mahalanobis": mark("Mahalanobis"),
    "geodesic": mark("Geodesic"),
}


def minkowski_slider() -> Slider:
    """Three samples, each the nearest for some p, and the ball that first touches one."""
    plane = Plane(
        [[1.0, 0.0], [-0.45, 0.8], [-0.68, -0.68]], list("ABC"), reach=[[-1.7, -1], [1.7, 1]]
    )
    figure, ax = plane.figure(s=90)
    mark_query(ax, [0, 0])
    angles = np.linspace(0, 2 * np.pi, 361)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])

    def draw(p: float) -> str:
        distances = norm(plane.X, p)
        ball = distances.min() * directions / norm(directions, p)[:, None]
        ax.fill(*ball.T, fc=tint(GRAY, 0.15), ec=INK)
        for point, label, distance in zip(plane.X, plane.classes, distances):
            side, shift = ("left", 0.1) if point[0] > 0 else ("right", -0.1)
            ax.text(point[0] + shift, point[1], f"{label}: {distance:.2f}", ha=side, va="center")
        exponent, nearest = f"{p:g}".replace("inf", "∞"), plane.classes[distances.argmin()]
        finding = tr(t"p = {exponent}: the nearest sample is {nearest}")
        ax.set_title(finding)
        return tr(t"The points as near to the query as its nearest sample. {finding}.")

    return Slider(figure, draw, p=Control(tr("exponent p"), [1, 1.25, 1.5, 2, 3, 4, 8, np.inf], 2))


def show_against_euclidean(
    metric: str, train: Labeled, test: Labeled, names: Names = None
) -> Picture:
    """The 1-NN regions under the Euclidean distance, beside those under another."""
    plane = Plane(*train, names, resolution=400)
    figure, axes = new_figure(2, size=(9, 4))
    findings = []
    for ax, name in zip(axes, ["euclidean", metric]):
        model = KNNClassifier(metric=name).fit(*train)
        plane.frame(ax)
        plane.regions(ax, plane.decide(model))
        plane.samples(ax, s=36)
        distance, error = tr(METRIC_NAMES[name]), 1 - model.score(*test)
        findings.append(tr(t"{distance}: test error {error:.1%}"))
        ax.set_title(findings[-1])
    plane.legend(figure)
    left, right = findings
    return Picture.of(figure, tr(t"1-NN regions under two distances. {left}. {right}."))


def show_geodesic(
    X: Floats, y: np.ndarray, known: list[int], decisions: dict[str, np.ndarray]
) -> Picture:
    """The labels that spread from a few known rows, under each distance."""
    plane = Plane(X, y)
    neighbors = NeighborIndex(X).neighbors(None, 8)
    edges = np.stack(np.broadcast_arrays(X[:, None], X[neighbors]), axis=2).reshape(-1, 2, 2)
    figure, axes = new_figure(len(decisions), size=(8.5, 4.5))
    errors = {name: np.mean(labels != y) for name, labels in decisions.items()}
    findings = [tr(t"{name}: {error:.0%} wrong") for name, error in errors.items()]
    for ax, labels, finding in zip(axes, decisions.values(), findings):
        plane.frame(ax)
        plane.points(ax, X, np.searchsorted(plane.classes, labels), s=14, linewidths=0)
        plane.samples(ax, known, s=150, edgecolors=INK, linewidths=1.5, zorder=5)
        ax.set_title(as_text(finding))
    axes[-1].add_collection(LineCollection(list(edges), colors=GRAY, lw=0.3))
    plane.legend(figure)
    results = tr(", ", "list").join(findings)
    return Picture.of(figure, tr(t"A spiral labeled from its two ends. {results}."))


def show_error_table(errors: pd.DataFrame, title: str) -> Picture:
    """Error rates, shaded by size, with the least of each row framed."""
    figure, ax = new_figure(size=(7, 1.2 + 0.5 * len(errors)))
    ax.imshow(
        [[tint(PINK, min(1, 2 * e)) for e in row] for row in errors.to_numpy()], aspect="auto"
    )
    for (row, column), error in np.ndenumerate(errors.to_numpy()):
        ax.text(column, row, f"{error:.1%}", ha="center", va="center")
    for row, column in enumerate(errors.to_numpy().argmin(axis=1)):
        ax.add_patch(Rectangle((column - 0.45, row - 0.4), 0.9, 0.8, fill=False, ec=INK, lw=2))
    ax.set_xticks(range(errors.shape[1]), map(as_text, errors.columns))
    ax.set_yticks(range(errors.shape[0]), map(as_text, errors.index))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_title(as_text(title))
    winners = errors.idxmin(axis=1).items()
    best = tr(", ", "list").join(tr(t"{column} on {row}") for row, column in winners)
    return Picture.of(figure, tr(t"A table of error rates. The best are: {best}."))


def scale_slider(X: ArrayLike, y: ArrayLike, test: Labeled) -> Slider:
    """The 1-NN regions, drawn in the original units, when the second feature is rescaled."""
    plane = Plane(X, y, resolution=240)
    figure, ax = plane.figure(size=(7, 4.6))
    results = {}
    for factor in (0.01, 0.1, 0.3, 1, 3, 10, 100):
        model = KNNClassifier().fit(plane.X * [1, factor], plane.codes)
        wrong = plane.classes[model.predict(test[0] * [1, factor])] != test[1]
        results[factor] = model.predict(plane.grid * [1, factor]), wrong.mean()

    def draw(factor: float) -> str:
        decisions, error = results[factor]
        plane.regions(ax, decisions)
        finding = tr(t"Second feature multiplied by {factor:g}: test error {error:.1%}")
        ax.set_title(finding)
        return tr(t"1-NN regions in the original units. {finding}.")

    return Slider(figure, draw, factor=Control(tr("factor on x₂"), list(results), 100))
