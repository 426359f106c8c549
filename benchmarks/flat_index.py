"""faiss's flat index, in a process of its own.

Once faiss is imported, scikit-learn's search runs on one thread, which would flatter every ratio.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy  # noqa: F401  (loads its BLAS before faiss's)
from threadpoolctl import threadpool_info

_job = {}


@cache
def _worker():
    return ProcessPoolExecutor(1, get_context("spawn"), match_numpy)


def match_numpy():
    """faiss's OpenBLAS takes a processor newer than itself for a very old one, unless told."""
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ["OPENBLAS_CORETYPE"] = library["architecture"]


def runner(X, Q, k, threads):
    """Send the data over, and return a function that builds the index and searches it."""
    _worker().submit(_prepare, X, Q, k, threads).result()
    return lambda: _worker().submit(_search).result()


def kernels():
    return _worker().submit(_kernels).result()


def _prepare(X, Q, k, threads):
    import faiss

    faiss.omp_set_num_threads(threads)
    faiss.cvar.distance_compute_blas_threshold = 1  # or small jobs take a slower, plain loop
    _job.update(index=faiss.IndexFlatL2(X.shape[1]), X=X, Q=Q, k=k)


def _search():
    _job["index"].reset()
    _job["index"].add(_job["X"])
    return _job["index"].search(_job["Q"], _job["k"])[1]


def _kernels():
    import faiss  # noqa: F401

    libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return {Path(lib["filepath"]).parent.name: lib.get("architecture") for lib in libraries}
