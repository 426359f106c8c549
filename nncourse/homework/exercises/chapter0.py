"""The exercise of 00_start_here."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise


def nearest_distance(x: np.ndarray, X: np.ndarray) -> float:
    """The Euclidean distance from x, shape (d,), to the nearest row of X, shape (N, d).

    >>> print(nearest_distance(np.array([0.0, 0.0]), np.array([[6.0, 8.0], [3.0, 4.0]])))
    5.0
    """
    distances = np.sqrt(((X - x) ** 2).sum(axis=1))
    return distances.min()


def _cases() -> Iterator[Case]:
    yield np.array([1.0, 1.0]), np.array([[7.0, 9.0], [4.0, 5.0]])
    rng = np.random.default_rng(0)
    for n, d in [(1, 2), (3, 1), (4, 3), (10, 2), (50, 4)]:
        yield rng.normal(size=d).round(1), rng.normal(size=(n, d)).round(1)


def _no_root(x: np.ndarray, X: np.ndarray) -> float:
    """That is the squared distance. Take its square root."""
    return nearest_distance(x, X) ** 2


def _row_number(x: np.ndarray, X: np.ndarray) -> np.intp:
    """That is the row number of the nearest sample. `argmin` says where, `min` says how far."""
    return np.linalg.norm(X - x, axis=1).argmin()


def _wrong_axis(x: np.ndarray, X: np.ndarray) -> float:
    """You added down the columns. Each sample is a row, so add along `axis=1`."""
    return np.linalg.norm(X - x, axis=0).min()


def _no_axis(x: np.ndarray, X: np.ndarray) -> np.floating:
    """You added over all the samples at once. `axis=1` gives one distance for each row."""
    return np.linalg.norm(X - x)


def _all_distances(x: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Those are all the distances, and they are right. Return only the smallest."""
    return np.linalg.norm(X - x, axis=1)


EXERCISES = [
    Exercise(
        nearest_distance,
        _cases,
        hints=[
            "First find the distance from x to every row of X. Then pick one of them.",
            "`np.linalg.norm(X - x, axis=1)` holds all the distances. `.min()` picks the least.",
        ],
        mistakes=[_no_root, _row_number, _wrong_axis, _no_axis, _all_distances],
        lengths=["x", "X"],
    )
]
