"""The options of the estimator, each put together from its steps."""

import numpy as np

from nncourse._support.language import tr
from nncourse._support.types import Integers
from nncourse.clustering import heaps, lecture, witnesses
from nncourse.clustering.links import Grouping, Links, renumber
from nncourse.clustering.ranks import Ranks
from nncourse.clustering.spanning import spanning_tree


def by_witnesses(ranks: Ranks) -> Grouping:
    t, links, kept = witnesses.hear_witnesses(ranks)
    groups = links[kept].clusters(ranks.n)
    return Grouping(witnesses.place_loose_points(ranks, groups, t), links[kept], t)


def by_lecture(ranks: Ranks, within: str) -> Grouping:
    links = lecture.least_loss_links(ranks)
    initial = links.clusters(ranks.n)
    a = lecture.largest_losses(ranks, links, initial, within)
    merges = np.fromiter(lecture.lecture_merges(ranks, initial, a, within), (np.intp, 5))
    i, j, gamma, limits, merged_a = merges.T
    merging = Links(i, j, gamma)
    labels = (links + merging).clusters(ranks.n)
    return Grouping(labels, links, None, merging, limits, a[initial], merged_a)


def by_threshold(ranks: Ranks, t: float) -> Grouping:
    t = int(min(t, 2 * ranks.n))  # losses are whole numbers below 2n
    links = _step_4_without_far_ties(ranks)
    merging = spanning_tree(ranks, links.clusters(ranks.n), limit=t)
    labels = (links + merging).clusters(ranks.n)
    return Grouping(labels, links, t, merging, np.full(len(merging), t))


def by_count(ranks: Ranks, counts: Integers, wanted: int) -> Grouping:
    """Merge at least γ until `wanted` clusters are left."""
    links, initial = _first_clusters(ranks, counts, wanted)
    count = int(initial.max()) + 1
    refuse_more_clusters(wanted, count)
    merging = spanning_tree(ranks, initial, limit=2 * ranks.n, enough=wanted)[: count - wanted]
    labels = Links(initial[merging.i], initial[merging.j], merging.loss).clusters(count)[initial]
    t = int(merging.loss.max(initial=0))
    return Grouping(labels, links, t, merging, np.full(len(merging), t), initial=initial)


def _first_clusters(ranks: Ranks, counts: Integers, wanted: int) -> tuple[Links, Integers]:
    """Step 4's clusters. It is blind to repeats, so with many the default rule goes first."""
    if heaps.has_heaps(counts):
        found = heaps.clusters_of_rows(ranks.points, counts)
        if len(np.unique(found.labels)) >= wanted:
            return found.links, renumber(found.labels)
    links = _step_4_without_far_ties(ranks)
    initial = links.clusters(ranks.n)
    if heaps.has_heaps(counts) and initial.max() + 1 < wanted:
        return Links.none(), np.arange(ranks.n)
    return links, initial


def _step_4_without_far_ties(ranks: Ranks) -> Links:
    """From very far away all points look equally near, and links to all would join everything."""
    links, most = lecture.least_loss_links(ranks), ranks.n - 2
    far = links[links.loss == most]
    return links[links.loss < most] + far[np.unique(far.i, return_index=True)[1]]


def refuse_more_clusters(wanted: int | None, count: int) -> None:
    if wanted is not None and wanted > count:
        raise ValueError(
            tr(
                t"n_clusters = {wanted}, but the number of initial clusters is {count}, and "
                t"merging only makes fewer. Ask for at most {count}."
            )
        )
