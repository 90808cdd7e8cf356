"""Which exercises get an editor."""

import zipfile
from pathlib import Path

import pytest

from riskmin_course.site.code import task_of
from riskmin_course.site.code.needs import imports_of, missing_in_browser
from riskmin_course.site.code.runner import run
from riskmin_course.source import read_course

from ...courses import SECOND_COURSE, code, page_of
from .exercises import BOOK_EXERCISES, CHECK, IMPORTS, RIGHT, exercise, job

STORED_COPY = Path(__file__).parents[2] / "editions/second-edition-copy.zip"


def page_with(first=IMPORTS, check=CHECK, solution=RIGHT):
    box = f":::{{solution}} mean\n```python\n{solution}\n```\n:::"
    return page_of(code(first), *exercise(check=check), box)


@pytest.mark.parametrize(
    "cells",
    [
        {},
        {"first": f"%matplotlib inline\nimport numpy, scipy\n{IMPORTS}\nx = scipy.pi"},
        {"first": "from riskmin.notebook import *"},
        {"first": "", "check": f"from riskmin.notebook import *\n{CHECK}"},
        {"first": "", "check": f"{IMPORTS}\n{CHECK}"},
        {
            "first": "import riskmin.notebook as nb",
            "check": "nb.check_exercise(middle, [nb.Case(([1, 3],), 2)])",
        },
        {
            "first": f"{IMPORTS}\nfrom statistics import fmean as mean",
            "solution": "def middle(y):\n    return mean(y)",
        },
    ],
    ids=str,
)
def test_exercise_on_imports_alone_runs(cells):
    page = page_with(**cells)
    (found,) = page.exercises
    assert missing_in_browser(found.coding, page) == []
    assert "scipy" not in imports_of(found.coding, page)
    assert run(**job(found, page, found.coding.solution))["result"] == "right"


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        ({"first": f"{IMPORTS}\ncases = []", "check": CHECK.splitlines()[1]}, "cases"),
        ({"first": f"{IMPORTS}\ndef Case(*given): ..."}, "Case"),
        ({"check": f"import scipy.stats\n{CHECK}"}, "scipy.stats"),
        ({"check": f"from riskmin import L2\n{CHECK}"}, "riskmin.L2"),
        ({"check": f"%time 1\n{CHECK}"}, "IPython"),
        ({"solution": "def middle(y):\n    return stats.tmean(y)"}, "stats"),
        ({"check": f"{CHECK}\nhelper()", "solution": f"helper = 1\n{RIGHT}"}, "helper"),
    ],
    ids=str,
)
def test_exercise_that_needs_more_is_left_to_the_notebook(cells, missing):
    page = page_with(**cells)
    assert missing_in_browser(page.exercises[0].coding, page) == [missing]


def test_every_exercise_of_the_book_gets_an_editor_and_not_its_solution():
    for found, page in BOOK_EXERCISES:
        assert missing_in_browser(found.coding, page) == [], found.label
        assert found.coding.solution.strip() not in "".join(
            map(str, task_of(found, page).values())
        )


def test_exercises_of_a_stored_copy_and_of_a_second_course_run(tmp_path):
    with zipfile.ZipFile(STORED_COPY) as archive:
        archive.extractall(tmp_path)
    pages = [*read_course(tmp_path).pages, *read_course(SECOND_COURSE).pages]
    codings = [(e, page) for page in pages for e in page.exercises if e.coding]
    assert len(codings) >= 3
    for found, page in codings:
        assert missing_in_browser(found.coding, page) == []
        assert run(**job(found, page, found.coding.solution))["result"] == "right"
