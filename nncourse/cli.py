"""The `nncourse` command."""

import argparse
import os
import sys
from pathlib import Path

from nncourse._support.workspace import FIRST_NOTEBOOK, copy_course

DEFAULT_FOLDER = "my-course"


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # The folder comes before any option, or the 9000 of `start --port 9000` would be taken for it.
    own = next((i for i, word in enumerate(arguments) if _is_lab_option(word)), len(arguments))
    own = own if arguments[:1] == ["start"] else len(arguments)
    options = _parser().parse_args(arguments[:own])
    folder = options.folder.expanduser().absolute()
    try:
        _report(_write(options.command, folder), folder)
    except OSError as error:
        sys.exit(f"nncourse: cannot write {error.filename or folder}: {error.strerror}.")
    if options.command == "start":
        start_lab(folder, arguments[own:])


def _write(command: str, folder: Path) -> dict[Path, bool]:
    if command == "export-nbgrader":
        from nncourse.homework.export import export_nbgrader  # imports every chapter

        return export_nbgrader(folder)
    return copy_course(folder)


def _is_lab_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-h", "--help")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("nncourse", description="A course on nearest neighbors.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser(
        "start",
        help="copy the course to a working folder and open it in JupyterLab",
        epilog="Options after the folder go to JupyterLab, such as --port 9000 or --no-browser.",
    )
    start.add_argument(
        "folder", type=Path, nargs="?", default=DEFAULT_FOLDER, help="default: %(default)s"
    )
    copy = commands.add_parser("copy", help="copy the notebooks and data; never overwrites a file")
    copy.add_argument("folder", type=Path)
    export = commands.add_parser(
        "export-nbgrader", help="write the chapters to FOLDER/source as nbgrader assignments"
    )
    export.add_argument("folder", type=Path)
    return parser


def _report(written: dict[Path, bool], folder: Path) -> None:
    new = sum(written.values())
    message = f"{folder}: {new} new files, {len(written) - new} already there and left as they are."
    print(message, file=sys.stderr)  # unlike stdout, it never fails on a character that it lacks


def start_lab(folder: Path, lab_options: list[str]) -> None:
    """Run JupyterLab in the folder, with its own defaults: a token, and loopback only."""
    from jupyterlab.labapp import LabApp  # slow to import, and only this command needs it

    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}", *lab_options])
