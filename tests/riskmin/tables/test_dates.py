"""A column of dates gets one format, or a stop that names it and the cure."""

import numpy as np
import pandas as pd
import pytest

from riskmin.tables import Study, find_splits
from riskmin.tables._dates import as_dates, looks_like_dates

DAYS = pd.date_range("2023-01-01", periods=400)
HOURS = pd.date_range("2023-12-25", periods=400, freq="h")
MONTHS = pd.date_range("2015-01-01", "2024-12-01", freq="MS")
QUARTERS = MONTHS[::3]
OLD = pd.date_range("1965-01-01", "1994-10-01", freq="3MS") + pd.Timedelta(days=14)
GERMAN = "Jan Feb März Apr Mai Juni Juli Aug Sept Okt Nov Dez"

FORMS = [
    *(
        (DAYS, form)
        for form in ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%y-%m-%d"]
    ),
    *((DAYS, form) for form in ["%a %d/%m/%Y", "%A, %B %d, %Y", "%d-%b-%y", "%d%b%Y"]),
    *((DAYS, form) for form in ["%Y%m%d", "%Y/%m/%d", "%d %B %Y", "%Y-%m-%d 00:00:00"]),
    *(
        (HOURS, form)
        for form in ["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p"]
    ),
    *((MONTHS, form) for form in ["%b-%y", "%y-%b", "%B %Y", "%Y-%m", "%m/%Y", "%m/%y"]),
    *((MONTHS, form) for form in ["%d/%m/%Y", "%m/%d/%Y", "%YM%m"]),
    (OLD, "%m/%d/%y"),
    (pd.date_range("1995-01-01", periods=120, freq="MS"), "%b-%y"),
    (MONTHS, lambda day: float(f"{day.month}.{day.year}")),
    (MONTHS, lambda day: 100 * day.year + day.month),
    (MONTHS, lambda day: f"1. {GERMAN.split()[day.month - 1]} {day.year}"),
    (QUARTERS, lambda day: f"{day.year}Q{day.quarter}"),
    (QUARTERS, lambda day: f"Q{day.quarter} {day.year}"),
]


@pytest.mark.parametrize(("dates", "form"), FORMS)
def test_one_format_is_found_for_the_whole_column(dates, form):
    dates = dates[np.random.default_rng(0).permutation(len(dates))]
    column = pd.Series(list(map(form, dates)) if callable(form) else dates.strftime(form))
    assert looks_like_dates(column)
    assert as_dates(column).tolist() == dates.tolist()


def test_gaps_and_words_are_missing_dates():
    column = pd.Series(["31.01.2024", None, "unknown", "1.2.2024", "31.12.9999"])
    assert as_dates(column).dt.day_of_year.fillna(0).tolist() == [31, 0, 0, 32, 0]
    column = pd.Series(["9999-12-31", "2024-01-02", "0001-01-01 00:00:00"])
    assert as_dates(column).dt.day_of_year.fillna(0).tolist() == [0, 2, 0]


@pytest.mark.parametrize(
    "values",
    [
        [3.38e-05, 1.2e-05, 7e-06],
        ["3.38E-05", "1.20E-05", "heavy"],
        ["18 to 24", "25 to 34", "35 to 44"],
        ["1-5", "6-10", "11-12"],
        ["10-19", "11-20", "12-21"],
        [2019, 2020, 2021],
        [1.5, 2.25, 12.1999],
        [199_000, 201_000, 200_500],
        ["1.2.3", "1.2.4", "2.0.1"],
        ["May", "June", "July"],
        ["10.0.0.1", "10.0.0.2"],
        ["12:30", "14:45"],
        ["Room 12", "Room 14"],
        [True, False],
    ],
)
def test_what_is_no_date(values):
    assert not looks_like_dates(pd.Series(values * 10))


def study(dates, **settings):
    y = np.random.default_rng(0).normal(size=len(dates))
    return Study(pd.DataFrame({"sold": dates, "y": y}), "y", **settings)


def test_days_without_a_year_are_not_taken_for_years():
    with pytest.raises(ValueError, match=r"'sold', such as 01-Jan, have no year"):
        find_splits(study(DAYS.strftime("%d-%b")))


def test_two_readings_stop_until_the_order_is_set():
    dates = [f"{a}/{b}/2021" for a in (1, 2, 5, 9, 11) for b in (1, 2, 5, 9, 11)]
    with pytest.raises(ValueError, match=r"'sold'.* DATE_ORDER to '(DMY|MDY)' or"):
        find_splits(study(dates))
    assert find_splits(study(dates), time=False)[0].clock is None
    for order, part in [("DMY", 1), ("MDY", 0)]:
        test = find_splits(study(dates, date_order=order))[0].test
        assert {dates[k].split("/")[part] for k in test} <= {"9", "11"}


@pytest.mark.parametrize(
    ("dates", "order", "culprit"),
    [
        ([*DAYS.strftime("%d/%m/%Y"), "12/25/2023"], None, "12/25/2023"),
        ([*DAYS.strftime("%Y-%m-%d"), "2023-02-30"], None, "2023-02-30"),
        ([*DAYS.strftime("%Y-%m-%d"), "1023-02-03"], None, "1023-02-03"),
        ([*DAYS.strftime("%d/%m/%Y"), "2024-12-25"], None, "2024-12-25"),
        (list(DAYS.strftime("%d/%m/%y")), "MDY", "13/01/23"),
    ],
)
def test_a_date_that_does_not_fit_is_named(dates, order, culprit):
    with pytest.raises(ValueError, match=f"'sold'.* unreadable: {culprit}"):
        find_splits(study(dates, date_order=order))
