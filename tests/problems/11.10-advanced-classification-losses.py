"""Oracles and pins for 11.10 Advanced classification losses."""

from math import exp, log

import numpy as np
import sympy as sp
from scipy.optimize import brentq

import riskmin as rm
from riskmin import empirical_risk
from tests.problems.oracles import BERNOULLI, L2, best, pinned, real, root


@pinned("30 variants, 2b87a23bb078cb90")
def margin_minimizers(eta):
    (label, hinge), (squared, _), (f, exponential) = (
        best(loss, [1, -1], [eta, 1 - eta]) for loss in (rm.Hinge(), L2, rm.Exponential())
    )
    return {1: "+1", -1: "−1"}[label], hinge, squared, exp(f), exponential


@pinned("30 variants, 6d527a32cb8405a8")
def score_probability(logistic, exponential, squared):
    scores = {BERNOULLI: log(logistic), rm.Exponential(): log(exponential), L2: squared}
    for loss, f in scores.items():
        pulls = loss.pseudo_residual([1, -1], f)
        yield brentq(lambda eta, pulls: pulls @ [eta, 1 - eta], 0, 1, pulls)


@pinned("30 variants, b618be08e8dce63d")
def auc_pairs(positive, negative):
    y, f = np.repeat([1, -1], [len(positive), len(negative)]), np.r_[positive, negative]
    # The area under the ROC curve.
    cuts = np.r_[np.inf, np.unique(f)[::-1]][:, None]
    hits, alarms = ((scores >= cuts).mean(axis=1) for scores in (positive, negative))
    return np.diff(alarms) @ (hits[1:] + hits[:-1]) / 2, empirical_risk(rm.ZeroOne(), y, f)


@pinned("30 variants, a7cb9219136b5092")
def weighted_margin(form):
    a, b, k, f, eta = real("a b k f eta")
    loss = {
        "exponential": lambda v: sp.exp(-k * v),
        "logistic": lambda v: sp.log(1 + sp.exp(-k * v)),
        "squared": lambda v: (k - v) ** 2,
    }[form]
    risk = a * eta * loss(f) + b * (1 - eta) * loss(-f)
    slope = risk.diff(f)
    if form == "squared":
        best = root(slope, f)
    elif form == "logistic":
        best = sp.log(root(slope, sp.exp(k * f))) / k
    else:
        best = sp.log(root(sp.expand(slope * sp.exp(k * f)), sp.exp(2 * k * f))) / (2 * k)
    return risk, slope, best, root(slope, eta)


@pinned("30 variants, fd0b1449ebde0502")
def margin_error():
    a, b, f, eta = real("a b f eta")
    risk = eta * (a - b * f) ** 2 + (1 - eta) * (a + b * f) ** 2
    best = root(risk.diff(f), f)
    return risk, risk.diff(f), best, risk.subs(f, best)
