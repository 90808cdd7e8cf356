"""Oracles and pins for 11.14 Properties of losses."""

from math import exp, log

import numpy as np
import sympy as sp

import riskmin as rm
from tests.problems.oracles import (
    L2,
    derivatives,
    pinned,
    positive,
    root,
)


@pinned("30 variants, 3cc800f861f87d4e")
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


@pinned("30 variants, ce3fcaaa56ee926c")
def link_curvature(y, m):
    (slope,), ((curvature,),) = derivatives(lambda f: (y - exp(f[0])) ** 2, log(m), h=1e-4)
    return slope, curvature, "convex" if curvature > 0 else "concave"


@pinned("30 variants, 3dbd30457ca7fa0c")
def bounded_shape(form):
    a, b, r = positive("a b r")
    loss = (
        b
        * {
            "bell": 1 - sp.exp(-(r**2) / a),
            "ratio": r**2 / (a + r**2),
            "root": 1 - a / sp.sqrt(a**2 + r**2),
        }[form]
    )
    slope = loss.diff(r)
    turn = sp.sqrt(root(sp.factor(slope.diff(r) * r / slope), r**2))
    return slope, slope.diff(r), turn, slope.subs(r, turn)
