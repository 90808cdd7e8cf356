"""Find columns that give the target away, alone or through a formula."""

from collections.abc import Callable

import numpy as np
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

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
    searches = [_rule_parts] if study.classes else [_formula_parts]
    if len(study.classes) == 2:
        searches.append(_threshold_parts)
    for search in searches:
        while amounts := [n for n in names if study.is_amount(n) and n not in leaks]:
            # The time can be part of a formula, as in age = year - birth, but it stays.
            columns = [*map(study.values, amounts), *([] if times is None else [times])]
            parts = search(np.nan_to_num(np.array([x[rows] for x in columns]).T), y)
            if not (found := [amounts[k] for k in parts if k < len(amounts)]):
                break
            leaks |= dict.fromkeys(found, "the target can be computed from these: a leak?")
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
    if len(study.classes) == 2 and study.is_amount(name) and _is_cut_from(x, y):
        return True
    if study.classes:
        return explained(study, name, rows) > 0.99 or _is_filled_for_one_class(x, y)
    if _are_bands(x, y) or (study.is_amount(name) and _are_bands(y, x)):
        return True
    if explained(study, name, rows) <= 0.999:
        return False
    # Two series that both rise have the same ranks. A leak also has the same steps.
    if is_in_time and study.is_amount(name):
        steps = np.diff(x), np.diff(y)
        turn_together = abs(_correlation(*np.sign(np.nan_to_num(steps)))) > 0.95
        return turn_together or abs(_correlation(*map(evidence.ranks, steps))) > 0.95
    return True


def _is_cut_from(x: Array, y: Array) -> bool:
    """Whether the classes lie on two sides of a threshold, though both may touch it."""
    ones, zeros = (x[(y == k) & ~np.isnan(x)] for k in (1, 0))
    if min(len(ones), len(zeros)) < 20 or len(ones) + len(zeros) < 0.75 * len(x):
        return False
    are_apart = ones.min() >= zeros.max() or zeros.min() >= ones.max()
    touch = np.isin(x, np.intersect1d(ones, zeros))
    return bool(are_apart and touch.sum() < min(len(ones), len(zeros)) / 2)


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
    # A share may be a / (a + b), which has the odds a / b. A margin may be 1 - a / b.
    whole = 1 if y.max() <= 1 else 100
    if y.max() <= whole:
        part, logs_of_part = y[y < whole] / whole, logs[y < whole]
        for link, undo in [
            (special.logit(part), lambda f: whole * special.expit(f)),
            (np.log1p(-part), lambda f: -whole * np.expm1(f)),
        ]:
            if len(parts := _exact_fit(logs_of_part, link, undo, step)):
                return sources[parts]
    # A discount or a tax rate enters a product as 1 - x or 1 + x.
    for unit in (1, 100):
        rates = np.flatnonzero((X.min(axis=0) >= 0) & (X.max(axis=0) < unit))
        rates = rates[X.max(axis=0)[rates] >= unit / 100]
        logs = np.c_[logs, np.log1p(-X[:, rates] / unit), np.log1p(X[:, rates] / unit)]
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
        for share in (0.9, 0.75, 0.6, 0.6, 0.75):  # A quarter may be mistyped or empty.
            slopes = np.linalg.lstsq(A[sound], y[sound], rcond=1e-9)[0]
            misses = abs(undo(A @ slopes) - undo(y))
            sound = misses <= np.quantile(misses, share)
        spread = undo(y)[sound].std()
        allowed = max(min(1.5 * step, spread / 20), spread / 300)
        return slopes[:-1] if misses[sound].max() <= allowed else None

    if (slopes := slopes_if_exact(parts)) is None:
        return np.arange(0)
    parts = parts[np.argsort(abs(slopes))][np.sort(abs(slopes)) > 1e-4 * y.std()]
    for part in parts[:30]:  # From the weakest on, drop what the formula does not need.
        if slopes_if_exact(parts[parts != part]) is not None:
            parts = parts[parts != part]
    # With few rows, enough related columns fit anything closely.
    return np.sort(parts) if len(parts) <= max(4, len(y) / 10) else np.arange(0)


def _rule_parts(X: Array, y: Array) -> Rows:
    """The columns of a few yes-or-no questions that give the class of every row."""
    sizes = np.unique(y, return_counts=True)[1]
    if len(y) < 400 or np.sort(sizes)[:-1].sum() < 50:  # Then a rule may fit by luck.
        return np.arange(0)
    X = np.apply_along_axis(evidence.ranks, 0, X)
    leaves = len(sizes) + 4
    tree = DecisionTreeClassifier(
        max_leaf_nodes=leaves, min_samples_leaf=10, random_state=0
    )
    is_exact = tree.fit(X, y).score(X, y) == 1
    return np.flatnonzero(tree.feature_importances_) if is_exact else np.arange(0)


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
