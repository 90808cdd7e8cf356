"""Oracles and pins for 11.08 Logistic regression in depth."""

from math import exp

import numpy as np
import sympy as sp

import riskmin as rm
from tests.problems.oracles import BERNOULLI, derivatives, labeled, pinned, positive, root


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


@pinned("30 variants, 1af51954bbdbf015")
def one_parameter_newton(form):
    k, m, x, t, theta = positive("k m x t theta")
    f = x * theta + (sp.log(t) if form == "offset" else 0)
    loss = {
        "offset": lambda y: sp.log(1 + sp.exp(f)) - y * f,
        "exponential": lambda y: y * sp.exp(-f) + (1 - y) * sp.exp(f),
        "one-sided": lambda y: y * sp.exp(-f) + (1 - y) * f,
    }[form]
    slope = (k * loss(1) + m * loss(0)).diff(theta)
    curve, rate = slope.diff(theta), x
    if form == "exponential":
        growth, rate = root(sp.expand(slope * sp.exp(f)), sp.exp(2 * f)), 2 * x
    else:
        growth = root(slope, sp.exp(x * theta))
    return slope, curve, (-slope / curve).subs(theta, 0), sp.log(growth) / rate
