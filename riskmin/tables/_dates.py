"""Read a column of dates, with one order of day, month and year for all of it.

skrub's ``ToDatetime`` (0.11) refuses forms such as ``Jan-15`` and ``01/15/65``, and takes
monthly dates such as ``01/02/2015`` for days of January without a word.
"""

import re

import numpy as np
import pandas as pd

from riskmin.tables._words import listing, require

ORDERS = ["YMD", "DMY", "MDY"]
_MONTHS = [  # in English, German, French, Spanish, Italian, Dutch and Portuguese
    *("jan|jän|ene|gen", "feb|fév|fev", "mar|mär|mrz|maa|mrt", "apr|avr|abr"),
    *("may|mai|mag|mei", "jun|juin|giu", "jul|juil|lug", "aug|aoû|ago", "sep|set"),
    *("oct|okt|ott|out", "nov", "dec|dez|déc|dic"),
]
_FIELD = r"(\d{1,4}|[^\W\d]{3,10})(?:st|nd|rd|th)?"
_GAP = r"(?:[-/., ]+(?:de )?|(?<=\d)(?=[^\W\d]{3})|(?<=[^\W\d]{3})(?=\d))"
_DATE = re.compile(
    r"^(?:(?:mo|tu|we|th|fr|sa|su|di|mi|do|so)[a-z]*\.?,? +)?"  # a day of the week
    rf"{_FIELD}{_GAP}{_FIELD}(?:{_GAP}{_FIELD})?\.?"
    r"(?:[t, ]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?)?$"
)
_YEAR = r"((?:19|20)\d\d)"
_NO_YEAR = r"^(?:9999|0001)\W|\W(?:9999|0001)(?:$| )"


def looks_like_dates(column: pd.Series) -> bool:
    """Whether nine in ten of the values are dates in some order of day, month and year."""
    values = column.dropna()
    values = values.iloc[:: len(values) // 200 + 1]
    if values.nunique() < 2:
        return False
    if pd.api.types.is_numeric_dtype(values):
        texts, least = _spelled_out(values), 1.0
    else:
        texts, least = _spelled_out(values[_could_be_dates(values)]), 0.9
    if len(texts) < len(values) / 2 or texts.str.match(_DATE).mean() < least:
        return False
    fields = texts.str.extract(_DATE)
    is_date = np.any([_read(fields, order).notna() for order in ORDERS], axis=0)
    return bool(is_date.mean() >= least)


def as_dates(column: pd.Series, order: str | None = None) -> pd.Series:
    """The column's dates. If they can be read in two ways, ``order`` has to say which."""
    codes, found = pd.factorize(column)
    values = pd.Series(found)
    values = values[_could_be_dates(values)]
    texts = _spelled_out(values)
    if len(texts) and texts.str.match(rf"{_YEAR}-\d\d-\d\d").all():
        times = pd.to_datetime(
            texts.str.upper(), format="ISO8601", utc=True, errors="coerce"
        )
        if times.notna().all():
            return _spread(times.dt.tz_localize(None), codes, column)

    fields = texts.str.extract(_DATE)
    require(
        not _lack_years(fields),
        f"The dates in {column.name!r}, such as {found[0]}, have no year. "
        "Write them as 2024-12-31, or set TIME = False.",
    )
    readings = {name: _read(fields, name) for name in ORDERS}
    fitting = {name: times for name, times in readings.items() if times.notna().all()}
    if order in fitting:
        return _spread(fitting[order], codes, column)
    closest = readings[order] if order else max(readings.values(), key=pd.Series.count)
    unread = listing(values[closest.isna()] if len(values) else found, 3)
    require(
        fitting and len(values) and not (order and len(fitting) > 1),
        f"No one format fits all the dates in {column.name!r}. These are unreadable: "
        f"{unread}. Write them as 2024-12-31, or set TIME = False.",
    )
    best, *others = _likeliest(fitting)
    rivals = [n for n in others if not fitting[n].rank().equals(fitting[best].rank())]
    require(
        not rivals,
        f"The dates in {column.name!r}, such as {values.iloc[0]}, can be read in more than "
        "one order of day, month and year. Set DATE_ORDER to "
        f"{' or '.join(map(repr, [best, *rivals]))}.",
    )
    return _spread(fitting[best], codes, column)


def _could_be_dates(values: pd.Series) -> pd.Series:
    """Words stand for gaps, and so do the years 9999 and 0001, which databases write."""
    texts = values.astype(str)
    return texts.str.contains(r"\d") & ~texts.str.contains(_NO_YEAR)


def _lack_years(fields: pd.DataFrame) -> bool:
    """Whether the numbers beside the months are days, as in Excel's 21-Dec."""
    numbers = pd.to_numeric(pd.concat([fields[0], fields[1]]), errors="coerce")
    fill_a_month = numbers.min() >= 1 and numbers.max() <= 31 and numbers.nunique() >= 26
    return bool(fields[2].isna().all() and fill_a_month)


def _likeliest(readings: dict[str, pd.Series]) -> list[str]:
    """The orders that the spacing leaves open. A wrong one makes holes and clumps."""
    gaps = {
        name: times.dt.normalize().drop_duplicates().sort_values().diff().dt.days.iloc[1:]
        for name, times in readings.items()
    }
    if regular := [n for n, g in gaps.items() if len(g) >= 12 and g.max() < 1.2 * g.min()]:
        return regular
    evenness = {n: min(g.median() / g.mean(), 1) if len(g) else 1 for n, g in gaps.items()}
    left = sorted(readings, key=lambda name: -evenness[name])
    left = [name for name in left if 3 * evenness[name] >= evenness[left[0]]]
    # A file in order counts too, unless sorting the dates as text would give that order.
    in_order = [name for name in left if readings[name].is_monotonic_increasing]
    return in_order if in_order == ["DMY"] and "MDY" not in left else left


def _spread(times: pd.Series, codes: np.ndarray, column: pd.Series) -> pd.Series:
    return times.reindex(codes).set_axis(column.index)


def _spelled_out(values: pd.Series) -> pd.Series:
    """Text with separators, for forms such as 20240131, 202401, 1.2024 and 2024Q1."""
    if pd.api.types.is_float_dtype(values):  # October 2020 was read as 10.202.
        texts = values.map(lambda x: f"{x:.4f}" if round(x, 4) == x else "")
        texts = texts.str.removesuffix(".0000")
    else:
        texts = values.astype(str).str.lower()
    if texts.str.len().max() > 14:
        return texts
    seasons = texts.str.extract(rf"^{_YEAR}[-/–](?:19|20)?(\d\d)$").astype(float)
    if ((seasons[0] + 1) % 100 == seasons[1]).all():  # such as 2023/24
        return texts.str[:4] + "-07-01"

    def period(year: str, kind: str, number: str) -> str:
        count = int(number) - 1
        if kind == "w":
            return str(np.datetime64(f"{year}-01-01") + 7 * count)
        return f"{year}-{count * (3 if kind == 'q' else 1) + 1:02}-01"

    for pattern, spelled in [
        (rf"^{_YEAR}(\d\d)(\d\d)$", r"\1-\2-\3"),
        (rf"^{_YEAR}(\d\d)$", r"\1-\2-01"),
        (rf"^(\d\d?)\.{_YEAR}$", r"\2-\1-01"),
        (r"^[-+]?\d*\.?\d*$", ""),  # Any other number is no date.
        (r"^(\d{4})[- :]?([qmw])(\d\d?)$", lambda m: period(*m.groups())),
        (r"^([qmw])(\d\d?)[-/ ](\d{4})$", lambda m: period(m[3], m[1], m[2])),
        (r"^(\d\d)/(\d\d)$", r"\1/\2/"),  # as on a bank card; 10-19 is a range
    ]:
        texts = texts.str.replace(pattern, spelled, regex=True)
    is_range = texts.str.fullmatch(r"\d{1,3}\W+\d{1,3}")
    return texts.mask(is_range, "").str.removesuffix("/")


def _read(fields: pd.DataFrame, order: str) -> pd.Series:
    """The dates under this order; NaT for each one that it does not fit."""
    has_day = fields[2].notna().any()
    parts = dict(zip(order if has_day else order.replace("D", ""), range(3), strict=False))
    month, year = fields[parts["M"]].fillna(""), fields[parts["Y"]].fillna("")
    months = month.map({name: _month(name) for name in set(month)})
    years = pd.to_numeric(year.where(year.str.fullmatch(r"\d\d|1[7-9]\d\d|2[01]\d\d")))
    days = pd.to_numeric(fields[parts["D"]], errors="coerce") if has_day else 1
    numbers = pd.DataFrame({"year": _with_century(years), "month": months, "day": days})
    numbers = numbers[numbers["day"].between(1, 31)].dropna().astype(float)
    if numbers.empty:
        return pd.Series(pd.NaT, index=fields.index, dtype="datetime64[ns]")
    hour, minute, second = (pd.to_numeric(fields[k]).fillna(0) for k in (3, 4, 5))
    hour = hour.where(fields[6].isna(), hour % 12 + 12 * (fields[6] == "pm"))
    clock = pd.to_timedelta(3600.0 * hour + 60 * minute + second, unit="s")
    return pd.to_datetime(numbers, errors="coerce").reindex(fields.index) + clock


def _month(text: str) -> float:
    if text.isdecimal():
        return int(text) if len(text) <= 2 and 1 <= int(text) <= 12 else np.nan
    return next((k for k, names in enumerate(_MONTHS, 1) if re.match(names, text)), np.nan)


def _with_century(years: pd.Series) -> pd.Series:
    """Give two-digit years the centuries that keep them closest together."""
    short = np.unique(years[years < 100])
    if not len(short):
        return years
    last = short[np.argmax(np.diff(short, append=short[0] + 100))]
    latest = last + (2000 if last < 50 else 1900)
    return years.where(years >= 100, latest - (last - years) % 100)
