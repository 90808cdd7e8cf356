"""Write a reveal.js deck for each section, from its page, and link the page to it."""

import html
import shutil
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from ...book import section_key
from .deck import slides

FONT = "dist/theme/fonts/source-sans-pro"
# Enabling sphinx-revealjs as an extension would add builders that the book does not use.
REVEAL_PARTS = [
    *("LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"),
    *(f"{FONT}/LICENSE", f"{FONT}/*.woff"),
]
DECK = """<!DOCTYPE html>
<html lang="en" data-theme="light">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} (slides)</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../_static/revealjs/dist/reveal.css">
<link rel="stylesheet" href="../_static/pygments.css">
<link rel="stylesheet" href="../_static/math.css">
<link rel="stylesheet" href="../_static/slides.css">
<script defer src="../_static/revealjs/dist/reveal.js"></script>
<script defer src="../_static/revealjs/plugin/notes/notes.js"></script>
<script defer src="../_static/book.js"></script>
<script defer src="../_static/mathjax-breaks.js"></script>
<script defer src="../_static/mathjax-typeset.js"></script>
<script defer src="../_static/slides.js"></script>
</head>
<body data-math-room="640">
<article class="reveal"><div class="slides">
{slides}</div></article>
<footer><a href="{page}">{title}</a>
<span>Space: next · →: past a proof · F: full screen · S: notes · Esc: overview</span>
</footer>
</body>
</html>
"""


def setup(app: Sphinx) -> dict[str, Any]:
    # The theme has added its buttons by priority 501.
    app.connect("html-page-context", write_deck, priority=600)
    app.connect("build-finished", copy_reveal)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def write_deck(app: Sphinx, page: str, _template: str, context: dict, *_: Any) -> None:
    source = Path(app.env.doc2path(page))
    if page not in app.env.found_docs or not section_key(source.name):
        return
    address = app.builder.get_target_uri(page)
    body = BeautifulSoup(context["body"], "html.parser")
    for tag in body.select("a[href], [src]"):
        key = "href" if tag.name == "a" else "src"
        if not urlsplit(target := str(tag[key])).scheme:
            tag[key] = f"../{urljoin(address, target)}"
        if tag.name == "a":
            tag["target"] = "_blank"  # The lecture keeps its place.

    path = Path(app.outdir, "slides", f"{source.stem}.html")
    path.parent.mkdir(exist_ok=True)
    deck = DECK.format(
        title=html.escape(app.env.titles[page].astext()),
        page=f"../{address}",
        slides="".join(slide.html() for slide in slides(body, app.config.html_title)),
    )
    path.write_text(deck, encoding="utf-8")
    button = {
        "type": "link",
        "url": context["pathto"](f"slides/{quote(path.name)}", 1),
        "text": "Slides",
        "tooltip": "This section as slides",
        "label": "slides-button",
    }
    context.get("header_buttons", []).insert(0, button)


def copy_reveal(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    source = Path(str(resources.files("sphinx_revealjs")), "_static", "revealjs")
    for file in (file for part in REVEAL_PARTS for file in source.glob(part)):
        target = Path(app.outdir, "_static", "revealjs", file.relative_to(source))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
