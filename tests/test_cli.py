import re
import tomllib
from pathlib import Path

import pytest
import yaml

from nncourse import cli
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
    ],
)
def test_start_passes_options_on(arguments, folder, options, tmp_path, monkeypatch):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "start_lab", lambda *call: calls.append(call))
    cli.main(["start", *arguments])
    assert calls == [(Path.cwd() / folder, options)]
    assert (tmp_path / folder / "notebooks/00_start_here.ipynb").exists()


def test_the_conda_environment_lists_the_packages_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    assert conda[0] == "python=3.14" and conda[-2:] == ["pip", {"pip": ["-e ."]}]
    left_to_pip = ("pykdtree", "python-calamine")
    wanted = [name for name in project["dependencies"] if not name.startswith(left_to_pip)]
    assert [name.replace("-base", "") for name in conda[1:-2]] == wanted
    assert all(re.fullmatch(r"[\w-]+>=[\d.]+", name) for name in project["dependencies"])
