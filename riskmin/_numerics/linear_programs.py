"""The linear programs behind linear fits.

Row i has the residual or margin ``b[i] + A[i] @ theta``, and A's columns are orthogonal
with mean square 1. Few rows decide such a program, so HiGHS gets a working set of them
and the answer is then checked on all.
"""

import numpy as np
from scipy.optimize import linprog, nnls

from .floats import EPS, Array, some_rows, typical
from .objective import Ramps


def rounding(A: Array, b: Array, theta: Array) -> Array:
    """A generous bound on each row's rounding error in ``b + A @ theta``."""
    return 64 * EPS * (np.abs(b) + np.abs(A).sum(1) * np.abs(theta).max())


def fit_ramps(ramps: Ramps, A: Array, b: Array, weights: Array) -> tuple[Array, bool]:
    """Minimize a piecewise linear risk, and say whether optimality was proved."""
    gaps = np.concatenate([weights * (b - knot) for knot, _, _ in ramps])
    slopes = np.array([ramp[1:] for ramp in ramps])
    slopes /= np.abs(slopes[slopes != 0]).min()  # Keep a tiny alpha above the tolerance.
    A = np.tile(A * weights[:, None], (len(ramps), 1))
    return _dual_program(A, gaps, np.repeat(slopes, len(b), 0))


def _dual_program(A: Array, b: Array, slopes: Array) -> tuple[Array, bool]:
    """Give each row a slope between its left and right one, so that all balance.

    A row far from its kink keeps the slope of its side, and stays out of the program.
    """
    n, p = A.shape
    theta, count = np.zeros(p), n
    if n > 100 * p:
        rows = some_rows(n, int(min(n / 3, 0.8 * (n * n * p) ** (1 / 3))))
        theta = _dual_program(A[rows], b[rows], slopes[rows])[0]
        count = int(2.2 * n * np.sqrt(p / len(rows)))
    t = b + A @ theta
    distance = np.abs(t) / np.sqrt(np.einsum("ij,ij->i", A, A))
    free, unit = np.zeros(n, bool), typical(t)
    for _ in range(50):
        free |= distance <= np.partition(distance, min(count, n) - 1)[min(count, n) - 1]
        chosen = np.where(t > 0, slopes[:, 1], slopes[:, 0])
        # The simplex method is faster, unless rows are many or tie at their kinks.
        crowded = free.sum() > 5000 or (np.abs(t) < 1e-9 * unit).sum() > 200 + p
        result = linprog(
            -np.clip(t[free] / unit, -1e6, 1e6),  # Only the side of an outlier counts.
            A_eq=A[free].T,
            b_eq=-np.where(free, 0.0, chosen) @ A,
            bounds=slopes[free],
            method="highs-ipm" if crowded else "highs-ds",
            options={"presolve": False},
        )
        if not result.success:
            if free.all():
                break
            count *= 2
            continue
        before = theta, t
        theta, chosen[free] = theta + result.eqlin.marginals * unit, result.x
        if np.abs(theta).max() < 1e-9 * np.abs(before[0]).max():
            theta = np.zeros(p)  # Otherwise an optimum at 0 is only ever approached.
        t = b + A @ theta
        wrong = np.abs(chosen - np.where(t > 0, slopes[:, 1], slopes[:, 0])) > 1e-7
        wrong[wrong] = np.abs(t[wrong]) > rounding(A[wrong], b[wrong], theta)
        if not wrong.any():
            return theta, True
        if free[wrong].all():  # Hidden by the solver's tolerance or the clip: zoom.
            unit = np.abs(t[wrong]).max()
        elif wrong.sum() > count:
            # The step left the region that the working set describes.
            count, theta, t = 2 * count, *before
            continue
        free |= wrong
    return theta, False


def fit_minimax(A: Array, b: Array) -> Array:
    """Minimize the largest absolute residual."""
    n, p = A.shape
    theta = -b @ A / n
    t = b + A @ theta
    unit = np.abs(t).max() or 1.0
    start = t = t / unit
    rows, step, level = np.zeros(n, bool), np.zeros(p), -1.0
    while (missed := np.flatnonzero(~rows & (np.abs(t) > level))).size:
        rows[missed[np.argsort(-np.abs(t[missed]))[: 20 * p]]] = True
        one = np.ones((rows.sum(), 1))
        solution = linprog(
            np.r_[np.zeros(p), 1],
            A_ub=np.block([[A[rows], -one], [-A[rows], -one]]),
            b_ub=np.r_[-start[rows], start[rows]],
            bounds=(-2, 2),
            options={"primal_feasibility_tolerance": 1e-10},
        ).x
        step, level = solution[:-1], solution[-1] + 1e-12
        t = start + A @ step
    return theta + unit * step


def is_separated(Q: Array, sides: Array, theta: Array, pulls: Array, noise: float) -> bool:
    """Whether some direction moves a row toward its side, and no row any other way.

    By Stiemke's lemma there is none exactly if positive weights balance the signed rows.
    Otherwise the imbalance is at least the smallest singular value of the weighted rows.
    A fit at ``theta``, with its ``pulls``, mostly settles it. ``noise`` is Q's rounding.
    """
    n, p = Q.shape
    pulls = np.where(np.isfinite(pulls) & (sides * pulls >= 0), pulls, 0.0)
    imbalance = np.linalg.norm(pulls @ Q) + noise * np.abs(pulls).sum()
    for some in (some_rows(n, 10 * p), slice(None)):
        weighted = Q[some] * pulls[some, None]
        squares = np.linalg.eigvalsh(weighted.T @ weighted)
        if squares[0] > 4 * imbalance**2 + 1e-12 * squares[-1]:
            return False
    if (sides * (Q @ theta) > noise * np.abs(theta).sum()).all():
        return True
    A = np.r_[Q[sides >= 0], -Q[sides <= 0]]  # A row without a side must not move at all.
    for rows in (A[some_rows(len(A), 50 * p)], A):
        gap = np.sqrt(n) if rows is A else np.linalg.svd(rows, compute_uv=False)[-1]
        weights, imbalance = nnls(rows.T, -rows.sum(0), maxiter=100 * p + 3 * len(rows))
        if imbalance + noise * weights.sum() < gap / 2 and gap > 1e-3:
            return False
    return True


def can_balance(A: Array, low: Array, high: Array, tolerance: float) -> bool:
    """Whether slopes between ``low`` and ``high`` make the gradient 0."""
    n, p = A.shape
    middle = np.clip(0.0, low, high)
    size = np.abs(middle).mean()
    if not 0 < size < np.inf:
        return size == 0
    bounds = np.clip(np.c_[low - middle, high - middle] / size, -1e6 * n, 1e6 * n)
    free = bounds[:, 1] - bounds[:, 0] > tolerance / 10
    return linprog(
        np.zeros(free.sum() + p),
        A_eq=np.c_[A[free].T, np.eye(p)],
        b_eq=-(middle / size) @ A,
        bounds=np.r_[bounds[free], np.tile([-n * tolerance, n * tolerance], (p, 1))],
    ).success
