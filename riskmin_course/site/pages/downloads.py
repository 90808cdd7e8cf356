"""Offer the plain edition: each notebook by itself, and all of them in one zip."""

import posixpath
import shutil
import zipfile
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from ...book import Files
from ...editions.abridge import edit_markdown, without_pages
from ...editions.bundle import (
    IN_THE_ZIP,
    NAME,
    SITE_ONLY,
    bundle,
    cell_that_installs,
    cell_that_points,
)
from ...editions.plain import plain_page
from ...errors import Refusal
from ...markup import replace_links

logger = logging.getLogger(__name__)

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

    for group in context.get("header_buttons", []):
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
    # Only the site's own pages: the folder may hold others that are not for students.
    paths = sorted(Path(app.env.doc2path(page, False)) for page in app.env.found_docs)
    pages = {path.as_posix(): Path(app.srcdir, path).read_bytes() for path in paths}
    with zipfile.ZipFile(Path(app.outdir, ZIP), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in bundle(pages, plain_or_source).items():
            archive.writestr(f"{NAME}/{path}", content)

    folder = Path(app.outdir, "plain")
    shutil.rmtree(folder, ignore_errors=True)
    for path, content in single_notebooks(app, pages).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def single_notebooks(app: Sphinx, pages: Files) -> Files:
    url = app.config.html_theme_options["repository_url"]
    first_cell = cell_that_installs(url) if url else cell_that_points(IN_THE_ZIP)
    notebooks = {}
    for path, content in without_pages(pages, SITE_ONLY).items():
        if path.endswith(".ipynb"):
            relink = partial(replace_links, new=partial(public_link, app, path))
            notebooks[path] = plain_or_source(
                path, edit_markdown(path, content, relink), first_cell
            )
    return notebooks


def public_link(app: Sphinx, source: str, words: str, target: str) -> str:
    """A notebook alone has no neighbors: link to the site, or else to the repository."""
    parts = urlsplit(target)
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), parts.path))
    page, anchor = posixpath.splitext(path)[0], parts.fragment
    if not parts.scheme and parts.path and page in app.env.found_docs:
        if site := app.config.html_baseurl:
            if known := app.env.metadata[page].get("myst_slugs", {}).get(anchor):
                anchor = known[1]
            target = f"{site.rstrip('/')}/{quote(page)}.html#{anchor}".rstrip("#")
        elif url := app.config.html_theme_options["repository_url"]:
            target = f"{url}/blob/HEAD/{quote(path)}#{anchor}".rstrip("#")
    return f"[{words}]({target})"


def plain_or_source(path: str, content: bytes, first_cell: str) -> bytes:
    """A lecturer's page may use any of MyST. That is a warning, which she can suppress."""
    try:
        return plain_page(path, content, first_cell)
    except Refusal as refusal:
        message = f"{refusal}, so its download stays in MyST"
        logger.warning(message, type="riskmin", subtype="plain", once=True)
        return content
