"""A check always comes back, and knows which libraries an answer called."""

import functools
import itertools
import re
import sys
import time

import numpy as np
import pytest
from IPython.core.autocall import ZMQExitAutocall
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances

import nncourse as nn
from nncourse.homework import trials, watch
from nncourse.homework.cells import homework_cells
from nncourse.homework.exercise import catalog
from nncourse.homework.judge import judge
from tools.course import NOTEBOOKS, read

NEAREST, OTHERS = catalog()["nearest_distance"], catalog()["other_neighbors"]


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 0.05)
    monkeypatch.setattr(trials, "SECONDS_PER_NUMBER", 0)
    monkeypatch.setattr(watch, "_slowness", lambda: 1)


def spins(x, X):
    while True:
        pass


def prints(x, X):
    while True:
        print("x" * 1000, file=sys.stdout if len(x) else sys.stderr)


def sleeps(x, X):
    while True:
        time.sleep(0.02)


def swallows(x, X):
    while True:
        try:
            spins(x, X)
        except BaseException:
            continue


def swallows_and_returns(x, X):
    try:
        spins(x, X)
    except BaseException:
        return NEAREST.solution(x, X)


def branches(x, X, depth=200):
    return depth and branches(x, X, depth - 1) + branches(x, X, depth - 1)


def searches(x, X):
    return next(n for n in itertools.count() if n < 0)


@pytest.mark.parametrize(
    "function", [spins, prints, sleeps, swallows, swallows_and_returns, branches, searches]
)
def test_an_endless_function_is_stopped_with_its_case_and_line(function, short_limit):
    verdict = judge(NEAREST, function)
    assert verdict.status == "crashed" and "never end" in verdict.advice
    assert re.search(r"line \d+, `(while|pass|print|time|return)", verdict.advice)
    assert "x = [1., 1.]" in verdict.evidence
    assert judge(catalog()["samples_needed"], lambda *_: 0).status == "wrong"  # nothing lingers


def test_endless_printing_fills_no_memory(short_limit):
    assert len(watch.attempt(prints, ([0], [0]), 0.05).printed) == watch.MOST_PRINTED


def test_a_loop_in_a_later_case_does_not_hide_the_first_wrong_one(short_limit):
    assert judge(NEAREST, lambda x, X: 0 if len(X) == 2 else spins(x, X)).status == "wrong"


def yields(x, X):
    while True:
        yield 0


def interrupted(x, X):
    raise KeyboardInterrupt


notebook_exit = ZMQExitAutocall()


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (yields, "yield 0", "endless"),
        (lambda x, X: itertools.count(), "", "endless"),
        (lambda x, X: float(input()), "input()", "typing"),
        (lambda x, X: sys.exit(), "sys.exit()", "end Python"),
        (lambda x, X: notebook_exit(), "notebook_exit()", "end Python"),
        (interrupted, "raise KeyboardInterrupt", "interrupted"),
    ],
)
def test_other_ways_of_not_returning(function, line, advice):
    verdict = judge(NEAREST, function)
    assert verdict.status == "crashed" and line in verdict.advice and advice in verdict.advice
    assert "x = [1., 1.]" in verdict.evidence


def test_a_notebooks_input_is_stopped_too(monkeypatch):
    class Kernel:
        def raw_input(self, prompt=""):
            return "5"

    monkeypatch.setattr("builtins.input", Kernel().raw_input)
    assert "typing" in judge(NEAREST, lambda x, X: float(input())).advice


def work(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
    return True


def test_waiting_for_the_processor_is_not_counted(short_limit):
    wait = functools.partial(time.sleep, 0.1)  # unseen by the watch, like another program's turn
    assert watch.attempt(lambda: wait() or work(0.001), (), 0.05).answer


def test_a_slow_machine_gets_more_time(monkeypatch):
    monkeypatch.setattr(watch, "_slowness", lambda: 50)
    assert watch.attempt(work, (0.1,), 0.02).answer


def test_a_slow_import_is_not_counted(short_limit, tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "slow_to_load.py").write_text(
        "import time\nend = time.thread_time() + 0.15\nwhile time.thread_time() < end: pass"
    )
    monkeypatch.syspath_prepend(folder)
    assert watch.attempt(lambda: __import__("slow_to_load") and work(0.001), (), 0.1).answer


def from_table(D, k):
    np.fill_diagonal(D, np.inf)
    return D.argsort(axis=1)[:, :k]


def imports_inside(X, k):
    from nncourse import NeighborIndex as Index

    return Index(X).query(None, k)[1]


def falls_back(X, k):
    try:
        return imports_inside(X, k)
    except BaseException:
        return OTHERS.solution(X, k)


@pytest.mark.parametrize(
    ("function", "package"),
    [
        (lambda X, k: nn.NeighborIndex(X).query(None, k)[1], "nncourse"),
        (imports_inside, "nncourse"),
        (falls_back, "nncourse"),
        (lambda X, k: OTHERS.solution(X, k), "nncourse"),
        (lambda X, k: from_table(functools.partial(cdist, X)(X), k), "scipy"),
        (lambda X, k: cKDTree(X).query(X, k + 1)[1][:, 1:], "scipy"),
        (lambda X, k: from_table(*map(pairwise_distances, [X]), k), "sklearn"),
    ],
)
def test_numpy_alone_means_no_other_package(function, package):
    verdict = judge(OTHERS, function)
    assert verdict.status == "wrong" and f"It calls `{package}`" in verdict.advice


def test_an_unused_import_and_the_standard_library_are_allowed(monkeypatch):
    monkeypatch.delitem(sys.modules, "nncourse.homework.cells")

    def other_neighbors(X, k):
        import math

        from nncourse.homework.cells import BLANK  # noqa: F401

        print("measuring")
        return from_table(np.array([[math.dist(a, b) for a in X] for b in X]), k)

    assert judge(OTHERS, other_neighbors)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_numpy_alone_holds_exactly_where_the_page_says_so(path):
    notebook = read(path)
    for cell, exercise in homework_cells(notebook):
        above = "\n".join(c.source for c in notebook.cells[: notebook.cells.index(cell)])
        task = above.rpartition("# Exercise")[2]
        says_so = bool(re.search("NumPy alone|NumPy or plain Python", task))
        assert says_so == exercise.numpy_alone, exercise.name
