"""Which column of a table is the label, and which are features."""

import re
from collections.abc import Sequence

import numpy as np

from nncourse.reading.tables.classes import class_key
from nncourse.reading.tables.table import Column, Table, is_label_name, name_key, names_of

MOST_CLASSES = 30  # for a label that only its whole numbers give away

ID_NAME = re.compile(
    r"(sample|row|case|record|serial|item)?(id|no|nr|num|number|index|idx)"
    r"|sample|row|obs|unnamed\d+|样本|.*(序号|编号|学号|行号|样本号|索引)"
)
ID_ENDING = re.compile(r"([ _.-]id|[^A-Z]I[dD])$")
FEATURE_NAME = re.compile(r"([xyzf]|feature|特征)\d*")
NUMBER_WITH_UNIT = re.compile(r"([^\w\s]{0,2}|\w+\.? )\d[\d.,' ]*\D{0,6}")


def has_few_whole_numbers(column: Column) -> bool:
    n = len(column.numbers)
    return column.is_whole and 2 <= len(np.unique(column.numbers)) <= min(MOST_CLASSES, 2 * n / 3)


def find_label(table: Table) -> Column:
    """The column with a usual name; else the only one of text; else of a few whole numbers."""
    columns = [column for column in table.columns if not _has_id_name(column)]
    n = len(table.columns[0].values)
    kinds = {c: len(set(map(class_key, set(c.words)))) for c in columns if c.is_text}
    candidates = (
        [column for column in table.columns if is_label_name(column.name)]
        or [column for column in kinds if 2 <= kinds[column] <= max(n / 2, min(n - 1, 10))]
        or [column for column in columns if has_few_whole_numbers(column) or kinds.get(column) == 1]
    )
    called_y = [column for column in candidates if name_key(column.name) == "y"]
    if len(called_y) == 1 and not any(name_key(column.name) == "x" for column in columns):
        return called_y[0]
    if len(candidates) > 1:
        raise ValueError(
            f"Several columns could be the label: {names_of(candidates)}. "
            f"Choose one, as in label={candidates[-1].name!r}."
        )
    if not candidates:
        raise ValueError(
            f"No column looks like a label: {names_of(table.columns)}. If one holds the classes, "
            "name it with label=. Otherwise add a class column (in MATLAB, one matrix for each "
            "class also works), or pass label=None if the samples have no classes."
        )
    return candidates[0]


def find_features(table: Table, label: Column | None) -> list[Column]:
    """All other columns but those of text or ids, which go into the table's notes."""
    reasons = {column: _why_no_feature(column) for column in table.columns if column is not label}
    features = [column for column, reason in reasons.items() if not reason]
    counting = [column for column in features if _counts_rows(column, table)]
    if len(counting) == 1 < len(features):
        reasons[counting[0]] = "it numbers the rows"
        features.remove(counting[0])
    for reason in dict.fromkeys(filter(None, reasons.values())):
        left_out = [column for column in reasons if reasons[column] == reason]
        table.notes.append(f"left out {names_of(left_out)}: {reason}")
    if not features:
        raise ValueError(
            f"No column of numbers is left to be a feature, among {names_of(table.columns)}. "
            "If there is one, name it in features=[...]."
        )
    return features


def chosen_features(
    table: Table, label: Column | None, wanted: Sequence[str | int]
) -> list[Column]:
    """The columns asked for, in that order."""
    features = [table.find(name, "features") for name in wanted]
    if label in features or not features:
        raise ValueError("features= must list one or more columns, and not the label.")
    others = [column for column in table.columns if column not in [label, *features]]
    table.notes += [f"left out {names_of(others)}: not in features="] * bool(others)
    return features


def _why_no_feature(column: Column) -> str:
    if _has_id_name(column):
        return "an id, not a measurement"
    if not column.numbers.size and not column.words.size and column.cells.dtype != float:
        return "empty"
    # "1.5 cm" is a feature with a mistake in it. It stays, so that the mistake is reported.
    measured = sum(bool(NUMBER_WITH_UNIT.fullmatch(word)) for word in column.words[:200])
    if len(column.words) > 3 * len(column.numbers) and 2 * measured <= len(column.words[:200]):
        return "text, not numbers"
    return ""


def _has_id_name(column: Column) -> bool:
    is_id = column.name == "#" or ID_NAME.fullmatch(name_key(column.name))
    return bool(is_id or ID_ENDING.search(column.name)) and (column.is_text or column.is_whole)


def _counts_rows(column: Column, table: Table) -> bool:
    """Whether the values are row numbers: in order, shuffled, with gaps, or anew in each class."""
    if not column.is_whole or FEATURE_NAME.fullmatch(name_key(column.name)):
        return False
    values, is_first = column.numbers, column is table.columns[0]
    n, steps = len(values), np.diff(values)
    if n < 10:
        return n >= 5 and bool((steps == 1).all())
    if len(np.unique(values)) == n:
        if is_first and not column.named and table.columns[1:] and table.columns[1].named:
            return True  # the index that pandas and R write
        room = 1 if not is_first else 4 if not column.named and (steps > 0).all() else 1.25
        return bool(np.ptp(values) < room * n)  # deleted rows leave gaps
    restarts = values[1:][steps != 1]
    return is_first and len(restarts) < n / 3 and bool((restarts == values[0]).all())
