"""Oracles and pins for D. Cross-entropy in deep learning."""

import numpy as np
from scipy.optimize import brentq

from tests.problems.oracles import on_simplex, pinned


@pinned("30 variants, b35a51f9f0ae5f65")
def label_smoothing(g, rho, eta, seen):
    targets = (1 - rho) * np.eye(int(g)) + rho / g

    def output(eta):
        truth = np.r_[eta, np.full(int(g) - 1, (1 - eta) / (g - 1))]
        return on_simplex(truth @ targets)[0]

    return output(eta), brentq(lambda eta: output(eta) - seen, 0, 1, xtol=1e-7)


@pinned("30 variants, b35828a23b92b006")
def class_weights(eta, w):
    pi = on_simplex(eta * w)
    return pi[0], "ABC"[pi.argmax()]
