"""Offer the plain edition: each notebook by itself, and all of them in one zip."""

import shutil
import zipfile
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from sphinx.application import Sphinx
from sphinx.config import Config

from ...editions.bundle import (
    IN_THE_ZIP,
    NAME,
    bundle,
    cell_that_installs,
    cell_that_points,
)
from ...editions.plain import plain_notebook
from ...source import Page, read_page
from ...source.editing import with_spans_replaced
from ...source.spans import Span, local_path
from .. import internals
from ..reading import course_of

ZIP = f"{NAME}.zip"


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", define_install_step, priority=600)
    app.connect("source-read", fill_in_comments)
    # The theme has added its buttons by priority 501.
    app.connect("html-page-context", add_buttons, priority=600)
    app.connect("build-finished", write_downloads, priority=400)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def define_install_step(_app: Sphinx, config: Config) -> None:
    url = config.html_theme_options["repository_url"]
    step = (
        f'Or, with git:\n\n```bash\npython -m pip install "riskmin[plain] @ git+{url}"\n```'
    )
    config.myst_substitutions = config.myst_substitutions | {
        "install_step": step if url else ""
    }


def fill_in_comments(_app: Sphinx, page: str, source: list[str]) -> None:
    """Put in what only the site knows. In the repository, the comments show nothing."""
    link = f'<a href="{"../" * page.count("/")}{ZIP}" download>Download {ZIP}</a>'
    source[0] = source[0].replace("<!-- zip_link -->", link)
    source[0] = source[0].replace("<!-- install_step -->", "{{ install_step }}")


def add_buttons(_app: Sphinx, page: str, _template: str, context: dict, *_: Any) -> None:
    def button(path: str, text: str, tooltip: str, icon: str, label: str) -> dict[str, str]:
        return {
            "type": "link",
            "url": context["pathto"](path, 1),
            "text": text,
            "tooltip": tooltip,
            "icon": f"fas fa-{icon}",
            "label": f"download-{label}-button",
        }

    for group in internals.header_buttons(context):
        if group.get("label") == "download-buttons":
            buttons = group["buttons"]
            if context["page_source_suffix"] == ".ipynb":
                buttons[0] |= {"text": "Source", "tooltip": "In MyST, for jupyterlab-myst"}
                path = f"plain/{page}.ipynb"
                buttons.insert(
                    0, button(path, "Notebook", "For any viewer", "code", "plain")
                )
            everything = button(ZIP, "All (.zip)", "Ready to run", "file-zipper", "zip")
            buttons.insert(-1, everything)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    course = course_of(app)
    url = app.config.html_theme_options["repository_url"]
    with zipfile.ZipFile(Path(app.outdir, ZIP), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in bundle(course.pages, course).items():
            archive.writestr(f"{NAME}/{path}", content)

    folder = Path(app.outdir, "plain")
    shutil.rmtree(folder, ignore_errors=True)
    first_cell = cell_that_installs(url) if url else cell_that_points(IN_THE_ZIP)
    for page in (page for page in course.pages if page.notebook):
        content = with_spans_replaced(page, partial(public_link, app, page))
        file = folder / page.path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            plain_notebook(read_page(page.root, page.path, content), first_cell)
        )


def public_link(app: Sphinx, source: Page, span: Span) -> str | None:
    """A notebook alone has no neighbors. Link to the site or the repository, if known."""
    path = local_path(source.path, span.target) if span.kind == "link" else None
    if path is None:
        return None
    course, anchor = course_of(app), urlsplit(span.target).fragment
    page = next((p for p in course.pages if path in (p.path, p.docname)), None)
    if page is source:
        return span.to(f"#{anchor}")
    if page and (site := app.config.html_baseurl):
        if known := internals.anchors(app.env, page.docname).get(anchor):
            anchor = known[1]
        address = f"{site.rstrip('/')}/{quote(page.docname)}.html"
    elif (
        page
        and not page.needs_the_site
        and (url := app.config.html_theme_options["repository_url"])
    ):
        address = f"{url}/blob/HEAD/{quote(page.path)}"
    else:
        return span.words
    return span.to(f"{address}#{anchor}".rstrip("#"))
