"""Tell recording errors in the target from the ordinary tail of its noise."""

import numpy as np
import pandas as pd
from scipy import stats

from riskmin._numerics.floats import Array
from riskmin.tables._leaks import rounding_step
from riskmin.tables._splits import Split
from riskmin.tables._study import Rows

FALSE_ALARMS = 0.1  # The share of the flagged rows that may be sound.
_DECILE = stats.norm.ppf(0.9)


def find_errors(split: Split, medians: Array) -> Rows:
    """The positions of the rows whose target is too far from its predicted median.

    ``medians`` has a prediction for every row, from a model that has not seen that row.
    How far is too far is learned from the training rows, and allows for skewed noise and
    for a spread that grows with the prediction.
    """
    study = split.study
    y, medians = study.y * study.exposure, medians * study.exposure
    rows, (found, counts) = study.known, np.unique(y[split.train], return_counts=True)
    if counts.max() > 0.3 * len(
        split.train
    ):  # Among many zeros, any amount would stand out.
        rows = rows[y[rows] != found[counts.argmax()]]
    is_train = np.isin(rows, split.train)
    if is_train.sum() < 10:
        return rows[:0]
    misses = (y - medians)[rows]
    for part in (is_train, ~is_train):
        misses[part] -= _local_level(split, rows[part], misses[part])
    centers, is_sound = y[rows] - misses, is_train
    least = max(rounding_step(y[split.train]), 1e-9 * abs(y[split.train]).max())

    for _ in range(3):  # The errors widen the yardstick, so measure again without them.
        spread = _spread(centers, abs(misses), is_sound).clip(min=least / 2)
        # Student's distribution allows for a yardstick that is itself estimated.
        scores = _normal_scores(misses / spread, is_sound)
        chances = 2 * stats.t.sf(scores, df=max(is_sound.sum() / 10, 10))
        # Benjamini and Hochberg's rule: the more errors there are, the lower the bar.
        ordered = np.sort(chances[is_train])
        allowed = FALSE_ALARMS * np.arange(1, len(ordered) + 1) / len(ordered)
        is_error = chances <= allowed[ordered <= allowed].max(initial=allowed[0] / 10)
        is_sound = is_train & ~is_error
    return rows[is_error]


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


def _normal_scores(misses: Array, among: np.ndarray) -> Array:
    """How many standard deviations each miss amounts to, once its skew is taken out.

    The long side follows a shifted log-normal distribution through the median and the
    outer deciles. The short side follows a normal one.
    """
    low, middle, high = np.quantile(misses[among], [0.1, 0.5, 0.9])
    below, above = max(middle - low, 0.5), max(high - middle, 0.5)
    reach = abs(misses - middle) / np.where(misses > middle, above, below)
    skew = np.maximum(np.where(misses > middle, above / below, below / above), 1 + 1e-6)
    return _DECILE * np.log1p((skew - 1) * reach) / np.log(skew)
