"""The exercises of 07_neighbor_function_clustering."""

from collections.abc import Callable, Iterator

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.forms import AnyOrder, Groups

Pairs = list[tuple[int, int]]


def _distances(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - X, axis=2)


def _ranks(X: np.ndarray) -> np.ndarray:
    """M by its definition. `nn.clustering` would load scikit-learn into each grading process."""
    D = _distances(X)
    return np.sum(D[None] < D[:, :, None], axis=2)


def loss_matrix(X: np.ndarray) -> np.ndarray:
    M = _ranks(X)
    L = M + M.T - 2
    np.fill_diagonal(L, 2 * len(X))
    return L


def _point_sets() -> Iterator[np.ndarray]:
    """Distinct whole-number points, so that equal distances are exactly equal."""
    for line in [[0, 1, 3], [0, 10, 21, 31, 90], [0, 10, 21, 31, 90, 200, 210, 230]]:
        yield np.array(line)[:, None]
    rng = np.random.default_rng(7)
    for n in [6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 28]:
        yield rng.permutation(np.unique(rng.normal(0, n / 2, (n, 2)).astype(int), axis=0))


def _with_large_losses() -> np.ndarray:
    """An outlier, a chain of 103 points with growing gaps, and a distant pair."""
    return np.array([-20_000, *np.arange(103) ** 2, 90_000, 90_001])[:, None]


def pair_loss(X: np.ndarray, i: int, j: int) -> int:
    """The loss α of linking two different rows i and j of X, shape (N, d). No row repeats.

    >>> print(pair_loss(np.array([[0], [1], [3]]), 0, 2))
    2
    """
    from_i, from_j = np.linalg.norm(X - X[i], axis=1), np.linalg.norm(X - X[j], axis=1)
    # Each count includes the circle's own center, so it is a rank.
    return np.sum(from_i < from_i[j]) + np.sum(from_j < from_j[i]) - 2


def _pairs() -> Iterator[Case]:
    yield np.array([[0], [1], [3]]), 0, 2
    yield np.array([[0], [1], [3]]), 1, 2
    yield np.array([[0], [2], [4]]), 1, 2
    for X in _point_sets():
        yield X, 1, len(X) - 1


def _two_not_subtracted(X: np.ndarray, i: int, j: int) -> int:
    """You are 2 too high. Subtract 2 from the sum of the ranks, or do not count the centers."""
    return pair_loss(X, i, j) + 2


def _subtracted_twice(X: np.ndarray, i: int, j: int) -> int:
    """You are 2 too low. Ranks start at 1: the nearest neighbor has rank 1, not 0."""
    return pair_loss(X, i, j) - 2


def _one_rank_doubled(X: np.ndarray, i: int, j: int) -> int:
    """You used the list of i twice. The rank of i in the list of j is another number."""
    return 2 * _ranks(X)[j, i] - 2


def _ties_counted(X: np.ndarray, i: int, j: int) -> int:
    """You counted a point that is exactly as far away. Equal distances share the lowest rank, so
    count only the points that are strictly nearer."""
    D = _distances(X)
    return np.sum(D[[i, j]] <= D[i, j]) - 4


def least_loss_pairs(L: np.ndarray) -> list[tuple[int, int]]:
    """The links of step 4 for the matrix L, shape (N, N), whose diagonal is 2N.

    List each link once, as (i, j) with i < j. The list may be in any order.

    >>> least_loss_pairs(np.array([[6, 0, 2], [0, 6, 1], [2, 1, 6]]))
    [(0, 1), (1, 2)]
    """
    chooses = L.min(axis=1, keepdims=True) == L  # [i, j]: j is one of i's cheapest
    return [(i, j) for i, j in np.argwhere(chooses | chooses.T).tolist() if i < j]


def _loss_matrices() -> Iterator[Case]:
    return ((loss_matrix(X),) for X in [*_point_sets(), _with_large_losses()])


def _listed(linked: np.ndarray) -> Pairs:
    return [(i, j) for i, j in np.argwhere(np.triu(linked, 1)).tolist()]


def _first_minimizer(L: np.ndarray) -> Pairs:
    """`argmin` finds only the first of the cheapest points. Link to every one of them."""
    chooses = np.eye(len(L), dtype=bool)[L.argmin(axis=1)]
    return _listed(chooses | chooses.T)


def _both_must_choose(L: np.ndarray) -> Pairs:
    """You kept a link only if both of its ends chose it. One end is enough."""
    chooses = L.min(axis=0) == L
    return _listed(chooses & chooses.T)


def _lower_row_chooses(L: np.ndarray) -> Pairs:
    """You lost the links that a point makes to a lower row. If 2 chooses 1, list it as (1, 2)."""
    return _listed(L.min(axis=1, keepdims=True) == L)


def connected_labels(n: int, links: list[tuple[int, int]]) -> np.ndarray:
    """A label for each of the points 0 to n − 1, equal where a chain of links connects them.

    The result has shape (n,). Any numbers will do as labels.

    >>> connected_labels(5, [(0, 3), (1, 2), (3, 4)])
    array([0, 1, 1, 0, 0])
    """
    labels = np.arange(n)
    for i, j in links:
        labels[labels == labels[j]] = labels[i]  # all of j's cluster moves, not only j
    return labels


def _graphs() -> Iterator[Case]:
    yield 3, [(0, 1)]
    yield 4, [(0, 2), (1, 2)]
    yield 5, [(2, 3), (0, 1), (1, 2)]
    rng = np.random.default_rng(8)
    for n in [6, 8, 10, 14, 20, 30]:
        yield n, [tuple(sorted(rng.choice(n, 2, replace=False).tolist())) for _ in range(n - 3)]


def _one_point_moved(n: int, links: Pairs) -> np.ndarray:
    """A link relabels only its own end, and leaves behind the points already joined to that end.
    Relabel that end's whole cluster."""
    labels = np.arange(n)
    for i, j in links:
        labels[j] = labels[i]
    return labels


def _one_pass_of_minima(n: int, links: Pairs) -> np.ndarray:
    """You give both ends the lower label, but only once. Repeat until no label changes."""
    labels = np.arange(n)
    for i, j in links:
        labels[[i, j]] = labels[[i, j]].min()
    return labels


def _unlinked_together(n: int, links: Pairs) -> np.ndarray:
    """The points with no link share one label. Each of them is a cluster of its own."""
    return np.where(np.isin(np.arange(n), links), connected_labels(n, links), -1)


def merged_labels(L: np.ndarray, links: list[tuple[int, int]], initial: np.ndarray) -> np.ndarray:
    """The labels after step 5, shape (N,), from L and from step 4's links and labels.

    Take a_p over the links of p. Any numbers will do as labels.

    >>> demo_L = np.array([[8, 0, 2, 4], [0, 8, 1, 2], [2, 1, 8, 0], [4, 2, 0, 8]])
    >>> merged_labels(demo_L, [(0, 1), (2, 3)], np.array([0, 0, 1, 1]))  # γ = 1 > max(a_p, a_q)
    array([0, 0, 1, 1])
    """
    labels = initial.copy()
    while True:
        a = {p: max(L[i, j] for i, j in links if labels[i] == p) for p in set(labels)}
        gamma = {(p, q): L[labels == p][:, labels == q].min() for p in a for q in a if p < q}
        ready = [(p, q) for p, q in gamma if gamma[p, q] <= max(a[p], a[q])]
        if not ready:
            return labels
        p, q = ready[0]
        labels[labels == q] = p


def _linked_sets() -> Iterator[Case]:
    lines = [[0, 10, 21, 31], [0, 10, 21, 31, 52], [0, 10, 22, 32, 43, 53, 80, 300, 310]]
    sets = [*(np.array(line)[:, None] for line in lines), *_point_sets(), _with_large_losses()]
    for X in sorted(sets, key=len):
        L = loss_matrix(X)
        links = least_loss_pairs(L)
        yield L, links, np.unique(connected_labels(len(L), links), return_inverse=True)[1]


def _merged_if(
    test: Callable[..., bool], L: np.ndarray, links: Pairs, initial: np.ndarray, rounds: int = 30
) -> np.ndarray:
    """Step 5 with test(γ, a_p, a_q) in place of the right one."""
    labels, (i, j) = initial.copy(), np.transpose(links)
    for _ in range(rounds):
        a = {p: L[i, j][labels[i] == p].max() for p in set(labels)}
        gamma = {(p, q): L[labels == p][:, labels == q].min() for p in a for q in a if p < q}
        ready = [(p, q) for p, q in gamma if test(gamma[p, q], a[p], a[q])]
        if not ready:
            break
        labels = connected_labels(len(L), ready)[labels]
    return labels


def _wrong_way_round(L: np.ndarray, links: Pairs, initial: np.ndarray) -> np.ndarray:
    """You merge when γ is large, which joins the well-separated clusters. Merge when γ ≤ a."""
    return _merged_if(lambda gamma, *a: gamma > max(a), L, links, initial)


def _strictly_less(L: np.ndarray, links: Pairs, initial: np.ndarray) -> np.ndarray:
    """Two clusters also merge when γ equals max(a_p, a_q). Use <=."""
    return _merged_if(lambda gamma, *a: gamma < max(a), L, links, initial)


def _both_must_agree(L: np.ndarray, links: Pairs, initial: np.ndarray) -> np.ndarray:
    """You ask that γ be at most both a_p and a_q. One of them is enough: take the larger."""
    return _merged_if(lambda gamma, *a: gamma <= min(a), L, links, initial)


def _one_round(L: np.ndarray, links: Pairs, initial: np.ndarray) -> np.ndarray:
    """A merge is missing. After each merge, give the new cluster the larger a of its parts, and
    test all the pairs again."""
    return _merged_if(lambda gamma, *a: gamma <= max(a), L, links, initial, rounds=1)


def _a_over_all_pairs(L: np.ndarray, links: Pairs, initial: np.ndarray) -> np.ndarray:
    """Your a_p is the largest loss of any pair in the cluster. That is the other reading of step 5.
    This exercise asks for the pairs in `links` only."""
    labels = initial
    for _ in range(initial.max()):
        labels = _merged_if(
            lambda gamma, *a: gamma <= max(a), L, _listed(labels[:, None] == labels), labels, 1
        )
    return labels


def witnessed_pairs(M: np.ndarray, t: int, k: int, needed: int) -> list[tuple[int, int]]:
    """The pairs (i, j), i < j, of loss at most t that have at least `needed` witnesses.

    M is the rank matrix, shape (N, N), with 0 on its diagonal. Every point may be a witness, i and
    j too. The list may be in any order.

    >>> demo_M = np.array([[0, 1, 2], [1, 0, 1], [2, 2, 0]])
    >>> witnessed_pairs(demo_M, t=1, k=1, needed=2)
    [(0, 1)]
    """
    seen = (k >= M).astype(int)  # [i, w]: point i is in the neighborhood of w
    witnesses = seen @ seen.T
    kept = (t >= M + M.T - 2) & (witnesses >= needed)
    return [(i, j) for i, j in np.argwhere(kept).tolist() if i < j]


def _hearings() -> Iterator[Case]:
    for X in _point_sets():
        k = 1 + len(X) // 4
        yield _ranks(X), k, k, 1 + k
        yield _ranks(X), k + 2, k, k
        yield _ranks(X), k - 1, k + 1, 2


def _shared_neighbors(M: np.ndarray, t: int, k: int, needed: int) -> Pairs:
    """You counted the neighbors that i and j share. A witness is the reverse: it has i and j in its
    own list. The list of w is column w of M."""
    return witnessed_pairs(M.T, t, k, needed)


def _product_of_booleans(M: np.ndarray, t: int, k: int, needed: int) -> Pairs:
    """No pair passes. Did you multiply arrays of True and False? Their `@` says only whether there
    is a witness. Convert with `.astype(int)` to count them."""
    return []


def _any_loss(M: np.ndarray, t: int, k: int, needed: int) -> Pairs:
    """You kept pairs whose loss is above t. A pair must be cheap as well as witnessed."""
    return witnessed_pairs(M, 2 * len(M), k, needed)


def _limits_swapped(M: np.ndarray, t: int, k: int, needed: int) -> Pairs:
    """You swapped t and k. The loss is at most t, and a witness's ranks are at most k."""
    return witnessed_pairs(M, k, t, needed)


EXERCISES = [
    Exercise(
        pair_loss,
        _pairs,
        hints=[
            "Compute the distances from X[i] to all rows, and from X[j] to all rows.",
            "The rank of j for i is `np.sum(from_i < from_i[j])`, because i itself is counted.",
        ],
        mistakes=[_two_not_subtracted, _subtracted_twice, _one_rank_doubled, _ties_counted],
        lengths=["X"],
    ),
    Exercise(
        least_loss_pairs,
        _loss_matrices,
        hints=[
            "Point i chooses every j for which `L[i, j] == L[i].min()`.",
            "Put `(min(i, j), max(i, j))` into a set, so that each link appears once.",
        ],
        mistakes=[_first_minimizer, _both_must_choose, _lower_row_chooses],
        form=AnyOrder(),
    ),
    Exercise(
        connected_labels,
        _graphs,
        hints=[
            "Start with each point in a cluster of its own: `labels = np.arange(n)`.",
            "For each link (i, j), give i's label to every point that now has j's label.",
        ],
        mistakes=[_one_point_moved, _one_pass_of_minima, _unlinked_together],
        form=Groups(),
        numpy_alone=True,
    ),
    Exercise(
        merged_labels,
        _linked_sets,
        hints=[
            "γ for clusters p and q is `L[labels == p][:, labels == q].min()`.",
            "a_p is the largest `L[i, j]` of the links (i, j) with `labels[i] == p`.",
            "Find one pair that passes, merge it and start again. Return when no pair passes.",
        ],
        mistakes=[
            _wrong_way_round,
            _strictly_less,
            _both_must_agree,
            _one_round,
            _a_over_all_pairs,
        ],
        form=Groups(),
    ),
    Exercise(
        witnessed_pairs,
        _hearings,
        hints=[
            "`M[i] <= k` says, for each w, whether i is in the neighborhood of w.",
            "The pair (i, j) has `np.sum((M[i] <= k) & (M[j] <= k))` witnesses.",
        ],
        mistakes=[_shared_neighbors, _product_of_booleans, _any_loss, _limits_swapped],
        form=AnyOrder(),
    ),
]
