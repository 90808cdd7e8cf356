"""Show the course's own title, and let every title stay text."""

from typing import Any

from markupsafe import escape
from sphinx.application import Sphinx
from sphinx.config import Config

from ...source import BOOK
from ...source.contents import read_yaml


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", follow_the_title)
    app.connect("html-page-context", escape_titles, priority=600)  # After the theme's.
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def follow_the_title(_app: Sphinx, config: Config) -> None:
    """Stored copies repeat the book's title as the logo, where a lecturer overlooks it."""
    logo = config.html_theme_options.get("logo") or {}
    if logo.get("text") == read_yaml(BOOK / "_config.yml").get("title"):
        logo.pop("text", None)


def escape_titles(_app: Sphinx, _page: str, _template: str, context: dict, *_: Any) -> None:
    """The theme puts these into the page as they are."""
    for name in ("docstitle", "pagetitle", "author"):
        if isinstance(context.get(name), str):
            context[name] = escape(context[name])
