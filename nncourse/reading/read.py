"""read_samples: one call for every kind of file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from nncourse._support.language import mark, tr
from nncourse.reading import several
from nncourse.reading.formats import Reader
from nncourse.reading.matlab.layouts import Layout
from nncourse.reading.samples import Reading
from nncourse.reading.saved import LABEL_TYPES, saved_labels
from nncourse.reading.tables import columns
from nncourse.reading.tables.classes import to_labels
from nncourse.reading.tables.features import complete_rows, settle_marks
from nncourse.reading.tables.rows import Header
from nncourse.reading.tables.table import Table, listing

LAST_RESORT = mark('If nothing helps, see "Supplying X and y yourself" in the design lab.')


def read_samples(
    path: str | PathLike | Sequence[str | PathLike],
    label: str | int | None = "auto",
    *,
    labels: str | PathLike | None = None,
    features: Sequence[str | int] | None = None,
    drop_incomplete: bool = False,
    header: Header = "auto",
    decimal: str | None = None,
    sheet: str | None = None,
    variables: Sequence[str] | None = None,
    samples_in: str | None = None,
) -> Reading:
    """Read a text table, a workbook, or a MATLAB, NumPy, ARFF or LIBSVM file of up to 50 MB.

    Returns `.X` of shape (N, d), `.y` of shape (N,) and `.feature_names`. Display the result to
    see what was understood. Where a file can be read in two ways, a ValueError names the option
    that settles it.

    Parameters
    ----------
    path : a file, or a list of files with one class each, which is named for its file
    label : the label's column, by name or position from 0, or its MATLAB variable; None for none
    labels : a second file, with the label of each sample
    features : the columns to use, by name or position
    drop_incomplete : leave out the rows with an empty or non-numeric cell, and list them
    header : the line of the column names, counting from 1; None if there is none
    decimal : "." or ",", for numbers such as 1,234
    sheet : the name of a workbook's sheet
    variables : the MATLAB or NumPy variables to use, such as ["X", "y"] or ["w1", "w2"]
    samples_in : "rows" or "columns" of a MATLAB or NumPy matrix

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "fruit.csv")
    ...     _ = path.write_text("id;mass;class\\n1;0,5;fig\\n2;0,6;Fig\\n3;1,8;pear")
    ...     read_samples(path)
    fruit.csv: 3 samples, 1 feature
    features: 'mass'
    label:    'class'
    classes:  'fig' (2), 'pear' (1)
    note:     left out 'id': an id, not a measurement
    note:     merged 'Fig' into 'fig'
    """
    if decimal not in (None, ".", ","):
        raise ValueError(tr(t"decimal must be '.' or ',', not {decimal!r}."))
    if samples_in not in (None, "rows", "columns"):
        raise ValueError(tr(t"samples_in must be 'rows' or 'columns', not {samples_in!r}."))
    is_list = not isinstance(path, str | PathLike)
    paths = [Path(one).expanduser() for one in _as_list(path) or []]
    if not paths or labels is not None and (is_list or not isinstance(labels, str | PathLike)):
        raise ValueError(tr("Give one file, a list of files, or one file and another as labels=."))
    layout = Layout(None if is_list or labels else label, _as_list(variables), samples_in)
    table, *_ = tables = [_table(one, Reader(layout, header, sheet)) for one in paths]
    if labels:
        other = Path(labels).expanduser()
        theirs = _table(other, Reader(Layout(label, None, None), labels_of=len(table)))
    with _naming(source := listing(one.name for one in paths)):
        if is_list:
            table = several.stacked([one.stem for one in paths], tables, label)
        if labels:
            table = several.with_labels(table, theirs, other.name, label)
        _set_label(table, "auto" if labels and label is not None else label)
        return _reading(source, table, _as_list(features), decimal, drop_incomplete)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{source}: {error}\n{tr(LAST_RESORT)}") from None


def _table(path: Path, reader: Reader) -> Table:
    with _naming(path.name):
        return reader.table(path)


def _as_list(given: Any) -> list | None:
    if given is None:
        return None
    return [given] if isinstance(given, str | int | PathLike) else list(given)


def _set_label(table: Table, label: str | int | None) -> None:
    if label == "auto":
        table.label = table.label or columns.find_label(table)
    elif (chosen := None if label is None else table.find(label, "label")) is not table.label:
        table.drop_label()
        table.label = chosen


def _reading(
    source: str, table: Table, wanted: list | None, decimal: str | None, drop: bool
) -> Reading:
    if wanted is not None:
        features = columns.chosen_features(table, wanted)
    elif table.is_saved:
        features = [column for column in table.columns if column is not table.label]
    else:
        features = columns.find_features(table)
    settle_marks(table, features, decimal)
    rows = complete_rows(table, features, drop)
    y, label_name = None, None
    if label := table.label:
        is_exact = table.is_saved and label.name in LABEL_TYPES
        y, label_name = (saved_labels if is_exact else to_labels)(table, label, rows), label.name
    X = np.empty((len(rows), len(features)))
    for j, feature in enumerate(features):
        X[:, j] = feature.values[rows]
    return Reading(source, X, y, [column.name for column in features], label_name, table.notes)
