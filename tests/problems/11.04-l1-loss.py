"""Oracles and pins for 11.04 L1 loss."""

import numpy as np
import sympy as sp
from scipy.optimize import brentq

import riskmin as rm
from tests.problems.oracles import (
    L1,
    L2,
    best,
    error_rate,
    integral,
    pinned,
    positive,
)


@pinned("30 variants, aff2dae87104beb1")
def l1_interval(y, p):
    return *rm.optimal_interval(L1, y, sample_weight=np.round(10 * p)), best(L1, y, p)[1]


@pinned("30 variants, 0b41bf6c53b0771c")
def median_outlier(y, stored):
    return best(L1, y)[1], *best(L1, np.where(y == y.max(), stored, y))


@pinned("30 variants, 3584206f88ccd246")
def loss_table(y, p, rows):
    def mode(weights):
        label, risk = error_rate(weights)
        return y[label], risk

    for fit in (lambda w: best(L2, y, w), lambda w: best(L1, y, w), mode):
        (first, here), (_, there) = map(fit, rows)
        yield from (first, p @ [here, there], fit(p @ rows)[0])


@pinned("30 variants, acd296a01ef4957f")
def absolute_risk(form, k):
    h, y, c = positive("h y c")
    density, low, high = {
        "rising": (k / h * (y / h) ** (k - 1), 0, h),
        "falling": (k / h * (1 - y / h) ** (k - 1), 0, h),
        "tail": (k / h * (h / y) ** (k + 1), h, sp.oo),
    }[form]
    risk = integral((c - y) * density, y, low, c) + integral((y - c) * density, y, c, high)
    slope = risk.diff(c)
    ends = (1, 2) if form == "tail" else (0, 1)
    # Since h only scales y, the root at h = 1 gives all the others.
    median = h * brentq(sp.lambdify(c, slope.subs(h, 1), "math"), *ends, xtol=1e-14)
    return integral(density, y, low, c), risk, slope, median
