"""Find the files of a working folder that are behind the installed course, and update them.

Each file is judged by what it holds now. So an update can be stopped and repeated at will, and
one that an open browser tab has saved over is simply due again.
"""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from nncourse._support.editions.cells import merge_cells
from nncourse._support.editions.matching import text_lines
from nncourse._support.editions.originals import Original, digest, received, remember, write_whole
from nncourse._support.language import tr
from nncourse._support.notebooks import (
    Cell,
    DamagedNotebook,
    Notebook,
    notebook_bytes,
    parse_notebook,
)
from nncourse._support.workspace import BACKUPS, course_contents

STAMP = "nncourse_edition"  # in a merged notebook's metadata: the digest of its original


class Outcome(Enum):
    ADDED = auto()
    RENEWED = auto()  # it held no work
    MERGED = auto()
    REPLACED = auto()  # a page of the manual that the student had written in
    KEPT = auto()  # data that the student had changed
    UNREADABLE = auto()
    UNWRITABLE = auto()


@dataclass(frozen=True)
class Change:
    """What an update does to one file. `after` is None where the file stays as it is."""

    file: Path
    outcome: Outcome
    before: bytes | None = None
    after: bytes | None = None
    unplaced: list[Cell] = field(default_factory=list)


class Update:
    """The update of one working folder. Only `apply` writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.contents = course_contents()
        self.current = {file: Original.of(file, text) for file, text in self.contents.items()}
        self.received = received(folder)
        self.backup = _unused(folder / BACKUPS / time.strftime("%Y-%m-%d_%H%M%S"))

    def changes(self) -> Iterator[Change]:
        places = {file.parent for file in self.current if file.suffix == ".ipynb"}
        notebooks = (path for place in places for path in (self.folder / place).glob("[!.]*.ipynb"))
        for file in sorted({*self.current, *(path.relative_to(self.folder) for path in notebooks)}):
            if change := self._change(file):
                yield change

    def apply(self) -> Iterator[Change]:
        """Make the changes, and yield each once it is made."""
        due = set()
        for change in self.changes():
            try:
                self._write(change)
            except OSError:
                change = Change(change.file, Outcome.UNWRITABLE)
            if change.outcome in (Outcome.UNREADABLE, Outcome.UNWRITABLE):
                due.add(change.file)
            yield change
        for file, original in self.current.items():
            if original not in self.received and (file not in due or original.cells):
                remember(self.folder, original)

    def _write(self, change: Change) -> None:
        path = self.folder / change.file
        if change.after is None:
            return
        if change.before is not None:
            write_whole(self.backup / change.file, change.before)
        if change.before != (path.read_bytes() if path.exists() else None):
            raise OSError(tr(t"{path} was saved during the update."))
        write_whole(path.resolve(), change.after)

    def _change(self, file: Path) -> Change | None:
        try:
            content = (self.folder / file).read_bytes()
            if file in self.current and not content:
                return Change(file, Outcome.RENEWED, content, self.contents[file])
            if file.suffix == ".ipynb":
                return self._notebook_change(file, content)
            return self._plain_change(file, content)
        except FileNotFoundError:
            return Change(file, Outcome.ADDED, None, self.contents.get(file))
        except OSError, DamagedNotebook:
            return Change(file, Outcome.UNREADABLE)

    def _plain_change(self, file: Path, content: bytes) -> Change | None:
        current = self.current[file]
        if digest(content) == current.digest:
            return None
        if Original.of(file, content) in self.received:
            return Change(file, Outcome.RENEWED, content, self.contents[file])
        if current in self.received:  # only the student has changed it
            return None
        if file.suffix == ".md":
            return Change(file, Outcome.REPLACED, content, self.contents[file])
        return Change(file, Outcome.KEPT)

    def _notebook_change(self, file: Path, content: bytes) -> Change | None:
        mine = parse_notebook(content)
        old = self._original_of(file, mine)
        if old is None or Path(old.file) not in self.current:
            return None
        current, fresh = self.current[Path(old.file)], self.contents[Path(old.file)]
        if old.cells == current.cells:
            outputs_differ = digest(content) != current.digest and any(
                digest(content) == original.digest for original in self.received
            )
            return Change(file, Outcome.RENEWED, content, fresh) if outputs_differ else None
        pictures = any(cell.get("attachments") for cell in mine["cells"])
        if text_lines(mine["cells"]) == text_lines(old.cells) and not pictures:
            return Change(file, Outcome.RENEWED, content, fresh)
        new = parse_notebook(fresh)
        merged = merge_cells(old.cells, mine["cells"], new["cells"])
        metadata = new["metadata"] | mine["metadata"] | {STAMP: current.digest}
        after = notebook_bytes(new | {"cells": merged.cells, "metadata": metadata})
        return Change(file, Outcome.MERGED, content, after, merged.unplaced)

    def _original_of(self, file: Path, notebook: Notebook) -> Original | None:
        """The edition of the chapter that this is a copy of, under whatever name.

        None for a notebook of the student's own, even with some of our cells in it, and for an
        nbgrader assignment, which must stay as the teacher made it.
        """
        if any("nbgrader" in cell["metadata"] for cell in notebook["cells"]):
            return None
        chapters = [known for known in [*self.current.values(), *self.received] if known.cells]
        lines = set(text_lines(notebook["cells"]))

        def likeness(chapter: Original) -> tuple[bool, int, int]:
            ours = chapter.lines
            return chapter.digest == notebook["metadata"].get(STAMP), len(ours & lines), -len(ours)

        def is_copied(chapter: Original) -> bool:
            ours = chapter.lines
            share = 0.1 if Path(chapter.file) == file else 0.5
            return len(ours & lines) >= share * len(ours)

        return max(filter(is_copied, chapters), key=likeness, default=None)


def _unused(path: Path) -> Path:
    numbered = (path.with_name(f"{path.name}-{n}") for n in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())
