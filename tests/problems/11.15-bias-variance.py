"""Oracles and pins for 11.15 Bias–variance decomposition."""

import numpy as np

from riskmin import empirical_risk
from tests.problems.oracles import L2, among, best, pinned


@pinned("30 variants, 6959ebf0656a9b02")
def bias_variance(truth, sigma, fits):
    center, variance = best(L2, fits)
    error = np.mean([empirical_risk(L2, fits, truth + sign * sigma) for sign in (-1, 1)])
    return L2(truth, center), variance, error


@pinned("30 variants, c7fbcf8a51f60824")
def best_degree(n, noise, biases, asked):
    x = np.linspace(-1, 1, int(n))
    designs = [np.vander(x, degree + 1) for degree in (1, 2, 3, 4)]
    # A fit is a weighted sum of the targets.
    variances = [noise * np.sum((X @ np.linalg.pinv(X)) ** 2) / n for X in designs]
    assert np.all(np.diff(biases) < 0) and biases[-1] >= 0
    errors = noise + biases + variances
    winner = among(range(4), errors.__getitem__)
    return variances[int(asked) - 1], str(winner + 1), errors[winner]
