"""Handwritten digits, as 8 × 8 images, beside their neighbors."""

from math import ceil

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from nncourse._support.language import tr
from nncourse._support.types import Floats, Labeled
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import INK, RED, new_figure
from nncourse.knn import KNNClassifier

PITCH = 10  # from one image to the next: 8 pixels and a gap


class Sheet:
    """Rows of labeled images, gathered into one image, which is far quicker to draw than many."""

    def __init__(self, ax: Axes, columns: float, rows: int):
        ax.set(xlim=(-1, PITCH * columns - 1), ylim=((PITCH + 2) * rows - 3, -4), aspect="equal")
        ax.set_axis_off()
        self.ax, self.pixels = ax, np.full(((PITCH + 2) * rows, round(PITCH * columns)), np.nan)

    def add(
        self, images: Floats, labels: np.ndarray, truth: object, column: float = 0, row: int = 0
    ) -> None:
        """Images from left to right, each below its label. A label unlike `truth` is crossed."""
        for place, (image, label) in enumerate(zip(images, labels)):
            left, top = round(PITCH * (column + place)), (PITCH + 2) * row
            self.pixels[top : top + 8, left : left + 8] = image.reshape(8, 8)
            agrees = truth is None or label == truth
            text, color = (f"{label}", INK) if agrees else (f"{label} ✗", RED)
            self.ax.text(left + 4, top - 0.6, text, ha="center", color=color)

    def draw(self) -> None:
        """Show the images added so far, and start afresh."""
        height, width = self.pixels.shape
        colors = colormaps["Greys"](Normalize(-1.5, 16)(self.pixels), bytes=True)
        self.ax.imshow(colors, extent=(0, width, height, 0), interpolation="nearest")
        self.pixels[:] = np.nan


def show_digits(X: Floats, y: np.ndarray, per_digit: int = 3) -> Picture:
    """The first few samples of each digit."""
    figure, ax = new_figure(size=(7, 0.5 + 0.85 * per_digit))
    sheet = Sheet(ax, 10, per_digit)
    for row in range(per_digit):
        chosen = [np.flatnonzero(y == digit)[row] for digit in np.unique(y)]
        sheet.add(X[chosen], y[chosen], None, row=row)
    sheet.draw()
    ax.set_title(tr("Each digit is 64 gray levels, so one point in 64 dimensions"))
    return Picture.of(figure, tr("Blurry 8 by 8 images of the handwritten digits 0 to 9."))


def mistakes_slider(train: Labeled, test: Labeled, max_k: int = 9, shown: int = 5) -> Slider:
    """The test digits that k-NN gets wrong, a page at a time, each beside its k voters."""
    (X, y), (Q, truth) = train, test
    model = KNNClassifier(max_k).fit(X, y)
    neighbors = model.kneighbors(Q)[1]
    answers = {k: model.set_params(k=k).predict(Q) for k in range(1, max_k + 1)}
    mistakes = {k: np.flatnonzero(answer != truth) for k, answer in answers.items()}
    n_pages = max(1, ceil(max(map(len, mistakes.values())) / shown))  # the same for every k
    figure, ax = new_figure(size=(7, 4.4))
    sheet = Sheet(ax, max_k + 2.6, shown)

    def draw(k: int, page: int) -> str:
        queries = np.array_split(mistakes[k], n_pages)[page - 1]
        for row, i in enumerate(queries):
            voters = neighbors[i, :k]
            sheet.add(Q[[i]], truth[[i]], None, row=row)
            ax.text(
                17, (PITCH + 2) * row + 4, tr(t"read as {answers[k][i]}"), ha="center", va="center"
            )
            sheet.add(X[voters], y[voters], truth[i], column=2.6, row=row)
        sheet.draw()
        finding = tr(t"k = {k}: {len(mistakes[k])} of {len(Q)} wrong")
        title = tr(t"{finding}. Page {page} of {n_pages}, each mistake with its voters")
        ax.set_title(title)
        return tr(t"Misread digits beside their nearest training digits. {title}.")

    pages = Control(tr("page"), range(1, n_pages + 1), 1)
    return Slider(figure, draw, k=Control(tr("neighbors k"), list(answers), 3), page=pages)
