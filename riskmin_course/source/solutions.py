"""Decide what is a solution, from the markup itself. A tag can only add to that."""

import re
from collections.abc import Iterator, Sequence

from .cells import Cell
from .faults import Fault
from .nodes import Code, Directive, Node

_TITLE = (
    r"(?:click\s\w*\s?(?:for|to\ssee|to\sshow)\s|show\s|reveal\s)?(?:the\s)?"
    r"(?:model\s|sample\s|worked\s|full\s)?"
    r"(?:(?:solution|answer)s?(?:\skey)?|mark(?:ing)?\sscheme)"
    r"(?:\s(?:to|of|for)\s(?:the\s|this\s)?(?:exercise|problem|question|task|part).*?"
    r"|\s?[\d(:].*?)?"
)
TITLE = re.compile(rf"(?i)[*_\s]*{_TITLE}[*_.:!\s]*")
# The same in HTML, which authors bring from notebooks that were written for other viewers.
HTML_FOLD = re.compile(
    rf"(?is)<details[^>]*>\s*<summary[^>]*>(?:<[^>]+>|\s)*{_TITLE}(?:<[^>]+>|[.:!\s])*"
    r"</summary>.*?</details>"
)
# A line that opens as "**Solution.** It is 4" and "Answer: 4" do, or is such a heading.
LEAD_IN = re.compile(
    r"(?im)^ *(?:#+ +)?[*_]*(?:solution|answer)(?: [\d.]*\d)?"
    r"(?:[*_]*[.:]|[*_]+(?!\w)| *$)"
)
# Ours, nbgrader's and Otter's.
_SECRET_CODE = re.compile(
    r"(?m)\bhidden_cases\b|^(?i:hidden_(?:cases|tests)\w*) *(?::.*)?=(?!=)"
    r"|#\s*BEGIN (?:SOLUTION|HIDDEN TESTS)|\S +# SOLUTION(?: NO PROMPT)? *$|\A# HIDDEN *$"
)
_TAG = re.compile(r"(?i)(?:solution|answer)s?|hidden[-_](?:test|case)s?")


def is_solution_tag(tag: str) -> bool:
    return bool(_TAG.fullmatch(tag))


def is_solution(box: Directive) -> bool:
    if box.name == "code-cell":
        code = "".join(node.text for node in box.body if isinstance(node, Code))
        tags = box.options.get("tags", "")
        return (
            "solution" in tags
            or any(map(is_solution_tag, re.findall(r"[\w-]+", tags)))
            or bool(_SECRET_CODE.search(code))
        )
    opening = box.body[0] if box.body and box.is_fold and not box.title else ""
    return (
        box.name in ("solution", "solution-start", "solution-end")
        or "solution" in box.classes
        or (box.kind != "exercise" and bool(TITLE.fullmatch(box.title)))
        or (box.kind != "exercise" and bool(LEAD_IN.match(str(opening))))
    )


def solution_boxes(nodes: Sequence[Node]) -> list[Directive]:
    """Return the solutions at any depth. In a Markdown file, that is also their code."""
    found: list[Directive] = []
    follows_solution = False
    for node in nodes:
        if isinstance(node, Directive):
            is_its_code = follows_solution and node.name == "code-cell"
            follows_solution = is_its_code or is_solution(node)
            found += [node] * follows_solution + solution_boxes(node.body)
        else:
            follows_solution = False
    return found


def mark_solution_cells(cells: Sequence[Cell]) -> Iterator[Fault]:
    """Set `is_solution` on each cell that belongs to a solution as a whole.

    These are the cells between `{solution-start}` and `{solution-end}`; the code that
    follows a solution, up to the next text; code with hidden cases, or that completes a
    stub; and a cell with the tag `solution`, unless a box in it says what the tag means.
    """
    opened: Cell | None = None
    follows_solution = False
    stubs: set[str] = set()
    checked = {name for cell in cells for name in cell.python.checks}
    for cell in cells:
        boxes = solution_boxes(cell.nodes)
        gates = [box.name for box in boxes if box.name.startswith("solution-")]
        tagged = any(map(is_solution_tag, cell.tags))
        # What nbgrader calls an answer cell, and empties for the students.
        graded = cell.stored.get("metadata", {}).get("nbgrader", {}).get("solution", False)
        if cell.is_code:
            python = cell.python
            is_stub = bool(python.stubs & checked)
            completes = bool((python.functions - python.stubs) & stubs)
            cell.is_solution = (
                tagged
                or opened is not None
                or completes
                or (graded and not _is_unanswered(cell))
                or (follows_solution and not is_stub)
                or bool(_SECRET_CODE.search(cell.source))
            )
            follows_solution = follows_solution and cell.is_solution
            stubs |= python.stubs & checked
        elif cell.is_markdown:
            tagged = tagged or (graded and not _is_unanswered(cell))
            cell.is_solution = (tagged and not boxes) or (opened is not None and not gates)
            follows_solution = cell.is_solution or any(
                box is cell.nodes[-1] for box in boxes
            )
        else:
            cell.is_solution = tagged or opened is not None or "{solution" in cell.source

        for gate in gates:
            if (gate == "solution-start") == (opened is not None):
                yield Fault(cell.place, _UNPAIRED)
            opened = cell if gate == "solution-start" else None
    if opened is not None:
        yield Fault(opened.place, _UNPAIRED)


def _is_unanswered(cell: Cell) -> bool:
    return bool(cell.python.stubs or re.search("YOUR (?:CODE|ANSWER) HERE", cell.source))


_UNPAIRED = (
    "it is not clear where this solution ends. Give each {solution-start} one "
    "{solution-end}."
)
