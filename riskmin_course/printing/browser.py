"""Start the Chromium that prints the PDF and runs the browser tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

HOW_TO_GET = (
    "Chromium was not found. Install it (on Debian: apt-get install chromium), or set "
    "RISKMIN_CHROMIUM to the path of Chromium, Chrome or Edge."
)
# The book's pages are local, and the browser has no business on the network.
OFFLINE = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
]
# Resolves once MathJax, if the page has any math, has typeset it in its own fonts.
MATH_IS_READY = """async () => {
    await window.MathJax?.startup?.promise;
    await window.riskminMath?.ready();
    await document.fonts.ready;
}"""


def find_chromium() -> str | None:
    setting = os.environ.get("RISKMIN_CHROMIUM")
    names = [setting] if setting else ["chromium", "google-chrome", "chromium-browser"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    path = find_chromium()
    if path is None:
        raise SystemExit(HOW_TO_GET)
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=path, args=OFFLINE) as browser,
    ):
        yield browser
