"""The website, built from two chapters and read in a browser.

To check all of a site that is already built, name its folder in NNCOURSE_SITE.
"""

import functools
import math
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

import nncourse as nn
from nncourse._support.save_hook import SLIDER_MARK
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import new_figure
from nncourse.homework.cells import homework_cells
from tests.conftest import needs
from tests.lab import PATIENCE
from tools.course import ROOT, read, stored_figures

pytest.importorskip("myst_parser", reason="needs `uv run --group site`")

from tools.website import BuildError  # noqa: E402
from tools.website.build import check_destination, deliver  # noqa: E402
from tools.website.chapter import prose  # noqa: E402
from tools.website.editions import find_editions, relink  # noqa: E402
from tools.website.frames import film, thinned  # noqa: E402

pytestmark = pytest.mark.chapters

BUILT = os.environ.get("NNCOURSE_SITE")
NUMBERS = None if BUILT else [4, 10]  # sliders, buttons and homework; practice problems
EDITIONS = find_editions(ROOT, NUMBERS)
ENGLISH = EDITIONS[0]
UNFOLDED = "details" if BUILT else "details:not(.problem, .solution)"  # those take long to typeset
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 360, "height": 740}


def each(pages_of):
    cases = [pytest.param(e, n, id=f"{e.language}/{n}") for e in EDITIONS for n in pages_of(e)]
    return pytest.mark.parametrize(("edition", "name"), cases)


each_page, each_chapter = each(lambda e: e.sources), each(lambda e: e.chapters)
each_edition = pytest.mark.parametrize("edition", EDITIONS, ids=lambda e: e.language)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if BUILT:
        return Path(BUILT).resolve()
    out = tmp_path_factory.mktemp("site") / "我的 site"
    needs(shutil.which("npm"), "npm on the PATH")
    command = [sys.executable, ROOT / "tools/site.py", out, "--chapters", *map(str, NUMBERS)]
    subprocess.run(command, check=True, cwd=out.parent)
    return out


@pytest.fixture(scope="module")
def address(site):
    """The site on a plain file server, under a sub-path."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith("/course/")
            return super().translate_path(path.removeprefix("/course") if inside else "/missing")

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture
def page(browser, site, address):
    """A tab that fails its test on a console error, or on a request that would leave the site."""
    faults, own = [], re.escape(address) + "|" + re.escape(site.as_uri())
    with browser.new_context(viewport=DESKTOP, has_touch=True) as context:
        outside = re.compile(f"^(?!{own})")
        context.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: m.type in {"error", "warning"} and faults.append(m.text))
        yield page
    assert faults == []


def file_of(edition, name):
    return Path(edition.folder, f"{name}.html").as_posix()


def visit(page, url):
    page.goto(url)
    page.evaluate("async () => { await window.MathJax?.startup.promise }")


def expect_loaded(picture):
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("image => image.naturalWidth") > 0


@functools.cache
def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@each_page
def test_no_link_is_dead(site, edition, name):
    file = site / file_of(edition, name)
    for element in parsed(file).select("a[href], link[href], [src]"):
        link = urlsplit(element.get("href") or element["src"])
        if link.scheme:
            assert element.name == "a"
            continue
        target = (file.parent / unquote(link.path)).resolve() if link.path else file
        assert target.is_file() and target.is_relative_to(site), element
        assert not link.fragment or parsed(target).find(id=unquote(link.fragment)), element


@each(lambda e: [n for n in e.sources if e is ENGLISH or e.sources[n] != ENGLISH.sources[n]])
def test_a_page_is_small_typeset_and_fits_the_screen(page, address, edition, name):
    page.set_viewport_size(PHONE)
    visit(page, address + file_of(edition, name))
    sizes = page.evaluate("performance.getEntries().map(entry => entry.decodedBodySize ?? 0)")
    assert 50_000 < sum(sizes) < 3_000_000

    page.locator(UNFOLDED).evaluate_all("all => all.forEach(details => details.open = true)")
    page.wait_for_function(
        "!document.querySelector('.math:not(details:not([open]) *, :has(mjx-container))')",
        polling=200,
    )
    # MathJax marks bad syntax with merror, and prints an unknown command in red.
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    text = page.locator("article").evaluate(
        """article => {
            const copy = article.cloneNode(true);
            copy.querySelectorAll("pre, code, style, .math").forEach(code => code.remove());
            return copy.textContent;
        }"""
    )
    assert re.findall(r".*(?:\$|\*\*|`|\]\().*", text) == []  # Markdown that was not understood

    backgrounds = set()
    for size in PHONE, DESKTOP:
        for scheme in "light", "dark":
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


@each_chapter
def test_a_chapter_has_all_that_its_notebook_has(site, edition, name):
    notebook, file = read(edition.sources[name]), site / file_of(edition, name)
    figures, article = stored_figures(edition.sources[name]), parsed(file).article
    stored = [figure.metadata["image/png"]["alt"] for figure in figures]
    shown = [image["alt"] for image in article.select("img:not(details img)")]
    assert shown == stored
    assert len(article.select(".slider")) == sum(
        SLIDER_MARK in figure.metadata for figure in figures
    )
    exercises = [exercise for _, exercise in homework_cells(notebook)]
    assert len(article.select("details.hint")) == sum(len(e.hints) for e in exercises)
    assert [how.code.text for how in article.select(".how-to-run")] == [
        f"nn.check({exercise.name})" for exercise in exercises
    ]
    assert not article.select("details[open]")
    download = file.parent / article.select_one("a[download]")["href"]
    assert download.read_bytes() == edition.sources[name].read_bytes()


@each(lambda e: [n for n, path in e.chapters.items() if SLIDER_MARK in path.read_text("utf-8")])
def test_each_control_changes_its_picture(page, address, edition, name):
    visit(page, address + file_of(edition, name))
    for slider in page.locator(".slider").all():
        picture = slider.locator("img")
        for dial in slider.locator(".dial").all():
            seen = {(picture.get_attribute("src"), picture.get_attribute("alt"))}
            for control in dial.locator("input").all():
                for key in ["Home", "End"] if control.get_attribute("max") else ["Space"]:
                    control.press(key)
                    expect_loaded(picture)
                    seen.add((picture.get_attribute("src"), picture.get_attribute("alt")))
            files, alts = map(set, zip(*seen))
            assert len(files) > 1 and len(alts) > 1, (dial.inner_text(), seen)
            dial.evaluate("dial => dial.closest('form').reset()")
            dial.dispatch_event("input")


@each_edition
def test_taps_show_the_frame_of_their_setting_from_disk(page, site, edition):
    page.set_viewport_size(PHONE)
    visit(page, (site / file_of(edition, "notebooks/04_fuzzy_knn")).as_uri())
    assert page.locator("mjx-container").count() > 0
    slider = page.locator(".slider", has=page.locator("[type=radio]")).first
    picture, k = slider.locator("img"), slider.locator("[type=range]")
    slider.get_by_label("inverse").tap()
    k.press("End")
    expect(picture).to_have_attribute("alt", re.compile("58%"))  # as the chapter says of k = 9
    slider.locator("button").first.tap()
    expect(slider.locator("output")).to_have_text("8")
    expect(k).to_have_attribute("aria-valuetext", "8")
    expect(picture).not_to_have_attribute("alt", re.compile("58%"))
    expect_loaded(picture)


def test_a_phone_splits_no_formula_or_chinese_word_in_a_table(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address + "zh/notebooks/10_exam_practice.html")
    count_lines = """elements => elements.map(element => {
        const range = new Range();
        range.selectNodeContents(element);
        const boxes = element.matches("p") ? range.getClientRects() : element.getClientRects();
        return new Set([...boxes].map(box => box.top)).size;
    })"""
    for selector in "mjx-math[breakable]", "p:text-is('坐标')":
        assert set(page.locator(f"td {selector}:visible").evaluate_all(count_lines)) == {1}


def test_a_step_finds_its_frame_already_fetched(page, address):
    requested = set()
    page.on("request", lambda request: requested.add(request.url))
    visit(page, address + "notebooks/04_fuzzy_knn.html")
    slider = page.locator(".slider").last
    files = {frame[0] for frame in slider.evaluate("form => JSON.parse(form.dataset.frames)")}
    assert not files & {url.rpartition("/")[2] for url in requested}
    with page.expect_request(lambda r: r.url.rpartition("/")[2] in files):
        slider.scroll_into_view_if_needed()
    for _ in range(2):
        page.wait_for_timeout(300)
        before = set(requested)
        slider.locator("button").last.click()
        assert slider.locator("img").evaluate("image => image.src") in before


@each_edition
@pytest.mark.parametrize(
    ("query", "found"),
    [("距离加权投票", True), ("加权", True), ("权", True), ("Dudani 投票", True), ("投加", False)],
)
def test_search_finds_words_in_both_languages_from_disk(page, site, edition, query, found):
    visit(page, (site / file_of(edition, "index")).as_uri())
    page.locator("input.sidebar-search").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("p.search-summary")).not_to_be_empty(timeout=PATIENCE)
    assert (page.locator("ul.search a[href*='04_fuzzy_knn']").count() > 0) == found


@each_edition
def test_each_practice_topic_has_several_problems_with_their_own_solutions(site, edition):
    article = parsed(site / file_of(edition, "notebooks/10_exam_practice")).article
    calls = [solution.code.text for solution in article.select(".problem .solution")]
    assert len(set(calls)) == len(calls)
    assert Counter(call.split('"')[1] for call in calls) == dict.fromkeys(nn.practice(), 3)
    # One for each topic's own problem, and one for the exam.
    assert len(article.select(".solution:not(.problem *)")) == len(nn.practice()) + 1


@each_page
def test_the_language_switch_leads_to_the_same_page(site, edition, name):
    file = site / file_of(edition, name)
    links = {(file.parent / a["href"]).resolve() for a in parsed(file).select("a.language")}
    assert links == {site / file_of(other, name) for other in EDITIONS if other is not edition}
    assert parsed(file).html["lang"].startswith(edition.language)


def test_the_site_is_under_100_megabytes(site):
    assert sum(file.stat().st_size for file in site.rglob("*")) < 100e6


@pytest.mark.parametrize(
    ("language", "name", "link", "expected"),
    [
        ("en", "notebooks/01_a", "zh/01_a.ipynb", ""),
        ("zh", "notebooks/01_a", "../01_a.ipynb", ""),
        ("zh", "index", "README.md", ""),
        ("zh", "notebooks/01_a", "../../docs/zh/files.md#格式", "[x](/docs/files.md#格式)"),
        ("zh", "notebooks/01_a", "../../docs/bounds.md#risk", "[x](/docs/bounds.md#risk)"),
        ("zh", "docs/bounds", "files.md#formats", "[x](/docs/files.md)"),
        ("en", "index", "notebooks/02_b.ipynb", "x"),
        ("en", "index", "data/a.m", "[x](/data/a.m)"),
        ("en", "index", "missing.md", "[x](missing.md)"),
    ],
)
def test_links_between_the_editions(tmp_path, language, name, link, expected):
    for file in [
        *["README.md", "README.zh.md", "docs/files.md", "docs/zh/files.md", "docs/bounds.md"],
        *["notebooks/01_a.ipynb", "notebooks/zh/01_a.ipynb", "notebooks/02_b.ipynb", "data/a.m"],
    ]:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).touch()
    editions = find_editions(tmp_path, [1])
    edition = next(edition for edition in editions if edition.language == language)
    assert relink(f"[x]({link})", name, edition)[0] == expected


def test_a_norm_in_a_table_stays_a_norm():
    assert prose("$|a|$\n| $\\|x\\|$ | $|y|$ |") == (
        "$|a|$\n| $\\Vert x\\Vert $ | $\\vert y\\vert $ |"
    )


def test_frames_come_in_the_order_of_their_settings(tmp_path):
    figure, ax = new_figure(size=(1, 1))

    def draw(color, n):
        ax.axhspan(-9, 9, color=color)
        return f"{color} {n}"

    colors, numbers = Control("color", ["red", "blue"], "blue"), Control("n", [0.5, 1.0], 0.5)
    made = film(Slider(figure, draw, color=colors, n=numbers), tmp_path)
    assert [frame.alt for frame in made.frames] == ["red 0.5", "red 1.0", "blue 0.5", "blue 1.0"]
    assert made.first.alt == "blue 0.5" and made.dials[1].options == ["0.5", "1"]
    centers = [Image.open(tmp_path / frame.file).getpixel((65, 40)) for frame in made.frames]
    assert [center.index(max(center)) for center in centers] == [0, 0, 2, 2]  # red, then blue


def test_thinning_keeps_starts_ends_and_whole_step_throughs():
    controls = {"a": Control("a", range(61), 22), "b": Control("b", range(25), 15)}
    kept = thinned(controls, most=100)
    assert 50 < math.prod(len(control.values) for control in kept.values()) <= 100
    assert {0, 22, 60} <= set(kept["a"].values) and {0, 15, 24} <= set(kept["b"].values)
    assert thinned({"a": controls["a"]}, most=10) == {"a": controls["a"]}


def test_a_build_replaces_only_an_earlier_build(tmp_path):
    out = tmp_path / "out"
    for name in "old", "new":
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.html").touch()
        check_destination(out)
        deliver(tmp_path / name, out)
        (out / "CNAME").touch()
    assert {file.name for file in out.glob("[!.]*")} == {"CNAME", "new.html"}
    for taken in tmp_path / "old", out / "CNAME":
        with pytest.raises(BuildError, match="is in use"):
            check_destination(taken)


def test_an_unknown_chapter_is_refused():
    with pytest.raises(BuildError, match="no chapter 99"):
        find_editions(ROOT, [1, 99])
