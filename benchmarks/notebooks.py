"""Time each notebook, slider and homework check: python -m benchmarks.notebooks [NOTEBOOK...]

Each notebook runs in a fresh process on one thread. Times are processor seconds, imports included.
The design lab runs again on tables of ten times its samples.
"""

import contextlib
import gc
import io
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tools.course import NOTEBOOKS, read, run_cells


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def slider_moves(slider):
    """The time to the PNG's bytes, for a first visit to up to nine stops of each control."""
    gc.collect()  # or some move would pay for the garbage of all the cells before it
    return sorted(
        seconds(slider.picture, **{name: value})
        for name, control in slider.controls.items()
        for value in [*control.values[:: 1 + len(control.values) // 8], control.values[-1]]
    )


def with_own_file(notebook, n, d, folder):
    """The design lab, pointed at a table of n samples in d features and five classes."""
    import numpy as np
    from sklearn.datasets import make_blobs

    X, y = make_blobs(n, d, centers=5, cluster_std=2 * d**0.5, random_state=0)
    np.savetxt(folder / "own.csv", np.column_stack([X, y]), "%.5g", ",")
    [cell] = [cell for cell in notebook.cells if 'path = "../data/stand_in.m"' in cell.source]
    cell.source = cell.source.replace('"../data/stand_in.m"', '"../own.csv"')
    return notebook


def report(path, *size):
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        notebook = with_own_file(read(path), *size, Path(scratch)) if size else read(path)
        values = run_cells(notebook, Path(scratch))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
    print(f"{path.stem}{size or ''}: {time.process_time():.1f} s, {peak:.0f} MB")

    from nncourse.figures._kit.slider import Slider
    from nncourse.homework.cells import homework_cells
    from nncourse.homework.judge import judge

    for slider in (value for value in values if isinstance(value, Slider)):
        moves, name = slider_moves(slider), slider.draw.__qualname__.split(".")[0]
        print(f"  {name}: median {median(moves) * 1e3:.0f} ms, worst {max(moves) * 1e3:.0f} ms")
    checks = [
        seconds(judge, exercise, answer)
        for _, exercise in homework_cells(read(path))
        for answer in [exercise.solution, *exercise.mistakes]
    ]
    print(f"  slowest homework check: {max(checks, default=0) * 1e3:.0f} ms", flush=True)


def main(paths):
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    runs = [(path,) for path in paths]
    runs += [(path, 8000, d) for path in paths if "design_lab" in path.name for d in (2, 20)]
    for path, *size in runs:
        process = multiprocessing.get_context("spawn").Process(target=report, args=[path, *size])
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"{path} failed.")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or NOTEBOOKS)
