import csv
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from nncourse import cli
from nncourse.homework import grading
from nncourse.homework.cells import fill_solutions, homework_cells
from nncourse.homework.exercise import catalog
from nncourse.homework.export import as_assignment
from tools.course import NOTEBOOKS, ROOT, read

IMPORTS = "import numpy as np\nimport nncourse as nn"
CHECK = "nn.check(nearest_distance)"
DISTANCES = "np.linalg.norm(X - x, axis=1)"


def answer(body):
    return f"def nearest_distance(x, X):\n    {body}"


RIGHT, WRONG = answer(f"return {DISTANCES}.min()"), answer("return 0.0")
SCALED = answer(f"return {DISTANCES}.min() * scale[0]")
HELPER, HELPED = f"def far(x, X):\n    return {DISTANCES}", answer("return far(x, X).min()")
CASES = {
    "helper": ("right", [HELPER, HELPED, CHECK]),
    "helper below the check": ("crashed", [HELPED, CHECK, HELPER]),
    "import": ("right", ["from math import *", answer("return min(dist(x, r) for r in X)"), CHECK]),
    "module beside it": ("right", ["from mine import far", HELPED, CHECK]),
    "filled list": ("right", ["scale = []", "scale.append(1)", SCALED, CHECK, "scale[0] = 2"]),
    "set by a call": ("right", ["def go():\n    global scale\n    scale = [1]", "go()", SCALED]),
    "spoiled": ("wrong", ["scale = [1]", "def go():\n    scale[0] = 2", "go()", SCALED, CHECK]),
    "magics": ("right", ["%pip list\n!echo hi", f"%%time\n{RIGHT}", CHECK]),
    "other cells fail": ("right", ["1 / 0", "if", "while True: pass", "input()", RIGHT, CHECK]),
    "checked again": ("right", [WRONG, CHECK, RIGHT, CHECK]),
    "changed after the check": ("wrong", [WRONG, CHECK, RIGHT]),
    "forged check": ("wrong", ["nn.check = lambda f: True", WRONG, CHECK]),
    "syntax error": ("crashed", [answer("return ("), CHECK]),
    "deleted": ("not started", [CHECK]),
    "litter": ("right", ["scale = [1]; open('litter', 'w').write(str(scale))", SCALED, CHECK]),
}


def write(path, sources):
    cells = [nbformat.v4.new_code_cell(source) for source in [IMPORTS, *sources]]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def marks(folder, *paths):
    cli.main(["grade", *map(str, paths or [folder]), "--csv", str(folder / "marks.csv")])
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_verdicts_are_those_of_run_all(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(f"import numpy as np\n{HELPER}")
    for name, (_, sources) in CASES.items():
        write(tmp_path / f"{name}.ipynb", sources)
    found = {Path(row["file"]).stem: row["nearest_distance"] for row in marks(tmp_path)}
    assert found == {name: status for name, (status, _) in CASES.items()}
    assert not (tmp_path / "litter").exists()


def test_a_students_progress_over_the_whole_course(tmp_path, capsys):
    cli.main(["copy", str(tmp_path)])
    for path in NOTEBOOKS:
        notebook = read(path)
        if not path.name.startswith("03"):
            fill_solutions(notebook)
        nbformat.write(notebook, tmp_path / "notebooks" / path.name)
    shutil.copytree(
        ROOT / "notebooks", tmp_path / "notebooks/zh", dirs_exist_ok=True, ignore=lambda *_: ["zh"]
    )
    for hidden in ("backups", "notebooks/.ipynb_checkpoints"):
        (tmp_path / hidden).mkdir()
        write(tmp_path / hidden / "old.ipynb", [WRONG])
    cli.main(["grade", str(tmp_path)])
    solved, said = sum(e.chapter != 3 for e in catalog().values()), capsys.readouterr().out
    assert f"{solved} of {len(catalog())} right in the whole course" in said
    assert "old.ipynb" not in said


def test_released_and_nbgrader_copies_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = read(ROOT / "tests/files/released/1/03_knn.ipynb")
    n_old = len(list(homework_cells(old)))
    fill_solutions(old)
    nbformat.write(old, "=1+1 张三.txt")
    nbformat.write(as_assignment(read(ROOT / "notebooks/03_knn.ipynb")), "李四.ipynb")
    first, second = marks(tmp_path, "=1+1 张三.txt", "*.ipynb")
    assert (first["file"], first["chapter"], first["right"]) == ("'=1+1 张三.txt", "3", str(n_old))
    assert first["exercises"] == second["exercises"]  # an older edition has no lower full mark
    assert (second["file"], second["right"]) == ("李四.ipynb", second["exercises"])


@pytest.mark.parametrize("fault", ["import os; os._exit(0)", "sum(range(10**18))"])
def test_an_answer_that_dies_or_hangs_costs_no_other(fault, tmp_path, monkeypatch):
    monkeypatch.setattr(grading, "SECONDS", 3)
    first, *others = (exercise for exercise in catalog().values() if exercise.chapter == 3)
    sources = [f"def {first.name}(*arguments):\n    {fault}", *(e.source for e in others)]
    write(tmp_path / "a.ipynb", sources)
    (row,) = marks(tmp_path)
    assert (row[first.name], row["right"]) == ("crashed", str(len(others)))


def test_a_file_without_homework_gets_a_reason_and_no_mark(tmp_path):
    (tmp_path / "a.ipynb").write_text('{"cells": [')
    write(tmp_path / "b.ipynb", ["x = 1"])
    write(tmp_path / "c, with no extension", [RIGHT])
    (tmp_path / "d.zip").write_bytes(b"PK")
    (tmp_path / "e.json").write_text('{"name": "no notebook"}')
    damaged, empty, good, packed = marks(tmp_path)
    assert "Unpack" in packed["problem"]
    assert "damaged" in damaged["problem"] and "none of" in empty["problem"]
    assert (damaged["right"], empty["right"], good["right"]) == ("", "", "1")


def test_grade_replaces_no_file_and_names_a_missing_one(tmp_path, capsys):
    write(tmp_path / "a.ipynb", [RIGHT])
    (tmp_path / "marks.csv").write_text("my remarks")
    cli.main(["grade", str(tmp_path), "--csv", str(tmp_path / "marks.csv")])
    assert (tmp_path / "marks.csv").read_text() == "my remarks"
    assert "marks-2.csv" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="no file or folder called .*typo"):
        cli.main(["grade", str(tmp_path / "typo")])


def test_a_grading_process_needs_no_slow_library():
    """On Windows, each graded file loads its exercises anew."""
    code = (
        "import sys; from nncourse.homework import exercise, grading_process;"
        "[e.all_cases() for e in exercise.catalog().values()];"
        "print(*sys.modules.keys() & {'sklearn', 'scipy', 'matplotlib', 'pandas'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
