"""Problem families for 11.06 0-1 loss."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    choice,
    dot,
    family,
    find_the_error,
    formula,
    frac,
    mean,
    number,
    par,
    problem,
    proof,
    ratio,
    require,
    square,
    table,
    tex,
    weighted,
)


@family("The Bayes error", "11.06", "zero-one-bayes", minutes=6)
def bayes_error(draw: Draw) -> Problem:
    p, rows = draw.probabilities(2), [draw.probabilities(3), draw.probabilities(3)]
    shares = [dot(p, column) for column in zip(*rows, strict=True)]
    require(all(row.count(max(row)) == 1 for row in [*rows, shares]))
    mode = shares.index(max(shares))
    require(mode == draw.verdict(3))
    errors = [1 - max(row) for row in rows]
    bayes, constant = dot(p, errors), 1 - max(shares)
    accuracy = "That is the chance of being right. The risk is the chance of an error."
    data = table(["$x$", "$P(x)$", *"ABC"], *([x, p[x], *rows[x]] for x in (0, 1)))
    sums = "".join(
        f"$$P({name}) = {weighted(p, column)} = {tex(dot(p, column))}$$"
        for name, *column in zip("ABC", *rows, strict=True)
    )
    return problem(
        rf"""A message belongs to class A, B or C, and $x$ says whether it holds a link. The
        last three columns give $P(\text{{class}}\mid x)$. A wrong class costs 1, the right
        one 0. {data}""",
        [
            number(
                "The Bayes risk $R^*$",
                bayes,
                (1 - bayes, accuracy),
                (mean(errors), "Weight each x by its probability."),
            ),
            choice(
                "The best constant prediction",
                mode,
                *(
                    (k, "The best constant is the class that is likeliest over all x.")
                    for k in "ABC"
                ),
            ),
            number(
                "Its risk",
                constant,
                (1 - constant, accuracy),
                (bayes, "That is the Bayes risk. A constant cannot use x."),
            ),
        ],
        rf"""At each $x$, predict the likeliest class. The error is one minus its
        probability:
        $$R^* = {weighted(p, errors)} = {tex(bayes)}$$
        A constant sees only the classes' overall probabilities: {sums}
        The likeliest is {"ABC"[mode]}:
        $$R = 1 - {tex(max(shares))} = {tex(constant)}$$""",
        p=p,
        rows=rows,
    )


@family("Costs move the threshold", "11.06", "zero-one-costs", minutes=4)
def cost_threshold(draw: Draw) -> Problem:
    alarm, miss = (5 * k for k in draw.split(draw.pick([5, 8, 10, 20]), 2))
    eta, threshold = draw.whole(1, 19) / 20, alarm / (alarm + miss)
    stop = draw.verdict(2)
    require(eta != threshold and (eta > threshold) == stop)
    # Mostly, the likelier outcome is the wrong guide.
    require((eta > 0.5) != stop or draw.integer(1, 4) == 1)
    costs = [eta * miss, (1 - eta) * alarm]
    return problem(
        rf"""A payment is fraudulent with probability $\eta={tex(eta)}$. Blocking an honest
        payment costs €{alarm}, and passing a fraudulent one costs €{miss}.

        Right decisions cost nothing.""",
        [
            number(
                r"The value of $\eta$ above which blocking is better",
                threshold,
                (1 - threshold, "The cost of a false alarm belongs in the numerator."),
                (Fraction(1, 2), "The threshold is ½ only for equal costs."),
            ),
            choice(
                "The best decision for this payment",
                stop,
                ("Pass it", "Passing is best when η is below the threshold."),
                ("Block it", "Blocking is best when η is above the threshold."),
            ),
            number(
                "Its expected cost, in euros",
                min(costs),
                (max(costs), "That is the expected cost of the other decision."),
            ),
        ],
        rf"""Passing has a cost if the payment is fraudulent, and blocking has a cost if it
        is honest:
        $$\text{{pass}} = {weighted([eta], [miss])} = {tex(costs[0])}$$
        $$\text{{block}} = {weighted([1 - eta], [alarm])} = {tex(costs[1])}$$
        So {["pass", "block"][stop]} it. The two are equal where
        ${miss}\eta={alarm}(1-\eta)$:
        $$\eta = {frac(alarm, add([alarm, miss]))} = {tex(threshold)}$$""",
        alarm=alarm,
        miss=miss,
        eta=eta,
    )


@family("Two Gaussian classes", "11.06", "zero-one-gaussian", minutes=6)
def gaussian_boundary(draw: Draw) -> Problem:
    low, gap, sigma = draw.whole(1, 20), draw.among("2 4 5 8 10"), draw.whole(2, 5)
    k, middle, slope = draw.nonzero(3), low + gap / 2, gap / sigma**2
    boundary = middle - k / slope
    require(abs(boundary - middle) <= 2 * gap)
    variance = "The exponent of a normal density has σ², not σ."
    return problem(
        rf"""A test value $x$ is normal with standard deviation {sigma}. Its mean is {low}
        for the healthy and {low + gap} for the ill. Before the test, the log-odds of
        illness, $\log(P(\text{{ill}})/P(\text{{healthy}}))$, are ${k}$.

        Both kinds of error cost the same, and logarithms are natural.""",
        [
            number(
                "The rise in the log-odds of illness per unit of $x$",
                slope,
                (gap / sigma, variance),
            ),
            number(
                "The $x$ above which the Bayes classifier says ill",
                boundary,
                (middle + k / slope, "The boundary moves toward the rarer class."),
                (middle, "The midpoint is the boundary only for equal priors."),
                (middle - k * sigma / gap, variance),
                points=2,
            ),
        ],
        rf"""By Bayes' rule, the log-odds given $x$ are the prior log-odds plus the log of
        the ratio of the densities. In that log the terms in $x^2$ cancel, which leaves a
        line with some slope $w$:
        $${frac(f"(x-{low})^2 - (x-{low + gap})^2", weighted([2], [square(sigma)]))}
        = w\,(x - {tex(middle)})$$
        $$w = {frac(f"{low + gap} - {low}", square(sigma))} = {tex(slope)}$$
        The boundary is where ${k}+w\,(x-{tex(middle)})$ is 0:
        $$x = {tex(middle)} - {par(k)} \cdot {frac(sigma**2, gap)} = {tex(boundary)}$$""",
        healthy=low,
        ill=low + gap,
        sigma=sigma,
        k=k,
    )


@family("When to ask an expert", "11.06", "zero-one-costs", kind="derivation", minutes=9)
def abstain_thresholds(draw: Draw) -> Problem:
    form = draw.pick(["flat", "positives", "negatives"])
    a, b, k = draw.whole(2, 12), draw.whole(2, 12), draw.whole(1, 3)
    k1, k0 = (k if form == "positives" else 0), (k if form == "negatives" else 0)
    require(a != b and k1 < b and k0 < a)
    extra = {
        "flat": "",
        "positives": f", plus {k} more if $y=+1$",
        "negatives": f", plus {k} more if $y=-1$",
    }[form]
    ask = f"d + {k1}*eta + {k0}*(1 - eta)"
    low, high = f"(d + {k0})/{b - k1 + k0}", f"({a - k0} - d)/{a - k0 + k1}"
    largest = (a * b - k1 * a - k0 * b) / (a + b)
    fee = f"d: 0 to {largest}"
    return problem(
        rf"""A case is positive ($y=+1$) with probability $\eta$, and otherwise negative.
        Predicting $+1$ for a negative case costs {a}, predicting $-1$ for a positive case
        costs {b}, and a right prediction costs nothing.

        Instead of predicting, you may ask an expert. That costs $d>0${extra}.""",
        [
            formula(
                "Derive the expected cost of predicting $+1$.",
                f"{a}*(1 - eta)",
                (f"{a}*eta", "This prediction is wrong when the case is negative."),
                (f"{b}*eta", "That is the expected cost of predicting $-1$."),
                symbols="eta: 0 to 1",
                hint="When is this prediction wrong, and how likely is that?",
                solution=rf"""It is wrong with probability $1-\eta$, so it costs
                $`{a}*(1 - eta)`$ on average.""",
            ),
            formula(
                r"""Derive the probability $\eta_1$ above which predicting $+1$ is cheaper
                than asking.""",
                high,
                (
                    f"{a / (a + b)}",
                    "That threshold compares the two predictions with each other.",
                ),
                (f"1 - {high}", r"That is $1-\eta_1$."),
                symbols=fee,
                left=r"\eta_1",
                hint=r"""Find the expected cost of asking, set the two costs equal, and
                solve for $\eta$.""",
                method="Compares the two expected costs.",
                show=r"predicting $+1$ is cheaper than asking when $\eta$ is above",
                solution=rf"""Asking costs $`{ask}`$ on average. Predicting $+1$ gains on
                this as $\eta$ rises, and the two are equal at
                $$\eta_1 = `{high}`$$""",
            ),
            formula(
                r"""Derive the probability $\eta_0$ below which predicting $-1$ is cheaper
                than asking.""",
                low,
                (
                    f"{a / (a + b)}",
                    "That threshold compares the two predictions with each other.",
                ),
                (
                    f"1 - {low}",
                    r"Predicting $-1$ is wrong with probability $\eta$, and not $1-\eta$.",
                ),
                symbols=fee,
                left=r"\eta_0",
                hint="Proceed as before, with the expected cost of predicting $-1$.",
                method="Compares the two expected costs.",
                solution=rf"""Predicting $-1$ costs ${b}\eta$ on average. This equals the
                cost of asking at
                $$\eta_0 = `{low}`$$""",
            ),
            number(
                r"""Find the largest $d$ at which asking is still a best choice for some
                $\eta$.""",
                largest,
                (
                    min(a, b),
                    "An error is never certain, so its expected cost is lower than that.",
                ),
                hint="Asking is best between the two thresholds. When do they meet?",
                points=2,
                solution=rf"""Asking is best between the two thresholds. They meet where
                both predictions cost the same, at $\eta={ratio(a / (a + b))}$. Setting
                $\eta_0$ equal to this gives
                $$d = {tex(largest)}$$""",
            ),
        ],
        form=form,
        a=a,
        b=b,
        k=k,
    )


@family(
    "From two densities to the Bayes classifier",
    "11.06",
    "zero-one-bayes",
    kind="derivation",
    minutes=10,
)
def density_boundary(draw: Draw) -> Problem:
    form, (b, a) = (
        draw.pick(["exponential", "Rayleigh", "Pareto"]),
        sorted(draw.distinct(2, 1, 14)),
    )
    # Each density is rate·u'·exp(-rate·u) for a function u of x.
    density, tail, u, inverse, low = {
        "exponential": ("{0}*exp(-{0}*x)", "exp(-{0}*t)", "x", "{0}", 0),
        "Rayleigh": ("2*{0}*x*exp(-{0}*x^2)", "exp(-{0}*t^2)", "x^2", "sqrt({0})", 0),
        "Pareto": ("{0}/x^({0} + 1)", "t^(-{0})", "log(x)", "", 1),
    }[form]
    odds = f"{a / b}*(1 - p)/p"

    def boundary(odds: str) -> str:
        return f"({odds})^(1/{a - b})" if low else inverse.format(f"log({odds})/{a - b}")

    logit = f"log({b / a}*p/(1 - p)) + {a - b}*{u}"
    risk = f"p*(1 - {tail.format(b)}) + (1 - p)*{tail.format(a)}"
    return problem(
        rf"""A case is positive with the prior probability $p<1/2$. Its feature $x>{low}$
        has the density $`{density.format(b)}`$ if the case is positive, and
        $`{density.format(a)}`$ if it is negative. The loss is the 0-1 loss.""",
        [
            formula(
                r"""Let $\eta$ be the posterior probability of the positive class at $x$.
                Derive its log-odds.""",
                logit,
                (
                    f"log({b / a}) + {a - b}*{u}",
                    "Bayes' rule weights each density by its prior.",
                ),
                (
                    f"log(p/(1 - p)) + {a - b}*{u}",
                    """The two densities have different constant factors, which do not
                    cancel.""",
                ),
                (f"-({logit})", "Those are the log-odds of the negative class."),
                symbols=f"p: 0.02 to 0.5 | x: {low} to {low + 1}",
                left=r"\log\frac{\eta}{1-\eta}",
                hint="""The posterior odds are the prior odds times the ratio of the
                densities.""",
                method="Uses Bayes' rule.",
                solution=rf"""By Bayes' rule, the odds are $p/(1-p)$ times the ratio of the
                densities. Take the logarithm:
                $$\log\frac{{\eta}}{{1-\eta}} = `{logit}`$$""",
            ),
            formula(
                r"""The Bayes classifier predicts the positive class if $x\ge t^*$. Derive
                $t^*$.""",
                boundary(odds),
                (
                    boundary(f"{a / b}"),
                    "That is where the densities cross. The priors move the boundary.",
                ),
                symbols="p: 0.02 to 0.5",
                left="t^*",
                hint="""At the boundary both classes are equally likely, so the log-odds are
                0.""",
                method="Sets the log-odds to 0, and notes that they increase with $x$.",
                show=r"the Bayes classifier predicts the positive class if $x$ is at least",
                solution=f"""The log-odds increase with $x$, and they are 0 at
                $$t^* = `{boundary(odds)}`$$""",
            ),
            formula(
                rf"""Derive the risk of the rule that predicts the positive class if
                $x\ge t$, for any $t>{low}$.""",
                risk,
                (f"1 - ({risk})", "That is the probability of a right prediction."),
                (
                    f"1 - {tail.format(b)} + {tail.format(a)}",
                    "Weight each kind of error by the prior of its class.",
                ),
                symbols=f"p: 0.02 to 0.5 | t: {low} to {low + 0.5}",
                left="R(t)",
                hint="A positive case is missed if $x<t$, and a negative one otherwise.",
                method=[
                    "Integrates each density over the side where the rule errs.",
                    "Weights by the priors.",
                ],
                solution=rf"""Integrating the densities gives $P(x\ge t)=`{tail.format(b)}`$
                for positive cases and $`{tail.format(a)}`$ for negative ones. Weight the
                two kinds of error by the priors:
                $$R(t) = `{risk}`$$""",
            ),
        ],
        form=form,
        a=a,
        b=b,
    )


@family("Find the error: a threshold from costs", "11.06", "zero-one-costs", kind="error")
def threshold_error(draw: Draw) -> Problem:
    (a, b), k, slip = draw.distinct(2, 4, 12), draw.whole(1, 3), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        # Each cost is a constant plus a multiple of η.
        treat = (a, k - a) if slip == 0 else (a + k, -a)
        wait = (b, -b) if slip == 1 else (Fraction(0), b)
        constant = wait[0] - treat[0]
        slope = wait[1] + (treat[1] if slip == 2 else -treat[1])
        level = -constant / slope
        return [
            f"{k}{'*eta' if slip == 0 else ''} + {a}*(1 - eta)",
            f"{b}*{'(1 - eta)' if slip == 1 else 'eta'}",
            f"{slope}*eta + {constant}",
            f"{1 - level if slip == 3 else level}",
        ]

    require(lines(3) != lines(None))
    why = [
        "The repair is paid for every part, and not only for the faulty ones.",
        r"Shipping is costly if the part is faulty, which has the probability $\eta$.",
        r"Subtracting $C_+$ changes the sign of its term in $\eta$ too.",
        r"That is 1 minus the root of the line above.",
    ]
    return problem(
        rf"""A part is faulty with probability $\eta$. Repairing a part costs {k}, plus {a}
        more if it was sound. Shipping it unrepaired costs {b} if it is faulty, and
        otherwise nothing. A student finds the expected costs $C_+$ of repairing and $C_-$
        of shipping, and the probability $\eta_0$ at which they are equal. She makes one
        error.""",
        find_the_error(
            ["C_+", "C_-", "C_- - C_+", r"\eta_0"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="eta: 0 to 1",
        ),
        a=a,
        b=b,
        k=k,
        shown=lines(slip),
    )


@family(
    "Prove that the likeliest class is best",
    "11.06",
    "zero-one-bayes",
    kind="proof",
    minutes=6,
    graded=False,
)
def bayes_classifier_proof(draw: Draw) -> Problem:
    false = [
        (
            r"The likeliest class has a posterior of at least $\frac12$.",
            r"With three classes, the largest posterior can be as small as $\frac13$.",
        ),
        (
            rf"""The mean and the maximum may be swapped:
            ${E}[\max_k\eta_k]=\max_k{E}[\eta_k]$.""",
            """The right side is the largest prior. It belongs to the best constant, which
            ignores the feature.""",
        ),
        (
            r"At $x$, predicting class $j$ is wrong with probability $\eta_j(x)$.",
            "That is the probability of being right.",
        ),
        (
            """The class with the largest posterior is always the one under which $x$ has
            the largest density.""",
            "Bayes' rule also multiplies each density by the prior of its class.",
        ),
        (
            "Since $h^*$ predicts the likeliest class, it never makes an error.",
            "A less likely class still occurs at times.",
        ),
    ]
    steps = proof(
        r"At $x$, predicting class $j$ is wrong with probability $\sum_{k\ne j}\eta_k(x)$.",
        r"The posteriors add up to 1, so this probability is $1-\eta_j(x)$.",
        r"""So the probability of an error at $x$ is at least $1-\max_k\eta_k(x)$, with
        equality for the class that $h^*$ predicts.""",
        (
            """By the tower rule, a classifier's error rate is the mean over $x$ of its
            probability of an error at $x$.""",
            [],
        ),
        (
            rf"""So every error rate is at least $1-{E}[\max_k\eta_k(x)]$, and $h^*$ attains
            this bound.""",
            [2, 3],
        ),
        false=draw.shuffled(false)[:3],
        hint="Work at one $x$ first, and average at the end.",
    )
    return problem(
        rf"""There may be any number of classes. At a feature $x$, class $k$ has the
        posterior probability $\eta_k(x)$. The classifier $h^*$ predicts a class with the
        largest posterior. The loss is the 0-1 loss.

        **Claim.** No classifier has a lower error rate than $h^*$, whose error rate is
        $1-{E}[\max_k\eta_k(x)]$.""",
        [steps],
    )
