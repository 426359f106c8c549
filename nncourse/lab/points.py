"""The points of the clustering lab, typed or from a file. Messages number them from 1."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from nncourse._support.language import tr
from nncourse.lab.data import feature_names_of, supply
from nncourse.reading import read_samples
from nncourse.reading.samples import Reading
from nncourse.search.copies import Copies

TYPED = "points"  # the source of points that come from no file
MOST_POINTS = 60  # beyond that, nobody reads the matrices


def read_points(points: Any, feature_names: Sequence[str] | None = None) -> Reading:
    """Check the points: a list of them, an array, a file's name or the result of `read_samples`.

    >>> read_points([5, 1, 5, 9]).notes
    ['Point 3 repeats point 1, so the five steps count the two as one.']
    """
    if isinstance(points, str | PathLike):
        given = read_samples(points, label=None)
    elif isinstance(points, Reading):
        given = points
    else:
        given = supply(points if isinstance(points, pd.DataFrame) else _rows(points), name=TYPED)
    n, d = given.X.shape
    if n > MOST_POINTS:
        raise ValueError(
            tr(
                t"The lab shows whole matrices, so it takes up to {MOST_POINTS} points, not {n:,}. "
                t"For more, use nn.NeighborFunctionClustering as in chapter 7."
            )
        )
    if n <= 3 and d > 3:
        raise ValueError(
            tr(
                t"The data has the shape {n} × {d}, so each row seems to be a feature. "
                t"Give a row for each point, as np.transpose(points) does for a list."
            )
        )
    copies = Copies(given.X)
    if len(copies.first) < 3:
        raise ValueError(tr(t"The lab needs 3 different points or more, not {len(copies.first)}."))
    repeats = [
        tr(t"Point {row + 1} repeats point {first + 1}, so the five steps count the two as one.")
        for row, first in enumerate(copies.first[copies.groups])
        if row != first
    ]
    names = feature_names_of(given, feature_names)
    return replace(given, feature_names=names, notes=given.notes + repeats)


def _rows(points: Any) -> list[list]:
    """Each point as a list of numbers. A bare number is a point with one feature."""
    points = points.tolist() if isinstance(points, np.ndarray | pd.Series) else points
    if not isinstance(points, Sequence | zip) or not (points := list(points)):
        raise ValueError(
            tr("Give a list of points, such as [(1, 2), (3, 5), (4, 4)], or a file name.")
        )
    rows = [list(p) if isinstance(p, list | tuple | np.ndarray) else [p] for p in points]
    for number, row in enumerate(rows, start=1):
        if not all(isinstance(value, Real) and np.isfinite(float(value)) for value in row):
            raise ValueError(tr(t"Point {number} is {row}, but it must hold only finite numbers."))
        if len(row) != len(rows[0]):
            raise ValueError(
                tr(
                    t"Point {number} is {row}, but point 1 is {rows[0]}. "
                    t"Give each point the same number of coordinates, and check the commas."
                )
            )
    return rows
