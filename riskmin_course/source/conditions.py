"""Prose that its author has marked as making sense only beside the solutions."""

import re

from .faults import MarkupError
from .markup import parse
from .nodes import Code, Equation, walk
from .spans import located_spans

_MARK = re.compile(r"(?i)<!--\s*(?:(?P<opens>if\s+solutions?)|end\s*if)\s*-->")


def conditional_passages(text: str) -> list[tuple[int, int]]:
    """Return where each `<!-- if solutions -->` begins and its `<!-- end if -->` ends."""
    if not _MARK.search(text):
        return []
    literal = [
        node.lines for node in walk(parse(text)) if isinstance(node, Code | Equation)
    ]
    passages, opened = [], None
    for span, start, end in located_spans(_without_lines(text, literal)):
        mark = _MARK.fullmatch(span.written)
        if mark is None:
            continue
        if bool(mark["opens"]) == (opened is not None):
            raise MarkupError(_UNPAIRED)
        if opened is None:
            opened = start
        else:
            passages.append((opened, end))
            opened = None
    if opened is not None:
        raise MarkupError(_UNPAIRED)
    return passages


def _without_lines(text: str, blanked: list[range]) -> str:
    """Blank these lines, and keep every other character in its place."""
    return "\n".join(
        " " * len(line) if any(at in lines for lines in blanked) else line
        for at, line in enumerate(text.split("\n"))
    )


_UNPAIRED = "give each <!-- if solutions --> one <!-- end if -->, in the same cell."
