"""Follow the guide that a copy carries, with the commands as they stand in it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from riskmin_course.cli import main
from riskmin_course.source import BOOK, checked_course, read_page

from ..courses import notebook

GUIDE = (BOOK / "guide/README.md").read_text(encoding="utf-8")
SECTION = "chapters/11.04-l1-loss.ipynb"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the guide's shell is bash")


def follow(words, folder):
    """Run the guide's block of commands that holds these words. It installs nothing."""
    (block,) = (b for b in re.findall(r"(?s)```bash\n(.*?)```", GUIDE) if words in b)
    lines = [line for line in block.splitlines() if not re.search("pip|venv", line)]
    shell("\n".join(lines), folder)


def shell(script, folder):
    variables = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "A lecturer"),
        **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "her@example.org"),
    }
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=os.environ | variables, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def copy(folder):
    assert main(["copy", str(folder), "--sections", "11.01", "11.02", "11.04"]) == 0
    return folder


def edit(path, change):
    stored = nbformat.read(path, as_version=4)
    change(stored.cells)
    nbformat.write(stored, path)


@pytest.fixture
def course(tmp_path):
    follow("git init", copy(tmp_path / "course"))
    follow("cp guide/", tmp_path / "course")
    with (tmp_path / "course/_toc.yml").open("a") as toc:
        toc.write("  - file: chapters/12.01-my-topic.ipynb\n")
    return tmp_path / "course"


@pytest.mark.site
def test_templates_make_a_section_and_solutions_are_released_by_the_week(course):
    mine = checked_course(course)
    section = mine.sections["12.01"]
    assert [bool(exercise.coding) for exercise in section.exercises] == [False, True]
    assert len(section.questions) == 1
    families = [family for family in mine.families.values() if family.section == "12.01"]
    assert [len(family.variants(200)) for family in families] == [200, 200]

    def solved():
        pages = checked_course(course.parent / "class").sections.items()
        return [key for key, page in pages if any(e.solution for e in page.exercises)]

    assert (
        main(
            ["copy", str(course.parent / "class"), "--book", str(course), "--no-solutions"]
        )
        == 0
    )
    assert solved() == []
    shell("git init && git add -A && git commit -m Start", course.parent / "class")
    follow("--solutions-for", course)
    assert solved() == ["11.01", "11.02"]


def test_examples_in_the_guide_are_understood():
    page = read_page(BOOK, "a.ipynb", notebook(*re.findall(r"(?s)```md\n(.*?)```", GUIDE)))
    assert page.faults == [] and len(page.exercises[0].answers) == 2
    assert [option.correct for option in page.questions[0].options] == [False, True]


@pytest.mark.site
def test_later_release_merges_with_her_edits_to_the_same_notebook(course):
    def add_a_cell(text):
        return lambda cells: cells.append(nbformat.v4.new_markdown_cell(text))

    def her_edits(cells):
        cells[0].source += "\n\nHer opening."
        add_a_cell("Her ending.")(cells)

    def our_edits(cells):
        cells[0].source = cells[0].source.replace("\n", " (revised)\n", 1)
        cells.insert(3, nbformat.v4.new_markdown_cell("Our new cell."))

    edit(course / SECTION, her_edits)
    shell("git add -A && git commit -m Mine", course)
    edit(copy(course.parent / "new") / SECTION, our_edits)
    follow("nbdime config-git", course)

    merged = checked_course(course)
    text = "\n".join(cell.source for cell in merged.sections["11.04"].cells)
    for words in ("Her opening.", "Her ending.", "(revised)", "Our new cell."):
        assert text.count(words) == 1
    assert "12.01" in merged.sections
