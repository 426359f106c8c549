"""The exercise of 09_clustering_lab."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.exercises.chapter7 import loss_matrix

type Numbers = list[int]


def merge_numbers(L: np.ndarray, p: list[int], q: list[int]) -> tuple[int, int]:
    """γ and max(a_p, a_q) for the clusters p and q, with a taken over all pairs.

    L has shape (N, N), with 2N on its diagonal. p and q each list two or more points, which are
    numbered from 1.

    >>> demo_L = np.array([[8, 0, 3, 4], [0, 8, 2, 3], [3, 2, 8, 0], [4, 3, 0, 8]])
    >>> print(*merge_numbers(demo_L, [1, 2], [3, 4]))
    2 0
    """
    gamma = min(L[i - 1, j - 1] for i in p for j in q)
    within = [L[i - 1, j - 1] for cluster in (p, q) for i in cluster for j in cluster if i != j]
    return gamma, max(within)


def _two_clusters() -> Iterator[Case]:
    line = loss_matrix(np.array([[0], [10], [21], [31], [90]]))
    yield line, [1, 2], [3, 4]
    yield line, [3, 5, 4], [2, 1]
    rng = np.random.default_rng(9)
    for n in (6, 7, 8, 9, 10, 12, 14, 16):
        numbers, cut = (rng.permutation(n)[1:] + 1).tolist(), rng.integers(2, n - 2)
        yield loss_matrix(rng.normal(size=(n, 2))), numbers[:cut], numbers[cut:]


def _block(L: np.ndarray, p: Numbers, q: Numbers) -> np.ndarray:
    return L[np.ix_(np.subtract(p, 1), np.subtract(q, 1))]


def _diagonal_counted(L: np.ndarray, p: Numbers, q: Numbers) -> tuple[int, int]:
    """Your a is 2N, the entry on the diagonal. A point makes no pair with itself."""
    return merge_numbers(L, p, q)[0], 2 * len(L)


def _numbered_from_zero(L: np.ndarray, p: Numbers, q: Numbers) -> tuple[int, int]:
    """The points are numbered from 1, but NumPy counts from 0. Point i has row i − 1."""
    return merge_numbers(np.roll(L, -1, axis=(0, 1)), p, q)


def _farthest_pair(L: np.ndarray, p: Numbers, q: Numbers) -> tuple[int, int]:
    """γ is the least loss between the two clusters, not the largest."""
    return _block(L, p, q).max(), merge_numbers(L, p, q)[1]


def _only_the_first(L: np.ndarray, p: Numbers, q: Numbers) -> tuple[int, int]:
    """Your second number is a_p alone. Take the larger of a_p and a_q."""
    return merge_numbers(L, p, q)[0], np.triu(_block(L, p, p), 1).max()


def _already_merged(L: np.ndarray, p: Numbers, q: Numbers) -> tuple[int, int]:
    """Your a includes pairs with one point in p and one in q. Take each cluster by itself."""
    return merge_numbers(L, p, q)[0], np.triu(_block(L, p + q, p + q), 1).max()


EXERCISES = [
    Exercise(
        merge_numbers,
        _two_clusters,
        hints=[
            "The loss between points i and j is `L[i - 1, j - 1]`. γ has i in p and j in q.",
            "For a, take i and j from the same cluster, and skip the pairs with `i == j`.",
        ],
        mistakes=[
            _diagonal_counted,
            _numbered_from_zero,
            _farthest_pair,
            _only_the_first,
            _already_merged,
        ],
    )
]
