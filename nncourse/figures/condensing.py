"""Chapter 6: step-throughs of condensing, drawn from the steps that the algorithms report."""

import numpy as np

from nncourse import condensing
from nncourse._support.language import tr
from nncourse._support.types import Labeled
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import BOLD, CROSS, FAINT, INK, RED, RING
from nncourse.figures.subsets import Scene, key
from nncourse.prototypes import Samples


def hart_slider(train: Labeled, test: Labeled) -> Slider:
    """Hart's store, one addition at a time."""
    passes = list(condensing.hart_passes(Samples(*train)))
    order = np.concatenate(passes)
    numbers = np.repeat(range(len(passes)), [len(added) for added in passes])
    steps = [
        (tr(t"Pass {numbers[n]} meets row {order[n]}"), order[:n], order[n : n + 1])
        for n in range(1, len(order))
    ]
    steps.append((tr(t"Pass {len(passes)} adds nothing"), order, order[:0]))
    return _store_slider(Scene(train, test), steps, tr("added next"), start=6)


def gates_slider(train: Labeled, test: Labeled) -> Slider:
    """Hart's store, one removal at a time."""
    store, steps = condensing.hart_condense(*train), []
    for row in condensing.gates_removals(Samples(*train), store):
        steps.append((tr(t"Row {row} can be spared"), store, np.array([row])))
        store = store[store != row]
    steps.append((tr("No more can be spared"), store, store[:0]))
    return _store_slider(Scene(train, test), steps, tr("removed next"), start=1)


def fast_slider(train: Labeled, test: Labeled) -> Slider:
    """Angiulli's rule, one round at a time."""
    rounds = list(condensing.fast_rounds(Samples(*train)))
    steps = [
        (tr(t"Round {n} adds {len(added)}"), np.concatenate(rounds[:n]), added)
        for n, added in enumerate([*rounds[1:], rounds[0][:0]], start=1)
    ]
    return _store_slider(Scene(train, test), steps, tr("added next"), start=2, links=True)


def _store_slider(
    scene: Scene, steps: list[tuple], ring_means: str, start: int, links: bool = False
) -> Slider:
    """Each step has a sentence, the store, and the rows that are added or removed next."""
    samples = Samples(scene.X, scene.codes)
    small_cross = CROSS | {"ms": 4, "mew": 0.9, "zorder": 3}
    hollow = {"marker": "o", "ms": 8, "color": INK, "mfc": "white", "ls": ""}
    figure, ax = scene.panel(
        key(tr("in the store"), hollow),
        key(tr("misclassified"), small_cross),
        key(ring_means, RING),
    )
    scene.samples(ax, **FAINT)

    def draw(step: int) -> str:
        next_move, store, ringed = steps[step - 1]
        owners = samples.nearest(scene.everyone, np.sort(store))[1][:, 0]
        wrong = scene.codes[owners] != scene.codes
        scene.judge(ax, store)
        scene.samples(ax, store, **BOLD)
        scene.mark(ax, wrong, small_cross)
        scene.mark(ax, ringed, RING)
        for row in ringed if links else []:
            scene.mark(ax, [owners[row], row], {"color": RED, "lw": 1.2})
        finding = tr(t"{len(store)} in the store, {wrong.sum()} misclassified. {next_move}")
        ax.set_title(finding)
        return tr(t"The regions of 1-NN on the store. {finding}.")

    control = Control(tr("step"), range(1, len(steps) + 1), min(start, len(steps)))
    return Slider(figure, draw, step=control)
