"""What nbval cannot see: the stored form, the links, the sliders and the solved homework."""

import io
import itertools
import re
import warnings
from base64 import b64decode

import nbformat
import numpy as np
import pytest
from PIL import Image

from nncourse._support.workspace import copy_course
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Slider
from nncourse.homework.cells import BLANK, fill_solutions, homework_cells
from nncourse.homework.exercise import catalog
from nncourse.homework.judge import Verdict
from tools.course import CHINESE_NOTEBOOKS, NOTEBOOKS, ROOT, read, run_cells, stored_figures

pytestmark = pytest.mark.chapters


def on(paths):
    ids = [f"{path.parent.name}-{path.stem}" for path in paths]
    return pytest.mark.parametrize("path", paths, ids=ids)


on_every_notebook = on(NOTEBOOKS + CHINESE_NOTEBOOKS)
# The editions share their code, so two Chinese chapters stand for the rest.
on_the_solved_ones = on([*NOTEBOOKS, CHINESE_NOTEBOOKS[1], CHINESE_NOTEBOOKS[9]])


@pytest.fixture(autouse=True)
def in_the_chapters_language(request, path):
    if path in CHINESE_NOTEBOOKS:
        request.getfixturevalue("in_chinese")


@pytest.fixture
def solved(path, tmp_path):
    """The cells' values when the notebook runs with the solutions filled in."""
    notebook = read(path)
    fill_solutions(notebook)
    with warnings.catch_warnings(action="error"):
        return run_cells(notebook, tmp_path)


def chapter(path):
    return int(path.name[:2])


def prose(path):
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def stored_pictures(path):
    return [
        Picture(b64decode(output.data["image/png"]), output.metadata["image/png"]["alt"])
        for output in stored_figures(path)
    ]


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.png)).convert("L"))


def is_cut_off(picture):
    gray = pixels(picture)
    return min(gray[[0, -1]].min(), gray[:, [0, -1]].min()) < 250


@on_every_notebook
def test_stored_form(path):
    notebook = read(path)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    assert path.stat().st_size < 1_050_000
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not [kind for o in outputs for kind in o.get("data", {}) if "widget" in kind]


@on_every_notebook
def test_stored_figures_are_whole_and_have_alt_text(path):
    pictures = stored_pictures(path)
    assert pictures and not [p for p in pictures if not p.alt or is_cut_off(p)]


@on_every_notebook
def test_links_lead_somewhere_in_a_students_copy(path, tmp_path):
    copy_course(tmp_path)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose(path))
    folder = tmp_path / path.parent.relative_to(ROOT)
    assert targets and not [target for target in targets if not (folder / target).exists()]


@on_every_notebook
def test_homework_cells_are_the_chapters_exercises(path):
    cells = list(homework_cells(read(path)))
    assert [exercise for _, exercise in cells] == [
        exercise for exercise in catalog().values() if exercise.chapter == chapter(path)
    ]
    for cell, exercise in cells:
        assert exercise.source.startswith(cell.source.removesuffix(BLANK)), exercise.name
    is_lecture = 1 <= chapter(path) <= 7
    is_practice = chapter(path) == 10  # its problems are for the pencil
    assert len(cells) >= (4 if is_lecture else 0 if is_practice else 1)
    assert prose(path).count("<details>") >= (2 if is_lecture else 0)


@on_the_solved_ones
def test_a_solved_chapter(path, solved):
    statuses = [value.status for value in solved if isinstance(value, Verdict)]
    assert statuses == ["right"] * len(list(homework_cells(read(path))))
    assert not [value for value in solved if isinstance(value, Picture) and is_cut_off(value)]
    assert len(stored_pictures(path)) >= sum(isinstance(v, Picture | Slider) for v in solved)
    with warnings.catch_warnings(action="error"):
        for slider in (value for value in solved if isinstance(value, Slider)):
            draw_at_the_ends_of_every_range(slider)


def draw_at_the_ends_of_every_range(slider):
    ends = {name: (c.values[0], c.values[-1]) for name, c in slider.controls.items()}
    for corner in itertools.product(*ends.values()):
        picture = slider.picture(**dict(zip(ends, corner)))
        assert not is_cut_off(picture), picture
    for name, values in ends.items():
        low, high = (slider.picture(**{name: value}) for value in values)
        assert low.png != high.png, f"{name} changes nothing in {low}"
    assert np.array_equal(pixels(slider.picture()), pixels(slider.first_picture)), "leftovers"
