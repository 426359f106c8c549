"""The benchmarks run, on tiny sizes. Each job checks our answers against its peer's."""

import importlib
import inspect
import pkgutil

import numpy as np
import pytest

import benchmarks
from benchmarks import approximate, crossover, growth, jobs, notebooks, peers, sliders, speed
from tools.course import NOTEBOOKS


@pytest.mark.parametrize("name", [each.name for each in pkgutil.iter_modules(benchmarks.__path__)])
def test_every_script_imports_and_says_what_it_is(name):
    assert importlib.import_module(f"benchmarks.{name}").__doc__


def test_the_main_table_is_markdown(capsys):
    rows = [(*row[:3], 60, row[4], 10) for row in {row[1:3]: row for row in speed.ROWS}.values()]
    speed.main([1], rows, seconds=0)
    lines = capsys.readouterr().out.splitlines()
    assert [line.count("|") for line in lines] == [6] * (len(rows) + 2)


@pytest.mark.parametrize(
    ("make_job", "arguments"),
    [
        (jobs.classify, ("uniform", 60, 2, 1, 9, True)),
        (jobs.one_at_a_time, (60, 2)),
        (jobs.search, ("uniform", 60, 3, "mahalanobis")),
        (jobs.far_groups, (60, 20)),
        (jobs.nearest_mean, (60, 2)),
        (jobs.read_csv, (60, 2)),
        (jobs.hart, ("clusters", 40)),
        (jobs.choose_k, ("uniform", 70, 2)),
        (jobs.slider, (40, 1)),
        (jobs.cluster_tree, ("normal", 60)),
        (jobs.clustering, (150,)),
    ],
)
def test_the_rivals_of_a_job_agree(make_job, arguments):
    job = make_job(*arguments)
    job.check({name: run() for name, run in job.runners(1).items()})


def test_a_job_is_reported_beside_its_peer(capsys):
    peers.report(jobs.nearest_mean(60, 2), seconds=0)
    assert "MB, NearestCentroid" in capsys.readouterr().out


def test_cells_are_timed_at_the_wanted_recall(capsys):
    approximate.main(400, 20, {"exact": approximate.exact_scan, "cells": approximate.cell_index})
    exact, cells = (float(row.split("|")[3]) for row in capsys.readouterr().out.splitlines()[2:])
    assert exact == 1 and cells >= 0.95


def test_crossover(capsys):
    crossover.main([60], [4], queries=40)
    assert len(capsys.readouterr().out.splitlines()) == 4


def test_clustering_quality(tmp_path, capsys):
    X, y = jobs.make_blobs(60, centers=[[0, 0], [99, 0]], random_state=0)
    np.savetxt(tmp_path / "two.csv", np.column_stack([X, y]), "%g", ",", header="a,b,class")
    importlib.import_module("benchmarks.clustering_quality").main([str(tmp_path)])
    assert "1.000" in capsys.readouterr().out


def test_growth_calls_what_exists(tmp_path):
    for _, call in growth.calls(300, tmp_path):
        call()
    assert (tmp_path / "saved300.csv").exists()


def test_each_slider_takes_the_arguments_that_it_is_timed_with():
    builds = list(sliders.sliders(1))
    for build in builds:
        inspect.signature(build.func).bind(*build.args, **build.keywords)
    assert notebooks.slider_moves(builds[0]())


@pytest.mark.chapters
def test_a_notebook_is_timed(capfd, monkeypatch):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "1")  # or main's settings would outlast the test
    notebooks.main(NOTEBOOKS[:1])
    assert "slowest homework check" in capfd.readouterr().out
