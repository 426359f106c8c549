"""The benchmarks' data, by kind. The real kinds come with scikit-learn, and need no download."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import map_coordinates
from sklearn.datasets import load_digits, make_blobs

from nncourse.datasets import photo_patches


def patches(n, d, rng):
    return photo_patches(n, round((d / 3) ** 0.5))[0]


def digits(n, d, rng):
    """The 8 × 8 digits, enlarged, turned by up to 15° and shifted by up to 2 pixels in 28."""
    images, side = load_digits().images, round(d**0.5)
    line = np.linspace(-5, 5, side)
    places = (line[:, None] + 1j * line).ravel() * np.exp(1j * rng.uniform(-0.26, 0.26, (n, 1)))
    places += 3.5 + 3.5j + rng.uniform(-0.74, 0.74, (n, 2)) @ [[1], [1j]]
    which = np.broadcast_to(rng.integers(len(images), size=(n, 1)), places.shape)
    return map_coordinates(images, [which, places.real, places.imag], order=1, mode="grid-constant")


def clusters(n, d, rng):
    return make_blobs(n, d, centers=17, random_state=d)[0]


def tight_groups(n, d, rng):
    return rng.normal(size=(1000, d))[rng.integers(1000, size=n)] + rng.normal(0, 1e-3, (n, d))


def sheet(n, d, rng):
    return np.sin(rng.random((n, 3)) @ rng.normal(size=(3, d)))  # bent, but only 3-dimensional


def walk(n, d, rng):
    """Windows of one random walk, as of a price or a temperature."""
    return rng.permutation(sliding_window_view(rng.normal(size=n + d - 1).cumsum(), d))


def categories(n, d, rng):
    """Features of ten categories each, one-hot coded. A query ties with about 100 samples."""
    return np.eye(10)[rng.integers(10, size=(n, d // 10))].reshape(n, -1)


def words(n, d, rng):
    """How often each of d words occurs in short texts. The j-th has a mean count of 2/j."""
    return rng.poisson(2 / np.arange(1, d + 1), (n, d)).astype(float)


KINDS = {
    "patches": patches,
    "digits": digits,
    "8 x 8 digits": lambda n, d, rng: rng.permutation(load_digits().data)[:n],
    "clusters": clusters,
    "tight groups": tight_groups,
    "sheet": sheet,
    "walk": walk,
    "categories": categories,
    "words": words,
    "uniform": lambda n, d, rng: rng.random((n, d)),
    "whole numbers": lambda n, d, rng: np.floor(10 * rng.random((n, d))),
    "bits": lambda n, d, rng: np.floor(2 * rng.random((n, d))),
}


@lru_cache(maxsize=1)
def data(kind, n, d):
    """n samples of d features, in two classes that overlap along the sum of two features."""
    rng = np.random.default_rng(n + d)
    X = KINDS[kind](n, d, rng)
    feature = X[:, d // 2] + X[:, d // 3]
    return X, (feature + rng.normal(0, 0.3 * feature.std(), n) > feature.mean()).astype(int)
