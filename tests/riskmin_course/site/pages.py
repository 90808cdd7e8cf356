"""The pages of the site, by name and as HTML."""

import functools

import pytest
from bs4 import BeautifulSoup

from riskmin_course.source import BOOK, read_course

COURSE = read_course(BOOK)
SOURCES = [BOOK / page.path for page in COURSE.pages]
PAGES = [page.stem for page in COURSE.pages]
SECTIONS = [page.stem for page in COURSE.sections.values()]
MODEL = "11.03-l2-loss"

every_page = pytest.mark.parametrize("name", PAGES)


@functools.cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
