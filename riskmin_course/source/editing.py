"""Change the links of a page, and keep every other character."""

from collections.abc import Callable, Sequence
from itertools import groupby

from .markup import lines_of
from .nodes import Code, Equation, walk
from .page import Page, notebook_bytes
from .spans import Span, replace_spans


def with_spans_replaced(page: Page, new: Callable[[Span], str | None]) -> bytes:
    """Return the page's file, with `replace_spans` applied to all but its code."""
    texts = []
    for cell in page.cells:
        literal = {
            at
            for node in walk(cell.nodes)
            if isinstance(node, Code | Equation)
            for at in node.lines
        }
        text = ""
        for is_literal, run in groupby(
            enumerate(lines_of(cell.source)), key=lambda line: line[0] in literal
        ):
            lines = "".join(line for _, line in run)
            text += (
                lines if is_literal or not cell.is_markdown else replace_spans(lines, new)
            )
        texts.append(text)
    return with_texts(page, texts)


def with_texts(page: Page, texts: Sequence[str]) -> bytes:
    """Return the page's file, with these texts in its cells."""
    if list(texts) == [cell.source for cell in page.cells]:
        return page.content
    if page.notebook is None:
        return texts[0].encode()
    cells = [
        cell.stored | {"source": lines_of(text)}
        for cell, text in zip(page.cells, texts, strict=True)
    ]
    return notebook_bytes(page.notebook | {"cells": cells})
