"""Share a family's variants among the site, tutorial sheets, Moodle and exams.

The site has the public variants. Every other variant belongs to one pool, which a hash of
its question decides. A seed only picks within a pool, so no seeds make two pools meet.
"""

import hashlib
import re
import secrets
from enum import Enum
from functools import cache
from itertools import count

from ..problems import Choice, Family, Formula, Number, Part, Problem
from ..problems.draw import Draw

SEEDS = 10**12
MOST_MISSES = 300  # In a row, before a pool counts as used up.


class Pool(Enum):
    TUTORIAL = 0
    MOODLE = 1
    EXAM = 2


def given_or_drawn(seed: int | None) -> int:
    return secrets.randbelow(SEEDS) if seed is None else seed


def identity(problem: Problem) -> str:
    """Return what makes a question the same for a student: its numbers and its keys.

    Rewording a problem, or shuffling its data or its options, does not change this.
    """
    text = " ".join([problem.statement, *(part.prompt for part in problem.parts)])
    numbers = sorted(re.findall(r"\d+(?:\.\d+)?", text))
    return " ".join([*numbers, *map(_key, problem.parts)])


def _key(part: Part) -> str:
    if isinstance(part, Number | Formula):
        return str(part.key)
    if isinstance(part, Choice):
        return next(option.text for option in part.options if option.correct)
    return "proof"


def pool_of(problem: Problem) -> Pool:
    digest = hashlib.sha256(identity(problem).encode()).digest()
    return Pool(int.from_bytes(digest) % len(Pool))


@cache
def _on_the_site(family: Family) -> frozenset[str]:
    return frozenset(map(identity, family.public_variants()))


def fresh_variants(family: Family, pool: Pool, wanted: int, seed: int) -> list[Problem]:
    """Draw different variants from a pool: fewer than `wanted` if it runs out."""
    seen = set(_on_the_site(family))
    seeds = count(Draw(pool.name, seed).integer(1, SEEDS) * 10**6)
    found: list[Problem] = []
    misses = 0
    while len(found) < wanted and misses < MOST_MISSES:
        problem = family.problem(next(seeds))
        misses += 1
        if pool_of(problem) is pool and identity(problem) not in seen:
            seen.add(identity(problem))
            found.append(problem)
            misses = 0
    return found
