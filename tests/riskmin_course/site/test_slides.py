"""Lecture from decks, opened from disk on a projector of 1280 by 720, and print them.

The book's decks must be whole and must fit. All else is tried on a small course.
"""

import io
import re
from contextlib import nullcontext
from copy import copy
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from riskmin_course.printing import decks
from riskmin_course.site.slides import marks

from .lecture import write_course
from .pages import SECTIONS, parse

FAULTS = Path(__file__).with_name("slide-faults.js").read_text(encoding="utf-8")
CURRENT = "section.present:not(.stack)"
HIDDEN = f"[data-slide={marks.HIDDEN}]"
BOXES = """() => [...document.querySelectorAll(".body :is(p, pre, img)")].map((part) => {
    const slide = part.closest("section");
    const { h, v } = Reveal.getIndices(slide);
    if (!matchMedia("print").matches) Reveal.slide(h, v ?? 0);
    const [box, frame] = [part, slide].map((element) => element.getBoundingClientRect());
    return [box.x - frame.x, box.y - frame.y, box.width, box.height].map(Math.round);
})"""


@pytest.fixture(scope="module")
def course(build, tmp_path_factory):
    """The folder of the small course's built pages."""
    folder = tmp_path_factory.mktemp("lecture")
    write_course(folder)
    done = build(folder, "--keep-going")
    assert done.returncode == 0, done.stdout
    # Sphinx misses the odd page's title, and nothing else.
    assert not re.findall(r"(?m)^.*WARNING(?!.*title).*", done.stdout)
    return folder / "_build" / "html" / "week"


@pytest.fixture
def project(visit):
    def project(deck, query=""):
        page = visit(deck.as_uri() + query)
        page.set_viewport_size({"width": 1280, "height": 720})
        page.evaluate("riskminSlides.then(() => Reveal.layout())")
        return page

    return project


@pytest.fixture
def lecture(project, course):
    def lecture(slide=".opening", query=""):
        page = project(course / "weighing.slides.html", query)
        page.locator(slide).first.evaluate("s => Reveal.slide(Reveal.getIndices(s).h, 0)")
        return page

    return lecture


def letters(tag):
    return re.sub(r"\W", "", tag.get_text()).removeprefix("Proof")


def is_left_out(tag):
    """Tell whether the author or a rule keeps a part of a page off the slides."""
    fold = tag.css.closest("details.sd-dropdown:not(.quiz *)")
    if fold and not fold.summary.text.strip().startswith("Proof"):
        return True
    owner = tag
    if tag.css.match(".riskmin-caption"):
        owner = tag.find_previous_sibling(class_="cell")
    elif proof := tag.css.closest("[id^=proof].admonition"):
        owner = proof.find_previous(lambda box: box.css.match(".proof:not([id^=proof])"))
    return any(part.css.closest(f"{HIDDEN}, .solution, .exercise") for part in (tag, owner))


@pytest.mark.parametrize("name", SECTIONS)
def test_deck_shows_its_section_and_no_solution(site, name):
    path = site / "slides" / f"{name}.html"
    page, deck = copy(parse(site / "chapters" / path.name)), parse(path)
    assert page.select_one("a.btn-slides-button")["href"] == f"../slides/{path.name}"
    for link in deck.select("a[href]"):
        url = urlsplit(link["href"])
        assert url.scheme or (path.parent / unquote(url.path)).is_file(), url

    everything = letters(deck)
    solutions = [letters(p) for p in page.select(".solution p")]
    assert solutions and not [s for s in solutions if len(s) > 80 and s in everything]

    marks.apply_marks(page)
    shown = "".join(letters(body) for body in deck.select(".body"))
    wanted = page.select(
        "h1 + p, .proof > section > p, [id^=proof].admonition > p, .riskmin-caption, "
        "#takeaways li, .quiz .sd-summary-text, .quiz .sd-card-text, "
        f"p[data-slide={marks.SHOWN}], [data-slide={marks.OWN}] p"
    )
    assert [p for p in wanted if letters(p) not in shown and not is_left_out(p)] == []
    figures = [image for image in page.select(".cell img") if not is_left_out(image)]
    assert len(deck.select(".body:has(> .words) > .picture img")) == len(figures)


@pytest.mark.parametrize("name", SECTIONS)
def test_every_slide_fits_the_screen(project, site, name):
    path = site / "slides" / f"{name}.html"
    page = project(path, "?solutions")
    assert page.evaluate("Reveal.getTotalSlides()") >= len(parse(path).select(".body")) > 1
    # Paper has the screen's layout, as a test below shows, and all slides at once.
    page.emulate_media(media="print")
    for probe in ("texErrors", "missingSymbols", "rawMarkup"):
        assert page.evaluate(f"probes.{probe}()") == []
    assert page.evaluate(FAULTS) == []


def test_overflow_is_noticed(lecture):
    page = lecture(query="?solutions")
    assert page.evaluate(FAULTS) == []
    for selector, style in [
        (".definition .body", "font-size: 150px"),
        (".opening .body", "font-size: 19px"),
        (".figure img", "max-height: 200px"),
        (".code pre", "width: 100px; white-space: pre"),
        (".theorem div.math mjx-math", "position: relative; left: 1200px"),
        (".options", "display: block"),
    ]:
        page.locator(selector).first.evaluate("(e, css) => e.style.cssText += css", style)
    page.emulate_media(media="print")
    faults = "\n".join(page.evaluate(FAULTS))
    for fault in (
        *("leaves the screen", "at 19 px", "small figure"),
        *("code that", "is cut by", "different heights"),
    ):
        assert fault in faults


def test_marks_change_the_deck_and_not_the_page(course):
    page, deck = parse(course / "weighing.html"), parse(course / "weighing.slides.html")
    lead = deck.select_one(".definition .lead")
    assert lead.text.strip() == r"A zebra’s weight is \(z < w\), in one line."
    assert lead.strong.text == "one"
    conclusion = deck.select_one(".corollary .conclusion")
    assert conclusion.text.strip() == "It follows from (1) and Definition 1."
    recalled = deck.select_one(".corollary .recalls").text
    assert "n = g - t" in recalled and "empty box" in recalled
    assert "Take the box away" in deck.select_one(".argument").text
    assert deck.select_one(".code .conclusion").text == "That is the answer."
    for words in ("pedant", "ounce", "scratch work"):
        assert words in page.text and words not in deck.text
    assert "total" not in deck.text and "hidden_cases" not in deck.text
    assert "zebra" not in page.text
    index = (course.parent / "searchindex.js").read_text(encoding="utf-8")
    assert "pedant" in index and "zebra" not in index


def test_odd_page_in_another_folder_has_a_deck_that_fits(project, course):
    button = parse(course / "more" / "2-odd.html").select_one("a.btn-slides-button")
    page = project((course / "more" / button["href"]).resolve())
    assert page.evaluate(FAULTS) == []
    code = page.locator(".code .body").all_text_contents()
    assert len(code) > 1 and "".join(code).count("def step_") == 14
    expect(page.locator(".text .body").last).to_contain_text("Many words")


def test_clicker_reaches_every_slide_and_the_arrow_passes_proofs_by(lecture):
    page = lecture()
    page.evaluate(
        """seen = new Set([Reveal.getCurrentSlide()]);
        Reveal.on("slidechanged", (event) => seen.add(event.currentSlide))"""
    )
    total, steps = (page.locator(css).count() for css in (".body", ".fragment"))
    for _ in range(total + steps):
        page.keyboard.press("PageDown")
    assert page.evaluate("seen.size") == total

    page.locator("section.theorem").evaluate("s => Reveal.slide(Reveal.getIndices(s).h, 0)")
    page.keyboard.press("ArrowRight")
    expect(page.locator(f"{CURRENT} h2")).to_contain_text("Corollary 1")
    page.locator("section.theorem").evaluate("s => Reveal.slide(Reveal.getIndices(s).h, 0)")
    page.keyboard.press("ArrowDown")
    expect(page.locator(f"{CURRENT} h2")).to_contain_text("Proof")


def test_explorer_answers_the_mouse_and_leaves_the_clicker_working(lecture):
    page = lecture(".explorer")
    image, slider = (page.locator(f".explorer {tag}") for tag in ("img", "input"))
    caption, start = page.locator(".explorer .caption"), image.evaluate("e => e.src")
    assert image.bounding_box()["width"] > 850
    slider.click(position={"x": 5, "y": 10})
    expect(image).not_to_have_js_property("src", start)
    moved = image.get_attribute("src")
    expect(caption).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(caption).to_be_visible()

    slider.focus()
    page.keyboard.press("PageDown")
    expect(page.locator(".explorer .conclusion")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator(".explorer.present")).to_have_count(0)
    assert image.get_attribute("src") == moved


def test_vote_gives_nothing_away_before_the_click(lecture):
    page = lecture(".question")
    options, hint, recalled = (
        page.locator(f"{CURRENT} {css}") for css in (".option", ".clue", ".recall")
    )
    looks = "all => all.map(e => getComputedStyle(e).backgroundColor + e.offsetHeight)"
    expect(hint).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(hint).to_be_visible()
    expect(recalled).to_be_hidden()
    expect(options).to_have_text(["A. 3", "B. 9", "C. 18"], use_inner_text=True)
    assert len(set(options.evaluate_all(looks))) == 1
    page.keyboard.press("PageDown")
    expect(options).to_contain_text(["No.", "Yes.", "No."], use_inner_text=True)
    expect(recalled).to_be_visible()
    a, b, c = options.evaluate_all(looks)
    assert a == c != b


def test_notes_hold_the_prose_between_the_slides(lecture):
    page = lecture(".explorer")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text("never stops")


def test_paper_has_the_layout_of_the_screen(lecture):
    page = lecture(query="?solutions")
    on_screen = page.evaluate(BOXES)
    page.emulate_media(media="print")
    assert page.evaluate(BOXES) == on_screen


def pages_of(pdf):
    return [sheet.extract_text() for sheet in PdfReader(io.BytesIO(pdf)).pages]


def test_printing_gives_a_page_a_slide_and_answers_only_if_asked(
    lecture, course, browser, monkeypatch
):
    # Playwright runs once in a thread, so the printer gets the tests' browser.
    monkeypatch.setattr(decks, "chromium", lambda: nullcontext(browser))
    deck = course / "weighing.slides.html"
    [plain], [solved] = (decks.print_decks([deck], solutions=s) for s in (False, True))
    assert b"file:" not in plain
    plain, solved = pages_of(plain), pages_of(solved)
    for words in ("The line rises", "Take the box away", "B. 9"):
        assert words in "".join(plain)
    for words in ("Heavy", "Subtract"):
        assert words in "".join(solved) and words not in "".join(plain)

    # Ctrl+P after the vote, and also from the overview and from reveal.js's own address.
    page = lecture(".question", "?print-pdf")
    assert len(plain) == len(solved) == page.evaluate("Reveal.getTotalSlides()")
    for keys in (["PageDown", "PageDown"], ["Escape"]):
        for key in keys:
            page.keyboard.press(key)
        assert pages_of(page.pdf(prefer_css_page_size=True)) == plain
