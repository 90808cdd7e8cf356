"""The lab's answers against those of riskmin, which shares no code with it."""

import dataclasses

import numpy as np
import pytest
from scipy.special import expit

import riskmin as rm
from riskmin.notebook import color
from riskmin_course.site.lab import line_styles
from tests.riskmin.catalog import close, own


def residual(function, convex=True):
    return own(rm.ResidualLoss, function, convex)


BUILT_IN = {
    "l2": rm.L2(),
    "l1": rm.L1(),
    "huber:1.5": rm.Huber(1.5),
    "logcosh": rm.LogCosh(),
    "cauchy:2": rm.Cauchy(2),
    "logbarrier:30": rm.LogBarrier(30),
    "epsilon:0.5": rm.EpsilonInsensitive(0.5),
    "quantile:0.75": rm.Quantile(0.75),
    "expectile:0.9": rm.Expectile(0.9),
    "poisson": rm.Poisson(),
    "gamma": rm.Gamma(),
    "tweedie:1.3": rm.Tweedie(1.3),
}
REGRESSION = BUILT_IN | {
    "r^4": residual(lambda r: r**4),
    "|r|^1.5": residual(lambda r: np.abs(r) ** 1.5),
    "exp(r/4) - r/4": residual(lambda r: np.exp(r / 4) - r / 4),
    "max(3(y - f), f - y)": residual(lambda r: np.maximum(3 * r, -r)),
    "3 log(1 + (r - 1)^2)": residual(lambda r: 3 * np.log1p((r - 1) ** 2), convex=False),
    "|r|/y": own(rm.GeneralLoss, lambda y, f: np.abs(y - f) / y, convex=True),
}
MARGIN = {
    "bernoulli": rm.Bernoulli(),
    "hinge": rm.Hinge(),
    "squaredhinge": rm.SquaredHinge(),
    "exponential": rm.Exponential(),
    "zeroone": rm.ZeroOne(),
    "(1 - v)^2": own(rm.MarginLoss, lambda v: (1 - v) ** 2, convex=True),
    "sigmoid(-v)^2": own(rm.MarginLoss, lambda v: expit(-v) ** 2),
}
PROBABILITY = {
    "logloss": rm.LogLoss(),
    "brier": rm.Brier(),
    "|y - p|^3": own(rm.ProbabilityLoss, lambda y, p: np.abs(y - p) ** 3),
    "-3y log(pi) - (1-y) log(1-pi)": own(
        rm.ProbabilityLoss, lambda y, p: -3 * y * np.log(p) - (1 - y) * np.log(1 - p)
    ),
}
FAMILIES = {"regression": REGRESSION, "margin": MARGIN, "probability": PROBABILITY}
CLASSIFICATION = [(f, text) for f in ("margin", "probability") for text in FAMILIES[f]]

LOSS = "riskminLosses.read(text, 'regression')"
every_regression_loss = pytest.mark.parametrize("text", REGRESSION)


def samples():
    """Positive targets on a line, with heavy tails, and with ties from the rounding."""
    rng = np.random.default_rng(0)
    for n in (3, 4, 8, 13, 20, 50):
        x = rng.permutation(n) + 1.0
        yield x, np.clip(8 + 6 * x / n + 2 * rng.standard_t(2, n), 0.5, 40).round(1)


def test_the_lab_has_every_loss_of_the_book_in_its_color(lab):
    book = lab("() => riskminLosses.BOOK")
    styles = line_styles()
    offered = {entry["style"] for family in book.values() for entry in family.values()}
    assert offered == styles.keys() - {"positive", "negative", "typed", "second"}
    for family, losses in FAMILIES.items():
        tested = {text.partition(":")[0]: loss for text, loss in losses.items()}
        for name, entry in book[family].items():
            assert styles[entry["style"]]["color"] == color(tested[name])


@pytest.mark.parametrize("family", FAMILIES)
def test_each_loss_and_the_formula_shown_for_it_have_the_right_values(lab, family):
    y, f = {
        "regression": ([0.5, 1, 2, 7, 30], [0.2, 1, 3.5, -1, 2]),
        "margin": ([1, -1, 1, -1, 1], [0.3, 0.3, 0, -4, -9]),
        "probability": ([1, 0, 1, 0, 1, 0], [0.3, 0.3, 0, 0, 1, 1]),
    }[family]
    values = """(text, family, y, f) => [text, riskminLosses.read(text, family).formula]
        .map((text) => riskminLosses.read(text, family))
        .map(({ value }) => y.map((_, i) => value(y[i], f[i])))"""
    for text, loss in FAMILIES[family].items():
        for ours in lab(values, text, family, y, f):
            close(ours, loss(y, f), atol=1e-12)


@every_regression_loss
@pytest.mark.parametrize("quick", [False, True])
def test_best_constants(lab, text, quick):
    loss = REGRESSION[text]
    call = f"(text, y, quick) => riskminRegression.bestConstant({LOSS}, y, quick)"
    for _, y in samples():
        result = lab(call, text, y, quick)
        (ours,) = result["minimizers"]
        best = rm.optimal_constant(loss, y)
        ends = rm.optimal_interval(loss, y) if loss.convex else (best, best)
        close([ours["low"], ours["high"]], ends, rtol=1e-6)
        assert (ours["low"] == ours["high"]) == np.isclose(*ends, rtol=1e-9)
        close(result["value"], rm.empirical_risk(loss, y, best), atol=1e-12)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("text", ["l2", "l1", "quantile:0.75", "expectile:0.9", "gamma"])
def test_best_constants_in_other_units(lab, text, scale):
    y = scale * np.array([101, 102, 104, 107, 109, 110, 115, 900])
    result = lab(f"(text, y) => riskminRegression.bestConstant({LOSS}, y)", text, y)
    (ours,) = result["minimizers"]
    close([ours["low"], ours["high"]], rm.optimal_interval(REGRESSION[text], y), rtol=1e-6)


@every_regression_loss
def test_best_lines(lab, text):
    loss = REGRESSION[text]
    for x, y in samples():
        result = lab(
            f"(text, x, y) => riskminRegression.bestLine({LOSS}, x, y)", text, x, y
        )
        least = rm.fit_linear(loss, x, y).risk
        for line in result["lines"]:
            risk = rm.empirical_risk(loss, y, line["intercept"] + line["slope"] * x)
            close(risk, result["value"], atol=1e-9)
            # For a loss that is not convex, riskmin promises only a local minimizer.
            close(risk if loss.convex else max(risk, least), least, rtol=1e-8, atol=1e-9)
        if text in ("l2", "r^4", "expectile:0.9", "logbarrier:30", "poisson", "gamma"):
            assert len(result["lines"]) == 1  # These losses are strictly convex.


@every_regression_loss
def test_pseudo_residuals_also_at_kinks(lab, text):
    y = np.array([0.3, 1.5, 2, 2.5, 3.5, 9, 25])
    call = f"(text, y) => riskminRegression.pseudoResiduals({LOSS}, y, y.map(() => 2))"
    close(lab(call, text, y), REGRESSION[text].pseudo_residual(y, 2), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    "text", [text for text, loss in REGRESSION.items() if isinstance(loss, rm.ResidualLoss)]
)
def test_densities(lab, text):
    r = [-3, -0.4, 0, 1, 2.5]
    ours = lab(f"(text, r) => r.map(riskminDensity.implied({LOSS}).pdf)", text, r)
    close(ours, rm.error_distribution(REGRESSION[text]).pdf(r), rtol=1e-5)


@pytest.mark.parametrize("c", [0.5, 1, 1.05])
def test_the_cauchy_loss_has_a_density_only_above_a_scale_of_one(lab, c):
    loss = dataclasses.replace(REGRESSION["cauchy:2"], c=c)
    call = (
        f"(text) => (({{ kind, pdf }}) => pdf?.(0) ?? kind)(riskminDensity.implied({LOSS}))"
    )
    ours = lab(call, f"cauchy:{c}")
    if c > 1:
        close(ours, rm.error_distribution(loss).pdf(0), rtol=1e-5)
    else:
        assert ours == "slow"
        with pytest.raises(ValueError, match="cannot be normalized"):
            rm.error_distribution(loss)


@pytest.mark.parametrize(("family", "text"), CLASSIFICATION)
def test_minimizers_of_the_conditional_risk(lab, family, text):
    loss = FAMILIES[family][text]
    call = """(text, family, eta) =>
        riskminClassification.bestPrediction(riskminLosses.read(text, family), eta)"""
    for eta in (0, 0.01, 0.3, 0.5, 0.9, 1):
        result = lab(call, text, family, eta)
        sample = {"y": [1, 0], "sample_weight": [eta, 1 - eta]}
        best = rm.optimal_constant(loss, **sample)
        if np.isinf(best):
            assert (result["kind"], result["directions"]) == ("falls", [np.sign(best)])
            continue
        close(result["value"], rm.empirical_risk(loss, f=best, **sample), atol=1e-12)
        sets = [(ours["low"], ours["high"]) for ours in result["minimizers"]]
        assert any(low - 1e-6 <= best <= high + 1e-6 for low, high in sets)
        if loss.convex:
            close(sets, [rm.optimal_interval(loss, **sample)], atol=1e-6)
