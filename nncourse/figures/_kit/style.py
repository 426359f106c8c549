"""The one look of all figures. Importing this module also gives it to the reader's own plots."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

# Okabe and Ito's palette, which stays distinct under color blindness, then three more shades.
BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
INK, GRAY, PALE = "#222222", "#777777", "#DDDDDD"
COLORS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, "#999933", "#332288", "#882255", GRAY)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "p", "h")
POSTERIOR_COLORS = LinearSegmentedColormap.from_list("posterior", [BLUE, "white", ORANGE])

SIZE = (7, 4.8)  # inches, for one plane with a legend below it
# FAINT and BOLD are keywords for scatter; CROSS and RING, for plot.
FAINT: dict[str, Any] = {"s": 15, "alpha": 0.6, "linewidths": 0, "zorder": 2}
BOLD: dict[str, Any] = {"s": 60, "edgecolors": INK, "linewidths": 1.1, "zorder": 4}
CROSS: dict[str, Any] = {"marker": "x", "ms": 7, "mew": 1.0, "color": INK, "ls": "", "zorder": 5}
RING: dict[str, Any] = {"marker": "o", "ms": 14, "mew": 1.8, "color": RED, "mfc": "none"}
RING |= {"ls": "", "zorder": 6}

mpl.rcParams.update(
    {
        "figure.dpi": 100,
        "font.size": 10,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "axes.titley": 1.0,  # a fixed place spares matplotlib a slow search for one
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GRAY,
        "axes.prop_cycle": f"cycler(color={COLORS})",
        "figure.titlesize": 12,
        "figure.constrained_layout.h_pad": 0.07,
        "figure.constrained_layout.w_pad": 0.07,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
    }
)


def new_figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as from plt.subplots, but unknown to pyplot. The size is in inches."""
    size = size or (7.0 if columns == 1 else 9.0, 4.0 if rows == 1 else 3.0 * rows)
    figure = Figure(figsize=size, layout="compressed")
    return figure, figure.subplots(rows, columns, **options)


def class_style(number: int) -> dict[str, Any]:
    """The color and marker of a class, as keywords for scatter or plot."""
    return {"color": COLORS[number % len(COLORS)], "marker": MARKERS[number % len(MARKERS)]}


def tint(color: ColorType, strength: float = 0.22) -> np.ndarray:
    """The color mixed with white, as RGB."""
    return 1 - strength * (1 - np.array(mpl.colors.to_rgb(color)))


def as_text(label: object) -> str:
    """The reader's label, escaped so that matplotlib never takes it for a formula."""
    return str(label).replace("$", r"\$")
