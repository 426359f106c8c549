"""The exercises of 11_approximate_search."""

import math
from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.forms import AnyOrder


def most_similar(x: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """The row numbers of the k rows of X with the largest cosine to x, the most similar first.

    x has shape (d,), and X has shape (N, d). No vector is zero, and no two cosines are equal.

    >>> most_similar(np.array([1.0, 0.0]), np.array([[1.0, 1.0], [0.0, 2.0], [9.0, 1.0]]), k=2)
    array([2, 0])
    """
    cosines = X @ x / (np.linalg.norm(X, axis=1) * np.linalg.norm(x))
    return np.argsort(-cosines)[:k]


def _vectors() -> Iterator[Case]:
    yield np.array([1.0, 0.0]), np.array([[5.0, 5.0], [9.0, 1.0], [-1.0, 0.1], [0.5, 0.0]]), 2
    rng = np.random.default_rng(0)
    for n, d, k in [(1, 2, 1), (4, 2, 4), (6, 3, 1), (5, 5, 3), (12, 4, 5), (40, 8, 10)]:
        X = rng.normal(size=(n, d)) * rng.uniform(1, 9, (n, 1))
        yield rng.normal(size=d).round(2), X.round(2), k


def _dot_products(x: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """That ranks by the dot product, which favors long rows. Divide by each row's length."""
    return np.argsort(-(X @ x))[:k]


def _least_similar(x: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """Those are the least similar rows. `argsort` puts the smallest first."""
    return most_similar(-x, X, k)


def _by_distance(x: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """That ranks by the Euclidean distance, which agrees with the cosine only for unit vectors."""
    return np.argsort(np.linalg.norm(X - x, axis=1))[:k]


def _best_last(x: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """Those are the right rows, backward. Put the most similar first."""
    return most_similar(x, X, k)[::-1]


def recall_by_distance(found: np.ndarray, true: np.ndarray) -> float:
    """The share of all the answers that are no farther than their query's true k-th neighbor.

    Both have shape (queries, k). Each row holds one query's distances, in ascending order.

    >>> print(recall_by_distance(np.array([[1, 3, 3, 8]]), np.array([[1, 2, 3, 3]])))
    0.75
    """
    return np.mean(found <= true[:, -1:])


def _distance_lists() -> Iterator[Case]:
    yield np.array([[2.0, 5.0]]), np.array([[1.0, 2.0]])
    rng = np.random.default_rng(0)
    for n, k in [(2, 1), (2, 3), (3, 3), (5, 2), (8, 4), (20, 10)]:
        distances = np.sort(rng.integers(1, 5 * k, (n, 2 * k)) * rng.integers(1, 5, (n, 1))) / 2
        chosen = np.sort([rng.permutation(k + 2 if k > 1 else 2)[:k] for _ in range(n)])
        yield np.take_along_axis(distances, chosen, axis=1), distances[:, :k]


def _strictly_nearer(found: np.ndarray, true: np.ndarray) -> float:
    """An answer exactly as far as the k-th neighbor counts too. Use `<=`."""
    return np.mean(found < true[:, -1:])


def _place_by_place(found: np.ndarray, true: np.ndarray) -> float:
    """That compares place by place, so one miss spoils all the places after it. Compare each
    answer with the last true distance of its row."""
    return np.mean(found <= true)


def _one_limit(found: np.ndarray, true: np.ndarray) -> float:
    """That uses one limit for all the queries. Each row has its own k-th distance."""
    return np.mean(found <= true.max())


def probed_rows(x: np.ndarray, X: np.ndarray, centers: np.ndarray, probes: int) -> np.ndarray:
    """The row numbers of the samples in the `probes` cells whose centers are nearest to x.

    x has shape (d,), X has shape (N, d), and centers has shape (C, d). A sample lies in the cell of
    its nearest center. No distances tie, and the rows may come in any order.

    >>> probed_rows(np.array([4.0]), np.array([[1.0], [6.0], [2.0]]), np.array([[0.0], [9.0]]), 1)
    array([0, 2])
    """
    cell_of = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)
    probed = np.argsort(np.linalg.norm(centers - x, axis=1))[:probes]
    return np.flatnonzero(np.isin(cell_of, probed))


def _cells() -> Iterator[Case]:
    yield np.array([4.0]), np.array([[6.0], [1.0], [8.0], [2.0]]), np.array([[9.0], [0.0]]), 1
    rng = np.random.default_rng(1)
    for n, d, c, probes in [(6, 1, 3, 2), (8, 2, 4, 1), (9, 2, 3, 3), (20, 3, 6, 2), (60, 4, 9, 4)]:
        x, X, centers = (rng.normal(size=shape).round(2) for shape in (d, (n, d), (c, d)))
        yield x, X, centers, probes


def _one_cell(x: np.ndarray, X: np.ndarray, centers: np.ndarray, probes: int) -> np.ndarray:
    """That probes only the nearest cell. Take the first `probes` of the sorted centers."""
    return probed_rows(x, X, centers, 1)


def _cell_numbers(x: np.ndarray, X: np.ndarray, centers: np.ndarray, probes: int) -> np.ndarray:
    """Those are the numbers of the right cells. Return the samples that lie in them."""
    return probed_rows(x, centers, centers, probes)


def _mask(x: np.ndarray, X: np.ndarray, centers: np.ndarray, probes: int) -> np.ndarray:
    """That is True or False for each sample. `np.flatnonzero` turns it into row numbers."""
    return np.isin(np.arange(len(X)), probed_rows(x, X, centers, probes))


def tables_needed(degrees: float, bits: int, recall: float) -> int:
    """The fewest tables of `bits` bits that find a neighbor with a chance of at least `recall`.

    The neighbor lies at an angle of `degrees`, between 0 and 180. `recall` lies between 0 and 1.

    >>> tables_needed(degrees=90, bits=1, recall=0.9)
    4
    """
    collides = (1 - degrees / 180) ** bits
    return int(np.ceil(np.log(1 - recall) / np.log(1 - collides)))


def _tables() -> Iterator[Case]:
    yield from [(45, 1, 0.9), (60, 2, 0.8), (1, 2, 0.6), (30, 10, 0.95), (120, 3, 0.3)]
    yield from [(10, 32, 0.99), (60, 16, 0.95)]


def _rounded_down(degrees: float, bits: int, recall: float) -> int:
    """That is one table too few. Round up, so that the chance reaches `recall`."""
    return tables_needed(degrees, bits, recall) - 1


def _one_bit(degrees: float, bits: int, recall: float) -> int:
    """That is the answer for one bit. All the bits of a table must agree: raise to their power."""
    return tables_needed(degrees, 1, recall)


def _chances_added(degrees: float, bits: int, recall: float) -> int:
    """That adds the tables' chances, but several may find the same neighbor. Multiply their
    chances of missing it."""
    return math.ceil(recall / (1 - degrees / 180) ** bits)


def walk_ends(x: np.ndarray, X: np.ndarray, links: np.ndarray) -> np.ndarray:
    """The row numbers of the samples at which a greedy walk toward x would stop, in any order.

    x has shape (d,), and X has shape (N, d). Row i of links, shape (N, K), lists the samples to
    which a walk may step from sample i. It steps only to one that is strictly nearer to x.

    >>> walk_ends(np.array([0]), np.array([[1], [2], [5], [6]]), np.array([[1], [0], [3], [2]]))
    array([0, 2])
    """
    distances = np.linalg.norm(X - x, axis=1)
    return np.flatnonzero(distances[links].min(axis=1) >= distances)


def _graphs() -> Iterator[Case]:
    yield np.array([0.0]), np.array([[3.0], [-1.0], [1.0]]), np.array([[2], [2], [1]])
    rng = np.random.default_rng(2)
    for n, d, k in [(4, 1, 1), (6, 2, 2), (9, 2, 2), (15, 3, 3), (40, 4, 3)]:
        links = (np.arange(n)[:, None] + [1 + rng.permutation(n - 1)[:k] for _ in range(n)]) % n
        yield rng.integers(-3, 4, d) * 1.0, rng.integers(-6, 7, (n, d)) * 1.0, links


def _steps_on_a_tie(x: np.ndarray, X: np.ndarray, links: np.ndarray) -> np.ndarray:
    """The walk also stops where its best link is exactly as far. Use `>=`."""
    distances = np.linalg.norm(X - x, axis=1)
    return np.flatnonzero(distances[links].min(axis=1) > distances)


def _any_link_farther(x: np.ndarray, X: np.ndarray, links: np.ndarray) -> np.ndarray:
    """That stops wherever some link is no nearer. The walk stops only if none is nearer."""
    distances = np.linalg.norm(X - x, axis=1)
    return np.flatnonzero(distances[links].max(axis=1) >= distances)


def _goes_on(x: np.ndarray, X: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Those are the samples from which the walk goes on. Return the others."""
    return np.setdiff1d(np.arange(len(X)), walk_ends(x, X, links))


EXERCISES = [
    Exercise(
        most_similar,
        _vectors,
        hints=[
            "`X @ x` holds all the dot products. Which lengths must divide them?",
            "`np.argsort(-cosines)` puts the largest first. Keep the first k.",
        ],
        mistakes=[_dot_products, _least_similar, _by_distance, _best_last],
        lengths=["x", "X"],
        numpy_alone=True,
    ),
    Exercise(
        recall_by_distance,
        _distance_lists,
        hints=[
            "Each query has its own limit: the last entry of its row in `true`.",
            "`true[:, -1:]` is a column, so it broadcasts. The mean of True and False is a share.",
        ],
        mistakes=[_strictly_nearer, _place_by_place, _one_limit],
        lengths=["found", "true"],
        numpy_alone=True,
    ),
    Exercise(
        probed_rows,
        _cells,
        hints=[
            "Answer two questions: which cell is each sample in, and which cells does x probe?",
            "`np.linalg.norm(X[:, None] - centers, axis=2)` has shape (N, C).",
            "`np.isin(cell_of, probed)` is True for the samples that you want.",
        ],
        mistakes=[_one_cell, _cell_numbers, _mask],
        form=AnyOrder(),
        lengths=["x", "X", "centers"],
        numpy_alone=True,
    ),
    Exercise(
        tables_needed,
        _tables,
        hints=[
            "In degrees, θ/π is `degrees / 180`. First find the chance that one table collides.",
            "Count L up from 1 until the chance is large enough, or solve for L with logarithms.",
        ],
        mistakes=[_rounded_down, _one_bit, _chances_added],
        numpy_alone=True,
    ),
    Exercise(
        walk_ends,
        _graphs,
        hints=[
            "No walking is needed. Compare each sample's distance to x with those of its links.",
            "If `distances` has shape (N,), then `distances[links]` has shape (N, K).",
        ],
        mistakes=[_steps_on_a_tie, _any_link_farther, _goes_on],
        form=AnyOrder(),
        lengths=["x", "X"],
        numpy_alone=True,
    ),
]
