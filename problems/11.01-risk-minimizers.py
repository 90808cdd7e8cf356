"""Problem families for 11.01 Risk minimizers."""

from riskmin_course.problems import (
    VAR,
    Draw,
    E,
    Problem,
    add,
    choice,
    dot,
    family,
    frac,
    mean,
    number,
    par,
    problem,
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
                (bayes, "A constant also pays for the gap between the routes' means."),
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
                (risk + risk / n, "That is the expected risk. Subtract R(c*)."),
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
        The risk is the noise variance $R^*$ plus the mean squared miss:
        $$R = {noise} + {weighted(p, map(square, misses))} = {tex(noise + error)}$$
        {
            "This is $R^*$: consistent. A line equals $f^*$ wherever $x$ can fall."
            if cubic
            else "This exceeds $R^*$: inconsistent. More data cannot close the gap."
        }
        """,
        q=q,
        a=a,
        b=b,
        power=power,
        noise=noise,
    )
