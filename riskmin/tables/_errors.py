"""Tell recording errors in the target from the ordinary tail of its noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from riskmin._numerics.floats import Array
from riskmin.tables._leaks import rounding_step
from riskmin.tables._splits import Split
from riskmin.tables._study import Rows

FALSE_ALARMS = 0.1  # The share of the flagged rows that may be sound.


def find_errors(split: Split, medians: Array) -> Rows:
    """The positions of the rows whose target is too far from its predicted median.

    ``medians`` has a prediction for every row, from a model that has not seen that row.
    How far is too far is learned from the training rows, and allows for skewed noise and
    for a spread that grows with the prediction.
    """
    study = split.study
    y, medians = study.y * study.exposure, medians * study.exposure
    rows, (found, counts) = study.known, np.unique(y[split.train], return_counts=True)
    # Among many zeros, any amount would stand out.
    if counts.max() > 0.3 * len(split.train):
        rows = rows[y[rows] != found[counts.argmax()]]
    is_train = np.isin(rows, split.train)
    if is_train.sum() < 10:
        return rows[:0]
    misses = (y - medians)[rows]
    for part in (is_train, ~is_train):
        misses[part] -= _local_level(split, rows[part], misses[part])
    y, centers, is_sound = y[rows], y[rows] - misses, is_train
    least = max(rounding_step(y[is_train]), 1e-9 * abs(y[is_train]).max())

    for _ in range(5):  # The errors widen the yardstick, so measure again without them.
        spread = _spread(centers, abs(misses), is_sound).clip(min=least / 2)
        deciles = np.quantile((misses / spread)[is_sound], [0.1, 0.5, 0.9])
        noise = _Noise(centers, spread, deciles, is_sound.sum())
        is_error = _is_far(noise.chance(y), is_train) | _is_slipped(noise, y, is_train)
        is_sound = is_train & ~is_error
    return rows[is_error]


@dataclass(frozen=True)
class _Noise:
    """How sound targets scatter around their centers.

    The long side follows a shifted log-normal distribution through the median and the outer
    deciles of the scaled misses. The short side follows a normal one.
    """

    centers: Array
    spread: Array
    deciles: Array
    count: int  # of the rows that all this was estimated from

    def chance(self, y: Array) -> Array:
        """The chance of a miss at least this large, to either side."""
        # Student's distribution allows for a yardstick that is itself estimated.
        return 2 * stats.t.sf(self._score(y), max(self.count / 10, 10))

    def density(self, y: Array) -> Array:
        step = self.spread / 1000
        tails = stats.norm.sf([self._score(y), self._score(y + step)])
        return abs(tails[1] - tails[0]) / step

    def _score(self, y: Array) -> Array:
        """How many standard deviations each miss amounts to, once its skew is taken out."""
        low, middle, high = self.deciles
        below, above = max(middle - low, 0.5), max(high - middle, 0.5)
        misses = (y - self.centers) / self.spread - middle
        reach = abs(misses) / np.where(misses > 0, above, below)
        skew = np.maximum(np.where(misses > 0, above / below, below / above), 1 + 1e-6)
        return stats.norm.ppf(0.9) * np.log1p((skew - 1) * reach) / np.log(skew)


def _is_far(chances: Array, is_train: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's rule: the more errors there are, the lower the bar."""
    ordered = np.sort(chances[is_train])
    allowed = FALSE_ALARMS * np.arange(1, len(ordered) + 1) / len(ordered)
    return chances <= allowed[ordered <= allowed].max(initial=allowed[0] / 10)


def _is_slipped(noise: _Noise, y: Array, is_train: np.ndarray) -> np.ndarray:
    """Whether a value may well be a sound one whose decimal point has slipped.

    Under skewed noise such values lie within the tail, but they make it too heavy. So the
    targets are fitted as a mixture of sound ones and of sound ones times 10, 100 or 1000.
    """
    densities = np.array([noise.density(y / k) / k for k in (1, 10, 100, 1000)]) + 1e-300
    shares = np.array([0.97, 0.01, 0.01, 0.01])
    for _ in range(30):
        mixed = shares @ densities
        shares = np.mean((shares[:, None] * densities / mixed)[:, is_train], axis=1)
    # The reader has said that there are errors, so a little evidence is enough.
    is_needed = np.log(mixed / densities[0])[is_train].sum() > 1
    # A slip that stays in does more harm to a mean than a sound row that is lost.
    return is_needed & (shares[0] * densities[0] < 2 / 3 * mixed)


def _local_level(split: Split, rows: Rows, misses: Array) -> Array:
    """What a row shares with its subject or its period is no error of that row."""
    level = pd.Series(0.0, range(len(rows)))
    if split.subjects and split.new:
        groups = pd.Series(misses).groupby(split.subjects.codes[rows])
        level = groups.transform("median").where(groups.transform("size") >= 4, 0.0)
    if split.clock:
        left = (misses - level).iloc[np.argsort(split.clock.times[rows], kind="stable")]
        level += left.rolling(25, min_periods=1, center=True).median()
    return level.to_numpy()


def _spread(centers: Array, sizes: Array, among: np.ndarray) -> Array:
    """The typical size of a miss, as a broken line over the predictions."""
    frame = pd.DataFrame({"center": centers[among], "size": sizes[among]})
    parts = np.clip(len(frame) // 80, 1, 8)
    typical = frame.groupby(
        frame["center"].rank(method="first") * parts // (len(frame) + 1)
    ).median()
    spread = np.interp(centers, typical["center"], typical["size"])
    # Beyond the last group, large amounts scatter in proportion.
    top = typical["center"].iloc[-1]
    return spread * np.maximum(centers / top, 1) if top > spread.max() else spread
