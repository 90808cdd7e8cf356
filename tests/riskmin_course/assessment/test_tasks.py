"""Each drawn task's key, against numerical differentiation, integration and search."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from riskmin_course.assessment.tasks import task_families
from riskmin_course.problems import Draw
from riskmin_course.source import BOOK, read_course

TASKS = task_families(read_course(BOOK))


def slope(function, at, step=1e-5):
    return (function(at + step) - function(at - step)) / (2 * step)


def gradient(function, at):
    return [slope(lambda t, e=e: function(at + t * e), 0.0) for e in np.eye(len(at))]


def least(function, low, high):
    found = optimize.minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-10})
    return found.x


def regression(loss, low=-30, high=30):
    return {
        "loss": loss,
        "pseudo_residual": lambda y, f: -slope(lambda c: loss(y, c), f),
        "curvature": lambda y, f: slope(
            lambda c: slope(lambda d: loss(y, d), c, 1e-4), f, 1e-4
        ),
        "best_constant": lambda y: least(lambda c: loss(y, c).mean(), low, high),
    }


def classification(loss, negative, low, high):
    def risk(eta, c):
        return eta * loss(1, c) + (1 - eta) * loss(negative, c)

    best = np.vectorize(lambda eta: least(lambda c: risk(eta, c), low, high))
    return regression(np.vectorize(loss)) | {
        "risk_minimizer": best,
        "true_probability": np.vectorize(
            lambda pi: optimize.brentq(lambda eta: slope(lambda c: risk(eta, c), pi), 0, 1)
        ),
        "cost_of_honesty": lambda eta: risk(eta, eta) - risk(eta, best(eta)),
    }


def weighted_squares(a, p):
    def loss(y, f):
        return (y + a) ** p * (y - f) ** 2

    def best(values, chances):
        return least(lambda c: chances @ loss(values, c), 0, 10)

    return {
        "loss": loss,
        "risk_minimizer": best,
        "bayes_risk": lambda values, chances: chances @ loss(values, best(values, chances)),
    }


def exponential_side(a, b):
    return regression(lambda y, f: b * (np.expm1(a * (y - f)) - a * (y - f)))


def transformed_squares(a, p):
    return regression(lambda y, f: np.square((y + a) ** p - (f + a) ** p), low=0)


def weighted_absolute(a, p):
    return regression(lambda y, f: (y + a) ** p * abs(y - f))


def lopsided_huber(a, b):
    return regression(
        lambda y, f: np.where(y > f, special.huber(a, y - f), special.huber(b, y - f))
    )


def weibull_likelihood(k, a):
    return regression(
        lambda y, f: -stats.weibull_min.logpdf(y, k, scale=(np.exp(f) / a) ** (1 / k))
    )


def loss_to_density(a, p):
    def loss(r):
        return a * np.maximum(r, 0) ** p + np.maximum(-r, 0) ** p

    def area(b):
        halves = ((-np.inf, 0), (0, np.inf))
        return sum(
            integrate.quad(lambda r: np.exp(-b * loss(r)), *ends)[0] for ends in halves
        )

    def best_rate(r):
        # Substituting r shows that Z(b) = Z(1) b^(-1/p), which `area` confirms above.
        return np.exp(least(lambda t: np.exp(t) * loss(r).mean() - t / p, -9, 9))

    return {"loss": loss, "normalizing_constant": area, "best_rate": best_rate}


def bounded_loss(a, b):
    return regression(lambda y, f: a - a * b / (b + (y - f) ** 2))


def shrunken_mean(m, rho):
    def squared_bias(c, mu):
        return (c * mu + (1 - c) * m - mu) ** 2

    def variance(c, sigma, n):
        covariance, weights = sigma**2 * np.where(np.eye(n), 1, rho), np.full(n, c / n)
        return weights @ covariance @ weights

    def best(mu, sigma, n):
        return least(lambda c: squared_bias(c, mu) + variance(c, sigma, n), -1, 2)

    return {"squared_bias": squared_bias, "variance": variance, "best_factor": best}


def power_deviance(a, b):
    return regression(lambda y, f: y / (a * np.exp(a * f)) + np.exp(b * f) / b)


def lopsided_interval(a, b):
    def loss(y, low, high):
        return high - low + a * (low - y) * (y < low) + b * (y - high) * (y > high)

    def best(y):
        pairs = [(low, high) for low in y for high in y if low <= high]
        return min(pairs, key=lambda ends: loss(y, *ends).mean())

    return {"loss": loss, "best_interval": best}


def abstaining(alarm, miss, doubt):
    costs = np.array([[0, alarm, doubt], [miss, 0, doubt]])  # By label and decision.

    def risks(eta):
        return np.stack([1 - eta, eta], axis=-1) @ costs

    return {
        "conditional_risks": risks,
        "best_decisions": lambda eta: risks(eta).argmin(axis=1),
        "bayes_risk": lambda eta: risks(eta).min(axis=1).mean(),
    }


def weighted_log_loss(a, b):
    return classification(lambda y, pi: -np.log(pi**a if y else (1 - pi) ** b), 0, 0, 1)


def power_score(a, q):
    return classification(lambda y, pi: (a if y else 1) * abs(y - pi) ** q, 0, 0, 1)


def lopsided_exponential(a, b):
    return classification(lambda y, f: np.exp(-a * f if y == 1 else b * f), -1, -20, 20)


def shifted_logistic(k, m):
    def risk(theta, X, y):
        return -special.log_expit(k * y * (X @ theta) - m).mean()

    def first(theta, X, y):
        return np.array(gradient(lambda t: risk(t, X, y), theta))

    return {
        "risk": risk,
        "gradient": first,
        "hessian": lambda theta, X, y: gradient(lambda t: first(t, X, y), theta),
    }


def penalized_log_loss(w, lam):
    def risk(theta, counts):
        return -(
            np.repeat(w * np.log(theta), counts).sum() + lam * np.log(theta).sum()
        ) / sum(counts)

    def best(counts):
        found = optimize.root(
            lambda s: gradient(lambda t: risk(special.softmax([0, *t]), counts), s), [0, 0]
        )
        return special.softmax([0, *found.x])

    return {
        "risk": risk,
        "gradient": lambda theta, counts: gradient(lambda t: risk(t, counts), theta),
        "best_constant": best,
    }


def penalized_cross_entropy(t, lam):
    def loss(f, y):
        return -special.log_softmax(f / t)[y] + lam * special.logsumexp(f / t) ** 2

    return {"loss": loss, "gradient": lambda f, y: gradient(lambda s: loss(s, y), f)}


@pytest.mark.parametrize("name", TASKS)
def test_key_agrees_with_a_numerical_route(name):
    for seed in range(8):
        draw = Draw(name, seed)
        task = TASKS[name].write(draw)
        oracle = globals()[name](**task.givens)
        for number in np.hstack(list(task.givens.values())):
            assert f"{number:g}" in task.statement
        for function in task.functions:
            arguments = function.arguments(draw)
            arrays = [np.array(a) if isinstance(a, list) else a for a in arguments]
            expected = oracle[function.name](*arrays)
            np.testing.assert_allclose(function.result(arguments), expected, 1e-5, 1e-5)


def test_every_section_of_the_book_has_a_task(book):
    served = {key for family in TASKS.values() for key in family.sections}
    assert served >= {family.section for family in book.families.values()}
