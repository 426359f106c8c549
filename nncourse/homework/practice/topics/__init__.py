"""A module for each topic, with its TITLE and two functions.

`draw(dice)` gives small whole numbers, or None if it can already see that they will not do.
`pose(**numbers)` has the package's own algorithm solve them, and writes down its steps as a Sheet.
A change to either can change the problem that a seed stands for, which a test guards.
"""

from types import ModuleType

from . import (
    bounds,
    clustering,
    condensing,
    discriminants,
    distances,
    editing,
    fuzzy,
    risk,
    tree,
    vote,
    weighted,
    wilson,
)

TOPICS: dict[str, ModuleType] = {
    "discriminants": discriminants,
    "distances": distances,
    "bounds": bounds,
    "vote": vote,
    "risk": risk,
    "weighted": weighted,
    "fuzzy": fuzzy,
    "tree": tree,
    "editing": editing,
    "wilson": wilson,
    "condensing": condensing,
    "clustering": clustering,
}
