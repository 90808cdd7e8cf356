"""The book's own site offers all that the book has."""

import html
import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from riskmin_course.printing import book as pdf
from riskmin_course.source import BOOK, read_course

from .student import PHONE, phone, shown


@pytest.fixture(scope="module")
def book():
    return read_course(BOOK)


def test_every_family_answer_and_question_is_offered_and_linked(book, site):
    page = (site / "chapters/practice.html").read_text(encoding="utf-8")
    catalog = json.loads(BeautifulSoup(page, "html.parser").find(id="catalog").string)
    families = {}
    for section in catalog:
        source = book.sections[section["key"]]
        built = (site / f"{source.docname}.html").read_text(encoding="utf-8")
        assert f'href="practice.html?section={section["key"]}"' in built
        marked = [html.unescape(name) for name in re.findall('data-item="(.*?)"', built)]
        assert len(marked) == len(source.questions) + sum(
            len(exercise.answers) for exercise in source.exercises
        )
        items = section["items"]
        assert set(marked) == {i["id"] for i in items if i["kind"] in ("quiz", "exercise")}
        coded = {
            f"code/{exercise.label}" for exercise in source.exercises if exercise.coding
        }
        assert coded == {item["id"] for item in items if item["kind"] == "code"}
        assert all(f'id="{i["anchor"]}"' in built for i in items if "anchor" in i)
        families |= {item["id"]: item for item in items if "count" in item}
    assert set(families) == {f"problem/{name}" for name in book.families}
    assert all("anchor" in item for item in families.values())
    assert sum(item["count"] >= 30 for item in families.values()) >= 32


def test_all_math_is_valid_and_each_familys_longest_variant_fits_a_phone(browser, site):
    probe = Path(__file__).with_name("every-problem.js").read_text(encoding="utf-8")
    with phone(browser, site, color_scheme="dark") as tab:
        page = tab("chapters/practice.html", probe)
        page.set_viewport_size(PHONE["viewport"] | {"width": 390})
        shown(page)
        assert page.evaluate("faultsOfEveryProblem()") == []
        page.evaluate("probes.unfold()")
        assert page.evaluate("probes.faintText()") == []


def test_pdf_leaves_out_the_practice_page(site, monkeypatch):
    pages = pdf.pages_in_order(site, "chapters/index.ipynb")
    two = {path: "" for path in pages if path.stem in ("practice", "11.03-l2-loss")}
    monkeypatch.setattr(pdf, "pages_in_order", lambda *_: two)
    printed = BeautifulSoup(pdf.one_document(BOOK, site, ()), "html.parser")
    assert len(two) == 2
    assert [article["id"] for article in printed.select("article")] == ["11.03-l2-loss"]
