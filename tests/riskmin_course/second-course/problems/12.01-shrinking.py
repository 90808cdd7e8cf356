"""Her families, from the template in the guide."""

from riskmin_course.problems import Draw, Problem, family, formula, number, problem, tex


# The title, the section's key, and an estimate of the minutes that one problem takes.
@family("A shrunken forecast", "12.01", minutes=3)
def shrunken_forecast(draw: Draw) -> Problem:
    # Take every random number from `draw`. These are fractions, so division stays exact.
    y, penalty = draw.whole(5, 80), draw.whole(2, 9)
    best = y / (1 + penalty)
    return problem(
        f"A forecast $c$ costs $({y} - c)^2 + {penalty}c^2$.",
        [
            number(
                "The best forecast",
                best,
                # Each typical slip, as its value and what to tell who made it.
                (y, "SECRET9: that minimizes the first term alone."),
            )
        ],
        rf"The derivative $-2({y} - c) + {2 * penalty}c$ is zero at $$c = {tex(best)}$$",
    )


@family("Two shrunken forecasts", "12.01", minutes=5, kind="derivation")
def shrunken_pair(draw: Draw) -> Problem:
    a, b = draw.distinct(2, 2, 25)
    return problem(
        rf"A forecast $c$ costs ${a}(y - c)^2 + {b}\lambda c^2$, where $\lambda > 0$.",
        [
            formula(
                "The best forecast",
                f"{a}*y/({a} + {b}*lambda)",
                symbols="y: -5 to 5 | lambda: 0.1 to 3",
                hint="Set the derivative with respect to $c$ to zero.",
            )
        ],
        rf"The derivative of the cost is zero where ${a}(y - c) = {b}\lambda c$.",
    )
