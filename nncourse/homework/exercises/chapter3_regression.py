"""The exercise of 03_knn's section on regression."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise


def regression_errors(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The leave-one-out mean squared error of k-NN regression for k = 1 … K; shape (K,).

    y, shape (N,), holds the samples' values. rows[n] holds the row numbers of the K nearest other
    samples of sample n, nearest first, so rows has shape (N, K).

    >>> regression_errors(np.array([0.0, 3.0, 6.0]), np.array([[1, 2], [0, 2], [1, 0]]))
    array([ 9. , 13.5])
    """
    predictions = np.cumsum(y[rows], axis=1) / np.arange(1, rows.shape[1] + 1)
    return np.mean((predictions - y[:, None]) ** 2, axis=0)


def _lists() -> Iterator[Case]:
    yield np.array([1.0, 4.0]), np.array([[1], [0]])
    yield np.array([0.0, 2.0, 8.0]), np.array([[1, 2], [0, 2], [1, 0]])
    rng = np.random.default_rng(6)
    for n, K in [(4, 2), (6, 5), (30, 8)]:
        x = rng.random(n)
        yield rng.normal(size=n).round(2), np.abs(x - x[:, None]).argsort(axis=1)[:, 1 : K + 1]


def _only_the_kth(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """You predicted with the k-th neighbor alone. Average the values of the first k."""
    return np.mean((y[rows] - y[:, None]) ** 2, axis=0)


def _squared_too_soon(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """You averaged the neighbors' squared errors. Average their values first, and then square the
    error of that one prediction."""
    return np.cumsum(_only_the_kth(y, rows)) / np.arange(1, rows.shape[1] + 1)


def _summed(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """That is the sum of the squared errors. Divide it by N."""
    return regression_errors(y, rows) * len(y)


def _root(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """That is the square root of the mean squared error. Leave the root out."""
    return np.sqrt(regression_errors(y, rows))


EXERCISES = [
    Exercise(
        regression_errors,
        _lists,
        hints=[
            "`y[rows]` holds the neighbors' values. For one k, average its first k columns.",
            "Subtract y from those predictions, square, and take the mean. Repeat for each k.",
        ],
        mistakes=[_only_the_kth, _squared_too_soon, _summed, _root],
        lengths=["y"],
    )
]
