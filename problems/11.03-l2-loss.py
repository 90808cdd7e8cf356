"""Problem families for 11.03 L2 loss."""

from fractions import Fraction
from math import factorial

from riskmin_course.problems import (
    VAR,
    Draw,
    E,
    Problem,
    add,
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
                rf"The risk of $\hat c$, averaged over all independent samples of size {n}",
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


@family("Squared error with a penalty", "11.03", "l2-mean", kind="derivation", minutes=9)
def penalized_mean(draw: Draw) -> Problem:
    form, k, t = (
        draw.pick(["target", "square", "linear"]),
        draw.whole(1, 10),
        draw.whole(2, 9),
    )
    scale = 1 if form == "target" else t
    penalty, slope, best, least = {
        "target": (
            f"{k}*(c - {t})^2",
            f"{2 * k}*(c - {t})",
            f"(mu + {k * t})/{1 + k}",
            f"{k / (1 + k)}*(mu - {t})^2",
        ),
        "square": (
            f"{k}*c^2",
            f"{2 * k}*c",
            f"{t / (t * t + k)}*mu",
            f"{k / (t * t + k)}*mu^2",
        ),
        "linear": (
            f"{k}*c",
            f"{k}",
            f"mu/{t} - {k / (2 * t * t)}",
            f"{k / t}*mu - {k * k / (4 * t * t)}",
        ),
    }[form]
    miss = f"(mu - {scale}*c)"
    derivative = f"{-2 * scale}*{miss} + {slope}"
    moments = "mu: -3 to 5 | sigma: 0.5 to 3"
    return problem(
        rf"""A target $y$ has the mean $\mu$ and the variance $\sigma^2$. A constant $c$ has
        the loss
        $$L(y,c) = `(y - {scale}*c)^2 + {penalty}`$$""",
        [
            formula(
                rf"Derive the risk $R(c)={E}[L(y,c)]$.",
                f"sigma^2 + {miss}^2 + {penalty}",
                (
                    f"{miss}^2 + {penalty}",
                    "The mean of a square is the square of the mean plus the variance.",
                ),
                (
                    f"sigma^2 + {miss}^2",
                    "The penalty is part of the loss, so it is part of the risk.",
                ),
                symbols=f"c: -3 to 3 | {moments}",
                left="R(c)",
                hint=rf"For any $z$, we have ${E}[z^2]={VAR}(z)+{E}[z]^2$.",
                method="Splits the mean square into the variance and the squared mean.",
                solution=rf"""The residual $`y - {scale}*c`$ has the variance $\sigma^2$ and
                the mean $`{miss}`$. The penalty is not random. So
                $$R(c) = `sigma^2 + {miss}^2 + {penalty}`$$""",
            ),
            formula(
                "Derive its derivative.",
                derivative,
                (
                    f"{2 * scale}*{miss} + {slope}",
                    f"The inner derivative of the residual is ${-scale}$.",
                ),
                (f"{-2 * scale}*{miss}", "Differentiate the penalty too."),
                symbols=f"c: -3 to 3 | {moments}",
                left="R'(c)",
                hint="The variance does not depend on $c$. Use the chain rule on the rest.",
                solution=f"By the chain rule, $$R'(c) = `{derivative}`$$",
            ),
            formula(
                "Derive the best constant $c^*$.",
                best,
                (f"mu/{scale}", "That would be best without the penalty."),
                symbols=moments,
                left="c^*",
                hint="Set the derivative to 0, and collect the terms in $c$.",
                method="Sets the derivative to 0, and says why this is a minimum.",
                show="the best constant is",
                solution=f"""The risk is a parabola that opens upward, so it is least where
                its derivative is 0:
                $$c^* = `{best}`$$""",
            ),
            formula(
                "Derive the least risk.",
                f"sigma^2 + {least}",
                ("sigma^2", "That would be the least risk without the penalty."),
                (least, "No constant removes the variance, so it stays in the risk."),
                symbols=moments,
                left="R(c^*)",
                hint="Put $c^*$ into the risk, penalty included.",
                solution=f"""Put $c^*$ into the risk, and collect the terms:
                $$R(c^*) = `sigma^2 + {least}`$$""",
            ),
        ],
        form=form,
        k=k,
        t=t,
    )


@family("Squared error with a weight", "11.03", "l2-mean", kind="derivation", minutes=10)
def weighted_squares(draw: Draw) -> Problem:
    form, (a, b), k = (
        draw.pick(["uniform", "exponential", "two values"]),
        draw.coprime(1, 9),
        draw.integer(1, 2),
    )
    # The moment of order j is factors[j] times h^j.
    story, rule, factors = {
        "uniform": (
            "uniform on $(0,h)$",
            "h^j/(j+1)",
            [Fraction(1, j + 1) for j in range(4)],
        ),
        "exponential": (
            "exponential with mean $h$",
            r"j!\,h^j",
            [Fraction(factorial(j)) for j in range(4)],
        ),
        "two values": (
            "$h$ or $3h$ with equal probability",
            "(1+3^j)h^j/2",
            [Fraction(1 + 3**j, 2) for j in range(4)],
        ),
    }[form]
    top, bottom = f"({a}*m1 + {b}*m{k + 1})", f"({a} + {b}*m{k})"
    upper = f"({a * factors[1]}*h + {b * factors[k + 1]}*h^{k + 1})"
    special = f"{upper}/({a} + {b * factors[k]}*h^{k})"
    moments = "m1: 0.5 to 2 | m2: 4 to 6 | m3: 20 to 30"
    return problem(
        rf"""Errors matter more when the target $y>0$ is large. So a constant $c$ has the
        loss
        $$L(y,c) = `({a} + {b}*y^{k})*(y - c)^2`$$
        Write $m_j={E}[y^j]$ for the moments of $y$, which are finite. In the last part, $y$
        is {story}.""",
        [
            formula(
                """Derive the derivative of the risk $R(c)$, in terms of $c$ and the
                moments.""",
                f"2*{bottom}*c - 2*{top}",
                (
                    f"2*{bottom}*(c - m1)",
                    """The weight and the residual both depend on $y$, so the mean of their
                    product is not the product of their means.""",
                ),
                (f"2*{top} - 2*{bottom}*c", "The inner derivative of $y-c$ is $-1$."),
                symbols=f"c: -2 to 4 | {moments}",
                left="R'(c)",
                hint="""Differentiate the loss, multiply out, and then take the mean of each
                power of $y$.""",
                method="Multiplies out before taking expectations.",
                solution=rf"""The loss has the derivative $`2*({a} + {b}*y^{k})*(c - y)`$.
                Multiply out, and replace each $y^j$ by $m_j$:
                $$R'(c) = `2*{bottom}*c - 2*{top}`$$""",
            ),
            formula(
                "Derive the best constant $c^*$, in terms of the moments.",
                f"{top}/{bottom}",
                ("m1", "That is the mean, which is best only if the weight is constant."),
                (top, "Divide by the mean weight."),
                symbols=moments,
                left="c^*",
                hint="The derivative is linear in $c$. Find its root.",
                method="Sets the derivative to 0, and says why this is a minimum.",
                show="the best constant is",
                solution=f"""The derivative increases with $c$, so its root is the
                minimizer:
                $$c^* = `{top}/{bottom}`$$""",
            ),
            formula(
                f"Derive $c^*$ in terms of $h$, if $y$ is {story}.",
                special,
                (
                    f"{factors[1]}*h",
                    "That is the mean of $y$. The weight moves the best constant above it.",
                ),
                symbols="h: 0.2 to 4",
                left="c^*",
                hint=f"The moments of this distribution are $m_j={rule}$.",
                method="Finds the moments of the distribution.",
                solution=f"Here $m_j={rule}$, so $$c^* = `{special}`$$",
            ),
        ],
        """The best constant is a weighted mean. It lies above the mean, because large
        targets weigh more.""",
        form=form,
        a=a,
        b=b,
        k=k,
    )
