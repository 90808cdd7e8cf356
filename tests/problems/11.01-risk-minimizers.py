"""Oracles and pins for 11.01 Risk minimizers."""

from itertools import product

import numpy as np
import sympy as sp
from scipy import special

import riskmin as rm
from tests.problems.oracles import (
    L2,
    best,
    integral,
    pinned,
    positive,
    root,
)


@pinned("30 variants, e8360e60fe638f19")
def bayes_risk(p, means, variances, n):
    y = means[:, None] + np.sqrt(variances)[:, None] * [-1, 1]  # It has these moments.
    bayes = p @ [best(L2, row)[1] for row in y]
    c, risk = best(L2, y.ravel(), np.repeat(p, 2))
    # The distribution of the sample's sum, through the counts of the four values.
    counts = np.array(list(product(range(int(n) + 1), repeat=3)))
    counts = np.c_[counts, n - counts.sum(axis=1)]
    counts = counts[counts[:, 3] >= 0]
    ways = special.gammaln(n + 1) - special.gammaln(counts + 1).sum(axis=1)
    chance = np.exp(ways + counts @ np.log(np.repeat(p, 2) / 2))
    risks = (y.ravel() - (counts @ y.ravel() / n)[:, None]) ** 2 @ np.repeat(p, 2) / 2
    return bayes, c, risk, risk - bayes, chance @ risks - risk


@pinned("30 variants, 5c55bf994c832bbd")
def line_limit(q, a, b, power, noise):
    x, weights = np.repeat([-1, 0, 1], 2), np.repeat([q, 1 - 2 * q, q], 2)
    y = a * x + b * x**power + np.sqrt(noise) * np.tile([-1, 1], 3)
    fit = rm.fit_linear(L2, x, y, sample_weight=weights)
    return fit.coef[0], fit.risk, "Yes" if np.isclose(fit.risk, noise) else "No"


@pinned("30 variants, 754a379c060d7721")
def pointwise_minimizer(k):
    a, b, p, h, x, c = positive("a b p h x c")
    risk = sum(w * y**k * (y - c) ** 2 for w, y in [(p, a * x), (1 - p, b * x)])
    best = root(risk.diff(c), c)
    least = sp.factor(risk.subs(c, best))
    return risk, best, least, integral(least / h, x, 0, h)


@pinned("30 variants, 0ad2360e3bca37e3")
def wrong_shape(p, q, m):
    a, theta, noise, x, j = positive("a theta noise x j")
    density = m * x ** (m - 1)
    risk = noise + integral((a * x**p - theta * x**q) ** 2 * density, x, 0, 1)
    best = root(risk.diff(theta), theta)
    return integral(x**j * density, x, 0, 1), risk, best, risk.subs(theta, best) - noise
