"""What a course's problem families are written with. ``docs/problems.md`` is the guide.

A family turns each seed into a problem with fresh numbers, a key and a solution. Only the
standard library is imported, so that the tests can check each key with other libraries.

>>> @family("Doubling", "1")
... def doubling(draw):
...     x = draw.integer(3, 9)
...     return problem(f"Let $x={x}$.", [number("Find $2x$.", 2 * x)])
>>> len(doubling.public_variants())
7
"""

from .draw import Draw, dot, mean, require, total
from .formulas import Formula, FormulaSlip, Symbol, find_the_error, formula
from .loading import load_families
from .model import Family, Kind, Part, Problem, family, problem
from .parts import (
    Choice,
    FalseStep,
    Mark,
    Number,
    Option,
    Proof,
    Slip,
    Step,
    choice,
    false_line,
    number,
    proof,
)
from .text import (
    VAR,
    E,
    add,
    frac,
    listing,
    par,
    ratio,
    square,
    squares,
    table,
    tex,
    times,
    weighted,
)

__all__ = [
    "VAR",
    "Choice",
    "Draw",
    "E",
    "FalseStep",
    "Family",
    "Formula",
    "FormulaSlip",
    "Kind",
    "Mark",
    "Number",
    "Option",
    "Part",
    "Problem",
    "Proof",
    "Slip",
    "Step",
    "Symbol",
    "add",
    "choice",
    "dot",
    "false_line",
    "family",
    "find_the_error",
    "formula",
    "frac",
    "listing",
    "load_families",
    "mean",
    "number",
    "par",
    "problem",
    "proof",
    "ratio",
    "require",
    "square",
    "squares",
    "table",
    "tex",
    "times",
    "total",
    "weighted",
]
