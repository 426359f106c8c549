"""Chapter 7: the lecture's five steps."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Arc, Circle
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, linkage

from nncourse._support.checks import as_samples
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.clustering import NeighborFunctionClustering, matrices
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import BLUE, INK, ORANGE, RED, as_text, new_figure, tint
from nncourse.figures.links import (
    MOST_NUMBERED,
    both_titles,
    count_of,
    draw_clusters,
    draw_links,
    draw_numbered,
    window,
)

LINK = {"color": INK, "lw": 1.4}
MERGE = {"color": RED, "lw": 2.2, "ls": (0, (2, 1))}


def show_line(X: ArrayLike, title: str, model: NeighborFunctionClustering | None = None) -> Picture:
    """Numbered points with one feature, and a fitted model's links as arcs with their losses."""
    x = as_samples(X, n_features=1)[:, 0]
    figure, ax = new_figure(size=(9, 1.5 if model is None else 2.1))
    labels = None if model is None else model.initial_labels_
    draw_numbered(ax, np.column_stack([x, np.zeros(len(x))]), labels)
    for (i, j), loss in [] if model is None else zip(model.links_, model.link_losses_):
        middle = (x[i] + x[j]) / 2
        ax.add_patch(Arc((middle, 0), abs(x[i] - x[j]), 1.2, theta2=180, **LINK))
        ax.text(middle, 0.68, f"α = {loss}", ha="center")
    ax.set(xticks=x, yticks=[], ylim=(-0.3, 0.3 if model is None else 1), xlabel=tr("position"))
    ax.spines["left"].set_visible(False)
    ax.set_title(as_text(title))
    return Picture.of(figure, tr(t"{len(x)} numbered points on a line. {title}."))


def show_matrices(X: ArrayLike) -> Picture:
    """M and L of a few points, with the least loss of each row marked."""
    _, M, L = matrices(X)
    figure, axes = new_figure(2, size=(9, 4.2))
    panels = [
        (M, M == 1, BLUE, tr("M: column j ranks the neighbors of j\n(shaded: the nearest)")),
        (
            L,
            L.min(axis=1, keepdims=True) == L,
            ORANGE,
            tr("L is symmetric\n(shaded: least in its row)"),
        ),
    ]
    for ax, (matrix, marked, color, title) in zip(axes, panels):
        ax.imshow(np.where(marked[..., None], tint(color, 0.5), tint(INK, 0.04)))
        for (i, j), value in np.ndenumerate(matrix):
            ax.text(j, i, value, ha="center", va="center", alpha=0.45 if i == j else 1)
        ax.set(xticks=range(len(L)), yticks=range(len(L)), xlabel="j", ylabel="i", title=title)
    return Picture.of(figure, tr(t"The rank matrix {M.tolist()} and the loss matrix {L.tolist()}."))


def pair_slider(X: Floats, i: int, j: int) -> Slider:
    """The loss of a pair, as the number of other points in two circles."""
    D, M, L = matrices(X)
    figure, ax = new_figure(size=(7, 4.8))
    window(X, reach=[X.min(axis=0) - 0.05 * D.max(), X.max(axis=0) + 0.05 * D.max()]).frame(ax)
    draw_numbered(ax, X)

    def draw(i: int, j: int) -> str:
        for center, color, line in [(i, BLUE, "-"), (j, ORANGE, "--")]:
            ax.add_patch(Circle(X[center], D[i, j], fc=(color, 0.13), ec=color, ls=line, lw=1.5))
        draw_links(ax, X, [i, j], **LINK)
        rank, back, loss = M[j, i], M[i, j], L[i, j]
        total = f"α = {rank} + {back} − 2 = {loss}"
        finding = tr(t"{j} has rank {rank} for {i}, and {i} has rank {back} for {j}: {total}")
        if i == j:
            finding = tr(t"A point with itself: α is set to 2N = {loss}")
        ax.set_title(finding)
        return tr(t"Numbered points, and a circle around each end of a pair. {finding}.")

    rows = range(len(X))
    return Slider(
        figure, draw, i=Control(tr("point i"), rows, i), j=Control(tr("point j"), rows, j)
    )


def _draw_after(ax: Axes, X: Floats, model: NeighborFunctionClustering, step: int) -> Integers:
    """The points and links after some of the merges. Returns the labels at that step."""
    labels = model.initial_labels_.copy()
    for merge in model.merges_[:step]:
        p, q = sorted(labels[list(merge.link)])
        labels[labels == q] = p
    draw_links(ax, X, model.links_, **LINK)
    draw_links(ax, X, [merge.link for merge in model.merges_[:step]], **MERGE)
    draw_numbered(ax, X, labels)
    return labels


def _link_legend() -> list[Line2D]:
    return [
        Line2D([], [], label=tr("link of step 4"), **LINK),
        Line2D([], [], label=tr("merge"), **MERGE),
    ]


def show_experiment(X: Floats) -> Picture:
    """Numbered points with their links, after step 4 and after step 5."""
    model = NeighborFunctionClustering("lecture").fit(X)
    figure, axes = new_figure(rows=2, size=(6.4, 7.8))
    for ax, step in zip(axes, [0, len(model.merges_)]):
        window(X).frame(ax)
        _draw_after(ax, X, model, step)
    initial, final = count_of(model.initial_labels_), count_of(model.labels_)
    axes[0].set_title(tr(t"After linking: {initial}"))
    axes[1].set_title(tr(t"After merging: {final}"))
    figure.legend(handles=_link_legend(), loc="outside lower center", ncols=2)
    titles = both_titles(*axes)
    return Picture.of(figure, tr(t"{len(X)} numbered points with their links. {titles}"))


def merge_slider(X: Floats) -> Slider:
    """Step 5, one merge at a time, with the two numbers that decided it."""
    model, L = NeighborFunctionClustering("lecture").fit(X), matrices(X).losses
    figure, ax = new_figure(size=(7.6, 5.2))
    window(X).frame(ax)
    figure.legend(handles=_link_legend(), loc="outside lower center", ncols=2)
    has_room = len(X) <= MOST_NUMBERED
    for (i, j), loss in zip(model.links_, model.link_losses_):
        if loss > 0 and has_room:
            _write_loss(ax, X[[i, j]], loss, INK)

    def draw(step: int) -> str:
        labels = _draw_after(ax, X, model, step)
        event = (
            tr("After step 4. Each link shows its loss, unless that is 0")
            if has_room
            else tr("After step 4")
        )
        if step > 0:
            _, _, gamma, limit, (i, j) = model.merges_[step - 1]
            _write_loss(ax, X[[i, j]], gamma, RED)
            event = tr(t"Merge {step}, by points {i} and {j}: γ = {gamma} ≤ max(a) = {limit}")
        state = clusters = count_of(labels)
        if step == len(model.merges_) and model.n_clusters_ > 1:
            least = L[labels[:, None] != labels].min()
            state = tr(t"{clusters}. Stop: no pair passes, the least γ is {least}")
        ax.set_title(f"{event}\n{state}")
        return tr(t"Numbered points with their links. {event}. {state}.")

    return Slider(figure, draw, step=Control(tr("merges made"), range(len(model.merges_) + 1), 0))


def _write_loss(ax: Axes, ends: Floats, loss: int, color: str) -> None:
    box = {"fc": "white", "ec": "none", "pad": 1}
    x, y = ends.mean(axis=0)
    ax.text(x, y, str(loss), color=color, ha="center", va="center", bbox=box)


def distance_slider(X: Floats, lengths: list[float], start: float) -> Slider:
    """Linking all pairs up to a distance, beside the lecture's rule."""
    model, tree = NeighborFunctionClustering("lecture").fit(X), linkage(X, "single")
    D = matrices(X).distances
    figure, (left, right) = new_figure(2, size=(9, 4), sharey=True)
    for ax in (left, right):
        window(X).frame(ax)
        ax.label_outer()
    draw_links(right, X, [*model.links_, *(merge.link for merge in model.merges_)])
    draw_clusters(right, X, model.labels_)
    clusters = count_of(model.labels_)
    right.set_title(tr(t"The lecture's rule: {clusters}"))

    def draw(length: float) -> str:
        labels = fcluster(tree, length, "distance")
        draw_links(left, X, np.argwhere(np.triu(length >= D, 1)), lw=0.5)
        draw_clusters(left, X, labels)
        clusters = count_of(labels)
        left.set_title(tr(t"Distance ≤ {length:g}: {clusters}"))
        titles = both_titles(left, right)
        return tr(t"A dense and a sparse cloud. {titles}")

    return Slider(figure, draw, length=Control(tr("longest link"), lengths, start))


def outlier_slider(X: Floats, height: float, positions: list[int], start: int) -> Slider:
    """The lecture's rule, as one more point moves away along the first axis."""
    figure, ax = new_figure(size=(9, 3.7))
    window(X, reach=[[max(positions), height]]).frame(ax)
    figure.legend(handles=_link_legend(), loc="outside lower center", ncols=2)

    def draw(position: int) -> str:
        points = np.vstack([X, [position, height]])
        model = NeighborFunctionClustering("lecture").fit(points)
        labels = _draw_after(ax, points, model, len(model.merges_))
        loss = model.link_losses_[model.links_[:, 1] == len(X)].min()
        outlier, clusters = len(X), count_of(labels)
        ax.set_title(finding := tr(t"The link of point {outlier} costs α = {loss}: {clusters}"))
        return tr(t"Numbered points with their links, and an outlier. {finding}.")

    return Slider(figure, draw, position=Control(tr("outlier's position"), positions, start))
