"""Oracles and pins for C. Intervals and whole distributions."""

import numpy as np

import riskmin as rm
from tests.problems.oracles import pinned, search


@pinned("30 variants, 887cdf9f59c6d239")
def interval_score(low, high, alpha, y):
    ends = (rm.Quantile(alpha / 2)(y, low), rm.Quantile(1 - alpha / 2)(y, high))
    uniform = (np.arange(2000) + 0.5) / 2000
    level = search(lambda u: u + 2 / alpha * np.maximum(uniform - u, 0).mean(), 0, 1)
    return 2 / alpha * np.mean(sum(ends)), np.round(2000 * level) / 2000


@pinned("30 variants, 2c92b566e376601a")
def conformal_interval(errors, f, target):
    ranks = np.arange(len(errors) + 1)  # Each is the new error's with the same chance.
    for k, q in enumerate(np.sort(errors)):
        coverage = np.mean([new < np.delete(ranks, new)[k] for new in ranks])
        if coverage >= target:
            return f + q, coverage
