"""``Poisson``, ``Gamma``, ``Tweedie`` and ``Expectile``, against other libraries."""

import warnings

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import TweedieRegressor
from sklearn.metrics import mean_tweedie_deviance

import riskmin as rm

from .catalog import DEVIANCES, close, coefficients, count_data, each, regression_data

WITH_ZEROS = [rm.Poisson(), rm.Tweedie(1.5), rm.Tweedie(1.9)]


def amounts(loss, n=200):
    (X, counts), rng = count_data(n), np.random.default_rng(1)
    return X, rng.gamma(counts + (loss.power == 2)), rng.uniform(0.1, 3, n)


@each([*DEVIANCES, rm.Tweedie(1), rm.Tweedie(1.1), rm.Tweedie(2)])
def test_a_deviance_agrees_with_its_peers(loss):
    X, y, w = amounts(loss)
    f, p = X[:, 0], loss.power
    peer = mean_tweedie_deviance(y, np.exp(f), sample_weight=w, power=p)
    close(rm.empirical_risk(loss, y, f, sample_weight=w), peer, 1e-12)
    close(loss.pseudo_residual(y, f), (loss(y, f - 1e-5) - loss(y, f + 1e-5)) / 2e-5, 1e-6)
    close(rm.optimal_constant(loss, y, sample_weight=w), np.log(w @ y / w.sum()))
    fit = rm.fit_linear(loss, X, y, sample_weight=w)
    glm = sm.GLM(y, sm.add_constant(X), sm.families.Tweedie(var_power=p), var_weights=w)
    with np.errstate(all="ignore"):  # statsmodels takes the log of 0.
        close(coefficients(fit), glm.fit(tol=1e-13, tol_criterion="params").params, 1e-8)
    peer = TweedieRegressor(power=p, alpha=0, solver="newton-cholesky", tol=1e-12)
    close(fit.coef, peer.fit(X, y, w).coef_, 1e-7)


@pytest.mark.parametrize("p", [1, 1 + 1e-12, 1.5, 2 - 1e-12, 2])
def test_a_deviance_keeps_its_digits(p):
    for y in (1e-300, 0.3, 1, 1e9):
        for f in np.log(y) + np.array([-30, -1e-3, 1e-3, 2, 600]):
            with mpmath.workdps(80):
                q, mu, t = p + mpmath.mpf("1e-30"), mpmath.exp(f), mpmath.mpf(y)
                exact = t ** (2 - q) / (1 - q) / (2 - q) - t * mu ** (1 - q) / (1 - q)
                exact = 2 * (exact + mu ** (2 - q) / (2 - q))
            close(rm.Tweedie(p)(y, f), float(exact))


@each(DEVIANCES)
def test_a_change_of_units_moves_only_the_intercept(loss):
    X, y, _ = amounts(loss)
    plain = coefficients(rm.fit_linear(loss, X, y))
    for unit in (1e-30, 1e-6, 1e6, 1e30):
        fit = rm.fit_linear(loss, X, y * unit)
        close(coefficients(fit) - [np.log(unit), 0, 0], plain, 1e-8)


@each(DEVIANCES)
def test_a_deviance_asks_for_the_log_of_the_mean(loss):
    laws = [stats.gamma(3, scale=1e4), stats.expon(), stats.lognorm(1), stats.geom(0.2)]
    for law in laws:
        close(rm.risk_minimizer(loss, law), np.log(law.mean()), atol=1e-12)
    process = rm.Process(stats.uniform(), lambda x: stats.gamma(2, scale=np.exp(x) / 2))
    close(process.bayes_risk(loss), process.risk(loss, lambda X: X))


@each(WITH_ZEROS)
def test_zeros_alone_have_no_minimizer(loss):
    X, y, _ = amounts(loss)
    assert rm.optimal_constant(loss, 0 * y) == -np.inf
    assert rm.optimal_constant(loss, [0, 5], sample_weight=[1, 0]) == -np.inf
    assert rm.risk_minimizer(loss, stats.bernoulli(0)) == -np.inf
    assert loss([0, 0, 1, 1], [-np.inf, np.inf] * 2).tolist() == [0, *[np.inf] * 3]
    assert loss.pseudo_residual(0, -np.inf) == 0
    group = np.arange(len(y)) < 5
    for column in (group, ~group):
        for counts in (y * ~group, 0 * y):
            with pytest.warns(UserWarning, match=r"no minimizer.*y = 0 go to -inf"):
                assert not rm.fit_linear(loss, np.c_[X, column], counts).converged
    assert rm.fit_linear(loss, [1, 2, 3, 4, 5], [0, 0, 7, 0, 0]).converged


@each(DEVIANCES)
def test_outcomes_outside_the_domain(loss):
    for call in (
        lambda y: loss(y, 0),
        lambda y: loss.pseudo_residual(y, 0),
        lambda y: rm.optimal_constant(loss, y),
        lambda y: rm.fit_linear(loss, [1, 2, 3], y),
    ):
        with pytest.raises(
            ValueError, match=r"y must not be negative for .*-2.0 at index 1"
        ):
            call([1, -2, 3])
        if loss.power == 2:
            with pytest.raises(ValueError, match=r"positive for Gamma.*Tweedie"):
                call([1, 0, 3])
    with pytest.raises(ValueError, match="distribution must not be negative"):
        rm.risk_minimizer(loss, stats.norm(3))


@pytest.mark.parametrize("power", [0, 0.99, 2.01, np.nan, True, "1.5"])
def test_a_power_outside_its_range(power):
    with pytest.raises(ValueError, match=r"power must lie in \[1, 2\]"):
        rm.Tweedie(power)


@pytest.mark.parametrize("alpha", [0.01, 0.5, 0.9])
def test_the_expectile(alpha):
    loss, (X, y), w = rm.Expectile(alpha), regression_data(), np.linspace(0.1, 3, 60)
    best = rm.optimal_constant(loss, y, sample_weight=w)
    close(best, stats.expectile(y, alpha, weights=w), 1e-7)
    # The fit is the least-squares fit under the weights that its own residuals give.
    fit = rm.fit_linear(loss, X, y, sample_weight=w)
    asymmetry = np.abs(alpha - (y < fit.predict(X)))
    close(coefficients(fit), sm.WLS(y, sm.add_constant(X), w * asymmetry).fit().params)
    c = rm.risk_minimizer(loss, stats.expon())
    close(alpha * np.exp(-c), (1 - alpha) * (c - 1 + np.exp(-c)))
    close(rm.error_distribution(loss).cdf(0), 1 / (1 + np.sqrt(1 / alpha - 1)))


class OwnPoisson(rm.GeneralLoss):
    def __repr__(self):  # It names the tests, and must be the same in each process.
        return "OwnPoisson()"

    def formula(self, y, f):
        return np.exp(f) - y * f


@each([rm.Poisson(), rm.Tweedie(1.2), rm.Gamma(), OwnPoisson()])
@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize("size", [1e6, 1e10, 1e12, 1e14, 1e20, 1e40])
def test_small_counts_beside_huge_ones_are_fitted_or_the_fit_warns(loss, copies, size):
    x, y = [0, 0] * copies + [1, 1], [1, 3] * copies + [4 * size, 8 * size]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = rm.fit_linear(loss, x, y)
    assert fit.converged == (not caught)
    assert fit.converged or size > 1e10
    if fit.converged or size <= 1e12:
        close(np.exp(fit.predict([0, 1])), [2, 6 * size], 1e-5)
