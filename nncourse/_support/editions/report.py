"""What `nncourse update` says."""

from collections.abc import Iterator
from pathlib import Path

from nncourse._support.editions.matching import text_lines
from nncourse._support.editions.update import Change, Outcome, Update
from nncourse._support.language import mark, tr

SENTENCES = {
    Outcome.ADDED: mark("{file}: added."),
    Outcome.RENEWED: mark("{file}: updated."),
    Outcome.MERGED: mark("{file}: updated, with your work carried over."),
    Outcome.REPLACED: mark("{file}: updated. Your changes to this page are only in the backup."),
    Outcome.KEPT: mark(
        "{file}: left as it is, because you changed it. "
        "To get the new edition, rename yours and update again."
    ),
    Outcome.UNREADABLE: mark(
        "{file}: left as it is, because it is damaged or cannot be read. "
        "To get a fresh copy of a course file, move yours out of its folder and update again."
    ),
    Outcome.UNWRITABLE: mark(
        "{file}: left as it is, because it or its backup cannot be written. "
        "Close the programs that have it open, check for free space, and update again."
    ),
}


def describe(change: Change) -> Iterator[str]:
    yield tr(SENTENCES[change.outcome]).format(file=change.file)
    for cell in change.unplaced:
        start = "".join(text_lines([cell])[:1])[:60]
        note = tr(t"Your cell that begins {start!r} could not be merged. It is kept, below a note.")
        yield f"  {note}"


def summary(update: Update, changes: list[Change]) -> Iterator[str]:
    if not changes:
        yield tr(t"{update.folder} is up to date.")
    if update.backup.exists():
        yield tr(t"The old files are in {update.backup}.")
    if any(c.before and c.file.suffix == ".ipynb" for c in changes):
        yield tr("Run each updated chapter again, with Run > Run All Cells.")
        yield tr(
            "If one is open in JupyterLab, first choose File > Reload Notebook from Disk. "
            "If it has unsaved work, save it with Overwrite instead, and update again."
        )


def behind_notice(folder: Path) -> Iterator[str]:
    """Nothing, if an update would replace no file."""
    if count := sum(change.after is not None for change in Update(folder).changes()):
        yield tr(
            t"This folder is behind the installed course (files to update: {count}). "
            t'To bring in the new edition and keep your work, run: nncourse update "{folder}"'
        )
