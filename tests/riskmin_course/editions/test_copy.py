import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from riskmin_course.cli import main
from riskmin_course.editions.unsolved import without_solutions
from riskmin_course.source import BOOK, checked_course, read_course, read_page

from ..courses import PRIVATE, all_files, secrets_in

BOOK_COURSE = read_course(BOOK)


def test_copy_writes_the_sources_unchanged(tmp_path):
    course = tmp_path / "new" / "my course"
    assert main(["copy", str(course)]) == 0
    copied = all_files(course)
    own = {"README.md", ".gitignore", ".github/workflows/pages.yml"}
    assert [n for n in set(copied) - own if (BOOK / n).read_bytes() != copied[n]] == []
    needed = ["pyproject.toml", "requirements.txt", "runtime.txt", "riskmin/__init__.py"]
    problems = [f"problems/{file.name}" for file in BOOK.glob("problems/*.py")]
    assert {*own, *needed, *problems, *(p.path for p in BOOK_COURSE.pages)} <= set(copied)
    guide = copied["guide/README.md"].decode()
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", guide):
        assert (course / "guide" / target).exists()


def test_copy_keeps_unrelated_files(tmp_path, capsys):
    mine = ["notes.txt", "README.md", ".gitignore", "requirements.txt", "riskmin/mine.py"]
    (tmp_path / "riskmin").mkdir()
    for name in mine:
        (tmp_path / name).write_text("mine")
    assert main(["copy", str(tmp_path)]) == 0
    assert {(tmp_path / name).read_text() for name in mine} == {"mine"}
    assert list(all_files(tmp_path / "riskmin")) == ["mine.py"]
    kept = re.search(r"Kept your own (.*?)\. The", capsys.readouterr().out)[1]
    assert set(kept.split(", ")) == {"riskmin", *mine[1:4]}


@pytest.mark.parametrize("has_her_own_gitignore", [False, True])
def test_git_never_sees_the_private_folder(second_course, tmp_path, has_her_own_gitignore):
    folder = tmp_path / "copy"
    folder.mkdir()
    if has_her_own_gitignore:
        (folder / ".gitignore").write_text("*.log")
    assert main(["copy", str(folder), "--book", str(second_course)]) == 0
    (folder / "private").mkdir(exist_ok=True)
    (folder / "private/exam.md").write_text("# Exam")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain"], cwd=folder, text=True)
    assert "chapters/" in seen and "private" not in seen


def test_unknown_section_writes_nothing(tmp_path, capsys):
    for flag in ("--sections", "--solutions-for"):
        assert main(["copy", str(tmp_path / "course"), flag, "11.03", "11.4"]) == 1
        assert "no section '11.4'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("obstacle", ["out", "out/chapters", "out/chapters/welcome.md"])
def test_nothing_is_written_if_a_file_is_in_the_way(second_course, obstacle, capsys):
    here = second_course.parent / "here"
    (here / obstacle).parent.mkdir(parents=True)
    (here / obstacle).write_text("mine")
    assert main(["copy", str(here / "out"), "--book", str(second_course)]) == 1
    assert f"{here / obstacle} already exists" in capsys.readouterr().err
    assert all_files(here) == {obstacle: b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges on Windows")
def test_copy_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "_toc.yml").symlink_to(tmp_path / "elsewhere")
    assert main(["copy", str(tmp_path)]) == 1
    assert all_files(tmp_path) == {}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", set(range(18)) - PRIVATE | {0}),  # Her own copy keeps the comments.
        ("--no-solutions", set()),
        ("--no-solutions --plain", set()),
        ("--solutions-for week-two", {2, 3, 4}),
        ("--solutions-for 12.01", set(range(8, 18))),
        ("--no-solutions --solutions-for week-two --plain", {2, 3, 4}),
    ],
)
def test_copy_of_her_course_holds_just_what_she_releases(
    second_course, flags, expected, monkeypatch, capsys
):
    monkeypatch.chdir(second_course / "chapters")
    assert main(["copy", "../../class", *flags.split()]) == 0
    report = capsys.readouterr().out
    assert report.startswith(f"Course: Baking & Losses: when a<b, in {second_course}")
    assert "chapters/data/marks.csv, chapters/draft.md" in report
    folder = second_course.parent / "class"
    assert secrets_in(folder) == expected
    text = b"".join(v for name, v in all_files(folder).items() if name.startswith("chap"))
    for words in ("answers by Friday", "calculator on Monday", "Vote with", "loaves\n12"):
        assert words.encode() in text
    assert b"Look at the denominator" in text and b"Neither of them" in text
    if "--plain" not in flags:
        copy = checked_course(folder)
        assert len(copy.families) == 2 * (9 in expected)
        assert any(page.is_practice for page in copy.pages) == bool(expected)


def test_stored_copy_without_problems_gets_the_books_for_released_sections(tmp_path):
    assert main(["copy", str(tmp_path / "a"), "--sections", "11.03", "11.04"]) == 0
    shutil.rmtree(tmp_path / "a/problems")
    flags = ["--book", str(tmp_path / "a"), "--solutions-for", "11.03"]
    assert main(["copy", str(tmp_path / "b"), *flags]) == 0
    assert {f.section for f in read_course(tmp_path / "b").families.values()} == {"11.03"}


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    assert main(["copy", str(folder), "--no-solutions"]) == 0
    return checked_course(folder)


def test_no_solutions_drops_the_answers_and_keeps_the_questions(handout):
    for path in sorted(BOOK.glob("chapters/*.ipynb")):
        copy = nbformat.read(handout.root / "chapters" / path.name, as_version=4)
        nbformat.validate(copy)
        kept = {cell.id: cell for cell in copy.cells}
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("tags", [])
            if "solution" in tags:
                assert cell.id not in kept
            elif "quiz" in tags:
                question = kept[cell.id].source
                assert not re.search(r"\*\*(Correct|No)\.|dropdown", question)
                options = re.findall(r"\{dropdown\} (.+)", cell.source)
                assert all(option in question for option in options)
            elif not re.search(r"if solutions|\]\((practice|teaching)\.md", cell.source):
                assert kept[cell.id].source == cell.source


def test_book_without_its_tags_loses_the_same_cells():
    for page in (page for page in BOOK_COURSE.pages if page.notebook):
        bare = [cell | {"metadata": {}} for cell in page.notebook["cells"]]
        content = json.dumps(page.notebook | {"cells": bare}).encode()
        tagged, untagged = (
            [cell["source"] for cell in json.loads(without_solutions(either))["cells"]]
            for either in (page, read_page(BOOK, page.path, content))
        )
        assert untagged == tagged, page.path


def test_no_solutions_promises_none(handout):
    def front_text(course):
        pages = [course.pages[0], course.page("chapters/running")]
        return "\n".join(cell.source for page in pages for cell in page.cells if cell.nodes)

    text = front_text(handout)
    promises = "solutions|worked solution|your answer|answer key|typed answer|fresh [np]"
    assert re.findall(f".*(?:{promises}).*", text, re.IGNORECASE) == []
    assert len(text) > 0.8 * len(front_text(BOOK_COURSE))
    for name in ("chapters/practice.md", "chapters/teaching.md", "problems", "guide"):
        assert not Path(handout.root, name).exists()


@pytest.mark.parametrize("command", ["sheet", "moodle", "homework"])
def test_no_solutions_has_no_work_to_set(handout, command, tmp_path, capsys):
    assert main([command, str(tmp_path / "work"), "--book", str(handout.root)]) == 1
    assert "a copy without solutions" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
