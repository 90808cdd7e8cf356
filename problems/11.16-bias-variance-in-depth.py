"""Problem families for 11.16 Bias–variance in depth."""

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    family,
    frac,
    number,
    problem,
    require,
    table,
    tex,
    weighted,
)


@family("Two ways to split one excess risk", "11.16", "bvd-bridge", minutes=6)
def two_ledgers(draw: Draw) -> Problem:
    bayes, approximation, bias, spread = (k / 10 for k in draw.distinct(4, 2, 25))
    optimization = draw.nonzero(9) / 10
    require(spread + optimization > 0)
    best = bayes + approximation
    center, exact = best + bias, best + bias + spread
    returned, variance = exact + optimization, spread + optimization
    data = table(
        ["Model", "Expected L2 risk"],
        ["The best of all functions", bayes],
        ["The best linear function", best],
        ["The exact fit", exact],
        ["The early-stopped fit", returned],
        ["The mean early-stopped fit", center],
    )
    return problem(
        f"""A learner fits a linear model by gradient descent and stops early. The exact fit
        would minimize the training loss. {data}
        Expectations are over training sets. The last row is for one function: the average
        of the early-stopped fits over all training sets.

        Split this learner's expected excess risk in two ways: into approximation,
        estimation and optimization error, and into squared bias and variance.""",
        [
            number(
                "The approximation error",
                approximation,
                (center - bayes, "That is the squared bias, which depends on the learner."),
            ),
            number(
                "The expected estimation error",
                exact - best,
                (returned - best, "Estimation error concerns the exact fit."),
            ),
            number(
                "The expected optimization error",
                optimization,
                (-optimization, "Subtract the exact fit's risk. The sign can be either."),
            ),
            number(
                "The squared bias",
                center - bayes,
                (approximation, "The mean fit need not be the best linear function."),
            ),
            number(
                "The variance",
                variance,
                (spread, "The learner returns the early-stopped fit."),
                (returned - best, "Variance is measured from the mean fit."),
            ),
        ],
        rf"""One split goes from the best function to the best linear one, to the exact fit,
        to the fit returned:
        $$\text{{approximation}} = {add([best, -bayes])} = {tex(approximation)}$$
        $$\text{{estimation}} = {add([exact, -best])} = {tex(exact - best)}$$
        $$\text{{optimization}} = {add([returned, -exact])} = {tex(optimization)}$$
        The last is negative if stopping early helps on new data. The other split stops
        once, at the mean fit:
        $$\text{{bias}}^2 = {add([center, -bayes])} = {tex(center - bayes)}$$
        $$\text{{variance}} = {add([returned, -center])} = {tex(variance)}$$""",
        bayes=bayes,
        best=best,
        exact=exact,
        returned=returned,
        center=center,
    )


@family("Some bias pays", "11.16", "bvd-shrinkage", minutes=6)
def shrinkage(draw: Draw) -> Problem:
    mu, n, spread = draw.whole(1, 6), draw.integer(2, 12), draw.whole(1, 24) / 2
    noise, c = n * spread, mu**2 / (mu**2 + spread)
    require(noise.denominator == 1 and c.denominator <= 25 and 0.2 <= c <= 0.95)
    excess = c * spread
    return problem(
        rf"""A target $y$ has mean $\mu={mu}$ and variance $\sigma^2={noise}$. From $n={n}$
        independent draws, a learner predicts $c\,\bar y$, a multiple of their mean.

        Its expected excess risk under squared error is ${E}[(c\,\bar y-\mu)^2]$.""",
        [
            number(
                "The $c$ that minimizes it",
                c,
                (mu**2 / (mu**2 + noise), "The sample mean has the variance σ²/n."),
                (1 - c, "That is the share by which the mean is shrunk."),
                (1, "That is unbiased, but a little bias saves more in variance."),
                points=2,
            ),
            number(
                "That minimum",
                excess,
                (c**2 * spread, "Add the squared bias."),
                (spread, "That is the excess risk of the plain mean."),
                (excess + noise, "That is the whole risk. The excess omits the noise."),
            ),
        ],
        rf"""The sample mean has the variance $v=\sigma^2/n={tex(spread)}$.

        Squared bias plus variance is $(1-c)^2\mu^2+c^2v$, a parabola in $c$. Its derivative
        is 0 at
        $$c = \frac{{\mu^2}}{{\mu^2+v}} = {frac(mu**2, add([mu**2, spread]))} = {tex(c)}$$
        There $(1-c)\mu^2=cv$, so the sum is
        $$cv = {weighted([c], [spread])} = {tex(excess)}$$""",
        mu=mu,
        noise=noise,
        n=n,
    )
