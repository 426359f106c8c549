"""The chapters as nbgrader source assignments, one a chapter and one point an exercise."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from nncourse._support.files import write_new
from nncourse._support.workspace import COURSE, course_files, in_english
from nncourse.homework.cells import fill_solutions, homework_cells

SOLUTION_MARKS = "    ### BEGIN SOLUTION\n{}\n    ### END SOLUTION"


def export_nbgrader(folder: Path) -> dict[Path, bool]:
    """Write the files that folder/source lacks. Tells for each whether it was written."""
    return {path: write_new(folder / path, content) for path, content in _assignment_files()}


def _assignment_files() -> Iterator[tuple[Path, bytes]]:
    extras = [file for file in course_files() if file.suffix != ".ipynb"]
    for file in course_files():
        if file.suffix == ".ipynb" and file == in_english(file):
            notebook = nbformat.reads((COURSE / file).read_text(encoding="utf-8"), as_version=4)
            text, assignment = nbformat.writes(as_assignment(notebook)), Path("source", file.stem)
            yield assignment / file.name, text.encode()
            named = [extra for extra in extras if extra.as_posix() in text]
            yield from ((assignment / extra, (COURSE / extra).read_bytes()) for extra in named)


def as_assignment(notebook: NotebookNode) -> NotebookNode:
    """Mark each homework cell as an answer, and turn its check into a graded test."""
    by_source = {cell.source: cell for cell in notebook.cells}
    for cell, exercise in homework_cells(notebook):
        check = by_source[f"nn.check({exercise.name})"]
        check.source = f"assert {check.source}"
        _mark(cell, exercise.name, solution=True)
        _mark(check, f"check_{exercise.name}", grade=True, locked=True, points=1)
    fill_solutions(notebook, SOLUTION_MARKS)
    for cell in notebook.cells:
        # Each assignment is a folder of its own, beside the others, with its own copy of the data.
        cell.source = re.sub(r"\]\((\w+)\.ipynb", r"](../\1/\1.ipynb", cell.source)
        cell.source = re.sub(r"\.\./(data|docs)/", r"\1/", cell.source)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _mark(cell: NotebookNode, grade_id: str, **role: bool | int) -> None:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": grade_id} | plain | role
