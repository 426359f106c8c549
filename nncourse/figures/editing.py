"""Chapter 6: editing at work, and the theory of the hold-out method."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from nncourse import bounds, editing
from nncourse._support.language import labeled, mark, tr
from nncourse._support.types import Labeled
from nncourse.datasets import moons_posterior
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import CROSS, FAINT, GRAY, INK, RED, class_style, new_figure
from nncourse.figures.subsets import Scene, key
from nncourse.prototypes import Samples
from nncourse.simulation import mean_and_margin


def show_strays(train: Labeled, test: Labeled) -> Picture:
    """1-NN on all the moons, with the Bayes boundary and the samples on its wrong side."""
    scene = Scene(train, test)
    strays = (moons_posterior(scene.X) > 0.5) != scene.codes
    figure, ax = scene.panel(key(tr("Bayes boundary"), {"color": RED, "ls": "--"}))
    error = scene.judge(ax, scene.everyone)
    scene.samples(ax, ~strays, **FAINT)
    scene.samples(ax, strays, s=34)
    scene.contour(ax, moons_posterior(scene.grid), 0.5, colors=RED, linestyles="--", linewidths=2)
    finding = tr(t"{strays.sum()} strays (bold) break up the regions: test error {error:.1%}")
    ax.set_title(finding)
    return Picture.of(figure, tr(t"The regions of 1-NN on {len(scene.X)} samples. {finding}."))


def holdout_slider(train: Labeled, test: Labeled) -> Slider:
    """The three stages of hold-out editing."""
    scene = Scene(train, test)
    reference, tested = editing.holdout_split(scene.codes)
    kept = editing.holdout_edit(*train)
    dropped = np.setdiff1d(tested, kept)
    stages = {  # the rows of the regions, those shown, and those crossed
        mark("1. reference"): (reference, reference, kept[:0]),
        mark("2. judge"): (reference, tested, dropped),
        mark("3. keep"): (kept, kept, kept[:0]),
    }
    figure, ax = scene.panel(key(tr("misclassified"), CROSS))

    def draw(stage: str) -> str:
        judges, shown, crossed = stages[stage]
        error = scene.judge(ax, judges)
        scene.samples(ax, shown)
        scene.mark(ax, crossed, CROSS)
        titles = [
            tr(t"The reference part: {len(reference)} samples, test error {error:.1%}"),
            tr(t"The test part: {len(dropped)} misclassified"),
            tr(t"1-NN on the {len(kept)} survivors, test error {error:.1%}"),
        ]
        finding = dict(zip(stages, titles))[stage]
        ax.set_title(finding)
        return tr(t"A stage of hold-out editing. {finding}.")

    return Slider(figure, draw, stage=Control(tr("stage"), list(stages), "2. judge"))


def show_holdout_theory() -> Picture:
    """The posterior among the survivors, and the risk, against the posterior before editing."""
    eta = np.linspace(0, 1, 201)
    p = np.column_stack([eta, 1 - eta])
    figure, (left, right) = new_figure(2, size=(9, 3.9))
    left.plot(eta, eta, color="C0", ls=":", label=tr("no editing"))
    right.plot(eta, bounds.knn_risk(p), color="C0", ls=":")
    for k, color, dashes in [(1, "C1", "-"), (3, "C2", "-.")]:
        vote = eta if k == 1 else eta**3 + 3 * eta**2 * (1 - eta)
        after = eta * vote / (1 - bounds.knn_risk(p, k))
        left.plot(eta, after, color=color, ls=dashes, label=tr(t"edited with k = {k}"))
        right.plot(eta, bounds.holdout_risk(p, k), color=color, ls=dashes)
    left.plot([0, 0.5, 0.5, 1], [0, 0, 1, 1], color=INK, ls="--", lw=1, label=tr("Bayes rule"))
    right.plot(eta, bounds.bayes_risk(p), color=INK, ls="--", lw=1)
    left.set(xlabel=tr("posterior η"), ylabel=tr("chance of answering $ω_1$"))
    right.set(xlabel=tr("posterior η"), ylabel=tr("risk of 1-NN"))
    left.set_title(tr("Editing strengthens the local majority ..."))
    right.set_title(tr("... which brings the risk near the least possible"))
    figure.legend(loc="outside lower center", ncols=4)
    alt = tr("After editing, the answers and risk of 1-NN near the Bayes rule's.")
    return Picture.of(figure, alt)


def show_holdout_trials(
    ratios: Sequence[int], errors: ArrayLike, levels: dict[str, float]
) -> Picture:
    """Errors, shape (ratios, trials), against the ratio of the two parts, with lines to compare."""
    figure, ax = new_figure()
    ax.errorbar(ratios, *mean_and_margin(errors, axis=1), lw=1.2, capsize=3, **class_style(0))
    for name, level in levels.items():
        ax.axhline(level, color=GRAY, ls="--", lw=1)
        beside = ax.get_yaxis_transform()
        ax.text(1.01, level, labeled(name, f"{level:.1%}"), transform=beside, va="center")
    ax.set(
        xscale="log", xlabel=tr("reference samples for each test sample"), ylabel=tr("error rate")
    )
    ax.set_xticks(ratios, [f"{ratio:g}" for ratio in ratios])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    finding = tr("The error meets the formula once the reference part is large")
    ax.set_title(finding)
    return Picture.of(figure, tr(t"Measured errors of hold-out editing. {finding}."))


def wilson_slider(train: Labeled, test: Labeled) -> Slider:
    """What Wilson's rule drops, as more neighbors vote."""
    scene = Scene(train, test)
    steps = {k: (scene.everyone, editing.wilson_edit(*train, k)) for k in (1, 3, 5, 9, 15, 25)}

    def title(k: int, dropped: int, left: int, error: float) -> str:
        return tr(t"k = {k}: {dropped} dropped, test error {error:.1%}")

    return _dropping_slider(scene, steps, Control(tr("neighbors k"), list(steps), 3), title)


def multi_edit_slider(train: Labeled, test: Labeled) -> Slider:
    """The passes of multi-edit."""
    scene, passes = Scene(train, test), editing.multi_edit_passes(Samples(*train))
    left = accumulate(passes, np.setdiff1d, initial=scene.everyone)
    steps = dict(enumerate(pairwise([scene.everyone, *left])))

    def title(number: int, dropped: int, left: int, error: float) -> str:
        return tr(t"Pass {number}: {dropped} dropped, {left} left, test error {error:.1%}")

    return _dropping_slider(scene, steps, Control(tr("pass"), list(steps), 1), title)


def _dropping_slider(
    scene: Scene,
    steps: dict[int, tuple],
    control: Control,
    title: Callable[[int, int, int, float], str],
) -> Slider:
    """Each step has the rows before it and the rows after it."""
    figure, ax = scene.panel(key(tr("dropped"), CROSS))

    def draw(step: int) -> str:
        kept, dropped = steps[step][1], np.setdiff1d(*steps[step])
        error = scene.judge(ax, kept)
        scene.samples(ax, kept, s=20)
        scene.samples(ax, dropped, **FAINT)
        scene.mark(ax, dropped, CROSS)
        finding = title(step, len(dropped), len(kept), error)
        ax.set_title(finding)
        return tr(t"The regions of 1-NN after editing. {finding}.")

    return Slider(figure, draw, step=control)
