"""The course's files as they were handed out, which tells a student's changes from ours.

A working folder has a record of each file that it received. Folders of version 0.1.0 have none, so
the records of that one version ship with the package.
"""

import hashlib
import json
import lzma
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from nncourse._support.editions.matching import text_lines
from nncourse._support.notebooks import Cell, parse_notebook

RECORDS = ".nncourse"
FIRST_EDITION = Path(__file__).with_name("0.1.0.json.xz")


@dataclass(frozen=True)
class Original:
    """One edition of one file. Only a notebook has cells, and they hold no outputs."""

    file: str
    digest: str
    cells: list[Cell]

    @classmethod
    def of(cls, file: Path, content: bytes) -> Self:
        cells = parse_notebook(content)["cells"] if file.suffix == ".ipynb" else []
        bare = [{key: cell[key] for key in ("id", "cell_type", "source")} for cell in cells]
        return cls(file.as_posix(), digest(content), bare)

    @cached_property
    def lines(self) -> set[str]:
        return set(text_lines(self.cells))


def digest(content: bytes) -> str:
    """The same for either line ending, since git changes those on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def first_edition() -> list[Original]:
    fields = json.loads(lzma.decompress(FIRST_EDITION.read_bytes()))
    return [Original(**original) for original in fields]


def received(folder: Path) -> list[Original]:
    """Every original that the folder may hold a copy of."""
    originals = first_edition()
    for record in sorted(folder.glob(f"{RECORDS}/*.json")):
        with suppress(ValueError, TypeError):  # a damaged record is as good as none
            originals.append(Original(**json.loads(record.read_bytes())))
    return originals


def remember(folder: Path, original: Original) -> None:
    name = f"{Path(original.file).stem}-{original.digest}.json"
    write_whole(folder / RECORDS / name, json.dumps(asdict(original)).encode())


def write_whole(path: Path, content: bytes) -> None:
    """Create or replace the file. Whenever this is stopped, the file is all old or all new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
