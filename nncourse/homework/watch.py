"""Call a student's function so that it comes back, and see where it was if it had to be stopped.

`sys.monitoring` reports each call and each turn of a loop. That needs no signal and no thread.
"""

import getpass
import io
import linecache
import os
import sys
import sysconfig
import threading
import time
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from inspect import unwrap
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from nncourse.homework.exercise import Case, Function

TOOL = 4  # an id that Python leaves free of debuggers and profilers
MOST_PRINTED = 2000  # characters
MOST_YIELDED = 100_000
BEYOND_NUMPY = {"nncourse", "scipy", "sklearn", "imblearn", "pandas", "pykdtree", "networkx"}
PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
PLUMBING = (sysconfig.get_path("stdlib"), "<frozen", __file__)


class Stop(BaseException):
    """Ends a student's function. An `except Exception` of theirs does not catch it."""


class OutOfTime(Stop): ...


class EndlessResult(Stop): ...


class WaitsForInput(Stop): ...


class Exits(Stop): ...


class BeyondNumPy(Stop):
    """Its argument is the package that was called."""


@dataclass(frozen=True)
class Line:
    code: CodeType
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(self.code.co_filename, self.number).strip()


@dataclass(frozen=True)
class Attempt:
    """`line` is the last of the student's own lines on the way to the error."""

    answer: Any
    error: BaseException | None
    line: Line | None
    printed: str


def attempt(function: Function, case: Case, seconds: float, numpy_alone: bool = False) -> Attempt:
    """Call the function on its own copy of the case, keeping what it prints or raises.

    The seconds are processor time, so a busy machine uses up none. A slow machine gets more.
    """
    arguments, answer, error, printed = deepcopy(case), None, None, _FirstPage()
    watch = _Watch(getattr(unwrap(function), "__globals__", {}), seconds, numpy_alone)
    quiet = warnings.catch_warnings(action="ignore")
    with redirect_stdout(printed), redirect_stderr(printed), quiet, watch.running():
        try:
            answer = _listed(function(*arguments))
        except BaseException as raised:  # an interrupt or sys.exit() too
            error = raised
    error = watch.stop or error  # a bare `except` may have swallowed the stop
    frames = traceback.walk_tb(error.__traceback__) if error else []
    return Attempt(answer, error, watch.last_own_line(frames), printed.getvalue())


def _listed(answer: Any) -> Any:
    if not isinstance(answer, Iterator):
        return answer
    items = list(islice(answer, MOST_YIELDED))
    if len(items) < MOST_YIELDED:
        return items
    if hasattr(answer, "throw"):
        answer.throw(EndlessResult())  # so that the error has the line of the `yield`
    raise EndlessResult


class _FirstPage(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)


class _Watch:
    def __init__(self, namespace: dict[str, Any], seconds: float, numpy_alone: bool) -> None:
        self.namespace, self.seconds, self.numpy_alone = namespace, seconds, numpy_alone
        self.thread = threading.get_ident()
        self.stop: Stop | None = None
        self.next_look = self.slept = 0.0
        self._start_clock()

    @contextmanager
    def running(self) -> Iterator[None]:
        monitoring, events = sys.monitoring, sys.monitoring.events
        callbacks: dict[int, Function] = {events.JUMP: self._on_jump, events.CALL: self._on_call}
        if self.numpy_alone:
            callbacks[events.PY_START] = self._on_start
        monitoring.use_tool_id(TOOL, "nncourse")
        try:
            for event, callback in callbacks.items():
                monitoring.register_callback(TOOL, event, callback)
            monitoring.set_events(TOOL, sum(callbacks))
            yield
        finally:
            monitoring.free_tool_id(TOOL)

    def last_own_line(self, frames: Iterable[tuple[FrameType, int]]) -> Line | None:
        """In the function's notebook, or in a file that is no part of a library or the course."""
        last = None
        for frame, number in frames:
            line, file = Line(frame.f_code, number), frame.f_code.co_filename
            is_own_file = line.text and not _is_library(file) and not file.startswith(PACKAGE)
            if frame.f_globals is self.namespace or is_own_file:
                last = line
        return last

    def _on_jump(self, code: CodeType, *_: int) -> object:
        if _is_library(code.co_filename):
            return sys.monitoring.DISABLE  # libraries run at full speed
        if threading.get_ident() == self.thread:
            self._check_clock()
        return None

    def _on_call(self, code: CodeType, _: int, called: Any, argument: Any) -> object:
        if _is_library(code.co_filename):
            return sys.monitoring.DISABLE
        if threading.get_ident() != self.thread:
            return None
        if _asks_for_typing(called):
            self._end(WaitsForInput())
        if type(called).__name__.endswith("ExitAutocall"):  # a notebook's exit() ends the kernel
            self._end(Exits())
        if called is time.sleep:  # it takes no processor time
            self.slept += argument
            self.next_look = 0
        if self.numpy_alone:  # compiled code starts no frame, so it shows only here
            self._check_package(getattr(called, "__module__", None), sys._getframe(1))
        self._check_clock()
        return None

    def _on_start(self, code: CodeType, _: int) -> None:
        frame = sys._getframe(1)
        if threading.get_ident() == self.thread and code.co_filename != __file__:
            self._check_package(frame.f_globals.get("__name__"), frame)

    def _check_package(self, module: str | None, frame: FrameType) -> None:
        package = str(module).partition(".")[0]
        is_beyond = package in BEYOND_NUMPY and module != self.namespace.get("__name__")
        if is_beyond and not _is_housekeeping(frame):
            self._end(BeyondNumPy(package))

    def _start_clock(self) -> None:
        self.n_modules, self.started = len(sys.modules), time.thread_time()

    def _check_clock(self) -> None:
        if time.monotonic() < self.next_look and not self.stop:  # this clock is the quicker to read
            return
        self.next_look = time.monotonic() + 0.01
        if len(sys.modules) != self.n_modules:  # a first import can take seconds
            self._start_clock()
        used = time.thread_time() - self.started + self.slept
        if self.stop or (used > self.seconds and used > self.seconds * _slowness()):
            self._end(OutOfTime())

    def _end(self, stop: Stop) -> None:
        self.stop = self.stop or stop
        raise stop


@cache
def _slowness() -> float:
    """By what factor a plain loop takes longer here than the 40 ms that the limits assume."""
    started = time.thread_time()
    sum(number % 7 for number in range(1_000_000))
    return max(1, (time.thread_time() - started) / 0.04)


@cache
def _is_library(file: str) -> bool:
    return file.startswith(PLUMBING) or f"-packages{os.sep}" in file


def _asks_for_typing(called: Any) -> bool:
    # In a notebook these are methods of the kernel, and a call reports the function inside.
    prompts = (input, getpass.getpass, breakpoint)
    return any(called is getattr(p, "__func__", p) or called is p for p in prompts)


def _is_housekeeping(frame: FrameType | None) -> bool:
    """Whether a package runs only because it is imported, or one of its objects is freed."""
    while frame and frame.f_code is not attempt.__code__:
        if frame.f_code.co_name in ("<module>", "__getattr__", "__del__"):
            return True
        frame = frame.f_back
    return False
