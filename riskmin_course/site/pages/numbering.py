"""Number theorems, exercises and equations from 1 on each page, as JupyterLab does."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .. import internals


def number_by_page(_app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Replace the book-wide numbers that Sphinx has just assigned."""
    vars(env)["book_wide_numbers"] = internals.numbers(env)
    by_page: internals.Numbers = {
        page: {
            kind: {label: (number,) for number, label in enumerate(labels, start=1)}
            for kind, labels in kinds.items()
        }
        for page, kinds in internals.numbers(env).items()
    }
    internals.set_numbers(env, by_page)
    return []


def restore_numbers(_app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Give Sphinx its own numbers back, or it would find every page changed."""
    internals.set_numbers(env, vars(env).get("book_wide_numbers", {}))
    return []


def number_equations(app: Sphinx, doctree: nodes.document) -> None:
    """Count every display of a notebook's text. Sphinx counts only those with a label."""
    page = app.env.docname
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    displays = [
        display
        for display in doctree.findall(nodes.math_block)
        if "text_latex" not in display["classes"]  # That is a cell's output.
    ]
    for number, display in enumerate(displays, start=1):
        display["number"] = number
        if label := display.get("label"):
            internals.set_equation_number(app.env, label, number)
