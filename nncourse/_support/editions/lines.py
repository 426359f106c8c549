"""Merge the student's changes to the text of one cell with ours."""

import ast
import re
import warnings
from difflib import SequenceMatcher

SETTING = re.compile(r"(\w+)\s*=(?!=)")

type Edit = tuple[int, int, list[str]]  # the lines from start to stop become these


def merge_text(old: str, mine: str, new: str) -> str | None:
    """`new` with the edits that turned `old` into `mine`. None if both changed the same line.

    A setting is the exception: `path = ...` is the same line whatever follows, and mine wins.
    """
    if mine.strip() in (old.strip(), new.strip()):
        return new
    if new == old:
        return mine
    old_lines, merged = old.split("\n"), new.split("\n")
    edits, place = _edits(old_lines, mine.rstrip().split("\n")), _places(old_lines, merged)
    placed = [moved for edit in edits if (moved := _moved(edit, old_lines, merged, place))]
    if len(placed) < len(edits):
        return None
    for start, stop, lines in sorted(placed, key=lambda edit: edit[:2])[::-1]:
        merged[start:stop] = lines
    text = "\n".join(merged)
    return None if statements(mine) and statements(new) and not statements(text) else text


def merge_settings(old: str, mine: str, new: str) -> str:
    """`new` with only the settings that I changed, for when the rest cannot be merged."""
    before, chosen = settings(old), settings(mine)
    lines = new.split("\n")
    for name, line in settings(new).items():
        if name in before and chosen.get(name, before[name]) != before[name]:
            lines[lines.index(line)] = _with_new_comment(before[name], chosen[name], line)
    return "\n".join(lines)


def role(line: str) -> str:
    """What makes two lines the same line: the name that a setting sets, or else all the text."""
    setting = SETTING.match(line)
    return f"{setting[1]} =" if setting else line.rstrip()


def _edits(old: list[str], mine: list[str]) -> list[Edit]:
    edits = []
    for kind, start, stop, first, last in _comparison(old, mine).get_opcodes():
        if kind != "equal":
            edits.append((start, stop, mine[first:last]))
        else:
            pairs = zip(range(start, stop), mine[first:last])
            edits += [(i, i + 1, [line]) for i, line in pairs if line.rstrip() != old[i].rstrip()]
    return edits


def _comparison(a: list[str], b: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [*map(role, a)], [*map(role, b)], autojunk=False)


def _moved(edit: Edit, old: list[str], new: list[str], place: dict[int, int]) -> Edit | None:
    """The same edit in the line numbers of `new`, if its place is still there."""
    start, stop, lines = edit
    if start == stop:  # added lines stay below the line that they followed, or above the next
        if start == 0 or start == len(old):
            at = len(new) if start else 0
        elif start - 1 in place or start in place:
            at = place[start - 1] + 1 if start - 1 in place else place[start]
        else:
            return None
        return at, at, lines
    at = place.get(start, -1)
    if any(place.get(i) != at + i - start for i in range(start, stop)):
        return None
    if stop - start == len(lines) == 1 and _is_setting(old[start]) and _is_setting(new[at]):
        return at, at + 1, [_with_new_comment(old[start], lines[0], new[at])]
    return (
        (at, at + stop - start, lines) if old[start:stop] == new[at : at + stop - start] else None
    )


def _places(old: list[str], new: list[str]) -> dict[int, int]:
    """For each old line that is still there, its number in `new`. A setting may have moved."""
    blocks = _comparison(old, new).get_matching_blocks()
    place = {i + step: j + step for i, j, size in blocks for step in range(size)}
    free = {role(line): j for j, line in enumerate(new) if j not in place.values()}
    for i, line in enumerate(old):
        if i not in place and _is_setting(line) and role(line) in free:
            place[i] = free.pop(role(line))
    return place


def _is_setting(line: str) -> bool:
    """Whether the line gives a name a plain value, such as a number or a file name."""
    code = statements(line) if SETTING.match(line) else None
    return code is not None and sum(isinstance(node, ast.Name) for node in ast.walk(code[0])) == 1


def _with_new_comment(old: str, mine: str, new: str) -> str:
    (_, old_comment), (code, comment), (_, new_comment) = map(_code_and_comment, (old, mine, new))
    return code + (new_comment if comment == old_comment else comment)


def _code_and_comment(line: str) -> tuple[str, str]:
    code, mark, comment = line.rpartition("  # ")
    return (code, mark + comment) if mark and statements(code) else (line, "")


def statements(text: str) -> list[ast.stmt] | None:
    """None if the text is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of "D:\data"
            return ast.parse(text).body
    except SyntaxError, ValueError, MemoryError, RecursionError:
        return None


def settings(source: str) -> dict[str, str]:
    """The last line that sets each setting, by its role."""
    return {role(line): line for line in source.split("\n") if _is_setting(line)}
