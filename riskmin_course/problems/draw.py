"""Random numbers fit for pen and paper, and exact arithmetic on them.

Python promises the stream of ``random.Random(integer).random()`` for all its versions, and
makes no such promise for ``randint``, ``choice`` or ``shuffle``. So everything here is
built on that one method. Changing how a method consumes it changes published problems.
"""

import hashlib
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import TypeVar

T = TypeVar("T")


class Redraw(Exception):
    """The numbers drawn do not make a good problem."""


def require(condition: object) -> None:
    """Start the family again, with new numbers, unless `condition` holds."""
    if not condition:
        raise Redraw("The condition of require() was false.")


class Draw:
    """The random numbers of one problem. Ranges include both ends."""

    def __init__(self, name: str, seed: int) -> None:
        digest = hashlib.sha256(f"{name}:{seed}".encode()).digest()
        self._random = random.Random(int.from_bytes(digest, "big")).random
        self._verdict = self._random()

    def verdict(self, count: int) -> int:
        """One of `count` cases, from 0. Redrawing keeps it, so all are equally common."""
        return int(self._verdict * count)

    def integer(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def whole(self, low: int, high: int) -> Fraction:
        """An integer as a fraction, so that dividing it stays exact."""
        return Fraction(self.integer(low, high))

    def nonzero(self, limit: int) -> Fraction:
        return self.whole(1, limit) * self.pick([-1, 1])

    def pick(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def among(self, numbers: str) -> Fraction:
        """One of the numbers in a text such as ``"0.25 1/3 2"``."""
        return Fraction(self.pick(numbers.split()))

    def shuffled(self, values: Iterable[T]) -> list[T]:
        return sorted(values, key=lambda _: self._random())

    def wholes(self, count: int, low: int, high: int) -> list[Fraction]:
        return [self.whole(low, high) for _ in range(count)]

    def distinct(self, count: int, low: int, high: int) -> list[Fraction]:
        """Different integers, in random order."""
        return [Fraction(k) for k in self.shuffled(range(low, high + 1))[:count]]

    def coprime(self, low: int, high: int) -> tuple[int, int]:
        """Two different integers with no common factor, so that their ratio is reduced."""
        first, second = self.integer(low, high), self.integer(low, high)
        require(first != second and gcd(first, second) == 1)
        return first, second

    def split(self, whole: int, count: int) -> list[Fraction]:
        """Positive integers that add up to `whole`."""
        cuts = sorted(self.distinct(count - 1, 1, whole - 1))
        return [b - a for a, b in pairwise([Fraction(0), *cuts, Fraction(whole)])]

    def probabilities(self, count: int) -> list[Fraction]:
        """Positive probabilities, in tenths."""
        return [k / 10 for k in self.split(10, count)]

    def deviations(self, count: int, limit: int) -> list[Fraction]:
        """Integers within ±`limit` that add up to 0 and are not all 0."""
        while True:
            first = [self.integer(-limit, limit) for _ in range(count - 1)]
            if any(first) and abs(sum(first)) <= limit:
                return [Fraction(k) for k in [*first, -sum(first)]]


def total(values: Iterable[Fraction | int]) -> Fraction:
    return Fraction(sum(values))


def mean(values: Sequence[Fraction | int]) -> Fraction:
    return total(values) / len(values)


def dot(weights: Iterable[Fraction], values: Iterable[Fraction | int]) -> Fraction:
    return total(w * v for w, v in zip(weights, values, strict=True))
