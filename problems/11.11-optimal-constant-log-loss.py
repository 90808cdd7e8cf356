"""Problem families for 11.11 Optimal constant for log loss."""

from fractions import Fraction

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
    table,
    tex,
    total,
    weighted,
)


@family("The best log-loss constant", "11.11", "logconst-kl", minutes=7)
def log_constant(draw: Draw) -> Problem:
    shapes = [[1, 2, 2], [1, 2, 3, 3], [2, 2, 2, 3, 3], [1, 3, 3, 3, 3], [1, 2, 3, 4, 4]]
    bits = draw.shuffled(draw.pick(shapes))
    n, names = 2 ** max(bits) * draw.integer(2, 6), "ABCDE"[: len(bits)]
    shares = [Fraction(1, 2**j) for j in bits]
    counts, law = (
        [n * share for share in shares],
        [k / 20 for k in draw.split(20, len(bits))],
    )
    fitted, risk = dot(shares, bits), dot(law, bits)
    return problem(
        rf"""A sample of labels has these counts. The last row is the true law.
        {table(["Class", *names], ["Count", *counts], ["Probability", *law])}
        A constant forecast $\hat\theta$ of the class probabilities is fitted by minimizing
        the sample's mean log loss $-\log\theta_y$.""",
        [
            number(
                r"$\hat\theta_A+\hat\theta_B$",
                total(shares[:2]),
                (total(law[:2]), "The fit sees only the sample."),
            ),
            number(
                r"The $k$ for which its mean loss on the sample is $k\log2$",
                fitted,
                (n * fitted, "That is the sum. A risk is a mean."),
                (mean(bits), "Weight each class by its share of the sample."),
            ),
            number(
                r"The $k$ for which its expected loss on a new label is $k\log2$",
                risk,
                (fitted, "That is the training loss. New labels follow the true law."),
                (mean(bits), "Weight each class by its true probability."),
            ),
        ],
        rf"""The best constant is the vector of class shares:
        $$\hat\theta_A+\hat\theta_B = {frac(add(counts[:2]), n)}
        = {tex(total(shares[:2]))}$$
        A share of $2^{{-j}}$ has the loss $j\log2$, and here $j$ is {listing(bits)}. Weight
        these by the shares for the sample,
        $$k = {weighted(map(ratio, shares), bits)} = {tex(fitted)}$$
        and by the true law for a new label:
        $$k = {weighted(law, bits)} = {tex(risk)}$$""",
        decimals=3,
        counts=counts,
        law=law,
    )


@family("Smoothing an empty class", "11.11", "logconst-smoothing", minutes=5)
def additive_smoothing(draw: Draw) -> Problem:
    g, weight, whole = (
        draw.integer(3, 5),
        draw.among("0.5 1 2 3"),
        draw.pick([20, 25, 40, 50]),
    )
    n = whole - g * weight
    require(n.denominator == 1 and n >= 10)
    counts, names = [*draw.split(int(n), g - 1), Fraction(0)], "ABCDE"[:g]
    top, every = counts[0] + weight, "Every class gets λ, so the total grows by λ for each."
    return problem(
        rf"""A sample of $n={n}$ labels has these counts:
        {table(["Class", *names], ["Count", *counts])}
        Class probabilities $\theta_k$ are fitted by minimizing the mean log loss
        $-\log\theta_y$ plus the penalty $-\frac\lambda n\sum_k\log\theta_k$, with
        $\lambda={tex(weight)}$.""",
        [
            number(
                r"$\hat\theta_A$",
                top / whole,
                (top / (n + weight), every),
                (counts[0] / whole, "The classes that were seen get λ too."),
                (counts[0] / n, "That is the share without the penalty."),
            ),
            number(
                rf"$\hat\theta_{names[-1]}$",
                weight / whole,
                (weight / (n + weight), every),
                (0, "The penalty is infinite at 0."),
            ),
        ],
        rf"""The objective is $-\frac1n\sum_k(n_k+\lambda)\log\theta_k$: a multiple of the
        log loss with $\lambda$ added to each count $n_k$. So the shares of these counts are
        best. Their total is
        $${n} + {weighted([g], [weight])} = {whole}$$
        $$\hat\theta_A = {frac(add([counts[0], weight]), whole)} = {tex(top / whole)}$$
        $$\hat\theta_{names[-1]} = {frac(weight, whole)} = {tex(weight / whole)}$$""",
        decimals=3,
        counts=counts,
        weight=weight,
    )


@family("The Hessian on the simplex", "11.11", "logconst-substitution", minutes=6)
def reduced_hessian(draw: Draw) -> Problem:
    n = draw.pick([10, 12, 15, 18, 20, 24, 30, 36, 40])
    counts = draw.split(n, 3)
    first, second, third = (n / count for count in counts)
    require(max(first.denominator, second.denominator, third.denominator) <= 5)
    coupled = "θ₃ depends on both free coordinates, which adds a term to every entry."
    return problem(
        rf"""Classes 1, 2 and 3 have the counts {listing(counts)}.

        The mean log loss of constant class probabilities is $-\sum_kp_k\log\theta_k$, where
        $p_k$ is the share of class $k$. Substitute $\theta_3=1-\theta_1-\theta_2$, and find
        the Hessian $H$ in $(\theta_1,\theta_2)$ at the minimizer.""",
        [
            number(
                "$H_{11}$",
                first + third,
                (first, coupled),
                (first - third, "The chain rule's factor −1 appears twice."),
            ),
            number(
                "$H_{12}$",
                third,
                (0, coupled),
                (-third, "The chain rule's factor −1 appears twice."),
            ),
            number("$H_{22}$", second + third, (second, coupled)),
        ],
        rf"""The derivative in $\theta_j$ is $-p_j/\theta_j+p_3/\theta_3$, which is 0 at
        $\theta=p$. Differentiating again gives $p_3/\theta_3^2$ in every entry, plus
        $p_j/\theta_j^2$ on the diagonal. At $\theta=p$ these are $1/p_3$ and $1/p_j$:
        $$H_{{11}} = {frac(n, counts[0])} + {frac(n, counts[2])} = {tex(first + third)}$$
        $$H_{{12}} = {frac(n, counts[2])} = {tex(third)}$$
        $$H_{{22}} = {frac(n, counts[1])} + {frac(n, counts[2])}
        = {tex(second + third)}$$""",
        counts=counts,
    )
