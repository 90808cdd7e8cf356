"""Formulas: how they are read, printed and compared."""

import math
import random
import re

import pytest

from riskmin_course.problems import find_the_error, formula, problem
from riskmin_course.problems.expressions import latex, plain, read, value

POINT = {"x": 0.7, "y": 1.3}


def generated(rng, depth):
    if depth == 0:
        return rng.choice(
            ["x", "y", "x", "y", "0", "1", "2", "(-1)", "(-3)", "(2/3)", "0.25"]
        )
    a, b = generated(rng, depth - 1), generated(rng, rng.randrange(depth))
    forms = (
        "({}+{}) ({}-{}) ({}*{}) ({}*{}) ({}/{}) ({}/{}) ({}**{}) (-{}) exp({}) sqrt({})"
    )
    return rng.choice(forms.split()).format(a, b)


def by_python(text):
    return eval(text, {"exp": math.exp, "sqrt": math.sqrt, "e": math.e, **POINT})


def as_a_reader_would(tex):
    """Turn LaTeX into Python. Neighbors multiply, and a fraction or a power is one unit."""
    tex = re.sub(r"\\left|\\right", "", tex).replace(r" \cdot ", "*")
    while "{" in tex:
        tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", tex)
        tex = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", tex)
        tex = re.sub(r"\^\{([^{}]*)\}", r"**(\1)", tex)
    assert not re.search(r"[\w)] \d", tex), "A number needs a dot before it."
    return re.sub(r"(?<=[\w)]) (?=[\w(])", "*", tex)


def test_tidying_and_printing_keep_the_value_of_generated_formulas():
    rng, compared = random.Random(0), 0
    for _ in range(1500):
        text = generated(rng, rng.randint(1, 4))
        try:
            expected = pytest.approx(float(by_python(text)), rel=1e-7, abs=1e-9)
        except (ArithmeticError, ValueError, TypeError):
            continue
        tree = read(text)
        assert value(tree, POINT) == expected, text
        assert by_python(plain(tree).replace("^", "**")) == expected, text
        assert by_python(as_a_reader_would(latex(tree))) == expected, text
        compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("lambda*x*3", r"3 \lambda x"),
        ("4/3*x/(2*y)", r"\frac{2 x}{3 y}"),
        ("ln(x)*y", r"\log x \cdot y"),
        ("log(x)^2", r"(\log x)^{2}"),
        ("exp(-x/2)^2", r"(e^{-x/2})^{2}"),
        ("max(0, 1 - abs(m2))", r"\max(0, 1 - \lvert m_{2} \rvert)"),
    ],
)
def test_latex(text, printed):
    assert latex(read(text)) == printed


@pytest.mark.parametrize(
    ("key", "symbols", "same", "other"),
    [
        ("r", "r: -0.01 to 9", "2*r - r", "abs(r)"),
        ("max(0, 1 - v)", "v: -9 to 1.2", "(1 - v + abs(1 - v))/2", "1 - v"),
        ("min(1, 200*p)", {"p": (0, 1)}, "-max(-1, -200*p)", "1"),
        ("log(x^2)", "x: -2 to 2", "2*log(abs(x))", "2*log(x)"),
        ("pi/2", "pi: 0 to 1", "0.5*pi", "3.14159265359/2"),
        ("log(2)", "", "-ln(1/2)", "0.69"),
    ],
)
def test_equal_forms_pass_and_each_branch_and_sign_is_tried(key, symbols, same, other):
    part = formula("Derive it.", key, symbols=symbols)
    assert part.accepts(same) and not part.accepts(other)


def test_a_loss_may_be_asked_for_up_to_a_constant():
    ranges = "y: 0 to 3 | f: -1 to 1 | up to a constant in f"
    part = formula("Derive the loss.", "exp(f) - y*f", symbols=ranges)
    assert "do not depend on $f$" in part.prompt and part.as_number() is None
    assert part.accepts("exp(f) - y*f + y*log(y) - y")
    assert not any(
        map(part.accepts, ["2*(exp(f) - y*f)", "exp(f) - f", "exp(f) - y*f + f"])
    )


def test_paper_gets_a_claim_and_marks_and_moodle_a_number():
    part = formula(
        "Derive the odds.",
        "p/(1 - p)",
        ("p", "That is $p$."),
        ("log(p - 0.5)", "No."),
        symbols={"p": (0, 1, r"\pi")},
        left="o",
        show="the odds are",
        method="Divides.",
    )
    assert part.on_paper == r"Show that the odds are $o = \frac{\pi}{1 - \pi}$."
    assert [mark.points for mark in part.marks] == [1, 1] and part.points == 2
    assert None in part.slips[1].values
    asked = part.as_number()
    p = float(re.search(r"\\pi=([\d.]+)", asked.prompt)[1])
    found = [asked.key, *(slip.value for slip in asked.slips)]
    assert found == pytest.approx([p / (1 - p), p, math.log(p - 0.5)])


@pytest.mark.parametrize(
    ("key", "symbols", "cause"),
    [
        ("2x", "x: 0 to 1", r"each \*"),
        (r"\frac{1}{x}", "x: 0 to 1", "plain text"),
        ("__import__('os')", "", "Cannot read"),
        ("max(x)", "x: 0 to 1", "Cannot read"),
        ("x*η", "x: 0 to 1", "uses η, which has no range"),
        ("x/0", "x: 0 to 1", "divides by 0"),
        ("x" + "+x" * 300, "x: 0 to 1", "500 characters"),
        ("x", "x: 0..1", "Cannot read the range"),
        ("x", "x: 1 to 0", "larger one"),
        ("x", "x: 0 to 1 | x: 0 to 2", "each name once"),
        ("x", "x: 0 to 1 | up to a constant in f", "not a symbol"),
        ("log(x)", "x: -2 to -1", "undefined nearly everywhere"),
    ],
)
def test_a_bad_formula_names_its_cause(key, symbols, cause):
    with pytest.raises(ValueError, match=cause):
        formula("Derive it.", key, symbols=symbols)


def test_the_first_line_that_differs_is_the_one_to_mend():
    right, shown = ["x^2", "2*x", "2"], ["x^2", "x", "1"]
    parts = find_the_error(
        ["g", "g'", "g''"], right, shown, why="Why.", symbols="x: 0 to 1"
    )
    lines, mended = problem("Differentiate.", parts).parts
    assert [(o.text, o.correct) for o in lines.options[1:]] == [
        (r"$\displaystyle g' = x$", True),
        (r"$\displaystyle g'' = 1$", False),
    ]
    assert mended.accepts("x + x") and not mended.accepts("x")
    # A line that is only written in another way is not false.
    lines, _ = find_the_error(
        ["g", "g'", "g''"], right, ["x*x", "x + x", "1"], why="Why.", symbols="x: 0 to 1"
    )
    assert lines.options[2].correct
    with pytest.raises(ValueError, match="No line is false"):
        find_the_error(["g"], ["x"], ["x"], why="Why.", symbols="x: 0 to 1")
