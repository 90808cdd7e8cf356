"""Write nodes back as ordinary Markdown, which needs no MyST.

`plain_markdown` is for a page that stays a page. Its boxes are `<blockquote>` and its
folds `<details>`, with blank lines inside, since Markdown's own `>` would corrupt several
lines of mathematics in JupyterLab. `flat_markdown` is for a text that leaves its page.
"""

import base64
import html
import mimetypes
import re
from collections.abc import Iterable
from urllib.parse import unquote

from ..errors import Refusal
from .markup import LITERAL, lines_of
from .nodes import Code, Directive, Equation, Mark, Node, continued
from .page import Page
from .solutions import is_solution
from .spans import (
    REFERENCES,
    Span,
    heading_anchor,
    is_comparison,
    local_path,
    replace_spans,
)

# These take no title, so words after their name belong to the body.
_NOTES = {
    *("attention", "caution", "danger", "error", "hint", "important", "note"),
    *("seealso", "tip", "warning"),
}
_SITE_ONLY = {"eval-rst", "raw", "tableofcontents", "bibliography", "contents", "index"}


def plain_markdown(nodes: Iterable[Node], page: Page) -> str:
    """Keep folds, anchors and links, and give references the site's numbers."""
    return _Plain(page).blocks(nodes)


def flat_markdown(nodes: Iterable[Node], page: Page) -> str:
    """Write no HTML and no link to a page of the course. Images become data addresses."""
    return _Flat(page).blocks(nodes)


class _Flat:
    def __init__(self, page: Page) -> None:
        self.page = page

    def blocks(self, nodes: Iterable[Node]) -> str:
        blocks = []
        for node in nodes:
            if isinstance(node, str):
                blocks.append(self.prose(node).strip("\n"))
            elif not isinstance(node, Mark) and (text := self.block(node)):
                first, *rest = lines_of(text)
                margin = continued(node.margin)
                rest = [
                    (margin if line.strip() else margin.rstrip()) + line for line in rest
                ]
                blocks.append("".join([node.margin, first, *rest]))
        return "\n\n".join(block for block in blocks if block.strip())

    def prose(self, text: str) -> str:
        # Targets and comments, in MyST's own forms.
        return replace_spans(re.sub(r"(?m)^(?:\(\S+\)=|%.*)[ \t]*$", "", text), self.span)

    def span(self, span: Span) -> str | None:
        if span.kind == "comment":
            return ""
        if span.kind == "image":
            return self.image(span)
        if span.kind == "link":
            return self.link(span)
        if span.kind == "{math}":
            return f"${span.written.partition('`')[2][:-1]}$"
        if span.kind in REFERENCES and (target := self.page.targets.get(span.target)):
            return self.reference(span.words or target.caption, span.target)
        return (span.words or span.target) if span.kind.startswith("{") else None

    def link(self, span: Span) -> str | None:
        is_local = span.target.startswith("#") or local_path(self.page.path, span.target)
        return self.prose(span.words) if is_local else None

    def reference(self, words: str, _label: str) -> str:
        return words

    def image(self, span: Span) -> str | None:
        if span.target.startswith("attachment:"):
            name = unquote(span.target.removeprefix("attachment:"))
            for cell in self.page.cells:
                stored = cell.stored.get("attachments", {}).get(name)
                if stored and span.written in cell.source:
                    kind, data = next(iter(stored.items()))
                    return span.to(f"data:{kind};base64,{''.join(''.join(data).split())}")
        elif (path := local_path(self.page.path, span.target)) is None:
            return None
        elif (file := self.page.root / path).is_file():
            data = base64.b64encode(file.read_bytes()).decode()
            return span.to(f"data:{mimetypes.guess_type(path)[0]};base64,{data}")
        raise Refusal(f"{self.page.path}: the image {span.target} does not exist.")

    def block(self, node: Code | Equation | Directive) -> str:
        if isinstance(node, Code):
            fence = "````" if "```" in node.text else "```"
            return f"{fence}{node.language}\n{node.text}{fence}"
        if isinstance(node, Equation):
            return self.equation(node)
        if node.name in _SITE_ONLY or node.name.endswith("-end"):
            return ""
        body = self.blocks(node.body)
        if node.name in LITERAL:
            return body
        if node.name in ("image", "figure"):
            image = Span("image", node.options.get("alt", ""), "", "").to(node.title)
            return f"{self.prose(image)}\n\n{body}".rstrip()
        if node.name == "glossary":
            return re.sub(r"(?m)((?:^\S.*\n)+)((?:^ .*\n?)+)", _glossary_entry, body)
        title = self.prose(node.title)
        if node.name in _NOTES:
            title, body = node.caption, f"{title}\n{body}".strip()
        elif node.kind == "solution":
            title = "Solution"
        elif node.kind == "exercise" or node.name.startswith("prf:"):
            title = f"{node.caption} ({title})" if title else node.caption
        return self.box(node, title, body)

    def equation(self, node: Equation) -> str:
        tag = rf" \tag{{{node.number}}}" if node.label else ""
        return f"$$\n{node.tex}{tag}\n$$"

    def box(self, _node: Directive, title: str, body: str) -> str:
        return f"**{title}**\n\n{body}" if title else body


class _Plain(_Flat):
    def prose(self, text: str) -> str:
        def as_text(span: Span) -> str | None:
            if span.kind == "tag" and is_comparison(span.written, self.page.text):
                return html.escape(span.written)
            return None

        text = replace_spans(text, as_text)
        text = re.sub(r"(?m)^\((\S+)\)=[ \t]*$", lambda t: f"{_anchor(t[1])}\n", text)
        text = re.sub(
            r"(?m)^#{2,3} (.+)",
            lambda h: h[0] + _anchor(heading_anchor(html.unescape(h[1]))),
            text,
        )
        # VS Code leaves "$i$th" raw without an invisible joiner.
        return re.sub("\0(?=\\w)", "&#8288;", super().prose(text)).replace("\0", "")

    def span(self, span: Span) -> str | None:
        return f"{span.written}\0" if span.kind == "formula" else super().span(span)

    def link(self, span: Span) -> None:
        return None

    def reference(self, words: str, label: str) -> str:
        return f"[{words}](#{label})"

    def image(self, span: Span) -> str | None:
        """A notebook that is downloaded alone has its attachments, but no other files."""
        return None if span.target.startswith("attachment:") else super().image(span)

    def equation(self, node: Equation) -> str:
        return f"{_anchor(node.label)}\n\n{super().equation(node)}".lstrip()

    def box(self, node: Directive, title: str, body: str) -> str:
        for question in (q for q in self.page.questions if q.box is node and q.options):
            # All options come first, since not every viewer shows a formula in a summary.
            asked = [*question.statement, *(o.box.title for o in question.options)]
            folds = [
                _fold(f"Is {option.letter} right?", self.blocks(option.box.body))
                for option in question.options
            ]
            rest = self.blocks([*question.hints, *question.solutions])
            body = "\n\n".join(filter(None, [self.blocks(asked), *folds, rest]))
        anchor = _anchor(node.label)
        if node.is_fold or is_solution(node):
            if re.search(r"[$`*_\[]", title):
                return f"{anchor}**{title}**\n\n{_fold('Show', body)}"
            return _fold(anchor + html.escape(title or "Show"), body)
        if not title:
            return f"{anchor}\n\n{body}".strip()
        return f"<blockquote>\n\n{anchor}**{title}**\n\n{body}\n\n</blockquote>"


def _glossary_entry(entry: re.Match[str]) -> str:
    terms = ", ".join(f"**{term}**" for term in entry[1].splitlines())
    return f"{terms}. {re.sub('(?m)^ +', '', entry[2])}"


def _fold(summary: str, body: str) -> str:
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _anchor(label: str) -> str:
    return f'<a id="{html.escape(label)}"></a>' if label else ""
