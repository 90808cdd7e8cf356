"""A table, the column to predict, and what the reader has said about the other columns."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from riskmin._numerics.floats import Array
from riskmin.tables._cells import are_missing_codes, without_unit
from riskmin.tables._dates import ORDERS, as_dates, looks_like_dates
from riskmin.tables._reader import read_table
from riskmin.tables._words import label, listing, require

Rows = NDArray[np.intp]  # Positions in the table, counted from 0.

MOST_CLASSES = 20
_YES = "yes|y|true|t|positive|pos|ja|j|wahr|oui|vrai|si|sí|sì|sim|tak"
_ID_NAME = r"(?i:(^|[\W_])(id|uuid|nr\.?)$)|[a-z](ID|Id|No)$"


class Study:
    """A table and the column to predict, checked and turned into numbers.

    ``source`` is a DataFrame, or the path of a file for :func:`read_table`. The other
    arguments are the settings of the notebook "Choosing a loss for your data",
    which explains them. Messages name them in capitals, as the notebook does.

    Attributes
    ----------
    table : pandas.DataFrame
        The table, with its rows numbered from 1.
    y : ndarray
        Each row's target: a number, a rate if there is an exposure, or the position of
        its class in ``classes``. Of two classes, the second is the positive one.
    weights, exposure : ndarray
        Each row's weight, which includes its exposure, and its exposure alone.
    known : ndarray
        The positions of the rows that have a target.
    notes : list of str
        What was found, in sentences for the reader.
    """

    def __init__(
        self,
        source: pd.DataFrame | str | os.PathLike[str],
        target: str,
        *,
        positive: object = None,
        weight: str | None = None,
        exposure: str | None = None,
        categories: Sequence[str] = (),
        forecasts: Sequence[str] = (),
        leave_out: Sequence[str] = (),
        keep: Sequence[str] = (),
        date_order: str | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.notes: list[str] = []
        if not isinstance(source, pd.DataFrame):
            source = self._read(source, read_options or {})
        table = source.copy(deep=False)
        for name, column in source.select_dtypes("float").items():
            table[name] = column.mask(np.isinf(column))
        self.table = table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
        self.notes.append(f"Read {len(table):,} rows and {table.shape[1]:,} columns.")
        roles = [target, *filter(None, [weight, exposure])]
        for names in (roles, categories, forecasts, leave_out, keep):
            self.check_names(names)
        require(len(set(roles)) == len(roles), "TARGET, WEIGHT and EXPOSURE must differ.")
        require(date_order in [None, *ORDERS], f"DATE_ORDER must be one of {ORDERS}.")
        as_written = [*keep, *categories, *roles[1:]]
        for name in table.select_dtypes("number"):
            if name not in as_written and not re.search(_ID_NAME, name):
                self._empty_the_codes(name)
        self.target, self.categories, self.date_order = target, categories, date_order
        self.forecast_names, self.leave_out, self.keep = forecasts, leave_out, keep
        self.roles = [*roles[1:], *forecasts]  # Columns that have another job.
        self.columns = [name for name in table if name != target]
        self._amounts = set(table.select_dtypes("number")) - set(categories)
        self.date_columns = [
            name
            for name in self.columns
            if name not in categories and looks_like_dates(table[name])
        ]
        self._values: dict[str, Array] = {}

        has_target = table[target].notna().to_numpy()
        self.exposure = self._sizes("EXPOSURE", exposure, has_target)
        self.weights = self._sizes("WEIGHT", weight, has_target) * self.exposure
        self.known = np.flatnonzero(has_target & (self.weights > 0))
        if len(self.known) < len(table):
            lacking = f"{target!r}{' or with a weight of 0' * bool(weight or exposure)}"
            rows = listing(self.table.index.delete(self.known))
            self.notes.append(f"Rows without {lacking} are only predicted: {rows}.")
        count = len(self.known)
        require(count >= 20, f"Too few rows: {count} are usable, and 20 are needed.")
        self.classes: list[str] = []
        self.y: NDArray[Any] = self._rates(exposure) if exposure else self._target(positive)

    @property
    def class_names(self) -> list[Any]:
        """The classes as the file spells them."""
        spelled = {label(value): value for value in self.table[self.target].unique()[::-1]}
        return [spelled.get(name, name) for name in self.classes]

    def check_names(self, names: Sequence[str]) -> None:
        require(not isinstance(names, str), f"Put the setting in a list: [{names!r}].")
        for name in names:
            found = list(self.table)
            require(
                name in found,
                f"No column {name!r} among [{listing(map(repr, found), 60)}].",
            )

    def is_amount(self, name: str) -> bool:
        """Whether the column's values are amounts or dates, and not categories."""
        return name in self._amounts or name in self.date_columns

    def dates(self, name: str) -> pd.Series:
        return as_dates(self.table[name], self.date_order)

    def values(self, name: str) -> Array:
        """The column as numbers: amounts, days since 1970, or a code for each category."""
        if name not in self._values:
            if name in self.date_columns:
                values = (self.dates(name) - pd.Timestamp(0)) / pd.Timedelta(days=1)
            elif self.is_amount(name):
                values = self.table[name]
            else:
                codes, found = pd.factorize(self.table[name])
                values = np.append(pd.factorize(found.map(label))[0], np.nan)[codes]
            self._values[name] = pd.Series(values).to_numpy(float, na_value=np.nan)
        return self._values[name]

    def is_id(self, name: str) -> bool:
        """Whether the column counts the rows, or is named like an ID."""
        is_counter = (
            name in self._amounts and (np.diff(np.sort(self.values(name))) == 1).all()
        )
        return name not in self.categories and bool(is_counter or re.search(_ID_NAME, name))

    def id_columns(self) -> list[str]:
        """The columns that name the rows: IDs, and labels that never repeat."""
        first = self.table.columns[0]
        labels = [
            name
            for name, column in self.table[self.columns].items()
            if name not in self._amounts or (name == first and column.dtype.kind == "i")
            if name not in self.date_columns and column.is_unique
        ]
        ids = [name for name in self.columns if self.is_id(name) and name not in self.keep]
        return list(
            dict.fromkeys([*(labels[:1] if first in labels or not ids else []), *ids])
        )

    def forecasts(self, width: int) -> dict[str, Array]:
        """The reader's own predictions, each from ``width`` columns."""
        names, found = list(self.forecast_names), {}
        require(
            len(names) % width == 0, f"FORECASTS needs {width} columns for each forecast."
        )
        for part in (names[k : k + width] for k in range(0, len(names), width)):
            require(
                set(part) <= self._amounts, f"FORECASTS: {part} must hold only numbers."
            )
            f = self.table[part].to_numpy(float)
            f = f / np.where(self.exposure > 0, self.exposure, np.nan)[:, None]
            f = np.c_[1 - f, f] if len(self.classes) == 2 else f
            wrong = self.classes and (
                (f < 0).any() or (abs(f.sum(axis=1) - 1) > 0.03).any()
            )
            require(not wrong, f"FORECASTS: {part} must hold probabilities, from 0 to 1.")
            found[f"your {', '.join(part)}"] = f.squeeze()
        return found

    def _read(
        self, source: str | os.PathLike[str], options: Mapping[str, Any]
    ) -> pd.DataFrame:
        path = Path(source)
        # Notebooks run in chapters/, and people put their file beside that folder.
        if not path.exists() and Path.cwd().name == "chapters" and (".." / path).is_file():
            path = Path.cwd().parent / path
            self.notes.append(f"The file was found in {path.parent}.")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            table = read_table(path, **options)
        cautions = [f"Caution: {warning.message}" for warning in caught]
        for name in table.select_dtypes(exclude="number"):
            if (numbers := without_unit(table[name])) is not None:
                table[name] = numbers
                cautions = [text for text in cautions if f"column {name!r}" not in text]
                self.notes.append(f"{name!r} is read as numbers, without its unit.")
        self.notes += cautions
        return table

    def _empty_the_codes(self, name: str) -> None:
        column = self.table[name]
        if (codes := are_missing_codes(column)).any():
            self.table[name] = column.mask(codes)
            self.notes.append(
                f"In {name!r}, {listing(map(label, column[codes].unique()))} is taken for "
                "a missing value. If it is real, put the column into KEEP."
            )

    def _sizes(self, setting: str, name: str | None, needed: NDArray[np.bool_]) -> Array:
        if not name:
            return np.ones(len(self.table))
        require(name in self._amounts, f"{setting}: {name!r} must hold only numbers.")
        sizes = self.table[name].to_numpy(float)
        faulty = listing(self.table.index[(needed & np.isnan(sizes)) | (sizes < 0)])
        require(not faulty, f"{setting}: {name!r} is empty or negative in rows {faulty}.")
        return sizes

    def _rates(self, exposure: str) -> Array:
        require(self.target in self._amounts, "With EXPOSURE, TARGET must be a number.")
        totals = self.values(self.target)
        faulty = listing(self.table.index[(self.exposure == 0) & (abs(totals) > 0)])
        require(not faulty, f"EXPOSURE is 0 in rows {faulty}, but the target is not.")
        self.notes.append(f"The models predict {self.target!r} per unit of {exposure!r}.")
        return totals / np.where(self.exposure > 0, self.exposure, np.nan)

    def _target(self, positive: object) -> NDArray[Any]:
        name = self.target
        labels = self.table[name].map(label)
        counts = labels.iloc[self.known].value_counts().sort_index()
        require(
            len(counts) > 1, f"{name!r} is constant. If an empty cell means no, write that."
        )
        if len(counts) == 2 or positive is not None:
            positive = _positive_class(name, counts, positive)
            rest = counts.index.drop(positive)
            self.classes = [rest[0] if len(rest) == 1 else f"not {positive}", positive]
            self.notes.append(f"The positive class is {positive!r}. POSITIVE sets it.")
            y = (labels == positive).to_numpy(int)
        elif name not in self._amounts:
            _check_class_count(name, counts)
            self.classes, y = list(counts.index), counts.index.get_indexer(labels)
        else:
            if len(counts) <= 10:
                values = listing(counts.index)
                self.notes.append(
                    f"Caution: if these are classes, use CATEGORIES: {values}."
                )
            return self.values(name)

        sizes, fewest = np.bincount(y[self.known]), 10 if len(self.classes) == 2 else 5
        self.notes.append(
            f"Classes: {listing(self.classes, 20)}. Their rows: {listing(sizes, 20)}."
        )
        require(
            sizes.min() >= fewest,
            f"The class {self.classes[sizes.argmin()]!r} has {sizes.min()} rows and needs "
            f"{fewest}. Check its spelling, or merge it with another.",
        )
        return y


def _positive_class(name: str, counts: pd.Series, wanted: object) -> str:
    """The class that the reader named; else the larger number, a yes, or the rarer one."""
    if wanted is not None:
        found = f"{name!r}, whose values are {listing(counts.index, 6)}"
        require(label(wanted) in counts, f"POSITIVE = {wanted!r} is not in {found}.")
        return label(wanted)
    if pd.to_numeric(counts.index, errors="coerce").notna().all():
        return max(counts.index, key=float)
    return next(
        (text for text in counts.index if re.fullmatch(_YES, text)), counts.idxmin()
    )


def _check_class_count(name: str, counts: pd.Series) -> None:
    words = counts.index[pd.to_numeric(counts.index, errors="coerce").isna()]
    cure = "If it is an amount, take it out of CATEGORIES."
    if len(words):
        cure = "If it is a number, remove all words, units and currency signs: "
        cure += f"{listing(words, 4)}."
    require(
        len(counts) <= MOST_CLASSES,
        f"{name!r} has {len(counts):,} classes, and the limit is {MOST_CLASSES}, since "
        "each class needs trees of its own. Merge the rare classes, or set POSITIVE to "
        f"predict one class against the rest. {cure}",
    )
