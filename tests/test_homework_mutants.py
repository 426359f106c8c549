"""An exercise's cases must reject every small change to its solution that changes its meaning.

A mutant that passes needs a new case. If it is right for every input that the docstring allows,
list it with the reason in EQUIVALENT, in the chapter's module of tests/answers.
"""

import pytest

from nncourse.homework import trials
from nncourse.homework.exercise import catalog
from tests.answers import answers_to
from tests.mutants import mutants


@pytest.mark.parametrize("exercise", catalog().values(), ids=catalog())
def test_only_equivalent_mutants_pass(exercise, monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 0.1)  # some mutants loop forever
    monkeypatch.setattr(trials, "SECONDS_PER_NUMBER", 0.0001)
    ordinary, rescaled = exercise.all_cases()
    equivalent = getattr(answers_to(exercise), "EQUIVALENT", {}).get(exercise.name, {})
    passed = {
        description: mutant
        for description, mutant in mutants(exercise.source, exercise.solution.__globals__)
        if all(trial.passed for trial in trials.trials(exercise, mutant, ordinary + rescaled))
    }
    assert sorted(passed) == sorted(equivalent)
