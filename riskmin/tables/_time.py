"""Find out from the data whether the rows follow one another in time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from riskmin._numerics.floats import Array
from riskmin.tables import _evidence as evidence
from riskmin.tables._study import Rows, Study


@dataclass(frozen=True, eq=False)
class Clock:
    """When each row happened. Without a column, it is the row's place in the file."""

    column: str | None
    times: Array
    dates: pd.Series | None = None

    @classmethod
    def of(cls, study: Study, column: str) -> "Clock":
        if column not in study.date_columns and study.table[column].dtype.kind in "iuf":
            return cls(column, study.table[column].to_numpy(float))
        dates = study.dates(column)
        days = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
        return cls(column, days.to_numpy(float), dates)


def find_clock(study: Study, rows: Rows, features: list[str]) -> Clock | None:
    """A column of dates, or else one of years, or else one of numbered periods."""
    filled = study.table.iloc[rows].notna().mean() >= 0.9
    names = [n for n in study.date_columns if filled[n] and not are_births(study, n)]
    dated = [Clock.of(study, name) for name in names]
    dated = [clock for clock in dated if pd.Series(clock.times[rows]).nunique() >= 3]

    def fitness(clock: Clock) -> tuple[bool, bool, float]:
        """Of several dates, prefer one that sorts the file, and then the latest."""
        times = clock.times[rows]
        return clock.column not in study.leave_out, _is_in_order(times), np.nanmedian(times)

    if dated:
        return max(dated, key=fitness)
    for search in (_as_years, _as_periods):
        for name in _numbers(study):
            at = rows[~np.isnan(study.values(name)[rows])]
            is_usable = filled[name] and np.ptp(study.values(name)[at]) > 0
            if is_usable and (clock := search(study, name, at, features)):
                return clock
    return None


def are_births(study: Study, name: str) -> bool:
    """Whether the dates lie scattered over more than 30 years, unlike those of a record."""
    try:
        days = study.values(name)
    except ValueError:  # Dates that cannot be read are reported where they are needed.
        return False
    found = np.unique(days[~np.isnan(days)])
    if len(found) < 20 or np.ptp(found) < 30 * 365 or _is_in_order(days):
        return False
    gaps = np.diff(found)
    return bool(np.quantile(gaps, 0.9) > 1.5 * np.quantile(gaps, 0.1))


def _as_years(study: Study, name: str, rows: Rows, features: list[str]) -> Clock | None:
    years = study.values(name)[rows]
    has_four_digits = _are_years(years)
    has_two_digits = years.min() >= 50 and years.max() <= 99 and not (years % 1).any()
    is_panel = (has_four_digits or has_two_digits) and _forms_a_panel(study, name, rows)
    if not (has_four_digits or is_panel):
        return None
    if clock := _with_months(study, name, rows, features):
        return clock
    is_clock = is_panel or _are_years_of_a_record(study, name, rows, features)
    return Clock.of(study, name) if is_clock else None


def _are_years_of_a_record(
    study: Study, name: str, rows: Rows, features: list[str]
) -> bool:
    """A building's year is a feature. A record's years are few, and equally common."""
    years = study.values(name)[rows]
    codes = evidence.codes_of(years)
    sizes = np.bincount(codes)
    if len(sizes) < 3:
        return False
    is_balanced, is_sorted = evidence.is_balanced(codes), _is_in_order(years)
    if is_balanced and (np.median(sizes) > 1 or is_sorted):
        return True
    is_even = len(sizes) <= 20 and np.median(sizes) > 0.6 * sizes.max()
    if not (is_even or is_balanced or is_sorted):
        return False
    left = evidence.residuals(study, _without(features, name), rows)
    return evidence.likeness(codes, left).exceeds(0.05) or _drifts(codes, left)


def _forms_a_panel(study: Study, name: str, rows: Rows) -> bool:
    """Whether each value of another column, such as a country, has most years once."""
    years = evidence.codes_of(study.values(name)[rows])
    if years.max() < 2:
        return False
    for other in _without(study.columns, name):
        if other not in study.date_columns:
            codes = evidence.codes_of(study.values(other)[rows])
            cells = (years.max() + 1) * (codes.max() + 1)
            if cells < 2.5 * len(rows) and evidence.count_pairs(codes, years) == len(rows):
                return bool(codes.max() > 0)
    return False


def _as_periods(study: Study, name: str, rows: Rows, features: list[str]) -> Clock | None:
    times = study.values(name)[rows]
    codes = evidence.codes_of(times)
    # Hours of the day and days of the month come around again, so they are no clock.
    are_periods = 31 <= codes.max() < len(rows) / 1.2 and evidence.counts_up(times)
    are_periods &= evidence.is_balanced(codes) or _is_in_order(times)
    if _are_years(times) or not (are_periods or _are_timestamps(times)):
        return None
    if are_periods and evidence.is_in_blocks(codes):
        # These may also be people, who were numbered after sorting them by their outcome,
        # or whose sex and age jump from each one to the next.
        outcomes = evidence.means_by(codes, study.y[rows])
        jumps = [_jumps(codes, study.values(other)[rows]) for other in features]
        if np.mean(np.diff(outcomes) == 0) > 0.8 or sum(jumps) >= 3:
            return None
    is_clock = _moves_with(study, name, codes, rows, features)
    return Clock.of(study, name) if is_clock else None


def _jumps(codes: Rows, values: Array) -> bool:
    """Whether each code has a single value, which is unrelated to that of the next."""
    scores = evidence.ranks(values)
    is_fixed = evidence.likeness(codes, scores).share > 0.999
    return (
        is_fixed and evidence.neighbor_correlation(evidence.means_by(codes, scores)) < 0.2
    )


def find_sequence(study: Study, rows: Rows, features: list[str]) -> Clock | None:
    """A column that numbers the rows, or else their place in the file, if it matters."""
    counters: list[str | None] = [
        name
        for name in _numbers(study)
        if study.table[name].iloc[rows].is_unique
        and evidence.counts_up(study.values(name)[rows])
    ]
    for name in [*counters, None]:
        clock = (
            Clock.of(study, name) if name else Clock(None, np.arange(len(study.y) * 1.0))
        )
        ordered = rows[np.argsort(clock.times[rows])]
        if _is_sorted_by_a_column(study, ordered, features):
            continue
        if (
            _has_lags(study, ordered)
            or _moves_with(study, name, np.arange(len(rows)), ordered, features)
            or _all_move_smoothly(study, ordered, _without(features, name))
        ):
            return clock
    return None


def _is_sorted_by_a_column(study: Study, rows: Rows, features: list[str]) -> bool:
    """Whether the last rows are only those of the last region, or the largest ones."""
    for name in features:
        values = study.values(name)[rows]
        codes = evidence.codes_of(values)
        if not study.is_amount(name):
            if 0 < codes.max() < len(rows) / 3 and evidence.is_in_blocks(codes):
                return True
        elif codes.max() >= 15:
            values = values[~np.isnan(values)]
            steps = np.diff(values)
            is_sorted = steps.min() >= 0 or steps.max() <= 0
            if is_sorted and not evidence.is_spread_evenly(values):
                return True
    return False


def _with_months(study: Study, years: str, rows: Rows, features: list[str]) -> Clock | None:
    """The years with months or quarters, if the two sort the file or move the target."""
    are_few = len(np.unique(study.values(years)[rows])) <= 20  # unlike years of building
    for name in _numbers(study):
        parts = np.unique(study.values(name)[rows])
        if len(parts) in (4, 12) and np.array_equal(parts, np.arange(1, len(parts) + 1)):
            times = study.values(years) + (study.values(name) - 1) / len(parts)
            if _is_in_order(times[rows]):
                return Clock(years, times)
            if are_few and len(parts) == 12:
                codes, others = evidence.codes_of(times[rows]), _without(features, name)
                if _moves_with(study, years, codes, rows, others):
                    return Clock(years, times)
    return None


def _numbers(study: Study) -> list[str]:
    others = [*study.date_columns, *study.roles, *study.keep]
    return [name for name in study.columns if study.is_amount(name) and name not in others]


def _without(names: list[str], name: str | None) -> list[str]:
    return [other for other in names if other != name]


def _are_years(values: Array) -> bool:
    found = np.unique(values)
    gaps = np.diff(found)
    is_regular = np.mean(gaps < 1.5 * np.median(gaps)) >= 0.8
    return bool(found[0] >= 1600 and 1900 <= found[-1] <= 2100 and is_regular)


def _are_timestamps(values: Array) -> bool:
    """Whether these could be Excel's day numbers, or seconds or milliseconds since 1970."""
    low, high = values.min(), values.max()
    are_days = low > 30_000 and high < min(55_000, 1.1 * low)
    return are_days or any(low / unit > 6e8 and high / unit < 2.6e9 for unit in (1, 1e3))


def _is_in_order(times: Array) -> bool:
    """Whether the values run one way, though they may start again for each subject."""
    steps = np.diff(times[~np.isnan(times)])
    return bool(abs(np.sign(steps).sum()) >= 0.8 * np.count_nonzero(steps))


def _moves_with(
    study: Study, name: str | None, codes: Rows, rows: Rows, features: list[str]
) -> bool:
    """Whether the target drifts along the codes, and they were not made by sorting it."""
    if _is_sorted_by_the_target(study, rows[np.argsort(codes, kind="stable")]):
        return False
    return _drifts(codes, evidence.residuals(study, _without(features, name), rows))


def _is_sorted_by_the_target(study: Study, rows: Rows) -> bool:
    y = study.y[rows].astype(float)
    steps, usual = np.diff(y), pd.Series(y).mode()[0]
    zeros_stand_apart = (
        np.mean(y == usual) > 0.2 and np.count_nonzero(np.diff(y == usual)) <= 2
    )
    classes_stand_apart = np.count_nonzero(steps) < 1.5 * len(study.classes)
    is_sorted = abs(np.sign(steps).sum()) >= 0.95 * np.count_nonzero(steps)
    return bool(is_sorted or zeros_stand_apart or classes_stand_apart)


def _all_move_smoothly(study: Study, rows: Rows, features: list[str]) -> bool:
    """Whether the columns are series, which may explain each other and hide a drift."""
    amounts = [study.values(name)[rows] for name in features if study.is_amount(name)]
    target, *others = (
        evidence.neighbor_correlation(evidence.ranks(values))
        for values in [study.y[rows], *(x for x in amounts if len(np.unique(x)) > 15)]
    )
    are_smooth = len(others) >= 2 and target > 0.5 and np.median(others) > 0.7
    return bool(are_smooth) and not _is_sorted_by_the_target(study, rows)


def _has_lags(study: Study, rows: Rows) -> bool:
    """Whether a column holds another's value from the row before: yesterday's price."""
    names = [*_numbers(study), study.target]
    columns = [study.values(name)[rows[-20:]] for name in names]
    earlier = {tuple(x[:-1]) for x in columns if len(np.unique(np.diff(x).round(9))) > 10}
    return any(tuple(x[1:]) in earlier for x in columns)


def _drifts(codes: Rows, left: Array) -> bool:
    """Whether successive moments have similar residuals, in the short or the long run."""
    means = evidence.means_by(codes, left)
    count = len(means)
    if evidence.neighbor_correlation(means) > max(3.7 / np.sqrt(count), 0.2):
        return True
    periods = (np.arange(count) * parts // count for parts in (3, 10) if count >= 3 * parts)
    return any(evidence.likeness(period, means).exceeds(0.02) for period in periods)
