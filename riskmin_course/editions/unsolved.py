"""Take the solutions and the quiz keys out of a page, and leave all else as it is."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any
from urllib.parse import quote

from ..errors import Refusal
from ..source import Cell, Page, notebook_bytes
from ..source.conditions import conditional_passages
from ..source.markup import lines_of
from ..source.nodes import Mark, continued, directives, walk
from ..source.solutions import HTML_FOLD, LEAD_IN, is_solution_tag, solution_boxes

Cut = tuple[int, int, str]  # From one character to another, and what takes their place.
_RST_SOLUTION = re.compile(r"(?im)^\s*\.\. +(?:solution|\S+:: +(?:solution|answer)s?\s*$)")
# With its further lines, and its further paragraphs, which are indented.
_FOOTNOTE = re.compile(r"(?m)^(\[\^[^\]\s]+\]):.*(?:\n(?![\[:`#]).+|\n+(?: {4}|\t).+)*")


def without_solutions(page: Page) -> bytes:
    if page.notebook is None:
        (cell,) = page.cells
        if not cell.is_markdown and _RST_SOLUTION.search(cell.source):
            raise Refusal(
                f"{page.path} holds a solution, which cannot be taken out of "
                "reStructuredText. Write the page in Markdown, or take it out of _toc.yml."
            )
        return _unsolved_text(cell, page).encode() if cell.is_markdown else page.content
    # An output of such a function was computed with a solution, or else is an error.
    exercised = {e.coding.function for e in page.exercises if e.coding}
    cells: list[dict[str, Any]] = []
    for cell in (cell for cell in page.cells if not cell.is_solution):
        if cell.is_code and cell.python.uses & exercised:
            cells.append(cell.stored | {"outputs": [], "execution_count": None})
        elif not cell.is_markdown or (text := _unsolved_text(cell, page)) == cell.source:
            cells.append(cell.stored)
        elif text.strip():
            cells.append(_with_text(cell, text.strip("\n")))
    # The saved state of widgets holds outputs of any cell.
    metadata = {
        k: v for k, v in page.notebook.get("metadata", {}).items() if k != "widgets"
    }
    return notebook_bytes(page.notebook | {"cells": cells, "metadata": metadata})


def _with_text(cell: Cell, text: str) -> dict[str, Any]:
    """Store another text in a cell, with only the pasted images that it still shows."""
    stored: dict[str, Any] = cell.stored | {"source": lines_of(text)}
    if "attachments" in stored:
        stored["attachments"] = {
            name: image
            for name, image in stored["attachments"].items()
            if f"attachment:{name}" in text or f"attachment:{quote(name)}" in text
        }
    if any(map(is_solution_tag, cell.tags)):  # It was for the box, not for the rest.
        tags = [tag for tag in cell.tags if not is_solution_tag(tag)]
        stored["metadata"] = stored["metadata"] | {"tags": tags}
    return stored


def _unsolved_text(cell: Cell, page: Page) -> str:
    """A footnote goes too, if all that referred to it has gone."""

    def if_needed(note: re.Match[str]) -> str:
        reference = re.compile(rf"(?m)(?!^{re.escape(note[1])}:){re.escape(note[1])}")
        referring = [other for other in page.cells if reference.search(other.source)]
        left = (_cut_text(other, page) for other in referring if not other.is_solution)
        return "" if referring and not any(map(reference.search, left)) else note[0]

    return _FOOTNOTE.sub(if_needed, _cut_text(cell, page))


def _cut_text(cell: Cell, page: Page) -> str:
    kept, done = [], 0
    for start, end, replacement in sorted(_cuts(cell, page), key=lambda c: (c[0], -c[1])):
        if start >= done:
            kept += [cell.source[done:start], replacement]
        done = max(done, end)
    return "".join([*kept, cell.source[done:]])


def _cuts(cell: Cell, page: Page) -> Iterator[Cut]:
    lines = lines_of(cell.source)
    starts = [0, *accumulate(map(len, lines))]

    opened = None
    for box in solution_boxes(cell.nodes):
        start, end = starts[box.lines.start], starts[box.lines.stop]
        if box.name == "solution-start":
            opened = start
        elif box.name == "solution-end":
            # Without a start in this cell, the solution began in an earlier one.
            yield opened or 0, end, "\n"
            opened = None
        else:
            yield start, end, "\n"
    if opened is not None:
        yield opened, starts[-1], ""

    for mark in (node for node in walk(cell.nodes) if isinstance(node, Mark)):
        if mark.text and LEAD_IN.match(f"{mark.name}:"):  # As in `<!-- Answer: 4 -->`.
            yield starts[mark.lines.start], starts[mark.lines.stop], "\n"

    for question in (question for question in page.questions if question.cell is cell):
        for option in question.options:
            first = lines[option.box.lines.start]
            margin = first[
                : min(first.find(m) for m in (":::", "```", "~~~") if m in first)
            ]
            gap = f"{continued(margin).rstrip()}\n"
            text = f"{gap}{margin}{option.letter}. {option.text}\n{gap}"
            yield starts[option.box.lines.start], starts[option.box.lines.stop], text

    yield from ((fold.start(), fold.end(), "") for fold in HTML_FOLD.finditer(cell.source))
    yield from ((start, end, "") for start, end in conditional_passages(cell.source))


def doubtful_places(page: Page) -> Iterator[str]:
    """Name what is left on a page and looks like an answer, but may be a worked example."""
    for cell in page.cells:
        exercises = [box for box in directives(cell.nodes) if box.kind == "exercise"]
        nodes = [*cell.nodes, *(node for box in exercises for node in box.body)]
        texts = [n for n in nodes if isinstance(n, str)] if cell.is_markdown else []
        comment = cell.source.partition("\n")[0] if cell.is_code else ""
        if any(map(LEAD_IN.search, texts)) or (
            comment.startswith("#") and LEAD_IN.match(comment)
        ):
            yield cell.place
