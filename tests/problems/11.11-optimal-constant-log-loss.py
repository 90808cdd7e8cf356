"""Oracles and pins for 11.11 Optimal constant for log loss."""

import numpy as np

from tests.problems.oracles import derivatives, on_simplex, pinned


@pinned("30 variants, b0d4891b339f06c6")
def log_constant(counts, law):
    theta = on_simplex(counts)
    return (
        theta[:2].sum(),
        -np.average(np.log2(theta), weights=counts),
        -law @ np.log2(theta),
    )


@pinned("30 variants, 7eb81db5c7e1bdad")
def additive_smoothing(counts, weight):
    n = counts.sum()
    return on_simplex(counts / n + weight / n)[[0, -1]]


@pinned("30 variants, 87cb88496d3138ac")
def reduced_hessian(counts):
    def risk(theta):
        return -np.average(np.log([*theta, 1 - theta.sum()]), weights=counts)

    h = derivatives(risk, on_simplex(counts)[:2], h=1e-5)[1]
    return h[0, 0], h[0, 1], h[1, 1]
