"""Students keep their copies of released notebooks, so those must run on every later package.

tests/files/released holds them without outputs, in a folder for each format. They never change.
"""

import warnings

import pytest

from nncourse.homework.cells import fill_solutions, homework_cells
from nncourse.homework.judge import Verdict
from tools.course import ROOT, read, run_cells

RELEASED = sorted(ROOT.glob("tests/files/released/*/*.ipynb"))
pytestmark = pytest.mark.chapters


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_chapter_runs_and_its_solved_homework_is_right(path, tmp_path):
    notebook = read(path)
    n_exercises = len(list(homework_cells(notebook)))
    fill_solutions(notebook)
    with warnings.catch_warnings(action="error"):
        values = run_cells(notebook, tmp_path)
    assert [value.status for value in values if isinstance(value, Verdict)] == (
        ["right"] * n_exercises
    )
