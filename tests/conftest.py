import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from riskmin_course.printing.browser import HOW_TO_GET, chromium, find_chromium

ROOT = Path(__file__).parents[1]
SLOW_FIXTURES = {"site", "build", "needs_chromium", "needs_pandoc"}


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, help="test this built site, and build none")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give to `make test-site` every test that needs a site, a browser or pandoc."""
    for item in items:
        if SLOW_FIXTURES & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.site)


def pytest_collection_finish():
    """Spare the garbage collector from walking all the imported libraries in each test."""
    gc.freeze()


@pytest.fixture(scope="session")
def build():
    """Return a function that builds a folder as `make book` does."""

    def build(folder, *flags, **variables):
        program = Path(sys.executable).with_name("jupyter-book")
        return subprocess.run(
            [program, "build", folder, *(flags or ["-W", "-n", "--keep-going"])],
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    return build


@pytest.fixture(scope="session")
def site(build, testrun_uid, pytestconfig):
    """The book's own site, brought up to date by the first test process that needs it.

    A second build would rewrite files while the other processes read them.
    """
    if given := pytestconfig.getoption("site"):
        return given.resolve()
    (ROOT / "_build").mkdir(exist_ok=True)
    last_run = ROOT / "_build" / "tests.run"
    with FileLock(ROOT / "_build" / "tests.lock"):
        if not last_run.exists() or last_run.read_text() != testrun_uid:
            done = build(ROOT)
            assert done.returncode == 0, done.stdout
            last_run.write_text(testrun_uid)
    return ROOT / "_build" / "html"


@pytest.fixture(scope="session")
def needs_chromium():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET)


@pytest.fixture(scope="module")
def browser(needs_chromium):
    with chromium() as browser:
        yield browser
