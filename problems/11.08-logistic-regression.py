"""Problem families for 11.08 Logistic regression in depth."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    dot,
    family,
    frac,
    number,
    problem,
    ratio,
    square,
    table,
    tex,
    total,
    weighted,
)


@family("Newton's first step", "11.08", "logreg-derivatives", minutes=10)
def logistic_newton(draw: Draw) -> Problem:
    m, c = draw.pick([4, 5, 8, 10, 20]), draw.among("0.5 2 3 4 5")
    a, b = draw.distinct(2, 1, m - 1)
    excess = [Fraction(m, 2) - a, Fraction(m, 2) - b]
    g, h = (
        [total(excess) / (2 * m), dot([-c, c], excess) / (2 * m)],
        [Fraction(1, 4), c**2 / 4],
    )
    step, safe = [-g[0] / h[0], -g[1] / h[1]], 1 / max(h)
    summed = "The risk is a mean: divide by n."
    downhill = "Newton's step goes against the gradient."
    data = table(["$x$", -c, c], ["$y=1$", a, b], ["$y=0$", m - a, m - b])
    return problem(
        rf"""Logistic regression predicts $\pi=1/(1+e^{{-f}})$ with $f=\theta_0+\theta_1x$.
        Its risk $\hat R$ is the mean of $\log(1+e^f)-yf$ over cases with these counts:
        {data} Start at $\theta=(0,0)$, and let $H$ be the Hessian of $\hat R$
        there.""",
        [
            number(
                r"$\partial\hat R/\partial\theta_1$",
                g[1],
                (g[1] * 2 * m, summed),
                (-g[1], "The gradient averages (π − y)x, not (y − π)x."),
            ),
            number(
                r"$\partial^2\hat R/\partial\theta_1^2$",
                h[1],
                (h[1] * 2 * m, summed),
                (c**2, "Each x² is weighted by π(1 − π)."),
            ),
            number(
                r"$\theta_0$ after one Newton step",
                step[0],
                (-step[0], downhill),
                (-g[0], "That is a gradient step. Divide by the curvature."),
            ),
            number(r"$\theta_1$ after one Newton step", step[1], (-step[1], downhill)),
            number(
                r"The safe step size $1/\lambda_{\max}(H)$ for gradient descent",
                safe,
                (1 / min(h), "Take the reciprocal of the largest eigenvalue."),
            ),
        ],
        rf"""At the start every $\pi$ is $\frac12$, so $\pi-y$ adds up to ${tex(excess[0])}$
        in the left column and to ${tex(excess[1])}$ in the right. The gradient is the mean
        of $(\pi-y)(1,x)$:
        $$\partial\hat R/\partial\theta_0 = {frac(add(excess), 2 * m)} = {tex(g[0])}$$
        $$\partial\hat R/\partial\theta_1 = {frac(weighted([-c, c], excess), 2 * m)}
        = {tex(g[1])}$$
        The Hessian is the mean of $\pi(1-\pi)(1,x)(1,x)^\top$. As $x$ has mean 0, it is
        diagonal, with $H_{{00}}=0.25$ and
        $$H_{{11}} = 0.25 \cdot {square(c)} = {tex(h[1])}$$
        Newton's step is $-H^{{-1}}\nabla\hat R$:
        $$\theta_0 = {frac(-g[0], h[0])} = {tex(step[0])}$$
        $$\theta_1 = {frac(-g[1], h[1])} = {tex(step[1])}$$
        The eigenvalues are the diagonal entries:
        $$1/\lambda_{{\max}} = {frac(1, max(h))} = {tex(safe)}$$""",
        decimals=3,
        c=c,
        ones=[a, b],
        zeros=[m - a, m - b],
    )


@family("Coefficients as odds", "11.08", "logreg-derivatives", minutes=5)
def odds_ratio(draw: Draw) -> Problem:
    odds = [draw.among("1/5 1/4 1/3 1/2 2/3 3/4 2/5 3/2 4/3 5/2 2 3 4 5") for _ in range(2)]
    zeros = [o.denominator * draw.whole(2, 9) for o in odds]
    ones = [o * count for o, count in zip(odds, zeros, strict=True)]
    rates, key = [o / (1 + o) for o in odds], odds[1] / odds[0]
    data = table(["$x$", 0, 1], ["$y=1$", *ones], ["$y=0$", *zeros])
    return problem(
        rf"""A shop counts the visitors who buy ($y=1$) with a voucher ($x=1$) and without:
        {data} It fits $P(y=1\mid x)=1/(1+e^{{-\theta_0-\theta_1x}})$ by minimizing the mean
        log loss, with no penalty.""",
        [
            number(
                r"$e^{\hat\theta_0}$",
                odds[0],
                (rates[0], "That is the probability at x = 0. Turn it into odds."),
                (1 / odds[0], "The odds have the count of y = 1 on top."),
            ),
            number(
                r"$e^{\hat\theta_1}$",
                key,
                (rates[1] / rates[0], "Divide odds, not probabilities."),
                (odds[1], "Those are the odds at x = 1, which include the intercept."),
                (1 / key, "The odds at x = 1 belong on top."),
                points=2,
            ),
        ],
        rf"""The gradient is 0 when $\pi-y$ adds up to 0 in each column, so each fitted
        probability is the column's share of buyers. The fitted odds
        $e^{{\theta_0+\theta_1x}}$ are then the observed odds:
        $$e^{{\theta_0}} = {frac(ones[0], zeros[0])} = {tex(odds[0])}$$
        $$e^{{\theta_0+\theta_1}} = {frac(ones[1], zeros[1])} = {tex(odds[1])}$$
        Divide to get the odds ratio:
        $$e^{{\theta_1}} = {ratio(odds[1])} \cdot {ratio(1 / odds[0])} = {tex(key)}$$""",
        ones=ones,
        zeros=zeros,
    )
