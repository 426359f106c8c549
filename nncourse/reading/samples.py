"""What was understood from a file."""

from dataclasses import dataclass

import numpy as np

from nncourse._support.language import tr, tr_plural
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
        samples = tr_plural(t"1 sample", t"{n:,} samples", n)
        features = tr_plural(t"1 feature", t"{d:,} features", d)
        names = listing(map(repr, self.feature_names))
        lines = [
            tr(t"{self.source}: {samples}, {features}"),
            tr(t"features: {names}"),
            tr(t"label:    {self.label_name!r}"),
        ]
        if self.y is not None:
            classes, counts = np.unique(self.y, return_counts=True)
            sizes = (f"{label!r} ({count:,})" for label, count in zip(classes.tolist(), counts))
            shown = listing(sizes, most=30)
            lines.append(tr(t"classes:  {shown}"))
        return "\n".join(lines + [tr(t"note:     {note}") for note in self.notes])
