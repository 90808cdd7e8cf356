"""Problem families for 11.03 L2 loss."""

from fractions import Fraction

from riskmin_course.problems import (
    VAR,
    Draw,
    E,
    Problem,
    add,
    family,
    find_the_error,
    frac,
    listing,
    mean,
    number,
    problem,
    proof,
    require,
    square,
    squares,
    tex,
    total,
)


@family("The best L2 constant", "11.03", "l2-sample-mean", minutes=4)
def l2_constant(draw: Draw) -> Problem:
    n, center, gap = draw.integer(4, 6), draw.whole(12, 40), draw.nonzero(4)
    r = draw.deviations(n, 7)
    y, risk = [center + d for d in r], mean([d**2 for d in r])
    return problem(
        rf"""On {n} days, a commute took {listing(y)} minutes.

        The empirical risk $\hat R(c)$ of a constant forecast $c$ is the mean of
        $(y_i-c)^2$.""",
        [
            number(
                r"The minimizer $\hat c$",
                center,
                (
                    (sorted(y)[n // 2] + sorted(y)[(n - 1) // 2]) / 2,
                    "That is the median, which minimizes absolute error.",
                ),
            ),
            number(
                r"The minimum $\hat R(\hat c)$",
                risk,
                (risk * n / (n - 1), "A risk is a mean: divide by n, not by n − 1."),
                (risk * n, "That is the sum. A risk is a mean."),
            ),
            number(
                rf"$\hat R({center + gap})$",
                risk + gap**2,
                (gap**2, "That is only the excess over the minimum."),
                (risk + gap, "The distance from the mean enters squared."),
            ),
        ],
        rf"""The mean minimizes squared error:
        $$\hat c = {frac(total(y), n)} = {center}$$
        The residuals are {listing(r)}:
        $$\hat R(\hat c) = {frac(add(d**2 for d in r), n)} = {tex(risk)}$$
        Any other constant adds its squared distance from the mean:
        $$\hat R({center + gap}) = {tex(risk)} + {square(gap)} = {tex(risk + gap**2)}$$""",
        y=y,
        c=center + gap,
    )


@family("A transformed squared error", "11.03", "l2-transformed", minutes=9)
def transformed_loss(draw: Draw) -> Problem:
    root, n, m = draw.pick([True, False]), draw.integer(3, 5), draw.distinct(4, 1, 8)
    m = sorted(m[:2]) + sorted(m[2:])
    seen = [draw.pick(m) for _ in range(n)]
    local, fitted = mean(m[2:]), mean(seen)
    require(local.denominator == fitted.denominator == 1)
    name, inverse = (r"\sqrt{y}", "{}^2") if root else (r"\log_2 y", "2^{}")
    y, sample, (best, constant) = (
        [u**2 if root else Fraction(2 ** int(u)) for u in us]
        for us in (m, seen, [local, fitted])
    )
    variance = mean([u**2 for u in m]) - mean(m) ** 2
    risk = variance * (n + 1) / n
    undo = "That is on the scale of m(y). Transform it back."
    plain = "Average m(y), not y, and transform back."
    return problem(
        rf"""The loss is $(m(y)-m(f))^2$ with $m(y)={name}$, and $x$ is 0 or 1 with equal
        probability.

        Given $x=0$, $y$ is {y[0]} or {y[1]}; given $x=1$, it is {y[2]} or {y[3]}.

        In both cases the two values are equally likely. A constant $\hat c$ is fitted by
        minimizing the mean loss on a sample.""",
        [
            number(
                "The risk minimizer $f^*(1)$", best, (local, undo), (mean(y[2:]), plain)
            ),
            number(
                rf"$\hat c$ for the sample {listing(sample)}",
                constant,
                (fitted, undo),
                (mean(sample), plain),
            ),
            number(
                rf"The risk of $\hat c$, averaged over all i.i.d. samples of size {n}",
                risk,
                (variance, "That is the best constant's risk. Add the estimation error."),
                (variance / n, "That is the estimation error alone."),
                points=2,
            ),
        ],
        rf"""This is the L2 loss for $u=m(y)$: average $u$, then undo $m$. At $x=1$,
        $${E}[u \mid x] = {frac(add(m[2:]), 2)} = {local}$$
        $$f^*(1) = {inverse.format(local)} = {best}$$
        In the sample,
        $$\bar u = {frac(add(seen), n)} = {fitted}$$
        $$\hat c = {inverse.format(fitted)} = {constant}$$
        Over both $x$, $u$ is equally likely to be {listing(m)}, with mean {tex(mean(m))}:
        $${VAR}(u) = {frac(squares(m), 4)} - {square(mean(m))} = {tex(variance)}$$
        A new $u$ is independent of $\bar u$ and has the same mean, so their variances add:
        $${E}[(u-\bar u)^2] = {tex(variance)} + {frac(variance, n)} = {tex(risk)}$$""",
        root=root,
        y=y,
        sample=sample,
    )


@family(
    "Prove that the mean minimizes squared error",
    "11.03",
    "l2-mean",
    kind="proof",
    minutes=6,
    graded=False,
)
def l2_proof(draw: Draw) -> Problem:
    false = [
        (
            r"""The square of a sum is the sum of the squares, so $(y-c)^2$ equals
            $(y-\mu)^2+(\mu-c)^2$ for every $y$.""",
            "The cross term is missing. It vanishes on average, but not for every $y$.",
        ),
        (
            rf"The cross term has mean 0 because ${E}[y-c]=0$ for every $c$.",
            rf"${E}[y-c]=\mu-c$, which is 0 only at $c=\mu$.",
        ),
        (
            rf"Move the expectation inside the square: ${E}[(y-c)^2]=(\mu-c)^2$.",
            "The mean of a square exceeds the square of the mean, by the variance.",
        ),
        (
            r"At $c=\mu$ the risk is 0, and no risk is lower.",
            rf"At $c=\mu$ the risk is ${VAR}(y)$, which is 0 only if $y$ is constant.",
        ),
        (
            r"""Half of the outcomes lie on each side of $\mu$, so the cross term has mean
            0.""",
            "It is the median that splits the outcomes in half, and not the mean.",
        ),
    ]
    steps = proof(
        r"Subtract and add $\mu$: $y-c=(y-\mu)+(\mu-c)$.",
        r"""Square this sum. The result is $(y-\mu)^2+(\mu-c)^2$ plus the cross term
        $2(\mu-c)(y-\mu)$.""",
        (rf"By the definition of $\mu$, we have ${E}[y-\mu]=0$.", []),
        (r"The cross term therefore has mean 0, because $\mu-c$ is not random.", [1, 2]),
        rf"The two remaining terms give $R(c)={VAR}(y)+(\mu-c)^2$.",
        r"Only the last term contains $c$. It is 0 at $c=\mu$ and positive elsewhere.",
        false=draw.shuffled(false)[:3],
        hint=r"Split the residual at $\mu$, and ask what becomes of the cross term.",
    )
    return problem(
        rf"""Let $y$ have the mean $\mu$ and a finite variance. A constant $c$ has the risk
        $R(c)={E}[(y-c)^2]$.

        **Claim.** The only minimizer of $R$ is $c=\mu$.""",
        [steps],
    )


@family("Find the error: a penalized squared error", "11.03", "l2-mean", kind="error")
def penalty_error(draw: Draw) -> Problem:
    a, k, slip = draw.whole(2, 7), draw.whole(1, 9), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        curve = (a if slip == 0 else a**2) + k
        slope = curve if slip == 1 else 2 * curve
        best = (-2 if slip == 2 else 2) * a / slope
        gain = 2 * a * best - (0 if slip == 3 else curve * best**2)
        return [
            f"m2 - {2 * a}*m1*c + {curve}*c^2",
            f"{slope}*c - {2 * a}*m1",
            f"{best}*m1",
            f"m2 - ({gain})*m1^2",
        ]

    why = [
        f"The square of ${a}c$ is ${a**2}c^2$: the factor is squared too.",
        "The derivative of $c^2$ is $2c$, and the factor 2 was lost.",
        "A term changes its sign when it moves to the other side of $R'(c)=0$.",
        "The term in $c^2$ was left out when $c^*$ was put into the risk.",
    ]
    return problem(
        rf"""The loss of a constant $c$ is $`(y - {a}*c)^2 + {k}*c^2`$. Write $m_1={E}[y]$
        and $m_2={E}[y^2]$. A student finds the risk $R$, its minimizer $c^*$ and its
        minimum, and makes one error.""",
        find_the_error(
            ["R(c)", "R'(c)", "c^*", "R(c^*)"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="c: -3 to 3 | m1: -2 to 2 | m2: 4 to 9",
        ),
        a=a,
        k=k,
        shown=lines(slip),
    )
