"""The rules of an exam, on the book's families and on made-up ones."""

from collections import Counter
from typing import NamedTuple

import pytest

from riskmin_course.assessment import exam
from riskmin_course.assessment.items import apportion, drawn
from riskmin_course.assessment.pools import Pool
from riskmin_course.errors import Refusal


class Item(NamedTuple):
    name: str
    section: str
    points: int
    derived: int = 0
    finds_error: bool = False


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


def test_sections_give_way_to_the_derivations_when_time_is_short():
    offered = [Item(f"{key}{k}", key, 4 + 4 * k, 8 * k) for key in "1234" for k in (0, 1)]
    for minutes, covered in ((16, 3), (24, 4)):
        chosen = exam.choose(offered, [], minutes, 1, cover=True)
        assert (check_rules(chosen, minutes), len(shares(chosen))) == (minutes, covered)
    with pytest.raises(Refusal, match="shortest problem takes 4 minutes"):
        exam.choose(offered, [], 3, 1, cover=True)


@pytest.fixture(scope="module")
def bank(book):
    found = {f.name: drawn(f, Pool.EXAM, 4, 1) for f in book.families.values() if f.graded}
    assert [name for name, item in found.items() if item is None] == []
    return [item for item in found.values() if item.section.startswith("11.")]


@pytest.mark.parametrize(
    ("first", "last", "minutes", "cover"),
    [
        *((1, 16, minutes, False) for minutes in (10, 45, 90, 240)),
        *((1, 16, 120, True), (3, 5, 45, True), (6, 11, 90, True), (12, 16, 60, True)),
    ],
)
def test_books_exams_keep_every_rule_and_fill_their_time(first, last, minutes, cover, bank):
    keys = {f"11.{number:02}" for number in range(first, last + 1)}
    offered = [item for item in bank if item.section in keys]
    exams = [exam.choose(offered, [], minutes, seed, cover=cover) for seed in range(3)]
    for chosen in exams:
        assert check_rules(chosen, minutes) >= 0.9 * minutes
        assert set(shares(chosen)) == keys or not cover
        assert sum(item.finds_error for item in chosen) <= max(1, len(chosen) / 3)


def test_each_core_section_alone_gives_an_exam_with_a_derivation(bank):
    for key in {item.section for item in bank}:
        offered = [item for item in bank if item.section == key]
        assert check_rules(exam.choose(offered, [], 90, 1, cover=True), 90) >= 10


def test_points_are_split_in_proportion():
    assert apportion(12, [1, 2, 3]) == [2, 4, 6]
    assert apportion(4, [1, 1, 1]) == [1, 1, 2]
