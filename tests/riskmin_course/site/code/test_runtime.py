"""`riskmin runtime` when it cannot get the files. test_page.py uses it where it can."""

import subprocess

import pytest

from riskmin_course.cli import main
from riskmin_course.site.code import runtime

from ...courses import all_files, write_course


def offline(command, **_):
    return subprocess.CompletedProcess(command, 1, "", "no network")


def tampered(command, cwd, **_):
    (cwd / runtime.ARCHIVE).write_text("something else")
    return subprocess.CompletedProcess(command, 0, "", "")


@pytest.mark.parametrize(
    ("npm", "client", "cause"),
    [
        (None, offline, "Install Node.js"),
        ("npm", offline, "It said:\nno network"),
        ("npm", tampered, "does not have the checksum"),
    ],
)
def test_failure_is_explained_and_changes_nothing(
    npm, client, cause, tmp_path, monkeypatch, capsys
):
    (write_course(tmp_path, {"a.md": "# A"}) / "_config.yml").write_text("title: Hers")
    earlier = tmp_path / "_build/html" / runtime.FOLDER / "pyodide.mjs"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("from an earlier run")
    before = all_files(tmp_path)
    monkeypatch.setattr(runtime.shutil, "which", lambda _: npm)
    monkeypatch.setattr(runtime.subprocess, "run", client)
    assert main(["runtime", "--book", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
    assert all_files(tmp_path) == before
