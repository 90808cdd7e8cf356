"""Build a two-notebook book with the real settings: what reruns, and which buttons show."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
import zmq
from sphinx.errors import ConfigError

from riskmin_course.editions.running import run
from riskmin_course.site.pages.repository import find_repository, public_url

ROOT = Path(__file__).parents[3]
CELL = """import riskmin
open("../runs.log", "a").write("{name}")
print("the value is", riskmin.VALUE + {shift})"""


@pytest.fixture(autouse=True)
def no_repository(monkeypatch):
    for name in ("RISKMIN_REPOSITORY", "GITHUB_REPOSITORY", "GITHUB_SERVER_URL"):
        monkeypatch.delenv(name, raising=False)


def write_notebook(book, name, shift, text=""):
    notebook = nbformat.v4.new_notebook()
    # No such kernel is installed, and the build must not care.
    notebook.metadata.kernelspec = {
        "name": "conda-base-py",
        "display_name": "Another editor",
    }
    notebook.cells = [
        nbformat.v4.new_markdown_cell(f"# Page {name}\n\n{text}"),
        nbformat.v4.new_code_cell(CELL.format(name=name, shift=shift)),
    ]
    nbformat.write(notebook, book / "chapters" / f"{name}.ipynb")


def page(book, name):
    return (book / "_build/html/chapters" / f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture
def book(tmp_path, monkeypatch):
    for name in ("_config.yml", "pyproject.toml", "LICENSE", "LICENSE-TEXT"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "riskmin_course", tmp_path / "riskmin_course")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/a\nchapters: [{file: chapters/b}]"
    )
    for folder in ("chapters", "riskmin/notebook"):
        (tmp_path / folder).mkdir(parents=True)
    # The site carries the checker of coding exercises.
    shutil.copy(ROOT / "riskmin/notebook/exercises.py", tmp_path / "riskmin/notebook")
    (tmp_path / "riskmin/__init__.py").write_text("VALUE = 10")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    write_notebook(tmp_path, "a", 1)
    write_notebook(tmp_path, "b", 2)
    return tmp_path


def test_build_reruns_exactly_what_an_edit_can_change(book, build):
    def notebooks_run():
        (book / "runs.log").write_text("")
        done = build(book)
        assert done.returncode == 0, done.stdout
        return sorted((book / "runs.log").read_text())

    assert notebooks_run() == ["a", "b"]
    write_notebook(book, "a", 1, text="Reworded.")
    write_notebook(book, "b", 3)
    assert notebooks_run() == ["b"]
    assert "Reworded." in page(book, "a") and "the value is 13" in page(book, "b")
    (book / "riskmin/__init__.py").write_text("VALUE = 20")
    assert notebooks_run() == ["a", "b"]
    assert "the value is 21" in page(book, "a") and "the value is 23" in page(book, "b")
    (book / "riskmin_course/site/pages/static/book.css").write_text("/* restyled */")
    assert notebooks_run() == []
    assert (book / "_build/html/_static/book.css").read_text() == "/* restyled */"


@pytest.mark.parametrize(
    ("shift", "cause"),
    [("theta", "no cell defines theta"), ("1 / 0", "ZeroDivisionError: division by zero")],
)
def test_failing_cell_stops_even_a_lenient_build_in_few_words(book, build, shift, cause):
    write_notebook(book, "b", shift)
    done = build(book, "--keep-going")
    assert done.returncode != 0 and "Traceback" not in done.stdout
    assert f'chapters/b.ipynb, cell 2 ("import riskmin"): {cause}' in done.stdout


def test_warning_fails_the_next_build_too(book, build):
    write_notebook(book, "b", 2, text="{nosuchrole}`x`")
    for done in (build(book), build(book)):
        assert done.returncode != 0 and "nosuchrole" in done.stdout


def download(book, name):
    cells = nbformat.read(book / f"_build/html/plain/chapters/{name}.ipynb", 4).cells
    return [cell.source for cell in cells]


def test_buttons_and_downloads_follow_the_repository(book, build):
    write_notebook(book, "a", 1, text=":::{epigraph}\nMine.\n:::")
    write_notebook(book, "b", 2, text="See [a](a.ipynb).\n\n<!-- install_step -->")
    (book / "chapters/unlisted.md").write_text("# Not for students")
    done = build(book)
    assert done.returncode == 0, done.stdout
    assert download(book, "a")[1] == "# Page a\n\nMine."
    assert "mybinder" not in page(book, "b") and "git+" not in page(book, "b")
    assert "github.com" not in page(book, "b") and "gitlab.com" not in page(book, "b")
    first, text, _ = download(book, "b")
    assert ".zip" in first and "pip install" not in first and "See a." in text
    with zipfile.ZipFile(book / "_build/html/advanced-risk-minimization.zip") as archive:
        pages = [Path(name).name for name in archive.namelist() if "/chapters/" in name]
    assert pages == ["a.ipynb", "b.ipynb"]

    done = build(book, RISKMIN_REPOSITORY="git@gitlab.com:group/subgroup/book.git")
    assert done.returncode == 0, done.stdout
    binder = "https://mybinder.org/v2/gl/group%2Fsubgroup%2Fbook/HEAD"
    assert f"{binder}?urlpath=lab/tree/chapters/b.ipynb" in page(book, "b")
    url = "https://gitlab.com/group/subgroup/book"
    assert f"riskmin[plain] @ git+{url}" in page(book, "b")
    first, text, _ = download(book, "b")
    assert f"git+{url}" in first and f"[a]({url}/blob/HEAD/chapters/a.ipynb)" in text


def test_notebook_runs_where_pyzmq_has_no_curve(tmp_path, monkeypatch):
    monkeypatch.setattr(zmq, "has", lambda _: False)
    cell = nbformat.v4.new_code_cell("import sys; print(sys.prefix)")
    run(nbformat.v4.new_notebook(cells=[cell]), tmp_path)
    assert cell.outputs[0].text.strip() == sys.prefix


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("https://github.com/owner/book", "https://github.com/owner/book"),
        ("https://me:token@github.com/owner/a.b.git/", "https://github.com/owner/a.b"),
        ("ssh://git@gitlab.com:22/owner/book.git", "https://gitlab.com/owner/book"),
        ("HTTPS://www.GitHub.com/Owner/Book.GIT", "https://github.com/Owner/Book"),
        ("git+https://github.com:443/owner/book.git", "https://github.com/owner/book"),
        ("ssh://git@ssh.github.com:443/owner/book.git", "https://github.com/owner/book"),
        ("git@github.com:2024/book.git", "https://github.com/2024/book"),
        ("git@gitlab.com:group/sub/book.git", "https://gitlab.com/group/sub/book"),
        ("https://gitlab.com/owner/book/-/tree/main", None),
        ("https://github.com/owner/book/tree/main", None),
        ("https://github.com.example.org/owner/book", None),
        ("../book.git", None),
        ("", None),
    ],
)
def test_only_public_hosts_give_an_address(address, url):
    assert public_url(address) == url


def test_setting_beats_github_actions_which_beats_the_remote(tmp_path, monkeypatch):
    assert find_repository(tmp_path) is None
    for command in ("init -q", "remote add origin git@github.com:owner/remote.git"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    assert find_repository(tmp_path) == "https://github.com/owner/remote"
    (tmp_path / "course").mkdir()
    assert find_repository(tmp_path / "course") is None
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/actions")
    assert find_repository(tmp_path) == "https://github.com/owner/actions"
    monkeypatch.setenv("RISKMIN_REPOSITORY", "https://github.com/owner/setting")
    assert find_repository(tmp_path) == "https://github.com/owner/setting"
    monkeypatch.setenv("RISKMIN_REPOSITORY", "https://me:s3cret@example.org/owner/book")
    with pytest.raises(ConfigError, match="RISKMIN_REPOSITORY") as error:
        find_repository(tmp_path)
    assert "s3cret" not in str(error.value)
