"""Fold each result's check into one line, and mark the captions of figures."""

import html
import re
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

logger = logging.getLogger(__name__)

CAPTION = re.compile(r"Figure \d+\.")


def raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


class ArrangeCells(SphinxPostTransform):
    default_priority = 198  # MyST-NB folds the code of hide-input cells at 199.
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if cell.get("nb_element") == "cell_code":
                self.fold_check(cell)
                mark_caption(cell)

    def fold_check(self, cell: nodes.container) -> None:
        tags = cell["cell_metadata"].get("tags", [])
        labels = [tag.removeprefix("checks:") for tag in tags if tag.startswith("checks:")]
        if not labels:
            return
        *others, last = (self.name_of(label, cell) for label in labels)
        subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
        line = html.escape(f"{subject} checked in code")
        cell["hide_mode"] = None
        cell.insert(0, raw(f'<details class="check"><summary>{line}</summary>'))
        cell.append(raw("</details>"))

    def name_of(self, label: str, cell: nodes.container) -> str:
        """Return "Theorem 2" for the label of a page's second theorem."""
        result = vars(self.env).get("proof_list", {}).get(label)
        if result is None:
            logger.warning("the tag checks:%s names no result", label, location=cell)
            return label
        numbers = self.env.toc_fignumbers.get(result["docname"], {})
        number = numbers.get(result["countertype"], {}).get(label, ())
        return " ".join([result["realtype"].title(), *map(str, number)])


def mark_caption(cell: nodes.container) -> None:
    after = cell.next_node(descend=False, siblings=True)
    if isinstance(after, nodes.paragraph) and CAPTION.match(after.astext()):
        after["classes"].append("riskmin-caption")
