"""Oracles and pins for 11.10 Advanced classification losses."""

from math import exp, log

import numpy as np
from scipy.optimize import brentq

import riskmin as rm
from riskmin import empirical_risk
from tests.problems.oracles import BERNOULLI, L2, best, pinned


@pinned("30 variants, 8a6d60e39a789f03")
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
