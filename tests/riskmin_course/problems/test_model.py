"""What a lecturer relies on when she writes a family of her own."""

import textwrap
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from riskmin_course.errors import Refusal
from riskmin_course.problems import choice, family, number, problem, proof
from riskmin_course.problems.draw import Draw, require
from riskmin_course.problems.text import LINE, add, rounded, tex, typeset, width


@family("Doubling", "11.03", "l2-mean", minutes=1)
def double_it(draw):
    x = draw.whole(0, 9)
    part = number("$2x$", 2 * x, (x**2, "That is the square."))
    return problem(f"Let $x={x}$.", [part], f"$$2 \\cdot {x} = {2 * x}$$", x=x)


def drawn(problems):
    return [problem.givens["x"] for problem in problems]


def test_a_slip_that_equals_the_key_is_redrawn_and_a_small_family_runs_out():
    assert double_it.name == "double-it"
    assert sorted(drawn(double_it.variants(99))) == [1, 3, 4, 5, 6, 7, 8, 9]


def test_variants_extend_each_other_and_avoid_those_given():
    few = double_it.variants(3, seed=7)
    assert double_it.variants(5, seed=7)[:3] == few != double_it.variants(3, seed=8)
    assert sorted(drawn(few + double_it.variants(99, avoid=few))) == [1, *range(3, 10)]


def test_impossible_conditions_name_the_family():
    @family("Never", "11.03", "l2-mean", minutes=1)
    def never(draw):
        require(False)

    with pytest.raises(Refusal, match="never, seed 4"):
        never.problem(4)


def test_drawing_keeps_the_verdict():
    draw = Draw("any", 1)
    verdict = draw.verdict(1000)
    assert sum(draw.probabilities(4)) == 1 and sum(draw.deviations(5, 3)) == 0
    assert draw.verdict(1000) == verdict != Draw("other", 1).verdict(1000)


@pytest.mark.parametrize(
    ("value", "printed"),
    [("1/8", "0.13"), ("-1/8", "-0.13"), ("-1/300", "0.00"), ("1999/1000", "2.00")],
)
def test_rounding_as_at_school(value, printed):
    assert rounded(Fraction(value), 2) == printed


def test_a_long_chain_is_broken_and_ends_in_a_decimal():
    text = typeset(f"$$R = {add(range(100, 112))} = {tex(Fraction(14, 3))}$$", 2)
    lines = text.split(r"\begin{aligned}")[1].split(r"\end{aligned}")[0].split(r"\\")
    assert max(width(line.replace("&", "")) for line in lines) <= LINE
    assert all(str(term) in text for term in range(100, 112))
    assert lines[-1].strip().endswith(r"\frac{14}{3} \approx 4.67")


@pytest.mark.parametrize("key", [0.25, "0.25", "1/4", "sqrt(1/16)", np.float32(0.25)])
def test_a_key_may_be_a_float_or_a_text(key):
    assert number("A quarter", key).key == Fraction(1, 4)


def test_the_key_of_a_choice_may_be_its_text():
    assert choice("Convex?", "no", "yes", "no") == choice("Convex?", 1, "yes", "no")


def test_floats_are_printed_without_their_tails():
    assert [tex(x) for x in (0.1 + 0.2, 20.0, -1e-15, np.int64(3))] == [
        "0.3",
        "20",
        "0",
        "3",
    ]


def test_a_proof_accepts_exactly_the_orders_that_respect_what_each_step_needs():
    part = proof("A", "B", ("C", []), ("D", [1, 2]), false=[("E", "No.")])
    orders = [order for n in range(6) for order in permutations(range(5), n)]
    assert list(filter(part.accepts, orders)) == [(0, 1, 2, 3), (0, 2, 1, 3), (2, 0, 1, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "Assume:\n- one\n- two",
        "1. one\n2. two",
        "| a | b |\n|-|-|\n| 1 | 2 |",
        "```\nfor y in ys:\n\n    print(y)\n```",
        "$$\n"
        + r"L = \begin{cases} r^2 & r = 0 \\ 2 \delta r - \delta^2 & r > 0 \end{cases}"
        + "\n$$",
    ],
)
def test_an_author_s_markdown_survives_its_indentation(text):
    assert typeset(textwrap.indent(text, "        "), 2) == text


def test_a_long_formula_is_never_broken_inside_brackets():
    inside = (
        r"\sum_{i = 1}^n \left| y_i - a - b - c - d - e - f - g - h - i - j - k \right|"
    )
    assert inside in typeset(f"$$R = {inside} + 1$$", 2)
