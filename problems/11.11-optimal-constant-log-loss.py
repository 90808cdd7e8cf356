"""Problem families for 11.11 Optimal constant for log loss."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    dot,
    family,
    find_the_error,
    formula,
    frac,
    listing,
    mean,
    number,
    problem,
    proof,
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
    counts, truth = (
        [n * share for share in shares],
        [k / 20 for k in draw.split(20, len(bits))],
    )
    fitted, risk = dot(shares, bits), dot(truth, bits)
    return problem(
        rf"""A sample of labels has these counts. The last row is the true distribution.
        {table(["Class", *names], ["Count", *counts], ["Probability", *truth])}
        A constant forecast $\hat\theta$ of the class probabilities is fitted by minimizing
        the sample's mean log loss $-\log\theta_y$.""",
        [
            number(
                r"$\hat\theta_A+\hat\theta_B$",
                total(shares[:2]),
                (total(truth[:2]), "The fit sees only the sample."),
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
                (
                    fitted,
                    "That is the training loss. New labels follow the true distribution.",
                ),
                (mean(bits), "Weight each class by its true probability."),
            ),
        ],
        rf"""The best constant is the vector of class shares:
        $$\hat\theta_A+\hat\theta_B = {frac(add(counts[:2]), n)}
        = {tex(total(shares[:2]))}$$
        A share of $2^{{-j}}$ has the loss $j\log2$, and here $j$ is {listing(bits)}. Weight
        these by the shares for the sample,
        $$k = {weighted(map(ratio, shares), bits)} = {tex(fitted)}$$
        and by the true distribution for a new label:
        $$k = {weighted(truth, bits)} = {tex(risk)}$$""",
        decimals=3,
        counts=counts,
        truth=truth,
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


@family(
    "A constant forecast by Lagrange's method",
    "11.11",
    "logconst-lagrange",
    kind="derivation",
    minutes=10,
)
def lagrange_constant(draw: Draw) -> Problem:
    form, w = draw.pick(["weights", "pseudo-counts", "inverse"]), draw.distinct(3, 1, 6)
    n, numbers = ["n1", "n2", "n3"], f"{w[0]}, {w[1]} and {w[2]}"
    if form == "pseudo-counts":
        story = rf"""Each case of class $k$ has the loss $-\log\theta_k$. We add {numbers}
        imagined cases to the three classes, in this order."""
        counts = [f"({count} + {k})" for count, k in zip(n, w, strict=True)]
        whole = f"n1 + n2 + n3 + {total(w)}"
    else:
        loss = r"-w_k\log\theta_k" if form == "weights" else r"w_k/\theta_k"
        story = f"""A case of class $k$ has the loss ${loss}$, with the weights $w_1$, $w_2$
        and $w_3$ equal to {numbers}."""
        counts = [f"{k}*{count}" for count, k in zip(n, w, strict=True)]
        whole = " + ".join(f"sqrt({c})" if form == "inverse" else c for c in counts)
    if form == "inverse":
        falls, given, wrong = (
            f"{counts[0]}/theta1^2",
            f"sqrt({counts[0]}/mu)",
            f"{counts[0]}/mu",
        )
        price, best = f"({whole})^2", f"sqrt({counts[0]})/({whole})"
    else:
        falls, given, wrong = f"{counts[0]}/theta1", f"{counts[0]}/mu", f"mu/({counts[0]})"
        price, best = whole, f"{counts[0]}/({whole})"
    sizes = "n1: 1 to 20 | n2: 1 to 20 | n3: 1 to 20"
    return problem(
        rf"""Three classes have $n_1$, $n_2$ and $n_3$ cases. A constant forecast gives them
        the probabilities $\theta_1$, $\theta_2$ and $\theta_3$. {story}

        Let $S$ be the sum of all losses, and
        $\Lambda=S+\mu\,(\theta_1+\theta_2+\theta_3-1)$ its Lagrangian.""",
        [
            formula(
                r"Derive the partial derivative of $\Lambda$ with respect to $\theta_1$.",
                f"mu - {falls}",
                (
                    f"mu + {falls}",
                    r"The loss falls as $\theta_1$ rises, so its derivative is negative.",
                ),
                (f"-{falls}", r"The constraint's term holds $\theta_1$ too."),
                symbols="n1: 1 to 20 | theta1: 0 to 1 | mu: 1 to 50",
                left=r"\partial\Lambda/\partial\theta_1",
                hint=r"""Only the cases of class 1 and the constraint's term depend on
                $\theta_1$.""",
                solution=rf"""The constraint's term gives $\mu$, and the losses of class 1
                give the rest:
                $$\partial\Lambda/\partial\theta_1 = `mu - {falls}`$$""",
            ),
            formula(
                r"Set it to 0, and derive $\theta_1$ in terms of $\mu$.",
                given,
                (wrong, r"Put this back into the derivative: it does not give 0."),
                symbols="n1: 1 to 20 | mu: 1 to 50",
                left=r"\theta_1",
                hint=r"""Move the fraction to the other side, and solve for the positive
                $\theta_1$.""",
                solution=rf"""The derivative is 0 at
                $$\theta_1 = `{given}`$$
                The other two classes give the same, each with its own numbers.""",
            ),
            formula(
                r"Derive the multiplier $\mu$, in terms of the counts.",
                price,
                (
                    "1",
                    """The multiplier is 1 for the plain mean log loss, but $S$ is another
                    function.""",
                ),
                (
                    "n1 + n2 + n3",
                    "That is the multiplier for the sum of the plain log losses.",
                ),
                symbols=sizes,
                left=r"\mu",
                hint="The three probabilities must add up to 1.",
                method="Uses the constraint.",
                solution=rf"""Add the three probabilities, set their sum to 1, and solve:
                $$\mu = `{price}`$$""",
            ),
            formula(
                "Derive the best probability for class 1, in terms of the counts.",
                best,
                (
                    "n1/(n1 + n2 + n3)",
                    "That is the class's share, which minimizes the plain log loss.",
                ),
                symbols=sizes,
                left=r"\hat\theta_1",
                hint=r"Put the multiplier into your formula for $\theta_1$.",
                method="""Notes that $S$ is strictly convex, so that the stationary point is
                the minimum.""",
                show="the best probability for class 1 is",
                solution=rf"""Put $\mu$ back in. Because $S$ is strictly convex, this
                stationary point is the minimizer:
                $$\hat\theta_1 = `{best}`$$""",
            ),
        ],
        form=form,
        w1=w[0],
        w2=w[1],
        w3=w[2],
    )


@family("Find the error: two tied classes", "11.11", "logconst-substitution", kind="error")
def tied_classes_error(draw: Draw) -> Problem:
    n1, n2, n3 = draw.wholes(3, 2, 9)
    a, slip = draw.whole(2, 9), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        rest, tied = (a if slip == 0 else a + 1), n1 + n2
        top = n3 if slip == 1 else n3 * rest
        best = tied / (top if slip == 2 else top + tied * rest)
        return [
            f"1 - {rest}*t",
            f"{top}/(1 - {rest}*t) - {tied}/t",
            f"{best}",
            f"{best / a if slip == 3 else best * a}",
        ]

    why = [
        rf"The first two classes together have the probability ${a + 1}t$.",
        rf"""The inner derivative of $\theta_3$ is ${-a - 1}$, and the factor {a + 1} was
        lost.""",
        f"""Multiplying out ${n1 + n2}(1-{a + 1}t)$ gives another term in $t$, which was
        lost.""",
        rf"Since $\theta_2={a}t$, multiply by {a} instead of dividing.",
    ]
    return problem(
        rf"""Three classes have {n1}, {n2} and {n3} cases. A constant forecast gives them
        the probabilities $\theta_1=t$, $\theta_2={a}t$ and $\theta_3$. Let $S(t)$ be the
        sum of the log losses. A student finds its minimizer $\hat t$, and makes one
        error.""",
        find_the_error(
            [r"\theta_3", "S'(t)", r"\hat t", r"\hat\theta_2"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols=f"t: 0 to {1 / (a + 1)}",
        ),
        n1=n1,
        n2=n2,
        n3=n3,
        a=a,
        shown=lines(slip),
    )


@family(
    "Prove that the class frequencies minimize the log loss",
    "11.11",
    "logconst-kl",
    kind="proof",
    minutes=6,
    graded=False,
)
def frequencies_proof(draw: Draw) -> Problem:
    false = [
        (
            r"The logarithm lies above its tangent at 1: $\log t\ge t-1$.",
            "The logarithm is concave, so it lies below its tangents.",
        ),
        (
            r"No term $p_k\log(\theta_k/p_k)$ is positive.",
            r"A term is positive if $\theta_k>p_k$. Only the sum is at most 0.",
        ),
        (
            r"By the rules for logarithms, $D=\sum_k p_k\log(\theta_k-p_k)$.",
            "A difference of logarithms is the logarithm of the ratio.",
        ),
        (
            r"At the best forecast, each partial derivative $-p_k/\theta_k$ is 0.",
            r"""These derivatives are never 0. The constraint that the $\theta_k$ add up to
            1 is what stops them from growing.""",
        ),
        (
            r"Since $p$ matches the data, $\hat R(p)=0$.",
            """That risk is the entropy of the frequencies, which is positive for two or
            more classes.""",
        ),
    ]
    steps = proof(
        r"By the rules for logarithms, $D=\sum_k p_k\log(\theta_k/p_k)$.",
        (
            r"""The logarithm lies below its tangent at 1: $\log t\le t-1$, with equality
            only at $t=1$.""",
            [],
        ),
        (r"Bounding each logarithm gives $D\le\sum_k p_k(\theta_k/p_k-1)$.", [0, 1]),
        r"The right side is $\sum_k\theta_k-\sum_k p_k$.",
        r"Both sums are 1, so $D\le0$. Equality needs $\theta_k/p_k=1$ for every class.",
        false=draw.shuffled(false)[:3],
        hint="""Write $D$ with one logarithm for each class, and bound that logarithm by its
        tangent at 1.""",
    )
    return problem(
        r"""The classes have the relative frequencies $p_k>0$. A forecast with the
        probabilities $\theta_k>0$ has the risk
        $\hat R(\theta)=-\sum_k p_k\log\theta_k$. Let
        $D=\hat R(p)-\hat R(\theta)$.

        **Claim.** $D\le0$, with equality only for $\theta=p$.""",
        [steps],
    )
