"""The design lab, run as a student runs it: with the settings changed and nothing else."""

import contextlib
import re
from inspect import ismodule

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine, make_blobs

import nncourse as nn
from nncourse import lab
from nncourse.figures import design
from nncourse.figures._kit.picture import Picture
from tests.lab_runs import cells_of, contents, failures, run, words_of
from tests.test_notebooks import is_cut_off
from tools.course import ROOT, read

STAND_IN = ROOT / "data" / "stand_in.m"
LAB = "08_design_lab"


def run_lab(path, folder, until=None, **settings):
    return run(cells_of(LAB, until, path=str(path), **settings), folder)


def write(folder, X, y, name="mine.csv"):
    pd.DataFrame(X).add_prefix("量").assign(类别=y).to_csv(folder / name, index=False)
    return folder / name


def with_a_pair():
    X, y = make_blobs(90, centers=3, random_state=1)
    return np.vstack([X, X[:2] + 0.01]), np.array(["甲类", "乙类", "=$x^$", "丁类"])[[*y, 3, 3]]


DATA = {
    "Chinese labels and a class of two": (with_a_pair, "hold-out", "gates"),
    "many features in mixed units": (lambda: load_wine(return_X_y=True), "multi-edit", "fast"),
    "one feature with conflicts": (
        lambda: ([0, 0, 1, 1, 2, 2, 3, 3, 3, 4], list("aaababbbab")),
        "wilson",
        "hart",
    ),
    "20,000 rows": (
        lambda: make_blobs(20_000, centers=3, cluster_std=1.5, random_state=1),
        "wilson",
        "hart",
    ),
}
EDIT = {
    "wilson": nn.wilson_edit,
    "hold-out": nn.holdout_edit,
    "multi-edit": lambda X, y, k: nn.multi_edit(X, y),
}
CONDENSE = {
    "hart": lambda X, y: nn.hart_condense(X, y, random_state=0),
    "gates": lambda X, y: nn.gates_reduce(X, y, random_state=0),
    "fast": nn.fast_condense,
}


@pytest.mark.chapters
@pytest.mark.parametrize(("make", "editing", "condensing"), DATA.values(), ids=DATA)
def test_the_lab_runs_on(make, editing, condensing, tmp_path, capsys):
    path = write(tmp_path, *make())
    given = path.read_bytes()
    names, values = run_lab(path, tmp_path, editing=editing, condensing=condensing)
    X, Z, y, edited, reference = (names[name] for name in ["X", "Z", "y", "edited", "reference"])
    folder, printed = tmp_path / names["folder"], capsys.readouterr().out
    saved = nn.read_samples(folder / "reference_set.csv")
    assert (saved.X.tolist(), saved.y.tolist()) == (X[reference].tolist(), y[reference].tolist())
    assert set(saved.y) == set(y) and set(reference) <= set(edited) <= set(names["train"])
    assert "the same decisions: True" in printed and path.read_bytes() == given
    assert not [value for value in values if isinstance(value, Picture) and is_cut_off(value)]
    assert ("projection" in names["surface"].alt) == (X.shape[1] > 2)

    # The design, the comparison and the report all follow the settings.
    assert np.array_equal(edited, lab.select(EDIT[editing], Z, y, names["train"], k=names["k"]))
    assert np.array_equal(reference, lab.select(CONDENSE[condensing], Z, y, edited))
    table, error = names["table"], names["wrong"][names["held_out"]].mean()
    ours = table.loc[table.attrs["design"]]
    assert (ours.error, ours.stored) == (error, len(reference))
    assert ours.name.lower() == f"{editing} + {condensing}"
    assert f"design errs on {error:.1%} with {len(reference):,} " in names["comparison"].alt
    assert table.error["1-NN"] == table.error["1-NN, cluster tree"]
    report = words_of(folder / "report.docx")
    assert f"The design is the row “{ours.name}”" in report

    places = [
        printed,
        report,
        *(names[name].alt for name in ["optimism", "confusion", "comparison"]),
    ]
    assert ["never tested: '丁类'" in text for text in places] == [make is with_a_pair] * 5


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
    folder = tmp_path_factory.mktemp("lab")
    return run_lab(STAND_IN, folder)[0], folder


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


def test_the_report_and_the_summary_hold_the_labs_numbers(stand_in):
    names, folder = stand_in
    summary = pd.read_csv(folder / names["folder"] / "summary.csv", index_col=0).value
    counts = summary[["k", "edited", "reference", "wrong_of_all", "wrong_of_held_out"]]
    assert counts.astype(int).tolist() == [11, 517, 41, 58, 23]
    assert float(summary.p_value) == names["p_value"]
    report = words_of(folder / names["folder"] / "report.docx")
    for fact in ["k = 11", "517 of 560", "58 of 800", "23 of 240", f"{names['p_value']:.2g}"]:
        assert fact in report
    assert "Figure 7." in report and "Analysis\n\nConclusions\n\n" in report


def test_a_second_run_writes_nothing_and_spares_edits(stand_in, tmp_path):
    first = contents(stand_in[1])
    again = run_lab(STAND_IN, tmp_path)[0]
    assert again["folder"] == stand_in[0]["folder"] and contents(tmp_path) == first
    (tmp_path / again["files"][0]).write_text("mine")
    saving = [cell for cell in cells_of(LAB) if "lab.save_design" in cell]
    run(saving * 2, tmp_path, again)
    assert contents(tmp_path) == first | {
        "report.docx": b"mine",
        "report-2.docx": first["report.docx"],
    }


@pytest.mark.parametrize("fault", ["empty cell", "no such method", "typing error", "one cell run"])
def test_after_a_failed_read_no_later_cell_shows_or_saves_anything(fault, stand_in, tmp_path):
    path = write(tmp_path, [[1, 2], [3, None], [5, 6], [7, 9]], list("aabb"))
    cells = cells_of(LAB, path=str(path), editing="?" if fault == "no such method" else "wilson")
    if fault == "typing error":
        cells[1] = r'path = "C:\Users\me.csv"'
    elif fault == "one cell run":
        cells[0] = "pass"
    names = stand_in[0] | {"my_notes": 1}
    went_on = set(cells[1:]) - set(failures(cells, tmp_path, names))
    assert not [cell for cell in went_on if not re.match("def |nn.check|nn.progress|from ", cell)]
    assert not contents(tmp_path) and "my_notes" in names


def test_the_lab_forgets_all_its_variables(stand_in):
    names = dict(stand_in[0])
    lab.forget(names)
    left = {name for name, value in names.items() if not (callable(value) or ismodule(value))}
    assert left == {"__name__", "__builtins__", "saved_folder", "new_samples"}


def test_a_test_file_is_held_out_whole_and_matched_by_name(tmp_path):
    X, y = make_blobs(80, centers=3, random_state=1)
    test = pd.read_csv(write(tmp_path, X[50:], y[50:], "test.csv"))
    test[["量1", "量0", "类别"]].to_csv(tmp_path / "test.csv", index=False)
    settings = {"test_path": "test.csv", "feature_names": ["length", "mass"]}
    names, _ = run_lab(write(tmp_path, X[:50], y[:50]), tmp_path, **settings)
    assert np.allclose(names["X"], X) and names["held_out"].tolist() == list(range(50, 80))
    assert np.allclose(names["unit"], X[:50].std(axis=0))
    assert names["view"].plane.names == ["length", "mass"]
    report = words_of(tmp_path / names["files"][0])
    assert "the 30 from test.csv" in report and "length" in report
    found = lab.classify(tmp_path / names["folder"], tmp_path / "test.csv")  # under the old names
    assert found.columns.tolist() == ["length", "mass", "class"]
    assert found["class"].tolist() == names["decisions"][50:].tolist()


@pytest.mark.parametrize("form", ["a file for each class", "labels in a second file"])
def test_data_in_several_files(form, tmp_path):
    X = make_blobs(20, random_state=1)[0].round(2)
    for name, rows in {"boys": X[:8], "girls": X[8:], "all": X}.items():
        np.savetxt(tmp_path / f"{name}.txt", rows, "%.2f")
    (tmp_path / "labels.txt").write_text("boys\n" * 8 + "girls\n" * 12)
    is_list = form == "a file for each class"
    cells = cells_of(LAB, "lab.gather", path=["boys.txt", "girls.txt"] if is_list else "all.txt")
    call = "read_samples(path)" if is_list else 'read_samples(path, labels="labels.txt")'
    names, _ = run([cell.replace("read_samples(path)", call) for cell in cells], tmp_path)
    assert np.array_equal(names["X"], X) and names["y"].tolist() == ["boys"] * 8 + ["girls"] * 12
    assert lab.results_folder(names["given"].source).name.startswith("boys" if is_list else "all")


def test_new_samples_are_classified_in_a_fresh_kernel(stand_in, capsys):
    names, folder = stand_in
    (folder / "new.csv").write_text("column 2,column 1\n1300,2.5\n300,6.5\n")
    for new in ["new.csv", [[2.5, 1300], [6.5, 300]]]:
        cells = cells_of(LAB, saved_folder=str(names["folder"]), new_samples=new)
        run([cell for cell in cells if "new_samples" in cell], folder)
        lines = capsys.readouterr().out.splitlines()
        assert [line.split()[1:] for line in lines[1:]] == [
            ["2.5", "1300.0", "2"],
            ["6.5", "300.0", "1"],
        ]
    with contextlib.chdir(folder), pytest.raises(ValueError, match=names["folder"].name):
        lab.classify("results/...", [[1, 2]])


def test_supplying_x_and_y_as_the_text_shows(tmp_path):
    text = "".join(cell.source for cell in read(ROOT / "notebooks" / f"{LAB}.ipynb").cells)
    lines = re.search("### Supplying X and y yourself.*?```python(.*?)```", text, re.S)[1]
    mine = pd.DataFrame({"kind": list("aabb"), "weight": [5, 6, 7, 8], "length": [1, 2, 3, 4]})
    mine.to_csv(tmp_path / "my_file.csv")
    cells = cells_of(LAB, "lab.gather")
    names, _ = run(
        [cell.replace("given = nn.read_samples(path)", lines) for cell in cells], tmp_path
    )
    assert names["X"].tolist() == [[1, 5], [2, 6], [3, 7], [4, 8]]
    assert names["y"].tolist() == list("aabb")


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
