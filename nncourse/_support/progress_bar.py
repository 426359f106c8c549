"""A progress bar for long runs. It appears after two seconds, and leaves no text behind."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import uuid4

from tqdm import tqdm

from nncourse._support.blocks import row_blocks
from nncourse._support.language import tr

QUIET_SECONDS = 2.0


def progress_bar(task: str, total: int | None = None, unit: str | None = None) -> tqdm:
    """A tqdm bar, for use in a `with` statement.

    A notebook that a program runs, with nobody watching, gets no bar at all. So what it stores
    does not depend on the speed of the machine.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_notebook = hasattr(shell, "kernel")
    return tqdm(
        desc=task,
        total=total,
        unit=f" {unit or tr('rows', 'progress')}",
        delay=QUIET_SECONDS,
        leave=False,
        miniters=0,
        position=0 if in_notebook else None,  # there, a bar within a bar has a line of its own
        file=_NotebookLine(shell) if in_notebook else sys.stderr,
        disable=in_notebook and not _is_watched(shell),
    )


def with_progress[T](steps: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    """The same steps, with a bar that counts them."""
    with progress_bar(task, total, tr("steps", "progress")) as bar:
        for step in steps:
            yield step
            bar.update()


def blocks_with_progress(task: str, n_rows: int, row_size: int) -> Iterator[slice]:
    """Blocks of queries, with a bar that counts the rows done."""
    blocks = row_blocks(n_rows, max(row_size, 12))  # some 20,000 rows keep all threads busy
    if len(blocks) < 2:  # no progress to show before the end
        yield from blocks
        return
    with progress_bar(task, n_rows) as bar:
        for block in blocks:
            yield block
            bar.update(min(block.stop, n_rows) - block.start)


def _is_watched(shell: Any) -> bool:
    """A front end with a person at it offers to answer `input()`. nbclient and nbval do not."""
    return shell.kernel.get_parent().get("content", {}).get("allow_stdin", False)


class _NotebookLine:
    """A file for tqdm in which each write replaces the last. Printed text would all be saved."""

    encoding = "utf-8"

    def __init__(self, shell: Any):
        self.publish = shell.display_pub.publish
        self.address = {"display_id": uuid4().hex}
        self.shown = False

    def write(self, text: str) -> None:
        if text.strip() or self.shown:
            self.publish({"text/plain": text.strip()}, transient=self.address, update=self.shown)
            self.shown = True
