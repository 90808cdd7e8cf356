"""Problem families for 11.08 Logistic regression in depth."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    dot,
    family,
    formula,
    frac,
    number,
    problem,
    proof,
    ratio,
    require,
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


@family(
    "Newton's method with one parameter",
    "11.08",
    "logreg-derivatives",
    kind="derivation",
    minutes=10,
)
def one_parameter_newton(draw: Draw) -> Problem:
    form = draw.pick(["offset", "exponential", "one-sided"])
    (k, m), x, t = draw.distinct(2, 1, 8), draw.whole(2, 4), draw.whole(2, 4)
    n, up, down = k + m, f"exp({x}*theta)", f"exp(-{x}*theta)"
    score = rf"{x}\theta+\log {t}" if form == "offset" else rf"{x}\theta"
    # The loss, S, its two derivatives, their values at 0, and an exponential at the root.
    loss, sum_, slope, curve, slope0, curve0, growth = {
        "offset": (
            "log(1 + exp(f)) - y*f",
            f"{n}*log(1 + {t}*{up}) - {k}*({x}*theta + log({t}))",
            f"{n * x * t}*{up}/(1 + {t}*{up}) - {k * x}",
            f"{n * x * x * t}*{up}/(1 + {t}*{up})^2",
            x * (n * t / (1 + t) - k),
            n * x * x * t / (1 + t) ** 2,
            k / (m * t),
        ),
        "exponential": (
            "y*exp(-f) + (1 - y)*exp(f)",
            f"{k}*{down} + {m}*{up}",
            f"{m * x}*{up} - {k * x}*{down}",
            f"{m * x * x}*{up} + {k * x * x}*{down}",
            x * (m - k),
            n * x * x,
            k / m,
        ),
        "one-sided": (
            "y*exp(-f) + (1 - y)*f",
            f"{k}*{down} + {m * x}*theta",
            f"{m * x} - {k * x}*{down}",
            f"{k * x * x}*{down}",
            x * (m - k),
            k * x * x,
            k / m,
        ),
    }[form]
    rate = 2 * x if form == "exponential" else x
    require(growth != 1)
    symbols = "theta: -1 to 1"
    return problem(
        rf"""Of {n} cases, {k} {"has" if k == 1 else "have"} the label $y=1$, and the rest
        $y=0$. All of them get the score $f={score}$, and each has the loss
        $$L(y,f) = `{loss}`$$
        Let $S(\theta)$ be the sum of the {n} losses.""",
        [
            formula(
                r"Derive the gradient $S'(\theta)$.",
                slope,
                (
                    f"({slope})/{x}",
                    rf"The chain rule adds the factor $\partial f/\partial\theta={x}$.",
                ),
                (f"-({slope})", "That is the negative gradient."),
                symbols=symbols,
                left=r"S'(\theta)",
                hint="""Write down the sum first: each label's loss, times the number of
                such cases.""",
                method="Writes down the sum, and uses the chain rule.",
                solution=rf"""Add the losses of the two groups, and differentiate:
                $$S(\theta) = `{sum_}`$$
                $$S'(\theta) = `{slope}`$$""",
            ),
            formula(
                r"Derive the Hessian $S''(\theta)$.",
                curve,
                (
                    f"({curve})/{x}",
                    f"The second differentiation brings another factor {x}.",
                ),
                symbols=symbols,
                left=r"S''(\theta)",
                hint="Differentiate once more, again with the chain rule.",
                solution=rf"""$$S''(\theta) = `{curve}`$$
                This is positive, so $S$ is strictly convex.""",
            ),
            number(
                r"Find $\theta$ after one Newton step from $\theta=0$.",
                -slope0 / curve0,
                (
                    slope0 / curve0,
                    "Newton's method subtracts the gradient over the Hessian.",
                ),
                (-slope0, "Divide the gradient by the Hessian."),
                hint=r"A Newton step replaces $\theta$ by $\theta-S'(\theta)/S''(\theta)$.",
                solution=rf"""At 0, the gradient is ${tex(slope0)}$ and the Hessian is
                ${tex(curve0)}$. So the step leads to
                $$\theta = {tex(-slope0 / curve0)}$$""",
            ),
            formula(
                r"Derive the minimizer $\hat\theta$, as an exact expression.",
                f"log({growth})/{rate}",
                (
                    f"-log({growth})/{rate}",
                    "The fraction inside the logarithm is upside down.",
                ),
                (
                    f"log({growth})",
                    r"""The logarithm gives a multiple of $\hat\theta$. Divide by the
                    factor.""",
                ),
                left=r"\hat\theta",
                hint="""Set the gradient to 0, solve for the exponential, and take
                logarithms.""",
                method=[
                    "Sets the gradient to 0.",
                    "Uses convexity to conclude that this is the minimum.",
                ],
                show="the only minimizer is",
                solution=rf"""The gradient is 0 where $`exp({rate}*theta)`={ratio(growth)}$.
                Because $S$ is strictly convex, the only minimizer is
                $$\hat\theta = `log({growth})/{rate}`$$""",
            ),
        ],
        decimals=3,
        form=form,
        k=k,
        m=m,
        x=x,
        t=t,
    )


@family(
    "Prove that the logistic risk is convex",
    "11.08",
    "logreg-convex",
    kind="proof",
    minutes=7,
    graded=False,
)
def convexity_proof(draw: Draw) -> Problem:
    false = [
        (
            "Every entry of $H$ is nonnegative, so $H$ is positive semidefinite.",
            "Entries can be negative, and nonnegative entries would not be enough either.",
        ),
        (
            r"For every $u\ne0$, the sum $\sum_i w_i(x_i^\top u)^2$ is positive.",
            r"If the features are linearly dependent, some $u\ne0$ makes every term 0.",
        ),
        (
            "The sigmoid is convex, and so is every loss that is built from it.",
            "The sigmoid is concave for positive scores.",
        ),
        (
            r"The sigmoid's derivative at $f_i$ is $\pi_i(1+\pi_i)$.",
            r"It is $\pi_i(1-\pi_i)$, which tends to 0 at both ends.",
        ),
        (
            r"The risk is nonnegative, so its gradient is 0 at some $\theta$.",
            "If the classes are separated, the risk falls forever and has no minimizer.",
        ),
    ]
    steps = proof(
        r"""The derivative of a loss in its score is $\pi_i-y_i$. By the chain rule,
        $\nabla\hat R=\frac1n\sum_i(\pi_i-y_i)x_i$.""",
        (
            r"""The sigmoid's derivative at $f_i$ is $w_i=\pi_i(1-\pi_i)$, which is
            positive.""",
            [],
        ),
        (
            r"""Differentiating the gradient gives the Hessian
            $H=\frac1n\sum_i w_ix_ix_i^\top$.""",
            [0, 1],
        ),
        r"For any vector $u$, this gives $u^\top Hu=\frac1n\sum_i w_i(x_i^\top u)^2$.",
        r"""No term of this sum is negative, so $H$ is positive semidefinite at every
        $\theta$.""",
        "A function with such a Hessian is convex.",
        false=draw.shuffled(false)[:3],
        hint="Find the Hessian, and show that it is positive semidefinite.",
    )
    return problem(
        r"""Logistic regression gives observation $i$ the score $f_i=x_i^\top\theta$ and the
        probability $\pi_i=s(f_i)$, where $s$ is the sigmoid. Its risk $\hat R$ is the mean
        of the $n$ losses $\log(1+e^{f_i})-y_if_i$. The features $x_i$ are any vectors, and
        each label $y_i$ is 0 or 1.

        **Claim.** The risk is convex in $\theta$.""",
        [steps],
    )
