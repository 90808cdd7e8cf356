import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from riskmin_course.cli import main
from riskmin_course.markup import read_page

ROOT = Path(__file__).parents[3]
SIGNPOST = re.compile(r"## Quiz|\]\((practice|teaching)\.md|^# Practice exam")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_copy_writes_the_sources_unchanged(tmp_path):
    course = tmp_path / "new" / "my course"
    assert main(["copy", str(course)]) == 0
    copied = contents(course)
    own = {
        Path(name) for name in ("README.md", ".gitignore", ".github/workflows/pages.yml")
    }
    assert all((ROOT / name).read_bytes() == copied[name] for name in set(copied) - own)
    needed = ["pyproject.toml", "requirements.txt", "runtime.txt", "riskmin/__init__.py"]
    assert {*own, *map(Path, needed)} <= set(copied)
    pages = re.findall(r"chapters/\S+", (course / "_toc.yml").read_text(encoding="utf-8"))
    assert {Path(name) for name in pages} <= set(copied)


def test_copy_keeps_unrelated_files(tmp_path, capsys):
    mine = ["notes.txt", "README.md", ".gitignore", "requirements.txt", "riskmin/mine.py"]
    (tmp_path / "riskmin").mkdir()
    for name in mine:
        (tmp_path / name).write_text("mine")
    assert main(["copy", str(tmp_path)]) == 0
    assert {(tmp_path / name).read_text() for name in mine} == {"mine"}
    assert list(contents(tmp_path / "riskmin")) == [Path("mine.py")]
    assert "Kept your own riskmin, requirements.txt, README.md" in capsys.readouterr().out


def test_copy_needs_no_extra(tmp_path):
    script = "import sys, riskmin_course.cli; sys.exit(riskmin_course.cli.main())"
    flags = ["--no-solutions", "--plain", "--sections", "11.03"]
    command = [sys.executable, "-S", "-c", script, "copy", tmp_path, *flags]
    subprocess.run(command, cwd=ROOT, check=True)


def test_unknown_section_writes_nothing(tmp_path, capsys):
    assert main(["copy", str(tmp_path / "course"), "--sections", "11.03", "11.4"]) == 1
    assert "no section '11.4'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "obstacle", ["course", "course/chapters", "course/chapters/notation.md"]
)
def test_copy_writes_nothing_if_a_file_is_in_the_way(tmp_path, obstacle, capsys):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    assert main(["copy", str(tmp_path / "course")]) == 1
    assert f"{tmp_path / obstacle} already exists" in capsys.readouterr().err
    assert contents(tmp_path) == {Path(obstacle): b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges on Windows")
def test_copy_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "_toc.yml").symlink_to(tmp_path / "elsewhere")
    assert main(["copy", str(tmp_path)]) == 1
    assert contents(tmp_path) == {}


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    assert main(["copy", str(folder), "--no-solutions"]) == 0
    return folder


def test_no_solutions_drops_the_answers_and_keeps_the_questions(handout):
    for path in sorted((ROOT / "chapters").glob("*.ipynb")):
        copy = nbformat.read(handout / "chapters" / path.name, as_version=4)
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
            elif path.stem != "index" and not SIGNPOST.search(cell.source):
                assert kept[cell.id] == cell


def test_no_solutions_promises_none(handout):
    def front_text(book):
        paths = [*book.glob("chapters/index.*"), book / "chapters/running.md"]
        cells = [cell for path in paths for cell in read_page(path).cells]
        return "\n".join(cell.source for cell in cells if cell.nodes)

    text = front_text(handout)
    promises = (
        r"solutions|worked solution|your answer|answer key|typed answer|fresh problem"
    )
    assert re.findall(f".*(?:{promises}).*", text, re.IGNORECASE) == []
    assert len(text) > 0.8 * len(front_text(ROOT))
    for name in ("chapters/practice.md", "chapters/teaching.md", "riskmin_course/problems"):
        assert not (handout / name).exists()


@pytest.mark.parametrize("command", ["sheet", "moodle", "homework"])
def test_no_solutions_has_no_work_to_set(handout, command, tmp_path):
    script = "import sys, riskmin_course.cli; sys.exit(riskmin_course.cli.main())"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, command, tmp_path / "work"],
        cwd=handout,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "a copy without solutions" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_no_remaining_cell_needs_a_name_from_a_solution(handout):
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--no-cache",
        "--select=F821",
        "chapters",
    ]
    done = subprocess.run(command, cwd=handout, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
