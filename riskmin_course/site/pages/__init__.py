"""What every page of the site gets: one module per job, connected here."""

from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from .. import internals
from . import (
    assets,
    boxes,
    cells,
    execution,
    figures,
    glossary,
    icons,
    links,
    numbering,
    punctuation,
    repository,
)

SCRIPTS = [
    *("links.js", "back.js", "explorers.js", "tables.js", "paper.js"),
    *("mathjax-breaks.js", "mathjax-typeset.js"),
]


def forget_build_with_warnings(app: Sphinx, error: Exception | None) -> None:
    """Make the next build read every page again, or it would pass in silence."""
    if error or internals.has_warned(app):
        internals.forget_pages(app)


def rewrite_for_page_and_deck(
    app: Sphinx, page: str, _template: str, context: dict, *_: Any
) -> None:
    if "body" in context:
        body = BeautifulSoup(context["body"], "html.parser")
        figures.move_frames(app, page, body)
        context["body"] = str(body)


def rewrite_for_page(
    app: Sphinx, page: str, _template: str, context: dict, *_: Any
) -> None:
    if "body" in context:
        body = BeautifulSoup(context["body"], "html.parser")
        figures.move_stills(app, page, body)
        boxes.fold(body)
        boxes.drop_repeated_ids(body)
        boxes.name_code_folds(body)
        boxes.mark_indents(body)
        boxes.mark_screen_only(body)
        context["body"] = str(body)


def setup(app: Sphinx) -> dict[str, Any]:
    for style in ("icons.css", "book.css", "boxes.css", "math.css", "paper.css"):
        app.add_css_file(style)
    app.add_js_file("opening.js")
    for script in SCRIPTS:
        app.add_js_file(script, loading_method="defer")
    app.connect("config-inited", repository.configure)
    # The theme has added its buttons by priority 501.
    app.connect("html-page-context", repository.mend_launch_links, priority=600)
    app.setup_extension(f"{__name__}.downloads")
    app.setup_extension(f"{__name__}.private")
    app.setup_extension(f"{__name__}.titles")
    app.connect("config-inited", execution.configure_cache)
    app.connect("env-before-read-docs", execution.execute_in_parallel)
    # Sphinx assigns its numbers between these two, at priority 500.
    app.connect("env-get-updated", numbering.restore_numbers, priority=400)
    app.connect("env-get-updated", numbering.number_by_page, priority=600)
    app.connect("doctree-read", numbering.number_equations)
    # Sphinx collects the headings for the table of contents at priority 500.
    app.connect("doctree-read", links.prefer_labels, priority=400)
    app.connect("doctree-read", links.offer_labels)
    app.add_post_transform(cells.ArrangeCells)
    app.connect("doctree-resolved", glossary.add_initials)
    app.connect("doctree-resolved", glossary.explain_synonyms)
    app.connect("build-finished", glossary.write_terms)
    app.connect("doctree-resolved", punctuation.bind_to_formulas)
    app.connect("config-inited", assets.configure)
    app.connect("builder-inited", icons.write_style)
    app.connect("html-page-context", assets.choose_files, priority=700)
    # A deck is cut from its page at priority 600.
    app.connect("html-page-context", rewrite_for_page_and_deck, priority=550)
    app.connect("html-page-context", rewrite_for_page, priority=700)
    app.connect("build-finished", figures.remove_those_of_lost_pages)
    app.connect("build-finished", assets.copy_mathjax)
    app.connect("build-finished", forget_build_with_warnings)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
