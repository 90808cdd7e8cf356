"""Lecture from the decks, opened from disk on a projector of 1280 by 720."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from riskmin_course.site.slides.deck import slides

from .pages import MODEL, SECTIONS, parse

FAULTS = Path(__file__).with_name("slide-faults.js").read_text(encoding="utf-8")
CURRENT = "section.present:not(.stack)"


@pytest.fixture
def lecture(visit, site):
    def lecture(name, slide=None):
        page = visit((site / "slides" / f"{name}.html").as_uri())
        page.set_viewport_size({"width": 1280, "height": 720})
        page.evaluate("riskminSlides.then(() => Reveal.layout())")
        if slide:
            page.locator(slide).first.evaluate(
                "s => Reveal.slide(Reveal.getIndices(s).h, 0)"
            )
        return page

    return lecture


def letters(tag):
    return re.sub(r"\W", "", tag.get_text()).removeprefix("Proof")


@pytest.mark.parametrize("name", SECTIONS)
def test_deck_shows_its_section_and_no_solution(site, name):
    path = site / "slides" / f"{name}.html"
    page, deck = parse(site / "chapters" / path.name), parse(path)
    assert page.select_one("a.btn-slides-button")["href"] == f"../slides/{path.name}"
    for link in deck.select("a[href]"):
        url = urlsplit(link["href"])
        assert url.scheme or (path.parent / unquote(url.path)).is_file(), url

    everything = letters(deck)
    solutions = [letters(p) for p in page.select(".solution p")]
    assert solutions and not [s for s in solutions if len(s) > 80 and s in everything]

    shown = "".join(letters(body) for body in deck.select(".body"))
    wanted = page.select("h1 + p, .proof > section > p, #proof > p, .riskmin-caption")
    wanted += page.select("#takeaways li, .quiz .sd-summary-text, .quiz .sd-card-text")
    aside = page.select(".solution p, .exercise p")
    for fold in page.select("details.sd-dropdown:not(.quiz *)"):
        aside += [] if fold.summary.text.strip().startswith("Proof") else fold.select("p")
    assert [p for p in wanted if p not in aside and letters(p) not in shown] == []
    assert len(deck.select(".body:has(img):has(.caption)")) == len(page.select(".cell img"))


@pytest.mark.parametrize("name", SECTIONS)
def test_every_slide_fits_the_screen(lecture, name):
    page = lecture(name)
    assert page.evaluate("Reveal.getTotalSlides()") > 15
    for probe in ("texErrors", "missingSymbols", "rawMarkup"):
        assert page.evaluate(f"probes.{probe}()") == []
    assert page.evaluate(FAULTS) == []


def test_overflow_is_noticed(lecture):
    page = lecture(MODEL)
    for selector, style in [
        (".definition .body", "font-size: 150px"),
        (".opening .body", "font-size: 19px"),
        (".figure img", "max-height: 200px"),
        (".code pre", "width: 100px"),
        (".theorem div.math mjx-math", "position: relative; left: 1200px"),
    ]:
        page.locator(selector).first.evaluate("(e, css) => e.style.cssText += css", style)
    faults = "\n".join(page.evaluate(FAULTS))
    for fault in (
        "leaves the screen",
        "at 19 px",
        "small figure",
        "code that",
        "is cut by",
    ):
        assert fault in faults


def test_clicker_reaches_every_slide_and_the_arrow_passes_proofs_by(lecture):
    page = lecture(MODEL)
    page.evaluate(
        """seen = new Set([Reveal.getCurrentSlide()]);
        Reveal.on("slidechanged", (event) => seen.add(event.currentSlide))"""
    )
    total, steps = (page.locator(css).count() for css in (".body", ".fragment"))
    for _ in range(total + steps):
        page.keyboard.press("PageDown")
    assert page.evaluate("seen.size") == total

    page.evaluate(
        "Reveal.slide(Reveal.getIndices(document.querySelector('.theorem')).h, 0)"
    )
    page.keyboard.press("ArrowRight")
    expect(page.locator(f"{CURRENT} h2")).to_contain_text("Corollary 1")
    page.keyboard.press("ArrowDown")
    expect(page.locator(f"{CURRENT} h2")).to_contain_text("Proof")


def test_explorer_answers_the_mouse_and_leaves_the_clicker_working(lecture):
    page = lecture(MODEL, ".explorer")
    image, slider = (page.locator(f"{CURRENT} {tag}").first for tag in ("img", "input"))
    caption, start = page.locator(".explorer .caption"), image.get_attribute("src")
    assert image.bounding_box()["width"] > 850
    slider.click(position={"x": 5, "y": 10})
    moved = image.get_attribute("src")
    assert moved != start
    expect(caption).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(caption).to_be_visible()

    slider.focus()
    page.keyboard.press("PageDown")
    expect(page.locator(".explorer.present")).to_have_count(0)
    assert page.locator(".explorer img").get_attribute("src") == moved


def test_vote_gives_nothing_away_before_the_click(lecture):
    page = lecture(MODEL, ".question")
    options = page.locator(f"{CURRENT} .option")
    colors = "all => all.map(option => getComputedStyle(option).backgroundColor)"
    expect(options).to_have_text(["A. 3", "B. 9", "C. 18"], use_inner_text=True)
    assert len(set(options.evaluate_all(colors))) == 1
    page.keyboard.press("PageDown")
    expect(options).to_contain_text(["No.", "Correct.", "No."], use_inner_text=True)
    a, b, c = options.evaluate_all(colors)
    assert a == c != b


def test_notes_hold_the_prose_between_the_slides(lecture):
    page = lecture(MODEL, ".explorer")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text("never stops")


def test_lecturers_own_page_is_cut_by_the_same_rules():
    body = """<section><h1>Mine</h1><section><h2>Part</h2>
        <p class="riskmin-caption">Figure 1. Without a figure.</p>
        <div class="proof admonition" id="proof"><p>Proof. Of nothing.</p></div>
        <p>Spoken.</p><p>Then</p><div class="math">x</div><p>for all x.</p><p>Said too.</p>
        <figure><img src="mine.png"><figcaption><p>My photo</p></figcaption></figure>
        <details class="sd-dropdown"><summary>Aside</summary><p>Folded.</p></details>
        <div class="proof example admonition"><p>Is <em>A. B</em> &lt;b&gt;? Take
        <span class="bound">x.</span> Done.</p></div></section></section>"""
    deck = slides(BeautifulSoup(body, "html.parser"), "Book")

    def words(parts):
        return [" ".join(BeautifulSoup(p, "html.parser").stripped_strings) for p in parts]

    assert [(words(slide.blocks), words(slide.notes)) for slide in deck] == [
        ([], []),
        (["Proof. Of nothing."], ["Figure 1. Without a figure."]),
        (["Then x for all x."], ["Spoken."]),
        (["", "My photo"], ["Said too."]),
        (["Is A. B <b>?", "Take x.", "Done."], []),
    ]
