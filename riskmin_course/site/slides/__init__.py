"""Write a reveal.js deck for each section, from its page, and link the page to it."""

import html
import shutil
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from ...printing.decks import deck_path
from .. import internals
from ..reading import course_of
from . import marks
from .deck import slides

FONT = "dist/theme/fonts/source-sans-pro"
# Enabling sphinx-revealjs as an extension would add builders that the book does not use.
REVEAL_PARTS = [
    *("LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"),
    *(f"{FONT}/LICENSE", f"{FONT}/*.woff"),
]
DECK = """<!DOCTYPE html>
<!-- The class print-pdf turns off reveal.js's own styles for paper. -->
<html lang="en" class="print-pdf" data-theme="light">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} (slides)</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{static}/revealjs/dist/reveal.css">
<link rel="stylesheet" href="{static}/pygments.css">
<link rel="stylesheet" href="{static}/math.css">
<link rel="stylesheet" href="{static}/slides.css">
<link rel="stylesheet" href="{static}/slides-print.css" media="print">
<script defer src="{static}/revealjs/dist/reveal.js"></script>
<script defer src="{static}/revealjs/plugin/notes/notes.js"></script>
<script defer src="{static}/explorers.js"></script>
<script defer src="{static}/mathjax-breaks.js"></script>
<script defer src="{static}/mathjax-typeset.js"></script>
<script defer src="{static}/slides-fit.js"></script>
<script defer src="{static}/slides.js"></script>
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
    # A slide's own text comes after the page has numbered its equations, at priority 500,
    # and goes once its punctuation is bound to its formulas.
    app.connect("doctree-read", marks.read_marks, priority=700)
    app.connect("doctree-read", marks.mark_homework)
    app.connect("doctree-resolved", marks.hide_own_texts, priority=700)
    # The theme has added its buttons by priority 501.
    app.connect("html-page-context", write_deck, priority=600)
    app.connect("build-finished", copy_reveal)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def write_deck(app: Sphinx, page: str, _template: str, context: dict, *_: Any) -> None:
    source = course_of(app).page(page)
    if source is None or not source.key:
        return
    root, address = "../" * deck_path(page).count("/"), app.builder.get_target_uri(page)
    body = BeautifulSoup(context["body"], "html.parser")
    marks.apply_marks(body)
    for key in ("href", "src", "data-frames"):
        for tag in body.select(f"[{key}]"):
            if not urlsplit(target := str(tag[key])).scheme:
                tag[key] = root + urljoin(address, target)
    for link in body.select("a"):
        link["target"] = "_blank"  # The lecture keeps its place.

    title = app.env.titles[page].astext().replace("<no title>", source.stem)
    deck = DECK.format(
        title=html.escape(title),
        page=root + address,
        static=f"{root}_static",
        slides="".join(s.html() for s in slides(body, title, course_of(app).title)),
    )
    path = Path(app.outdir, deck_path(page))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(deck, encoding="utf-8")
    button = {
        "type": "link",
        "url": context["pathto"](quote(deck_path(page)), 1),
        "text": "Slides",
        "tooltip": "This section as slides",
        "label": "slides-button",
    }
    internals.header_buttons(context).insert(0, button)


def copy_reveal(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    source = Path(str(resources.files("sphinx_revealjs")), "_static", "revealjs")
    for file in (file for part in REVEAL_PARTS for file in source.glob(part)):
        target = Path(app.outdir, "_static", "revealjs", file.relative_to(source))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
