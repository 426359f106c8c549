"""Small data sets for the notebooks. Each function returns samples X and labels y.

The synthetic ones are built to make one point each, and repeat exactly for a given random_state.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, load_sample_image, make_moons

from nncourse._support.checks import as_count
from nncourse._support.language import tr
from nncourse._support.types import Floats, Labeled

IRIS_PETALS = ("petal length (cm)", "petal width (cm)")


def iris_petals() -> Labeled:
    """The petal length and width of 150 iris flowers, labeled with their species' names."""
    iris = load_iris()
    return iris.data[:, 2:], iris.target_names[iris.target]


def moons(n: int = 200, noise: float = 0.3, random_state: int = 0) -> Labeled:
    """Two interlocking half circles, blurred by Gaussian noise of standard deviation `noise`."""
    X, y = make_moons(n, noise=noise, random_state=random_state)
    return X, np.array(["A", "B"])[y]


def moons_posterior(Q: Floats, noise: float = 0.3) -> Floats:
    """The true P(B | x) of `moons` at each row of Q, by summing along the half circles."""
    arc, side = make_moons(200, shuffle=False)
    squared = cdist(Q, arc, "sqeuclidean")
    density = np.exp((squared.min(axis=1, keepdims=True) - squared) / (2 * noise**2))
    return density[:, side == 1].sum(axis=1) / density.sum(axis=1)


def _two_classes(n: int, random_state: int) -> tuple[np.random.Generator, np.ndarray, np.ndarray]:
    """A generator, a column of alternating signs, and the labels that go with them."""
    is_b = np.arange(n) % 2
    return np.random.default_rng(random_state), 2.0 * is_b[:, None] - 1, np.array(["A", "B"])[is_b]


def round_clouds(n: int = 200, d: int = 20, random_state: int = 0) -> Labeled:
    """Two unit Gaussians whose means are 4 apart, along the diagonal of d features."""
    rng, sign, y = _two_classes(n, random_state)
    return rng.normal(size=(n, d)) + 2 * sign / np.sqrt(d) + 5, y


def glitchy_readings(n: int = 200, d: int = 20, random_state: int = 0) -> Labeled:
    """d sensors read −1 (class A) or +1 (class B), but one reading in ten is wildly off."""
    rng, sign, y = _two_classes(n, random_state)
    glitches = (rng.random((n, d)) < 0.1) * rng.normal(0, 30, (n, d))
    return sign + rng.normal(0, 0.5, (n, d)) + glitches, y


def word_counts(n: int = 200, d: int = 20, random_state: int = 0) -> Labeled:
    """Counts of d words in texts of 20 to 2,000 words. Each class favors half of the words."""
    rng, sign, y = _two_classes(n, random_state)
    taste = 1 + 0.3 * sign * (-1) ** np.arange(d)
    lengths = (20 * 100 ** rng.random(n)).astype(int)
    return rng.multinomial(lengths, taste / taste.sum(axis=1, keepdims=True)).astype(float), y


def slanted_clouds(n: int = 200, random_state: int = 0) -> Labeled:
    """Two long, thin Gaussians side by side, with one covariance."""
    rng, sign, y = _two_classes(n, random_state)
    along, across = rng.normal(0, 2.5, (n, 1)), rng.normal(0, 0.2, (n, 1))
    return along * [0.8, 0.6] + across * [-0.6, 0.8] + sign * [0.8, 0] + [0, 6], y


def spiral(n: int = 400, random_state: int = 0) -> Labeled:
    """One rolled-up ribbon, in order from its inner end. The inner half is A, the outer half B."""
    rng = np.random.default_rng(random_state)
    angle = np.pi * np.sqrt(np.linspace(1, 25, n))  # evenly spaced along the ribbon
    X = (angle * np.array([np.cos(angle), np.sin(angle)])).T + rng.normal(0, 0.35, (n, 2))
    return X, np.where(np.arange(n) < n // 2, "A", "B")


def photo_patches(n: int, size: int, random_state: int = 0) -> Labeled:
    """n squares of size × size pixels, from different places in scikit-learn's two photographs.

    A row holds red, green and blue, from 0 to 1, for each pixel in reading order, so
    `X[0].reshape(size, size, 3)` is a picture. The label names the photograph.

    >>> X, y = photo_patches(100, size=8)
    >>> X.shape, np.unique(y).tolist()
    ((100, 192), ['china', 'flower'])
    """
    names = np.array(["china", "flower"])
    photos = np.stack([load_sample_image(f"{name}.jpg") for name in names])
    n, size, height = as_count(n, "n"), as_count(size, "size"), photos.shape[1]
    if size > height:
        raise ValueError(
            tr(t"size = {size} is too large: the photographs are {height} pixels high.")
        )
    squares = sliding_window_view(photos, (size, size, 3), axis=(1, 2, 3))
    places = squares.shape[:3]  # photograph, top row, left column
    available = math.prod(places)
    if n > available:
        raise ValueError(tr(t"n = {n} is too many: the photographs hold {available} such patches."))
    chosen = np.random.default_rng(random_state).choice(available, n, replace=False)
    photo, top, left = np.unravel_index(chosen, places)
    return squares[photo, top, left].reshape(n, -1) / 255, names[photo]
