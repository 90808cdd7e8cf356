"""Problem families for C. Intervals and whole distributions."""

from fractions import Fraction
from math import ceil

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    family,
    frac,
    listing,
    number,
    problem,
    require,
    tex,
    total,
    weighted,
)


@family("Scoring an interval", "C", "interval-score", minutes=5)
def interval_score(draw: Draw) -> Problem:
    low, span, alpha = (
        draw.whole(10, 25),
        draw.whole(4, 12),
        draw.among("0.05 0.1 0.2 0.4 0.5"),
    )
    high, misses = low + span, draw.wholes(2, 1, 5)
    inside = [low + k for k in draw.distinct(draw.integer(2, 3), 1, int(span) - 1)]
    y = draw.shuffled([low - misses[0], high + misses[1], *inside])
    penalty, level = 2 / alpha * total(misses) / len(y), 1 - alpha / 2
    return problem(
        rf"""A forecast gives the interval $[l,u]=[{low},{high}]$ every day, and the
        outcomes are {listing(y)}. Take $\alpha={tex(alpha)}$.

        The interval score is the width $u-l$, plus $2/\alpha$ times the distance from $y$
        to the interval if $y$ falls outside.""",
        [
            number(
                "The mean score",
                span + penalty,
                (penalty, "Add the width."),
                (span + penalty / 2, "A miss costs 2/α per unit, not 1/α."),
                (span + penalty * len(y), "Average the penalties over all days."),
                points=2,
            ),
            number(
                "The expected score is least when $u$ is a quantile of $y$. Its level",
                level,
                (1 - alpha, "That is the coverage. Each tail gets half of α."),
                (alpha / 2, "That is the level of the lower end."),
            ),
        ],
        rf"""Every day's score includes the width. One outcome is below the interval by
        {misses[0]}, and one above it by {misses[1]}:
        $${span} + {frac(2, alpha)} \cdot {frac(add(misses), len(y))}
         = {tex(span + penalty)}$$
        Raising $u$ costs 1 per unit and saves $2/\alpha$ whenever $y>u$. The two balance at
        $P(y>u)=\alpha/2$, so the level is
        $$1 - {frac(alpha, 2)} = {tex(level)}$$""",
        decimals=3,
        low=low,
        high=high,
        alpha=alpha,
        y=y,
    )


@family("A split conformal interval", "C", "interval-conformal", minutes=5)
def conformal_interval(draw: Draw) -> Problem:
    n, alpha = draw.integer(8, 13), draw.among("0.1 0.2 0.25 0.3")
    errors, f = draw.distinct(n, 1, 30), draw.whole(40, 90)
    k, plain, ordered = ceil((n + 1) * (1 - alpha)), ceil(n * (1 - alpha)), sorted(errors)
    require(k <= n)
    q, coverage = ordered[k - 1], Fraction(k, n + 1)
    return problem(
        rf"""On $n={n}$ cases that it was not fitted to, a model has the absolute errors
        {listing(errors)}. For a new case it predicts {f}. Split conformal prediction gives
        the interval ${f}\pm q$, for a coverage of at least {tex(1 - alpha)}.

        Here $q$ is the $k$th smallest error, with the least $k$ that guarantees this
        coverage. All cases are independent draws from one distribution, and ties have
        probability 0.""",
        [
            number(
                "The upper end of the interval",
                f + q,
                (f + ordered[plain - 1], "The new case counts too: use n + 1, not n."),
                (q, "That is q. Add the prediction."),
                points=2,
            ),
            number(
                "The method's exact coverage, over all draws of the cases",
                coverage,
                (Fraction(k, n), "The new error has n + 1 possible ranks."),
            ),
        ],
        rf"""Among all $n+1$ errors, the new one is equally likely to have any rank. So the
        coverage is $k/(n+1)$, and $k$ must be at least
        $${weighted([n + 1], [1 - alpha])} = {tex((n + 1) * (1 - alpha))}$$
        Take $k={k}$. The sorted errors are {listing(ordered)}, so $q={q}$:
        $$\text{{upper end}} = {f} + {q} = {f + q}$$
        $$\text{{coverage}} = {frac(k, n + 1)} = {tex(coverage)}$$""",
        errors=errors,
        f=f,
        target=1 - alpha,
    )
