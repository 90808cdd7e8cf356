"""Oracles and pins for 11.13 Maximum likelihood and ERM II."""

from math import exp, log

import numpy as np
import sympy as sp

import riskmin as rm
from riskmin import optimal_constant
from tests.problems.oracles import (
    GAMMA,
    L1,
    POISSON,
    pinned,
    positive,
    real,
    root,
    scale_fit,
)


@pinned("30 variants, 1363cee84d0d6de0")
def laplace_fit(y):
    mu = optimal_constant(L1, y)
    return mu, scale_fit(lambda sigma: -np.abs(y - mu) / sigma - log(2 * sigma))


@pinned("30 variants, 3729b6f9fb0a2ac1")
def tube_density(tube, above, below):
    r = (np.arange(-20_000, 20_000) + 0.5) * 0.0025
    r = np.sign(r) * r**2 / 25  # Dense near 0, and out to ±100.
    loss = np.maximum(0, np.maximum(above * (r - tube), below * (-r - tube)))
    mass = np.exp(-loss) * np.gradient(r)
    return mass.sum(), mass[r < 0].sum() / mass.sum()


@pinned("30 variants, c25683baa5520ef2")
def count_model(waits, groups):
    y, x = np.concatenate(groups), np.repeat([0, 1], [len(group) for group in groups])
    assert np.all(y == y.round()) != waits
    fit = rm.fit_linear(GAMMA if waits else POISSON, x, y)
    model = f"{'Gamma' if waits else 'Poisson'} distribution, log"
    return model, exp(fit.intercept), exp(fit.coef[0])


@pinned("30 variants, ab8b18cd704a7b92")
def density_to_loss(form):
    (k, y, m), (a, f) = positive("k y m"), real("a f")
    rate = sp.exp(a * f)
    # Each density, and the y at which its statistic equals m.
    density, typical = {
        "Weibull": (k * y ** (k - 1) / rate * sp.exp(-(y**k) / rate), m ** (1 / k)),
        "Pareto": (rate / y * (k / y) ** rate, k * sp.exp(m)),
        "gamma": (rate**k * y ** (k - 1) / sp.gamma(k) * sp.exp(-rate * y), m),
        "negative binomial": (
            sp.gamma(y + k) / sp.gamma(y + 1) * rate**y / (1 + rate) ** (y + k),
            m,
        ),
    }[form]
    loss = -sp.expand_log(sp.log(density), force=True)
    slope = loss.diff(f)
    return loss, -slope, sp.log(root(slope.subs(y, typical), rate)) / a


@pinned("30 variants, 57468a4c27e6e7ec")
def likelihood_error():
    a, k, m, rate = positive("a k m lambda")
    risk = -sp.expand_log(sp.log(rate**k * sp.exp(-a * rate * m)))
    best = root(risk.diff(rate), rate)
    return risk, risk.diff(rate), best, k / (a * best) ** 2
