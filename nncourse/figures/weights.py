"""Chapter 4: how one query's vote is shared among its neighbors."""

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, as_text, class_style, new_figure
from nncourse.figures.neighbors import draw_neighborhood
from nncourse.figures.plane import Plane
from nncourse.fuzzy import weight_power
from nncourse.knn import KNNClassifier


def _shares(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)


def vote_slider(X: ArrayLike, y: ArrayLike, query: ArrayLike, k: int = 5) -> Slider:
    """A query among a few samples, and each voter's share under each weighting."""
    point = np.asarray(query, dtype=float)
    plane = Plane(X, y, reach=[point])
    model = KNNClassifier(len(plane.X)).fit(X, y)
    distances, neighbors = (part[0] for part in model.kneighbors([point]))
    plane.low, plane.high = point - 1.08 * distances[-1], point + 1.08 * distances[-1]
    figure, (left, right) = new_figure(2, size=(9, 4.2))
    plane.frame(left)
    plane.samples(left)
    plane.legend(figure)
    right.set(xlim=(0, 1.08 * distances[-1]), ylim=(0, 1.05))
    right.set(xlabel=tr("distance from the query"), ylabel=tr("share of the vote"))
    right.yaxis.set_major_formatter(PercentFormatter(1))

    def draw(weights: str, k: int) -> str:
        draw_neighborhood(left, plane, point, neighbors[:k])
        shares = _shares(voting.WEIGHTS[weights](distances[None, :k])[0])
        codes = plane.codes[neighbors[:k]]
        right.vlines(distances[:k], 0, shares, [class_style(code)["color"] for code in codes], lw=3)
        plane.points(right, np.column_stack([distances[:k], shares]), codes, s=70, clip_on=False)
        model.set_params(k=k, weights=weights)
        totals, winner = model.predict_proba([point]), model.predict([point])[0]
        tally = tr(", ", "clauses").join(
            tr(t"{share:.0%} for {label}") for share, label in zip(*totals, plane.classes)
        )
        finding = tr(t"{tally}, so {winner} wins")
        if voting.leaders(totals).sum() > 1:
            finding = tr(t"A tie, so {winner} wins by its nearer neighbor")
        left.set_title(tr(t"k = {k}, {weights} weights"))
        right.set_title(as_text(finding))
        return tr(
            t"A query and the shares of its voters, with k = {k}, {weights} weights: {finding}."
        )

    return Slider(
        figure,
        draw,
        weights=Control(tr("weights"), list(voting.WEIGHTS), "inverse"),
        k=Control(tr("neighbors k"), range(1, len(plane.X) + 1), k),
    )


def show_fuzzifier(distances: ArrayLike) -> Picture:
    """The share of the vote that each of the ascending distances gets, as m grows."""
    row = np.asarray(distances, dtype=float)[None]
    ms, ticks = 1 + np.geomspace(0.1, 100, 91), np.array([1.1, 1.25, 1.5, 2, 3, 5, 10, 30, 100])
    shares = np.vstack([_shares(voting.inverse_weights(row, weight_power(m))) for m in ms])
    figure, ax = new_figure(size=(7, 4.3))
    for number, (distance, share) in enumerate(zip(row[0], shares.T)):
        style = class_style(number + 2)  # the first two colors mean classes A and B
        label = tr(t"at {distance:g}")
        ax.plot(ms - 1, share, label=label, ms=5, markevery=(2 * number, 10), **style)
    ax.axhline(1 / row.size, color=GRAY, ls="--", lw=1, label="1/k")
    ax.set(
        xscale="log",
        xlabel=tr("fuzzifier m (m − 1 on a log scale)"),
        ylabel=tr("share of the vote"),
    )
    ax.set_xticks(ticks - 1, [f"{m:g}" for m in ticks])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    finding = tr("As m grows, the nearest neighbor hands its vote to the others")
    ax.set_title(finding)
    figure.legend(loc="outside lower center", ncols=6, title=tr("neighbor, by its distance"))
    return Picture.of(figure, tr(t"Each neighbor's share of the vote against m. {finding}."))
