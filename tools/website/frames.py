"""Draw every state of a slider ahead of time, with the package's own code."""

import hashlib
import itertools
import math
from dataclasses import dataclass, replace
from io import BytesIO

from PIL import Image

MOST_FRAMES = 400  # for a slider with several controls


@dataclass(frozen=True)
class Dial:
    """A control as the page shows it. `start` is a position among the options."""

    label: str
    options: list[str]
    start: int
    is_choice: bool


@dataclass(frozen=True)
class Frame:
    file: str
    alt: str
    size: tuple[int, int]


@dataclass(frozen=True)
class Film:
    """A frame for each setting of the dials. The last dial runs fastest."""

    dials: list[Dial]
    frames: list[Frame]
    first: Frame


def film(slider, folder):
    controls = thinned(slider.controls)
    settings = list(itertools.product(*(control.values for control in controls.values())))
    pictures = (slider.picture(**dict(zip(controls, values))) for values in settings)
    frames = [save_frame(picture.png, picture.alt, folder) for picture in pictures]
    start = settings.index(tuple(control.start for control in controls.values()))
    return Film([_dial(control) for control in controls.values()], frames, frames[start])


def thinned(controls, most=MOST_FRAMES):
    """The controls with fewer values, if together they have too many. Starts and ends remain.

    A lone control is left whole, since it may be a step-through.
    """
    strides, kept = dict.fromkeys(controls, 1), dict(controls)
    while len(kept) > 1 and math.prod(len(control.values) for control in kept.values()) > most:
        longest = max(kept, key=lambda name: len(kept[name].values))
        if len(kept[longest].values) <= 3:
            break
        strides[longest] += 1
        kept[longest] = _every(strides[longest], controls[longest])
    return kept


def _every(stride, control):
    values = list(control.values)
    start, ends = values.index(control.start), (0, len(values) - 1)
    kept = [value for i, value in enumerate(values) if (i - start) % stride == 0 or i in ends]
    return replace(control, values=kept)


def _dial(control):
    options = [label for label, _ in control.widget().options]
    is_choice = all(isinstance(value, str) for value in control.values)
    return Dial(control.label, options, list(control.values).index(control.start), is_choice)


def save_frame(png, alt, folder):
    """Store a picture in 256 colors, as the notebooks do. Equal pictures share one file."""
    image = Image.open(BytesIO(png))
    name = f"{hashlib.sha256(png).hexdigest()[:16]}.webp"
    image.convert("RGB").quantize().save(folder / name, lossless=True, quality=30, method=2)
    return Frame(name, alt, image.size)
