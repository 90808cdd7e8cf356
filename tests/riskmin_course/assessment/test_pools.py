import itertools

import pytest

from riskmin_course.assessment.pools import Pool, fresh_variants, identity, pool_of
from riskmin_course.problems import family, number, problem


@family("Sums", "1")
def sums(draw):
    a, b = draw.integer(1, 20), draw.integer(1, 20)
    return problem(f"Add {a} and {b}.", [number("The sum", a + b)])


def asked(problems):
    """The sums as a student knows them again: in either order."""
    return {frozenset(p.statement.split(".")[0].split()) for p in problems}


def test_pools_that_are_used_up_share_nothing_under_any_seeds():
    pools = [
        set().union(*(asked(fresh_variants(sums, pool, 100, seed)) for seed in (0, 1, -5)))
        for pool in Pool
    ]
    pools.append(asked(sums.public_variants()))
    assert all(not a & b for a, b in itertools.combinations(pools, 2))
    assert sum(map(len, pools)) == 20 * 21 // 2


def test_seed_picks_different_variants_and_repeats_itself():
    first, again, other = (fresh_variants(sums, Pool.EXAM, 9, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(asked(first)) == 9


@pytest.mark.parametrize("a", range(1, 9))
def test_rewording_moves_no_problem_to_another_pool(a):
    before = problem(f"Add {a} and 7.", [number("The sum", a + 7)])
    after = problem(f"What is 7 plus {a}?", [number("Total", a + 7, (0, "No."))])
    assert identity(before) == identity(after) and pool_of(before) is pool_of(after)
