"""Problem families for 11.10 Advanced classification losses."""

from fractions import Fraction
from math import gcd

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
    family,
    frac,
    listing,
    number,
    problem,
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
                ("2η − 1", f"The hinge loss forgets η. {tip}"),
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
