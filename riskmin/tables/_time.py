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
    """A column of dates, or else one of years or periods along which the target moves."""
    filled = study.table.iloc[rows].notna().mean() >= 0.9
    dated = [Clock.of(study, name) for name in study.date_columns if filled[name]]
    dated = [clock for clock in dated if pd.Series(clock.times[rows]).nunique() >= 3]

    def fitness(clock: Clock) -> tuple[bool, bool, float]:
        """Of several dates, prefer one that sorts the file, and a visit to a birth."""
        times = clock.times[rows]
        return clock.column not in study.leave_out, _is_in_order(times), np.nanmedian(times)

    if dated:
        return max(dated, key=fitness)
    for name in _numbers(study):
        times = study.values(name)[rows]
        at, times = rows[~np.isnan(times)], times[~np.isnan(times)]
        if not filled[name] or len(np.unique(times)) < 2:
            continue
        if _are_years(times) and (clock := _with_months(study, name, at, features)):
            return clock
        if len(np.unique(times)) < 3:
            continue
        codes = evidence.codes_of(times)
        is_panel, is_sorted = evidence.is_balanced(codes), _is_in_order(times)
        if _are_years(times):
            # A building's year is a feature. A record's years are few, and equally common.
            sizes = np.bincount(codes)
            if is_panel and is_sorted and len(sizes) >= 10:
                return Clock.of(study, name)
            is_even = len(sizes) <= 20 and np.median(sizes) > 0.6 * sizes.max()
            if is_panel or is_sorted or is_even:
                left = evidence.residuals(study, _without(features, name), at)
                if evidence.likeness(codes, left).exceeds(0.05) or _drifts(codes, left):
                    return Clock.of(study, name)
            continue
        # Hours of the day and days of the month come around again, so they are no clock.
        are_periods = 31 <= codes.max() < len(at) - 1 and evidence.counts_up(times)
        is_candidate = _are_timestamps(times) or (are_periods and (is_panel or is_sorted))
        if is_candidate and _moves_with(study, name, codes, at, features):
            return Clock.of(study, name)
    return None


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
        if _moves_with(study, name, np.arange(len(rows)), ordered, features):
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
    y = study.y[rows][np.argsort(codes, kind="stable")].astype(float)
    steps, usual = np.diff(y), pd.Series(y).mode()[0]
    is_sorted = abs(np.sign(steps).sum()) >= 0.95 * np.count_nonzero(steps)
    zeros_stand_apart = (
        np.mean(y == usual) > 0.2 and np.count_nonzero(np.diff(y == usual)) <= 2
    )
    if is_sorted or zeros_stand_apart:
        return False
    return _drifts(codes, evidence.residuals(study, _without(features, name), rows))


def _drifts(codes: Rows, left: Array) -> bool:
    """Whether successive moments have similar residuals, in the short or the long run."""
    means = evidence.means_by(codes, left)
    count = len(means)
    if evidence.neighbor_correlation(means) > max(3.7 / np.sqrt(count), 0.1):
        return True
    periods = (np.arange(count) * parts // count for parts in (3, 10) if count >= 3 * parts)
    return any(evidence.likeness(period, means).exceeds(0.02) for period in periods)
