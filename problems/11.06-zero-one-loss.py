"""Problem families for 11.06 0-1 loss."""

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
    par,
    problem,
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
        rf"""Passing loses when the payment is fraudulent, blocking when it is honest:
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
