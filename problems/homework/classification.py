"""Coding tasks on drawn losses for classes."""

from riskmin_course.assessment.tasks import Function, Task, decimal, labels, sample, task
from riskmin_course.problems.draw import Draw


def probabilities(draw: Draw) -> tuple[list[float]]:
    # The last digit keeps a probability off the thresholds at which two decisions tie.
    return ([round(eta + 0.003, 3) for eta in sample(draw, 0.02, 0.97)],)


def forecast_loss(body: str) -> Function:
    return Function(
        "loss(y, pi)",
        "Return the array of losses L(y[i], pi[i]).",
        body,
        lambda draw: (labels(draw, 0, 4), sample(draw, 0.05, 0.95, 4)),
    )


def risk_minimizer(body: str) -> Function:
    return Function(
        "risk_minimizer(eta)",
        "Return the array of best predictions when P(y = 1) is eta[i].",
        body,
        probabilities,
        points=2,
    )


@task("11.06")
def abstaining(draw: Draw) -> Task:
    alarm, miss = draw.shuffled([3, 7, 11, 13, 17])[:2]
    doubt = decimal(draw, 0.8, 0.9 * alarm * miss / (alarm + miss))
    risks = f"np.array([{miss} * eta, {alarm} * (1 - eta), np.full(len(eta), {doubt})])"
    return Task(
        "A classifier that may abstain",
        rf"""The label $y$ is 0 or 1, and $\eta = P(y = 1 \mid x)$. There are three
        decisions: predict 0, predict 1, or abstain, which has the number 2. A right
        prediction is free. Predicting 1 wrongly costs {alarm}, predicting 0 wrongly costs
        {miss}, and abstaining costs {doubt} whatever the label is. The tests avoid ties
        between decisions.""",
        [
            Function(
                "conditional_risks(eta)",
                "Return the expected costs of the decisions 0, 1 and 2, for one eta.",
                f"return {miss} * eta, {alarm} * (1 - eta), {doubt}",
                lambda draw: (probabilities(draw)[0][0],),
            ),
            Function(
                "best_decisions(eta)",
                "Return the array of best decisions, each 0, 1 or 2, for the eta[i].",
                f"return {risks}.argmin(axis=0)",
                probabilities,
                points=2,
            ),
            Function(
                "bayes_risk(eta)",
                "Return the least expected cost, if each eta[i] is equally likely.",
                f"return {risks}.min(axis=0).mean()",
                probabilities,
                points=2,
            ),
        ],
        {"alarm": alarm, "miss": miss, "doubt": doubt},
    )


@task("11.07")
def weighted_log_loss(draw: Draw) -> Task:
    a, b = draw.shuffled([decimal(draw, 1.5, 6), decimal(draw, 0.2, 1.4)])
    return Task(
        "A log loss with weights on the classes",
        rf"""The label $y$ is 0 or 1, and the forecast $\pi$ is a probability. The loss is
        $$L(y, \pi) = -{a} \, y \log \pi - {b} \, (1 - y) \log(1 - \pi) .$$""",
        [
            forecast_loss(f"return -{a} * y * np.log(pi) - {b} * (1 - y) * np.log(1 - pi)"),
            risk_minimizer(f"return {a} * eta / ({a} * eta + {b} * (1 - eta))"),
            Function(
                "true_probability(pi)",
                "Return the array of the P(y = 1) for which pi[i] is the best forecast.",
                f"return {b} * pi / ({b} * pi + {a} * (1 - pi))",
                probabilities,
                points=2,
            ),
        ],
        {"a": a, "b": b},
    )


@task("11.08")
def shifted_logistic(draw: Draw) -> Task:
    k, m = decimal(draw, 0.4, 2.5), decimal(draw, 0.2, 2)

    def data(draw: Draw) -> tuple[list[float], list[list[float]], list[int]]:
        rows = [[1.0, *sample(draw, -2, 2, 1)] for _ in range(3)]
        return sample(draw, -1, 1, 2), rows, labels(draw, -1, 3)

    share = f"share = 1 / (1 + np.exp({k} * y * (X @ theta) - {m}))"
    return Task(
        "Logistic regression with a shifted margin",
        rf"""The label $y$ is $-1$ or $+1$, and the score is $f = x^\top \theta$.
        The loss is
        $$L(y, f) = \log\big(1 + e^{{{m} - {k} \, y f}}\big) .$$
        The empirical risk is the mean of the losses on the rows of `X`.""",
        [
            Function(
                "risk(theta, X, y)",
                "Return the empirical risk.",
                f"return np.mean(np.logaddexp(0, {m} - {k} * y * (X @ theta)))",
                data,
            ),
            Function(
                "gradient(theta, X, y)",
                "Return the gradient of the empirical risk in theta.",
                f"{share}\nreturn -{k} * X.T @ (y * share) / len(y)",
                data,
                points=2,
            ),
            Function(
                "hessian(theta, X, y)",
                "Return the Hessian of the empirical risk in theta.",
                f"{share}\nreturn {k}**2 * (X.T * share * (1 - share)) @ X / len(y)",
                data,
                points=2,
            ),
        ],
        {"k": k, "m": m},
    )


@task("11.09")
def power_score(draw: Draw) -> Task:
    a, q = decimal(draw, 0.3, 3), decimal(draw, 1.5, 4)
    best = f"1 / (1 + ((1 - eta) / ({a} * eta)) ** (1 / ({q} - 1)))"
    return Task(
        "A relative of the Brier score",
        rf"""The label $y$ is 0 or 1, and the forecast $\pi$ is a probability. The loss is
        $$L(y, \pi) = {a} \, y \, (1 - \pi)^{{{q}}} + (1 - y) \, \pi^{{{q}}} .$$
        An honest forecaster reports $\pi = \eta$, where $\eta = P(y = 1)$. The cost of
        honesty is her expected loss minus that of the best forecast.""",
        [
            forecast_loss(f"return {a} * y * (1 - pi) ** {q} + (1 - y) * pi**{q}"),
            risk_minimizer(f"return {best}"),
            Function(
                "cost_of_honesty(eta)",
                "Return the array of the costs of honesty when P(y = 1) is eta[i].",
                f"""
                def risk(pi):
                    return {a} * eta * (1 - pi) ** {q} + (1 - eta) * pi**{q}

                return risk(eta) - risk({best})""",
                probabilities,
                points=2,
            ),
        ],
        {"a": a, "q": q},
    )


@task("11.10")
def lopsided_exponential(draw: Draw) -> Task:
    a, b = draw.shuffled([decimal(draw, 0.2, 1), decimal(draw, 1, 2.5)])

    def scores(draw: Draw) -> tuple[list[int], list[float]]:
        return labels(draw, -1, 4), sample(draw, -2, 2, 4)

    return Task(
        "An exponential loss with two rates",
        rf"""The label $y$ is $-1$ or $+1$, and the score $f$ is any real number.
        The loss is
        $$L(+1, f) = e^{{-{a} f}} , \qquad L(-1, f) = e^{{{b} f}} .$$""",
        [
            Function(
                "loss(y, f)",
                "Return the array of losses L(y[i], f[i]).",
                f"return np.exp(np.where(y > 0, -{a}, {b}) * f)",
                scores,
            ),
            Function(
                "pseudo_residual(y, f)",
                "Return the array of negated derivatives -dL/df at (y[i], f[i]).",
                f"rate = np.where(y > 0, -{a}, {b})\nreturn -rate * np.exp(rate * f)",
                scores,
                points=2,
            ),
            risk_minimizer(f"return np.log({a} * eta / ({b} * (1 - eta))) / ({a} + {b})"),
        ],
        {"a": a, "b": b},
    )


@task("11.11")
def penalized_log_loss(draw: Draw) -> Task:
    w, lam = [decimal(draw, 0.3, 4) for _ in range(3)], decimal(draw, 0.2, 3)

    def counts(draw: Draw) -> list[int]:
        return draw.shuffled([draw.integer(0, 3), draw.integer(1, 9), draw.integer(1, 20)])

    def point(draw: Draw) -> tuple[list[float], list[int]]:
        return list(map(float, draw.probabilities(3))), counts(draw)

    votes = f"votes = np.array({w}) * counts + {lam}"
    return Task(
        "A constant forecast for three weighted classes",
        rf"""Class $k$ occurs $n_k$ times among $n$ labels, and the three classes have the
        weights $w = ({w[0]}, {w[1]}, {w[2]})$. A forecast $\theta$ consists of three
        probabilities that add up to 1. Its penalized risk is
        $$R(\theta) = -\frac1n \sum_{{k=1}}^3 (w_k n_k + {lam}) \log \theta_k .$$""",
        [
            Function(
                "risk(theta, counts)",
                "Return R(theta).",
                f"{votes}\nreturn -votes @ np.log(theta) / counts.sum()",
                point,
            ),
            Function(
                "gradient(theta, counts)",
                "Return the three partial derivatives of R, ignoring the constraint.",
                f"{votes}\nreturn -votes / theta / counts.sum()",
                point,
                points=2,
            ),
            Function(
                "best_constant(counts)",
                "Return the forecast theta with the least penalized risk.",
                f"{votes}\nreturn votes / votes.sum()",
                lambda draw: (counts(draw),),
                points=2,
            ),
        ],
        {"w": w, "lam": lam},
    )


@task("D")
def penalized_cross_entropy(draw: Draw) -> Task:
    t, lam = decimal(draw, 0.4, 3), decimal(draw, 0.1, 1)

    def example(draw: Draw) -> tuple[list[float], int]:
        return sample(draw, -3, 3, draw.integer(3, 5)), draw.integer(0, 2)

    total = f"total = np.logaddexp.reduce(f / {t})"
    return Task(
        "Cross-entropy with a temperature and a penalty",
        rf"""The classes are numbered from 0, and class $k$ has the score $f_k$. With
        $Z = \sum_k e^{{f_k / {t}}}$, the loss for the label $y$ is
        $$L(y, f) = \log Z - \frac{{f_y}}{{{t}}} + {lam} \, (\log Z)^2 .$$""",
        [
            Function(
                "loss(f, y)",
                "Return the loss of the array of scores f for the one label y.",
                f"{total}\nreturn total - f[y] / {t} + {lam} * total**2",
                example,
                points=2,
            ),
            Function(
                "gradient(f, y)",
                "Return the gradient of that loss in the scores.",
                f"{total}\n"
                f"shares, hit = np.exp(f / {t} - total), np.arange(len(f)) == y\n"
                f"return ((1 + 2 * {lam} * total) * shares - hit) / {t}",
                example,
                points=3,
            ),
        ],
        {"t": t, "lam": lam},
    )
