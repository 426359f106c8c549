"""The `nncourse` command. A subcommand is a function here, and its arguments in `_parser`."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn, TextIO

from nncourse._support.editions import report
from nncourse._support.editions.update import Outcome, Update
from nncourse._support.files import save_new
from nncourse._support.language import LANGUAGES, get_language, mark, set_language, tr
from nncourse._support.launch import loose_words, refusal, start_lab
from nncourse._support.workspace import (
    copy_course,
    is_the_source,
    is_working_folder,
    remember_language,
    remembered_language,
)

DEFAULT_FOLDER = "my-course"
ARGPARSE_TEXTS = (
    mark("usage: "),
    mark("positional arguments"),
    mark("options"),
    mark("show this help message and exit"),
    mark("show program's version number and exit"),
    mark("%(prog)s: error: %(message)s\n"),
    mark("argument %(argument_name)s: %(message)s"),
    mark("the following arguments are required: %s"),
    mark("unrecognized arguments: %s"),
    mark("expected one argument"),
    mark("expected at least one argument"),
    mark("invalid choice: %(value)r (choose from %(choices)s)"),
    mark("invalid %(type)s value: %(value)r"),
)


def start(folder: Path, lab_options: list[str]) -> None:
    copy(folder)
    start_lab(folder, lab_options)


def copy(folder: Path) -> None:
    _write_files(copy_course, folder)
    if is_the_source(folder):
        return
    if get_language() != remembered_language(folder):
        with _writing(folder):
            remember_language(folder, get_language())
    _say(report.behind_notice(folder), sys.stderr)


def update(folder: Path) -> None:
    if is_the_source(folder):
        _fail(tr(t"{folder} is the course's own source. Name your working folder."))
    if not is_working_folder(folder):
        _fail(
            tr(t"{folder} holds no copy of the course. Name the folder that nncourse start made.")
        )
    job, changes = Update(folder), []
    with _writing(folder):
        for change in job.apply():
            changes.append(change)
            _say(report.describe(change))
    _say(report.summary(job, changes))
    if any(change.outcome in (Outcome.UNREADABLE, Outcome.UNWRITABLE) for change in changes):
        _fail(tr("Some files could not be updated. They are named above."))


def grade(paths: list[Path], csv: Path | None) -> None:
    from nncourse.homework import grading, marks  # imports every chapter

    try:
        files = grading.find_notebooks(path.expanduser() for path in paths)
    except FileNotFoundError as error:
        _fail(str(error))
    if not files:
        _fail(tr("There are no notebooks to grade there."))
    sheets = []
    for sheet in grading.grade(files):
        sheets.append(sheet)
        _say(marks.describe(sheet))
    _say(marks.summary(sheets))
    if csv:
        with _writing(csv):
            saved = save_new(csv, marks.as_csv(sheets))
        _say([tr(t"The marks are in {saved}.")])


def exam(folder: Path, papers: int, seed: int | None, topics: list[str] | None) -> None:
    from nncourse.homework.practice.papers import EXAM_TOPICS, write_exam  # imports every chapter

    try:
        with _writing(folder):
            write_exam(folder, papers, seed, topics or EXAM_TOPICS)
    except ValueError as error:
        _fail(str(error))
    done = tr(
        t"The exam is in {folder}. Print all-papers.html, and keep the keys folder to yourself."
    )
    _say([done])


def export_nbgrader(folder: Path) -> None:
    from nncourse.homework import export  # imports every chapter

    _write_files(export.export_nbgrader, folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("nncourse", description=tr("A course on nearest neighbors."))
    parser.add_argument("--version", action="version", version=f"nncourse {version('nncourse')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(run: Callable[..., None], purpose: str) -> argparse.ArgumentParser:
        """The subcommand that calls `run`, with each of its arguments by name."""
        name = run.__name__.replace("_", "-")
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        _add_language(command)
        command.set_defaults(run=run)
        return command

    command = add(start, tr("Copy the course to a working folder, and open it in JupyterLab."))
    command.add_argument("folder", type=_path, nargs="?", help=tr("The default is my-course."))
    command.epilog = tr("Other options go to JupyterLab, such as --port 9000 or --no-browser.")

    command = add(copy, tr("Copy the notebooks, data and manual. This never overwrites a file."))
    command.add_argument("folder", type=_path)

    command = add(update, tr("Bring a working folder up to this edition, and keep your work."))
    command.add_argument(
        "folder",
        type=_path,
        nargs="?",
        default=_own_folder(),
        help=tr("The default is my-course, or the one you are in."),
    )

    command = add(grade, tr("Judge the homework in saved notebooks. This runs their code."))
    command.add_argument(
        "paths", type=Path, nargs="+", metavar="path", help=tr("A file or a folder.")
    )
    command.add_argument("--csv", type=_path, metavar="FILE", help=tr("Also save the marks here."))

    command = add(exam, tr("Write exam papers that all differ, and their keys, ready to print."))
    command.add_argument("folder", type=_path)
    command.add_argument(
        "--papers", type=int, required=True, metavar="N", help=tr("How many to make.")
    )
    command.add_argument("--seed", type=int, help=tr("The default is one that nobody can guess."))
    command.add_argument(
        "--topics", nargs="+", metavar="TOPIC", help=tr("nn.practice() lists them.")
    )

    command = add(
        export_nbgrader, tr("Write the chapters to FOLDER/source as nbgrader assignments.")
    )
    command.add_argument("folder", type=_path)
    return parser


def _add_language(parser: argparse.ArgumentParser) -> None:
    purpose = tr("English or Chinese. start and copy remember it for the folder.")
    parser.add_argument("--lang", choices=LANGUAGES, help=purpose)


def main(arguments: list[str] | None = None) -> None:
    argparse._ = tr  # type: ignore[attr-defined]  # its gettext, which gets ARGPARSE_TEXTS from us
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # as stderr does
    first = argparse.ArgumentParser("nncourse", add_help=False, allow_abbrev=False)
    _add_language(first)
    asked, arguments = first.parse_known_args(arguments)
    set_language(asked.lang or remembered_language(Path.cwd()) or "en")  # for the help
    options = _parse(arguments)
    named = options.get("folder") or _path(options["paths"][0])
    set_language(asked.lang or remembered_language(named) or get_language())
    del options["command"], options["lang"]
    try:
        options.pop("run")(**options)
    except KeyboardInterrupt:
        _fail(tr("Stopped. Nothing is lost, and you can run the command again."))


def _parse(arguments: list[str]) -> dict[str, Any]:
    parser = _parser()
    if arguments[:1] != ["start"]:
        return vars(parser.parse_args(arguments))
    # The folder goes first, or argparse would take the 9000 of `--port 9000` for it.
    words = arguments[1:]
    loose = loose_words(words)
    folder = words.pop(loose[0]) if loose else DEFAULT_FOLDER
    options, lab_options = parser.parse_known_args(["start", folder, *words])
    if message := refusal(lab_options):
        parser.error(message)
    return vars(options) | {"lab_options": lab_options}


def _path(text: str | Path) -> Path:
    return Path(text).expanduser().absolute()


def _own_folder() -> Path:
    """The default folder if there is one, or else the working folder that we are in."""
    default = _path(DEFAULT_FOLDER)
    nearby = (default, default.parent, default.parent.parent)
    return next((f for f in nearby if is_working_folder(f) and not is_the_source(f)), default)


@contextmanager
def _writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = error.filename or place
        _fail(tr(t"cannot write {file}: {error.strerror}."))


def _write_files(write: Callable[[Path], dict[Path, bool]], folder: Path) -> None:
    with _writing(folder):
        written = write(folder)
    new, kept = sum(written.values()), len(written) - sum(written.values())
    _say([tr(t"{folder}: {new} new files, {kept} already there and left as they are.")], sys.stderr)


def _say(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Print, with escapes for control characters."""
    for line in lines:
        plain = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], line)
        try:
            print(plain, file=stream, flush=True)
        except BrokenPipeError:  # the reader has seen enough, as `head` does, but the work goes on
            os.dup2(os.open(os.devnull, os.O_WRONLY), (stream or sys.stdout).fileno())


def _fail(message: str) -> NoReturn:
    sys.exit(f"nncourse: {message}")
