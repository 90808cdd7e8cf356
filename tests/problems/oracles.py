"""What the oracles of several sections share.

Each file in ``problems/`` has a file of the same name here. It holds an oracle for each
family but the proofs: a function of the family's name, which finds the answers by another
route, with `riskmin`, SymPy or brute force. None repeats the formula that its family uses.

An oracle gets those of a problem's ``givens`` that it names, and returns one value a part:
a number, a SymPy expression, or the text with which the right option begins. The givens
that it does not name may stand in an expression as symbols, so that SymPy derives each
form of a problem only once. For a family that hides an error, the oracle returns the true
right side of every line.
"""

import numpy as np
import sympy as sp
from scipy.optimize import minimize_scalar

import riskmin as rm
from riskmin import empirical_risk, optimal_constant

L1, L2, BERNOULLI, POISSON, GAMMA = (
    rm.L1(),
    rm.L2(),
    rm.Bernoulli(),
    rm.Poisson(),
    rm.Gamma(),
)
BINARY = np.array([1.0, 0.0])


def best(loss, y, weights=None):
    """Return the best constant and its risk."""
    c = optimal_constant(loss, y, sample_weight=weights)
    return c, empirical_risk(loss, y, c, sample_weight=weights)


def search(function, low, high):
    """Return where a function with one valley is least."""
    return minimize_scalar(
        function, bounds=(low, high), method="bounded", options={"xatol": 1e-9}
    ).x


def among(candidates, cost):
    """Return the only candidate with the least cost."""
    costs = np.array([cost(c) for c in candidates])
    (winner,) = np.flatnonzero(costs < costs.min() + 1e-9)
    return candidates[winner]


def derivatives(function, at, h=2e-4):
    """Return the gradient and the Hessian, by central differences."""
    at = np.array(at, ndmin=1)
    steps = h * np.eye(len(at))

    def slope(point):
        return np.array([function(point + s) - function(point - s) for s in steps]) / (
            2 * h
        )

    return slope(at), np.array([slope(at + s) - slope(at - s) for s in steps]) / (2 * h)


def on_simplex(weights):
    """Minimize -Σ w log θ by gradient descent on the scores of a softmax."""
    scores = np.zeros(len(weights))
    for _ in range(5000):
        theta = np.exp(scores) / np.exp(scores).sum()
        gradient = theta - weights / weights.sum()
        if np.abs(gradient).max() < 1e-8:
            return theta
        scores -= gradient / (2 * np.maximum(theta, weights / weights.sum()))
    raise AssertionError("no convergence")


def error_rate(shares):
    """Return the best hard label and its 0-1 risk, trying every one."""
    errors = (1 - np.eye(len(shares))) @ shares / shares.sum()
    return errors.argmin(), errors.min()


def labeled(x, ones, zeros):
    """Turn a table of counts into features, labels and weights."""
    return np.tile(x, 2), np.repeat([1, 0], len(x)), np.r_[ones, zeros]


def scale_fit(log_likelihood):
    return search(lambda sigma: -log_likelihood(sigma).sum(), 0.01, 30)


def positive(names):
    return sp.symbols(names, positive=True)


def real(names):
    return sp.symbols(names, real=True)


def root(expression, unknown):
    """Solve ``expression = 0``, whose numerator must be linear in the unknown.

    The unknown may be an expression, such as ``exp(f)``. This is much faster than `solve`.
    """
    z = sp.Dummy(positive=True)
    top = sp.numer(sp.cancel(sp.together(expression.subs(unknown, z))))
    slope, rest = sp.Poly(top, z).terms_gcd()[1].all_coeffs()
    return -rest / slope


def integral(expression, x, low, high):
    """Integrate a sum of powers of x, term by term, which is faster than `integrate`."""
    found = 0
    for term in sp.Add.make_args(sp.expand(expression)):
        factor, power = sp.powsimp(term).as_coeff_exponent(x)
        assert not factor.has(x)
        found += (
            factor * (sp.S(high) ** (power + 1) - sp.S(low) ** (power + 1)) / (power + 1)
        )
    return found


def pinned(fingerprint):
    """Mark an oracle, and fix the data and the keys of its family's public variants."""

    def mark(oracle):
        oracle.pin = fingerprint
        return oracle

    return mark
