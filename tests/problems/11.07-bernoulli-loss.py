"""Oracles and pins for 11.07 Bernoulli loss."""

from math import exp, log

import numpy as np
import sympy as sp
from scipy import special
from scipy.optimize import brentq

from tests.problems.oracles import (
    BERNOULLI,
    error_rate,
    on_simplex,
    pinned,
    real,
    root,
)


@pinned("30 variants, 22fc7607d80280ca")
def flipped_label(y, k):
    f = brentq(lambda f: BERNOULLI(y, f) - log(k), -9, 9)
    return special.expit(f), exp(f), exp(BERNOULLI(1 - y, f))


@pinned("30 variants, 7439105e157d9436")
def split_entropy(leaves):
    seen = [leaf[leaf > 0] for leaf in leaves]
    loss = -sum(counts @ np.log2(on_simplex(counts)) for counts in seen)
    errors = sum(error_rate(leaf)[1] * leaf.sum() for leaf in leaves)
    return loss / leaves.sum(), errors / leaves.sum()


@pinned("30 variants, 97956fb0e2eb4bf0")
def altered_log_loss(form):
    a, b, eta, pi = real("a b eta pi")
    one, zero = -sp.log(pi), -sp.log(1 - pi)
    if_one, if_zero = {
        "flips": ((1 - a) * one + a * zero, b * one + (1 - b) * zero),
        "anchor": (one + a * one + b * zero, zero + a * one + b * zero),
        "weight": (a * one + b * zero, zero + b * zero),
    }[form]
    risk = eta * if_one + (1 - eta) * if_zero
    return risk, risk.diff(pi), root(risk.diff(pi), pi), root(risk.diff(pi), eta)


@pinned("30 variants, aea6a53537d0d285")
def log_odds_error():
    a, b, k, f, eta = real("a b k f eta")
    one, zero = (
        (a * sp.log(1 + sp.exp(-k * f))).diff(f),
        (b * sp.log(1 + sp.exp(k * f))).diff(f),
    )
    growth = root(eta * one + (1 - eta) * zero, sp.exp(k * f))
    return one, zero, growth, sp.log(growth) / k
