"""A student at a phone, with the site on disk and no network."""

import json
from contextlib import contextmanager
from pathlib import Path

from riskmin_course.printing.browser import MATH_IS_READY

KEY = "riskmin-progress"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextmanager
def phone(browser, site, **options):
    """Yield a function that opens a page in a new tab. Fail if a script throws."""
    errors = []

    def tab(address, script=""):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(script)
        page.goto(f"{site.as_uri()}/chapters/{address}")
        page.evaluate(MATH_IS_READY)
        return page

    with browser.new_context(offline=True, **PHONE, **options) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(path=Path(__file__).with_name("probes.js"))
        yield tab
    # Where storage is off, the scripts of Sphinx and its theme throw. Ours must not.
    assert [e for e in errors if e.message != "off" or "progress.js" in e.stack] == []


def stored(page):
    return page.evaluate("key => localStorage.getItem(key)", KEY)


def results(page):
    attempts = json.loads(stored(page) or '{"attempts": []}')["attempts"]
    return [(attempt["item"], attempt["result"]) for attempt in attempts]


def enter(page, text):
    """Type into whatever has the focus, and return what a screen reader is told."""
    page.keyboard.press("Control+a")
    page.keyboard.type(str(text))
    page.keyboard.press("Enter")
    return page.locator("body > [role=status]").text_content()
