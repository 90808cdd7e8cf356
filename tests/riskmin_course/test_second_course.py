"""A lecturer's own course on the site and on paper. The work she sets: `assessment/`."""

import shutil

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from riskmin_course.cli import main

from .courses import PRIVATE, SECOND_COURSE, all_files, secrets_in


@pytest.fixture(scope="module")
def hers(tmp_path_factory, build):
    course = shutil.copytree(SECOND_COURSE, tmp_path_factory.mktemp("built") / "hers")
    done = build(course)
    assert done.returncode == 0, done.stdout
    return course


def html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(pdf):
    return " ".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_her_sections_get_all_that_the_books_get_and_her_drafts_nothing(hers):
    site = hers / "_build/html"
    assert secrets_in(site) == set(range(18)) - PRIVATE
    files = all_files(site)
    zipped = "advanced-risk-minimization.zip/advanced-risk-minimization/chapters"
    for name in (
        *("slides/12.01-shrinking.html", "slides/week-two.html"),
        "plain/chapters/12.01-shrinking.ipynb",
        *(f"{zipped}/week-two.ipynb", f"{zipped}/data/sales.csv"),
    ):
        assert name in files
    section = html(site / "chapters/12.01-shrinking.html")
    assert [fold.summary.text.strip()[:2] for fold in section.select(".quiz-right")] == [
        "B."
    ]
    assert len(section.select(".quiz-option")) == 3


def test_her_text_stays_text(hers):
    pages = [
        *hers.glob("_build/html/chapters/*.html"),
        *hers.glob("_build/html/slides/*.html"),
    ]
    assert len(pages) == 6
    for page in map(html, pages):
        assert [tag for tag in page.find_all("b") if tag.attrs] == [], page.title
    assert "when a<b" in html(hers / "_build/html/chapters/welcome.html").title.text
    assert "a<b and c>d" in html(hers / "_build/html/chapters/week-two.html").h1.text


def test_handout_and_its_site_hold_no_answer(hers, needs_chromium):
    assert main(["pdf", str(hers)]) == 0
    assert secrets_in(hers / "_build/handout") == set()
    handout = words(hers / "_build/baking-losses-when-a-b.pdf")
    assert "answers by Friday" in handout and "Neither of them" in handout
    assert "SECRET" not in handout and "Correct" not in handout
    assert main(["pdf", str(hers), "--slides"]) == 0
    slides = words(hers / "_build/slides/12.01-shrinking.pdf")
    assert "Neither of them" in slides and "SECRET" not in slides


def test_solutions_are_printed_on_request_under_another_name(hers, needs_chromium):
    assert main(["pdf", str(hers), "--solutions"]) == 0
    printed = words(hers / "_build/baking-losses-when-a-b-with-solutions.pdf")
    assert "SECRET10" in printed and "SECRET17" in printed


def test_what_she_withdraws_leaves_the_built_site(hers, build, tmp_path):
    course = shutil.copytree(
        hers, tmp_path / "later", ignore=shutil.ignore_patterns("handout")
    )
    toc = course / "_toc.yml"
    toc.write_text(toc.read_text().replace("- file: chapters/12.01-shrinking.ipynb", ""))
    done = build(course, "--keep-going")
    assert done.returncode == 0, done.stdout
    assert secrets_in(course / "_build/html") == {2, 3, 4}
