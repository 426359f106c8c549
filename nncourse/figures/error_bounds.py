"""Chapter 2: the bounds as curves, and measured errors that settle between them."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from nncourse import bounds
from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.distributions import Distribution, Gaussians
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    RED,
    as_text,
    class_style,
    new_figure,
    tint,
)
from nncourse.simulation import measure_error

SIZES = (10, 30, 100, 300, 1000, 3000)
BETWEEN: dict[str, Any] = {"color": tint(GREEN, 0.18), "lw": 0, "zorder": 0}
LIMIT: dict[str, Any] = {"color": INK, "lw": 1, "ls": "--"}


def _random_problems(c: int, count: int = 300) -> tuple[Floats, Floats]:
    """P* and P of problems with two zones, whose widths and posteriors are random."""
    rng = np.random.default_rng(c)
    scores = rng.random((2 * count, c)) ** (c ** rng.uniform(-1, 2, (2 * count, 1)))
    posteriors = scores / scores.sum(axis=1, keepdims=True)
    widths = rng.dirichlet([1, 1], count)
    risks = np.array([bounds.bayes_risk(posteriors), bounds.knn_risk(posteriors)])
    bayes_errors, nn_errors = np.sum(risks.reshape(2, count, 2) * widths, axis=2)
    return bayes_errors, nn_errors


def region_slider() -> Slider:
    """All possible pairs of P* and P, with random problems among them, as c varies."""
    figure, ax = new_figure(size=(7, 4.8))
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel=tr("Bayes error $P^*$"), ylabel=tr("1-NN error $P$"))
    dots = {"marker": ".", "ls": "", "color": INK, "ms": 3}
    ax.plot([], [], color=RED, label=tr("upper bound"))
    ax.plot([], [], color=BLUE, ls="--", label=tr("lower bound"))
    ax.plot([0, 0.5], [0, 1], color=GRAY, lw=1, ls=":", label=tr("twice $P^*$"))
    ax.plot([], [], label=tr("random problems"), **dots)
    figure.legend(loc="outside lower center", ncols=4)

    def draw(c: int) -> str:
        lower, upper = bounds.cover_hart(np.linspace(0, (c - 1) / c, 101), c)
        ax.fill_between(lower, lower, upper, **BETWEEN)
        ax.plot(lower, upper, color=RED)
        ax.plot(lower, lower, color=BLUE, ls="--")
        ax.plot(*_random_problems(c), **dots)
        most = bounds.cover_hart(0.1, c)[1]
        finding = tr(t"c = {c}: if P* = 0.1, then 0.1 ≤ P ≤ {most:.3f}")
        ax.set_title(finding)
        return tr(t"Random problems lie in the region between the bounds. {finding}.")

    return Slider(figure, draw, c=Control(tr("classes c"), [2, 3, 4, 5, 10, 30], 3))


def roof_slider() -> Slider:
    """The pointwise k-NN risk and its least concave majorant, both as an excess over r."""
    r = np.linspace(0, 0.5, 251)
    figure, ax = new_figure(size=(7, 4.2))
    ax.set(xlim=(0, 0.5), ylim=(0, 0.13), xlabel=tr("Bayes risk r"), ylabel=tr("excess over r"))
    ax.plot([], [], color=BLUE, label=tr("risk of k-NN at one point"))
    ax.plot([], [], "o--", color=RED, label=tr("its concave roof, and where the line touches"))
    figure.legend(loc="outside lower center", ncols=2)

    def draw(k: int) -> str:
        risk, roof = bounds.knn_risk(np.column_stack([r, 1 - r]), k), bounds.knn_upper(r, k)
        tangent = bounds.knn_tangent(k)
        ax.fill_between(r, risk - r, roof - r, color=tint(RED))
        ax.plot(r, risk - r, color=BLUE)
        ax.plot(r, roof - r, color=RED, ls="--")
        ax.plot(tangent, bounds.knn_upper(tangent, k) - tangent, "o", color=RED)
        below, above = bounds.knn_risk([0.1, 0.9], k), bounds.knn_upper(0.1, k)
        finding = tr(t"k = {k}, r = 0.1: the risk is {below:.4f}, and its roof {above:.4f}")
        ax.set_title(finding)
        return tr(t"The k-NN risk under its least concave majorant. {finding}.")

    return Slider(figure, draw, k=Control(tr("neighbors k"), [1, 3, 5, 7, 9, 15, 25, 51], 3))


def show_knn_bounds(ks: Sequence[int]) -> Picture:
    """The two-class upper bound for each k."""
    p = np.linspace(0, 0.5, 101)
    figure, ax = new_figure(size=(7, 4.6))
    for number, k in enumerate(ks):
        style = {"markevery": (10 + 4 * number, 20), "ms": 5, "lw": 1.4} | class_style(number)
        ax.plot(p, bounds.knn_upper(p, k), label=f"k = {k}", **style)
    ax.plot(p, p, label=tr("lower bound $P^*$"), **LIMIT)
    ax.set(
        xlim=(0, 0.5),
        ylim=(0, 0.5),
        xlabel=tr("Bayes error $P^*$"),
        ylabel=tr("upper bound on $P_k$"),
    )
    ax.set_title(tr("As k grows, the upper bound closes on the Bayes error"))
    ax.legend(loc="lower right")
    return Picture.of(figure, tr("The upper bounds of k-NN approach the diagonal as k grows."))


def _frame(ax: Axes, sizes: Sequence[int], top: float) -> None:
    ax.set(
        xscale="log", xlim=(sizes[0] / 1.2, sizes[-1] * 1.2), ylim=(0, top), xlabel=tr("samples N")
    )
    ax.set_xticks(sizes, map(str, sizes))
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _band(ax: Axes, sizes: Sequence[int], measured: Floats, number: int = 0) -> Line2D:
    """A measured curve inside its confidence band."""
    (error, margin), style = measured, class_style(number)
    ax.fill_between(sizes, error - margin, error + margin, color=style["color"], alpha=0.25, lw=0)
    return ax.plot(sizes, error, ms=4, lw=1.4, **style)[0]


def _theory(ax: Axes, lower: float, limit: float, upper: float) -> None:
    ax.axhspan(lower, upper, **BETWEEN)
    ax.axhline(limit, **LIMIT)


def _key(*curves: Line2D) -> dict[str, Any]:
    """The legend of a figure of measured curves, as keywords."""
    measured = Line2D([], [], ms=4, label=tr("measured, with 95% band"), **class_style(0))
    theory = Line2D([], [], label=tr("predicted limit"), **LIMIT)
    handles = [*(curves or [measured]), theory, Patch(label=tr("between the bounds"), **BETWEEN)]
    return {"handles": handles, "loc": "outside lower center", "ncols": 3}


def _measure(problem: Distribution, sizes: Sequence[int], k: Any = 1) -> Floats:
    """Errors and margins, shape (2, sizes) or (2, sizes, ks). Each size has its own test sets."""
    return np.stack([measure_error(problem, n, k, random_state=n) for n in sizes], axis=1)


def _nn_theory(problem: Distribution) -> tuple[float, float, float]:
    lower, upper = bounds.cover_hart(problem.bayes_error, problem.n_classes)
    return lower, problem.expect(bounds.knn_risk), upper


def experiment_slider() -> Slider:
    """The measured k-NN error on two Gaussians, against its limit and its bounds."""
    gaps, priors, ks = [1, 2, 3], [0.5, 0.7, 0.9], [1, 3, 5, 9]
    measured, theory = {}, {}
    for gap, prior in product(gaps, priors):
        problem = Gaussians([[0], [gap]], [prior, 1 - prior])
        curves, least = _measure(problem, SIZES, ks), problem.bayes_error
        for column, k in enumerate(ks):
            limit = problem.expect(bounds.knn_risk, k=k)
            measured[gap, prior, k] = curves[..., column]
            theory[gap, prior, k] = least, limit, bounds.knn_upper(least, k)
    figure, ax = new_figure(size=(7, 4.6))
    _frame(ax, SIZES, top=0.52)
    ax.set_ylabel(tr("error rate"))
    figure.legend(**_key())

    def draw(gap: int, prior: float, k: int, n: int) -> str:
        (errors, margins), place = measured[gap, prior, k], SIZES.index(n)
        lower, limit, upper = theory[gap, prior, k]
        _theory(ax, lower, limit, upper)
        _band(ax, SIZES[: place + 1], measured[gap, prior, k][:, : place + 1])
        ax.errorbar(n, errors[place], margins[place], color=BLUE, capsize=3)
        error = f"{errors[place]:.1%} ± {margins[place]:.1%}"
        finding = tr(t"N = {n}: {error}. Limit {limit:.1%}, bounds {lower:.1%} to {upper:.1%}")
        ax.set_title(finding)
        return tr(t"The measured error of {k}-NN against N. {finding}.")

    return Slider(
        figure,
        draw,
        gap=Control(tr("gap between means"), gaps, 2),
        prior=Control(tr("prior of class 1"), priors, 0.5),
        k=Control(tr("neighbors k"), ks, 1),
        n=Control(tr("samples N"), SIZES, SIZES[-1]),
    )


def show_convergence(problems: dict[str, Distribution], title: str) -> Picture:
    """The measured 1-NN error against N, with a panel for each problem."""
    sizes = (3, *SIZES[:-1])
    figure, axes = new_figure(len(problems), size=(9, 3.6), sharey=True, squeeze=False)
    for ax, (name, problem) in zip(axes.flat, problems.items()):
        _theory(ax, *_nn_theory(problem))
        _band(ax, sizes, _measure(problem, sizes))
        ax.set_title(as_text(name))
    top = max(ax.dataLim.y1 for ax in axes.flat)
    for ax in axes.flat:
        _frame(ax, sizes, 1.05 * top)
    axes[0, 0].set_ylabel(tr("1-NN error"))
    figure.suptitle(as_text(title))
    figure.legend(**_key())
    names = tr(", ", "list").join(problems)
    return Picture.of(figure, tr(t"Measured errors against N for {names}. {title}."))


def show_dimensions(problems: Sequence[Distribution], title: str) -> Picture:
    """The measured 1-NN error against N, for problems that differ only in useless features."""
    figure, ax = new_figure(size=(7, 4.6))
    _theory(ax, *_nn_theory(problems[0]))
    curves = [_band(ax, SIZES, _measure(problem, SIZES), i) for i, problem in enumerate(problems)]
    for curve, problem in zip(curves, problems):
        curve.set_label(f"d = {problem.n_features}")
    _frame(ax, SIZES, top=0.5)
    ax.set_ylabel(tr("1-NN error, with 95% band"))
    ax.set_title(as_text(title))
    figure.legend(**_key(*curves))
    return Picture.of(
        figure, tr(t"Measured errors against N, a curve for each dimension. {title}.")
    )
