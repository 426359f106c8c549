"""Condensing (chapter 6): keep a few prototypes with which 1-NN classifies all the samples right.

Each function takes samples X, shape (N, d), and labels y, shape (N,), and returns the kept row
numbers, ascending. `distance` is `metric=` and its options, as for `NeighborIndex`.
The rules themselves are `hart_passes`, `gates_removals` and `fast_rounds`.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.language import tr
from nncourse._support.progress_bar import with_progress
from nncourse._support.types import Integers, Seed
from nncourse.prototypes import Cells, Samples, Store, SubsetSearch
from nncourse.search.copies import Copies, group_identical
from nncourse.search.metrics import Cosine, directions


def hart_passes(samples: Samples, random_state: Seed = None) -> Iterator[Integers]:
    """Hart's rule: the first prototype, and then the rows that each pass adds, in order."""
    order = np.arange(len(samples))
    if random_state is not None:
        order = np.random.default_rng(random_state).permutation(order)
    store, size_before = Store(samples), 0
    store.rows.append(int(order[0]))
    while len(store.rows) > size_before:  # until a whole pass adds nothing
        yield np.array(store.rows[size_before:])
        size_before = len(store.rows)
        for row in store.misclassified(order):
            store.rows.append(row)  # at once, so that it helps to judge the very next row


def gates_removals(samples: Samples, store: Integers) -> Iterator[int]:
    """Gates' rule: the prototypes that it takes out of the store, in order."""
    everyone, codes = np.arange(len(samples)), samples.codes
    search, in_store = SubsetSearch(samples), np.isin(everyone, store)
    search.list_neighbors(everyone, store)
    cells: dict[int, list[int]] = {prototype: [] for prototype in store.tolist()}
    for row, owner in enumerate(search.nearest(everyone, in_store).tolist()):
        cells[owner].append(row)

    size_before = 0
    while len(cells) != size_before:  # until a whole pass removes nothing
        size_before = len(cells)
        for prototype in list(cells):
            if len(cells) == 1:
                return
            in_store[prototype] = False  # only the samples of its own cell can notice
            cell = np.array(cells[prototype], np.intp)
            heirs = search.nearest(cell, in_store)
            was_right, is_right = codes[cell] == codes[prototype], codes[cell] == codes[heirs]
            if (was_right & ~is_right).any():
                in_store[prototype] = True
            else:
                for row, heir in zip(cells.pop(prototype), heirs.tolist()):
                    cells[heir].append(row)
                yield prototype


def fast_rounds(samples: Samples) -> Iterator[Integers]:
    """Angiulli's rule: the first prototypes, and then the rows that each round adds."""
    samples, counts = samples.without_row_order()
    cells, everyone = Cells(samples), np.arange(len(samples))
    added = _least_in_each_group(everyone, samples.codes, samples.to_class_means(counts))
    while added.size:  # until no cell holds a mistake
        yield samples.source[added]
        cells.add(added)
        wrong = cells.misclassified()
        added = _least_in_each_group(wrong, cells.owner[wrong], cells.distance[wrong])


def _least_in_each_group(rows: Integers, groups: Integers, values: np.ndarray) -> Integers:
    """The row of least value in each group, the first if they tie. The result is ascending."""
    least = np.full(groups.max(initial=0) + 1, np.inf)
    np.minimum.at(least, groups, values)
    best = values == least[groups]
    return np.sort(rows[best][np.unique(groups[best], return_index=True)[1]])


def hart_condense(
    X: ArrayLike, y: ArrayLike, *, random_state: Seed = None, **distance: Any
) -> Integers:
    """Start a store with one sample, and add at once each sample that the store misclassifies.

    Passes repeat until one adds nothing. They go in row order, or shuffled if given a seed.

    >>> hart_condense([[0], [1], [4], [6], [9]], list("aaabb"))
    array([0, 2, 3])
    """
    samples = _checked_samples(X, y, **distance)
    return _gather(hart_passes(samples, random_state))


def gates_reduce(
    X: ArrayLike, y: ArrayLike, *, random_state: Seed = None, **distance: Any
) -> Integers:
    """Build Hart's store, then remove each prototype without which no sample turns wrong.

    Prototypes are tried in row order, again and again, until none can be spared.

    >>> X, y = [[0], [1], [4], [6], [9]], list("aaabb")
    >>> hart_condense(X, y), gates_reduce(X, y)
    (array([0, 2, 3]), array([2, 3]))
    """
    samples = _checked_samples(X, y, **distance)
    store = _gather(hart_passes(samples, random_state))
    store = store[Copies(samples.X[store]).first]  # a later copy is never anyone's nearest
    return np.setdiff1d(store, list(with_progress(gates_removals(samples, store), tr("reducing"))))


def fast_condense(X: ArrayLike, y: ArrayLike, **distance: Any) -> Integers:
    """Angiulli's rule. Start from the sample nearest to each class mean. In each round, each
    prototype adds the nearest misclassified sample of its cell. Row order does not matter.

    >>> fast_condense([[0], [1], [4], [6], [9], [10]], list("aaabbb"))
    array([1, 4])
    """
    return _gather(fast_rounds(_checked_samples(X, y, **distance)))


def _gather(steps: Iterator[Integers]) -> Integers:
    return np.sort(np.concatenate(list(with_progress(steps, tr("condensing")))))


class ConflictingRowsWarning(UserWarning):
    """Rows at distance zero have different labels, so no subset gets them all right."""


def _checked_samples(X: ArrayLike, y: ArrayLike, **distance: Any) -> Samples:
    samples = Samples(X, y, **distance)
    is_cosine = isinstance(samples.metric, Cosine)
    groups = group_identical(directions(samples.X) if is_cosine else samples.X)
    twin = np.unique(groups, return_index=True)[1][groups]
    conflicts = np.flatnonzero(samples.codes != samples.codes[twin])
    if conflicts.size:
        first, second, count = twin[conflicts[0]], conflicts[0], len(conflicts)
        warnings.warn(
            tr(
                t"Rows {first} and {second} are at distance zero but have different labels "
                t"(conflicts in all: {count}). No subset can classify both correctly. Edit first, "
                t"or correct the labels."
            ),
            ConflictingRowsWarning,
            stacklevel=3,
        )
    return samples
