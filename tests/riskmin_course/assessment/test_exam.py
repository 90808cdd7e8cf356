"""The rules of an exam, on the book's families and on made-up ones."""

from collections import Counter
from typing import NamedTuple

import pytest

from riskmin_course.assessment import exam
from riskmin_course.assessment.items import apportion
from riskmin_course.errors import Refusal


class Item(NamedTuple):
    name: str
    section: str
    points: int
    derived: int = 0


def shares(items):
    found = Counter()
    for item in items:
        found[item.section] += item.points
    return found


def check_rules(chosen, minutes):
    points = sum(item.points for item in chosen)
    assert points <= minutes
    assert sum(item.derived for item in chosen) >= 0.4 * points
    assert len({item.name for item in chosen}) == len(chosen)
    least, most = min(shares(chosen).values()), max(shares(chosen).values())
    assert most <= max(least + 5, 1.5 * least)
    return points


def test_section_with_few_problems_shortens_the_exam():
    offered = [Item("a", "1", 8, 8), Item("b", "1", 4)]
    offered += [Item(str(k), "2", 6, 6 * (k % 2)) for k in range(12)]
    chosen = exam.choose(offered, [], 90, 1, cover=True)
    check_rules(chosen, 90)
    assert shares(chosen) == {"1": 12, "2": 18}


def test_few_derivations_shorten_the_exam():
    offered = [Item("a", "1", 8, 8), *(Item(str(k), "1", 4) for k in range(12))]
    assert check_rules(exam.choose(offered, [], 60, 1, cover=True), 60) == 20


def test_her_picks_count_toward_their_sections_share():
    offered = [Item(f"{key}{k}", key, 5, 5 * (k % 2)) for key in "12" for k in range(8)]
    chosen = exam.choose(offered, [Item("hers", "1", 15)], 40, 1, cover=True)
    assert shares(chosen) == {"1": 5, "2": 20}


def test_named_sections_that_cannot_all_appear_are_refused():
    offered = [Item(key, key, 6) for key in "123"]
    with pytest.raises(Refusal, match="at least 18 minutes"):
        exam.choose(offered, [], 15, 1, cover=True)
    assert len(exam.choose(offered, [], 15, 1, cover=False)) == 2


def test_points_are_split_in_proportion():
    assert apportion(12, [1, 2, 3]) == [2, 4, 6]
    assert apportion(4, [1, 1, 1]) == [1, 1, 2]
