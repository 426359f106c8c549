"""`nncourse update`: on the released chapters, and on the editions of a small made-up course."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncourse import cli
from nncourse._support import workspace
from nncourse._support.editions.lines import merge_text
from nncourse._support.editions.originals import Original, first_edition
from tools.course import NOTEBOOKS, ROOT, read

RELEASED = ROOT / "tests/files/released/1"
CHAPTER = "notebooks/01_toy.ipynb"
BLANK = "raise NotImplementedError"
FIRST = {
    "title": "# A chapter\n\nIt has a tpyo.\n\nAnd a question.",
    "imports": "import math\nimport sys",
    "settings": 'path = "ours.m"  # your file\nseed = 0\n\ndata = [path]\nprint(data)',
    "heading": "# Homework",
    "answer": f'def double(x):\n    """Twice x."""\n    {BLANK}',
    "check": "result = double(2)",
    "doomed": "size = 1",
}
SECOND = {
    "title": "# A chapter\n\nIt has a typo.\n\nAnd a question.",
    "imports": "import sys",
    "settings": 'path = "ours.m"  # any file\nlabels = None\nseed = 1\n\ndata = [path, labels]',
    "heading": "# Homework",
    "answer": f'def double(x):\n    """Twice the number x."""\n    {BLANK}',
    "check": "result = double(2)",
    "fresh": "fresh = labels",
}
SOLVED = {"answer": FIRST["answer"].replace(BLANK, "return 2 * x")}


def write(path, sources):
    """A notebook with these sources by id. A heading makes a cell markdown, and None deletes it."""
    v4 = nbformat.v4
    cells = [
        (v4.new_markdown_cell if text.startswith("# ") else v4.new_code_cell)(text, id=name)
        for name, text in sources.items()
        if text is not None
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=cells), path)


def sources(path):
    nbformat.validate(json.loads(path.read_bytes()))
    return {cell.id: cell.source for cell in read(path).cells}


def run_all(path):
    names = {}
    for cell in read(path).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


def replaced(sources, name, **cells):
    """The sources, with these cells in place of the named one."""
    parts = [cells if key == name else {key: text} for key, text in sources.items()]
    return {key: text for part in parts for key, text in part.items()}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    course = tmp_path / "course"
    monkeypatch.setattr(workspace, "COURSE", course)

    def publish(chapter, text):
        write(course / CHAPTER, chapter)
        for file in (course / "docs/page.md", course / "data/table.csv"):
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)

    return publish


@pytest.fixture
def folder(tmp_path, publish):
    """A working folder of the first edition, with the second installed."""
    publish(FIRST, "first")
    cli.main(["copy", str(tmp_path / "我的")])
    publish(SECOND, "second")
    return tmp_path / "我的"


def update(folder, mine=None):
    if mine:
        write(folder / CHAPTER, mine)
    cli.main(["update", str(folder)])
    after = snapshot(folder)
    cli.main(["update", str(folder)])
    assert snapshot(folder) == after
    return folder / CHAPTER


def test_the_package_knows_the_released_cells():
    known = {original.file: original.cells for original in first_edition() if original.cells}
    assert known == {
        f"notebooks/{path.name}": Original.of(path, path.read_bytes()).cells
        for path in RELEASED.glob("*.ipynb")
    }


def test_a_folder_of_the_first_release_keeps_its_answers_and_its_path(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "notebooks")
    for path in tmp_path.glob("notebooks/*"):
        notebook = read(path)
        for cell in notebook.cells:
            cell.source = re.sub(f"{BLANK}$", f"return 'answer {cell.id}'", cell.source)
            cell.source = cell.source.replace('path = "../data/stand_in.m"', 'path = "my 表.xlsx"')
        nbformat.write(notebook, path)
    before = snapshot(tmp_path)
    update(tmp_path)
    for path, content in before.items():
        text = "\n".join(sources(path).values())
        for answer in re.findall(r"return 'answer \w+'", content.decode()):
            assert text.count(answer) == 1
        assert content in [file.read_bytes() for file in tmp_path.rglob(path.name)]
    for path in NOTEBOOKS:
        mine = sources(tmp_path / "notebooks" / path.name)
        for name, source in sources(path).items():
            undone = re.sub(r"return 'answer [\w-]+'", BLANK, mine[name])
            assert undone.replace("my 表.xlsx", "../data/stand_in.m") == source
    lab = "\n".join(sources(tmp_path / "notebooks/08_design_lab.ipynb").values())
    assert re.findall(r'^path = "(.*?)"', lab, re.MULTILINE) == ["my 表.xlsx"]


def test_copy_tells_that_the_folder_is_behind_and_changes_nothing(folder, capsys):
    before = snapshot(folder)
    cli.main(["copy", str(folder)])
    assert "nncourse update" in capsys.readouterr().err and snapshot(folder) == before
    update(folder, FIRST | SOLVED)
    (folder / "docs/page.md").write_text("my notes")
    cli.main(["copy", str(folder)])
    assert "nncourse update" not in capsys.readouterr().err


def test_files_that_were_only_run_or_read_become_the_new_edition(folder):
    notebook = read(folder / CHAPTER)
    notebook.cells[1].execution_count = 7
    notebook.cells.append(nbformat.v4.new_code_cell())
    nbformat.write(notebook, folder / CHAPTER)
    update(folder)
    for file, content in workspace.course_contents().items():
        assert (folder / file).read_bytes() == content


def test_answers_settings_notes_and_added_cells_are_carried_over(folder):
    mine = replaced(FIRST, "heading", heading="# Homework", helper="TWO = 2")
    mine["title"] += "\n\nMy answer."
    mine["settings"] = mine["settings"].replace('"ours.m"', '"mine.csv"')
    mine["answer"] = mine["answer"].replace(BLANK, "return TWO * x")
    expected = replaced(SECOND, "heading", heading="# Homework", helper="TWO = 2")
    expected["title"] += "\n\nMy answer."
    expected["settings"] = expected["settings"].replace('"ours.m"', '"mine.csv"')
    expected["answer"] = expected["answer"].replace(BLANK, "return TWO * x")
    assert list(sources(update(folder, mine)).items()) == list(expected.items())


MINE = FIRST | SOLVED | {"settings": FIRST["settings"].replace("ours.m", "mine.csv")}
TOP, REST = MINE["settings"].split("\n", 1)
HABITS = {
    "split, id on top": replaced(MINE, "settings", settings=TOP, piece=REST),
    "split, id below": replaced(MINE, "settings", piece=TOP, settings=REST),
    "split, no id": replaced(MINE, "settings", one=TOP, two=REST),
    "merged, id of first": MINE
    | {"imports": f"{MINE['imports']}\n\n{TOP}\n{REST}", "settings": None},
    "merged, id of last": MINE | {"answer": None, "check": f"{MINE['answer']}\n\n{MINE['check']}"},
    "deleted": MINE | {"imports": None, "check": None, "title": None},
    "all ids lost": {f"other-{name}": text for name, text in MINE.items()},
    "retyped": replaced(MINE, "answer", other="def double(x):\n    return x + x"),
    "answer below": replaced(MINE, "answer", answer=FIRST["answer"], copy=MINE["answer"]),
    "dropped import": MINE | {"answer": MINE["answer"].replace("2 * x", "math.prod([2, x])")},
    "list of paths": MINE | {"settings": f'path = (\n    "mine.csv"\n)\n{REST}'},
}


@pytest.mark.parametrize("habit", HABITS)
def test_the_updated_chapter_runs_with_the_students_work(habit, folder):
    names = run_all(update(folder, HABITS[habit]))
    assert (names["data"], names["seed"], names["result"]) == (["mine.csv", None], 1, 4)
    assert "fresh" in names and "size" not in names


def test_a_setting_follows_its_cell_to_a_new_id(folder, publish):
    publish(replaced(SECOND, "settings", renamed=SECOND["settings"]), "second")
    assert run_all(update(folder, MINE))["data"] == ["mine.csv", None]


def test_what_cannot_be_merged_is_kept_and_reported(folder, capsys):
    changes = {"settings": MINE["settings"].replace("[path]", "[path] * 2"), "doomed": "size = 5"}
    path = update(folder, MINE | changes)
    ours_with_my_path = SECOND["settings"].replace("ours.m", "mine.csv")
    assert {*changes.values(), ours_with_my_path} < {*sources(path).values()}
    assert capsys.readouterr().out.count("could not be merged") == 2
    assert run_all(path)["data"] == ["mine.csv"] * 2


def test_renamed_copies_are_updated_but_not_the_students_own_notebook(folder):
    (folder / CHAPTER).unlink()
    write(folder / "notebooks/作业.ipynb", MINE)
    write(folder / "notebooks/own.ipynb", {"imports": FIRST["imports"], "own": "x = 1"})
    own = (folder / "notebooks/own.ipynb").read_bytes()
    assert sources(update(folder)) == SECOND
    assert run_all(folder / "notebooks/作业.ipynb")["data"] == ["mine.csv", None]
    assert (folder / "notebooks/own.ipynb").read_bytes() == own


def test_later_editions_and_a_tab_that_saves_over_the_update(folder, publish):
    update(folder, MINE)
    publish(SECOND | {"fresh": "fresh = 3"}, "third")
    for stale_tab in (None, MINE):
        path = update(folder, stale_tab)
        assert list(sources(path)) == list(SECOND)
        assert [run_all(path)[name] for name in ("fresh", "path", "result")] == [3, "mine.csv", 4]


def test_new_chapters_and_the_chinese_edition_arrive_and_are_updated_in_turn(folder, publish):
    def translated(chapter):
        return chapter | {"title": chapter["title"].replace("A chapter", "一章")}

    later, chinese = "notebooks/09_later.ipynb", "notebooks/zh/01_toy.ipynb"
    write(workspace.COURSE / later, {"title": "# Later", "code": "later = 1"})
    write(workspace.COURSE / chinese, translated(SECOND))
    update(folder, MINE)
    assert run_all(folder / later)["later"] == 1 and sources(folder / chinese) == translated(SECOND)

    solved = {"answer": SECOND["answer"].replace(BLANK, "return x + x")}
    for name in (chinese, "notebooks/zh/作业.ipynb"):
        write(folder / name, translated(SECOND) | solved)
    third = SECOND | {"fresh": "fresh = 3"}
    publish(third, "third")
    write(workspace.COURSE / chinese, translated(third))
    english = sources(update(folder))
    assert english["title"] == third["title"] and "2 * x" in english["answer"]
    for name in (chinese, "notebooks/zh/作业.ipynb"):
        assert sources(folder / name) == translated(third) | solved


def test_changed_data_stay_and_a_changed_page_goes_to_the_backup(folder, capsys):
    for file in ("data/table.csv", "docs/page.md"):
        (folder / file).write_text("mine")
    update(folder)
    assert (folder / "data/table.csv").read_text() == "mine"
    assert (folder / "docs/page.md").read_text() == "second"
    assert [path.read_text() for path in folder.glob("backups/*/docs/page.md")] == ["mine"]
    assert "because you changed it" in capsys.readouterr().out


@pytest.mark.parametrize(
    "content", [b'{"cells": [{"cell_', b"[]", b'{"cells": [1]}', b"\xff\xfe\0"]
)
def test_a_damaged_chapter_is_left_alone_and_stops_nothing_else(content, folder, capsys):
    (folder / CHAPTER).write_bytes(content)
    with pytest.raises(SystemExit, match="could not be updated"):
        cli.main(["update", str(folder)])
    assert (folder / CHAPTER).read_bytes() == content and "damaged" in capsys.readouterr().out
    assert (folder / "docs/page.md").read_text() == "second"


@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("step", range(9))  # three files, each with a backup and a record
def test_an_update_can_be_stopped_at_any_write(fault, step, folder, monkeypatch):
    write(folder / CHAPTER, MINE)
    before, replace, steps = (folder / CHAPTER).read_bytes(), Path.replace, iter(range(99))

    def failing(draft, target):
        if next(steps) == step:
            raise fault
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(SystemExit):
        cli.main(["update", str(folder)])
    assert before in snapshot(folder).values()
    assert run_all(update(folder))["data"] == ["mine.csv", None]
    assert (folder / "docs/page.md").read_text() == "second"


def test_update_finds_the_folder_and_makes_none(folder, tmp_path, monkeypatch):
    for wrong in (tmp_path / "typo", workspace.COURSE):
        with pytest.raises(SystemExit, match="Name"):
            cli.main(["update", str(wrong)])
    assert not (tmp_path / "typo").exists()
    monkeypatch.chdir(folder / "notebooks")
    cli.main(["update"])
    assert sources(folder / CHAPTER) == SECOND


@given(st.lists(st.sampled_from(["keep", "mine", "new", "add", "drop"]), min_size=1, max_size=8))
def test_changes_to_different_lines_all_arrive(fates):
    def version(*done):
        lines = []
        for i, fate in enumerate(fates):
            changed = {"mine": [f"mine{i}"], "new": [f"new{i}"], "add": [f"old{i}", f"more{i}"]}
            lines += changed.get(fate, []) if fate in done else [f"old{i}"]
        return "\n".join(["start", *lines, "end"])

    merged = merge_text(version(), version("mine", "add"), version("new", "drop"))
    assert merged == version("mine", "add", "new", "drop")
