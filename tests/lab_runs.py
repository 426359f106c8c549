"""Run a lab's cells in this process, with other settings or in a kernel that was used before."""

import ast
import contextlib
import re
import warnings
from unittest.mock import patch

import docx

from nncourse._support.files import save_new
from nncourse.figures._kit.picture import Picture
from tools.course import ROOT, read


def cells_of(lab, until=None, **settings):
    """The code cells with these settings typed in, as far as the cell that has `until`."""
    cells = []
    for cell in read(ROOT / "notebooks" / f"{lab}.ipynb").cells:
        if cell.cell_type == "code":
            source = cell.source
            for name, value in settings.items():
                line = f"{name} = {value!r}".replace("\\", r"\\")
                source = re.sub(rf"^{name} = (\[\n.*?^\]|[^\n]*)", line, source, flags=re.M | re.S)
            cells.append(source)
            if until and until in source:
                break
    return cells


def run(cells, folder, names=None):
    """The variables, and the value of each cell's last line."""
    names, values = names or {"__name__": "__main__"}, []
    folder.mkdir(exist_ok=True)
    with (
        contextlib.chdir(folder),
        warnings.catch_warnings(action="error"),
        patch.object(Picture, "save", lambda self, path: save_new(path, self.png)),  # quicker
    ):
        warnings.filterwarnings("ignore", "Glyph")  # on a system without a Chinese font
        for cell in cells:
            tree = ast.parse(cell)
            last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, "cell", "exec"), names)
            values.append(last and eval(compile(ast.Expression(last), "cell", "eval"), names))
    return names, values


def failures(cells, folder, names):
    """The cells that raise, when each runs whatever became of those before it."""
    for cell in cells:
        try:
            run([cell], folder, names)
        except Exception:
            yield cell


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("results/*/*")}


def words_of(report):
    """The paragraphs of a Word file, and then the rows of its tables, a line each."""
    document = docx.Document(report)
    rows = (row.cells for table in document.tables for row in table.rows)
    lines = [paragraph.text for paragraph in document.paragraphs]
    return "\n".join(lines + [" ".join(cell.text for cell in row) for row in rows])
