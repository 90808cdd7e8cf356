"""Problem families for 11.09 Brier score and proper scoring rules."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
    dot,
    family,
    frac,
    mean,
    number,
    problem,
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
