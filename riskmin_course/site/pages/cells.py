"""Fold each result's check into one line, and mark the captions of figures."""

import html
import re
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from .. import internals

logger = logging.getLogger(__name__)

CAPTION = re.compile(r"Figure \d+\.")


def raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


class ArrangeCells(SphinxPostTransform):
    default_priority = 198  # MyST-NB folds the code of hide-input cells at 199.
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for cell in internals.code_cells(self.document):
            self.fold_check(cell)
            mark_caption(cell)

    def fold_check(self, cell: nodes.container) -> None:
        tags = internals.cell_tags(cell)
        labels = [tag.removeprefix("checks:") for tag in tags if tag.startswith("checks:")]
        if not labels:
            return
        *others, last = (self.name_of(label, cell) for label in labels)
        subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
        line = html.escape(f"{subject} checked in code")
        internals.leave_unfolded(cell)
        cell.insert(0, raw(f'<details class="check"><summary>{line}</summary>'))
        cell.append(raw("</details>"))

    def name_of(self, label: str, cell: nodes.container) -> str:
        name = internals.result_name(self.env, label)
        if name is None:
            logger.warning("the tag checks:%s names no result", label, location=cell)
        return name or label


def is_shown(node: nodes.Node) -> bool:
    """A mark for the slides may stand between a figure and its caption."""
    if not isinstance(node, nodes.Element):
        return False
    return not isinstance(node, nodes.raw) and "slide-text" not in node["classes"]


def mark_caption(cell: nodes.container) -> None:
    after = cell.next_node(is_shown, descend=False, siblings=True)
    if isinstance(after, nodes.paragraph) and CAPTION.match(after.astext()):
        after["classes"].append("riskmin-caption")
