from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nncourse._support.save_hook import SLIDER_MARK
from nncourse._support.workspace import copy_course
from tests.lab import PATIENCE, Notebook, running
from tools.course import CHINESE_NOTEBOOKS, NOTEBOOKS, ROOT, read, stored_figures

pytestmark = pytest.mark.chapters


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        yield context.new_page()


@pytest.fixture
def start(tmp_path):
    return lambda *options: running(
        "nncourse", ["start", tmp_path / "我的 course", *options], tmp_path / "jupyter"
    )


def expect_pictures(notebook, path):
    """Each of the chapter's pictures shows, with its alt text."""
    alts = [figure.metadata["image/png"]["alt"] for figure in stored_figures(path)]
    expect(notebook.pictures).to_have_count(len(alts), timeout=PATIENCE)
    shown = "images => images.map(image => image.src.startsWith('data:image/png') && image.alt)"
    assert notebook.pictures.evaluate_all(shown) == alts


def expect_still_pictures(notebook):
    """Chapter 0 shows no control and no error, and says how to get the controls."""
    expect_pictures(notebook, NOTEBOOKS[0])
    expect(notebook.panel.get_by_text("Run this cell to get its controls")).to_be_visible()
    expect(notebook.handles).to_have_count(0)
    expect(notebook.panel).not_to_contain_text("widget")


def test_a_chapter_shows_its_pictures_and_formulas_before_it_runs(page, start):
    with start() as address:
        notebook = Notebook(page, address)
        for path in NOTEBOOKS[2], CHINESE_NOTEBOOKS[11]:
            notebook.open(path.relative_to(ROOT).as_posix())
            title = read(path).cells[0].source.splitlines()[0].removeprefix("# ")
            expect(notebook.panel.locator("h1")).to_contain_text([title], timeout=PATIENCE)
            expect(notebook.panel).to_have_count(1)
            expect_pictures(notebook, path)
            prose = notebook.panel.locator(".jp-RenderedMarkdown")
            expect(prose.filter(has_text="$")).to_have_count(0, timeout=PATIENCE)  # all typeset
            assert prose.locator("mjx-container").count() > 0
            # MathJax marks bad syntax with merror, and prints an unknown command in red.
            assert prose.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0, path


@pytest.mark.parametrize("name", ["01_minimum_distance", "08_design_lab"])
def test_a_chapter_runs_and_follows_its_controls(name, page, start):
    path = NOTEBOOKS[0].with_stem(name)
    n_sliders = sum(SLIDER_MARK in figure.metadata for figure in stored_figures(path))
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    with start() as address:
        notebook = Notebook(page, address.replace(NOTEBOOKS[0].name, path.name))
        notebook.command("notebook:run-all-cells")
        expect(notebook.sliders).to_have_count(n_sliders, timeout=PATIENCE)
        expect_pictures(notebook, path)
        for cell in notebook.sliders.all():
            notebook.move_first_control(cell)
        assert notebook.panel.locator("[data-mime-type$='stderr']").count() == 0
    assert hosts - {None} == {"127.0.0.1"}


def test_no_control_outlives_its_picture_in_plain_jupyter_lab(page, tmp_path):
    """This is how Binder starts the course."""
    copy_course(tmp_path / "course")
    first = f"notebooks/{NOTEBOOKS[0].name}"
    arguments = [tmp_path / "course", f"--LabApp.default_url=/lab/tree/{first}"]
    with running("jupyter-lab", arguments, tmp_path / "jupyter") as address:
        notebook = Notebook(page, address)

        def reopen():
            notebook.command("application:close")
            notebook.command("docmanager:open", path=first)

        def restart_kernel():
            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

        for interruption in page.reload, reopen, restart_kernel:
            notebook.wait_for_kernel()
            notebook.command("notebook:run-all-cells")
            notebook.move_first_control(notebook.sliders)
            notebook.command("docmanager:save")
            if interruption is restart_kernel:
                interruption()
                expect(notebook.handles).to_have_count(0, timeout=PATIENCE)
                expect(notebook.panel.get_by_text("Run this cell to get")).to_be_visible()
            else:
                interruption()
                expect_still_pictures(notebook)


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
        expect_still_pictures(notebook)
        notebook.command("notebook:clear-all-cell-outputs")
        notebook.command("notebook:run-all-cells")
        notebook.expect_feedback("nearest_distance", "nearest_distance: right.")


def test_the_chinese_edition_opens_with_chinese_menus(page, start):
    with start("--lang", "zh") as address:
        notebook = Notebook(page, address)
        expect(notebook.panel.locator("h1")).to_contain_text("从这里开始")
        page.get_by_role("menuitem", name="运行", exact=True).click()
        page.get_by_text("运行所有单元格", exact=True).click()
        notebook.answer("nearest_distance", "return ((X - x) ** 2).sum(axis=1).min()")
        notebook.expect_feedback("nearest_distance", "错误。 这是距离的平方")
