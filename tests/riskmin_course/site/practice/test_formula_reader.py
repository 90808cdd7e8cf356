"""The reader of typed formulas agrees with SymPy on generated expressions."""

import random

import pytest
import sympy as sp

from .scripts import call

POINT = {"w": 1.7, "eta": 0.3, "r": -0.8}
SYMBOLS = sp.symbols(list(POINT), real=True)
OPERATIONS = [
    *2 * [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b],
    lambda a, b: a / (b**2 + 1),
    lambda a, b: (a**2 + 1) ** sp.tanh(b),
    lambda a, b: a**3 - b,
    lambda a, b: sp.log(a**2 + 2) * b,
    lambda a, b: sp.exp(-(a**2)) * b,
    lambda a, b: sp.sqrt(a**2 + 1) - b,
    lambda a, b: sp.Abs(a, evaluate=False) * b,
    lambda a, b: sp.Max(a, b, evaluate=False),
    lambda a, b: sp.Min(a, b, evaluate=False),
]

# For each text: its value, and the value of its preview when that is read in turn.
VALUES = """({ texts, point }) => texts.map((text) => {
  const { read, tex, compile } = riskminFormula;
  const names = Object.keys(point);
  const { tree, error } = read(text, names);
  const value = (tree) => compile(tree, names)(...Object.values(point));
  return error ?? [value(tree), value(read(tex(tree), names).tree ?? tree)];
})"""


def expression(rng, depth):
    if not depth:
        number = sp.Rational(rng.choice([-3, -1, 1, 2, 5]), rng.choice([1, 1, 2, 3]))
        return rng.choice([*SYMBOLS, number])
    operands = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    return rng.choice(OPERATIONS)(*operands)


@pytest.fixture(scope="module")
def expressions():
    rng = random.Random(0)
    return [expression(rng, rng.randint(1, 3)) for _ in range(300)]


def as_on_paper(formula):
    text = str(formula).replace("**", "^").replace("*", " ").replace("-", "−")
    return text.replace("eta", "η").replace("log", "ln").replace("sqrt", "√")


@pytest.mark.parametrize("write", [str, as_on_paper, sp.latex])
def test_value_and_preview_agree_with_sympy(expressions, write):
    at = dict(zip(SYMBOLS, POINT.values(), strict=True))
    written = {write(formula): float(formula.evalf(subs=at)) for formula in expressions}
    # SymPy's tanh^{2}(x) is not part of the notation, and long texts are refused.
    texts = [text for text in written if "tanh^" not in text and len(text) < 300]
    assert len(texts) > 200
    found = call(VALUES, {"texts": texts, "point": POINT}, "formula.js")
    for text, values in zip(texts, found, strict=True):
        assert values == pytest.approx([written[text]] * 2, rel=1e-9, abs=1e-12), text
