"""Oracles and pins for A. What can a loss ask for?."""

import numpy as np

import riskmin as rm
from riskmin import optimal_constant
from tests.problems.oracles import among, pinned


@pinned("30 variants, 9f1c8d624e101858")
def expectile(y, alpha):
    return [optimal_constant(rm.Expectile(alpha), y)]


@pinned("30 variants, c1800fd6be33cb0e")
def mape_constant(y):
    def mape(c):
        return np.mean(100 * np.abs(y - c) / y)

    c = among(np.arange(1, 121), mape)
    return c, mape(c)
