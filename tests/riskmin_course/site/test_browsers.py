"""A short pass in Firefox, and in WebKit, which is the engine of Safari.

Each visit opens a page and runs the function of that name in browser-visits.js.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

from .pages import MODEL

VISITS = {
    "section": f"chapters/{MODEL}.html",
    "practice": "chapters/practice.html",
    "lab": "chapters/lab.html",
    "deck": f"slides/{MODEL}.html",
}
SCRIPTS = "\n".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("probes.js", "browser-visits.js")
)
WIDTH, HEIGHT, SECONDS = 1280, 720, 180


def program(package, *names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    message = f"{names[0]} was not found. On Debian: apt-get install {package}"
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


@contextmanager
def firefox():
    path = program("firefox-esr", "firefox-esr", "firefox")
    with tempfile.TemporaryDirectory() as folder:
        browser = Marionette(
            bin=path, app="fxdesktop", port=0, headless=True, gecko_log=f"{folder}/log"
        )
        try:
            browser.start_session()
            browser.set_window_rect(width=WIDTH, height=HEIGHT)
            browser.timeout.script = SECONDS

            def run(url, script):
                browser.navigate(url)
                return browser.execute_script(script, sandbox=None)

            yield run
        finally:
            browser.cleanup()


@contextmanager
def virtual_screen():
    command = [program("xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    path = program("webkit2gtk-driver", "WebKitWebDriver")
    with virtual_screen() as display:
        screen = {"DISPLAY": display, "GDK_BACKEND": "x11"}
        service = Service(path, env=os.environ | screen)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
            browser.set_window_size(WIDTH, HEIGHT)
            browser.set_script_timeout(SECONDS)

            def run(url, script):
                browser.get(url)
                return browser.execute_script(script)

            yield run


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request):
    with request.param() as run:
        yield run


@pytest.mark.parametrize("name", VISITS)
def test_visit(address, engine, name):
    assert engine(address + VISITS[name], f"{SCRIPTS}; return visits.{name}()") == []
