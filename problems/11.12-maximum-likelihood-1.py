"""Problem families for 11.12 Maximum likelihood and ERM I."""

from fractions import Fraction
from math import sqrt

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    dot,
    family,
    formula,
    frac,
    listing,
    mean,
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


@family(
    "Noise that grows with the feature", "11.12", "mle-is-erm", kind="derivation", minutes=9
)
def growing_noise(draw: Draw) -> Problem:
    j, k, a = draw.integer(1, 2), draw.integer(1, 3), draw.whole(1, 5)
    x1, x2 = sorted(draw.distinct(2, 1, 5))
    loss = f"(y - theta*x^{j})^2/({2 * a}*x^{k})"
    slope = f"x^{max(j - k, 0)}*(theta*x^{j} - y)/({a}*x^{max(k - j, 0)})"

    def fit(power: int) -> str:
        """The estimate if the variance were proportional to this power of x."""
        first, second = x1 ** (j - power), x2 ** (j - power)
        scale = first.denominator * second.denominator
        first, second = first * scale, second * scale
        return f"({first}*y1 + {second}*y2)/{first * x1**j + second * x2**j}"

    symbols = "theta: -2 to 2 | x: 0.5 to 3 | y: -3 to 3"
    return problem(
        rf"""Given a feature $x>0$, a target $y$ is normal with the mean $`theta*x^{j}`$ and
        the variance $`{a}*x^{k}`$. The parameter $\theta$ is unknown. We have two
        independent observations, with the features $x_1={x1}$ and $x_2={x2}$ and the
        targets $y_1$ and $y_2$.""",
        [
            formula(
                "Derive the negative log-likelihood of one observation $(x,y)$.",
                loss,
                (f"-{loss}", "That is the log-likelihood. The loss is its negative."),
                (
                    f"2*{loss}",
                    """The exponent of the normal density has twice the variance in its
                    denominator.""",
                ),
                (
                    f"(y - theta*x^{j})^2/({2 * a * a}*x^{2 * k})",
                    "The problem gives the variance, so do not square it again.",
                ),
                symbols=symbols,
                left=r"L(\theta)",
                up_to_constant="theta",
                hint=r"""A normal density with mean $m$ and variance $v$ is
                $e^{-(y-m)^2/(2v)}/\sqrt{2\pi v}$.""",
                method="Writes down the density, and takes its negative logarithm.",
                solution=rf"""The factor in front of the density does not depend on
                $\theta$. The negative of its exponent is
                $$L(\theta) = `{loss}`$$""",
            ),
            formula(
                r"Derive its derivative with respect to $\theta$.",
                slope,
                (f"-{slope}", "The inner derivative of the residual is negative."),
                (
                    f"(theta*x^{j} - y)/({a}*x^{k})",
                    f"The chain rule adds the factor $`x^{j}`$.",
                ),
                symbols=symbols,
                left=r"L'(\theta)",
                hint="Treat $x$ and $y$ as constants, and use the chain rule.",
                solution=rf"By the chain rule, $$L'(\theta) = `{slope}`$$",
            ),
            formula(
                "Derive the maximum likelihood estimate from the two observations.",
                fit(k),
                (
                    fit(0),
                    """That is ordinary least squares. The noisier observation must count
                    less.""",
                ),
                symbols="y1: -5 to 5 | y2: -5 to 5",
                left=r"\hat\theta",
                hint="""The losses of independent observations add. Set the sum of the two
                derivatives to 0.""",
                method=[
                    "Adds the two losses.",
                    "Sets the derivative to 0, and says why this is a minimum.",
                ],
                show="the maximum likelihood estimate is",
                solution=rf"""The sum of the two losses is a parabola that opens upward. Its
                derivative is 0 where $`{x1 ** (2 * j - k) + x2 ** (2 * j - k)}*theta`$
                equals $`{x1 ** (j - k)}*y1 + {x2 ** (j - k)}*y2`$. So
                $$\hat\theta = `{fit(k)}`$$""",
            ),
        ],
        """Maximum likelihood is least squares here, with each observation weighted by one
        over its variance.""",
        j=j,
        k=k,
        a=a,
        x1=x1,
        x2=x2,
    )


@family("From a loss to a density", "11.12", "mle-converse", kind="derivation", minutes=10)
def loss_to_density(draw: Draw) -> Problem:
    form, (a, k) = draw.pick(["slopes", "squares", "log"]), draw.distinct(2, 1, 10)
    both = 1 / a + 1 / k
    # The loss, the areas on the right and the left, Z, log Z's term in b, and the best b.
    loss, right, left, area, varying, best = {
        "slopes": (
            rf"$`{a}*r`$ for $r\ge0$, and $`{-k}*r`$ for $r<0$",
            f"1/({a}*b)",
            f"1/({k}*b)",
            f"{both.numerator}/({both.denominator}*b)",
            "log(b)",
            "1/M",
        ),
        "squares": (
            rf"$`{a * a}*r^2`$ for $r\ge0$, and $`{k * k}*r^2`$ for $r<0$",
            f"{1 / (2 * a)}*sqrt(pi/b)",
            f"{1 / (2 * k)}*sqrt(pi/b)",
            f"{both / 2}*sqrt(pi/b)",
            "log(b)/2",
            "1/(2*M)",
        ),
        "log": (
            f"$`{a}*log(1 + abs(r)/{k})`$",
            f"{k}/({a}*b - 1)",
            f"{k}/({a}*b - 1)",
            f"{2 * k}/({a}*b - 1)",
            f"log({a}*b - 1)",
            f"1/M + {1 / a}",
        ),
    }[form]
    help_ = {
        "slopes": "The integral of $e^{-cr}$ from 0 to infinity is $1/c$.",
        "squares": r"""The integral of $e^{-cr^2}$ from 0 to infinity is
        $\frac12\sqrt{\pi/c}$.""",
        "log": f"The integrand is a power of $`1 + abs(r)/{k}`$. Substitute $u$ for it.",
    }[form]
    # On paper there are no hints, and this integral cannot be found by elementary means.
    given = help_ if form == "squares" else ""
    low = 1 / a if form == "log" else Fraction(0)
    rates = f"b: {low + Fraction(1, 10)} to 4"
    return problem(
        rf"""A residual $r$ has the loss $L(r)$, which is {loss}. For a rate $b>{tex(low)}$,
        we turn this loss into the noise density $e^{{-bL(r)}}/Z$. {given}""",
        [
            formula(
                "Derive the normalizing constant $Z$.",
                area,
                (right, "That is the area for $r>0$ alone. Add the other side."),
                (f"1/({area})", "That is $1/Z$. The constant $Z$ is the area itself."),
                symbols=rates,
                left="Z",
                hint=f"Integrate $e^{{-bL(r)}}$ over each side of 0. {help_}",
                method=["Requires the density to integrate to 1.", "Integrates each side."],
                show="the normalizing constant is",
                solution=f"""The density must integrate to 1, so $Z$ is the area under
                $e^{{-bL}}$. That area is $`{right}`$ on the right of 0 and $`{left}`$ on
                the left:
                $$Z = `{right} + {left} = {area}`$$""",
            ),
            formula(
                """Some residuals have the mean loss $M>0$. Derive their mean negative
                log-likelihood.""",
                f"b*M - {varying}",
                ("b*M", r"The term $\log Z$ depends on $b$, so it may not be dropped."),
                (
                    f"b*M + {varying}",
                    r"""The density is divided by $Z$, so its negative logarithm has
                    $+\log Z$.""",
                ),
                symbols=f"{rates} | M: 0.2 to 4",
                left=r"\hat R(b)",
                up_to_constant="b",
                hint="Take the negative logarithm of the density, and average.",
                solution=rf"""Each residual contributes $bL(r)+\log Z$. Without the terms
                that are free of $b$, the mean is
                $$\hat R(b) = `b*M - {varying}`$$""",
            ),
            formula(
                "Derive the maximum likelihood estimate of the rate, in terms of $M$.",
                best,
                ("M", "Larger losses mean wider noise, and so a smaller rate."),
                symbols="M: 0.2 to 4",
                left=r"\hat b",
                hint="Set the derivative with respect to $b$ to 0.",
                method="Sets the derivative to 0, and says why this is a minimum.",
                solution=rf"""The function is strictly convex in $b$, and its derivative is
                0 at
                $$\hat b = `{best}`$$""",
            ),
        ],
        form=form,
        a=a,
        k=k,
    )


@family(
    "Prove that maximum likelihood minimizes an empirical risk",
    "11.12",
    "mle-is-erm",
    kind="proof",
    minutes=6,
    graded=False,
)
def likelihood_proof(draw: Draw) -> Problem:
    false = [
        (
            r"By independence, the likelihood is the sum $\sum_i p(y_i\mid f_i)$.",
            "The densities of independent observations multiply.",
        ),
        (
            "Taking the logarithm changes neither the maximizer nor the maximum value.",
            "It keeps the maximizer, but changes the value.",
        ),
        (
            r"Because $p$ integrates to 1, the term $\sum_i a(y_i)$ is 0.",
            r"This term is rarely 0. It can be ignored because it is free of $\theta$.",
        ),
        (
            "A density is at most 1, so the log-likelihood is at most 0.",
            "A density can exceed 1. Only its integral is 1.",
        ),
        (
            r"So the log-likelihood is the product $\prod_i\log p(y_i\mid f_i)$.",
            "The logarithm of a product is the sum of the logarithms.",
        ),
    ]
    steps = proof(
        r"By independence, the likelihood is the product $\prod_i p(y_i\mid f_i)$.",
        r"So the log-likelihood is the sum $\sum_i\log p(y_i\mid f_i)$.",
        r"By the assumption, this sum is $\sum_i a(y_i)-bn\,\hat R(\theta)$.",
        r"""The first term is free of $\theta$ and $bn>0$, so the log-likelihood is largest
        exactly where $\hat R$ is least.""",
        (
            """The logarithm is strictly increasing, so the likelihood and the
            log-likelihood have the same maximizers.""",
            [],
        ),
        (r"Hence the likelihood is largest exactly where $\hat R$ is least.", [3, 4]),
        false=draw.shuffled(false)[:3],
        hint=r"Turn the product into a sum, and see which parts of it depend on $\theta$.",
    )
    return problem(
        r"""Given their predictions $f_i=f_\theta(x_i)$, the $n$ targets are independent,
        with $\log p(y\mid f)=a(y)-b\,L(y,f)$. Here $b>0$, and neither $a$ nor $b$ depends
        on $\theta$. Let $\hat R(\theta)$ be the mean of the losses $L(y_i,f_i)$.

        **Claim.** The maximizers of the likelihood are exactly the minimizers of
        $\hat R$.""",
        [steps],
    )
