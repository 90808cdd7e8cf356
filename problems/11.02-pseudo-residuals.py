"""Problem families for 11.02 Pseudo-residuals."""

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
    family,
    frac,
    mean,
    number,
    par,
    problem,
    ratio,
    table,
    tex,
    weighted,
)


@family("Three steps along the pull", "11.02", "pseudo-step", minutes=4)
def pull_steps(draw: Draw) -> Problem:
    case = draw.verdict(3)
    alpha = draw.among(["0.1 0.2 0.25", "0.75 0.8 0.9", "1.25 1.5 2"][case])
    f, r = draw.whole(1, 20), 2 * draw.nonzero(10)
    factor = 1 - 2 * alpha
    size = ["between 0 and 1", "between −1 and 0", "below −1"]
    fate = ["shrinks and keeps its sign", "shrinks and alternates in sign", "grows in size"]
    return problem(
        rf"""One observation has $y={f + r}$ and the prediction $f={f}$. The loss is
        $L=(y-f)^2$. A step replaces $f$ by $f+\alpha\tilde r$, where
        $\tilde r=-\partial L/\partial f$ is the current pseudo-residual and
        $\alpha={tex(alpha)}$.""",
        [
            number(
                "The first pseudo-residual",
                2 * r,
                (r, "The loss has no factor ½, so its derivative keeps the 2."),
                (-2 * r, "The pseudo-residual is the negative derivative."),
            ),
            number(
                "The residual $y-f$ after three steps",
                factor**3 * r,
                ((1 - alpha) ** 3 * r, "A step moves f by 2αr, not by αr."),
                ((1 + 2 * alpha) ** 3 * r, "You stepped uphill: r falls as f rises."),
            ),
            choice(
                "As the steps go on, the residual",
                case,
                *(
                    (what, f"That happens when 1 − 2α is {where}.")
                    for what, where in zip(fate, size, strict=True)
                ),
            ),
        ],
        rf"""The pseudo-residual is $2(y-f)$:
        $$\tilde r = 2 \cdot ({f + r} - {f}) = {2 * r}$$
        A step adds $2\alpha r$ to $f$, so it multiplies the residual $r$ by
        $$1-2\alpha = 1 - 2 \cdot {tex(alpha)} = {tex(factor)}$$
        $$r_3 = {par(factor)}^3 \cdot {par(r)} = {tex(factor**3 * r)}$$
        The factor is {size[case]}, so the residual {fate[case]}.""",
        y=f + r,
        f=f,
        alpha=alpha,
    )


@family(
    "Pseudo-residuals of two margin losses",
    "11.02",
    "pseudo-table",
    minutes=4,
    graded=False,
)
def margin_pulls(draw: Draw) -> Problem:
    y, (top, bottom) = draw.pick([-1, 1]), draw.distinct(2, 1, 9)
    odds = top / bottom
    growth = odds**y
    bernoulli, exponential = y / (1 + growth), y / growth
    sign = "The pseudo-residual points toward the label, so it has the sign of y."
    return problem(
        rf"""A case with the label $y={y:+}$ gets the score $f=\log {ratio(odds)}$, a
        natural logarithm. Find the pseudo-residual $-\partial L/\partial f$ under each
        loss.""",
        [
            number(
                r"The Bernoulli loss $\log(1+e^{-yf})$",
                bernoulli,
                (-bernoulli, sign),
                (y - bernoulli, "Use the probability of the other label."),
                (exponential, "The logarithm adds a denominator, by the chain rule."),
            ),
            number(
                "The exponential loss $e^{-yf}$",
                exponential,
                (-exponential, sign),
                (y * growth, "The exponent is minus the margin yf."),
            ),
        ],
        rf"""Both losses depend on the margin $v=yf$, and here $e^v={ratio(growth)}$.

        By the chain rule, the Bernoulli loss has $\tilde r=y/(1+e^v)$:
        $$\tilde r = {frac(y, add([1, growth]))} = {tex(bernoulli)}$$
        The exponential loss has $\tilde r=y/e^v$, which is not bounded:
        $$\tilde r = {frac(y, growth)} = {tex(exponential)}$$""",
        y=y,
        odds=odds,
    )


@family("One boosting step", "11.02", "pseudo-boosting", minutes=6)
def boosting_step(draw: Draw) -> Problem:
    f, alpha, cut = draw.whole(8, 20), draw.among("0.1 0.2 0.25 0.4"), draw.integer(2, 3)
    shifts = draw.shuffled([draw.whole(1, 5), -draw.whole(1, 5)])
    r = [shifts[0] + d for d in draw.deviations(cut, 2)]
    r += [shifts[1] + d for d in draw.deviations(5 - cut, 2)]
    y, pulls = [f + value for value in r], [2 * value for value in r]
    left, right = mean(pulls[:cut]), mean(pulls[cut:])
    half = "The pseudo-residual of this loss is 2r, not r."
    return problem(
        rf"""Boosting with the loss $L=(y-f)^2$ currently predicts $f={f}$ everywhere.
        {table(["$x$", 1, 2, 3, 4, 5], ["$y$", *y])}
        A stump $b$ that splits at $x={cut}.5$ is fitted by least squares to the
        pseudo-residuals $-\partial L/\partial f$. The new model is $f+{tex(alpha)}\,b$.""",
        [
            number(
                "The stump's value $b(1)$",
                left,
                (left / 2, half),
                (left * cut, "Least squares gives a leaf its mean, not its sum."),
            ),
            number(
                "The new prediction at $x=5$",
                f + alpha * right,
                (f + alpha * right / 2, half),
                (f + right, "Multiply the stump by the step size."),
                (f - alpha * right, "Pseudo-residuals point downhill: add them."),
                points=2,
            ),
        ],
        rf"""The pseudo-residuals are $2(y-f)$:
        {table(["$x$", 1, 2, 3, 4, 5], ["$2(y-f)$", *pulls])}
        Each leaf takes the mean of its pseudo-residuals:
        $$b(1) = {frac(add(pulls[:cut]), cut)} = {left}$$
        $$b(5) = {frac(add(pulls[cut:]), 5 - cut)} = {right}$$
        The new prediction at $x=5$ is
        $${f} + {weighted([alpha], [right])} = {tex(f + alpha * right)}$$""",
        y=y,
        f=f,
        alpha=alpha,
        cut=cut,
    )
