"""Time riskmin against its peers, and against itself on ten times the rows.

Run ``python -m benchmarks.package``. Times are CPU time on one thread and include input
validation. Rivals take turns, and each is credited with its fastest run.
"""

import platform
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import statsmodels.api as sm
from mlxtend.evaluate import bias_variance_decomp
from numpy.typing import NDArray
from scipy import special, stats
from scipy.optimize import least_squares
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

import riskmin as rm

Array = NDArray[np.float64]
Job = Callable[[], Any]

RESIDUAL = [
    rm.L2(),
    rm.L1(),
    rm.Huber(1),
    rm.LogCosh(),
    rm.Cauchy(1),
    rm.LogBarrier(50),
    rm.EpsilonInsensitive(0.5),
    rm.Quantile(0.9),
]
MARGIN = [rm.Bernoulli(), rm.Hinge(), rm.SquaredHinge(), rm.Exponential()]


@dataclass(frozen=True)
class Race:
    """Two ways to do one job. ``risks`` maps their results to the risks they reached."""

    job: str
    peer: str
    ours: Job
    theirs: Job
    risks: Callable[[Any, Any], tuple[float, float]] | None


def sample(loss: rm.Loss, n: int, p: int) -> tuple[Array, Array]:
    """Correlated Gaussian features, with Laplace noise or logistic labels."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))
    signal = 0.5 + X @ np.linspace(-1, 1.5, p) / np.sqrt(p) * 2
    if isinstance(loss, rm.ResidualLoss):
        return X, signal + rng.laplace(size=n)
    return X, 1.0 * (rng.random(n) < special.expit(signal))


def fastest(*jobs: Job, seconds: float = 2.0) -> tuple[list[float], list[Any]]:
    """Each job's least CPU time over at least three turns, and its result."""
    times, results, turns = [np.inf] * len(jobs), [None] * len(jobs), 0
    deadline = time.process_time() + seconds
    while turns < 3 or time.process_time() < deadline:
        for k, job in enumerate(jobs):
            start = time.process_time()
            results[k] = job()
            times[k] = min(times[k], time.process_time() - start)
        turns += 1
    return times, results


def peak_bytes(job: Job) -> int:
    """The most that Python and NumPy allocate at once. HiGHS's own memory is not seen."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def fit_race(loss: rm.Loss, n: int, p: int, peer: str, solve: Callable[..., Array]) -> Race:
    """``solve(X, y)`` returns the peer's coefficients, intercept first."""
    X, y = sample(loss, n, p)

    def risks(fit: rm.LinearFit, theta: Array) -> tuple[float, float]:
        return fit.risk, rm.empirical_risk(loss, y, theta[0] + X @ theta[1:])

    job = f"{loss!r} fit, n={n:,}, p={p}"
    ours, theirs = partial(rm.fit_linear, loss, X, y), partial(solve, X, y)
    return Race(job, peer, ours, theirs, risks)


def by_estimator(model: Any, X: Array, y: Array) -> Array:
    model.fit(X, y)
    return np.r_[model.intercept_, model.coef_.ravel()]


def by_quant_reg(X: Array, y: Array) -> Array:
    return sm.QuantReg(y, sm.add_constant(X)).fit(0.9).params


def by_least_squares(X: Array, y: Array) -> Array:
    Z = np.c_[np.ones(len(y)), X]
    start = np.zeros(Z.shape[1])
    return least_squares(lambda t: Z @ t - y, start, lambda t: Z.copy(), loss="huber").x


class Idle:
    """A learner that takes no time, which leaves the decomposition's own cost."""

    def fit(self, X: Array, y: Array) -> "Idle":
        return self

    def predict(self, X: Array) -> Array:
        return X[:, 0]


def decomposition_race(model: Any) -> Race:
    model_q = rm.Process(stats.uniform(-3, 6), lambda x: stats.norm(x + x**2 / 2, 1))
    train, test = model_q.sample(100, rng=0), model_q.sample(100, rng=1)

    def learner(X: Array, y: Array) -> Any:
        return model.fit(X, y).predict

    return Race(
        f"`bias_variance` of `{type(model).__name__}`, n=100, 200 repeats",
        "mlxtend `bias_variance_decomp`",
        partial(rm.bias_variance, learner, model_q, test[0], n=100, repeats=200, rng=0),
        partial(bias_variance_decomp, model, *train, *test, "mse", 200, random_seed=0),
        None,
    )


def races() -> Iterator[Race]:
    quantile = partial(by_estimator, QuantileRegressor(quantile=0.9, alpha=0))
    logistic = partial(by_estimator, LogisticRegression(C=np.inf, solver="newton-cholesky"))
    pinball = rm.Quantile(0.9)
    yield fit_race(pinball, 10**4, 10, "scikit-learn `QuantileRegressor`", quantile)
    yield fit_race(pinball, 10**4, 10, "statsmodels `QuantReg`", by_quant_reg)
    yield fit_race(rm.Huber(1), 10**5, 10, "SciPy `least_squares`", by_least_squares)
    newton = "scikit-learn newton-cholesky"
    yield fit_race(rm.Bernoulli(), 10**5, 20, newton, logistic)
    yield fit_race(rm.Bernoulli(), 20_000, 300, newton, logistic)

    rng = np.random.default_rng(0)
    chances = rng.uniform(0.001, 0.999, 10**6)
    labels = rng.binomial(1, chances)
    yield Race(
        "Mean log loss, n=1,000,000",
        "scikit-learn `log_loss`",
        partial(rm.empirical_risk, rm.LogLoss(), labels, chances),
        partial(log_loss, labels, chances),
        lambda ours, theirs: (ours, theirs),
    )

    yield decomposition_race(LinearRegression())
    yield decomposition_race(Idle())


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_races() -> None:
    print_header("Job", "Peer", "Ours (ms)", "Peer (ms)", "Ratio", "Peer's excess risk")
    for race in races():
        (ours, theirs), results = fastest(race.ours, race.theirs, seconds=15)
        excess = "n/a"
        if race.risks:
            our_risk, their_risk = race.risks(*results)
            if our_risk > their_risk * (1 + 1e-12):
                raise SystemExit(f"{race.job}: risk {our_risk} exceeds {their_risk}")
            excess = f"{their_risk / our_risk - 1:.0e}".replace("0e+00", "0")
        times = (f"{1e3 * t:.1f}" for t in (ours, theirs))
        print_row(race.job, race.peer, *times, f"{theirs / ours:.2f}", excess)


def print_scaling(title: str, losses: list[Any], n: int, make: Callable[..., Job]) -> None:
    sizes = (f"n={n:,} (ms)", f"n={10 * n:,} (ms)")
    print_header(title, *sizes, "Time factor", "Larger peak (MB)", "Memory factor")
    for loss in losses:
        jobs = make(loss, n), make(loss, 10 * n)
        (small, large), _ = fastest(*jobs, seconds=0.3)
        low, high = map(peak_bytes, jobs)
        figures = (1e3 * small, 1e3 * large, large / small, high / 1e6, high / low)
        print_row(f"`{loss!r}`", *(f"{figure:.1f}" for figure in figures))


def constant_job(loss: rm.Loss, n: int) -> Job:
    return partial(rm.optimal_constant, loss, sample(loss, n, 1)[1])


def fit_job(loss: rm.Loss, n: int) -> Job:
    return partial(rm.fit_linear, loss, *sample(loss, n, 10))


def main() -> None:
    names = ("numpy", "scipy", "scikit-learn", "statsmodels", "mlxtend")
    print(
        f"Python {platform.python_version()} on {platform.machine()},",
        ", ".join(f"{name} {version(name)}" for name in names),
    )
    every_loss = [*RESIDUAL, rm.ZeroOne(), *MARGIN, rm.LogLoss(), rm.Brier()]
    with threadpool_limits(1):
        print_races()
        print_scaling("Best constant", every_loss, 10**5, constant_job)
        print_scaling("Linear fit, p=10", [*RESIDUAL, *MARGIN], 10**4, fit_job)


if __name__ == "__main__":
    main()
