"""One family of each kind."""

from riskmin_course.problems import (
    Draw,
    Problem,
    family,
    find_the_error,
    formula,
    number,
    problem,
    proof,
)


@family("Multiples", "1.1", "mean-best", minutes=3)
def multiples(draw: Draw) -> Problem:
    x = draw.whole(2, 60)
    parts = [number(f"${k}x$", k * x, (-x, "That is $-x$.")) for k in range(1, 6)]
    return problem(f"Let $x = {x}$.", parts, f"Multiply by $$x = {x}$$")


@family("A weighted mean", "1.1", "mean-best", minutes=6, kind="derivation")
def weighted_mean(draw: Draw) -> Problem:
    w = draw.integer(2, 40)
    symbols = "c: -2 to 2 | eta: 0 to 1"
    return problem(
        rf"The risk is ${w}\eta(1 - c)^2 + (1 - \eta)c^2$.",
        [
            formula(
                "Derive its slope.",
                f"-{2 * w}*eta*(1 - c) + 2*(1 - eta)*c",
                (f"{2 * w}*eta*(1 - c) + 2*(1 - eta)*c", "Use the chain rule."),
                symbols=symbols,
                hint="Take one term at a time.",
                solution="The inner derivative is $-1$.",
            ),
            formula(
                "Derive the minimizer.",
                f"{w}*eta/({w}*eta + 1 - eta)",
                symbols="eta: 0 to 1",
                left="c^*",
                hint="Set the slope to zero.",
                solution="Solve for $c$.",
            ),
        ],
    )


@family("A square", "1.1", minutes=3, kind="error")
def false_square(draw: Draw) -> Problem:
    a = draw.integer(2, 40)
    right = [f"(c - {a})^2", f"2*(c - {a})"]
    shown = [right[0], f"2*(c + {a})"]
    parts = find_the_error(["R", "R'"], right, shown, why="A sign.", symbols="c: -2 to 2")
    return problem(f"The only value is {a}.", parts)


@family("The mean is best", "1.1", "mean-best", minutes=4, kind="proof", graded=False)
def mean_proof(_draw: Draw) -> Problem:
    steps = proof(
        "Expand $(y - c)^2$.",
        ("A square is never negative.", []),
        ("So the mean is best.", [0, 1]),
        false=[("A square is linear.", "It bends.")],
    )
    return problem("The mean has the least squared error.", [steps])
