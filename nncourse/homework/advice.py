"""What to tell a student whose function returned a wrong result, claiming only what is known."""

from contextlib import suppress
from typing import Any

import numpy as np

from nncourse._support.language import joined, mark, tr
from nncourse.homework.exercise import Exercise, Function
from nncourse.homework.forms import MALFORMED
from nncourse.homework.trials import Trial, trials
from nncourse.homework.wording import advice_in

BY_HAND = mark("Work through this case by hand. At which step does your code get something else?")


def advise(exercise: Exercise, results: list[Trial], is_rescaled: bool) -> str:
    """Advice on the first failed trial. `is_rescaled` says that every ordinary case passed."""
    failed = [trial for trial in results if not trial.passed]
    first = failed[0]
    if first.tried.answer is None:
        return tr("Your function returned None. Is a `return` missing?")
    if _is_from_where(first.tried.answer, first.expected):
        return tr(
            "You returned a tuple of index arrays, as `np.where(mask)` does. For row numbers use "
            "`np.flatnonzero(mask)`, and for pairs `np.argwhere(mask)`."
        )
    suspects = [mistake for mistake in exercise.mistakes if _acts_like(exercise, mistake, failed)]
    for mistake in suspects:
        if _acts_like(exercise, mistake, results):
            return _advice_of(mistake)
    if _is_rounded(failed):
        return tr("Your numbers are the right ones, rounded. Return them with all their digits.")
    if is_rescaled:
        return tr(
            "Your function passes the ordinary cases, but not this one in other units. Does a "
            "fixed number stand in for `np.inf`, or for 0? Do you round?"
        )
    if suspects:
        advice = _advice_of(suspects[0])
        return tr(
            t"Where your function fails, a common mistake gives the same results. Could it be "
            t"yours? Its advice is: “{advice}”"
        )
    with suppress(*MALFORMED):
        return _general_advice(exercise, first.tried.answer, first.expected)
    return tr(BY_HAND)


def _advice_of(mistake: Function) -> str:
    return tr(advice_in(mistake))


def _acts_like(exercise: Exercise, mistake: Function, results: list[Trial]) -> bool:
    """Whether the mistake has the same outcome in every one of these trials."""

    def alike(theirs: Trial, known: Trial) -> bool:
        if theirs.passed or known.passed:
            return theirs.passed == known.passed
        if theirs.tried.error or known.tried.error:
            return type(theirs.tried.error) is type(known.tried.error)
        return exercise.form.agree(theirs.tried.answer, known.tried.answer)

    return all(map(alike, results, trials(exercise, mistake, [trial.case for trial in results])))


def _is_from_where(answer: Any, expected: Any) -> bool:
    if isinstance(expected, tuple) or not isinstance(answer, tuple) or not answer:
        return False
    if not all(isinstance(part, np.ndarray) and part.dtype == np.intp for part in answer):
        return False
    lengths = {part.shape for part in answer}
    return len(lengths) == 1 and answer[0].ndim == 1 and len(answer) == max(1, np.ndim(expected))


def _is_rounded(failed: list[Trial]) -> bool:
    """Whether every wrong number is the right one, rounded to one fixed number of decimals."""
    try:
        given = np.concatenate([_numbers(trial.tried.answer) for trial in failed])
        exact = np.concatenate([_numbers(trial.expected) for trial in failed])
        wrong = ~np.isclose(given, exact, rtol=1e-6, atol=0) & ~(np.abs(exact) < 1e-12)
    except MALFORMED:
        return False
    given, exact = given[wrong], exact[wrong]
    # Zeros alone would be no evidence: many mistakes turn a tiny number into 0.
    return bool(given.any()) and any(
        np.allclose(given, exact.round(decimals), rtol=1e-9, atol=0) for decimals in range(12)
    )


def _numbers(result: Any) -> np.ndarray:
    parts = result if isinstance(result, tuple | list) else [result]
    return np.concatenate([np.ravel(part).astype(float) for part in parts])


def _general_advice(exercise: Exercise, answer: Any, expected: Any) -> str:
    if isinstance(expected, tuple):
        if not isinstance(answer, tuple | list | np.ndarray) or len(answer) != len(expected):
            return tr(t"Return {len(expected)} results, separated by commas.")
        return tr(BY_HAND)
    # Where ties leave a choice, an entry can differ from the worked answer's and still be right.
    if exercise.accepts is None:
        with suppress(*MALFORMED):
            if difference := exercise.form.difference(answer, expected):
                return joined(difference, tr(BY_HAND))
    shape, wanted = np.shape(answer), np.shape(expected)
    if shape == wanted:
        return tr(BY_HAND)
    if not wanted:
        return tr(t"Your result has shape {shape}, but this case needs a single value.")
    return tr(t"Your result has shape {shape}, but this case needs shape {wanted}.")
