"""The chapters as nbgrader source assignments, one a chapter and one point an exercise."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from nncourse._support.files import write_new
from nncourse._support.language import get_language
from nncourse._support.workspace import CHINESE, COURSE, course_files, in_english, in_language
from nncourse.homework.cells import fill_solutions, homework_cells

SOLUTION_MARKS = "    ### BEGIN SOLUTION\n{}\n    ### END SOLUTION"
LINK_TO_TWIN = re.compile(rf"^\[\w+\]\(({CHINESE}|\.\.)/\w+\.ipynb\)\n\n", re.MULTILINE)


def export_nbgrader(folder: Path) -> dict[Path, bool]:
    """Write what folder/source lacks, in the chosen language. Tells which files were written."""
    return {path: write_new(folder / path, content) for path, content in _assignment_files()}


def _assignment_files() -> Iterator[tuple[Path, bytes]]:
    extras = [file for file in course_files() if file.suffix != ".ipynb"]
    for file in course_files():
        if file.suffix == ".ipynb" and file == in_language(in_english(file), get_language()):
            notebook = nbformat.reads((COURSE / file).read_text(encoding="utf-8"), as_version=4)
            text = nbformat.writes(as_assignment(notebook))
            assignment = Path("source", _assignment_name(file.stem))
            yield assignment / file.name, text.encode()
            named = [extra for extra in extras if extra.as_posix() in text]
            yield from ((assignment / extra, (COURSE / extra).read_bytes()) for extra in named)


def _assignment_name(chapter: str) -> str:
    """The two editions differ in name, so that one class can have both."""
    return f"{chapter}_{CHINESE}" if get_language() == CHINESE else chapter


def as_assignment(notebook: NotebookNode) -> NotebookNode:
    """Mark each homework cell as an answer, and turn its check into a graded test."""
    by_source = {cell.source: cell for cell in notebook.cells}
    for cell, exercise in homework_cells(notebook):
        check = by_source[f"nn.check({exercise.name})"]
        check.source = f"assert {check.source}"
        _mark(cell, exercise.name, solution=True)
        _mark(check, f"check_{exercise.name}", grade=True, locked=True, points=1)
    fill_solutions(notebook, SOLUTION_MARKS)
    beside = _assignment_name(r"\g<1>")
    for cell in notebook.cells:
        # Each assignment is a folder of its own, beside the others, with its own copy of the data.
        cell.source = LINK_TO_TWIN.sub("", cell.source)
        cell.source = re.sub(r"\]\((\w+)\.ipynb", rf"](../{beside}/\1.ipynb", cell.source)
        cell.source = re.sub(r"(?:\.\./)+(data|docs)/", r"\1/", cell.source)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _mark(cell: NotebookNode, grade_id: str, **role: bool | int) -> None:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": grade_id} | plain | role
