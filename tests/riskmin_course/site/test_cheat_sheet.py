"""Print the cheat sheet as a reader would. Its notebook checks the formulas."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import riskmin
from riskmin.notebook import style
from riskmin_course.printing.book import print_site
from riskmin_course.printing.browser import MATH_IS_READY

FAMILIES = (riskmin.Loss, riskmin.ResidualLoss, riskmin.MarginLoss)
FAMILIES += (riskmin.GeneralLoss, riskmin.ProbabilityLoss)
FURTHER = (riskmin.Expectile, riskmin.Poisson, riskmin.Gamma, riskmin.Tweedie)
LOSSES = [
    loss
    for loss in (getattr(riskmin, name) for name in riskmin.__all__)
    if isinstance(loss, type)
    and issubclass(loss, riskmin.Loss)
    and loss not in FAMILIES + FURTHER
]
REGRESSION = [loss for loss in LOSSES if issubclass(loss, riskmin.ResidualLoss)]
CLASSIFICATION = [loss for loss in LOSSES if loss not in REGRESSION]
A4 = pytest.approx((595, 842), abs=1.5)
PRINTED_WIDTH = round(186 / 25.4 * 96)  # A4 less the sheet's margins, in pixels.
PRINTED_HEIGHT_MM = 275

SPILLING = """cells => cells.filter(cell =>
    [...cell.querySelectorAll("span, code, a, mjx-math")].some(part =>
        part.getBoundingClientRect().right > cell.getBoundingClientRect().right + 1)
).map(cell => cell.textContent)"""
SMALLEST_TYPE = """parts => Math.min(
    ...parts.map(part => parseFloat(getComputedStyle(part).fontSize) * 72 / 96)
)"""


def read(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def letters(text):
    """Drop what depends on the fonts: spaces, case and the two epsilons."""
    return re.sub(r"[\sεϵ]", "", text).lower()


def holds_all(paper, losses):
    text = letters(paper.extract_text())
    names = (letters(style(loss.__name__)["label"]) for loss in losses)
    return all(f"{name}11." in text for name in names)  # The section's number follows.


@pytest.fixture(scope="module")
def sheet(browser, site):
    """The page, loaded once. It has several hundred formulas."""
    with browser.new_context(offline=True) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto((site / "chapters/cheat-sheet.html").as_uri())
        page.evaluate(MATH_IS_READY)
        yield page


@pytest.fixture
def page(sheet):
    sheet.emulate_media(media="null", color_scheme="light", reduced_motion="reduce")
    sheet.set_viewport_size({"width": 1280, "height": 800})
    sheet.get_by_role("radio", name="Filled").check()
    return sheet


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("variant", ["Filled", "Blank"])
def test_prints_alone_on_two_a4_pages(page, variant, scheme):
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.get_by_role("radio", name=variant).check()
    papers = read(page.pdf(prefer_css_page_size=True))
    assert [(p.mediabox.width, p.mediabox.height) for p in papers] == [A4, A4]
    assert holds_all(papers[0], REGRESSION) and holds_all(papers[1], CLASSIFICATION)
    for paper in papers:
        text = letters(paper.extract_text())
        for answer in ("mseloss", "strictlyconvex"):
            assert (answer in text) == (variant == "Filled")
        for stranger in ("showthecode", "howthesheetischecked", "printtwo"):
            assert stranger not in text


def test_blank_sheet_keeps_axes_and_hides_every_answer(page):
    answers = page.locator(".cheat-sheet :is(td > *, .sheet-curve):visible")
    expect(answers).to_have_count(10 * len(LOSSES))
    page.get_by_role("radio", name="Blank").check()
    expect(answers).to_have_count(0)
    expect(page.locator(".sheet-axes:visible")).to_have_count(len(LOSSES))


def test_button_prints(page):
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.get_by_role("button", name="Print two A4 pages").click()
    assert page.evaluate("window.printed")


def test_print_is_legible_stays_in_its_cells_and_leaves_room(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    parts = page.locator(".sheet-page :is(p, th, td, span, a, code, mjx-container)")
    assert parts.evaluate_all(SMALLEST_TYPE) >= 7
    for half in page.locator(".sheet-page").all():
        assert half.bounding_box()["height"] / 96 * 25.4 < PRINTED_HEIGHT_MM - 20
    assert page.locator(".cheat-sheet :is(th, td)").evaluate_all(SPILLING) == []


def test_each_loss_is_a_card_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 740})
    cards = page.locator(".cheat-sheet tbody").all()
    assert len(cards) == len(LOSSES)
    for card in cards:
        boxes = card.locator("td").evaluate_all(
            "c => c.map(e => e.getBoundingClientRect())"
        )
        assert len({box["top"] for box in boxes}) == len(boxes)
        assert max(box["right"] for box in boxes) <= 390


def test_table_needs_no_scrolling_on_a_laptop(page):
    for box in page.locator(".sheet-scroll").all():
        expect(box.locator("thead")).to_be_visible()
        assert box.evaluate("box => box.scrollWidth - box.clientWidth") <= 1
    assert page.locator(".cheat-sheet :is(th, td)").evaluate_all(SPILLING) == []


def test_other_pages_still_print_their_text(visit):
    papers = read(visit("notation").pdf())
    assert "thispageisforlookingthingsup" in letters(papers[0].extract_text())


def test_whole_book_gives_each_half_one_page(needs_chromium, site):
    # print_site starts its own Playwright, and a thread can hold only one.
    with ThreadPoolExecutor() as pool:
        papers = read(
            pool.submit(print_site, site.parents[1], site, ["cheat-sheet"]).result()
        )
    for losses, title in [(REGRESSION, "Regression"), (CLASSIFICATION, "Classification")]:
        (paper,) = (paper for paper in papers if holds_all(paper, losses))
        text = letters(paper.extract_text())
        assert letters(f"{title} losses") in text and "libraries:" in text
    assert any("howthesheetischecked" in letters(p.extract_text()) for p in papers)
