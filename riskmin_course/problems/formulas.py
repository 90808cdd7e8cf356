"""The part of a problem that asks for a formula.

Two formulas count as equal if their values agree at some sample points. The points and the
key's values are found here, so that the page only has to evaluate what a student types.
"""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from .draw import Draw
from .expressions import (
    CONSTANTS,
    FUNCTIONS,
    Node,
    Tree,
    branch,
    latex,
    one_line,
    plain,
    read,
    symbol_latex,
    value,
    walk,
)
from .parts import BasePart, Choice, Mark, Number, false_line, number
from .text import tex

SAMPLES = 16  # At least. A rare branch of the key adds more.
ROUNDS = 40  # Of SAMPLES candidates each, in the search for every branch.

Sample = tuple[float, ...]
Values = tuple[float | None, ...]
Ranges = str | Mapping[str, tuple[float, float] | tuple[float, float, str]]


class Symbol(NamedTuple):
    """A name that an answer may use. Its values lie strictly between `low` and `high`."""

    name: str
    latex: str
    low: float
    high: float


class FormulaSlip(NamedTuple):
    text: str
    values: Values  # None where it is undefined.
    feedback: str


@dataclass(frozen=True)
class Formula(BasePart):
    """A part answered by a formula, in any equivalent form."""

    key: str
    latex: str
    left: str  # The LaTeX that the answer equals, if it has a name.
    symbols: tuple[Symbol, ...]
    # Terms without these symbols are free. Samples then come in pairs that differ only
    # in these symbols, and it is the difference within each pair that must agree.
    up_to_constant: tuple[str, ...]
    samples: tuple[Sample, ...] = field(compare=False, repr=False)
    values: Values = field(compare=False, repr=False)
    slips: tuple[FormulaSlip, ...] = field(compare=False, repr=False)
    on_paper: str = field(compare=False)
    marks: tuple[Mark, ...] = field(compare=False)

    def accepts(self, text: str) -> bool:
        tree = _read(text, self.symbols)
        return self._agree(_values(tree, self.symbols, self.samples), self.values)

    def slips_are_distinct(self) -> bool:
        """Whether no slip could be taken for the key or for another slip."""
        rows = [self.values, *(slip.values for slip in self.slips)]
        return not any(self._agree(a, b) for a, b in combinations(rows, 2))

    def _agree(self, first: Values, second: Values) -> bool:
        a, b = ([v for v in row if v is not None] for row in (first, second))
        if [v is None for v in first] != [v is None for v in second]:
            return False
        if self.up_to_constant:
            a, b = ([u - v for u, v in zip(r[::2], r[1::2], strict=False)] for r in (a, b))
        return all(
            math.isclose(u, v, rel_tol=1e-7, abs_tol=1e-9)
            for u, v in zip(a, b, strict=True)
        )

    def as_number(self) -> Number | None:
        """Ask for the value at a round point, where a formula cannot be marked.

        At that point, two decimals tell the key from 0 and from each slip.
        """
        if self.up_to_constant:
            return None
        trees = [read(self.key), *(read(slip.text) for slip in self.slips)]
        used = [s for s in self.symbols if any(s.name in walk(tree) for tree in trees)]
        draw = Draw(self.key, 0)
        for _ in range(100):
            point = {s.name: draw.pick(_round_values(s)) for s in used}
            floats = {name: float(v) for name, v in point.items()}
            found = [v for tree in trees if (v := value(tree, floats)) is not None]
            if len(found) < len(trees) or not 0.1 <= abs(found[0]) < 10_000:
                continue
            if all(abs(a - b) > 0.03 for a, b in combinations(found, 2)):
                at = ", ".join(f"${s.latex}={tex(point[s.name])}$" for s in used)
                return number(
                    f"{self.prompt} Give its value{f' at {at}' if at else ''}.",
                    float(found[0]),
                    *zip(found[1:], (slip.feedback for slip in self.slips), strict=True),
                    points=self.points,
                    hint=self.hint,
                    solution=self.solution,
                )
        return None


def _round_values(symbol: Symbol) -> list[Fraction]:
    """Return numbers in the symbol's range, as round as can be, but not 0 or 1."""
    step = Fraction(1)
    while True:
        ends = math.floor(symbol.low / step) + 1, math.ceil(symbol.high / step)
        found = [k * step for k in range(*ends)[:50] if k * step not in (0, 1)]
        found = [v for v in found if symbol.low < float(v) < symbol.high]
        if len(found) >= 2:
            return found
        step /= 10


def formula(
    prompt: str,
    key: str,
    *slips: tuple[str, str],
    symbols: Ranges = "",
    left: str = "",
    up_to_constant: str = "",
    hint: str = "",
    solution: str = "",
    method: str | Sequence[str] = (),
    show: str = "",
) -> Formula:
    r"""Ask for a formula. The key and the slips are plain text, with every ``*``.

    `symbols` gives each name its range, as ``"w: 0.2 to 5 | eta: 0 to 1"`` or as
    ``{"w": (0.2, 5)}``, where a third entry may be the symbol's LaTeX. With
    ``up_to_constant="f"``, terms without f do not matter.

    The result earns one point, and so does each step of the `method`. If `show` names the
    result, as in ``"the minimizer is"``, a paper gives it away and asks to show it.

    >>> part = formula("Derive the odds.", "eta/(1 - eta)", symbols="eta: 0 to 1")
    >>> part.latex, part.accepts("1/(1/eta - 1)"), part.accepts("eta")
    ('\\frac{\\eta}{1 - \\eta}', True, False)
    """
    if isinstance(symbols, str):
        symbols, _, named = symbols.partition("up to a constant in")
        up_to_constant += f" {named}"
    listed = _symbols(symbols)
    free = tuple(up_to_constant.replace(",", " ").split())
    if unknown := set(free) - {symbol.name for symbol in listed}:
        raise ValueError(f"Up to a constant in {min(unknown)}, which is not a symbol.")
    tree = _read(str(key), listed)
    samples = _samples(tree, listed, free)
    wrong = [(_read(str(text), listed), why) for text, why in slips]
    printed = latex(tree, {symbol.name: symbol.latex for symbol in listed})
    result = f"${left} = {printed}$" if left else f"${printed}$"
    prompt, on_paper = one_line(prompt), f"Show that {one_line(show)} {result}."
    if free:
        names = " or ".join(f"${s.latex}$" for s in listed if s.name in free)
        prompt += f" You may drop terms that do not depend on {names}."
        on_paper = f"{on_paper[:-1]}, up to terms that do not depend on {names}."
    steps = [method] if isinstance(method, str) else method
    marks = [Mark(1, one_line(text)) for text in [*steps, f"Reaches {result}."]]
    return Formula(
        prompt,
        plain(tree),
        printed,
        left,
        listed,
        free,
        samples,
        _values(tree, listed, samples),
        tuple(
            FormulaSlip(plain(slip), _values(slip, listed, samples), one_line(why))
            for slip, why in wrong
        ),
        on_paper if show else prompt,
        tuple(marks),
        points=len(marks),
        hint=one_line(hint),
        solution=solution,
    )


def find_the_error(
    lefts: Sequence[str],
    right: Sequence[str],
    shown: Sequence[str],
    *,
    why: str,
    symbols: Ranges = "",
) -> list[Choice | Formula]:
    """Show a calculation with one error, and ask to find and to mend it.

    Line i reads ``lefts[i] = shown[i]``. A left side is LaTeX, and the others are plain
    text. The false line is the first in which `shown` differs from `right`.
    """
    pairs = zip(right, shown, strict=True)
    false = [a != b and not formula("", a, symbols=symbols).accepts(b) for a, b in pairs]
    if not any(false):
        raise ValueError("No line is false: the lines shown are the right ones.")
    key = false.index(True)
    return [
        false_line(
            key,
            *(
                rf"$\displaystyle {left} = `{text}`$"
                for left, text in zip(lefts, shown, strict=True)
            ),
            why=why,
            hint="Work out each line yourself from the lines above it, and then compare.",
        ),
        formula(
            "Mend the first false line: derive its right side as it should be.",
            right[key],
            (shown[key], "That is the line as it stands, and it is false."),
            symbols=symbols,
            hint="Start from the lines above it, which are right.",
            method="Names the rule that the line breaks.",
            solution="From that line on, the calculation should read:"
            + "".join(
                f"$${a} = `{b}`$$" for a, b in zip(lefts[key:], right[key:], strict=True)
            ),
        ),
    ]


def _symbols(ranges: Ranges) -> tuple[Symbol, ...]:
    rows: list[tuple] = []
    if isinstance(ranges, str):
        for piece in filter(str.strip, ranges.replace("−", "-").split("|")):
            try:
                name, low, high = re.split(r":| to ", piece)
                rows.append((name.strip(), Fraction(low), Fraction(high)))
            except ValueError:
                raise ValueError(
                    f"Cannot read the range {piece.strip()!r}. Write it as 'eta: 0 to 1'."
                ) from None
    else:
        rows = [(name, *rest) for name, rest in ranges.items()]
    found: dict[str, Symbol] = {}
    for name, low, high, *printed in rows:
        if not re.fullmatch(r"[A-Za-z]+\d*", name) or name in (*FUNCTIONS, "ln", *found):
            raise ValueError(
                f"{name!r} cannot name a symbol. Use letters and then digits, such as eta "
                "or m2, each name once and none that a function has."
            )
        if not -math.inf < low < high < math.inf:
            raise ValueError(f"The range of {name} must run from a number to a larger one.")
        shown = printed[0] if printed else symbol_latex(name)
        found[name] = Symbol(name, shown, float(low), float(high))
    return tuple(found.values())


def _read(text: str, symbols: tuple[Symbol, ...]) -> Tree:
    tree, known = read(text), {*CONSTANTS, *(symbol.name for symbol in symbols)}
    for leaf in walk(tree):
        if isinstance(leaf, str) and leaf not in known:
            raise ValueError(
                f"The formula {text!r} uses {leaf}, which has no range. "
                f"Add one to the symbols, such as '{leaf}: 0 to 1'."
            )
    return tree


def _point(symbols: tuple[Symbol, ...], sample: Sample) -> dict[str, float]:
    return {symbol.name: x for symbol, x in zip(symbols, sample, strict=True)}


@functools.lru_cache(maxsize=4096)
def _values(tree: Tree, symbols: tuple[Symbol, ...], samples: tuple[Sample, ...]) -> Values:
    return tuple(value(tree, _point(symbols, sample)) for sample in samples)


@functools.lru_cache(maxsize=4096)
def _samples(
    key: Tree, symbols: tuple[Symbol, ...], free: tuple[str, ...]
) -> tuple[Sample, ...]:
    """Pick points where the key is defined, two or more on each branch that turns up."""
    heads = ("abs", "sign", "max", "min")
    kinks = [node for node in walk(key) if isinstance(node, Node) and node.head in heads]
    chosen: list[Sample] = []
    seen: Counter[tuple[int, ...]] = Counter()
    for group in _candidates(symbols, free):
        if len(chosen) >= SAMPLES and not kinks:
            break
        points = [_point(symbols, sample) for sample in group]
        if any(value(key, point) is None for point in points):
            continue
        case = tuple(branch(kink, points[0]) for kink in kinks)
        if len(chosen) < SAMPLES or seen[case] < 2:
            chosen += group
            seen[case] += 1
    if len(chosen) < SAMPLES:
        raise ValueError(
            f"{plain(key)} is undefined nearly everywhere in its symbols' ranges."
        )
    return tuple(chosen)


def _candidates(
    symbols: tuple[Symbol, ...], free: tuple[str, ...]
) -> Iterator[list[Sample]]:
    """Yield single points, or pairs that differ only in the `free` symbols."""
    for turn in range(ROUNDS):
        spread = _spread(symbols, turn)
        if not free:
            yield from ([sample] for sample in spread)
            continue
        for first, other in zip(spread[::2], spread[1::2], strict=True):
            columns = zip(symbols, first, other, strict=True)
            yield [first, tuple(b if s.name in free else a for s, a, b in columns)]


@functools.lru_cache(maxsize=4096)
def _spread(symbols: tuple[Symbol, ...], turn: int) -> list[Sample]:
    """Return points that put each symbol once in every sixteenth of its range.

    A range around 0 gives half of them to each sign, however short one side is.
    """
    draw, columns = Draw("samples", turn), []
    # Only the search for rare branches goes near the ends, where rounding errors are large.
    edge = 1 if turn > 3 else 100
    for _, _, low, high in symbols:
        sides = [(low, 0.0), (0.0, high)] if low < 0 < high else [(low, high)]
        count = SAMPLES // len(sides)
        column = [
            float(
                f"{a + (b - a) * (i + draw.integer(edge, 1009 - edge) / 1009) / count:.9g}"
            )
            for a, b in sides
            for i in range(count)
        ]
        columns.append(draw.shuffled(column))
    return [tuple(column[i] for column in columns) for i in range(SAMPLES)]
