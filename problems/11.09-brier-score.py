"""Problem families for 11.09 Brier score and proper scoring rules."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    choice,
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
    times,
    total,
    weighted,
)

PROPER = r"""A rule is proper if, for every true probability $\eta$ of $y=1$, the report
$\pi=\eta$ minimizes the expected loss, and strictly proper if no other report does."""


VERDICTS = (
    ("Improper", "It is improper if, for some η, another report beats η."),
    ("Proper, but not strictly", "That holds if η is always best, but can be tied."),
    ("Strictly proper", "That holds if η is always the only best report."),
)


@family("The best Brier constant", "11.09", "brier-minimizer", minutes=6)
def brier_constant(draw: Draw) -> Problem:
    n, eta = draw.pick([10, 20, 25]), draw.whole(1, 19) / 20
    wet = draw.whole(2, n - 2)
    share = wet / n
    require(abs(share - eta) <= 0.3)
    fitted, floor, excess = share * (1 - share), eta * (1 - eta), (share - eta) ** 2
    return problem(
        rf"""It rained ($y=1$) on {wet} of {n} days, and was dry ($y=0$) on the rest. The
        true probability of rain is $\eta={tex(eta)}$.

        A constant forecast $\hat\pi$ is fitted to these days by minimizing the mean Brier
        score $(y-\pi)^2$.""",
        [
            number(
                r"The forecast $\hat\pi$", share, (eta, "The fit sees only the sample.")
            ),
            number(
                "Its mean score on these days",
                fitted,
                (2 * fitted, "That is the Gini index, which sums over both classes."),
                (n * fitted, "That is the sum. A risk is a mean."),
            ),
            number(
                "Its expected score on a new day",
                floor + excess,
                (excess, "That is the excess risk. Add η(1 − η)."),
                (floor, "That is the risk of forecasting η itself."),
                (fitted, "That is the training score. New days follow η."),
            ),
        ],
        rf"""The Brier score is a squared error, so the mean label is best, and its mean
        score is the labels' variance $\hat\pi(1-\hat\pi)$:
        $$\hat\pi = {frac(wet, n)} = {tex(share)}$$
        $$\hat R = {weighted([share], [1 - share])} = {tex(fitted)}$$
        On a new day, the risk is $\eta(1-\eta)+(\hat\pi-\eta)^2$:
        $$R = {weighted([eta], [1 - eta])} + {square(share - eta)} = {tex(floor + excess)}$$
        """,
        decimals=3,
        n=n,
        wet=wet,
        eta=eta,
    )


@family("Is this smooth rule proper?", "11.09", "brier-proper", minutes=6)
def proper_polynomial(draw: Draw) -> Problem:
    proper, k, eta = draw.verdict(2), draw.integer(1, 3), draw.whole(2, 48) / 50
    b = draw.whole(1, 9)
    a = b * (k + 1) / k if proper else draw.whole(1, 12)
    factor = a * k / (b * (k + 1))
    best = factor * eta
    require(a.denominator == 1 and (factor == 1) == proper and 0.03 < best < 1)
    power = ["", r"\pi", r"\pi^2", r"\pi^3", r"\pi^4"]
    rise, fall = times(b, power[k + 1]), times(a, power[k])
    slope = add([times(b * (k + 1), r"\pi"), times(-a * k, r"\eta")])
    slips = [] if proper else [(eta, "Only a proper rule is sure to ask for η.")]
    return problem(
        rf"""A report $\pi\in[0,1]$ is scored against $y\in\{{0,1\}}$ by
        $$L(y,\pi) = {rise} - {fall}\,y$$
        {PROPER}""",
        [
            number(
                rf"The best report when $\eta={tex(eta)}$",
                best,
                *slips,
                (eta * a / b, "Differentiating brings down the exponents."),
                points=2,
            ),
            choice("The rule is", 2 * proper, *VERDICTS),
        ],
        rf"""The loss is linear in $y$, so its expectation $C$ has $\eta$ in place of $y$:
        $$C'(\pi) = {f"{power[k - 1]}({slope})" if k > 1 else slope}$$
        So $C$ falls up to $\pi={times(factor, "")}\eta$ and rises after it:
        $$\pi^* = {weighted([factor], [eta])} = {tex(best)}$$
        {
            "For every probability, the truth is the only best report: strictly proper."
            if proper
            else "This is not the true probability: improper."
        }""",
        a=a,
        b=b,
        k=k,
        eta=eta,
    )


@family("Is this threshold rule proper?", "11.09", "brier-four-rules", minutes=6)
def proper_threshold(draw: Draw) -> Problem:
    proper, eta = draw.verdict(2), draw.whole(1, 19) / 20
    alarm, miss = draw.split(draw.pick([4, 5, 10, 20]), 2)
    fair = alarm / (alarm + miss)
    cut = fair if proper else draw.pick([1 - fair, Fraction(1, 2)])
    require((cut == fair) == proper and eta != cut)
    costs = [eta * miss, (1 - eta) * alarm]
    honest = costs[eta >= cut]
    if proper:
        verdict = """That is the rule's threshold, so the truth always falls on a best side.
        Every report on that side ties with it: proper, but not strictly."""
    else:
        verdict = rf"""The rule switches at {tex(cut)} instead. Between the two, say at
        $\eta={tex(mean([cut, fair]))}$, the truth falls on the worse side: improper."""
    return problem(
        rf"""A report $\pi\in[0,1]$ raises an alarm if $\pi\ge{tex(cut)}$. A false alarm
        ($y=0$) costs {alarm}. A miss ($y=1$ without an alarm) costs {miss}. Otherwise the
        loss is 0.

        {PROPER}""",
        [
            number(
                rf"The expected loss of reporting the truth when $\eta={tex(eta)}$",
                honest,
                (total(costs) - honest, "That is for the other side of the threshold."),
                (total(costs), "One report either raises the alarm or does not."),
            ),
            choice("The rule is", proper, *VERDICTS, points=2),
        ],
        rf"""An alarm has the expected loss ${times(alarm, "")}(1-\eta)$, and no alarm
        ${times(miss, "")}\eta$. The report {tex(eta)} raises
        {"an" if eta >= cut else "no"} alarm:
        $${weighted([1 - eta], [alarm]) if eta >= cut else weighted([eta], [miss])}
        = {tex(honest)}$$
        An alarm is the better side when $\eta$ exceeds
        $${frac(alarm, add([alarm, miss]))} = {tex(fair)}$$
        {verdict}""",
        alarm=alarm,
        miss=miss,
        cut=cut,
        eta=eta,
    )


@family("Calibration and discrimination", "11.09", "brier-corp", minutes=9)
def corp_decomposition(draw: Draw) -> Problem:
    sizes = [10 * k for k in draw.split(5, 2)]
    forecasts, rates = (sorted(k / 10 for k in draw.distinct(2, 1, 9)) for _ in range(2))
    wet = [size * rate for size, rate in zip(sizes, rates, strict=True)]
    w, base = [size / 50 for size in sizes], total(wet) / 50
    misses = [f - q for f, q in zip(forecasts, rates, strict=True)]
    gaps = [q - base for q in rates]
    mcb, dsc = (dot(w, [d**2 for d in ds]) for ds in (misses, gaps))
    unc, weigh = base * (1 - base), "Weight each forecast by its share of the days."
    return problem(
        rf"""A forecaster uses two probabilities of rain:
        {table(["Forecast", *forecasts], ["Days", *sizes], ["Rainy days", *wet])}
        Let $\hat R(\pi)$ be her mean Brier score $(y-\pi)^2$, with $y=1$ for rain and 0
        otherwise. On these days, $\hat q$ is the best nondecreasing recalibration of her
        forecasts, and $\bar y$ is the best constant.""",
        [
            number(
                r"Miscalibration, $\hat R(\pi)-\hat R(\hat q)$",
                mcb,
                (mean([d**2 for d in misses]), weigh),
                (mcb - dsc + unc, "That is her whole score."),
            ),
            number(
                r"Discrimination, $\hat R(\bar y)-\hat R(\hat q)$",
                dsc,
                (mean([d**2 for d in gaps]), weigh),
            ),
            number(
                r"Uncertainty, $\hat R(\bar y)$",
                unc,
                (base, "That is the constant, not its score."),
            ),
        ],
        rf"""The share of rainy days is {tex(rates[0])} after the low forecast,
        {tex(rates[1])} after the high one, and {tex(base)} overall. That last share is the
        best constant.

        The shares rise with the forecast, so they are the recalibrated forecasts. Within a
        group, any other value adds its squared distance from the share. Weight the groups
        by size:
        $$\mathrm{{MCB}} = {weighted(w, map(square, misses))} = {tex(mcb)}$$
        $$\mathrm{{DSC}} = {weighted(w, map(square, gaps))} = {tex(dsc)}$$
        The constant's score is the labels' variance:
        $$\mathrm{{UNC}} = {weighted([base], [1 - base])} = {tex(unc)}$$""",
        decimals=4,
        forecasts=forecasts,
        sizes=sizes,
        wet=wet,
    )


@family(
    "Build a proper scoring rule", "11.09", "brier-proper", kind="derivation", minutes=10
)
def rule_from_concave(draw: Draw) -> Problem:
    form, a, b = (
        draw.pick(["cubic", "quartic", "root", "log"]),
        draw.whole(1, 8),
        draw.whole(1, 8),
    )
    # G is a curved part plus a line. These are the part, its two derivatives, and G - πG'.
    curved, slope, bend, zero = {
        "cubic": (
            f"{-a}*pi^3",
            f"{-3 * a}*pi^2",
            f"{6 * a}*pi*(pi - eta)",
            f"{2 * a}*pi^3",
        ),
        "quartic": (
            f"{-a}*pi^4",
            f"{-4 * a}*pi^3",
            f"{12 * a}*pi^2*(pi - eta)",
            f"{3 * a}*pi^4",
        ),
        "root": (
            f"{4 * a}*sqrt(pi)",
            f"{2 * a}/sqrt(pi)",
            f"{a}*(pi - eta)/pi^(3/2)",
            f"{2 * a}*sqrt(pi)",
        ),
        "log": (f"{-a}*pi*log(pi)", f"{-a}*log(pi) - {a}", f"{a}*(pi - eta)/pi", f"{a}*pi"),
    }[form]
    g, prime = f"{b}*pi + {curved}", f"{b} + {slope}"
    if form == "log":
        prime = f"{b - a} - {a}*log(pi)"
    risk = f"{zero} + eta*({prime})"
    symbols = "pi: 0 to 1 | eta: 0 to 1"
    return problem(
        rf"""For $0<\pi<1$, the function
        $$G(\pi) = `{g}`$$
        is strictly concave. It defines a scoring rule for a label $y\in\{{0,1\}}$ and a
        forecast $\pi$:
        $$L(y,\pi) = G(\pi) + (y-\pi)\,G'(\pi)$$
        The label is 1 with probability $\eta$, where $0<\eta<1$.""",
        [
            formula(
                "Derive the loss when the label is 0.",
                zero,
                (f"{g} + pi*({prime})", r"At $y=0$, the factor $y-\pi$ is $-\pi$."),
                (f"{zero} + {prime}", "That is the loss when the label is 1."),
                symbols="pi: 0 to 1",
                left=r"L(0,\pi)",
                hint="Differentiate $G$, and put $y=0$ into the rule.",
                solution=rf"""The derivative is $G'(\pi)=`{prime}`$. Subtract $\pi$ times
                this from $G(\pi)$:
                $$L(0,\pi) = `{zero}`$$""",
            ),
            formula(
                r"Derive the expected loss $C(\pi)$ of the forecast $\pi$.",
                risk,
                (
                    f"{zero} + (1 - eta)*({prime})",
                    r"The label is 1 with probability $\eta$, and not $1-\eta$.",
                ),
                (g, r"That is the expected loss only if $\eta=\pi$."),
                symbols=symbols,
                left=r"C(\pi)",
                hint="The loss is linear in $y$, so you can replace $y$ by its mean.",
                method="Averages over the two labels.",
                solution=rf"""The loss is $L(0,\pi)+y\,G'(\pi)$, and $y$ has the mean
                $\eta$. So
                $$C(\pi) = `{risk}`$$""",
            ),
            formula(
                r"""Derive its derivative with respect to $\pi$, in a form that shows its
                sign.""",
                bend,
                (
                    f"-({bend})",
                    r"""The expected loss must rise once $\pi$ is past its minimizer. Check
                    the signs.""",
                ),
                symbols=symbols,
                left=r"C'(\pi)",
                hint=r"Treat $\eta$ as a constant. Afterward, look for a common factor.",
                method=r"Takes out the factor $\pi-\eta$.",
                show="""the rule is strictly proper, because the expected loss has the
                derivative""",
                solution=rf"""By the product rule, the terms in $G'$ cancel and
                $(\eta-\pi)\,G''(\pi)$ remains:
                $$C'(\pi) = `{bend}`$$
                This is negative for $\pi<\eta$ and positive for $\pi>\eta$. So the truth is
                the only best forecast, and the rule is strictly proper.""",
            ),
            formula(
                r"Derive the least expected loss, in terms of $\eta$.",
                g.replace("pi", "eta"),
                (zero.replace("pi", "eta"), "That is the loss only when the label is 0."),
                symbols="eta: 0 to 1",
                left=r"\min_\pi C(\pi)",
                hint=r"Put the best forecast into $G(\pi)+(\eta-\pi)\,G'(\pi)$.",
                solution=rf"""At $\pi=\eta$, the second term of the rule has mean 0. What
                remains is
                $$G(\eta) = `{g.replace("pi", "eta")}`$$""",
            ),
        ],
        """Every strictly concave, differentiable function gives a strictly proper rule in
        this way.""",
        form=form,
        a=a,
        b=b,
    )


@family(
    "The best report under an improper rule",
    "11.09",
    "brier-four-rules",
    kind="derivation",
    minutes=9,
)
def best_report(draw: Draw) -> Problem:
    form, (a, b) = draw.pick(["cubic", "inverse", "root", "log"]), draw.coprime(1, 10)
    u, v = f"{a}*eta", f"{b}*(1 - eta)"
    roots = f"sqrt({u})/(sqrt({u}) + sqrt({v}))"
    # The two losses, the risk, the sizes of its derivative's two terms, and the root.
    one, zero, risk, first, second, best = {
        "cubic": (
            f"{a}*(1 - pi)^3",
            f"{b}*pi^3",
            f"{u}*(1 - pi)^3 + {v}*pi^3",
            f"{3 * a}*eta*(1 - pi)^2",
            f"{3 * b}*(1 - eta)*pi^2",
            roots,
        ),
        "inverse": (
            f"{a}/pi",
            f"{b}/(1 - pi)",
            f"{u}/pi + {v}/(1 - pi)",
            f"{u}/pi^2",
            f"{v}/(1 - pi)^2",
            roots,
        ),
        "root": (
            f"{-a}*sqrt(pi)",
            f"{-b}*sqrt(1 - pi)",
            f"-{u}*sqrt(pi) - {v}*sqrt(1 - pi)",
            f"{u}/(2*sqrt(pi))",
            f"{v}/(2*sqrt(1 - pi))",
            f"{a * a}*eta^2/({a * a}*eta^2 + {b * b}*(1 - eta)^2)",
        ),
        "log": (
            f"{-a}*log(pi)",
            f"{b}*pi",
            f"-{u}*log(pi) + {v}*pi",
            f"{u}/pi",
            v,
            f"min(1, {u}/({v}))",
        ),
    }[form]
    slips = [
        ("eta", "That would be the answer for a proper rule, and this rule is not proper."),
        (
            f"{u}/({u} + {v})",
            "The derivative is not linear in the report. Solve for it step by step.",
        ),
    ]
    if form == "log":
        slips[1] = (
            f"{u}/({v})",
            "A report cannot exceed 1. Use min for the case in which the root does.",
        )
        how = """Its root may exceed 1. The expected loss then falls all the way, and the
        best report is 1."""
    else:
        how = rf"""Set its two terms equal,
        {"square both sides" if form == "root" else "take square roots"}, and solve for
        $\pi$."""
    symbols = "pi: 0 to 1 | eta: 0 to 1"
    return problem(
        rf"""A label $y$ is 1 with probability $\eta$ and otherwise 0, where $0<\eta<1$. A
        report $\pi$ between 0 and 1 has the loss $`{one}`$ if $y=1$, and $`{zero}`$ if
        $y=0$.""",
        [
            formula(
                r"Derive the expected loss $C(\pi)$.",
                risk,
                (
                    f"(1 - eta)*({one}) + eta*({zero})",
                    r"It is the label 1 that has the probability $\eta$.",
                ),
                symbols=symbols,
                left=r"C(\pi)",
                hint="Weight each of the two losses by the probability of its label.",
                solution=rf"""Weight the losses by $\eta$ and $1-\eta$:
                $$C(\pi) = `{risk}`$$""",
            ),
            formula(
                r"Derive its derivative with respect to $\pi$.",
                f"{second} - {first}",
                (
                    f"{second} + {first}",
                    r"""The loss for $y=1$ falls as $\pi$ rises, so its derivative is
                    negative.""",
                ),
                (
                    f"-{second} - {first}",
                    r"The loss for $y=0$ rises with $\pi$, so its derivative is positive.",
                ),
                symbols=symbols,
                left=r"C'(\pi)",
                hint=r"Treat $\eta$ as a constant. The two terms have opposite signs.",
                solution=rf"Differentiate each term: $$C'(\pi) = `{second} - {first}`$$",
            ),
            formula(
                r"Derive the best report $\pi^*$, as one formula for all $\eta$.",
                best,
                *slips,
                symbols="eta: 0 to 1",
                left=r"\pi^*",
                hint="""Set the derivative to 0, and check that the root is a possible
                report. You may use min and max.""",
                method=[
                    "Sets the derivative to 0.",
                    "Says why this is the minimum between 0 and 1.",
                ],
                show="the rule is not proper, because the best report is",
                solution=rf"""The derivative increases with $\pi$. {how}
                $$\pi^* = `{best}`$$""",
            ),
        ],
        r"""The best report is not $\eta$ in general, so this rule rewards a forecaster for
        hiding what she believes.""",
        form=form,
        a=a,
        b=b,
    )


@family("Recalibrate by pooling", "11.09", "brier-pooling", minutes=8)
def corp_pooling(draw: Draw) -> Problem:
    sizes = [10 * k for k in draw.split(5, 3)]
    forecasts = sorted(k / 10 for k in draw.distinct(3, 1, 9))
    rates, i = [k / 10 for k in draw.distinct(3, 1, 9)], draw.verdict(2)
    wet = [size * rate for size, rate in zip(sizes, rates, strict=True)]
    pooled = (wet[i] + wet[i + 1]) / (sizes[i] + sizes[i + 1])
    fit = [pooled, pooled, rates[2]] if i == 0 else [rates[0], pooled, pooled]
    # Exactly one pair is out of order, and pooling it is enough.
    require(rates[i] > rates[i + 1] and rates[1 - i] < rates[2 - i] and fit[0] < fit[2])
    require(100 % pooled.denominator == 0)
    w, base = [size / 50 for size in sizes], total(wet) / 50
    misses = [f - q for f, q in zip(forecasts, rates, strict=True)]
    left = [f - q for f, q in zip(fit, rates, strict=True)]
    own, rest = dot(w, [d**2 for d in misses]), dot(w, [d**2 for d in left])
    dsc = dot(w, [(q - base) ** 2 for q in fit])
    unpooled = (
        "That uses the three shares as they are, but a recalibration may not decrease."
    )
    return problem(
        rf"""A forecaster uses three probabilities of rain:
        {table(["Forecast", *forecasts], ["Days", *sizes], ["Rainy days", *wet])}
        Let $\hat R(\pi)$ be her mean Brier score $(y-\pi)^2$, with $y=1$ for rain and 0
        otherwise. On these days, $\hat q$ is the best nondecreasing recalibration of her
        forecasts, and $\bar y$ is the best constant.""",
        [
            number(
                f"The recalibrated value of the forecast {tex(forecasts[1])}",
                pooled,
                (
                    rates[1],
                    """That is its own share of rain, which is out of order with a
                    neighbor's.""",
                ),
            ),
            number(
                r"Miscalibration, $\hat R(\pi)-\hat R(\hat q)$",
                own - rest,
                (own, unpooled),
                points=2,
            ),
            number(
                r"Discrimination, $\hat R(\bar y)-\hat R(\hat q)$",
                dsc,
                (dot(w, [(q - base) ** 2 for q in rates]), unpooled),
                points=2,
            ),
        ],
        rf"""The shares of rainy days are {listing(rates)}. They fall from the forecast
        {tex(forecasts[i])} to the next one, so these two groups are pooled:
        $$\hat q = {frac(add(wet[i : i + 2]), add(sizes[i : i + 2]))} = {tex(pooled)}$$
        The recalibrated forecasts {listing(fit)} no longer decrease.

        Within a group, a forecast adds its squared distance from the group's share to the
        score. Weighted by the sizes of the groups, these additions are $A$ for her
        forecasts and $B$ for the recalibrated ones:
        $$A = {weighted(w, map(square, misses))} = {tex(own)}$$
        $$B = {weighted(w, map(square, left))} = {tex(rest)}$$
        $$\mathrm{{MCB}} = {add([own, -rest])} = {tex(own - rest)}$$
        The discrimination is the variance of $\hat q$ around $\bar y={tex(base)}$:
        $$\mathrm{{DSC}} = {weighted(w, (square(q - base) for q in fit))} = {tex(dsc)}$$""",
        decimals=4,
        forecasts=forecasts,
        sizes=sizes,
        wet=wet,
    )


@family(
    "Prove that the Brier score is strictly proper",
    "11.09",
    "brier-minimizer",
    kind="proof",
    minutes=5,
    graded=False,
)
def brier_proof(draw: Draw) -> Problem:
    false = [
        (
            r"Averaging over the two labels gives $C(\pi)=\eta\pi^2+(1-\eta)(1-\pi)^2$.",
            r"The label 1 has the probability $\eta$, and its loss is $(1-\pi)^2$.",
        ),
        (
            r"Multiplied out, this is $\pi^2-2\eta\pi+\eta^2$.",
            r"""The constant term is $\eta$, because a label of 0 or 1 equals its own
            square.""",
        ),
        (
            r"Replacing $y$ by its mean gives $C(\pi)=(\eta-\pi)^2$.",
            "That leaves out the variance of the label.",
        ),
        (
            "Since $y$ is 0 or 1, the best report is 0 or 1 too.",
            """That holds for the absolute error. The square makes a report in between
            better.""",
        ),
        (
            r"The report $\eta$ has the lowest score for each of the two labels.",
            r"""If the label is 1, the report 1 is best. The report $\eta$ is best only on
            average.""",
        ),
    ]
    steps = proof(
        r"Averaging over the two labels gives $C(\pi)=\eta(1-\pi)^2+(1-\eta)\pi^2$.",
        r"Multiplied out, this is $\pi^2-2\eta\pi+\eta$.",
        r"Adding and subtracting $\eta^2$ gives $(\pi-\eta)^2+\eta(1-\eta)$.",
        r"The second term is free of $\pi$, and the square is 0 only at $\pi=\eta$.",
        r"So $\eta$ is the only minimizer, and the minimum is that second term.",
        false=draw.shuffled(false)[:3],
        hint=r"Average over the two labels, and complete the square in $\pi$.",
    )
    return problem(
        rf"""A label $y$ is 1 with probability $\eta$, and otherwise 0. Let $C(\pi)$ be the
        expected Brier score ${E}[(y-\pi)^2]$ of a report $\pi$.

        **Claim.** The only best report is $\pi=\eta$, and its expected score is
        $\eta(1-\eta)$.""",
        [steps],
    )
