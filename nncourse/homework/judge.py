"""The verdict on a student's function."""

import inspect
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from nncourse._support.language import joined, tr
from nncourse.homework import watch
from nncourse.homework.advice import advise
from nncourse.homework.evidence import LONGEST_VALUE, evidence
from nncourse.homework.exercise import Exercise, Function
from nncourse.homework.trials import trials


class Status(StrEnum):
    NOT_STARTED = "not started"
    CRASHED = "crashed"
    WRONG = "wrong"
    RIGHT = "right"
    __repr__ = str.__repr__  # as a cell's value, it shows as the plain word

    @property
    def word(self) -> str:
        """The status in the chosen language."""
        return {
            Status.NOT_STARTED: tr("not started", "verdict"),
            Status.CRASHED: tr("crashed", "verdict"),
            Status.WRONG: tr("wrong", "verdict"),
            Status.RIGHT: tr("right", "verdict"),
        }[self]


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


def judge(exercise: Exercise, function: Function) -> Verdict:
    cases, rescaled = exercise.all_cases()
    remaining, results = trials(exercise, function, cases + rescaled), []
    for trial in remaining:
        results.append(trial)
        if not trial.passed:
            break
    else:
        return Verdict(Status.RIGHT, tr(t"It passes all {len(results)} test cases."))

    tried = trial.tried
    if tried.error is None:
        advice = advise(exercise, [*results, *remaining], is_rescaled=len(results) > len(cases))
        shown = {tr("expected:"): trial.expected, tr("you returned:"): tried.answer}
        return Verdict(Status.WRONG, advice, evidence(exercise, trial.case, shown, tried.printed))
    if isinstance(tried.error, NotImplementedError) and tried.line and _is_blank(tried.line):
        return _not_started(function, tried.line)
    advice = _describe_crash(tried.error, tried.line)
    if isinstance(tried.error, watch.BeyondNumPy):
        return Verdict(Status.WRONG, advice)
    return Verdict(Status.CRASHED, advice, evidence(exercise, trial.case, {}, tried.printed))


def _is_blank(line: watch.Line) -> bool:
    """Whether the line is a `raise NotImplementedError`, with no code above it in its function."""
    code = line.code
    above = [n for *_, n in code.co_lines() if n and code.co_firstlineno < n < line.number]
    return not above and NotImplementedError.__name__ in code.co_names


def _not_started(function: Function, line: watch.Line) -> Verdict:
    if line.code is not getattr(inspect.unwrap(function), "__code__", line.code):
        advice = tr(t"Your function calls `{line.code.co_name}`, which is not written yet.")
        return Verdict(Status.CRASHED, advice)
    advice = tr("Replace `raise NotImplementedError` with your code.")
    with suppress(OSError):  # the source is not always kept
        source, start = inspect.getsourcelines(function)
        if any(text.partition("#")[0].strip() for text in source[line.number - start + 1 :]):
            advice = tr("Delete `raise NotImplementedError`. The code below it never runs.")
    return Verdict(Status.NOT_STARTED, advice)


def _describe_crash(error: BaseException, line: watch.Line | None) -> str:
    """What happened, after the last line of the student's own that ran."""
    if line is None:
        return _what_happened(error, line)
    place = tr(t"Your code stopped at line {line.number}, `{line.text}`.")
    return joined(place, _what_happened(error, line))


def _what_happened(error: BaseException, line: watch.Line | None) -> str:
    problem = f"{type(error).__name__}: {error}"[:LONGEST_VALUE].rstrip(". ")
    match error:
        case watch.OutOfTime():
            return tr("It was still running after seconds of work. Does a loop never end?")
        case watch.EndlessResult():
            return tr(
                t"Its result had not ended after {watch.MOST_YIELDED:,} items. Is it endless?"
            )
        case watch.WaitsForInput():
            return tr("It waits for typing, but nobody types during a check. Use the arguments.")
        case watch.Exits() | SystemExit():
            return tr("It tried to end Python. To leave a function, use `return`.")
        case watch.BeyondNumPy(args=[package]):
            return tr(t"It calls `{package}`, but this exercise is to be written with NumPy alone.")
        case KeyboardInterrupt():
            return tr("The check was interrupted.")
        case NotImplementedError() if line and NotImplementedError.__name__ in line.code.co_names:
            return tr("This `raise` is left over. Delete it, and `return` your result.")
        case TypeError() if line is None:
            return tr(t"Calling it raised {problem}. Keep the `def` line as it was given.")
    return tr(t"It raised {problem}.")
