"""Time nncourse beside its peers: python -m benchmarks.peers [WORD...]

Each line is one job, on one thread and then on all. Rivals take turns and keep their best time.
A ratio above 1 means that nncourse is faster. WORDs pick the jobs whose names contain them.
"""

import os
import sys
import time
import tracemalloc

# A forced BLAS kernel would skew the ratios. It is read when NumPy loads, so drop it first.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

from joblib import cpu_count  # noqa: E402
from threadpoolctl import threadpool_limits  # noqa: E402

from benchmarks import flat_index  # noqa: E402
from benchmarks.jobs import all_jobs  # noqa: E402

SECONDS_A_JOB, LONG = 3, 12


def race(runners):
    """Each runner's best time and its answer, over as many rounds as fit, and at least three."""
    best, answers = dict.fromkeys(runners, float("inf")), {}
    rounds, end = 0, time.perf_counter() + SECONDS_A_JOB
    while rounds < 3 or time.perf_counter() < end:
        rounds += 1
        for name, run in runners.items():
            if name in answers and best[name] > LONG:
                continue  # long enough to trust one reading
            start = time.perf_counter()
            answers[name] = run()
            best[name] = min(best[name], time.perf_counter() - start)
    return best, answers


def peak_megabytes(run):
    """The peak of what Python and NumPy allocate. A compiled tree's own nodes are not seen."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(job):
    columns = []
    for threads in sorted({1, cpu_count()}):
        runners = job.runners(threads)
        with threadpool_limits(threads):
            best, answers = race(runners)
            peak = peak_megabytes(runners["nncourse"])
        job.check(answers)
        ours = best.pop("nncourse")
        ratios = ", ".join(f"{name} {seconds / ours:.2f}x" for name, seconds in best.items())
        columns.append(f"{threads} thread(s): {ours * 1e3:.1f} ms, {peak:.0f} MB, {ratios}")
    print(job.name, *columns, sep=" | ", flush=True)


def main(words):
    print("BLAS kernels:", flat_index.kernels())  # faiss's must be as new as NumPy's
    for job in all_jobs():
        if not words or any(word in job.name for word in words):
            report(job)


if __name__ == "__main__":
    main(sys.argv[1:])
