"""The data of a lab: samples from a file or from the student, and perhaps a separate test file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nncourse._support.checks import as_samples, column_names
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.lab.steps import split
from nncourse.reading.samples import Reading


def supply(X: ArrayLike, y: ArrayLike | None = None, name: str = "my_data") -> Reading:
    """Your own X and y, in the form that `read_samples` returns. Rows pair up by position.

    >>> supply(pd.DataFrame({"mass": [0.5, 1.8]}), ["fig", "pear"]).feature_names
    ['mass']
    """
    samples = as_samples(X)
    numbered = [f"x{j + 1}" for j in range(samples.shape[1])]
    names = [str(column) for column in column_names(X) or numbered]
    if y is None:
        return Reading(name, samples, None, names, None, [])
    classes, codes = encode_labels(y, len(samples))
    return Reading(name, samples, np.array(classes.tolist())[codes], names, "y", [])


@dataclass(frozen=True, repr=False, eq=False)
class Data:
    """All the samples of the design lab. Those of a test file come last."""

    given: Reading
    test: Reading | None
    X: Floats
    y: np.ndarray
    feature_names: list[str]

    def split(self, share: float = 0.3, random_state: int = 0) -> tuple[Integers, Integers]:
        """The training rows and the held-out rows. A test file takes the place of `share`."""
        if self.test is None:
            return split(self.y, share, random_state)
        return np.arange(len(self.given.X)), np.arange(len(self.given.X), len(self.X))

    def __repr__(self) -> str:
        renamed = replace(self.given, feature_names=self.feature_names)
        return repr(renamed) if self.test is None else f"{renamed!r}\n\n{self.test!r}"


def gather(
    given: Reading, test: Reading | None = None, feature_names: Sequence[str] | None = None
) -> Data:
    """Check that the samples suit the design lab, name their features, and add any test samples."""
    names = feature_names_of(given, feature_names)
    X, y = given.X, _labels(given)
    if len(np.unique(y)) < 2:
        found = y[:1].tolist()
        raise ValueError(tr(t"The lab needs two classes or more, but has only {found}."))
    if test is not None:
        X = np.vstack([X, in_order(test, names, given.feature_names)])
        y = np.concatenate([y, _among_classes(_labels(test), np.unique(y))])
    return Data(given, test, X, y, names)


def feature_names_of(given: Reading, setting: Sequence[str] | None) -> list[str]:
    """The names in the student's setting, or else those that the samples came with."""
    if setting is None:
        return given.feature_names
    names = [str(name) for name in np.ravel(setting)]
    if not len(names) == len(set(names)) == given.X.shape[1]:
        raise ValueError(
            tr(
                t"feature_names must give a different name to each of {given.feature_names}, "
                t"but it is {setting!r}."
            )
        )
    return names


def _labels(samples: Reading) -> np.ndarray:
    if samples.y is None:
        raise ValueError(
            tr(t"The lab needs classes, but {samples.source} was read without a label.")
        )
    return samples.y


def _among_classes(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Test labels as the training file has them, which may be as text where these are numbers."""
    if "U" in (labels.dtype.kind, classes.dtype.kind):
        codes = pd.Index(classes.astype(str)).get_indexer(labels.astype(str))
    else:
        codes = pd.Index(classes.astype(object)).get_indexer(labels.astype(object))
    if (codes < 0).any():
        unknown, known = np.unique(labels[codes < 0])[:10].tolist(), classes[:10].tolist()
        raise ValueError(
            tr(
                t"The test file has the classes {unknown}, which "
                t"are not among the training classes {known}. "
                t"Name the classes alike in both files, or take those rows out."
            )
        )
    return classes[codes]


def in_order(samples: Reading, *namings: list[str]) -> Floats:
    """The columns of the samples that have these names. Each naming is for the same features.

    Columns are matched by position only if one side has no names of its own.

    >>> in_order(supply(pd.DataFrame({"b": [2], "c": [3], "a": [1]})), ["a", "b"])
    array([[1., 2.]])
    """
    found = samples.feature_names
    for names in namings:
        if names == found:
            return samples.X
        if len(set(names)) == len(names) and all(found.count(name) == 1 for name in names):
            return samples.X[:, [found.index(name) for name in names]]
    wanted = namings[0]
    is_nameless = _only_numbered(found) or _only_numbered(wanted) and set(found).isdisjoint(wanted)
    if is_nameless and len(found) == len(wanted):
        return samples.X
    wanted, found = wanted[:20], found[:20]
    advice = tr(
        t"The features must be {wanted}, but those of {samples.source} are {found}. "
        t"Give its columns the same names, in any order."
    )
    raise ValueError("\n".join([advice, *samples.notes]))


def _only_numbered(names: list[str]) -> bool:
    """Whether the names just count up, as x1, x2 or column 2, column 3 do."""
    stem = names[0].rstrip("0123456789")
    first = names[0].removeprefix(stem)
    return bool(first) and names == [f"{stem}{int(first) + n}" for n in range(len(names))]
