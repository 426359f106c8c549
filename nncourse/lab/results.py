"""The folder of results, in which nothing is ever replaced."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.files import save_new, to_csv


def results_folder(path: str | Path, *design: ArrayLike) -> Path:
    """results/NAME-FINGERPRINT: always the same for one design, and another for any other."""
    fingerprint = hashlib.sha256(b"".join(repr(np.asarray(p).tolist()).encode() for p in design))
    return Path("results", f"{Path(path).stem}-{fingerprint.hexdigest()[:8]}")


def save_table(path: Path, table: pd.DataFrame) -> Path:
    """Save the table with its index as CSV, in the way of `save_samples`, replacing nothing."""
    header = [table.index.name or "name", *map(str, table.columns)]
    return save_new(path, to_csv([header, *table.itertuples(name=None)]))


def save_pictures(folder: Path, **pictures: Any) -> list[Path]:
    """Save each picture as NAME.png, replacing nothing."""
    return [save_new(folder / f"{name}.png", picture.png) for name, picture in pictures.items()]
