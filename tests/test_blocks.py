import sys
from itertools import count

import pytest
from threadpoolctl import threadpool_limits

from nncourse._support import blocks


def thread_counts():
    return {library["num_threads"] for library in blocks._libraries().info()}


def interrupt_at(step):
    """A tracer that presses Ctrl+C after so many calls, lines and returns."""
    steps = count()

    def trace(frame, event, argument):
        if next(steps) == step:
            raise KeyboardInterrupt
        return trace

    return trace


def test_an_interrupt_at_any_line_gives_the_threads_back():
    tracer = sys.gettrace()
    with threadpool_limits(2):
        before = thread_counts()
        assert blocks.on_one_thread(thread_counts) == {1} != before
        for step in count():
            try:
                sys.settrace(interrupt_at(step))
                blocks.on_one_thread(list)
                break
            except KeyboardInterrupt:
                assert thread_counts() == before
            finally:
                sys.settrace(tracer)
        assert step > 20 and thread_counts() == before


def test_an_interrupted_worker_gives_the_threads_back():
    def work(block):
        raise KeyboardInterrupt

    with threadpool_limits(2):
        before = thread_counts()
        with pytest.raises(KeyboardInterrupt):
            blocks.map_in_threads(work, 100, 10)
        assert thread_counts() == before
