"""BFGS for a risk that may have kinks, walls or any scale.

SciPy's line search needs a step with a small slope and a visibly lower risk. A kink has
no such step, and one gross outlier rounds every gain away. The weak Wolfe conditions
used here cope with both.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .floats import EPS, Array, blocks, some_rows, typical
from .linear_programs import can_balance, rounding
from .objective import Objective

_VANISHED = 1e-12  # A gradient this small, against the mean size of the pulls, is 0.
_BALANCED = 1e-7  # The same at a kink, where each pull may be any in a range.
_ROUGH = 3e-3  # The same for a first fit to some of the rows.


@dataclass(frozen=True)
class Rows:
    """Row i predicts ``b[i] + Q[i] @ theta`` for ``y[i]``. The weights have mean 1."""

    objective: Objective
    Q: Array
    b: Array
    y: Array
    weights: Array
    center: float  # A constant prediction that fits.

    def at(self, theta: Array) -> Array:
        return self.b + self.Q @ theta if theta.any() else self.b

    def pulls(self, f: Array, rows: slice = slice(None)) -> Array:
        return self.weights[rows] * self.objective.pull(self.y[rows], f)

    def scale(self, f: Array) -> float:
        """The size of a change in the predictions that matters."""
        is_general = self.objective.facts.argument == "prediction"
        return min(typical(f - self.center), typical(f - self.y) if is_general else np.inf)

    def nearby_pulls(self, theta: Array) -> Array:
        """The size of each row's unweighted pull near its prediction; never 0 or inf."""
        f = self.at(theta)
        h = self.scale(f) / 64
        sizes = np.abs([self.objective.pull(self.y, f + step) for step in (-h, h)]).max(0)
        return np.where((sizes > 0) & (sizes < np.inf), sizes, typical(sizes))

    def some(self, count: int) -> "Rows":
        k = some_rows(len(self.b), count)
        Q = self.Q.T.take(k, axis=1).T
        return replace(self, Q=Q, b=self.b[k], y=self.y[k], weights=self.weights[k])


class _Point:
    """The gradient at theta, and the risk if it is asked for."""

    def __init__(self, rows: Rows, theta: Array) -> None:
        self.rows, self.theta, self.f = rows, theta, np.empty(n := len(rows.b))
        self.gradient, self.force = np.zeros(len(theta)), 0.0
        for k in blocks(n):
            self.f[k] = rows.b[k] + rows.Q[k] @ theta
            pulls = rows.pulls(self.f[k], k)
            self.gradient -= pulls @ rows.Q[k] / n
            self.force += np.abs(pulls).sum() / n
        self.size = np.abs(self.gradient).max()

    @cached_property
    def risk(self) -> float:
        rows = self.rows
        return float(np.mean(rows.weights * rows.objective.value(rows.y, self.f)))


def _line_search(start: _Point, direction: Array, record: float) -> _Point | None:
    """A point along the direction where the risk is no higher and falls less steeply.

    A step to a gradient below ``record`` is taken without a look at the risk.
    """
    unit = direction / np.abs(direction).max()
    fall = -(start.gradient @ unit)
    short, far, step, factor = 0.0, np.inf, np.abs(direction).max(), 2.0
    best = None
    for _ in range(60):
        point = _Point(start.rows, start.theta + step * unit)
        if point.size < record:
            return point
        noise = 8 * EPS * abs(start.risk)
        slope, gain = point.gradient @ unit, start.risk - point.risk
        if not (np.isfinite(slope) and gain >= -noise) or (
            slope > 0.9 * fall and gain <= noise
        ):
            far = step
        elif slope < -0.9 * fall:
            short, best = step, point
        else:
            return point
        if short == 0 or far == np.inf:
            step, factor = step / factor if short == 0 else step * factor, factor * 2
        else:
            step = np.sqrt(short) * np.sqrt(far)
        if far - short <= EPS * max(np.abs(start.theta).max(), short):
            break
    return best if far < np.inf else None


def _bfgs(
    point: _Point, inverse: Array | float, tolerance: float, floor: float
) -> tuple[_Point, bool]:
    """Descend, and say whether the gradient vanished.

    ``inverse`` is a guess at the inverse Hessian, or else the length of the first step.
    """
    # On a smooth convex risk, halving the least gradient so far is progress enough.
    facts = point.rows.objective.facts
    record, idle = np.inf if facts.convex and facts.vetted else 0.0, 0
    for _ in range(300 + 100 * len(point.theta)):
        if (size := point.size) <= tolerance * point.force < np.inf or point.force < floor:
            return point, True
        record = min(record, size / 2)
        if isinstance(inverse, float):
            direction = -point.gradient / size * inverse
        else:
            direction = -inverse @ point.gradient
        downhill = (point.gradient / size) @ direction < 0
        if idle > 30 or not downhill or not (new := _line_search(point, direction, record)):
            break
        step, change = new.theta - point.theta, new.gradient - point.gradient
        idle = 0 if new.size < size / 2 or new.risk < point.risk else idle + 1
        point, length, turn = new, np.abs(step).max(), np.abs(change).max()
        step, change = step / length, change / turn
        if (bend := step @ change) > 0:
            if isinstance(inverse, float):
                inverse = np.eye(len(step)) * (length / turn * bend / (change @ change))
            sheared = inverse - np.outer(step, change @ inverse / bend)
            missing = length / turn * step - sheared @ change
            inverse = sheared + np.outer(missing, step / bend)
    return point, False


def _is_stationary(rows: Rows, theta: Array, rtol: float) -> bool:
    """Whether the gradient is 0 for some pulls found right next to each prediction."""
    f = rows.at(theta)
    reach = rtol * rows.scale(f) + rounding(rows.Q, rows.b, theta)
    pulls = np.array([rows.pulls(f + side * reach) for side in (-1, 0, 1)])
    return can_balance(rows.Q, pulls.min(0), pulls.max(0), _BALANCED)


def _inverse_hessian(rows: Rows, theta: Array) -> Array | float:
    """A guess from the secants of the pull; if it is poor, just a step length."""
    f = rows.at(theta)
    h = float(rows.scale(f) / 8)
    curvature = np.maximum(rows.pulls(f - h) - rows.pulls(f + h), 0.0) / (2 * h)
    weighted = rows.Q * np.sqrt(curvature / len(f))[:, None]
    if np.isfinite(hessian := weighted.T @ weighted).all():
        values, vectors = np.linalg.eigh(hessian)
        if values[0] > 1e-4 * values[-1] > 1e-290:
            return vectors / values @ vectors.T
    return h


def descend(rows: Rows, floor: float) -> tuple[Array, bool]:
    """Minimize the risk from theta = 0, and say whether that succeeded.

    A risk that falls forever is left when the mean size of the pulls is below ``floor``.
    """
    (n, p), jitter = rows.Q.shape, np.random.default_rng(0)
    few, zero = rows.some(max(n // 8, 2000, 20 * p)), np.zeros(p)
    first = _Point(few, zero)
    theta, start, least = zero, zero, np.inf
    if n > 16_000 and rows.objective.facts.convex:  # A fit to a few rows saves passes.
        rough, _ = _bfgs(first, _inverse_hessian(few, zero), _ROUGH, first.force / 100)
        start = rough.theta
    for attempt in range(6):
        # Moving from the start's own residuals keeps a steep trend's rounding out.
        point = _Point(replace(rows, b=rows.at(start)), zero)
        if attempt == 0 and start.any() and not point.size < first.size:
            start, point = zero, _Point(rows, zero)  # The few rows were not typical.
        point, vanished = _bfgs(point, _inverse_hessian(few, start), _VANISHED, floor)
        if vanished and (attempt == 0 or point.risk <= least + 8 * EPS * abs(least)):
            return start + point.theta, True
        if point.risk <= least + 8 * EPS * abs(least):
            theta, least = start + point.theta, point.risk
        if least < np.inf and _is_stationary(rows, theta, 1e-9 if attempt < 2 else 1e-7):
            return theta, True
        # BFGS can stall on a kink. It gets going again from a point just beside it.
        reach = rows.scale(rows.at(theta)) * 10.0 ** (attempt - 6)
        start = theta + reach * jitter.standard_normal(p)
    return theta, False
