"""A finished figure: a PNG and the words that describe it."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any, Self

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from nncourse.figures._kit.fonts import choose_fonts


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself as the last line of a cell. `alt` serves readers who cannot see it."""

    png: bytes
    alt: str

    @classmethod
    def of(cls, figure: Figure, alt: str) -> Self:
        canvas = FigureCanvasAgg(figure)
        lay_out(figure)
        canvas.draw()
        return cls(encode(canvas), alt)

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        return self.png, {"alt": self.alt}


def lay_out(figure: Figure) -> None:
    """Choose the fonts, then fix the margins. Equal-scale axes can take a few rounds to settle."""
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
