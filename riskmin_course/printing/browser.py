"""Start the Chromium that prints the PDFs and runs the browser tests."""

import asyncio
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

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
    """Yield a browser. Ctrl-C closes it, and only then raises `KeyboardInterrupt`."""
    path = find_chromium()
    if path is None:
        raise Refusal(HOW_TO_GET)
    with (
        _Interrupt() as interrupt,
        sync_playwright() as driver,
        driver.chromium.launch(
            executable_path=path, args=OFFLINE, handle_sigint=False
        ) as browser,
        interrupt.cancelling_calls(),
    ):
        yield browser


class _Interrupt:
    """Hold back Ctrl-C until the block ends.

    Raised inside Playwright's event loop, `KeyboardInterrupt` leaves a driver that hangs,
    or pages of complaints. So Ctrl-C only cancels the call that is waiting for the browser.
    """

    def __enter__(self) -> Self:
        self.happened = False
        self.loop: asyncio.AbstractEventLoop | None = None
        self.listens = threading.current_thread() is threading.main_thread()
        if self.listens:  # No other thread gets signals.
            self.before = signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        if self.listens:
            signal.signal(signal.SIGINT, self.before)
        if self.happened:
            raise KeyboardInterrupt

    @contextmanager
    def cancelling_calls(self) -> Iterator[None]:
        """Playwright runs each call as a new task, beside the tasks that it always has."""
        if self.happened:
            raise KeyboardInterrupt
        self.own_tasks = asyncio.all_tasks()
        self.loop = asyncio.get_running_loop()
        try:
            yield
        finally:
            self.loop = None

    def _handle(self, *_: object) -> None:
        self.happened = True
        if self.loop:
            self.loop.set_exception_handler(lambda *_: None)  # Of the abandoned call.
            self.loop.call_soon_threadsafe(self._cancel)

    def _cancel(self) -> None:
        if self.loop:
            for call in asyncio.all_tasks(self.loop) - self.own_tasks:
                self.loop.call_soon(call.cancel)  # By then it has begun.
            # The call may have just ended, and another one may follow it.
            self.loop.call_later(0.1, self._cancel)
