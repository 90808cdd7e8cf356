"""Oracles and pins for 11.08 Logistic regression in depth."""

from math import exp

import numpy as np

import riskmin as rm
from tests.problems.oracles import BERNOULLI, derivatives, labeled, pinned


@pinned("30 variants, 1af7702fc5df81df")
def logistic_newton(c, ones, zeros):
    x, y, w = labeled([-c, c], ones, zeros)

    def risk(theta):
        f = theta[0] + theta[1] * x
        return np.average(np.log1p(np.exp(f)) - y * f, weights=w)

    g, h = derivatives(risk, [0, 0])
    return g[1], h[1, 1], *-np.linalg.solve(h, g), 1 / np.linalg.eigvalsh(h).max()


@pinned("30 variants, 815bf94edb5617bd")
def odds_ratio(ones, zeros):
    x, y, w = labeled([0, 1], ones, zeros)
    fit = rm.fit_linear(BERNOULLI, x, y, sample_weight=w)
    return exp(fit.intercept), exp(fit.coef[0])
