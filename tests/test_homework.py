import importlib

import numpy as np
import pytest

import nncourse as nn
from nncourse.homework import commands
from nncourse.homework.exercise import catalog
from nncourse.homework.judge import judge
from tests.answers import answers_to

each_exercise = pytest.mark.parametrize("exercise", catalog().values(), ids=catalog())


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """A fresh kernel's state, and the notes that it displays."""
    notes = []
    monkeypatch.setattr(commands, "display", notes.append)
    commands._latest.clear()
    commands._hints_given.clear()
    return notes


@each_exercise
def test_right_answers_are_accepted(exercise):
    for function in (exercise.solution, getattr(answers_to(exercise), exercise.name)):
        verdict = nn.check(function)
        assert verdict, verdict


@each_exercise
def test_each_known_mistake_gets_its_own_advice(exercise):
    assert len(exercise.mistakes) >= 3 and len(exercise.hints) >= 2
    for mistake in exercise.mistakes:
        verdict = judge(exercise, mistake)
        assert (verdict.status, verdict.advice) == ("wrong", " ".join(mistake.__doc__.split()))


@each_exercise
@pytest.mark.parametrize(
    "junk", [None, 0, True, "a", [], [0], [[1], [2, 3]], (0, 0), {}, np.nan, np.zeros((2, 2))]
)
def test_a_constant_answer_is_wrong(exercise, junk):
    assert judge(exercise, lambda *case: junk).status == "wrong"


def test_a_wrong_answer_shows_the_smallest_case_and_the_likely_mistake(shown):
    def nearest_distance(x, X):
        print("so far so good")
        return min(sum((a - b) ** 2 for a, b in zip(x, row)) for row in X)

    assert not nn.check(nearest_distance)
    text = repr(shown[0])
    for part in ["squared", "x = [1., 1.]", "expected:     5.0", "you returned: 25.0", "so good"]:
        assert part in text


def test_a_mistake_is_recognized_when_written_another_way():
    def other_neighbors(X, k):
        return [sorted(range(len(X)), key=lambda j: sum((x - X[j]) ** 2))[1 : k + 1] for x in X]

    assert "dropped the first neighbor" in nn.check(other_neighbors).advice


def test_an_unknown_mistake_is_not_given_a_name():
    def nearest_distance(x, X):
        return 25.0  # the squared distance, but only in the first case

    assert "by hand" in nn.check(nearest_distance).advice


def test_a_crash_names_the_students_own_line():
    def nearest_distance(x, X):
        return np.linalg.norm(X - x, axis=7)

    verdict = nn.check(nearest_distance)
    assert verdict.status == "crashed"
    assert "`return np.linalg.norm(X - x, axis=7)`. It raised AxisError" in verdict.advice


@pytest.mark.parametrize(
    ("answer", "advice"), [(None, "`return` missing"), ([1, 2, 3], "needs a single value")]
)
def test_general_advice(answer, advice):
    assert advice in judge(catalog()["nearest_distance"], lambda x, X: answer).advice


def test_a_students_text_stays_text(shown):
    def vote(labels):
        return "<script>$x$</script>"

    nn.check(vote)
    assert "<script>" not in shown[0]._repr_html_()
    assert "&lt;script&gt;$x$" in shown[0]._repr_html_()


def test_hints_come_one_at_a_time_and_then_point_to_the_solution(shown):
    exercise = catalog()["vote"]
    nn.hint(exercise.solution)
    assert exercise.hints[0] in repr(shown[0]) and exercise.hints[1] not in repr(shown)
    nn.hint(exercise.solution)
    assert exercise.hints[1] in repr(shown[-2]) and "nn.solution(vote)" in repr(shown[-1])
    nn.solution(exercise.solution)
    assert "most = max(" in repr(shown[-1])


def test_progress_follows_the_latest_check(shown):
    def nearest_distance(x, X):
        raise NotImplementedError

    assert nn.check(nearest_distance).status == "not started"
    nn.progress()
    assert "0 of 1 right" in repr(shown[-1])
    nn.check(catalog()["nearest_distance"].solution)
    nn.progress()
    assert "1 of 1 right" in repr(shown[-1])


def test_progress_claims_nothing_about_what_this_kernel_has_not_checked(shown):
    nn.progress()
    assert "right" not in repr(shown[-1]) and "nncourse grade" in repr(shown[-1])
    nn.check(catalog()["score_interval"].solution)
    nn.progress()
    assert "has checked 1 and found 1 right" in repr(shown[-1])


def test_an_interrupt_of_the_checker_itself_leaves_no_old_verdict(shown, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    nn.check(catalog()["nearest_distance"].solution)
    monkeypatch.setattr(commands, "judge", interrupted)
    with pytest.raises(KeyboardInterrupt):
        nn.check(catalog()["nearest_distance"].solution)
    nn.progress()
    assert "right" not in repr(shown[-1])


def test_checking_something_else_says_what_to_pass():
    with pytest.raises(ValueError, match="No exercise is called 'len'"):
        nn.check(len)
    with pytest.raises(TypeError, match="no quotes or parentheses"):
        nn.check(5.0)


def test_no_two_exercises_share_a_name():
    chapters = {exercise.solution.__module__ for exercise in catalog().values()}
    assert sum(len(importlib.import_module(name).EXERCISES) for name in chapters) == len(catalog())


def test_the_catalog_orders_chapters_by_number_and_takes_a_second_module(tmp_path, monkeypatch):
    for name in ["chapter71", "chapter100", "chapter71_more"]:
        (tmp_path / f"{name}.py").write_text(
            "from nncourse.homework.exercise import Exercise\n"
            f"def in_{name}(): ...\n"
            f"EXERCISES = [Exercise(in_{name}, list, [], [])]"
        )
    monkeypatch.setattr("nncourse.homework.exercises.__path__", [str(tmp_path)])
    assert list(catalog.__wrapped__()) == ["in_chapter71", "in_chapter71_more", "in_chapter100"]


def test_tiny_inputs_are_not_shown_as_zeros():
    def weight_shares(distances, m):
        weights = distances ** (-2 / (m - 1)) if distances[0] else 1.0 * (distances == 0)
        return weights / weights.sum()

    assert "e-" in nn.check(weight_shares).evidence.splitlines()[1]


def test_the_first_wrong_entry_of_a_table_is_named():
    def minkowski_table(Q, X, p):
        return np.full((len(Q), len(X)), 5.0)

    assert "differs is [0, 1]" in nn.check(minkowski_table).advice
