"""What an exercise is, and the catalog of them all."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from nncourse.homework import exercises

type Function = Callable[..., Any]
type Case = tuple[Any, ...]


def same(actual: Any, expected: Any) -> bool:
    """Equal up to rounding, whether given as lists, tuples or arrays."""
    try:
        if isinstance(expected, tuple):  # several results, perhaps of different shapes
            return len(actual) == len(expected) and all(map(same, actual, expected))
        actual, expected = np.asarray(actual), np.asarray(expected)
        if actual.shape != expected.shape:
            return False
        if expected.dtype.kind != "f":
            return actual.tolist() == expected.tolist()
        if actual.dtype.kind not in "biufO":
            return False
        return np.allclose(actual.astype(float), expected, rtol=1e-6, atol=1e-6, equal_nan=True)
    except TypeError, ValueError:  # ragged lists, or text in place of numbers
        return False


@dataclass(frozen=True)
class Exercise:
    """One homework function.

    solution: the worked answer. Its name, arguments and docstring are those of the homework cell,
        and it uses no global but `np` and `nn`.
    cases: yields the argument tuples to try, smallest first.
    hints: from a nudge to nearly the answer.
    mistakes: plausible wrong answers. The docstring of each is the advice for whoever made it.
    accepts: where several answers are right, accepts(answer, *case) says whether this is one.
    """

    solution: Function
    cases: Callable[[], Iterable[Case]]
    hints: Sequence[str]
    mistakes: Sequence[Function]
    accepts: Callable[..., bool] | None = None

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def chapter(self) -> int:
        return int(re.findall(r"chapter(\d+)", self.solution.__module__)[0])

    @property
    def source(self) -> str:
        return inspect.getsource(self.solution).strip()


@cache
def catalog() -> dict[str, Exercise]:
    """Every exercise by name, in course order, from the EXERCISES of each chapter module."""
    modules = pkgutil.iter_modules(exercises.__path__, f"{exercises.__name__}.")
    found = [e for module in modules for e in importlib.import_module(module.name).EXERCISES]
    return {e.name: e for e in sorted(found, key=lambda exercise: exercise.chapter)}
