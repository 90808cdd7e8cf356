"""Lift a coding exercise out of its page, into cells that run without the page."""

import ast
import contextlib
import io
import os
import re
import tempfile
import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from riskmin.notebook.exercises import seal

from ..errors import Refusal
from ..source import Cell, Coding, Exercise, Page, flat_markdown
from ..source.course import PRIVATE
from ..source.python import read_python
from . import nbgrader_cells as nbgrader
from .items import stated_points, title_of
from .wording import counted

USUAL_POINTS = 5  # Of an exercise that states none.
_MAGIC = re.compile(r"(?m)^(\s*)[%!][%a-z].*")


@dataclass
class Lifted:
    cells: list[nbgrader.Cell]
    files: dict[str, bytes]  # The data that its code names, by their path from the page.
    points: int
    has_hidden_cases: bool


def lift(page: Page, exercise: Exercise, name: str, seed: int, *, graded: bool) -> Lifted:
    """Return the exercise's cells, whose ids begin with `name`. A graded key is tried."""
    coding = exercise.coding
    assert coding is not None
    place = f"{coding.stub.place}: the coding exercise {coding.function}"
    if not coding.solution:
        raise Refusal(
            f"{place} has no solution, which nbgrader needs. Put a python block that "
            "defines the function into its {solution}. For a copy without solutions, name "
            "the full course with --book DIR."
        )
    hidden = _hidden_cells(coding) if graded else []
    needs = [coding.stub.source, coding.check.source, coding.solution]
    given = _earlier_code(page, coding, needs + [cell.source for cell in hidden])
    files = _data_files(page, [*given, coding.stub.source, coding.check.source])

    points = (stated_points(page, exercise) or USUAL_POINTS) if graded else 0
    worth = counted(points, "point") if graded else "practice, no points"
    title = flat_markdown([title_of(exercise)], page).removeprefix("Code it: ")
    title = f"{title[:1].upper()}{title[1:]}" or f"The function `{coding.function}`"
    statement = flat_markdown([*exercise.statement, *exercise.hints], page)
    try:
        answer = nbgrader.answer_cell(f"{name}-answer", *_around_the_key(coding))
        cells = [
            nbgrader.text_cell(name, f"## {title} ({worth})\n\n{statement}"),
            *(nbgrader.given_cell(f"{name}-given-{i}", c) for i, c in enumerate(given, 1)),
            answer,
            nbgrader.given_cell(f"{name}-check", coding.check.source),
        ]
        if graded:
            key = [nbgrader.SET_UP, *given, "".join(answer["source"])]
            tests = _tried_tests(coding, hidden, key, files, seed)
            cells.append(nbgrader.marked_cell(f"{name}-marks", tests, points))
    except (Exception, SystemExit) as error:
        raise Refusal(
            f"{place} does not pass as homework, with its own solution. "
            f"{type(error).__name__}: {error}\nCorrect the solution or the cases. If they "
            "need a value that earlier cells change, set it in the cell of the cases."
        ) from error
    return Lifted(cells, files, points, bool(hidden))


def _hidden_cells(coding: Coding) -> list[Cell]:
    """Return the solution's cells that lead to `hidden_cases`, and not its other checks."""
    wanted, found = {"hidden_cases"}, []
    for cell in reversed(coding.hidden):
        if wanted & cell.python.defines:
            found.append(cell)
            wanted |= cell.python.uses
    return found[::-1]


def _earlier_code(page: Page, coding: Coding, needs: list[str]) -> list[str]:
    """Return the page's earlier cells that define what `needs` uses. None is a solution."""
    known = read_python(nbgrader.SET_UP).defines
    pieces = [read_python(code) for code in needs]
    wanted = set().union(*(piece.uses for piece in pieces)) - known - {coding.function}
    wanted -= set().union(*(piece.defines for piece in pieces))
    found = []
    for cell in reversed(page.cells[: page.cells.index(coding.check)]):
        names = wanted & cell.python.defines
        if not names or cell.is_solution or cell is coding.stub:
            continue
        imports = _imports(cell, names)
        code = imports if names <= read_python(imports).defines else cell.source
        found.append(code)
        # A cell that reads a name which it also sets may build on an earlier value.
        wanted = (wanted - names) | _free_names(code) - known
    return found[::-1]


def _imports(cell: Cell, names: set[str]) -> str:
    statements = ast.parse(_MAGIC.sub(r"\1pass", cell.source)).body
    lines = [
        ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)
    ]
    return "\n".join(line for line in lines if read_python(line).defines & names)


def _free_names(code: str) -> set[str]:
    """Return the names that a cell uses before it has set them."""
    free: set[str] = set()
    bound: set[str] = set()
    for statement in ast.parse(_MAGIC.sub(r"\1pass", code)).body:
        python = read_python(ast.unparse(statement))
        reads_first = isinstance(statement, ast.Assign | ast.AugAssign)
        uses = python.uses | (
            python.defines if isinstance(statement, ast.AugAssign) else set()
        )
        free |= uses - bound - (set() if reads_first else python.defines)
        bound |= python.defines
    return free


def _data_files(page: Page, codes: list[str]) -> dict[str, bytes]:
    """Read the files beside the page, or below it, whose names stand in the code."""
    folder = (page.root / page.path).parent
    names = {text for code in codes for text in read_python(code).strings}
    return {
        Path(name).as_posix(): (folder / name).read_bytes()
        for name in sorted(names)
        if os.path.isfile(folder / name)
        and not os.path.isabs(name)
        and not {"..", PRIVATE} & set(Path(name).parts)
        and Path(name).suffix not in (".ipynb", ".md")  # A page holds solutions.
    }


def _around_the_key(coding: Coding) -> tuple[str, str, str]:
    """Return the stub up to its gap, the lines that fill the gap, and the rest.

    The solution stands in the gap as it is written, with any helpers, and is then called.
    """
    source = _MAGIC.sub(r"\1pass", coding.stub.source)
    function = next(
        node
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name == coding.function
    )
    if function.body[0].lineno == function.lineno:
        raise ValueError("the stub's body must begin on a line of its own")
    last = function.body[-1]
    steps = function.body[bool(ast.get_docstring(function)) :]
    if re.match(
        r"raise |pass$|(return )?(\.\.\.|None)$|return$", ast.unparse(last)
    ) and not any("..." in ast.unparse(step) for step in steps[:-1]):
        start, end = last.lineno - 1, last.end_lineno
    else:  # The stub is a frame to fill in, or only a docstring.
        start = end = steps[0].lineno - 1 if steps else last.end_lineno or 0

    parameters = function.args
    arguments = [a.arg for a in (*parameters.posonlyargs, *parameters.args)]
    arguments += [f"*{parameters.vararg.arg}"] if parameters.vararg else []
    arguments += [f"{a.arg}={a.arg}" for a in parameters.kwonlyargs]
    call = f"return {coding.function}({', '.join(arguments)})\n"
    lines = f"{coding.stub.source}\n".splitlines(keepends=True)
    margin = lines[last.lineno - 1][: last.col_offset]
    key = textwrap.indent(f"{coding.solution.strip()}\n\n{call}", margin)
    return "".join(lines[:start]), key, "".join(lines[end:])


def _tried_tests(
    coding: Coding, hidden: list[Cell], key: list[str], files: dict[str, bytes], seed: int
) -> str:
    """Return the hidden tests, after running them on the key in an empty folder."""
    names: dict[str, Any] = {"display": print}

    def run(code: str) -> None:
        exec(_MAGIC.sub(r"\1pass", code), names)

    os.environ.setdefault("MPLBACKEND", "Agg")  # A figure must not wait in a window.
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(),
    ):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        tests = _strict(coding.check.source)
        for code in (*key, tests, *(cell.source for cell in hidden)):
            run(code)
        if hidden:
            tests += f"\n\n{_hidden_code(coding.function, hidden, names, seed)}"
            tests += f"\ncheck_exercise({coding.function}, hidden_cases, strict=True)"
            run(tests)
    return tests


def _hidden_code(function: str, cells: list[Cell], names: dict[str, Any], seed: int) -> str:
    """Return code that sets `hidden_cases`, given the `names` that running the key left."""
    cases, code = names["hidden_cases"], "\n\n".join(cell.source for cell in cells)
    if hasattr(cases, "sealed"):  # A recipe, which draws other cases for each seed.
        return f'hidden_cases = """{cases.sealed(names[function], 1 + abs(seed))}"""'
    if re.search(rf"\b{function}\(", code):  # It would ask the student's own function.
        return f'hidden_cases = """{seal(cases, {})}"""'
    return code


def _strict(code: str) -> str:
    """Make each `check_exercise` raise where it would only print its verdict."""
    tree = ast.parse(_MAGIC.sub(r"\1pass", code))
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("check_exercise"):
            call.keywords = [k for k in call.keywords if k.arg != "strict"]
            call.keywords.append(ast.keyword("strict", ast.Constant(True)))
    return ast.unparse(tree)
