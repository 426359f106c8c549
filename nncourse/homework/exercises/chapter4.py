"""The exercises of 04_fuzzy_knn."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise

Array = np.ndarray


def dudani_weights(distances: np.ndarray) -> np.ndarray:
    """Dudani's weight for each entry of distances, shape (M, k). The result has the same shape.

    Each row holds one query's distances, nearest first. If they are all equal, all weights are 1.

    >>> dudani_weights(np.array([[1.0, 2.0, 5.0], [3.0, 3.0, 3.0]]))
    array([[1.  , 0.75, 0.  ],
           [1.  , 1.  , 1.  ]])
    """
    weights = np.ones(distances.shape)
    for row, d in enumerate(distances):
        if d[-1] > d[0]:
            weights[row] = (d[-1] - d) / (d[-1] - d[0])
    return weights


def _distance_lists() -> Iterator[Case]:
    yield (np.array([[1.0, 2.0, 5.0]]),)
    yield (np.array([[3.0, 3.0]]),)
    yield (np.array([[1.0, 2.0, 5.0], [0.0, 6.0, 8.0]]),)
    yield (np.array([[2.0], [0.0]]),)
    yield (np.array([[1.0, 1.0, 4.0, 4.0], [7.0, 7.0, 7.0, 7.0], [0.0, 0.0, 0.0, 2.0]]),)
    yield (np.array([[1e-9, 2e-9, 5e-9]]),)
    yield (np.sort(np.random.default_rng(0).random((6, 5))),)


def _farthest_heaviest(distances: Array) -> Array:
    """Your weights grow with the distance. The top of the fraction is d_k − d_j."""
    return 1 - dudani_weights(distances)


def _zero_over_zero(distances: Array) -> Array:
    """When d_k = d₁ the formula is 0/0, which gives nan. Give such a row weights of 1."""
    return (distances[:, -1:] - distances) / (distances[:, -1:] - distances[:, :1])


def _small_number_added(distances: Array) -> Array:
    """When d_k = d₁ your weights are all 0, so nobody votes. They should all be 1. A small number
    added to the divisor does not do that: test whether d_k > d₁."""
    return np.nan_to_num(_zero_over_zero(distances))


def _one_range_for_all(distances: Array) -> Array:
    """You took d₁ and d_k from the whole array. Each row has its own."""
    span = np.ptp(distances)
    return (distances.max() - distances) / span if span else np.ones(distances.shape)


def weight_shares(distances: np.ndarray, m: float) -> np.ndarray:
    """Each neighbor's share w_j / Σ w of one query's vote, shape (k,), for any scale and m > 1.

    distances has shape (k,), nearest first. Neighbors at distance 0 share all the weight equally.

    >>> weight_shares(np.array([1e-200, 2e-200]), m=2.0)
    array([0.8, 0.2])
    """
    if distances[0] == 0:
        return (distances == 0) / np.sum(distances == 0)
    weights = (distances[0] / distances) ** (2 / (m - 1))  # from 1 down, so it cannot overflow
    return weights / weights.sum()


def _extreme_distances() -> Iterator[Case]:
    yield np.array([1.0, 2.0]), 2.0
    yield np.array([1.0, 2.0, 4.0]), 3.0
    yield np.array([0.0, 1.0]), 2.0
    yield np.array([0.0, 0.0, 1e-9]), 5.0
    yield np.array([1e-200, 2e-200]), 2.0
    yield np.array([0.01, 0.01001, 0.03]), 1.001
    yield np.array([500.0, 501.0, 900.0]), 1.01
    yield np.array([1.0, 2.0, 4.0, 5.0, 6.0]), 100.0
    yield np.array([3.0]), 2.0
    yield np.array([1.0, 3.0, 4.0]), 1.001
    yield np.array([1e200, 3e200]), 1.5


def _not_divided(distances: Array, m: float) -> Array:
    """Those are weights, and not yet shares. Divide them by their sum."""
    shares = weight_shares(distances, m)
    return shares / shares[0]


def _half_the_power(distances: Array, m: float) -> Array:
    """Your power is 1/(m − 1), which suits squared distances. These are not: use 2/(m − 1)."""
    return weight_shares(distances, 2 * m - 1)


def _divided_by_zero(distances: Array, m: float) -> Array:
    """A distance of 0 gives 0/0 or inf/inf. Treat that case first, without any power."""
    return weight_shares(distances, m) if distances[0] else distances * np.nan


def _first_zero_takes_all(distances: Array, m: float) -> Array:
    """Several neighbors can lie at distance 0. They share the weight equally."""
    return weight_shares(distances, m) if distances[0] else np.eye(len(distances))[0]


def _overflowed(distances: Array, m: float) -> Array:
    """The powers left the range of floats. Raise the ratios d₁/d_j to the power, not 1/d_j."""
    weights = distances ** (-2 / (m - 1)) if distances[0] else distances == 0
    return weights / weights.sum()


def soft_labels(y: np.ndarray, neighbors: np.ndarray, c: int) -> np.ndarray:
    """Keller's memberships of all N samples in all c classes, shape (N, c).

    y, shape (N,), holds class numbers from 0 to c − 1. Row j of neighbors, shape (N, K), holds the
    row numbers of sample j's K nearest other samples.

    >>> soft_labels(np.array([0, 1, 1]), np.array([[1, 2], [2, 0], [1, 0]]), c=2)
    array([[0.51 , 0.49 ],
           [0.245, 0.755],
           [0.245, 0.755]])
    """
    crisp = np.eye(c)[y]  # row j is 1 in column y[j], and 0 elsewhere
    return 0.51 * crisp + 0.49 * crisp[neighbors].mean(axis=1)


def _others(X: Array, K: int) -> Array:
    D = np.linalg.norm(X[:, None] - X, axis=2)
    return D.argsort(axis=1)[:, 1 : K + 1]  # no rows repeat in these cases


def _neighbor_lists() -> Iterator[Case]:
    yield np.array([0, 1, 1]), np.array([[1, 2], [2, 0], [1, 0]]), 2
    yield np.array([1, 1, 0]), np.array([[1], [0], [1]]), 3
    rng = np.random.default_rng(1)
    for n, K, c in [(5, 3, 2), (7, 2, 3), (20, 5, 4)]:
        yield rng.integers(0, c, n), _others(rng.random((n, 2)), K), c


def _own_share_forgotten(y: Array, neighbors: Array, c: int) -> Array:
    """Your rows sum to 0.49. Add 0.51 in the column of each sample's own class."""
    return soft_labels(y, neighbors, c) - 0.51 * np.eye(c)[y]


def _own_share_replaces(y: Array, neighbors: Array, c: int) -> Array:
    """The own class gets 0.51 on top of its 0.49·n_i/K, and not in place of it. Use +=."""
    return np.where(np.eye(c)[y], 0.51, soft_labels(y, neighbors, c))


def _counts_not_divided(y: Array, neighbors: Array, c: int) -> Array:
    """Your rows sum to more than 1. Divide the counts n_i by K."""
    return 0.51 * np.eye(c)[y] + 0.49 * np.eye(c)[y][neighbors].sum(axis=1)


def _shares_swapped(y: Array, neighbors: Array, c: int) -> Array:
    """You swapped the two numbers. The sample's own label gets 0.51, so that it always leads."""
    return 0.49 * np.eye(c)[y] + 0.51 * np.eye(c)[y][neighbors].mean(axis=1)


def calibration_gap(u: np.ndarray, is_member: np.ndarray, n_bins: int) -> float:
    """The mean gap between memberships u and the truth is_member (True or False), both (M,).

    The bins cut 0 to 1 into n_bins equal parts. Each holds its lower edge, and the last also
    holds 1. A bin may be empty.

    >>> u, is_member = np.array([0.25, 0.75, 0.875, 1.0]), np.array([False, True, False, True])
    >>> print(round(calibration_gap(u, is_member, n_bins=2), 5))
    0.21875
    """
    bins = np.minimum((u * n_bins).astype(int), n_bins - 1)
    gap = 0.0
    for b in np.unique(bins):  # only the bins that hold a query
        inside = bins == b
        gap += inside.mean() * abs(u[inside].mean() - is_member[inside].mean())
    return gap


def _forecasts() -> Iterator[Case]:
    yield np.array([0.25, 0.625, 0.75]), np.array([False, True, False]), 2
    yield np.array([0.25, 0.75]), np.array([False, True]), 2
    yield np.array([0.75, 1.0]), np.array([True, False]), 2
    yield np.array([0.0, 0.5, 0.875]), np.array([True, True, False]), 4
    yield np.array([0.25, 0.5, 0.75]), np.array([False, True, False]), 2
    yield np.array([0.125, 0.25, 0.625, 0.75, 0.875]), np.array([0, 1, 1, 0, 1], bool), 4
    rng = np.random.default_rng(2)
    for m, n_bins in [(8, 3), (30, 5), (200, 10)]:
        u = rng.random(m)
        yield u, rng.random(m) < 0.25 + u / 2, n_bins


def _gap_of_each_query(u: Array, is_member: Array, n_bins: int) -> float:
    """You compared each query with its own 0 or 1. Average within each bin first, and only then
    take the absolute difference."""
    return np.abs(u - is_member).mean()


def _gaps_cancel(u: Array, is_member: Array, n_bins: int) -> float:
    """Your gaps above and below the diagonal cancel. Take the absolute value in each bin."""
    return (u - is_member).mean()


def _bins_count_alike(u: Array, is_member: Array, n_bins: int) -> float:
    """You gave every bin the same weight. Weigh each by its share of the queries, M_b / M."""
    bins = np.minimum((u * n_bins).astype(int), n_bins - 1)
    return np.mean([abs((u - is_member)[bins == b].mean()) for b in np.unique(bins)])


def _one_left_out(u: Array, is_member: Array, n_bins: int) -> float:
    """A membership of exactly 1 fell outside your last bin. It belongs to bin n_bins − 1."""
    return calibration_gap(u[u < 1], is_member[u < 1], n_bins) * np.mean(u < 1)


def _one_in_its_own_bin(u: Array, is_member: Array, n_bins: int) -> float:
    """A membership of exactly 1 got a bin of its own. It belongs to bin n_bins − 1."""
    return _one_left_out(u, is_member, n_bins) + np.mean((u == 1) & ~is_member)


def _upper_edge(u: Array, is_member: Array, n_bins: int) -> float:
    """A membership on the edge between two bins went to the lower one. It belongs to the upper."""
    bins = np.maximum(np.ceil(u * n_bins).astype(int) - 1, 0)
    return np.abs(np.bincount(bins, u - is_member)).sum() / len(u)


def _empty_bin(u: Array, is_member: Array, n_bins: int) -> float:
    """The mean of an empty bin is nan. Skip the bins that hold no query."""
    filled = len(np.unique(np.minimum((u * n_bins).astype(int), n_bins - 1)))
    return calibration_gap(u, is_member, n_bins) if filled == n_bins else np.nan


def fuzzy_knn(X: np.ndarray, y: np.ndarray, x: np.ndarray, k: int, m: float, K: int) -> np.ndarray:
    """The memberships of the query x, shape (d,), in each class; shape (c,).

    X has shape (N, d), and y holds every class number from 0 to c − 1. Labels are softened by K
    neighbors, and k samples vote. The distance is Euclidean. Rows may repeat, x may equal a
    sample, and m may be just above 1.

    >>> demo_X, demo_y = np.array([[0.0], [3.0], [4.0]]), np.array([0, 1, 1])
    >>> fuzzy_knn(demo_X, demo_y, np.array([1.0]), k=2, m=2.0, K=1)
    array([0.408, 0.592])
    """
    between = np.linalg.norm(X[:, None] - X, axis=2)
    np.fill_diagonal(between, np.inf)  # a sample is not its own neighbor
    crisp = np.eye(y.max() + 1)[y]
    soft = 0.51 * crisp + 0.49 * crisp[between.argsort(axis=1)[:, :K]].mean(axis=1)

    distances = np.linalg.norm(X - x, axis=1)
    voters = distances.argsort()[:k]
    d = distances[voters]
    weights = (d[0] / d) ** (2 / (m - 1)) if d[0] > 0 else 1.0 * (d == 0)
    return weights @ soft[voters] / weights.sum()


def _small_problems() -> Iterator[Case]:
    X, y = np.array([[0.0], [3.0], [4.0]]), np.array([0, 1, 1])
    yield X, y, np.array([1.0]), 2, 2.0, 1
    yield X, y, np.array([3.0]), 3, 2.0, 2
    yield X, y, np.array([0.01]), 2, 1.01, 1
    yield np.array([[0.0], [0.0], [4.0]]), y, np.array([1.0]), 2, 2.0, 1
    twins = np.array([[0.0], [0.0], [3.0], [4.0]]), np.array([0, 1, 1, 1])
    yield *twins, np.array([0.0]), 3, 2.0, 2
    rng = np.random.default_rng(3)
    for n, d, c, k, m, K in [(6, 2, 2, 3, 3.0, 2), (9, 2, 3, 2, 1.5, 4), (30, 4, 4, 7, 2.5, 5)]:
        yield rng.normal(size=(n, d)), np.arange(n) % c, rng.normal(size=d), k, m, K


def _average(memberships: Array, X: Array, x: Array, k: int, m: float) -> Array:
    distances = np.linalg.norm(X - x, axis=1)
    voters = distances.argsort()[:k]
    return weight_shares(distances[voters], m) @ memberships[voters]


def _labels_left_crisp(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """Your voters have crisp labels. Soften each by its own K nearest other samples first."""
    return _average(np.eye(y.max() + 1)[y], X, x, k, m)


def _softened_by_itself(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """Each sample is among its own K neighbors. Leave it out: it already has its 0.51."""
    with_itself = np.column_stack([np.arange(len(X)), _others(X, K - 1)])
    return _average(soft_labels(y, with_itself, y.max() + 1), X, x, k, m)


def _first_dropped(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """You dropped each sample's first neighbor, but here that is its twin. Leave the sample out by
    its row number, as in Exercise 3.4."""
    order = np.linalg.norm(X[:, None] - X, axis=2).argsort(axis=1, kind="stable")
    return _average(soft_labels(y, order[:, 1 : K + 1], y.max() + 1), X, x, k, m)


def _overflowing(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """With m so near 1, the weights overflow. Use the ratios d₁/d_j, as in Exercise 4.2."""
    nearest = np.linalg.norm(X - x, axis=1).min()
    overflows = nearest > 0 and np.isinf(nearest ** (-2 / (m - 1)))
    return fuzzy_knn(X, y, x, k, m, K) * (np.nan if overflows else 1)


def _one_count_for_both(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """You softened the labels with k neighbors. That step uses K, and only the vote uses k."""
    return fuzzy_knn(X, y, x, k, m, k)


def _everyone_votes(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """All N samples vote in your answer. Keep only the k nearest."""
    return fuzzy_knn(X, y, x, len(X), m, K)


def _query_on_a_sample(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """Here x equals a sample, and dividing by 0 gives nan. That sample takes all the weight."""
    return fuzzy_knn(X, y, x, k, m, K) * (np.nan if (x == X).all(axis=1).any() else 1)


def _first_twin_decides(X: Array, y: Array, x: Array, k: int, m: float, K: int) -> Array:
    """Here x equals several samples, and you gave one of them all the weight. They share it."""
    return fuzzy_knn(X, y, x, 1 if (x == X).all(axis=1).any() else k, m, K)


EXERCISES = [
    Exercise(
        dudani_weights,
        _distance_lists,
        hints=[
            "Take one row `d` at a time. Its d₁ is `d[0]`, and its d_k is `d[-1]`.",
            "Start from an array of ones, and apply the formula only to rows with `d[-1] > d[0]`.",
        ],
        mistakes=[_farthest_heaviest, _zero_over_zero, _small_number_added, _one_range_for_all],
        lengths=["distances"],
    ),
    Exercise(
        weight_shares,
        _extreme_distances,
        hints=[
            "There are two cases, and `distances[0]` tells you which one you have.",
            "If it is 0, the weights are `distances == 0`. If not, raise `distances[0] / distances`"
            " to the power 2/(m − 1). In both cases, divide by the sum.",
        ],
        mistakes=[
            _not_divided,
            _half_the_power,
            _divided_by_zero,
            _first_zero_takes_all,
            _overflowed,
        ],
    ),
    Exercise(
        soft_labels,
        _neighbor_lists,
        hints=[
            "`y[neighbors[j]]` lists the classes around sample j. Count each of the c classes.",
            "Without a loop: `crisp = np.eye(c)[y]` holds the crisp memberships, and "
            "`crisp[neighbors]` has shape (N, K, c). Its mean over axis 1 is n_i/K.",
        ],
        mistakes=[_own_share_forgotten, _own_share_replaces, _counts_not_divided, _shares_swapped],
    ),
    Exercise(
        calibration_gap,
        _forecasts,
        hints=[
            "`(u * n_bins).astype(int)` is each query's bin, except where u is exactly 1.",
            "For each b in `np.unique(bins)`, let `inside = bins == b`. Then M_b / M is "
            "`inside.mean()`, and f_b is `is_member[inside].mean()`.",
        ],
        mistakes=[
            _gap_of_each_query,
            _gaps_cancel,
            _bins_count_alike,
            _one_left_out,
            _one_in_its_own_bin,
            _upper_edge,
            _empty_bin,
        ],
    ),
    Exercise(
        fuzzy_knn,
        _small_problems,
        hints=[
            "There are two searches: among the samples, for the soft labels, and from x.",
            "For the first, build the (N, N) table of distances and set its diagonal to `np.inf`.",
            "With `voters` the k rows nearest to x, the result is the shares of Exercise 4.2 times "
            "the soft labels of Exercise 4.3: `shares @ soft[voters]`.",
        ],
        mistakes=[
            _labels_left_crisp,
            _softened_by_itself,
            _first_dropped,
            _overflowing,
            _one_count_for_both,
            _everyone_votes,
            _query_on_a_sample,
            _first_twin_decides,
        ],
        lengths=["X", "x"],
        numpy_alone=True,
    ),
]
