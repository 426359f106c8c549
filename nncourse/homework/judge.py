"""Try a student's function on an exercise's cases, and put the outcome into words."""

import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from nncourse.homework.exercise import Case, Exercise, Function, same

LONGEST_VALUE = 1200  # characters shown of any one value
BLANK_ADVICE = "Replace `raise NotImplementedError` with your code."


class Status(StrEnum):
    NOT_STARTED = "not started"
    CRASHED = "crashed"
    WRONG = "wrong"
    RIGHT = "right"
    __repr__ = str.__repr__  # as a cell's value, it shows as the plain word


@dataclass(frozen=True)
class Verdict:
    """True if the answer is right. `advice` is prose, and `evidence` shows the failing case."""

    status: Status
    advice: str
    evidence: str = ""

    def __bool__(self) -> bool:
        return self.status is Status.RIGHT

    def _ipython_display_(self) -> None:
        """Show nothing as a cell's value, since `check` has already reported it."""


@dataclass(frozen=True)
class Attempt:
    answer: Any
    error: Exception | None
    printed: str


def attempt(function: Function, case: Case) -> Attempt:
    """Call the function on its own copy of the case, keeping what it prints or raises."""
    answer, error = None, None
    with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
        try:
            answer = function(*deepcopy(case))
            if isinstance(answer, Iterator):
                answer = list(answer)
        except Exception as raised:
            error = raised
    return Attempt(answer, error, printed.getvalue())


def judge(exercise: Exercise, function: Function) -> Verdict:
    cases = list(exercise.cases())
    for case in cases:
        tried = attempt(function, case)
        if isinstance(tried.error, NotImplementedError):
            return Verdict(Status.NOT_STARTED, BLANK_ADVICE)
        if tried.error is not None:
            evidence = _evidence(exercise, case, tried, {})
            return Verdict(Status.CRASHED, _describe_crash(function, tried.error), evidence)
        expected = exercise.solution(*deepcopy(case))
        if not (same(tried.answer, expected) or _also_right(exercise, tried.answer, case)):
            advice = _likely_mistake(exercise, function, case, cases)
            results = {"expected": expected, "you returned": tried.answer}
            advice = advice or _general_advice(tried.answer, expected)
            return Verdict(Status.WRONG, advice, _evidence(exercise, case, tried, results))
    return Verdict(Status.RIGHT, f"It passes all {len(cases)} test cases.")


def _also_right(exercise: Exercise, answer: Any, case: Case) -> bool:
    # An answer so malformed that `accepts` raises is simply wrong.
    return exercise.accepts is not None and bool(attempt(exercise.accepts, (answer, *case)).answer)


def _describe_crash(function: Function, error: Exception) -> str:
    """The error, with the last line that ran in the student's own notebook or file."""
    namespace = getattr(function, "__globals__", None)
    own = [
        (number, linecache.getline(frame.f_code.co_filename, number).strip())
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    problem = f"{type(error).__name__}: {error}"[:LONGEST_VALUE]
    if not own:
        return f"{problem}. Keep the `def` line as it was given."
    number, line = own[-1]
    return f"Your line {number}, `{line}`, raised {problem}"


def _likely_mistake(
    exercise: Exercise, function: Function, failed: Case, cases: list[Case]
) -> str | None:
    """The advice of the known mistake that answers most like the function, if one mostly does."""
    cases = [failed, *cases]
    answers = [attempt(function, case).answer for case in cases]
    advice, most = None, len(cases) / 2
    for mistake in exercise.mistakes:
        agreed = [same(a, attempt(mistake, case).answer) for a, case in zip(answers, cases)]
        if agreed[0] and answers[0] is not None and sum(agreed) > most:
            advice, most = " ".join(str(mistake.__doc__).split()), sum(agreed)
    return advice


def _general_advice(answer: Any, expected: Any) -> str:
    if answer is None:
        return "Your function returned None. Is a `return` missing?"
    if isinstance(expected, tuple) and not isinstance(answer, tuple | list):
        return f"Return {len(expected)} results, separated by commas."
    shape, wanted = (attempt(np.shape, (value,)).answer for value in (answer, expected))
    if shape and wanted and shape[0] != wanted[0] and shape[1:] == wanted[1:]:
        return f"Your result has {shape[0]} entries, not {wanted[0]}. Which are missing, or extra?"
    if None not in (shape, wanted) and shape != wanted:
        needed = f"shape {wanted}" if wanted else "a single value"
        return f"Your result has shape {shape}, but this case needs {needed}."
    advice = "Work through this case by hand, and compare each step with your code."
    if shape and shape == wanted and isinstance(expected, np.ndarray):
        given = np.array(answer, dtype=object)
        wrong = (list(at) for at in np.ndindex(shape) if not same(given[at], expected[at]))
        return f"The first entry that differs is {next(wrong, [])}. {advice}"
    return advice


def _evidence(exercise: Exercise, case: Case, tried: Attempt, results: dict[str, Any]) -> str:
    arguments = zip(inspect.signature(exercise.solution).parameters, case)
    lines = ["The smallest case that fails:"]
    lines += [_line(f"  {name} = ", _show(value)) for name, value in arguments]
    lines += [_line(f"{name + ':':14}", _show(value)) for name, value in results.items()]
    if tried.printed:
        lines.append(_line(f"{'you printed:':14}", tried.printed.rstrip()))
    return "\n".join(lines)


def _show(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_show, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(_show, value))}]"
    if isinstance(value, np.ndarray):
        has_tiny = value.dtype.kind == "f" and ((value != 0) & (np.abs(value) < 1e-5)).any()
        return np.array2string(value, separator=", ", precision=6, suppress_small=not has_tiny)
    return repr(value.item() if isinstance(value, np.generic) else value)


def _line(label: str, text: str) -> str:
    text = text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."
    return label + text.replace("\n", "\n" + " " * len(label))
