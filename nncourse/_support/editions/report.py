"""What `nncourse update` says."""

from collections.abc import Iterator
from pathlib import Path

from nncourse._support.editions.matching import text_lines
from nncourse._support.editions.update import Change, Outcome, Update

SENTENCES = {
    Outcome.ADDED: "{file}: added.",
    Outcome.RENEWED: "{file}: updated.",
    Outcome.MERGED: "{file}: updated, with your work carried over.",
    Outcome.REPLACED: "{file}: updated. Your changes to this page are only in the backup.",
    Outcome.KEPT: (
        "{file}: left as it is, because you changed it. "
        "To get the new edition, rename yours and update again."
    ),
    Outcome.UNREADABLE: (
        "{file}: left as it is, because it is damaged or cannot be read. "
        "To get a fresh copy of a course file, move yours out of its folder and update again."
    ),
    Outcome.UNWRITABLE: (
        "{file}: left as it is, because it or its backup cannot be written. "
        "Close the programs that have it open, check for free space, and update again."
    ),
}


def describe(change: Change) -> Iterator[str]:
    yield SENTENCES[change.outcome].format(file=change.file)
    for cell in change.unplaced:
        start = "".join(text_lines([cell])[:1])[:60]
        yield f"  Your cell that begins {start!r} could not be merged. It is kept, below a note."


def summary(update: Update, changes: list[Change]) -> Iterator[str]:
    if not changes:
        yield f"{update.folder} is up to date."
    if update.backup.exists():
        yield f"The old files are in {update.backup}."
    if any(c.before and c.file.suffix == ".ipynb" for c in changes):
        yield "Run each updated chapter again, with Run > Run All Cells."
        yield (
            "If one is open in JupyterLab, first choose File > Reload Notebook from Disk. "
            "If it has unsaved work, save it with Overwrite instead, and update again."
        )


def behind_notice(folder: Path) -> Iterator[str]:
    """Nothing, if an update would replace no file."""
    if count := sum(change.after is not None for change in Update(folder).changes()):
        yield (
            f"This folder is behind the installed course (files to update: {count}). "
            f'To bring in the new edition and keep your work, run: nncourse update "{folder}"'
        )
