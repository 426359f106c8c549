"""Chapter 3: k-NN regression on a known curve, with its bias and variance."""

from collections.abc import Callable

import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.types import Floats
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import BLUE, GRAY, INK, RED, SKY, class_style, new_figure
from nncourse.regression import KNNRegressor

OTHER_FITS = 12


def k_slider(X: Floats, Y: Floats, curve: Callable[[Floats], Floats]) -> Slider:
    """The fit to the first column of Y for k = 1 … N, over the fits to some other columns."""
    grid = np.linspace(X.min(), X.max(), 600)
    model = KNNRegressor().fit(X, Y[:, : 1 + OTHER_FITS])
    figure, ax = new_figure(size=(7, 4.4))
    ax.plot(X, Y[:, 0], "o", color=GRAY, ms=4, label=tr("samples"))
    ax.plot(grid, curve(grid), color=RED, ls="--", zorder=4, label=tr("true curve"))
    ax.set(xlabel="$x$", ylabel="$y$", ylim=(model.values_.min() - 0.1, model.values_.max() + 0.1))
    own, other = {"color": BLUE, "lw": 2, "zorder": 3}, {"color": SKY, "lw": 0.6, "zorder": 1}
    keys = (
        Line2D([], [], label=tr("their fit"), **own),
        Line2D([], [], label=tr("other fits"), **other),
    )
    figure.legend(handles=[ax.lines[0], *keys, ax.lines[1]], loc="outside lower center", ncols=4)

    def draw(k: int) -> str:
        fits = model.set_params(k=k).predict(grid[:, None])
        ax.plot(grid, fits[:, 1:], alpha=0.7, **other)
        ax.plot(grid, fits[:, 0], **own)
        error = np.mean((fits[:, 0] - curve(grid)) ** 2)
        finding = tr(t"k = {k}: the bold fit has a mean squared error of {error:.3f}")
        ax.set_title(finding)
        return tr(t"Fits of k-NN regression around the true curve. {finding}.")

    return Slider(figure, draw, k=Control(tr("neighbors k"), range(1, len(X) + 1), 1))


def show_bias_and_variance(
    ks: ArrayLike, squared_bias: ArrayLike, variance: ArrayLike, noise: float
) -> Picture:
    """The two measured parts of the error against k, with their sum and the formula σ²/k."""
    ks, total = np.asarray(ks), np.add(squared_bias, variance)
    figure, ax = new_figure()
    parts = {tr("variance"): variance, tr("bias²"): squared_bias}
    for number, (label, part) in enumerate(parts.items()):
        ax.plot(ks, part, label=label, ms=4, ls="", **class_style(number))
    ax.plot(ks, noise**2 / ks, color=BLUE, lw=1, label="$σ^2/k$")
    ax.plot(ks, total, color=INK, label=tr("bias² + variance"))
    ticks = [k for k in (1, 2, 3, 5, 10, 20, 50, 100) if k <= ks.max()]
    ax.set(xscale="log", yscale="log", xlabel=tr("neighbors k"), ylabel=tr("mean squared error"))
    ax.set_xticks(ticks, map(str, ticks))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    best = ks[total.argmin()]
    finding = tr(t"Variance falls and bias grows, and their sum is least at k = {best}")
    ax.set_title(finding)
    figure.legend(loc="outside lower center", ncols=4)
    return Picture.of(figure, tr(t"The two parts of the error against k. {finding}."))
