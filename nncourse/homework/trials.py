"""Try a function on an exercise's cases, one after another."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from nncourse.homework.exercise import Case, Exercise, Function
from nncourse.homework.watch import Attempt, Stop, attempt

# The time for one case. An endless loop nearly always shows in the first, smallest ones.
SECONDS = 2.0
SECONDS_PER_NUMBER = 0.002  # in its arrays, so that plain loops get through the large ones


@dataclass(frozen=True)
class Trial:
    case: Case
    expected: Any
    tried: Attempt
    passed: bool


def trials(exercise: Exercise, function: Function, cases: Iterable[Case]) -> Iterator[Trial]:
    """A trial for each case. They end early if the function has to be stopped."""
    for case in cases:
        expected = exercise.solution(*deepcopy(case))
        n_numbers = sum(part.size for part in case if isinstance(part, np.ndarray))
        seconds = SECONDS + min(SECONDS_PER_NUMBER * n_numbers, 10 * SECONDS)
        tried = attempt(function, case, seconds, exercise.numpy_alone)
        passed = tried.error is None and exercise.is_right(tried.answer, expected, case)
        yield Trial(case, expected, tried, passed)
        if isinstance(tried.error, Stop | KeyboardInterrupt):
            return
