"""Condensing (chapter 6): keep a few prototypes with which 1-NN classifies all the samples right.

Each function takes samples X, shape (N, d), and labels y, shape (N,), and returns the kept row
numbers, ascending. `metric` and its options are those of `NeighborIndex`.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from nncourse._support.progress_bar import progress_bar
from nncourse._support.types import Floats, Integers, Seed
from nncourse.prototypes import Cells, Samples
from nncourse.search.copies import Copies, group_identical
from nncourse.search.metrics import Cosine
from nncourse.search.norms import norm

SMALL_TABLE = 2**16  # Hart cuts a run of rows in two if it needs more coordinate differences
HEIRS = 16  # prototypes that Gates lists for each sample, to take over if its own is removed


class ConflictingRowsWarning(UserWarning):
    """Rows at distance zero have different labels, so no subset gets them all right."""


def hart_condense(
    X: ArrayLike,
    y: ArrayLike,
    *,
    random_state: Seed = None,
    metric: str = "euclidean",
    **metric_options: Any,
) -> Integers:
    """Start a store with one sample, and add at once each sample that the store misclassifies.

    Passes repeat until one adds nothing. They go in row order, or shuffled if given a seed.

    >>> hart_condense([[0], [1], [4], [6], [9]], list("aaabb"))
    array([0, 2, 3])
    """
    samples = Samples(X, y, metric, **metric_options)
    _report_conflicts(samples)
    return np.sort(np.concatenate(list(hart_passes(samples, random_state))))


def hart_passes(samples: Samples, random_state: Seed = None) -> Iterator[Integers]:
    """The first prototype, and then the rows that each pass adds, in the order of adding."""
    waiting, cells = np.arange(len(samples)), Cells(samples)
    if random_state is not None:
        waiting = np.random.default_rng(random_state).permutation(waiting)
    added, in_store = waiting[:1], np.zeros(len(samples), bool)
    with progress_bar("Hart's condensing", unit="prototypes") as bar:
        while added.size:
            yield added
            in_store[added] = True
            waiting = waiting[~in_store[waiting]]
            cells.offer(waiting, added)
            added = _visit(waiting, cells, bar)


def _visit(rows: Integers, cells: Cells, bar: tqdm) -> Integers:
    """Go through the rows in order. Each wrong one becomes a prototype for those after it."""
    wrong = cells.are_wrong(rows)
    if not wrong.any():
        return rows[:0]
    differences = np.count_nonzero(wrong) * len(rows) * cells.samples.X.shape[1]
    if differences <= SMALL_TABLE or len(rows) < 32:
        added = _one_at_a_time(rows, wrong, cells)
        bar.update(len(added))
        return added
    early, late = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    added = _visit(early, cells, bar)
    cells.offer(late, added)  # one search does the work of many single steps
    return np.concatenate([added, _visit(late, cells, bar)])


def _one_at_a_time(rows: Integers, wrong: np.ndarray, cells: Cells) -> Integers:
    """Hart's loop itself, on a copy of these rows' cells."""
    reach = cells.distance[rows]
    numbers, codes, owners = (a.data for a in (rows, cells.samples.codes[rows], cells.owner[rows]))
    measured: dict[int, Floats] = {}  # the distances from a wrong row to all the rows
    added = []
    while wrong[place := int(wrong.argmax())]:
        if place not in measured:
            places = [other for other in wrong.nonzero()[0].tolist() if other not in measured]
            measured.update(zip(places, cells.samples.table(rows[places], rows)))
        row, distances = numbers[place], measured.pop(place)
        added.append(row)
        wrong[place], reach[: place + 1] = False, -1  # this pass is done with these rows
        for other in (distances <= reach).nonzero()[0].tolist():
            if distances[other] < reach[other] or row < owners[other]:
                reach[other], owners[other] = distances[other], row
                wrong[other] = codes[other] != codes[place]
    return np.array(added, np.intp)


def gates_reduce(
    X: ArrayLike,
    y: ArrayLike,
    *,
    random_state: Seed = None,
    metric: str = "euclidean",
    **metric_options: Any,
) -> Integers:
    """Build Hart's store, then remove each prototype without which no sample turns wrong.

    Prototypes are tried in row order, again and again, until none can be spared.

    >>> X, y = [[0], [1], [4], [6], [9]], list("aaabb")
    >>> hart_condense(X, y), gates_reduce(X, y)
    (array([0, 2, 3]), array([2, 3]))
    """
    samples = Samples(X, y, metric, **metric_options)
    _report_conflicts(samples)
    store = np.sort(np.concatenate(list(hart_passes(samples, random_state))))
    store = store[Copies(samples.X[store]).first]  # a later copy is never anyone's nearest
    return np.setdiff1d(store, np.fromiter(gates_removals(samples, store), np.intp))


def gates_removals(samples: Samples, store: Integers) -> Iterator[int]:
    """The prototypes that Gates' rule takes out of the store, in order."""
    everyone, codes = np.arange(len(samples)), samples.codes
    in_store = np.isin(everyone, store)
    heirs = samples.nearest(everyone, store, HEIRS)[1]
    cells: dict[int, list[int]] = {prototype: [] for prototype in store.tolist()}
    for row, owner in enumerate(heirs[:, 0].tolist()):
        cells[owner].append(row)

    size_before = 0
    with progress_bar("Gates' reduction", unit="trials") as bar:
        while len(cells) != size_before:
            size_before = len(cells)
            for prototype in list(cells):
                if len(cells) == 1:
                    return
                in_store[prototype] = False
                orphans = np.array(cells[prototype], np.intp)
                owners = samples.nearest_among(in_store, orphans, heirs)
                was_right = codes[orphans] == codes[prototype]
                if (codes[owners[was_right]] != codes[prototype]).any():
                    in_store[prototype] = True
                else:
                    for row, owner in zip(cells.pop(prototype), owners.tolist()):
                        cells[owner].append(row)
                    yield prototype
                bar.update()


def fast_condense(
    X: ArrayLike, y: ArrayLike, *, metric: str = "euclidean", **metric_options: Any
) -> Integers:
    """Angiulli's rule. Start from the sample nearest to each class mean. In each round, each
    prototype adds the nearest misclassified sample of its cell. Row order does not matter.

    >>> fast_condense([[0], [1], [4], [6], [9], [10]], list("aaabbb"))
    array([1, 4])
    """
    samples = Samples(X, y, metric, **metric_options)
    _report_conflicts(samples)
    return np.sort(np.concatenate(list(fast_rounds(samples))))


def fast_rounds(given: Samples) -> Iterator[Integers]:
    """The first prototypes, and then the rows that each round adds."""
    # Sorted by coordinates, with repeats merged, the samples have lost all trace of row order.
    source, counts = np.unique(
        np.column_stack([given.X, given.codes]), axis=0, return_index=True, return_counts=True
    )[1:]
    samples = Samples(given.X[source], given.codes[source], **given.options)
    waiting, cells, enemies = np.arange(len(samples)), Cells(samples), Cells(samples)
    added = _nearest_to_means(samples, counts)
    with progress_bar("fast condensing", unit="prototypes") as bar:
        while added.size:
            yield source[added]
            waiting = waiting[~np.isin(waiting, added)]
            _offer_with_ties(cells.within_reach(waiting, added), added, cells, enemies)
            # A tie between classes counts as wrong, since row order would have to settle it.
            wrong = waiting[enemies.distance[waiting] <= cells.distance[waiting]]
            bar.update(len(added))
            added = _least_in_each_group(wrong, cells.owner[wrong], cells.distance[wrong])


def _offer_with_ties(rows: Integers, newcomers: Integers, cells: Cells, enemies: Cells) -> None:
    """Update the cells. `enemies` learns of each prototype of another class that wins or ties."""
    codes = cells.samples.codes
    distances, found = cells.samples.nearest(rows, newcomers, k=2)
    cells.move(rows, distances[:, 0], found[:, 0])
    hostile = codes[found[:, 0]] != codes[rows]
    enemies.move(rows[hostile], distances[hostile, 0], found[hostile, 0])
    tied = rows[~hostile & (distances[:, -1] == cells.distance[rows])]
    for code in np.unique(codes[tied]):
        enemies.offer(tied[codes[tied] == code], newcomers[codes[newcomers] != code])


def _nearest_to_means(samples: Samples, counts: Integers) -> Integers:
    points, codes = samples.metric.embed(samples.X), samples.codes
    means = np.zeros((len(samples.classes), points.shape[1]))
    np.add.at(means, codes, points * (counts / np.bincount(codes, counts)[codes])[:, None])
    distances = norm(points - means[codes], samples.metric.p)
    return _least_in_each_group(np.arange(len(samples)), codes, distances)


def _least_in_each_group(rows: Integers, groups: Integers, values: np.ndarray) -> Integers:
    """The row of least value in each group, the first if they tie. The result is ascending."""
    least = np.full(groups.max(initial=0) + 1, np.inf)
    np.minimum.at(least, groups, values)
    best = values == least[groups]
    return np.sort(rows[best][np.unique(groups[best], return_index=True)[1]])


def _report_conflicts(samples: Samples) -> None:
    """Warn of rows at distance zero with different labels: no subset gets them all right."""
    is_cosine = isinstance(samples.metric, Cosine)
    groups = group_identical(samples.metric.embed(samples.X) if is_cosine else samples.X)
    if groups[-1] == len(groups) - 1:
        return  # every row is a group of its own
    twin = np.unique(groups, return_index=True)[1][groups]
    conflicts = np.flatnonzero(samples.codes != samples.codes[twin])
    if conflicts.size:
        more = f", and {len(conflicts) - 1} more rows conflict like this" * (len(conflicts) > 1)
        warnings.warn(
            f"Rows {twin[conflicts[0]]} and {conflicts[0]} are "
            f"{'parallel' if is_cosine else 'identical'} but have different labels{more}. "
            "No subset can classify both correctly. Edit first, or correct the labels.",
            ConflictingRowsWarning,
            stacklevel=3,
        )
