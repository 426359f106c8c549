"""The command in Chinese, and how it knows when to speak it."""

import argparse
import inspect
import io
import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

import nncourse as nn
from nncourse import cli
from nncourse._support.launch import LANGUAGE_SETTING
from nncourse._support.workspace import LANGUAGE_RECORD
from nncourse.homework.cells import fill_solutions
from tools import messages
from tools.course import CHINESE_NOTEBOOKS, NOTEBOOKS, read


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    nn.set_language("en")


@pytest.fixture
def run(capsys):
    def what_it_says(line):
        cli.main(line.split())
        return "".join(capsys.readouterr())

    return what_it_says


def test_start_remembers_the_language_and_changes_no_setting_of_the_users(tmp_path, monkeypatch):
    settings = tmp_path / "settings"
    theirs = {LANGUAGE_SETTING: '{"locale": "en"}', "a/theme.jupyterlab-settings": '{"dark": 1}'}
    for name, text in theirs.items():
        (settings / name).parent.mkdir(parents=True)
        (settings / name).write_text(text)
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(settings))

    def start(*arguments):
        options = []
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(LabApp, "launch_instance", options.extend)
        cli.main(["start", *arguments])
        return dict(option.removeprefix("--LabApp.").split("=") for option in options)

    chinese = start("--lang", "zh")
    assert chinese["default_url"] == "/lab/tree/notebooks/zh/00_start_here.ipynb"
    own = Path(chinese["user_settings_dir"])
    assert [json.loads((own / n).read_text()) for n in theirs] == [{"locale": "zh_CN"}, {"dark": 1}]
    assert start() == chinese
    english = start("my-course", "--lang=en")
    assert english["default_url"] == "/lab/tree/notebooks/00_start_here.ipynb"
    assert "user_settings_dir" not in english and start() == english
    assert {name: (settings / name).read_text() for name in theirs} == theirs


def test_commands_speak_the_language_of_the_folder(run, monkeypatch):
    assert "新增" in run("copy work --lang zh")
    assert "已是最新版" in run("update work")
    assert "is up to date" in run("update work --lang en")
    assert "new files" in run("copy other")
    monkeypatch.chdir("work/notebooks")
    assert "已是最新版" in run("update")
    assert "is up to date" in run("update ../../other")
    assert "试卷在" in run("exam ../../exam --papers 1 --topics vote")
    Path("..", LANGUAGE_RECORD).write_bytes(b"\xff")
    assert "is up to date" in run("update")


def test_grade_reports_in_chinese(run):
    run("copy work --lang zh")
    notebook = read(NOTEBOOKS[0])
    fill_solutions(notebook, "{} + 1")
    nbformat.write(notebook, "work/mine.ipynb")
    said = run("grade work/mine.ipynb --csv marks.csv")
    assert "第 0 章共 1 题，答对 0 题。\n  nearest_distance：错误" in said
    header, row = Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert header.startswith('"文件","章"') and row.endswith('"错误"')


def test_both_editions_are_exported_side_by_side_with_working_links(run):
    run("export-nbgrader class")
    run("export-nbgrader class --lang zh")
    assert len(list(Path().glob("class/source/*_zh/*.ipynb"))) == len(CHINESE_NOTEBOOKS)
    exported = list(Path().glob("class/source/*/*.ipynb"))
    assert len(exported) == len(NOTEBOOKS) + len(CHINESE_NOTEBOOKS)
    for path in exported:
        text = "\n".join(cell.source for cell in read(path).cells)
        assert ('set_language("zh")' in text) >= path.parent.name.endswith("_zh")
        assert "../data/" not in text
        links = re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", text)
        assert [link for link in links if not (path.parent / link).exists()] == [], path


@pytest.mark.parametrize(("encoding", "usage"), [("gbk", "用法"), ("cp1252", r"\u7528\u6cd5")])
def test_help_prints_on_any_console(encoding, usage, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    with pytest.raises(SystemExit, match="0"):
        cli.main(["start", "--help", "--lang", "zh"])
    assert console.buffer.getvalue().decode(encoding).startswith(usage)


def test_gbk_has_every_character_of_the_commands_messages():
    files = ("cli.py", "launch.py", "editions/report.py", "marks.py", "grading.py")
    catalog = messages.read_catalog()
    texts = [m.string for m in catalog if any(file.endswith(files) for file, _ in m.locations)]
    assert texts and [t for t in texts if t.encode("gbk", "replace").decode("gbk") != t] == []


def test_a_wrong_command_is_refused_in_chinese(capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--lang", "zh", "exam", "folder", "--papers", "many"])
    assert "错误：参数 --papers：'many' 不是有效的 int 值" in capsys.readouterr().err
    source = inspect.getsource(argparse).replace("\\n", "\n")
    assert [text for text in cli.ARGPARSE_TEXTS if text not in source] == []
