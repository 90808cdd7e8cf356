"""Problem families for 11.15 Bias–variance decomposition."""

from riskmin_course.problems import (
    VAR,
    Draw,
    E,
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
    square,
    table,
    tex,
    total,
    weighted,
)


@family("Bias and variance at a point", "11.15", "bv-decomposition", minutes=5)
def bias_variance(draw: Draw) -> Problem:
    n, truth, sigma = draw.integer(4, 5), draw.whole(15, 35), draw.whole(2, 4)
    bias, spread = draw.nonzero(6), draw.deviations(n, 5)
    fits = [truth + bias + d for d in spread]
    variance = mean([d**2 for d in spread])
    error = sigma**2 + variance + bias**2
    return problem(
        rf"""At some $x$, a new $y$ has mean {truth} and standard deviation {sigma}.
        Depending on its training set, a learner predicts one of {listing(fits)} there.

        The entries of this list are equally likely, and independent of the new $y$. The
        loss is $(y-\hat f)^2$.""",
        [
            number(
                "The squared bias",
                bias**2,
                (abs(bias), "That is the size of the bias. Square it."),
                (bias**2 + variance, "Average the predictions first, then square."),
            ),
            number(
                "The variance of the prediction",
                variance,
                (
                    variance * n / (n - 1),
                    "The list holds every possible prediction, so divide by its length.",
                ),
                (variance + bias**2, "Measure from the mean prediction, not the truth."),
            ),
            number(
                "The expected loss",
                error,
                (error - sigma**2, "Add the noise."),
                (error - sigma**2 + sigma, "The noise enters as a variance, σ²."),
            ),
        ],
        rf"""The mean prediction is
        $$f^\circ = {frac(total(fits), n)} = {truth + bias}$$
        $$\text{{bias}}^2 = ({truth + bias} - {truth})^2 = {bias**2}$$
        The variance is the mean squared distance from $f^\circ$:
        $${frac(add(d**2 for d in spread), n)} = {tex(variance)}$$
        The expected loss is noise plus variance plus squared bias:
        $${add([square(sigma), variance, bias**2])} = {tex(error)}$$""",
        truth=truth,
        sigma=sigma,
        fits=fits,
    )


@family("Which degree generalizes best?", "11.15", "bv-smoother", minutes=6)
def best_degree(draw: Draw) -> Problem:
    best, n = draw.verdict(4), draw.pick([10, 20, 30, 40])
    cost, asked = draw.whole(2, 9) / 10, draw.integer(1, 4)
    noise, biases = n * cost, [draw.whole(0, 4) / 10]
    for degree in (3, 2, 1):  # A further degree pays only up to the best.
        more, less = draw.whole(1, 15), -draw.whole(1, int(10 * cost) - 1)
        biases.insert(0, biases[0] + cost + (more if degree <= best else less) / 10)
    variances = [cost * (degree + 1) for degree in (1, 2, 3, 4)]
    errors = [noise + v + b for v, b in zip(variances, biases, strict=True)]
    columns = "A polynomial of degree d has d + 1 coefficients."
    return problem(
        rf"""Polynomials with an intercept are fitted by least squares at {n} fixed,
        distinct inputs. The noise terms are independent, with mean 0 and variance {noise}.
        {table(["Degree", 1, 2, 3, 4], ["Squared bias", *biases])}
        Squared bias, variance and error are averages over these inputs. The error is the
        expected squared error on fresh targets.""",
        [
            number(
                f"The variance of the fit of degree {asked}",
                variances[asked - 1],
                (asked * cost, columns),
                ((asked + 1) * noise, "Average over the inputs: divide by n."),
            ),
            choice(
                "The degree with the least error",
                best,
                *(
                    (
                        str(d),
                        "The best degree has the least sum of variance and squared bias.",
                    )
                    for d in (1, 2, 3, 4)
                ),
            ),
            number(
                "That least error",
                errors[best],
                (errors[best] - cost, columns),
                (errors[best] - noise, "Fresh targets bring their own noise. Add it."),
            ),
        ],
        rf"""Least squares with $p$ coefficients has the variance $\sigma^2p/n$, and $p$ is
        the degree plus 1. For degree {asked},
        $${frac(weighted([noise], [asked + 1]), n)} = {tex(variances[asked - 1])}$$
        The error is noise plus variance plus squared bias:
        {table(["Degree", 1, 2, 3, 4], ["Variance", *variances], ["Error", *errors])}
        Degree {best + 1} is best:
        $${add([noise, variances[best], biases[best]])} = {tex(errors[best])}$$""",
        n=n,
        noise=noise,
        biases=biases,
        asked=asked,
    )


@family(
    "Trade bias for variance", "11.15", "bv-decomposition", kind="derivation", minutes=10
)
def bias_variance_trade(draw: Draw) -> Problem:
    form, n, t = draw.pick(["guess", "pool", "padded"]), draw.whole(2, 12), draw.whole(2, 9)
    # The learner, its bias, its variance, that without dividing by n, and the best w.
    story, bias, variance, single, best = {
        "guess": (
            rf"""A learner mixes $\bar y$ with the guess {t}, and predicts
            $w\bar y+{t}(1-w)$.""",
            f"(1 - w)*({t} - mu)",
            f"w^2*sigma^2/{n}",
            "w^2*sigma^2",
            f"{n}*({t} - mu)^2/({n}*({t} - mu)^2 + sigma^2)",
        ),
        "pool": (
            rf"""Another, independent sample has {t} observations with mean $2\mu$ and
            variance $\sigma^2$, and their average is $\bar z$. A learner predicts
            $w\bar y+(1-w)\bar z$.""",
            "(1 - w)*mu",
            f"w^2*sigma^2/{n} + (1 - w)^2*sigma^2/{t}",
            "(w^2 + (1 - w)^2)*sigma^2",
            f"({n * t}*mu^2 + {n}*sigma^2)/({n * t}*mu^2 + {n + t}*sigma^2)",
        ),
        "padded": (
            rf"""A learner adds $w>0$ imagined observations of the value {t}, and predicts
            $`({n}*ybar + {t}*w)/({n} + w)`$. Assume that $\mu\ne{t}$.""",
            f"w*({t} - mu)/({n} + w)",
            f"{n}*sigma^2/({n} + w)^2",
            f"{n * n}*sigma^2/({n} + w)^2",
            f"sigma^2/({t} - mu)^2",
        ),
    }[form]
    slope = {
        "guess": f"2*w*sigma^2/{n} - 2*(1 - w)*({t} - mu)^2",
        "pool": f"2*w*sigma^2/{n} - 2*(1 - w)*(mu^2 + sigma^2/{t})",
        "padded": f"{2 * n}*(w*({t} - mu)^2 - sigma^2)/({n} + w)^3",
    }[form]
    unbiased = "0" if form == "padded" else "1"
    moments = "mu: -3 to 12 | sigma: 0.5 to 4"
    symbols = f"w: 0 to 2 | {moments}"
    return problem(
        rf"""A target $y$ has the mean $\mu$ and the variance $\sigma^2$. A
        training set has {n} independent observations of it, whose average is $\bar y$.
        {story} The loss is the squared error.""",
        [
            formula(
                r"Derive the bias, which is the mean prediction minus $\mu$.",
                bias,
                (f"-({bias})", r"That is $\mu$ minus the mean prediction."),
                (f"mu + {bias}", r"That is the mean prediction. Subtract $\mu$."),
                symbols=symbols,
                hint="""The prediction is linear in the data, so replace each average by its
                expectation.""",
                solution=rf"""Replace each average by its expectation, and subtract $\mu$.
                The bias is $`{bias}`$.""",
            ),
            formula(
                "Derive the variance of the prediction.",
                variance,
                (
                    single,
                    """An average of $n$ independent observations has $1/n$ of their
                    variance.""",
                ),
                symbols=symbols,
                hint="""A constant factor comes out of a variance as its square, and an
                added constant changes nothing.""",
                method="Uses the variance of an average.",
                solution=rf"""An average of $n$ independent observations has the variance
                $\sigma^2/n$, and a factor enters as its square. The variance is
                $`{variance}`$.""",
            ),
            formula(
                "Derive the expected loss on a new observation of $y$.",
                f"sigma^2 + {variance} + ({bias})^2",
                (f"{variance} + ({bias})^2", "The new observation has noise of its own."),
                (f"sigma^2 + {variance} + {bias}", "The bias enters as its square."),
                symbols=symbols,
                left=r"\mathrm{GE}",
                hint="The decomposition has three terms.",
                solution=rf"""Add the noise, the variance and the squared bias:
                $$\mathrm{{GE}} = `sigma^2 + {variance} + ({bias})^2`$$""",
            ),
            formula(
                "Derive the $w$ with the least expected loss.",
                best,
                (
                    unbiased,
                    """That removes the bias, but accepting a little bias lowers the
                    variance by more.""",
                ),
                symbols=moments,
                left="w^*",
                hint="Set the derivative with respect to $w$ to 0.",
                method=[
                    "Differentiates with respect to $w$.",
                    "Says why the root is a minimum.",
                ],
                show="the expected loss is least at",
                solution=rf"""The derivative with respect to $w$ is
                $$\mathrm{{GE}}' = `{slope}`$$
                It changes from negative to positive at
                $$w^* = `{best}`$$""",
            ),
        ],
        r"""The best $w$ depends on $\mu$ and $\sigma$, which are unknown. In practice it is
        chosen by cross-validation.""",
        form=form,
        n=n,
        t=t,
    )


@family("Find the error: bias and variance", "11.15", "bv-decomposition", kind="error")
def variance_error(draw: Draw) -> Problem:
    a, t, n = draw.among("0.2 0.4 0.5 0.6 0.8"), draw.whole(1, 5), draw.pick([2, 4, 5, 10])
    slip = draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        center = f"{a}*mu + {a * t if slip == 0 else t}"
        bias = f"({a * t if slip == 0 else t} + {a if slip == 1 else a - 1}*mu)^2"
        variance = (a if slip == 2 else a * a) / n
        noise = 0 if slip == 3 else 1
        return [center, bias, f"{variance}*sigma^2", f"{noise + variance}*sigma^2 + {bias}"]

    why = [
        rf"The factor {tex(a)} multiplies only $\bar y$, and not the constant {t}.",
        r"The bias is the mean prediction minus $\mu$, and $\mu$ was not subtracted.",
        "A constant factor comes out of a variance as its square.",
        r"The new observation adds its own noise $\sigma^2$.",
    ]
    return problem(
        rf"""A target has the mean $\mu$ and the variance $\sigma^2$. From the average
        $\bar y$ of {n} independent observations, a learner predicts
        $\hat f=`{a}*ybar + {t}`$. A student finds its squared bias $b^2$, its variance $V$
        and its expected squared error GE on a new observation. She makes one error.""",
        find_the_error(
            [rf"{E}[\hat f]", "b^2", "V", r"\mathrm{GE}"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="mu: -4 to 8 | sigma: 0.5 to 4",
        ),
        a=a,
        t=t,
        n=n,
        shown=lines(slip),
    )


@family(
    "Prove the bias–variance decomposition",
    "11.15",
    "bv-decomposition",
    kind="proof",
    minutes=7,
    graded=False,
)
def decomposition_proof(draw: Draw) -> Problem:
    false = [
        (
            r"On average the prediction is right, so $f^\circ=f^*$.",
            "That holds only for an unbiased learner. The difference is the bias.",
        ),
        (
            rf"By independence, ${E}[(y-\hat f)^2]$ is ${E}[y^2]+{E}[\hat f^2]$.",
            """The cross term is $-2$ times the product of the two means, which need not be
            0.""",
        ),
        (
            r"By independence, the variance of $y-\hat f$ is $\sigma^2-V$.",
            "The variances of independent variables add, in a difference as in a sum.",
        ),
        (
            rf"By definition, $V={E}[(\hat f-f^*)^2]$.",
            r"The variance is measured around the prediction's own mean $f^\circ$.",
        ),
        (
            "The noise has mean 0, so it adds nothing to the expected loss.",
            r"Its square has the mean $\sigma^2$.",
        ),
    ]
    steps = proof(
        f"""For any random $z$ and constant $c$, the mean of $(z-c)^2$ is
        ${VAR}(z)+({E}[z]-c)^2$.""",
        (
            """Given $D$, the prediction is a constant. By independence, $y$ keeps its mean
            and its variance.""",
            [],
        ),
        (
            r"""Given $D$, the identity with $z=y$ shows that the expected loss is
            $\sigma^2+(\hat f-f^*)^2$.""",
            [0, 1],
        ),
        rf"By the tower rule, the overall expected loss is $\sigma^2+{E}[(\hat f-f^*)^2]$.",
        (
            rf"""The identity with $z=\hat f$ and $c=f^*$ shows that ${E}[(\hat f-f^*)^2]$
            is $V+(f^\circ-f^*)^2$.""",
            [0],
        ),
        ("Putting the one result into the other gives the three terms.", [3, 4]),
        false=draw.shuffled(false)[:3],
        hint=r"""Use one identity twice: first with $y$ as the random variable, and then
        with $\hat f$.""",
    )
    return problem(
        rf"""Fix a feature $x$. A new target $y$ has the mean $f^*$ and the variance
        $\sigma^2$, and is independent of the training set $D$. The prediction $\hat f$
        depends on $D$, and has the mean $f^\circ$ and a finite variance $V$.

        **Claim.** The expected loss ${E}[(y-\hat f)^2]$ is
        $\sigma^2+V+(f^\circ-f^*)^2$.""",
        [steps],
    )
