"""Hold out rows in such a way that the test resembles the use."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from riskmin._numerics.floats import Array
from riskmin.tables import _margins
from riskmin.tables._copies import find_twins
from riskmin.tables._evidence import codes_of, first_of_each, is_in_blocks
from riskmin.tables._leaks import find_leaks
from riskmin.tables._margins import Estimate
from riskmin.tables._study import Rows, Study
from riskmin.tables._subjects import Subjects, find_subjects, subject_codes
from riskmin.tables._time import Clock, find_clock, find_sequence
from riskmin.tables._words import listing, require

HELD_OUT = 0.3


@dataclass(frozen=True, eq=False)
class Split:
    """One way to hold out rows, which answers one question. See :func:`find_splits`.

    Attributes
    ----------
    question : str
        The kind of rows that are held out, such as "later rows".
    train, test : ndarray
        The positions of the rows to learn from, and of the rows to test on.
    to_predict : ndarray
        The rows without a target that this split's model is the right one for.
    notes : list of str
        Why the rows are split in this way, in sentences for the reader.
    """

    study: Study = field(repr=False)
    twins: Rows = field(repr=False)
    clock: Clock | None = None
    subjects: Subjects | None = None
    later: bool = False  # whether the latest rows are held out
    new: bool = False  # whether whole subjects are held out
    to_predict: Rows = field(default_factory=lambda: np.arange(0))
    notes: list[str] = field(default_factory=list)

    @property
    def question(self) -> str:
        rows = "rows"
        if self.clock:
            rows = "later rows" if self.later else "rows of the same period"
        if self.subjects and (self.new or self.subjects.is_likely):
            kind = "new" if self.new else "known"
            return f"{rows} with a {kind} {self.subjects.column!r}"
        return rows if self.clock else "new rows like these"

    @property
    def row_names(self) -> list[str]:
        """The columns that tell a reader which row is which: IDs, subject and time."""
        names: list[str | None] = [*self.study.id_columns()]
        if self.subjects and self.subjects.is_likely:
            names.append(self.subjects.column)
        if self.clock:
            names.append(self.clock.column)
        return list(dict.fromkeys(filter(None, names)))

    @cached_property
    def _parts(self) -> tuple[Rows, Rows]:
        return self._divide(self.study.known, 0)

    @property
    def train(self) -> Rows:
        return self._parts[0]

    @property
    def test(self) -> Rows:
        return self._parts[1]

    def divide(self, rows: Rows, repeat: int = 0) -> tuple[Rows, Rows]:
        """Split some of the training rows again, in the same way if they allow it."""
        for split in (self, replace(self, later=False), self._at_random()):
            if self._is_enough(*(parts := split._divide(rows, repeat + 1))):
                return parts
        raise ValueError(f"Too few rows, or {self.study.target!r} hardly varies in them.")

    def estimate(self, values: Array, rows: Rows) -> Estimate:
        """The mean of one value for each of these held-out rows, with its margin."""
        weights = self.study.weights[rows]
        found = [_margins.estimate(values * 1.0, weights, u) for u in self._units(rows)]
        return max(found, key=lambda estimate: estimate.margin)

    def share(self, hits: Array, rows: Rows) -> str:
        """The share of these held-out rows that are hits, with its exact 95% interval."""
        weights = self.study.weights[rows]
        ends = [_margins.share_interval(hits * 1.0, weights, u) for u in self._units(rows)]
        share = np.average(hits, weights=weights)
        return f"{share:.1%} (95% interval: {np.min(ends):.0%} to {np.max(ends):.0%})"

    def _units(self, rows: Rows) -> list[Rows]:
        """Each way to group the rows into units that are about independent."""
        units = [self.twins[rows]]
        if self.new and self.subjects:
            units.append(self.subjects.codes[rows])
        if self.later and self.clock:
            place = pd.Series(self.clock.times[rows]).rank(method="first").to_numpy(np.intp)
            units.append((place - 1) * 10 // len(rows))
        return units

    def _at_random(self) -> "Split":
        return replace(self, subjects=None, later=False, new=False)

    def _is_enough(self, learn: Rows, held: Rows) -> bool:
        return len(learn) >= 6 and len(held) >= 3 and bool(np.ptp(self.study.y[learn]))

    def _divide(self, rows: Rows, seed: int) -> tuple[Rows, Rows]:
        rng = np.random.default_rng(seed)
        learn = held = rows
        if self.later and self.clock:  # Rows of the same moment stay together.
            times = self.clock.times
            moments, sizes = np.unique(
                times[rows][~np.isnan(times[rows])], return_counts=True
            )
            earlier = (sizes.cumsum() - sizes) / sizes.sum()
            cut = (
                moments[abs(earlier - (1 - HELD_OUT)).argmin()] if len(moments) else np.nan
            )
            learn, held = rows[times[rows] < cut], rows[times[rows] >= cut]
        if self.new and self.subjects:
            # A subject with rows on both sides has to give up those on one side.
            codes = self.subjects.codes
            both = np.isin(codes[held], codes[learn])
            chosen = self._draw(held[both], codes, rng)
            learn = learn[~np.isin(codes[learn], chosen)]
            held = held[~both | np.isin(codes[held], chosen)]
        elif not self.later:
            is_held = np.isin(self.twins[rows], self._draw(rows, self.twins, rng))
            learn, held = rows[~is_held], rows[is_held]
        if self.subjects and self.subjects.is_likely and not self.new:
            held = held[np.isin(self.subjects.codes[held], self.subjects.codes[learn])]
        return learn, held[~np.isin(self.twins[held], self.twins[learn])]

    def _draw(self, rows: Rows, codes: Rows, rng: np.random.Generator) -> Rows:
        """Some of the rows' codes at random, with the same share from each class."""
        found, first = np.unique(codes[rows], return_index=True)
        order = rng.permutation(len(found))
        if self.study.classes:
            order = order[np.argsort(self.study.y[rows[first[order]]], kind="stable")]
        taken = np.floor(np.arange(len(found) + 1) * HELD_OUT + 0.55)
        return found[order[np.diff(taken) > 0]]


def find_splits(
    study: Study, *, time: str | bool | None = None, group: str | bool | None = None
) -> list[Split]:
    """Look for time order, repeated subjects and copied rows, and hold out 30% accordingly.

    ``time`` and ``group`` each name a column, or are None to search for one, or False to
    turn the search off. The first split is the one to rely on. If the data leave open
    which rows will be predicted, a second split answers the other question.
    """
    for setting, name in (("TIME", time), ("GROUP", group)):
        require(name is not True, f"{setting} must be a column's name, None or False.")
        study.check_names([name] if name else [])  # type: ignore[list-item]
        require(name != study.target, f"{setting} must not be the TARGET.")
    copies, twins = find_twins(study, exact=True), find_twins(study, exact=False)
    rows = first_of_each(copies, study.known)
    unusable = [*study.date_columns, *study.roles, *study.leave_out]
    features = [name for name in study.columns if name not in unusable]
    leaks = find_leaks(study, features, rows)
    features = [name for name in features if name not in leaks and not study.is_id(name)]

    clock = Clock.of(study, time) if isinstance(time, str) else None
    if time is None:
        clock = find_clock(study, rows, features)
    subjects = None
    if isinstance(group, str):
        subjects = Subjects(group, subject_codes(study, group))
        require(len(set(subjects.codes[rows])) >= 5, "GROUP needs at least 5 groups.")
    elif group is None:
        subjects = find_subjects(study, rows, features, clock, twins)
    is_grouped = bool(subjects and subjects.is_likely)
    is_sorted = subjects and is_in_blocks(codes_of(subjects.codes[rows].astype(float)))
    if time is None and not (clock or is_grouped or is_sorted):
        # Of a row with many copies, the first comes early even in a shuffled file.
        single = rows[np.bincount(twins)[twins[rows]] == 1]
        distinct = first_of_each(twins, rows)
        ordered = single if 2 * len(single) > len(distinct) else distinct
        clock = find_sequence(study, ordered, features)

    # A subject's rows agree in many columns without being copies.
    twins = copies if is_grouped else twins
    first = Split(study, twins, clock, subjects, later=bool(clock), new=is_grouped)
    require(
        first._is_enough(first.train, first.test),
        f"Too few rows, times or groups to test on {first.question}, or {study.target!r} "
        "hardly varies in them. TIME = False and GROUP = False split at random.",
    )
    others, blank = [], np.setdiff1d(np.arange(len(study.y)), study.known)
    if subjects and group is None:
        familiar = np.isin(subjects.codes[blank], subjects.codes[study.known]) & is_grouped
        others.append(replace(first, new=not is_grouped, to_predict=blank[familiar]))
    if clock and time is None and not is_grouped:
        others.append(replace(first, later=False))
    others = [split for split in others if split._is_enough(split.train, split.test)]
    for split in others:
        blank = np.setdiff1d(blank, split.to_predict)
    notes = _explain(first, found_time=time is None, found_group=group is None)
    return [replace(first, to_predict=blank, notes=notes), *others]


def _explain(split: Split, found_time: bool, found_group: bool) -> list[str]:
    study, clock, subjects, notes = split.study, split.clock, split.subjects, []
    if clock and found_time:
        sign = f"{clock.column!r} puts the rows in time order"
        if not clock.column:
            sign = "Each row follows on from the last, as if the file were in time order"
        notes.append(f"{sign}. If you will not predict later rows, set TIME = False.")
    if subjects and found_group:
        count = study.table[subjects.column].iloc[study.known].nunique()
        role = "subjects, such as people or shops" if subjects.is_likely else "categories"
        notes.append(
            f"Rows with the same {subjects.column!r} belong together, and its "
            f"{count:,} values look like {role}. If you will predict only for these, set "
            f"GROUP = False, and if only for new ones, GROUP = {subjects.column!r}."
        )
    if copied := len(study.known) - len(np.unique(split.twins[study.known])):
        notes.append(f"Rows that repeat another: {copied:,}. No row is tested on its twin.")
    if not notes and not clock and not subjects and found_time and found_group:
        notes.append("No time order, repeated subjects or copied rows were found.")

    since = ""
    if clock:
        start = split.test[clock.times[split.test].argmin()]
        moment = study.table[clock.column].iloc[start] if clock.column else start + 1
        since = f", from {clock.column or 'row'} {str(moment).removesuffix('.0')} on"
    notes.append(
        f"Of {len(study.known):,} rows, {len(split.train):,} train and {len(split.test):,} "
        f"are held out{since}. They stand for {split.question}."
    )
    if unseen := [c for k, c in enumerate(study.classes) if k not in study.y[split.train]]:
        notes.append(f"Caution: no training row has the class {listing(unseen)}.")
    return notes
