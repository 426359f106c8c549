"""Chapter 8: error rates with their uncertainty."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from nncourse import lab
from nncourse._support.labels import encode_labels
from nncourse._support.language import joined, tr
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import BLUE, GRAY, INK, RED, as_text, new_figure
from nncourse.figures.plane import wrapped
from nncourse.lab.headings import method_heading

MOST_NAMED = 30  # classes on the axes of a confusion matrix
MOST_COUNTED = 12  # classes for which its cells have room for numbers


def _error_axis(ax: Axes, label: str) -> None:
    ax.set(xlabel=label, xlim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1))


def _finish(figure: Figure, title: str, remark: str, alt: str) -> Picture:
    """The picture under its title, and under that any remark on what the test left out."""
    figure.suptitle(f"{title}\n{wrapped(remark, 80)}".strip())
    figure.set_figheight(figure.get_figheight() + 0.4 * bool(remark))
    return Picture.of(figure, joined(alt, remark))


def show_optimism(
    wrong: dict[str, np.ndarray], train: np.ndarray, held_out: np.ndarray, remark: str = ""
) -> Picture:
    """For each classifier, its error on the training rows, on all rows and on the held-out rows."""
    everyone = np.union1d(train, held_out)
    parts = {
        tr("training rows"): train,
        tr("all the data"): everyone,
        tr("held-out rows"): held_out,
    }
    figure, axes = new_figure(len(wrong), size=(9, 2.6), sharex=True, sharey=True, squeeze=False)
    findings = []
    for ax, (name, mistakes) in zip(axes[0], wrong.items()):
        mistakes = np.asarray(mistakes)
        errors = [mistakes[rows].mean() for rows in parts.values()]
        ax.barh(list(parts), errors, color=[GRAY, GRAY, BLUE], height=0.6)
        low, high = lab.interval(mistakes[held_out])
        ax.plot([low, high], [2, 2], "|-", color=INK, lw=1.2)
        for row, (error, end) in enumerate(zip(errors, [*errors[:2], high])):
            ax.annotate(f"{error:.1%}", (end, row), (4, 0), textcoords="offset points", va="center")
        ax.set_title(as_text(name))
        ax.margins(x=0.18)
        findings.append(tr(t"{name}: {errors[1]:.1%} on all the data, {errors[2]:.1%} held out."))
    for ax in axes[0]:
        _error_axis(ax, tr("error rate"))
    axes[0, 0].invert_yaxis()
    title = tr("Only the held-out rows are a fair test (the line is their 95% interval)")
    return _finish(figure, title, remark, joined(tr("Bars of error rates."), *findings))


def show_confusion(truth: ArrayLike, predicted: ArrayLike, remark: str = "") -> Picture:
    """How often each true class got each answer. The shade is the share of its row."""
    labels = np.concatenate([truth, predicted])
    classes, codes = encode_labels(labels, len(labels))
    c = len(classes)
    counts = np.zeros((c, c), int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = [wrapped(label, 26, 2 if c <= MOST_COUNTED else 1) for label in classes]
    names = names if c <= MOST_NAMED else []
    is_long = sum(map(len, names)) > 20
    figure, ax = new_figure(size=(7 + is_long, min(2.8 + 0.3 * c, 7) + 2 * is_long))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ax.set_xticks(range(len(names)), names, rotation=90 * is_long)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=tr("decision", "axis"), ylabel=tr("true class"))
    for (row, column), count in np.ndenumerate(counts) if c <= MOST_COUNTED else []:
        color = "white" if shares[row, column] > 0.6 else INK
        ax.text(column, row, str(count), ha="center", va="center", color=color)
    finding = tr(t"{counts.trace():,} of {counts.sum():,} held-out samples lie on the diagonal")
    return _finish(figure, finding, remark, tr(t"A confusion matrix. {finding}."))


def show_comparison(table: pd.DataFrame) -> Picture:
    """The held-out error and the search cost of each method in the result of `lab.compare`."""
    figure, (left, right) = new_figure(2, size=(9, 4.8), sharey=True, width_ratios=[3, 2])
    is_ours = table.index == table.attrs["design"]
    colors = np.where(is_ours, RED, BLUE)
    names = table.index.map(method_heading)
    left.hlines(names, table.low, table.high, colors=colors, lw=1.3)
    left.scatter(table.error, names, c=colors, zorder=3)
    _error_axis(left, tr("held-out error, with its 95% interval"))
    left.invert_yaxis()
    right.scatter(table.stored, names, s=70, fc="none", ec=INK, label=tr("samples stored"))
    right.scatter(table.distances, names, s=18, c=INK, label=tr("distances per query"))
    right.set(xscale="log", xlabel=tr("count", "axis"), xlim=(1, None))
    for ax in (left, right):
        ax.grid(axis="y", lw=0.3)
    frame = {"fc": "none", "ec": RED, "pad": 2}  # not every Chinese font has a bold face
    left.get_yticklabels()[is_ours.argmax()].set_bbox(frame)
    figure.legend(loc="outside lower right", ncols=2)
    ours, plain = table.loc[table.attrs["design"]], table.loc[table.attrs["baseline"]]
    finding = tr(
        t"Our design errs on {ours.error:.1%} with {ours.stored:,.0f} samples; "
        t"1-NN on {plain.error:.1%} with {plain.stored:,.0f}"
    )
    alt = tr(t"The error and the cost of {len(table)} methods. {finding}.")
    return _finish(figure, finding, table.attrs["remark"], alt)
