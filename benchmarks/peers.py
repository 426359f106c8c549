"""More jobs and more peers than the main table has: python -m benchmarks.peers [WORD...]

Each line is one job, on one thread and then on all. Rivals take turns and keep their best time.
A ratio above 1 means that nncourse is faster. WORDs pick the jobs whose names contain them.
"""

import sys
import tracemalloc

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from benchmarks import flat_index
from benchmarks.jobs import all_jobs
from benchmarks.speed import race


def peak_megabytes(run):
    """The peak of what Python and NumPy allocate. A compiled tree's own nodes are not seen."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(job, seconds=3):
    columns = []
    for threads in sorted({1, cpu_count()}):
        runners = job.runners(threads)
        with threadpool_limits(threads):
            best, answers = race(runners, threads, seconds)
            peak = peak_megabytes(runners["nncourse"])
        job.check(answers)
        ours = best.pop("nncourse")
        ratios = ", ".join(f"{name} {theirs / ours:.2f}x" for name, theirs in best.items())
        columns.append(f"{threads} thread(s): {ours * 1e3:.1f} ms, {peak:.0f} MB, {ratios}")
    print(job.name, *columns, sep=" | ", flush=True)


def main(words):
    print("BLAS kernels:", flat_index.kernels())  # faiss's must be as new as NumPy's
    for job in all_jobs():
        if not words or any(word in job.name for word in words):
            report(job)


if __name__ == "__main__":
    main(sys.argv[1:])
