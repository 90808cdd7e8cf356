"""The parts of a problem that ask for a number, a choice or a proof.

A prompt, a hint, an option, a piece of feedback and a step of a proof are each one
paragraph of Markdown with ``$...$``. A part's solution may have several, and ``$$...$$``.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Rational
from typing import NamedTuple

from . import expressions
from .expressions import one_line
from .text import Real


@dataclass(frozen=True)
class BasePart:
    prompt: str
    points: int = field(default=1, kw_only=True)
    hint: str = field(default="", kw_only=True, compare=False)
    solution: str = field(default="", kw_only=True, compare=False)  # Of this part alone.


class Mark(NamedTuple):
    """A line of a marking guide."""

    points: int
    text: str


class Slip(NamedTuple):
    """The value that a typical mistake gives, and what to tell who made it."""

    value: Fraction | float
    feedback: str


@dataclass(frozen=True)
class Number(BasePart):
    """A part answered by one number. The key is a float only if it is irrational."""

    key: Fraction | float
    slips: tuple[Slip, ...]


def number(
    prompt: str,
    key: Real | str,
    *slips: tuple[Real | str, str],
    points: int = 1,
    hint: str = "",
    solution: str = "",
) -> Number:
    """Ask for a number. The key may be a text, such as ``"1/3"`` or ``"log(2)"``."""
    listed = tuple(Slip(_exact(value), one_line(why)) for value, why in slips)
    return Number(
        one_line(prompt),
        _exact(key),
        listed,
        points=points,
        hint=one_line(hint),
        solution=solution,
    )


def _exact(value: Real | str) -> Fraction | float:
    if isinstance(value, str):
        tree = expressions.read(value)
        names = {leaf for leaf in expressions.walk(tree) if isinstance(leaf, str)}
        if names - set(expressions.CONSTANTS):
            raise ValueError(
                f"{value!r} is not a number. Use formula() or choice() for it."
            )
        found = tree if isinstance(tree, Fraction) else expressions.value(tree, {})
        return _exact(math.nan if found is None else found)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not math.isfinite(value):
        raise ValueError(f"A key or a slip must be a finite number, not {value}.")
    return round(float(value), 9)  # The last digits of a logarithm depend on the machine.


class Option(NamedTuple):
    text: str
    correct: bool
    feedback: str


@dataclass(frozen=True)
class Choice(BasePart):
    """A part answered by picking the one correct option."""

    options: tuple[Option, ...]
    lines: bool = False  # Whether the options are a calculation, to be numbered in order.


def choice(
    prompt: str,
    key: int | str,
    *options: tuple[str, str] | str,
    points: int = 1,
    hint: str = "",
    solution: str = "",
    lines: bool = False,
) -> Choice:
    """Offer `options`. The key is the right one's text, or its place counting from 0.

    An option is a text, or a text and the feedback for a student who picks it.
    """
    pairs = [(option, "") if isinstance(option, str) else option for option in options]
    listed = tuple(
        Option(one_line(text), key in (i, text), one_line(why))
        for i, (text, why) in enumerate(pairs)
    )
    if len({option.text for option in listed}) < max(2, len(listed)):
        raise ValueError("A choice needs two or more options, all different.")
    if not any(option.correct for option in listed):
        raise ValueError(
            f"The key {key!r} is none of the options. Give the right option's text, "
            f"or its place from 0 to {len(listed) - 1}."
        )
    return Choice(
        one_line(prompt),
        listed,
        lines,
        points=points,
        hint=one_line(hint),
        solution=solution,
    )


def false_line(key: int, *lines: str, why: str, hint: str = "", points: int = 1) -> Choice:
    """Show a calculation whose first false line is number `key`, counting from 0."""
    before = "This line is right. The error comes later."
    after = "This line only carries on from an earlier error."
    feedback = [before] * key + [why] + [after] * len(lines)
    return choice(
        "Which is the first false line?",
        key,
        *zip(lines, feedback, strict=False),
        points=points,
        hint=hint,
        solution=f"Line {key + 1} is the first false line. {why}",
        lines=True,
    )


class Step(NamedTuple):
    text: str
    needs: tuple[int, ...]  # The places of the steps that must come before it.


class FalseStep(NamedTuple):
    text: str
    why: str


@dataclass(frozen=True)
class Proof(BasePart):
    """A part answered by putting the true steps in order, and leaving out the false."""

    steps: tuple[Step, ...]
    false_steps: tuple[FalseStep, ...]
    on_paper: str

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(Mark(1, step.text) for step in self.steps)

    def accepts(self, order: Sequence[int]) -> bool:
        """Judge a list of places in ``steps + false_steps``."""
        return sorted(order) == list(range(len(self.steps))) and all(
            set(self.steps[step].needs) <= set(order[:i]) for i, step in enumerate(order)
        )


def proof(
    *steps: str | tuple[str, Sequence[int]],
    false: Sequence[tuple[str, str]] = (),
    hint: str = "",
    prompt: str = "Put the steps of the proof in order, and leave out any false ones.",
    on_paper: str = "Show that the claim holds. Give a reason for each step.",
) -> Proof:
    """Ask for a proof, whose `steps` are given in a right order. Each earns a point.

    A step that is only a text needs the step before it. Otherwise it is a text and a list
    of the steps that it needs, counting from 0. Each false step comes with why it is false.
    """
    listed = []
    for i, step in enumerate(steps):
        text, needs = (step, [i - 1] if i else []) if isinstance(step, str) else step
        if not set(needs) <= set(range(i)):
            raise ValueError(
                f"Step {i} needs {list(needs)}, but a step can only need earlier ones. "
                "Steps count from 0."
            )
        listed.append(Step(one_line(text), tuple(needs)))
    # Sorted, so that drawing the same false steps in another order is no new variant.
    wrong = sorted(FalseStep(one_line(text), one_line(why)) for text, why in false)
    texts = [step.text for step in listed] + [step.text for step in wrong]
    if len(listed) < 2 or len(set(texts)) < len(texts):
        raise ValueError("A proof needs two or more true steps, and no step twice.")
    return Proof(
        one_line(prompt),
        tuple(listed),
        tuple(wrong),
        one_line(on_paper),
        points=len(listed),
        hint=one_line(hint),
        solution="\n\n".join(step.text for step in listed),
    )
