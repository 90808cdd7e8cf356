"""Problem families for 11.02 Pseudo-residuals."""

from fractions import Fraction

from riskmin_course.problems import (
    Draw,
    Problem,
    add,
    choice,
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
    table,
    tex,
    weighted,
)


@family("Three steps along the pseudo-residual", "11.02", "pseudo-step", minutes=4)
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
    y, pseudo = [f + value for value in r], [2 * value for value in r]
    left, right = mean(pseudo[:cut]), mean(pseudo[cut:])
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
        {table(["$x$", 1, 2, 3, 4, 5], ["$2(y-f)$", *pseudo])}
        Each leaf takes the mean of its pseudo-residuals:
        $$b(1) = {frac(add(pseudo[:cut]), cut)} = {left}$$
        $$b(5) = {frac(add(pseudo[cut:]), 5 - cut)} = {right}$$
        The new prediction at $x=5$ is
        $${f} + {weighted([alpha], [right])} = {tex(f + alpha * right)}$$""",
        y=y,
        f=f,
        alpha=alpha,
        cut=cut,
    )


@family(
    "From a loss to a gradient step",
    "11.02",
    "pseudo-gradient",
    kind="derivation",
    minutes=8,
)
def gradient_step(draw: Draw) -> Problem:
    form = draw.pick(["growth", "lopsided", "ratio", "root"])
    a, b, k = draw.integer(2, 6), draw.integer(1, 5), draw.integer(1, 3)
    # The loss, its pseudo-residual, that without the inner derivative, and its root.
    loss, pseudo, outer, zero = {
        "growth": (
            f"{b}*(y - exp({a}*f))^2",
            f"{2 * a * b}*exp({a}*f)*(y - exp({a}*f))",
            f"{2 * b}*(y - exp({a}*f))",
            f"log(y)/{a}",
        ),
        "lopsided": (
            f"exp({a}*(y - f)) + {b}*f",
            f"{a}*exp({a}*(y - f)) - {b}",
            f"exp({a}*(y - f)) - {b}",
            f"y + log({a}/{b})/{a}",
        ),
        "ratio": (
            f"y*exp(-{a}*f) + {b}*f",
            f"{a}*y*exp(-{a}*f) - {b}",
            f"y*exp(-{a}*f) - {b}",
            f"log({Fraction(a, b)}*y)/{a}",
        ),
        "root": (
            f"{b}*(y - {a}*sqrt(f))^2",
            f"{a * b}*(y - {a}*sqrt(f))/sqrt(f)",
            f"{2 * b}*(y - {a}*sqrt(f))",
            f"y^2/{a * a}",
        ),
    }[form]
    require(a != b)
    at_model = pseudo.replace("f", f"(theta*x^{k})")
    low = 0.05 if form == "root" else -0.5
    return problem(
        rf"""A target $y>0$ and a prediction ${"f>0" if form == "root" else "f"}$ have the
        loss
        $$L(y,f) = `{loss}`$$
        The model is $f=`theta*x^{k}`$, with one parameter $\theta$ and a feature $x>0$.""",
        [
            formula(
                r"""Derive the pseudo-residual $\tilde r=-\partial L/\partial f$, in terms
                of $y$ and $f$.""",
                pseudo,
                (
                    f"-({pseudo})",
                    "That is the derivative. The pseudo-residual is its negative.",
                ),
                (outer, "The chain rule adds the inner derivative as a factor."),
                symbols=f"y: 0.2 to 2 | f: {low} to 0.8",
                left=r"\tilde r",
                hint="""Treat $y$ as a constant, use the chain rule, and then change the
                sign.""",
                method="Uses the chain rule.",
                solution=rf"""Differentiate with respect to $f$ by the chain rule, and
                change the sign:
                $$\tilde r = `{pseudo}`$$""",
            ),
            formula(
                "Derive the prediction $f_0$ at which the pseudo-residual is 0.",
                zero,
                ("y", "This loss is not least at $f=y$. Solve the equation for $f$."),
                symbols="y: 0.2 to 3",
                left="f_0",
                hint="Isolate the term that holds $f$, and undo the function around it.",
                method="Solves the equation for $f$.",
                show="the pseudo-residual is 0 at",
                solution=rf"""Set $\tilde r=0$, isolate the term with $f$, and
                {"square both sides" if form == "root" else "take logarithms"}:
                $$f_0 = `{zero}`$$
                The pseudo-residual is positive below $f_0$ and negative above it, so it
                always points toward $f_0$.""",
            ),
            formula(
                r"""Gradient descent takes one step of size $\alpha$ on the loss of one
                observation $(x,y)$. Derive the new parameter, in terms of $\theta$,
                $\alpha$, $x$ and $y$.""",
                f"theta + alpha*x^{k}*({at_model})",
                (
                    f"theta + alpha*({at_model})",
                    r"The chain rule adds the factor $\partial f/\partial\theta$.",
                ),
                (
                    f"theta - alpha*x^{k}*({at_model})",
                    """That step goes uphill. The pseudo-residual already holds the minus
                    sign.""",
                ),
                symbols=f"""theta: {low} to 0.8 | alpha: 0.1 to 1 | x: 0.3 to 1.2 | y: 0.2
                to 2""",
                left=r"\theta_{\text{new}}",
                hint=r"""The step is $\alpha$ times the pseudo-residual times
                $\partial f/\partial\theta$.""",
                method=r"Multiplies by $\partial f/\partial\theta$, with the right sign.",
                solution=rf"""By the chain rule,
                $-\partial L/\partial\theta=\tilde r\,`x^{k}`$. So the new parameter is
                $\theta+\alpha\,`x^{k}`\,\tilde r$, where the pseudo-residual is taken at
                the model's prediction:
                $$\theta_{{\text{{new}}}} = `theta + alpha*x^{k}*({at_model})`$$""",
            ),
        ],
        form=form,
        a=a,
        b=b,
        k=k,
    )


@family("Find the error: a gradient step", "11.02", "pseudo-gradient", kind="error")
def chain_rule_error(draw: Draw) -> Problem:
    a, b, k, slip = (
        draw.integer(2, 7),
        draw.integer(1, 6),
        draw.integer(1, 3),
        draw.verdict(3),
    )

    def lines(slip: int | None) -> list[str]:
        factor = b if slip == 0 else a * b
        signed = -factor if slip == 1 else factor
        inner = "1" if slip == 2 else f"x^{k}"
        return [
            f"{-factor}*y/(1 + exp({a}*y*f))",
            f"{signed}*y/(1 + exp({a}*y*f))",
            f"theta + {signed}*alpha*{inner}*y/(1 + exp({a}*y*f))",
        ]

    why = [
        f"The inner derivative of ${-a}yf$ is ${-a}y$, and the factor {a} was lost.",
        "The pseudo-residual is the negative of the derivative.",
        rf"The chain rule adds the factor $\partial f/\partial\theta=`x^{k}`$.",
    ]
    return problem(
        rf"""A label $y=\pm1$ and a score $f=`theta*x^{k}`$ have the loss
        $L=`{b}*log(1 + exp(-{a}*y*f))`$. A student finds the pseudo-residual $\tilde r$,
        and takes one step of gradient descent of size $\alpha$ on one observation. She
        keeps the symbol $f$ for the score, and makes one error.""",
        find_the_error(
            [r"\partial L/\partial f", r"\tilde r", r"\theta_{\text{new}}"],
            lines(None),
            lines(slip),
            why=why[slip],
            symbols="""y: -1 to 1 | f: -1 to 1 | x: 0.2 to 2 | theta: -1 to 1 | alpha: 0.1
            to 1""",
        ),
        a=a,
        b=b,
        k=k,
        shown=lines(slip),
    )


@family(
    "Prove the gradient step in pseudo-residuals",
    "11.02",
    "pseudo-gradient",
    kind="proof",
    minutes=7,
    graded=False,
)
def gradient_proof(draw: Draw) -> Problem:
    false = [
        (
            r"""By the definition of the pseudo-residual,
            $\frac{\partial L_i}{\partial f_i}=\tilde r_i$.""",
            "The pseudo-residual is the negative of this derivative.",
        ),
        (
            r"For every loss, $\tilde r_i=y_i-f_i$.",
            """That holds for half the squared error, but not for the absolute error, for
            example.""",
        ),
        (
            r"""The mean of the products $\tilde r_i\nabla f_i$ is the mean of the
            $\tilde r_i$ times the mean of the $\nabla f_i$.""",
            "The mean of a product is not the product of the means.",
        ),
        (
            r"A step adds $\alpha\nabla\hat R$ to $\theta$.",
            "The gradient points uphill, so descent subtracts it.",
        ),
        (r"For every model, $\nabla f_i=x_i$.", "That holds only for a linear model."),
    ]
    steps = proof(
        r"""The loss $L_i$ depends on $\theta$ only through $f_i$. By the chain rule,
        $\nabla L_i=\frac{\partial L_i}{\partial f_i}\nabla f_i$.""",
        (
            r"""By the definition of the pseudo-residual,
            $\frac{\partial L_i}{\partial f_i}=-\tilde r_i$.""",
            [],
        ),
        (r"So one loss has the gradient $\nabla L_i=-\tilde r_i\nabla f_i$.", [0, 1]),
        (r"Differentiation is linear, so $\nabla\hat R=\frac1n\sum_i\nabla L_i$.", []),
        (r"Hence $\nabla\hat R=-\frac1n\sum_i\tilde r_i\nabla f_i$.", [2, 3]),
        r"""A step adds $-\alpha$ times this gradient to $\theta$, and the two minus signs
        cancel.""",
        false=draw.shuffled(false)[:3],
        hint="Find the gradient of one loss, then of their mean, and then take the step.",
    )
    return problem(
        r"""A model with the parameter $\theta$ predicts $f_i=f_\theta(x_i)$. Its empirical
        risk $\hat R$ is the mean of the $n$ losses $L_i=L(y_i,f_i)$, and $\tilde r_i$ is
        the pseudo-residual of observation $i$. Everything is differentiable, and $\nabla$
        is the gradient in $\theta$.

        **Claim.** A gradient descent step of size $\alpha$ adds
        $\frac\alpha n\sum_i\tilde r_i\nabla f_i$ to $\theta$.""",
        [steps],
    )
