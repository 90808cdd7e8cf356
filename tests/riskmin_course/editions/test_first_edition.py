"""A course copy of version 1 must build against today's `riskmin`.

The archive is what `riskmin copy` wrote at commit f22ddd7, with its own `_ext/`, cut to
the reference pages and five cells of one section, with two values a slider. Never
update it.
"""

import re
import zipfile
from pathlib import Path


def test_first_edition_copy_builds_and_its_sliders_work(tmp_path, build, browser):
    with zipfile.ZipFile(Path(__file__).with_name("first-edition-copy.zip")) as archive:
        archive.extractall(tmp_path)
    done = build(tmp_path, "-n", "--keep-going")
    assert done.returncode == 0, done.stdout
    # The only warnings are about links to the pages that were cut.
    warnings = re.findall(r"(?:WARNING|ERROR).*", done.stdout)
    assert [line for line in warnings if ".ipynb" not in line] == []

    with browser.new_page() as page:
        page.goto((tmp_path / "_build/html/chapters/11.03-l2-loss.html").as_uri())
        image = page.locator(".riskmin-explorer img")
        sliders = page.locator(".riskmin-explorer input").all()
        assert len(sliders) == 2
        for slider in sliders:
            frames = set()
            for key in ("Home", "End"):
                slider.press(key)
                frames.add(image.evaluate("i => i.decode().then(() => i.src)"))
            assert len(frames) == 2
