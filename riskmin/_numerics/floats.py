"""Arithmetic that survives extreme values and extreme weights."""

import math
from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Interval = tuple[float, float]

EPS = float(np.finfo(float).eps)
TINY = float(np.finfo(float).smallest_subnormal)
HUGE = float(np.finfo(float).max)


def binary_unit(size: float) -> float:
    """A power of two near ``size``: dividing by it changes units without rounding."""
    return math.ldexp(0.5, math.frexp(size)[1]) if 0 < size < np.inf else 1.0


def rescaled(weights: Array) -> Array:
    """Positive weights in the same proportions, whose sum cannot overflow."""
    return np.maximum(weights / binary_unit(weights.max()), TINY)


def mean(values: Array, weights: Array | None = None) -> float:
    with np.errstate(all="ignore"):
        average = np.average(values, weights=weights)
        if not np.isfinite(average):  # Perhaps only the sum overflowed.
            unit = binary_unit(4 * values.size)
            average = np.average(values / unit / 4, weights=weights) * 4 * unit
    return float(average)


def exact_mean(y: Array, weights: Array) -> float:
    """The mean, with all its digits even if the sum cancels."""
    center = mean(y, weights)
    if abs(center) < 1e-3 * np.abs(y).max() < 1e290:
        center = math.fsum((weights * y).tolist()) / weights.sum()
    return float(np.clip(center, y.min(), y.max()))


def some_rows(n: int, count: int) -> NDArray[np.intp]:
    """Up to ``count`` row numbers, spread evenly but out of step with periodic data."""
    count = min(count, n)
    edges = np.arange(count + 1) * n // count
    offsets = np.arange(count) * (np.sqrt(5) - 1) / 2 % 1
    return edges[:-1] + (offsets * np.diff(edges)).astype(int)


def typical(values: Array) -> float:
    """The median size of the values that are not 0."""
    sizes = np.abs(values[some_rows(len(values), 1001)])
    return float(np.median(sizes[sizes > 0]) if sizes.any() else np.abs(values).max()) or 1


def blocks(n: int) -> list[slice]:
    """Runs of rows short enough for a formula's temporary arrays to stay in the cache."""
    return [slice(k, k + 8192) for k in range(0, n, 8192)]


def balance(terms: Callable[[slice], Array], n: int, noise: float = 2 * EPS) -> float:
    """The sum of the terms of n rows, or 0 if it is within their rounding error of 0."""
    for unit in (1.0, binary_unit(8 * n)):  # The second is for a sum that overflows.
        parts = (terms(rows) / unit for rows in blocks(n))
        total, size = np.array([(t.sum(), np.abs(t).sum()) for t in parts]).T.copy().sum(1)
        if size < np.inf:
            break
    return 0.0 if abs(total) <= noise * size < np.inf else float(total)


def midpoint(low: float, high: float) -> float:
    """The middle of an interval, or the finite end of a half-line."""
    if low == high:
        return low
    if math.isinf(low) or math.isinf(high):
        return next((end for end in (low, high) if math.isfinite(end)), 0.0)
    return (low + high) / 2 if math.isfinite(low + high) else low / 2 + high / 2


def plainest(low: float, high: float) -> float:
    """Of numbers that are equally good, 2.0 is likelier than 2.0000000000000004."""
    if low <= 0 <= high:
        return 0.0
    middle = midpoint(low, high)
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(c for c in rounded if low <= c <= high)


def halfway(a: float, b: float) -> float:
    """Halve the number of floats in [a, b], so that 64 steps suffice at any scale."""
    if a < 0 < b:
        return 0.0
    rank = sum(int(np.float64(abs(end)).view(np.int64)) for end in (a, b)) // 2
    return math.copysign(float(np.int64(rank).view(np.float64)), a + b)


def quantile_interval(y: Array, weights: Array, alpha: float) -> Interval:
    """All c with P(y < c) <= alpha <= P(y <= c).

    A tie holds up to rounding, so that 0.3 of 10 rows are 3 rows.
    """
    if weights.min() == weights.max():
        n, share = len(y), alpha * len(y)
        tie = abs(share - round(share)) <= 2 * EPS * share and round(share) < n
        ranks = [round(share) - 1, round(share)] if tie else [min(int(share), n - 1)]
        ends = np.sort(y)[ranks]
        return float(ends[0]), float(ends[-1])
    order = np.argsort(y)
    y, weights = y[order], weights[order]
    cumulative = np.cumsum(weights)
    target = alpha * cumulative[-1]

    def surplus(k: int) -> float:
        """How far the weight up to row k exceeds its share alpha."""
        if k == len(y) - 1:
            return 1.0
        excess = cumulative[k] - target
        if abs(excess) > 4 * len(y) * EPS * target:
            return excess
        terms = np.r_[(1 - alpha) * weights[: k + 1], -alpha * weights[k + 1 :]]
        excess = math.fsum(terms.tolist())
        tie = abs(excess) <= min(2 * EPS * target, weights[k : k + 2].min() / 4 * alpha)
        return 0.0 if tie else excess

    k = bisect_left(range(len(y)), 0.0, key=surplus)
    return float(y[k]), float(y[k + 1 if surplus(k) == 0 else k])
