"""What the cells of a column hold: numbers, truth values, text or nothing."""

import io
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

JOINT = "\0"  # No cell holds it: a file with control characters is refused.

# These mean "missing" in any column.
MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", "#N/A"}
# These, in any letter case, mean "missing" among numbers, but can be real categories.
_NO_NUMBER = {spelling.lower() for spelling in MISSING} | {
    *("none", "n.a.", "-", "--", "–", "—", "?", "."),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"),
}
# Before version 3.1, pandas gets the last digit of a float right only on request.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_TO_ASCII = str.maketrans("−–－＋．，’０１２３４５６７８９", "---+.,'0123456789")
_TO_ONES = bytes.maketrans(b"23456789", b"11111111")
_OTHER_MARK = {".": ",", ",": "."}
# Numbers, and also $5, 12%, (3.50) or 1,2345,6789, but no date such as 31.01.2024.
_AMOUNT = re.compile(
    r"(?!\d\d?\.\d\d?\.)[-+$€£¥₹( ]*\.?\d+([.,' _]\d+)*\.?([eE][-+]?\d+)?[-$€£¥₹%) ]*"
)


def _number_pattern(decimal: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]} '])\d{{3}}(?:\1\d{{3}})*"
    if decimal == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores: 12,50,000
    fraction = r"\.\d*" if decimal == "." else r",\d+"  # "2." is a number, "2," is not
    digits = rf"(?:\d+|{grouped})(?:{fraction})?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity)", re.I | re.A)


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}


def _ascii(text: str) -> str:
    odd = not text.isascii() and any(chr(code) in text for code in _TO_ASCII)
    return text.translate(_TO_ASCII) if odd else text


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(number.fullmatch(_ascii(cell)) for number in _NUMBER.values())


def is_text(cell: str) -> bool:
    """Whether the cell is neither a number nor a way to write a missing one."""
    return cell.lower() not in _NO_NUMBER and not is_number(cell)


def shape_of(text: str) -> str:
    """Turn digits into ones, but for zeros that may be leading: 0.25 becomes 0.11."""
    return _ascii(text).encode().translate(_TO_ONES).replace(b"10", b"11").decode()


class Column:
    """A column's cells and their lines. The rules look at the cells' few shapes."""

    def __init__(self, name: str, parts: list[str], lines: Sequence[int]) -> None:
        # One long string takes a tenth of the memory of a string for each cell.
        self.name, self.joined, self.lines = name, JOINT.join(parts), lines
        found = dict.fromkeys(chain.from_iterable(shape_of(p).split(JOINT) for p in parts))
        self.shapes = [shape for shape in found if shape.lower() not in _NO_NUMBER]
        self.missing = found.keys() - self.shapes
        # The decimal marks under which every value is a number.
        self.marks = [m for m in ".," if self.shapes and not self.misfit(m)]

    @property
    def cells(self) -> list[str]:
        return self.joined.split(JOINT)

    def misfit(self, decimal: str) -> str | None:
        """The first shape that is no number under this decimal mark."""
        return next((s for s in self.shapes if not _NUMBER[decimal].fullmatch(s)), None)

    def locate(self, shape: str | None, index: int = 0) -> str:
        """Quote the first cell of this shape, from `index` on, for a message."""
        index = shape_of(self.joined).split(JOINT).index(str(shape), index)
        return f"{self.cells[index]!r} on line {self.lines[index]} in column {self.name!r}"


def choose_decimal(column: Column, table: list[Column], sep: str, notes: list[str]) -> str:
    """Return the column's decimal mark, or raise if the file leaves it open."""
    if not column.marks and column.shapes and all(map(is_number, column.shapes)):
        comma, point = (column.locate(column.misfit(mark)) for mark in ".,")
        raise ValueError(
            f"{point} needs a decimal point, but {comma} needs a decimal comma. Correct "
            "the file, or pass decimal='.' or decimal=',' to get this column as text."
        )
    if len(column.marks) < 2:
        return column.marks[0] if column.marks else "."
    # Both marks fit, so every value is a plain integer or looks like 1.234 or 1,234.
    unclear = [shape for shape in column.shapes if "." in shape or "," in shape]
    if not unclear:
        return "."
    used = {mark for mark in ".," if mark in "".join(unclear)}
    settled = [other for other in table if len(other.marks) == 1]
    if len(elsewhere := {other.marks[0] for other in settled}) == 1:
        # Only a column with thousands separators vouches for them: coordinates such as
        # 48.137 often stand beside prices such as 2,50.
        mark = elsewhere.pop()
        if used == {mark} or any(_OTHER_MARK[mark] in "".join(c.shapes) for c in settled):
            return mark

    value = next(cell for cell in column.cells if shape_of(cell) == unclear[0])
    doubt = (
        f"{column.locate(unclear[0])} is ambiguous. Pass decimal='.' to read it as "
        f"{_plain(value, '.')}, or decimal=',' to read it as {_plain(value, ',')}."
    )
    if settled or sep != "," or used != {"."}:
        raise ValueError(doubt)
    # Commas between cells speak for a decimal point, unless 1.250 stands beside 980.
    whole = [shape.lstrip("+-") for shape in column.shapes if shape not in unclear]
    padded = re.search(r"\.\d\d0", column.joined)
    if (padded or max(map(len, whole)) > 1) if whole else len(table) == 1:
        notes.append(f"{doubt} The point was read as a decimal point.")
    return "."


def _plain(text: str, decimal: str) -> str:
    """Write numbers as Python does."""
    text = _ascii(text).replace(_OTHER_MARK[decimal], "").replace(decimal, ".")
    return text.replace(" ", "").replace("'", "")


def convert(column: Column, decimal: str, notes: list[str]) -> pd.Series:
    """Return the column as numbers or truth values if all of it fits, else as text."""
    if decimal in column.marks:
        return _numbers(column, decimal, notes)
    if not column.shapes and column.missing <= MISSING:
        return pd.Series(np.full(len(column.lines), np.nan))
    if column.shapes and all(s.lower() in ("true", "false") for s in column.shapes):
        truth = [{"true": True, "false": False}.get(cell.lower()) for cell in column.cells]
        return pd.Series(truth, dtype="boolean" if column.missing else "bool")

    if _is_mostly_amounts(column):
        word = next((shape for shape in column.shapes if not is_number(shape)), None)
        how = "" if word else f" with the decimal mark {decimal!r}"
        culprit = column.locate(word or column.misfit(decimal))
        notes.append(f"{culprit} is not a plain number{how}, so the column stays text.")
    return _text(column, notes)


def without_unit(texts: pd.Series) -> pd.Series | None:
    """The numbers in a column such as $1,200 or 12%, if all have the same unit."""
    filled = texts.dropna().astype(str)
    sign = re.search("[$€£¥₹%]", filled.iloc[0]) if len(filled) else None
    if not sign or not filled.str.contains(sign[0], regex=False).all():
        return None
    cells = filled.str.replace(rf" ?[{sign[0]}] ?", "", regex=True)
    column = Column(str(texts.name), list(cells), range(len(cells)))
    marks = column.marks
    # 1,234 fits both marks, but dollars and pounds are written with a decimal point.
    if len(marks) == 2 and sign[0] not in "$£" and re.search("[.,]", column.joined):
        return None
    numbers = convert(column, marks[0], []) if marks else cells
    return numbers.set_axis(filled.index) if numbers.dtype.kind in "if" else None


def are_missing_codes(column: pd.Series) -> np.ndarray:
    """Where a number such as -999 stands for "missing", being far from all others."""
    values = column.to_numpy(float, na_value=np.nan)
    is_nines = np.isin(abs(values), [10**digits - 1 for digits in range(2, 10)])
    rest = values[~is_nines & ~np.isnan(values)]
    # Among prices such as 19 and 49, 999 is one more price.
    if not is_nines.any() or len(np.unique(rest)) < 2 or np.mean(rest % 10 == 9) > 0.5:
        return np.zeros(len(values), bool)
    is_far = is_nines & (abs(values) > 3 * abs(rest).max())
    negative = is_nines & (values < 0) & (is_far | (rest.min() >= 0))
    # One or two 99s among small counts may well be real.
    return negative | is_far if np.sum(is_far & (values > 0)) >= 3 else negative


def _is_mostly_amounts(column: Column) -> bool:
    if not (amounts := set(filter(_AMOUNT.fullmatch, column.shapes))):
        return False
    shapes = [s for s in shape_of(column.joined).split(JOINT) if s not in column.missing]
    return 2 * sum(shape in amounts for shape in shapes) >= len(shapes)


def _numbers(column: Column, decimal: str, notes: list[str]) -> pd.Series:
    if zero := next((s for s in column.shapes if re.match(r"[+-]?0\d", s)), None):
        notes.append(f"{column.locate(zero)} has a leading zero, so the column stays text.")
        return _text(column, notes)
    text = _plain(column.joined, decimal).replace(JOINT, "\n") + "\n"
    shapes = [_plain(shape, decimal).lstrip("+-") for shape in column.shapes]
    whole = all(map(str.isdigit, shapes))
    integers = whole and not column.missing
    if re.search(r"\d{16}" if whole else r"\d{99}|e\+?\d{3}", " ".join(shapes), re.I):
        largest = 2**63 - 1 if integers else 2**53
        for index, cell in enumerate(text.split("\n")):
            is_finite = is_number(cell) and "inf" not in cell.lower()
            if is_finite and (
                abs(float(cell)) == np.inf or (whole and abs(int(cell)) > largest)
            ):
                place = column.locate(shape_of(column.cells[index]), index)
                notes.append(
                    f"{place} is too large to store exactly, so the column stays text."
                )
                return _text(column, notes)
    # Every cell is now known to be a plain number or a gap, so pandas has nothing to guess.
    gaps = [_plain(spelling, decimal) for spelling in column.missing]
    options = {"header": None, "names": [0], "skip_blank_lines": False, **_EXACT}
    dtype = np.int64 if integers else float
    return pd.read_csv(io.BytesIO(text.encode()), dtype=dtype, na_values=gaps, **options)[0]


def _text(column: Column, notes: list[str]) -> pd.Series:
    missing = MISSING
    if "NA" in column.missing:
        # Among codes in capitals, NA may be Namibia or North America.
        codes = [s for s in column.shapes if s.isupper() and s not in ("YES", "NO", "OK")]
        if any(len(code) == 2 for code in codes):
            missing = MISSING - {"NA"}
            notes.append(f"{column.locate('NA')} is kept as a code, not read as missing.")
        elif any(len(code) > 2 for code in codes):
            notes.append(f"{column.locate('NA')} is read as missing, not as a code.")
    # pandas chooses the type: the one for text changed in version 3.
    texts = pd.Series(column.cells)
    return texts.mask(texts.isin(missing)) if column.missing else texts
