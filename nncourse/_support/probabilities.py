"""Check error rates, priors and posteriors, or say what is wrong with them."""

import numpy as np
from numpy.typing import ArrayLike

from nncourse._support.checks import as_count
from nncourse._support.language import joined, tr
from nncourse._support.types import Floats

ROUNDING = 1e-12  # how far a computed rate may stray outside its range
SUM_ROUNDING = 1e-6  # how far a sum may stray from 1, even in single precision


def as_rates(values: ArrayLike, name: str) -> Floats:
    """The values as floats from 0 to 1, in any shape."""
    rates = np.asarray(values, dtype=float)
    outside = ~((rates >= -ROUNDING) & (rates <= 1 + ROUNDING))
    if outside.any():
        raise ValueError(
            tr(
                t"{name} must lie between 0 and 1, but it holds {rates[outside][0]}. Write 10% as "
                t"0.1."
            )
        )
    return np.clip(rates, 0, 1)


def as_bayes_error(values: ArrayLike, n_classes: int) -> Floats:
    """The values as floats from 0 to (c − 1)/c, in any shape."""
    c = as_count(n_classes, "n_classes", least=2)
    rates, guessing = as_rates(values, "bayes_error"), (c - 1) / c
    if np.any(rates > guessing + ROUNDING):
        raise ValueError(
            tr(
                t"A Bayes error of {rates.max()} is impossible with {c} classes: even guessing "
                t"errs only {c - 1}/{c} of the time. Check the error rate and the number of "
                t"classes."
            )
        )
    return np.minimum(rates, guessing)


def as_probabilities(values: ArrayLike, name: str) -> Floats:
    """One row, shape (c,), or many, shape (n, c), each of which sums to 1."""
    rows = np.asarray(values, dtype=float)
    if rows.ndim not in (1, 2) or rows.shape[-1] == 0:
        raise ValueError(
            tr(t"{name} must have shape (c,) or (n, c), but its shape is {rows.shape}.")
        )
    rows = as_rates(rows, name)
    totals = rows.sum(axis=-1, keepdims=True)
    wrong = np.flatnonzero(np.abs(totals - 1) > SUM_ROUNDING)
    if len(wrong):
        row, total = wrong[0], totals.flat[wrong[0]]
        problem = (
            tr(t"{name} must sum to 1, but row {row} sums to {total:.7g}.")
            if rows.ndim == 2
            else tr(t"{name} must sum to 1, but they sum to {total:.7g}.")
        )
        raise ValueError(joined(problem, tr("List every class, or divide by the sum.")))
    return rows / totals
