"""The forms that a result can take: when two are the same, and where they differ."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np

from nncourse._support.language import tr

MALFORMED = (TypeError, ValueError, OverflowError, RecursionError)  # ragged, text for numbers, …


def same(actual: Any, expected: Any) -> bool:
    """Equal to a millionth of the largest entry, whether given as lists, tuples or arrays."""
    try:
        if isinstance(expected, tuple):  # several results, perhaps of different shapes
            return len(actual) == len(expected) and all(map(same, actual, expected))
        actual, expected = np.asarray(actual), np.asarray(expected)
        if actual.shape != expected.shape:
            return False
        if expected.dtype.kind != "f":
            return actual.tolist() == expected.tolist()
        return actual.dtype.kind in "biufO" and bool(_close(actual, expected).all())
    except MALFORMED:
        return False


def _close(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0) or 1
    allowed = max(1e-6 * largest, 1e-12)  # below that, `expected` may itself be rounding noise
    return np.isclose(actual.astype(float), expected, rtol=0, atol=allowed, equal_nan=True)


class Form:
    """Numbers or labels, each in its own place."""

    def normal(self, result: Any) -> Any:
        """The one way to write this result. It may raise for a malformed one."""
        return result

    def agree(self, answer: Any, expected: Any) -> bool:
        try:
            return same(self.normal(answer), self.normal(expected))
        except MALFORMED:
            return False

    def difference(self, answer: Any, expected: Any) -> str | None:
        """A sentence on where they differ, if there is a place to point to."""
        if not isinstance(expected, np.ndarray) or np.shape(answer) != expected.shape:
            return None
        given = np.asarray(answer)
        agreed = _close(given, expected) if expected.dtype.kind == "f" else given == expected
        places = np.argwhere(~agreed).tolist()
        return tr(t"The first entry that differs is {places[0]}.") if places else None


class AnyOrder(Form):
    """Row numbers, or pairs of them, in any order: a list, an array or a set."""

    def normal(self, result: Any) -> list:
        items = (np.asarray(item).tolist() for item in result)
        return sorted(tuple(item) if isinstance(item, list) else item for item in items)

    def difference(self, answer: Any, expected: Any) -> str | None:
        given, wanted = Counter(self.normal(answer)), Counter(self.normal(expected))
        if missing := wanted - given:
            return tr(t"Your result lacks {min(missing)}.")
        extra = min(given - wanted)
        if extra in wanted:
            return tr(t"Your result lists {extra} more than once.")
        return tr(t"Your result has {extra}, which does not belong in it.")


class Groups(Form):
    """A label for each point. Only which points share a label matters."""

    def normal(self, result: Any) -> list[int]:
        labels = np.asarray(result).tolist()
        return [labels.index(label) for label in labels]

    def difference(self, answer: Any, expected: Any) -> str | None:
        if np.shape(answer) != np.shape(expected):
            return None
        for i, j in combinations(range(len(expected)), 2):
            if expected[i] == expected[j] and answer[i] != answer[j]:
                return tr(
                    t"Points {i} and {j} belong together, but you gave them different labels."
                )
            if expected[i] != expected[j] and answer[i] == answer[j]:
                return tr(t"Points {i} and {j} belong apart, but you gave them the same label.")
        return None
