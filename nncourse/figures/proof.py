"""Chapter 2: a picture for each step of the proof of Cover and Hart's bound."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle
from numpy.typing import ArrayLike
from scipy.stats import norm

from nncourse import bounds
from nncourse._support.language import tr
from nncourse._support.probabilities import as_probabilities
from nncourse._support.types import Floats
from nncourse.distributions import Distribution, Gaussians
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import (
    BLUE,
    GRAY,
    INK,
    ORANGE,
    PALE,
    RED,
    class_style,
    new_figure,
    tint,
)
from nncourse.figures.plane import mark_query

CLASS_NAMES = [rf"$\omega_{i}$" for i in (1, 2, 3)]
CORNERS = np.array([[0, 2], [-(3**0.5), -1], [3**0.5, -1]]) / 6**0.5  # true to scale: sides √2


def bayes_slider() -> Slider:
    """Two Gaussian classes: their overlap, their posteriors and the Bayes error."""
    x = np.linspace(-5, 5, 401)
    figure, (left, right) = new_figure(2, size=(9, 3.6))
    left.set(xlim=(-5, 5), ylim=(0, 0.38), xlabel="x", ylabel=tr("prior × density"))
    right.set(xlim=(-5, 5), ylim=(0, 1.02), xlabel="x", ylabel=tr("posterior"))
    styles = [{"color": BLUE}, {"color": ORANGE, "ls": "--"}]
    handles = [Line2D([], [], label=name, **style) for name, style in zip(CLASS_NAMES, styles)]
    losing = Patch(color=PALE, label=tr("the less probable class"))
    border = Line2D([], [], color=INK, lw=1, ls=":", label=tr("Bayes boundary"))
    figure.legend(handles=[*handles, losing, border], loc="outside lower center", ncols=4)

    def draw(gap: float, prior: float) -> str:
        problem = Gaussians([[-gap / 2], [gap / 2]], [prior, 1 - prior])
        joint = problem.priors * norm.pdf(x[:, None], problem.means.T)
        for ax, curves in [(left, joint), (right, problem.posterior(x[:, None]))]:
            ax.fill_between(x, curves.min(axis=1), color=PALE)
            ax.axvline(np.log(prior / (1 - prior)) / gap, color=INK, lw=1, ls=":")
            for curve, style in zip(curves.T, styles):
                ax.plot(x, curve, **style)
        finding = tr(t"The gray area is P* = {problem.bayes_error:.1%}")
        left.set_title(finding)
        right.set_title(tr("The gray height is the risk r(x)"))
        return tr(t"Two Gaussian classes and their posteriors. {finding}.")

    return Slider(
        figure,
        draw,
        gap=Control(tr("gap between means"), [0.5, 1, 1.5, 2, 3, 4, 5], 2),
        prior=Control(tr("prior of class 1"), [0.1, 0.3, 0.5, 0.7, 0.9], 0.5),
    )


def ball_slider(problem: Distribution, x: ArrayLike, random_state: int = 0) -> Slider:
    """The empty ball around x as samples arrive, for two classes in the plane."""
    sizes, x = [3, 10, 30, 100, 300, 1000, 3000, 10000], np.asarray(x)
    X, y = problem.sample(sizes[-1], random_state)
    distances, posteriors = np.linalg.norm(X - x, axis=1), problem.posterior(X)[:, 0]
    records = np.flatnonzero(distances == np.minimum.accumulate(distances))
    at_x = problem.posterior([x])[0, 0]
    figure, (left, right) = new_figure(2, size=(9, 4))
    left.set(xlim=x[0] + [-1.5, 1.5], ylim=x[1] + [-1.2, 1.2], aspect="equal")
    left.set(xlabel="$x_1$", ylabel="$x_2$")
    right.set(xscale="log", xlim=(1, 1.3 * sizes[-1]), ylim=(0, 1), xlabel=tr("samples N"))
    right.set_ylabel(tr(r"posterior of $\omega_1$"))
    right.minorticks_off()
    marks = [
        *(Line2D([], [], ls="", label=CLASS_NAMES[i], **class_style(i)) for i in (0, 1)),
        mark_query(left, x, tr("query x")),
        right.axhline(at_x, color=INK, lw=1, ls="--", label=tr("posterior at x")),
        Line2D([], [], color=RED, label=tr("posterior at the nearest sample x′")),
    ]
    figure.legend(handles=marks, loc="outside lower center", ncols=5)

    def draw(n: int) -> str:
        seen = records[records < n]
        for i in (0, 1):
            size = np.clip(60 / n**0.4, 1.5, 7)
            left.plot(*X[:n][y[:n] == i].T, ls="", ms=size, mew=0, **class_style(i))
        left.add_patch(Circle(x, distances[seen[-1]], fc=(0, 0, 0, 0.06), ec=INK, zorder=4))
        left.plot(*X[seen[-1]], "o", ms=11, mfc="none", mec=RED, mew=1.5, zorder=7)
        right.step([*seen + 1, n], posteriors[[*seen, seen[-1]]], where="post", color=RED)
        distance, at_nearest = distances[seen[-1]], posteriors[seen[-1]]
        finding = tr(t"N = {n}: the nearest sample is {distance:.2f} away")
        left.set_title(finding)
        right.set_title(tr(t"Posterior {at_nearest:.2f} at x′, and {at_x:.2f} at x"))
        return tr(t"An empty ball around the query. {finding}.")

    return Slider(figure, draw, n=Control(tr("samples N"), sizes, 30))


def show_dice(posteriors: ArrayLike) -> Picture:
    """For three classes, the chances of a right answer as areas: Σp² fits inside max p."""
    p = as_probabilities(posteriors, "posteriors")
    starts, widest, area = np.cumsum(p) - p, p.max(), p @ p
    figure, (left, right) = new_figure(2, size=(8, 4.1))
    for i, (start, side) in enumerate(zip(starts, p)):
        style = {"fc": tint(class_style(i)["color"], 0.6), "ec": INK, "zorder": 3}
        for ax, x in [(left, start), (right, 0)]:
            ax.add_patch(Rectangle((x, start), side, side, **style))
            ax.text(x + side / 2, start + side / 2, f"$p_{i + 1}^2$", ha="center", va="center")
        left.axvline(start, color=PALE, lw=1)
        left.axhline(start, color=PALE, lw=1)
    right.add_patch(Rectangle((0, 0), widest, 1, fc="white", ec=GRAY, hatch="//"))
    for ax in (left, right):
        ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
        ax.spines[:].set_visible(True)
        ax.set_yticks(starts + p / 2, CLASS_NAMES)
    left.set_xticks(starts + p / 2, CLASS_NAMES)
    left.set(xlabel=tr("label of the neighbor"), ylabel=tr("label of the query"))
    right.set_xticks([0, widest, 1], ["0", "max $p_i$", "1"])
    left.set_title(tr(t"1-NN is right on the squares: {area:.2f}"))
    right.set_title(tr(t"They fit in a strip of area {widest:.2f}"))
    return Picture.of(
        figure,
        tr(
            t"Squares on the diagonal of a unit square, with total area {area:.2f}. "
            t"Slid to the left, they fit in a strip of area {widest:.2f}."
        ),
    )


def _draw_simplex(ax: Axes) -> None:
    """The triangle of all posteriors of three classes, with circles of equal Σp²."""
    (triangle,) = ax.fill(*CORNERS.T, fc="white", ec=INK)
    for level, shade in [(0.8, 0.08), (0.6, 0.16), (0.5, 0.24), (0.4, 0.32), (0.35, 0.4)]:
        circle = Circle((0, 0), (level - 1 / 3) ** 0.5, fc=tint(BLUE, shade), ec="none")
        ax.add_patch(circle).set_clip_path(triangle)
    ax.plot(*CORNERS[[0, 1, 2, 0]].T, color=INK, lw=1)
    ax.plot(0, 0, "+", color=INK)
    for corner, label, lift in zip(CORNERS, ["(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)"], [1, -2, -2]):
        ax.text(corner[0], corner[1] + 0.04 * lift, label, ha="center")
    ax.set(xlim=(-0.9, 0.9), ylim=(-0.6, 0.97), aspect="equal")
    ax.set_axis_off()


def _split(r: float, share: ArrayLike) -> Floats:
    """Posteriors whose losers hold r, of which the first takes this share."""
    share = np.asarray(share)
    return np.stack([np.full(share.shape, 1 - r), r * share, r * (1 - share)], axis=-1)


def simplex_slider() -> Slider:
    """Σp² for three classes, along the line on which the largest posterior is fixed."""
    shares = np.linspace(0, 1, 51)
    figure, (left, right) = new_figure(2, size=(9, 4))
    _draw_simplex(left)
    right.set(xlim=(-0.03, 1.03), ylim=(0.33, 0.7), ylabel=tr("sum of squares"))
    right.set_xlabel(tr("share of r that goes to class 2"))
    chosen = {"marker": "o", "color": RED, "ls": "", "ms": 7, "zorder": 5}
    least = {"marker": "D", "mfc": "white", "mec": INK, "ls": "", "ms": 7, "zorder": 4}
    handles = [
        Line2D([], [], color=INK, label=tr("all posteriors with this r")),
        Line2D([], [], label=tr("your posterior"), **chosen),
        Line2D([], [], color=RED, lw=1, ls="--", label=tr("same sum as yours")),
        Line2D([], [], label=tr("least sum"), **least),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=4)

    def draw(r: float, share: float) -> str:
        line, p, even = _split(r, shares), _split(r, share), _split(r, 0.5)
        left.plot(*(line @ CORNERS).T, color=INK)
        right.plot(shares, np.sum(line**2, axis=1), color=INK)
        for point, place, style in [(even, 0.5, least), (p, share, chosen)]:
            left.plot(*point @ CORNERS, **style)
            right.plot(place, point @ point, **style)
        left.add_patch(Circle((0, 0), np.linalg.norm(p @ CORNERS), fill=False, ec=RED, ls="--"))
        right.axhline(p @ p, color=RED, lw=1, ls="--")
        left.set_title(f"p = ({p[0]:.2f}, {p[1]:.2f}, {p[2]:.2f})")
        yours, lowest = p @ p, even @ even
        finding = tr(t"Sum of squares {yours:.3f}; the least is {lowest:.3f}")
        right.set_title(finding)
        return tr(t"The triangle of posteriors, cut by a line of equal risk. {finding}.")

    return Slider(
        figure,
        draw,
        r=Control(tr("losers' total r"), [0.2, 0.3, 0.4, 0.5], 0.4),
        share=Control(tr("share of class 2"), [tenths / 10 for tenths in range(11)], 0.1),
    )


def variance_slider(bayes_error: float = 0.25) -> Slider:
    """Two equally likely zones whose risks spread apart around a fixed mean; two classes."""
    r, upper = np.linspace(0, 0.5, 101), bounds.cover_hart(bayes_error, 2)[1]
    figure, ax = new_figure(size=(7, 4.2))
    ax.plot(r, bounds.cover_hart(r, 2)[1], color=BLUE, label="f(r) = 2r(1 − r)")
    ax.plot(bayes_error, upper, "D", color=BLUE, label=tr("the bound f(P*)"))
    ax.axvline(bayes_error, color=PALE, lw=1, zorder=0)
    ax.plot([], [], "o-", color=INK, lw=1, label=tr("the two zones"))
    ax.plot([], [], "s", color=RED, label=tr("their mean P"))
    ax.set(
        xlim=(-0.01, 0.51), ylim=(-0.02, 0.53), xlabel=tr("Bayes risk r"), ylabel=tr("1-NN risk")
    )
    figure.legend(loc="outside lower center", ncols=4)

    def draw(spread: float) -> str:
        risks = bayes_error + np.array([-spread, spread])
        errors = bounds.cover_hart(risks, 2)[1]
        ax.plot(risks, errors, "o-", color=INK, lw=1)
        ax.plot([bayes_error] * 2, [errors.mean(), upper], "s-", color=RED, markevery=[0])
        finding = f"P = f(P*) − 2 Var r = {upper:.3f} − {2 * risks.var():.3f} = {errors.mean():.3f}"
        ax.set_title(finding)
        return tr(t"A chord under a parabola. {finding}.")

    spreads = np.linspace(0, min(bayes_error, 0.5 - bayes_error), 6).tolist()
    return Slider(figure, draw, spread=Control(tr("spread of the risks"), spreads, spreads[4]))
