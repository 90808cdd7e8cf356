"""Oracles and pins for B. Counts and amounts."""

from math import exp

import numpy as np
from scipy.optimize import brentq

from tests.problems.oracles import GAMMA, POISSON, derivatives, pinned, search


@pinned("30 variants, 768668ce85d76e42")
def deviance_rate(t, y):
    def rate(loss):
        return exp(brentq(lambda f: loss.pseudo_residual(y, f + np.log(t)).sum(), -1, 4))

    return rate(POISSON), rate(GAMMA)


@pinned("30 variants, 3b6bbc15c02ec2f6")
def poisson_leaf(y, mu, ridge):
    def deviance(w):
        return np.sum(2 * (mu * np.exp(w) - y * (np.log(mu) + w)))

    g, h = derivatives(lambda w: deviance(w) + ridge * w[0] ** 2 / 2, 0.0)
    return -g[0] / h[0, 0], exp(search(deviance, -2, 2))
