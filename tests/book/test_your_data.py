"""Run the cells of your-data.ipynb as a reader would: on a file, with changed settings.

Reading, splitting and vetting have their own tests, in tests/riskmin/tables.
"""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics
from threadpoolctl import threadpool_limits

from benchmarks.your_data import KINDS, execute, trial


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Save a table and run the notebook on it. No run may write next to the file."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "mine.csv"

    def run(table, *, csv=None, **settings):
        table.to_csv(path, index=False, **csv or {})
        before = path.read_bytes()
        try:
            return execute(**{"PATH": "mine.csv", "TARGET": "y"} | settings)
        finally:
            assert list(tmp_path.iterdir()) == [path]
            assert path.read_bytes() == before

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def amounts(n=150):
    a, b, e = np.random.default_rng(0).normal(size=(3, n)).round(5)
    return pd.DataFrame({"a": a, "b": b, "y": 2 * a - b + e})


def classes(n=150):
    return amounts(n).assign(y=lambda table: np.where(table.y > 1, "Yes", "No"))


def risk(result, name=None):
    return result.results[name or result.chosen][0].mean


def held_out(result):
    return result.predictions[result.predictions["held out"]]


def test_the_reported_risk_is_that_on_fresh_rows():
    """A sample of the study in benchmarks/your_data.py, where one in twenty may miss."""
    trials = [trial(kind, seed=0) for kind in KINDS]
    assert [t.question for t in trials] == list(KINDS.values())
    misses = sorted(abs(t.reported.mean - t.truth) / t.reported.margin for t in trials)
    assert misses[-2] < 1 and misses[-1] < 2


def test_the_suggestions_at_the_end():
    assert "from year 2009 on" in execute(until="features", TIME="year").text
    assert execute(until="split", TARGET="sex", GOAL="decision").classes[1] == "female"
    result = execute(TARGET="species")
    rows = held_out(result)
    chances = rows[[f"probability of '{n}'" for n in ("adelie", "chinstrap", "gentoo")]]
    assert risk(result) == pytest.approx(metrics.log_loss(rows.recorded, chances))
    assert np.mean(rows.prediction == rows.recorded) > 0.9


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_number_is_fitted_and_scored_as_statsmodels_would(run, rng, weight):
    table = amounts().assign(w=rng.uniform(1, 9, 150) if weight else 1)
    table.insert(0, "key", [f"k{k}" for k in range(150)])
    table.loc[149, "y"] = np.nan
    result = run(table, WEIGHT=weight)
    X, train, test = sm.add_constant(table[["a", "b"]]), result.train, result.test

    def line(rows):
        return sm.WLS(table.y[rows], X.loc[rows], table.w[rows]).fit().predict(X)

    def mean(values, rows=test):
        return np.average(values[rows], weights=table.w[rows])

    misses = table.y - line(train)
    assert result.chosen == "linear model" and result.features.used == ["a", "b"]
    assert risk(result) == pytest.approx(mean(misses**2))
    flat = mean((table.y - mean(table.y, train)) ** 2)
    assert risk(result, "best constant") == pytest.approx(flat)
    assert result.results["best constant"][1].mean == pytest.approx(flat - risk(result))
    in_units = [mean(misses**2) ** 0.5, mean(abs(misses))]
    assert list(result.measures.loc["linear model"]) == pytest.approx(in_units)
    last = result.predictions.iloc[-1]
    assert (last.key, last.prediction) == ("k149", pytest.approx(line(range(149))[149]))
    assert "Caution" not in result.text


def test_people_with_a_level_of_their_own_get_both_verdicts(run, rng):
    who = np.arange(60).repeat(6)
    level, *traits = rng.normal(size=(4, 60)).round(2)[:, who]
    table = pd.DataFrame(dict(zip("abc", traits, strict=True)))
    table = table.assign(Subject=who, y=(level + rng.normal(0, 0.3, 360)).round(3))
    table.loc[0, "y"] = np.nan
    result = run(table)
    new, known = result.text.split("On rows with a ")[1:]
    assert new.startswith("new 'Subject'") and known.startswith("known 'Subject'")
    gain = result.results["best constant"][1]
    assert gain.mean < gain.margin
    constant, gain, _ = result.other_results[0]["best constant"]
    assert gain.mean > 0.7 * constant.mean
    assert result.predictions.prediction[1] == pytest.approx(level[0], abs=0.5)


@pytest.mark.parametrize("goal", ["mean", "median"])
def test_a_forecast_follows_the_trend(run, rng, goal):
    days = pd.date_range("2023-01-01", periods=730)
    truth = np.linspace(100, 350, 730) + 30 * (days.day_of_week >= 5)
    sales = (truth + rng.normal(0, 10, 730)).round()
    table = pd.DataFrame(
        {"day": days.strftime("%d.%m.%Y"), "y": np.r_[sales[:-7], [None] * 7]}
    )
    result = run(table, GOAL=goal)
    assert list(result.predictions.prediction[-7:]) == pytest.approx(truth[-7:], rel=0.02)
    assert list(result.predictions.day[-7:]) == list(table.day[-7:])
    assert result.fitted["boosting"][-7:] == pytest.approx(truth[-7:], rel=0.07)


def test_boosting_is_chosen_for_a_curve_and_predicts_new_rows(run, rng):
    table = amounts(1500)
    truth = 3 * np.sin(2 * table.a)
    result = run(
        table.assign(y=(truth + rng.normal(0, 0.3, 1500)).where(table.index >= 100))
    )
    assert "Against linear model: boosting is better" in result.text
    assert not result.predictions["held out"].iloc[:100].any()
    assert np.mean(abs(result.predictions.prediction.to_numpy() - truth)[:100]) < 0.3


def test_held_out_rows_decide_nothing(run):
    table = amounts().assign(y=lambda table: np.exp(table.y / 2).round(3))
    table.loc[::7, "a"] = np.nan
    first = run(table)
    table.loc[first.test, "a"] += 3
    table.loc[first.test[0], "y"] = -0.01
    second = run(table)
    assert list(map(str, [*first.losses, *second.losses])) == ["Poisson()"] * 2
    assert second.chosen == first.chosen and "squared error is the judge" in second.text
    for name, f in first.fitted.items():
        assert second.fitted[name][first.train] == pytest.approx(f[first.train])


@pytest.mark.parametrize(
    ("extremes", "metric"),
    [("real", metrics.log_loss), ("errors", metrics.brier_score_loss)],
)
def test_two_classes(run, extremes, metric):
    result = run(classes().assign(coin=0.5), EXTREMES=extremes, FORECASTS=["coin"])
    rows = held_out(result)
    y, chances = rows.recorded == "Yes", rows["probability of 'yes'"]
    assert risk(result) == pytest.approx(metric(y, chances))
    assert risk(result, "your coin") == pytest.approx(metric(y, 0 * chances + 0.5))
    auc = np.mean(chances[y].to_numpy()[:, None] > chances[~y].to_numpy())
    assert result.measures["AUC"][result.chosen] == pytest.approx(auc)


def test_class_that_appears_only_late(run):
    table = classes().assign(step=range(150))
    table.loc[140:, "y"] = "new"
    result = run(table, TIME="step")
    assert result.predictions["probability of 'new'"].max() < 1e-9
    assert "no training row has the class new" in result.text


@pytest.mark.parametrize(
    ("settings", "level", "factor"),
    [
        ({"GOAL": "quantile", "ALPHA": 0.2}, 0.2, 1),
        ({"GOAL": "decision", "COST_HIGH": 1, "COST_LOW": 3}, 0.75, 4),
    ],
)
def test_quantile_goals_keep_their_promise(run, settings, level, factor):
    result = run(amounts(2000), **settings)
    y = result.y[result.test]
    for name, f in result.fitted.items():
        assert np.mean(y < f[result.test]) == pytest.approx(level, abs=0.06)
        expected = factor * metrics.mean_pinball_loss(y, f[result.test], alpha=level)
        assert risk(result, name) == pytest.approx(expected)
    shares = result.fig.axes[0].lines[1].get_ydata()
    assert shares.mean() == pytest.approx(np.mean(y < result.final[result.test]), abs=1e-3)


@pytest.mark.parametrize(("high", "low"), [(1, 9), (3, 1)])
def test_decision_between_classes_uses_the_costs(run, high, low):
    result = run(classes(), GOAL="decision", COST_HIGH=high, COST_LOW=low)
    rows = held_out(result)
    y, acts = rows.recorded == "Yes", rows["probability of 'yes'"] >= high / (high + low)
    assert list(rows.decision == "yes") == list(rows.prediction == "Yes") == list(acts)
    _, alarms, misses, _ = metrics.confusion_matrix(y, acts).ravel()
    assert risk(result) == pytest.approx((high * alarms + low * misses) / len(y))
    cheaper = min(high * (1 - y.mean()), low * y.mean())
    assert risk(result, "best constant") == pytest.approx(cheaper)
    assert f"False alarms: {alarms}. Missed: {misses}." in result.text


def test_interval_is_corrected_to_its_coverage(run, rng):
    table = amounts(300).join(pd.DataFrame(rng.normal(size=(300, 20))).add_prefix("junk"))
    table.loc[0, "y"] = np.nan
    settings = {"GOAL": "interval", "COVERAGE": 0.8, "FORECASTS": ["low", "high"]}
    result = run(table.assign(low=-50, high=50), **settings)
    calibration = result.split.divide(result.train)[1]
    y, n = result.y[calibration], len(calibration)
    for name in ("linear model", "boosting"):
        low, _, high = result.fitted[name][calibration].T
        assert sum((low - 1e-9 <= y) & (y <= high + 1e-9)) == np.ceil(0.8 * (n + 1))

    rows = held_out(result)
    coverage = rows.recorded.between(rows.lower, rows.upper).mean()
    assert f"Held-out coverage: {coverage:.1%} (95% interval" in result.text
    outside = abs(rows.recorded - rows.recorded.clip(rows.lower, rows.upper))
    assert risk(result) == pytest.approx(np.mean(rows.upper - rows.lower + 10 * outside))
    assert risk(result, "your low, high") == pytest.approx(100)
    new = result.predictions.loc[1]
    assert new.lower < 2 * table.a[0] - table.b[0] < new.upper


def test_an_exposure_makes_rates(run, rng):
    table = amounts(1500).assign(t=rng.uniform(0.1, 3, 1500).round(2))
    rate = np.exp(table.a - table.b / 2)
    table = table.assign(y=rng.poisson(rate * table.t), rounded=(rate * table.t).round())
    result = run(table, EXPOSURE="t", FORECASTS=["rounded"])
    rows, t = held_out(result), table.t[result.test]
    deviance = metrics.mean_poisson_deviance(rows.recorded, rows.prediction)
    assert risk(result) == pytest.approx(deviance / t.mean())
    X, train = sm.add_constant(table[["a", "b"]]), table.loc[result.train]
    glm = sm.GLM(train.y, X.loc[train.index], sm.families.Poisson(), exposure=train.t).fit()
    assert result.fitted["linear model"] == pytest.approx(np.exp(X @ glm.params), rel=0.01)
    assert result.fitted["best constant"][0] == pytest.approx(train.y.sum() / train.t.sum())
    assert f"and {rows.recorded.sum():,} recorded" in result.text
    assert "the other rules out something that happened" in result.text


def test_errors_are_set_aside_and_the_mean_stays_right(run, rng):
    km = rng.uniform(1, 10, 2000).round(2)
    sound = (10 + 2 * km + rng.exponential(10, 2000)).round(1)
    table = pd.DataFrame({"km": km, "y": np.where(rng.random(2000) < 0.03, 10, 1) * sound})
    result = run(table, EXTREMES="errors")
    assert result.final.mean() == pytest.approx(20 + 2 * km.mean(), rel=0.03)
    assert f"{table.y[result.split.test].sum():,.6g} recorded" in result.text
    assert run(table, until="fitted").fitted["linear model"].mean() > 1.15 * sound.mean()


def test_forecasts_are_scored_as_they_are(run):
    table = amounts()
    insider = table.y.where(table.index % 2 == 0) + 0.1
    table = table.assign(plan=2 * table.a - table.b + 2, insider=insider)
    result = run(table, FORECASTS=["plan", "insider"])
    test = table.iloc[result.test]
    assert result.features.used == ["a", "b"]
    assert risk(result, "your plan") == pytest.approx(np.mean((test.y - test.plan) ** 2))
    assert "your plan: linear model is better" in result.text
    assert f"({test.insider.count()} rows only): linear model is worse" in result.text


@pytest.mark.parametrize("settings", [{}, {"GOAL": "median"}, {"EXTREMES": "errors"}])
def test_useless_features_are_not_praised(run, rng, settings):
    y = np.where(rng.random(150) < 0.8, 0, rng.normal(size=150) ** 2)
    gain = run(amounts().assign(y=y), **settings).results["best constant"][1]
    assert gain.mean <= gain.margin


def test_units_and_a_german_spreadsheet_change_nothing(run):
    name, options = "Größe in $ (m_$)", {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    plain = run(amounts())
    tiny = run((amounts() * 1e-9).rename(columns={"y": name}), csv=options, TARGET=name)
    for model, f in plain.fitted.items():
        assert tiny.fitted[model] * 1e9 == pytest.approx(f, rel=1e-4)


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (amounts(), {"GOAL": "probability"}, "is a number, so GOAL must be"),
        (classes(), {"GOAL": "median"}, "has 2 classes, so GOAL must be"),
        (amounts().assign(t=2), {"GOAL": "median", "EXPOSURE": "t"}, "has an exposure, so"),
        (amounts(), {"EXTREMES": "typos"}, "EXTREMES must be"),
        (amounts(), {"COVERAGE": 90}, "COVERAGE must"),
        (amounts(), {"COST_LOW": 0}, "COST_LOW must"),
        (amounts(30), {"GOAL": "interval"}, "Too few rows to calibrate"),
        (amounts(60), {"GOAL": "interval", "FORECASTS": ["a"]}, "needs 2 columns"),
        (classes(60), {"FORECASTS": ["a"]}, "must hold probabilities"),
        (classes(60).assign(p="yes"), {"FORECASTS": ["p"]}, "only numbers"),
    ],
)
def test_error_names_the_cause(run, table, settings, message):
    with pytest.raises(ValueError, match=message):
        run(table, **settings)


def test_advice_of_the_reader_can_be_followed(run):
    table = amounts(60).assign(a="item")
    table.loc[60] = ["Total", table.b.sum(), table.y.sum()]
    with pytest.raises(ValueError, match="last_line=61"):
        run(table)
    assert len(run(table, until="y", READ_OPTIONS={"last_line": 61}).y) == 60
