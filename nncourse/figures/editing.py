"""Chapter 6: editing at work, and the theory of the hold-out method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from nncourse import bounds, editing
from nncourse._support.types import Integers, Labeled
from nncourse.datasets import moons_posterior
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    CROSS,
    FAINT,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    RED,
    SIZE,
    class_style,
    new_figure,
)
from nncourse.figures.subsets import Outcome, Scene, key
from nncourse.prototypes import Samples


class Step(NamedTuple):
    words: str
    outcome: Outcome
    dropped: Integers


def show_strays(train: Labeled, test: Labeled) -> Picture:
    """1-NN on all the moons, with the Bayes boundary and the samples on its wrong side."""
    scene = Scene(train, test)
    outcome = scene.outcome(scene.everyone)
    strays = (moons_posterior(scene.X) > 0.5) != scene.codes
    figure, ax = new_figure(size=SIZE)
    scene.frame(ax)
    scene.regions(ax, outcome.decisions)
    scene.samples(ax, ~strays, **FAINT)
    scene.samples(ax, strays, s=34)
    scene.contour(ax, moons_posterior(scene.grid), 0.5, colors=RED, linestyles="--", linewidths=2)
    scene.legend(figure, key("Bayes boundary", {"color": RED, "ls": "--"}))
    finding = f"{strays.sum()} strays (bold) break up the regions: test error {outcome.error:.1%}"
    ax.set_title(finding)
    return Picture.of(figure, f"The regions of 1-NN on {len(scene.X)} samples. {finding}.")


def holdout_slider(train: Labeled, test: Labeled) -> Slider:
    """The three stages of hold-out editing."""
    scene = Scene(train, test)
    reference, tested = editing.holdout_split(scene.codes)
    judges, final = scene.outcome(reference), scene.outcome(editing.holdout_edit(*train))
    dropped = np.setdiff1d(tested, final.rows)
    stages = {
        "1. reference": (judges, reference, [], f"The reference part: {len(reference)} samples"),
        "2. judge": (judges, tested, dropped, f"The test part: {len(dropped)} misclassified"),
        "3. keep": (final, final.rows, [], f"1-NN on the {len(final.rows)} survivors"),
    }
    figure, ax = new_figure(size=SIZE)
    scene.frame(ax)
    scene.legend(figure, key("misclassified", CROSS))

    def draw(stage: str) -> str:
        outcome, shown, crossed, words = stages[stage]
        scene.regions(ax, outcome.decisions)
        scene.samples(ax, shown)
        scene.mark(ax, crossed, CROSS)
        ax.set_title(words if len(crossed) else f"{words}, test error {outcome.error:.1%}")
        return f"A stage of hold-out editing. {ax.get_title('left')}."

    return Slider(figure, draw, stage=Control("stage", list(stages), "2. judge"))


def show_holdout_theory() -> Picture:
    """The posterior among the survivors, and the risk, against the posterior before editing."""
    eta = np.linspace(0, 1, 201)
    p = np.column_stack([eta, 1 - eta])
    figure, (left, right) = new_figure(2, size=(9, 3.9))
    left.plot(eta, eta, color=BLUE, ls=":", label="no editing")
    right.plot(eta, bounds.knn_risk(p), color=BLUE, ls=":")
    for k, color, dashes in [(1, ORANGE, "-"), (3, GREEN, "-.")]:
        vote = eta if k == 1 else eta**3 + 3 * eta**2 * (1 - eta)
        after = eta * vote / (1 - bounds.knn_risk(p, k))
        left.plot(eta, after, color=color, ls=dashes, label=f"edited with k = {k}")
        right.plot(eta, bounds.holdout_risk(p, k), color=color, ls=dashes)
    left.plot([0, 0.5, 0.5, 1], [0, 0, 1, 1], color=INK, ls="--", lw=1, label="Bayes rule")
    right.plot(eta, bounds.bayes_risk(p), color=INK, ls="--", lw=1)
    left.set(xlabel="posterior η", ylabel="chance of answering $ω_1$")
    right.set(xlabel="posterior η", ylabel="risk of 1-NN")
    left.set_title("Editing strengthens the local majority ...")
    right.set_title("... which brings the risk near the least possible")
    figure.legend(loc="outside lower center", ncols=4)
    return Picture.of(figure, "After editing, the answers and risk of 1-NN near the Bayes rule's.")


def show_holdout_trials(
    ratios: Sequence[int], errors: ArrayLike, levels: dict[str, float]
) -> Picture:
    """Errors, shape (ratios, trials), against the ratio of the two parts, with lines to compare."""
    errors = np.asarray(errors)
    margins = 2 * errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
    figure, ax = new_figure()
    ax.errorbar(ratios, errors.mean(axis=1), margins, lw=1.2, capsize=3, **class_style(0))
    for name, level in levels.items():
        ax.axhline(level, color=GRAY, ls="--", lw=1)
        beside = ax.get_yaxis_transform()
        ax.text(1.01, level, f"{name}: {level:.1%}", transform=beside, va="center")
    ax.set(xscale="log", xlabel="reference samples for each test sample", ylabel="error rate")
    ax.set_xticks(ratios, [f"{ratio:g}" for ratio in ratios])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    finding = "The error meets the formula once the reference part is large"
    ax.set_title(finding)
    return Picture.of(figure, f"Measured errors of hold-out editing. {finding}.")


def wilson_slider(train: Labeled, test: Labeled) -> Slider:
    """What Wilson's rule drops, as more neighbors vote."""
    scene, ks = Scene(train, test), [1, 3, 5, 9, 15, 25]
    steps = {}
    for k in ks:
        kept = editing.wilson_edit(*train, k)
        dropped = np.setdiff1d(scene.everyone, kept)
        steps[k] = Step(f"k = {k}: {len(dropped)} dropped", scene.outcome(kept), dropped)
    return _dropping_slider(scene, steps, Control("neighbors k", ks, 3), "Wilson editing")


def multi_edit_slider(train: Labeled, test: Labeled) -> Slider:
    """The passes of multi-edit."""
    scene = Scene(train, test)
    outcome = scene.outcome(scene.everyone)
    steps = {0: Step(f"Start: {len(scene.X)} samples", outcome, scene.everyone[:0])}
    for number, dropped in enumerate(editing.multi_edit_passes(Samples(*train)), start=1):
        if dropped.size:
            outcome = scene.outcome(np.setdiff1d(outcome.rows, dropped))
        words = f"Pass {number}: {len(dropped)} dropped, {len(outcome.rows)} left"
        steps[number] = Step(words, outcome, dropped)
    return _dropping_slider(scene, steps, Control("pass", list(steps), 1), "multi-edit")


def _dropping_slider(scene: Scene, steps: dict[int, Step], control: Control, name: str) -> Slider:
    figure, ax = new_figure(size=SIZE)
    scene.frame(ax)
    scene.legend(figure, key("dropped", CROSS))

    def draw(step: int) -> str:
        words, outcome, dropped = steps[step]
        scene.regions(ax, outcome.decisions)
        scene.samples(ax, outcome.rows, s=20)
        scene.samples(ax, dropped, **FAINT)
        scene.mark(ax, dropped, CROSS)
        ax.set_title(f"{words}, test error {outcome.error:.1%}")
        return f"The regions of 1-NN after {name}. {ax.get_title('left')}."

    return Slider(figure, draw, step=control)
