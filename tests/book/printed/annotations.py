"""Reads and writes the file that holds a page's bindings, givens and pins."""

import re
import tomllib
from functools import cache
from pathlib import Path

from .bindings import Bindings

FOLDER = Path(__file__).parents[1] / "checks"
PRESETS = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
_PAGE_KEYS = {"use", "let", "given", "cell", "verified"}
# These tables of the same file are for the tests that run the notebook.
_OTHER_TABLES = {"falsehoods", "exercise"}
_CELL_KEYS = {"use", "let", "given", "in", "equals", "skip", "from"}
_bindings = cache(Bindings)


def squeezed(latex):
    return "".join(latex.split())


class Annotations:
    def __init__(self, text=""):
        self.page = {k: v for k, v in tomllib.loads(text).items() if k not in _OTHER_TABLES}
        self.cells = self.page.get("cell", {})
        self.pins = self.page.get("verified", {})
        for table, keys in [
            (self.page, _PAGE_KEYS),
            *((cell, _CELL_KEYS) for cell in self.cells.values()),
        ]:
            if unknown := set(table) - keys:
                raise ValueError(f"unknown keys {sorted(unknown)}; known: {sorted(keys)}")
            for key, value in table.items():
                if not isinstance(
                    value, dict if key in ("cell", "verified", "in") else list
                ):
                    raise ValueError(f"{key} must be a list in [ ], got {value!r}")
        # A file that only excuses some arithmetic does not put the rest under test.
        self.complete = bool(set(self.page) - {"cell"}) or any(
            set(cell) - {"skip"} for cell in self.cells.values()
        )

    def of(self, cell, key):
        return self.cells.get(cell, {}).get(key, {} if key == "in" else [])

    def bindings(self, cell, latex):
        lines = _lines(self.page) + _lines(self.cells.get(cell, {}))
        for snippet, more in self.of(cell, "in").items():
            if squeezed(snippet) in squeezed(latex):
                lines += more
        return _bindings(tuple(lines))


def _lines(table):
    lines = []
    for name in table.get("use", []):
        if name not in PRESETS:
            raise ValueError(f"there is no preset '{name}'; there are {', '.join(PRESETS)}")
        lines += _lines(PRESETS[name])
    return lines + table.get("let", [])


def with_pins(text, pins):
    """The text of a page's file, with its table of pins written anew at the end."""
    rest = re.sub(r"(?ms)^\[verified\].*?(?=^\[|\Z)", "", text).rstrip()
    table = "".join(f"{cell} = {count}\n" for cell, count in pins.items() if count)
    return f"{rest}\n\n[verified]\n{table}".lstrip()
