"""A finished figure: a PNG and the words that describe it."""

from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, Self

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from nncourse._support.files import save_new
from nncourse._support.language import tr
from nncourse.figures._kit.fonts import choose_fonts

# matplotlib is not thread-safe, and JupyterLab moves sliders on a second thread while cells run.
DRAWING = RLock()
PRINT_DPI = 300
# The formats of Picture.save. With no date in it, a file is the same each time.
METADATA: dict[str, dict] = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself as the last line of a cell. `alt` serves readers who cannot see it."""

    png: bytes
    alt: str
    figure: Figure | None = field(default=None, compare=False)

    @classmethod
    def of(cls, figure: Figure, alt: str) -> Self:
        canvas = FigureCanvasAgg(figure)
        with DRAWING:
            lay_out(figure)
            canvas.draw()
        return cls(encode(canvas), alt, figure)

    def save(self, path: str | PathLike) -> Path:
        """Save for print as .png, .pdf or .svg. A slider's picture is saved as the screen has it.

        No file is replaced: if the name is taken, the picture goes to name-2.png and so on.
        Returns the path of the file that holds it.
        """
        path, file = Path(path), BytesIO()
        if (suffix := path.suffix.lower()) not in METADATA:
            raise ValueError(tr(t"The name {path.name!r} must end in .png, .pdf or .svg."))
        figure, dpi = self.figure, PRINT_DPI
        if figure is None:
            figure, dpi = Figure(dpi=100), 100
            figure.figimage(np.asarray(Image.open(BytesIO(self.png))), resize=True)
        with DRAWING, rc_context({"svg.hashsalt": "nncourse"}):
            figure.savefig(file, format=suffix[1:], dpi=dpi, metadata=METADATA[suffix])
        return save_new(path, file.getvalue())

    def __repr__(self) -> str:
        return tr(t"Figure: {self.alt}")

    def html(self) -> str:
        """An <img> element that holds the picture."""
        source = b64encode(self.png).decode()
        return f'<img alt="{escape(self.alt)}" src="data:image/png;base64,{source}">'

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """JupyterLab shows alt text only in HTML, and exporters need the PNG.

        In 256 colors, the two together are smaller than one copy in full color.
        """
        file = BytesIO()
        Image.open(BytesIO(self.png)).quantize().save(file, "png")
        small = Picture(file.getvalue(), self.alt)
        bundle = {"text/plain": repr(self), "text/html": small.html()}
        return bundle | {"image/png": b64encode(small.png).decode()}, {
            "image/png": {"alt": self.alt}
        }


def lay_out(figure: Figure) -> None:
    """Choose the fonts, then fix the margins. Equal-scale axes can take a few rounds to settle."""
    for ax in figure.axes:  # a category gets its label only when someone asks for it
        ax.get_xticklabels(), ax.get_yticklabels()
    choose_fonts([figure])
    engine = figure.get_layout_engine()
    for _ in range(4 if engine else 0):
        before = [ax.get_position().bounds for ax in figure.axes]
        engine.execute(figure)  # type: ignore[union-attr]
        if np.allclose(before, [ax.get_position().bounds for ax in figure.axes], atol=0.01):
            break
    figure.set_layout_engine("none")


def encode(canvas: FigureCanvasAgg, compression: int = 6) -> bytes:
    """What the canvas shows, as a PNG. Compression runs from 1 (quick) to 9 (small)."""
    file = BytesIO()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image.save(file, "png", compress_level=compression)
    return file.getvalue()
