"""The Colab button must lead to a notebook that the workflow pushes, or not be there."""

import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

from riskmin_course.site.pages.repository import pushes_to_colab

ROOT = Path(__file__).parents[3]
TEMPLATE = ROOT / "riskmin_course/editions/templates/pages.yml"
COLAB = "https://colab.research.google.com/github/owner/class/blob/"


def colab_job(workflow):
    return yaml.safe_load(workflow.read_text(encoding="utf-8"))["jobs"]["colab"]


def test_book_and_new_copies_push_the_same_branch_and_older_copies_none(tmp_path):
    assert colab_job(ROOT / ".github/workflows/book.yml") == colab_job(TEMPLATE)
    assert pushes_to_colab(ROOT)
    older = tmp_path / ".github/workflows/pages.yml"
    older.parent.mkdir(parents=True)
    older.write_text(TEMPLATE.read_text(encoding="utf-8").partition("  # Colab")[0])
    assert not pushes_to_colab(tmp_path)


@pytest.mark.parametrize("host", ["github.com", "gitlab.com"])
def test_button_opens_a_plain_notebook_that_installs_riskmin(host, build, tmp_path):
    course, remote = tmp_path / "course", tmp_path / "remote.git"
    (course / ".github/workflows").mkdir(parents=True)
    (course / "chapters").mkdir()
    shutil.copy(TEMPLATE, course / ".github/workflows")
    shutil.copy(ROOT / "_config.yml", course)
    (course / "_toc.yml").write_text("format: jb-book\nroot: chapters/größe")
    text = nbformat.v4.new_markdown_cell("# Size\n\n:::{note}\nBig.\n:::")
    notebook = nbformat.v4.new_notebook(cells=[text, nbformat.v4.new_code_cell("1 + 1")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, course / "chapters/größe.ipynb")
    done = build(course, RISKMIN_REPOSITORY=f"https://{host}/owner/class")
    assert done.returncode == 0, done.stdout
    page = (course / "_build/html/chapters/größe.html").read_text(encoding="utf-8")
    buttons = BeautifulSoup(page, "html.parser").select('a[href*="colab"]')
    assert len(buttons) == (host == "github.com")

    for button in buttons:
        shutil.make_archive(tmp_path / "artifact", "tar", course / "_build/html")
        subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
        script = colab_job(TEMPLATE)["steps"][-1]["run"]
        variables = os.environ | {"REMOTE": str(remote)}
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=variables, check=True)
        branch, path = unquote(button["href"].removeprefix(COLAB)).split("/", 1)
        pushed = subprocess.check_output(["git", "show", f"{branch}:{path}"], cwd=remote)
        first, text, _ = nbformat.reads(pushed.decode(), as_version=4).cells
        assert "git+https://github.com/owner/class" in first.source
        assert "Big." in text.source and ":::" not in text.source
