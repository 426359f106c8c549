"""Carry a student's work from their copy of a chapter into its new edition."""

import ast
import copy
import re
import uuid
from collections import defaultdict
from dataclasses import dataclass, field

from nncourse._support.editions.lines import merge_settings, merge_text, statements
from nncourse._support.editions.matching import (
    FUNCTION,
    exercise_name,
    find_ancestors,
    find_origins,
    joined,
    same,
    separated,
    text_lines,
)
from nncourse._support.language import mark, tr
from nncourse._support.notebooks import Cell

BOTH_CHANGED = mark(
    "**From `nncourse update`:** you and the new edition both changed the cell above. "
    "Your version follows. Move over what you still need, then delete it and this note."
)
REMOVED = mark(
    "**From `nncourse update`:** the new edition no longer has the next cell. "
    "It is still here because you changed it."
)
REWORDED = mark(
    "**From `nncourse update`:** this exercise now reads as shown here. "
    "Your answer follows, as you wrote it.\n\n````python\n{exercise}\n````"
)
STILL_USED = mark("# From nncourse update: the chapter no longer has this, but your code uses it.")


@dataclass
class Merged:
    """The cells of the updated chapter, and those of the student's that got a note above them."""

    cells: list[Cell] = field(default_factory=list)
    unplaced: list[Cell] = field(default_factory=list)

    def set_aside(self, note: str, pieces: list[Cell]) -> None:
        self.cells += [{"cell_type": "markdown", "metadata": {}, "source": note}, *pieces]
        self.unplaced.append(pieces[0])


def merge_cells(old: list[Cell], mine: list[Cell], new: list[Cell]) -> Merged:
    """All the new cells, with whatever `mine` has changed in `old` or added to it."""
    mine = separated(old, mine)
    origins = find_origins(old, mine)
    pieces = defaultdict(list)  # the student's cells that each old cell has become
    for cell, origin in zip(mine, origins):
        pieces[origin].append(cell)
    edited = {i for i, cell in enumerate(old) if pieces[i] and not same(pieces[i], cell)}
    ancestors = find_ancestors(old, new, edited)

    # A cell with no place of its own stays below the nearest cell above it that has one.
    below: dict[int | None, Merged] = defaultdict(Merged)
    anchor = None
    for cell, origin in zip(mine, origins):
        if origin is None:
            below[anchor].cells.append(cell)
        elif origin in ancestors.values():
            anchor = origin
        elif origin in edited and cell is pieces[origin][0]:
            below[anchor].set_aside(tr(REMOVED), pieces[origin])

    merged, other_results = below[None], False
    for j, cell in enumerate(new):
        if other_results:  # the stored outputs are of our settings, not the student's
            cell = _unrun(cell)
        if (i := ancestors.get(j)) is None or not pieces[i]:
            merged.cells.append(cell)
            continue
        _place(merged, old[i], pieces[i], cell)
        merged.cells += below[i].cells
        merged.unplaced += below[i].unplaced
        other_results |= i in edited and cell["cell_type"] == "code" and not exercise_name(cell)
    merged.cells = _with_unique_ids(_with_dropped_code(old, mine, merged.cells))
    return merged


def _place(merged: Merged, old: Cell, pieces: list[Cell], new: Cell) -> None:
    """Add what the new cell and the student's version of the old one come to."""
    same_kind = all(piece["cell_type"] == new["cell_type"] for piece in pieces)
    if new["source"] in (old["source"], joined(pieces)):
        merged.cells += [pieces[0] | {"id": new["id"]}, *pieces[1:]]
    elif same(pieces, old):
        merged.cells.append(new)
    elif same_kind and (text := merge_text(old["source"], joined(pieces), new["source"])):
        merged.cells.append(_unrun(pieces[0]) | {"id": new["id"], "source": text})
    elif same_kind and exercise_name(new):
        answer = [pieces[0] | {"id": new["id"]}, *pieces[1:]]
        merged.set_aside(tr(REWORDED).format(exercise=new["source"]), answer)
    else:
        text = merge_settings(old["source"], joined(pieces), new["source"])
        merged.cells.append(_unrun(new) | {"source": text})
        merged.set_aside(tr(BOTH_CHANGED), pieces)


def _with_dropped_code(old: list[Cell], mine: list[Cell], cells: list[Cell]) -> list[Cell]:
    """Add a cell with the imports and functions that we have dropped and the student uses."""
    own = set(text_lines(_code(mine))) - set(text_lines(old))
    dropped, present = _definitions(old), _definitions(cells)
    kept: set[str] = set()
    while more := (set(re.findall(r"\w+", " ".join(own))) & dropped.keys()) - {*present, *kept}:
        kept |= more
        own |= {dropped[name] for name in more}
    if not kept:
        return cells
    source = "\n".join([tr(STILL_USED), *(code for name, code in dropped.items() if name in kept)])
    at = cells.index(_code(cells)[0])
    return [
        *cells[:at],
        _unrun({"cell_type": "code", "metadata": {}, "source": source}),
        *cells[at:],
    ]


def _definitions(cells: list[Cell]) -> dict[str, str]:
    """The code that defines each imported name and each function."""
    definitions: dict[str, str] = {}
    for cell in _code(cells):
        definitions |= dict.fromkeys(FUNCTION.findall(cell["source"]), "")  # even if unfinished
        for node in statements(cell["source"]) or []:
            if isinstance(node, ast.FunctionDef):
                definitions[node.name] = ast.unparse(node)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = alias.asname or alias.name.partition(".")[0]
                    definitions[name] = ast.unparse(copy.replace(node, names=[alias]))
    return definitions


def _code(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell["cell_type"] == "code"]


def _unrun(cell: Cell) -> Cell:
    return cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell


def _with_unique_ids(cells: list[Cell]) -> list[Cell]:
    by_id = {}
    for cell in cells:
        name = cell["id"] if cell.get("id") and cell["id"] not in by_id else uuid.uuid4().hex[:8]
        by_id[name] = cell | {"id": name}
    return list(by_id.values())
