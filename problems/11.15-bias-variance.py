"""Problem families for 11.15 Bias–variance decomposition."""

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
                    "The list is the whole law: divide by its length.",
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
