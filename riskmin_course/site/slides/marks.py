"""Carry an author's marks from a page's source to its HTML, where the deck is cut.

A slide's own text joins the page while Sphinx resolves references, so it may use `{eq}`
and `{prf:ref}`. It then becomes an encoded comment, which no reader and no search sees.
"""

from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Comment, Tag
from docutils import nodes
from docutils.utils import new_document
from myst_parser.parsers.sphinx_ import MystParser
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.transforms import SphinxSmartQuotes

from ...source import Mark
from ...source.markup import parse
from .. import internals
from ..reading import course_of

# The values of a block's attribute `data-slide`. An own text that is itself marked
# `<!-- slide -->` stands APART from its neighbors.
SHOWN, HIDDEN, OWN, APART = "shown", "hidden", "own", "apart"
PREFIX = "riskmin-slide "


def comment(kind: str, content: str = "") -> nodes.raw:
    return nodes.raw("", f"<!--{PREFIX}{kind} {quote(content)}-->", format="html")


def read_marks(_app: Sphinx, doctree: nodes.document) -> None:
    for raw in list(doctree.findall(nodes.raw)):
        content = raw.astext().strip()
        is_comment = content.startswith("<!--") and content.find("-->") == len(content) - 3
        if not is_comment or isinstance(raw.parent, nodes.TextElement):
            continue
        match parse(content):
            case [Mark(name="no slide")]:
                raw.replace_self(comment(HIDDEN))
            case [Mark(name="slide", text="")]:
                raw.replace_self(comment(SHOWN))
            case [Mark(name="slide", text=markdown)]:
                text = new_document(doctree["source"], doctree.settings)
                MystParser().parse(markdown, text)
                SphinxSmartQuotes(text, startnode=None).apply()
                raw.replace_self(
                    nodes.container("", *text.children, classes=["slide-text"])
                )


def mark_homework(app: Sphinx, doctree: nodes.document) -> None:
    """Name the code cells of exercises and solutions, whichever tags they have."""
    page = course_of(app).page(app.env.docname)
    if page is None or page.notebook is None:
        return
    codings = [exercise.coding for exercise in page.exercises if exercise.coding]
    for shown in internals.code_cells(doctree):
        cell = page.cells[internals.cell_index(shown)]
        if cell.is_solution:
            shown["classes"].append("solution-cell")
        elif any(cell is coding.stub or cell is coding.check for coding in codings):
            shown["classes"].append("exercise-cell")


def hide_own_texts(app: Sphinx, doctree: nodes.document, _page: str) -> None:
    for text in list(doctree.findall(nodes.container)):
        if "slide-text" in text["classes"]:
            content = ""
            if isinstance(app.builder, StandaloneHTMLBuilder):
                content = app.builder.render_partial(text.deepcopy())["fragment"]
            text.parent.replace(text, comment(OWN, content))


def apply_marks(page: BeautifulSoup) -> None:
    """Unpack each own text, and give each marked block its `data-slide`."""
    # Backward, so that an own text is there when the mark above it looks for its block.
    for node in reversed([node for node in page.descendants if isinstance(node, Comment)]):
        if node.startswith(PREFIX):
            kind, content = node.removeprefix(PREFIX).split(" ")
            if kind == OWN:
                text = BeautifulSoup(unquote(content), "html.parser").select("div")[0]
                text.attrs = {"data-slide": OWN}
                node.insert_before(text)
            elif block := marked_block(node, kind):
                block["data-slide"] = APART if is_own(block) else kind
        node.extract()


def marked_block(mark: Comment | Tag, kind: str) -> Tag | None:
    for block in mark.find_next_siblings():
        is_label = block.name == "span" and not block.contents
        if not is_label and not (kind == HIDDEN and is_own(block)):
            return block
    # A mark above a heading is the last thing in the part before that heading.
    part = mark.parent
    return marked_block(part, kind) if part and part.name == "section" else None


def mark_of(block: Tag) -> str:
    return str(block.get("data-slide", ""))


def is_own(block: Tag) -> bool:
    return mark_of(block) in (OWN, APART)
