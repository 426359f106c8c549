"""The steps of a design: split, scale, and edit or condense some rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.checks import as_count, as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse._support.splits import stratified_split
from nncourse._support.types import Floats, Integers
from nncourse.condensing import ConflictingRowsWarning, fast_condense, gates_reduce, hart_condense
from nncourse.editing import LostClassWarning, holdout_edit, multi_edit, wilson_edit
from nncourse.lab.headings import with_headings


class Method(NamedTuple):
    name: str
    function: Callable[..., Integers]
    takes: tuple[str, ...]

    def options(self, **offered: int) -> dict[str, Any]:
        return {name: offered[name] for name in self.takes}


EDITING = {
    "hold-out": Method("hold-out", holdout_edit, ("k", "random_state")),
    "wilson": Method("Wilson", wilson_edit, ("k",)),
    "multi-edit": Method("multi-edit", multi_edit, ("random_state",)),
}
CONDENSING = {
    "hart": Method("Hart", hart_condense, ("random_state",)),
    "gates": Method("Gates", gates_reduce, ("random_state",)),
    "fast": Method("fast", fast_condense, ()),
}


def split(y: ArrayLike, share: float = 0.3, random_state: int = 0) -> tuple[Integers, Integers]:
    """The training rows and the held-out rows: `share` of each class, rounded down.

    >>> train, held_out = split(["a"] * 10 + ["b"] * 2)
    >>> len(train), len(held_out), train[-2:]
    (9, 3, array([10, 11]))
    """
    if y is None:
        raise ValueError(
            tr("The lab needs classes. Read the file with a label, not with label=None.")
        )
    classes, codes = encode_labels(y, np.size(y))
    if len(classes) < 2:
        found = classes.tolist()
        raise ValueError(tr(t"The lab needs two classes or more, but has only {found}."))
    if not 0 < share < 1:
        raise ValueError(tr(t"The held-out share must lie between 0 and 1, but it is {share!r}."))
    train, held_out = stratified_split(codes, share, random_state, round_down=True)
    if not held_out.size:
        raise ValueError(
            tr(
                t"A share of {share} holds out no sample, since the largest class has only "
                t"{np.bincount(codes).max()}. Check the label column, or raise the share."
            )
        )
    return train, held_out


def spreads(X: ArrayLike) -> Floats:
    """The standard deviation of each column, or 1 for a constant column.

    >>> spreads([[0, 0.1], [4, 0.1]])
    array([2., 1.])
    """
    X = as_samples(X)
    ranges = np.ptp(X, axis=0)
    varies, result = ranges > 0, np.ones(X.shape[1])
    result[varies] = ranges[varies] * (X[:, varies] / ranges[varies]).std(axis=0)  # cannot overflow
    return result


def select(
    method: Callable[..., Integers],
    X: ArrayLike,
    y: ArrayLike,
    rows: ArrayLike,
    quiet: bool = False,
    **options: Any,
) -> Integers:
    """Edit or condense the given rows, and no others. Rows count by position, from 0.

    A class that loses every sample gets them all back, with a message unless `quiet`.

    >>> X, y = np.array([[0], [1], [2], [3], [9], [5]]), np.array(list("aaaaba"))
    >>> select(wilson_edit, X, y, np.arange(5))
    Class 'b' lost every sample, so its rows (1) were put back.
    array([0, 1, 2, 3, 4])
    """
    X, y = np.asarray(X), np.asarray(y)  # pandas would look rows up by label
    rows = np.arange(len(X))[np.asarray(rows)]
    with warnings.catch_warnings():
        # Lost classes are mended here, and the lab counts the mistakes that conflicts cause.
        for mended in (LostClassWarning, ConflictingRowsWarning):
            warnings.simplefilter("ignore", mended)
        kept = rows[method(X[rows], y[rows], **options)]
    lost = rows[~np.isin(y[rows], y[kept])]
    for label, count in [] if quiet else pd.Series(y[lost]).value_counts().items():
        print(tr(t"Class {label!r} lost every sample, so its rows ({count}) were put back."))
    return np.union1d(kept, lost)


@dataclass(frozen=True)
class Recipe:
    """How a design edits and condenses. The seed fixes every random choice of both.

    >>> Recipe("hold-out", "gates").name
    'hold-out + Gates'
    """

    editing: str = "wilson"
    condensing: str = "hart"
    seed: int = 0

    def __post_init__(self) -> None:
        as_count(self.seed, "seed", least=0)
        for setting, choices in [("editing", list(EDITING)), ("condensing", list(CONDENSING))]:
            if (value := getattr(self, setting)) not in choices:
                raise ValueError(tr(t"{setting} must be one of {choices}, but it is {value!r}."))

    @property
    def name(self) -> str:
        return f"{EDITING[self.editing].name} + {CONDENSING[self.condensing].name}"

    def edit(
        self, X: ArrayLike, y: ArrayLike, rows: ArrayLike, k: int, quiet: bool = False
    ) -> Integers:
        """The rows that editing keeps. Multi-edit has no use for k."""
        step = EDITING[self.editing]
        return select(step.function, X, y, rows, quiet, **step.options(k=k, random_state=self.seed))

    def condense(self, X: ArrayLike, y: ArrayLike, rows: ArrayLike) -> Integers:
        """The rows that condensing keeps."""
        step = CONDENSING[self.condensing]
        return select(step.function, X, y, rows, **step.options(random_state=self.seed))


def class_counts(y: ArrayLike, **parts: Integers) -> pd.DataFrame:
    """How many samples of each class each set of rows holds."""
    counts = {name: pd.Series(np.asarray(y)[rows]).value_counts() for name, rows in parts.items()}
    table = pd.DataFrame(counts).fillna(0).astype(int).sort_index()
    return with_headings(table.rename_axis(columns="class"))
