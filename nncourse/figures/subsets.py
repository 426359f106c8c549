"""Chapter 6: what 1-NN does with a subset of the samples, and what each subset costs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import GRAY, SIZE, as_text, class_style, new_figure
from nncourse.figures.plane import Plane
from nncourse.knn import KNNClassifier
from nncourse.simulation import mean_and_margin


def key(label: str, style: dict[str, Any]) -> Line2D:
    """A legend entry for marks of this style."""
    return Line2D([], [], label=label, **style)


class Scene(Plane):
    """Training samples in the plane, with a test set to judge their subsets by."""

    def __init__(self, train: Labeled, test: Labeled):
        super().__init__(*train, resolution=220)
        self.test, self.everyone = test, np.arange(len(self.X))

    def panel(self, *keys: Line2D) -> tuple[Figure, Axes]:
        figure, ax = new_figure(size=SIZE)
        self.frame(ax)
        self.legend(figure, *keys)
        return figure, ax

    def judge(self, ax: Axes, rows: Integers) -> float:
        """Draw the regions of 1-NN on these rows, and return its test error."""
        model = KNNClassifier().fit(self.X[np.sort(rows)], self.codes[np.sort(rows)])
        self.regions(ax, model.predict(self.grid))
        return np.mean(self.classes[model.predict(self.test[0])] != self.test[1])

    def mark(self, ax: Axes, rows: Any, style: dict[str, Any]) -> None:
        ax.plot(*self.X[rows].T, **style)


def show_stores(train: Labeled, test: Labeled, stores: dict[str, Integers], title: str) -> Picture:
    """Side by side, the regions of 1-NN on each named list of rows."""
    scene, rows = Scene(train, test), (len(stores) + 1) // 2
    figure, axes = new_figure(2, rows, size=(9, 1.3 + 3.1 * rows), sharex=True, sharey=True)
    for ax, (name, store) in zip(axes.ravel(), stores.items()):
        scene.frame(ax)
        error = scene.judge(ax, store)
        scene.samples(ax, store, s=18)
        ax.set_title(as_text(tr(t"{name}: {len(store)} kept, test error {error:.1%}")), size=10)
        ax.label_outer()
    scene.legend(figure)
    figure.suptitle(as_text(title))
    labels = tr(", ", "list").join(stores)
    return Picture.of(figure, tr(t"The regions of 1-NN for: {labels}. {title}."))


def show_tradeoff(results: dict[str, Sequence[Floats]], bayes_error: float, title: str) -> Picture:
    """Mean test error against mean size, from each name's (size, error) pairs.

    The marks tell what a method gains on the first one.
    """
    figure, ax = new_figure(size=(8, 4.8))
    means, margins = np.stack([mean_and_margin(trials) for trials in results.values()], axis=1)
    sizes, errors = means.T
    for name, size, error, margin in zip(results, sizes, errors, margins[:, 1]):
        gains = int(error < errors[0]) + 2 * int(size < sizes[0] / 3)
        ax.errorbar(size, error, margin, lw=1, **class_style(gains))
        crowded = ((size < sizes) & (sizes < 1.5 * size) & (abs(errors - error) < 0.007)).any()
        side, align = (-7, "right") if crowded else (7, "left")
        beside = {"textcoords": "offset points", "ha": align, "va": "center", "size": 9}
        ax.annotate(as_text(name), (size, error), (side, 0), **beside)
    line = ax.axhline(bayes_error, color=GRAY, ls="--", lw=1, label=tr("Bayes error $P^*$"))
    ticks = [5, 10, 20, 50, 100, 200, 400]
    ax.set(xscale="log", xlim=(2, 900), ylim=(bayes_error - 0.01, None))
    ax.set(xlabel=tr("samples kept"), ylabel=tr("test error of 1-NN"), title=as_text(title))
    ax.set_xticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    groups = [tr("neither", "gain"), tr("fewer errors"), tr("under 1/3 kept"), tr("both", "gain")]
    keys = [key(name, class_style(number) | {"ls": ""}) for number, name in enumerate(groups)]
    figure.legend(handles=[*keys, line], loc="outside lower center", ncols=5)
    return Picture.of(figure, tr(t"Test error against samples kept, for each method. {title}."))
