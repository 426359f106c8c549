"""Chapter 3: what k does, and decisions from the share of the vote."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.language import tr
from nncourse._support.types import Floats, Labeled
from nncourse.figures._kit import style
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, SIZE, as_text, class_style, new_figure
from nncourse.figures.plane import Names, Plane
from nncourse.knn import KNNClassifier
from nncourse.search.index import NeighborIndex

K_VALUES = (1, 3, 5, 7, 9, 15, 25, 35, 51, 75, 101, 151)


def _decisions_by_k(plane: Plane, queries: Floats, ks: list[int]) -> dict[int, np.ndarray]:
    """The class numbers that k-NN gives the queries, for each k, from one search."""
    index, parts = NeighborIndex(plane.X), []
    for block in np.array_split(queries, 1 + len(queries) // 4000):
        classes = plane.codes[index.neighbors(block, max(ks))]
        winners = voting.winners_for_each_k(classes, len(plane.classes), ks)
        parts.append(np.array(list(winners), np.min_scalar_type(len(plane.classes))))
    return dict(zip(ks, np.hstack(parts)))


def k_slider(train: Labeled, test: Labeled, names: Names = None) -> Slider:
    """The decision regions, and the training and test errors, as k grows."""
    plane = Plane(*train, names)
    ks = [k for k in K_VALUES if k <= len(plane.X)]
    regions, own, new = (_decisions_by_k(plane, Q, ks) for Q in (plane.grid, plane.X, test[0]))
    figure, ax = plane.figure(size=SIZE)

    def draw(k: int) -> str:
        plane.regions(ax, regions[k])
        seen, unseen = np.mean(own[k] != plane.codes), np.mean(plane.classes[new[k]] != test[1])
        finding = tr(t"k = {k}: training error {seen:.1%}, test error {unseen:.1%}")
        ax.set_title(finding)
        return tr(t"The decision regions of k-NN. {finding}.")

    return Slider(figure, draw, k=Control(tr("neighbors k"), ks, 1))


def show_error_curves(
    ks: ArrayLike, curves: dict[str, ArrayLike], title: str, bayes_error: float | None = None
) -> Picture:
    """Error rates against k, on a logarithmic axis."""
    ks = np.asarray(ks)
    figure, ax = new_figure()
    for number, (label, errors) in enumerate(curves.items()):
        marks = class_style(number) | {"ms": 5, "markevery": 0.06}
        ax.plot(ks, errors, label=as_text(label), lw=1.4, **marks)
    if bayes_error is not None:
        ax.axhline(bayes_error, color=INK, ls="--", lw=1, label=tr("Bayes error $P^*$"))
    ticks = [k for k in (1, 3, 5, 9, 15, 25, 51, 101) if k <= ks.max()]
    ax.set(xscale="log", xlabel=tr("neighbors k"), ylabel=tr("error rate"), ylim=(0, None))
    ax.set_xticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(as_text(title))
    figure.legend(loc="outside lower center", ncols=4)
    labels = tr(", ", "list").join(curves)
    return Picture.of(figure, tr(t"Error against k: {labels}. {title}."))


def show_posteriors(plane: Plane, maps: dict[str, Floats], title: str) -> Picture:
    """Estimates of the second class's posterior over the plane's grid, side by side."""
    figure, axes = new_figure(len(maps), size=(9, 3), sharey=True)
    for ax, (label, posterior) in zip(axes, maps.items()):
        plane.frame(ax)
        image = plane.paint(ax, posterior, cmap=style.POSTERIOR_COLORS, vmin=0, vmax=1)
        ax.set_title(as_text(label))
        ax.label_outer()
    figure.colorbar(image, ax=axes, label=f"P({as_text(plane.classes[1])} | x)")
    figure.suptitle(as_text(title))
    labels = tr(", ", "list").join(maps)
    return Picture.of(figure, tr(t"Maps of the posterior: {labels}. {title}."))


def risk_slider(train: Labeled, test: Labeled, k: int) -> Slider:
    """Minimum-risk regions for two classes, as missing the second gets dearer."""
    plane, model = Plane(*train), KNNClassifier(k).fit(*train)
    first, second = plane.classes
    shares = model.predict_proba(plane.grid)
    figure, ax = new_figure(size=SIZE)
    plane.frame(ax)
    plane.samples(ax)
    plane.boundary(ax, shares.argmax(axis=1), colors=GRAY, linestyles="--", linewidths=1)
    plane.legend(figure, Line2D([], [], color=GRAY, ls="--", lw=1, label=tr("plain vote")))
    classes = plane.codes[model.index_.neighbors(plane.grid, k)]
    losses = {cost: np.array([[0, cost], [1, 0]]) for cost in [0.1, 0.2, 0.5, 1, 2, 5, 10, 20]}
    answers = {cost: model.predict_min_risk(test[0], loss) for cost, loss in losses.items()}

    def draw(cost: float) -> str:
        plane.regions(ax, voting.least_risk(shares, classes, losses[cost]))
        wrong = answers[cost] != test[1]
        missed, alarms = wrong[test[1] == second].mean(), wrong[test[1] == first].mean()
        finding = tr(
            t"A miss costs {cost:g}: {missed:.1%} of {second} missed, "
            t"false alarms on {alarms:.1%} of {first}"
        )
        ax.set_title(as_text(finding))
        return tr(t"Minimum-risk regions. {finding}.")

    return Slider(figure, draw, cost=Control(tr("cost of a miss"), list(losses), 5))


def reject_slider(train: Labeled, test: Labeled, k: int) -> Slider:
    """The band in which k-NN declines to answer, as it asks for more votes."""
    plane, model = Plane(*train), KNNClassifier(k).fit(*train)

    def poll(queries: ArrayLike) -> tuple[np.ndarray, Floats]:
        shares = model.predict_proba(queries)
        return shares.argmax(axis=1), np.rint(k * shares.max(axis=1))

    (decisions, top_votes), (answers, test_votes) = poll(plane.grid), poll(test[0])
    wrong = plane.classes[answers] != test[1]
    figure, ax = new_figure(size=SIZE)
    plane.frame(ax)
    plane.samples(ax)
    plane.legend(figure, Patch(fc="white", ec=INK, label=tr("rejected")))

    def draw(needed: int) -> str:
        plane.regions(ax, np.where(top_votes >= needed, decisions, -1))
        accepted = test_votes >= needed
        out, error = 1 - accepted.mean(), np.sum(wrong & accepted) / max(accepted.sum(), 1)
        finding = tr(
            t"{needed} of {k} votes needed: {out:.1%} rejected, {error:.1%} of the rest wrong"
        )
        ax.set_title(finding)
        return tr(t"Decision regions with a white band of rejected points. {finding}.")

    return Slider(
        figure, draw, needed=Control(tr("votes needed"), range(k // 2 + 1, k + 1), k - k // 5)
    )


def show_spreads(X: ArrayLike, names: list[str]) -> Picture:
    """The standard deviation of each feature."""
    spreads = np.asarray(X).std(axis=0)
    order = spreads.argsort()
    figure, ax = new_figure()
    ax.plot(spreads[order], range(len(order)), "o", color=style.BLUE)
    ax.plot(spreads.max(), len(order) - 1, "D", color=style.ORANGE, ms=8)
    ax.set_yticks(range(len(order)), [as_text(names[column]) for column in order])
    ax.set(xscale="log", xlabel=tr("standard deviation, in the feature's own unit"))
    ax.grid(axis="y", lw=0.4)
    name, share = names[order[-1]], spreads.max() ** 2 / (spreads**2).sum()
    finding = tr(t"{name} holds {share:.1%} of the variance")
    ax.set_title(as_text(finding))
    return Picture.of(figure, tr(t"The spread of each feature: {finding}."))


def show_concentration(distances: dict[int, Floats]) -> Picture:
    """For each number of features, the distances from one query, relative to their mean."""
    figure, axes = new_figure(len(distances), size=(9, 2.8), sharex=True)
    for ax, (d, values) in zip(axes, distances.items()):
        ax.hist(values / values.mean(), bins=np.linspace(0, 2.2, 67), color=style.BLUE)
        ax.set(xlabel=tr("distance / mean distance"), yticks=[])
        ratio = values.min() / values.max()
        ax.set_title(tr(t"d = {d}\nnearest / farthest = {ratio:.2f}"), size=10)
    axes[0].set_ylabel(tr("number of samples"))
    figure.suptitle(tr("With many independent features, every sample is about equally far away"))
    return Picture.of(figure, tr("Histograms of distances, which narrow to a spike as d grows."))
