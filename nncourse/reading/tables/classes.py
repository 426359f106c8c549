"""From the cells of a label column to classes."""

import re
import unicodedata
from collections import Counter
from itertools import groupby

import numpy as np

from nncourse._support.checks import LARGEST_EXACT_INTEGER
from nncourse._support.language import tr
from nncourse.reading.tables.table import Column, Table, class_key, is_missing, listing, number


def lacks_label(column: Column) -> np.ndarray:
    """True for each row without a label. Among codes such as EU and AS, NA is one more."""
    if column.cells.dtype == float:
        return ~np.isfinite(column.values)
    missing = set(filter(is_missing, set(column.cells)))
    if column.is_word.any() and all(re.fullmatch("[A-Z]{2}", word) for word in set(column.words)):
        missing.discard("NA")
    return np.isin(column.cells, list(missing))


def to_labels(table: Table, column: Column, rows: np.ndarray) -> np.ndarray:
    """The labels of these rows, as integers if they all are, or else as text."""
    values = column.values[rows]
    if (abs(values) < LARGEST_EXACT_INTEGER).all():
        if not (values % 1).any():
            spelled = {str(cell).strip() for cell in set(column.cells[rows])}
            for value, group in groupby(sorted(spelled, key=number), key=number):
                if len(cells := sorted(group)) > 1:
                    table.notes.append(tr(t"merged {listing(map(repr, cells))} into {value:.0f}"))
            return values.astype(np.int64)
        if len(np.unique(values)) > max(2, len(values) / 2):
            example = values[values % 1 != 0][0]
            raise ValueError(
                tr(
                    t"The label {column.name!r} holds measurements, such as "
                    t"{example}, and not classes. Choose another with label=."
                )
            )
    tidy = {cell: unicodedata.normalize("NFC", str(cell).strip()) for cell in set(column.cells)}
    counts = Counter(tidy[column.cells[row]] for row in rows)
    spellings: dict[str, list[str]] = {}
    for label, _ in counts.most_common():
        spellings.setdefault(class_key(label), []).append(label)
    usual = {label: group[0] for group in spellings.values() for label in group}
    table.notes += [
        tr(t"merged {listing(map(repr, others))} into {first!r}")
        for first, *others in spellings.values()
        if others
    ]
    folded = Counter(key.casefold() for key in spellings)
    if alike := sorted(group[0] for key, group in spellings.items() if folded[key.casefold()] > 1):
        table.notes.append(
            tr(t"kept {listing(map(repr, alike))} apart: in a short code, case counts")
        )
    labels = (usual[tidy[column.cells[row]]] for row in rows)
    return np.fromiter(labels, np.array(list(usual.values())).dtype, len(rows))
