"""Oracles and pins for 11.03 L2 loss."""

from itertools import product

import numpy as np
import sympy as sp

from riskmin import empirical_risk
from tests.problems.oracles import (
    L2,
    best,
    integral,
    pinned,
    positive,
    real,
    root,
    search,
)


@pinned("30 variants, 4ce690e890a8053f")
def l2_constant(y, c):
    return *best(L2, y), empirical_risk(L2, y, c)


@pinned("30 variants, b83040a261e2fba8")
def transformed_loss(root, y, sample):
    m = np.sqrt if root else np.log2

    def fit(values):
        return search(lambda c: np.mean((m(values) - m(c)) ** 2), 0.5, 300)

    fits = np.array(list(product(m(y), repeat=len(sample)))).mean(axis=1)
    return fit(y[2:]), fit(sample), np.mean((m(y) - fits[:, None]) ** 2)


@pinned("30 variants, 6f99ed6c099bdeee")
def penalty_error():
    a, k, c, y, m1, m2 = real("a k c y m1 m2")
    risk = sp.expand((y - a * c) ** 2 + k * c**2).subs(y**2, m2).subs(y, m1)
    best = root(risk.diff(c), c)
    return risk, risk.diff(c), best, risk.subs(c, best)


@pinned("30 variants, 1f30c1130fdef3ea")
def penalized_mean(form):
    k, t, c, y, mu, sigma = real("k t c y mu sigma")
    loss = {
        "target": (y - c) ** 2 + k * (c - t) ** 2,
        "square": (y - t * c) ** 2 + k * c**2,
        "linear": (y - t * c) ** 2 + k * c,
    }[form]
    risk = (loss.subs(y, mu - sigma) + loss.subs(y, mu + sigma)) / 2  # These moments.
    best = root(risk.diff(c), c)
    return risk, risk.diff(c), best, risk.subs(c, best)


@pinned("30 variants, 59fc154db8c05ad2")
def weighted_squares(form, k):
    a, b, c, y, h, m1, m2, m3 = positive("a b c y h m1 m2 m3")
    slope = sp.expand(((a + b * y**k) * (y - c) ** 2).diff(c))
    general = sum(slope.coeff(y, j) * m for j, m in enumerate([1, m1, m2, m3]))
    if form == "uniform":
        special = integral(slope / h, y, 0, h)
    elif form == "exponential":
        # A moment is a derivative of the moment generating function at 0.
        special = sum(
            slope.coeff(y, j) * (1 / (1 - h * y)).diff(y, j).subs(y, 0) for j in range(4)
        )
    else:
        special = slope.subs(y, h) + slope.subs(y, 3 * h)
    return general, root(general, c), root(special, c)
