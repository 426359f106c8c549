"""The homework as a reader of the Chinese edition meets it."""

import ast
import doctest
import inspect
import re

import pytest

import nncourse as nn
from nncourse._support.language import columns
from nncourse.homework import commands
from nncourse.homework.exercise import catalog
from tools import twins


@pytest.mark.parametrize("exercise", catalog().values(), ids=catalog())
def test_a_solution_changes_only_its_words_and_fits_the_page(exercise, in_chinese):
    english, chinese = inspect.getsource(exercise.solution).strip(), exercise.source
    assert not list(twins.code_faults(english, chinese))
    docstrings = [ast.get_docstring(ast.parse(source).body[0]) for source in (english, chinese)]
    assert twins.CHINESE.search(docstrings[1])
    ours, theirs = map(doctest.DocTestParser().get_examples, docstrings)
    assert [(e.source, e.want) for e in ours] == [(e.source, e.want) for e in theirs]
    assert all(map(twins.CHINESE.search, re.findall("# .*", chinese.split('"""')[-1])))
    for line in chinese.splitlines():
        assert columns(line) <= 100, line


def test_a_student_reads_the_verdict_the_hint_and_the_progress(in_chinese, monkeypatch):
    def nearest_distance(x, X):
        print("一\n二")
        return ((X - x) ** 2).sum(axis=1).min()

    shown = []
    monkeypatch.setattr(commands, "display", shown.append)
    monkeypatch.setattr(commands, "_latest", {})
    monkeypatch.setattr(commands, "_hints_given", commands.Counter())
    assert nn.check(nearest_distance).status == "wrong"  # what a program sees does not change
    nn.hint(nearest_distance)
    nn.solution(nearest_distance)
    nn.progress()
    verdict, hint, _, solution, progress = map(repr, shown)
    assert verdict.startswith("nearest_distance：错误。 这是距离的平方")
    assert verdict.endswith(f"你的结果：    25.0\n你的打印：    一\n{' ' * 14}二")
    assert "先求出 x" in hint and "欧氏距离" in solution and "答对 0 题" in progress
