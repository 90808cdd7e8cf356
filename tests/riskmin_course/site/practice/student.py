"""A student at a small phone, with the site on disk and no network."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path

from riskmin_course.problems import Choice, Proof
from riskmin_course.source import read_course

from ..test_access import AXE, FINDINGS

COURSE = Path(__file__).with_name("course")
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


@contextmanager
def phone(browser, site, **options):
    """Yield a function that opens a page in a new tab. Fail if a script throws."""
    errors = []

    def tab(address="drill.html", script=""):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.add_init_script(script)
        page.goto(f"{site.as_uri()}/{address}")
        return page

    with browser.new_context(offline=True, **PHONE, **options) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(path=Path(__file__).parents[1] / "probes.js")
        yield tab
    # Where storage is off, the scripts of Sphinx and its theme throw. Ours must not.
    ours = [e.stack for e in errors if e.message != "off" or "riskmin" in e.stack]
    assert not ours, ours


def barriers(page):
    """Return the serious findings of axe-core, and whether the page is too wide."""
    page.evaluate("riskminMath.ready()")
    page.add_script_tag(path=AXE)
    is_wide = page.evaluate("document.documentElement.scrollWidth") > 320
    return page.evaluate(FINDINGS) + ["wider than the phone"] * is_wide


def results(page):
    return [(a["item"], a["result"]) for a in page.evaluate("riskminProgress.all()")]


def said(page):
    """Return what a screen reader was last told."""
    return page.locator("#speaker").text_content()


def enter(page, text):
    """Type into whatever has the focus."""
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(str(text))
    page.keyboard.press("Enter")
    return said(page)


def later(page, minutes):
    """Put the clock of this tab forward, until its page is left."""
    page.evaluate(
        "ms => { const now = Date.now; Date.now = () => now() + ms }", minutes * 60_000
    )


def card(page):
    return page.locator("#practice-task:not([inert]):has(h2)")


def shown(page):
    """Return the item and the variant on the card."""
    data = card(page).evaluate("e => ({...e.dataset})")
    return data["item"], data["variant"]


def press(page, name):
    card(page).wait_for()
    page.locator(f".practice button:text-matches('^{name}'):visible").first.press("Enter")


def start(page, name):
    page.locator(f"[id='start-problem/{name}']").dispatch_event("click")
    return shown(page)


@cache
def families(course):
    return read_course(course).families


def problem(page, course=COURSE):
    item, variant = shown(page)
    family = families(course)[item.removeprefix("problem/")]
    return family.public_variants()[int(variant)]


def fill(page, course=COURSE):
    """Answer the problem on the card by keyboard, with the keys that Python gives."""
    parts = problem(page, course).parts
    for part, field in zip(parts, card(page).locator(".answer").all(), strict=True):
        if isinstance(part, Proof):
            for step in range(len(part.steps)):
                field.locator(f".proof-offer [value='{step}']").press("Enter")
        elif isinstance(part, Choice):
            right = [option.correct for option in part.options].index(True)
            field.locator("input").nth(right).press("Space")
        else:
            field.locator("input").fill(str(part.key))


def solve(page, course=COURSE):
    """Answer a problem or a question of the small course rightly."""
    if shown(page)[0].startswith("quiz/"):
        card(page).locator("label :text-matches('At the mean|Both')").tap()
    else:
        fill(page, course)
    card(page).locator("form").evaluate("form => form.requestSubmit()")
    return said(page)
