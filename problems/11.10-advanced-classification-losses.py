"""Problem families for 11.10 Advanced classification losses."""

from fractions import Fraction
from math import gcd

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    choice,
    family,
    find_the_error,
    formula,
    frac,
    listing,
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


@family(
    "Minimizers of three margin losses",
    "11.10",
    "margin-minimizers",
    minutes=9,
    graded=False,
)
def margin_minimizers(draw: Draw) -> Problem:
    a, b = draw.distinct(2, 1, 9)
    require(gcd(int(a), int(b)) == 1 and (a > b) == draw.verdict(2))
    eta = a**2 / (a**2 + b**2)
    p, q, hinge = ratio(eta), ratio(1 - eta), 2 * min(eta, 1 - eta)
    exponential, tip = 2 * a * b / (a**2 + b**2), "Its risk is linear between −1 and 1."
    return problem(
        rf"""At some $x$, the label is $y=+1$ with probability $\eta={p}$, and otherwise
        $-1$.

        For each loss, $f^*$ is the real score with the least expected loss at this $x$.
        Logarithms are natural.""",
        [
            choice(
                r"Hinge loss $\max(0,1-yf)$: $f^*$ is",
                a > b,
                ("−1", "That is the minimizer when η < ½."),
                ("+1", "That is the minimizer when η > ½."),
                (
                    "2η − 1",
                    f"The best hinge score depends only on which label is likelier. {tip}",
                ),
            ),
            number(
                "The least expected hinge loss",
                hinge,
                (hinge / 2, "A wrong label has the margin −1, which costs 2."),
            ),
            number(
                "Squared loss $(1-yf)^2$: $f^*$",
                2 * eta - 1,
                (eta, "The labels are ±1, so their mean is not η."),
            ),
            number(
                r"Exponential loss $e^{-yf}$: the $k$ for which $f^*=\log k$",
                a / b,
                (a**2 / b**2, "The minimizer is half of the log-odds."),
                (b / a, "The odds have η on top."),
            ),
            number(
                "The least expected exponential loss",
                exponential,
                (exponential / 2, "Both labels contribute, and equally."),
            ),
        ],
        rf"""**Hinge.** On $[-1,1]$ the risk is the line $1+(1-2\eta)f$, and outside it
        rises. So $f^*$ is the likelier label, ${1 if a > b else -1:+}$, and the other label
        costs 2:
        $$C_\eta(f^*) = 2 \cdot {ratio(hinge / 2)} = {tex(hinge)}$$
        **Squared.** The loss equals $(y-f)^2$, so $f^*$ is the mean label:
        $$f^* = {p} - {q} = {tex(2 * eta - 1)}$$
        **Exponential.** With $k=e^f$ the risk is $\eta/k+(1-\eta)k$. Its derivative is 0
        where $k^2=\eta/(1-\eta)$:
        $$k = \sqrt{{{ratio(a**2 / b**2)}}} = {tex(a / b)}$$
        $$C_\eta(f^*) = {weighted([p, q], [ratio(b / a), ratio(a / b)])}
        = {tex(exponential)}$$""",
        decimals=3,
        eta=eta,
    )


@family(
    "From a score back to a probability",
    "11.10",
    "margin-minimizers",
    minutes=5,
)
def score_probability(draw: Draw) -> Problem:
    (a, b), (c, d) = draw.distinct(2, 1, 7), draw.distinct(2, 1, 4)
    score = draw.nonzero(9) / 10
    logistic, exponential = a / (a + b), c**2 / (c**2 + d**2)
    require(len({logistic, exponential, (1 + score) / 2}) == 3)
    return problem(
        r"""Three classifiers for labels $y=\pm1$ each return the score $f^*$ that minimizes
        their expected loss. Each is shown a different case. Recover that case's probability
        $\eta$ of $y=+1$. Logarithms are natural.""",
        [
            number(
                rf"Bernoulli loss $\log(1+e^{{-yf}})$, with $f^*=\log {ratio(a / b)}$",
                logistic,
                (1 - logistic, "That is the probability of y = −1."),
                (a**2 / (a**2 + b**2), "This score is the whole log-odds, not half."),
            ),
            number(
                rf"Exponential loss $e^{{-yf}}$, with $f^*=\log {ratio(c / d)}$",
                exponential,
                (c / (c + d), "This score is half of the log-odds."),
            ),
            number(
                rf"Squared loss $(1-yf)^2$, with $f^*={tex(score)}$",
                (1 + score) / 2,
                (score, "The score is the mean of a ±1 label, 2η − 1."),
            ),
        ],
        rf"""Set the derivative of $\eta L(f)+(1-\eta)L(-f)$ to 0. For the Bernoulli loss,
        the odds $\eta/(1-\eta)$ are then $e^{{f^*}}$:
        $$\eta = {frac(a / b, add([1, a / b]))} = {tex(logistic)}$$
        For the exponential loss they are $e^{{2f^*}}$:
        $$\eta = {frac(c**2 / d**2, add([1, c**2 / d**2]))} = {tex(exponential)}$$
        For the squared loss, $f^*=2\eta-1$:
        $$\eta = {frac(add([1, score]), 2)} = {tex((1 + score) / 2)}$$""",
        logistic=a / b,
        exponential=c / d,
        squared=score,
    )


@family("AUC by counting pairs", "11.10", "margin-auc-definition", minutes=5)
def auc_pairs(draw: Draw) -> Problem:
    plus, minus = draw.integer(3, 5), draw.integer(3, 5)
    positive, negative = (
        sorted(draw.distinct(plus, -4, 9)),
        sorted(draw.distinct(minus, -8, 5)),
    )
    require(len({*positive} & {*negative}) == 1 and 0 not in positive + negative)
    wins = [total(s > t for t in negative) for s in positive]
    pairs, n = plus * minus, plus + minus
    auc = (total(wins) + Fraction(1, 2)) / pairs
    wrong = [total(s < 0 for s in positive), total(s > 0 for s in negative)]
    tie, error = "A tied pair counts one half.", total(wrong) / n
    return problem(
        rf"""A classifier scores the positive cases {listing(positive)} and the negative
        cases {listing(negative)}.

        The AUC is the share of positive–negative pairs in which the positive case scores
        higher. A tie counts one half.""",
        [
            number(
                "The AUC",
                auc,
                (total(wins) / pairs, tie),
                ((total(wins) + 1) / pairs, tie),
                (1 - auc, "Count the pairs that the positive case wins."),
                points=2,
            ),
            number(
                "The error rate of predicting the sign of the score",
                error,
                (1 - error, "That is the accuracy."),
                (1 - auc, "The AUC is about ranks. The error depends on the threshold."),
            ),
        ],
        rf"""Count the negative cases strictly below each positive one:
        {table(["Score", *positive], ["Wins", *wins])}
        One more pair is tied:
        $$\text{{AUC}} = {frac(f"{total(wins)} + 0.5", weighted([plus], [minus]))}
        = {tex(auc)}$$
        The errors are the positive cases below 0 and the negative cases above 0:
        $${frac(add(wrong), n)} = {tex(error)}$$""",
        positive=positive,
        negative=negative,
    )


@family(
    "The best score under a weighted margin loss",
    "11.10",
    "margin-minimizers",
    kind="derivation",
    minutes=10,
)
def weighted_margin(draw: Draw) -> Problem:
    form, (a, b), k = (
        draw.pick(["exponential", "logistic", "squared"]),
        draw.coprime(1, 6),
        draw.integer(2, 5),
    )
    u, v, up, down = f"{a}*eta", f"{b}*(1 - eta)", f"exp({k}*f)", f"exp(-{k}*f)"
    uk, vk = f"{a * k}*eta", f"{b * k}*(1 - eta)"
    rate = 2 * k if form == "exponential" else k
    # The loss, its values at f and -f, and the sizes of the two terms of the derivative.
    loss, plus, minus, falls, rises = {
        "exponential": (f"exp(-{k}*v)", down, up, f"{uk}*{down}", f"{vk}*{up}"),
        "logistic": (
            f"log(1 + exp(-{k}*v))",
            f"log(1 + {down})",
            f"log(1 + {up})",
            f"{uk}/(1 + {up})",
            f"{vk}*{up}/(1 + {up})",
        ),
        "squared": (
            f"({k} - v)^2",
            f"({k} - f)^2",
            f"({k} + f)^2",
            f"{2 * a}*eta*({k} - f)",
            f"{2 * b}*(1 - eta)*({k} + f)",
        ),
    }[form]
    if form == "squared":
        best, unweighted = (
            f"{k}*({a + b}*eta - {b})/({b} + {a - b}*eta)",
            f"{k}*(2*eta - 1)",
        )
        inverse = f"{b}*({k} + f)/({k * (a + b)} + {b - a}*f)"
        condition = f"$`{u}*({k} - f)`$ equals $`{v}*({k} + f)`$"
    else:
        best, unweighted = f"1/{rate}*log({u}/({v}))", f"log(eta/(1 - eta))/{rate}"
        inverse = f"{b}/({b} + {a}*exp(-{rate}*f))"
        condition = f"$`exp({rate}*f)`$ equals $`{u}/({v})`$"
    symbols = "eta: 0 to 1 | f: -1 to 1"
    return problem(
        rf"""A label $y$ is $+1$ with probability $\eta$ and otherwise $-1$, where
        $0<\eta<1$. A score $f$ has the margin $v=yf$. Its loss is $`{loss}`$ times a
        weight, which is {a} if $y=+1$ and {b} if $y=-1$.""",
        [
            formula(
                "Derive the conditional risk $C(f)$.",
                f"{u}*{plus} + {v}*{minus}",
                (f"({u} + {v})*{plus}", "For a negative label, the margin is $-f$."),
                (f"eta*{plus} + (1 - eta)*{minus}", "The weights are missing."),
                symbols=symbols,
                left="C(f)",
                hint="""Write down the margin for each label, and weight its loss by the
                label's probability.""",
                solution=rf"""The margin is $f$ with probability $\eta$, and otherwise $-f$.
                So
                $$C(f) = `{u}*{plus} + {v}*{minus}`$$""",
            ),
            formula(
                "Derive its derivative with respect to $f$.",
                f"{rises} - {falls}",
                (
                    f"{rises} + {falls}",
                    "In the term of the positive label, the inner derivative is negative.",
                ),
                symbols=symbols,
                left="C'(f)",
                hint="""Use the chain rule on each term, and watch the sign of the inner
                derivative.""",
                solution=f"By the chain rule, $$C'(f) = `{rises} - {falls}`$$",
            ),
            formula(
                "Derive the best score $f^*$.",
                best,
                (unweighted, "That is the best score without the weights."),
                (f"-({best})", r"The best score must rise with $\eta$. Check the signs."),
                symbols="eta: 0 to 1",
                left="f^*",
                hint="""Set the derivative to 0, and bring everything that holds $f$ to one
                side.""",
                method=["Sets the derivative to 0.", "Says why this is a minimum."],
                show="the best score is",
                solution=f"""The risk is strictly convex, and its derivative is 0 where
                {condition}. So
                $$f^* = `{best}`$$""",
            ),
            formula(
                r"A perfectly trained model gives the score $f$. Derive $\eta$ from it.",
                inverse,
                (f"1 - {inverse}", "That is the probability of the negative label."),
                (
                    "1/(1 + exp(-f))",
                    "The sigmoid inverts only the best score of the plain Bernoulli loss.",
                ),
                symbols="f: -1 to 1",
                left=r"\eta",
                hint=r"Solve the same equation for $\eta$ instead of $f$.",
                method=r"Solves the condition for the minimum for $\eta$.",
                solution=rf"""At the best score, {condition}. Solve this for $\eta$:
                $$\eta = `{inverse}`$$""",
            ),
        ],
        rf"""The best score changes its sign at $\eta={ratio(Fraction(b, a + b))}$, and not
        at $1/2$. So its sign is the best decision when a missed positive costs {a} and a
        false alarm {b}.""",
        form=form,
        a=a,
        b=b,
        k=k,
    )


@family("Find the error: a squared margin loss", "11.10", "margin-minimizers", kind="error")
def margin_error(draw: Draw) -> Problem:
    a, b, slip = draw.whole(1, 9), draw.whole(2, 9), draw.verdict(4)

    def lines(slip: int | None) -> list[str]:
        cross, t = (1 if slip == 0 else 2) * a * b, "(2*eta - 1)"
        slope = (1 if slip == 1 else 2) * b * b
        best = slope / cross if slip == 2 else cross / slope
        gain = cross * best - (0 if slip == 3 else b * b * best**2)
        return [
            f"{a * a} - {cross}*{t}*f + {b * b}*f^2",
            f"{slope}*f - {cross}*{t}",
            f"{best}*{t}",
            f"{a * a} - ({gain})*{t}^2",
        ]

    require(a != b)
    why = [
        "The cross term of a square has the factor 2.",
        "The derivative of $f^2$ is $2f$, and the factor 2 was lost.",
        "The fraction is upside down: divide by the coefficient of $f$.",
        "The term in $f^2$ was left out when $f^*$ was put into the risk.",
    ]
    return problem(
        rf"""A label $y$ is $+1$ with probability $\eta$, and otherwise $-1$. A score $f$
        has the loss $`({a} - {b}*y*f)^2`$. A student finds the conditional risk $C$, its
        minimizer $f^*$ and its minimum, and makes one error.""",
        find_the_error(
            ["C(f)", "C'(f)", "f^*", "C(f^*)"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="eta: 0 to 1 | f: -2 to 2",
        ),
        a=a,
        b=b,
        shown=lines(slip),
    )


@family(
    "Prove what the exponential loss asks for",
    "11.10",
    "margin-minimizers",
    kind="proof",
    minutes=7,
    graded=False,
)
def exponential_proof(draw: Draw) -> Problem:
    false = [
        (
            r"Replacing $y$ by its mean gives $C(f)=e^{-(2\eta-1)f}$.",
            "The mean of an exponential is not the exponential of the mean.",
        ),
        (
            r"This derivative is 0 exactly when $e^f=\eta/(1-\eta)$.",
            "Dividing $e^f$ by $e^{-f}$ gives $e^{2f}$.",
        ),
        (
            r"Its derivative is $C'(f)=\eta e^{-f}+(1-\eta)e^f$.",
            "The inner derivative of $-f$ is $-1$.",
        ),
        (
            "The loss falls as the margin grows, so $C$ falls as $f$ grows.",
            "For a negative label, a larger score means a smaller margin.",
        ),
        (
            r"Since $\eta$ is a probability, the best score lies between $-1$ and $1$.",
            r"The best score grows without bound as $\eta$ approaches 1.",
        ),
    ]
    steps = proof(
        r"The margin is $f$ or $-f$, so $C(f)=\eta e^{-f}+(1-\eta)e^f$.",
        r"Its derivative is $C'(f)=-\eta e^{-f}+(1-\eta)e^f$.",
        r"This derivative is 0 exactly when $e^{2f}=\eta/(1-\eta)$.",
        (
            "As a sum of two exponentials with positive weights, $C$ is strictly convex.",
            [0],
        ),
        (
            r"""So the root of the derivative, $\frac12\log\frac{\eta}{1-\eta}$, is the only
            minimizer.""",
            [2, 3],
        ),
        r"""This minimizer is positive exactly when the odds exceed 1, that is, when
        $\eta>\frac12$.""",
        false=draw.shuffled(false)[:3],
        hint="""Find the point where the derivative is 0, and show separately that such a
        point is the minimum.""",
    )
    return problem(
        rf"""A label $y$ is $+1$ with probability $\eta$ and otherwise $-1$, where
        $0<\eta<1$. Let $C(f)$ be the expected exponential loss ${E}[e^{{-yf}}]$ of a score
        $f$.

        **Claim.** The only best score is $\frac12\log\frac{{\eta}}{{1-\eta}}$, and it is
        positive exactly when $\eta>\frac12$.""",
        [steps],
    )
