"""The exercises of 06_editing_condensing."""

from collections.abc import Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.forms import AnyOrder

Array = np.ndarray


def _table(X: Array) -> Array:
    return np.linalg.norm(X[:, None] - X, axis=2)


def _line(positions: list[float], labels: str) -> tuple[Array, Array]:
    return np.array(positions, float)[:, None], np.array([int(label) for label in labels])


def _clouds(seed: int, sizes: list[int], c: int) -> Iterator[tuple[Array, Array]]:
    """Overlapping classes in the plane, with no equal distances."""
    rng = np.random.default_rng(seed)
    for n in sizes:
        y = rng.permutation(n) % c
        yield (rng.normal(size=(n, 2)) + y[:, None]).round(3), y


def edited_posteriors(posteriors: np.ndarray, rounds: int) -> np.ndarray:
    """The posteriors among the survivors, after that many rounds of hold-out editing by 1-NN.

    Each row of posteriors, shape (M, c), belongs to one point. The result has the same shape.

    >>> edited_posteriors(np.array([[0.75, 0.25], [0.5, 0.5]]), rounds=1)
    array([[0.9, 0.1],
           [0.5, 0.5]])
    """
    for _ in range(rounds):
        survivors = posteriors**2  # of class i, and judged by a neighbor of class i
        posteriors = survivors / survivors.sum(axis=1, keepdims=True)
    return posteriors


def _posteriors() -> Iterator[Case]:
    yield np.array([[0.75, 0.25]]), 1
    yield np.array([[0.75, 0.25], [0.5, 0.5]]), 1
    yield np.array([[0.6, 0.4]]), 2
    yield np.array([[0.5, 0.3, 0.2]]), 1
    yield np.array([[0.6, 0.4]]), 0
    rng = np.random.default_rng(0)
    for m, c, rounds in [(2, 3, 3), (4, 4, 2), (6, 5, 4)]:
        yield rng.dirichlet(np.full(c, 5), m), rounds


def _not_rescaled(posteriors: Array, rounds: int) -> Array:
    """These are shares of the samples before editing, so they add up to less than 1. Divide each
    row by the share that survives."""
    return posteriors ** (2**rounds)


def _one_round(posteriors: Array, rounds: int) -> Array:
    """That is one round. Repeat it `rounds` times, each time on the last round's result."""
    return edited_posteriors(posteriors, 1)


def _judges_not_edited(posteriors: Array, rounds: int) -> Array:
    """You multiply by the original posteriors in each round. But the judges of a later round are
    survivors too, so square the current posteriors."""
    return posteriors ** (rounds + 1) / np.sum(posteriors ** (rounds + 1), axis=1, keepdims=True)


def _one_sum(posteriors: Array, rounds: int) -> Array:
    """You divided by the sum of the whole array. Sum each row: `axis=1, keepdims=True`."""
    return _not_rescaled(posteriors, rounds) / _not_rescaled(posteriors, rounds).sum()


def wilson_survivors(X: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """The row numbers that Wilson editing keeps.

    X has shape (N, d), y holds the labels 0 and 1, and k is odd. No distances tie.

    >>> demo_X = np.array([[0.0], [1.0], [3.0], [7.0], [12.0]])
    >>> wilson_survivors(demo_X, np.array([0, 0, 1, 1, 1]), k=1)
    array([0, 1, 3, 4])
    """
    D = np.linalg.norm(X[:, None] - X, axis=2)
    np.fill_diagonal(D, np.inf)
    voters = D.argsort(axis=1)[:, :k]
    support = np.sum(y[voters] == y[:, None], axis=1)
    return np.flatnonzero(support > k / 2)


def _to_edit() -> Iterator[Case]:
    yield *_line([0, 1, 3, 7], "0100"), 1
    yield *_line([0, 1, 3, 7, 12], "00111"), 1
    for k, (X, y) in zip([3, 3, 1, 5, 7], _clouds(0, [8, 14, 20, 30, 50], 2)):
        yield X, y, k


def _dropped_one_by_one(X: Array, y: Array, k: int) -> Array:
    """You dropped each sample as soon as it was flagged, so it could not vote on later ones. Flag
    them all first, with every sample still in place, and then drop them together."""
    D, kept = _table(X), list(range(len(X)))
    for row in range(len(X)):
        voters = sorted((other for other in kept if other != row), key=D[row].item)[:k]
        if np.sum(y[voters] == y[row]) < k / 2:
            kept.remove(row)
    return np.array(kept)


def _support(X: Array, y: Array, places: slice) -> Array:
    """How many of the samples at these places in each sample's list share its label."""
    voters: Array = _table(X).argsort()[:, places]
    return (y[voters] == y[:, None]).sum(axis=1)


def _votes_for_itself(X: Array, y: Array, k: int) -> Array:
    """Each sample is one of its own voters. Leave it out: set its own distance to `np.inf`."""
    return np.flatnonzero(_support(X, y, slice(k)) > k / 2)


def _the_dropped(X: Array, y: Array, k: int) -> Array:
    """These are the rows that are dropped. Return the others."""
    return np.setdiff1d(range(len(X)), wilson_survivors(X, y, k))


def _unanimous(X: Array, y: Array, k: int) -> Array:
    """You keep a sample only if all its voters agree with it. More than half of them is enough."""
    return np.flatnonzero(_support(X, y, slice(1, k + 1)) == k)


def _almost_half(X: Array, y: Array, k: int) -> Array:
    """You keep a sample with k // 2 votes, which is less than half. It needs more than k / 2."""
    return np.flatnonzero(_support(X, y, slice(1, k + 1)) >= k // 2)


def _kept_flags(X: Array, y: Array, k: int) -> Array:
    """You returned True or False for each row. `np.flatnonzero` gives the numbers of the True."""
    return np.isin(range(len(X)), wilson_survivors(X, y, k))


def missed_rows(X: np.ndarray, y: np.ndarray, store: list[int]) -> np.ndarray:
    """The row numbers of the samples that 1-NN on the rows in `store` misclassifies.

    X has shape (N, d) and y has shape (N,). No distances tie.

    >>> demo_X, demo_y = np.array([[0.0], [4.0], [6.0], [11.0]]), np.array([0, 0, 1, 1])
    >>> missed_rows(demo_X, demo_y, store=[0, 2])
    array([1])
    """
    nearest = np.linalg.norm(X[:, None] - X[store], axis=2).argmin(axis=1)  # places in the store
    return np.flatnonzero(y[store][nearest] != y)


def _with_stores() -> Iterator[Case]:
    yield *_line([0, 4, 6, 11], "0011"), [0, 2]
    yield *_line([0, 4, 6, 11], "0011"), [1, 2]
    rng = np.random.default_rng(1)
    for X, y in _clouds(1, [6, 9, 14, 20, 30, 50], 3):
        yield X, y, sorted(rng.choice(len(X), 2 + len(X) // 8, replace=False).tolist())


def _place_as_row(X: Array, y: Array, store: list[int]) -> Array:
    """`argmin` gives a place in the store, and you used it as a row of X. Look up the label in
    `y[store]`, not in `y`."""
    return np.flatnonzero(y[_table(X)[:, store].argmin(axis=1)] != y)


def _stored_left_out(X: Array, y: Array, store: list[int]) -> Array:
    """You left each prototype out of its own search. This is not leave-one-out: a prototype is its
    own nearest neighbor, and so it is right."""
    D = _table(X) + np.diag(np.full(len(X), np.inf))
    return np.flatnonzero(y[store][D[:, store].argmin(axis=1)] != y)


def _the_right_ones(X: Array, y: Array, store: list[int]) -> Array:
    """These are the rows that the store gets right. Return the others."""
    return np.setdiff1d(range(len(X)), missed_rows(X, y, store))


def _flags(X: Array, y: Array, store: list[int]) -> Array:
    """You returned True or False for each row. `np.flatnonzero` turns that into row numbers."""
    return np.isin(range(len(X)), missed_rows(X, y, store))


def trimmed_store(X: np.ndarray, y: np.ndarray, store: list[int]) -> list[int]:
    """The rows that are left of a consistent store after one pass of Gates' rule.

    Try the prototypes in the order given. There are two or more classes, and no distances tie.

    >>> demo_X, demo_y = np.array([[0.0], [4.0], [6.0], [11.0]]), np.array([0, 0, 1, 1])
    >>> trimmed_store(demo_X, demo_y, store=[0, 1, 2])
    [1, 2]
    """
    D = np.linalg.norm(X[:, None] - X, axis=2)
    kept = list(store)
    for prototype in store:
        rest = [row for row in kept if row != prototype]
        if np.all(y[rest][D[:, rest].argmin(axis=1)] == y):
            kept = rest
    return kept


def _consistent_stores() -> Iterator[Case]:
    yield *_line([0, 4, 6, 11], "0011"), [0, 1, 2]
    yield *_line([0, 1, 8, 10], "0011"), [0, 1, 2, 3]
    yield *_line([0, 1, 8, 10], "0011"), [3, 2, 1, 0]
    yield *_line([0, 7, 15, 26, 27, 29], "110001"), [2, 1, 4, 5, 0, 3]  # a second pass removes more
    for X, y in _clouds(2, [6, 9, 12, 18, 24, 40], 3):
        store = list(range(0, len(X), 2))
        while len(missed := missed_rows(X, y, store)):
            store.append(int(missed[0]))
        yield X, y, store


def _judged_together(X: Array, y: Array, store: list[int]) -> list[int]:
    """You tested each prototype against the full store, and removed them together. But two may each
    be spare only while the other stays. Remove each at once, before you try the next."""
    return [p for p in store if len(missed_rows(X, y, [row for row in store if row != p]))]


def _only_itself_checked(X: Array, y: Array, store: list[int]) -> list[int]:
    """You checked only that the removed prototype is still classified correctly. Other samples
    depended on it too: check all the rows of X."""
    for prototype in store:
        rest = [row for row in store if row != prototype]
        store = store if prototype in missed_rows(X, y, rest) else rest
    return store


def _list_changed_in_loop(X: Array, y: Array, store: list[int]) -> list[int]:
    """You removed items from the list that the loop runs over, so Python skipped the prototype
    after each removal. Loop over `store`, and remove from a copy."""
    for prototype in store:
        if not len(missed_rows(X, y, [row for row in store if row != prototype])):
            store.remove(prototype)
    return store


def _in_row_order(X: Array, y: Array, store: list[int]) -> list[int]:
    """You tried the prototypes in row order. The order matters, so keep the given one."""
    return trimmed_store(X, y, sorted(store))


def _second_pass(X: Array, y: Array, store: list[int]) -> list[int]:
    """You went through the store again. That can remove more, but here make only one pass."""
    return trimmed_store(X, y, trimmed_store(X, y, store))


def next_prototypes(X: np.ndarray, y: np.ndarray, store: list[int]) -> list[int]:
    """The rows that one round of fast condensing adds to the store, in any order.

    X has shape (N, d) and y has shape (N,). No distances tie.

    >>> demo_X, demo_y = np.array([[0.0], [2.0], [3.0], [10.0]]), np.array([0, 1, 1, 1])
    >>> next_prototypes(demo_X, demo_y, store=[0, 3])
    [1]
    """
    D = np.linalg.norm(X[:, None] - X[store], axis=2)
    cell, added = D.argmin(axis=1), []
    for place, prototype in enumerate(store):
        enemies = np.flatnonzero((cell == place) & (y != y[prototype]))
        if len(enemies):
            added.append(int(enemies[D[enemies, place].argmin()]))
    return sorted(added)


def _rounds() -> Iterator[Case]:
    yield *_line([0, 3, 2, 10], "0111"), [0, 3]
    yield from _with_stores()


def _all_the_wrong(X: Array, y: Array, store: list[int]) -> Array:
    """You added every misclassified sample. Each prototype adds only its cell's nearest."""
    return missed_rows(X, y, store)


def _enemy_from_anywhere(X: Array, y: Array, store: list[int]) -> Array:
    """You took each prototype's nearest sample of another class, wherever it lies. Look only in the
    prototype's own cell. A cell without mistakes adds nothing."""
    return np.unique(np.where(y[store, None] != y, _table(X)[store], np.inf).argmin(axis=1))


def _first_in_cell(X: Array, y: Array, store: list[int]) -> Array:
    """You took the first misclassified row of each cell, which depends on the row order. Take the
    one nearest to the prototype."""
    wrong = missed_rows(X, y, store)
    cells = _table(X)[wrong][:, store].argmin(axis=1)
    return np.sort(wrong[np.unique(cells, return_index=True)[1]])


EXERCISES = [
    Exercise(
        edited_posteriors,
        _posteriors,
        hints=[
            "A sample is of class i with probability p_i, and so is its judge. Both must happen.",
            "One round: square the posteriors, and divide each row by its sum. Put that in a loop.",
        ],
        mistakes=[_not_rescaled, _one_round, _judges_not_edited, _one_sum],
    ),
    Exercise(
        wilson_survivors,
        _to_edit,
        hints=[
            "List each row's k nearest other rows, as in exercise 3.4.",
            "`y[voters] == y[:, None]` marks the votes for a sample's own class. Count them.",
            "Keep the rows with more than k / 2 such votes: `np.flatnonzero` gives their numbers.",
        ],
        mistakes=[
            _dropped_one_by_one,
            _votes_for_itself,
            _the_dropped,
            _unanimous,
            _almost_half,
            _kept_flags,
        ],
        form=AnyOrder(),
        lengths=["X"],
        numpy_alone=True,
    ),
    Exercise(
        missed_rows,
        _with_stores,
        hints=[
            "Build the table of distances from all of X to `X[store]`, shape (N, len(store)).",
            "`argmin(axis=1)` gives places in the store, so the answers are `y[store][places]`.",
        ],
        mistakes=[_place_as_row, _stored_left_out, _the_right_ones, _flags],
        form=AnyOrder(),
        lengths=["X"],
    ),
    Exercise(
        trimmed_store,
        _consistent_stores,
        hints=[
            "Keep a copy, `kept`. For each prototype of `store`, build the list `kept` without it.",
            "If 1-NN on that shorter list misses no row of X (exercise 6.3), it becomes `kept`.",
        ],
        mistakes=[
            _judged_together,
            _only_itself_checked,
            _list_changed_in_loop,
            _in_row_order,
            _second_pass,
        ],
        form=AnyOrder(),
        lengths=["X"],
    ),
    Exercise(
        next_prototypes,
        _rounds,
        hints=[
            "Find each sample's cell first: the place in the store of its nearest prototype.",
            "For each prototype, list the rows that are in its cell and have another label.",
            "If that list is not empty, add `rows[distances[rows].argmin()]`.",
        ],
        mistakes=[_all_the_wrong, _enemy_from_anywhere, _first_in_cell],
        form=AnyOrder(),
        lengths=["X"],
    ),
]
