import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml

from nncourse import cli
from nncourse._support.workspace import FIRST_NOTEBOOK
from tests.lab import running
from tools.course import NOTEBOOKS, ROOT


def test_copy_brings_every_notebook_and_data_file(tmp_path):
    cli.main(["copy", str(tmp_path / "我的 course")])
    for original in [*NOTEBOOKS, *(ROOT / "data").iterdir()]:
        copy = tmp_path / "我的 course" / original.relative_to(ROOT)
        assert copy.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("command", ["copy", "export-nbgrader"])
def test_a_second_run_restores_what_is_missing_and_overwrites_nothing(command, tmp_path, capsys):
    cli.main([command, str(tmp_path)])
    edited, deleted, *_ = sorted(tmp_path.rglob("*.ipynb"))
    edited.write_text("my answers")
    deleted.unlink()
    cli.main([command, str(tmp_path)])
    assert edited.read_text() == "my answers" and deleted.exists()
    assert ": 1 new files" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_the_marks_are_saved_though_nobody_reads_the_output(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from nncourse.cli import main; main()"]
    command += ["grade", NOTEBOOKS[1], "--csv", tmp_path / "marks.csv"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert NOTEBOOKS[1].stem in (tmp_path / "marks.csv").read_text("utf-8-sig")


def test_a_file_in_place_of_the_folder_is_a_clear_error(tmp_path):
    (tmp_path / "taken").write_text("notes")
    with pytest.raises(SystemExit, match="cannot write .*taken"):
        cli.main(["copy", str(tmp_path / "taken")])
    assert (tmp_path / "taken").read_text() == "notes"


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ([], "my-course", []),
        (["--port", "9000"], "my-course", ["--port", "9000"]),
        (["work", "--no-browser"], "work", ["--no-browser"]),
        (["--port", "8932", "other"], "other", ["--port", "8932"]),
        (["--no-browser", "other", "--port=1"], "other", ["--no-browser", "--port=1"]),
        (["--ServerApp.port", "1", "-y", "other"], "other", ["--ServerApp.port", "1", "-y"]),
    ],
)
def test_start_passes_options_on(arguments, folder, options, tmp_path, monkeypatch):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "start_lab", lambda *call: calls.append(call))
    cli.main(["start", *arguments])
    assert calls == [(Path.cwd() / folder, options)]
    assert (tmp_path / folder / "notebooks/00_start_here.ipynb").exists()
    assert [path.name for path in tmp_path.iterdir()] == [folder]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one", "two"], "two is a second"),
        (["--no-browsr", "other"], "no option --no-browsr"),
        (["--notebook-dir", "other"], "name the folder itself"),
    ],
)
def test_start_makes_no_folder_for_a_wrong_command(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        cli.main(["start", *arguments])
    assert message in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_start_serves_the_course_whatever_folder_jupyter_is_set_to(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    for name, owner in [("server", "FileContentsManager"), ("lab", "ServerApp")]:
        settings = dict.fromkeys(["root_dir", "preferred_dir"], str(home))
        (home / f"jupyter_{name}_config.json").write_text(json.dumps({owner: settings}))
    with running("nncourse", ["start", tmp_path / "我的 course"], home) as address:
        file = f"/api/contents/{FIRST_NOTEBOOK}?content=0&"
        with build_opener(ProxyHandler({})).open(re.sub(r"/lab\S*\?", file, address)) as reply:
            assert json.load(reply)["path"] == FIRST_NOTEBOOK


def test_version_is_the_projects(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"nncourse {project['version']}\n"


def test_the_conda_environment_lists_the_packages_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    assert conda[0] == "python=3.14" and conda[-2:] == ["pip", {"pip": ["-e ."]}]
    left_to_pip = ("jupyterlab-language-pack", "latex2mathml", "pykdtree", "python-calamine")
    wanted = [name for name in project["dependencies"] if not name.startswith(left_to_pip)]
    assert [name.replace("-base", "") for name in conda[1:-2]] == wanted
    assert all(re.fullmatch(r"[\w-]+>=[\d.]+", name) for name in project["dependencies"])
