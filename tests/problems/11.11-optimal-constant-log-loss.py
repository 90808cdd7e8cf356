"""Oracles and pins for 11.11 Optimal constant for log loss."""

import numpy as np
import sympy as sp

from tests.problems.oracles import derivatives, on_simplex, pinned, positive, root


@pinned("30 variants, b0d4891b339f06c6")
def log_constant(counts, truth):
    theta = on_simplex(counts)
    return (
        theta[:2].sum(),
        -np.average(np.log2(theta), weights=counts),
        -truth @ np.log2(theta),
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


@pinned("30 variants, 41667d0078071ce2")
def lagrange_constant(form):
    n, w, theta, mu = (
        positive("n1:4"),
        positive("w1:4"),
        positive("theta1:4"),
        positive("mu"),
    )
    term = {
        "weights": lambda n, w, t: -n * w * sp.log(t),
        "pseudo-counts": lambda n, w, t: -(n + w) * sp.log(t),
        "inverse": lambda n, w, t: n * w / t,
    }[form]
    lagrangian = sum(map(term, n, w, theta)) + mu * (sum(theta) - 1)
    power = 2 if form == "inverse" else 1
    given = [sp.root(root(lagrangian.diff(t), t**power), power) for t in theta]
    price = root(sum(given) - 1, sp.root(mu, power)) ** power
    return lagrangian.diff(theta[0]), given[0], price, given[0].subs(mu, price)


@pinned("30 variants, 0e7bc5301f2c7df5")
def tied_classes_error():
    n1, n2, n3, a, t = positive("n1 n2 n3 a t")
    third = 1 - t - a * t
    slope = -(n1 * sp.log(t) + n2 * sp.log(a * t) + n3 * sp.log(third)).diff(t)
    return third, slope, root(slope, t), a * root(slope, t)
