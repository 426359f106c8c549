"""Random numbers that are the same on every machine."""

from collections.abc import Iterable, Sequence
from random import Random


class Dice:
    """Built on `Random.random` alone, the one stream that Python promises never to change.

    NumPy's generators, and Python's own randint and shuffle, may differ from version to version.
    """

    def __init__(self, seed: str):
        self.random = Random(seed).random

    def roll(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self.random() * (high - low + 1))

    def pick[T](self, choices: Sequence[T]) -> T:
        return choices[self.roll(0, len(choices) - 1)]

    def shuffled[T](self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.random())

    def point(self, low: int, high: int) -> list[int]:
        return [self.roll(low, high), self.roll(low, high)]

    def points(self, count: int, low: int, high: int) -> list[list[int]]:
        """Different points of a square grid."""
        points: list[list[int]] = []
        while len(points) < count:
            if (point := self.point(low, high)) not in points:
                points.append(point)
        return points

    def tenths(self, count: int) -> list[float]:
        """Probabilities that add up to 1, each at least 0.1."""
        cuts = [0, *sorted(self.shuffled(range(1, 10))[: count - 1]), 10]
        return [(high - low) / 10 for low, high in zip(cuts, cuts[1:])]
