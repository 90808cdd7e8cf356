"""Find links, images, roles and comments within prose, and replace them where they stand.

markdown-it keeps no positions within a paragraph, and an edit must leave the author's
other characters as they are. So this is one pattern, which steps over code and formulas.
"""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

_CODE = r"(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
_FORMULA = r"(?<!\\)\$\$?(?:[^$\n]|\n(?!\n))+\$\$?"
_WORDS = r"(?:\$[^$]+\$|\[[^\[\]]*\](?:\([^()]*\))?|[^\[\]$])*"
_TARGET = r"[^()\s]"
for _ in range(6):  # Brackets may nest in an address, as in a formula for the lab.
    _TARGET = rf"(?:[^()\s]|\({_TARGET}*\))"
_TARGET = rf"<[^<>\n]*>|{_TARGET}+"
_SPAN = re.compile(
    r"(?P<comment><!--(?s:.*?)-->)"
    r"|(?<=\w)(?P<tag><[A-Za-z][^<>$`\n]*>)"
    r"|\{(?P<role>[\w:-]+)\}`(?P<content>[^`]+)`"
    rf"|{_CODE}|(?P<formula>{_FORMULA})"
    rf"|(?P<bang>!?)\[(?P<words>{_WORDS})\]\((?P<target>{_TARGET})(?:\s+[\"'][^\n]*?[\"'])?\)"
)

# The roles that point to a label, and show its number unless they bring their own words.
REFERENCES = ("{eq}", "{prf:ref}", "{ref}", "{numref}")


class Span(NamedTuple):
    kind: str  # link, image, formula, code, comment, tag, or a role such as "{eq}".
    words: str  # What the reader sees. Empty for a role that names only its target.
    target: str
    written: str

    def to(self, target: str) -> str:
        """Write this link or image with another target."""
        if target == self.target:
            return self.written
        address = f"<{target}>" if " " in target else target
        return f"{'!' * (self.kind == 'image')}[{self.words}]({address})"


def _span(found: re.Match[str]) -> Span:
    if found["role"]:
        explicit = re.fullmatch(r"(?s)(.+?)\s*<(.+)>", found["content"])
        words, target = explicit.groups() if explicit else ("", found["content"])
        return Span(f"{{{found['role']}}}", words, target, found[0])
    if found["target"]:
        kind = "image" if found["bang"] else "link"
        return Span(kind, found["words"], found["target"].strip("<>"), found[0])
    kind = next((name for name in ("comment", "formula", "tag") if found[name]), "code")
    return Span(kind, "", "", found[0])


def spans(text: str) -> list[Span]:
    """Return the spans of a text, and those within the words of its links."""
    found = [_span(match) for match in _SPAN.finditer(text)]
    return found + [s for link in found if link.kind == "link" for s in spans(link.words)]


def located_spans(text: str) -> list[tuple[Span, int, int]]:
    return [(_span(match), match.start(), match.end()) for match in _SPAN.finditer(text)]


def replace_spans(text: str, new: Callable[[Span], str | None]) -> str:
    """Replace each span for which `new` returns a text."""

    def replace(found: re.Match[str]) -> str:
        replacement = new(_span(found))
        return found[0] if replacement is None else replacement

    return _SPAN.sub(replace, text)


def is_comparison(tag: str, text: str) -> bool:
    """Tell whether what Markdown takes for a tag in this text is none, as in `a<b or c>d`.

    A real tag is closed somewhere, unless it is of a kind that never is.
    """
    name = re.match(r"<([A-Za-z]\w*)", tag)
    return (
        name is not None
        and name[1].lower() not in ("br", "hr", "img", "input", "source", "wbr")
        and not tag.endswith("/>")
        and f"</{name[1].lower()}" not in text.lower()
    )


def local_path(page: str, target: str) -> str | None:
    """Return the path from the course's root that a page's link names, if it is local."""
    try:
        parts = urlsplit(target)
    except ValueError:
        return None
    if parts.scheme or parts.netloc or not parts.path:
        return None
    path = posixpath.join("/", posixpath.dirname(page), unquote(parts.path))
    return posixpath.normpath(path.lstrip("/"))


def heading_anchor(heading: str) -> str:
    """Return the anchor by which MyST links to a heading."""
    words = replace_spans(
        heading, lambda span: None if span.kind in ("code", "tag") else span.words
    ).strip()
    return re.sub(r"[^\w-]", "", words.lower().replace(" ", "-"))
