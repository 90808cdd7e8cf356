"""What a problem is, and how a family turns a seed into one.

Statements and solutions are Markdown with ``$...$``, ``$$...$$`` and tables. A title is
plain text.
"""

import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args

from ..errors import Refusal
from .draw import Draw, Redraw
from .expressions import printed
from .formulas import Formula
from .parts import Choice, Number, Proof
from .text import typeset

PUBLIC_VARIANTS = 30  # Of each family on the site. Graded work avoids them.
MOST_DRAWS = 5000  # For one problem, before a family's conditions count as impossible.
MOST_REPEATS = 200  # In a row, before a family counts as having no further variant.

Part = Number | Choice | Formula | Proof
Kind = Literal["calculation", "derivation", "proof", "error"]


@dataclass(frozen=True)
class Problem:
    """One variant of a family. Two are equal if their statements and parts are."""

    statement: str
    parts: tuple[Part, ...]
    solution: str = field(compare=False)  # What follows the solutions of the parts.
    decimals: int = field(compare=False)  # To which the statement asks to round.
    givens: dict[str, Any] = field(compare=False)  # The statement's data, for the tests.

    @property
    def tolerance(self) -> Fraction:
        """The largest absolute error of a right answer, in every part.

        It is a little over half a unit of the last decimal, so that a tie may be rounded
        either way, also when the answer is compared in floating point.
        """
        return Fraction(6, 10 ** (self.decimals + 1))

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


@dataclass(frozen=True)
class Family:
    """A kind of problem. Its name and a seed fix a problem for good."""

    name: str
    title: str
    section: str  # As for --sections, such as "11.04" or "A".
    label: str | None  # Of the result that it trains, in that section's notebook.
    kind: Kind
    minutes: int
    graded: bool  # Whether it has so many distinct keys that copying one does not pay.
    write: Callable[[Draw], Problem]

    @property
    def file(self) -> Path:
        return Path(self.write.__code__.co_filename)

    @property
    def points(self) -> int:
        """The same for every variant."""
        return self.problem(0).points

    def problem(self, seed: int) -> Problem:
        draw, line = Draw(self.name, seed), self.write.__code__.co_firstlineno
        where = f" (in the family {self.name}, seed {seed})"
        for attempt in range(1, MOST_DRAWS + 1):
            try:
                written = self.write(draw)
                if not isinstance(written, Problem):
                    raise TypeError("A family must end with `return problem(...)`.")
                return written
            except Redraw as error:
                if attempt == MOST_DRAWS:
                    cause = f"None of {MOST_DRAWS} draws was fit to use. {error}"
                    raise fault(self.file, error, cause + where, line) from error
            except (Exception, SystemExit) as error:
                raise fault(self.file, error, _cause(error) + where, line) from error
        raise AssertionError("The last attempt returns or raises.")

    def variants(
        self, count: int, seed: int = 0, avoid: Iterable[Problem] = ()
    ) -> list[Problem]:
        """Return `count` distinct problems, none in `avoid`; fewer if the family runs out.

        A larger count extends the list and leaves its beginning as it is.
        """
        found: list[Problem] = []
        seen, repeats, next_seed = set(avoid), 0, seed * 10**6
        while len(found) < count and repeats < MOST_REPEATS:
            candidate = self.problem(next_seed)
            next_seed += 1
            if candidate in seen:
                repeats += 1
            else:
                seen.add(candidate)
                found.append(candidate)
                repeats = 0
        return found

    def public_variants(self) -> list[Problem]:
        """Return the variants that the site shows, with their keys, to everyone."""
        return self.variants(PUBLIC_VARIANTS)


def fault(
    file: Path, error: BaseException, cause: str = "", line: int | None = None
) -> Refusal:
    """Report an error at the last line of an author's file that it passed through."""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if Path(frame.f_code.co_filename) == file:
            line = number
    if isinstance(error, SyntaxError) and error.filename == str(file):
        line = error.lineno
    return Refusal(f"{file}{f', line {line}' if line else ''}: {cause or _cause(error)}")


def _cause(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return message if type(error) is ValueError else f"{type(error).__name__}: {message}"


def family(
    title: str,
    section: str,
    label: str | None = None,
    *,
    minutes: int = 5,
    kind: Kind = "calculation",
    graded: bool = True,
) -> Callable[[Callable[[Draw], Problem]], Family]:
    """Make a function a family, named as the function is but with hyphens."""
    if not isinstance(title, str) or not isinstance(section, str):
        raise ValueError(
            'The title and the section are texts: @family("A title", "11.10").'
        )
    if kind not in get_args(Kind):
        raise ValueError(f"The kind {kind!r} is not one of {', '.join(get_args(Kind))}.")
    if not isinstance(minutes, int) or minutes < 1:
        raise ValueError(f"The minutes must be a whole number from 1, not {minutes!r}.")

    def decorate(write: Callable[[Draw], Problem]) -> Family:
        name = write.__name__.replace("_", "-")
        return Family(name, title, section, label, kind, minutes, graded, write)

    return decorate


def problem(
    statement: str,
    parts: Sequence[Part],
    solution: str = "",
    *,
    decimals: int = 2,
    **givens: Any,
) -> Problem:
    """Typeset a problem, or redraw if a slip could be taken for the key or for another."""
    if not (
        isinstance(parts, list | tuple)
        and parts
        and all(isinstance(p, Part) for p in parts)
    ):
        raise ValueError(
            "After the statement comes a list of parts, such as [number(...)]."
        )
    tolerance = Problem("", (), "", decimals, {}).tolerance
    for part in parts:
        if not _slips_are_distinct(part, tolerance):
            raise Redraw(
                f"A slip of {part.prompt!r} is too close to the key or another slip."
            )
        if isinstance(part, Number) and 0 < abs(float(part.key)) <= tolerance:
            raise Redraw(f"The key of {part.prompt!r} would pass for 0. Raise `decimals`.")
    if any(isinstance(part, Number) for part in parts):
        statement += f"\n\nRound only final answers, to {decimals} decimals where needed."
    return Problem(
        typeset(printed(statement), decimals),
        tuple(
            replace(p, solution=typeset(printed(p.solution), decimals)) if p.solution else p
            for p in parts
        ),
        typeset(printed(solution), decimals),
        decimals,
        givens,
    )


def _slips_are_distinct(part: Part, tolerance: Fraction) -> bool:
    if isinstance(part, Number):
        values = sorted([part.key, *(slip.value for slip in part.slips)])
        return all(high - low > 2 * tolerance for low, high in pairwise(values))
    return not isinstance(part, Formula) or part.slips_are_distinct()
