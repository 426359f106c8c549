"""The folder of results, in which nothing is ever replaced, and the classifier that it holds."""

import hashlib
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples
from nncourse._support.files import save_new, to_csv
from nncourse._support.language import tr
from nncourse.knn import KNNClassifier
from nncourse.lab.data import in_order, supply
from nncourse.lab.headings import heading
from nncourse.reading import read_samples
from nncourse.reading.samples import Reading

REFERENCE_FILE, UNITS_FILE = "reference_set.csv", "units.csv"


def results_folder(path: str | Path, *design: ArrayLike) -> Path:
    """results/NAME-FINGERPRINT: always the same for one design, and another for any other."""
    fingerprint = hashlib.sha256(b"".join(repr(np.asarray(p).tolist()).encode() for p in design))
    name = re.sub(r'[<>:"\\|?*\x00-\x1f]', "_", Path(path).stem)[:70]  # as Windows allows
    return Path("results", f"{name}-{fingerprint.hexdigest()[:8]}")


def save_table(path: Path, table: pd.DataFrame) -> Path:
    """Save the table with its index as CSV, in the way of `save_samples`, replacing nothing."""
    header = [table.index.name or "name", *table.columns.tolist()]
    return save_new(path, to_csv([header, *table.itertuples(name=None)]))


def save_pictures(folder: Path, **pictures: Any) -> list[Path]:
    """Save each picture as NAME.png, replacing nothing."""
    return [picture.save(folder / f"{name}.png") for name, picture in pictures.items()]


def classify(folder: str | PathLike, new: str | PathLike | Reading | ArrayLike) -> pd.DataFrame:
    """The class that a saved design gives each new sample, beside the sample, numbered from 1.

    `new` is a file, the result of `read_samples` or a DataFrame, whose columns are matched by
    name; or plain rows of numbers, in the order and the units of the training file.
    """
    folder = Path(folder)
    if not (folder / REFERENCE_FILE).is_file():
        known = sorted(
            file.parent.as_posix() for file in Path().glob(f"results/*/{REFERENCE_FILE}")
        )
        raise ValueError(
            tr(t"{folder.as_posix()!r} holds no saved design. These folders do: {known}.")
        )
    saved = read_samples(folder / REFERENCE_FILE)
    units = pd.read_csv(folder / UNITS_FILE, dtype=str, keep_default_na=False)
    unit, names = units["unit"].map(float).to_numpy(), saved.feature_names
    namings = [names, [name.removeprefix("'") for name in units.get("read as", names)]]

    if isinstance(new, str | PathLike):
        new = _read_features(new, namings)
    elif isinstance(new, pd.DataFrame):
        new = supply(new.select_dtypes(["number", "bool"]), name="DataFrame")
    X = in_order(new, *namings) if isinstance(new, Reading) else as_samples(new, "new", len(names))
    classes = KNNClassifier(k=1).fit(saved.X / unit, np.asarray(saved.y)).predict(X / unit)
    table = pd.DataFrame(X, index=range(1, len(X) + 1), columns=names)
    table.insert(len(names), heading("class"), classes, allow_duplicates=True)
    return table


def _read_features(path: str | PathLike, namings: list[list[str]]) -> Reading:
    """The named columns, whatever else the file holds. If it lacks them, all its features."""
    for names in namings:
        with suppress(ValueError):
            return read_samples(path, label=None, features=names)
    return read_samples(path, label=None)
