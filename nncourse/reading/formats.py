"""From a file of any format to a table."""

import html
import io
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.matlab.layouts import Layout
from nncourse.reading.matlab.script import script_variables
from nncourse.reading.matlab.variables import as_variables, refuse_too_many
from nncourse.reading.saved import saved_table
from nncourse.reading.tables.rows import NO_SAMPLES, Header, labels_table, to_table
from nncourse.reading.tables.splitting import check_archive, decode, text_rows, workbook_rows
from nncourse.reading.tables.table import MAX_BYTES, MAX_CELLS, TEXT, Column, Table, from_matrix

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
MATRIX_ASSIGNMENT = re.compile(r"^[ \t]*\w+(\([\d:, ]+\))?[ \t]*=[ \t]*\[", re.MULTILINE)
ARFF = re.compile(r"(\s|%.*)*+@relation", re.IGNORECASE)
LIBSVM = re.compile(r"(\s|#.*|[-+\d.]+ *\n)*+[-+\d.]+([ \t]+\d+:[-+\d.eE]+)+[ \t]*(#|\n|$)")


@dataclass
class Reader:
    layout: Layout
    header: Header = "auto"
    sheet: str | None = None
    labels_of: int = 0  # for a file of labels alone, the number of samples

    def table(self, path: Path) -> Table:
        content, suffix = _content(path), path.suffix.lower()
        if table := saved_table(content):
            return table
        if suffix in (".mat", ".npy", ".npz"):
            arrays = mat_arrays(content) if suffix == ".mat" else _numpy_arrays(content)
            return self.layout.table(as_variables(arrays))
        if suffix in WORKBOOKS:
            rows, notes = workbook_rows(content, self.sheet)
        else:
            text = decode(content)
            if suffix == ".m" or suffix == ".txt" and MATRIX_ASSIGNMENT.search(text):
                return self.layout.table(script_variables(text))
            if ARFF.match(text) or LIBSVM.match(text):
                return _arff_table(text) if ARFF.match(text) else _libsvm_table(text)
            rows, notes = text_rows(text, bool(self.labels_of)), []
        if self.labels_of:
            return labels_table(rows, self.labels_of)
        table = to_table(rows, self.header)
        table.notes += notes
        table.has_semicolons = not rows.in_sheet and ";" in text[-200:]
        return table


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(tr(t"There is no file {str(path)!r}, starting from {Path.cwd()}."))
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise ValueError(
            tr(t"The file has {size:,} bytes, and the limit is {MAX_BYTES // 10**6} MB.")
        )
    if size == 0:
        raise ValueError(tr("The file is empty, so there are no samples."))
    return path.read_bytes()


@contextmanager
def _or_else(problem: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries have no one exception for a file they cannot read
        raise ValueError(f"{problem} ({str(error)[:200]})") from None


def mat_arrays(content: bytes) -> dict[str, np.ndarray | None]:
    command = [sys.executable, "-P", str(Path(__file__).parent / "matlab/load.py"), str(MAX_CELLS)]
    child = subprocess.run(command, input=content, capture_output=True)
    if child.returncode:
        raise ValueError(
            tr(
                "The file is damaged, or is not a .mat file of version 4 to 7. In MATLAB, use "
                "save('data.mat', 'X', 'y', '-v7'). If it is text, rename it to .txt."
            )
        )
    arrays = pickle.loads(child.stdout)
    refuse_too_many(np.inf if arrays is None else 0)
    return arrays


def _numpy_arrays(content: bytes) -> dict[str, np.ndarray | None]:
    with _or_else(tr("The file is damaged, or holds pickled objects and not plain NumPy arrays.")):
        check_archive(content)
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        if not isinstance(stored, np.ndarray):
            return {name: np.asarray(stored[name]) for name in stored}
    return {name: stored[name] for name in stored.dtype.names or []} or {"data": stored}


def _arff_table(text: str) -> Table:
    """KEEL's format is ARFF with lines that list the inputs and the output."""
    from scipy.io.arff import loadarff

    output = re.search(r"(?im)^@outputs? +(\S+) *$", text)
    text = re.sub(r"(?im)^@(in|out)put.*", "", re.sub(r"(?<=\S){", " {", text))
    escaped = text.encode("ascii", "xmlcharrefreplace")  # SciPy holds classes as ASCII
    with _or_else(
        tr("Only dense ARFF or KEEL files with numeric and nominal attributes are read.")
    ):
        data, _ = loadarff(io.TextIOWrapper(io.BytesIO(escaped), "ascii"))
    if not data.size:
        raise ValueError(tr(NO_SAMPLES))
    columns = [Column(html.unescape(name), data[name]) for name in data.dtype.names]
    nominal = [column for column in columns if column.cells.dtype != float]
    for column in nominal:
        column.cells = np.fromiter(map(html.unescape, column.cells.astype(TEXT())), TEXT())
    table = Table(columns, label=columns[-1] if nominal == columns[-1:] else None)
    table.label = table.find(output[1], "@outputs") if output else table.label
    return table


def _libsvm_table(text: str) -> Table:
    from sklearn.datasets import load_svmlight_file

    with _or_else(tr("The file starts in the LIBSVM format, but does not keep to it.")):
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    refuse_too_many(X.shape[0] * X.shape[1])
    return from_matrix(X.toarray(), Column("label", y))
