"""Grade saved notebooks, each in a fresh process and a scratch folder, with a time limit."""

import glob
import multiprocessing
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from multiprocessing.connection import Connection
from pathlib import Path

from joblib import cpu_count

from nncourse._support.editions.originals import RECORDS, Original, first_edition
from nncourse._support.language import tr
from nncourse._support.notebooks import DamagedNotebook, parse_notebook
from nncourse._support.workspace import BACKUPS, CHINESE, COURSE, course_contents
from nncourse.homework.exercise import catalog
from nncourse.homework.grading_process import Job, judge_jobs
from nncourse.homework.judge import Status
from nncourse.homework.program import Code

SECONDS = 30.0  # for one exercise with the cells that it needs; the judge's own limit is shorter
SECONDS_TO_START = 120.0
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
NOTEBOOK_START = re.compile(rb'\W*\{\s*"(cells|metadata|nbformat)"')


class Problem(Enum):
    UNREADABLE = auto()
    PACKED = auto()
    NO_HOMEWORK = auto()
    NOT_RUN = auto()  # our fault or the machine's, so there is no mark


@dataclass(frozen=True)
class Sheet:
    """The status of each exercise in the chapters of one file, or why there is none."""

    file: Path
    statuses: dict[str, Status] = field(default_factory=dict)
    problem: Problem | None = None


def find_notebooks(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the notebooks in the folders named, once each."""
    files: dict[Path, Path] = {}
    for path in paths:
        # Windows leaves it to the program to expand *.ipynb.
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))
        if not matches:
            raise FileNotFoundError(tr(t"There is no file or folder called {path}."))
        for match in matches:
            files |= {f.resolve(): f for f in (_notebooks_in(match) if match.is_dir() else [match])}
    return list(files.values())


def _notebooks_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in folder.walk():
        skipped = ("__MACOSX", BACKUPS) if RECORDS in folders else ("__MACOSX",)
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in skipped)
        yield from filter(_may_hold_work, (parent / n for n in sorted(names) if n[0] != "."))


def _may_hold_work(file: Path) -> bool:
    """Whether this is a notebook by name or by content, or an archive. No student goes unseen."""
    if ".ipynb" in file.name.lower() or file.suffix.lower() in ARCHIVES:
        return True
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as content:
                return NOTEBOOK_START.match(content.read(100)) is not None
    return False


def grade(files: list[Path]) -> Iterator[Sheet]:
    """A sheet for each file, in order. Several files are graded at once."""
    grader = _Grader()
    with ThreadPoolExecutor(cpu_count()) as pool:
        try:
            yield from pool.map(grader.sheet, files)
        finally:
            grader.stopped.set()


class _Grader:
    def __init__(self) -> None:
        self.stopped = threading.Event()
        originals = [*first_edition(), *(Original.of(*item) for item in course_contents().items())]
        self.course_cells = {cell["source"] for original in originals for cell in original.cells}
        modules = {exercise.module for exercise in catalog().values()}
        if multiprocessing.get_start_method() == "forkserver":  # each process then starts loaded
            multiprocessing.set_forkserver_preload([judge_jobs.__module__, *modules])
        self.reading = threading.Lock()  # Code changes the warning filters, which threads share

    def sheet(self, file: Path) -> Sheet:
        if file.suffix.lower() in ARCHIVES:
            return Sheet(file, problem=Problem.PACKED)
        try:
            with self.reading:
                jobs = self._jobs(Code(parse_notebook(file.read_bytes()), self.course_cells))
        except OSError, DamagedNotebook:
            return Sheet(file, problem=Problem.UNREADABLE)
        if not jobs:
            return Sheet(file, problem=Problem.NO_HOMEWORK)
        statuses: list[Status] = []
        try:
            while len(statuses) < len(jobs):  # after a hang, a new process takes the rest
                statuses += self._judge(jobs[len(statuses) :], file)
        except OSError:
            return Sheet(file, problem=Problem.NOT_RUN)
        return Sheet(file, {job.name: status for job, status in zip(jobs, statuses)})

    def _jobs(self, code: Code) -> list[Job]:
        """A job for each exercise of the chapters that the notebook checks, or else answers."""
        names = catalog().keys() & code.checks() or catalog().keys() & code.defined()
        chapters = {catalog()[name].chapter for name in names}
        return [
            Job(name, exercise.module, code.program(name), _if_undefined(name, code))
            for name, exercise in catalog().items()
            if exercise.chapter in chapters
        ]

    def _judge(self, jobs: list[Job], file: Path) -> Iterator[Status]:
        """The statuses that one process gives, up to the job at which it hangs or dies."""
        receiver, sender = multiprocessing.Pipe(duplex=False)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, receiver:
            arguments = (jobs, _furnish(Path(scratch), file), sender)
            process = multiprocessing.Process(target=judge_jobs, args=arguments)
            with sender:
                process.start()
            try:
                if self._receive(receiver, SECONDS_TO_START) is None:
                    raise ChildProcessError
                for _ in jobs:
                    name = self._receive(receiver, SECONDS)
                    yield Status[name] if name else Status.CRASHED
                    if not name:
                        return
            finally:
                process.kill()
                process.join()

    def _receive(self, receiver: Connection, seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        with suppress(EOFError, OSError):  # the process has died
            while time.monotonic() < deadline and not self.stopped.is_set():
                if receiver.poll(0.1):
                    return receiver.recv_bytes().decode()
        return None


def _if_undefined(name: str, code: Code) -> Status:
    return Status.CRASHED if code.was_attempted(name) else Status.NOT_STARTED


def _furnish(scratch: Path, file: Path) -> Path:
    """The folder to run in, with the course's data and the modules that lay beside the notebook."""
    folder = scratch / "notebooks" / CHINESE
    for place in (scratch, folder.parent, folder):  # for Chinese, English and nbgrader's copies
        shutil.copytree(COURSE / "data", place / "data")
    for module in file.parent.glob("*.py"):
        with suppress(OSError):
            shutil.copyfile(module, folder / module.name)
    return folder
