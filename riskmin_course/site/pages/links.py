"""Let `[words](page.ipynb#label)` point to any label, where MyST knows only headings."""

from docutils import nodes
from sphinx.application import Sphinx

from .. import internals


def offer_labels(app: Sphinx, doctree: nodes.document) -> None:
    """Add a page's labels to its headings. MyST warns of a link to anything else."""
    anchors = internals.anchors(app.env, app.env.docname)
    for node in doctree.findall(nodes.Element):
        for name in node["ids"]:
            anchors.setdefault(name, (node.line, name, name))
        if isinstance(node, nodes.math_block) and (label := node.get("label")):
            anchors[label] = (node.line, nodes.make_id(f"equation-{label}"), label)
        elif (label := node.get("label")) in node["ids"]:
            anchors[label] = (node.line, label, label)


def prefer_labels(app: Sphinx, doctree: nodes.document) -> None:
    """Give a heading another id where a box has the same one as its label.

    The heading "L1 loss" and a definition labeled `l1-loss` are such a pair.
    """
    labels = {node.get("label") for node in doctree.findall(nodes.Element)}
    anchors = internals.anchors(app.env, app.env.docname)
    for section in doctree.findall(nodes.section):
        if section["ids"] and (old := section["ids"][0]) in labels:
            section["ids"][0] = new = f"{old}-heading"
            for name, (line, target, title) in anchors.items():
                if target == old:
                    anchors[name] = (line, new, title)
