"""Oracles and pins for 11.14 Properties of losses."""

from math import exp, log

import numpy as np

import riskmin as rm
from tests.problems.oracles import (
    L2,
    derivatives,
    pinned,
)


@pinned("30 variants, 331e311dd1b276af")
def separation(positive, negative):
    cuts = np.arange(-7, 13, 0.5)[:, None]
    margins = np.c_[positive - cuts, cuts - negative]
    widest = np.r_[margins, -margins].min(axis=1).max()
    verdicts = {
        1: "No: the separation is complete",
        0: "No: the separation is only",
        -1: "Y",
    }
    return [verdicts[np.sign(widest)]]


@pinned("30 variants, c1390ef2c2d3c2df")
def outlier_pull(y, f, delta, c):
    return [loss.pseudo_residual(y, f) for loss in (L2, rm.Huber(delta), rm.Cauchy(c))]


@pinned("30 variants, d8822cc72811a062")
def link_curvature(y, m):
    (slope,), ((curvature,),) = derivatives(lambda f: (y - exp(f[0])) ** 2, log(m), h=1e-4)
    return slope, curvature, "convex" if curvature > 0 else "concave"
