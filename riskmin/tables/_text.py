"""From a path to lines of text."""

import json
import re
import unicodedata
import zipfile
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

MAX_BYTES = 200_000_000

_MARKUP = re.compile(r'\s*(<(!doctype|html|table|\?xml)|\{\s*"|\[\s*[\[{]|\{\\rtf)', re.I)
_CONTROL_CHARACTERS = [chr(code) for code in (*range(9), *range(14, 26))]
# Line ends, byte order marks, and zero-width, no-break and thin spaces.
_EVEN_OUT = {"\r\n": "\n", "\r": "\n", "\ufeff": "", "\u200b": ""}
_EVEN_OUT |= dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
_SAVE_AS_CSV = "Save the table as a CSV file in UTF-8, or as an .xlsx workbook."


def read_lines(path: Path, encoding: str | None, notes: list[str]) -> list[str]:
    """The lines of a text file."""
    _check_file(path)
    return _lines(_decode(path.read_bytes(), encoding, notes).removesuffix("\x1a"))


def read_sheet(path: Path, sheet: str | None, decimal: str, notes: list[str]) -> list[str]:
    """A workbook's sheet as one line of CSV for each row, so that the same rules apply."""
    _check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size("unpacked workbook", sum(f.file_size for f in archive.infolist()))
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError):
        raise ValueError(
            f"this is no .xlsx workbook, or it is damaged or has a password. {_SAVE_AS_CSV}"
        ) from None
    names = [name for name, cells in sheets.items() if not cells.empty]
    if not names:
        raise ValueError("the workbook is empty.")
    names.sort(key=lambda name: -sheets[name].size)
    # A sheet with a single row or column beside a table is a "Read me", not a rival.
    rivals = [name for name in names[1:] if min(sheets[name].shape) > 1]
    if sheet not in names and (sheet is not None or rivals):
        raise ValueError(
            f"the sheets with data are {names}. Pass one of them, as in sheet={names[0]!r}."
        )
    if sheet is None and len(names) > 1:
        notes.append(f"only the sheet {names[0]!r} was read. For another, pass sheet=.")

    def as_text(cell: object) -> str:
        if isinstance(cell, float):  # 1.2340, unlike 1.234, can only be read in one way.
            return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell)).replace(".", decimal)
        return " ".join(str(cell).splitlines()).removesuffix(" 00:00:00")

    return _lines(sheets[sheet or names[0]].map(as_text).to_csv(header=False, index=False))


def _lines(text: str) -> list[str]:
    """Split the text, after evening out line ends, accents and invisible characters."""
    for odd, even in _EVEN_OUT.items():
        text = text.replace(odd, even)
    if control := next((c for c in _CONTROL_CHARACTERS if c in text), None):
        line = text.count("\n", 0, text.index(control)) + 1
        raise ValueError(
            f"line {line} holds the control character {control!r}, so the file is "
            f"binary, damaged, or needs another encoding=. {_SAVE_AS_CSV}"
        )
    if _MARKUP.match(text):
        raise ValueError(f"this looks like HTML, XML, JSON or RTF. {_SAVE_AS_CSV}")
    if not text.strip():
        raise ValueError("the file is empty.")
    return unicodedata.normalize("NFC", text).split("\n")


def _check_file(path: Path) -> None:
    if re.match(r"(https?|ftp|s3|file):[/\\]", str(path), re.I):
        raise FileNotFoundError("Only local files are read. Download it and pass its path.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Pass the path of a file in it.")
    if not path.exists():
        folder = path.absolute().parent
        raise FileNotFoundError(f"There is no file {path.name} in the folder {folder}.")
    if not path.is_file():
        raise ValueError("this is a device or a pipe, not a regular file.")
    _check_size("file", path.stat().st_size)


def _check_size(what: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"the {what} has {size:,} bytes, and the limit is {MAX_BYTES // 10**6} MB. "
            "Save fewer rows or columns, or read it with pandas."
        )


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except (LookupError, UnicodeDecodeError) as error:
            raise ValueError(f"encoding={encoding!r} does not fit: {error}.") from None
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    chosen = str(found.original_encoding)
    if found.contains_replacement_characters or not chosen.startswith("utf"):
        notes.append(
            f"the file is not valid Unicode, and was read as {chosen}. If letters look "
            "wrong, name its encoding, as in encoding='cp1250' or encoding='mac_roman'."
        )
    return found.unicode_markup or ""
