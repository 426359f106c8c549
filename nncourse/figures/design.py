"""Chapter 8: the stages of a design, for any number of features, classes and samples."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from sklearn.decomposition import PCA

from nncourse._support.language import joined, tr
from nncourse._support.types import Floats, Integers
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import CROSS, FAINT, INK, RING, new_figure
from nncourse.figures.plane import Plane
from nncourse.lab.headings import heading
from nncourse.lab.steps import CONDENSING, EDITING, Recipe
from nncourse.search.index import NeighborIndex

MOST_POINTS = 1000  # more would hide each other, and slow the sliders
MOST_IN_LEGEND = 18
DIGIT, LINE = 0.09, 0.2  # the width and the height of a tick label's character, in inches
WILSON_HART = Recipe()
SMALL = {"ms": 7, "mew": 0.9, "color": INK}  # marks among a thousand points


def onto_page(
    Z: Floats, names: list[str], train: Integers | slice = slice(None)
) -> tuple[Floats, Floats, list[str], list[str]]:
    """Each sample's place on the page and its height above it, the axes' names, and any remarks."""
    flat = np.zeros(len(Z))
    if Z.shape[1] == 1:
        return np.column_stack([Z, flat]), flat, [names[0], ""], []
    if Z.shape[1] == 2:
        return Z, flat, names, []
    pca = PCA(2, random_state=0).fit(Z[train])
    points, share = pca.transform(Z), pca.explained_variance_ratio_.sum()
    height = np.linalg.norm(Z - pca.inverse_transform(points), axis=1)
    remark = tr(t"A projection of {Z.shape[1]} features ({share:.0%} of the variance).")
    return points, height, [tr("principal component 1"), tr("principal component 2")], [remark]


def tick_in_file_units(ax: Axes, plane: Plane, units: Floats, room: tuple[float, float]) -> None:
    """As many ticks as a panel of at most this many inches can label without overlap."""
    ax.set_yticks([])
    inches = (room / (plane.high - plane.low)).min()  # for a length of 1 in Z
    for axis, unit, low, high in zip([ax.xaxis, ax.yaxis], units, plane.low, plane.high):
        values = np.array(MaxNLocator(5).tick_values(low * unit, high * unit))
        gap = (values[1] - values[0]) / unit * inches
        values = values[(low * unit <= values) & (values <= high * unit)]
        labels = [f"{value + 0.0:.13g}" for value in values]
        needed = DIGIT * (1 + max(map(len, labels), default=0)) if axis is ax.xaxis else LINE
        if needed > max(gap * (len(values) - 1), LINE):  # not even two fit side by side
            axis.set_tick_params(labelrotation=90)
            needed = LINE
        step = int(np.ceil(needed / gap))
        axis.set_ticks(values[::step] / unit, labels[::step])


def title_sentence(ax: Axes) -> str:
    """The panel's title as a sentence of the alt text."""
    title = ax.get_title("left")
    return tr(t"{title}.")


class View:
    """The scaled samples Z on the page. Above two features, that is a projection.

    The page is then the plane of the training rows' first two principal components. `unit` is
    what each feature was divided by, so that the axes can show the file's own numbers.
    """

    def __init__(self, Z: Floats, y: np.ndarray, train: Integers, unit: Floats, names: list[str]):
        Z, y, unit = np.asarray(Z), np.asarray(y), np.asarray(unit)
        self.Z, self.y, self.train = Z, y, train
        self.unit = unit if Z.shape[1] <= 2 else np.ones(2)
        points, self.height, names, self.remarks = onto_page(Z, names, train)
        self.plane = Plane(points, y, names, resolution=240)
        if len(Z) > MOST_POINTS:
            self.remarks.append(tr(t"Of large sets, {MOST_POINTS / len(Z):.1%} is drawn."))
        self._luck = np.random.default_rng(0).random(len(Z))

    def surface(self, rows: Integers) -> Integers:
        """What 1-NN on these rows decides at each point of the page, using all the features.

        By Pythagoras, a sample's place on the page and its height give its whole distance.
        """
        samples = np.column_stack([self.plane.X[rows], self.height[rows]])
        grid = np.column_stack([self.plane.grid, np.zeros(len(self.plane.grid))])
        return self.plane.codes[rows[NeighborIndex(samples).neighbors(grid)[:, 0]]]

    def some(self, rows: Integers) -> Integers:
        """Of a large file, the same random share of any rows, and a few of every class."""
        codes = self.plane.codes[rows]
        share = np.maximum(MOST_POINTS / len(self.Z), 10 / np.bincount(codes)[codes])
        return rows[self._luck[rows] < share]

    def draw(self, ax: Axes, rows: Integers, **style: object) -> None:
        self.plane.samples(ax, self.some(rows), **{"s": 18} | style)

    def draw_store(self, ax: Axes, rows: Integers, **style: object) -> None:
        """Draw what a classifier stores, whole if it is small."""
        self.plane.samples(ax, rows if len(rows) <= MOST_POINTS / 4 else self.some(rows), **style)

    def mark(self, ax: Axes, rows: Integers, style: dict) -> None:
        ax.plot(*self.plane.X[self.some(rows)].T, **style | SMALL)

    def figure(self, *keys: Artist, panels: int = 1) -> tuple[Figure, list[Axes]]:
        """Framed panels, with a legend of the classes and of any further keys."""
        figure, axes = new_figure(
            panels, size=(7, 5.6) if panels == 1 else (9.5, 4.8), squeeze=False
        )
        for ax in axes[0]:
            self.plane.frame(ax)
            room = (5.5, 4) if panels == 1 else (7.5 / panels, 3.3)
            tick_in_file_units(ax, self.plane, self.unit, room)
            ax.label_outer()
        if len(self.plane.classes) <= MOST_IN_LEGEND:
            self.plane.legend(figure, *keys)
        if self.remarks:
            figure.suptitle(joined(*self.remarks), size=9)
        return figure, list(axes[0])

    def alt(self, sentence: str, *axes: Axes) -> str:
        return joined(sentence, *map(title_sentence, axes), *self.remarks)


def show_training(view: View) -> Picture:
    """The training samples."""
    figure, [ax] = view.figure()
    view.draw(ax, view.train)
    ax.set_title(tr(t"{len(view.train):,} training samples in {len(view.plane.classes)} classes"))
    return Picture.of(figure, view.alt(tr("A scatter plot."), ax))


def editing_slider(view: View, k: int, recipe: Recipe = WILSON_HART) -> Slider:
    """What editing drops, and the surface of the rest, for a few values of k or the seed."""
    has_k = "k" in EDITING[recipe.editing].takes
    if has_k:
        ks = sorted({k, *(other for other in (1, 3, 7, 15) if other <= len(view.train) / 2)})
        trials = {n: (recipe, n) for n in ks}
    else:
        trials = {n: (replace(recipe, seed=n), k) for n in range(recipe.seed, recipe.seed + 3)}
    kept = {}
    for n, (way, neighbors) in trials.items():
        with suppress(ValueError):  # this trial leaves no sample, so it has no surface to show
            kept[n] = way.edit(view.Z, view.y, view.train, neighbors, quiet=True)
    surfaces = {n: view.surface(rows) for n, rows in kept.items()}
    figure, [ax] = view.figure(Line2D([], [], label=tr("dropped"), **CROSS | SMALL))

    def draw(**values: int) -> str:
        [n], total = values.values(), len(view.train)
        dropped = np.setdiff1d(view.train, kept[n])
        view.plane.regions(ax, surfaces[n])
        view.draw(ax, kept[n], s=14, linewidths=0)
        view.mark(ax, dropped, CROSS)
        ax.set_title(
            tr(t"k = {n}: editing drops {len(dropped):,} of {total:,} samples")
            if has_k
            else tr(t"Seed {n}: editing drops {len(dropped):,} of {total:,} samples")
        )
        return view.alt(tr("The 1-NN regions of the edited set."), ax)

    if has_k:
        return Slider(figure, draw, k=Control(tr("neighbors k"), list(kept), k))
    return Slider(figure, draw, seed=Control(tr("seed of the blocks"), list(kept), recipe.seed))


def order_slider(
    view: View, edited: Integers, seed: int, recipe: Recipe = WILSON_HART
) -> Slider | Picture:
    """The condensed set and its surface, for several orders of the edited rows if order matters."""
    has_order = "random_state" in CONDENSING[recipe.condensing].takes
    seeds = range(seed, seed + (5 if has_order else 1))
    stores = {n: replace(recipe, seed=n).condense(view.Z, view.y, edited) for n in seeds}
    surfaces = {n: view.surface(rows) for n, rows in stores.items()}
    figure, [ax] = view.figure(
        Line2D([], [], color=INK, ls=":", lw=1, label=tr("before condensing"))
    )
    view.draw(ax, edited, **FAINT | {"alpha": 0.3})
    view.plane.boundary(ax, view.surface(edited), linestyles=":")

    def draw(seed: int) -> str:
        view.plane.regions(ax, surfaces[seed])
        view.draw_store(ax, stores[seed], s=36)
        ax.set_title(
            tr(t"Seed {seed}: condensing keeps {len(stores[seed]):,} of {len(edited):,}")
            if has_order
            else tr(t"In any order, condensing keeps {len(stores[seed]):,} of {len(edited):,}")
        )
        return view.alt(tr("The 1-NN regions of the condensed set."), ax)

    if has_order:
        return Slider(figure, draw, seed=Control(tr("seed of the order"), seeds, seed))
    return Picture.of(figure, draw(seed))


def show_stages(view: View, **stages: Integers) -> Picture:
    """Each set of rows over its own 1-NN regions."""
    figure, axes = view.figure(panels=len(stages))
    for ax, (name, rows) in zip(axes, stages.items()):
        view.plane.regions(ax, view.surface(rows))
        view.draw_store(ax, rows, s=10, linewidths=0.3)
        ax.set_title(tr(t"{heading(name)}: {len(rows):,} samples"))
    return Picture.of(figure, view.alt(tr("The 1-NN regions at each stage."), *axes))


def show_test(view: View, reference: Integers, wrong: np.ndarray) -> Picture:
    """All the samples over the reference set's regions, with a ring around each mistake."""
    wrong = np.asarray(wrong)
    figure, [ax] = view.figure(Line2D([], [], label=tr("misclassified"), **RING | SMALL))
    view.plane.regions(ax, view.surface(reference))
    view.draw(ax, np.flatnonzero(~wrong), **FAINT)
    view.draw(ax, np.flatnonzero(wrong), s=16, linewidths=0)
    view.mark(ax, np.flatnonzero(wrong), RING)
    ax.set_title(tr(t"{len(reference):,} references misclassify {wrong.sum():,} of {len(wrong):,}"))
    return Picture.of(figure, view.alt(tr("All the data over the decision regions."), ax))
