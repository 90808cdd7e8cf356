"""From a file to rows that are safe to learn from: read it, split it, vet its columns.

The closing notebook takes these steps in order.

1. ``read_table`` turns a file into a DataFrame (``_reader``, on ``_text``, ``_rows``,
   ``_layout`` and ``_cells``).
2. ``Study`` reads the target and the reader's settings (``_study``, ``_dates``).
3. ``find_splits`` looks for time order (``_time``), repeated subjects (``_subjects``) and
   copied rows (``_copies``), and holds out rows accordingly (``_splits``, ``_margins``).
4. ``Features`` leaves out the columns that cannot help or that leak (``_leaks``), and
   encodes the others (``_features``).
5. ``find_errors`` flags targets that look like recording errors (``_errors``).
6. ``booster`` and ``learn`` put scikit-learn's models to work (``_learners``).
7. ``familiar_measures`` and ``prediction_table`` lay out the outcome (``_results``).
"""

from riskmin.tables._errors import find_errors
from riskmin.tables._features import Features
from riskmin.tables._learners import booster, learn
from riskmin.tables._margins import Estimate
from riskmin.tables._reader import read_table
from riskmin.tables._results import familiar_measures, prediction_table
from riskmin.tables._splits import Split, find_splits
from riskmin.tables._study import Study

__all__ = [
    "Estimate",
    "Features",
    "Split",
    "Study",
    "booster",
    "familiar_measures",
    "find_errors",
    "find_splits",
    "learn",
    "prediction_table",
    "read_table",
]
