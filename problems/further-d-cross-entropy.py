"""Problem families for D. Cross-entropy in deep learning."""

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
    require,
    table,
    tex,
    total,
    weighted,
)


@family("What label smoothing asks for", "D", "xent-smoothing", minutes=5)
def label_smoothing(draw: Draw) -> Problem:
    g, rho = draw.pick([4, 5, 10]), draw.among("0.1 0.2 0.25 0.4 0.5")
    eta, other = (k / 20 for k in draw.distinct(2, 1, 19))
    best, seen = ((1 - rho) * p + rho / g for p in (eta, other))
    return problem(
        rf"""A network for $g={g}$ classes is trained with label smoothing
        $\rho={tex(rho)}$.

        The target gives every class $\rho/g$, and the observed class $1-\rho$ more. Assume
        that the network minimizes the expected cross-entropy with this target at every
        input.""",
        [
            number(
                f"Its output for a class of true probability {tex(eta)}",
                best,
                (eta, "Smoothing moves the minimizer: the loss is improper."),
                ((1 - rho) * eta, "Every class also receives ρ/g."),
            ),
            number(
                f"The true probability, if the output at another input is {tex(seen)}",
                other,
                (seen, "The output is shrunk toward 1/g. Undo that."),
                (seen - rho / g, "Also divide by 1 − ρ."),
            ),
        ],
        rf"""Cross-entropy is linear in the target, so the best output is the expected
        target, $\pi=(1-\rho)\eta+\rho/g$:
        $$\pi = {weighted([1 - rho], [eta])} + {frac(rho, g)} = {tex(best)}$$
        Solve the same equation for $\eta$:
        $$\eta = {frac(add([seen, -rho / g]), 1 - rho)} = {tex(other)}$$""",
        decimals=3,
        g=g,
        rho=rho,
        eta=eta,
        seen=seen,
    )


@family("What class weights ask for", "D", "xent-weights", minutes=5)
def class_weights(draw: Draw) -> Problem:
    eta, w, top = draw.probabilities(3), draw.distinct(3, 1, 8), draw.verdict(3)
    products = [a * b for a, b in zip(w, eta, strict=True)]
    require(products.count(max(products)) == 1 and products[top] == max(products))
    best = products[0] / total(products)
    return problem(
        rf"""At some input, three classes have these true probabilities and loss weights:
        {table(["Class", *"ABC"], ["Probability", *eta], ["Weight", *w])}
        A network outputs the probabilities $\pi$ that minimize the expectation of the
        weighted cross-entropy $-w_y\log\pi_y$.""",
        [
            number(
                r"$\pi_A$",
                best,
                (eta[0], "Unequal weights move the minimizer."),
                (products[0], "The outputs must add up to 1."),
                (w[0] / total(w), "The true probabilities matter too."),
                points=2,
            ),
            choice(
                "The class with the largest output",
                top,
                *(
                    (k, "The largest product of weight and probability wins.")
                    for k in "ABC"
                ),
            ),
        ],
        rf"""With true probabilities $\eta_k$, the risk is $-\sum_kw_k\eta_k\log\pi_k$: a
        multiple of the plain cross-entropy for a distribution proportional to $w_k\eta_k$.
        That distribution is the best output.

        The products are {listing(products)}, and that of {"ABC"[top]} is the largest.
        $$\pi_A = {frac(products[0], add(products))} = {tex(best)}$$""",
        eta=eta,
        w=w,
    )
