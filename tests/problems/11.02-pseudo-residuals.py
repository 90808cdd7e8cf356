"""Oracles and pins for 11.02 Pseudo-residuals."""

from math import log

import numpy as np

import riskmin as rm
from tests.problems.oracles import BERNOULLI, L2, pinned


@pinned("30 variants, 5e96c02f1639670f")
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
