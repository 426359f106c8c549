"""The kinds of question. Each knows its answer, and what is wrong with a typed one."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nncourse._support.language import tr
from nncourse.homework.practice import typed
from nncourse.homework.practice.page import cluster, listed, num, omega, samples, settled


class Part:
    """One question of a problem. Samples and classes come in from 0, and go out from 1."""

    question: str
    answer: Any
    key: str  # the answer as it is written on the board
    form: str  # a made-up answer that shows how to type one

    def fault(self, text: str) -> str | None:
        """What is wrong, without giving the answer away. Unreadable text raises ValueError."""
        raise NotImplementedError


def _wrong_count(given: int, wanted: int) -> str:
    return tr(t"The count of numbers should be {wanted}, but it is {given}.")


class Numbers(Part):
    """One value or several in order, right to as many decimals as are typed, and at least two.

    A `rough` value is worked out from rounded ones, so it may be off by a further 0.005.
    The key shows as many `places` as the worked steps do.
    """

    def __init__(self, question: str, values: Any, rough: bool = False, places: int = 2):
        self.question, self.slack = question, 0.005 * rough + 1e-9
        self.values = [_plain(value) for value in np.ravel(values)]
        self.answer = self.values if np.ndim(values) else self.values[0]
        self.key = listed(f"${num(value, places)}$" for value in self.values)
        self.form = '"' + ", ".join("0" * len(self.values)) + '"'

    def fault(self, text: str) -> str | None:
        given = typed.numbers(text)
        if len(given) > len(self.values):
            given = typed.numbers(typed.closed_up(text))
        if len(given) != len(self.values):
            return _wrong_count(len(given), len(self.values))
        misses = {
            place: abs(value - right)
            for place, ((value, places), right) in enumerate(zip(given, self.values), start=1)
            if not abs(value - right) <= 0.5 * 10.0 ** -max(places, 2) + self.slack
        }
        if not misses:
            return None
        if max(misses.values()) < 0.011:
            return tr(
                "This is close. Keep more decimals while you work, and round only at the end."
            )
        if len(given) == 1:
            return tr("This is not the answer.")
        places = listed(map(str, misses))
        return tr(t"Look again at these places in your list: {places}.")


def _plain(value: Any) -> float:
    return int(value) if (value := settled(value)).is_integer() else value


class Choices(Part):
    """One whole number, or several in order: classes, samples, nodes or counts."""

    def __init__(self, question: str, numbers: Any, key: str, form: str | None = None):
        self.question, self.key = question, key
        self.numbers = np.ravel(numbers).astype(int).tolist()
        self.answer = self.numbers if np.ndim(numbers) else self.numbers[0]
        self.form = form or '"' + ", ".join("1" * len(self.numbers)) + '"'

    def fault(self, text: str) -> str | None:
        is_run_together = text.isdigit() and len(text) == len(self.numbers)  # as in "1122"
        given = typed.labels(" ".join(text) if is_run_together else text)
        if len(given) != len(self.numbers):
            return _wrong_count(len(given), len(self.numbers))
        wrong = [str(n) for n, (a, b) in enumerate(zip(given, self.numbers), start=1) if a != b]
        if wrong and len(given) == 1:
            return tr("This is not the answer.")
        places = listed(wrong)
        return tr(t"Look again at these places in your list: {places}.") if wrong else None


def classes(question: str, codes: Any) -> Choices:
    return Choices(question, np.add(codes, 1), listed(map(omega, np.ravel(codes))))


def counts(question: str, numbers: Any) -> Choices:
    return Choices(question, numbers, listed(map(num, np.ravel(numbers))))


def which_samples(question: str, rows: Any) -> Choices:
    return Choices(question, np.add(rows, 1), samples(np.ravel(rows)))


class Selection(Choices):
    """Some of the samples or nodes. How many is part of the question."""

    def __init__(self, question: str, numbers: Iterable[int], key: str, ordered: bool = False):
        super().__init__(question, list(numbers), key, form='"1, 2, 3"')
        self.ordered = ordered

    def fault(self, text: str) -> str | None:
        given = typed.labels(text if self.ordered else typed.ranges_filled(text))
        if 0 in given:
            return tr("The numbers start from 1, as in the lectures.")
        if self.ordered and sorted(given) == sorted(self.numbers) and given != self.numbers:
            return tr("These are the right ones, in the wrong order.")
        if len(set(given)) < len(given):
            return tr("Name each one only once.")
        return _compare(set(given), set(self.numbers))


def some_samples(question: str, rows: Iterable[int], ordered: bool = False) -> Selection:
    rows = list(rows)
    return Selection(question, [row + 1 for row in rows], samples(rows), ordered)


def _compare(given: set, right: set) -> str | None:
    extra, missing = len(given - right), len(right - given)
    if extra and missing:
        return tr(t"Your list lacks {missing} of the right ones, and has {extra} that should go.")
    if missing:
        return tr(t"Your list lacks {missing} of the right ones.")
    return tr(t"Your list has {extra} too many.") if extra else None


class Groups(Part):
    """The samples shared out among clusters, in any order."""

    form = '"1 2 | 3 4 5"'

    def __init__(self, question: str, groups: Iterable[Iterable[int]]):
        self.question = question
        self.answer = sorted(sorted(int(row) + 1 for row in group) for group in groups)
        self.key = listed(cluster(n - 1 for n in group) for group in self.answer)

    def fault(self, text: str) -> str | None:
        given, count = typed.groups(text), sum(map(len, self.answer))
        if sorted(n for group in given for n in group) != list(range(1, count + 1)):
            return tr(t"Put each of the points 1 to {count} into exactly one cluster.")
        if sorted(map(sorted, given)) == self.answer:
            return None
        return tr("These are not the clusters.")


class Pairs(Groups):
    """Links between samples, in any order and either way round."""

    form = '"1-2, 3-4"'

    def __init__(self, question: str, pairs: Iterable[Iterable[int]]):
        super().__init__(question, pairs)
        self.key = listed(f"{i}–{j}" for i, j in self.answer)

    def fault(self, text: str) -> str | None:
        ends = typed.labels(text)
        if len(ends) % 2:
            raise ValueError(text)
        given = set(map(frozenset, zip(ends[::2], ends[1::2])))
        return _compare(given, set(map(frozenset, self.answer)))


class Line(Part):
    """The equation w·x + w₀ = 0, or any multiple of it. The answer lists w, and then w₀."""

    def __init__(self, question: str, coefficients: Any):
        self.question = question
        self.answer = [_plain(value) for value in coefficients]
        self.key = f"${linear(self.answer)} = 0$"
        zeros = ", ".join("0" * len(self.answer))
        self.form = '"2 x1 - x2 + 3 = 0"' if len(self.answer) == 3 else f'"{zeros}"'

    def fault(self, text: str) -> str | None:
        given, right = np.array(typed.line(text)), np.array(self.answer)
        if len(given) != len(right):
            return _wrong_count(len(given), len(right))
        for mine, theirs in zip(given[:-1], right):  # scale by each weight in turn
            scaled = right * mine / theirs if mine and theirs else np.inf
            if np.abs(given - scaled).max() <= 0.005 * min(1, abs(mine)) + 1e-12 * abs(mine):
                return None
        return tr("This is another line. Check that the midpoint of the two centers lies on yours.")


def linear(coefficients: Iterable[float]) -> str:
    """A linear function of the features, as a formula.

    >>> linear([-1, 0, 2.5])
    '- x_{1} + 2.5'
    """
    *weights, constant = map(settled, coefficients)
    terms = [(w, f"x_{{{n}}}") for n, w in enumerate(weights, start=1)] + [(constant, "")]
    text = " ".join(
        ("+ " if w > 0 else "- ") + ("" if abs(w) == 1 and name else num(abs(w))) + name
        for w, name in terms
        if w
    )
    return text.removeprefix("+ ") or "0"
