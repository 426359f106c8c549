"""The catalog of the package's texts, and the agreement of the two editions."""

import ast
import copy
import os
import re
import subprocess
import sys
from string import Formatter

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import nncourse as nn
from nncourse._support import language
from nncourse._support.language import tr, tr_plural
from tools import messages, twins
from tools.course import NOTEBOOKS, read, twin


def fields(text):
    return {name for _, name, *_ in Formatter().parse(text) if name}


def test_the_catalog_holds_the_packages_texts_and_no_others():
    """If not, run python -m tools.messages."""
    stored = {(message.id, message.context) for message in messages.read_catalog() if message.id}
    assert stored == {(key, context) for key, context, _ in messages.package_texts()}


def test_every_text_has_a_translation_with_the_same_fields():
    faulty = []
    for message in filter(lambda message: message.id, messages.read_catalog()):
        english = "".join(message.id) if message.pluralizable else message.id
        chinese = message.string[0] if message.pluralizable else message.string
        has_fields = re.search("[{}]", english + chinese)
        if not chinese or message.fuzzy or (has_fields and fields(english) != fields(chinese)):
            faulty.append(english)
    assert not faulty


def unmarked_sentences(node):
    if isinstance(node, ast.Call) and ast.unparse(node.func) in messages.TEXT_ARGUMENTS:
        return
    if isinstance(node, ast.Constant) and re.search(r"[a-z]+ [a-z]+[.?]( |$)", str(node.value)):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):  # a docstring
        for child in ast.iter_child_nodes(node):
            yield from unmarked_sentences(child)


def test_no_sentence_bypasses_the_catalog():
    known = {message.id for message in messages.read_catalog()}  # hints need no mark
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in messages.SOURCES)
    assert not {text for tree in trees for text in unmarked_sentences(tree)} - known
    assert list(unmarked_sentences(ast.parse('fail(f"Row {row} is empty.")'))) == [" is empty."]


def test_english_is_what_an_f_string_gives():
    i, name, row = 2, "{i}", [0.25, 1234]
    text = tr(t"$x_{{{i}}}$ is {name!r}, {row[0]:>{i + 4}.1%} of {row[1]:,} in {len(row)}.")
    assert text == f"$x_{{{i}}}$ is {name!r}, {row[0]:>{i + 4}.1%} of {row[1]:,} in {len(row)}."
    assert [tr_plural(t"one row", t"{n} rows", n) for n in (0, 1, 2)] == [
        "0 rows",
        "one row",
        "2 rows",
    ]


def test_the_tool_and_the_package_agree_on_keys():
    source, i, row = 'tr(t"$x_{{{i}}}$ " t"is {row[i - 1]:.2f}", "verdict")', 1, [0]
    running = eval(source, {"tr": lambda text, _: language._key(text), "i": i, "row": row})
    assert list(messages.marked_texts(source)) == [(running, "verdict")]


def test_an_unknown_language_is_refused_in_the_chosen_one(in_chinese):
    with pytest.raises(ValueError, match="没有 'fr'"):
        nn.set_language("fr")
    assert language.get_language() == "zh" and tr("") == ""


def test_the_computers_language_changes_nothing():
    chinese = dict.fromkeys(["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"], "zh_CN.UTF-8")
    command = [sys.executable, "-c", "import nncourse; nncourse.set_language('fr')"]
    done = subprocess.run(command, env=os.environ | chinese, capture_output=True)
    assert b"There is no language 'fr'" in done.stderr


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_editions_differ_only_in_their_words(path):
    assert twins.faults(read(path), read(twin(path))) == []


@pytest.mark.parametrize(
    "edition, cell, old, new, fault",
    [
        (1, 0, "$k = 3$", "$k = 5$", "formulas"),
        (1, 0, "1,200", "1,300", "numbers"),
        (1, 1, "k=3", "k=5", "code differs"),
        (1, 1, ".1%", ".0%", "code differs"),
        (1, 1, "cosine", "manhattan", "neither"),
        (0, 0, "Take", "Do not take", "English changed"),
    ],
)
def test_each_kind_of_difference_is_found(edition, cell, old, new, fault):
    code = 'e = error("cosine", k=3)\nprint(f"{}")'
    english = new_notebook(
        cells=[
            new_markdown_cell("Take $k = 3$ of 1,200 samples."),
            new_code_cell(code.format("error {e:.1%}")),
        ]
    )
    chinese = copy.deepcopy(english)
    for twin_cell, source in zip(
        chinese.cells, ["在 1,200 个样本中取 $k = 3$。", code.format("错误率 {e:.1%}")]
    ):
        twin_cell.update(metadata={"translates": twins.fingerprint(twin_cell)}, source=source)
    assert twins.faults(english, chinese) == []
    changed = (english, chinese)[edition].cells[cell]
    changed.source = changed.source.replace(old, new)
    [found] = twins.faults(english, chinese)
    assert fault in found
    assert "cells differ" in twins.faults(english, new_notebook(cells=chinese.cells[::-1]))[0]
