"""A linear fit in orthogonal coordinates theta, and the ways to solve it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .basis import Basis, focus
from .descent import Rows, descend
from .floats import EPS, Array, Interval, mean, midpoint, some_rows
from .linear_programs import fit_minimax, fit_ramps, is_separated
from .objective import Objective, Ramps
from .probes import falling_sides
from .samples import SampleRisk

_ABSOLUTE = ((0.0, -1.0, 1.0),)
_SEPARATED = "separation: the risk has no minimizer"
_RUNAWAY = "the fit did not converge: the risk keeps falling as the coefficients grow"
_STALLED = "the fit did not converge: these coefficients may not minimize the risk"
_DROWNED = (
    "the fit did not converge: some rows pull so much harder than others that their "
    "rounding errors move the fit to the others; fit the large and the small y apart"
)
_ONE_SIDED = (
    f"{_SEPARATED}, as it keeps falling while predictions for some rows with y = {{:g}} "
    "go to {}; look for a group that has no other outcome, and merge or drop it"
)


class LinearProblem:
    """Row i predicts ``offset + Q[i] @ theta``. A solver also says what went wrong."""

    def __init__(
        self,
        objective: Objective,
        X: Array,
        y: Array,
        weights: Array,
        names: list[Any],
        best_constants: Callable[[SampleRisk], Interval],
    ) -> None:
        self.objective, self.facts, self.y = objective, objective.facts, y
        self.weights, self.best_constants = weights / weights.mean(), best_constants
        self.basis = Basis(X, names or range(X.shape[1]))
        offset = 0.0 if self.facts.takes_labels else np.median(y[some_rows(len(y), 101)])
        if self.facts.argument == "prediction":  # f may be on another scale than y.
            offset = self._constant(y, otherwise=offset)
        self.Q, self.offset, self.targets = self.basis.Q, float(offset), y - offset
        b = np.full(len(y), offset)
        if self.facts.argument == "residual":  # L(y, f) = L(0, f − y), without y's size.
            y, b, offset = np.zeros(len(y)), -self.targets, 0.0
        self.rows = Rows(objective, self.Q, b, y, self.weights, offset)

    def _constant(self, y: Array, otherwise: float) -> float:
        try:
            ends = self.best_constants(SampleRisk(self.objective, y, self.weights))
        except ValueError:  # A line may be feasible where no constant is.
            return otherwise
        return best if np.isfinite(best := midpoint(*ends)) else 0.0

    def coefficients(self, theta: Array) -> tuple[Array, float]:
        coef, intercept = self.basis.coefficients(theta)
        return coef + 0.0, intercept + self.offset

    def risk(self, theta: Array, count: int | None = None) -> float:
        """The risk on all rows, or on about ``count`` of them."""
        rows = self.rows.some(count) if count else self.rows
        return mean(self.objective.tried(rows.y, rows.at(theta)), rows.weights)

    def least_squares(self, refinements: int = 2) -> Array:
        """Project y on the columns. They are orthogonal only up to rounding, so refine."""
        (Q, T), shares = focus(self.Q, self.weights), self.weights / len(self.y)
        theta = (shares * self.targets) @ Q
        for _ in range(refinements):
            theta += (shares * (self.targets - Q @ theta)) @ Q
        return T @ theta

    def linear_program(self, ramps: Ramps) -> tuple[Array, str]:
        Q, T = focus(self.Q, self.weights**2)
        if self.facts.takes_labels:
            A, b = Q * self.y[:, None], np.zeros(len(Q))
        else:
            A, b = -Q, self.targets
        theta, proved = fit_ramps(ramps, A, b, self.weights)
        return T @ theta, "" if proved else _STALLED

    def _start(self) -> Array:
        """A line that is quick to find, and has finite risk."""
        facts = self.facts
        if facts.convex or facts.takes_labels:
            line = self.least_squares(refinements=0)
        else:  # Outliers must not choose the valley.
            line = self.linear_program(_ABSOLUTE)[0]
        starts = [line, 0 * line]
        if facts.convex or facts.argument == "prediction":
            starts.sort(key=lambda theta: self.risk(theta, count=2000))
        for theta in starts:
            if self.risk(theta) < np.inf:
                return theta
        if facts.takes_labels:
            return 0 * line
        # There is a barrier, so make the largest residual as small as can be.
        theta = fit_minimax(-self.Q, self.targets)
        residuals = self.targets - self.Q @ theta
        if self.risk(theta) == np.inf and facts.argument == "residual":
            theta[0] += self._constant(residuals, otherwise=0.0)  # It may be lopsided.
        if self.risk(theta) < np.inf:
            return theta
        if facts.argument == "residual":
            self.objective.trusted(self.y, self.y - residuals)
            cause = f"each leaves a residual of size {np.abs(residuals).max():g} or more"
        else:
            worst = self.y[np.argmax(self.objective.trusted(self.y, self.offset))]
            cause = f"the loss is inf at y = {worst:g}, f = {self.offset:g}"
        raise ValueError(
            f"{self.objective.name} is infeasible: no linear function has finite risk, as "
            f"{cause}"
        )

    def _descend(self, theta: Array, emphasis: Array, floor: float) -> tuple[Array, bool]:
        Q, T = focus(self.Q, emphasis)
        step, converged = descend(replace(self.rows, Q=Q, b=self.rows.at(theta)), floor)
        return theta + T @ step, converged

    def descent(self) -> tuple[Array, str]:
        sides = falling_sides(self.objective, self.y)
        # Only if the rows are separated can all of them stop pulling.
        pull = abs(self.objective.pull(self.y[:1], np.zeros(1)).item())
        floor = 1e-10 * pull * self.weights.min() if sides.all() and pull < np.inf else 0.0
        theta, converged = self._descend(self._start(), self.weights, floor)
        if sides.any():
            f = self.rows.at(theta)
            pulls = self.rows.pulls(f)
            if is_separated(self.Q, sides, theta, pulls, 8 * self.basis.noise):
                if self.facts.takes_labels:
                    return theta, _SEPARATED
                k = np.argmax(np.where(sides, sides * f, -np.inf))
                return theta, _ONE_SIDED.format(self.y[k], sides[k] * np.inf)
            emphasis = np.where(sides, np.abs(pulls), np.abs(pulls).mean())
            if self.facts.convex and _is_squeezed(self.Q, emphasis):
                theta, converged = self._descend(theta, emphasis, 0.0)
        if (self.facts.convex or self.facts.argument == "prediction") and not sides.all():
            # A gradient that is small for the rows that pull hardest can be large for
            # the others. Then descend again, in coordinates that give both their due.
            pulls = self.rows.nearby_pulls(theta)
            if _is_squeezed(self.Q, pulls):
                theta, converged = self._descend(theta, self.weights * pulls, 0.0)
                if _is_drowned(self.Q, pulls, sides == 0):
                    return theta, _DROWNED
        is_far = sides.all() and not self.facts.convex and np.abs(theta).max() > 1
        if is_far and self.risk(2 * theta) <= self.risk(theta):
            return theta, _RUNAWAY
        return theta, "" if converged else _STALLED


def _is_squeezed(Q: Array, pulls: Array) -> bool:
    """One far-off x can squeeze all the others together, and then stop pulling itself."""
    for rows in (some_rows(len(Q), 1000 + 3 * Q.shape[1]), slice(None)):
        gram = (Q[rows].T * pulls[rows]) @ Q[rows]
        if not (gram.any() and np.isfinite(gram).all()) or np.linalg.cond(gram) < 1e6:
            return False
    return True


def _is_drowned(Q: Array, pulls: Array, rows: Any) -> bool:
    """Whether the gradient's rounding can visibly move these rows' predictions."""
    focused, T = focus(Q, pulls)
    return EPS * np.abs(focused[rows] @ T.T).max() > 1e-5
