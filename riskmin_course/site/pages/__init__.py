"""What every page of the site gets: one module per job, connected here."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from .. import internals
from . import assets, cells, execution, glossary, links, numbering, punctuation, repository


def forget_build_with_warnings(app: Sphinx, error: Exception | None) -> None:
    """Make the next build read every page again, or it would pass in silence."""
    if error or internals.has_warned(app):
        internals.forget_pages(app)


def configure(_app: Sphinx, config: Config) -> None:
    config.togglebutton_open_on_print = False  # Solutions print only if they are open.


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("book.css")
    app.add_css_file("boxes.css")
    app.add_css_file("math.css")
    app.add_css_file("cheat-sheet.css")
    app.add_js_file("opening.js")
    for script in ("book.js", "mathjax-breaks.js", "mathjax-typeset.js", "search.js"):
        app.add_js_file(script, loading_method="defer")
    # sphinx-togglebutton reads its settings at priority 500.
    app.connect("config-inited", configure, priority=400)
    app.connect("config-inited", repository.configure)
    # The theme has added its buttons by priority 501.
    app.connect("html-page-context", repository.mend_binder_link, priority=600)
    app.setup_extension(f"{__name__}.downloads")
    app.setup_extension(f"{__name__}.private")
    app.connect("config-inited", execution.configure_cache)
    app.connect("env-before-read-docs", execution.execute_in_parallel)
    # Sphinx assigns its numbers between these two, at priority 500.
    app.connect("env-get-updated", numbering.restore_numbers, priority=400)
    app.connect("env-get-updated", numbering.number_by_page, priority=600)
    app.connect("doctree-read", numbering.number_equations)
    app.connect("doctree-read", links.offer_labels)
    app.add_post_transform(cells.ArrangeCells)
    app.connect("doctree-resolved", glossary.add_initials)
    app.connect("doctree-resolved", punctuation.bind_to_formulas)
    app.connect("config-inited", assets.configure_mathjax)
    app.connect("html-page-context", assets.drop_thebe)
    app.connect("build-finished", assets.copy_mathjax)
    app.connect("build-finished", forget_build_with_warnings)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
