"""The exercises of 01_minimum_distance."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.forms import Form

Line = tuple[np.ndarray, float]


def bisector(z1: np.ndarray, z2: np.ndarray) -> tuple[np.ndarray, float]:
    """The boundary w·x + b = 0 between two centers, each of shape (d,), as the pair (w, b).

    w·x + b must be positive where z1 is nearer. Any positive multiple of the pair is right.

    >>> w, b = bisector(np.array([4.0, 0.0]), np.array([2.0, 0.0]))
    >>> print(w, b)
    [2. 0.] -6.0
    """
    w = z1 - z2
    b = -(z1 @ z1 - z2 @ z2) / 2
    return w, b


def _center_pairs() -> Iterator[Case]:
    yield np.array([3.0]), np.array([1.0])
    yield np.array([1.0, 2.0]), np.array([3.0, -2.0])
    rng = np.random.default_rng(0)
    for d in (2, 3, 3, 6):
        yield tuple(rng.normal(size=(2, d)).round(1))


class _AnyMultiple(Form):
    def normal(self, result: Line) -> np.ndarray:
        w, b = result
        numbers = np.append(w, b).astype(float)
        return numbers / (np.linalg.norm(numbers) or 1)


def _sides_swapped(z1: np.ndarray, z2: np.ndarray) -> Line:
    """The line is right, but it is positive on the side of z2. Take d₁ − d₂, not d₂ − d₁."""
    return bisector(z2, z1)


def _no_half(z1: np.ndarray, z2: np.ndarray) -> Line:
    """b is twice too large for your w. Each discriminant has the term −½ z·z."""
    return z1 - z2, z2 @ z2 - z1 @ z1


def _offset_sign(z1: np.ndarray, z2: np.ndarray) -> Line:
    """b has the wrong sign. The midpoint (z1 + z2)/2 must give w·x + b = 0."""
    return z1 - z2, (z1 @ z1 - z2 @ z2) / 2


def class_distances(x: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """g_i(x) for every class: the Euclidean distance from x to the nearest sample of class i.

    x has shape (d,), X (N, d) and y (N,). The result has shape (c,), in the order of np.unique(y).

    >>> demo_X = np.array([[1.0], [4.0], [6.0]])
    >>> class_distances(np.array([3.0]), demo_X, np.array(["b", "a", "b"]))
    array([1., 2.])
    """
    distances = np.linalg.norm(X - x, axis=1)
    return np.array([distances[y == label].min() for label in np.unique(y)])


def _labeled_samples() -> Iterator[Case]:
    yield np.array([3.0]), np.array([[1.0], [7.0], [6.0]]), np.array(["b", "a", "b"])
    rng = np.random.default_rng(1)
    for n, d, labels in [(4, 2, "ab"), (6, 2, "cab"), (9, 3, "ca"), (40, 4, "abcde")]:
        x, X = rng.normal(size=d).round(1), rng.normal(size=(n, d)).round(1)
        yield x, X, np.resize(list(labels), n)
    yield x, X, np.resize([7, 2, 5], n)


def _to_means(x: np.ndarray, X: np.ndarray, y: np.ndarray) -> list:
    """You measured to each class's mean. Here every sample is a center: take the nearest one."""
    return [np.linalg.norm(X[y == label].mean(axis=0) - x) for label in np.unique(y)]


def _squared(x: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Those are squared distances. Take the square root."""
    return class_distances(x, X, y) ** 2


def _order_of_appearance(x: np.ndarray, X: np.ndarray, y: np.ndarray) -> list:
    """The values are right, but in the order in which the classes appear. Use `np.unique(y)`."""
    return [np.linalg.norm(X[y == label] - x, axis=1).min() for label in dict.fromkeys(y)]


def minkowski_table(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """The Minkowski distance, for a finite p ≥ 1, from each row of Q to each row of X.

    Q has shape (M, d) and X (N, d). The result has shape (M, N).

    >>> minkowski_table(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [-1.0, 0.0]]), p=1)
    array([[7., 1.]])
    """
    differences = Q[:, None, :] - X[None, :, :]  # shape (M, N, d)
    return (np.abs(differences) ** p).sum(axis=2) ** (1 / p)


def _tables() -> Iterator[Case]:
    for p in (2, 1):
        yield np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [-1.0, 0.0]]), p
    rng = np.random.default_rng(2)
    for m, n, d, exponent in [(2, 2, 2, 3), (2, 3, 1, 1), (3, 4, 2, 1.5), (5, 9, 6, 4)]:
        yield rng.normal(size=(m, d)).round(1), rng.normal(size=(n, d)).round(1), exponent


def _no_absolute_value(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """Negative differences cancel positive ones. Take `np.abs` before raising to the power p."""
    return ((Q[:, None] - X) ** p).sum(axis=2) ** (1 / p)


def _no_absolute_value_reversed(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """A difference can be negative. Take `np.abs` before raising to the power p."""
    return _no_absolute_value(-Q, -X, p)


def _no_root(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """The last step is missing: raise the sum to the power `1 / p`."""
    return minkowski_table(Q, X, p) ** p


def _root_unbracketed(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """Python reads `** 1 / p` as "to the power 1, then divided by p". Write `** (1 / p)`."""
    return _no_root(Q, X, p) / p


def _transposed(Q: np.ndarray, X: np.ndarray, p: float) -> np.ndarray:
    """The table is transposed. It needs a row for each query and a column for each sample."""
    return minkowski_table(X, Q, p)


def pooled_covariance(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The covariance within the classes, shape (d, d), of samples X (N, d) with labels y (N,).

    >>> demo_X = np.array([[0.0], [2.0], [10.0], [14.0]])
    >>> pooled_covariance(demo_X, np.array(["a", "a", "b", "b"]))
    array([[5.]])
    """
    classes = np.unique(y)
    residuals = np.vstack([X[y == label] - X[y == label].mean(axis=0) for label in classes])
    return residuals.T @ residuals / (len(X) - len(classes))


def _classes() -> Iterator[Case]:
    yield np.array([[0.0, 0], [2, 2], [9, 0], [9, 4]]), np.array(["a", "a", "b", "b"])
    rng = np.random.default_rng(3)
    for sizes, d in [((2, 3), 2), ((2, 4), 3), ((2, 3, 4), 2), ((5, 20, 9), 4)]:
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        yield rng.normal(size=(len(y), d)).round(1) + 3 * y[:, None], y


def _total_covariance(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """That is the covariance of all the data. Subtract from each sample its own class's mean."""
    return np.atleast_2d(np.cov(X.T))


def _divided_by_n(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """You divided by N. Each of the c class means uses up one sample, so divide by N − c."""
    return pooled_covariance(X, y) * (len(X) - len(np.unique(y))) / len(X)


def _divided_by_n_less_one(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """You divided by N − 1, as `np.cov` does. There are c means here, so divide by N − c."""
    return _divided_by_n(X, y) * len(X) / (len(X) - 1)


def _inner_products(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For a 1-D array, `v @ v.T` is one number. The formula needs the matrix `np.outer(v, v)`."""
    return np.full((X.shape[1], X.shape[1]), pooled_covariance(X, y).trace())


def _plain_average(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """You gave each class the same weight, but a larger class must count for more. Add up the
    outer products of all the samples, and divide once."""
    return np.atleast_2d(np.mean([np.cov(X[y == label].T) for label in np.unique(y)], axis=0))


def geodesic_table(D: np.ndarray, k: int) -> np.ndarray:
    """Shortest-path lengths, shape (N, N), from the straight distances D (N, N) of distinct points.

    Two points are linked if either is among the other's k nearest. No path gives np.inf.

    >>> D = np.array([[0.0, 3.0, 5.0], [3.0, 0.0, 4.0], [5.0, 4.0, 0.0]])
    >>> geodesic_table(D, k=1)[0]
    array([0., 3., 7.])
    """
    kth_nearest = np.sort(D, axis=1)[:, [k]]  # column 0 is the point itself
    linked = kth_nearest >= D
    G = np.where(linked | linked.T, D, np.inf)
    for m in range(len(D)):  # allow paths through point m
        G = np.minimum(G, G[:, [m]] + G[[m], :])
    return G


def _graphs() -> Iterator[Case]:
    yield np.array([[0.0, 3, 5], [3, 0, 4], [5, 4, 0]]), 1
    shuffled = np.array([0.0, 6, 3, 1])  # a chain whose rows are out of order
    yield np.abs(shuffled[:, None] - shuffled), 1
    rng = np.random.default_rng(4)
    bend = np.array([[0, 0], [0, 1], [1.1, 1.5], [2.4, 1], [2.4, -0.5]])
    islands = np.array([[0.0], [1], [5], [7]])
    for X, k in [
        (islands, 1),
        (bend, 1),
        *((rng.random((n, 2)), 2 + n // 20) for n in (8, 14, 25)),
    ]:
        yield np.linalg.norm(X[:, None] - X, axis=2), k


def _one_way_links(D: np.ndarray, k: int) -> np.ndarray:
    return np.where(np.sort(D, axis=1)[:, [k]] >= D, D, np.inf)


def _one_way(D: np.ndarray, k: int) -> np.ndarray:
    """Your links run one way only. If j is among i's k nearest, set both G[i, j] and G[j, i]."""
    G = _one_way_links(D, k)
    for m in range(len(D)):
        G = np.minimum(G, G[:, [m]] + G[[m], :])
    return G


def _own_neighbor(D: np.ndarray, k: int) -> np.ndarray:
    """Each point was counted among its own k neighbors. Skip the first entry of a sorted row."""
    return geodesic_table(D, k - 1)


def _links_only(D: np.ndarray, k: int) -> np.ndarray:
    """The links are right, but paths of several links are missing. Now let each point m in turn
    serve as a stopover."""
    links = _one_way_links(D, k)
    return np.minimum(links, links.T)


def _two_links(D: np.ndarray, k: int) -> np.ndarray:
    """You found only paths of up to two links. Update G in place, with the stopover m in the
    outermost loop, so that later stopovers build on earlier ones."""
    links = _links_only(D, k)
    return (links[:, :, None] + links).min(axis=1)


def _stopover_innermost(D: np.ndarray, k: int) -> np.ndarray:
    """Some long paths are missing. The loop over the stopover m must be the outermost one."""
    G = _links_only(D, k)
    for i, j in np.ndindex(G.shape):
        G[i, j] = (G[i] + G[:, j]).min()
    return G


EXERCISES = [
    Exercise(
        bisector,
        _center_pairs,
        hints=[
            "z1 is nearer where d₁(x) − d₂(x) > 0. Write that difference out.",
            "Collect the terms with x: they give w. What is left, made of z1·z1 and z2·z2, is b.",
        ],
        mistakes=[_sides_swapped, _no_half, _offset_sign],
        form=_AnyMultiple(),
    ),
    Exercise(
        class_distances,
        _labeled_samples,
        hints=[
            "Compute all N distances once. Then look at one class at a time.",
            "`distances[y == label]` picks out one class. Loop over `np.unique(y)`.",
        ],
        mistakes=[_to_means, _squared, _order_of_appearance],
        lengths=["x", "X"],
    ),
    Exercise(
        minkowski_table,
        _tables,
        hints=[
            "Start with two loops, over the rows of Q and of X, that fill `np.zeros((M, N))`.",
            "Without loops: `Q[:, None, :] - X[None, :, :]` has shape (M, N, d). Sum over axis 2.",
        ],
        mistakes=[
            _no_absolute_value,
            _no_absolute_value_reversed,
            _no_root,
            _root_unbracketed,
            _transposed,
        ],
        lengths=["Q", "X"],
    ),
    Exercise(
        pooled_covariance,
        _classes,
        hints=[
            "First build the residuals: each sample minus the mean of its own class.",
            "With the residuals as the rows of R, the sum of their outer products is `R.T @ R`.",
        ],
        mistakes=[
            _total_covariance,
            _divided_by_n,
            _divided_by_n_less_one,
            _inner_products,
            _plain_average,
        ],
        lengths=["X"],
    ),
    Exercise(
        geodesic_table,
        _graphs,
        hints=[
            "Start G at `np.inf`, with 0 on the diagonal. Copy from D only the linked pairs.",
            "`np.argsort(D[i])[1 : k + 1]` are the neighbors of i. Set G[i, j] and G[j, i].",
            "Then, for each m: `G = np.minimum(G, G[:, [m]] + G[[m], :])`.",
        ],
        mistakes=[_one_way, _own_neighbor, _links_only, _two_links, _stopover_innermost],
        lengths=["D"],
        units=[2.0**-20, 2.0**42],  # SciPy takes a link below 1e-8 for none
    ),
]
