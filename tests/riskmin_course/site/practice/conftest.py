import shutil

import pytest

from .student import COURSE, phone

collect_ignore = ["course"]


@pytest.fixture(scope="session")
def small_site(build, tmp_path_factory):
    """The site of `course/`, which has one task of each kind."""
    folder = shutil.copytree(COURSE, tmp_path_factory.mktemp("small") / "course")
    done = build(folder)
    assert done.returncode == 0, done.stdout
    return folder / "_build" / "html"


@pytest.fixture
def tab(browser, small_site):
    """Open a page of the small site, in a browser that has never been there."""
    with phone(browser, small_site) as tab:
        yield tab
