"""Test a reader's own function.

This file imports only NumPy and the standard library, so that it can be loaded on its own
in a browser.
"""

import base64
import copy
import dis
import json
import textwrap
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_SEAL = "riskmin cases 1"


@dataclass(frozen=True)
class Case:
    """One call of the function in a coding exercise.

    Parameters
    ----------
    arguments
        A tuple. Lists in it are passed as NumPy arrays.
    expected
        The right result: a number, or an array or tuple of numbers. It is never printed.
    hint
        What to think about if the function fails on this call.
    """

    arguments: tuple[Any, ...]
    expected: ArrayLike
    hint: str = ""


@dataclass(frozen=True, repr=False)
class Formula:
    """A function of `r`, written as text so that it can be an argument in sealed cases.

    Examples
    --------
    >>> Formula("np.maximum(r, -4 * r)")(np.array([-1, 2]))
    array([4, 2])
    """

    expression: str

    def __call__(self, r: ArrayLike) -> Any:
        return eval(self.expression, {"np": np, "r": r})

    def __repr__(self) -> str:
        return f"lambda r: {self.expression}"


def check_exercise(
    function: Callable[..., Any], cases: Sequence[Case] | str, *, strict: bool = False
) -> None:
    """Try a reader's function, and say what is wrong with the first case that it fails.

    Results must be right to about six digits. A function that raises
    `NotImplementedError` counts as not written yet.

    Parameters
    ----------
    cases
        The calls to try, simplest first: a list of `Case`, or the sealed text that
        ``riskmin refresh`` makes from a `CaseRecipe`.
    strict
        Raise `AssertionError` unless every case passes, as graded work needs. By default
        the verdict is only printed, and the notebook runs on.

    Examples
    --------
    >>> check_exercise(np.sum, [Case(([1, 5],), 3, "A risk is a mean.")])
    ✗ sum([1, 5]) returned 6, which is too high. A risk is a mean.
    """
    cases, mistakes = unseal(cases) if isinstance(cases, str) else (cases, {})
    if not cases:
        raise ValueError("cases is empty, so there is nothing to check")
    for case in cases:
        result = attempt(function, case.arguments)
        if isinstance(result, NotImplementedError):
            verdict = (
                f"○ {_text(function)} is not written yet. Complete it, and run both cells."
            )
            break
        if problem := fault(result, case.expected):
            call = f"{_text(function)}({', '.join(map(_text, case.arguments))})"
            hint = "" if result is None else _hint(function, cases, mistakes) or case.hint
            verdict = f"✗ {call} {problem} {hint}".rstrip()
            break
    else:
        print(f"✓ {_text(function)} passes all {len(cases)} cases")
        return
    if strict:
        failure = AssertionError(verdict)
        vars(failure)["_render_traceback_"] = [verdict].copy  # IPython shows this alone.
        raise failure
    print(verdict)


def attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return what the function returns or raises. It gets copies, which it may change."""
    copies = [np.array(a) if isinstance(a, list) else copy.copy(a) for a in arguments]
    try:
        with np.errstate(all="ignore"):
            return function(*copies)
    except Exception as error:
        return error


def fault(result: Any, expected: ArrayLike) -> str | None:
    """Say what is wrong with the result of an `attempt`, without telling the right one."""
    if isinstance(result, Exception):
        return f"raised {type(result).__name__}: {str(result).rstrip('. ')}."
    if result is None:
        return "returned nothing. Is a `return` missing?"
    got, right = _numbers(result), np.asarray(expected, float)
    if got is None:
        return f"returned {result!r}, where numbers were expected."
    if got.shape != right.shape:
        found = f"the shape {got.shape}" if got.ndim else "one number"
        wanted = f"the shape {right.shape}" if right.ndim else "one number"
        return f"returned {found}, where {wanted} was expected."
    wrong = ~np.isclose(got, right, rtol=1e-6, atol=1e-8)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    how = "too high" if got[first] > right[first] else "too low"
    if np.isnan(got[first]):
        how = "not a number"
    elif np.isclose(got[first], right[first], rtol=1e-4, atol=0):
        how = f"slightly {how} (six digits must be right)"
    which = f"whose entry {list(first)}" if first else "which"
    return f"returned {_text(got)}, {which} is {how}."


def fingerprint(function: Callable[..., Any], cases: Sequence[Case]) -> float:
    """Fold a function's results into one number, by which a known mistake is recognized."""
    results = (_numbers(attempt(function, case.arguments)) for case in cases)
    values = np.concatenate([[np.nan] if r is None else r.ravel() for r in results])
    bounded = np.nan_to_num(np.arctan(values), nan=2.0)
    return float(bounded @ np.cos(np.arange(len(values))))


def _hint(
    function: Callable[..., Any], cases: Sequence[Case], mistakes: Mapping[str, float]
) -> str | None:
    """Return advice that fits the function as a whole, if there is any."""
    own = fingerprint(function, cases) if mistakes else np.nan
    for hint, known in mistakes.items():
        if abs(own - known) < 1e-5:
            return hint
    if code := getattr(function, "__code__", None):
        # Newer versions of Python load two variables in one step.
        steps = (s.argval for s in dis.get_instructions(code) if "LOAD" in s.opname)
        loaded = [n for step in steps for n in (step if type(step) is tuple else [step])]
        for name in code.co_varnames[: min(code.co_argcount, len(cases[0].arguments))]:
            if name not in [*loaded, *code.co_cellvars]:
                return f"Your function never uses `{name}`."
    return None


def seal(cases: Sequence[Case], mistakes: Mapping[str, float]) -> str:
    """Return the cases, and each hint with its mistake's fingerprint, as unreadable text.

    The text is a line with the format's version, then JSON, compressed by zlib, in Base64.
    This keeps the results from a reader's eye. It is no encryption.
    """

    def plain(value: Any) -> Any:
        if isinstance(value, Formula):
            return {"formula": value.expression}
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        raise ValueError(
            f"{value!r} cannot be sealed. An argument must be a number, a string, an array "
            'or, for a function, a Formula such as Formula("np.abs(r)").'
        )

    rows = [[case.arguments, case.expected, case.hint] for case in cases]
    data = json.dumps([rows, mistakes], default=plain, separators=(",", ":"))
    packed = base64.b64encode(zlib.compress(data.encode(), 9)).decode()
    return "\n".join([_SEAL, *textwrap.wrap(packed, 88), ""])


def unseal(text: str) -> tuple[list[Case], dict[str, float]]:
    version, _, packed = text.strip().partition("\n")
    if version.strip() != _SEAL:
        raise ValueError(
            f"This riskmin reads cases that begin with {_SEAL!r}, and these begin with "
            f"{version[:40]!r}. Install the riskmin that came with the notebook."
        )
    try:
        rows, mistakes = json.loads(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        raise ValueError(
            "The sealed cases have been changed. Undo the edit of this cell, or copy the "
            "cell from a fresh download of the notebook."
        ) from None

    def argument(value: Any) -> Any:
        return Formula(value["formula"]) if isinstance(value, dict) else value

    return [Case(tuple(map(argument, given)), *rest) for given, *rest in rows], mistakes


def _numbers(result: Any) -> np.ndarray | None:
    try:
        values = np.asarray(result)
        # Casting would read a string as a number, and drop an imaginary part.
        return values.astype(float) if values.dtype.kind in "biufO" else None
    except (TypeError, ValueError, OverflowError):
        return None


def _text(value: Any) -> str:
    if callable(value):
        return getattr(value, "__name__", repr(value))
    if isinstance(value, np.ndarray | list | float):
        digits: Any = {"float_kind": "{:.6g}".format, "int_kind": str}
        text = np.array2string(np.asarray(value), separator=", ", formatter=digits)
        return " ".join(text.split())
    return repr(value)
