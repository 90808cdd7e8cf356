"""Problems that a lecturer may set: fresh variants, which the site does not show."""

import secrets
from collections.abc import Collection

from ..problems import FAMILIES, Family, Problem
from ..problems.draw import Draw

SEEDS = 10**12

# Equally many variants of each family, in the book's order.
Bank = dict[Family, list[Problem]]


def given_or_drawn(seed: int | None) -> int:
    return secrets.randbelow(SEEDS) if seed is None else seed


def families_of(keys: Collection[str], *, graded: bool) -> list[Family]:
    """Return these sections' families. In graded work, copying a key must not pay."""
    return [f for f in FAMILIES.values() if f.section in keys and (f.graded or not graded)]


def private_variants(families: list[Family], count: int, seed: int, purpose: str) -> Bank:
    """Draw `count` distinct variants of each family. Leave out one that has too few.

    Each purpose draws anew, or a lecturer's favorite seed would make her tutorial sheet
    a preview of her exam.
    """
    bank, start = {}, Draw(purpose, seed).integer(1, SEEDS)
    for family in families:
        problems = family.variants(count, start, avoid=family.public_variants())
        if len(problems) == count:
            bank[family] = problems
        else:
            print(f'Left out "{family.title}": it has only {len(problems)} fresh variants.')
    return bank
