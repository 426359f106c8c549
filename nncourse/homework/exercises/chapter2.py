"""The exercises of 02_error_bounds."""

from collections.abc import Iterator
from math import comb

import numpy as np

from nncourse.homework.exercise import Case, Exercise

Pair = tuple[float, float]


def samples_needed(ball: float, miss: float) -> int:
    """The least N for which all N samples miss a ball with probability at most `miss`.

    `ball` is the chance that one sample falls inside it. Both lie strictly between 0 and 1.

    >>> samples_needed(ball=0.5, miss=0.1)
    4
    """
    # (1 − ball)^N ≤ miss. Take logarithms; dividing by a negative one turns ≤ into ≥.
    return int(np.ceil(np.log(miss) / np.log(1 - ball)))


def _balls() -> Iterator[Case]:
    yield from [(0.5, 0.1), (0.9, 0.2), (0.3, 0.05), (0.2, 0.01), (0.1, 0.5), (0.01, 0.05)]
    yield from [(0.5, 0.25), (0.001, 0.02)]


def _rounded_down(ball: float, miss: float) -> int:
    """That is one sample too few: the chance of a miss is still above `miss`. Round up."""
    return int(_not_rounded(ball, miss))


def _rounded_to_nearest(ball: float, miss: float) -> int:
    """`round` went down here, and so left one sample too few. Always round up."""
    return round(_not_rounded(ball, miss))


def _always_one_more(ball: float, miss: float) -> int:
    """A chance of exactly `miss` is good enough, so adding 1 can be too much. Use `np.ceil`."""
    return _rounded_down(ball, miss) + 1


def _not_rounded(ball: float, miss: float) -> float:
    """The formula is right, but samples come in whole numbers. Round up with `np.ceil`."""
    return np.log(miss) / np.log(1 - ball)


def _all_inside(ball: float, miss: float) -> int:
    """You used the chance that a sample falls inside. It misses with probability 1 − ball."""
    return samples_needed(1 - ball, miss)


def table_errors(priors: np.ndarray, likelihoods: np.ndarray) -> tuple[float, float]:
    """P* and P for a feature that takes only m values.

    priors has shape (c,). likelihoods has shape (m, c), and likelihoods[v, i] is the chance of
    value v in class i, so each column sums to 1. Every value occurs in some class.

    >>> bayes, nearest = table_errors(np.array([0.75, 0.25]), np.array([[0.8, 0.0], [0.2, 1.0]]))
    >>> print(f"{bayes:.4f} {nearest:.4f}")
    0.1500 0.1875
    """
    joint = likelihoods * priors
    chances = joint.sum(axis=1)  # p(x), the weight of each value in an expectation
    posteriors = joint / chances[:, None]
    return chances @ (1 - posteriors.max(axis=1)), chances @ (1 - np.sum(posteriors**2, axis=1))


def _tables() -> Iterator[Case]:
    yield np.array([0.75, 0.25]), np.array([[0.8, 0.0], [0.2, 1.0]])
    rng = np.random.default_rng(0)
    for m, c in [(3, 2), (2, 3), (3, 3), (5, 2), (4, 4), (12, 5)]:
        priors = (1 + rng.multinomial(10 - c, rng.dirichlet(np.ones(c)))) / 10
        yield priors, (1 + rng.multinomial(20 - m, rng.dirichlet(np.ones(m), c))).T / 20


def _priors_ignored(priors: np.ndarray, likelihoods: np.ndarray) -> Pair:
    """You treated the classes as equally likely. Multiply each column by its prior first."""
    return table_errors(np.full(len(priors), 1 / len(priors)), likelihoods)


def _plain_mean(priors: np.ndarray, likelihoods: np.ndarray) -> Pair:
    """You took the plain mean of the risks, but some values of x are more common than others.
    Weigh each risk by p(x), the denominator of Bayes' rule."""
    posteriors = likelihoods * priors / (likelihoods @ priors)[:, None]
    return np.mean(1 - posteriors.max(axis=1)), np.mean(1 - np.sum(posteriors**2, axis=1))


def _accuracies(priors: np.ndarray, likelihoods: np.ndarray) -> Pair:
    """Those are the chances of being right. An error rate is 1 minus that."""
    bayes, nearest = table_errors(priors, likelihoods)
    return 1 - bayes, 1 - nearest


def _two_classes_only(priors: np.ndarray, likelihoods: np.ndarray) -> Pair:
    """2r(1 − r) is the 1-NN risk for two classes only. Use 1 minus the sum of all the squares."""
    joint = likelihoods * priors
    top, chances = joint.max(axis=1), joint.sum(axis=1)
    return 1 - top.sum(), np.sum(2 * top * (1 - top / chances))


def doubtful_zone(bayes_error: float, nn_error: float) -> tuple[float, float]:
    """The width w and Bayes risk r of the zone that gives a two-class problem these two errors.

    The posteriors are (1 − r, r) in the zone, and (1, 0) elsewhere. The errors are above 0, and
    obey the bounds.

    >>> print(*doubtful_zone(bayes_error=0.125, nn_error=0.1875))
    0.5 0.25
    """
    # P* = w·r and P = w·2r(1 − r), so P/P* = 2(1 − r).
    r = 1 - nn_error / (2 * bayes_error)
    return bayes_error / r, r


def _error_pairs() -> Iterator[Case]:
    yield from [(0.125, 0.1875), (0.1, 0.1), (0.1, 0.18), (0.2, 0.24), (0.3, 0.35), (0.01, 0.019)]


def _swapped(bayes_error: float, nn_error: float) -> Pair:
    """The numbers are right, but in the wrong order. Return the width first."""
    return doubtful_zone(bayes_error, nn_error)[::-1]


def _winner_returned(bayes_error: float, nn_error: float) -> Pair:
    """Your second number is the larger posterior, 1 − r. Return the smaller one."""
    w, r = doubtful_zone(bayes_error, nn_error)
    return w, 1 - r


def _certain_width(bayes_error: float, nn_error: float) -> Pair:
    """Your width is that of the certain part. Errors happen in the other part: P* = w·r."""
    w, r = doubtful_zone(bayes_error, nn_error)
    return 1 - w, r


def _one_way_to_differ(bayes_error: float, nn_error: float) -> Pair:
    """Two labels can differ in two ways, so the 1-NN risk is 2r(1 − r). You left out the 2."""
    return doubtful_zone(np.float64(bayes_error), 2 * nn_error)


def majority_risk(r: float, k: int) -> float:
    """The asymptotic risk of k-NN, for odd k, where the two posteriors are 1 − r and r ≤ ½.

    `math.comb(k, j)` gives the binomial coefficient, once you import math.

    >>> round(majority_risk(0.2, k=3), 4)
    0.2624
    """
    import math

    upset = sum(math.comb(k, j) * r**j * (1 - r) ** (k - j) for j in range(k // 2 + 1, k + 1))
    return (1 - r) * upset + r * (1 - upset)


def _votes() -> Iterator[Case]:
    yield from [(0.2, 1), (0.2, 3), (0.1, 3), (0.0, 3), (0.5, 5), (0.3, 5), (0.25, 7), (0.4, 25)]


def _upset_only(r: float, k: int) -> float:
    """That is B, the chance that the less probable class wins. The query has a random label too,
    so the vote can be wrong whichever class wins."""
    return _upset(r, k, k // 2 + 1)


def _upset(r: float, k: int, least: int) -> float:
    return sum(comb(k, j) * r**j * (1 - r) ** (k - j) for j in range(least, k + 1))


def _risk_given(r: float, upset: float) -> float:
    return r + (1 - 2 * r) * upset


def _minority_wins(r: float, k: int) -> float:
    """Your sum starts at k // 2 votes, which is less than half. A majority starts one higher."""
    return _risk_given(r, _upset(r, k, k // 2))


def _unanimous_left_out(r: float, k: int) -> float:
    """Your sum leaves out j = k, the unanimous vote. `range` stops before its end: use k + 1."""
    return _risk_given(r, _upset(r, k, k // 2 + 1) - r**k)


def _one_order_only(r: float, k: int) -> float:
    """The j votes can come from any j of the k neighbors. Multiply by `math.comb(k, j)`."""
    return _risk_given(r, sum(r**j * (1 - r) ** (k - j) for j in range(k // 2 + 1, k + 1)))


def concave_roof(r: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """The least concave function on or above the points (r[i], risk[i]), at each r[i].

    All three arrays have shape (n,), with n at most 30. r rises, perhaps in uneven steps.

    >>> concave_roof(np.array([0.0, 1.0, 4.0, 5.0]), np.array([0.0, 0.5, 8.0, 7.0]))
    array([0., 2., 8., 7.])
    """
    roof = risk.astype(float)
    for a in range(len(r)):
        for b in range(a + 2, len(r)):
            share = (r[a:b] - r[a]) / (r[b] - r[a])  # of zone b in the mixture
            roof[a:b] = np.maximum(roof[a:b], (1 - share) * risk[a] + share * risk[b])
    return roof


def _curves() -> Iterator[Case]:
    yield np.array([0.0, 1, 2]), np.array([0.0, 3, 4])
    yield np.array([0.0, 1, 4, 5]), np.array([0, 0.5, 8, 7])
    yield np.array([0.0, 1, 2, 3]), np.array([0.0, 0, 0, 3])
    yield np.array([0.0, 1, 3, 4, 6]), np.array([1.0, 5, 2, 5, 0])
    rng = np.random.default_rng(1)
    for n in (6, 8, 12):
        yield np.cumsum(rng.integers(1, 5, n)) / 2, rng.integers(0, 10, n) / 2
    r = np.linspace(0, 0.5, 26)
    yield r, np.array([majority_risk(chance, k=5) for chance in r])


def _even_steps(r: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """You measured along a chord by position in the array. The steps are uneven: use r itself."""
    return concave_roof(np.arange(len(r)), risk)


def _short_chords(r: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """You tried only the chord between each point's two neighbors. A dip can be wider than that:
    try every pair of a point on the left and a point on the right."""
    inner = [concave_roof(r[i : i + 3], risk[i : i + 3])[1] for i in range(len(r) - 2)]
    return np.array([risk[0], *inner, risk[-1]])


def _one_chord(r: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """You tried only the chord from the first point to the last. Try every pair of points."""
    return np.maximum(risk, np.interp(r, r[[0, -1]], risk[[0, -1]]))


def _floor(r: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """That is the convex floor under the points. Keep the highest chord, not the lowest."""
    return -concave_roof(r, -risk)


EXERCISES = [
    Exercise(
        samples_needed,
        _balls,
        hints=[
            "You need the least whole N with `(1 - ball) ** N <= miss`. A loop can find it.",
            "Or take logarithms: N is `np.log(miss) / np.log(1 - ball)`, rounded up.",
        ],
        mistakes=[_rounded_down, _rounded_to_nearest, _always_one_more, _not_rounded, _all_inside],
    ),
    Exercise(
        table_errors,
        _tables,
        hints=[
            "`likelihoods * priors` holds the numerators of Bayes' rule. Its row sums are p(x).",
            "Divide each row by its sum to get the posteriors, and compute both risks of each row.",
            "An expectation is a weighted sum: `p_x @ risks`.",
        ],
        mistakes=[_priors_ignored, _plain_mean, _accuracies, _two_classes_only],
    ),
    Exercise(
        doubtful_zone,
        _error_pairs,
        hints=[
            "Outside the zone neither rule errs. So each error rate is w times a risk in the zone.",
            "P* = w·r and P = w·2r(1 − r). Divide the second by the first, and w cancels.",
        ],
        mistakes=[_swapped, _winner_returned, _certain_width, _one_way_to_differ],
    ),
    Exercise(
        majority_risk,
        _votes,
        hints=[
            "First find B, the chance that the class of posterior r gets more than half the votes.",
            "Sum `math.comb(k, j) * r**j * (1 - r)**(k - j)` over `range(k // 2 + 1, k + 1)`.",
            "If that class wins, the answer is wrong with probability 1 − r. If not, with r.",
        ],
        mistakes=[_upset_only, _minority_wins, _unanimous_left_out, _one_order_only],
    ),
    Exercise(
        concave_roof,
        _curves,
        hints=[
            "Start from a copy of `risk`. For each pair a < b, raise the points between them to "
            "the chord from a to b, where that is higher.",
            "At point i, the chord's height is `(1 - s) * risk[a] + s * risk[b]`, with "
            "`s = (r[i] - r[a]) / (r[b] - r[a])`.",
        ],
        mistakes=[_even_steps, _short_chords, _one_chord, _floor],
        lengths=["risk"],
        units=[2.0**-20, 2.0**20],
    ),
]
