"""Problem families for 11.05 Advanced regression losses."""

from fractions import Fraction
from math import ceil

from riskmin_course.problems import (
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
    ratio,
    require,
    table,
    tex,
    total,
    weighted,
)


@family("A Huber constant by hand", "11.05", "advreg-huber", minutes=8)
def huber_constant(draw: Draw) -> Problem:
    c, delta, side = draw.whole(20, 50), draw.integer(2, 4), draw.pick([-1, 1])
    inner = draw.wholes(2, 1 - delta, delta - 1)
    inner.append(-side * delta - total(inner))
    require(abs(inner[2]) < delta)
    sides = draw.pick([[side], [side, side, -side]])
    r = sorted(inner + [s * (delta + draw.whole(2, 12)) for s in sides])
    y, inliers = [c + d for d in r], sorted(c + d for d in inner)
    pseudo = [d if d in inner else delta * d / abs(d) for d in r]
    losses = [d**2 / 2 if d in inner else delta * (abs(d) - Fraction(delta, 2)) for d in r]
    n, risk = len(y), mean(losses)
    return problem(
        rf"""A sensor reads {listing(y)}.

        The Huber loss of a residual $r=y-c$ is $r^2/2$ if $|r|\le\delta$, and
        $\delta(|r|-\delta/2)$ otherwise. Take $\delta={delta}$.""",
        [
            number(
                "The constant $c$ with the least mean loss",
                c,
                (mean(inliers), "A far reading still counts: its pseudo-residual is ±δ."),
                (
                    mean(y),
                    "That is the mean. The Huber loss caps each pseudo-residual at δ.",
                ),
                (
                    mean(y[n // 2 - 1 : n // 2 + 1]),
                    """That is the median. For near readings, the size of the residual
                    counts too.""",
                ),
                points=2,
            ),
            number(
                "That least mean loss",
                risk,
                (risk * n, "That is the sum. A risk is a mean."),
                (mean([d**2 / 2 for d in r]), "Beyond δ the loss is linear."),
            ),
        ],
        rf"""The loss is convex, so $c$ is best when the pseudo-residuals, which are the
        residuals clipped to $\pm\delta$, add up to 0. Guess that only {listing(inliers)}
        lie within $\delta$ of $c$. The pseudo-residuals of the other readings then add up
        to ${side * delta:+}$, which the residuals of these three must cancel:
        $$c = {frac(add([*inliers, side * delta]), 3)} = {c}$$
        The residuals confirm the guess:
        {table(["$r$", *r], ["Pseudo-residual", *pseudo], ["Loss", *losses])}
        $$\hat R(c) = {frac(total(losses), n)} = {tex(risk)}$$""",
        y=y,
        delta=delta,
    )


@family("Unequal costs ask for a quantile", "11.05", "advreg-quantile", minutes=5)
def quantile_costs(draw: Draw) -> Problem:
    (short, spare), n = draw.split(draw.pick([4, 5, 8, 10]), 2), draw.integer(6, 9)
    y, alpha = draw.distinct(n, 20, 49), short / (short + spare)
    require((n * alpha).denominator > 1)
    ordered, rank = sorted(y), ceil(n * alpha)
    c = ordered[rank - 1]
    lacking, left = total(v - c for v in y if v > c), total(c - v for v in y if v < c)
    risk = (short * lacking + spare * left) / n
    return problem(
        rf"""On {n} days, a bakery's customers asked for {listing(y)} cakes. Each cake too
        few costs it €{short}, and each cake left over €{spare}.

        It will bake the same number $c$ every day. The daily cost is a multiple of the
        quantile loss of $r=y-c$, with $y$ the day's demand. That loss is $\alpha r$ for
        $r\ge0$ and $(\alpha-1)r$ otherwise.""",
        [
            number(
                r"The level $\alpha$",
                alpha,
                (1 - alpha, "α weights positive residuals: days with too few cakes."),
            ),
            number(
                "The $c$ with the least mean cost on these days",
                c,
                (ordered[n - rank], "That is the quantile at level 1 − α."),
                (mean(y), "That is the mean, which ignores the costs."),
            ),
            number(
                "That mean daily cost, in euros",
                risk,
                (risk / (short + spare), "That is the quantile loss. Convert to euros."),
                (risk * n, "That is the total. Divide by the number of days."),
            ),
        ],
        rf"""The level is the cost of a missing cake, as a share of the sum of both costs:
        $$\alpha = {frac(short, add([short, spare]))} = {tex(alpha)}$$
        Sort the days: {listing(ordered)}. As $n\alpha={tex(n * alpha)}$ is not whole, round
        it up: the $\alpha$-quantile has rank {rank}, so $c={c}$. Over all days, the
        shortfall is then {lacking} and the surplus {left}:
        $${frac(weighted([short, spare], [lacking, left]), n)} = {tex(risk)}$$""",
        y=y,
        short=short,
        spare=spare,
    )


@family(
    "Two slopes and a distribution",
    "11.05",
    "advreg-quantile",
    kind="derivation",
    minutes=8,
)
def two_slopes(draw: Draw) -> Problem:
    form = draw.pick(["exponential", "Rayleigh", "logistic", "log-logistic", "Pareto"])
    a, b = draw.coprime(1, 9)
    # The distribution function, where it holds, and its inverse at a level p.
    cdf, where, inverse = {
        "exponential": ("1 - exp(-t/s)", "$t>0$", lambda p: f"s*log({1 / (1 - p)})"),
        "Rayleigh": ("1 - exp(-t^2/s^2)", "$t>0$", lambda p: f"s*sqrt(log({1 / (1 - p)}))"),
        "logistic": ("1/(1 + exp(-t/s))", "all $t$", lambda p: f"s*log({p / (1 - p)})"),
        "log-logistic": ("t^2/(s^2 + t^2)", "$t>0$", lambda p: f"s*sqrt({p / (1 - p)})"),
        "Pareto": ("1 - s^2/t^2", "$t>s$", lambda p: f"s*sqrt({1 / (1 - p)})"),
    }[form]
    level = Fraction(a, a + b)
    return problem(
        rf"""A constant $c$ forecasts a target $y$. The loss is
        $`{a}*(y - c)`$ if $y>c$, and $`{b}*(c - y)`$ otherwise. For {where}, the target has
        $$P(y\le t) = `{cdf}`$$
        with a scale $s>0$.""",
        [
            formula(
                r"Derive the derivative of the risk $R(c)$, in terms of $F=P(y\le c)$.",
                f"{a + b}*F - {a}",
                (
                    f"{a + b}*F - {b}",
                    f"""The slopes are swapped: the factor {a} applies when $y$ is above
                    $c$.""",
                ),
                (
                    f"{b}*F + {a}*(1 - F)",
                    """Raising $c$ lowers the loss of the outcomes above it, so their slope
                    is negative.""",
                ),
                symbols="F: 0 to 1",
                left="R'(c)",
                hint="""Find the slope of the loss in $c$ on each side of the kink, and the
                probability of each side.""",
                method="Averages the two slopes with their probabilities.",
                solution=f"""The slope in $c$ is ${b}$ with probability $F$, and ${-a}$ with
                probability $1-F$. So
                $$R'(c) = `{b}*F - {a}*(1 - F) = {a + b}*F - {a}`$$""",
            ),
            number(
                r"Find the probability $P(y\le c^*)$ at the best constant $c^*$.",
                level,
                (1 - level, "That is the probability of an outcome above $c^*$."),
                (
                    Fraction(1, 2),
                    "The median is best only if the two slopes are equally steep.",
                ),
                hint="Set the derivative to 0.",
                solution=f"""The derivative increases with $c$, so the risk is least where
                it is 0:
                $$F = {ratio(level)}$$""",
            ),
            formula(
                "Derive the best constant $c^*$.",
                inverse(level),
                (
                    inverse(1 - level),
                    "That is the best constant if the two slopes are swapped.",
                ),
                (inverse(Fraction(1, 2)), "That is the median."),
                symbols="s: 0.5 to 5",
                left="c^*",
                hint="""Set the distribution function at $c^*$ equal to that probability,
                and solve.""",
                method=[
                    "Sets the distribution function equal to the level.",
                    "Inverts it.",
                ],
                show="the best constant is",
                solution=f"""Solve $`{cdf}`={ratio(level)}$ for $t$. This gives the quantile
                $$c^* = `{inverse(level)}`$$""",
            ),
        ],
        form=form,
        a=a,
        b=b,
    )


@family(
    "An exponential penalty on one side",
    "11.05",
    "advreg-balance",
    kind="derivation",
    minutes=10,
)
def linex_minimizer(draw: Draw) -> Problem:
    form, a, d = (
        draw.pick(["normal", "two values", "Poisson"]),
        draw.nonzero(5),
        draw.whole(1, 12),
    )
    story, generating, best = {
        "normal": (
            rf"is normal with mean $\mu$ and variance {d}",
            f"exp(t*mu + {d / 2}*t^2)",
            f"mu + {a * d / 2}",
        ),
        "two values": (
            rf"is $\mu-{d}$ or $\mu+{d}$ with equal probability",
            f"exp(t*mu)*cosh({d}*t)",
            f"mu + {1 / a}*log(cosh({abs(a) * d}))",
        ),
        "Poisson": (
            rf"has the mean $\mu$, and $`y/{d}`$ is a Poisson count",
            f"exp(mu*(exp({d}*t) - 1)/{d})",
            f"{1 / (a * d)}*mu*(exp({a * d}) - 1)",
        ),
    }[form]
    if form == "Poisson":
        # A scale that is too large would put the key beyond any sensible size.
        require(abs(a) * d <= 6)
    risk = f"M*exp({-a}*c) - {a}*(mu - c) - 1"
    slope = f"{a} - {a}*M*exp({-a}*c)"
    symbols = "c: -0.6 to 0.6 | mu: -2 to 2 | M: 0.5 to 4"
    return problem(
        rf"""With the residual $r=y-c$, a constant $c$ has the loss
        $$L = `exp({a}*r) - {a}*r - 1`$$
        Write $\mu={E}[y]$ and $M={E}[`exp({a}*y)`]$.

        In the last part, $y$ {story}. It then has
        $${E}[e^{{ty}}] = `{generating}`$$""",
        [
            formula(
                r"Derive the risk $R(c)$, in terms of $c$, $\mu$ and $M$.",
                risk,
                (
                    f"exp({a}*(mu - c)) - {a}*(mu - c) - 1",
                    """The mean of an exponential is not the exponential of the mean. Use
                    $M$.""",
                ),
                (
                    f"M*exp({a}*c) - {a}*(mu - c) - 1",
                    """The residual is $y-c$, so $c$ enters the exponent with the opposite
                    sign to $y$.""",
                ),
                symbols=symbols,
                left="R(c)",
                hint="Write the exponential as a factor with $y$ times a factor with $c$.",
                method="Takes the factor with $c$ out of the expectation.",
                solution=f"""The exponential is $`exp({a}*y)*exp({-a}*c)`$, and only its
                first factor is random. So
                $$R(c) = `{risk}`$$""",
            ),
            formula(
                "Derive its derivative.",
                slope,
                (
                    f"{a} + {a}*M*exp({-a}*c)",
                    f"The inner derivative of the exponent is ${-a}$.",
                ),
                (f"{-a}*M*exp({-a}*c)", "The linear term depends on $c$ too."),
                symbols=symbols,
                left="R'(c)",
                hint=r"Both $\mu$ and $M$ are constants.",
                solution=f"By the chain rule, $$R'(c) = `{slope}`$$",
            ),
            formula(
                "Derive the best constant $c^*$ for any distribution of $y$.",
                f"{1 / a}*log(M)",
                ("mu", "The mean is not best, because the loss is not symmetric."),
                (f"{-1 / a}*log(M)", "Check the sign when you take the logarithm."),
                symbols="mu: -2 to 2 | M: 0.5 to 4",
                left="c^*",
                hint="""Set the derivative to 0, isolate the exponential, and take
                logarithms.""",
                method="Sets the derivative to 0, and says why this is a minimum.",
                show="for any distribution of $y$, the best constant is",
                solution=f"""The second derivative $`{a * a}*M*exp({-a}*c)`$ is positive.
                The first is 0 where $`exp({a}*c)`=M$, so
                $$c^* = `{1 / a}*log(M)`$$""",
            ),
            formula(
                r"Derive $c^*$ in terms of $\mu$ for the distribution that is given above.",
                best,
                (
                    "mu",
                    """The loss is not symmetric, so the best constant moves away from the
                    mean.""",
                ),
                symbols="mu: 0.2 to 4",
                left="c^*",
                hint=f"The formula for ${E}[e^{{ty}}]$ gives $M$ at $t={a}$.",
                solution=f"""Put $t={a}$ into ${E}[e^{{ty}}]$ to get $M$, and take its
                logarithm:
                $$c^* = `{best}`$$""",
            ),
        ],
        f"""The best constant lies {"above" if a > 0 else "below"} the mean, because a
        forecast that is too {"low" if a > 0 else "high"} is penalized exponentially.""",
        form=form,
        a=a,
        d=d,
    )


@family(
    "Find the error: a lopsided absolute loss", "11.05", "advreg-quantile", kind="error"
)
def lopsided_error(draw: Draw) -> Problem:
    (a, b), h, slip = draw.coprime(1, 7), draw.whole(2, 10), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        over = b / (2 * h) * (h if slip == 0 else 1)
        under = a / (2 * h) * (2 if slip == 1 else 1)
        sign = -1 if slip == 2 else 1
        share = (over if slip == 3 else sign * under) / (over + sign * under)
        return [
            f"{over}*c^2",
            f"{under}*({h} - c)^2",
            f"{2 * over}*c - {2 * sign * under}*({h} - c)",
            f"{h * share}",
        ]

    why = [
        f"The density $1/{h}$ of $y$ was left out of the integral.",
        "The integral of $y-c$ is $(y-c)^2/2$, and the factor $1/2$ was lost.",
        f"The inner derivative of ${h}-c$ is $-1$.",
        "The two slopes were swapped in solving $R'(c)=0$.",
    ]
    return problem(
        rf"""A target $y$ is uniform on $(0,{h})$. A constant $c$ in this range has the loss
        $`{b}*(c - y)`$ if $y<c$, and $`{a}*(y - c)`$ otherwise. Its risk is $R=A+B$, where
        $A$ comes from the outcomes below $c$ and $B$ from those above. A student finds the
        best constant $c^*$, and makes one error.""",
        find_the_error(
            ["A", "B", "R'(c)", "c^*"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols=f"c: 0 to {h}",
        ),
        a=a,
        b=b,
        h=h,
        shown=lines(slip),
    )


@family(
    "Prove that a quantile minimizes the pinball loss",
    "11.05",
    "advreg-quantile",
    kind="proof",
    minutes=7,
    graded=False,
)
def quantile_proof(draw: Draw) -> Problem:
    false = [
        (
            r"If $y>c$, the slope of the loss in $c$ is $\alpha$.",
            """That is the slope in $r$. Since $r=y-c$, the slope in $c$ has the opposite
            sign.""",
        ),
        (
            "The outcome exceeds $c$ with probability $F(c)$.",
            r"$F(c)$ is the probability of $y\le c$.",
        ),
        (
            r"This simplifies to $R'(c)=F(c)-(1-\alpha)$.",
            r"Multiply out: the terms $\alpha F(c)$ cancel, and $-\alpha$ remains.",
        ),
        (
            "Every point at which a function's derivative is 0 is a minimizer.",
            """It could be a maximum or a saddle. The sign of the derivative on each side
            decides.""",
        ),
        (
            "The loss has a kink, so $R$ has no derivative at $q$.",
            """The outcome falls exactly on the kink with probability 0, so averaging
            smooths the kink away.""",
        ),
    ]
    steps = proof(
        r"If $y>c$, raising $c$ lowers the loss: its slope in $c$ is $-\alpha$.",
        (r"If $y<c$, raising $c$ increases the loss: its slope in $c$ is $1-\alpha$.", []),
        (
            r"""The slopes are bounded and $P(y=c)=0$, so $R'(c)$ is their mean,
            $(1-\alpha)F(c)-\alpha(1-F(c))$.""",
            [0, 1],
        ),
        r"This simplifies to $R'(c)=F(c)-\alpha$.",
        r"""Since $F$ never decreases, $R'\le0$ to the left of $q$ and $R'\ge0$ to its
        right.""",
        "So moving away from $q$ in either direction cannot lower the risk.",
        false=draw.shuffled(false)[:3],
        hint="Find the slope of the loss on each side of the kink, and average the two.",
    )
    return problem(
        r"""With $r=y-c$ and $0<\alpha<1$, the pinball loss is $\alpha r$ if $r\ge0$, and
        $(\alpha-1)r$ otherwise. Let $y$ have a finite mean and a continuous distribution
        function $F$, with $F(q)=\alpha$.

        **Claim.** The constant $q$ minimizes the risk $R(c)$.""",
        [steps],
    )
