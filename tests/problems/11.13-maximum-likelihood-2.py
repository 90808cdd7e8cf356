"""Oracles and pins for 11.13 Maximum likelihood and ERM II."""

from math import exp, log

import numpy as np

import riskmin as rm
from riskmin import optimal_constant
from tests.problems.oracles import GAMMA, L1, POISSON, pinned, scale_fit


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


@pinned("30 variants, c7a2d4a5e6c48de7")
def count_model(waits, groups):
    y, x = np.concatenate(groups), np.repeat([0, 1], [len(group) for group in groups])
    assert np.all(y == y.round()) != waits
    # The exponential law is a gamma law.
    fit = rm.fit_linear(GAMMA if waits else POISSON, x, y)
    law = "Exponential law, log" if waits else "Poisson law, log"
    return law, exp(fit.intercept), exp(fit.coef[0])
