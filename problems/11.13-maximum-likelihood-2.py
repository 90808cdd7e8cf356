"""Problem families for 11.13 Maximum likelihood and ERM II."""

from fractions import Fraction
from math import sqrt

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
    family,
    frac,
    listing,
    mean,
    number,
    problem,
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


@family("Choosing a law and a link", "11.13", "noise-poisson", minutes=7)
def count_model(draw: Draw) -> Problem:
    waits, sizes, means = draw.verdict(2), draw.distinct(2, 3, 5), draw.distinct(2, 3, 12)
    unit = Fraction(1, 2) if waits else Fraction(1)
    groups = [
        [m + unit * d for d in draw.deviations(int(n), 3)]
        for m, n in zip(means, sizes, strict=True)
    ]
    require(not waits or any(v.denominator > 1 for v in groups[0]))
    key = means[1] / means[0]
    what = ["the number of calls in an hour", "the minutes between two calls"]
    law = ["Counts call for the Poisson law", "Positive times call for the exponential law"]
    loss = ["e^f-yf", "f+ye^{-f}"][waits]
    return problem(
        rf"""A hotline records $y$, {what[waits]}, on weekdays ($x=0$) and on weekends
        ($x=1$).

        Weekdays: {listing(groups[0])}. Weekends: {listing(groups[1])}.

        A link turns the mean of $y$ into $f=\theta_0+\theta_1x$. Choose a law that suits
        such data and a link that gives a valid mean for every $\theta$. Then fit $\theta$
        by maximum likelihood.""",
        [
            choice(
                "The model",
                waits,
                ("Poisson law, log link", "This suits counts: 0, 1, 2 and so on."),
                ("Exponential law, log link", "This suits positive, continuous values."),
                ("Poisson law, identity link", "This link allows a negative mean."),
                ("Bernoulli law, logit link", "This suits outcomes that are 0 or 1."),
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
        rf"""{law[waits]}, and the log link keeps the mean $e^f$ positive. Up to a term
        without $f$, the negative log-likelihood is ${loss}$. Summed over a group, its
        derivative is 0 where $e^f$ is the group's mean:
        $$e^{{\theta_0}} = {frac(add(groups[0]), sizes[0])} = {means[0]}$$
        $$e^{{\theta_0+\theta_1}} = {frac(add(groups[1]), sizes[1])} = {means[1]}$$
        $$e^{{\theta_1}} = {frac(means[1], means[0])} = {tex(key)}$$""",
        waits=bool(waits),
        groups=groups,
    )
