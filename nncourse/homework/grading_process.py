"""The process in which one notebook's answers are run and judged."""

import ast
import contextlib
import importlib
import linecache
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from nncourse.homework.judge import Status, judge

type Program = list[tuple[str, list[int]]]  # each cell's code, and which of its statements to run


class Job(NamedTuple):
    """An exercise, by its name and module, and the code that should define it."""

    name: str
    module: str
    program: Program
    if_undefined: Status


def judge_jobs(jobs: list[Job], folder: Path, sender: Connection) -> None:
    """Send a sign of life once the course is loaded, and then the status of each job in turn."""
    modules = [importlib.import_module(job.module) for job in jobs]  # the catalog loads slowly
    exercises = {exercise.name: exercise for module in modules for exercise in module.EXERCISES}
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    os.environ["MPLBACKEND"] = "agg"
    sys.path.append(str(folder))
    sender.send_bytes(b"")
    for job in jobs:
        os.chdir(folder)
        function = _run(job.program).get(job.name)
        status = job.if_undefined
        if callable(function):
            status = judge(exercises[job.name], function).status
        sender.send_bytes(status.name.encode())


def _run(program: Program) -> dict[str, Any]:
    """The names that the program leaves. As in a notebook, an error ends only its own cell."""
    namespace: dict[str, Any] = {"__name__": "__main__", "display": lambda *_, **__: None}
    for place, (code, numbers) in enumerate(program):
        name, body = f"cell-{place}", ast.parse(code).body
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)  # for the judge
        with contextlib.suppress(BaseException):
            exec(compile(ast.Module([body[n] for n in numbers], []), name, "exec"), namespace)
    return namespace
