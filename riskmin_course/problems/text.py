"""Numbers and formulas as a person would write them, in lines that fit a phone."""

import functools
import re
import textwrap
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby, pairwise

Real = Fraction | int | float
Term = Real | str  # A string is TeX already.

E, VAR = r"\mathbb{E}", r"\operatorname{Var}"
LINE = 32  # Printed characters in a line of a formula.


def tex(value: Term) -> str:
    r"""Print a decimal if it ends within four places, else a fraction.

    >>> print(tex(Fraction(3, 8)), tex(Fraction(-14, 3)))
    0.375 -\frac{14}{3}
    """
    if isinstance(value, float):
        return f"{round(value, 9) + 0:.9f}".rstrip("0").rstrip(".")
    if isinstance(value, str) or value.denominator == 1:
        return str(value)
    if 10_000 % value.denominator == 0:
        return rounded(value, 4).rstrip("0")
    return ratio(value)


def rounded(value: Fraction | int, decimals: int) -> str:
    """Round as at school: a tie goes away from 0."""
    units = (2 * abs(value.numerator) * 10**decimals // value.denominator + 1) // 2
    whole, rest = divmod(units, 10**decimals)
    return f"{'-' if value < 0 and units else ''}{whole}.{rest:0{decimals}}"


def ratio(value: Fraction | int) -> str:
    """Print a fraction even where a decimal would end."""
    if value.denominator == 1:
        return str(value)
    return "-" * (value < 0) + frac(abs(value.numerator), value.denominator)


def frac(top: Term, bottom: Term) -> str:
    return rf"\frac{{{tex(top)}}}{{{tex(bottom)}}}"


def par(value: Term) -> str:
    """Print a number that follows an operator: in parentheses if it is negative."""
    printed = tex(value)
    return f"({printed})" if printed.startswith("-") else printed


def square(value: Term) -> str:
    printed = tex(value)
    if "frac" in printed:
        return rf"\left({printed}\right)^2"
    return f"{par(printed)}^2"


def add(terms: Iterable[Term]) -> str:
    """Print a sum.

    >>> add([3, -2, 4])
    '3 - 2 + 4'
    """
    return " + ".join(map(tex, terms)).replace("+ -", "- ")


def squares(values: Iterable[Term]) -> str:
    return add(map(square, values))


def weighted(weights: Iterable[Term], values: Iterable[Term]) -> str:
    """Print a sum of products."""
    return add(rf"{tex(w)} \cdot {par(v)}" for w, v in zip(weights, values, strict=True))


def times(coefficient: Fraction | int, symbol: str) -> str:
    """Print a multiple of a symbol, without a coefficient of 1."""
    printed = tex(coefficient)
    return (printed[:-1] if abs(coefficient) == 1 else printed) + symbol


def listing(values: Iterable[Term]) -> str:
    """Print numbers in running text, where the line may break between them."""
    return ", ".join(map(_cell, values))


def table(*rows: Iterable[Term]) -> str:
    """Print a table whose first row is its head. A string is Markdown here."""
    head, *body = ([_cell(value) for value in row] for row in rows)
    lines = ["|" + "|".join(row) + "|" for row in [head, ["-"] * len(head), *body]]
    return "\n\n" + "\n".join(lines) + "\n\n"


def _cell(value: Term) -> str:
    if isinstance(value, str):
        return value
    printed = tex(value)
    return f"${printed}$" if "frac" in printed else printed.replace("-", "−")


@functools.lru_cache(maxsize=1024)
def typeset(text: str, decimals: int) -> str:
    """Turn an indented text into Markdown: a line a paragraph, and each formula laid out.

    A ``$$`` formula is a chain of steps joined by ``" = "`` outside all brackets. A step
    that repeats the last is dropped, a final fraction gets its decimal value, and a long
    chain is broken into lines.
    """
    blocks: list[str] = []
    for i, piece in enumerate(re.split(r"(?s)( *```.*?```|\$\$.*?\$\$)", text)):
        if i % 2 == 0:
            blocks += map(_paragraph, filter(str.strip, re.split(r"\n\s*\n", piece)))
        elif piece.startswith("$$"):
            blocks.append(f"$$\n{_chain(' '.join(piece[2:-2].split()), decimals)}\n$$")
        else:
            blocks.append(textwrap.dedent(piece))
    return "\n\n".join(blocks)


def _paragraph(text: str) -> str:
    """Join the lines of prose, and keep those of a table or a list apart."""
    joined, listed = "", False
    for line in text.strip().splitlines():
        line = " ".join(line.split())
        marked = re.match(r"\||(?:[-*]|\d+\.) ", line)
        # In the middle of a sentence, a line may begin with such a mark by chance.
        listed = listed or bool(marked and joined[-1:] in ("", ":", ".", "?"))
        joined += ("\n" if marked and listed else " ") + line
    return joined[1:]


def _outside_brackets(pattern: str, formula: str) -> list[re.Match[str]]:
    def depth(head: str) -> int:
        opened = sum(map(head.count, ["(", "{", "[", r"\left", r"\lvert"]))
        return opened - sum(map(head.count, [")", "}", "]", r"\right", r"\rvert"]))

    return [m for m in re.finditer(pattern, formula) if depth(formula[: m.start()]) == 0]


def _chain(formula: str, decimals: int) -> str:
    if re.search(r"\\begin|\\q?quad|\\\\", formula):  # Its author has laid it out.
        return formula
    cuts = [0, *(m.end() for m in _outside_brackets(" = ", formula)), len(formula)]
    pieces = (formula[a:b].removesuffix(" = ") for a, b in pairwise(cuts))
    first, *steps = (piece for piece, _ in groupby(pieces))
    steps = [f"= {step}" for step in steps]
    if steps and (end := re.fullmatch(r"= (-?)\\frac\{(\d+)\}\{(\d+)\}", steps[-1])):
        value = Fraction(f"{end[1]}{end[2]}/{end[3]}")
        ends = 10_000 % value.denominator == 0
        steps[-1] += f" = {tex(value)}" if ends else rf" \approx {rounded(value, decimals)}"
    if not steps or width(line := " ".join([first, *steps])) <= LINE:
        return line if steps else first
    # A long left side gets a line of its own.
    alone = width(first) > 8 and width(first) + max(map(width, steps)) > LINE
    room = LINE - (0 if alone else width(first))
    lines = [steps[0]]
    for step in steps[1:]:
        if width(lines[-1] + step) <= room:
            lines[-1] += f" {step}"
        else:
            lines.append(step)
    body = r" \\ &".join(_wrap(line, room) for line in lines)
    start = rf"&{first} \\ &" if alone else f"{first} &"
    return rf"\begin{{aligned}} {start}{body} \end{{aligned}}"


def _wrap(line: str, room: int) -> str:
    """Break a long sum before a sign that stands outside all brackets."""
    if width(line) <= room:
        return line
    for sign in reversed(_outside_brackets(" [-+] ", line)):
        head, tail = line[: sign.start()], line[sign.start() :]
        if width(head) <= room:
            return rf"{head} \\ &\quad{_wrap(tail, room - 2)}"
    return line


def width(formula: str) -> int:
    """Estimate the printed characters of one line of TeX. An operator counts as two."""
    formula = re.sub(r"\\(?:left|right)\b", "o", formula)  # So does a tall bracket.
    formula = re.sub(r"\\(?:mathbb|mathbf|mathrm|mathcal|operatorname|text)", "", formula)
    formula = re.sub(r"\\(?:hat|bar|displaystyle|tilde|big|,)", "", formula)
    formula = re.sub(r"\\(log|max|min|exp)", r"\1o", formula)  # With its space.
    formula = re.sub(r"[\^_]\{([^{}]*)\}", r"\1", formula)
    formula = re.sub(r" [-+] |= |\\approx", "oo", formula).replace(" ", "")
    formula = re.sub(
        r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: max(m.groups(), key=width), formula
    )
    return len(re.sub(r"[{}^_]", "", re.sub(r"\\[a-zA-Z]+|\\.", "o", formula)))
