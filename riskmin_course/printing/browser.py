"""Start the Chromium that prints the PDFs and runs the browser tests."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, sync_playwright

from ..errors import Refusal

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
    """Yield a browser. Ctrl-C closes it, and only then raises `KeyboardInterrupt`.

    Raised inside Playwright's event loop, that exception would leave a hanging driver and
    pages of complaints. So Ctrl-C ends the browser's process, which makes the call that is
    waiting for the browser fail in the ordinary way.
    """
    path = find_chromium()
    if path is None:
        raise Refusal(HOW_TO_GET)
    processes: list[int] = []

    def stop() -> None:
        while processes:
            with suppress(OSError):
                os.kill(processes.pop(), signal.SIGTERM)

    with (
        _delayed_interrupt(stop) as interrupted,
        sync_playwright() as driver,
        driver.chromium.launch(
            executable_path=path, args=OFFLINE, handle_sigint=False
        ) as browser,
    ):
        facts = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        processes += [p["id"] for p in facts["processInfo"] if p["type"] == "browser"]
        if interrupted.is_set():
            raise KeyboardInterrupt
        try:
            yield browser
        finally:
            processes.clear()


@contextmanager
def _delayed_interrupt(stop: Callable[[], None]) -> Iterator[threading.Event]:
    """On Ctrl-C call `stop`, and raise `KeyboardInterrupt` when the block has ended."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # It gets no signals.
        yield interrupted
        return

    def handle(*_: object) -> None:
        interrupted.set()
        stop()

    before = signal.signal(signal.SIGINT, handle)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
        if interrupted.is_set():
            raise KeyboardInterrupt
