"""The problems that a paper can set: drawn from a family, or an exercise of the course."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import Refusal
from ..problems import Family, Formula, Problem, Proof
from ..problems.draw import Draw
from ..source import Course, Exercise, Page, flat_markdown
from .pools import Pool, fresh_variants

USUAL_POINTS = 10  # Of an exercise that states none.
MOST_POINTS = 240
_STATED = re.compile(r"(?i)[(\[](\d+(?:\.\d+)?) (?:points?|pts?|marks?)\.?[)\]]")
_ASKS_TO_DERIVE = re.compile(r"(?i)\b(?:derive|prove|show that)\b")


@dataclass(eq=False)
class Drawn:
    """A family, with one of its problems for each variant of the paper."""

    family: Family
    problems: list[Problem]
    points: int
    is_public: bool = False  # Whether the site shows these problems too.

    @property
    def name(self) -> str:
        return self.family.name

    @property
    def section(self) -> str:
        return self.family.section

    @property
    def finds_error(self) -> bool:
        return self.family.kind == "error"

    def part_points(self, problem: Problem) -> list[float]:
        halves = apportion(2 * self.points, [2 * part.points for part in problem.parts])
        return [half / 2 for half in halves]

    @property
    def derived(self) -> float:
        """The points for "derive" and "show that", in the variant that has fewest.

        Mending one line of a given calculation is too short a derivation to count.
        """
        if self.finds_error:
            return 0
        return min(
            sum(
                points
                for part, points in zip(p.parts, self.part_points(p), strict=True)
                if isinstance(part, Formula | Proof)
            )
            for p in self.problems
        )


@dataclass(eq=False)
class Fixed:
    """An exercise of the course, which is the same in every variant of the paper."""

    page: Page
    exercise: Exercise
    points: int
    is_public: bool  # Whether its page is listed.
    finds_error = False

    @property
    def name(self) -> str:
        return self.exercise.label

    @property
    def section(self) -> str:
        return self.page.key

    @property
    def derived(self) -> int:
        text = flat_markdown(self.exercise.statement, self.page)
        return self.points if _ASKS_TO_DERIVE.search(text) else 0


Item = Drawn | Fixed


def apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Split `total` in proportion to weights of no larger sum. Later ones win ties."""
    shares = list(weights)
    for _ in range(total - sum(weights)):
        places = reversed(range(len(shares)))
        shares[max(places, key=lambda i: weights[i] / (shares[i] + 0.5))] += 1
    return shares


def drawn(family: Family, pool: Pool, variants: int, seed: int) -> Drawn | None:
    """Draw from the pool, or return None if it has too few problems."""
    problems = fresh_variants(family, pool, variants, seed)
    return _drawn(family, problems) if len(problems) == variants else None


def drawn_anyhow(family: Family, pool: Pool, variants: int, seed: int) -> Drawn:
    """Draw from the pool, and go on with the site's problems when it runs out."""
    fresh = fresh_variants(family, pool, variants, seed)
    if len(fresh) == variants:
        return _drawn(family, fresh)
    public = Draw(family.name, seed).shuffled(family.public_variants())
    return _drawn(family, (fresh + public * variants)[:variants], is_public=True)


def _drawn(family: Family, problems: list[Problem], is_public: bool = False) -> Drawn:
    """A point is a minute of work, so that points and time are shared alike."""
    points = max(family.minutes, *(problem.points for problem in problems))
    return Drawn(family, problems, points, is_public)


def picked(
    course: Course, requests: Sequence[str], pool: Pool, variants: int, seed: int
) -> list[Item]:
    """Return the problems that `--problems` names, each as NAME or NAME:POINTS."""
    items: list[Item] = []
    for request in requests:
        name, points = _name_and_points(course, request)
        if name in (item.name for item in items):
            raise Refusal(f"--problems names {name} twice. A paper sets a problem once.")
        if found := course.exercise(name):
            page, exercise = found
            if not (points := points or stated_points(page, exercise)):
                points = USUAL_POINTS
                print(
                    f"{name} states no points, so it gets {points}. For 6, write {name}:6."
                )
            items.append(Fixed(page, exercise, points, page in course.pages))
        elif name in course.families:
            items.append(
                _picked_family(course.families[name], points, pool, variants, seed)
            )
        else:
            raise Refusal(_about_unknown(course, name))
    return items


def _name_and_points(course: Course, request: str) -> tuple[str, int | None]:
    name, colon, points = request.rpartition(":")
    if not colon or course.exercise(request):  # A label may hold a colon.
        return request, None
    if points.isdecimal() and 1 <= int(points) <= MOST_POINTS:
        return name, int(points)
    raise Refusal(
        f"There is no problem {request!r}. After a name and a colon come its points, "
        f"a whole number from 1 to {MOST_POINTS}."
    )


def _picked_family(
    family: Family, points: int | None, pool: Pool, variants: int, seed: int
) -> Drawn:
    item = drawn_anyhow(family, pool, variants, seed)
    if item.is_public and pool is Pool.EXAM:
        fresh = len(fresh_variants(family, pool, variants, seed))
        cure = (
            f"Choose at most --variants {fresh}."
            if fresh
            else "Let it draw more numbers, or write the problem as an exercise on a "
            "private page."
        )
        raise Refusal(
            f"An exam never repeats the site, and {family.name} has {fresh or 'no'} "
            f"variants for exams that the site does not show. {cure}"
        )
    least = max(problem.points for problem in item.problems)
    if points and points < least:
        raise Refusal(f"The parts of {family.name} need at least {least} points.")
    item.points = points or item.points
    return item


def stated_points(page: Page, exercise: Exercise) -> int:
    """Read "(6 points)" in the title, or else add up the parts' points. 0 means none."""
    text = flat_markdown(exercise.statement, page)
    total = sum(map(float, _STATED.findall(exercise.title) or _STATED.findall(text)))
    if total % 1 or total > MOST_POINTS:
        raise Refusal(
            f"The points in {exercise.cell.place} add up to {total:g}. A problem needs "
            f"a whole number up to {MOST_POINTS}."
        )
    return int(total)


def title_of(exercise: Exercise) -> str:
    """Return the title without the points that it states."""
    return _STATED.sub("", exercise.title).strip()


def _about_unknown(course: Course, name: str) -> str:
    pages = [*course.pages, *course.private_pages]
    labels = [e.label for page in pages for e in page.exercises if e.label]
    near = difflib.get_close_matches(name, [*course.families, *labels])
    sections = {family.section: "" for family in course.families.values()}
    for family in course.families.values():
        sections[family.section] += f" {family.name}"
    return (
        f"There is no family or exercise {name!r}. "
        + (f"Did you mean {' or '.join(near)}? " if near else "")
        + "An exercise is named by its :label:. The families are:"
        + "".join(f"\n  {key}:{names}" for key, names in sections.items())
    )
