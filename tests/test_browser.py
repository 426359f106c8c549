import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import needs
from tests.lab import PATIENCE, Notebook, running_course
from tools.course import NOTEBOOKS, read

pytestmark = pytest.mark.chapters


@pytest.fixture(scope="module")
def browser():
    chromium = needs(shutil.which("chromium"), "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        yield context.new_page()


@pytest.fixture
def start(tmp_path):
    return lambda: running_course(tmp_path / "我的 course", tmp_path / "jupyter")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_shows_runs_and_follows_its_controls(path, page, start):
    stored = [o.get("data", {}) for cell in read(path).cells for o in cell.get("outputs", [])]
    n_pictures = sum("image/png" in bundle for bundle in stored)
    n_sliders = sum("get its controls" in bundle.get("text/plain", "") for bundle in stored)
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    with start() as address:
        notebook = Notebook(page, address.replace(NOTEBOOKS[0].name, path.name))
        expect(notebook.pictures).to_have_count(n_pictures, timeout=PATIENCE)
        prose = notebook.panel.locator(".jp-RenderedMarkdown")
        expect(prose.filter(has_text="$")).to_have_count(0, timeout=PATIENCE)  # all typeset
        assert prose.locator("mjx-container").count() > 0
        # MathJax marks bad syntax with merror, and prints an unknown command in red.
        assert prose.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0

        notebook.command("notebook:run-all-cells")
        sliders = notebook.panel.locator(".jp-CodeCell", has=page.locator(".widget-vbox"))
        expect(sliders).to_have_count(n_sliders, timeout=PATIENCE)
        expect(notebook.pictures).to_have_count(n_pictures, timeout=PATIENCE)
        for cell in sliders.all():
            notebook.move_first_control(cell)
        assert notebook.panel.locator("[data-mime-type$='stderr']").count() == 0
    assert hosts - {None} == {"127.0.0.1"}


def test_an_answer_goes_from_wrong_to_right_and_survives_a_restart(page, start):
    with start() as address:
        assert page.request.get(address.partition("/lab")[0] + "/api/contents").status == 403
        notebook = Notebook(page, address)
        notebook.command("notebook:run-all-cells")
        notebook.answer("nearest_distance", "return ((X - x) ** 2).sum(axis=1).min()")
        notebook.expect_feedback("nearest_distance", "wrong. That is the squared distance")
        notebook.answer("nearest_distance", "return np.linalg.norm(X - x, axis=1).min()")
        notebook.expect_feedback("nearest_distance", "nearest_distance: right.")
        notebook.command("docmanager:save")
        page.goto("about:blank")
    with start() as address:
        notebook = Notebook(page, address)
        expect(notebook.pictures).to_have_count(2, timeout=PATIENCE)
        notebook.command("notebook:clear-all-cell-outputs")
        notebook.command("notebook:run-all-cells")
        notebook.expect_feedback("nearest_distance", "nearest_distance: right.")
