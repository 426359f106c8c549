"""Chapter 6: what 1-NN does with a subset of the samples, and what each subset costs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from nncourse._support.types import Floats, Integers, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import GRAY, as_text, class_style, new_figure
from nncourse.figures.plane import Plane
from nncourse.knn import KNNClassifier

EDITORS, CONDENSERS = ("hold-out", "Wilson", "multi-edit"), ("Hart", "Gates", "fast")


def key(label: str, style: dict[str, Any]) -> Line2D:
    """A legend entry for marks of this style."""
    return Line2D([], [], label=label, **style)


class Outcome(NamedTuple):
    """1-NN on some rows: its class numbers on the plane's grid, and its test error."""

    rows: Integers
    decisions: Integers
    error: float


class Scene(Plane):
    """Training samples in the plane, with a test set to judge their subsets by."""

    def __init__(self, train: Labeled, test: Labeled):
        super().__init__(*train, resolution=220)
        self.test, self.everyone = test, np.arange(len(self.X))

    def outcome(self, rows: Integers) -> Outcome:
        rows = np.sort(rows)
        model = KNNClassifier().fit(self.X[rows], self.codes[rows])
        error = np.mean(self.classes[model.predict(self.test[0])] != self.test[1])
        return Outcome(rows, model.predict(self.grid), float(error))

    def mark(self, ax: Axes, rows: Any, style: dict[str, Any]) -> None:
        ax.plot(*self.X[rows].T, **style)


def show_stores(train: Labeled, test: Labeled, stores: dict[str, Integers], title: str) -> Picture:
    """Side by side, the regions of 1-NN on each named list of rows."""
    scene, rows = Scene(train, test), (len(stores) + 1) // 2
    figure, axes = new_figure(2, rows, size=(9, 1.3 + 3.1 * rows), sharex=True, sharey=True)
    for ax, (name, store) in zip(axes.ravel(), stores.items()):
        outcome = scene.outcome(store)
        scene.frame(ax)
        scene.regions(ax, outcome.decisions)
        scene.samples(ax, store, s=18)
        ax.set_title(as_text(f"{name}: {len(store)} kept, test error {outcome.error:.1%}"), size=10)
        ax.label_outer()
    scene.legend(figure)
    figure.suptitle(as_text(title))
    return Picture.of(figure, f"The regions of 1-NN for: {', '.join(stores)}. {title}.")


def show_tradeoff(results: dict[str, Sequence[Floats]], bayes_error: float, title: str) -> Picture:
    """Mean test error against mean size. Each name has a (size, error) pair for every trial."""
    figure, ax = new_figure(size=(8, 4.8))
    for name, trials in results.items():
        sizes, errors = np.transpose(trials)
        point, margin = (sizes.mean(), errors.mean()), 2 * errors.std(ddof=1) / len(errors) ** 0.5
        edits, condenses = (any(word in name for word in words) for words in (EDITORS, CONDENSERS))
        ax.errorbar(*point, margin, lw=1, **class_style(edits + 2 * condenses))
        side, align = (-7, "right") if name.endswith(("Gates", "fast")) else (7, "left")
        beside = {"textcoords": "offset points", "ha": align, "va": "center", "size": 9}
        ax.annotate(as_text(name), point, (side, 0), **beside)
    line = ax.axhline(bayes_error, color=GRAY, ls="--", lw=1, label="Bayes error $P^*$")
    ticks = [5, 10, 20, 50, 100, 200, 400]
    ax.set(xscale="log", xlim=(2, 900), ylim=(bayes_error - 0.01, None))
    ax.set(xlabel="samples kept", ylabel="test error of 1-NN", title=as_text(title))
    ax.set_xticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    groups = ["neither", "editing", "condensing", "both"]
    keys = [key(name, class_style(number) | {"ls": ""}) for number, name in enumerate(groups)]
    figure.legend(handles=[*keys, line], loc="outside lower center", ncols=5)
    return Picture.of(figure, f"Test error against samples kept, for each method. {title}.")
