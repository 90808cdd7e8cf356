"""Find columns that give the target away, alone or through a formula."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from riskmin._numerics.floats import Array, some_rows
from riskmin.tables import _evidence as evidence
from riskmin.tables._study import Rows, Study


def find_leaks(
    study: Study, names: list[str], rows: Rows, times: Array | None = None
) -> dict[str, str]:
    """The columns that leak on these rows, each with the reason to think so."""
    rows = rows[some_rows(len(rows), 5000)]
    if times is not None:
        rows = rows[np.argsort(times[rows], kind="stable")]
    y = (study.y * study.exposure)[rows]
    leaks = {
        name: "all but determines the target: a leak?"
        for name in names
        if _determines(study, name, rows, y, times is not None)
    }
    search = _threshold_parts if len(study.classes) == 2 else _formula_parts
    while len(study.classes) <= 2:
        amounts = [name for name in names if study.is_amount(name) and name not in leaks]
        X = np.array([study.values(name)[rows] for name in amounts]).T
        if not amounts or not len(parts := search(np.nan_to_num(X), y)):
            break
        leaks |= {
            amounts[k]: "the target can be computed from these: a leak?" for k in parts
        }
    return leaks


def rounding_step(y: Array) -> float:
    """The unit of the last digit that the values were recorded with, or else 0."""
    for step in 10.0 ** -np.arange(7):
        if abs(y).max() >= step and np.allclose(
            y / step, np.round(y / step), rtol=0, atol=1e-6
        ):
            return float(step)
    return 0.0


def explained(study: Study, name: str, rows: Rows) -> float:
    """The share of the variance of the target's ranks that this column explains alone."""
    x, y = study.values(name)[rows], evidence.ranks(study.y[rows])
    if not study.is_amount(name):
        return evidence.likeness(evidence.codes_of(x), y).share
    order = np.where(np.isnan(x), -1, evidence.ranks(x))[:, None]
    tree = DecisionTreeRegressor(
        max_leaf_nodes=max(8, len(study.classes)), min_samples_leaf=5
    )
    return max(tree.fit(order, y).score(order, y), _correlation(evidence.ranks(x), y) ** 2)


def _correlation(a: Array, b: Array) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else 0.0


def _determines(study: Study, name: str, rows: Rows, y: Array, is_in_time: bool) -> bool:
    x = study.values(name)[rows]
    if study.classes:
        return explained(study, name, rows) > 0.99 or _is_filled_for_one_class(x, y)
    if _are_bands(x, y):
        return True
    if explained(study, name, rows) <= 0.999:
        return False
    # Two series that both rise have the same ranks. A leak also has the same steps.
    if is_in_time and study.is_amount(name):
        steps = (evidence.ranks(np.diff(values)) for values in (x, y))
        return abs(_correlation(*steps)) > 0.95
    return True


def _is_filled_for_one_class(x: Array, y: Array) -> bool:
    """Whether x is like a reason for leaving: most leavers have one, and nobody else."""
    found, counts = np.unique(y[~np.isnan(x)], return_counts=True)
    if not len(found) or counts.max() < 0.99 * counts.sum():
        return False
    is_member = y == found[counts.argmax()]
    chance = is_member.mean() ** counts.max()
    return bool(
        2 * counts.max() > is_member.sum() and is_member.mean() < 0.9 and chance < 1e-9
    )


def _are_bands(x: Array, y: Array) -> bool:
    """Whether x only says which of a few adjoining ranges the target lies in."""
    order = np.argsort(y)
    codes, y = evidence.codes_of(x)[order], y[order]
    edges = np.flatnonzero(np.diff(codes))
    if not 0 < len(edges) == codes.max() < 20 or np.bincount(codes).max() > len(y) - 10:
        return False
    # Groups that simply differ a lot, like mice and elephants, leave a gap between them.
    within = np.std(y - evidence.means_by(codes, y)[codes])
    return bool(np.median(np.diff(y)[edges]) <= max(within / 5, rounding_step(y)))


def _formula_parts(X: Array, y: Array) -> Rows:
    """The columns of which the target is a weighted sum, or a product of powers."""
    step, (found, counts) = rounding_step(y), np.unique(y, return_counts=True)
    if counts.max() > len(y) / 2:  # Any formula that gives 0 would fit most rows.
        X, y = X[y != found[counts.argmax()]], y[y != found[counts.argmax()]]
    if len(parts := _exact_fit(X, y, lambda f: f, step)) or not (y > 0).any():
        return parts
    X, y = X[y > 0], y[y > 0]
    sources = np.flatnonzero((X > 0).mean(axis=0) > 0.95)
    logs = np.log(np.where(X > 0, X, 1.0))[:, sources]
    if len(parts := _exact_fit(logs, np.log(y), np.exp, step)):
        return sources[parts]
    # A discount or a tax rate enters a product as 1 - x or 1 + x.
    for whole in (1, 100):
        rates = np.flatnonzero((X.min(axis=0) >= 0) & (X.max(axis=0) < whole))
        rates = rates[X.max(axis=0)[rates] >= whole / 100]
        logs = np.c_[logs, np.log1p(-X[:, rates] / whole), np.log1p(X[:, rates] / whole)]
        sources = np.r_[sources, rates, rates]
    return np.unique(sources[_exact_fit(logs, np.log(y), np.exp, step)])


def _exact_fit(X: Array, y: Array, undo: Callable[[Array], Array], step: float) -> Rows:
    """The fewest columns with which a linear fit is exact; none if there is no such fit."""
    if len(y) < 12 or not np.ptp(y):
        return np.arange(0)
    Z, parts = _standardized(X)
    parts = parts[np.argsort(-abs((y - y.mean()) @ Z[:, parts]))[: min(len(y) // 3, 300)]]

    @np.errstate(over="ignore")
    def slopes_if_exact(columns: Rows) -> Array | None:
        A, sound = np.c_[Z[:, columns], np.ones(len(y))], np.ones(len(y), bool)
        for _ in range(5):  # A tenth of the rows may be mistyped.
            slopes = np.linalg.lstsq(A[sound], y[sound], rcond=1e-9)[0]
            misses = abs(undo(A @ slopes) - undo(y))
            sound = misses <= np.quantile(misses, 0.9)
        spread = undo(y)[sound].std()
        allowed = max(min(1.5 * step, spread / 20), spread / 1000)
        return slopes[:-1] if misses[sound].max() <= allowed else None

    if (slopes := slopes_if_exact(parts)) is None:
        return np.arange(0)
    parts = parts[np.argsort(abs(slopes))][np.sort(abs(slopes)) > 1e-4 * y.std()]
    for part in parts[:30]:  # From the weakest on, drop what the formula does not need.
        if slopes_if_exact(parts[parts != part]) is not None:
            parts = parts[parts != part]
    return np.sort(parts)


def _threshold_parts(X: Array, y: Array) -> Rows:
    """Up to four columns whose weighted sum decides the class, right up to a threshold."""
    (Z, parts), rarer = _standardized(X), min(y.sum(), len(y) - y.sum())
    if not len(parts) or rarer < 30:
        return np.arange(0)
    sizes = abs(LogisticRegression(max_iter=1000).fit(Z[:, parts], y).coef_[0])
    parts = parts[np.argsort(-sizes)[: min(4, np.sum(sizes >= sizes.max() / 6))]]
    model = LogisticRegression(C=1e6, max_iter=1000).fit(Z[:, parts], y)
    scores = model.decision_function(Z[:, parts])
    # Classes that simply differ a lot, like two species, leave a gap between them.
    has_no_gap = np.sum(abs(scores) < scores.std() / 4) >= max(10, rarer / 10)
    is_exact = np.mean((scores > 0) == y) >= 0.999
    return np.sort(parts) if is_exact and has_no_gap else np.arange(0)


def _standardized(X: Array) -> tuple[Array, Rows]:
    """The columns with mean 0 and variance 1, and the positions of those that vary."""
    varies = np.ptp(X, axis=0) > 0
    X = X / np.where(varies, abs(X).max(axis=0), 1)
    return (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 1), np.flatnonzero(varies)
