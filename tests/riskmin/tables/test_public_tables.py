"""One public table for each sign that the search goes by. The benchmark has many more."""

import pytest

from benchmarks.public_tables import outcome, study_of
from riskmin import L1, fit_linear
from riskmin.tables import Features, find_splits

from .samples import LATER, RANDOM

QUESTIONS = {
    # Categories, although they fix or nearly fix other columns.
    "modeldata Sacramento price": RANDOM,
    "carData Greene decision": RANDOM,
    "stevedata anes_vote84 vote": RANDOM,
    # Files that are sorted, but not by time or by subject.
    "HSAUR skulls epoch": RANDOM,
    "MASS birthwt low": RANDOM,
    "AER HMDA deny": RANDOM,
    # Few subjects, or subjects whose own level is small beside their growth.
    "nlme Cefamandole conc": "rows with a new 'Subject'",
    "datasets Loblolly height": "rows with a new 'Seed'",
    "datasets Theoph conc": "rows with a new 'Subject'",
    # Numbered people who could pass for numbered days, or for copies.
    "geepack ohio resp": "rows with a new 'id'",
    "survival colon status": "rows with a new 'id'",
    "survival retinopathy status": "rows with a new 'id'",
    # The ID is preferred to a trait that also identifies people.
    "AER TeachingRatings eval": "rows with a new 'prof'",
    # Series without a column for the time, and with columns for years and months.
    "datasets Seatbelts DriversKilled": LATER,
    "mosaicData Births2015 births": LATER,
    "wooldridge cement ipcem": LATER,
    "wooldridge nyse return": LATER,  # Only last week's price shows the order.
    # Short panels, and years of two digits.
    "wooldridge ezunem uclms": "later rows with a new 'city'",
    "wooldridge prison criv": "later rows with a new 'state'",
}


@pytest.mark.parametrize("table", QUESTIONS)
def test_the_first_verdict_is_on_the_rows_that_an_analyst_would_hold_out(table):
    assert find_splits(study_of(*table.split()))[0].question == QUESTIONS[table]


def test_the_year_is_the_time_although_experience_grows_with_it():
    assert find_splits(study_of("AER", "PSID7682", "wage"))[0].clock.column == "year"


@pytest.mark.parametrize(
    ("table", "leaks"),
    [
        ("AER USMacroG inflation", {"tbill", "interest"}),  # with rounded parts
        ("mosaicData Utilities totalbill", {"gasbill", "elecbill"}),  # with many slips
        ("wooldridge k401k prate", {"totpart", "totelg"}),  # a ratio that is often 100
        ("Stat2Data MathPlacement CourseSuccess", {"Grade"}),  # a category
    ],
)
def test_a_leak_is_found(table, leaks):
    left_out = Features(find_splits(study_of(*table.split()))[0]).left_out
    assert {name for name, reason in left_out.items() if "leak" in reason} == leaks


def test_the_logarithm_of_the_target_is_a_leak_and_no_subject():
    split = find_splits(study_of("wooldridge", "minwage", "wage232"))[0]
    assert split.question == LATER and "leak" in Features(split).left_out["lwage232"]


def test_the_benchmark_tells_its_outcomes_apart():
    labels = ["later new", "random", "later", "later+new"]
    assert [outcome("lme4", "sleepstudy", "Reaction", splits) for splits in labels] == [
        "Agrees",
        "More cautious",
        "Another structure",
        "Less cautious",
    ]


def test_a_median_fit_that_is_zero_everywhere_converges():
    features = Features(find_splits(study_of("DAAG", "spam7", "money"))[0])
    rows = features.split.train[::2]
    fit = fit_linear(L1(), features.encode(rows).terms[rows], features.study.y[rows])
    assert fit.converged and not fit.coef.any() and fit.intercept == 0
