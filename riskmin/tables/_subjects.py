"""Find out from the data whether a column names subjects that have several rows each.

No statistic can tell a patient from a district, since both are values whose rows have
similar targets. What can be seen is the design: subjects are many, have few rows each or
equally many, and fix other columns, such as their age.
"""

from dataclasses import dataclass

import numpy as np

from riskmin._numerics.floats import Array
from riskmin.tables import _evidence as evidence
from riskmin.tables._study import Rows, Study
from riskmin.tables._time import Clock

MANY = 15  # With fewer values, a column needs more evidence to count as subjects.


@dataclass(frozen=True, eq=False)
class Subjects:
    """Which subject each row belongs to."""

    column: str
    codes: Rows
    is_likely: bool = True  # If not, the column is more likely an ordinary category.
    is_label: bool = True  # If not, its values are also amounts that a model can use.


def subject_codes(study: Study, name: str) -> Rows:
    """A code for each row's value. A row without a value is a subject of its own."""
    is_date = name in study.date_columns
    values = study.table[name].factorize()[0] * 1.0 if is_date else study.values(name)
    empty = study.table[name].isna().to_numpy()
    codes = evidence.codes_of(values)
    return np.where(empty, codes.max() + np.cumsum(empty), codes)


def find_subjects(
    study: Study, rows: Rows, features: list[str], clock: Clock | None, twins: Rows
) -> Subjects | None:
    """The column whose values best explain why rows resemble each other, if any does."""
    skipped = [*study.date_columns, *study.roles, clock.column if clock else None]
    left = np.zeros(len(study.y))
    left[rows] = evidence.residuals(study, features, rows)
    distinct, found = evidence.first_of_each(twins, rows), []
    for name in (name for name in study.columns if name not in skipped):
        # Near copies agree in most columns, which makes none of these a subject. But the
        # rows of one subject can also pass for near copies.
        values = study.values(name)
        is_name = not study.is_amount(name) or evidence.counts_up(values[rows])
        names_the_twins = is_name and len(np.unique(values[rows])) >= 0.9 * len(distinct)
        at = rows if names_the_twins else distinct
        if entry := _judge(study, name, at[~np.isnan(values[at])], left, clock):
            found.append(entry)
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _judge(
    study: Study, name: str, rows: Rows, left: Array, clock: Clock | None
) -> tuple[tuple[bool, float], Subjects] | None:
    """The column as subjects, with the strength of its claim; None if it has no claim."""
    if len(rows) < 20:
        return None
    values = study.values(name)[rows]
    groups, is_whole = evidence.codes_of(values), not (values % 1).any()
    if not 4 <= groups.max() < len(rows) - max(10, len(rows) / 50):
        return None
    y, is_name = evidence.ranks(study.y[rows]), not study.is_amount(name)
    is_few = groups.max() + 1 < 8  # too few for the leading verdict
    if is_few and (clock or not is_name or not evidence.is_in_blocks(groups)):
        return None
    is_numbered = evidence.is_in_blocks(groups) and evidence.counts_up(values)
    is_label = is_name or _is_erratic(groups, y, left[rows], is_numbered)
    if is_numbered and not is_label:  # Patients may be numbered before their controls.
        fixes_target = evidence.likeness(groups, y).share > 0.999
        if not fixes_target and _traits(study, name, groups, rows) < 2:
            return None
    elif not (is_name or is_numbered):
        is_weather = clock and not is_whole  # such as the day's temperature in hourly rows
        if not is_label or is_weather or not _can_identify(study, name, groups, rows):
            return None
    alike = [evidence.likeness(groups, scores) for scores in (y, left[rows])]
    if not any(each.exceeds(0.02, chance=0.005) for each in alike):
        return None
    is_arranged = _is_arranged(groups, rows, clock)
    if not (is_many := groups.max() + 1 >= MANY) and not is_arranged:
        return None
    is_likely = is_many and (is_arranged or len(rows) <= 12 * (groups.max() + 1))
    is_likely = is_likely or (not is_few and _traits(study, name, groups, rows) >= 0.9)
    is_likely = is_likely or (is_many and _has_partner(study, name, groups, rows))
    is_likely = is_likely and name not in study.keep
    subjects = Subjects(name, subject_codes(study, name), is_likely, is_label and is_whole)
    return (is_likely, alike[0].share + 0.1 * (is_name or is_numbered)), subjects


def _can_identify(study: Study, name: str, groups: Rows, rows: Rows) -> bool:
    """Whether a column of numbers is an ID, or can stand in for one that the file lacks."""
    values = study.values(name)[rows]
    if np.bincount(groups).max() > len(rows) / 8:  # One very common value is no subject.
        return False
    is_even = evidence.is_spread_evenly(values)
    is_id = is_even or study.is_id(name) or evidence.is_in_blocks(groups)
    if is_id and not (values % 1).any():
        return True
    # A person's height is no ID, but it still identifies her if it fixes other columns.
    return _traits(study, name, groups, rows, least=0.9) >= 1.5


def _has_partner(study: Study, name: str, groups: Rows, rows: Rows) -> bool:
    """Whether this number and another identify people together, as age and height do."""
    if not study.is_amount(name):
        return False
    mixed = np.random.default_rng(0).permutation(groups)
    for other in study.columns:
        if other != name and other not in study.date_columns and study.is_amount(other):
            codes = evidence.codes_of(study.values(other)[rows]) * len(rows)
            pairs, by_chance = (len(np.unique(codes + g)) for g in (groups, mixed))
            if groups.max() + 1 < pairs < by_chance / 2.5:
                return True
    return False


def _is_erratic(groups: Rows, y: Array, left: Array, is_numbered: bool) -> bool:
    """Whether neighboring numbers have unrelated targets, as codes do."""
    is_smooth = evidence.neighbor_correlation(evidence.means_by(groups, y)) > 0.5
    if is_smooth and not is_numbered:
        return False
    # Compare each number only with its neighbors, so that a smooth effect cancels.
    nearby = groups // 3
    local = [scores - evidence.means_by(nearby, scores)[nearby] for scores in (y, left)]
    return any(evidence.likeness(groups, scores).exceeds(0.05) for scores in local)


def _is_arranged(groups: Rows, rows: Rows, clock: Clock | None) -> bool:
    """Whether the groups stand together, are equally large, or form a panel."""
    if evidence.is_in_blocks(groups) or evidence.is_balanced(groups):
        return True
    if not clock:
        return False
    # In a panel, each subject has one row at each of the same few moments.
    moments = evidence.codes_of(clock.times[rows])
    is_unique = len(np.unique(moments * (groups.max() + 1) + groups)) == len(rows)
    return is_unique and bool(moments.max() < len(rows) / 3)


def _traits(study: Study, name: str, groups: Rows, rows: Rows, least: float = 0) -> float:
    """About how many other columns the subject fixes. A category counts as half."""
    total = 0.0
    for other in study.columns:
        if other != name and other not in study.date_columns:
            values = study.values(other)[rows]
            share = evidence.likeness(groups, evidence.ranks(values)).share
            # A second name or number for the subject says nothing about what it is.
            count = len(np.unique(values))
            is_name = not study.is_amount(other) or evidence.counts_up(values)
            if share > least and not (is_name and count > groups.max()):
                total += share**2 * (1 if study.is_amount(other) else 0.5)
    return total
