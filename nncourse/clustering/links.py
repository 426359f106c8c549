"""Links between points, and the clusters that they make."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nncourse._support.types import Integers

NOTHING = np.empty(0, np.intp)


@dataclass(frozen=True)
class Links:
    """Link number n joins points i[n] and j[n], at loss[n]. Index it as you would an array."""

    i: Integers
    j: Integers
    loss: Integers

    @classmethod
    def none(cls) -> Links:
        return cls(*np.empty((3, 0), np.intp))

    def __len__(self) -> int:
        return len(self.loss)

    def __getitem__(self, which: Any) -> Links:
        return Links(self.i[which], self.j[which], self.loss[which])

    def __add__(self, other: Links) -> Links:
        return Links(np.r_[self.i, other.i], np.r_[self.j, other.j], np.r_[self.loss, other.loss])

    def both_ways(self) -> Links:
        return self + Links(self.j, self.i, self.loss)

    def clusters(self, n: int) -> Integers:
        """A label for each of n points, shared by those that a chain of links connects."""
        graph = coo_array((np.ones(len(self), bool), (self.i, self.j)), shape=(n, n))
        return renumber(connected_components(graph, directed=False)[1])


class Grouping(NamedTuple):
    """What a rule did to the distinct points.

    `limits` and `merged_a` have an entry for each merging link, and `a` has one for each point.
    """

    labels: Integers
    links: Links
    threshold: int | None
    merging: Links = Links.none()
    limits: Integers = NOTHING
    a: Integers = NOTHING
    merged_a: Integers = NOTHING
    initial: Integers | None = None  # if not the groups that the links connect


def renumber(labels: np.ndarray) -> Integers:
    """The same groups, numbered from 0 in order of first appearance."""
    return pd.factorize(labels)[0]
