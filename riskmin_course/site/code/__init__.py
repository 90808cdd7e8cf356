"""Give each coding exercise an editor, and run its check in the reader's browser."""

import html
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from ...source import Exercise, Page
from .. import internals
from ..practice.answers import exercise_name
from ..reading import course_of
from . import runtime
from .needs import imports_of, missing_in_browser

logger = logging.getLogger(__name__)

# The first two keep her progress, also on a page that has no answer boxes.
SCRIPTS = ["record.js", "progress.js", "code-text.js", "code-editor.js"]


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", add_editors, priority=600)
    # After the scripts of the answer boxes, which have an order of their own.
    app.connect("html-page-context", add_files, priority=510)
    app.connect("build-finished", write_script)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def add_editors(app: Sphinx, doctree: nodes.document) -> None:
    page = course_of(app).page(app.env.docname)
    if page is None or page.notebook is None:
        return
    shown = {page.cells[internals.cell_index(c)]: c for c in internals.code_cells(doctree)}
    for exercise in page.exercises:
        coding = exercise.coding
        if coding is None or coding.stub not in shown:
            continue
        stub = shown[coding.stub]
        if missing := missing_in_browser(coding, page):
            needs = f"needs {', '.join(missing)}, which Python in the page does not have"
            # No warning, which would fail the build of a course that has no fault.
            logger.info("%s: %s %s.", coding.stub.place, coding.function, needs)
            markup = (
                f'<p class="code-elsewhere exercise-cell screen-only">This exercise '
                f"{html.escape(needs)}. Solve it in {_notebook_link(page)}.</p>"
            )
        else:
            markup = _editor(exercise, page)
            if coding.check in shown:
                shown[coding.check].parent.remove(shown[coding.check])
        stub.parent.insert(
            stub.parent.index(stub) + 1, nodes.raw("", markup, format="html")
        )


def _notebook_link(page: Page) -> str:
    address = f"{'../' * page.docname.count('/')}plain/{quote(page.docname)}.ipynb"
    return f'<a href="{address}" download>this page’s notebook</a>'


def task_of(exercise: Exercise, page: Page) -> dict[str, Any]:
    """Return all that the page knows of an exercise. That leaves out its solution."""
    assert exercise.coding
    return {
        "item": f"code/{exercise_name(exercise, page)}",
        "name": exercise.coding.function,
        "imports": list(imports_of(exercise.coding, page).values()),
        "stub": exercise.coding.stub.source,
        "check": exercise.coding.check.source,
    }


def _editor(exercise: Exercise, page: Page) -> str:
    """Return the editor's place, which offers the notebook until a script fills it."""
    task = html.escape(json.dumps(task_of(exercise, page)))
    return (
        f'<div class="code-task exercise-cell" data-task="{task}">'
        f'<p class="code-elsewhere">You can solve this in {_notebook_link(page)}.</p></div>'
    )


def add_files(app: Sphinx, _page: str, _template: str, context: dict, *_: Any) -> None:
    if 'class="code-task' in context.get("body", ""):
        app.add_css_file("code.css")
        for script in SCRIPTS:
            app.add_js_file(script, loading_method="defer")


def write_script(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        runtime.write_script(Path(app.outdir))
