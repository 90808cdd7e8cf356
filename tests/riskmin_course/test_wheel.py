"""Away from the checkout, the wheel alone must give the book back, and so must a copy."""

import functools
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from pypdf import PdfReader

from riskmin_course.source import read_course

from .courses import all_files

ROOT = Path(__file__).parents[2]


def install(source, folder):
    (wheel,) = WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(ROOT, tmp_path_factory.mktemp("installed"))


def riskmin(installed, *arguments, **variables):
    script = (
        "import sys, riskmin_course.cli\n"
        f"assert riskmin_course.__file__.startswith({str(installed)!r})\n"
        "sys.exit(riskmin_course.cli.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        cwd=installed,
        env=os.environ | {"PYTHONPATH": str(installed)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def without_execution(book):
    """nbval runs the cells, and `copy` refuses if one needs a removed one."""
    config = book / "_config.yml"
    config.write_text(config.read_text().replace("notebooks: cache", "notebooks: 'off'"))


@functools.cache
def giveaways():
    """Return runs of words that stand in a solution or a quiz answer, and nowhere else."""
    secret, public = [], []
    for page in read_course(ROOT).pages:
        for cell in page.cells:
            if "quiz" in cell.tags:
                secret += re.findall(r"\*\*(?:Correct|No)\.\*\*.*", cell.source)
                public.append(re.sub(r"\*\*(?:Correct|No)\.\*\*.*", "", cell.source))
            else:
                (secret if "solution" in cell.tags else public).append(cell.source)
    runs = set(re.findall(r"(?:[a-z]+ ){8}", "\n".join(secret)))
    public = " ".join(" ".join(public).split())
    return {run for run in runs if run not in public}


def holders_of_solutions(folder):
    """Return the files, also inside archives, that hold an answer or a problem family."""
    words = [*giveaways(), "hidden_cases = ", "**Correct.** ", "<strong>Correct.</"]
    assert len(words) > 100
    files = all_files(folder)
    pages = (".ipynb", ".md", ".html", ".json", ".txt", ".xml")
    found = [
        n
        for n in files
        if re.search(r"(?<!_course)/problems/|/(practice|teaching)\.(md|ht)", f"/{n}")
    ]
    for name, content in files.items():
        if name.endswith(pages):
            text = re.sub(r"[\w+/]{200,}", "", content.decode())  # Images.
            found += [name] * any(word in text for word in words)
    return found


@pytest.mark.site
def test_wheel_holds_every_source(installed, tmp_path):
    riskmin(installed, "copy", tmp_path)
    for pattern in (
        *(
            "_*.yml",
            "requirements.txt",
            "runtime.txt",
            "pyproject.toml",
            "docs/problems.md",
        ),
        *("chapters/[!.]*", "problems/*.py", "guide/*.*", "riskmin*/**/*.*"),
    ):
        for source in ROOT.glob(pattern):
            if "__pycache__" not in source.parts:
                copied = tmp_path / source.relative_to(ROOT)
                assert copied.read_bytes() == source.read_bytes()
    assert not (tmp_path / "riskmin_course/_book").exists()
    assert len(holders_of_solutions(tmp_path)) > 16


def test_copy_without_solutions_stands_alone_and_holds_none(installed, tmp_path, build):
    course = tmp_path / "course"
    riskmin(installed, "copy", course, "--no-solutions")
    without_execution(course)
    own = install(course, tmp_path / "installed")
    riskmin(own, "copy", tmp_path / "again", "--plain")
    for command in ("init -q", "remote add origin git@github.com:owner/class.git"):
        subprocess.run(["git", *command.split()], cwd=course, check=True)
    done = build(course, PYTHONPATH=str(own), RISKMIN_REPOSITORY="", GITHUB_REPOSITORY="")
    assert done.returncode == 0, done.stdout

    site = course / "_build/html"
    section = (site / "chapters/11.03-l2-loss.html").read_text(encoding="utf-8")
    assert 'class="exercise' in section and 'class="quiz' in section
    assert (
        "https://mybinder.org/v2/gh/owner/class/HEAD?urlpath=lab/tree/chapters/" in section
    )
    deck = (site / "slides/11.03-l2-loss.html").read_text(encoding="utf-8")
    assert '<div class="option"><p>B. 9</p></div>' in deck and "verdict" not in deck
    plain = json.loads((site / "plain/chapters/11.03-l2-loss.ipynb").read_bytes())
    assert "git+https://github.com/owner/class" in "".join(plain["cells"][0]["source"])
    assert holders_of_solutions(tmp_path) == []


def test_two_sections_build_and_print_as_a_handout(installed, tmp_path, needs_chromium):
    course = tmp_path / "my course"
    riskmin(installed, "copy", course, "--no-solutions", "--sections", "11.03", "11.05")
    without_execution(course)
    log = riskmin(installed, "pdf", course, "--sections", "11.03", "11.05")
    built = course / "_build/handout/_build/html"
    assert re.findall(r".*(?:WARNING|ERROR).*", log) == []
    # The full package has built this site, and must not have added to it.
    assert holders_of_solutions(course) == []
    decks = sorted(path.name[:5] for path in built.glob("slides/*.html"))
    assert decks == ["11.03", "11.05"]

    def titles(outline):
        for item in outline:
            yield from titles(item) if isinstance(item, list) else [item.title]

    handout = PdfReader(course / "_build/advanced-risk-minimization-11.03-11.05.pdf")
    bookmarks = list(titles(handout.outline))
    assert [title for title in bookmarks if title[0].isdigit()] == [
        page.title for page in read_course(course).sections.values()
    ]
    assert [title for title in bookmarks if re.fullmatch(r"(.+) ?\1", title)] == []
