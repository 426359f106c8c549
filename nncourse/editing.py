"""Editing (chapter 6): drop the samples that other samples misclassify.

Each function takes samples X, shape (N, d), and labels y, shape (N,), and returns the kept row
numbers, ascending. `distance` is `metric=` and its options, as for `NeighborIndex`.
"""

import warnings
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse import voting
from nncourse._support.checks import as_count, as_neighbor_count, as_samples
from nncourse._support.labels import encode_labels
from nncourse._support.language import tr
from nncourse._support.progress_bar import blocks_with_progress, with_progress
from nncourse._support.splits import shuffled_by_class, stratified_split
from nncourse._support.types import Integers, Seed
from nncourse.prototypes import Samples, SubsetSearch
from nncourse.search.index import NeighborIndex, without_self

LISTING_PASSES = (4, 16, 64)  # before these, multi-edit lists neighbors to spare later searches


class LostClassWarning(UserWarning):
    """Editing removed every sample of a class."""


def holdout_edit(
    X: ArrayLike,
    y: ArrayLike,
    k: int = 1,
    *,
    test_share: float = 0.5,
    test_rows: ArrayLike | None = None,
    random_state: Seed = 0,
    **distance: Any,
) -> Integers:
    """Split the samples in two. Keep those of the test part that k-NN on the rest gets right.

    The test part is a random `test_share` of each class, or else the `test_rows` that you give.
    The reference part is not kept.

    >>> X = [[0], [1], [2], [3], [10], [11], [12], [13]]
    >>> holdout_edit(X, list("aaabbbbb"), test_rows=[0, 3, 7])
    array([0, 7])
    """
    X = as_samples(X)
    classes, codes = encode_labels(y, len(X))
    if test_rows is None:
        reference, test = holdout_split(codes, test_share, random_state)
    else:
        test = np.unique(test_rows)
        if test.dtype.kind not in "iu" or not np.isin(test, np.arange(len(X))).all():
            raise ValueError(tr(t"test_rows must list row numbers from 0 to {len(X) - 1}."))
        reference = np.delete(np.arange(len(X)), test)
    if as_count(k, "k") > len(reference):
        raise ValueError(
            tr(
                t"k = {k} is more neighbors than the reference part has ({len(reference)}). "
                t"Lower k, or make the test part smaller."
            )
        )
    if distance.get("metric") == "cosine":
        Samples(X, codes, "cosine")  # refuses a zero vector by its row in X, not in a part
    index, agrees = NeighborIndex(X[reference], **distance), np.zeros(len(X), bool)
    for block in blocks_with_progress(tr("hold-out editing"), len(test), k + len(classes)):
        voters = reference[index.neighbors(X[test[block]], k)]
        agrees[test[block]] = voting.majority(codes[voters], len(classes)) == codes[test[block]]
    return _checked(np.flatnonzero(agrees), classes, codes)


def holdout_split(
    codes: Integers, test_share: float = 0.5, random_state: Seed = 0
) -> tuple[Integers, Integers]:
    """The rows of the reference part and of the test part, given each row's class."""
    if not isinstance(test_share, Real) or not 0 < test_share < 1:
        raise ValueError(tr(t"test_share must lie between 0 and 1, but it is {test_share!r}."))
    reference, test = stratified_split(codes, float(test_share), random_state)
    if not (reference.size and test.size):
        raise ValueError(
            tr(
                t"With N = {len(codes)}, test_share = {test_share} leaves one part empty. "
                t"Give more samples, or a share nearer to 0.5."
            )
        )
    return reference, test


def wilson_edit(X: ArrayLike, y: ArrayLike, k: int = 3, **distance: Any) -> Integers:
    """Flag each sample that its k nearest others outvote, then drop all the flagged together.

    >>> wilson_edit([[0], [1], [2], [3], [10], [11], [12]], list("abaabbb"))
    array([0, 2, 3, 4, 5, 6])
    """
    X = as_samples(X)
    classes, codes = encode_labels(y, len(X))
    k = as_neighbor_count(k, len(X), leave_one_out=True)
    index, agrees = NeighborIndex(X, **distance), np.zeros(len(X), bool)
    for block in blocks_with_progress(tr("Wilson editing"), len(X), k + len(classes)):
        rows = index.neighbors(X[block], k + 1)
        voters = without_self(rows, rows, block.start)
        agrees[block] = voting.majority(codes[voters], len(classes)) == codes[block]
    return _checked(np.flatnonzero(agrees), classes, codes)


def multi_edit(
    X: ArrayLike,
    y: ArrayLike,
    n_blocks: int = 3,
    *,
    patience: int = 5,
    random_state: Seed = 0,
    **distance: Any,
) -> Integers:
    """Deal the samples into random blocks, and drop those that 1-NN on the next block gets wrong.

    Repeat with the rest, until `patience` passes in a row drop nothing.

    >>> X = [[0], [1], [2], [3], [-9], [10], [11], [12], [13]]
    >>> multi_edit(X, list("aaaabbbbb"), random_state=1)
    array([0, 1, 2, 3, 5, 6, 7, 8])
    """
    samples = Samples(X, y, **distance)
    passes = multi_edit_passes(samples, n_blocks, patience, random_state)
    dropped = np.concatenate(list(with_progress(passes, tr("multi-edit"))))
    return _checked(np.delete(np.arange(len(samples)), dropped), samples.classes, samples.codes)


def multi_edit_passes(
    samples: Samples, n_blocks: int = 3, patience: int = 5, random_state: Seed = 0
) -> Iterator[Integers]:
    """The rule of `multi_edit`: the rows that each pass drops."""
    n_blocks, patience = as_count(n_blocks, "n_blocks", least=3), as_count(patience, "patience")
    if n_blocks > len(samples):
        raise ValueError(
            tr(
                t"{n_blocks} blocks need {n_blocks} samples, but N = {len(samples)}. "
                t"Give more samples, or use wilson_edit."
            )
        )
    rng, codes, search = np.random.default_rng(random_state), samples.codes, SubsetSearch(samples)
    kept, quiet, number = np.arange(len(samples)), 0, 0
    while quiet < patience and len(kept) >= n_blocks:
        if (number := number + 1) in LISTING_PASSES:
            search.list_neighbors(kept, kept)
        block_of, wrong = np.full(len(samples), -1), np.zeros(len(samples), bool)
        block_of[kept[shuffled_by_class(codes[kept], rng)]] = np.arange(len(kept)) % n_blocks
        for block in range(n_blocks):  # 1-NN on the next block judges this one
            rows, in_next = np.flatnonzero(block_of == block), block_of == (block + 1) % n_blocks
            wrong[rows] = codes[search.nearest(rows, in_next)] != codes[rows]
        kept = kept[~wrong[kept]]
        quiet = 0 if wrong.any() else quiet + 1
        yield np.flatnonzero(wrong)


def _checked(kept: Integers, classes: np.ndarray, codes: Integers) -> Integers:
    """The kept rows, with an error if there are none, and a warning if a class has none."""
    if not kept.size:
        raise ValueError(
            tr(
                t"Editing left none of the {len(codes)} samples: each one tested was "
                t"misclassified. Check the labels and the features' scales, or use the samples "
                t"unedited."
            )
        )
    lost = classes[np.bincount(codes[kept], minlength=len(classes)) == 0].tolist()
    if lost:
        names = ", ".join(map(repr, lost[:10]))
        warnings.warn(
            tr(
                t"Editing removed every sample of class {names} (classes lost in all: "
                t"{len(lost)}). The kept rows never predict a lost class. Add its rows back, or do "
                t"not edit."
            ),
            LostClassWarning,
            stacklevel=3,
        )
    return kept
