"""Random parts of the samples that share out every class."""

import numpy as np
import pandas as pd

from nncourse._support.types import Integers, Seed


def shuffled_by_class(codes: Integers, random_state: Seed) -> Integers:
    """The rows in random order, class after class, so that dealing them shares each class out."""
    order = np.random.default_rng(random_state).permutation(len(codes))
    return order[np.argsort(pd.factorize(codes[order])[0], kind="stable")]


def stratified_split(
    codes: Integers, share: float, random_state: Seed, round_down: bool = False
) -> tuple[Integers, Integers]:
    """The rows that stay, and those set aside: `share` of each class, to within one row.

    With `round_down` every class keeps a row. Without it, the total comes nearest to the share.
    """
    deck = shuffled_by_class(codes, random_state)
    if round_down:
        by_class = pd.Series(deck).groupby(codes[deck])
        aside = by_class.cumcount() + 1 <= share * by_class.transform("size") + 1e-9
    else:
        aside = np.diff(np.round(np.arange(len(deck) + 1) * share)) > 0
    return np.sort(deck[~aside]), np.sort(deck[aside])
