"""Problem families for 11.16 Bias–variance in depth."""

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    family,
    formula,
    frac,
    number,
    problem,
    proof,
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


@family(
    "The center of a learner's predictions",
    "11.16",
    "bvd-bregman",
    kind="derivation",
    minutes=10,
)
def bregman_center(draw: Draw) -> Problem:
    form, k = draw.pick(["log", "cube", "inverse", "root"]), draw.whole(2, 9)
    p = draw.among("0.1 0.2 0.25 0.4 0.5 0.6 0.75 0.8 0.9")
    a = draw.whole(1, 3)
    # F, its derivative at z, and the loss without its factor a.
    convex, own, loss = {
        "log": (f"{-a}*log(u)", f"{-a}/z", "y/c - log(y/c) - 1"),
        "cube": (f"{a}*u^3", f"{3 * a}*z^2", "y^3 - 3*c^2*y + 2*c^3"),
        "inverse": (f"{a}/u", f"{-a}/z^2", "1/y - 2/c + y/c^2"),
        "root": (f"{-2 * a}*sqrt(u)", f"{-a}/sqrt(z)", "sqrt(c) - 2*sqrt(y) + y/sqrt(c)"),
    }[form]
    big = k * k if form == "root" else k
    # The mean of F' over the predictions s and big·s is F'(s) times this factor.
    factor = (
        p + (1 - p) * {"log": 1 / k, "cube": k**2, "inverse": 1 / k**2, "root": 1 / k}[form]
    )
    average, center = {
        "log": (f"{a * factor}/s", f"{1 / factor}*s"),
        "cube": (f"{-3 * a * factor}*s^2", f"s*sqrt({factor})"),
        "inverse": (f"{a * factor}/s^2", f"s*sqrt({1 / factor})"),
        "root": (f"{a * factor}/sqrt(s)", f"{1 / factor**2}*s"),
    }[form]
    require(factor.denominator <= 25)
    return problem(
        rf"""For $u>0$, the strictly convex function $F(u)=`{convex}`$ defines the Bregman
        loss
        $$B(y,c) = F(y) - F(c) - F'(c)\,(y-c)$$
        Depending on its training set, a learner predicts $\hat f=s$ with probability
        {tex(p)}, and otherwise $\hat f=`{big}*s`$, where $s>0$. The center $f^\circ$ of
        these predictions is the $z$ that minimizes $V(z)={E}[B(z,\hat f)]$.""",
        [
            formula(
                "Derive the loss $B(y,c)$.",
                f"{a}*({loss})",
                (
                    f"{a}*({loss.translate(str.maketrans('yc', 'cy'))})",
                    "That is $B(c,y)$. The tangent is taken at $c$.",
                ),
                (
                    f"({convex.replace('u', 'y')}) - ({convex.replace('u', 'c')})",
                    "The tangent's term is missing.",
                ),
                symbols="y: 0.2 to 4 | c: 0.2 to 4",
                left="B(y,c)",
                hint="Differentiate $F$, and put everything into the definition.",
                solution=f"""The derivative is $F'(c)=`{own.replace("z", "c")}`$. Put it in,
                and collect the terms:
                $$B(y,c) = `{a}*({loss})`$$""",
            ),
            formula(
                "Derive the derivative of $V$, in terms of $z$ and $s$.",
                f"{own} + {average}",
                (
                    f"{own} - ({own.replace('z', f'({p + (1 - p) * big}*s)')})",
                    "The mean of $F'$ is not $F'$ at the mean prediction.",
                ),
                (f"{own} - {average}", "The tangent's term is subtracted."),
                symbols="z: 0.2 to 4 | s: 0.2 to 4",
                left="V'(z)",
                hint="""In the definition of $B$, only two terms depend on its first
                argument. Differentiate them, and then average.""",
                method=[
                    "Differentiates in the first argument.",
                    "Averages $F'$ over the two predictions.",
                ],
                solution=rf"""The derivative of $B(z,\hat f)$ is $F'(z)-F'(\hat f)$. Average
                over the two predictions:
                $$V'(z) = `{own} + {average}`$$""",
            ),
            formula(
                r"Derive the center $f^\circ$.",
                center,
                (
                    f"{p + (1 - p) * big}*s",
                    """That is the mean prediction, which is the center only under the
                    squared error.""",
                ),
                symbols="s: 0.2 to 4",
                left=r"f^\circ",
                hint="Set the derivative to 0, and solve for $z$.",
                method="Sets the derivative to 0, and says why this is a minimum.",
                show="the center is",
                solution=rf"""Since $F$ is strictly convex, $V'$ increases. It is 0 at
                $$f^\circ = `{center}`$$""",
            ),
        ],
        r"""Under this loss, the bias is measured from the truth to this center, and the
        variance is $V(f^\circ)$.""",
        form=form,
        a=a,
        p=p,
        big=big,
    )


@family(
    "Prove how bias and approximation error are related",
    "11.16",
    "bvd-bridge",
    kind="proof",
    minutes=6,
    graded=False,
)
def bridge_proof(draw: Draw) -> Problem:
    false = [
        (
            r"The average fit is the best model in the space: $f^\circ=f_{\mathcal H}$.",
            """A learner that shrinks its fits, for example, misses the best model on
            average.""",
        ),
        (
            r"""An average of models in $\mathcal H$ lies in $\mathcal H$, so the estimation
            bias is nonnegative.""",
            """The average can lie outside the space and beat every model in it. An average
            of stumps is not a stump.""",
        ),
        (
            "The risk of the average fit equals the average risk of the fits.",
            "The average risk is larger, by the variance.",
        ),
        (
            "Since $f^*$ is the conditional mean, $R^*=0$.",
            "The Bayes risk is the mean variance of the noise.",
        ),
        (
            r"By definition, the approximation error is $R(f^\circ)-R^*$.",
            r"""The approximation error belongs to the space, and not to the learner. It is
            $R(f_{\mathcal H})-R^*$.""",
        ),
    ]
    steps = proof(
        rf"""Write $y=f^*(x)+\varepsilon$. Since $f^*$ is the conditional mean,
        ${E}[\varepsilon\mid x]=0$.""",
        r"""By the tower rule, the product $\varepsilon\,(f^*(x)-f^\circ(x))$ therefore has
        mean 0.""",
        r"""Expand the square of $y-f^\circ(x)=\varepsilon+(f^*(x)-f^\circ(x))$. The cross
        term is twice that product, so $R(f^\circ)=R^*+b^2$.""",
        r"""Subtract and add $R(f_{\mathcal H})$: then $b^2$ is
        $R(f^\circ)-R(f_{\mathcal H})$ plus $R(f_{\mathcal H})-R^*$.""",
        """The first of these differences is the estimation bias, and the second is the
        approximation error.""",
        false=draw.shuffled(false)[:3],
        hint="""Show first that the squared bias is an excess risk. Then split that excess
        risk in two.""",
    )
    return problem(
        rf"""Under the squared error, $f^*$ is the risk minimizer, $R^*$ its risk, and
        $f_{{\mathcal H}}$ the best model in the hypothesis space. A learner has the average
        fit $f^\circ$, and the squared bias $b^2={E}[(f^\circ(x)-f^*(x))^2]$.

        **Claim.** $b^2$ is the approximation error plus the estimation bias
        $R(f^\circ)-R(f_{{\mathcal H}})$.""",
        [steps],
    )
