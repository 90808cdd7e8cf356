"""What all commands share: their flags, writing files, and missing libraries."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from riskmin_course import cli
from riskmin_course.files import write_new
from riskmin_course.source import PACKAGE


def test_repeated_flag_adds_its_sections():
    line = "copy anywhere --sections 11.04 A --sections 11.05"
    assert cli.make_parser().parse_args(line.split()).sections == ["11.04", "A", "11.05"]


def test_flag_that_swallows_the_folder_is_explained(capsys):
    with pytest.raises(SystemExit):
        cli.main(["sheet", "--sections", "11.04", "out"])
    assert "riskmin sheet DIR --sections" in capsys.readouterr().err


def test_pdfs_flag_is_not_taken_for_a_release_of_solutions(capsys):
    with pytest.raises(SystemExit):
        cli.main(["copy", "anywhere", "--solutions", "11.04"])
    assert "unrecognized arguments: --solutions" in capsys.readouterr().err


def test_imports_run_one_way():
    layers = "errors files problems source printing editions assessment site cli"
    order = layers.split()
    for path in PACKAGE.rglob("*.py"):
        room, *rest = path.relative_to(PACKAGE).with_suffix("").parts
        up = "." * (len(rest) + 1)
        text = path.read_text(encoding="utf-8")
        for other in re.findall(rf"from {re.escape(up)}(\w+)", text):
            assert order.index(other) <= order.index(room), f"{path} imports {other}"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sheet --variants 0", "--variants must be between 1 and 100, got 0"),
        ("moodle --variants 1000000", "--variants must be between 1 and 100"),
        ("sheet --minutes -5", "--minutes must be between 10 and 240"),
        ("sheet --sections 11.4", "no section '11.4'"),
        ("moodle --sections 12.01", "no section '12.01'"),
        ("homework --sections 11.03 E", "no section 'E'"),
    ],
)
def test_absurd_request_is_refused_before_the_slow_imports(
    line, cause, monkeypatch, capsys
):
    monkeypatch.delattr(cli, "import_module")
    command, *flags = line.split()
    assert cli.main([command, "anywhere", *flags]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "obstacle"),
    [
        ("sheet", "out/key-1.html"),
        ("moodle", "out"),
        ("homework", "out/source/11.04-l1-loss/11.04-l1-loss.ipynb"),
    ],
)
def test_nothing_is_overwritten(command, obstacle, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("RISKMIN_CHROMIUM", "none")
    mine = tmp_path / obstacle
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    assert cli.main([command, str(tmp_path / "out"), "--sections", "11.03", "11.04"]) == 1
    assert f"{mine} already exists" in capsys.readouterr().err
    assert [p.read_text() for p in tmp_path.rglob("*") if p.is_file()] == ["mine"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file sizes")
def test_full_disk_leaves_nothing_and_names_the_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    script = (
        "import resource, sys, riskmin_course.cli\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))\n"
        "sys.exit(riskmin_course.cli.main())"
    )
    course = tmp_path / "new" / "course"
    command = [sys.executable, "-B", "-c", script, "copy", course]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"Could not write {course / 'chapters'}" in done.stderr
    assert ".ipynb: File too large" in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "notes.txt"]


def test_interrupt_leaves_nothing(tmp_path):
    class Interrupted(dict):
        def items(self):
            yield from super().items()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_new(Interrupted({tmp_path / Path("a/b/c.txt"): b"text"}))
    assert list(tmp_path.iterdir()) == []


def test_missing_library_is_explained(monkeypatch, capsys):
    def missing(*_):
        raise ModuleNotFoundError(name="playwright.sync_api")

    monkeypatch.setattr(cli, "import_module", missing)
    assert cli.main(["copy", "anywhere"]) == 1
    assert "needs playwright, which comes with the extra [book]" in capsys.readouterr().err
