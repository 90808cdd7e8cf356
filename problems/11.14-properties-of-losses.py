"""Problem families for 11.14 Properties of losses."""

from riskmin_course.problems import (
    Draw,
    Problem,
    choice,
    family,
    frac,
    listing,
    number,
    problem,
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


@family("How hard does an outlier pull?", "11.14", "props-growth", minutes=5)
def outlier_pull(draw: Draw) -> Problem:
    c, k, sign = draw.whole(1, 6), draw.pick([2, 3, 7]), draw.pick([-1, 1])
    r, delta, f = sign * k * c, draw.whole(1, 6), draw.whole(45, 90)
    require(delta < abs(r))
    cauchy, loss = r / (1 + k**2), "That is the loss. The pull is a derivative."
    toward = "The pull points toward y, so it has the sign of the residual."
    return problem(
        rf"""A model predicts $f={f}$ where $y={f + r}$.

        With $r=y-f$, find the pull $-\partial L/\partial f$ of this point under each
        loss.""",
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
                (r, "Beyond δ the loss is linear, so the pull stops growing."),
            ),
            number(
                rf"The Cauchy loss $\frac{{c^2}}{{2}}\log(1+r^2/c^2)$ with $c={c}$",
                cauchy,
                (-cauchy, toward),
                (c**2 / 2 / (1 + k**2), "The chain rule adds the factor 2r/c²."),
            ),
        ],
        rf"""The residual is $r={r}$.

        Since $r$ falls as $f$ rises, the pull is $L'(r)$. Under L2 it grows with $r$:
        $$2r = {2 * r}$$
        Huber caps it at $\pm\delta$, and here $|r|>\delta$:
        $$\delta\operatorname{{sign}}(r) = {sign * delta}$$
        Under Cauchy it fades for large $|r|$:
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
                (-slope, "That is the pull, the negative derivative."),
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

        It is concave wherever $\mu<y/2$: a convex loss need not stay convex behind a
        link.""",
        y=y,
        m=m,
    )
