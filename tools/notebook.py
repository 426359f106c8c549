"""Re-execute course notebooks in place: python tools/notebook.py NOTEBOOK... [--pictures DIR]

A notebook is rewritten only if its content changed. It is stored without widget state, so that it
shows plain pictures until a kernel runs. --pictures also saves each figure, to look at.
"""

import argparse
import base64
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from nncourse._support.save_hook import drop_live_views

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def execute(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
    drop_live_views(notebook)
    return notebook


def save_pictures(notebook, folder, stem):
    folder.mkdir(parents=True, exist_ok=True)
    bundles = [output.get("data", {}) for output in outputs(notebook)]
    for number, png in enumerate((b["image/png"] for b in bundles if "image/png" in b), start=1):
        (folder / f"{stem}-{number:02}.png").write_bytes(base64.b64decode(png))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--pictures", type=Path, metavar="DIR")
    options = parser.parse_args()
    for path in options.notebooks:
        notebook = execute(path)
        changed = notebook != nbformat.read(path, as_version=4)
        if changed:
            nbformat.write(notebook, path)
        print(f"{path}: {'rewritten' if changed else 'unchanged'}, {path.stat().st_size:,} bytes")
        if options.pictures:
            save_pictures(notebook, options.pictures, path.stem)


if __name__ == "__main__":
    main()
