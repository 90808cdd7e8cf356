"""Coding tasks on drawn losses for a real target."""

from riskmin_course.assessment.tasks import Function, Task, decimal, sample, task
from riskmin_course.problems.draw import Draw


def loss(body: str, low: float, high: float) -> Function:
    return Function(
        "loss(y, f)",
        "Return the array of losses L(y[i], f[i]).",
        body,
        lambda draw: (sample(draw, low, high, 4), sample(draw, low, high, 4)),
    )


def pseudo_residual(body: str, low: float, high: float) -> Function:
    def arguments(draw: Draw) -> tuple[list[float], list[float]]:
        # The half step keeps f off y, where a loss may have a kink.
        f = [round(value + 0.005, 3) for value in sample(draw, low, high, 4)]
        return sample(draw, low, high, 4), f

    return Function(
        "pseudo_residual(y, f)",
        "Return the array of negated derivatives -dL/df at (y[i], f[i]).",
        body,
        arguments,
        points=2,
    )


def best_constant(body: str, low: float, high: float) -> Function:
    return Function(
        "best_constant(y)",
        "Return the constant f with the least mean loss on the sample y.",
        body,
        lambda draw: (sample(draw, low, high),),
        points=2,
    )


@task("11.01")
def weighted_squares(draw: Draw) -> Task:
    a, p = decimal(draw, 0.5, 4), decimal(draw, 0.5, 2.5) * draw.pick([-1, 1])

    def distribution(draw: Draw) -> tuple[list[float], list[float]]:
        return sample(draw, 0.5, 9, 4), list(map(float, draw.probabilities(4)))

    return Task(
        "A squared error that depends on the target",
        rf"""A positive target $y$ is predicted by $f$, at the loss
        $$L(y, f) = (y + {a})^{{{p}}} \, (y - f)^2 .$$
        The target takes the value `values[i]` with the probability `chances[i]`.""",
        [
            loss(f"return (y + {a}) ** {p} * (y - f) ** 2", 0.5, 9),
            Function(
                "risk_minimizer(values, chances)",
                "Return the prediction with the least expected loss.",
                f"return np.average(values, weights=chances * (values + {a}) ** {p})",
                distribution,
                points=2,
            ),
            Function(
                "bayes_risk(values, chances)",
                "Return the least expected loss that any prediction has.",
                f"""
                weights = chances * (values + {a}) ** {p}
                best = np.average(values, weights=weights)
                return np.sum(weights * (values - best) ** 2)""",
                distribution,
                points=2,
            ),
        ],
        {"a": a, "p": p},
    )


@task("11.02", "A")
def exponential_side(draw: Draw) -> Task:
    a, b = decimal(draw, 0.2, 1.5) * draw.pick([-1, 1]), decimal(draw, 1, 5)
    return Task(
        "A loss that is steep on one side",
        rf"""With the residual $r = y - f$ and $a = {a}$, the loss is
        $$L(y, f) = {b} \, \big(e^{{a r}} - a r - 1\big) .$$""",
        [
            loss(f"z = {a} * (y - f)\nreturn {b} * (np.exp(z) - z - 1)", -2, 2),
            pseudo_residual(f"return {b} * {a} * (np.exp({a} * (y - f)) - 1)", -2, 2),
            best_constant(f"return np.log(np.mean(np.exp({a} * y))) / {a}", -2, 4),
        ],
        {"a": a, "b": b},
    )


@task("11.03")
def transformed_squares(draw: Draw) -> Task:
    a, p = decimal(draw, 0.5, 4), decimal(draw, 0.2, 1.8)
    gap = f"((y + {a}) ** {p} - (f + {a}) ** {p})"
    return Task(
        "Squared error on another scale",
        rf"""Targets and predictions are positive. With $m(z) = (z + {a})^{{{p}}}$,
        the loss is
        $$L(y, f) = \big(m(y) - m(f)\big)^2 .$$""",
        [
            loss(f"return {gap} ** 2", 0.5, 9),
            pseudo_residual(f"return 2 * {gap} * {p} * (f + {a}) ** ({p} - 1)", 0.5, 9),
            best_constant(f"return np.mean((y + {a}) ** {p}) ** (1 / {p}) - {a}", 0.5, 9),
        ],
        {"a": a, "p": p},
    )


@task("11.04")
def weighted_absolute(draw: Draw) -> Task:
    a, p = decimal(draw, 0.1, 2), decimal(draw, 1, 2.5) * draw.pick([-1, 1])
    return Task(
        "An absolute error that depends on the target",
        rf"""A positive target $y$ is predicted by $f$, at the loss
        $$L(y, f) = (y + {a})^{{{p}}} \, |y - f| .$$
        The tests avoid the kink at $f = y$, and each sample has one best constant.""",
        [
            loss(f"return (y + {a}) ** {p} * np.abs(y - f)", 0.5, 9),
            pseudo_residual(f"return (y + {a}) ** {p} * np.sign(y - f)", 0.5, 9),
            best_constant(
                f"""
                y = np.sort(y)
                votes = np.cumsum((y + {a}) ** {p})
                return y[votes >= votes[-1] / 2][0]""",
                0.1,
                20,
            ),
        ],
        {"a": a, "p": p},
    )


@task("11.05")
def lopsided_huber(draw: Draw) -> Task:
    # In tenths these are primes, so that the two sides of a small sample never balance.
    a, b = draw.shuffled([0.7, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9, 3.1])[:2]
    return Task(
        "A Huber loss with two thresholds",
        rf"""With the residual $r = y - f$, $a = {a}$ and $b = {b}$, the loss is
        $$L(y, f) = \begin{{cases}}
        a r - a^2/2 & \text{{if }} r > a, \\
        r^2/2 & \text{{if }} -b \le r \le a, \\
        -b r - b^2/2 & \text{{if }} r < -b .
        \end{{cases}}$$
        Each sample in the tests has one best constant.""",
        [
            loss(
                f"pull = np.clip(y - f, -{b}, {a})\nreturn pull * (y - f - pull / 2)", -4, 4
            ),
            pseudo_residual(f"return np.clip(y - f, -{b}, {a})", -4, 4),
            best_constant(
                f"""
                def total_pull(c):
                    return np.clip(y - c, -{b}, {a}).sum()

                return optimize.brentq(total_pull, y.min(), y.max())""",
                1,
                15,
            ),
        ],
        {"a": a, "b": b},
    )


@task("11.12")
def weibull_likelihood(draw: Draw) -> Task:
    k, a = decimal(draw, 1.1, 3), decimal(draw, 0.2, 2)
    return Task(
        "From a density to a loss",
        rf"""A lifetime $y > 0$ has the density
        $$p(y \mid f) = {a} \, k \, y^{{k - 1}} e^{{-f}}
        \exp\big(-{a} \, y^k e^{{-f}}\big) ,$$
        with $k = {k}$ and a real score $f$. The loss is $L(y, f) = -\log p(y \mid f)$,
        with all its constants.""",
        [
            loss(
                f"""
                log_factor = np.log({a} * {k}) + ({k} - 1) * np.log(y) - f
                return {a} * y**{k} * np.exp(-f) - log_factor""",
                0.2,
                3,
            ),
            pseudo_residual(f"return {a} * y**{k} * np.exp(-f) - 1", 0.2, 3),
            best_constant(f"return np.log({a} * np.mean(y**{k}))", 0.2, 6),
        ],
        {"k": k, "a": a},
    )


@task("11.13")
def loss_to_density(draw: Draw) -> Task:
    a, p = decimal(draw, 1.2, 5), decimal(draw, 1.1, 3)
    value = f"np.where(r > 0, {a}, 1) * np.abs(r) ** {p}"
    area = f"math.gamma(1 + 1 / {p}) * (({a} * b) ** (-1 / {p}) + b ** (-1 / {p}))"
    return Task(
        "From a loss to a density",
        rf"""A residual $r$ costs $L(r) = {a} \, |r|^{{{p}}}$ if it is positive, and
        $L(r) = |r|^{{{p}}}$ otherwise. For a rate $b > 0$, this loss belongs to noise with
        the density
        $$p(r) = \frac{{e^{{-b L(r)}}}}{{Z(b)}} .$$""",
        [
            Function(
                "loss(r)",
                "Return the array of losses L(r[i]).",
                f"return {value}",
                lambda draw: (sample(draw, -2, 2),),
            ),
            Function(
                "normalizing_constant(b)",
                "Return Z(b), which makes the density integrate to 1.",
                f"return {area}",
                lambda draw: (decimal(draw, 0.2, 5),),
                points=2,
            ),
            Function(
                "best_rate(r)",
                "Return the maximum likelihood estimate of b from the residuals r.",
                f"return 1 / ({p} * np.mean({value}))",
                lambda draw: (sample(draw, -2, 2),),
                points=2,
            ),
        ],
        {"a": a, "p": p},
    )


@task("11.14")
def bounded_loss(draw: Draw) -> Task:
    a, b = decimal(draw, 1, 6), decimal(draw, 0.5, 5)
    return Task(
        "A bounded loss",
        rf"""With the residual $r = y - f$, the loss is
        $$L(y, f) = \frac{{{a} \, r^2}}{{{b} + r^2}} .$$
        It is convex in $f$ only where its second derivative is not negative.""",
        [
            loss(f"r = y - f\nreturn {a} * r**2 / ({b} + r**2)", -3, 3),
            pseudo_residual(
                f"r = y - f\nreturn 2 * {a} * {b} * r / ({b} + r**2) ** 2", -3, 3
            ),
            Function(
                "curvature(y, f)",
                "Return the array of second derivatives of L in f at (y[i], f[i]).",
                f"""
                r = y - f
                return 2 * {a} * {b} * ({b} - 3 * r**2) / ({b} + r**2) ** 3""",
                lambda draw: (sample(draw, -3, 3, 4), sample(draw, -3, 3, 4)),
                points=2,
            ),
        ],
        {"a": a, "b": b},
    )


@task("11.15", "11.16")
def shrunken_mean(draw: Draw) -> Task:
    m, rho = decimal(draw, 1, 9), draw.integer(5, 60) / 100

    def setting(draw: Draw) -> tuple[float, float, int]:
        return draw.integer(-3, 12), decimal(draw, 0.5, 6), draw.integer(2, 30)

    spread = f"sigma**2 * ({rho} + (1 - {rho}) / n)"
    return Task(
        "Bias and variance of a shrunken mean",
        rf"""Each of $n$ observations has the mean $\mu$ and the standard deviation
        $\sigma$, and any two of them have the correlation {rho}. From their average
        $\bar y$, we estimate $\mu$ by
        $$\hat\mu = c \, \bar y + (1 - c) \cdot {m} .$$""",
        [
            Function(
                "squared_bias(c, mu)",
                "Return the squared bias of the estimate.",
                f"return ((1 - c) * ({m} - mu)) ** 2",
                lambda draw: (decimal(draw, 0.1, 1), draw.integer(-3, 12)),
            ),
            Function(
                "variance(c, sigma, n)",
                "Return the variance of the estimate.",
                f"return c**2 * {spread}",
                lambda draw: (decimal(draw, 0.1, 1), *setting(draw)[1:]),
                points=2,
            ),
            Function(
                "best_factor(mu, sigma, n)",
                "Return the c for which the estimate has the least mean squared error.",
                f"return ({m} - mu) ** 2 / (({m} - mu) ** 2 + {spread})",
                setting,
                points=2,
            ),
        ],
        {"m": m, "rho": rho},
    )


@task("B")
def power_deviance(draw: Draw) -> Task:
    a, b = decimal(draw, 0.1, 1), decimal(draw, 0.1, 1.5)
    return Task(
        "A loss for amounts, with a log link",
        rf"""An amount $y > 0$ gets a real score $f$, at the loss
        $$L(y, f) = \frac{{y \, e^{{-{a} f}}}}{{{a}}} + \frac{{e^{{{b} f}}}}{{{b}}} .$$""",
        [
            loss(f"return y * np.exp(-{a} * f) / {a} + np.exp({b} * f) / {b}", 0.2, 3),
            pseudo_residual(f"return y * np.exp(-{a} * f) - np.exp({b} * f)", 0.2, 3),
            best_constant(f"return np.log(np.mean(y)) / ({a} + {b})", 0.5, 20),
        ],
        {"a": a, "b": b},
    )


@task("C")
def lopsided_interval(draw: Draw) -> Task:
    # In tenths these are primes above every sample's size, so that no two ends tie.
    a, b = draw.shuffled([2.3, 2.9, 3.7, 4.3, 5.3, 6.1, 7.1, 8.3])[:2]
    return Task(
        "An interval score with two penalties",
        rf"""The interval from $l$ to $u$ is forecast, and $y$ is observed. With
        $z_+ = \max(z, 0)$, the loss is
        $$L(y, l, u) = (u - l) + {a} \, (l - y)_+ + {b} \, (y - u)_+ .$$
        Each sample in the tests has one best interval.""",
        [
            Function(
                "loss(y, lower, upper)",
                "Return the array of the one interval's losses at each y[i].",
                f"""
                below, above = np.maximum(lower - y, 0), np.maximum(y - upper, 0)
                return upper - lower + {a} * below + {b} * above""",
                lambda draw: (sample(draw, 0, 9), decimal(draw, 2, 4), decimal(draw, 5, 7)),
                points=2,
            ),
            Function(
                "best_interval(y)",
                "Return the ends (lower, upper) with the least mean loss on the sample y.",
                f'return np.quantile(y, [1 / {a}, 1 - 1 / {b}], method="inverted_cdf")',
                lambda draw: (sample(draw, 0, 9, draw.integer(9, 20)),),
                points=3,
            ),
        ],
        {"a": a, "b": b},
    )
