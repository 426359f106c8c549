"""Write files safely: replace nothing, and leave no half of a file."""

import csv
import io
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from nncourse._support.language import tr

LONGEST_TEXT = 32_000  # a spreadsheet's cell holds little more


def write_new(path: Path, content: bytes) -> bool:
    """Create the file and its folders. If the name is taken, change nothing and return False."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # or the next copy would keep half a file as the student's work
        raise
    return True


def to_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """CSV that Excel opens with any script intact, and with no text taken for a formula."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guard(cell) if type(cell) is str else cell for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _guard(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        start = text[:20]
        raise ValueError(tr(t"{start!r}… has over {LONGEST_TEXT:,} characters. Shorten it."))
    return text if text[:1].isalpha() else f"'{text}"


def save_new(path: Path, content: bytes) -> Path:
    """The first of name, name-2, name-3 … that already holds this content, or is free for it."""
    numbered = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    return next(
        name
        for name in itertools.chain([path], numbered)
        if _holds(name, content) or write_new(name, content)
    )


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.read_bytes() == content
    except PermissionError:  # Windows may lock a file that is open in Word or Excel
        return False
