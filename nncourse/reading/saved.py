"""The file that `save_samples` writes. Students keep such files, so the format never changes.

It is CSV in UTF-8 with a byte-order mark. The last name of its header, such as `label [text]`,
gives the labels' type and tells the reader to take every cell as it stands.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse._support.files import save_new, to_csv
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse.reading.tables.rows import under_header
from nncourse.reading.tables.splitting import split
from nncourse.reading.tables.table import MAX_BYTES, Column, Table

LABEL_TYPES: dict[str, Callable[[str], Any]] = {
    "label [text]": lambda cell: cell.removeprefix("'"),
    "label [integer]": int,
    "label [float]": float,
    "label [boolean]": lambda cell: bool(["false", "true"].index(cell.lower())),
}
LABEL_HEADERS = dict(zip([str, int, float, bool], LABEL_TYPES))
SIGNATURE = re.compile(rb',"?label \[(text|integer|float|boolean)\]"?\r?\n')


def save_samples(
    path: str | PathLike, X: ArrayLike, y: ArrayLike, feature_names: Sequence[str] | None = None
) -> Path:
    """Write X, shape (N, d), and y, shape (N,), to a .csv file that `read_samples` reads exactly.

    No file is ever replaced. If `path` holds something else, the samples go to name-2.csv,
    name-3.csv and so on. If one of these holds the same samples, nothing is written.
    Returns the path of the file that holds them.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [save_samples(f"{folder}/set.csv", [[x]], ["a"]).name for x in (0.1, 0.2, 0.1)]
    ['set.csv', 'set-2.csv', 'set.csv']
    """
    if Path(path).suffix.lower() != ".csv":
        raise ValueError(tr(t"Samples are saved as CSV, so {Path(path).name!r} must end in .csv."))
    samples = as_samples(X)
    n, d = samples.shape
    names = [f"x{j + 1}" for j in range(d)] if feature_names is None else list(feature_names)
    if len(names) != d:
        raise ValueError(tr(t"X has {d} features, but feature_names has {len(names)} names."))
    encode_labels(y, n)
    labels = np.array(np.ravel(np.asarray(y)).tolist())
    kind = type(labels.item(0))
    if kind not in LABEL_HEADERS:
        raise ValueError(tr(t"Labels must be text, numbers or booleans, not {kind.__name__}."))
    rows = ([*x, label] for x, label in zip(samples.tolist(), labels.tolist()))
    content = to_csv([[*map(str, names), LABEL_HEADERS[kind]], *rows])
    if len(content) > MAX_BYTES:
        raise ValueError(
            tr(
                t"The file would be over {MAX_BYTES // 10**6} MB, too large for read_samples. "
                t"Save fewer samples, or use numpy.savez."
            )
        )
    return save_new(Path(path), content)


def saved_table(content: bytes) -> Table | None:
    """The table of a saved file, with its label. None for any other file."""
    if not (content.startswith(BOM_UTF8) and SIGNATURE.search(content)):
        return None
    rows = split(content.decode("utf-8-sig"), ",")
    header, samples = rows[0], rows.part(1)
    if header.cells[-1] not in LABEL_TYPES:
        return None
    table = under_header(header, samples)
    for column, name in zip(table.columns, header.cells):
        column.name = name.removeprefix("'")
    table.label, table.is_saved = table.columns[-1], True
    return table


def saved_labels(table: Table, label: Column, rows: np.ndarray) -> np.ndarray:
    labels, cells, convert = [], label.cells, LABEL_TYPES[label.name]
    for row in rows:
        try:
            labels.append(convert(cells[row]))
        except ValueError:
            raise ValueError(
                tr(
                    t"On {table.place(row)}, {cells[row]!r} does not fit the column's name, "
                    t"{label.name!r}. Fix it, or rename the column to 'label'."
                )
            ) from None
    return np.array(labels)
