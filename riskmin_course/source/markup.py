"""Split MyST Markdown into nodes, with the block rules by which the site reads it."""

import re
from collections.abc import Sequence
from functools import cache

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from .faults import MarkupError
from .nodes import Code, Directive, Equation, Mark, Node

# Directives whose body is not Markdown.
LITERAL = {"code", "code-block", "code-cell", "sourcecode", "eval-rst", "raw", "csv-table"}

_DIRECTIVE = re.compile(r"\{([^{}\s]+)\}\s*(.*)")
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*?))?\s*")
_COMMENT = re.compile(r"(?s)\s*<!--((?:(?!-->).)*)-->\s*")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt().enable("table")
    for plugin in (
        *(colon_fence_plugin, deflist_plugin, dollarmath_plugin),
        *(footnote_plugin, front_matter_plugin, myst_block_plugin),
    ):
        parser.use(plugin)
    return parser.disable(["inline", "footnote_tail"])


@cache  # An edition reads its pages again, mostly unchanged.
def block_tokens(text: str) -> list[Token]:
    """Return markdown-it's blocks. The text of paragraphs and headings stays unparsed."""
    return _parser().parse(text)


def lines_of(text: str) -> list[str]:
    """Split as Markdown does, which `str.splitlines` does not."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def parse(text: str, first_line: int = 0) -> list[Node]:
    """Return the nodes of a text that begins at this line of its cell."""
    text = text if text.endswith("\n") else f"{text}\n"
    lines = lines_of(text)
    nodes: list[Node] = []
    done = 0
    for token in block_tokens(text):
        if token.map is None:
            continue
        start, end = token.map
        node = _node(token, lines[start:end], first_line + start)
        if node is not None:
            node.lines = range(first_line + start, first_line + end)
            node.margin = lines[start].partition(token.markup or "<!--")[0]
            nodes += ["".join(lines[done:start]), node]
            done = end
    nodes.append("".join(lines[done:]))
    return [node for node in nodes if not isinstance(node, str) or node.strip()]


def _node(
    token: Token, lines: Sequence[str], first_line: int
) -> Code | Equation | Mark | Directive | None:
    if token.type in ("math_block", "math_block_label"):
        return Equation(token.content.strip(), token.info)
    if token.type == "html_block" and (comment := _COMMENT.fullmatch(token.content)):
        name, _, text = comment[1].partition(":")
        return Mark(" ".join(name.lower().split()), text.strip())
    if token.type not in ("fence", "colon_fence"):
        return None

    content, info = lines_of(token.content), token.info.strip()
    directive = _DIRECTIVE.fullmatch(info)
    if token.type == "fence" and not directive:
        return Code(info, token.content)
    if not directive and not info and len(lines) == len(content) + 1:
        raise MarkupError(
            f"a line {token.markup!r} closes no box. Delete it, or give the outer of two "
            "boxes more colons than the inner one."
        )
    if len(lines) != len(content) + 2:
        raise MarkupError(
            f"{lines[0].strip()!r} is never closed. End it with a line {token.markup!r} "
            "in the same cell. A box around another needs more marks than the inner one."
        )
    if not directive:  # To MyST, `:::words` is a division with these classes.
        return Directive("div", "", {"class": info}, parse(token.content, first_line + 1))

    name, title = directive[1].lower(), directive[2]
    options, used = _options(content, lines[0].strip())
    body = "".join(content[used:])
    if name == "math":
        return Equation(f"{title}\n{body}".strip(), options.get("label", ""))
    if name in LITERAL:
        return Directive(name, title, options, [Code(title, body.lstrip("\n"))])
    return Directive(name, title, options, parse(body, first_line + 1 + used))


def _options(content: list[str], opening: str) -> tuple[dict[str, str], int]:
    """Return a directive's options, in either of MyST's forms, and their count of lines."""
    if content and content[0].startswith("---"):
        ends = (at for at, line in enumerate(content) if at and line.startswith("---"))
        end = next(ends, len(content))
        try:
            found = yaml.load("".join(content[1:end]), yaml.BaseLoader) or {}
        except yaml.YAMLError:
            found = None
        if not isinstance(found, dict):
            raise MarkupError(
                f"the options of {opening!r} cannot be read. Write each as 'name: value' "
                "between two lines '---', and put a value with a colon in quotes."
            )
        return {
            name: " ".join(map(str, value)) if isinstance(value, list) else str(value)
            for name, value in found.items()
        }, end + 1

    options, used = {}, 0
    for at, line in enumerate(content):
        if option := _OPTION.fullmatch(line):
            options[option[1]], used = (option[2] or "").strip("\"'"), at + 1
        elif options or line.strip():
            break
    return options, used


def headings(nodes: Sequence[Node]) -> list[tuple[int, str]]:
    """Return the level and the Markdown of each heading outside the boxes."""
    found = []
    for text in (node for node in nodes if isinstance(node, str)):
        tokens = block_tokens(text) if re.search("#|==|--", text) else []
        for at, token in enumerate(tokens):
            if token.type == "heading_open":
                found.append((int(token.tag[1]), tokens[at + 1].content))
    return found
