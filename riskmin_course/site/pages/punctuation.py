"""Keep punctuation on the line of the formula that it touches."""

import re

from docutils import nodes
from sphinx.application import Sphinx

from ...source.hypertext import FORMULA_ENDING

OPENING = re.compile(r"[(“]+\Z")


def bind_to_formulas(_app: Sphinx, doctree: nodes.document, _page: str) -> None:
    """A browser may break a line on either side of an inline formula, as of an image."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        at = parent.index(formula)
        bound: list[nodes.Node] = [formula]
        before = parent[at - 1] if at else None
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(before, nodes.Text) and (opening := OPENING.search(before)):
            bound.insert(0, nodes.Text(opening[0]))
            parent[at - 1] = nodes.Text(before[: opening.start()])
        if isinstance(after, nodes.Text) and (ending := FORMULA_ENDING.match(after)):
            bound.append(nodes.Text(ending[0]))
            parent[at + 1] = nodes.Text(after[ending.end() :])
        if len(bound) > 1:
            parent[at] = nodes.inline("", "", *bound, classes=["bound"])
