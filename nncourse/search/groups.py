"""A cluster tree whose groups are given, as they are in a textbook problem."""

from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.search.hierarchy import MOST_LEVELS, Hierarchy
from nncourse.search.metrics import Metric

type Group = list  # a leaf lists row numbers, and any other node lists its children's groups


class GivenHierarchy(Hierarchy):
    """Nodes are numbered level by level, and a leaf keeps its samples in the order given."""

    def __init__(self, X: Floats, metric: Metric, root: Group):
        self.groups = [root]
        for group in self.groups:  # the list grows as we go
            self.groups += _children(group)
        branching = max(len(_children(group)) for group in self.groups)
        super().__init__(X, metric, branching, None, np.array(_rows(root), np.intp))

    def _is_parent(self) -> np.ndarray:
        return np.array([bool(_children(group)) for group in self.groups[: len(self.size)]])

    def _divide(self, parents: Integers, points: Floats) -> tuple[Integers, Integers]:
        families = [self.groups[p] for p in parents]
        sizes = [len(_rows(child)) for family in families for child in family]
        return np.array(list(map(len, families))), np.repeat(np.arange(len(sizes)), sizes)


def as_groups(groups: Iterable, n_samples: int, first: int = 0) -> Group:
    """Nested lists that hold each row once. In `groups`, the rows count from `first`."""
    entries = list(groups) if _is_group(groups) else []
    if len(entries) == n_samples and not any(map(_is_group, entries)):  # a label for each row
        rows: dict[Any, Group] = {}
        for row, label in enumerate(entries):
            rows.setdefault(label, []).append(row)
        return list(rows.values())

    root, last = _nested(entries, first, MOST_LEVELS), n_samples - 1 + first
    counts = Counter(_rows(root))
    for row in sorted(counts.keys() | set(range(n_samples))):
        number, count = row + first, counts[row]
        if not 0 <= row < n_samples:
            raise ValueError(
                tr(t"groups holds {number}, but the samples are numbered from {first} to {last}.")
            )
        if count != 1:
            raise ValueError(
                tr(
                    t"groups must hold each number from {first} to {last} once, "
                    t"but it holds sample {number} in {count} places."
                )
            )
    return root


def _nested(group: Iterable, first: int, levels_left: int) -> Group:
    entries = list(group)
    if entries and all(isinstance(entry, Integral) for entry in entries):
        return [int(entry) - first for entry in entries]
    if not entries or not all(map(_is_group, entries)):
        raise ValueError(
            tr(
                "Each group must list either sample numbers or smaller groups, and none may be "
                "empty. For example, groups=[[1, 2], [[3], [4, 5]]]."
            )
        )
    if not levels_left:
        raise ValueError(
            tr(t"groups is nested too deeply. A tree has at most {MOST_LEVELS} levels.")
        )
    return [_nested(entry, first, levels_left - 1) for entry in entries]


def _is_group(entry: Any) -> bool:
    return isinstance(entry, Iterable) and not isinstance(entry, str)


def _children(group: Group) -> list[Group]:
    return group if isinstance(group[0], list) else []


def _rows(group: Group) -> list[int]:
    return [row for child in _children(group) for row in _rows(child)] or group
