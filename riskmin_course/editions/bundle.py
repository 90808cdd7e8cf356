"""The plain edition as a folder that runs by itself, and its notebooks' first cell."""

import json
import re
import textwrap
import tomllib
from collections.abc import Callable
from pathlib import PurePosixPath

from ..book import PACKAGE, ROOT, Files, read_files, template
from ..markup import replace_links
from .abridge import ANSWER_PAGES, edit_markdown, without_pages
from .plain import plain_page

NAME = "advanced-risk-minimization"
# The reference of the package exists only once Sphinx has built it.
SITE_ONLY = (*ANSWER_PAGES, "api.md")

IN_THE_FOLDER = "In the folder above this notebook, run: python start.py"
IN_THE_ZIP = (
    f"It comes in {NAME}.zip, under the download button of the book's site. "
    "Unzip that, and in its folder run: python start.py"
)


def bundle(files: Files, convert: Callable[[str, bytes, str], bytes] = plain_page) -> Files:
    """Return the book's pages made plain, `riskmin`, and what installs and starts it."""
    pages = {
        path: convert(path, content, cell_that_points(IN_THE_FOLDER))
        for path, content in without_pages(files, SITE_ONLY).items()
        if path.endswith((".ipynb", ".md"))
    }
    package = read_files(PACKAGE.parent, "riskmin")
    project, _ = _pyproject().split("# The plain edition's pyproject.toml ends here.")
    return {
        "README.md": template("plain-readme.md"),
        "start.py": template("start.py"),
        "pyproject.toml": project.encode(),
        **read_files(ROOT, "LICENSE", "LICENSE-TEXT"),
        **_linked_by_cell(pages),
        **package,
    }


def _linked_by_cell(pages: Files) -> Files:
    """In another notebook, JupyterLab finds no anchor, but it finds a cell by its id."""
    better = {}
    for path in pages:
        for cell in json.loads(pages[path])["cells"] if path.endswith(".ipynb") else []:
            name = PurePosixPath(path).name
            for anchor in re.findall(r'<a id="([^"]+)">', "".join(cell["source"])):
                if "id" in cell:
                    better[f"{name}#{anchor}"] = f"{name}#cell-id={cell['id']}"

    def relink(text: str) -> str:
        return replace_links(text, lambda words, to: f"[{words}]({better.get(to, to)})")

    return {path: edit_markdown(path, content, relink) for path, content in pages.items()}


def cell_that_points(advice: str) -> str:
    """Return code that stops a notebook, with this advice, if `riskmin` is missing."""
    message = (
        f"This Python lacks the book's package, riskmin. {advice} "
        "(A package of that name on PyPI is not the book's.)"
    )
    lines = "".join(
        f'        "{line} "\n'
        for line in textwrap.wrap(message, 76, break_on_hyphens=False)
    )
    return (
        "# Is the book's package installed?\n"
        "from importlib.util import find_spec\n\n"
        f'if find_spec("riskmin") is None:\n    raise RuntimeError(\n{lines}    )'
    )


def cell_that_installs(repository: str) -> str:
    """Return code that installs what is missing. It leaves Colab's own Jupyter alone."""
    extra = tomllib.loads(_pyproject())["project"]["optional-dependencies"]["plain"]
    names = [re.split(r"[^\w-]", requirement)[0] for requirement in extra]
    libraries = " ".join(name for name in names if name not in ("ipykernel", "jupyterlab"))
    return f'''\
# Install what this Python lacks. The book's package, riskmin, is not the one on PyPI.
import importlib.metadata
import importlib.util

libraries = """{textwrap.fill(libraries, 72, break_on_hyphens=False)}""".split()
missing = [n for n in libraries if not list(importlib.metadata.distributions(name=n))]
if importlib.util.find_spec("riskmin") is None:
    missing.append("git+{repository}")
if missing:
    %pip install --quiet {{" ".join(missing)}}
    importlib.invalidate_caches()'''


def _pyproject() -> str:
    return (ROOT / "pyproject.toml").read_text(encoding="utf-8")
