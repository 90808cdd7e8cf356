"""Oracles and pins for 11.05 Advanced regression losses."""

import numpy as np
import sympy as sp
from scipy.optimize import brentq

import riskmin as rm
from tests.problems.oracles import among, best, integral, pinned, positive, real, root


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


@pinned("30 variants, 32f8abacdede8f21")
def two_slopes(form):
    a, b, s, t, F, y, c, z = positive("a b s t F y c z")
    slope = F * (b * (c - y)).diff(c) + (1 - F) * (a * (y - c)).diff(c)
    level = root(slope, F)
    # Each distribution function is a simple function of one piece, which SymPy inverts.
    cdf, piece = {
        "exponential": (1 - 1 / z, sp.exp(t / s)),
        "Rayleigh": (1 - 1 / z, sp.exp(t**2 / s**2)),
        "logistic": (1 / (1 + 1 / z), sp.exp(t / s)),
        "log-logistic": (z / (s**2 + z), t**2),
        "Pareto": (1 - s**2 / z, t**2),
    }[form]
    inverse = sp.solve(piece - z, t, check=False, simplify=False)[-1]
    return slope, level, inverse.subs(z, root(cdf - level, z))


@pinned("30 variants, 8f5fe0729a5ac31d")
def linex_minimizer(form):
    a, d, c, y, mu, M = real("a d c y mu M")
    loss = sp.expand(sp.exp(a * (y - c)) - a * (y - c) - 1)
    risk = loss.subs(sp.exp(a * y), M).subs(y, mu)
    best = sp.log(root(risk.diff(c), sp.exp(a * c))) / a
    generating = {
        "normal": sp.exp(a * mu + d * a**2 / 2),
        "two values": (sp.exp(a * (mu - d)) + sp.exp(a * (mu + d))) / 2,
        "Poisson": sp.exp(mu / d * (sp.exp(a * d) - 1)),
    }[form]
    return risk, risk.diff(c), best, sp.expand_log(best.subs(M, generating), force=True)


@pinned("30 variants, 9d4a03c0f31a13a8")
def lopsided_error():
    a, b, h, c, y = positive("a b h c y")
    below, above = integral(b * (c - y) / h, y, 0, c), integral(a * (y - c) / h, y, c, h)
    slope = (below + above).diff(c)
    return below, above, slope, root(slope, c)
