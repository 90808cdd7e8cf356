"""Problem families for 11.07 Bernoulli loss."""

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


@family("Reading a log loss backward", "11.07", "bern-forms", minutes=4, graded=False)
def flipped_label(draw: Draw) -> Problem:
    y, (own, other) = draw.pick([0, 1]), draw.distinct(2, 1, 9)
    q = own / (own + other)
    pi = q if y else 1 - q
    odds = pi / (1 - pi)
    return problem(
        rf"""A case with the label $y={y}$ has the log loss $\log {ratio(1 / q)}$.

        The classifier turns its score $f$ into $\pi=1/(1+e^{{-f}})$, its probability of
        $y=1$. The log loss is $-\log\pi$ if $y=1$ and $-\log(1-\pi)$ if $y=0$.""",
        [
            number(
                r"The probability $\pi$", pi, (1 - pi, "That is the probability of y = 0.")
            ),
            number(
                r"The $k$ for which $f=\log k$",
                odds,
                (1 / odds, "The score is the log-odds of y = 1, whatever the label."),
                (pi, "The score is the log of the odds, not of the probability."),
            ),
            number(
                r"The $k$ for which the loss is $\log k$ if the label is flipped",
                1 / (1 - q),
                (1 - q, "That is the other label's probability. Take its reciprocal."),
                (q, "Flipping the label does not negate the loss. Use 1 − probability."),
            ),
        ],
        rf"""The loss is $\log(1/q)$, where $q$ is the probability given to the observed
        label. So $q={ratio(q)}$, and
        $$\pi = {"q" if y else "1 - q"} = {ratio(pi)}$$
        The score is the logarithm of the odds:
        $$e^f = \frac{{\pi}}{{1-\pi}} = {ratio(odds)}$$
        The other label has the probability $1-q={ratio(1 - q)}$, so its loss is the
        logarithm of
        $$\frac{{1}}{{1-q}} = {ratio(1 / (1 - q))}$$""",
        y=y,
        k=1 / q,
    )


@family("The entropy after a split", "11.07", "bern-splitting", minutes=7)
def split_entropy(draw: Draw) -> Problem:
    shapes = [[1, 0, 0, 0], [1, 1, 0, 0], [2, 1, 1, 0], [1, 1, 1, 1], [4, 2, 1, 1]]
    scales = draw.wholes(2, 1, 8)
    leaves = [[k * c for c in draw.shuffled(draw.pick(shapes))] for k in scales]
    sizes = [total(leaf) for leaf in leaves]
    n = total(sizes)
    require(min(sizes) >= 4 and n in (10, 12, 16, 20, 24, 32, 40, 48, 60, 64, 80))
    entropies, steps = [], ""
    for side, leaf, size in zip(["left", "right"], leaves, sizes, strict=True):
        shares = [count / size for count in leaf if count]
        bits = [share.denominator.bit_length() - 1 for share in shares]
        entropies.append(dot(shares, bits))
        terms = weighted(map(ratio, shares), bits)
        steps += rf"$$\text{{{side}}} = {terms} = {tex(entropies[-1])}$$"
    risk, right = dot(sizes, entropies) / n, [max(leaf) for leaf in leaves]
    error = 1 - total(right) / n
    data = table(["Class", *"ABCD"], ["Left leaf", *leaves[0]], ["Right leaf", *leaves[1]])
    return problem(
        rf"""A tree splits its training cases into two leaves, with these counts: {data}
        Each leaf predicts the constant that is best for its cases, under the loss in
        question. The log loss is $-\log\pi_y$, where $\pi_y$ is the probability given to
        the true class.""",
        [
            number(
                r"The $k$ for which the tree's mean log loss is $k\log2$",
                risk,
                (mean(entropies), "Weight each leaf by its share of the cases."),
                (total(entropies), "Average the leaves' entropies, weighted by size."),
                points=2,
            ),
            number(
                "The tree's mean 0-1 loss",
                error,
                (1 - error, "That is the accuracy. Count the errors."),
            ),
        ],
        rf"""A leaf predicts its class shares, so its mean log loss is their entropy. A
        share of $2^{{-j}}$ has the loss $j\log2$. In units of $\log2$, {steps}
        Weight the leaves by size:
        $$k = {frac(weighted(sizes, entropies), n)} = {tex(risk)}$$
        Under the 0-1 loss a leaf predicts a largest class, and errs on the rest:
        $$1 - {frac(add(right), n)} = {tex(error)}$$""",
        leaves=leaves,
    )


@family(
    "What an altered log loss asks for",
    "11.07",
    "bern-minimizers",
    kind="derivation",
    minutes=10,
)
def altered_log_loss(draw: Draw) -> Problem:
    form, a, b = (
        draw.pick(["flips", "anchor", "weight"]),
        draw.whole(1, 9),
        draw.whole(1, 9),
    )
    # The conditional risk is -(u0 + u1 η) log π - (v0 + v1 η) log(1 - π).
    if form == "flips":
        a, b = a / 20, b / 20
        story = f"""Some labels are recorded wrongly: a 1 becomes a 0 with probability
        {tex(a)}, and a 0 becomes a 1 with probability {tex(b)}. The log loss is computed
        on the recorded label."""
        reason = (
            f"The recorded label is 1 with probability $`{1 - a}*eta + {b}*(1 - eta)`$."
        )
        u0, u1, v0, v1 = b, 1 - a - b, 1 - b, a + b - 1
    elif form == "anchor":
        story = f"""To keep forecasts away from 0 and 1, every case pays its log loss plus
        the penalty $`-{a}*log(pi) - {b}*log(1 - pi)`$."""
        reason = "The penalty is paid whatever the label is."
        u0, u1, v0, v1 = a, Fraction(1), 1 + b, Fraction(-1)
    else:
        a += 1
        story = f"""The log loss of a case with $y=1$ is multiplied by {a}. Every case also
        pays the penalty $`-{b}*log(1 - pi)`$."""
        reason = "The factor applies only if $y=1$, and the penalty is always paid."
        u0, u1, v0, v1 = Fraction(0), a, 1 + b, Fraction(-1)
    u, v = f"({u0} + {u1}*eta)", f"({v0} + {v1}*eta)"
    both = f"({u0 + v0} + {u1 + v1}*eta)"
    risk, slope = f"-{u}*log(pi) - {v}*log(1 - pi)", f"{v}/(1 - pi) - {u}/pi"
    undone = f"({u0 + v0}*pi - {u0})/({u1} - {u1 + v1}*pi)"
    symbols = "eta: 0 to 1 | pi: 0 to 1"
    return problem(
        rf"""A label $y$ is 1 with probability $\eta$ and otherwise 0, where $0<\eta<1$.
        The log loss of a forecast $\pi$ is $-\log\pi$ if the label is 1, and
        $-\log(1-\pi)$ if it is 0.

        {story}""",
        [
            formula(
                r"Derive the expected loss $C(\pi)$ of the forecast $\pi$.",
                risk,
                ("-eta*log(pi) - (1 - eta)*log(1 - pi)", "That is the unaltered log loss."),
                (f"-({risk})", "The logarithms are negative, so each needs a minus sign."),
                symbols=symbols,
                left=r"C(\pi)",
                hint=r"""Weight each loss by its probability, and collect the terms in
                $\log\pi$.""",
                solution=rf"""{reason} Collect the terms of each logarithm:
                $$C(\pi) = `{risk}`$$""",
            ),
            formula(
                r"Derive its derivative with respect to $\pi$.",
                slope,
                (f"-{v}/(1 - pi) - {u}/pi", r"The inner derivative of $1-\pi$ is $-1$."),
                symbols=symbols,
                left=r"C'(\pi)",
                hint=r"""Treat $\eta$ as a constant, and use the chain rule on
                $\log(1-\pi)$.""",
                solution=rf"""The derivative of $\log(1-\pi)$ is $-1/(1-\pi)$, so
                $$C'(\pi) = `{slope}`$$""",
            ),
            formula(
                r"Derive the forecast $\pi^*$ with the least expected loss.",
                f"{u}/{both}",
                ("eta", "That is the minimizer of the unaltered log loss."),
                (f"{u}/{v}", r"Those are the odds $\pi^*/(1-\pi^*)$. Solve for $\pi^*$."),
                symbols="eta: 0 to 1",
                left=r"\pi^*",
                hint=r"Set the derivative to 0, and multiply by $\pi(1-\pi)$.",
                method=["Sets the derivative to 0.", "Says why this point is a minimum."],
                show="the forecast with the least expected loss is",
                solution=rf"""Multiplied by $\pi(1-\pi)$, the derivative is
                $`{both}*pi - {u}`$. This changes from negative to positive at
                $$\pi^* = `{u}/{both}`$$""",
            ),
            formula(
                r"A perfectly trained model forecasts $\pi$. Derive $\eta$ from it.",
                undone,
                ("pi", r"The altered loss does not ask for $\eta$ itself."),
                symbols="pi: 0 to 1",
                left=r"\eta",
                hint=r"""Put $\pi$ in place of $\pi^*$ in the last result, and solve for
                $\eta$.""",
                method=r"Solves the condition for the minimum for $\eta$.",
                solution=rf"""At the minimum, $`{both}*pi`$ equals $`{u}`$. Bring the terms
                with $\eta$ to one side, and divide: $$\eta = `{undone}`$$""",
            ),
        ],
        """The model's output is not the probability of $y=1$ until it is corrected in this
        way.""",
        form=form,
        a=a,
        b=b,
    )


@family("Find the error: the best score", "11.07", "bern-minimizers", kind="error")
def log_odds_error(draw: Draw) -> Problem:
    (a, b), k, slip = draw.coprime(1, 7), draw.integer(2, 5), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        one = a if slip == 0 else a * k
        top, bottom = ("(1 - eta)", "eta") if slip == 2 else ("eta", "(1 - eta)")
        weight = Fraction(b * k, one) if slip == 2 else Fraction(one, b * k)
        growth = f"exp({-k if slip == 1 else k}*f)"
        odds = f"{weight}*{top}/{bottom}"
        if slip == 1:
            odds = f"{1 / weight}*{bottom}/{top}"
        return [
            f"{-one}/(1 + exp({k}*f))",
            f"{b * k}*{growth}/(1 + exp({k}*f))",
            odds,
            f"{k if slip == 3 else Fraction(1, k)}*log({odds})",
        ]

    why = [
        f"The inner derivative of ${-k}f$ is ${-k}$, and the factor {k} was lost.",
        f"""The numerator is the derivative of $`exp({k}*f)`$, so its exponent keeps its
        sign.""",
        r"The fraction is upside down: a larger $\eta$ must give a larger score.",
        f"The logarithm gives ${k}f^*$, so it must be divided by {k}.",
    ]
    return problem(
        rf"""A score $f$ has the loss $L_1=`{a}*log(1 + exp(-{k}*f))`$ if $y=1$, which has
        the probability $\eta$. Otherwise it has the loss $L_0=`{b}*log(1 + exp({k}*f))`$. A
        student solves $\eta L_1'+(1-\eta)L_0'=0$ for the best score $f^*$, and makes one
        error.""",
        find_the_error(
            ["L_1'", "L_0'", f"e^{{{k}f^*}}", "f^*"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="f: -1 to 1 | eta: 0 to 1",
        ),
        a=a,
        b=b,
        k=k,
        shown=lines(slip),
    )


@family(
    "Prove that the log loss asks for the true probability",
    "11.07",
    "bern-minimizers",
    kind="proof",
    minutes=7,
    graded=False,
)
def log_loss_proof(draw: Draw) -> Problem:
    false = [
        (
            r"By the chain rule, $C'(\pi)=-\frac\eta\pi-\frac{1-\eta}{1-\pi}$.",
            r"""The inner derivative of $1-\pi$ is $-1$, which changes the sign of the
            second term.""",
        ),
        (
            r"""Weighting the two losses gives $C(\pi)$ as
            $-\pi\log\eta-(1-\pi)\log(1-\eta)$.""",
            """The true probability gives the weights, and the forecast stands inside the
            logarithms.""",
        ),
        (
            r"At $\pi=\eta$ the expected loss is 0, and no loss is lower.",
            r"The expected loss there is the entropy of $\eta$, which is positive.",
        ),
        (
            "The logarithm is concave, so $C$ is concave too.",
            "The minus signs make $C$ convex.",
        ),
        (
            r"The sigmoid is inverted by $f=\log\pi$.",
            """Its inverse is the log-odds. The logarithm of a probability is never
            positive.""",
        ),
    ]
    steps = proof(
        r"Weighting the two losses gives $C(\pi)$ as $-\eta\log\pi-(1-\eta)\log(1-\pi)$.",
        r"By the chain rule, $C'(\pi)=-\frac\eta\pi+\frac{1-\eta}{1-\pi}$.",
        r"Over a common denominator, $C'(\pi)=\frac{\pi-\eta}{\pi(1-\pi)}$.",
        r"""The denominator $\pi(1-\pi)$ is positive, so $C$ falls until $\pi=\eta$ and
        rises after it.""",
        (
            r"""The sigmoid takes each value $\pi$ between 0 and 1 exactly once, at
            $f=\log\frac{\pi}{1-\pi}$.""",
            [],
        ),
        (
            r"""So the only best score is the one whose forecast is $\eta$, which is
            $\log\frac{\eta}{1-\eta}$.""",
            [3, 4],
        ),
        false=draw.shuffled(false)[:3],
        hint="Write down the expected loss, and find the sign of its derivative.",
    )
    return problem(
        r"""A label is 1 with probability $\eta$ and otherwise 0, where $0<\eta<1$. Let
        $C(\pi)$ be the expected log loss of a forecast $0<\pi<1$. A score $f$ gives the
        forecast $\pi=1/(1+e^{-f})$.

        **Claim.** The only best forecast is $\pi=\eta$, and the only best score is
        $\log\frac{\eta}{1-\eta}$.""",
        [steps],
    )
