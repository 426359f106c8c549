"""The clustering lab, run as a student runs it: with other points and no other change."""

import itertools
import re
from inspect import ismodule

import docx
import numpy as np
import pandas as pd
import pytest

import nncourse as nn
from nncourse import lab
from nncourse.figures import experiment
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Slider
from nncourse.homework.exercises.chapter9 import merge_numbers
from nncourse.lab.experiment import READINGS
from tests.lab_runs import cells_of, contents, failures, run, words_of
from tests.test_notebooks import is_cut_off

LAB = "09_clustering_lab"


def typed(n, d, seed=0):
    """Whole numbers in three groups, with ties and perhaps repeats."""
    rng = np.random.default_rng(seed)
    return (rng.integers(0, 40, (3, d))[np.arange(n) % 3] + rng.integers(0, 9, (n, d))).tolist()


def numbers(listed):
    return [int(number) for number in listed.split(", ")]


def losses_by_hand(points):
    """L by the numbers of the points, without the repeats."""
    first = {n: np.array(p) for n, p in enumerate(points, 1) if p not in points[: n - 1]}
    squared = {(i, j): sum((first[i] - first[j]) ** 2) for i in first for j in first}
    rank = {(i, j): sum(squared[w, j] < squared[i, j] for w in first) for i, j in squared}
    return {(i, j): rank[i, j] + rank[j, i] - 2 for i, j in rank if i != j}


@pytest.mark.parametrize(("n", "d"), [(3, 2), (10, 1), (10, 2), (17, 3), (25, 1), (40, 2)])
def test_every_table_agrees_with_a_calculation_by_hand(n, d):
    points = typed(n, d, seed=n)
    found, L = lab.Experiment(lab.read_points(points)), losses_by_hand(points)
    assert all(found.L.loc[pair] == loss for pair, loss in L.items())
    least = {i: min(L[pair] for pair in L if pair[0] == i) for i, _ in L}
    chosen = {(*sorted(pair), L[pair]) for pair in L if L[pair] == least[pair[0]]}
    assert set(found.links().itertuples(index=False)) == chosen

    def losses(p, q):
        return [L[pair] for pair in itertools.product(p, q) if pair in L]

    def a(p, within):
        over_links = [loss for i, _, loss in chosen if i in p]
        return max(over_links if within == "links" else losses(p, p))

    for within in READINGS:
        clusters = [numbers(p) for p in found.initial_clusters().points]
        assert found.initial_clusters()[f"a ({within})"].tolist() == [
            a(p, within) for p in clusters
        ]
        for *listed, test in found.merges(within).to_numpy():
            p, q, pair = map(numbers, listed)
            gamma, a_p, a_q = min(losses(p, q)), a(p, within), a(q, within)
            assert test == f"γ = {gamma} ≤ max({a_p}, {a_q})"
            assert L[*pair] == gamma <= max(a_p, a_q)
            clusters = sorted([c for c in clusters if c not in (p, q)] + [sorted(p + q)])
        final = found.clusters(within)
        assert [numbers(p) for p in final.points] == clusters
        for number, p in enumerate(clusters, 1):
            assert (found.results().loc[p, within] == number).all()
            if outward := losses(p, set(least) - set(p)):
                assert final.a[number] == a(p, within) < min(outward) == final["least γ"][number]
    assert (found.results().groupby("links").pairs.nunique() == 1).all()


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    return *run(cells_of(LAB), folder), folder


@pytest.mark.chapters
def test_what_the_text_says_of_the_example(example):
    names, values, _ = example
    found, M, L = names["run"], names["M"], names["L"]
    groups, results = [1] * 6 + [2] * 5 + [3] * 5, found.results()
    assert results.pairs.tolist() == results.default.tolist() == groups
    assert results["step 4"].groupby(groups).nunique().tolist() == [2, 2, 2]
    assert M.loc[5, 1] == M.loc[5, 2] == 1 and M.index[M[5] == 1].tolist() == [2]
    assert (L.loc[2, 5], L.loc[1, 5], L.loc[1, 2]) == (0, 1, 4)
    by_links = found.clusters("links").to_numpy().tolist()
    assert len(by_links) == 5 and by_links[2:4] == [["7, 8", 0, 2], ["9, 10, 11", 1, 2]]
    assert merge_numbers(L.to_numpy(), [1, 2, 5], [3, 4, 6]) == (2, 4)
    assert names["loneliest"] == 14 and L.loc[14].min() == 3
    without = lab.Experiment(lab.read_points(names["points"][:13] + names["points"][14:]))
    assert without.results().links.loc[12:].nunique() == 2
    with_far = lab.Experiment(lab.read_points([*names["points"], (500, 500)]))
    assert with_far.results()[list(READINGS)].max().tolist() == [1, 1]


@pytest.mark.chapters
def test_a_failed_read_leaves_nothing_to_show_or_save(example, tmp_path):
    cells, names = cells_of(LAB, points=[(1, 2), (3,), (4, 5)]), dict(example[0])
    went_on = set(cells[1:]) - set(failures(["pass", *cells[1:]], tmp_path, names))
    assert not [cell for cell in went_on if not re.match("def |nn.check|nn.progress", cell)]
    assert not contents(tmp_path)
    lab.forget(names := dict(example[0]))
    left = {name for name, value in names.items() if not (callable(value) or ismodule(value))}
    assert left == {"__name__", "__builtins__"}


@pytest.mark.chapters
def test_a_second_run_writes_nothing_and_spares_edits(example):
    names, _, folder = example
    first = contents(folder)
    (folder / names["files"][0]).write_text("mine")
    run([cell for cell in cells_of(LAB) if "lab.save_" in cell] * 2, folder, dict(names))
    assert contents(folder) == first | {
        "report.docx": b"mine",
        "report-2.docx": first["report.docx"],
    }


@pytest.mark.chapters
@pytest.mark.parametrize("points", [[5, 1, 5, 9], "mine.csv"], ids=["a line", "a file of 40"])
def test_the_lab_runs_on(points, tmp_path):
    X = np.random.default_rng(0).normal(size=(40, 3)).round(2)
    pd.DataFrame(X, range(1, 41), list("abc")).to_csv(tmp_path / "mine.csv", index_label="id")
    X = X if points == "mine.csv" else np.c_[points]
    names, values = run(cells_of(LAB, points=points), tmp_path)
    pictures = [value for value in values if isinstance(value, Picture)]
    for slider in (value for value in values if isinstance(value, Slider)):
        pictures.append(slider.picture(**{n: c.values[-1] for n, c in slider.controls.items()}))
    assert len(pictures) == 8 and not any(map(is_cut_off, pictures))
    assert ("projection" in names["dots"].alt) == (X.shape[1] == 3)

    report, L = tmp_path / names["files"][0], names["L"]
    D, rows = pd.read_csv(report.with_name("D.csv"), index_col=0), X[L.index - 1]
    assert D.index.tolist() == L.index.tolist() == [int(column) for column in D.columns]
    assert np.allclose(D, np.linalg.norm(rows[:, None] - rows, axis=2), rtol=1e-12)
    words = words_of(report)
    assert "Figure 5." in words and "Analysis\n\nConclusions\n\n" in words
    assert ("Point 3 repeats point 1" in words) == (len(X) == 4)
    assert " ".join(map(str, [L.index[-1], *L.iloc[-1, :20]])) in words
    assert max(len(table.columns) for table in docx.Document(report).tables) <= 21


def test_forty_points_are_shown_whole_with_their_numbers_apart():
    found = lab.Experiment(lab.read_points(np.random.default_rng(1).normal(size=(40, 2)) ** 3))
    for matrix in (found.D, found.L):
        sheet = experiment.show_matrix(matrix)
        assert sheet.html.count("<td>") == 1600 and max(map(len, sheet.text.splitlines())) < 100
    texts = experiment.show_links(found).figure.axes[0].texts
    assert [text.get_text() for text in texts] == [str(n) for n in range(1, 41)]
    boxes = [text.get_window_extent().padded(-1) for text in texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "Give a list of points"),
        ({(1, 2), (3, 4), (5, 7)}, "Give a list of points"),
        ([(1, 2), (3, 4, 5), (6, 7)], r"Point 2 is \[3, 4, 5\], but point 1"),
        ([(1, 2), (3, 4), (5, "6")], "Point 3 .* finite numbers"),
        ([(1, 2), (np.nan, 4), (5, 6)], "Point 2 .* finite numbers"),
        ([(1, 2), (1, 2), (3, 4)], "3 different points or more, not 2"),
        ([[1, 2, 3, 4, 5], [2, 4, 1, 7, 8]], "a row for each point"),
        (range(61), "up to 60 points, not 61"),
    ],
)
def test_points_that_will_not_do(points, message):
    with pytest.raises(ValueError, match=message):
        lab.read_points(points)


def test_points_may_come_in_any_usual_form(tmp_path):
    x, y = [1, 4, 9, 3], [2.5, 0, 7, 1]
    table = pd.DataFrame({"x": x, "y": y}, index=[3, 1, 2, 0])
    table.to_excel(path := tmp_path / "mine.xlsx", index=False)
    for points in (zip(x, y), np.c_[x, y], table, path, nn.read_samples(path, label=None)):
        assert lab.read_points(points).X.T.tolist() == [x, y]
