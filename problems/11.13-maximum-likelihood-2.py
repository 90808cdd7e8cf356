"""Problem families for 11.13 Maximum likelihood and ERM II."""

from fractions import Fraction
from math import sqrt

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
    family,
    find_the_error,
    formula,
    frac,
    listing,
    mean,
    number,
    problem,
    proof,
    require,
    tex,
    total,
)


@family("Laplace noise", "11.13", "noise-laplace", minutes=5)
def laplace_fit(draw: Draw) -> Problem:
    n = draw.pick([5, 7])
    y = draw.distinct(n, 20, 45)
    median = sorted(y)[n // 2]
    distances = [abs(v - median) for v in sorted(y)]
    scale = mean(distances)
    return problem(
        rf"""A network's response times, in milliseconds, are {listing(y)}.

        Model them as independent draws from the Laplace density
        $e^{{-|y-\mu|/\sigma}}/(2\sigma)$, and fit both parameters by maximum
        likelihood.""",
        [
            number(r"$\hat\mu$", median, (mean(y), "The mean belongs to Gaussian noise.")),
            number(
                r"$\hat\sigma$",
                scale,
                (
                    sqrt(mean([d**2 for d in distances])),
                    "The root mean square belongs to Gaussian noise.",
                ),
                (mean([abs(v - mean(y)) for v in y]), "Measure from the fitted center."),
                (scale * n / (n - 1), "Maximum likelihood divides by n."),
                points=2,
            ),
        ],
        rf"""The mean negative log-likelihood is $\log(2\sigma)+A/\sigma$, where $A$ is the
        mean of $|y_i-\mu|$. For every $\sigma$, the median minimizes it. The middle of
        {listing(sorted(y))} is $\hat\mu={median}$.

        The derivative in $\sigma$ is $1/\sigma-A/\sigma^2$, which is 0 at $\sigma=A$:
        $$\hat\sigma = {frac(add(distances), n)} = {tex(scale)}$$""",
        y=y,
    )


@family("From a loss to a density", "11.13", "noise-constants", minutes=6)
def tube_density(draw: Draw) -> Problem:
    tube = draw.among("0.5 1 1.5 2 2.5 3")
    above, below = (draw.among("0.2 0.25 0.5 1 2 4 5") for _ in range(2))
    right, left = tube + 1 / above, tube + 1 / below
    z = left + right
    return problem(
        rf"""A continuous loss $L(r)$ is 0 for $|r|\le{tex(tube)}$. From there it rises
        linearly: by {tex(above)} per unit to the right, and by {tex(below)} per unit to the
        left.

        Minimizing it is maximum likelihood for noise with the density $e^{{-L(r)}}/Z$.""",
        [
            number(
                "The constant $Z$",
                z,
                (z - 2 * tube, "Where L is 0, the integrand is 1."),
                (z - tube, "The flat part extends to both sides of 0."),
                (2 * tube + above + below, "A tail of slope a has the area 1/a."),
                points=2,
            ),
            number(
                "The probability that $r<0$",
                left / z,
                (right / z, "The steeper side has less mass."),
                (1 / below / z, "Include the left half of the flat part."),
            ),
        ],
        rf"""$Z$ is the area under $e^{{-L}}$. The flat part has height 1, and a tail of
        slope $a$ has the area $\int_0^\infty e^{{-at}}\,dt=1/a$. From left to right,
        $$Z = {frac(1, below)} + 2 \cdot {tex(tube)} + {frac(1, above)} = {tex(z)}$$
        Left of 0 lie one tail and half of the flat part:
        $$P(r<0) = {frac(add([1 / below, tube]), z)} = {tex(left / z)}$$""",
        tube=tube,
        above=above,
        below=below,
    )


@family("Choosing a distribution and a link", "11.13", "noise-poisson", minutes=7)
def count_model(draw: Draw) -> Problem:
    waits, sizes, means = draw.verdict(2), draw.distinct(2, 3, 5), draw.distinct(2, 3, 12)
    unit = Fraction(1, 2) if waits else Fraction(1)
    groups = [
        [m + unit * d for d in draw.deviations(int(n), 3)]
        for m, n in zip(means, sizes, strict=True)
    ]
    require(not waits or any(v.denominator > 1 for v in groups[0]))
    key = means[1] / means[0]
    what = ["the number of calls in an hour", "the minutes that a call lasts"]
    suits = [
        "The Poisson distribution suits counts",
        "The gamma distribution suits durations",
    ]
    loss = ["e^f-yf", "f+ye^{-f}"][waits]
    return problem(
        rf"""A hotline records $y$, {what[waits]}, on weekdays ($x=0$) and on weekends
        ($x=1$).

        Weekdays: {listing(groups[0])}. Weekends: {listing(groups[1])}.

        A link turns the mean of $y$ into $f=\theta_0+\theta_1x$. Choose a distribution that
        suits such data and a link that gives a valid mean for every $\theta$. Then fit
        $\theta$ by maximum likelihood.""",
        [
            choice(
                "The model",
                waits,
                ("Poisson distribution, log link", "This suits counts: 0, 1, 2 and so on."),
                ("Gamma distribution, log link", "This suits positive, continuous values."),
                (
                    "Poisson distribution, identity link",
                    "This link allows a negative mean.",
                ),
                (
                    "Bernoulli distribution, logit link",
                    "This suits outcomes that are 0 or 1.",
                ),
            ),
            number(
                r"$e^{\hat\theta_0}$",
                means[0],
                (total(groups[0]), "That is the weekdays' total. The model fits the mean."),
            ),
            number(
                r"$e^{\hat\theta_1}$",
                key,
                (key * sizes[1] / sizes[0], "The groups differ in size: compare means."),
                (means[1] - means[0], "Under a log link, effects multiply."),
                (means[1], "That is the weekends' mean, which includes the intercept."),
            ),
        ],
        rf"""{suits[waits]}, and the log link keeps the mean $e^f$ positive. Up to a
        positive factor and a term without $f$, the negative log-likelihood is ${loss}$.
        Summed over a group, its derivative is 0 where $e^f$ is the group's mean:
        $$e^{{\theta_0}} = {frac(add(groups[0]), sizes[0])} = {means[0]}$$
        $$e^{{\theta_0+\theta_1}} = {frac(add(groups[1]), sizes[1])} = {means[1]}$$
        $$e^{{\theta_1}} = {frac(means[1], means[0])} = {tex(key)}$$""",
        waits=bool(waits),
        groups=groups,
    )


@family("From a density to a loss", "11.13", "noise-link", kind="derivation", minutes=10)
def density_to_loss(draw: Draw) -> Problem:
    form, k, a = (
        draw.pick(["Weibull", "Pareto", "gamma", "negative binomial"]),
        draw.whole(2, 9),
        draw.nonzero(4),
    )
    up, down = f"exp({a}*f)", f"exp({-a}*f)"
    # The density, its range, a statistic of y, the loss, the pseudo-residual, the best λ.
    density, where, statistic, loss, pseudo, best = {
        "Weibull": (
            f"`{k}*y^{k - 1}/lambda*exp(-y^{k}/lambda)`",
            "$y>0$ has the density",
            f"y^{k}",
            f"{a}*f + y^{k}*{down}",
            f"{a}*y^{k}*{down} - {a}",
            "m",
        ),
        "Pareto": (
            f"`lambda/y*({k}/y)^lambda`",
            f"$y>{k}$ has the density",
            f"log(y/{k})",
            f"{up}*log(y/{k}) - {a}*f",
            f"{a} - {a}*{up}*log(y/{k})",
            "1/m",
        ),
        "gamma": (
            rf"\frac{{`lambda^{k}*y^{k - 1}`}}{{{k - 1}!}}\,`exp(-lambda*y)`",
            "$y>0$ has the density",
            "y",
            f"y*{up} - {a * k}*f",
            f"{a * k} - {a}*y*{up}",
            f"{k}/m",
        ),
        "negative binomial": (
            rf"\binom{{y+{k - 1}}}{{y}}`lambda^y/(1 + lambda)^(y + {k})`",
            r"$y=0,1,2,\dots$ has the mass function",
            "y",
            f"(y + {k})*log(1 + {up}) - {a}*y*f",
            f"{a}*y - {a}*(y + {k})*{up}/(1 + {up})",
            f"m/{k}",
        ),
    }[form]
    targets = f"{k} to {3 * k}" if form == "Pareto" else "0.3 to 2"
    symbols = f"y: {targets} | f: -0.7 to 0.7"
    return problem(
        rf"""A target {where}
        $$p(y) = {density}$$
        with a parameter $\lambda>0$. A score $f$ sets this parameter to
        $\lambda=`{up}`$.""",
        [
            formula(
                """Derive the negative log-likelihood of one observation, as a loss in $y$
                and $f$.""",
                loss,
                (f"-({loss})", "That is the log-likelihood. The loss is its negative."),
                symbols=symbols,
                left="L(y,f)",
                up_to_constant="f",
                hint=rf"""The logarithm turns the product into a sum, and
                $\log\lambda=`{a}*f`$.""",
                method=["Takes the negative logarithm.", "Puts in the link."],
                solution=rf"""Take the negative logarithm factor by factor, put in
                $\lambda=`{up}`$, and drop the terms without $f$:
                $$L(y,f) = `{loss}`$$""",
            ),
            formula(
                r"Derive the pseudo-residual $\tilde r=-\partial L/\partial f$.",
                pseudo,
                (
                    f"-({pseudo})",
                    "That is the derivative. The pseudo-residual is its negative.",
                ),
                symbols=symbols,
                left=r"\tilde r",
                hint="""Treat $y$ as a constant, use the chain rule, and then change the
                sign.""",
                solution=rf"Differentiate, and change the sign: $$\tilde r = `{pseudo}`$$",
            ),
            formula(
                f"""In a sample, $`{statistic}`$ has the mean $m>0$. Derive the best
                constant score.""",
                f"{1 / a}*log({best})",
                (best, r"That is the best $\lambda$. Turn it into a score."),
                (f"{-1 / a}*log({best})", "Check the sign when you take the logarithm."),
                symbols="m: 0.2 to 6",
                left=r"\hat f",
                hint="""At the best constant, the pseudo-residuals of the sample have the
                mean 0.""",
                method=[
                    "Sets the mean pseudo-residual to 0.",
                    "Notes that the loss is convex in $f$.",
                ],
                show=f"""for a sample in which $`{statistic}`$ has the mean $m>0$, the best
                constant score is""",
                solution=rf"""The loss is convex in $f$, so the best constant is where the
                mean pseudo-residual is 0. The pseudo-residual is linear in $`{statistic}`$,
                so averaging replaces this by $m$. The root has $`{up}`=`{best}`$, that is,
                $$\hat f = `{1 / a}*log({best})`$$""",
            ),
        ],
        f"""This is the {form} distribution. The same three steps turn any density into a
        loss and a baseline.""",
        form=form,
        k=k,
        a=a,
    )


@family(
    "Find the error: a maximum likelihood estimate", "11.13", "noise-link", kind="error"
)
def likelihood_error(draw: Draw) -> Problem:
    a, k, slip = draw.whole(2, 9), draw.whole(2, 9), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        power = Fraction(1) if slip == 0 else k
        signed = -power if slip == 1 else power
        best = f"{a / signed}*m" if slip == 2 else f"{signed}/({a}*m)"
        spread = f"{k * signed**2 / a**4}/m^2" if slip == 2 else f"{k / signed**2}*m^2"
        return [
            f"{a}*m*lambda - {power}*log(lambda)",
            f"{a}*m - {signed}/lambda",
            best,
            "m^2" if slip == 3 else spread,
        ]

    why = [
        rf"The logarithm of $\lambda^{k}$ is ${k}\log\lambda$.",
        r"The derivative of $-\log\lambda$ is $-1/\lambda$, so the minus sign stays.",
        r"The fraction is upside down: that is $1/\hat\lambda$.",
        rf"The factor {k} in $\hat\lambda$ must be squared too.",
    ]
    return problem(
        rf"""A target $y>0$ has the density $C\,`lambda^{k}*y^{k - 1}*exp(-{a}*lambda*y)`$,
        where $C$ does not depend on $\lambda$. Its variance is $v=`{k}/({a}*lambda)^2`$. A
        sample has the mean $m$. Let $R(\lambda)$ be its mean negative log-likelihood,
        without the terms that are free of $\lambda$. A student estimates $\lambda$ and $v$
        in terms of $m$, and makes one error.""",
        find_the_error(
            [r"R(\lambda)", r"R'(\lambda)", r"\hat\lambda", r"\hat v"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="lambda: 0.2 to 4 | m: 0.2 to 4",
        ),
        a=a,
        k=k,
        shown=lines(slip),
    )


@family(
    "Prove that Laplace noise gives the absolute error",
    "11.13",
    "noise-laplace",
    kind="proof",
    minutes=7,
    graded=False,
)
def laplace_proof(draw: Draw) -> Problem:
    false = [
        (
            r"""One observation has the negative log-likelihood
            $\lvert r_i\rvert/\sigma-\log(2\sigma)$.""",
            r"""The density is divided by $2\sigma$, so its negative logarithm has
            $+\log(2\sigma)$.""",
        ),
        (
            r"""The term $\log(2\sigma)$ is a constant, so it can be dropped when we choose
            $\sigma$.""",
            r"""It is constant in $\theta$, but not in $\sigma$. Without it, the best scale
            would be infinite.""",
        ),
        (
            r"Its derivative is $g'(\sigma)=-M^*/\sigma^2+2/\sigma$.",
            r"The derivative of $\log(2\sigma)$ is $1/\sigma$.",
        ),
        (
            r"The scale $\sigma$ is the standard deviation of the noise.",
            r"The standard deviation of this density is $\sqrt2\,\sigma$.",
        ),
        (
            r"At the best $\theta$, the residuals add up to 0.",
            """That holds for least squares with an intercept. The absolute error balances
            the signs of the residuals instead.""",
        ),
    ]
    steps = proof(
        r"""One observation has the negative log-likelihood
        $\lvert r_i\rvert/\sigma+\log(2\sigma)$.""",
        r"""By independence, maximum likelihood minimizes the mean of these terms,
        $M(\theta)/\sigma+\log(2\sigma)$.""",
        r"For every fixed $\sigma>0$, this mean is least where $M(\theta)$ is least.",
        r"With that $\theta$, what remains is $g(\sigma)=M^*/\sigma+\log(2\sigma)$.",
        r"Its derivative is $g'(\sigma)=(\sigma-M^*)/\sigma^2$.",
        r"""This derivative changes from negative to positive at $\sigma=M^*$, so $g$ is
        least there.""",
        false=draw.shuffled(false)[:3],
        hint=r"""Minimize over $\theta$ first, with $\sigma$ held fixed. Then minimize what
        remains over $\sigma$.""",
    )
    return problem(
        r"""The residuals $r_i=y_i-f_\theta(x_i)$ are independent, with the density
        $\frac1{2\sigma}e^{-\lvert r\rvert/\sigma}$. Let $M(\theta)$ be the mean of the
        $\lvert r_i\rvert$, and let its minimum $M^*$ be positive.

        **Claim.** Maximum likelihood picks a $\theta$ that minimizes $M$, and the scale
        $\sigma=M^*$.""",
        [steps],
    )
