"""Chapter 4: maps of the memberships, and whether they can be read as probabilities."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    GRAY,
    INK,
    POSTERIOR_COLORS,
    as_text,
    class_style,
    new_figure,
    tint,
)
from nncourse.figures.plane import Names, Plane, mark_query
from nncourse.fuzzy import FuzzyKNNClassifier

M_VALUES = (1.01, 1.25, 1.5, 2, 3, 5, 10, 100)
K_INIT_VALUES = (1, 3, 5, 9, 15, 25, 51)
BINS = 10
FEWEST_DRAWN = 50  # a bin with fewer queries shows little but chance

Table = tuple[Floats, Floats, Integers]


def _add_scale(figure: Figure, axes: Axes | Sequence[Axes], plane: Plane) -> None:
    label = as_text(plane.classes[1])
    figure.colorbar(
        ScalarMappable(cmap=POSTERIOR_COLORS), ax=axes, label=tr(t"membership in {label}")
    )


def _survey(model: FuzzyKNNClassifier, plane: Plane, test: Labeled) -> tuple[Floats, float]:
    """The second class's membership at each grid point, and the test error."""
    return model.predict_proba(plane.grid)[:, 1], 1 - model.score(*test)


def _draw_map(ax: Axes, plane: Plane, memberships: Floats) -> None:
    plane.paint(ax, POSTERIOR_COLORS(memberships, bytes=True))
    plane.contour(ax, memberships, 0.5, linewidths=0.9)


def m_slider(train: Labeled, test: Labeled, k: int) -> Slider:
    """The memberships of two classes with crisp labels, from nearly 1-NN to nearly a plain vote."""
    plane = Plane(*train, resolution=170)
    surveys = {m: _survey(FuzzyKNNClassifier(k, m).fit(*train), plane, test) for m in M_VALUES}
    figure, ax = plane.figure(size=(7, 4.6), s=24, edgecolors="white", linewidths=0.6)
    _add_scale(figure, ax, plane)

    def draw(m: float) -> str:
        memberships, error = surveys[m]
        _draw_map(ax, plane, memberships)
        finding = tr(t"k = {k}, m = {m:g}: test error {error:.1%}")
        ax.set_title(finding)
        return tr(t"A map of memberships, pale where they are near one half. {finding}.")

    return Slider(figure, draw, m=Control(tr("fuzzifier m"), M_VALUES, 2))


def soft_label_slider(train: Labeled, test: Labeled, k: int) -> Slider:
    """The soft labels of two classes, beside the map that they give with m = 2."""
    plane = Plane(*train, resolution=130)
    Ks = [K for K in K_INIT_VALUES if len(plane.X) > K]
    models = {K or tr("crisp"): FuzzyKNNClassifier(k, k_init=K).fit(*train) for K in [None, *Ks]}
    surveys = {K: _survey(model, plane, test) for K, model in models.items()}
    figure, (left, right) = new_figure(2, size=(9, 3.5), sharey=True)
    for ax in (left, right):
        plane.frame(ax)
        ax.label_outer()
    plane.legend(figure)
    _add_scale(figure, [left, right], plane)

    def draw(K: int | str) -> str:
        for code in (0, 1):
            rows = plane.codes == code
            shades = POSTERIOR_COLORS(models[K].memberships_[rows, 1])
            plane.samples(left, rows, color=shades, s=30)
        memberships, error = surveys[K]
        _draw_map(right, plane, memberships)
        finding = tr(t"Their map: test error {error:.1%}")
        right.set_title(finding)
        if isinstance(K, str):
            left.set_title(tr("Crisp labels"))
            return tr(t"Crisp labels, as shades of the samples. {finding}.")
        left.set_title(tr(t"Soft labels from K = {K}"))
        return tr(t"Soft labels from K = {K}, as shades of the samples. {finding}.")

    return Slider(figure, draw, K=Control(tr("softening K"), list(models), min(9, Ks[-1])))


def show_classes(
    model: FuzzyKNNClassifier, X: ArrayLike, y: ArrayLike, query: ArrayLike, names: Names = None
) -> Picture:
    """Any number of classes: each point mixes their colors by its memberships."""
    plane = Plane(X, y, names, reach=[query])
    shades = [tint(class_style(code)["color"], 0.5) for code in range(len(plane.classes))]
    memberships = model.predict_proba(plane.grid)
    figure, ax = new_figure(size=(7, 3.8))
    plane.frame(ax)
    plane.paint(ax, (memberships @ shades).clip(0, 1))
    plane.boundary(ax, memberships.argmax(axis=1))
    plane.samples(ax)
    plane.legend(figure, mark_query(ax, query))
    own = model.predict_proba([query])[0]
    largest, label = own.max(), plane.classes[own.argmax()]
    finding = tr(t"The star has membership {largest:.2f} in {label}")
    ax.set_title(as_text(finding))
    return Picture.of(figure, tr(t"Class colors mixed by membership. {finding}."))


def reliability(memberships: Floats, is_member: np.ndarray) -> Table:
    """For each bin that holds queries: their mean membership, share of members, and number."""
    bins = np.minimum(memberships * BINS, BINS - 1).astype(int)
    counts = np.bincount(bins)
    said, found = (np.bincount(bins, values)[counts > 0] for values in (memberships, is_member))
    counts = counts[counts > 0]
    return said / counts, found / counts, counts


def reliability_slider(trials: Sequence[tuple[Labeled, Labeled]], k: int, k_init: int) -> Slider:
    """Reliability diagrams with crisp and soft labels, pooled over (train, test) pairs."""
    second = np.unique(trials[0][0][1])[1]
    is_member = np.concatenate([test[1] == second for _, test in trials])

    def tables(K: int | None) -> dict[float, Table]:
        fitted = [(FuzzyKNNClassifier(k, k_init=K).fit(*train), test[0]) for train, test in trials]
        pooled = (
            np.vstack([model.set_params(m=m).predict_proba(Q) for model, Q in fitted])
            for m in M_VALUES
        )
        return {m: reliability(shares[:, 1], is_member) for m, shares in zip(M_VALUES, pooled)}

    panels = {tr("Crisp labels"): tables(None), tr(t"Soft, K = {k_init}"): tables(k_init)}
    label = as_text(second)
    figure, axes = new_figure(2, size=(8.4, 4.3), sharey=True)
    for ax in axes:
        ax.plot([0, 1], [0, 1], color=GRAY, ls="--", lw=1)
        ax.set(xlim=(-0.06, 1.06), ylim=(-0.06, 1.06), aspect="equal")
        ax.set_xlabel(tr(t"membership in {label}"))
    axes[0].set_ylabel(tr(t"share that really is {label}"))

    def draw(m: float) -> str:
        for ax, (name, table) in zip(axes, panels.items()):
            said, found, counts = table[m]
            drawn = np.where(counts >= FEWEST_DRAWN, found, np.nan)
            ax.plot(said, drawn, color=INK, lw=1)
            ax.scatter(said, drawn, 8 + 600 * counts / counts.sum(), BLUE, zorder=3)
            gap = np.average(np.abs(said - found), weights=counts)
            ax.set_title(tr(t"{name}, m = {m:g}: mean gap {gap:.3f}"))
        findings = tr(". ", "sentences").join(ax.get_title("left") for ax in axes)
        return tr(t"Reliability diagrams. {findings}.")

    return Slider(figure, draw, m=Control(tr("fuzzifier m"), M_VALUES, 2))
