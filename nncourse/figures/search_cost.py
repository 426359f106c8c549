"""Chapter 5: what a search costs."""

from collections.abc import Sequence

from matplotlib.ticker import StrMethodFormatter
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import INK, as_text, class_style, new_figure


def show_counts(
    name: str,
    values: Sequence[int],
    curves: dict[str, ArrayLike],
    brute_force: ArrayLike,
    title: str,
    scale: str = "log",
) -> Picture:
    """Distances per query against the values of the named quantity, which is on the given scale."""
    figure, ax = new_figure()
    for number, (label, counts) in enumerate(curves.items()):
        ax.plot(values, counts, label=as_text(label), ms=6, **class_style(number))
    ax.plot(values, brute_force, color=INK, ls="--", lw=1, label=tr("brute force"))
    ax.set(xscale=scale, yscale="log", xlabel=as_text(name), ylabel=tr("distances per query"))
    ax.set_xticks(values, [f"{value:,}" for value in values])
    ax.set_xticks([], minor=True)
    ax.set_ylim(bottom=min(10, ax.get_ylim()[0]))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.grid(axis="y", which="both", lw=0.4, alpha=0.4)
    ax.set_title(as_text(title))
    figure.legend(loc="outside lower center", ncols=4)
    labels = tr(", ", "list").join(curves)
    return Picture.of(figure, tr(t"Distances per query against {name}: {labels}. {title}."))
