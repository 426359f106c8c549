"""Which column of a table is the label, and which are features."""

import re
from collections.abc import Sequence
from itertools import compress, islice

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.tables.classes import lacks_label
from nncourse.reading.tables.table import (
    Column,
    Table,
    class_key,
    is_label_name,
    listing,
    name_key,
    names_of,
)

MOST_CLASSES = 30  # for a label that only its whole numbers give away

ID_NAME = re.compile(
    r"(sample|row|case|record|serial|item|samplecode)?(id|no|nr|num|number|index|idx)"
    r"|sample|row|obs|unnamed\d+|样本|.*(序号|编号|学号|行号|样本号|索引)"
)
ID_ENDING = re.compile(r"([ _.-]id|[^A-Z]I[dD])$")
FEATURE_NAME = re.compile(r"([xyzf]|feature|特征)\d*")
NUMBER_WITH_UNIT = re.compile(r"[^\w\s]{0,2} ?\d[\d.,' ]*\D{0,6}")


def is_possible(column: Column) -> bool:
    """Whether the column could hold classes: it has a few words or whole numbers, which repeat."""
    n, kinds = len(column.cells), len(column.kinds)
    if column.is_text:
        return 1 <= kinds <= max(n / 2, min(n - 1, 10))
    return column.is_whole and 2 <= kinds <= min(MOST_CLASSES, 2 * n / 3)


def is_apt(column: Column) -> bool:
    """Whether it looks like classes: words, or codes such as 1, 2, 3, but not heights or sizes."""
    if not is_possible(column) or (count := len(column.kinds)) == 1:
        return False
    low, high = column.kinds[0], column.kinds[-1]
    return column.is_text or count <= 3 and high < 10 or abs(low) <= 1 and high < 2 * count


def same_groups(a: Column, b: Column) -> bool:
    """Whether one column only renames the values of the other."""
    if not 1 < len(a.kinds) == len(b.kinds) <= 2 * len(b.cells) / 3:
        return False
    rows = ~(lacks_label(a) | lacks_label(b))
    pairs = set(compress(zip(*(c.cells if c.is_text else c.values for c in (a, b))), rows))
    return len({(class_key(str(p)), class_key(str(q))) for p, q in pairs}) == len(b.kinds)


def find_label(table: Table) -> Column:
    """The column with a label's name, or else the only apt one, if it stands first or last."""
    columns = [c for c in table.columns if not _has_id_name(c) and not _counts_rows(c, table)]
    possible = list(filter(is_possible, columns))
    named = [column for column in table.columns if is_label_name(column.name)]
    if not named and not any(name_key(column.name) == "x" for column in columns):
        named = [column for column in filter(is_apt, possible) if name_key(column.name) == "y"]
    if apt := named or list(filter(is_apt, possible)):
        best = max(apt, key=lambda column: column.is_text)
        usable = [c for c in columns if c in apt or not (_why_no_feature(c) or _may_be_id(c))]
        is_few = best.is_text or len(best.kinds) <= max(MOST_CLASSES, len(table) / 4)
        is_placed = is_few if named else best is usable[-1 if usable[-1] in possible else 0]
        if is_placed and all(c is best or best.is_text and same_groups(best, c) for c in apt):
            return best
    if possible or named:
        raise which_label([column for column in table.columns if column in named + possible])
    raise ValueError(
        tr(
            t"No column looks like a label: {names_of(table.columns)}. If one holds the classes, "
            t"name it with label=. If they are in another file, give it as labels=, or give a list "
            t"of files, one for each class. If the samples have no classes, pass label=None."
        )
    )


def which_label(candidates: list[Column]) -> ValueError:
    shown = "".join(f"\n  label={c.name!r}: {listing(c.kinds, most=6)}" for c in candidates)
    return ValueError(
        tr(
            t"It is not clear which column is the label. Pass one of these, or label=None if the "
            t"samples have no classes.{shown}"
        )
    )


def find_features(table: Table) -> list[Column]:
    """All columns of measurements. The others go into the table's notes."""
    notes = {c: _why_no_feature(c) for c in table.columns if c is not table.label}
    features = [column for column in notes if not notes[column]]
    counting = [column for column in features if _counts_rows(column, table)]
    are_points = not table.label and len(features) == 2 and features[0].named == features[1].named
    if len(counting) == 1 < len(features) and not are_points:
        notes[counting[0]] = tr(t"left out {counting[0].name!r}: it numbers the rows")
        features.remove(counting[0])
    for column in features[::-1]:
        is_copy = table.label and same_groups(table.label, column)
        if is_copy and len(features) > 1 and not FEATURE_NAME.fullmatch(name_key(column.name)):
            notes[column] = tr(t"left out {column.name!r}: the label in other words")
            features.remove(column)
        elif is_copy:
            notes[column] = tr(t"kept {column.name!r}: it gives the label away, so check it")
    table.notes += filter(None, notes.values())
    if not features:
        raise ValueError(
            tr(
                t"No column of numbers is left to be a feature, among {names_of(table.columns)}. "
                t"If there is one, name it in features=[...]."
            )
        )
    first, *others = features
    is_doubtful = _may_be_id(first) and not all(map(_may_be_id, others))
    if is_doubtful and first.named:
        table.notes.append(tr(t"kept {first.name!r}: if it is an id, leave it out with features="))
    elif is_doubtful:
        raise ValueError(
            tr(
                t"The numbers in {first.name}, such as {first.numbers[0]:.0f}, may be ids. If they "
                t"are, pass features={positions(table, others)}. If they are measurements, add "
                t"position {table.columns.index(first)} to these."
            )
        )
    if not table.label and is_apt(features[-1]) and not all(c.is_whole for c in features):
        table.notes.append(
            tr(t"kept {features[-1].name!r}: if it holds classes, name it with label=")
        )
    return features


def positions(table: Table, columns: list[Column]) -> Sequence[int]:
    """What to pass as features= to get these columns."""
    wanted = set(columns)
    found = [n for n, column in enumerate(table.columns) if column in wanted]
    run = range(found[0], found[-1] + 1)
    return run if len(run) == len(found) > 12 else found


def chosen_features(table: Table, wanted: Sequence[str | int]) -> list[Column]:
    """The columns asked for, in that order."""
    features = [table.find(name, "features") for name in wanted]
    if table.label in features or not features:
        raise ValueError(tr("features= must list one or more columns, and not the label."))
    used = {table.label, *features}
    if others := [column for column in table.columns if column not in used]:
        table.notes.append(tr(t"left out {names_of(others)}: not in features="))
    return features


def _why_no_feature(column: Column) -> str:
    if _has_id_name(column):
        return tr(t"left out {column.name!r}: an id, not a measurement")
    if not column.numbers.size and not column.is_word.any() and column.cells.dtype != float:
        return tr(t"left out {column.name!r}: empty")
    # "1.5 cm" is a feature with a mistake in it. It stays, so that the mistake is reported.
    has_unit = [bool(NUMBER_WITH_UNIT.fullmatch(word)) for word in islice(column.words, 200)]
    if column.is_text and 2 * sum(has_unit) <= len(has_unit):
        return tr(t"left out {column.name!r}: text, not numbers")
    is_label = is_label_name(column.name) and is_apt(column)
    return tr(t"left out {column.name!r}: the classes") if is_label else ""


def _may_be_id(column: Column) -> bool:
    values = column.numbers
    is_large = column.is_whole and bool(np.median(values) >= 1000)
    return is_large and len(column.kinds) > 0.8 * len(values)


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
