"""The book's notebooks, as the tests of this folder read them."""

import functools
import tomllib
from pathlib import Path

import nbformat
import pytest

from riskmin_course.source import BOOK, read_course

ROOT = BOOK
COURSE = read_course(ROOT)
NOTEBOOKS = sorted((ROOT / "chapters").glob("*.ipynb"))
SECTIONS = [ROOT / page.path for page in COURSE.sections.values()]

every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
every_section = pytest.mark.parametrize("path", SECTIONS, ids=lambda path: path.stem)


@functools.cache
def cells(path, kind=None, tag=None):
    return [
        cell
        for cell in nbformat.read(path, as_version=4).cells
        if kind in (None, cell.cell_type) and (tag is None or tag in tags(cell))
    ]


def checks_file(path):
    file = Path(__file__).with_name("checks") / f"{path.stem}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def tags(cell):
    return cell.metadata.get("tags", [])


def checked_labels(cell):
    return [tag.removeprefix("checks:") for tag in tags(cell) if tag.startswith("checks:")]


def text(path, kind="markdown"):
    return "\n".join(cell.source for cell in cells(path, kind))


def cell_after(path, cell):
    return cells(path)[cells(path).index(cell) + 1]
