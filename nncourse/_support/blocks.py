"""Work through many rows a block at a time, so that no N × N array ever exists."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil

import joblib
from threadpoolctl import LibController, ThreadpoolController

BLOCK_SIZE = 2**18  # numbers in one working array: 2 MB, which stays in the processor's cache


def row_blocks(n_rows: int, row_size: int, block_size: int = BLOCK_SIZE) -> list[slice]:
    """Slices that cover n_rows rows of row_size numbers, about block_size numbers at a time."""
    step = max(1, block_size // row_size)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def map_in_threads[T](work: Callable[[slice], T], n_rows: int, batch: int) -> list[T]:
    """work(block) for blocks of at most `batch` rows, on as many threads as NumPy is allowed."""
    n_blocks = ceil(n_rows / max(batch, 1))
    threads = min(thread_count(), n_blocks) if n_blocks > 1 else 1
    n_blocks += -n_blocks % threads  # an equal share for each thread
    blocks = row_blocks(n_rows, 1, ceil(n_rows / max(n_blocks, 1)))
    if threads == 1:
        return [work(block) for block in blocks]

    def share_out() -> list[T]:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, blocks))

    return on_one_thread(share_out)  # idle BLAS threads spin, and would slow down ours


def on_one_thread[T](work: Callable[[], T], libraries: ThreadpoolController | None = None) -> T:
    """work(), with these libraries (by default, BLAS and OpenMP) held to one thread."""
    counts = {each: each.num_threads for each in (libraries or _libraries()).lib_controllers}
    before = {library: count for library, count in counts.items() if count != 1}
    try:
        _set_threads(dict.fromkeys(before, 1))
        result = work()
        _set_threads(before)  # `with` and `finally` can be interrupted halfway through this
    except BaseException:
        _set_threads(before)
        raise
    return result


def _set_threads(counts: dict[LibController, int]) -> None:
    for library, count in counts.items():
        library.set_num_threads(count)


def thread_count() -> int:
    """The limit that OMP_NUM_THREADS or threadpoolctl has set, or else the number of cores."""
    return min([_cores(), *(library["num_threads"] for library in _libraries().info())])


@cache
def _cores() -> int:
    return joblib.cpu_count()  # unlike os.cpu_count, it heeds a container's quota, as on Binder


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
