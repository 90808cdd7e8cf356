import functools
import re
import threading
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from riskmin_course.printing.browser import MATH_IS_READY

PROBES = Path(__file__).with_name("probes.js")

expect.set_options(timeout=120_000)  # Other tests may be using every core.


@pytest.fixture(scope="module")
def address(site):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Open a page by its name or its URL, on a laptop or a phone, with its math set.

    The test fails if the page asks another host, misses a file or throws an error.
    """
    problems = []

    def block(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def visit(name, *, phone=False, **options):
        screen = {"width": 390, "height": 740} if phone else {"width": 1300, "height": 800}
        context = contexts.enter_context(
            browser.new_context(
                base_url=address,
                viewport=screen,
                has_touch=phone,
                is_mobile=phone,
                **options,
            )
        )
        context.set_default_timeout(120_000)
        # With a function in place of a pattern, every request would wait for Python.
        context.route(re.compile(f"^(?!{re.escape(address)}|file:)"), block)
        context.add_init_script(path=PROBES)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("response", lambda r: r.status < 400 or problems.append(r.url))
        page.goto(name if ".html" in name else f"chapters/{name}.html")
        if options.get("java_script_enabled", True):
            page.evaluate(MATH_IS_READY)
        return page

    with ExitStack() as contexts:
        yield visit
    assert problems == []
