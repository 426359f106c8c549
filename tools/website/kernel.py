"""Run a chapter, to get what its stored outputs lack: frames, hints and more problems."""

import contextlib
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import nncourse as nn
from nncourse.figures._kit.slider import Slider
from nncourse.homework.cells import homework_cells
from nncourse.homework.practice.exam import Exam
from nncourse.homework.practice.page import Page
from nncourse.homework.practice.problem import Problem
from tools.course import read
from tools.website import BuildError
from tools.website.frames import film

MORE_PROBLEMS = 3  # after each that the chapter sets


@dataclass
class Task:
    """A problem or an exam. Each half is a list of Markdown texts and pictures."""

    statement: list
    solution: list


@dataclass
class Extras:
    """What the site adds to one code cell."""

    films: list = field(default_factory=list)
    exercise: str = ""
    hints: list = field(default_factory=list)  # as HTML
    tasks: list = field(default_factory=list)  # the one that the cell sets, and then more


def run_chapter(path, course, pictures):
    """The extras of each code cell, by its id. Call it in a fresh process."""
    notebook, extras, sliders = read(path), {}, []
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.ipython_display_formatter.for_type(Slider, sliders.append)
    with _in_a_copy(course, path.parent.relative_to(course)):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                value = _run(shell, cell, path)
                films = [film(slider, pictures) for slider in sliders]
                extras[cell.id] = Extras(films=films, tasks=_tasks(value))
                sliders.clear()
    for cell, exercise in homework_cells(notebook):
        extras[cell.id].exercise, extras[cell.id].hints = exercise.name, _hints(exercise)
    return extras


@contextlib.contextmanager
def _in_a_copy(course, folder):
    """Work in a copy of the course's folders, since some chapters write files."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(course / "data", Path(scratch, "data"))
        Path(scratch, folder).mkdir(parents=True)
        with contextlib.chdir(Path(scratch, folder)):
            yield


def _run(shell, cell, path):
    """The value of the cell's last line."""
    with capture_output(display=False):
        result = shell.run_cell(cell.source, cell_id=cell.id)
    if not result.success:
        error = result.error_before_exec or result.error_in_exec
        raise BuildError(f"{path}: this cell raised {error!r}\n\n{cell.source}")
    return result.result


def _tasks(value):
    if not isinstance(value, Problem | Exam):
        return []
    tasks = [Task(value.statement.pieces(), value.solution().pieces())]
    if isinstance(value, Problem) and value.seed is not None:
        for step in range(1, MORE_PROBLEMS + 1):
            problem = nn.practice(value.topic, value.seed + step)
            tasks.append(Task(Page.of(*problem.questions).pieces(), problem.solution().pieces()))
    return tasks


def _hints(exercise):
    """The hints as a student gets them. Each call shows one more, so the last shows them all."""
    for _ in exercise.hints:
        with capture_output() as shown:
            nn.hint(exercise.solution)
    return [output.data["text/html"] for output in shown.outputs[: len(exercise.hints)]]
