"""Oracles and pins for 11.06 0-1 loss."""

from itertools import product
from math import exp, log

import numpy as np
from scipy.optimize import brentq

from tests.problems.oracles import (
    among,
    pinned,
)


@pinned("30 variants, 5dd800c512caa42e")
def bayes_error(p, rows):
    joint = p[:, None] * rows
    risks = {h: 1 - joint[0, h[0]] - joint[1, h[1]] for h in product(range(3), repeat=2)}
    k = among(range(3), lambda k: risks[k, k])
    return min(risks.values()), "ABC"[k], risks[k, k]


@pinned("30 variants, 9d0bc3814158a3a0")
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
