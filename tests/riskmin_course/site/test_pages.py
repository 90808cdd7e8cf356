"""Read every built page in Chromium, with no network. Each is loaded only once."""

import functools
import gzip
import math
import re
from urllib.parse import unquote, urlsplit

from playwright.sync_api import expect

from riskmin_course.printing.browser import MATH_IS_READY

from .pages import MODEL, SECTIONS, every_page

FETCHED = "performance.getEntriesByType('resource').map(entry => entry.name)"


@every_page
def test_page(visit, site, name):
    # With motion, each click would wait for a scroll.
    page = visit(name, phone=True, color_scheme="dark", reduced_motion="reduce")
    if name in SECTIONS:
        assert bytes_of_first_visit(page, site) < 800_000
    assert_no_faults(page, "alteredFormulas", "rawMarkup", "unlabeled")
    check_sliders(page, expected=name in SECTIONS)
    check_folds(page, expected=name in SECTIONS)
    page.evaluate("probes.unfold()")
    check_on_a_phone_in_the_dark(page)

    page.set_viewport_size({"width": 1300, "height": 800})
    page.evaluate(MATH_IS_READY)
    assert_no_faults(page, "texErrors", "missingSymbols", "unlabeled", "cutFormulas")


def assert_no_faults(page, *probes):
    faults = {probe: page.evaluate(f"probes.{probe}()") for probe in probes}
    assert faults == {probe: [] for probe in probes}


@functools.cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes(), compresslevel=6))


def bytes_of_first_visit(page, site):
    paths = {urlsplit(address).path for address in [page.url, *page.evaluate(FETCHED)]}
    files = [site / unquote(path[1:]) for path in paths - {"/favicon.ico"}]
    return sum(map(compressed_size, files))


def shown_frame(explorer):
    """Wait for the frame that the sliders ask for, and return its address."""
    image = explorer.locator("img")
    expect(image).not_to_have_attribute("style", re.compile("opacity"))
    return image.evaluate("i => i.decode().then(() => i.src)")


def check_sliders(page, *, expected):
    sliders = page.locator(".riskmin-explorer input").all()
    assert sliders or not expected
    for slider in sliders:
        start, frames = slider.input_value(), set()
        for key in ("Home", "End"):
            slider.press(key)
            frames.add(page.request.get(shown_frame(slider.locator("xpath=../.."))).body())
        assert len(frames) == 2, slider.get_attribute("aria-label")
        slider.fill(start)


def check_folds(page, *, expected):
    for fold, body in [(".quiz details", ".sd-summary-content"), (".solution", "section")]:
        handles = page.locator(f"{fold} > summary")
        opened = page.locator(f"{fold} > {body}:visible")
        count = page.locator(fold).count()
        assert count or not expected
        expect(opened).to_have_count(0)
        if count:  # The mouse takes a third of a second for each, so it opens the first.
            handles.first.click()
            expect(opened).to_have_count(1)
            handles.evaluate_all("all => all.slice(1).forEach(handle => handle.click())")
            expect(opened).to_have_count(count)


def check_on_a_phone_in_the_dark(page):
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_no_faults(page, "texErrors", "missingSymbols", "cutFormulas", "strayPunctuation")
    assert_no_faults(page, "cutOff", "longCode", "faintText")
    page.locator("button.primary-toggle:visible").tap()
    expect(page.get_by_role("link", name="Notation").first).to_be_in_viewport()
    page.keyboard.press("Escape")


def test_probes_notice_faults(visit):
    faults = """
        <p>Costs $x$ dollars</p><p style="color: #fafafa">Faint</p>
        <pre style="white-space: pre; width: 9em">a line of code that does not wrap</pre>
        <img src="data:," alt="figure"><input type="range">
        <div style="overflow: hidden"><table style="min-width: 3000px"></table></div>
        <span class="math">\\(\\nosuchmacro\\)</span><span class="math">\\(x^\\)</span>
        <p style="font-size: 9px"><span class="math">\\(x\\)</span></p>
        <div class="math">\\[\\rule{99em}{1em}\\]</div><mjx-c class="unknown"></mjx-c>
        <p><span class="math">\\(\\rule{99em}{1em}\\)</span>, and so on</p>
        <p style="width: 9em">So (<span class="math">\\(\\rule{7.5em}{1em}\\)</span></p>
    """
    page = visit("notation")
    page.locator("article").evaluate("(e, html) => { e.innerHTML = html }", faults)
    page.evaluate("riskminMath.typeset(document.body)")
    counts = {
        "texErrors": 2,
        "rawMarkup": 1,
        "unlabeled": 2,
        "missingSymbols": 1,
        "cutFormulas": 3,
        "strayPunctuation": 2,
        "cutOff": 1,
        "longCode": 1,
        "faintText": 1,
    }
    assert {name: page.evaluate(f"probes.{name}().length") for name in counts} == counts


def test_check_is_one_line_that_opens_to_code_and_output(visit):
    page = visit(MODEL, phone=True)
    result = page.locator("#l2-mean .caption-number").inner_text().strip()
    check = page.locator("[class*='tag_checks:l2-mean ']").first
    expect(check).to_have_text(f"{result} is checked in code", use_inner_text=True)
    assert check.bounding_box()["height"] < 30
    check.locator("summary").tap()
    expect(check.locator(".cell_input")).to_be_visible()
    expect(check.locator(".cell_output")).to_contain_text("✓", use_inner_text=True)


def test_slider_follows_a_finger_on_a_page_opened_from_disk(visit, site):
    page = visit((site / "chapters" / f"{MODEL}.html").as_uri(), phone=True)
    explorer = page.locator(".riskmin-explorer").first
    slider, frames = explorer.locator("input").first, set()
    assert slider.bounding_box()["width"] > 340
    for x in (5, slider.bounding_box()["width"] - 5):
        slider.tap(position={"x": x, "y": 20})
        frames.add(shown_frame(explorer))
    assert len(frames) == 2


def test_figures_and_folds_work_without_javascript(visit):
    page = visit(MODEL, java_script_enabled=False)
    explorer = page.locator(".riskmin-explorer").first
    assert explorer.locator("img").bounding_box()["height"] > 100
    expect(explorer.locator("input").first).to_be_disabled()
    expect(page.locator(".solution > section:visible")).to_have_count(0)
    page.locator(".solution > summary").first.click()
    expect(page.locator(".solution > section:visible")).to_have_count(1)


def test_frames_are_fetched_when_she_nears_them_and_a_move_is_told(visit):
    page = visit(MODEL, phone=True)
    explorer = page.locator(".riskmin-explorer").first
    folder = explorer.get_attribute("data-frames").removeprefix("..").removesuffix("0.webp")
    assert not any(folder in address for address in page.evaluate(FETCHED))

    sliders = explorer.locator("input")
    count = math.prod(int(slider.get_attribute("max")) + 1 for slider in sliders.all())
    explorer.scroll_into_view_if_needed()
    page.wait_for_function(
        f"folder => {FETCHED}.filter(name => name.includes(folder)).length >= {count}",
        arg=folder,
    )
    page.context.set_offline(True)
    for key in ("Home", "End"):
        sliders.first.press(key)
    assert shown_frame(explorer)
    value = explorer.locator("output").first.inner_text()
    told = f"{sliders.first.get_attribute('aria-label')}: {value}"
    expect(explorer.locator("[role=status]")).to_contain_text(told)
    assert told in explorer.locator("img").get_attribute("alt")


def test_frame_that_does_not_arrive_is_reported_and_asked_for_again(visit):
    page = visit(MODEL)
    explorer = page.locator(".riskmin-explorer").first
    page.route("**/_figures/*/*/*", lambda route: route.abort())
    for key in ("Home", "End"):
        explorer.locator("input").first.press(key)
    expect(explorer.locator("[role=status]")).to_contain_text("did not load")
    page.unroute_all()
    explorer.locator("input").first.press("ArrowLeft")
    expect(explorer.locator("[role=status]")).to_contain_text("redrawn")


def test_headings_shrink_by_rank_on_a_phone(visit):
    page = visit("notation", phone=True)
    page.locator("article").evaluate("e => { e.innerHTML = '<h1></h1><h2></h2><h3></h3>' }")
    size = "e => parseFloat(getComputedStyle(e).fontSize)"
    h1, h2, h3 = (page.locator(f"article h{n}").evaluate(size) for n in (1, 2, 3))
    assert h1 > h2 > h3 > 16
