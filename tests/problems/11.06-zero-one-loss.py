"""Oracles and pins for 11.06 0-1 loss."""

from itertools import product
from math import exp, log

import numpy as np
import sympy as sp
from scipy.optimize import brentq

from tests.problems.oracles import (
    among,
    pinned,
    positive,
    root,
)


@pinned("30 variants, 6aca1da5a570311e")
def bayes_error(p, rows):
    joint = p[:, None] * rows
    risks = {h: 1 - joint[0, h[0]] - joint[1, h[1]] for h in product(range(3), repeat=2)}
    k = among(range(3), lambda k: risks[k, k])
    return min(risks.values()), "ABC"[k], risks[k, k]


@pinned("30 variants, f42e643275b17249")
def cost_threshold(alarm, miss, eta):
    def costs(eta):
        return np.array([[0, miss], [alarm, 0]]) @ [1 - eta, eta]

    threshold = brentq(lambda eta: np.subtract(*costs(eta)), 0, 1)
    return threshold, ["Pass", "Block"][costs(eta).argmin()], costs(eta).min()


@pinned("30 variants, 11c688a392208984")
def gaussian_boundary(healthy, ill, sigma, k):
    def log_odds(x):
        densities = np.exp(-(((x - np.array([ill, healthy])) / sigma) ** 2) / 2)
        return log(exp(k) * densities[0] / densities[1])

    return log_odds(ill + 1) - log_odds(ill), brentq(log_odds, healthy - 25, ill + 25)


@pinned("30 variants, 578b0f0b9cbda11e")
def abstain_thresholds(form):
    a, b, k, d, eta = positive("a b k d eta")
    costs = sp.Matrix(
        [
            [0, a],
            [b, 0],
            [d + k * int(form == "positives"), d + k * int(form == "negatives")],
        ]
    )
    plus, minus, ask = costs * sp.Matrix([eta, 1 - eta])
    high, low = root(plus - ask, eta), root(minus - ask, eta)
    return plus, high, low, root(high - low, d)


@pinned("30 variants, c96b939957e9d7ee")
def density_boundary(form):
    a, b, p, x, t, rate = positive("a b p x t rate")
    tail = {
        "exponential": sp.exp(-rate * x),
        "Rayleigh": sp.exp(-rate * x**2),
        "Pareto": x**-rate,
    }[form]
    plus, minus = (-tail.diff(x).subs(rate, value) for value in (b, a))
    logit = sp.expand_log(sp.log(p * plus / ((1 - p) * minus)), force=True)
    boundary = {
        "exponential": lambda: root(logit, x),
        "Rayleigh": lambda: sp.sqrt(root(logit, x**2)),
        "Pareto": lambda: sp.exp(root(logit, sp.log(x))),
    }[form]()
    risk = p * (1 - tail.subs(rate, b)) + (1 - p) * tail.subs(rate, a)
    return logit, boundary, risk.subs(x, t)


@pinned("30 variants, c597b390458a4f1f")
def threshold_error():
    a, b, k, eta = positive("a b k eta")
    repair, ship = sp.Matrix([[k, k + a], [b, 0]]) * sp.Matrix([eta, 1 - eta])
    return repair, ship, ship - repair, root(ship - repair, eta)
