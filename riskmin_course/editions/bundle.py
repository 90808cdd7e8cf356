"""The plain edition as a folder that runs by itself, and its notebooks' first cell."""

import re
import textwrap
import tomllib
from collections.abc import Sequence

from ..files import Files, read_files
from ..source import BOOK, PACKAGE, Course, Page, read_page
from ..source.editing import with_spans_replaced
from ..source.spans import Span, local_path
from .abridge import needed_files, without_dead_links
from .plain import plain_notebook, plain_path
from .templates import template

NAME = "advanced-risk-minimization"

IN_THE_FOLDER = "In the folder that holds start.py, run: python start.py"
IN_THE_ZIP = (
    f"It comes in {NAME}.zip, under the download button of the book's site. "
    "Unzip that, and in its folder run: python start.py"
)


def offline_pages(pages: Sequence[Page], course: Course) -> list[Page]:
    """Leave out the pages that only the site can fill, and the links to them."""
    return without_dead_links([page for page in pages if not page.needs_the_site], course)


def bundle(pages: Sequence[Page], course: Course) -> Files:
    """Return these pages as plain notebooks, `riskmin`, and what installs and starts it."""
    pages = offline_pages(pages, course)
    first_cell = cell_that_points(IN_THE_FOLDER)
    notebooks = {
        plain_path(page): read_page(
            page.root, plain_path(page), plain_notebook(page, first_cell)
        )
        for page in pages
    }
    names = {name: plain_path(page) for page in pages for name in (page.path, page.docname)}
    project, _ = _pyproject().split("# The plain edition's pyproject.toml ends here.")
    return {
        "README.md": template("plain-readme.md", title=course.title),
        "start.py": template("start.py"),
        "pyproject.toml": project.encode(),
        **licenses(course),
        **needed_files(pages),
        **{
            path: _linked_by_cell(page, notebooks, names)
            for path, page in notebooks.items()
        },
        **read_files(PACKAGE.parent, "riskmin"),
    }


def licenses(course: Course) -> Files:
    names = ("LICENSE", "LICENSE-TEXT")
    return read_files(BOOK, *names) | read_files(course.root, *names)


def _linked_by_cell(page: Page, notebooks: dict[str, Page], names: dict[str, str]) -> bytes:
    """In another notebook, JupyterLab finds no anchor, but it finds a cell by its id."""

    def relink(span: Span) -> str | None:
        path = names.get(local_path(page.path, span.target) or "")
        if span.kind != "link" or path is None:
            return None
        address, _, anchor = span.target.partition("#")
        for cell in notebooks[path].cells:
            if cell.id and f'<a id="{anchor}">' in cell.source:
                anchor = f"cell-id={cell.id}"
                break
        address = re.sub(r"\.(md|ipynb)$", "", address)
        return span.to(f"{address}.ipynb#{anchor}".rstrip("#"))

    return with_spans_replaced(page, relink)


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
    return (BOOK / "pyproject.toml").read_text(encoding="utf-8")
