"""Read one notebook or Markdown file, and number its boxes as the site does."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from .cells import Cell
from .exercises import Exercise, read_exercises
from .faults import Fault, MarkupError
from .markup import headings, parse
from .nodes import NUMBERED, Directive, Equation, Node, walk
from .quizzes import Question, read_questions
from .solutions import mark_solution_cells
from .spans import Span, heading_anchor, spans

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(eq=False)
class Page:
    path: str  # From the course's root, with forward slashes.
    content: bytes
    root: Path
    notebook: dict[str, Any] | None = None  # As stored.
    cells: list[Cell] = field(default_factory=list)
    targets: dict[str, Directive | Equation] = field(default_factory=dict)  # By label.
    exercises: list[Exercise] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    key: str = ""  # Such as "11.04" or "A". The course sets it, if the page is a section.

    @property
    def docname(self) -> str:
        """The path without its suffix, which is the page's name in Sphinx."""
        return str(PurePosixPath(self.path).with_suffix(""))

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem

    @property
    def is_practice(self) -> bool:
        """Whether the page has the place into which the site puts its problems."""
        texts = (node for node in self.nodes if isinstance(node, str))
        return any(re.search(r'<div [^>]*id="practice(-task)?"', text) for text in texts)

    @property
    def is_lab(self) -> bool:
        """Whether the page has the place into which the site puts the loss lab."""
        texts = (node for node in self.nodes if isinstance(node, str))
        return any('<div id="lab">' in text for text in texts)

    @property
    def needs_the_site(self) -> bool:
        """Whether the build or a script fills the page, so that its source shows little."""
        return (
            self.is_practice
            or self.is_lab
            or self.path.endswith(".rst")
            or (
                self.notebook is None
                and re.search(rb"(?m)^\.\. auto\w+::", self.content) is not None
            )
        )

    @property
    def nodes(self) -> list[Node]:
        return [node for cell in self.cells for node in cell.nodes]

    @cached_property
    def text(self) -> str:
        """All of the Markdown, as written."""
        return "\n\n".join(cell.source for cell in self.cells if cell.is_markdown)

    @cached_property
    def title(self) -> str:
        """The first heading, as Markdown."""
        found = (words for cell in self.cells for _, words in headings(cell.nodes))
        return next(found, self.stem)

    @cached_property
    def spans(self) -> list[tuple[Cell, Span]]:
        """The links, images, roles and comments of the prose and of the boxes' titles."""
        return [
            (cell, span)
            for cell in self.cells
            for node in walk(cell.nodes)
            if isinstance(node, str | Directive)
            for span in spans(node if isinstance(node, str) else node.title)
        ]

    @cached_property
    def anchors(self) -> set[str]:
        """All that a link can point to: labels, headings, and targets such as `(name)=`."""
        found = {heading_anchor(words) for _, words in headings(self.nodes)}
        for text in (node for node in walk(self.nodes) if isinstance(node, str)):
            found.update(re.findall(r"(?m)^\((\S+)\)=\s*$", text))
            found.update(re.findall(r"""\bid=["']([^"']+)""", text))
        return found | set(self.targets)


def read_page(root: Path, path: str, content: bytes | None = None) -> Page:
    """Read a file of a course, or other content under its name. See the page's `faults`."""
    page = Page(path, (root / path).read_bytes() if content is None else content, root)
    try:
        _read_cells(page)
    except UnicodeDecodeError:
        page.faults.append(Fault(path, "this is not UTF-8 text. Save it as UTF-8."))
    except (ValueError, KeyError, TypeError):
        cure = "Open and save it in JupyterLab, or finish the merge if git left one open."
        page.faults.append(Fault(path, f"this is not a notebook of format 4. {cure}"))

    for cell in (cell for cell in page.cells if cell.is_markdown):
        try:
            cell.nodes = parse(cell.source)
            page.questions += read_questions(cell)
        except MarkupError as error:
            page.faults.append(Fault(cell.place, str(error)))
    page.faults += mark_solution_cells(page.cells)
    _number(page)
    page.exercises = read_exercises(page.cells, page.faults)
    return page


def _read_cells(page: Page) -> None:
    text = page.content.decode("utf-8-sig")
    if not page.path.endswith(".ipynb"):
        # The site shows a page in reStructuredText, but the tools find nothing in it.
        kind = "markdown" if page.path.endswith(".md") else "raw"
        page.cells = [Cell({"cell_type": kind, "source": text}, page.path)]
        return
    page.notebook = json.loads(text)
    for number, stored in enumerate(page.notebook["cells"], start=1):
        place = place_of_cell(page.path, number, "".join(stored["source"]))
        page.cells.append(Cell(stored, place))


def place_of_cell(path: str, number: int, source: str) -> str:
    """Name a cell by its number, from 1, and by its opening, which can be searched for."""
    opening = source.strip().partition("\n")[0].strip()
    opening = opening if len(opening) <= 40 else f"{opening[:39]}…"
    return f'{path}, cell {number} ("{opening}")'


def _number(page: Page) -> None:
    counts: Counter[str] = Counter()
    for node in walk(page.nodes):
        if isinstance(node, Directive):
            kind = node.kind
            counted = kind in NUMBERED and "nonumber" not in node.options
        elif isinstance(node, Equation):
            kind, counted = "equation", page.notebook is not None or bool(node.label)
        else:
            continue
        if counted:
            counts[kind] += 1
            node.number = counts[kind]
        if node.label:
            page.targets[node.label] = node


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    """Store a notebook as Jupyter does."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode()
