"""Oracles and pins for 11.12 Maximum likelihood and ERM I."""

from math import log

import numpy as np
import sympy as sp

import riskmin as rm
from tests.problems.oracles import integral, pinned, positive, root, scale_fit, search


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


@pinned("30 variants, 5a392412e9d89e7a")
def growing_noise():
    j, k, a, x, x1, x2, y, y1, y2, theta = positive("j k a x x1 x2 y y1 y2 theta")
    variance = a * x**k
    density = sp.exp(-((y - theta * x**j) ** 2) / (2 * variance)) / sp.sqrt(
        2 * sp.pi * variance
    )
    loss = -sp.expand_log(sp.log(density))
    slope = loss.diff(theta)
    return loss, slope, root(slope.subs({x: x1, y: y1}) + slope.subs({x: x2, y: y2}), theta)


@pinned("30 variants, b851a71f8a3d0da7")
def loss_to_density(form):
    a, k, b, r, M, c = positive("a k b r M c")
    if form == "log":
        # The power is 1 + c, so that SymPy knows the integral to be finite.
        area = 2 * k * integral(r ** (-1 - c), r, 1, sp.oo).subs(c, a * b - 1)
    else:
        power = 1 if form == "slopes" else 2
        side = sp.integrate(sp.exp(-c * r**power), (r, 0, sp.oo))
        area = side.subs(c, b * a**power) + side.subs(c, b * k**power)
    risk = b * M + sp.log(sp.factor(area))
    return area, risk, root(risk.diff(b), b)
