"""Put the loss lab on the page that holds `<div id="lab">`, and resolve links to it."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

import riskmin

from .. import internals
from ..reading import course_of

CONTROLS = Path(__file__).with_name("static") / "lab-controls.html"
# In the order in which they need each other. The logic touches no page.
LOGIC = "search losses regression density classification words data challenges address"
PAGE = "plot figures panels points pickers page"
SCRIPTS = ["formula.js", *(f"lab-{name}.js" for name in f"{LOGIC} {PAGE}".split())]


def is_lab(app: Sphinx, docname: str) -> bool:
    page = course_of(app).page(docname)
    return page is not None and page.is_lab


def line_styles() -> dict[str, dict[str, Any]]:
    """Return the book's color and dashes for each loss, and for the lab's other curves."""
    from riskmin.notebook import style  # Matplotlib loads only if there is a lab.

    exported = [getattr(riskmin, name) for name in riskmin.__all__]
    losses = [
        kind.__name__
        for kind in exported
        if isinstance(kind, type) and issubclass(kind, riskmin.Loss)
        if not kind.__name__.endswith("Loss") or kind is riskmin.LogLoss
    ]
    lines = {name: style(name) for name in [*losses, "positive", "negative"]}
    # The second loss needs a look of its own when both would be drawn alike.
    lines |= {"typed": style(riskmin.Loss()), "second": style("bias")}
    return {
        name: {
            "color": line["color"],
            "dashes": [] if line["linestyle"] == "-" else line["linestyle"][1],
        }
        for name, line in lines.items()
    }


def fill_page(app: Sphinx, docname: str, _template: str, context: dict, *_: Any) -> None:
    if not is_lab(app, docname):
        return
    styles = json.dumps(line_styles())
    context["body"] += CONTROLS.read_text(encoding="utf-8")
    context["body"] += f'<script type="application/json" id="lab-styles">{styles}</script>'
    app.add_css_file("lab.css")
    for script in SCRIPTS:
        app.add_js_file(script, loading_method="defer", priority=600)


class LinkToSetups(SphinxPostTransform):
    """Resolve `[words](lab.md#v=1&loss=l1)`, whose fragment is a set-up and no anchor."""

    default_priority = 8  # MyST resolves its links at 9, and would warn of this one.

    def run(self, **_: Any) -> None:
        for link in list(self.document.findall(addnodes.pending_xref)):
            target, fragment = internals.link_target(link)
            if fragment.startswith("v=") and is_lab(self.app, target):
                page = self.app.builder.get_relative_uri(link["refdoc"], target)
                # MyST has decoded all but the signs that structure an address.
                setup = quote(fragment, safe="%&=+,/:()*?")
                words = link[0].children or [nodes.Text("the loss lab")]
                link.replace_self(
                    nodes.reference("", "", *words, internal=True, refuri=f"{page}#{setup}")
                )


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", fill_page)
    app.add_post_transform(LinkToSetups)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
