"""read_samples: one call for every kind of file."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from nncourse.reading import saved
from nncourse.reading.matlab.layouts import Layout
from nncourse.reading.matlab.matfile import mat_variables
from nncourse.reading.matlab.script import script_variables
from nncourse.reading.samples import Reading
from nncourse.reading.tables import classes, columns
from nncourse.reading.tables.features import complete_rows, settle_marks
from nncourse.reading.tables.rows import Header, to_table
from nncourse.reading.tables.splitting import decode, text_rows, workbook_rows
from nncourse.reading.tables.table import MAX_BYTES, Table

WORKBOOKS = {".xlsx", ".xlsm", ".xls"}
MATRIX_ASSIGNMENT = re.compile(r"^[ \t]*\w+[ \t]*=[ \t]*\[", re.MULTILINE)


def read_samples(
    path: str | PathLike,
    label: str | int | None = "auto",
    *,
    features: Sequence[str | int] | None = None,
    drop_incomplete: bool = False,
    header: Header = "auto",
    decimal: str | None = None,
    sheet: str | None = None,
    variables: Sequence[str] | None = None,
    samples_in: str | None = None,
) -> Reading:
    """Read a text table, a workbook, a MATLAB script or a .mat file, of up to 50 MB.

    Returns `.X` of shape (N, d), `.y` of shape (N,) and `.feature_names`. Display the result to
    see what was understood. Where a file can be read in two ways, a ValueError names the option
    that settles it.

    Parameters
    ----------
    label : the label's column, by name or position from 0, or its MATLAB variable; None for none
    features : the columns to use, by name or position
    drop_incomplete : leave out the rows with an empty or non-numeric cell, and list them
    header : the line of the column names, counting from 1; None if there is none
    decimal : "." or ",", for numbers such as 1,234
    sheet : the name of a workbook's sheet
    variables : the MATLAB variables to use, such as ["X", "y"] or ["w1", "w2"]
    samples_in : "rows" or "columns" of a MATLAB matrix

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
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if samples_in not in (None, "rows", "columns"):
        raise ValueError(f"samples_in must be 'rows' or 'columns', not {samples_in!r}.")
    path = Path(path).expanduser()
    try:
        content = _content(path)
        table = saved.saved_table(content)
        is_saved = table is not None
        layout = Layout(label, _as_list(variables), samples_in)
        table = table or _table(content, path.suffix.lower(), header, sheet, layout)
        del content
        options = label, _as_list(features), decimal, drop_incomplete
        return _samples(path.name, table, is_saved, *options)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _as_list(names: Sequence | None) -> list | None:
    return None if names is None else [names] if isinstance(names, str | int) else list(names)


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}, starting from {Path.cwd()}.")
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise ValueError(
            f"The file has {size:,} bytes, and the limit is {MAX_BYTES // 10**6} MB. "
            "Keep fewer rows, or load it with pandas or SciPy."
        )
    if size == 0:
        raise ValueError("The file is empty, so there are no samples.")
    return path.read_bytes()


def _table(content: bytes, suffix: str, header: Header, sheet: str | None, layout: Layout) -> Table:
    if suffix == ".mat":
        return layout.table(mat_variables(content))
    if suffix in WORKBOOKS:
        rows, notes = workbook_rows(content, sheet)
        table = to_table(rows, header, unit="row")
        table.notes += notes
        return table
    text = decode(content)
    if suffix == ".m" or suffix == ".txt" and MATRIX_ASSIGNMENT.search(text):
        return layout.table(script_variables(text))
    return to_table(text_rows(text), header)


def _samples(
    source: str,
    table: Table,
    is_saved: bool,
    label: str | int | None,
    wanted: list | None,
    decimal: str | None,
    drop_incomplete: bool,
) -> Reading:
    given = table.label  # never a feature, even if another label or none is asked for
    if label == "auto":
        table.label = given or columns.find_label(table)
    else:
        table.label = None if label is None else table.find(label, "label")
    if given not in (None, table.label):
        table.columns.remove(given)
        table.notes.append(f"left out {given.name!r}: the classes")
    if wanted is not None:
        features = columns.chosen_features(table, table.label, wanted)
    elif is_saved:
        features = [column for column in table.columns if column is not table.label]
    else:
        features = columns.find_features(table, table.label)
    settle_marks(table, features, decimal)
    y, label_name, bad = None, None, [~np.isfinite(column.values) for column in features]
    if column := table.label:
        is_exact = is_saved and column is given
        bad.append(column.cells == "" if is_exact else classes.lacks_label(column))
    rows = complete_rows(table, [*features, *filter(None, [column])], bad, drop_incomplete)
    if column:
        y = (saved.saved_labels if is_exact else classes.to_labels)(table, column, rows)
        label_name = column.name
    X = np.empty((len(rows), len(features)))
    for j, feature in enumerate(features):
        X[:, j] = feature.values[rows]
    return Reading(source, X, y, [c.name for c in features], label_name, table.notes)
