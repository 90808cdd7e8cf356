"""Oracles and pins for 11.15 Bias–variance decomposition."""

import numpy as np
import sympy as sp

from riskmin import empirical_risk
from tests.problems.oracles import L2, among, best, pinned, positive, root


@pinned("30 variants, 6959ebf0656a9b02")
def bias_variance(truth, sigma, fits):
    center, variance = best(L2, fits)
    error = np.mean([empirical_risk(L2, fits, truth + sign * sigma) for sign in (-1, 1)])
    return L2(truth, center), variance, error


@pinned("30 variants, f0ca77b12a24a63d")
def best_degree(n, noise, biases, asked):
    x = np.linspace(-1, 1, int(n))
    designs = [np.vander(x, degree + 1) for degree in (1, 2, 3, 4)]
    # A fit is a weighted sum of the targets.
    variances = [noise * np.sum((X @ np.linalg.pinv(X)) ** 2) / n for X in designs]
    assert np.all(np.diff(biases) < 0) and biases[-1] >= 0
    errors = noise + biases + variances
    winner = among(range(4), errors.__getitem__)
    return variances[int(asked) - 1], str(winner + 1), errors[winner]


def over_signs(expression, *signs):
    """Average over independent fair signs, which stand for noise of variance 1."""
    for sign in signs:
        expression = (expression.subs(sign, 1) + expression.subs(sign, -1)) / 2
    return expression


def decomposed(fit, *signs):
    """Return the mean of a fit, its variance and its expected loss on a new observation."""
    mu, sigma, new = positive("mu sigma new")
    center = over_signs(fit, *signs)
    loss = (mu + sigma * new - fit) ** 2
    return center, over_signs((fit - center) ** 2, *signs), over_signs(loss, new, *signs)


@pinned("30 variants, 4d91977da8831e45")
def bias_variance_trade(form):
    n, t, w, mu, sigma, u, v = positive("n t w mu sigma u v")
    own, other = mu + u * sigma / sp.sqrt(n), 2 * mu + v * sigma / sp.sqrt(t)
    fit = {
        "guess": w * own + (1 - w) * t,
        "pool": w * own + (1 - w) * other,
        "padded": (n * own + w * t) / (n + w),
    }[form]
    center, variance, error = decomposed(fit, u, v)
    return center - mu, variance, error, root(sp.factor(sp.expand(error)).diff(w), w)


@pinned("30 variants, ac618f37bbe6c935")
def variance_error():
    a, t, n, mu, sigma, u = positive("a t n mu sigma u")
    center, variance, error = decomposed(a * (mu + u * sigma / sp.sqrt(n)) + t, u)
    return center, (center - mu) ** 2, variance, error
