"""The design lab, run as a student runs it: with the path changed and nothing else."""

import contextlib
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine, make_blobs

import nncourse as nn
from nncourse import lab
from nncourse.figures import design
from nncourse.figures._kit.picture import Picture
from tests.test_notebooks import is_cut_off
from tools.course import ROOT, read, run_cells

STAND_IN = ROOT / "data" / "stand_in.m"


def run_lab(path, scratch, until=None):
    """The notebook's variables, and its cells' values. It stops after the cell that has `until`."""
    notebook = read(ROOT / "notebooks" / "08_design_lab.ipynb")
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells[1].source = cells[1].source.replace("../data/stand_in.m", path.as_posix())
    if until:
        cells = cells[: 1 + next(n for n, cell in enumerate(cells) if until in cell.source)]
    notebook.cells = [*cells, type(cells[0])(cells[0], source="globals()")]
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", "Glyph")  # on a system without a Chinese font
        *values, names = run_cells(notebook, scratch)
    return names, values


def write(folder, X, y):
    pd.DataFrame(X).add_prefix("量").assign(类别=y).to_csv(folder / "mine.csv", index=False)
    return folder / "mine.csv"


def with_a_pair():
    X, y = make_blobs(90, centers=3, random_state=1)
    return np.vstack([X, X[:2] + 0.01]), np.array(["甲类", "乙类", "=$x^$", "丁类"])[[*y, 3, 3]]


DATA = {
    "Chinese labels and a class of two": with_a_pair,
    "many features in mixed units": lambda: load_wine(return_X_y=True),
    "one feature with conflicts": lambda: ([0, 0, 1, 1, 2, 2, 3, 3, 3, 4], list("aaababbbab")),
    "20,000 rows": lambda: make_blobs(20_000, centers=3, cluster_std=1.5, random_state=1),
}


@pytest.mark.parametrize("make", DATA.values(), ids=DATA)
def test_the_lab_runs_on(make, tmp_path, capsys):
    path = write(tmp_path, *make())
    given = path.read_bytes()
    names, values = run_lab(path, tmp_path)
    X, y, reference = names["X"], names["y"], names["reference"]
    saved = nn.read_samples(tmp_path / "notebooks" / names["set_file"])
    assert (saved.X.tolist(), saved.y.tolist()) == (X[reference].tolist(), y[reference].tolist())
    assert set(saved.y) == set(y) and set(reference) <= set(names["edited"]) <= set(names["train"])
    assert "the same decisions: True" in capsys.readouterr().out and path.read_bytes() == given
    errors = names["table"].error
    assert errors["Wilson + Hart"] == names["wrong"][names["held_out"]].mean()
    assert errors["1-NN"] == errors["1-NN, cluster tree"]
    assert not [value for value in values if isinstance(value, Picture) and is_cut_off(value)]
    assert ("projection" in names["surface"].alt) == (X.shape[1] > 2)


def test_held_out_rows_have_no_say_in_the_design(tmp_path):
    X, y = load_wine(return_X_y=True)
    spoiled = X.copy()
    spoiled[lab.split(y)[1], :6] *= 50
    first, second = (
        run_lab(write(tmp_path, samples, y), tmp_path / str(n), until="reference = ")[0]
        for n, samples in enumerate([X, spoiled])
    )
    for name in ["unit", "k", "edited", "reference"]:
        assert np.array_equal(first[name], second[name]), name


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lab")
    return run_lab(STAND_IN, scratch)[0], scratch / "notebooks"


def test_what_the_text_says_of_the_stand_in(stand_in):
    names, _ = stand_in
    Z, y, train, table = (names[name] for name in ["Z", "y", "train", "table"])
    wrong, plain, held_out = names["wrong"], names["plain_wrong"], names["held_out"]
    assert names["unscaled"].min() > 2 * names["errors"].min()
    kept = [len(nn.wilson_edit(Z[train], y[train], k)) for k in (1, 3, 7, names["k"], 15)]
    assert kept[0] < min(kept[1:])
    assert plain.mean() < wrong.mean() < 0.08 and plain[held_out].mean() > wrong[held_out].mean()
    assert names["low"] < 0.1 and names["a"] < names["b"] and 0.05 < names["p_value"] < 0.08
    assert (
        table.error.idxmax() == "1 center per class" and table.error["Hart"] >= table.error["1-NN"]
    )
    assert table.stored["Hart"] > 3 * table.stored["Wilson + Hart"]
    good = table.loc["k-NN":].drop("Hart")
    assert good.low.max() < good.error.min() and good.stored.max() > 10 * good.stored.min()


def test_a_second_run_writes_nothing_and_spares_edits(stand_in, tmp_path):
    def contents(folder):
        return {file.name: file.read_bytes() for file in folder.glob("results/*/*")}

    names, folder = stand_in
    first = contents(folder)
    again = run_lab(STAND_IN, tmp_path)[0]
    assert again["folder"] == names["folder"] and contents(tmp_path / "notebooks") == first
    cells = read(ROOT / "notebooks" / "08_design_lab.ipynb").cells
    saving = next(cell.source for cell in cells if "lab.results_folder" in cell.source)
    with contextlib.chdir(tmp_path / "notebooks"):
        again["unit_file"].write_text("mine")
        exec(saving, again)
        exec(saving, again)
        assert contents(Path()) == first | {"units.csv": b"mine", "units-2.csv": first["units.csv"]}


def test_a_method_that_does_not_suit_is_left_out_with_a_message(monkeypatch, capsys):
    monkeypatch.setattr(lab.comparison, "TREE_BUDGET", 100)
    X, y = load_wine(return_X_y=True)
    table = lab.compare(X, y, *lab.split(y), k=3)
    assert "1-NN, cluster tree" not in table.index and len(table) == 13
    assert "cluster tree is left out" in capsys.readouterr().out


def test_the_stand_in_follows_its_recipe():
    names = {"np": np}
    exec(
        re.search("```python(.*?)```", (ROOT / "data/README.md").read_text("utf-8"), re.S)[1], names
    )
    assert np.allclose(nn.read_samples(STAND_IN).X, names["X"])


def test_a_projection_shows_the_true_decisions_in_its_plane():
    X, y = load_wine(return_X_y=True)
    Z, rows = X / X.std(axis=0), np.arange(0, len(X), 2)
    view = design.View(Z, y, rows, X.std(axis=0), [])
    on_the_page = design.PCA(2).fit(Z[rows]).inverse_transform(view.plane.grid[::37])
    truth = nn.KNNClassifier().fit(Z[rows], y[rows]).predict(on_the_page)
    assert np.array_equal(view.surface(rows)[::37], truth)


@pytest.mark.parametrize(
    ("y", "message"), [(None, "needs classes"), ([1] * 9, "two classes"), ([1, 1, 2], "no sample")]
)
def test_data_that_cannot_be_split(y, message):
    with pytest.raises(ValueError, match=message):
        lab.split(y)
