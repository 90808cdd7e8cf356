"""Write the coding exercises as the source notebooks of an nbgrader course."""

import ast
import os
import textwrap
from pathlib import Path
from typing import Any

from .. import book
from ..editions.plain import markdown
from ..errors import Refusal
from ..files import write_new
from ..markup import (
    KERNEL,
    Cell,
    Code,
    Directive,
    Page,
    notebook_bytes,
    read_page,
    replace_links,
    walk,
)

VISIBLE_POINTS, HIDDEN_POINTS = 2, 3
CONFIG = Path(__file__).with_name("nbgrader.txt")

SET_UP = """\
import warnings

import numpy as np

from riskmin.notebook import Case, check_exercise

# nbgrader gives no points for a test during which a warning is printed.
warnings.simplefilter("ignore")"""
RULES = (
    f"Only the function is marked: {VISIBLE_POINTS} points if it passes the cases that you "
    f"see, and {HIDDEN_POINTS} more if it also passes hidden ones. The notebook needs the "
    "book's package, `riskmin`. Before handing in, restart the kernel and run all cells."
)


def homework(directory: Path, *, sections: list[str] | None = None) -> None:
    notebooks = book.sections(sections)
    pages = {key: read_page(path) for key, path in notebooks.items()}
    if not any("solution" in cell.tags for page in pages.values() for cell in page.cells):
        raise Refusal(
            "This riskmin comes from a copy without solutions, which holds no tests to "
            "mark with. Install it from the full book."
        )
    lacking = [k for k, p in pages.items() if all("stub" not in c.tags for c in p.cells)]
    if lacking and (sections or len(lacking) == len(pages)):
        raise Refusal(f"There is no coding exercise in {', '.join(lacking)}.")
    files = {
        directory / "source" / path.stem / path.name: source_notebook(pages[key])
        for key, path in notebooks.items()
        if key not in lacking
    }
    names = [path.stem for path in files]
    config = directory / "nbgrader_config.py"
    keep_config = os.path.lexists(config)
    write_new(files if keep_config else files | {config: CONFIG.read_bytes()})

    print(f"Wrote to {directory / 'source'}: {', '.join(names)}.")
    if lacking:
        print(f"There is no coding exercise in {', '.join(lacking)}.")
    if keep_config:
        print(f"Kept your {config.name}. Let it set c.Execute.timeout = 120 or more.")
    print(
        f"To make the students' version, install nbgrader, and run in {directory}\n"
        f"  nbgrader generate_assignment {names[0]}\n"
        "The book's own solutions are public, and so are these hidden cases, in its "
        "sources. Change the tasks before much depends on the marks."
    )


def source_notebook(page: Page) -> bytes:
    at = next(i for i, cell in enumerate(page.cells) if "stub" in cell.tags)
    try:
        task, stub, check, solution, hidden = page.cells[at - 1 : at + 4]
        (exercise,) = (n for n in task.nodes if isinstance(n, Directive))
        name, answer = _answer(stub, solution)
        cases, _ = check.source.rsplit("\ncheck_exercise(", 1)
    except ValueError as error:
        raise Refusal(
            f"{page.name}: a coding exercise needs five cells in a row: the exercise, the "
            "stub, its cases, a solution with one Python block, and the hidden cases."
        ) from error
    # The book's other pages are not handed out with the homework.
    statement = replace_links(markdown(exercise.body, page), lambda words, _target: words)
    title = exercise.title.removeprefix("Code it: ")
    cells = [
        _cell("task", "markdown", f"# Homework on {page.title}: {title}\n\n{statement}"),
        _cell("rules", "markdown", RULES),
        _cell("set-up", "code", SET_UP),
        _cell("answer", "code", answer, solution=True, locked=False),
        _cell(
            "visible-cases",
            "code",
            f"{cases}\ncheck_exercise({name}, cases, strict=True)",
            grade=True,
            points=VISIBLE_POINTS,
        ),
        _cell(
            "hidden-cases",
            "code",
            "# The hidden cases run here when your work is marked. Keep this cell.\n"
            f"### BEGIN HIDDEN TESTS\n{hidden.source}\n"
            f"check_exercise({name}, cases + hidden_cases, strict=True)\n"
            "### END HIDDEN TESTS",
            grade=True,
            points=HIDDEN_POINTS,
        ),
    ]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return notebook_bytes(
        {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def _answer(stub: Cell, solution: Cell) -> tuple[str, str]:
    """Return the function's name, and the stub with the solution between markers."""
    (code,) = (
        node.text
        for node in walk(solution.nodes)
        if isinstance(node, Code) and node.language == "python"
    )
    (name,) = (
        n.name for n in ast.parse(stub.source).body if isinstance(n, ast.FunctionDef)
    )
    (function,) = (
        n for n in ast.parse(code).body if isinstance(n, ast.FunctionDef) and n.name == name
    )
    lines = code.splitlines(keepends=True)
    first = function.body[bool(ast.get_docstring(function))].lineno - 1
    # An import or a helper that precedes the function is part of the secret.
    before = textwrap.indent("".join(lines[: function.lineno - 1]), "    ")
    body = before + "".join(lines[first:])
    head, _ = stub.source.rsplit("    raise NotImplementedError", 1)
    return name, f"{head}    ### BEGIN SOLUTION\n{body}    ### END SOLUTION"


def _cell(name: str, kind: str, source: str, **role: bool | int) -> dict[str, Any]:
    read_only = {"grade": False, "solution": False, "locked": True, "task": False}
    nbgrader = {"schema_version": 3, "grade_id": name, **read_only, **role}
    return {
        "cell_type": kind,
        "id": name,
        "metadata": {"nbgrader": nbgrader},
        "source": source.splitlines(keepends=True),
        **({"execution_count": None, "outputs": []} if kind == "code" else {}),
    }
