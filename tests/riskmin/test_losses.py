"""Values and pseudo-residuals, against textbook formulas in up to 700 digits."""

import dataclasses

import mpmath as mp
import numpy as np
import pytest
from scipy import special

import riskmin as rm

from .catalog import ALL, MARGIN, PROBABILITY, close, each

SIZES = np.r_[
    10.0 ** np.r_[-300:301:25, -160, -154, -9, -4, 154, 160] * 1.1,
    [0.03, 0.3, 0.9, 1.2, 2.9, 19.9, 20.1, 36, 40, 700, 711, 800],
]
POINTS = np.r_[SIZES, -SIZES]
FORMULAS = {
    rm.L2: lambda r: r**2,
    rm.L1: abs,
    rm.Huber: lambda r, d: r**2 / 2 if abs(r) <= d else d * (abs(r) - d / 2),
    rm.LogCosh: lambda r: mp.log(mp.cosh(r)),
    rm.Cauchy: lambda r, c: c**2 / 2 * mp.log1p((r / c) ** 2),
    rm.LogBarrier: lambda r, a: (
        -(a**2) * mp.log1p(-((r / a) ** 2)) if abs(r) < a else mp.inf
    ),
    rm.EpsilonInsensitive: lambda r, e: max(0, abs(r) - e),
    rm.Quantile: lambda r, a: a * r if r >= 0 else (a - 1) * r,
    rm.ZeroOne: lambda v: mp.mpf(v <= 0),
    rm.Bernoulli: lambda v: mp.log1p(mp.exp(-v)),
    rm.Hinge: lambda v: max(0, 1 - v),
    rm.SquaredHinge: lambda v: max(0, 1 - v) ** 2,
    rm.Exponential: lambda v: mp.exp(-v),
}
WITH_UNITS = (rm.Huber, rm.Cauchy, rm.LogBarrier, rm.EpsilonInsensitive)
RESIDUAL = [rm.L2(), rm.L1(), rm.LogCosh(), rm.Quantile(0.3), rm.Quantile(1e-12)]
RESIDUAL += [kind(size) for kind in WITH_UNITS for size in (1e-200, 1e-8, 3, 1e12, 1e200)]


def exact(function, t):
    """A function's value and central difference at t, with digits to spare."""
    with mp.workdps(100 + 2 * int(abs(mp.log10(abs(mp.mpf(t)))))):
        t = mp.mpf(t)
        h = min(abs(t), 1) * mp.mpf(10) ** -40
        if (value := function(t)) == mp.inf:
            return np.inf, np.copysign(np.inf, float(t))
        return float(value), float((function(t + h) - function(t - h)) / (2 * h))


def textbook(loss):
    parameters = [mp.mpf(value) for value in dataclasses.astuple(loss)]
    return lambda t: FORMULAS[type(loss)](t, *parameters)


def agree(actual, expected):
    close(actual, expected, rtol=1e-12, atol=np.finfo(float).tiny)


@each(RESIDUAL)
def test_residual_losses_agree_with_mpmath(loss):
    values, slopes = np.transpose([exact(textbook(loss), r) for r in POINTS])
    for y, f in ((POINTS, 0), (0, -POINTS)):
        agree(loss(y, f), values)
        agree(loss.pseudo_residual(y, f), slopes)


@each(MARGIN)
def test_margin_losses_agree_with_mpmath(loss):
    values, slopes = np.transpose([exact(textbook(loss), v) for v in POINTS])
    for label, sign in ((1, 1), (0, -1), (-1, -1)):
        agree(loss(label, sign * POINTS), values)
        agree(loss.pseudo_residual(label, sign * POINTS), -sign * slopes)


@each(PROBABILITY)
@pytest.mark.parametrize("y", [0, 1])
def test_probability_losses_agree_with_mpmath(loss, y):
    def formula(p):
        return (y - p) ** 2 if loss == rm.Brier() else -mp.log(p if y else 1 - p)

    p = np.r_[SIZES[SIZES < 1], 1 - 1e-9, 1 - 2.0**-53]
    values, slopes = np.transpose([exact(formula, value) for value in p])
    agree(loss(y, p), values)
    agree(loss.pseudo_residual(y, p), -slopes)


def test_barrier_is_exact_next_to_its_wall():
    loss, r = rm.LogBarrier(3), np.nextafter(3, 0)
    agree([loss(r, 0), loss.pseudo_residual(r, 0)], exact(textbook(loss), r))
    assert loss([-3, 3], 0).tolist() == [np.inf, np.inf]


@each([rm.Huber(1e-3), rm.Cauchy(2), rm.Quantile(0.1)])
def test_a_residual_beyond_the_largest_float_counts_as_infinite(loss):
    assert loss(1e308, -1e308) == np.inf


def test_worked_values():
    close(rm.SquaredHinge()(1, [3, 0.5, -1]), [0, 0.25, 4])
    close(rm.LogCosh()([800, -800, 1e-9], 0), [799.3068528194401] * 2 + [5e-19], 1e-14)
    close(rm.Hinge()([0, 0, 1], [-2, 0.5, 0.25]), [0, 1.5, 0.75])
    close(rm.L1().pseudo_residual([1, 2, 4, 7, 36], 4), [-1, -1, 0, 1, 1])
    close(rm.Huber(2.5).pseudo_residual([1, 2, 4, 7, 36], 4), [-2.5, -2, 0, 2.5, 2.5])
    for y in (0, -1):
        close([rm.LogLoss()(y, 0.8), rm.Bernoulli()(y, np.log(4))], 1.609438, 1e-6)


@pytest.mark.parametrize("y", [1, 0, -1])
def test_equivalent_forms_agree(y):
    f = np.linspace(-8, 8, 33)
    p = special.expit(f)
    close(rm.Bernoulli()(y, f), rm.LogLoss()(y, p))
    close(
        rm.Bernoulli().pseudo_residual(y, f),
        rm.LogLoss().pseudo_residual(y, p) * p * (1 - p),
    )
    close(rm.Brier()(y, p), rm.L2()(max(y, 0), p))
    close(rm.Quantile(0.5)(y, f), rm.L1()(y, f) / 2)


@pytest.mark.parametrize(
    ("loss", "y", "f", "pull"),
    [
        (rm.L1(), 2, 2, 0),
        (rm.Quantile(0.9), 2, 2, 0),
        (rm.EpsilonInsensitive(0.5), [1.5, 2.5], 2, [0, 0]),
        (rm.Hinge(), [1, 0], [1, -1], [0, 0]),
        (rm.ZeroOne(), [1, 0], 0, [0, 0]),
        (rm.Huber(1), [1, 2, 3], 2, [-1, 0, 1]),
        (rm.Bernoulli(), [1, 0], [0, 0], [0.5, -0.5]),
        (rm.Bernoulli(), [1, 0], -0.0, [0.5, -0.5]),
        (rm.Hinge(), [1, 0], 0, [1, -1]),
        (rm.SquaredHinge(), [1, 0], 0, [2, -2]),
        (rm.Exponential(), [1, 0], 0, [1, -1]),
    ],
)
def test_true_and_false_kinks(loss, y, f, pull):
    close(loss.pseudo_residual(y, f), pull)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, float])
def test_certain_probabilities_are_not_clipped(dtype):
    loss = rm.LogLoss()
    close(rm.empirical_risk(loss, [1, 0], np.array([1, 0.5], dtype)), np.log(2) / 2, 1e-15)
    y, p = [1, 0, 1, 0], np.array([1, 0, 0, 1], dtype)
    close(loss(y, p), [0, 0, np.inf, np.inf])
    close(loss.pseudo_residual(y, p), [1, -1, np.inf, -np.inf])
    assert rm.empirical_risk(loss, y, p) == np.inf
    assert rm.empirical_risk(loss, y, p, sample_weight=[1, 1, 0, 0]) == 0


@each([loss for loss in ALL if loss not in PROBABILITY])
def test_an_infinite_prediction_gives_the_limit(loss):
    f = np.array([np.inf, -np.inf])
    wrong = 1 if loss == rm.ZeroOne() else np.inf
    close(loss(1, f), [0 if loss in MARGIN else np.inf, wrong])
    pulls, nearby = loss.pseudo_residual(1, f), loss.pseudo_residual(1, np.sign(f) * 1e300)
    close(np.clip(pulls, -1e9, 1e9), np.clip(nearby, -1e9, 1e9), atol=1e-200)


def test_a_mean_survives_an_overflowing_sum():
    y = [1.5e308, 1.5e308, 1.2e308]
    close(rm.empirical_risk(rm.L1(), y, 0), 1.4e308)
    close(rm.empirical_risk(rm.L1(), y, 0, sample_weight=[1e308] * 3), 1.4e308)
    close(rm.optimal_constant(rm.L2(), y), 1.4e308)
