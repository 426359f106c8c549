"""The maintainers' scripts, on tiny inputs."""

import sys

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools import notebook, sentences
from tools.course import ROOT, read


def test_only_whole_sentences_of_prose_are_embedded():
    page = (
        "# A heading of six words or more.\n"
        "**Hint.** See the [page on fast search](x.md) for **more** (更多). Too short.\n"
        "This one has $k$ as a formula in it.\n"
        "## Papers\nThe title of a paper is no sentence."
    )
    assert list(sentences.sentences(page)) == ["See the page on fast search for more."]


def test_the_stored_vectors_belong_to_the_listed_questions():
    stored = np.load(ROOT / "data/sentences.npz")
    questions = sentences.pd.read_csv(ROOT / "tools/questions.csv", encoding="utf-8")
    assert stored["chinese_texts"].tolist() == questions.chinese.tolist()
    assert stored["answers"].tolist() == questions.chapter.tolist()
    cosines = stored["chinese_vectors"].astype(float) @ stored["english_vectors"].astype(float).T
    assert np.mean(cosines.argmax(axis=1) == np.arange(len(questions))) > 0.7
    assert set(sentences.course_sentences().chapter) == set(stored["chapters"])


@pytest.mark.chapters
def test_a_notebook_is_rewritten_only_when_it_changes(tmp_path, monkeypatch, capsys):
    path = tmp_path / "tiny.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("6 * 7")]), path)
    monkeypatch.setattr(sys, "argv", ["notebook.py", str(path)])
    notebook.main()
    notebook.main()
    assert read(path).cells[0].outputs[0].data["text/plain"] == "42"
    first, second = capsys.readouterr().out.splitlines()
    assert "rewritten" in first and "unchanged" in second
