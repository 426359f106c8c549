"""Run the course's notebooks in this process, for the tests and the benchmarks."""

import ast
import contextlib
import shutil
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
CHINESE_NOTEBOOKS = sorted(ROOT.glob("notebooks/zh/*.ipynb"))


def twin(path):
    """The same chapter in the other language."""
    folder = path.parent.parent if path.parent.name == "zh" else path.parent / "zh"
    return folder / path.name


def read(path):
    return nbformat.read(path, as_version=4)


def stored_figures(path):
    """The notebook's outputs that hold a picture."""
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    return [output for output in outputs if "image/png" in output.get("data", {})]


def run_cells(notebook, scratch):
    """The value of each code cell's last line, when run in a copy of the course's folders."""
    shutil.copytree(ROOT / "data", scratch / "data")
    folder = scratch / "notebooks" / ("zh" if "translates" in notebook.cells[0].metadata else "")
    folder.mkdir(parents=True)
    namespace, values = {"__name__": "__main__"}, []
    with contextlib.chdir(folder):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                tree = ast.parse(cell.source)
                last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
                exec(compile(tree, cell.id, "exec"), namespace)
                values.append(
                    last and eval(compile(ast.Expression(last), cell.id, "eval"), namespace)
                )
    return values
