"""Write a page in ordinary Markdown, which any notebook viewer shows.

Boxes are `<blockquote>` and folds are `<details>`, with blank lines inside. Markdown's own
`>` would corrupt several lines of mathematics in JupyterLab.
"""

import html
import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from ..errors import Refusal
from ..markup import (
    CODE_SPAN,
    FORMULA,
    KERNEL,
    NUMBERED,
    Code,
    Directive,
    Equation,
    Node,
    Page,
    notebook_bytes,
    read_page,
)

_NOTES = {"attention", "caution", "hint", "important", "note", "tip", "warning"}
_ROLE = r"\{(?P<role>[\w:-]+)\}`(?P<content>[^`]+)`"
_INLINE = re.compile(rf"{_ROLE}|{CODE_SPAN}|(?P<formula>{FORMULA})(?P<suffix>\w?)")


def plain_page(path: str, content: bytes, first_cell: str) -> bytes:
    """Convert a `.md` or `.ipynb` file. A notebook with code begins with `first_cell`."""
    page = read_page(Path(path), content)
    if path.endswith(".md"):
        return f"{_with_anchors(page.cells[0].nodes, page)}\n".encode()
    cells = [
        cell.stored | {"source": _with_anchors(cell.nodes, page).splitlines(keepends=True)}
        if cell.stored["cell_type"] == "markdown"
        else cell.stored
        for cell in page.cells
        # Few viewers fold code, and the check of a solution gives it away.
        if cell.stored["cell_type"] != "code" or "solution" not in cell.tags
    ]
    notebook = json.loads(content)
    if any(cell["cell_type"] == "code" for cell in cells):
        set_up = {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {"jupyter": {"source_hidden": True}},
            "outputs": [],
            "source": first_cell.splitlines(keepends=True),
        }
        # Cells have ids from format 4.5 on, and must have none before.
        cells.insert(0, set_up | ({"id": "set-up"} if "id" in cells[0] else {}))
    # The kernel that another editor saved would be missing on a student's machine.
    metadata = notebook["metadata"] | {"kernelspec": KERNEL}
    return notebook_bytes(notebook | {"cells": cells, "metadata": metadata})


def markdown(nodes: Iterable[Node], page: Page) -> str:
    """Return part of a page as Markdown, with dollar signs around its mathematics."""
    blocks = [
        inline(node, page).strip("\n")
        if isinstance(node, str)
        else textwrap.indent(_block(node, page), " " * node.indent)
        for node in nodes
    ]
    return "\n\n".join(block for block in blocks if block.strip())


def inline(text: str, page: Page) -> str:
    """Replace the roles in a text by links that bear the site's numbers."""

    def replace(found: re.Match[str]) -> str:
        if found["suffix"]:  # VS Code leaves "$i$th" raw without this invisible joiner.
            return f"{found['formula']}&#8288;{found['suffix']}"
        return (
            _reference(found["role"], found["content"], page) if found["role"] else found[0]
        )

    return _INLINE.sub(replace, text)


def _reference(role: str, content: str, page: Page) -> str:
    explicit = re.fullmatch(r"(?s)(.+?)\s*<(.+)>", content)
    words, label = explicit.groups() if explicit else ("", content)
    if role == "term":
        return words or label
    if role not in ("eq", "prf:ref", "ref"):
        raise Refusal(f"{page.name}: the plain edition does not know the role {{{role}}}")
    target = page.targets.get(label)
    if target is None:
        raise Refusal(f"{page.name}: {{{role}}}`{label}` names no label on this page")
    name = f"({target.number})" if isinstance(target, Equation) else target.caption
    return f"[{words or name}](#{label})"


def _block(node: Code | Equation | Directive, page: Page) -> str:
    if isinstance(node, Code):
        fence = "````" if "```" in node.text else "```"
        return f"{fence}{node.language}\n{node.text}{fence}"
    if isinstance(node, Equation):
        if not node.label:
            return f"$$\n{node.tex}\n$$"
        return f"{_anchor(node.label)}\n\n$$\n{node.tex} \\tag{{{node.number}}}\n$$"

    title, body = _title(node, page), markdown(node.body, page)
    if node.name == "glossary":
        entry = r"(?m)((?:^\S.*\n)+)((?:^ .*\n?)+)"
        return re.sub(entry, _glossary_entry, body)
    if "quiz" in node.classes:
        body = _quiz(node.body, page)
    if node.name in ("dropdown", "solution") or "dropdown" in node.classes:
        # Viewers disagree about Markdown and mathematics in a summary.
        if re.search(r"[$`*_\[]", title):
            return f"{_anchor(node.label)}**{title}**\n\n{_fold('Show', body)}"
        return _fold(_anchor(node.label) + html.escape(title), body)
    return f"<blockquote>\n\n{_anchor(node.label)}**{title}**\n\n{body}\n\n</blockquote>"


def _title(node: Directive, page: Page) -> str:
    title = inline(node.title, page)
    if node.name in ("admonition", "dropdown", "glossary"):
        return title
    if node.name in NUMBERED or node.name in _NOTES or node.name == "prf:proof":
        return f"{node.caption} ({title})" if title else node.caption
    if node.name == "solution":
        return "Solution"
    raise Refusal(
        f"{page.name}: the plain edition does not know the directive {{{node.name}}}"
    )


def _quiz(nodes: list[Node], page: Page) -> str:
    """Return the question with all its options, and then a fold for each of them."""
    question: list[Node] = []
    folds = []
    for node in nodes:
        if isinstance(node, Directive) and node.name == "dropdown":
            letter = html.escape(node.title.partition(".")[0])
            folds.append(_fold(f"Is {letter} right?", markdown(node.body, page)))
            question.append(node.title)
        else:
            question.append(node)
    return "\n\n".join([markdown(question, page), *folds])


def _glossary_entry(entry: re.Match[str]) -> str:
    terms = ", ".join(f"**{term}**" for term in entry[1].splitlines())
    return f"{terms}. {textwrap.dedent(entry[2])}"


def _fold(summary: str, body: str) -> str:
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _anchor(label: str) -> str:
    return f'<a id="{html.escape(label)}"></a>' if label else ""


def _with_anchors(nodes: list[Node], page: Page) -> str:
    """Convert a cell, and give each heading the anchor by which MyST links to it."""

    def add_anchor(heading: re.Match[str]) -> str:
        words = re.sub(FORMULA, "", heading[1]).lower().replace(" ", "-")
        return heading[0] + _anchor(re.sub(r"[^\w-]", "", words))

    return markdown(
        (
            re.sub(r"(?m)^#{2,3} (.+)", add_anchor, n) if isinstance(n, str) else n
            for n in nodes
        ),
        page,
    )
