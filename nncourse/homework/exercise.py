"""What an exercise is, and the catalog of them all."""

import importlib
import inspect
import pkgutil
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from nncourse.homework import exercises, wording
from nncourse.homework.forms import Form

type Function = Callable[..., Any]
type Case = tuple[Any, ...]

# Powers of two keep equal lengths exactly equal. In a larger unit, `D.max() + 1` would be D.max().
UNITS = (2.0**-30, 2.0**42)


@dataclass(frozen=True)
class Exercise:
    """One homework function.

    solution: the worked answer. Its name, arguments and docstring are those of the homework cell,
        and it uses no global but `np` and `nn`.
    cases: yields the argument tuples to try, smallest first.
    hints: from a nudge to nearly the answer.
    mistakes: plausible wrong answers. The docstring of each is the advice for whoever made it.
    accepts: where several answers are right, accepts(answer, *case) says whether this is one.
    form: `AnyOrder()` or `Groups()`, where one answer can be written in several ways.
    lengths: the arguments that have a unit. The cases are tried again with all of these
        multiplied by each of `units`.
    numpy_alone: the page forbids this package, SciPy and the like.
    """

    solution: Function
    cases: Callable[[], Iterable[Case]]
    hints: Sequence[str]
    mistakes: Sequence[Function]
    accepts: Callable[..., bool] | None = None
    form: Form = Form()
    lengths: Sequence[str] = ()
    units: Sequence[float] = UNITS
    numpy_alone: bool = False

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def module(self) -> str:
        return self.solution.__module__

    @property
    def chapter(self) -> int:
        return int(re.findall(r"chapter(\d+)", self.module)[0])

    @property
    def source(self) -> str:
        """The worked answer, with its docstring and comments in the chosen language."""
        return wording.translated(inspect.getsource(self.solution).strip())

    def texts(self) -> list[str]:
        """All that a student may read of this exercise, in English."""
        in_solution = wording.texts_in(inspect.getsource(self.solution))
        return [*in_solution, *self.hints, *map(wording.advice_in, self.mistakes)]

    def all_cases(self) -> tuple[list[Case], list[Case]]:
        """The ordinary cases, and the same in other units."""
        cases, units = list(self.cases()), self.units if self.lengths else ()
        return cases, [self._rescaled(case, unit) for case in cases for unit in units]

    def _rescaled(self, case: Case, unit: float) -> Case:
        arguments = inspect.signature(self.solution).bind(*case).arguments
        for name in self.lengths:
            scaled = np.multiply(arguments[name], unit)
            arguments[name] = scaled if isinstance(arguments[name], np.ndarray) else scaled.tolist()
        return tuple(arguments.values())

    def is_right(self, answer: Any, expected: Any, case: Case) -> bool:
        if self.form.agree(answer, expected):
            return True
        # An answer so malformed that `accepts` raises is simply wrong.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return self.accepts is not None and bool(self.accepts(answer, *deepcopy(case)))
        return False


@cache
def catalog() -> dict[str, Exercise]:
    """Every exercise by name, in course order, from the EXERCISES of each chapter module."""
    modules = pkgutil.iter_modules(exercises.__path__, f"{exercises.__name__}.")
    found = [e for module in modules for e in importlib.import_module(module.name).EXERCISES]
    return {e.name: e for e in sorted(found, key=lambda exercise: exercise.chapter)}
