"""Set up scikit-learn's models, and fit them to a table in any units."""

from typing import Any

import numpy as np
from sklearn import ensemble

from riskmin._numerics.floats import Array
from riskmin.losses.base import Loss
from riskmin.losses.deviances import Poisson
from riskmin.losses.regression import L1, L2, Quantile
from riskmin.tables._features import Encoded
from riskmin.tables._words import require

_LOSS_NAMES = {L1: "absolute_error", L2: "squared_error", Poisson: "poisson"}


def booster(loss: Loss, data: Encoded) -> Any:
    """scikit-learn's gradient boosting for this loss, with more trees for more rows.

    For a number, ``loss`` is `L1`, `L2`, `Quantile` or `Poisson`. Classes get the log loss.
    """
    classes, y = data.study.classes, data.study.y[data.rows]
    if classes:
        model = ensemble.HistGradientBoostingClassifier(l2_regularization=1)
    elif isinstance(loss, Quantile):
        model = ensemble.HistGradientBoostingRegressor(loss="quantile", quantile=loss.alpha)
    else:
        require(type(loss) in _LOSS_NAMES, f"scikit-learn cannot boost with {loss}.")
        model = ensemble.HistGradientBoostingRegressor(loss=_LOSS_NAMES[type(loss)])
    has_lone_class = classes and 1 in np.bincount(y)
    return model.set_params(
        max_iter=min(len(y) // 3, 600 // max(len(classes), 3)),
        early_stopping=len(y) >= 200 and not has_lone_class,
        categorical_features=data.is_category,
        random_state=0,
    )


@np.errstate(over="ignore")
def learn(
    model: Any, X: Array, y: Array, data: Encoded, weights: Array | None = None
) -> Array:
    """Fit a model of scikit-learn to ``data.rows``, and predict all rows.

    Classes get a column of probabilities each. The weights are the study's by default.
    """
    rows, classes = data.rows, data.study.classes
    weights = (data.study.weights if weights is None else weights)[rows]
    relative = weights / weights.mean() if np.ptp(weights) else None
    if classes:
        chances = np.zeros((len(X), len(classes)))
        model.fit(X[rows], y[rows], sample_weight=relative)
        chances[:, model.classes_] = model.predict_proba(X)
        return chances.clip(1e-12, 1 - 1e-12)
    # scikit-learn's tolerances assume a target of size about 1.
    sizes = abs(y[rows])
    unit = np.median(sizes[sizes > 0]) if sizes.any() else 1
    model.fit(X[rows], y[rows] / unit, sample_weight=relative)
    # A log link explodes on a feature far outside the training rows, so set a ceiling.
    return (unit * model.predict(X)).clip(max=2 * sizes.max())
