"""Labeled samples in the plane, and the decision regions around them."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.ndimage import uniform_filter

from nncourse._support.checks import as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.language import columns, tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.fonts import choose_fonts
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import INK, as_text, class_style, new_figure, tint

Names = Sequence[str] | None


def wrapped(label: object, width: int, lines: int = 3) -> str:
    """The reader's label as text on a few short lines. A Chinese character counts as two."""
    text = str(label)
    if columns(text) > width:
        letters = width * len(text) // columns(text)
        text = textwrap.fill(text, letters, max_lines=lines, placeholder="…")
    return as_text(text)


class Plane:
    """Two-feature samples, and a window around them with a grid of points to classify.

    `names` are the features' names; `reach` lists further points that the window must hold.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        names: Names = None,
        resolution: int = 300,
        reach: ArrayLike | None = None,
    ):
        self.X = as_samples(X)
        if self.X.shape[1] != 2:
            raise ValueError(
                tr(t"A plane shows 2 features, not {self.X.shape[1]}. Choose two columns.")
            )
        self.classes, self.codes = encode_labels(y, len(self.X))
        self.names = ["$x_1$", "$x_2$"] if names is None else [wrapped(name, 36) for name in names]
        held = self.X if reach is None else np.vstack([self.X, np.asarray(reach)])
        margin = 0.07 * (np.ptp(held, axis=0).max() or 1)
        self.low, self.high = held.min(axis=0) - margin, held.max(axis=0) + margin
        self.resolution = resolution
        steps = (np.arange(resolution) + 0.5) / resolution
        self.ticks = (self.low + steps[:, None] * (self.high - self.low)).T
        self.grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*self.ticks)])

    def figure(
        self, size: tuple[float, float] | None = None, **sample_style: Any
    ) -> tuple[Figure, Axes]:
        """One framed panel with the samples and their legend."""
        figure, ax = new_figure(size=size)
        self.frame(ax)
        self.samples(ax, **sample_style)
        self.legend(figure)
        return figure, ax

    def frame(self, ax: Axes) -> None:
        """Set the window, the axis labels and equal scales."""
        ax.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]), aspect="equal")
        ax.set(xlabel=self.names[0], ylabel=self.names[1])

    def samples(self, ax: Axes, rows: Any = slice(None), **style: Any) -> None:
        """Draw the samples, or only the given rows."""
        self.points(ax, self.X[rows], self.codes[rows], **style)

    def points(self, ax: Axes, X: Floats, codes: Integers, **style: Any) -> None:
        """Draw any points with the color and marker of their class numbers."""
        style = {"s": 26, "edgecolors": (0, 0, 0, 0.55), "linewidths": 0.5, "zorder": 3} | style
        for code in np.unique(codes):
            ax.scatter(X[codes == code, 0], X[codes == code, 1], **class_style(code) | style)

    def legend(self, figure: Figure, *more: Artist) -> None:
        """Name the classes, and any further labeled artists, in rows below the figure."""
        marks = [Line2D([], [], ls="", **class_style(code)) for code in range(len(self.classes))]
        labels = [wrapped(label, 40) for label in self.classes]
        labels += [str(artist.get_label()) for artist in more]
        for n_columns in range(min(len(labels), 6), 0, -1):
            legend = figure.legend(
                [*marks, *more],
                labels,
                loc="outside lower center",
                ncols=n_columns,
                handletextpad=0.3,
            )
            choose_fonts([legend])
            width, height = np.divide(legend.get_window_extent().size, figure.dpi)
            if width < figure.get_figwidth() - 0.2 or n_columns == 1:
                break
            legend.remove()
        figure.set_figheight(figure.get_figheight() + max(height - 0.6, 0))  # inches

    def decide(self, model: Any) -> Integers:
        """The class number that a fitted model gives each grid point."""
        return np.searchsorted(self.classes, model.predict(self.grid))

    def regions(self, ax: Axes, decisions: Integers) -> None:
        """Tint each grid point by its class number (−1: white), with a line where it changes."""
        tints = [tint(class_style(code)["color"], 0.18) for code in range(len(self.classes))]
        shades = (255 * np.array([*tints, tint("white")])).astype(np.uint8)
        self.paint(ax, shades.take(decisions, axis=0))
        self.boundary(ax, decisions)

    def boundary(self, ax: Axes, decisions: Integers, **style: Any) -> None:
        """The line where the class number changes, smoothed over the grid's staircase."""
        square = decisions.reshape(self.resolution, -1)
        present = np.flatnonzero(np.bincount(decisions.astype(np.intp) + 1)) - 1
        for code in present[1:] if len(present) <= 2 else present:
            inside = uniform_filter((square == code).astype(float), size=3)
            self.contour(ax, inside, 0.5, **{"linewidths": 0.9} | style)

    def paint(self, ax: Axes, values: np.ndarray, **style: Any) -> Any:
        """Show one value or one RGB color for each grid point, behind everything else."""
        style.setdefault("interpolation", "nearest")
        return ax.imshow(
            values.reshape(self.resolution, self.resolution, *values.shape[1:]),
            extent=(self.low[0], self.high[0], self.low[1], self.high[1]),
            origin="lower",
            aspect=ax.get_aspect(),
            **style,
        )

    def contour(self, ax: Axes, values: Floats, level: float, **style: Any) -> None:
        """The curve on which values, one for each grid point, equal the level."""
        square = values.reshape(self.resolution, -1)
        style = {"colors": INK, "linewidths": 1.3} | style
        ax.contour(*self.ticks, square, [level], **style)


def mark_query(ax: Axes, x: ArrayLike, label: str | None = None) -> Artist:
    """The point to classify: a black star, in every chapter."""
    style: dict[str, Any] = {"ms": 15, "color": INK, "mec": "white", "mew": 0.6, "zorder": 6}
    return ax.plot(*np.asarray(x), "*", label=tr("query") if label is None else label, **style)[0]


def show_samples(
    X: ArrayLike, y: ArrayLike, title: str, names: Names = None, query: ArrayLike | None = None
) -> Picture:
    """The samples by class, and perhaps a query."""
    plane = Plane(X, y, names, reach=query)
    figure, ax = new_figure()
    plane.frame(ax)
    plane.samples(ax)
    plane.legend(figure, *([] if query is None else [mark_query(ax, query)]))
    ax.set_title(as_text(title))
    return Picture.of(figure, tr(t"A scatter plot of {len(plane.X)} labeled samples. {title}."))


def show_regions(
    model: Any, X: ArrayLike, y: ArrayLike, title: str, names: Names = None
) -> Picture:
    """The samples over the decision regions of a fitted model."""
    plane = Plane(X, y, names)
    figure, ax = plane.figure()
    plane.regions(ax, plane.decide(model))
    ax.set_title(as_text(title))
    return Picture.of(figure, tr(t"Samples over a classifier's decision regions. {title}."))
