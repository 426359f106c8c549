"""Grade the exported chapters with the real nbgrader, which has an environment of its own."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from nncourse import cli
from nncourse.homework.exercise import catalog
from tools.course import NOTEBOOKS, read

api = pytest.importorskip("nbgrader.api", reason="run with: uv run --isolated --group grading")


def nbgrader(folder, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=folder, check=True)


def submit(folder, name, student, solved):
    """Hand in the released assignment with the given exercises solved."""
    release, submitted = folder / "release" / name, folder / "submitted" / student / name
    shutil.copytree(release, submitted)
    [file] = submitted.glob("*.ipynb")
    notebook = read(file)
    for cell in notebook.cells:
        if (grade_id := cell.metadata.get("nbgrader", {}).get("grade_id")) in solved:
            cell.source = catalog()[grade_id].source
    nbformat.write(notebook, file)


def test_every_chapter_is_released_without_its_solutions(tmp_path):
    cli.main(["export-nbgrader", str(tmp_path)])
    nbgrader(tmp_path, "generate_assignment", "*")
    for path in NOTEBOOKS:
        cells = read(tmp_path / "release" / path.stem / path.name).cells
        answers = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]
        assert len(answers) == sum(e.chapter == int(path.name[:2]) for e in catalog().values())
        assert all(cell.source.endswith("raise NotImplementedError()") for cell in answers)


# The lab also reads and writes files.
@pytest.mark.parametrize("name", ["01_minimum_distance", "08_design_lab"])
def test_marks_follow_the_exercises_solved(name, tmp_path):
    exercises = [e.name for e in catalog().values() if e.chapter == int(name[:2])]
    students = {"solved": exercises, "blank": []}
    if name.startswith("01"):
        students["partly"] = exercises[1:3]
    cli.main(["export-nbgrader", str(tmp_path)])
    nbgrader(tmp_path, "generate_assignment", name)
    for student, solved in students.items():
        submit(tmp_path, name, student, solved)
    nbgrader(tmp_path, "autograde", name)

    with api.Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        for student, solved in students.items():
            submission = book.find_submission(name, student)
            assert (submission.score, submission.max_score) == (len(solved), len(exercises))
    graded = read(tmp_path / "autograded/solved" / name / f"{name}.ipynb")
    assert not [o for cell in graded.cells for o in cell.get("outputs", []) if "ename" in o]


def test_a_chinese_assignment_is_released_and_graded(tmp_path, in_chinese):
    chapter = "00_start_here"
    name = f"{chapter}_zh"
    exercises = [e.name for e in catalog().values() if e.chapter == int(chapter[:2])]
    cli.main(["export-nbgrader", str(tmp_path), "--lang", "zh"])
    nbgrader(tmp_path, "generate_assignment", name)
    for student, solved in {"solved": exercises, "blank": []}.items():
        submit(tmp_path, name, student, solved)
    nbgrader(tmp_path, "autograde", name)
    with api.Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        scores = [book.find_submission(name, student).score for student in ("solved", "blank")]
    assert scores == [len(exercises), 0]
