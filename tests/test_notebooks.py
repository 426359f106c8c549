"""What nbval cannot see: the stored form, the links, the sliders and the solved homework."""

import io
import itertools
import re
import warnings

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
from tools.course import CHINESE_NOTEBOOKS, NOTEBOOKS, ROOT, read, run_cells

pytestmark = pytest.mark.chapters


@pytest.fixture(
    scope="module",
    params=NOTEBOOKS + CHINESE_NOTEBOOKS,
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def path(request):
    return request.param


@pytest.fixture(autouse=True)
def in_the_chapters_language(request, path):
    if path in CHINESE_NOTEBOOKS:
        request.getfixturevalue("in_chinese")


@pytest.fixture(scope="module")
def solved(path, tmp_path_factory):
    """The cells' values when the notebook runs with the solutions filled in."""
    notebook = read(path)
    fill_solutions(notebook)
    with warnings.catch_warnings(action="error"):
        return run_cells(notebook, tmp_path_factory.mktemp("course"))


def chapter(path):
    return int(path.name[:2])


def prose(path):
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.png)).convert("L"))


def is_cut_off(picture):
    gray = pixels(picture)
    return min(gray[[0, -1]].min(), gray[:, [0, -1]].min()) < 250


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


def test_every_figure_is_stored_with_alt_text(path, solved):
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    stored = [o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})]
    assert len(stored) >= max(1, sum(isinstance(value, Picture | Slider) for value in solved))
    assert all(stored)


def test_links_lead_somewhere_in_a_students_copy(path, tmp_path):
    copy_course(tmp_path)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose(path))
    folder = tmp_path / path.parent.relative_to(ROOT)
    assert targets and not [target for target in targets if not (folder / target).exists()]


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


def test_solutions_pass_every_check(path, solved):
    statuses = [value.status for value in solved if isinstance(value, Verdict)]
    assert statuses == ["right"] * len(list(homework_cells(read(path))))


def test_no_figure_is_cut_off(solved):
    assert not [value for value in solved if isinstance(value, Picture) and is_cut_off(value)]


@pytest.mark.filterwarnings("error")
def test_sliders_draw_at_the_ends_of_every_range(solved):
    for slider in (value for value in solved if isinstance(value, Slider)):
        ends = {name: (c.values[0], c.values[-1]) for name, c in slider.controls.items()}
        for corner in itertools.product(*ends.values()):
            picture = slider.picture(**dict(zip(ends, corner)))
            assert not is_cut_off(picture), picture
        for name, values in ends.items():
            low, high = (slider.picture(**{name: value}) for value in values)
            assert low.png != high.png, f"{name} changes nothing in {low}"
        assert np.array_equal(pixels(slider.picture()), pixels(slider.first_picture)), "leftovers"
