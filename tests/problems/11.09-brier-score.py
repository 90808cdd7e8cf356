"""Oracles and pins for 11.09 Brier score and proper scoring rules."""

import numpy as np
from sklearn.isotonic import IsotonicRegression

import riskmin as rm
from riskmin import empirical_risk
from tests.problems.oracles import BINARY, best, labeled, pinned, search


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


@pinned("30 variants, c3d01b1d5c1b6598")
def proper_polynomial(a, b, k, eta):
    def loss(y, pi):
        return b * pi ** (k + 1) - a * pi**k * y

    return search(lambda pi: loss(BINARY, pi) @ [eta, 1 - eta], 0, 1), properness(loss)


@pinned("30 variants, 9b5cbf969a1f2756")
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
