"""The one slider helper: a figure that is drawn again, quickly, whenever a control moves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from nncourse._support.language import tr
from nncourse.figures._kit.fonts import choose_fonts
from nncourse.figures._kit.live import show_live
from nncourse.figures._kit.picture import DRAWING, Picture, encode, lay_out


@dataclass(frozen=True)
class Control:
    """One slider over the given values, or a row of buttons if they are all text.

    A button shows its value's translation, if `mark` has entered one. `draw` gets the value itself.
    """

    label: str
    values: Sequence[Any]
    start: Any

    def widget(self) -> ipywidgets.ValueWidget:
        is_text = all(isinstance(value, str) for value in self.values)
        kind = ipywidgets.ToggleButtons if is_text else ipywidgets.SelectionSlider
        labels = [f"{v:g}" if isinstance(v, float) else str(v) for v in self.values]
        return kind(
            options=list(zip(map(tr, labels) if is_text else labels, self.values)),
            value=self.start,
            description=self.label,
            style={"description_width": "11em"},
            layout={"width": "auto" if is_text else "40em", "max_width": "95%"},
        )


class Slider:
    """A figure that follows its controls.

    The caller first draws what never changes: limits, axis labels, legends, fixed samples. Then
    `draw(**values)` adds what depends on the controls, sets the titles and returns the alt text.
    Whatever it adds to the axes is removed before the next call. It must leave the limits, ticks
    and figure-level legends alone: they are the slow part of a figure, so they are drawn only once.
    """

    def __init__(self, figure: Figure, draw: Callable[..., str], **controls: Control):
        self.figure, self.draw, self.controls = figure, draw, controls
        self._canvas = FigureCanvasAgg(figure)
        for ax in figure.axes:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        self._fixed = set(self._contents())
        self._backdrop: Any = None
        self.first_picture = self.picture()

    def picture(self, **values: Any) -> Picture:
        """The picture for these values. A control that is not named stays where it starts."""
        with DRAWING:
            return self._redraw({name: c.start for name, c in self.controls.items()} | values)

    def _redraw(self, values: dict[str, Any]) -> Picture:
        for artist in set(self._contents()) - self._fixed:
            artist.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
            ax.set_prop_cycle(None)
        alt = self.draw(**values)
        contents = self._contents()
        is_first = self._backdrop is None
        choose_fonts(contents)
        if is_first:
            self._draw_backdrop(contents)
        self._canvas.restore_region(self._backdrop)
        for artist in contents:
            self.figure.draw_artist(artist)
        return Picture(encode(self._canvas, compression=6 if is_first else 1), alt)

    def _contents(self) -> list[Artist]:
        """All that the axes hold but their backgrounds, ticks and labels, bottom layer first."""
        return [
            artist
            for ax in self.figure.axes
            for artist in sorted(ax.get_children(), key=Artist.get_zorder)
            if artist is not ax.patch
            and not isinstance(artist, Axis)
            and (ax.axison or artist not in ax.spines.values())
        ]

    def _draw_backdrop(self, contents: list[Artist]) -> None:
        lay_out(self.figure)
        shown = [artist for artist in contents if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        for artist in shown:
            artist.set_visible(True)

    def _ipython_display_(self) -> None:
        controls = {name: control.widget() for name, control in self.controls.items()}
        show_live(controls, self.picture, self.first_picture)
