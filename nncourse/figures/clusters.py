"""Chapter 7: beyond the lecture's rule, and other methods beside it."""

from collections.abc import Callable

import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score

from nncourse._support.language import labeled, tr
from nncourse._support.types import Floats, Integers, Labeled
from nncourse.clustering import NeighborFunctionClustering
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.terrain import climb, survey
from nncourse.clustering.valleys import weigh_valleys
from nncourse.clustering.witnesses import hear_witnesses
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, ORANGE, RED, as_text, new_figure
from nncourse.figures.links import both_titles, count_of, draw_clusters, draw_links, window

Method = Callable[[Floats, int], Integers]  # from the points and the true cluster count to labels


def show_clusters(X: ArrayLike, model: NeighborFunctionClustering, title: str) -> Picture:
    """Two-feature points with the clusters and links of a model that was fitted to them."""
    plane = window(X)
    figure, ax = new_figure(size=(7, 4.4))
    plane.frame(ax)
    draw_links(ax, plane.X, [*model.links_, *(merge.link for merge in model.merges_)])
    draw_clusters(ax, plane.X, model.labels_)
    finding = labeled(title, count_of(model.labels_))
    ax.set_title(as_text(finding))
    return Picture.of(figure, tr(t"Points and links, colored by cluster. {finding}."))


def threshold_slider(X: Floats, thresholds: list[int], start: int) -> Slider:
    """The clusters that merging up to a loss t leaves, and their number against t."""
    models = {t: NeighborFunctionClustering(t).fit(X) for t in thresholds}
    figure, (left, right) = new_figure(2, size=(9, 3.7), width_ratios=[2, 1])
    window(X).frame(left)
    right.plot(thresholds, [model.n_clusters_ for model in models.values()], ".-", color=GRAY)
    right.set(xscale="log", yscale="log", xlabel=tr("threshold t"), ylabel=tr("number of clusters"))
    for axis, ticks in [(right.xaxis, [1, 3, 10, 30, 100]), (right.yaxis, [1, 2, 5, 10, 30, 100])]:
        axis.set_ticks(ticks, map(str, ticks))
    right.minorticks_off()
    right.set_title(tr("Look for a long flat stretch"))

    def draw(t: int) -> str:
        labels = models[t].labels_
        draw_links(left, X, [*models[t].links_, *(merge.link for merge in models[t].merges_)])
        draw_clusters(left, X, labels, size=16)
        right.plot(t, models[t].n_clusters_, "o", color=RED, ms=9)
        clusters = count_of(labels)
        left.set_title(finding := tr(t"t = {t}: {clusters}"))
        return tr(t"Clusters, and their number against the threshold. {finding}.")

    return Slider(figure, draw, t=Control(tr("threshold t"), thresholds, start))


def show_witnesses(X: Floats) -> Picture:
    """The cheap links that the witness rule keeps and drops, and the clusters that it finds."""
    t, links, kept = hear_witnesses(Ranks(X))
    pairs, labels = (
        np.column_stack([links.i, links.j]),
        NeighborFunctionClustering("witnesses").fit_predict(X),
    )
    figure, (left, right) = new_figure(2, size=(9, 3.7), sharey=True)
    for ax in (left, right):
        window(X).frame(ax)
        ax.label_outer()
    draw_links(left, X, pairs[kept], color=INK, lw=0.5)
    draw_links(left, X, pairs[~kept], color=ORANGE, lw=1.2, zorder=1)
    dropped, total, clusters = np.sum(~kept), len(kept), count_of(labels)
    left.set_title(tr(t"{dropped} of the {total} links with α ≤ {t} are dropped"))
    draw_clusters(right, X, labels, size=16)
    right.set_title(tr(t"The result: {clusters}"))
    marks = [Line2D([], [], color=INK, lw=0.5), Line2D([], [], color=ORANGE, lw=1.2)]
    names = [tr("kept", "link"), tr("too few witnesses")]
    figure.legend(marks, names, loc="outside lower center", ncols=2)
    return Picture.of(figure, both_titles(left, right))


def show_valley(X: Floats) -> Picture:
    """The default rule's hills, and its test of the deepest valley between two large ones."""
    terrain = survey(Ranks(X), np.ones(len(X)))
    uphill, heights = climb(terrain), terrain.heights
    hills = terrain.peaks(uphill)
    peaks = np.unique(hills)
    valley = max(weigh_valleys(terrain, hills), key=lambda test: test.depth - test.needed)

    figure, (left, right) = new_figure(2, size=(9, 3.9))
    window(X).frame(left)
    draw_links(left, X, np.column_stack([uphill.i, uphill.j]))
    draw_clusters(left, X, hills, size=14)
    left.plot(*X[peaks].T, "*", color=INK, mec="white", ms=13, zorder=4, label=tr("peak"))
    left.set_title(tr(t"The climbs end at {len(peaks)} peaks"))

    profile = np.column_stack([X[:, 0], heights])
    draw_clusters(right, profile, NeighborFunctionClustering().fit_predict(X), size=14)
    tops = profile[[valley.high_peak, valley.low_peak]]
    right.plot(*tops.T, "*", color=INK, mec="white", ms=13, zorder=4)
    right.plot(
        *profile[valley.saddle],
        "o",
        color=RED,
        mec="white",
        ms=9,
        zorder=4,
        label=tr("pass", "between hills"),
    )
    level = heights[valley.low_peak] - valley.needed
    right.axhline(level, color=INK, ls="--", lw=1, label=tr("a pass below this line parts them"))
    right.set(xlabel="$x_1$", ylabel=tr("height (log density)"))
    right.set_title(tr(t"The valley is {valley.depth:.2f} deep, and needs {valley.needed:.2f}"))
    figure.legend(loc="outside lower center", ncols=3)
    return Picture.of(figure, both_titles(left, right))


def show_comparison(sets: dict[str, Labeled], methods: dict[str, Method], title: str) -> Picture:
    """Each method on each set, with the adjusted Rand index under every panel."""
    size = (9, 0.7 + 1.65 * len(sets))
    figure, axes = new_figure(len(methods), len(sets), size=size, squeeze=False)
    words = []
    for row, (name, (X, y)) in zip(axes, sets.items()):
        row[0].set_ylabel(as_text(name))
        for ax, (method, cluster) in zip(row, methods.items()):
            labels = cluster(X, len(set(y)))
            score = f"{adjusted_rand_score(y, labels):z.2f}"
            draw_clusters(ax, X, labels, size=7)
            ax.set(xticks=[], yticks=[], xlabel=f"ARI {score}")
            ax.set_aspect("equal", adjustable="datalim")
            ax.spines[:].set_visible(True)
            words.append(tr(t"{name}, {method}: {score}"))
    for ax, method in zip(axes[0], methods):
        ax.set_title(as_text(method), size=10)
    figure.suptitle(as_text(title))
    scores = "; ".join(words)
    return Picture.of(figure, tr(t"{title}. Adjusted Rand indices: {scores}."))
