"""Problem families for 11.05 Advanced regression losses."""

from fractions import Fraction
from math import ceil

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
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


@family("A Huber constant by hand", "11.05", "advreg-huber", minutes=8)
def huber_constant(draw: Draw) -> Problem:
    c, delta, side = draw.whole(20, 50), draw.integer(2, 4), draw.pick([-1, 1])
    inner = draw.wholes(2, 1 - delta, delta - 1)
    inner.append(-side * delta - total(inner))
    require(abs(inner[2]) < delta)
    sides = draw.pick([[side], [side, side, -side]])
    r = sorted(inner + [s * (delta + draw.whole(2, 12)) for s in sides])
    y, inliers = [c + d for d in r], sorted(c + d for d in inner)
    pulls = [d if d in inner else delta * d / abs(d) for d in r]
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
                (mean(inliers), "Far readings still pull, each with strength δ."),
                (mean(y), "That is the mean. Huber caps each pull at δ."),
                (
                    mean(y[n // 2 - 1 : n // 2 + 1]),
                    "That is the median. Near readings pull by their residual.",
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
        rf"""The loss is convex, so $c$ is best when the pulls, the residuals clipped to
        $\pm\delta$, add up to 0. Guess that only {listing(inliers)} lie within $\delta$ of
        $c$. The rest then pull by ${side * delta:+}$ in all, which the residuals of these
        three must cancel:
        $$c = {frac(add([*inliers, side * delta]), 3)} = {c}$$
        The residuals confirm the guess:
        {table(["$r$", *r], ["Pull", *pulls], ["Loss", *losses])}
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
        rf"""The level is the cost of too few, as a share of both costs:
        $$\alpha = {frac(short, add([short, spare]))} = {tex(alpha)}$$
        Sort the days: {listing(ordered)}. As $n\alpha={tex(n * alpha)}$ is not whole, round
        it up: the $\alpha$-quantile has rank {rank}, so $c={c}$. Over all days, the
        shortfall is then {lacking} and the surplus {left}:
        $${frac(weighted([short, spare], [lacking, left]), n)} = {tex(risk)}$$""",
        y=y,
        short=short,
        spare=spare,
    )
