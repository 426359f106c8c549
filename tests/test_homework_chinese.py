"""The homework as a reader of the Chinese edition meets it."""

import ast
import doctest
import inspect
import re

import pytest

from nncourse._support.language import columns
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
