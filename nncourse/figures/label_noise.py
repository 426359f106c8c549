"""Chapter 4: voting rules compared trial by trial, as more training labels are wrong."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MultipleLocator, PercentFormatter

from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import GRAY, INK, as_text, class_style, new_figure
from nncourse.simulation import K_VALUES, NOISE_LEVELS, Study, paired


def show_pairs(errors: Mapping[str, Floats]) -> Picture:
    """Two rules' errors in each trial, joined by a line."""
    (first, a), (second, b) = errors.items()
    trials = np.arange(1, len(a) + 1)
    figure, ax = new_figure(size=(7, 3.8))
    ax.vlines(trials, a, b, color=GRAY, lw=1)
    ax.plot(trials, a, "o", color=INK, label=as_text(first))
    ax.plot(trials, b, ls="", label=as_text(second), **class_style(1))
    ax.set(xlabel=tr("trial"), ylabel=tr("test error"), xticks=trials[4::5])
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.yaxis.set_major_locator(MultipleLocator(0.02))
    wins, losses = np.sum(a < b), np.sum(b < a)
    finding = tr(t"{first} wins {wins} of {len(a)} trials, and {second} wins {losses}")
    ax.set_title(as_text(finding))
    figure.legend(loc="outside lower center", ncols=2)
    return Picture.of(figure, tr(t"The test errors of {first} and {second} by trial. {finding}."))


def _panels(study: Study) -> tuple[Figure, dict[str, Axes]]:
    figure, grid = new_figure(len(study.test), size=(9, 4.4), sharey=True, squeeze=False)
    for ax in grid[0]:
        ax.axhline(0, color=INK, lw=1)
        ax.set(xlabel=tr("wrong training labels"), xticks=NOISE_LEVELS, xlim=(-0.03, 0.33))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    baseline = as_text(study.names[0])
    grid[0, 0].set_ylabel(tr(t"error minus that of {baseline} (points)"))
    marks = [Line2D([], [], **class_style(1 + number)) for number in range(len(study.names) - 1)]
    figure.legend(marks, map(as_text, study.names[1:]), loc="outside lower center", ncols=4)
    return figure, dict(zip(study.test, grid[0]))


def _draw_excess(ax: Axes, errors: Floats, title: str, baseline: str) -> str:
    means, margins = (100 * part.T for part in paired(errors))
    for number, (mean, margin) in enumerate(zip(means, margins)):
        noise = np.add(NOISE_LEVELS, 0.005 * (number - (len(means) - 1) / 2))  # bars side by side
        style = class_style(1 + number)
        ax.plot(noise, mean, ms=5, lw=1.2, **style)
        ax.vlines(noise, mean - margin, mean + margin, color=style["color"], lw=1.5)
    low, high = errors[[0, -1], :, 0].mean(axis=1)
    ax.set_title(as_text(tr(t"{title}: {baseline} errs {low:.1%} to {high:.1%}")))
    return ax.get_title("left")


def k_slider(study: Study) -> Slider:
    """Each rule's excess error over the baseline, when all use the same k."""
    figure, axes = _panels(study)
    for source, ax in axes.items():
        mean, margin = paired(study.test[source].swapaxes(2, 3))
        ax.update_datalim([[0, 100 * (mean - margin).min()], [0, 100 * (mean + margin).max()]])

    def draw(k: int) -> str:
        column, baseline = K_VALUES.index(k), study.names[0]
        findings = tr(". ", "sentences").join(
            _draw_excess(ax, study.test[source][..., column], tr(t"{source}, k = {k}"), baseline)
            for source, ax in axes.items()
        )
        return tr(t"Differences in error against label noise, with error bars. {findings}.")

    return Slider(figure, draw, k=Control(tr("neighbors k"), K_VALUES, 15))


def show_tuned(study: Study, title: str) -> Picture:
    """Each rule's excess error over the baseline, when each chooses its own k."""
    figure, axes = _panels(study)
    for source, ax in axes.items():
        _draw_excess(ax, study.tuned(source), source, study.names[0])
    figure.suptitle(as_text(title))
    return Picture.of(figure, tr(t"Differences in error against label noise, k tuned. {title}."))
