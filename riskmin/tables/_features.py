"""Decide which columns a model may use, and turn them into numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from riskmin._numerics.floats import Array, some_rows
from riskmin.tables._evidence import codes_of, ranks
from riskmin.tables._leaks import explained, find_leaks
from riskmin.tables._splits import Split
from riskmin.tables._study import Rows, Study
from riskmin.tables._time import are_births
from riskmin.tables._words import listing, require

FEWEST_ROWS, MOST_CATEGORIES, MOST_TERMS = 5, 50, 100


@dataclass(frozen=True, eq=False)
class Encoded:
    """All rows as numbers, by rules that were learned from ``rows`` alone."""

    study: Study
    rows: Rows
    terms: Array  # for a linear model: uncorrelated columns
    codes: Array  # for trees: amounts, and a code for each category
    is_category: list[bool]  # for each column of ``codes``
    trend: Array  # the part of the target that grows in step with time; else 0


class Features:
    """The columns that a model may use under one split, as judged on its training rows.

    Attributes
    ----------
    used : list of str
        The columns that are used.
    left_out : dict
        The other columns, each with the reason.
    notes : list of str
        Both, in sentences for the reader.
    """

    def __init__(self, split: Split) -> None:
        self.split, self.study = split, split.study
        study, clock, train = split.study, split.clock, split.train
        self._last: Encoded | None = None
        self._time = clock.column if clock else None
        self._subject = split.subjects.column if split.subjects else None
        reasons = {name: self._objection(name) for name in study.columns}
        is_grouped = split.subjects and split.subjects.is_likely and split.subjects.is_label
        exempt = [*study.keep, self._time, self._subject if is_grouped else None]
        suspects = [name for name in reasons if not reasons[name] and name not in exempt]
        reasons |= find_leaks(study, suspects, train, clock.times if clock else None)
        self.left_out = {name: reason for name, reason in reasons.items() if reason}
        self.used = [name for name in reasons if not reasons[name]]
        self.notes = [f"Columns used: {listing(self.used, 40) or 'none'}."]
        for reason in dict.fromkeys(self.left_out.values()):
            names = [name for name in reasons if reasons[name] == reason]
            self.notes.append(f"Left out: {listing(names)} ({reason}).")

        self._clock = clock if clock and self._time not in self.left_out else None
        if clock and not clock.column:
            # A row's place in the file would leak the target in a league table. There the
            # features rise along the file as well, so the place is used only if none does.
            amounts = [study.values(name) for name in self.used if study.is_amount(name)]
            if _has_trend(study.y, train) and not any(
                _has_trend(x, train) for x in amounts
            ):
                self.notes.append("A row's place in the file is used too, for a trend.")
            else:
                self._clock = None
        self._amounts, self._categories = self._calendar()
        plain = [name for name in self.used if name != self._time]
        for name in plain:
            is_label = self._is_subject_label(name) or self._is_code(name)
            is_amount = study.is_amount(name) and not is_label
            (self._amounts if is_amount else self._categories).append(study.values(name))
        require(
            self._amounts or self._categories or (self._subject and split.new),
            f"No column is left to predict from. {' '.join(self.notes[1:])} If you would "
            "know one of them in time, list it in KEEP.",
        )
        if plain:
            some = train[some_rows(len(train), 5000)]
            best = max(plain, key=lambda name: explained(study, name, some))
            self.notes.append(f"Alone, {best!r} tells most. Would you know it in time?")

    def _is_subject_label(self, name: str) -> bool:
        subjects = self.split.subjects
        return bool(subjects and name == subjects.column and subjects.is_label)

    def _is_code(self, name: str) -> bool:
        """Whether a column that is named like an ID only numbers a few categories."""
        if not self.study.is_id(name):
            return False
        count = self.study.table[name].iloc[self.split.train].nunique()
        return bool(count <= min(MOST_CATEGORIES, len(self.split.train) / 15))

    def _objection(self, name: str) -> str | None:
        """The reason to leave a column out, other than a leak."""
        study, split = self.study, self.split
        if name in study.leave_out or (name in study.roles and name not in study.keep):
            return "by your settings"
        sizes, count = study.table[name].iloc[split.train].value_counts(), len(split.train)
        if sizes.empty or count - max(sizes.max(), count - sizes.sum()) < 3:
            return "empty or constant in (nearly) all training rows"
        if name in study.keep or name == self._time:
            return None
        if self._is_subject_label(name):
            return "names the subjects that are held out" if split.new else None
        if name in study.date_columns:
            # Another date may come after the target is known. A birth gives the age.
            return None if are_births(study, name) else "looks like a date"
        if study.is_id(name) and not self._is_code(name):
            return "looks like an ID"
        if study.is_amount(name):
            return None
        if (
            name not in study.categories
            and sizes[sizes < FEWEST_ROWS].sum() > sizes.sum() / 2
        ):
            return "text that seldom repeats: names, notes, or numbers with words or units"
        if split.new and split.subjects:
            subjects = pd.Series(split.subjects.codes[split.train])
            if subjects.groupby(study.values(name)[split.train]).nunique().max() == 1:
                return "names the subjects that are held out"
        return None

    def _calendar(self) -> tuple[list[Array], list[Array]]:
        """The time, and each cycle of the calendar that the training rows go through."""
        if not self._clock:
            return [], []
        amounts, categories = [self._clock.times], []
        if self._clock.dates is not None:
            dates, days = self._clock.dates.dt, self._clock.times
            span = np.nanmax(days[self.split.train]) - np.nanmin(days[self.split.train])
            moments = np.unique(days[self.split.train])
            step = np.nanmedian(np.diff(moments)) if len(moments) > 1 else np.inf
            if span >= 365:
                angle = 2 * np.pi * days / 365.25
                amounts += [np.sin(angle), np.cos(angle)]
            for part, length in (dates.hour, 1), (dates.day_of_week, 7), (dates.month, 365):
                if span >= 2 * length and step < length / 2:
                    categories.append(part.to_numpy(float))
        return amounts, categories

    def encode(self, rows: Rows) -> Encoded:
        """Encode all rows of the table, by rules learned from these rows alone."""
        if not (self._last and np.array_equal(self._last.rows, rows)):
            self._last = None  # Free its memory first.
            self._last = self._encode(rows)
        return self._last

    def _encode(self, rows: Rows) -> Encoded:
        study = self.study
        y = study.y[rows, None]
        if len(study.classes) > 2:  # One 0/1 column for each class.
            y = 1.0 * (y == np.arange(len(study.classes)))
        amounts, codes = [part for x in self._amounts for part in _filled(x, rows)], []
        for values in map(codes_of, self._categories):
            sizes = np.bincount(values[rows], minlength=values.max() + 1)
            common = np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES]
            common = common[sizes[common] >= FEWEST_ROWS]
            if sizes[common].sum() < 0.9 * len(rows):
                amounts += list(_mean_targets(values, y, rows).T)
            else:  # The rare categories share the last code.
                codes.append(pd.Index(common).get_indexer(values) % (len(common) + 1))
        amounts = [_standardized(x, rows) for x in amounts if np.ptp(x[rows])]
        dummies = [code == k for code in codes for k in range(code.max() + 1)]
        terms = [x for x in amounts + dummies if np.ptp(x[rows] * 1.0)]

        # A linear model has room for the terms that are most correlated with the target.
        y = (y - y.mean(axis=0)) / (abs(y).max() or 1)
        strength = [np.linalg.norm(x[rows] @ y) / x[rows].std() for x in terms]
        best = np.sort(np.argsort(strength)[::-1][: min(len(rows) // 3, MOST_TERMS)])
        X = np.array([terms[k] for k in best], float).reshape(len(best), len(study.y)).T
        X -= X[rows].mean(axis=0)
        # Rotate the terms, and drop the directions in which they are redundant.
        fitted = X[rows]
        variances, directions = np.linalg.eigh(fitted.T @ fitted)
        directions = directions[:, variances > 1e-10 * variances.max(initial=0)]

        trend = np.zeros(len(study.y))
        if self._clock and not study.classes and 0 in best:  # The time is the first term.
            trend = X[:, 0] * _slopes(fitted, study.y[rows], study.weights[rows])[0]
        del fitted
        trees = np.array(codes + amounts or [trend], float).T
        is_category = [k < len(codes) for k in range(trees.shape[1])]
        return Encoded(study, rows, X @ directions, trees, is_category, trend)


def _has_trend(values: Array, rows: Rows) -> bool:
    order = ranks(values[rows])
    return bool(np.ptp(order) and abs(np.corrcoef(rows, order)[0, 1]) > 0.3)


def _filled(x: Array, rows: Rows) -> list[Array]:
    """The column with its median in the gaps, and a 0/1 column that marks them."""
    gaps = np.isnan(x)
    if gaps[rows].all():
        return []
    return [np.where(gaps, np.nanmedian(x[rows]), x), 1.0 * gaps]


def _standardized(x: Array, rows: Rows) -> Array:
    x = x / abs(x[rows]).max()  # Otherwise the squares of huge values would overflow.
    return (x - x[rows].mean()) / x[rows].std()


def _mean_targets(codes: Rows, y: Array, rows: Rows) -> Array:
    """Each category's mean target, shrunk toward the overall mean as by two more rows.

    A training row gets the mean of the other folds, since its own target would leak.
    """
    y, folds = y - y.mean(axis=0), np.random.default_rng(0).permutation(len(rows)) % 10

    def means(among: np.ndarray) -> Array:
        at, size = codes[rows[among]], codes.max() + 1
        sums = np.array([np.bincount(at, column, size) for column in y[among].T]).T
        return sums / (np.bincount(at, minlength=size)[:, None] + 2)

    found = means(folds >= 0)[codes]
    for fold in range(10):
        found[rows[folds == fold]] = means(folds != fold)[codes[rows[folds == fold]]]
    return found


def _slopes(X: Array, y: Array, weights: Array) -> Array:
    """Least squares, on targets whose few extremes are clipped."""
    y = y.clip(*np.quantile(y, [0.01, 0.99]))
    weighted = X.T * (weights / weights.mean())
    # A little ridge shares a trend out sensibly among columns that all rise with time.
    return np.linalg.solve(weighted @ X + np.eye(X.shape[1]), weighted @ (y - y.mean()))
