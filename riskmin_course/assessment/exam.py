"""Choose the families of an exam, so that it fills its time and covers its sections."""

from ..errors import Refusal
from ..problems import Family
from ..problems.draw import Draw

FULL_ENOUGH = 0.9  # Of the exam's time.
TRIES = 200


def choose(families: list[Family], minutes: int, seed: int, *, cover: bool) -> list[Family]:
    """Return families that take at most `minutes`, in the book's order.

    With `cover`, each section gets a problem. Without it, as many do as fit. A family
    stands twice only if the time cannot be filled otherwise.
    """
    shortest = {
        section: min(f.minutes for f in families if f.section == section)
        for section in {family.section for family in families}
    }
    if cover and (least := sum(shortest.values())) > minutes:
        raise Refusal(
            f"One problem from each of these sections takes at least {least} minutes. "
            "Allow more --minutes, or choose fewer --sections."
        )
    if (most := 2 * _minutes(families)) < FULL_ENOUGH * minutes:
        raise Refusal(
            f"These sections fill at most {most} minutes, with each kind of problem set "
            "twice. Choose more --sections, or fewer --minutes."
        )

    def flaws(exam: list[Family]) -> tuple[float, ...]:
        empty = max(0, FULL_ENOUGH * minutes - _minutes(exam))
        covered = len({family.section for family in exam})
        return empty, -covered, len(exam) - len(set(exam)), -_minutes(exam)

    draw = Draw("exam", seed)
    owed = shortest if cover else {}
    exams = (_fill(draw.shuffled(families), minutes, owed) for _ in range(TRIES))
    return sorted(min(exams, key=flaws), key=families.index)


def _fill(families: list[Family], minutes: int, owed: dict[str, int]) -> list[Family]:
    """Take what fits, the sections in turn. `owed` keeps time for those still to come."""

    def place_in_section(family: Family) -> int:
        return [f for f in families if f.section == family.section].index(family)

    exam: list[Family] = []
    taken: set[str] = set()
    in_turn = sorted(families, key=place_in_section)
    for family in in_turn * 2:
        kept = sum(m for s, m in owed.items() if s not in {*taken, family.section})
        if _minutes(exam) + family.minutes + kept <= minutes:
            exam.append(family)
            taken.add(family.section)
    return exam


def _minutes(families: list[Family]) -> int:
    return sum(family.minutes for family in families)
