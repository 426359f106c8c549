"""What was understood from a file."""

from dataclasses import dataclass

import numpy as np

from nncourse._support.types import Floats
from nncourse.reading.tables.table import listing


@dataclass(frozen=True, repr=False, eq=False)
class Reading:
    """The samples X, shape (N, d), and their labels y, shape (N,) or None.

    `notes` tells what was left out or merged. Display the object to see it all.
    """

    source: str
    X: Floats
    y: np.ndarray | None
    feature_names: list[str]
    label_name: str | None
    notes: list[str]

    def __repr__(self) -> str:
        n, d = self.X.shape
        size = {
            (False, False): f"{self.source}: {n:,} samples, {d:,} features",
            (False, True): f"{self.source}: {n:,} samples, 1 feature",
            (True, False): f"{self.source}: 1 sample, {d:,} features",
            (True, True): f"{self.source}: 1 sample, 1 feature",
        }
        lines = [
            size[n == 1, d == 1],
            f"features: {listing(map(repr, self.feature_names))}",
            f"label:    {self.label_name!r}",
        ]
        if self.y is not None:
            classes, counts = np.unique(self.y, return_counts=True)
            sizes = (f"{label!r} ({count:,})" for label, count in zip(classes.tolist(), counts))
            lines.append(f"classes:  {listing(sizes, most=30)}")
        return "\n".join(lines + [f"note:     {note}" for note in self.notes])
