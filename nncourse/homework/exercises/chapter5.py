"""The exercises of 05_fast_search."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise

Summary = tuple[np.ndarray, float]
Found = tuple[list[int], int]


def describe_node(samples: np.ndarray) -> tuple[np.ndarray, float]:
    """The center M_p, shape (d,), and the radius r_p of a node's samples, shape (N_p, d).

    >>> print(*describe_node(np.array([[0.0, 0.0], [0.0, 0.0], [9.0, 12.0]])))
    [3. 4.] 10.0
    """
    center = samples.mean(axis=0)
    return center, np.linalg.norm(samples - center, axis=1).max()


def _nodes() -> Iterator[Case]:
    yield (np.array([[0.0, 0], [0, 0], [9, 12]]),)
    yield (np.array([[2.0, 7]]),)
    rng = np.random.default_rng(0)
    for n, d in [(3, 1), (4, 2), (5, 3), (9, 2), (20, 5)]:
        yield (rng.integers(-9, 10, (n, d)).astype(float),)


def _squared_radius(samples: np.ndarray) -> Summary:
    """Your radius is a squared distance. Take its square root."""
    center, radius = describe_node(samples)
    return center, radius**2


def _mean_radius(samples: np.ndarray) -> Summary:
    """That is the average distance to the center. The ball must hold every sample: take the max."""
    center = samples.mean(axis=0)
    return center, np.linalg.norm(samples - center, axis=1).mean()


def _one_long_vector(samples: np.ndarray) -> Summary:
    """`np.linalg.norm` took the whole array as one vector. Give it `axis=1`, for one distance a
    sample, and then take the largest."""
    center = samples.mean(axis=0)
    return center, float(np.linalg.norm(samples - center))


def _column_lengths(samples: np.ndarray) -> Summary:
    """You measured the length of each column. A sample is a row, so its distance needs `axis=1`."""
    center = samples.mean(axis=0)
    return center, np.linalg.norm(samples - center, axis=0).max()


def skipped_nodes(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """True for each node that rule 1 skips in a search for the k nearest neighbors of x.

    The nodes have centers, shape (n, d), and radii, shape (n,). `measured` lists the distances
    from x to the samples measured so far, in no special order. It may hold fewer than k.

    >>> demo_centers, radii = np.array([[6.0], [9.0]]), np.array([2.0, 2.0])
    >>> skipped_nodes(np.array([0.0]), demo_centers, radii, measured=[8.0, 1.0, 5.0], k=2)
    array([False,  True])
    """
    B = sorted(measured)[k - 1] if len(measured) >= k else np.inf
    return B + radii < np.linalg.norm(centers - x, axis=1)


def _searches() -> Iterator[Case]:
    x, centers, radii = np.zeros(1), np.array([[6.0], [9.0]]), np.array([2.0, 2.0])
    for measured, k in [([5.0], 1), ([4.0], 1), ([8.0, 1.0, 5.0], 2), ([1.0], 2), ([], 1)]:
        yield x, centers, radii, measured, k
    rng = np.random.default_rng(1)
    for n, d, k in [(4, 2, 1), (6, 2, 2), (8, 3, 3), (12, 2, 4), (20, 3, 2), (30, 2, 3)]:
        x, centers = rng.normal(0, 2, d).round(1), rng.normal(0, 4, (n, d)).round(1)
        yield x, centers, rng.uniform(1, 3, n).round(1), rng.uniform(0, 6, 6).round(2).tolist(), k


def _kth(measured: list[float], k: int) -> float:
    return sorted([*measured, *[np.inf] * k])[k - 1]


def _squares_in_rule(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """You compared B + r with the squared distance to the center. The triangle inequality holds
    for distances, and not for their squares: take the square root."""
    return _kth(measured, k) + radii < ((centers - x) ** 2).sum(axis=1)


def _all_squared(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """You squared each term, but (B + r)² is more than B² + r², so this skips nodes that may hold
    a neighbor. Compare the distances themselves."""
    return _kth(measured, k) ** 2 + radii**2 < ((centers - x) ** 2).sum(axis=1)


def _touching_skipped(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """You skip a node whose ball just touches the ball of radius B. It may hold a sample that ties
    with the best, so use <, not <=."""
    return _kth(measured, k) + radii <= np.linalg.norm(centers - x, axis=1)


def _best_as_bound(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """Your B is the best distance so far. To get on the list, a sample need only beat the k-th."""
    return skipped_nodes(x, centers, radii, measured, 1)


def _bound_too_soon(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """Fewer than k samples are measured here, so any sample would get on the list. Until there are
    k, B is `np.inf`."""
    return skipped_nodes(x, centers, radii, measured, min(k, len(measured)) or 1)


def _kept_nodes(
    x: np.ndarray, centers: np.ndarray, radii: np.ndarray, measured: list[float], k: int
) -> np.ndarray:
    """You marked the nodes that must be searched. True should mean skipped."""
    return ~skipped_nodes(x, centers, radii, measured, k)


def worst_shortcut(D: np.ndarray) -> float:
    """The largest D[a, c] − D[a, b] − D[b, c] over all a, b and c, which need not be different.

    D is a symmetric (n, n) table of distances with zeros on its diagonal.

    >>> print(worst_shortcut(np.array([[0.0, 1.0, 4.0], [1.0, 0.0, 1.0], [4.0, 1.0, 0.0]])))
    2.0
    """
    savings = D[:, None, :] - D[:, :, None] - D[None, :, :]  # savings[a, b, c]
    return savings.max()


def _tables() -> Iterator[Case]:
    yield (np.array([[0.0, 1, 4], [1, 0, 1], [4, 1, 0]]),)
    yield (np.array([[0.0, 1, 4], [1, 0, 9], [4, 9, 0]]),)
    yield (np.array([[0.0, 3, 4], [3, 0, 5], [4, 5, 0]]),)
    rng = np.random.default_rng(2)
    for n, power in [(4, 2), (5, 1), (6, 2), (8, 3), (12, 2)]:
        X = rng.integers(0, 9, (n, 2))
        yield ((np.abs(X[:, None] - X) ** power).sum(axis=2).astype(float),)


def _longest_detour(D: np.ndarray) -> float:
    """You found the most that a stop at b can add. We want the most that it can save: the direct
    distance minus the two legs."""
    return (D[:, :, None] + D - D[:, None, :]).max()


def _only_in_order(D: np.ndarray) -> float:
    """You tried only a < b < c, but the stop b can be any of the points."""
    n = len(D)
    triples = [(a, b, c) for c in range(n) for b in range(c) for a in range(b)]
    return max([0.0] + [D[a, c] - D[a, b] - D[b, c] for a, b, c in triples])


def _only_different(D: np.ndarray) -> float:
    """You left out the triples in which a point repeats. With b = a the saving is 0, so the answer
    is never negative."""
    D = D + np.diag(np.full(len(D), np.nan))
    return np.nanmax(D[:, None, :] - D[:, :, None] - D)


def ring_bounds(to_query: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """The best lower bound on D(x, x_i) for each of N samples, from m centers; shape (N,).

    to_query[j] is D(x, M_j), shape (m,). stored[i, j] is D(x_i, M_j), shape (N, m).

    >>> ring_bounds(np.array([5.0, 2.0]), np.array([[1.0, 3.0], [4.0, 8.0], [5.0, 2.0]]))
    array([4., 6., 0.])
    """
    return np.abs(stored - to_query).max(axis=1)


def _rings() -> Iterator[Case]:
    yield np.array([5.0]), np.array([[1.0], [7.0]])
    yield np.array([5.0, 2.0]), np.array([[1.0, 3], [4, 8], [5, 2]])
    rng = np.random.default_rng(3)
    for n, m in [(3, 3), (4, 2), (6, 4), (15, 3)]:
        points, centers = rng.integers(0, 9, (n + 1, 1, 2)), rng.integers(0, 9, (m, 2))
        table = np.abs(points - centers).sum(axis=2).astype(float)
        yield table[0], table[1:]


def _one_side(to_query: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """That is the lecture's side alone. A sample can also be too far from a center: use np.abs."""
    return (to_query - stored).max(axis=1)


def _weakest(to_query: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """You took the least of the bounds. All of them are true, so the largest says the most."""
    return np.abs(stored - to_query).min(axis=1)


def _added(to_query: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """You added the bounds, and their sum can exceed the true distance. Take the largest."""
    return np.abs(stored - to_query).sum(axis=1)


def _squares_subtracted(to_query: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """You subtracted squared distances, for which the triangle inequality fails. Subtract the
    distances themselves."""
    return np.abs(stored**2 - to_query**2).max(axis=1)


def guided_search(
    x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int
) -> tuple[list[int], int]:
    """The rows of the k samples nearest to x, nearest first, and how many distances it took.

    bounds[i] is a lower bound on the Euclidean distance from x to X[i]. Measure the samples in
    order of rising bound, and stop before the first whose bound is above B. There are no ties.

    >>> demo_X, bounds = np.array([[9.0], [2.0], [4.0], [7.0]]), np.array([8.0, 1.5, 1.0, 3.0])
    >>> guided_search(np.array([0.0]), demo_X, bounds, k=1)
    ([1], 2)
    """
    measured: list[tuple[float, int]] = []  # (distance, row), nearest first
    for row in np.argsort(bounds).tolist():
        B = measured[k - 1][0] if len(measured) >= k else np.inf
        if bounds[row] > B:
            break  # the later bounds are larger still
        measured = sorted([*measured, (float(np.linalg.norm(X[row] - x)), row)])
    return [row for _, row in measured[:k]], len(measured)


def _bounded_samples() -> Iterator[Case]:
    for k in [1, 2, 4]:
        yield np.zeros(1), np.array([[9.0], [2], [4], [7]]), np.array([8, 1.5, 1, 3]), k
    rng = np.random.default_rng(4)
    for n, d, k in [(6, 2, 1), (8, 2, 2), (12, 3, 3), (25, 2, 4), (40, 2, 1), (60, 3, 5)]:
        x, X = rng.normal(0, 3, d).round(2), rng.normal(0, 3, (n, d)).round(2)
        yield x, X, (np.linalg.norm(X - x, axis=1) * rng.uniform(0.3, 0.95, n)).round(4), k


def _measures_all(x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int) -> Found:
    """The neighbors are right, but you counted every sample. Stop once a bound is above B, and
    count only the samples that you have measured."""
    return guided_search(x, X, bounds, k)[0], len(X)


def _trusts_bounds(x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int) -> Found:
    """You took the k samples of least bound. A low bound says only that a sample may be near, so
    go on measuring until a bound is above B."""
    rows = np.argsort(bounds)[:k]
    return rows[np.linalg.norm(X[rows] - x, axis=1).argsort()].tolist(), k


def _stops_at_the_best(x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int) -> Found:
    """You stop too soon, because your B is the best distance so far. It must be the k-th best."""
    rows = np.argsort(bounds)[: max(k, guided_search(x, X, bounds, 1)[1])]
    return rows[np.linalg.norm(X[rows] - x, axis=1).argsort()][:k].tolist(), len(rows)


def _in_row_order(x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int) -> Found:
    """You take the samples in row order, which costs more distances. Follow np.argsort(bounds)."""
    measured: list[float] = []
    for sample, bound in zip(X, bounds):
        if bound <= _kth(measured, k):
            measured.append(float(np.linalg.norm(sample - x)))
    return guided_search(x, X, bounds, k)[0], len(measured)


def _squared_b(x: np.ndarray, X: np.ndarray, bounds: np.ndarray, k: int) -> Found:
    """Your B is a squared distance, but the bounds are on plain distances. Take the square root."""
    return guided_search(x, X, np.sqrt(bounds), k)


EXERCISES = [
    Exercise(
        describe_node,
        _nodes,
        hints=[
            "The center is the mean of the rows: one number for each feature.",
            "`np.linalg.norm(samples - center, axis=1)` gives each sample's distance to it.",
        ],
        mistakes=[_squared_radius, _mean_radius, _one_long_vector, _column_lengths],
        lengths=["samples"],
    ),
    Exercise(
        skipped_nodes,
        _searches,
        hints=[
            "First find B. What is it while fewer than k samples have been measured?",
            "B is `sorted(measured)[k - 1]`, or `np.inf` if the list is too short.",
            "Compare `B + radii` with `np.linalg.norm(centers - x, axis=1)`.",
        ],
        mistakes=[
            _squares_in_rule,
            _all_squared,
            _touching_skipped,
            _best_as_bound,
            _bound_too_soon,
            _kept_nodes,
        ],
        lengths=["x", "centers", "radii", "measured"],
    ),
    Exercise(
        worst_shortcut,
        _tables,
        hints=[
            "Three loops, each over `range(len(D))`, are enough. Keep the largest saving.",
            "Without loops: for one stop b, `D - D[:, [b]] - D[[b], :]` holds every pair's saving.",
        ],
        mistakes=[_longest_detour, _only_in_order, _only_different],
        lengths=["D"],
    ),
    Exercise(
        ring_bounds,
        _rings,
        hints=[
            "Each center gives each sample one bound. Make the (N, m) table of them.",
            "If a distance is at least 1 and also at least 4, what is the most that you know?",
            "The table is `np.abs(stored - to_query)`. Take the largest entry of each row.",
        ],
        mistakes=[_one_side, _weakest, _added, _squares_subtracted],
        lengths=["to_query", "stored"],
    ),
    Exercise(
        guided_search,
        _bounded_samples,
        hints=[
            "Loop over `np.argsort(bounds)`, and keep a sorted list of (distance, row) pairs.",
            "B is the distance in entry k - 1 of that list, or `np.inf` while it is too short.",
            "`break` as soon as `bounds[row] > B`. The length of the list is then your count.",
        ],
        mistakes=[_measures_all, _trusts_bounds, _stops_at_the_best, _in_row_order, _squared_b],
        lengths=["x", "X", "bounds"],
    ),
]
