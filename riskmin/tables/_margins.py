"""The mean of some held-out losses, and how far off it may be."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from riskmin._numerics.floats import Array
from riskmin.tables._study import Rows


@dataclass(frozen=True)
class Estimate:
    """A mean, and half the width of its 95% confidence interval."""

    mean: float
    margin: float

    def __str__(self) -> str:
        if not self.margin > 0:
            return f"{self.mean:.3g}"
        digits = 1 - int(np.floor(np.log10(self.margin)))
        form = f",.{max(digits, 0)}f" if -12 < digits < 7 else ".3g"
        mean, margin = round(self.mean, digits) + 0, round(self.margin, digits)  # No -0.
        return f"{mean:{form}} ± {margin:{form}}"


def estimate(values: Array, weights: Array, units: Rows) -> Estimate:
    """The weighted mean, with a margin that counts each unit of rows as one observation."""
    mean = float(np.average(values, weights=weights))
    if not np.isfinite(mean):
        return Estimate(mean, np.nan)
    sums = _deviations(values, weights, units)
    m = len(sums)
    if m < 2 or not np.ptp(values) or not sums.any():
        return Estimate(mean, np.inf if m < 2 else 0.0)
    size = abs(sums).max()
    sums, t = sums / size, stats.t.ppf(0.975, m - 1)
    # Losses are skewed, so a sample that lacks the rare large ones has both a low mean and
    # a low spread. This is the first term of the Cornish-Fisher expansion of t's quantile.
    skew = np.mean(sums**3) / np.mean(sums**2) ** 1.5
    t += abs(skew) * (2 * t**2 + 1) / (6 * np.sqrt(m))
    return Estimate(mean, float(t * size * sums.std(ddof=1) * np.sqrt(m)))


def share_interval(hits: Array, weights: Array, units: Rows) -> tuple[float, float]:
    """Clopper and Pearson's exact interval, for as many rows as the sample is worth."""
    share, sums = np.average(hits, weights=weights), _deviations(hits, weights, units)
    n = weights.sum() ** 2 / np.sum(weights**2)
    if len(sums) < len(hits):
        varies = len(sums) > 1 and 0 < share < 1
        variance = sums.var(ddof=1) * len(sums) + 1e-300 if varies else np.nan
        n = min(n, share * (1 - share) / variance if varies else len(sums))
    low = stats.beta.ppf(0.025, n * share, n * (1 - share) + 1) if share > 0 else 0.0
    high = stats.beta.ppf(0.975, n * share + 1, n * (1 - share)) if share < 1 else 1.0
    return float(low), float(high)


def _deviations(values: Array, weights: Array, units: Rows) -> Array:
    """Each unit's part in the error of the weighted mean."""
    shares = weights / weights.sum()
    codes = np.unique(units, return_inverse=True)[1]
    return np.bincount(codes, shares * (values - shares @ values)).astype(float)
