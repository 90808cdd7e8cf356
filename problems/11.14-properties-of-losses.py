"""Problem families for 11.14 Properties of losses."""

from math import exp, sqrt

from riskmin_course.problems import (
    Draw,
    Problem,
    choice,
    family,
    formula,
    frac,
    listing,
    number,
    problem,
    proof,
    require,
    tex,
)


@family(
    "Does a minimizer exist?",
    "11.14",
    "props-separation",
    minutes=3,
    graded=False,
)
def separation(draw: Draw) -> Problem:
    case, x, cut = draw.verdict(3), sorted(draw.distinct(7, -6, 12)), draw.integer(3, 4)
    low, high = x[:cut], x[cut:]
    if case == 1:
        high[0] = low[-1]
    if case == 2:
        low[-1], high[0] = high[0], low[-1]
    positive, negative = draw.shuffled([draw.shuffled(low), draw.shuffled(high)])
    reason = [
        """Some score that is 0 between the two gives every case a positive margin. Scaling
        it up lowers every loss, without end: complete separation, and no minimizer.""",
        """Some score that is 0 at this value gives its two cases the margin 0 and all
        others a positive one. Adding that score to any candidate lowers some losses and
        raises none: quasi-complete separation, and no minimizer.""",
        r"""The classes overlap, so every $\theta\ne0$ gives some case a negative margin.
        The risk then grows without bound in every direction, and being continuous it has a
        minimizer.""",
    ]
    return problem(
        rf"""The cases with $y=+1$ lie at $x$ = {listing(positive)}, and those with $y=-1$
        at $x$ = {listing(negative)}.

        Logistic regression minimizes the mean of $\log(1+e^{{-yf}})$ over the scores
        $f=\theta_0+\theta_1x$, with no penalty.""",
        [
            choice(
                "Does a minimizer exist?",
                case,
                (
                    "No: the separation is complete",
                    "That holds if a threshold has the classes strictly on opposite sides.",
                ),
                (
                    "No: the separation is only quasi-complete",
                    "That holds if the classes touch at one point but do not cross.",
                ),
                (
                    "Yes: the classes overlap",
                    "That holds if every threshold has a case strictly on the wrong side.",
                ),
                points=2,
            ),
        ],
        f"""The class on the left ends at ${max(low)}$, and the class on the right begins at
        ${min(high)}$.

        {reason[case]}""",
        positive=positive,
        negative=negative,
    )


@family("The pseudo-residual of an outlier", "11.14", "props-growth", minutes=5)
def outlier_pull(draw: Draw) -> Problem:
    c, k, sign = draw.whole(1, 6), draw.pick([2, 3, 7]), draw.pick([-1, 1])
    r, delta, f = sign * k * c, draw.whole(1, 6), draw.whole(45, 90)
    require(delta < abs(r))
    cauchy, loss = r / (1 + k**2), "That is the loss. The pseudo-residual is a derivative."
    toward = "The pseudo-residual points toward y, so it has the sign of the residual."
    return problem(
        rf"""A model predicts $f={f}$ where $y={f + r}$.

        With $r=y-f$, find the pseudo-residual $-\partial L/\partial f$ of this point under
        each loss.""",
        [
            number(
                "The L2 loss $r^2$",
                2 * r,
                (r**2, loss),
                (-2 * r, toward),
                (r, "This loss has no factor ½."),
            ),
            number(
                rf"""The Huber loss with $\delta={delta}$: $r^2/2$ if $|r|\le\delta$, else
                   $\delta(|r|-\delta/2)$""",
                sign * delta,
                (delta * (abs(r) - delta / 2), loss),
                (-sign * delta, toward),
                (r, "Beyond δ the loss is linear, so the pseudo-residual stops growing."),
            ),
            number(
                rf"The Cauchy loss $\frac{{c^2}}{{2}}\log(1+r^2/c^2)$ with $c={c}$",
                cauchy,
                (-cauchy, toward),
                (c**2 / 2 / (1 + k**2), "The chain rule adds the factor 2r/c²."),
            ),
        ],
        rf"""The residual is $r={r}$.

        Since $r$ falls as $f$ rises, the pseudo-residual is $L'(r)$. Under the L2 loss it
        grows with $r$:
        $$2r = {2 * r}$$
        The Huber loss caps it at $\pm\delta$, and here $|r|>\delta$:
        $$\delta\operatorname{{sign}}(r) = {sign * delta}$$
        Under the Cauchy loss it tends to 0 for large $|r|$:
        $$\frac{{r}}{{1+r^2/c^2}} = {frac(r, f"1 + {k}^2")} = {tex(cauchy)}$$""",
        y=f + r,
        f=f,
        delta=delta,
        c=c,
    )


@family("A link can break convexity", "11.14", "props-convexity", minutes=5)
def link_curvature(draw: Draw) -> Problem:
    m, y = draw.whole(2, 9), draw.whole(1, 30)
    slope, curvature = 2 * m * (m - y), 2 * m * (2 * m - y)
    convex = draw.verdict(2)
    require(curvature and (curvature > 0) == convex)
    return problem(
        rf"""A model predicts $e^f$ and is scored by squared error. For one observation the
        loss is $L(f)=({y}-e^f)^2$. Consider the score $f=\log {m}$, a natural
        logarithm.""",
        [
            number(
                "$L'(f)$",
                slope,
                (2 * (m - y), "The chain rule adds a factor exp(f)."),
                (-slope, "That is the pseudo-residual, the negative derivative."),
            ),
            number(
                "$L''(f)$",
                curvature,
                (2, "That is the curvature in exp(f), not in f."),
                (2 * m**2, "The product rule gives a second term, with the residual."),
            ),
            choice(
                "Near this score, $L$ is",
                convex,
                ("concave", "That holds where the second derivative is negative."),
                ("convex", "That holds where the second derivative is positive."),
            ),
        ],
        rf"""Write $y={y}$ and $\mu=e^f$, which is its own derivative. Then $L'=2\mu(\mu-y)$
        and $L''=2\mu(2\mu-y)$:
        $$L' = {2 * m} \cdot ({m} - {y}) = {slope}$$
        $$L'' = {2 * m} \cdot ({2 * m} - {y}) = {curvature}$$
        So $L$ is {["concave", "convex"][convex]} here.

        It is concave wherever $\mu<y/2$: a convex loss need not stay convex when a link is
        put into it.""",
        y=y,
        m=m,
    )


@family(
    "The shape of a bounded loss", "11.14", "props-convexity", kind="derivation", minutes=10
)
def bounded_shape(draw: Draw) -> Problem:
    form, a, b = draw.pick(["bell", "ratio", "root"]), draw.whole(1, 12), draw.whole(1, 8)
    bell, base = f"exp(-r^2/{a})", f"({a} + r^2)"
    # The loss, its two derivatives, the second without the product rule, and where it is 0.
    loss, slope, bend, partial, turn = {
        "bell": (
            f"{b}*(1 - {bell})",
            f"{2 * b / a}*r*{bell}",
            f"{2 * b / a**2}*({a} - 2*r^2)*{bell}",
            f"{2 * b / a}*{bell}",
            a / 2,
        ),
        "ratio": (
            f"{b}*r^2/{base}",
            f"{2 * a * b}*r/{base}^2",
            f"{2 * a * b}*({a} - 3*r^2)/{base}^3",
            f"{2 * a * b}/{base}^2",
            a / 3,
        ),
        "root": (
            f"{b}*(1 - {a}/sqrt({a * a} + r^2))",
            f"{a * b}*r/({a * a} + r^2)^(3/2)",
            f"{a * b}*({a * a} - 2*r^2)/({a * a} + r^2)^(5/2)",
            f"{a * b}/({a * a} + r^2)^(3/2)",
            a * a / 2,
        ),
    }[form]
    peak = {
        "bell": b * sqrt(2 / a) * exp(-0.5),
        "ratio": 9 * b / (8 * sqrt(3 * a)),
        "root": 2 * b / (sqrt(27) * a),
    }[form]
    symbols = "r: -4 to 4"
    return problem(
        f"With the residual $r=y-f$, a prediction has the loss $$L(r) = `{loss}`$$",
        [
            formula(
                r"""Derive the pseudo-residual $\tilde r=-\partial L/\partial f$, in terms
                of $r$.""",
                slope,
                (
                    f"-{slope}",
                    r"""Since $\partial r/\partial f=-1$, the two minus signs cancel and
                    $\tilde r=L'(r)$.""",
                ),
                (f"({slope})/(2*r)", "The chain rule adds the inner derivative of $r^2$."),
                symbols=symbols,
                left=r"\tilde r",
                hint="""The pseudo-residual is $L'(r)$. Use the chain rule with the inner
                function $r^2$.""",
                method="Uses the chain rule.",
                solution=rf"""Since $\partial r/\partial f=-1$, the pseudo-residual is
                $L'(r)$:
                $$\tilde r = `{slope}`$$
                It tends to 0 as $r$ grows, so a far outlier has almost no effect on the
                fit.""",
            ),
            formula(
                "Derive the second derivative of the loss.",
                bend,
                (
                    partial,
                    """Both factors of the first derivative depend on $r$. Use the product
                    rule.""",
                ),
                symbols=symbols,
                left="L''(r)",
                hint="""The first derivative is $r$ times a function of $r^2$. Use the
                product rule.""",
                method=[
                    "Uses the product rule.",
                    "Brings the result into a form that shows its sign.",
                ],
                show="the loss is not convex, because it has the second derivative",
                solution=f"""Use the product rule, and take out the common factor:
                $$L''(r) = `{bend}`$$""",
            ),
            number(
                """The loss is convex between $-r_0$ and $r_0$, and on no larger interval.
                Find $r_0$.""",
                sqrt(turn),
                (turn, "That is $r_0^2$."),
                hint="Find where the second derivative changes its sign.",
                solution=rf"""The second derivative is positive exactly when
                $r^2<{tex(turn)}$. So $r_0=`sqrt({turn})`\approx{sqrt(turn):.3f}$.""",
            ),
            number(
                "Find the largest value of the pseudo-residual.",
                peak,
                (b, "That is the upper limit of the loss, and not of its slope."),
                hint="The pseudo-residual is largest where its own derivative is 0.",
                solution=f"""The pseudo-residual rises until $r_0$ and falls after it. Its
                value at $r_0$ is about {peak:.3f}.""",
            ),
        ],
        """The price of ignoring outliers is a loss that is not convex, so a fit can get
        stuck in a local minimum.""",
        decimals=3,
        form=form,
        a=a,
        b=b,
    )


@family(
    "Prove that a convex loss leaves no false minima",
    "11.14",
    "props-convexity",
    kind="proof",
    minutes=7,
    graded=False,
)
def local_minimum_proof(draw: Draw) -> Problem:
    false = [
        (
            r"""The loss is convex, so each loss at $\theta_t$ is at least the same mixture
            of the losses at $\theta$ and $u$.""",
            "A convex function lies below its chords, and not above them.",
        ),
        (
            r"By linearity, $\hat R(\theta_t)$ equals $(1-t)\hat R(\theta)+t\hat R(u)$.",
            r"""The predictions are linear in $\theta$, but the loss is not linear in the
            predictions.""",
        ),
        (
            "A convex function has exactly one minimizer.",
            "It can have many, like a constant, or none, like $e^{-t}$.",
        ),
        (
            """A convex function is differentiable, so its gradient is 0 at a local
            minimizer.""",
            "The absolute value is convex, and has no derivative at its minimizer.",
        ),
        (
            "A convex loss gives a convex risk for every model, linear or not.",
            """With a neural network, even the squared error gives a risk that is not
            convex.""",
        ),
    ]
    steps = proof(
        r"""By linearity, each prediction of $\theta_t$ is $1-t$ times that of $\theta$ plus
        $t$ times that of $u$.""",
        r"""The loss is convex, so each loss at $\theta_t$ is at most the same mixture of
        the losses at $\theta$ and $u$.""",
        r"""Averaging over the observations gives
        $\hat R(\theta_t)\le(1-t)\hat R(\theta)+t\hat R(u)$.""",
        r"""Since $u$ has the lower risk, this bound gives $\hat R(\theta_t)<\hat R(\theta)$
        for every $t$.""",
        (
            r"As $t$ tends to 0, the point $\theta_t$ comes arbitrarily close to $\theta$.",
            [],
        ),
        (r"So every neighborhood of $\theta$ holds a point of lower risk.", [3, 4]),
        false=draw.shuffled(false)[:3],
        hint=r"""Show first that the risk is convex. Then walk a little way from $\theta$
        toward $u$.""",
    )
    return problem(
        r"""A model is linear in its parameter $\theta$, and the loss is convex in the
        prediction. Let $\hat R$ be the empirical risk. For two parameters $\theta$ and $u$
        and for $0<t<1$, write $\theta_t=(1-t)\theta+tu$.

        **Claim.** If $\hat R(u)<\hat R(\theta)$, then $\theta$ is not a local minimizer. So
        every local minimizer is global.""",
        [steps],
    )
