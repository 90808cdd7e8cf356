"""The statistics behind the search for time order and for subjects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from riskmin._numerics.floats import Array
from riskmin.tables._study import Rows, Study

CHANCE = 1e-4  # Many columns are tried, so a pattern must be this rare by chance.


def ranks(values: Array) -> Array:
    """Ranks with mean 0, between -0.5 and 0.5. An empty cell gets the middle rank."""
    found = pd.Series(values).rank(pct=True)
    return (found - found.mean()).fillna(0).to_numpy()


def codes_of(values: Array) -> Rows:
    """0, 1, 2 and so on, in the order of the values. Empty cells share the last code."""
    return np.unique(values, return_inverse=True)[1]


def first_of_each(codes: Rows, rows: Rows) -> Rows:
    """Of the rows that share a code, only the first."""
    return rows[np.sort(np.unique(codes[rows], return_index=True)[1])]


def means_by(codes: Rows, values: Array) -> Array:
    return np.bincount(codes, values) / np.bincount(codes)


def count_pairs(first: Rows, second: Rows) -> int:
    """How many different combinations of the two codes occur."""
    return len(np.unique(first * (second.max() + 1) + second))


def is_in_blocks(codes: Rows) -> bool:
    """Whether equal values stand together, as they do after sorting."""
    returns = np.count_nonzero(np.diff(codes)) - codes.max()
    return bool(returns <= 0.1 * min(codes.max(), len(codes) - codes.max()))


def is_balanced(codes: Rows) -> bool:
    """Whether nearly all values occur equally often, which happens only by design."""
    sizes = np.bincount(codes)
    return bool(np.mean(sizes == np.median(sizes)) >= 0.8)


def is_spread_evenly(values: Array) -> bool:
    """Whether the values fill their range evenly, as IDs and times do. Sizes seldom do."""
    quartiles = (np.quantile(values, [0.25, 0.75]) - values.min()) / np.ptp(values)
    return bool(abs(quartiles - [0.25, 0.75]).max() < 0.15)


def counts_up(values: Array) -> bool:
    """Whether these could number days or people: whole, evenly spaced, and no amounts."""
    found = np.unique(values)
    if len(found) < 3 or not (found == found.round()).all():
        return False
    gaps = np.diff(found)
    starts_like_one = found[0] in (0, 1) or found[0] > 5 * np.ptp(found)
    is_designed = starts_like_one or is_balanced(codes_of(values))
    return bool(is_designed and np.mean(gaps == gaps.min()) >= 0.7)


def neighbor_correlation(values: Array) -> float:
    """The correlation of each value with the next."""
    centered = values - values.mean()
    return float(centered[1:] @ centered[:-1] / (centered @ centered or 1))


@dataclass(frozen=True)
class Likeness:
    """How alike the rows of one group are, by an analysis of variance."""

    share: float  # of the variance that lies between the groups: the intraclass correlation
    chance: float  # of finding as much if the groups did not matter

    def exceeds(self, share: float, chance: float = CHANCE) -> bool:
        return self.share > share and self.chance < chance


def likeness(codes: Rows, values: Array) -> Likeness:
    n, groups, means = len(codes), codes.max() + 1, means_by(codes, values)[codes]
    if not 1 < groups < n or np.ptp(values) == 0:
        return Likeness(0.0, 1.0)
    between = np.sum((means - values.mean()) ** 2) / (groups - 1)
    within = np.sum((values - means) ** 2) / (n - groups) + 1e-12 * between
    share = (between - within) / (between + (n / groups - 1) * within)
    return Likeness(share, stats.f.sf(between / within, groups - 1, n - groups))


def residuals(study: Study, names: list[str], rows: Rows) -> Array:
    """The ranks of what is left of the target after a smooth effect of each column."""
    y = study.y[rows].astype(float)
    left = ranks(y) if study.classes else y.clip(*np.quantile(y, [0.002, 0.998]))
    left = left - left.mean()
    columns = {name: study.values(name)[rows] for name in names}
    amounts = {name: ranks(x) for name, x in columns.items() if study.is_amount(name)}
    terms = list(amounts.values())
    for name, x in columns.items():
        if name in amounts and (abs(x) > 0).any():
            terms.append(np.nan_to_num(x - np.nanmedian(x)) / np.nanmax(abs(x)))
        elif name not in amounts and len(values := np.unique(x)) < 15:
            terms += [x == value for value in values]
    strength = [abs(left @ x) / (x.std() if x.std() > 1e-12 else np.inf) for x in terms]
    if len(best := np.argsort(strength)[::-1][: min(len(rows) // 5, 80)]):
        X = np.array([terms[k] for k in best], float).T
        X -= X.mean(axis=0)
        left -= X @ np.linalg.lstsq(X.T @ X, left @ X, rcond=1e-12)[0]

    # Where the straight lines leave a curve, a broken line follows it.
    for order in amounts.values():
        codes = codes_of(np.floor(order * min(len(rows) // 30 + 2, 12)))
        if likeness(codes, left).chance < 0.01:
            left -= np.interp(order, means_by(codes, order), means_by(codes, left))
    return ranks(left)
