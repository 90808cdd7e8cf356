"""Problem families for 11.12 Maximum likelihood and ERM I."""

from fractions import Fraction
from math import sqrt

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    dot,
    family,
    frac,
    listing,
    mean,
    number,
    problem,
    ratio,
    require,
    square,
    table,
    tex,
    total,
    weighted,
)


@family("Gaussian noise on a log scale", "11.12", "mle-transformed", minutes=7)
def log_gaussian(draw: Draw) -> Problem:
    x = [Fraction(1), *sorted(draw.distinct(3, 2, 6))]
    theta, r = draw.whole(2, 9) / 2, [k / 2 for k in draw.wholes(3, -3, 3)]
    r.insert(0, -dot(x[1:], r))  # Orthogonal to x, so that theta is the fit.
    z = [theta * v + d for v, d in zip(x, r, strict=True)]
    require(abs(r[0]) <= 2 and min(z) > 0)
    variance = mean([d**2 for d in r])
    return problem(
        rf"""A culture has the size $y$ after $x$ days, where $\log y=\theta x+\varepsilon$.
        The noise terms are independent and $\mathcal N(0,\sigma^2)$. Fit $\theta$ and
        $\sigma^2$ by maximum likelihood to four cultures:
        {table(["$x$", *x], ["$y$", *(f"$e^{{{tex(v)}}}$" for v in z)])}""",
        [
            number(
                r"$\hat\theta$",
                theta,
                (total(z) / total(x), "Least squares weights each point by its x."),
                points=2,
            ),
            number(
                r"$\hat\sigma^2$",
                variance,
                (variance * 4 / 3, "Maximum likelihood divides by n, not by n − 1."),
                (sqrt(variance), "That is the standard deviation. Square it."),
            ),
        ],
        rf"""With $z=\log y$, the negative log-likelihood of a point is
        $(z-\theta x)^2/(2\sigma^2)+\log\sigma$ plus terms without parameters. So
        $\hat\theta$ is the least squares slope through the origin:
        $$\sum x_iz_i = {weighted(x, z)} = {tex(dot(x, z))}$$
        $$\hat\theta = \frac{{\sum x_iz_i}}{{\sum x_i^2}} = {frac(dot(x, z), dot(x, x))}
        = {tex(theta)}$$
        The residuals $z-\hat\theta x$ are {listing(r)}, and $\hat\sigma^2$ is their mean
        square:
        $$\hat\sigma^2 = {frac(add(d**2 for d in r), 4)} = {tex(variance)}$$""",
        x=x,
        z=z,
    )


@family("Two readings of unequal precision", "11.12", "mle-is-erm", minutes=4)
def two_readings(draw: Draw) -> Problem:
    unit, first = draw.whole(2, 5), draw.whole(50, 150)
    sigmas = draw.shuffled([unit, unit * draw.integer(2, 3)])
    y = [first, first + 5 * draw.nonzero(2)]
    w = [1 / s**2 for s in sigmas]
    shares = [weight / total(w) for weight in w]
    best, variance = dot(shares, y), 1 / total(w)
    rough = dot(sigmas[::-1], y) / total(sigmas)
    return problem(
        rf"""Two scales show {y[0]} g and {y[1]} g for the same sample. Their errors are
        independent and normal, with mean 0 and standard deviations {sigmas[0]} g and
        {sigmas[1]} g.""",
        [
            number(
                "The maximum likelihood estimate of the mass, in grams",
                best,
                (mean(y), "The more precise scale deserves more weight."),
                (rough, "The weights are 1/σ², not 1/σ."),
                (dot(shares[::-1], y), "The smaller σ gets the larger weight."),
                points=2,
            ),
            number(
                "The variance of this estimator",
                variance,
                (dot(sigmas, sigmas) / 4, "That is the variance of the plain mean."),
                (total(w), "That is the precision. Invert it."),
            ),
        ],
        rf"""The negative log-likelihood is $\sum(y_i-\mu)^2/(2\sigma_i^2)$ plus a constant:
        an L2 loss with weights $1/\sigma_i^2$. So the weighted mean is best. Scaled to add
        up to 1, the weights are
        $$w_1 = {frac(sigmas[1] ** 2, add(s**2 for s in sigmas))} = {tex(shares[0])}$$
        and $w_2=1-w_1$:
        $$\hat\mu = {weighted(shares, y)} = {tex(best)}$$
        The readings are independent, so the variance is $\sum w_i^2\sigma_i^2$:
        $${weighted(map(square, shares), map(square, sigmas))} = {tex(variance)}$$""",
        y=y,
        sigmas=sigmas,
    )


@family(
    "Is the hinge loss a likelihood?",
    "11.12",
    "mle-hinge",
    minutes=5,
    graded=False,
)
def hinge_total(draw: Draw) -> Problem:
    k, f = draw.among("4/3 3/2 5/3 2 5/2 3 4 5 6"), draw.pick([-2, -1, 1, 2])
    far = 1 + abs(f)
    small = k**-far
    chance = (1 if f > 0 else small) / (1 + small)
    both = "Add the terms of both labels."
    return problem(
        rf"""Let $b=\log {ratio(k)}$, a natural logarithm.

        The hinge loss is $L(y,f)=\max(0,1-yf)$ for $y=\pm1$. To read it as a likelihood,
        give each label the weight $e^{{-bL(y,f)}}$, and let $Z(f)$ be the total of the two
        weights.""",
        [
            number("$Z(0)$", 2 / k, (1 / k, both), (2 * k, "The exponent is negative.")),
            number(
                f"$Z({f})$",
                1 + small,
                (small, "A loss of 0 has the weight 1, not 0."),
                (1, both),
            ),
            number(
                f"The probability of $y=+1$ at $f={f}$, after dividing by $Z({f})$",
                chance,
                (1 - chance, "That is the probability of y = −1."),
            ),
        ],
        rf"""A loss of $L$ has the weight $q^L$, where $q=e^{{-b}}={ratio(1 / k)}$. At $f=0$
        both labels have the loss 1:
        $$Z(0) = 2 \cdot {ratio(1 / k)} = {tex(2 / k)}$$
        At $f={f}$ the label ${1 if f > 0 else -1:+}$ has the loss 0, and the other {far}:
        $$Z({f}) = 1 + \left({ratio(1 / k)}\right)^{far} = {tex(1 + small)}$$
        $$P(y=+1) = {frac(1 if f > 0 else small, 1 + small)} = {tex(chance)}$$
        As $Z$ depends on $f$, no constant normalizes the weights. Dividing by $Z(f)$ adds
        $\log Z(f)$ to $bL$, which makes it another loss.""",
        decimals=3,
        k=k,
        f=f,
    )
