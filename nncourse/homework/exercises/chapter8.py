"""The exercises of 08_design_lab."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from nncourse.homework.exercise import Case, Exercise

Interval = tuple[float, float]


def score_interval(mistakes: int, n: int) -> tuple[float, float]:
    """The low and high ends of the 95% score interval (z = 1.96), for `mistakes` in n tests.

    >>> print(np.round(score_interval(10, 100), 3))
    [0.055 0.174]
    """
    e, z = mistakes / n, 1.96
    center = e + z**2 / (2 * n)
    half_width = z * np.sqrt(e * (1 - e) / n + z**2 / (4 * n**2))
    return (center - half_width) / (1 + z**2 / n), (center + half_width) / (1 + z**2 / n)


def _tests() -> Iterator[Case]:
    yield from [(1, 4), (0, 10), (10, 10), (3, 20), (10, 100), (27, 240), (500, 6000)]


def _is_near_enough(answer: Any, mistakes: int, n: int) -> bool:
    """Also with z = 1.95996…, as SciPy has it."""
    ends = score_interval(mistakes, n)
    return np.shape(answer) == (2,) and np.allclose(answer, ends, rtol=0, atol=2e-5)


def _standard_errors(mistakes: int, n: int) -> Interval:
    """That is e ± 1.96 standard errors, which has no width when there are no mistakes. Use the
    score formula, with its terms in z²."""
    e = mistakes / n
    return e - 1.96 * np.sqrt(e * (1 - e) / n), e + 1.96 * np.sqrt(e * (1 - e) / n)


def _not_divided(mistakes: int, n: int) -> Interval:
    """You have the numerator. Divide both ends by 1 + z²/n."""
    low, high = score_interval(mistakes, n)
    return low * (1 + 1.96**2 / n), high * (1 + 1.96**2 / n)


def _centered_on_e(mistakes: int, n: int) -> Interval:
    """The width is right, but the interval is not centered on e. Add z²/(2n) before dividing."""
    low, high = score_interval(mistakes, n)
    shift = 1.96**2 / (2 * n + 2 * 1.96**2)
    return low - shift, high - shift


def _high_end_first(mistakes: int, n: int) -> Interval:
    """The ends are the wrong way round. Return the low end first."""
    return score_interval(mistakes, n)[::-1]


def sign_test(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """The p-value for "classifiers A and B are equally good".

    Both arrays have shape (n,), and hold True where that classifier got a test sample wrong.

    >>> sign_test(np.array([True, True, True, True]), np.array([True, False, False, False]))
    0.25
    """
    from math import comb

    only_a, only_b = int(np.sum(wrong_a & ~wrong_b)), int(np.sum(wrong_b & ~wrong_a))
    m = only_a + only_b
    tail = sum(comb(m, i) for i in range(min(only_a, only_b) + 1)) / 2**m
    return min(1.0, 2 * tail)


def _outcomes() -> Iterator[Case]:
    """From the numbers of samples that only A, only B, both and neither get wrong."""
    for counts in [
        (2, 0, 0, 0),
        (3, 0, 1, 0),
        (1, 1, 0, 1),
        (0, 0, 1, 2),
        (1, 5, 2, 1),
        (9, 3, 4, 8),
        (28, 42, 0, 0),
    ]:
        yield (
            np.repeat([True, False, True, False], counts),
            np.repeat([False, True, True, False], counts),
        )


def _twice_the_tail(m: int, last: int) -> float:
    return 2 * sum(math.comb(m, i) for i in range(last + 1)) / 2**m


def _disagreements(wrong_a: np.ndarray, wrong_b: np.ndarray) -> tuple[int, int]:
    return int(np.sum(wrong_a > wrong_b)), int(np.sum(wrong_b > wrong_a))


def _one_sided(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """That is one tail. Either classifier could have been the lucky one, so double it."""
    a, b = _disagreements(wrong_a, wrong_b)
    return _twice_the_tail(a + b, min(a, b)) / 2


def _above_one(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """When a = b, the two tails overlap and twice the sum is above 1. Return at most 1."""
    a, b = _disagreements(wrong_a, wrong_b)
    return _twice_the_tail(a + b, min(a, b))


def _shared_mistakes_counted(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """You counted all the mistakes. A sample that both get wrong favors neither: leave it out."""
    a, b = int(wrong_a.sum()), int(wrong_b.sum())
    return min(1, _twice_the_tail(a + b, min(a, b)))


def _last_term_missing(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """Your sum stops one term early. It includes i = min(a, b), so use `range(min(a, b) + 1)`."""
    a, b = _disagreements(wrong_a, wrong_b)
    return min(1, _twice_the_tail(a + b, min(a, b) - 1))


def _overflowing(wrong_a: np.ndarray, wrong_b: np.ndarray) -> float:
    """NumPy's integers overflow in `2**m` once m passes 62. Convert your counts with `int(...)`."""
    return 1.0 if sum(_disagreements(wrong_a, wrong_b)) > 62 else sign_test(wrong_a, wrong_b)


EXERCISES = [
    Exercise(
        score_interval,
        _tests,
        hints=[
            "Start with `e = mistakes / n`. Compute the parts before and after the ± separately.",
            "The low end takes the minus sign. Both ends are then divided by `1 + z**2 / n`.",
        ],
        mistakes=[_standard_errors, _not_divided, _centered_on_e, _high_end_first],
        accepts=_is_near_enough,
    ),
    Exercise(
        sign_test,
        _outcomes,
        hints=[
            "`wrong_a & ~wrong_b` is True where only A is wrong. Count those, and the other way.",
            "After `from math import comb`, add `comb(m, i)` for i from 0 to min(a, b), inclusive.",
        ],
        mistakes=[
            _one_sided,
            _above_one,
            _shared_mistakes_counted,
            _last_term_missing,
            _overflowing,
        ],
    ),
]
