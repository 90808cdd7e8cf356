"""Problem families for 11.04 L1 loss."""

from fractions import Fraction
from itertools import accumulate

from riskmin_course.problems import (
    Draw,
    E,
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
    require,
    square,
    table,
    tex,
    weighted,
)


@family("All the L1 minimizers", "11.04", "l1-medians", minutes=5)
def l1_interval(draw: Draw) -> Problem:
    y, p = sorted(draw.distinct(4, 1, 16)), draw.probabilities(4)
    cdf, half = list(accumulate(p)), Fraction(1, 2)
    require((half in cdf) == draw.verdict(2))
    low = next(v for v, below in zip(y, cdf, strict=True) if below >= half)
    high = next(v for v, below in zip(y, cdf, strict=True) if below > half)
    require([low, high] != y[1:3])  # Or the probabilities could be ignored.
    distances = [abs(v - low) for v in y]
    risk, running = dot(p, distances), table(["$c$", *y], [r"$P(y\le c)$", *cdf])
    slips = [
        (dot(p, y), "That is the mean, which minimizes squared error."),
        (mean(y[1:3]), "The values are not equally likely: add up their probabilities."),
    ]
    return problem(
        rf"""A repair takes $y$ days:
        {table(["$y$", *y], ["Probability", *p])}
        A quote of $c$ days, any real number, has the risk $R(c)={E}|y-c|$. Its minimizers
        form an interval, which may be a single point.""",
        [
            number("The smallest minimizer", low, *slips),
            number("The largest minimizer", high, *slips),
            number(
                "The minimal risk",
                risk,
                (mean(distances), "Weight each distance by its probability."),
            ),
        ],
        rf"""The minimizers are the medians: all $c$ with $P(y<c)\le\frac12\le P(y\le c)$.
        {running}
        The last row first reaches one half at ${low}$, the smallest median, and first
        exceeds it at ${high}$, the largest.
        $$R({low}) = {weighted(p, distances)} = {tex(risk)}$$""",
        y=y,
        p=p,
    )


@family("What an outlier does to the L1 fit", "11.04", "l1-pairing", minutes=4)
def median_outlier(draw: Draw) -> Problem:
    n = draw.pick([5, 7])
    y, shift = draw.distinct(n, 10, 39), draw.whole(3, 20)
    ordered = sorted(y)
    median, top = ordered[n // 2], ordered[-1]
    distances = [abs(v - median) for v in ordered]
    risk = mean(distances)
    return problem(
        rf"""A courier weighs {n} parcels, in kilograms: {listing(y)}. By a typing error,
        the {top} is stored as {top + n * shift}.

        A constant $c$ is fitted by minimizing $\hat R(c)$, the mean of $|y_i-c|$.""",
        [
            number(
                r"The minimum of $\hat R$ on the true weights",
                risk,
                (risk * n, "That is the sum. A risk is a mean."),
            ),
            number(
                "The best constant on the stored weights",
                median,
                (mean(y) + shift, "That is the mean, which follows the outlier."),
                (median + shift, "The mean moves that far. The median ignores distance."),
            ),
            number(
                r"The minimum of $\hat R$ on the stored weights",
                risk + shift,
                (risk, "The minimizer stays, but the outlier's loss grows."),
                (risk + n * shift, "Only one of the n losses grows: divide by n."),
            ),
        ],
        rf"""The best constant is the median, the middle of {listing(ordered)}. With the
        distances from it,
        $$\hat R({median}) = {frac(add(distances), n)} = {tex(risk)}$$
        The error leaves the order as it is, so the median stays ${median}$. One loss grows
        by {n * shift}:
        $$\hat R({median}) = {tex(risk)} + {frac(n * shift, n)} = {tex(risk + shift)}$$""",
        y=y,
        stored=top + n * shift,
    )


@family("One distribution, three losses", "11.04", "l1-minimizer", minutes=14)
def loss_table(draw: Draw) -> Problem:
    # In each of these distributions, the mode is unique and is not the median.
    skewed = draw.pick(["4321", "4312", "4231", "4213"])
    first = [Fraction(int(k), 10) for k in skewed[:: draw.pick([1, -1])]]
    y, rows = sorted(draw.distinct(4, 0, 9)), [first, draw.probabilities(4)]
    require(max(rows[1]) > max(first))
    w = [k / 5 for k in draw.split(5, 2)]
    rows.append([dot(w, pair) for pair in zip(*rows, strict=True)])
    half = Fraction(1, 2)
    require(all(p.count(max(p)) == 1 and half not in accumulate(p) for p in rows))
    medians = [y[sum(below < 0.5 for below in accumulate(p))] for p in rows]
    modes, means = [y[p.index(max(p))] for p in rows], [dot(p, y) for p in rows]
    fits = {"L2": means, "L1": medians, "0-1": modes}
    risks = {
        "L2": [dot(p, [(v - c) ** 2 for v in y]) for p, c in zip(rows, means, strict=True)],
        "L1": [dot(p, [abs(v - c) for v in y]) for p, c in zip(rows, medians, strict=True)],
        "0-1": [1 - max(p) for p in rows],
    }
    parts, steps, second = [], "", dot(rows[0], [v**2 for v in y])
    for loss, fit in fits.items():
        here, there, overall = risks[loss]
        bayes = dot(w, [here, there])
        at_zero = [
            (f[0], f"That is the minimizer of the {other} loss.")
            for other, f in fits.items()
            if other != loss
        ]
        blend = (dot(w, fit[:2]), "Average the rows first, and minimize afterward.")
        parts += [
            number(f"{loss}: $f^*(0)$", fit[0], *at_zero),
            number(f"{loss}: $R^*$", bayes, (overall, "That is the best constant's risk.")),
            number(f"{loss}: $c^*$", fit[2], *[blend] * (blend[0] != fit[2])),
        ]
        terms = weighted(w, [here, there])
        steps += rf"$$R^*_{{\text{{{loss}}}}} = {terms} = {tex(bayes)}$$"
    best = table(
        ["Loss", *fits],
        *zip(["$f^*(0)$", "$f^*(1)$", "$c^*$"], *fits.values(), strict=True),
    )
    local = table(
        ["Loss", *risks], *zip(["At $x=0$", "At $x=1$"], *risks.values(), strict=False)
    )
    return problem(
        rf"""A feature $x$ is 0 with probability {tex(w[0])}, and otherwise 1. The table
        gives the probability of each value of $y$, given $x$:
        {table(["$y$", *y], ["$x=0$", *rows[0]], ["$x=1$", *rows[1]])}
        The L2 loss is $(y-f)^2$, the L1 loss is $|y-f|$, and the 0-1 loss is 1 unless
        $f=y$. For each, find the risk minimizer $f^*$ at $x=0$, the Bayes risk $R^*$ and
        the best constant $c^*$.""",
        parts,
        rf"""The distribution of $y$ alone averages the rows, with the weights {tex(w[0])}
        and {tex(w[1])}: it is {listing(rows[2])}.

        L2 asks for the mean, L1 for the median and 0-1 for the mode: of a row for $f^*$,
        and of that average for $c^*$. {best} Next, find the expected loss of $f^*(x)$ at
        each $x$. Under L2 it is the variance ${E}[y^2]-{E}[y]^2$, under L1 the mean
        distance from the median, and under 0-1 one minus the mode's probability. At $x=0$,
        $${E}[y] = {weighted(rows[0], y)} = {tex(means[0])}$$
        $${E}[y^2] = {weighted(rows[0], [v**2 for v in y])} = {tex(second)}$$
        $$\text{{L2}} = {tex(second)} - {square(means[0])} = {tex(risks["L2"][0])}$$
        $$\text{{L1}} = {weighted(rows[0], [abs(v - medians[0]) for v in y])}
         = {tex(risks["L1"][0])}$$
        $$\text{{0-1}} = 1 - {tex(max(rows[0]))} = {tex(risks["0-1"][0])}$$
        The same steps at $x=1$ complete the table: {local} The Bayes risk averages over
        $x$: {steps}""",
        y=y,
        p=w,
        rows=rows[:2],
    )


@family(
    "Absolute error under a skewed density",
    "11.04",
    "l1-leibniz",
    kind="derivation",
    minutes=10,
)
def absolute_risk(draw: Draw) -> Problem:
    form, k, h = (
        draw.pick(["rising", "falling", "tail"]),
        draw.integer(2, 6),
        draw.whole(2, 20),
    )
    # The density, F, the integral of F up to c, the mean and the median.
    density, cdf, area, center, median = {
        "rising": (
            f"{k / h}*(y/{h})^{k - 1}",
            f"(c/{h})^{k}",
            f"{h / (k + 1)}*(c/{h})^{k + 1}",
            k * h / (k + 1),
            f"{h}*2^(-1/{k})",
        ),
        "falling": (
            f"{k / h}*(1 - y/{h})^{k - 1}",
            f"1 - (1 - c/{h})^{k}",
            f"c - {h / (k + 1)} + {h / (k + 1)}*(1 - c/{h})^{k + 1}",
            h / (k + 1),
            f"{h}*(1 - 2^(-1/{k}))",
        ),
        "tail": (
            f"{k / h}*({h}/y)^{k + 1}",
            f"1 - ({h}/c)^{k}",
            f"c - {k * h / (k - 1)} + {h / (k - 1)}*({h}/c)^{k - 1}",
            k * h / (k - 1),
            f"{h}*2^(1/{k})",
        ),
    }[form]
    risk = {
        "rising": f"{center} - c + {2 * h / (k + 1)}*(c/{h})^{k + 1}",
        "falling": f"c - {center} + {2 * h / (k + 1)}*(1 - c/{h})^{k + 1}",
        "tail": f"c - {center} + {2 * h / (k - 1)}*({h}/c)^{k - 1}",
    }[form]
    low, high, where = (h, 3 * h, f"y>{h}") if form == "tail" else (0, h, f"0<y<{h}")
    symbols = f"c: {low} to {high}"
    return problem(
        rf"""For ${where}$, a target has the density
        $$p(y) = `{density}`$$
        Its mean is ${tex(center)}$. A constant $c$ in the same range has the loss
        $\lvert y-c\rvert$.""",
        [
            formula(
                r"Derive the distribution function $F(c)=P(y\le c)$.",
                cdf,
                (f"1 - ({cdf})", "That is $P(y>c)$."),
                symbols=symbols,
                left="F(c)",
                hint=f"Integrate the density from {low} to $c$.",
                solution=rf"$$F(c) = \int_{{{low}}}^c p(y)\,dy = `{cdf}`$$",
            ),
            formula(
                rf"Derive the risk $R(c)={E}\lvert y-c\rvert$.",
                risk,
                (
                    f"{center} - c",
                    """That is the mean residual. Residuals of opposite signs must not
                    cancel.""",
                ),
                (
                    f"{center} - c + {area}",
                    """A negative residual must be added twice to turn it into its absolute
                    value.""",
                ),
                symbols=symbols,
                left="R(c)",
                hint=r"""Write $\lvert y-c\rvert$ as $y-c+2\max(0,c-y)$. The mean of the
                maximum is the integral of $F$ up to $c$.""",
                method=["Splits the loss at its kink.", "Evaluates the integral."],
                solution=rf"""The loss is $y-c+2\max(0,c-y)$. Integration by parts shows
                that the maximum has the mean
                $$\int_{{{low}}}^c F(t)\,dt = `{area}`$$
                Add twice this to ${E}[y]-c$:
                $$R(c) = `{risk}`$$""",
            ),
            formula(
                "Derive its derivative.",
                f"2*({cdf}) - 1",
                (
                    f"1 - 2*({cdf})",
                    "Raising $c$ increases the loss of the outcomes below it.",
                ),
                (cdf, "The outcomes above $c$ count too: raising $c$ lowers their loss."),
                symbols=symbols,
                left="R'(c)",
                hint="The loss has the slope $1$ if $y<c$, and $-1$ if $y>c$.",
                solution=f"""The slope is $1$ with probability $F(c)$, and otherwise $-1$.
                So
                $$R'(c) = 2F(c)-1 = `2*({cdf}) - 1`$$""",
            ),
            formula(
                "Derive the best constant $c^*$, as an exact expression.",
                median,
                (f"{center}", "That is the mean, which minimizes the squared error."),
                left="c^*",
                hint="Set the derivative to 0, isolate the power, and take its root.",
                method="Sets the derivative to 0, and says why this is a minimum.",
                show="the best constant is",
                solution=f"""The derivative increases, and it is 0 where $F(c)=1/2$. So the
                best constant is the median,
                $$c^* = `{median}`$$""",
            ),
        ],
        form=form,
        k=k,
        h=h,
    )


@family(
    "Prove that a median minimizes absolute error",
    "11.04",
    "l1-medians",
    kind="proof",
    minutes=7,
    graded=False,
)
def median_proof(draw: Draw) -> Problem:
    false = [
        (
            r"Since $m$ is a median, $F(m)$ is exactly $\frac12$.",
            r"If $m$ itself has a positive probability, $F(m)$ can exceed $\frac12$.",
        ),
        (
            rf"Move the expectation inside: $R(c)=\lvert{E}[y]-c\rvert$.",
            "That lets residuals of opposite signs cancel. The risk is usually larger.",
        ),
        (
            r"Every outcome has $\lvert y-c\rvert\ge\lvert y-m\rvert$.",
            "An outcome above $c$ is closer to $c$ than to $m$.",
        ),
        (
            f"Since $m$ is a median, ${E}[y-m]=0$.",
            """That holds for the mean, which differs from the median in a skewed
            distribution.""",
        ),
        (
            "The loss is strictly convex, so $m$ is the only minimizer.",
            """The loss is linear on each side of its kink, and a whole interval of
            constants can be best.""",
        ),
    ]
    steps = proof(
        r"""For a fixed $y$, the loss $\lvert y-t\rvert$ has the slope $g(t)=1$ for $t>y$,
        and $g(t)=-1$ for $t<y$.""",
        r"""Integrating the slope $g$ gives
        $\lvert y-c\rvert-\lvert y-m\rvert=\int_m^c g(t)\,dt$.""",
        (
            """Averaged over $y$, the slope $g(t)$ is $F(t)-(1-F(t))=2F(t)-1$, except where
            $F$ jumps.""",
            [0],
        ),
        (
            r"""Take expectations under the integral, which single points do not change:
            $R(c)-R(m)$ equals $\int_m^c(2F(t)-1)\,dt$.""",
            [1, 2],
        ),
        (
            r"""Since $m$ is a median and $F$ never decreases, $F(t)\ge\frac12$ for all
            $t\ge m$.""",
            [],
        ),
        (r"So the integrand is nonnegative, and $R(c)\ge R(m)$.", [3, 4]),
        false=draw.shuffled(false)[:3],
        hint="""Write the change in the loss as the integral of its slope, and then average
        over $y$.""",
    )
    return problem(
        rf"""Let $y$ have a finite mean, the distribution function $F(t)=P(y\le t)$ and a
        median $m$. A constant $c$ has the risk $R(c)={E}\lvert y-c\rvert$.

        **Claim.** Every $c>m$ has $R(c)\ge R(m)$. (The case $c<m$ is its mirror image.)""",
        [steps],
    )
