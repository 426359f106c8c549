"""The main table of docs/benchmarks.md, in Markdown: python -m benchmarks.speed [THREADS...]"""

import os
import sys
import time

from threadpoolctl import threadpool_limits

from benchmarks import jobs

K = 10


def classify(kind, n, d, queries):
    return jobs.classify(kind, n, d, K, queries)


def classify_by_root(kind, n, d, queries):
    return jobs.classify(kind, n, d, round(n**0.5), queries)


def search(kind, n, d, queries):
    return jobs.search(kind, n, d, "euclidean", k=K, queries=queries)


def manhattan(kind, n, d, queries):
    return jobs.search(kind, n, d, "manhattan", k=K, queries=queries)


def cosine(kind, n, d, queries):
    return jobs.search(kind, n, d, "cosine", k=K, queries=queries)


def wilson(kind, n, d, queries):
    return jobs.wilson(kind, n, d)


ROWS = [  # the title, the job, the kind of data, and the numbers of samples, features and queries
    ("Photograph patches, search only", search, "patches", 100_000, 192, 4000),
    ("Photograph patches", classify, "patches", 70_000, 147, 4000),
    ("Photograph patches", classify, "patches", 16_000, 675, 4000),
    ("Photograph patches", classify, "patches", 40_000, 27, 4000),
    ("Photograph patches, Manhattan search", manhattan, "patches", 20_000, 75, 1000),
    ("Photograph patches, cosine search", cosine, "patches", 20_000, 75, 1000),
    ("Enlarged digits, search only", search, "digits", 20_000, 784, 4000),
    ("Enlarged digits, few queries", classify, "digits", 20_000, 784, 50),
    ("Photograph patches, few queries", classify, "patches", 50_000, 192, 50),
    ("Enlarged digits, cosine search", cosine, "digits", 10_000, 784, 100),
    ("Digits", classify, "8 x 8 digits", 1497, 64, 300),
    ("17 Gaussian clusters", classify, "clusters", 70_000, 3, 20_000),
    ("17 Gaussian clusters", classify, "clusters", 60_000, 7, 10_000),
    ("17 Gaussian clusters", classify, "clusters", 15_000, 30, 4000),
    ("17 Gaussian clusters", classify, "clusters", 12_000, 500, 4000),
    ("17 Gaussian clusters, Wilson editing", wilson, "clusters", 12_000, 40, 12_000),
    ("17 Gaussian clusters, k = √N", classify_by_root, "clusters", 20_000, 2, 4000),
    ("Enlarged digits, k = √N", classify_by_root, "digits", 10_000, 784, 1000),
    ("1,000 tight groups", classify, "tight groups", 20_000, 64, 4000),
    ("Windows of a random walk", classify, "walk", 30_000, 64, 4000),
    ("A bent 3-dimensional sheet", classify, "sheet", 50_000, 12, 4000),
    ("Uniform", classify, "uniform", 20_000, 64, 4000),
    ("Uniform", classify, "uniform", 10_000, 784, 2000),
    ("Uniform, few samples", classify, "uniform", 100, 64, 5000),
    ("One-hot categories", classify, "categories", 20_000, 80, 4000),
    ("One-hot categories", classify, "categories", 2000, 80, 500),
    ("Word counts", classify, "words", 5000, 1000, 500),
]


def race(runners, threads, seconds):
    """Each runner's best time and its answer, over as many rounds as fit, and at least three."""
    # Load disturbs processor time less. But it adds up threads, misses faiss's process, and is
    # coarse on Windows.
    is_alone = threads == 1 and "faiss" not in runners and os.name != "nt"
    clock = time.process_time if is_alone else time.perf_counter
    best, answers = dict.fromkeys(runners, float("inf")), {}
    rounds, end = 0, time.perf_counter() + seconds
    while rounds < 3 or time.perf_counter() < end:
        rounds += 1
        for name, run in runners.items():
            if name in answers and best[name] > 3:
                continue  # long enough to trust one reading
            start = clock()
            answers[name] = run()
            best[name] = min(best[name], clock() - start)
    return best, answers


def cells(job, threads, seconds):
    """Our time, and the peer's over ours."""
    with threadpool_limits(threads):
        best, answers = race(job.runners(threads), threads, seconds)
    job.check(answers)
    ours, theirs = best.values()
    return f" {1e3 * ours:,.1f} | {theirs / ours:.1f} |"


def main(threads=(1, 2), rows=ROWS, seconds=1):
    heads = "".join(f" ms, {count} thread{'s' * (count > 1)} | Speed-up |" for count in threads)
    print(f"| Data | Samples × features | Queries |{heads}")
    print("|---|" + "--:|" * (2 + 2 * len(threads)))
    for title, make_job, kind, n, d, queries in rows:
        job = make_job(kind, n, d, queries)
        figures = "".join(cells(job, count, seconds) for count in threads)
        print(f"| {title} | {n:,} × {d:,} | {queries:,} |{figures}", flush=True)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or (1, 2))
