"""Oracles and pins for 11.03 L2 loss."""

from itertools import product

import numpy as np
import sympy as sp

from riskmin import empirical_risk
from tests.problems.oracles import (
    L2,
    best,
    pinned,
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
