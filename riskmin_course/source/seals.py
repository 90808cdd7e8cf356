"""Tell whether sealed cases were made from an exercise's present solution and recipe."""

import hashlib
from collections.abc import Iterator

from .exercises import Coding
from .faults import Fault
from .page import Page


def recipe(coding: Coding) -> str:
    """Return the code that builds the exercise's `CaseRecipe`, if it has one."""
    cells = [cell for cell in coding.hidden if "CaseRecipe" in cell.python.uses]
    return "\n".join(cell.source for cell in coding.hidden) if cells else ""


def seal_comment(coding: Coding) -> str:
    """Return the line above the sealed cases, with a digest of what they are made from."""
    digest = hashlib.sha256(f"{coding.solution}\n{recipe(coding)}".encode()).hexdigest()
    return f"# The cases are sealed, so that they give no result away. [{digest[:8]}]"


def stale_exercises(page: Page) -> list[Coding]:
    codings = [exercise.coding for exercise in page.exercises if exercise.coding]
    return [c for c in codings if recipe(c) and seal_comment(c) not in c.check.source]


def seal_faults(page: Page) -> Iterator[Fault]:
    for coding in stale_exercises(page):
        yield Fault(
            coding.check.place,
            f"the solution of {coding.function} or its CaseRecipe has changed since its "
            f"cases were sealed here. Run: riskmin refresh {page.path}",
        )
