"""Print pages from the browser, as a reader would."""

import io
import re
import unicodedata

from pypdf import PdfReader

from riskmin_course.printing.browser import MATH_IS_READY

from .pages import MODEL

# The longest run of words without a formula in each element.
PHRASES = """elements => elements.map(element =>
    [...element.querySelectorAll("p")]
        .flatMap(p => [...p.childNodes].filter(node => node.nodeType === Node.TEXT_NODE))
        .map(node => node.data)
        .sort((a, b) => b.length - a.length)[0] ?? ""
).filter(phrase => phrase.length > 30)"""
PROOFS = ".proof-text"
ANSWERS = [".solution > section", ".exercise details", ".quiz details"]


def letters(text):
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKC", text))  # Undoes ligatures.


def printed(page):
    papers = PdfReader(io.BytesIO(page.pdf())).pages
    return letters("".join(paper.extract_text() for paper in papers))


def on_paper(page, selector, paper):
    """Tell of each element whether it was printed."""
    phrases = page.locator(selector).evaluate_all(PHRASES)
    assert phrases, selector
    return [letters(phrase) in paper for phrase in phrases]


def test_section_prints_its_proofs_and_only_the_opened_answers(visit):
    page = visit("11.01-risk-minimizers")
    folded = page.locator(f"details:not([open]) {PROOFS}")
    count = folded.count()
    assert count > 0
    paper = printed(page)
    assert all(on_paper(page, PROOFS, paper))
    assert not any(on_paper(page, ", ".join(ANSWERS), paper))
    assert folded.count() == count

    page.evaluate("probes.unfold()")
    assert all(on_paper(page, ", ".join(ANSWERS), printed(page)))


def test_exam_prints_as_a_question_paper(visit):
    page = visit("practice-exam")
    paper = printed(page)
    assert all(on_paper(page, ".exercise > section", paper))
    assert not any(on_paper(page, ANSWERS[0], paper))
    assert paper.startswith(letters("Practice exam 90 minutes"))
    assert not any(on_paper(page, "section.screen-only", paper))
    for stranger in ("you mark the paper", "to practice next"):
        assert stranger in page.locator("article").inner_text()
        assert letters(stranger) not in paper

    page.locator(".solution > summary").first.click()
    first, *others = on_paper(page, ANSWERS[0], printed(page))
    assert first and not any(others)


def test_a_phone_in_the_dark_prints_what_a_laptop_prints(visit):
    laptop = visit(MODEL)
    phone = visit(MODEL, phone=True, color_scheme="dark", device_scale_factor=2)
    broken = phone.locator(".math-rows").count()
    expected, papers = (PdfReader(io.BytesIO(p.pdf())).pages for p in (laptop, phone))
    assert [p.get_contents().get_data() for p in papers] == [
        p.get_contents().get_data() for p in expected
    ]
    figures = phone.locator("img.riskmin-figure").count()
    assert sum(len(paper.images) for paper in papers) >= figures > 0

    phone.evaluate(MATH_IS_READY)
    assert phone.locator("html").get_attribute("data-theme") == "dark"
    assert (
        phone.locator(".math-rows").count() == broken > laptop.locator(".math-rows").count()
    )
