"""Read a table from a CSV or Excel file, as people and spreadsheets save it.

Each step raises ``ValueError`` when the file can be read in two ways, and adds to a list
of ``notes`` when the reader should know about a choice that it made.
"""

import os
import warnings
from numbers import Integral
from pathlib import Path

import numpy as np
import pandas as pd

from riskmin.tables import _cells, _layout, _text


def read_table(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_line: int | None = None,
    last_line: int | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or .xlsx file with a row of column names, detecting how it was saved.

    Titles, a ``sep=`` line, empty rows and stray spaces are skipped. Start without
    options: if the file can be read in two ways, a `ValueError` names the one to pass.
    A `UserWarning` tells of a surprise, as when a stray word keeps a column as text.

    Parameters
    ----------
    path : str or path-like
        A local file of at most 200 MB. URLs are not fetched.
    sep : str, optional
        The character between cells. Comma, semicolon and tab are detected.
    decimal : {".", ","}, optional
        The decimal mark. The other mark may then separate thousands.
    encoding : str, optional
        The text encoding. UTF-8 and UTF-16 are detected; Windows-1252 is the next guess.
    header_line : int, optional
        The line that holds the column names, counting from 1 as an editor does.
    last_line : int, optional
        The last line to read, counted in the same way.
    sheet : str, optional
        The name of the sheet, if a workbook has several tables.

    Returns
    -------
    pandas.DataFrame
        Columns of integers, floats, truth values or text. Dates stay text.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rents.csv")
    ...     _ = path.write_text("Rents\\n\\narea;rent\\n54,5;1.210,00\\n31;780,50")
    ...     table = read_table(path)
    >>> table
       area    rent
    0  54.5  1210.0
    1  31.0   780.5
    """
    _check_options(sep, decimal, header_line, last_line)
    file = Path(os.path.expanduser(path))
    notes: list[str] = []
    try:
        if file.suffix.lower() in (".xlsx", ".xlsm"):
            lines, sep = _text.read_sheet(file, sheet, decimal or ".", notes), ","
        else:
            lines = _text.read_lines(file, encoding, notes)
        columns, sep = _layout.find_columns(lines, sep, header_line, last_line, notes)
        del lines
        series = {}
        for column in columns:
            mark = decimal or _cells.choose_decimal(column, columns, sep, notes)
            series[column.name] = _cells.convert(column, mark, notes)
        table, line = pd.DataFrame(series, copy=False), columns[0].lines[-1]
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None

    if last_line is None and _ends_with_sums(table):
        notes.append(
            f"line {line} holds the sums of the rows above. If it is a total, pass "
            f"last_line={line - 1}."
        )
    for note in notes:
        warnings.warn(f"{file.name}: {note}", stacklevel=2)
    return table


def _check_options(
    sep: str | None, decimal: str | None, header_line: int | None, last_line: int | None
) -> None:
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep must be one character, such as ';' or '\\t'; got {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    for name, line in (("header_line", header_line), ("last_line", last_line)):
        whole = isinstance(line, Integral) and not isinstance(line, bool)
        if line is not None and not (whole and line >= 1):
            raise ValueError(f"{name} must be a line number, from 1 up; got {line!r}.")
    if header_line and last_line and last_line <= header_line:
        raise ValueError(f"last_line must be after line {header_line}; got {last_line}.")


def _ends_with_sums(table: pd.DataFrame) -> bool:
    """Whether the last row looks like a total without a label that gives it away."""
    is_telling = False
    for _, column in table.select_dtypes("number").items():
        above, last = column.iloc[:-1].astype(float), float(column.iloc[-1])
        if np.isfinite(last):
            with np.errstate(all="ignore"):
                if not np.isclose(above.sum(), last, rtol=1e-9, atol=0):
                    return False
            # In a short or sparse column, a match is a coincidence.
            is_telling |= (above.abs() > 0).sum() >= 3
    return bool(is_telling)
