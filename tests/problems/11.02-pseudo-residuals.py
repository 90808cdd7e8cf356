"""Oracles and pins for 11.02 Pseudo-residuals."""

from math import log

import numpy as np
import sympy as sp

import riskmin as rm
from tests.problems.oracles import BERNOULLI, L2, pinned, positive, real, root


@pinned("30 variants, fda8ec024eac848b")
def pull_steps(y, f, alpha):
    path = [f]
    for _ in range(3):
        path.append(path[-1] + alpha * L2.pseudo_residual(y, path[-1]))
    r = y - np.array(path)
    fate = "shrinks and keeps" if r[0] * r[1] > 0 else "shrinks and alternates"
    return L2.pseudo_residual(y, f), r[3], fate if abs(r[3]) < abs(r[0]) else "grows"


@pinned("30 variants, 3c98a72d9374d5fe")
def margin_pulls(y, odds):
    return [loss.pseudo_residual(y, log(odds)) for loss in (BERNOULLI, rm.Exponential())]


@pinned("30 variants, 45291d7a0392bb11")
def boosting_step(y, f, alpha, cut):
    right = np.arange(1, 6) > cut + 0.5
    stump = np.polyval(np.polyfit(right, L2.pseudo_residual(y, f), 1), right)
    return stump[0], f + alpha * stump[-1]


@pinned("30 variants, 1d05c2ef96a2c93a")
def gradient_step(form):
    a, b, k, y, f, x, theta, alpha = positive("a b k y f x theta alpha")
    loss = {
        "growth": b * (y - sp.exp(a * f)) ** 2,
        "lopsided": sp.exp(a * (y - f)) + b * f,
        "ratio": y * sp.exp(-a * f) + b * f,
        "root": b * (y - a * sp.sqrt(f)) ** 2,
    }[form]
    slope = sp.expand(loss.diff(f))
    zero = (
        root(slope, sp.sqrt(f)) ** 2
        if form == "root"
        else sp.log(root(slope, sp.exp(a * f))) / a
    )
    return -slope, zero, theta - alpha * loss.subs(f, theta * x**k).diff(theta)


@pinned("30 variants, a12fa26cfe68baf4")
def chain_rule_error():
    a, b, k, y, f, x, theta, alpha = real("a b k y f x theta alpha")
    slope = (b * sp.log(1 + sp.exp(-a * y * f))).diff(f)
    return slope, -slope, theta - alpha * slope * (theta * x**k).diff(theta)
