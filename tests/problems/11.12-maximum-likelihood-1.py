"""Oracles and pins for 11.12 Maximum likelihood and ERM I."""

from math import log

import numpy as np

import riskmin as rm
from tests.problems.oracles import pinned, scale_fit, search


@pinned("30 variants, af261920d6388758")
def log_gaussian(x, z):
    theta = search(lambda theta: np.sum((z - theta * x) ** 2), 0, 10)
    sigma = scale_fit(lambda s: -(((z - theta * x) / s) ** 2) / 2 - log(s))
    return theta, sigma**2


@pinned("30 variants, c3241a80413cc3ed")
def two_readings(y, sigmas):
    def fit(y):
        return search(lambda mu: -np.exp(-np.sum(((y - mu) / sigmas) ** 2) / 2), *sorted(y))

    # The estimator is linear, so its variance is that under errors of ±σ.
    return fit(y), np.mean([fit(sigmas * signs) ** 2 for signs in ([1, 1], [1, -1])])


@pinned("30 variants, 71412ef1d91b7f7d")
def hinge_total(k, f):
    at_zero, weights = (np.exp(-log(k) * rm.Hinge()([1, -1], score)) for score in (0, f))
    return at_zero.sum(), weights.sum(), weights[0] / weights.sum()
