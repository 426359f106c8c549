"""Chapter 9: the student's own points, numbered from 1, and tables that are never cut short."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.base import clone

from nncourse._support.language import joined, mark, tr
from nncourse._support.types import Floats, Integers
from nncourse.clustering import NeighborFunctionClustering
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import CROSS, GRAY, INK, RED, new_figure
from nncourse.figures.design import onto_page, tick_in_file_units, title_sentence
from nncourse.figures.links import draw_links
from nncourse.figures.plane import Plane
from nncourse.lab.experiment import READINGS, Experiment, as_printed, columns_at_once
from nncourse.lab.headings import heading, with_headings

ROOM = np.array([5.4, 3.4])  # inches, for the points without their numbers
BUTTONS = (mark("links"), mark("pairs"))  # for the two readings
LINK = {"color": GRAY, "lw": 1.2}
MERGING = {"color": RED, "lw": 1.8, "ls": "--"}


@dataclass(frozen=True, repr=False, eq=False)
class Sheet:
    """Tables of HTML one below the other, and the same as plain text."""

    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def show_table(table: pd.DataFrame) -> Sheet:
    """Every row of the table, with every cell in full."""
    if table.empty:
        return Sheet(text := tr("This table has no rows."), text)
    shown = with_headings(table)
    with pd.option_context("display.unicode.east_asian_width", True):
        return Sheet(shown.to_html(), shown.to_string())


def show_matrix(matrix: pd.DataFrame, bold: pd.DataFrame | None = None) -> Sheet:
    """The whole matrix, in parts that fit the page. Entries are marked where `bold` is True."""
    printed = as_printed(matrix).rename_axis(index=None)
    marked = printed if bold is None else printed.mask(bold, "<mark><b>" + printed + "</b></mark>")
    step = columns_at_once(printed)
    parts = [printed.columns[start : start + step] for start in range(0, len(matrix), step)]
    html = "".join(marked[part].to_html(escape=False) for part in parts)  # of numbers only
    return Sheet(" ".join(html.split()), "\n\n".join(printed[part].to_string() for part in parts))


class Page:
    """The points on the page, each with its number in a free place beside it."""

    def __init__(self, experiment: Experiment):
        self.X, self.rows = experiment.X, experiment.distinct
        points, _, names, self.remarks = onto_page(self.X, experiment.given.feature_names)
        if self.X.shape[1] == 1:  # on one line, the links would hide each other
            place = np.unique(self.X, return_inverse=True)[1].ravel()
            points[:, 1] = place / place.max() * np.ptp(self.X) / 2
            self.remarks = [tr("One feature: the heights only keep the points apart.")]
        self.inch = (np.ptp(points, axis=0) / ROOM).max()
        links = [*experiment.models["links"].links_]
        links += [test.link for way in READINGS for test in experiment.tests[way] if test.passes]
        self.points, dots = points, points @ [1, 1j] / self.inch
        starts, ends = dots[np.transpose(links)]
        on_links = np.linspace(starts, ends, 30).ravel()
        self.places = self.inch * _free_places(dots[self.rows], on_links)
        self.plane = Plane(points, np.zeros(len(points), int), names, 1, reach=self.places)

    def figure(self, *keys: Line2D) -> tuple[Figure, Axes]:
        figure, ax = new_figure(size=(7, 5.2))
        self.plane.frame(ax)
        tick_in_file_units(ax, self.plane, np.ones(min(self.X.shape[1], 2)), room=(5.5, 4))
        for row, place in zip(self.rows, self.places):
            ax.text(*place, str(row + 1), size=8, ha="center", va="center_baseline", zorder=5)
            if np.hypot(*(way := place - self.points[row])) > 0.2 * self.inch:
                end = place - 0.09 * self.inch * way / np.hypot(*way)
                ax.plot(*np.transpose([self.points[row], end]), color=INK, lw=0.4, ls=":")
        if keys:
            figure.legend(handles=keys, loc="outside lower center", ncols=3)
        if self.remarks:
            figure.suptitle(joined(*self.remarks), size=9)
        return figure, ax

    def draw(
        self,
        ax: Axes,
        model: NeighborFunctionClustering,
        labels: Integers,
        n_merges: int | None = None,
        rows: Integers | slice = slice(None),
    ) -> None:
        """The rows by cluster, with the model's links and its first merging links."""
        points = self.points[rows]
        draw_links(ax, points, model.links_, **LINK)
        draw_links(ax, points, [merge.link for merge in model.merges_[:n_merges]], **MERGING)
        self.plane.points(ax, points, labels, s=48)

    def alt(self, ax: Axes) -> str:
        return joined(tr("Numbered points."), title_sentence(ax), *self.remarks)


def _free_places(dots: np.ndarray, on_links: np.ndarray) -> Floats:
    """For each dot x + iy, in inches, the nearest spot clear of dots, links and earlier spots."""
    turns = np.exp(1j * np.pi * (0.25 + np.arange(24) / 12))
    around = np.outer(0.14 + 0.08 * np.arange(16), turns).ravel()
    spots = np.empty(0, complex)
    for dot in dots:
        tries = (dot + around)[:, None]
        is_free = (abs(tries - dots) > 0.135).all(axis=1) & (abs(tries - spots) > 0.19).all(axis=1)
        detour = abs(around) + 0.1 * (abs(tries - on_links) < 0.085).any(axis=1)
        spots = np.append(spots, tries[np.where(is_free, detour, np.inf).round(3).argmin()])
    return np.column_stack([spots.real, spots.imag])


def _keys() -> list[Line2D]:
    return [
        Line2D([], [], label=heading("link"), **LINK),
        Line2D([], [], label=tr("merging link"), **MERGING),
    ]


def show_points(experiment: Experiment) -> Picture:
    """The points with their numbers."""
    page = Page(experiment)
    figure, ax = page.figure()
    ax.scatter(page.points[:, 0], page.points[:, 1], color=GRAY, s=40)
    ax.set_title(tr(t"{len(page.points)} points, and no labels"))
    return Picture.of(figure, page.alt(ax))


def show_losses(experiment: Experiment) -> Picture:
    """L as shades, with the points in the order of their clusters."""
    results = experiment.results().loc[experiment.L.index]
    order = results.sort_values(["pairs", "links", "step 4"], kind="stable").index
    losses = np.ma.masked_where(np.eye(len(order)), experiment.L.loc[order, order])
    figure, ax = new_figure(size=(7, 5.8) if len(order) <= 30 else (9, 7.8))
    ax.set_facecolor(GRAY)  # shows on the diagonal
    figure.colorbar(ax.imshow(losses, cmap="Blues_r"), label=heading("loss α"))
    ax.set(
        xlabel=heading("point j"),
        ylabel=heading("point i"),
        title=tr("Groups show as dark squares of low loss"),
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(len(order)), order, size=8 if len(order) <= 40 else 6)
    ax.xaxis.set_tick_params(labelrotation=90 * (len(order) > 24))
    return Picture.of(figure, tr(t"The losses between {len(order)} points, as shades of blue."))


def show_links(experiment: Experiment) -> Picture:
    """The links of step 4, and the initial clusters."""
    page, model = Page(experiment), experiment.models["links"]
    figure, ax = page.figure(_keys()[0])
    page.draw(ax, model, model.initial_labels_, n_merges=0)
    ax.set_title(tr(t"Links: {len(model.links_)}. Initial clusters: {len(model.initial_a_)}"))
    return Picture.of(figure, page.alt(ax))


def show_result(experiment: Experiment, rule: str) -> Picture:
    """The final clusters under "links", "pairs" or "default"."""
    page, model = Page(experiment), experiment.models[rule]
    if rule in READINGS:
        figure, ax = page.figure(*_keys())
        page.draw(ax, model, model.labels_)
    else:
        figure, ax = page.figure()
        page.plane.points(ax, page.points, model.labels_, s=48)
    titles = {
        "links": tr(t"After step 5 over links. Clusters: {model.n_clusters_}"),
        "pairs": tr(t"After step 5 over all pairs. Clusters: {model.n_clusters_}"),
        "default": tr(t"The course's default rule. Clusters: {model.n_clusters_}"),
    }
    ax.set_title(titles[rule])
    return Picture.of(figure, page.alt(ax))


def merge_slider(experiment: Experiment) -> Slider:
    """Step 5, one merge at a time, under either reading."""
    page = Page(experiment)
    stages = {within: list(experiment.stages(within)) for within in READINGS}
    tests = {within: experiment.merges(within)["test"] for within in READINGS}
    figure, ax = page.figure(*_keys())

    def draw(within: str, step: int) -> str:
        done = min(step, len(tests[within]))
        labels = stages[within][done]
        page.draw(ax, experiment.models[within], labels, done)
        count = len(set(labels))
        if step > done:
            ax.set_title(tr(t"No merge is left. Clusters: {count}"))
        elif step:
            ax.set_title(tr(t"Merge {step}: {tests[within][step]}. Clusters: {count}"))
        else:
            ax.set_title(tr(t"Before step 5. Clusters: {count}"))
        return page.alt(ax)

    steps = range(1 + max(map(len, stages.values())))
    within = Control(tr("largest loss among"), BUTTONS, "pairs")
    return Slider(figure, draw, within=within, step=Control(heading("merge"), steps, 1))


def leave_out_slider(experiment: Experiment, point: int) -> Slider:
    """The five steps again, without one of the points."""
    page = Page(experiment)
    figure, ax = page.figure(*_keys(), Line2D([], [], label=tr("left out"), **CROSS))

    def draw(within: str, point: int) -> str:
        rows, whole = page.rows[page.rows != point - 1], experiment.models[within]
        model = clone(whole).fit(page.X[rows])
        page.draw(ax, model, model.labels_, rows=rows)
        ax.plot(*page.points[point - 1], **CROSS)
        ax.set_title(
            tr(t"Clusters without point {point}: {model.n_clusters_}. With it: {whole.n_clusters_}")
        )
        return page.alt(ax)

    within = Control(tr("largest loss among"), BUTTONS, "links")
    points = Control(tr("point left out"), (page.rows + 1).tolist(), int(point))
    return Slider(figure, draw, within=within, point=points)
