"""Read and write notebook files as plain dictionaries, with each cell's source as one string."""

import json
from typing import Any

type Cell = dict[str, Any]
type Notebook = dict[str, Any]


class DamagedNotebook(ValueError):
    """The content is not that of a notebook."""


def parse_notebook(content: bytes) -> Notebook:
    """Unlike nbformat, this makes up no cell ids, and does not mind an output that is invalid."""
    try:
        notebook = json.loads(content)
        notebook["metadata"] = {**notebook.get("metadata", {})}
        notebook["cells"] = [_plain(cell) for cell in notebook["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DamagedNotebook from error
    return notebook


def _plain(cell: Cell) -> Cell:
    return cell | {
        "id": str(cell.get("id", "")),
        "cell_type": str(cell["cell_type"]),
        "metadata": {**cell.get("metadata", {})},
        "source": "".join(cell["source"]).replace("\r\n", "\n"),
    }


def notebook_bytes(notebook: Notebook) -> bytes:
    """The file, laid out as Jupyter does it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # half an emoji becomes a JSON escape
