"""Tell the book's published quiz questions and coding exercises from a lecturer's own.

Her edited copy may be the installed book, so the book's pages cannot serve for comparison.
`published.txt` holds digests of everything that a release has shown with its answer. The
book's maintainers add to it with `python -m riskmin_course.assessment.published`.
"""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..source import (
    BOOK,
    Course,
    Equation,
    Exercise,
    Node,
    Page,
    Question,
    read_course,
    walk,
)

REGISTER = Path(__file__).with_suffix(".txt")
HEADER = "# riskmin published digests, version 1. See published.py. Lines are only added."


def is_published(page: Page, task: Question | Exercise) -> bool:
    """Whether any part is still the book's, so that the book's answer may still fit."""
    return not _register().isdisjoint(digests(page, task))


def digests(page: Page, task: Question | Exercise) -> set[str]:
    parts = [_words(task.statement)]
    if isinstance(task, Question):
        right = [_words(option.feedback) for option in task.options if option.correct]
        parts = [parts[0] + "".join(sorted(o.text for o in task.options)), *right]
        parts.append(f"{page.stem}/{task.id}")
    elif task.coding:
        parts += [
            task.coding.check.source,
            _body(task.coding.solution, task.coding.function),
        ]
    texts = ("".join(part.split()) for part in parts)
    return {hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts if text}


def tasks_of(course: Course) -> Iterator[tuple[Page, Question | Exercise]]:
    for page in course.pages:
        yield from ((page, question) for question in page.questions)
        yield from ((page, exercise) for exercise in page.exercises if exercise.coding)


def _words(nodes: list[Node]) -> str:
    return "".join(
        node if isinstance(node, str) else node.tex if isinstance(node, Equation) else ""
        for node in walk(nodes)
    )


def _body(code: str, name: str) -> str:
    """Return a function's statements, whatever its name, docstring, comments and layout."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        return code
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return "".join(map(ast.unparse, node.body[bool(ast.get_docstring(node)) :]))
    return code


@cache
def _register() -> frozenset[str]:
    return frozenset(REGISTER.read_text(encoding="utf-8").splitlines()[1:])


if __name__ == "__main__":
    book = read_course(Path(sys.argv[1]) if sys.argv[1:] else BOOK)
    known = _register().union(*(digests(*found) for found in tasks_of(book)))
    REGISTER.write_text("\n".join([HEADER, *sorted(known), ""]), encoding="utf-8")
    print(f"Added {len(known) - len(_register())} digests to {REGISTER}.")
