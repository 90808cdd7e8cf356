"""Lay out predictions, and what became of them, as tables."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from riskmin._numerics.floats import Array
from riskmin.tables._splits import Split
from riskmin.tables._study import Rows, Study


def familiar_measures(study: Study, f: Array, rows: Rows) -> dict[str, float]:
    """Errors in the target's units on these rows, or for classes the accuracy and AUC."""
    y, f, exposure = study.y[rows], f[rows], study.exposure[rows]
    weights = study.weights[rows] / exposure
    if not study.classes:
        middle = np.median(f.reshape(len(rows), -1), axis=1)  # An interval has columns.
        misses = (y - middle) * exposure
        return {
            "root mean squared error": np.average(misses**2, weights=weights) ** 0.5,
            "mean absolute error": np.average(abs(misses), weights=weights),
        }
    found = {"likeliest class is right": np.average(f.argmax(axis=1) == y, weights=weights)}
    if len(study.classes) == 2 and np.ptp(y):
        found["AUC"] = roc_auc_score(y, f[:, 1], sample_weight=weights)
    return found


def prediction_table(
    split: Split, f: Array, threshold: float | None = None
) -> pd.DataFrame:
    """Each row's ID, recorded target and prediction, and whether it was held out.

    ``f`` holds a number for each row, or an interval's lower end, median and upper end, or
    the probabilities of the classes. A ``threshold`` decides between two classes.
    """
    study, classes = split.study, split.study.classes
    ours = pd.DataFrame({"recorded": study.table[study.target]})
    if classes:
        action = f.argmax(axis=1) if threshold is None else 1 * (f[:, 1] >= threshold)
        ours["prediction"] = np.array(study.class_names, dtype=object)[action]
        for k in [1] if len(classes) == 2 else range(len(classes)):
            ours[f"probability of {classes[k]!r}"] = f[:, k]
        if threshold is not None:
            ours["decision"] = np.where(action, classes[1], f"not {classes[1]}")
    elif f.ndim == 2:
        ours[["prediction", "lower", "upper"]] = f[:, [1, 0, 2]]
    else:
        ours["prediction"] = f * study.exposure
        if (study.exposure != 1).any():
            ours["predicted rate"] = f
    ours["held out"] = np.isin(np.arange(len(f)), split.test)
    return pd.concat([study.table[split.row_names], ours], axis=1)
