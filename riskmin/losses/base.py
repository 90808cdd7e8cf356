"""The families of losses. Each writes the chain rule once.

A loss needs only its ``formula``. The built-in ones also state its ``_slope``, their
``_best`` constants and other ``_facts``, all of which a solver can do without. Labels reach
``_value`` and ``_pull`` as -1 and +1.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._numerics.floats import Array
from .._numerics.objective import Objective
from .._numerics.probes import with_limits
from .._validation import as_pairs, as_probabilities, as_signs
from ._hooks import Hooks, TestedConvexity


class Loss(Hooks):
    """A loss L(y, f): the price of predicting f when the outcome is y.

    To define your own, subclass :class:`ResidualLoss`, :class:`MarginLoss`,
    :class:`ProbabilityLoss` or :class:`GeneralLoss`, and write its ``formula`` with NumPy
    operations. Its derivative is found automatically.

    Attributes
    ----------
    convex : bool
        Whether the loss is convex in f. Set it to True on a convex loss of your own. A new
        formula does not inherit True from an old one: it is tested on a grid instead.
    """

    convex: Any = False

    def __call__(self, y: ArrayLike, f: ArrayLike) -> Array:
        """Return the loss of each prediction.

        Parameters
        ----------
        y : array_like
            Outcomes. A scalar with an array ``f`` gives a loss curve.
        f : array_like
            Predictions: a scalar, or an array of the shape of ``y``.

        Examples
        --------
        >>> from riskmin import L2
        >>> L2()([1, 2, 6], 3)
        array([4., 1., 9.])
        """
        objective = self._objective()
        y, f, shape = as_pairs(objective, y, f)
        with np.errstate(all="ignore"):
            return objective.reported(y, f).reshape(shape) + 0.0  # -0.0 becomes 0.0.

    def pseudo_residual(self, y: ArrayLike, f: ArrayLike) -> Array:
        r"""Return :math:`-\partial L/\partial f`, the pull of each outcome on f.

        At a kink it is the subgradient nearest 0. The arguments are as for the loss itself.

        Examples
        --------
        >>> from riskmin import L1
        >>> L1().pseudo_residual([1, 4, 36], 4)
        array([-1.,  0.,  1.])
        """
        objective = as_objective(self)
        y, f, shape = as_pairs(objective, y, f)
        with np.errstate(all="ignore"):
            if not objective.facts.vetted:
                objective.reported(y, f)  # Where the value is at fault, so is the slope.
            return objective.pull(y, f).reshape(shape) + 0.0


class ResidualLoss(Loss):
    """A regression loss that depends only on the residual r = y − f.

    Examples
    --------
    >>> from riskmin import ResidualLoss, optimal_constant
    >>> class Quartic(ResidualLoss):
    ...     convex = True
    ...     def formula(self, r):
    ...         return r**4
    >>> Quartic().pseudo_residual([0, 3], 1)
    array([-4., 32.])
    >>> optimal_constant(Quartic(), [0, 3])
    1.5
    """

    _argument = "residual"

    def formula(self, r: Array) -> Array:
        """Return the loss at each residual in the array ``r``."""
        raise NotImplementedError(f"{type(self).__name__} must define formula")

    def _value(self, y: Array, f: Any) -> Array:
        return self._checked_formula(y - f)

    def _pull(self, y: Array, f: Any) -> Array:
        return self._checked_slope(y - f)  # −∂/∂f L(y − f) = L′(y − f)


class MarginLoss(Loss):
    """A classification loss that depends only on the margin v = y·f.

    Here f is a score and y is −1 or +1; labels 0/1 and False/True are converted.

    Examples
    --------
    >>> from riskmin import MarginLoss, optimal_constant
    >>> class SquaredMargin(MarginLoss):
    ...     convex = True
    ...     def formula(self, margin):
    ...         return (1 - margin) ** 2
    >>> SquaredMargin()([1, 0], 3)
    array([ 4., 16.])
    >>> round(optimal_constant(SquaredMargin(), [1, 1, 1, 1, 0]), 9)
    0.6
    """

    _argument = "margin"
    _outcomes = staticmethod(as_signs)

    def formula(self, margin: Array) -> Array:
        """Return the loss at each margin in the array ``margin``."""
        raise NotImplementedError(f"{type(self).__name__} must define formula")

    def _value(self, y: Array, f: Any) -> Array:
        return self._checked_formula(y * f)

    def _pull(self, y: Array, f: Any) -> Array:
        return -y * self._checked_slope(y * f)


class ProbabilityLoss(Loss):
    """A scoring rule: a loss on the predicted probability π of the positive class.

    It need not be proper. Its convexity is tested on a grid unless it is declared.

    Examples
    --------
    >>> from riskmin import ProbabilityLoss, optimal_constant
    >>> class Spherical(ProbabilityLoss):
    ...     def formula(self, y, pi):
    ...         return 1 - np.where(y == 1, pi, 1 - pi) / np.hypot(pi, 1 - pi)
    >>> round(optimal_constant(Spherical(), [1, 1, 1, 0]), 9)
    0.75
    """

    convex = TestedConvexity()
    _argument = "probability"
    _outcomes = staticmethod(as_signs)
    _predictions = staticmethod(as_probabilities)

    def formula(self, y: Array, pi: Array) -> Array:
        """Return the loss of each label ``y``, 0 or 1, and probability ``pi``."""
        raise NotImplementedError(f"{type(self).__name__} must define formula")

    def _value(self, y: Array, f: Any) -> Array:
        return with_limits(self._checked_formula, (y + 1) / 2, f)

    def _pull(self, y: Array, f: Any) -> Array:
        return -with_limits(self._checked_slope, (y + 1) / 2, f)


class GeneralLoss(Loss):
    """Any loss L(y, f) of a real outcome and a real prediction.

    Examples
    --------
    >>> from riskmin import GeneralLoss, optimal_constant
    >>> class RelativeError(GeneralLoss):
    ...     convex = True
    ...     def formula(self, y, f):
    ...         return np.abs(y - f) / y
    >>> optimal_constant(RelativeError(), [1, 2, 3, 10, 20])
    1.0
    """

    _argument = "prediction"

    def formula(self, y: Array, f: Array) -> Array:
        """Return the loss of each outcome in ``y`` and its prediction in ``f``."""
        raise NotImplementedError(f"{type(self).__name__} must define formula")

    def _value(self, y: Array, f: Any) -> Array:
        return self._checked_formula(y, f)

    def _pull(self, y: Array, f: Any) -> Array:
        return -self._checked_slope(y, f)


def check_loss(loss: Any) -> None:
    if not isinstance(loss, Loss):
        raise TypeError(f"loss must be a Loss instance such as L2(), got {loss!r}")


def as_objective(loss: Loss) -> Objective:
    """Return all that a solver gets to see of a loss: its value, its pull and its facts."""
    check_loss(loss)
    return loss._for_solvers(is_overridden=type(loss).__call__ is not Loss.__call__)
