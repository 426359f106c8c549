"""The checker rejects wrong answers, and says about them only what it knows."""

from collections import Counter

import numpy as np
import pytest

from nncourse.homework.exercise import Exercise, catalog
from nncourse.homework.judge import judge


def verdict_on(name, change):
    """The verdict on the solution with its result changed."""
    exercise = catalog()[name]
    results = {repr(case): exercise.solution(*case) for case in sum(exercise.all_cases(), [])}
    return judge(exercise, lambda *case: change(results[repr(case)]))


def test_a_running_count_is_not_taken_for_sorting():
    def vote(labels):
        counts, best = Counter(), labels[0]
        for label in labels:
            counts[label] += 1
            best = label if counts[label] > counts[best] else best
        return best

    assert "reaches the top count first" in judge(catalog()["vote"], vote).advice


def test_a_low_threshold_is_not_taken_for_voting_for_oneself():
    def wilson_survivors(X, y, k):
        voters = np.linalg.norm(X[:, None] - X, axis=2).argsort()[:, 1 : k + 1]
        return {i for i in range(len(X)) if sum(y[voters[i]] == y[i]) >= k // 2}

    assert "less than half" in judge(catalog()["wilson_survivors"], wilson_survivors).advice


def test_a_mistake_is_stated_on_full_agreement_and_else_asked_about():
    def doubled(n):
        """You doubled it."""
        return 2 * n

    exercise = Exercise(lambda n: n, lambda: [(1,), (2,), (3,), (4,)], [], [doubled])
    assert judge(exercise, lambda n: n + n).advice == "You doubled it."
    assert "Could it be yours?" in judge(exercise, lambda n: n if n == 4 else 2 * n).advice
    assert "doubled" not in judge(exercise, lambda n: 0 if n == 4 else 2 * n).advice


@pytest.mark.parametrize(
    ("name", "change", "advice"),
    [
        ("connected_labels", lambda labels: 9 - np.arange(len(labels)), "0 and 1 belong together"),
        ("connected_labels", lambda labels: 0 * labels + 7, "0 and 2 belong apart"),
        ("wilson_survivors", lambda rows: rows[:0:-1], "lacks"),
        ("least_loss_pairs", lambda pairs: pairs + pairs[:1], "(0, 1) more than once"),
        ("least_loss_pairs", lambda pairs: [*pairs, (2, 2)], "(2, 2), which does not belong"),
        ("missed_rows", lambda rows: (rows,), "np.where"),
        ("wilson_survivors", lambda rows: (rows,), "np.where"),
        ("least_loss_pairs", lambda pairs: tuple(np.transpose(pairs)), "np.where"),
        ("nearest_distance", lambda distance: round(distance, 2), "rounded"),
        ("nearest_distance", lambda distance: round(distance, 8), "round"),
        ("soft_labels", lambda table: table.round(2), "rounded"),
        ("score_interval", lambda ends: np.round(ends, 3), "rounded"),
        ("describe_node", lambda node: (node[0], round(node[1], 1)), "rounded"),
        ("nearest_distance", lambda distance: min(distance, 999), "`np.inf`"),
        ("nearest_distance", lambda distance: distance + 1e-9, "for 0"),
        ("nearest_distance", lambda distance: 10**5000, "by hand"),
    ],
)
def test_advice_points_to_what_is_wrong(name, change, advice):
    verdict = verdict_on(name, change)
    assert verdict.status == "wrong" and advice in verdict.advice


def test_a_fixed_number_for_the_least_loss_is_wrong():
    def least_loss_pairs(L):
        least = np.minimum(L.min(axis=1), 100)
        return {tuple(sorted(pair)) for pair in np.argwhere(least[:, None] == L).tolist()}

    assert judge(catalog()["least_loss_pairs"], least_loss_pairs).status == "wrong"


def blank(x, X):
    """A docstring
    of two lines."""
    # and a comment
    raise NotImplementedError


def above(x, X):
    np.linalg.norm(X - x, axis=1).min()
    raise NotImplementedError


def below(x, X):
    raise NotImplementedError
    return np.linalg.norm(X - x, axis=1).min()


@pytest.mark.parametrize(
    ("function", "status", "advice"),
    [
        (blank, "not started", "Replace `raise"),
        (above, "crashed", "left over"),
        (below, "not started", "below it never runs"),
        (lambda x, X: blank(x, X), "crashed", "calls `blank`, which is not written yet"),
    ],
)
def test_a_leftover_raise(function, status, advice):
    verdict = judge(catalog()["nearest_distance"], function)
    assert verdict.status == status and advice in verdict.advice
