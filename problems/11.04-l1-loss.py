"""Problem families for 11.04 L1 loss."""

from fractions import Fraction
from itertools import accumulate

from riskmin_course.problems import (
    Draw,
    E,
    Problem,
    add,
    dot,
    family,
    frac,
    listing,
    mean,
    number,
    problem,
    require,
    square,
    table,
    tex,
    weighted,
)


@family("All the L1 minimizers", "11.04", "l1-medians", minutes=5)
def l1_interval(draw: Draw) -> Problem:
    y, p = sorted(draw.distinct(4, 1, 16)), draw.probabilities(4)
    cdf, half = list(accumulate(p)), Fraction(1, 2)
    require((half in cdf) == draw.verdict(2))
    low = next(v for v, below in zip(y, cdf, strict=True) if below >= half)
    high = next(v for v, below in zip(y, cdf, strict=True) if below > half)
    require([low, high] != y[1:3])  # Or the probabilities could be ignored.
    distances = [abs(v - low) for v in y]
    risk, running = dot(p, distances), table(["$c$", *y], [r"$P(y\le c)$", *cdf])
    slips = [
        (dot(p, y), "That is the mean, which minimizes squared error."),
        (mean(y[1:3]), "The values are not equally likely: add up their probabilities."),
    ]
    return problem(
        rf"""A repair takes $y$ days:
        {table(["$y$", *y], ["Probability", *p])}
        A quote of $c$ days, any real number, has the risk $R(c)={E}|y-c|$. Its minimizers
        form an interval, which may be a single point.""",
        [
            number("The smallest minimizer", low, *slips),
            number("The largest minimizer", high, *slips),
            number(
                "The minimal risk",
                risk,
                (mean(distances), "Weight each distance by its probability."),
            ),
        ],
        rf"""The minimizers are the medians: all $c$ with $P(y<c)\le\frac12\le P(y\le c)$.
        {running}
        The last row first reaches one half at ${low}$, the smallest median, and first
        exceeds it at ${high}$, the largest.
        $$R({low}) = {weighted(p, distances)} = {tex(risk)}$$""",
        y=y,
        p=p,
    )


@family("What an outlier does to the L1 fit", "11.04", "l1-pairing", minutes=4)
def median_outlier(draw: Draw) -> Problem:
    n = draw.pick([5, 7])
    y, shift = draw.distinct(n, 10, 39), draw.whole(3, 20)
    ordered = sorted(y)
    median, top = ordered[n // 2], ordered[-1]
    distances = [abs(v - median) for v in ordered]
    risk = mean(distances)
    return problem(
        rf"""A courier weighs {n} parcels, in kilograms: {listing(y)}. By a typing error,
        the {top} is stored as {top + n * shift}.

        A constant $c$ is fitted by minimizing $\hat R(c)$, the mean of $|y_i-c|$.""",
        [
            number(
                r"The minimum of $\hat R$ on the true weights",
                risk,
                (risk * n, "That is the sum. A risk is a mean."),
            ),
            number(
                "The best constant on the stored weights",
                median,
                (mean(y) + shift, "That is the mean, which follows the outlier."),
                (median + shift, "The mean moves that far. The median ignores distance."),
            ),
            number(
                r"The minimum of $\hat R$ on the stored weights",
                risk + shift,
                (risk, "The minimizer stays, but the outlier's loss grows."),
                (risk + n * shift, "Only one of the n losses grows: divide by n."),
            ),
        ],
        rf"""The best constant is the median, the middle of {listing(ordered)}. With the
        distances from it,
        $$\hat R({median}) = {frac(add(distances), n)} = {tex(risk)}$$
        The error leaves the order as it is, so the median stays ${median}$. One loss grows
        by {n * shift}:
        $$\hat R({median}) = {tex(risk)} + {frac(n * shift, n)} = {tex(risk + shift)}$$""",
        y=y,
        stored=top + n * shift,
    )


@family("One law, three losses", "11.04", "l1-minimizer", minutes=14)
def loss_table(draw: Draw) -> Problem:
    # In each of these laws, the mode is unique and is not the median.
    skewed = draw.pick(["4321", "4312", "4231", "4213"])
    first = [Fraction(int(k), 10) for k in skewed[:: draw.pick([1, -1])]]
    y, rows = sorted(draw.distinct(4, 0, 9)), [first, draw.probabilities(4)]
    require(max(rows[1]) > max(first))
    w = [k / 5 for k in draw.split(5, 2)]
    rows.append([dot(w, pair) for pair in zip(*rows, strict=True)])
    half = Fraction(1, 2)
    require(all(p.count(max(p)) == 1 and half not in accumulate(p) for p in rows))
    medians = [y[sum(below < 0.5 for below in accumulate(p))] for p in rows]
    modes, means = [y[p.index(max(p))] for p in rows], [dot(p, y) for p in rows]
    fits = {"L2": means, "L1": medians, "0-1": modes}
    risks = {
        "L2": [dot(p, [(v - c) ** 2 for v in y]) for p, c in zip(rows, means, strict=True)],
        "L1": [dot(p, [abs(v - c) for v in y]) for p, c in zip(rows, medians, strict=True)],
        "0-1": [1 - max(p) for p in rows],
    }
    parts, steps, second = [], "", dot(rows[0], [v**2 for v in y])
    for loss, fit in fits.items():
        here, there, overall = risks[loss]
        bayes = dot(w, [here, there])
        at_zero = [
            (f[0], f"That is the minimizer of the {other} loss.")
            for other, f in fits.items()
            if other != loss
        ]
        blend = (dot(w, fit[:2]), "Average the rows first, and minimize afterward.")
        parts += [
            number(f"{loss}: $f^*(0)$", fit[0], *at_zero),
            number(f"{loss}: $R^*$", bayes, (overall, "That is the best constant's risk.")),
            number(f"{loss}: $c^*$", fit[2], *[blend] * (blend[0] != fit[2])),
        ]
        terms = weighted(w, [here, there])
        steps += rf"$$R^*_{{\text{{{loss}}}}} = {terms} = {tex(bayes)}$$"
    best = table(
        ["Loss", *fits],
        *zip(["$f^*(0)$", "$f^*(1)$", "$c^*$"], *fits.values(), strict=True),
    )
    local = table(
        ["Loss", *risks], *zip(["At $x=0$", "At $x=1$"], *risks.values(), strict=False)
    )
    return problem(
        rf"""A feature $x$ is 0 with probability {tex(w[0])}, and otherwise 1. The table
        gives the probability of each value of $y$, given $x$:
        {table(["$y$", *y], ["$x=0$", *rows[0]], ["$x=1$", *rows[1]])}
        The L2 loss is $(y-f)^2$, the L1 loss is $|y-f|$, and the 0-1 loss is 1 unless
        $f=y$. For each, find the risk minimizer $f^*$ at $x=0$, the Bayes risk $R^*$ and
        the best constant $c^*$.""",
        parts,
        rf"""The law of $y$ alone averages the rows, with the weights {tex(w[0])} and
        {tex(w[1])}: it is {listing(rows[2])}.

        L2 asks for the mean, L1 for the median and 0-1 for the mode: of a row for $f^*$,
        and of that average for $c^*$.
        {best}
        Next, find the expected loss of $f^*(x)$ at each $x$. Under L2 it is the variance
        ${E}[y^2]-{E}[y]^2$, under L1 the mean distance from the median, and under 0-1 one
        minus the mode's probability. At $x=0$,
        $${E}[y] = {weighted(rows[0], y)} = {tex(means[0])}$$
        $${E}[y^2] = {weighted(rows[0], [v**2 for v in y])} = {tex(second)}$$
        $$\text{{L2}} = {tex(second)} - {square(means[0])} = {tex(risks["L2"][0])}$$
        $$\text{{L1}} = {weighted(rows[0], [abs(v - medians[0]) for v in y])}
        = {tex(risks["L1"][0])}$$
        $$\text{{0-1}} = 1 - {tex(max(rows[0]))} = {tex(risks["0-1"][0])}$$
        The same steps at $x=1$ complete the table:
        {local}
        The Bayes risk averages over $x$: {steps}""",
        y=y,
        p=w,
        rows=rows[:2],
    )
