"""Editing (chapter 6): drop the samples that other samples misclassify.

Each function takes samples X, shape (N, d), and labels y, shape (N,), and returns the kept row
numbers, ascending. `metric` and its options are those of `NeighborIndex`.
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
from nncourse._support.progress_bar import blocks_with_progress, progress_bar
from nncourse._support.splits import shuffled_by_class, stratified_split
from nncourse._support.types import Integers, Seed
from nncourse.prototypes import Samples
from nncourse.search.index import NeighborIndex, without_self

# Before these passes, multi-edit lists each survivor's neighbors, to spare most later searches.
LISTING_PASSES, LISTED = (4, 16, 64), 24


class LostClassWarning(UserWarning):
    """Editing removed every sample of a class."""


def holdout_edit(
    X: ArrayLike,
    y: ArrayLike,
    k: int = 1,
    *,
    test_share: float = 0.5,
    random_state: Seed = 0,
    metric: str = "euclidean",
    **metric_options: Any,
) -> Integers:
    """Split the samples at random. Keep those of the test part that k-NN on the rest gets right.

    The test part holds `test_share` of each class. The reference part is not kept.

    >>> X = [[0], [1], [2], [3], [10], [11], [12], [13]]
    >>> len(holdout_edit(X, list("aaaabbbb")))
    4
    """
    X = as_samples(X)
    classes, codes = encode_labels(y, len(X))
    reference, test = holdout_split(codes, test_share, random_state)
    if as_count(k, "k") > len(reference):
        raise ValueError(
            f"k = {k} is more neighbors than the reference part has ({len(reference)}). "
            "Lower k or test_share."
        )
    if metric == "cosine":
        Samples(X, codes, metric)  # refuses a zero vector by its row in X, not in one of the parts
    index, agrees = NeighborIndex(X[reference], metric, **metric_options), np.zeros(len(X), bool)
    for block in blocks_with_progress("hold-out editing", len(test), k + len(classes)):
        voters = reference[index.neighbors(X[test[block]], k)]
        agrees[test[block]] = _vote(codes[voters], len(classes)) == codes[test[block]]
    return _checked(np.flatnonzero(agrees), classes, codes)


def holdout_split(
    codes: Integers, test_share: float = 0.5, random_state: Seed = 0
) -> tuple[Integers, Integers]:
    """The rows of the reference part and of the test part, given each row's class."""
    if not isinstance(test_share, Real) or not 0 < test_share < 1:
        raise ValueError(f"test_share must lie between 0 and 1, but it is {test_share!r}.")
    reference, test = stratified_split(codes, float(test_share), random_state)
    if not (reference.size and test.size):
        raise ValueError(
            f"With N = {len(codes)}, test_share = {test_share} leaves one part empty. "
            "Give more samples, or a share nearer to 0.5."
        )
    return reference, test


def wilson_edit(
    X: ArrayLike, y: ArrayLike, k: int = 3, *, metric: str = "euclidean", **metric_options: Any
) -> Integers:
    """Flag each sample that its k nearest others outvote, then drop all the flagged together.

    >>> wilson_edit([[0], [1], [2], [3], [10], [11], [12]], list("abaabbb"))
    array([0, 2, 3, 4, 5, 6])
    """
    X = as_samples(X)
    classes, codes = encode_labels(y, len(X))
    k = as_neighbor_count(k, len(X), leave_one_out=True)
    index, agrees = NeighborIndex(X, metric, **metric_options), np.zeros(len(X), bool)
    for block in blocks_with_progress("Wilson editing", len(X), k + len(classes)):
        rows = index.neighbors(X[block], k + 1)
        voters = without_self(rows, rows, block.start)
        agrees[block] = _vote(codes[voters], len(classes)) == codes[block]
    return _checked(np.flatnonzero(agrees), classes, codes)


def multi_edit(
    X: ArrayLike,
    y: ArrayLike,
    n_blocks: int = 3,
    *,
    patience: int = 5,
    random_state: Seed = 0,
    metric: str = "euclidean",
    **metric_options: Any,
) -> Integers:
    """Deal the samples into random blocks, and drop those that 1-NN on the next block gets wrong.

    Repeat with the rest, until `patience` passes in a row drop nothing.

    >>> X = [[0], [1], [2], [3], [-9], [10], [11], [12], [13]]
    >>> multi_edit(X, list("aaaabbbbb"), random_state=1)
    array([0, 1, 2, 3, 5, 6, 7, 8])
    """
    samples = Samples(X, y, metric, **metric_options)
    kept = np.ones(len(samples), bool)
    for dropped in multi_edit_passes(samples, n_blocks, patience, random_state):
        kept[dropped] = False
    return _checked(np.flatnonzero(kept), samples.classes, samples.codes)


def multi_edit_passes(
    samples: Samples, n_blocks: int = 3, patience: int = 5, random_state: Seed = 0
) -> Iterator[Integers]:
    """The rows that each pass of `multi_edit` drops."""
    n_blocks, patience = as_count(n_blocks, "n_blocks", least=3), as_count(patience, "patience")
    if n_blocks > len(samples):
        raise ValueError(
            f"{n_blocks} blocks need {n_blocks} samples, but N = {len(samples)}. "
            "Give more samples, or use wilson_edit."
        )
    rng, codes = np.random.default_rng(random_state), samples.codes
    kept, quiet, number = np.arange(len(samples)), 0, 0
    neighbors = kept[:, None]  # no lists yet: the first passes would drop too much of them
    with progress_bar("multi-edit", unit="passes") as bar:
        while quiet < patience and len(kept) >= n_blocks:
            number += 1
            if number in LISTING_PASSES:
                neighbors = np.zeros((len(samples), min(LISTED, len(kept))), np.intp)
                neighbors[kept] = samples.nearest(kept, kept, LISTED)[1]
            deck = kept[shuffled_by_class(codes[kept], rng)]
            judge = _judges(deck, n_blocks, neighbors, samples)
            wrong = codes[judge[kept]] != codes[kept]
            kept, dropped = kept[~wrong], kept[wrong]
            quiet = 0 if dropped.size else quiet + 1
            bar.update()
            yield dropped


def _judges(deck: Integers, n_blocks: int, neighbors: Integers, samples: Samples) -> Integers:
    """Deal the deck into blocks. Entry i of the result is row i's nearest in the next block."""
    block_of, judge = np.full(len(samples), -1), np.empty(len(samples), np.intp)
    block_of[deck] = np.arange(len(deck)) % n_blocks
    for block in range(n_blocks):
        rows, in_next = np.flatnonzero(block_of == block), block_of == (block + 1) % n_blocks
        judge[rows] = samples.nearest_among(in_next, rows, neighbors)
    return judge


def _vote(voters: Integers, n_classes: int) -> Integers:
    return voting.winners(voting.tally(voters, np.ones(voters.shape), n_classes), voters)


def _checked(kept: Integers, classes: np.ndarray, codes: Integers) -> Integers:
    """The kept rows, with an error if there are none, and a warning if a class has none."""
    if not kept.size:
        raise ValueError(
            f"Editing left none of the {len(codes)} samples: each one tested was misclassified. "
            "Check the labels and the features' scales, or use the samples unedited."
        )
    lost = classes[np.bincount(codes[kept], minlength=len(classes)) == 0].tolist()
    if lost:
        names = ", ".join(map(repr, lost[:10])) + f" and {len(lost) - 10} more" * (len(lost) > 10)
        warnings.warn(
            f"Editing removed every sample of class {names}, so the kept rows can never predict "
            "it. Add those rows back, or use the samples unedited.",
            LostClassWarning,
            stacklevel=3,
        )
    return kept
