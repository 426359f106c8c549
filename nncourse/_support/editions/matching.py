"""Tell which cells of two versions of a notebook are the same cell."""

import itertools
import re

from nncourse._support.editions.lines import role, settings
from nncourse._support.notebooks import Cell

FUNCTION = re.compile(r"^def (\w+)\(", re.MULTILINE)


def separated(old: list[Cell], mine: list[Cell]) -> list[Cell]:
    """The student's cells, cut in two wherever two old ones had been merged."""
    ids, cells = {cell["id"] for cell in mine}, list(mine)
    for upper, lower in itertools.pairwise(old):
        top, seam = (role(cell["source"].split("\n")[0]) for cell in (upper, lower))
        if {upper["id"], lower["id"]} <= ids or seam in _roles(upper):
            continue
        for m, cell in enumerate(cells):
            lines = cell["source"].split("\n")
            roles = [role(line) for line in lines]
            if seam in roles and top in roles[: (cut := roles.index(seam))]:
                cells[m : m + 1] = [
                    cell | {"id": upper["id"], "source": "\n".join(lines[:cut]).rstrip()},
                    cell | {"id": lower["id"], "source": "\n".join(lines[cut:])},
                ]
                break
    return cells


def find_origins(old: list[Cell], mine: list[Cell]) -> list[int | None]:
    """For each of the student's cells, the number of the old cell that it is, or is a piece of.

    Ids decide where they can. Splitting, merging and some editors give a cell a new one.
    """
    origins: list[int | None] = [None] * len(mine)
    for alike in (_same_id, _same_text, _same_exercise, _mostly_from):
        for i, original in enumerate(old):
            if i not in origins:
                free = (m for m, origin in enumerate(origins) if origin is None)
                if (m := next((m for m in free if alike(mine[m], original)), None)) is not None:
                    origins[m] = i
    # A cell beside a piece is another piece, if it has lines that the others lack.
    downward = [(m, m - 1) for m in range(1, len(mine))]
    for m, beside in downward + [(beside, m) for m, beside in reversed(downward)]:
        if origins[m] is None and (whole := origins[beside]) is not None:
            found = [_roles(cell) for cell, origin in zip(mine, origins) if origin == whole]
            lacking = _roles(old[whole]).difference(*found)
            if mine[m]["cell_type"] == old[whole]["cell_type"] and lacking & _roles(mine[m]):
                origins[m] = whole
    return origins


def find_ancestors(old: list[Cell], new: list[Cell], edited: set[int]) -> dict[int, int]:
    """For each new cell that continues an old one, the number of that one."""
    ancestors: dict[int, int] = {}
    for alike in (_same_id, _same_text, _same_exercise, _same_settings):
        for j, cell in enumerate(new):
            if j not in ancestors:
                candidates = sorted(edited) if alike is _same_settings else range(len(old))
                free = (i for i in candidates if i not in ancestors.values())
                if (i := next((i for i in free if alike(old[i], cell)), None)) is not None:
                    ancestors[j] = i
    return ancestors


def _same_id(a: Cell, b: Cell) -> bool:
    return a["id"] == b["id"]


def _same_text(a: Cell, b: Cell) -> bool:
    return same([a], b)


def _same_exercise(cell: Cell, blank: Cell) -> bool:
    return cell["cell_type"] == "code" and exercise_name(blank) in FUNCTION.findall(cell["source"])


def _same_settings(a: Cell, b: Cell) -> bool:
    return bool(settings(a["source"]).keys() & settings(b["source"]))


def _mostly_from(cell: Cell, original: Cell) -> bool:
    shared = _roles(cell) & _roles(original)
    return cell["cell_type"] == original["cell_type"] and 2 * len(shared) > len(_roles(cell))


def exercise_name(cell: Cell) -> str | None:
    """The name of the function, if this is a blank homework cell."""
    found = FUNCTION.search(cell["source"])
    return found[1] if found and cell["source"].endswith("raise NotImplementedError") else None


def text_lines(cells: list[Cell]) -> list[str]:
    return [line.rstrip() for line in joined(cells).split("\n") if line.strip()]


def _roles(cell: Cell) -> set[str]:
    return {role(line) for line in text_lines([cell])}


def same(pieces: list[Cell], cell: Cell) -> bool:
    """Whether the pieces together are the cell, but for blank lines."""
    same_kind = all(piece["cell_type"] == cell["cell_type"] for piece in pieces)
    return same_kind and text_lines(pieces) == text_lines([cell])


def joined(cells: list[Cell]) -> str:
    return "\n".join(cell["source"] for cell in cells)
