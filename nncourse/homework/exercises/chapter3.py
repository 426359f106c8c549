"""The exercises of 03_knn."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from nncourse.homework.exercise import Case, Exercise
from nncourse.homework.forms import same

Rates = tuple[float, float]
Pair = tuple[np.ndarray, np.ndarray]


def vote(labels: list[str]) -> str:
    """The winner among the labels of k neighbors, which are listed nearest first.

    A tie goes to the tied class with the nearest neighbor.

    >>> vote(["fig", "pear", "date", "date", "pear"])
    'pear'
    """
    most = max(labels.count(label) for label in labels)
    return next(label for label in labels if labels.count(label) == most)


def _ballots() -> Iterator[Case]:
    short = ["a", "ab", "ba", "abb", "aab", "cab", "baab", "abab", "abba"]
    for ballot in [*short, "acbbc", "cabab", "acbcb", "aabbb", "abccbcdd"]:
        yield (list(ballot),)


def _nearest_only(labels: list[str]) -> str:
    """You returned the nearest neighbor's label. It only settles ties: count the votes first."""
    return labels[0]


def _alphabetical(labels: list[str]) -> str:
    """Your tie goes to the label that sorts first, as with `np.unique` and `argmax`, so renaming
    the classes would change the answer. Among the tied labels, take the earliest in the list."""
    return max(sorted(labels), key=labels.count)


def _nearest_even_if_not_tied(labels: list[str]) -> str:
    """In a tie you return the very nearest neighbor, even if its class is not one of those tied."""
    counts = sorted(Counter(labels).values())
    return labels[0] if counts.count(counts[-1]) > 1 else vote(labels)


def _farthest(labels: list[str]) -> str:
    """Your tie goes to the last of the tied labels. Keep the first: use > in place of >=."""
    return vote(labels[::-1])


def _first_to_get_there(labels: list[str]) -> str:
    """Your tie goes to the label that reaches the top count first. Finish counting, and then take
    the earliest label in the list that has that count."""
    running = [labels[: i + 1].count(label) for i, label in enumerate(labels)]
    return labels[running.index(max(running))]


def least_risk(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """For each row of posteriors, shape (M, c), the number of the decision of least risk.

    loss[i, j] is the cost of decision i when the truth is class j. It may have more than c rows.
    The result has shape (M,). In a tie, any of the best decisions is right.

    >>> least_risk(np.array([[0.8, 0.2], [0.95, 0.05]]), np.array([[0, 10], [1, 0]]))
    array([1, 0])
    """
    risks = posteriors @ loss.T  # risks[m, i] = Σ_j loss[i, j] · posteriors[m, j]
    return risks.argmin(axis=1)


def _losses() -> Iterator[Case]:
    yield np.array([[0.8, 0.2], [0.95, 0.05]]), np.array([[0, 10], [1, 0]])
    yield np.array([[0.5, 0.5], [0.1, 0.9]]), np.array([[0, 1], [1, 0]])
    rng = np.random.default_rng(0)
    for m, c in [(3, 2), (4, 3), (5, 3), (8, 4), (12, 3), (30, 5)]:
        yield rng.dirichlet(np.ones(c), m), rng.integers(1, 20, (c, c)) * (1 - np.eye(c, dtype=int))
    yield rng.dirichlet([1, 1], 30), np.array([[0, 1], [1, 0], [0.2, 0.2]])


def _has_least_risk(answer: Any, posteriors: np.ndarray, loss: np.ndarray) -> bool:
    risks = posteriors @ loss.T
    chosen = [dict(enumerate(risk))[decision] for risk, decision in zip(risks, answer, strict=True)]
    return same(chosen, risks.min(axis=1))


def _loss_transposed(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """You read the loss matrix the other way round. Its rows are decisions: use `loss.T`."""
    return (posteriors @ loss).argmin(axis=1)


def _most_risk(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """You chose the greatest risk. A risk is a cost, so take `argmin`."""
    return (posteriors @ loss.T).argmax(axis=1)


def _loss_ignored(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """That is the most probable class, whatever the costs. Compute each decision's risk first."""
    return posteriors.argmax(axis=1)


def reject_rates(votes: np.ndarray, y: np.ndarray, needed: int) -> tuple[float, float]:
    """The share of queries rejected, and the share of the accepted ones that are wrong.

    votes[m, i] counts query m's neighbors in class i, and y[m] is its true class number. A query is
    accepted if a class has at least `needed` votes, which is more than half of them. If none is
    accepted, the second share is 0.

    >>> demo_votes = np.array([[3, 0], [2, 1], [0, 3], [1, 2]])
    >>> print(*reject_rates(demo_votes, np.array([0, 0, 0, 0]), needed=3))
    0.5 0.5
    """
    accepted = votes.max(axis=1) >= needed
    wrong = votes.argmax(axis=1) != y
    return 1 - accepted.mean(), wrong[accepted].mean() if accepted.any() else 0.0


def _polls() -> Iterator[Case]:
    yield np.array([[2, 1]]), np.array([0]), 3
    yield np.array([[2, 1]]), np.array([1]), 2
    yield np.array([[3, 0], [2, 1], [0, 3]]), np.array([0, 0, 0]), 3
    rng = np.random.default_rng(1)
    for m, c, k, needed in [(6, 2, 5, 4), (8, 3, 5, 3), (20, 2, 9, 7), (50, 4, 7, 4)]:
        yield rng.multinomial(k, rng.dirichlet(np.ones(c), m)), rng.integers(0, c, m), needed


def _strictly_more(votes: np.ndarray, y: np.ndarray, needed: int) -> Rates:
    """Exactly `needed` votes are enough. Compare with >=, not >."""
    return reject_rates(votes, y, needed + 1)


def _share_of_all(votes: np.ndarray, y: np.ndarray, needed: int) -> Rates:
    """You divided the errors by the number of all queries. Divide by the number accepted."""
    rejected, error = reject_rates(votes, y, needed)
    return rejected, error * (1 - rejected)


def _accepted_share(votes: np.ndarray, y: np.ndarray, needed: int) -> Rates:
    """Your first number is the share accepted. The share rejected is 1 minus that."""
    rejected, error = reject_rates(votes, y, needed)
    return 1 - rejected, error


def _mean_of_nothing(votes: np.ndarray, y: np.ndarray, needed: int) -> Rates:
    """Nothing is accepted here, and the mean of nothing is nan. Return 0 in that case."""
    rejected, error = reject_rates(votes, y, needed)
    return rejected, error if rejected < 1 else np.nan


def other_neighbors(X: np.ndarray, k: int) -> np.ndarray:
    """For each row of X, shape (N, d), the row numbers of its k nearest other rows, nearest first.

    The result has shape (N, k). Rows may repeat. Equally near rows may come in any order.

    >>> other_neighbors(np.array([[5.0], [5.0], [9.0]]), k=1)
    array([[1],
           [0],
           [0]])
    """
    D = np.linalg.norm(X[:, None] - X, axis=2)
    np.fill_diagonal(D, np.inf)  # leave each row out by its number, not by its distance
    return np.argsort(D, axis=1, kind="stable")[:, :k]


def _with_repeats() -> Iterator[Case]:
    yield np.array([[0.0], [1.0], [3.0]]), 1
    yield np.array([[5.0], [5.0], [9.0]]), 1
    yield np.array([[0.0, 0], [3, 3], [0, 5], [3, 3]]), 2
    rng = np.random.default_rng(2)
    for n, d, k in [(6, 2, 3), (10, 3, 4), (15, 2, 5)]:
        X = rng.normal(size=(n, d))
        yield X, k
        yield np.vstack([X, X[:2]]), k


def _distances(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - X, axis=2)


def _are_nearest_others(answer: Any, X: np.ndarray, k: int) -> bool:
    D, rows = _distances(X), np.asarray(answer).astype(int)
    distinct = all(len({i, *neighbors}) == k + 1 for i, neighbors in enumerate(rows))
    found, true = (np.take_along_axis(D, r, axis=1) for r in (rows, other_neighbors(X, k)))
    return same(answer, rows) and rows.min() >= 0 and distinct and same(found, true)


def _own_neighbor(X: np.ndarray, k: int) -> np.ndarray:
    """Each row is counted as its own neighbor, at distance 0. Leave row i out of list i."""
    return _distances(X).argsort(axis=1, kind="stable")[:, :k]


def _first_dropped(X: np.ndarray, k: int) -> np.ndarray:
    """You dropped the first neighbor, but when rows repeat, the first may be the twin and the row
    itself stays in. Leave it out by its number: set its own distance to `np.inf`."""
    return _own_neighbor(X, k + 1)[:, 1:]


def _zeros_dropped(X: np.ndarray, k: int) -> np.ndarray:
    """You dropped every neighbor at distance 0, but an identical row is another sample, and counts.
    Leave out only row i itself."""
    D = _distances(X)
    return np.where(D > 0, D, np.inf).argsort(axis=1, kind="stable")[:, :k]


def _renumbered(X: np.ndarray, k: int) -> np.ndarray:
    """Deleting row i moved the later rows up by one, so your numbers no longer refer to X. Keep the
    row in place and set its distance to `np.inf`."""
    rows = other_neighbors(X, k)
    return rows - (rows > np.arange(len(X))[:, None])


def standardize(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both arrays, (N, d) and (M, d), rescaled by the mean and np.std of each training column.

    A column that is constant in `train` is shifted but not divided.

    >>> standardize(np.array([[0.0, 7.0], [4.0, 7.0]]), np.array([[6.0, 8.0]]))[1]
    array([[2., 1.]])
    """
    mean, spread = train.mean(axis=0), train.std(axis=0)
    constant = train.min(axis=0) == train.max(axis=0)
    spread[constant] = 1
    return (train - mean) / spread, (test - mean) / spread


def _splits() -> Iterator[Case]:
    yield np.array([[0.0], [4.0]]), np.array([[6.0], [12.0]])
    yield np.array([[0.0, 7.0], [4.0, 7.0]]), np.array([[6.0, 8.0], [0.0, 5.0]])
    yield np.array([[0.1], [0.1], [0.1]]), np.array([[0.2]])
    rng = np.random.default_rng(3)
    for n, m, d in [(3, 2, 2), (4, 3, 2), (5, 4, 3), (9, 1, 3), (30, 10, 5)]:
        yield tuple(np.split(rng.normal(size=(n + m, d)).round(1) * 10.0 ** np.arange(d), [n]))


def _each_by_itself(train: np.ndarray, test: np.ndarray) -> Pair:
    """You scaled the test set by its own mean and spread, which puts it in other units than the
    training set. Use the training set's numbers for both."""
    return standardize(train, train)[0], standardize(test, test)[0]


def _leaked(train: np.ndarray, test: np.ndarray) -> Pair:
    """The test set leaked into your mean and spread. Compute them from `train` alone."""
    both = np.vstack([train, test])
    return standardize(both, train)[1], standardize(both, test)[1]


def _divided_by_zero(train: np.ndarray, test: np.ndarray) -> Pair:
    """A constant column has spread 0, and dividing by it gives nan or inf. Divide it by 1."""
    mean, spread = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / spread, (test - mean) / spread


def _divided_by_almost_zero(train: np.ndarray, test: np.ndarray) -> Pair:
    """Rounding left this constant column a tiny spread, such as 1e-17, so `spread == 0` missed it.
    A column is constant if its min equals its max."""
    mean, spread = train.mean(axis=0), train.std(axis=0)
    spread[spread == 0] = 1
    return (train - mean) / spread, (test - mean) / spread


def _one_sample_fewer(train: np.ndarray, test: np.ndarray) -> Pair:
    """Your spread divides by N − 1. Use the default of `np.std`, which divides by N."""
    shrink = np.where(np.ptp(train, axis=0) > 0, np.sqrt(1 - 1 / len(train)), 1)
    scaled_train, scaled_test = standardize(train, test)
    return scaled_train * shrink, scaled_test * shrink


def _one_scale(train: np.ndarray, test: np.ndarray) -> Pair:
    """You used one mean and one spread for the whole array. Each column needs its own: `axis=0`."""
    return (train - train.mean()) / train.std(), (test - train.mean()) / train.std()


EXERCISES = [
    Exercise(
        vote,
        _ballots,
        hints=[
            "`labels.count(label)` is that label's number of votes. Find the largest count.",
            "Then walk through the list, and return the first label that has that count.",
        ],
        mistakes=[
            _nearest_only,
            _alphabetical,
            _nearest_even_if_not_tied,
            _farthest,
            _first_to_get_there,
        ],
    ),
    Exercise(
        least_risk,
        _losses,
        hints=[
            "For one query, the risks of all decisions are `loss @ posterior`.",
            "For all queries at once they are `posteriors @ loss.T`. Take `argmin` along each row.",
        ],
        mistakes=[_loss_transposed, _most_risk, _loss_ignored],
        accepts=_has_least_risk,
        lengths=["loss"],
    ),
    Exercise(
        reject_rates,
        _polls,
        hints=[
            "Make two arrays of True and False, with one entry a query: accepted, and wrong.",
            "`wrong[accepted].mean()` is the second share, unless `accepted.any()` is False.",
        ],
        mistakes=[_strictly_more, _share_of_all, _accepted_share, _mean_of_nothing],
    ),
    Exercise(
        other_neighbors,
        _with_repeats,
        hints=[
            "Build the (N, N) table of distances. Which entries must never be chosen?",
            "`np.fill_diagonal(D, np.inf)` rules them out. Then `argsort` each row and keep k.",
        ],
        mistakes=[_own_neighbor, _first_dropped, _zeros_dropped, _renumbered],
        accepts=_are_nearest_others,
        lengths=["X"],
        numpy_alone=True,
    ),
    Exercise(
        standardize,
        _splits,
        hints=[
            "Compute one mean and one spread for each column, from `train` only.",
            "A column is constant if its min equals its max. Set its spread to 1.",
        ],
        mistakes=[
            _each_by_itself,
            _leaked,
            _divided_by_zero,
            _divided_by_almost_zero,
            _one_sample_fewer,
            _one_scale,
        ],
        lengths=["train", "test"],
    ),
]
