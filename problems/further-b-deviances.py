"""Problem families for B. Counts and amounts."""

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    family,
    frac,
    mean,
    number,
    problem,
    require,
    table,
    tex,
    total,
    weighted,
)


@family("A rate under two deviances", "B", "dev-exposure", minutes=6)
def deviance_rate(draw: Draw) -> Problem:
    t, rates = draw.distinct(3, 1, 6), draw.distinct(3, 1, 12)
    y = [years * rate for years, rate in zip(t, rates, strict=True)]
    poisson, gamma = total(y) / total(t), mean(rates)
    return problem(
        rf"""Three fleets were insured for $t$ years and claimed $y$ thousand euros:
        {table(["$t$", *t], ["$y$", *y])}
        A model predicts $\mu=ct$ with one yearly rate $c$. Find the $c$ with the least mean
        deviance.""",
        [
            number(
                r"Poisson deviance, $2(y\log(y/\mu)-y+\mu)$",
                poisson,
                (gamma, "This deviance weights each fleet's rate by its years."),
                (mean(y), "That is per fleet, not per year."),
            ),
            number(
                r"Gamma deviance, $2(y/\mu-\log(y/\mu)-1)$",
                gamma,
                (poisson, "This deviance sees only y/μ, so all rates weigh the same."),
                (mean(y), "That is per fleet, not per year."),
            ),
        ],
        rf"""In $\log c$, the Poisson deviance has the derivative $2(\mu-y)$. The sum is 0
        when the predicted total equals the observed total:
        $$c = {frac(add(y), add(t))} = {tex(poisson)}$$
        The gamma deviance has the derivative $2(1-y/\mu)$. The sum is 0 when $c$ is the
        mean of the rates $y/t$:
        $$c = {frac(add(rates), 3)} = {tex(gamma)}$$""",
        t=t,
        y=y,
    )


@family("A Newton leaf for counts", "B", "dev-leaf", minutes=6)
def poisson_leaf(draw: Draw) -> Problem:
    y, mu, ridge = draw.wholes(4, 0, 9), draw.wholes(4, 1, 6), draw.among("1 2 4 5 10")
    pseudo, curvature = 2 * (total(y) - total(mu)), 2 * total(mu)
    top, bottom = f"2({total(y)} - {total(mu)})", add([weighted([2], [total(mu)]), ridge])
    leaf, factor = pseudo / (curvature + ridge), total(y) / total(mu)
    require(0.5 <= factor <= 2)
    data = table(["$y$", *y], [r"$\mu$", *mu])
    return problem(
        rf"""A leaf of a boosted tree holds four counts $y$ with current means $\mu=e^f$:
        {data}
        The leaf adds one value $w$ to each $f$. Up to a term without $f$, the Poisson
        deviance is $2(e^f-yf)$. Sum it over the leaf.""",
        [
            number(
                rf"""The $w$ after one Newton step from 0 on that sum plus the penalty
                   $\lambda w^2/2$, with $\lambda={ridge}$""",
                leaf,
                (pseudo / curvature, "The penalty adds λ to the curvature."),
                (
                    pseudo / (curvature + 2 * ridge),
                    "The deviance has a factor 2; λ has none.",
                ),
                (-leaf, "Newton's step goes against the gradient."),
                points=2,
            ),
            number(
                "The factor $e^w$ at the exact minimizer, with no penalty",
                factor,
                (1 / factor, "The observed total belongs on top."),
            ),
        ],
        rf"""The counts add up to {total(y)} and the means to {total(mu)}.

        Each case has the pseudo-residual $2(y-\mu)$ and the curvature $2\mu$. Newton's step
        divides the total pseudo-residual by the total curvature, to which the penalty adds
        $\lambda$:
        $$w = {frac(top, bottom)} = {tex(leaf)}$$
        At the exact minimizer the pseudo-residuals add up to 0, so the new means add up to
        the counts:
        $$e^w = {frac(total(y), total(mu))} = {tex(factor)}$$""",
        decimals=3,
        y=y,
        mu=mu,
        ridge=ridge,
    )
