"""Choose an exam: first enough derivations, then even shares, then full time.

A point is a minute. The search puts together some hundred exams at random, each aiming at
one share for every section, and keeps the one with the fewest flaws.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..errors import Refusal
from ..problems.draw import Draw
from .items import Item

DERIVED = 0.4  # The least share of the points that is for "derive" and "show that".
FULL = 0.9  # Of the time.
LEEWAY = 5  # Points by which shares may always differ, since problems differ in length.
TRIES = 600


class Bundle(NamedTuple):
    """Some problems, their points, and how many of these are for deriving."""

    items: tuple[Item, ...] = ()
    points: int = 0
    derived: float = 0

    def joined(self, other: "Bundle") -> "Bundle":
        return Bundle(
            self.items + other.items,
            self.points + other.points,
            self.derived + other.derived,
        )

    @property
    def shares(self) -> dict[str, int]:
        """The points of each section. A private page's exercise belongs to none."""
        found: dict[str, int] = {}
        for item in (item for item in self.items if item.section):
            found[item.section] = found.get(item.section, 0) + item.points
        return found

    @property
    def excess(self) -> float:
        """By how many points the largest share is too large beside the smallest."""
        shares = self.shares.values()
        least = min(shares, default=0)
        return max(0, max(shares, default=0) - least - max(LEEWAY, least / 2))


def bundle(items: Sequence[Item]) -> Bundle:
    return Bundle(tuple(items), sum(i.points for i in items), sum(i.derived for i in items))


def choose(
    offered: Sequence[Item], picks: Sequence[Item], minutes: int, seed: int, *, cover: bool
) -> list[Item]:
    """Return those of `offered` that go with the lecturer's `picks`, in their order.

    With `cover`, a problem for every section matters more than even shares and a full
    time. Without it, it matters less.
    """
    draw, start = Draw("exam", seed), bundle(picks)
    sections = {
        key: _bundles(draw.shuffled(item for item in offered if item.section == key))
        for key in dict.fromkeys(item.section for item in offered)
    }

    def flaws(exam: Bundle) -> tuple[float, ...]:
        shares = exam.shares.values()
        errors = sum(item.finds_error for item in exam.items)
        is_short_of_derivations = exam.derived < DERIVED * exam.points
        return (
            not exam.items,
            is_short_of_derivations,
            len(sections.keys() - exam.shares.keys()) if cover else 0,
            exam.excess,
            max(0, FULL * minutes - exam.points),
            -exam.derived if is_short_of_derivations else 0,
            exam.derived > (1 - DERIVED / 2) * exam.points,  # It has too few calculations.
            # "Find the error" is short, and would otherwise crowd out the other kinds.
            max(0, errors - max(1, len(exam.items) // 4)),
            -len(shares),
            # Coarse, or every seed would give the same kinds of problem.
            (minutes - exam.points + max(shares, default=0) - min(shares, default=0)) // 3,
        )

    search = _Search(sections, start, minutes, draw)
    best = min((search.attempt() for _ in range(TRIES)), key=flaws)
    if not best.items:
        shortest = min(item.points for item in offered)
        raise Refusal(
            f"The shortest problem takes {shortest} minutes. Allow more --minutes."
        )
    return [item for item in offered if item in best.items]


def _bundles(items: Sequence[Item]) -> list[Bundle]:
    """Return a subset of a section's problems for each pair of sums that one can have."""
    found: dict[tuple[int, float], Bundle] = {(0, 0): Bundle()}
    for single in (bundle([item]) for item in items):
        for larger in [smaller.joined(single) for smaller in found.values()]:
            found.setdefault((larger.points, larger.derived), larger)
    return list(found.values())


@dataclass
class _Search:
    sections: dict[str, list[Bundle]]
    start: Bundle
    minutes: int
    draw: Draw

    @cached_property
    def owed(self) -> dict[str, int]:
        """The least time that each section needs, if there is time for them all."""
        least = {
            key: min(b.points for b in bundles if b.items)
            for key, bundles in self.sections.items()
            if key not in self.start.shares
        }
        return least if self.start.points + sum(least.values()) <= self.minutes else {}

    def attempt(self) -> Bundle:
        fair = self.minutes // max(1, len(self.sections)) + 1
        lowest = self.draw.pick([1, max(1, fair - 3)])
        aim = self.draw.integer(lowest, max(fair + 3, 12))
        wanted = self.draw.integer(40, 70) / 100  # The share for deriving.
        owed = self.draw.pick([{}, self.owed])
        exam, given, kept = self.start, self.start.shares, sum(owed.values())
        for key in self.draw.shuffled(self.sections):
            kept -= owed.get(key, 0)
            lacking, room = aim - given.get(key, 0), self.minutes - exam.points - kept
            behind = wanted * exam.points - exam.derived
            costs = {
                (
                    abs(lacking - b.points)
                    + abs(behind + wanted * b.points - b.derived) / 2
                    + self.draw.integer(0, 200) / 100
                ): b
                for b in self.sections[key]
                if b.points <= room and (b.items or key not in owed)
            }
            exam = exam.joined(costs[min(costs)])
        return exam
