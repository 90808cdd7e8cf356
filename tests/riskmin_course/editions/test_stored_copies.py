"""Course copies that lecturers have stored must build with today's packages.

Each archive is what `riskmin copy` wrote, cut down. Never update them.

- Version 1, commit f22ddd7, has its own `_ext/`. It is cut to the reference pages and five
  cells of one section, with two values a slider.
- Version 2, commit a97999b, was written with `--sections 11.03`. It lacks only the two
  packages, which the upgrade replaces.
"""

import re
import zipfile
from pathlib import Path

from riskmin_course.cli import main
from riskmin_course.source import BOOK, checked_course, read_course


def unpacked(name, folder):
    with zipfile.ZipFile(Path(__file__).with_name(f"{name}-edition-copy.zip")) as archive:
        archive.extractall(folder)
    return folder


def test_stored_copies_have_no_fault_and_lose_their_solutions(tmp_path):
    checked_course(unpacked("first", tmp_path / "first"))
    second = checked_course(unpacked("second", tmp_path / "second"))
    assert set(second.families) == {
        name
        for name, family in read_course(BOOK).families.items()
        if family.section == "11.03"
    }
    flags = ["--book", str(second.root), "--no-solutions"]
    assert main(["copy", str(tmp_path / "class"), *flags]) == 0
    text = (tmp_path / "class/chapters/11.03-l2-loss.ipynb").read_text(encoding="utf-8")
    assert "{exercise}" in text and not re.search(
        r"{solution}|Correct\.|hidden_cases", text
    )


def test_second_edition_copy_builds_whole_with_its_practice_page(tmp_path, build, browser):
    done = build(unpacked("second", tmp_path))
    assert done.returncode == 0, done.stdout
    site = tmp_path / "_build/html"
    assert (site / "slides/11.03-l2-loss.html").exists()
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{(site / 'chapters/practice.html').as_uri()}?section=11.03")
        page.locator("#practice-task input").first.wait_for(timeout=120_000)
        assert errors == []


def test_first_edition_copy_builds_and_its_sliders_work(tmp_path, build, browser):
    done = build(unpacked("first", tmp_path), "-n", "--keep-going")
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
