"""Find out from the data whether a column names subjects that have several rows each.

No statistic can tell a patient from a district, since both are values whose rows have
similar targets. What can be seen is the design: a subject's rows stand together, go through
the same visits as the others' and repeat its traits, such as an age. A category is a word
that turns up here and there, and some of its values are far more common than others.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskmin._numerics.floats import Array
from riskmin.tables import _evidence as evidence
from riskmin.tables._study import Rows, Study
from riskmin.tables._time import Clock

FEWEST, MANY, VERY_MANY = 5, 15, 200  # The more values, the less other evidence is needed.
FEW_ROWS, MANY_ROWS = 12, 100  # for each value. With few, new rows often bring new values.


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
    distinct, candidates = evidence.first_of_each(twins, rows), []
    for name in (name for name in study.columns if name not in skipped):
        if study.table[name].iloc[distinct].count() < 20:
            continue
        # Near copies agree in most columns, which makes none of these a subject. But the
        # rows of one subject can also pass for near copies.
        column = _Candidate(study, name, rows, left, clock)
        if len(distinct) < len(rows) and not column.explains_twins(len(distinct)):
            column = _Candidate(study, name, distinct, left, clock)
        # An amount that leaks the target has alike targets too, but stands in for nobody.
        if column.groups_the_rows() and (name in features or column.is_label):
            candidates.append(column)
    if not candidates:
        return None
    best = max(candidates, key=lambda c: (c.is_likely, c.is_name, c.alike[0].share))
    codes = subject_codes(study, best.name)
    return Subjects(best.name, codes, best.is_likely, best.is_label)


class _Candidate:
    """One column, and the signs that its values are subjects."""

    def __init__(
        self, study: Study, name: str, rows: Rows, left: Array, clock: Clock | None
    ) -> None:
        self.study, self.name, self.clock = study, name, clock
        self.rows = rows[~np.isnan(study.values(name)[rows])]
        self.values, self.left = study.values(name)[self.rows], left[self.rows]
        self.groups = evidence.codes_of(self.values)
        self.sizes = np.bincount(self.groups)
        self.count = len(self.sizes)
        self.is_text = not study.is_amount(name)
        self.is_whole = not (self.values % 1).any()

    def explains_twins(self, distinct_rows: int) -> bool:
        """Whether rows that passed for near copies are really those of one subject."""
        return self.is_name and (self.count >= 0.9 * distinct_rows or self.is_followed_up)

    def groups_the_rows(self) -> bool:
        """Whether holding out whole values could give another verdict."""
        n = len(self.rows)
        if not FEWEST <= self.count <= n - max(10, n / 50):
            return False
        if self.count < 8 and self.clock:
            return False  # These would be weekdays, or a few shops that will stay the same.
        is_arranged = self.is_in_blocks or self.is_balanced
        if self.count < MANY and not (is_arranged or self.is_serial or self.are_people):
            return False
        if self._is_period():
            return False
        if self.is_name and self.is_followed_up:
            return True
        is_alike = any(each.exceeds(0.02, chance=0.005) for each in self.alike)
        return is_alike and (self.is_label or self._stands_in())

    @cached_property
    def is_likely(self) -> bool:
        """Whether the values are more like patients than like districts."""
        if self.name in self.study.keep:
            return False
        if not (self.is_followed_up or any(each.share > 0.05 for each in self.alike)):
            return False  # The two verdicts will hardly differ.
        if self.count < MANY:
            has_traits = self.is_in_blocks and self._fixes(least=0.5) >= 0.9
            return has_traits or self.are_people or (self.is_followed_up and not self.clock)
        if self.count >= VERY_MANY or self.sizes.mean() <= FEW_ROWS:
            return True
        if self.is_in_blocks or self.is_balanced or self._is_panel():
            return True
        # A word such as a country may fix one number, and be a category all the same.
        if self.traits >= (1.5 if self.is_text and not self.is_serial else 1):
            return True
        # A person nearly fixes her weight, but so does a large district its latitude.
        nearly_fixes = self.is_even and self._fixes(least=0.5) >= 0.9
        return self.sizes.mean() <= MANY_ROWS and (nearly_fixes or self._has_partner())

    @cached_property
    def alike(self) -> list[evidence.Likeness]:
        """How alike one value's targets are, before and after the other columns' effect."""
        return [evidence.likeness(self.groups, scores) for scores in (self.y, self.left)]

    @cached_property
    def y(self) -> Array:
        return evidence.ranks(self.study.y[self.rows])

    @cached_property
    def is_in_blocks(self) -> bool:
        return evidence.is_in_blocks(self.groups)

    @property
    def is_balanced(self) -> bool:
        return evidence.is_balanced(self.groups) and bool(np.median(self.sizes) > 1)

    @property
    def is_even(self) -> bool:
        """Whether the values have about equally many rows."""
        return bool(self.sizes.std() < 0.4 * self.sizes.mean())

    @property
    def has_a_usual_value(self) -> bool:
        """Whether one value, such as 0, is too common to be a subject."""
        return bool(self.sizes.max() > max(len(self.rows) / 8, 6 * self.sizes.mean()))

    @property
    def is_serial(self) -> bool:
        """Whether the values are text such as P017, with a number after one prefix."""
        if not self.is_text:
            return False
        texts = self.study.table[self.name].iloc[self.rows].drop_duplicates().astype(str)
        prefixes = texts.str.extract(r"^(\D+)\d+$")[0]
        return bool(prefixes.notna().all() and prefixes.nunique() == 1)

    @property
    def are_people(self) -> bool:
        """Whether each value has a moderate number of rows, which repeat its traits."""
        return bool(self.sizes.mean() <= MANY_ROWS and self.traits >= 2)

    @property
    def is_label(self) -> bool:
        return self.is_name or self.is_code

    @cached_property
    def is_name(self) -> bool:
        """Whether the values are text, or numbers that the layout shows to be names."""
        if self.is_text or not self.is_whole or self.count < FEWEST:
            return self.is_text
        if not self.is_in_blocks:
            return evidence.counts_up(self.values) and self.is_erratic
        # A file may also be sorted by an amount, such as the age.
        is_ordered = np.mean(np.diff(self.values) >= 0) > 0.9
        is_numbered = is_ordered or evidence.is_spread_evenly(self.values)
        return bool(
            is_numbered and (self.is_followed_up or self.traits >= 1 or self.is_erratic)
        )

    @cached_property
    def is_code(self) -> bool:
        """Whether these are ID numbers, although they do not count up."""
        if not self.is_whole or self.has_a_usual_value:
            return False
        is_id = evidence.is_spread_evenly(self.values) or self.study.is_id(self.name)
        return (is_id or self.is_in_blocks) and self.is_erratic

    @cached_property
    def is_followed_up(self) -> bool:
        """Whether the file goes from value to value, and through the visits of each."""
        if self.count < FEWEST or not self.is_in_blocks:
            return False
        if not (self.is_even or self.traits >= 2):
            return False
        is_inside = np.diff(self.groups) == 0
        for values in [*self._others.values(), *([self.clock.times] if self.clock else [])]:
            steps = np.sign(np.nan_to_num(np.diff(values[self.rows])))
            inside, between = steps[is_inside], steps[~is_inside]
            moves = np.count_nonzero(inside)
            runs_one_way = moves >= self.count / 2 and abs(inside.sum()) >= 0.9 * moves
            if runs_one_way and np.mean(between * inside.sum() < 0) > 0.4:  # and restarts
                return True
        return False

    @property
    def _others(self) -> dict[str, Array]:
        skipped = [self.name, *self.study.date_columns]
        return {n: self.study.values(n) for n in self.study.columns if n not in skipped}

    @cached_property
    def traits(self) -> float:
        return self._fixes(least=0.999)

    def _fixes(self, least: float) -> float:
        """About how many other columns a value fixes. A category counts as half."""
        study, total = self.study, 0.0
        for other, column in self._others.items():
            values = column[self.rows]
            scores, count = evidence.ranks(values), len(np.unique(values))
            share = evidence.likeness(self.groups, scores).share
            if share <= least:
                continue
            # A second name or a transformation of the column says nothing about what it is.
            is_name = not study.is_amount(other) or evidence.counts_up(values)
            means = evidence.means_by(self.groups, scores).round(9)
            marks_one_value = np.sum(means != np.median(means)) == 1
            is_another_name = is_name and count >= self.count
            if not (_is_monotone(means) or marks_one_value or is_another_name):
                total += share**2 * (1 if study.is_amount(other) and count > 2 else 0.5)
        return round(total, 2)

    @cached_property
    def is_erratic(self) -> bool:
        """Whether neighboring numbers have unrelated targets, as codes do."""
        means = evidence.means_by(self.groups, self.y)
        is_smooth = evidence.neighbor_correlation(means) > 0.5 and not self.is_in_blocks
        if is_smooth or _is_monotone(means):
            return False
        # Compare each number only with its neighbors, so that a smooth effect cancels.
        nearby = self.groups // 3
        local = [v - evidence.means_by(nearby, v)[nearby] for v in (self.y, self.left)]
        chance = 0.05 if self.is_balanced else evidence.CHANCE
        return any(evidence.likeness(self.groups, v).exceeds(0.05, chance) for v in local)

    def _stands_in(self) -> bool:
        """Whether an amount identifies people whom no column names, as a height may."""
        is_weather = self.clock and not self.is_whole  # the day's rain, in hourly rows
        if is_weather or self.sizes.mean() < 1.5 or self.has_a_usual_value:
            return False
        successive = self.values[np.r_[True, np.diff(self.values) != 0]]
        if evidence.neighbor_correlation(successive) > 0.8:  # a series that stalls at times
            return False
        return self.are_people or (self.is_erratic and self._fixes(least=0.9) >= 1.5)

    def _is_period(self) -> bool:
        """Whether the values are stretches of the time, such as its months or years."""
        are_years = self.values.min() >= 1600 and self.values.max() <= 2100
        if not self.clock or not (self.count < MANY or are_years):
            return False
        in_time = np.argsort(self.clock.times[self.rows], kind="stable")
        return evidence.is_in_blocks(self.groups[in_time])

    def _is_panel(self) -> bool:
        """Whether each value has one row at each of the same few moments."""
        if not self.clock:
            return False
        moments = evidence.codes_of(self.clock.times[self.rows])
        is_unique = evidence.count_pairs(moments, self.groups) == len(self.rows)
        return is_unique and bool(moments.max() < len(self.rows) / 3)

    def _has_partner(self) -> bool:
        """Whether this number and another identify people together, like age and height."""
        if self.is_text:
            return False
        mixed = np.random.default_rng(0).permutation(self.groups)
        for other, values in self._others.items():
            if self.study.is_amount(other):
                codes = evidence.codes_of(values[self.rows])
                pairs = evidence.count_pairs(codes, self.groups)
                if self.count < pairs < evidence.count_pairs(codes, mixed) / 2.5:
                    return True
        return False


def _is_monotone(values: Array) -> bool:
    steps = np.diff(values).round(9)
    return bool((steps >= 0).all() or (steps <= 0).all())
