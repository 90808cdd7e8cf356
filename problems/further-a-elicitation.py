"""Problem families for A. What can a loss ask for?."""

from fractions import Fraction
from itertools import accumulate
from math import ceil

from riskmin_course.problems import (
    Draw,
    Problem,
    dot,
    family,
    frac,
    listing,
    mean,
    number,
    problem,
    require,
    table,
    tex,
    total,
    weighted,
)


@family("An expectile by hand", "A", "elicit-expectile", minutes=7)
def expectile(draw: Draw) -> Problem:
    y, alpha = sorted(draw.distinct(5, 1, 30)), draw.among("0.1 0.2 0.25 0.75 0.8 0.9")
    # The balance falls as c rises, so it is still positive at the values below its root.
    cut = sum(total(abs(alpha - (v < c)) * (v - c) for v in y) > 0 for c in y)
    w, sums = [1 - alpha, alpha], [total(y[:cut]), total(y[cut:])]
    c = dot(w, sums) / dot(w, [cut, 5 - cut])
    require(c not in y and c.denominator <= 4)
    return problem(
        rf"""Five insurance claims have the sizes {listing(y)}. Take $\alpha={tex(alpha)}$.

        The expectile loss of a residual $r=y-c$ is $\alpha r^2$ if $r\ge0$, and
        $(1-\alpha)r^2$ otherwise.""",
        [
            number(
                "The constant $c$ with the least mean loss",
                c,
                (y[ceil(5 * alpha) - 1], "That is a quantile. Here distances matter too."),
                (mean(y), "The mean is the expectile at α = ½ only."),
                points=3,
            ),
        ],
        rf"""The derivative is 0 where $c$ is the weighted mean of the claims, with weight
        $1-\alpha$ below $c$ and $\alpha$ above. Try the gaps between claims in turn. With
        {listing(y[:cut])} below and the rest above,
        $$c = {frac(weighted(w, sums), weighted(w, [cut, 5 - cut]))} = {tex(c)}$$
        This does lie between {y[cut - 1]} and {y[cut]}, and the loss is strictly convex,
        so no other gap works.""",
        y=y,
        alpha=alpha,
    )


@family("What percentage errors ask for", "A", "elicit-mape", minutes=6)
def mape_constant(draw: Draw) -> Problem:
    divisors = [4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 60, 120]
    y = sorted(map(Fraction, draw.shuffled(divisors)[:5]))
    w = [120 / v for v in y]
    half, running = total(w) / 2, list(accumulate(w))
    require(half not in running)
    c = y[sum(below < half for below in running)]
    errors = [100 * abs(v - c) / v for v in y]
    require(all(error.denominator <= 3 for error in errors))
    return problem(
        rf"""A shop's sales in five weeks were {listing(y)}.

        A constant forecast $c$ is scored by the mean absolute percentage error (MAPE), the
        mean of $100\,|y_i-c|/y_i$.""",
        [
            number(
                "The best forecast $c$",
                c,
                (y[2], "That is the plain median. Small values weigh more here."),
                (mean(y), "That is the mean, which minimizes squared error."),
                points=2,
            ),
            number(
                "Its MAPE, in percent",
                mean(errors),
                (mean([100 * abs(v - c) / c for v in y]), "Divide by y, not by c."),
                (mean(errors) / 100, "Give it in percent."),
            ),
        ],
        rf"""This is the L1 loss with weights $1/y$, so a weighted median is best. Scale the
        weights by 120:
        {table(["$y$", *y], ["Weight", *w], ["Running sum", *running])}
        The running sum first passes half of the total at $c={c}$. The percentage errors are
        then {listing(errors)}:
        $$\text{{MAPE}} = {frac(total(errors), 5)} = {tex(mean(errors))}$$""",
        y=y,
    )
