"""Oracles and pins for 11.05 Advanced regression losses."""

import numpy as np
from scipy.optimize import brentq

import riskmin as rm
from tests.problems.oracles import among, best, pinned


@pinned("30 variants, 160f668c620a2a47")
def huber_constant(y, delta):
    return best(rm.Huber(delta), y)


@pinned("30 variants, 24e1b86fcbd8d2a3")
def quantile_costs(y, short, spare):
    def cost(c):
        return np.mean(np.where(y > c, short * (y - c), spare * (c - y)))

    def mismatch(alpha):
        return np.subtract(*rm.Quantile(alpha)([1, -1], 0) / [short, spare])

    c = among(np.arange(20, 50), cost)
    return brentq(mismatch, 0.01, 0.99), c, cost(c)
