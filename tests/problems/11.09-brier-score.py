"""Oracles and pins for 11.09 Brier score and proper scoring rules."""

import numpy as np
import sympy as sp
from sklearn.isotonic import IsotonicRegression

import riskmin as rm
from riskmin import empirical_risk
from tests.problems.oracles import BINARY, best, labeled, pinned, positive, root, search


def properness(loss):
    """Judge a rule on a grid of true probabilities and reports."""
    grid = np.arange(201) / 200
    risks = np.outer(grid, loss(1, grid)) + np.outer(1 - grid, loss(0, grid))
    winners = risks <= risks.min(axis=1, keepdims=True) + 1e-13
    if not winners.diagonal().all():
        return "Improper"
    return "Strictly" if winners.sum() == len(grid) else "Proper, but not"


@pinned("30 variants, 29bc36d936542d57")
def brier_constant(n, wet, eta):
    pi, risk = best(rm.Brier(), np.arange(n) < wet)
    return pi, risk, rm.Brier()(BINARY, pi) @ [eta, 1 - eta]


@pinned("30 variants, 163dbcba7c8acf78")
def proper_polynomial(a, b, k, eta):
    def loss(y, pi):
        return b * pi ** (k + 1) - a * pi**k * y

    return search(lambda pi: loss(BINARY, pi) @ [eta, 1 - eta], 0, 1), properness(loss)


@pinned("30 variants, 650c0924a0abb321")
def proper_threshold(alarm, miss, cut, eta):
    def loss(y, pi):
        return np.where(pi >= cut, alarm * (1 - y), miss * y)

    return loss(BINARY, eta) @ [eta, 1 - eta], properness(loss)


@pinned("30 variants, 8e46dfd6e7d51a18")
def corp_decomposition(forecasts, sizes, wet):
    pi, y, w = labeled(forecasts, wet, sizes - wet)
    recalibrated = IsotonicRegression().fit_transform(pi, y, sample_weight=w)
    own, calibrated = (
        empirical_risk(rm.Brier(), y, f, sample_weight=w) for f in (pi, recalibrated)
    )
    constant = best(rm.Brier(), y, w)[1]
    return own - calibrated, constant - calibrated, constant


@pinned("30 variants, fb5207a5257c5088")
def rule_from_concave(form):
    a, b, pi, eta = positive("a b pi eta")
    curved = {
        "cubic": -(pi**3),
        "quartic": -(pi**4),
        "root": 4 * sp.sqrt(pi),
        "log": -pi * sp.log(pi),
    }
    g = b * pi + a * curved[form]
    zero, one = (g + (y - pi) * g.diff(pi) for y in (0, 1))
    risk = eta * one + (1 - eta) * zero
    return zero, risk, risk.diff(pi), risk.subs(pi, eta)


@pinned("30 variants, 7c3835e9a11b08db")
def best_report(form):
    a, b, pi, eta, z = positive("a b pi eta z")
    one, zero = {
        "cubic": (a * (1 - pi) ** 3, b * pi**3),
        "inverse": (a / pi, b / (1 - pi)),
        "root": (-a * sp.sqrt(pi), -b * sp.sqrt(1 - pi)),
        "log": (-a * sp.log(pi), b * pi),
    }[form]
    risk = eta * one + (1 - eta) * zero
    if form == "log":
        return risk, risk.diff(pi), sp.Min(1, root(risk.diff(pi), pi), evaluate=False)
    # In the odds z of the report, the ratio of the two slopes is a power.
    ratio = sp.factor(
        (-one.diff(pi) / zero.diff(pi)).subs(1 - pi, 1 / (1 + z)).subs(pi, z / (1 + z))
    )
    factor, power = ratio.as_coeff_exponent(z)
    odds = ((1 - eta) / (eta * factor)) ** (1 / power)
    return risk, risk.diff(pi), odds / (1 + odds)


@pinned("30 variants, 34cb7e10609f1f29")
def corp_pooling(forecasts, sizes, wet):
    pi, y, w = labeled(forecasts, wet, sizes - wet)
    middle = IsotonicRegression().fit(pi, y, sample_weight=w).predict(forecasts)[1]
    return middle, *corp_decomposition(forecasts, sizes, wet)[:2]
