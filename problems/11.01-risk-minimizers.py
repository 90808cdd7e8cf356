"""Problem families for 11.01 Risk minimizers."""

from fractions import Fraction

from riskmin_course.problems import (
    VAR,
    Draw,
    E,
    Problem,
    add,
    choice,
    dot,
    family,
    formula,
    frac,
    mean,
    number,
    par,
    problem,
    proof,
    ratio,
    require,
    square,
    table,
    tex,
    times,
    weighted,
)


@family("Bayes risk and best constant", "11.01", "risk-pointwise", minutes=8)
def bayes_risk(draw: Draw) -> Problem:
    p, variances, n = (
        draw.probabilities(2),
        draw.distinct(2, 1, 12),
        draw.pick([4, 5, 10, 20]),
    )
    low = draw.whole(10, 30)
    means = draw.shuffled([low, low + draw.pick([5, 10])])
    bayes, c = dot(p, variances), dot(p, means)
    gaps = [m - c for m in means]
    between = dot(p, [gap**2 for gap in gaps])
    risk = bayes + between
    return problem(
        rf"""A delivery takes $y$ minutes on route $x$. The loss is $(y-f)^2$.
        {
            table(
                ["Route", "A", "B"],
                ["Probability", *p],
                ["Mean of $y$", *means],
                ["Variance of $y$", *variances],
            )
        }
        A constant model predicts the mean $\bar y$ of {n} independent deliveries.""",
        [
            number(
                "The Bayes risk $R^*$",
                bayes,
                (mean(variances), "Weight each route by its probability."),
            ),
            number(
                "The constant $c^*$ with the least risk",
                c,
                (mean(means), "Weight each route by its probability."),
            ),
            number(
                "Its risk $R(c^*)$",
                risk,
                (bayes, "The gap between the routes' means adds to a constant's risk."),
                (between, "Add the variance within the routes."),
            ),
            number(
                "The approximation error of constant models",
                between,
                (risk, "Subtract the Bayes risk."),
            ),
            number(
                r"The expected estimation error of $\bar y$",
                risk / n,
                (bayes / n, "The sample mixes the routes: use the whole variance of y."),
                (risk + risk / n, "That is the expected risk. Subtract $R(c^*)$."),
            ),
        ],
        rf"""The best prediction on a route is its mean, which leaves its variance:
        $$R^* = {weighted(p, variances)} = {tex(bayes)}$$
        The best constant is the overall mean:
        $$c^* = {weighted(p, means)} = {tex(c)}$$
        The approximation error $A$ is the variance of the routes' means around $c^*$:
        $$A = {weighted(p, map(square, gaps))} = {tex(between)}$$
        By the law of total variance, $R(c^*)={VAR}(y)=R^*+A$:
        $$R(c^*) = {add([bayes, between])} = {tex(risk)}$$
        The estimation error is $(\bar y-c^*)^2$, whose expectation is ${VAR}(y)/n$:
        $${E}[(\bar y-c^*)^2] = {frac(risk, n)} = {tex(risk / n)}$$""",
        p=p,
        means=means,
        variances=variances,
        n=n,
    )


@family("Is a fitted line consistent?", "11.01", "risk-model-q", minutes=7)
def line_limit(draw: Draw) -> Problem:
    cubic = draw.verdict(2)
    q, noise = draw.among("0.1 0.2 0.25 0.3 0.4"), draw.whole(1, 9)
    a, b, power = draw.nonzero(6), draw.nonzero(5), 2 + cubic
    left, right = -a + b * (-1) ** power, a + b
    slope, intercept = (right - left) / 2, q * (left + right)
    misses = [left - intercept + slope, -intercept, right - intercept - slope]
    p = [q, 1 - 2 * q, q]
    error = dot(p, [miss**2 for miss in misses])
    require(slope)
    if cubic:
        slip = (noise + 2 * q * b**2, "At −1, 0 and 1, x³ equals x: a line misses nothing.")
    else:
        slip = (noise, "That is the Bayes risk. No line passes through the three means.")
    return problem(
        rf"""A feature $x$ is $-1$ or $1$ with probability {tex(q)} each, and otherwise 0.
        The target is $y={add([times(a, "x"), times(b, f"x^{power}")])}+\varepsilon$, with
        independent noise of mean 0 and variance {noise}.

        A line with intercept is fitted by least squares to $n$ independent draws. The loss
        is $(y-f)^2$. Let $n\to\infty$.""",
        [
            number(
                "The limit of the slope",
                slope,
                (a if cubic else a + b, "Compare the means at x = 1 and x = −1."),
            ),
            number(
                "The limit of the line's risk",
                noise + error,
                slip,
                (error, "Add the noise, which no model removes."),
                points=2,
            ),
            choice(
                "Is this learner consistent for this distribution?",
                cubic,
                ("No", "It is inconsistent if its risk stays above the Bayes risk."),
                ("Yes", "It is consistent if its risk tends to the Bayes risk."),
            ),
        ],
        rf"""The fit tends to the best line $\theta_0+\theta_1x$. Since $x$ is symmetric,
        $\theta_0={E}[y]$ and $\theta_1$ is half of $f^*(1)-f^*(-1)$, where $f^*$ is the
        conditional mean.
        $$\theta_0 = {weighted([q, q], [left, right])} = {tex(intercept)}$$
        $$\theta_1 = {frac(f"{right} - {par(left)}", 2)} = {tex(slope)}$$
        {table(["$x$", -1, 0, 1], ["$f^*$", left, 0, right], ["$f^*$ − line", *misses])}
        The risk is the noise variance $R^*$ plus the mean square of the last row:
        $$R = {noise} + {weighted(p, map(square, misses))} = {tex(noise + error)}$$
        {
            "This is $R^*$, so the learner is consistent: a line fits $f^*$ exactly."
            if cubic
            else "This exceeds $R^*$, so the learner is not consistent."
        }
        """,
        q=q,
        a=a,
        b=b,
        power=power,
        noise=noise,
    )


@family(
    "Minimize the risk at each x", "11.01", "risk-pointwise", kind="derivation", minutes=10
)
def pointwise_minimizer(draw: Draw) -> Problem:
    k, (a, b) = draw.pick([-1, 1, 2]), sorted(draw.distinct(2, 1, 6))
    p, h = draw.among("0.2 0.25 0.4 0.5 0.6 0.75 0.8"), draw.whole(1, 4)
    u, v = p * a**k, (1 - p) * b**k
    best, least = (u * a + v * b) / (u + v), u * v / (u + v) * (b - a) ** 2
    require(best.denominator <= 20 and 1000 % u.denominator == 1000 % v.denominator == 0)
    by = "/x" if k < 0 else f"*x^{k}"  # The weight's factor in x.
    loss = "(y - c)^2/y" if k < 0 else f"y^{k}*(y - c)^2"
    risk = f"{u}*({a}*x - c)^2{by} + {v}*({b}*x - c)^2{by}"
    linear = f"({2 * (u + v)}*c - {2 * (u * a + v * b)}*x)"
    moment = h ** (k + 2) / (k + 3)
    symbols = "x: 0.2 to 1 | c: -2 to 6"
    return problem(
        rf"""A feature $x$ is uniform on $(0,{h})$. Given $x$, the target $y$ is $`{a}*x`$
        with probability {tex(p)}, and otherwise $`{b}*x`$. A prediction $c$ has the loss
        $$L(y,c) = `{loss}`$$""",
        [
            formula(
                rf"Derive the conditional risk $R_x(c)={E}[L(y,c)\mid x]$.",
                risk,
                (
                    f"{p}*({a}*x - c)^2 + {1 - p}*({b}*x - c)^2",
                    """The loss weights the squared error by a power of $y$, which is
                    missing.""",
                ),
                (
                    f"({a**k}*({a}*x - c)^2 + {b**k}*({b}*x - c)^2){by}",
                    "Weight each of the two outcomes by its probability.",
                ),
                symbols=symbols,
                left="R_x(c)",
                hint="Given $x$, there are only two outcomes. Put each into the loss.",
                solution=rf"""Multiply the loss of each outcome by its probability, and add:
$$R_x(c) = `{risk}`$$""",
            ),
            formula(
                "Derive the risk minimizer $f^*(x)$.",
                f"{best}*x",
                (
                    f"{p * a + (1 - p) * b}*x",
                    """That is the conditional mean, which minimizes the unweighted squared
                    error.""",
                ),
                symbols="x: 0.2 to 1",
                left="f^*(x)",
                hint="Hold $x$ fixed, and set the derivative with respect to $c$ to 0.",
                method=[
                    "Differentiates with $x$ held fixed.",
                    "Says why the root is a minimum.",
                ],
                show="the risk minimizer is",
                solution=rf"""The risk is minimized separately at each $x$. By the chain
                rule,
                $$R_x'(c) = `{linear}{by}`$$
                This changes from negative to positive at
                $$f^*(x) = `{best}*x`$$""",
            ),
            formula(
                "Derive the least conditional risk at $x$.",
                f"{least}*x^{k + 2}",
                (f"{least}*x^2", "The weight in the loss depends on $x$ too."),
                symbols="x: 0.2 to 1",
                left="R_x(f^*(x))",
                hint="Put the minimizer in place of $c$, and take out the powers of $x$.",
                solution=rf"""The two residuals are $`{a - best}*x`$ and $`{b - best}*x`$.
                Put them into the conditional risk:
                $$R_x(f^*(x)) = `{least}*x^{k + 2}`$$""",
            ),
            number(
                "Find the Bayes risk $R^*$.",
                least * moment,
                (
                    least * h ** (k + 2),
                    "That is the conditional risk at the largest $x$. Average over $x$.",
                ),
                hint=rf"""Average the least conditional risk over $x$, whose density is
                ${ratio(1 / h)}$.""",
                solution=rf"""The uniform distribution has ${E}[`x^{k + 2}`]={tex(moment)}$,
                so
                $$R^* = {weighted([least], [moment])} = {tex(least * moment)}$$""",
            ),
        ],
        k=k,
        a=a,
        b=b,
        p=p,
        h=h,
    )


@family(
    "The best model of the wrong shape",
    "11.01",
    "risk-errors",
    kind="derivation",
    minutes=9,
)
def wrong_shape(draw: Draw) -> Problem:
    p, q = draw.pick([(1, 2), (1, 3), (2, 3), (3, 1), (3, 2), (4, 1), (4, 2)])
    m, noise = draw.integer(1, 4), draw.whole(1, 9)
    own, mixed, model = (Fraction(m, m + power) for power in (2 * p, p + q, 2 * q))
    excess = f"{own}*a^2 - {2 * mixed}*a*theta + {model}*theta^2"
    best, error = mixed / model, own - mixed**2 / model
    return problem(
        rf"""A feature $x$ has the density $`{m}*x^{m - 1}`$ on $(0,1)$. The target is
        $y=`a*x^{p}`+\varepsilon$, where $a$ is a constant and the noise $\varepsilon$ is
        independent of $x$, with mean 0 and variance {noise}. The loss is $(y-f)^2$, and the
        hypothesis space holds the models $f(x)=`theta*x^{q}`$.""",
        [
            formula(
                rf"Derive the moment ${E}[x^j]$ for any power $j\ge0$.",
                f"{m}/(j + {m})",
                (
                    f"{m}/(j + {m + 1})",
                    "Check the power of $x$ under the integral: $j=0$ must give 1.",
                ),
                symbols="j: 0 to 6",
                left=f"{E}[x^j]",
                hint="Integrate $x^j$ times the density from 0 to 1.",
                solution=rf"""$${E}[x^j] = \int_0^1 `{m}*x^(j + {m - 1})`\,dx
                = `{m}/(j + {m})`$$""",
            ),
            formula(
                r"Derive the risk $R(\theta)$ of a model.",
                f"{noise} + {excess}",
                (excess, "That is the excess risk. The noise adds its variance."),
                (
                    f"{noise} + {own}*a^2 + {model}*theta^2",
                    "The cross term between the truth and the model does not vanish.",
                ),
                symbols="a: -3 to 3 | theta: -3 to 3",
                left=r"R(\theta)",
                hint="""The risk is the noise variance plus the mean squared distance from
                the truth.""",
                method="Separates the noise, and expands the square.",
                solution=rf"""The noise has mean 0 and is independent of $x$, so it only
                adds its variance to the mean of $`(a*x^{p} - theta*x^{q})^2`$. Expand this
                square, and use the moments:
                $$R(\theta) = `{noise} + {excess}`$$""",
            ),
            formula(
                r"Derive the best parameter $\theta^*$.",
                f"{best}*a",
                (
                    "a",
                    """The model has another shape than the truth, so its best factor is not
                    $a$.""",
                ),
                (f"{2 * best}*a", r"The derivative of $\theta^2$ is $2\theta$."),
                symbols="a: -3 to 3",
                left=r"\theta^*",
                hint=r"The risk is a parabola in $\theta$.",
                method="""Sets the derivative to 0, and notes that the parabola opens
                upward.""",
                show="the best parameter is",
                solution=rf"""The parabola opens upward, and its derivative
                $`{2 * model}*theta - {2 * mixed}*a`$ is 0 at
                $$\theta^* = `{best}*a`$$""",
            ),
            formula(
                "Derive the approximation error of the hypothesis space.",
                f"{error}*a^2",
                (
                    f"{noise} + {error}*a^2",
                    "That is the best model's risk. Subtract the Bayes risk.",
                ),
                symbols="a: -3 to 3",
                hint="Compare the best model in the space with the best of all functions.",
                method="Subtracts the Bayes risk, which is the noise variance.",
                solution=rf"""The Bayes risk is the noise variance, so
                $$R(\theta^*)-R^* = `{own}*a^2 - {mixed**2 / model}*a^2 = {error}*a^2`$$""",
            ),
        ],
        "No amount of data removes this error. Only another hypothesis space does.",
        p=p,
        q=q,
        m=m,
        noise=noise,
    )


@family(
    "Prove that the risk is minimized pointwise",
    "11.01",
    "risk-pointwise",
    kind="proof",
    minutes=7,
    graded=False,
)
def pointwise_proof(draw: Draw) -> Problem:
    false = [
        (
            r"By the choice of $f^*$, every pair $(x,y)$ has $L(y,f(x))\ge L(y,f^*(x))$.",
            """The prediction $f^*(x)$ is best on average over $y$. For a single outcome,
            another prediction can be better.""",
        ),
        (
            rf"Move the expectation inside the loss: $R_x(c)=L({E}[y\mid x],c)$.",
            """The mean of a loss is not the loss at the mean. For the squared error, the
            two differ by the variance.""",
        ),
        (
            "Since $f^*(x)$ is the best prediction, $R_x(f^*(x))=0$.",
            """Even the best prediction has a positive risk if $y$ is still random given
            $x$.""",
        ),
        (
            rf"""The minimum and the mean may be swapped: $\min_c{E}[R_x(c)]$ equals
            ${E}[\min_c R_x(c)]$.""",
            """The first expression allows only one constant for all $x$, so it is usually
            larger.""",
        ),
        (
            "Since $x$ and $y$ are independent, $R_x$ is the same function at every $x$.",
            """Nothing says that they are independent. If they were, the feature would be
            useless.""",
        ),
    ]
    steps = proof(
        rf"""By the tower rule, the risk of any model $f$ is the mean over $x$ of
        ${E}[L(y,f(x))\mid x]$.""",
        (
            rf"""Given $x$, the prediction $f(x)$ is a constant. So ${E}[L(y,f(x))\mid x]$
            equals $R_x(f(x))$.""",
            [],
        ),
        (f"So every model $f$ has the risk $R(f)={E}[R_x(f(x))]$.", [0, 1]),
        (r"By the choice of $f^*$, at each $x$ we have $R_x(f(x))\ge R_x(f^*(x))$.", []),
        rf"""An inequality that holds at each $x$ also holds on average:
        ${E}[R_x(f(x))]\ge{E}[R_x(f^*(x))]$.""",
        (r"The two averages are the risks of the two models, so $R(f)\ge R(f^*)$.", [2, 4]),
        false=draw.shuffled(false)[:3],
        hint="""Average over $y$ first, with $x$ held fixed. Then compare the two models at
        each $x$.""",
    )
    return problem(
        rf"""A model $f$ has the risk $R(f)={E}[L(y,f(x))]$, and a prediction $c$ has the
        conditional risk $R_x(c)={E}[L(y,c)\mid x]$. The loss is nonnegative. At every $x$,
        let $f^*(x)$ minimize $R_x$.

        **Claim.** No model has a lower risk than $f^*$.""",
        [steps],
    )
