"""Checks that raise `AssertionError` when a claim is false, and else print one line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike

from riskmin.notebook._failures import Call, Side, report
from riskmin.notebook._rounding import fixed, significant

_MOST_VALUES_PRINTED = 6


def check_true(claim: str, condition: ArrayLike) -> None:
    """Check that a condition holds: a truth value, or every entry of an array of them.

    Write the comparison inside the call. If it fails, its sides are then evaluated again,
    and shown.

    Examples
    --------
    >>> check_true("squares are nonnegative", np.arange(-2, 3) ** 2 >= 0)
    ✓ squares are nonnegative
    """
    holds = np.asarray(condition)
    if holds.dtype != bool or holds.size == 0:
        raise ValueError(f"condition must be one or more truth values, got {condition!r}")
    if not holds.all():
        raise _false(claim, holds, Call().compared())
    print(f"✓ {claim}")


def check_identity(claim: str, left: Any, right: Any) -> None:
    """Check that SymPy can simplify ``left - right`` to zero.

    Both sides are SymPy expressions, or SymPy matrices of one shape.

    Examples
    --------
    >>> import sympy
    >>> r = sympy.Symbol("r")
    >>> check_identity("doubling r quadruples the loss", (2 * r) ** 2, 4 * r**2)
    ✓ doubling r quadruples the loss
    """
    import sympy  # Takes a second to load, and not every notebook needs it.

    entries = _entries(sympy.simplify(left - right))
    zero = np.vectorize(lambda entry: bool(entry.is_zero), otypes=[bool])(entries)
    if not zero.all():
        sides = _named(left=_entries(left), right=_entries(right))
        raise _false(claim, zero, [*sides, ("their difference, simplified,", entries)])
    print(f"✓ {claim}")


def check_close(
    claim: str,
    got: ArrayLike,
    expected: ArrayLike,
    *,
    decimals: int | None = None,
    rtol: float = 1e-7,
    atol: float = 0.0,
) -> None:
    """Check computed numbers against their expected values.

    Parameters
    ----------
    got, expected
        Arrays of one shape; `expected` may also be one number. NaN never passes.
    decimals
        For a rounded number quoted in the text: `got` must round to `expected` at this
        many decimals. It takes the place of both tolerances.
    rtol, atol
        The check passes if ``|got - expected| <= atol + rtol * |expected|``, so an
        expected 0 needs an `atol`.

    Examples
    --------
    >>> check_close("the mean", np.mean([1, 2, 4]), 7 / 3)
    ✓ the mean: 2.3333
    >>> check_close("the mean, as quoted", np.mean([1, 2, 4]), 2.33, decimals=2)
    ✓ the mean, as quoted: 2.33
    """
    actual, target = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if actual.size == 0:
        raise ValueError(f"{claim}: got is empty, so there is nothing to check")
    if target.shape not in ((), actual.shape):
        raise _other_shapes(claim, _named(got=actual.shape, expected=target.shape))
    if decimals is not None:
        # A value exactly on a tie may be quoted either way.
        rtol, atol = 0.0, 0.500001 * 10.0**-decimals
    close = np.isclose(actual, target, rtol=rtol, atol=atol)
    if not close.all():
        raise _false(claim, close, _named(got=actual, expected=target))

    if target.size > _MOST_VALUES_PRINTED:
        print(f"✓ {claim}: all {target.size} values agree")
        return
    # Digits below the tolerance are noise, and would differ between machines.
    scale = min(atol * 1e4, 1.0)
    texts = [
        significant(value, 5, scale=scale) if decimals is None else fixed(value, decimals)
        for value in target.ravel().tolist()
    ]
    print(f"✓ {claim}: {', '.join(texts)}")


def check_simulation(
    claim: str, draws: ArrayLike, expected: ArrayLike, *, within: float = 4.0
) -> None:
    """Check that the mean of independent draws is near the value that theory gives.

    Parameters
    ----------
    draws
        One independent draw per row. Columns are checked one by one.
    expected
        The expectation of a draw.
    within
        The distance allowed, in standard errors. With many draws, a true claim fails
        the default about once in 16,000 tries.

    Examples
    --------
    >>> rolls = np.random.default_rng(0).integers(1, 7, size=10_000)
    >>> check_simulation("a die's mean", rolls, 3.5)
    ✓ a die's mean: simulated 3.505 ± 0.017, theory 3.500 (within 4 standard errors)
    """
    sample, target = np.asarray(draws, dtype=float), np.asarray(expected, dtype=float)
    if sample.ndim == 0 or len(sample) < 2 or sample.size == 0:
        raise ValueError(f"{claim}: draws needs two or more rows, got shape {sample.shape}")
    if not np.isfinite(sample).all():
        raise ValueError(f"{claim}: draws must be finite")
    if target.shape not in ((), sample.shape[1:]):
        raise _other_shapes(claim, _named(draws=sample.shape, expected=target.shape))
    mean = sample.mean(axis=0)
    error = sample.std(axis=0, ddof=1) / np.sqrt(len(sample))
    near = np.abs(mean - target) <= within * error
    if not near.all():
        (code, _), theory = _named(draws=mean, expected=target)
        margin = (f"the distance allowed, {within:g} standard errors,", within * error)
        raise _false(claim, near, [(f"the mean of {code}", mean), theory, margin])

    if mean.ndim:
        found = f"all {mean.size} simulated means match theory"
    else:
        decimals = max(0, 1 - int(np.floor(np.log10(error)))) if error else 3
        shown = [fixed(float(value), decimals) for value in (mean, error, target)]
        found = "simulated {} ± {}, theory {}".format(*shown)
    print(f"✓ {claim}: {found} (within {within:g} standard errors)")


@contextmanager
def quietly() -> Iterator[None]:
    """Run checks without showing their lines, which may give an answer away.

    A check that fails still raises. The lines stay in the output's text form, which
    readers do not see and the tests compare.
    """
    with redirect_stdout(io.StringIO()) as lines:
        yield
    display({"text/html": "<span></span>", "text/plain": lines.getvalue()}, raw=True)


def _entries(expression: Any) -> np.ndarray:
    is_matrix = getattr(expression, "is_Matrix", False)
    return np.array(expression.tolist() if is_matrix else expression)


def _named(**arguments: Any) -> list[Side]:
    """Name a check's second and third argument by the code that the caller wrote."""
    call = Call()
    numbered = enumerate(arguments.items(), start=1)
    return [(call.code(position, name), value) for position, (name, value) in numbered]


def _false(claim: str, holds: np.ndarray, sides: list[Side]) -> AssertionError:
    return Call().without_library_frames(AssertionError(report(claim, holds, sides)))


def _other_shapes(claim: str, sides: list[Side]) -> ValueError:
    shapes = ", but ".join(f"{code} has the shape {shape}" for code, shape in sides)
    return Call().without_library_frames(ValueError(f"{claim}: {shapes}"))
