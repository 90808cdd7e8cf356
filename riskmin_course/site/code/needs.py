"""Decide, without running it, whether an exercise has all that it needs in a browser.

There it gets NumPy, the standard library and the checker. Of the notebook's other cells it
gets only the imports, since their values may rest on files, SciPy or the order of running.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator

from ...source import Coding, Page
from ...source.python import read_python

LIBRARIES = {"numpy", *sys.stdlib_module_names}
CHECKER_NAMES = ["Case", "Formula", "check_exercise"]
CHECKER = {
    f"{module}{name}"
    for module in ("riskmin.notebook", "riskmin.notebook.exercises")
    for name in ("", *(f".{name}" for name in CHECKER_NAMES))
}


def imports_of(coding: Coding, page: Page) -> dict[str, str]:
    """Return the notebook's imports that work in a browser, by the name that each binds."""
    imports = {"np": "import numpy as np"}
    for cell in page.cells[: page.cells.index(coding.check)]:
        if not cell.is_code or cell.is_solution or cell is coding.stub:
            continue
        for node in _statements(cell.source):
            for name in read_python(ast.unparse(node)).defines:
                imports.pop(name, None)
            for name, path, statement in _imports([node]):
                if _is_available(path):
                    imports[name] = statement
    return imports


def missing_in_browser(coding: Coding, page: Page) -> list[str]:
    """Name what the stub, the check or the solution uses and a browser lacks."""
    if coding.stub is coding.check:
        return ["a check in a cell of its own"]
    given = set(imports_of(coding, page))
    missing: set[str] = set()
    # Each pair runs together: the stub with the check, and the stub with the solution.
    for other in (coding.check.source, coding.solution):
        source = f"{coding.stub.source}\n{other}"
        try:
            imports = list(_imports(ast.walk(ast.parse(source))))
        except SyntaxError:
            return ["IPython"]
        python = read_python(source)
        missing |= python.uses - python.defines - given - {name for name, _, _ in imports}
        missing |= {path for _, path, _ in imports if not _is_available(path)}
    return sorted(missing)


def _is_available(path: str) -> bool:
    return path in CHECKER or path.partition(".")[0] in LIBRARIES


def _statements(source: str) -> list[ast.stmt]:
    """Return a cell's top-level statements, without the lines that only IPython reads."""
    try:
        return ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body
    except SyntaxError:
        return []


def _imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """Yield each imported name, its full path, and a statement that imports it alone."""
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                yield name, alias.name, f"import {ast.unparse(alias)}"
        elif isinstance(node, ast.ImportFrom):
            aliases = node.names
            if aliases[0].name == "*" and node.module in CHECKER:
                aliases = [ast.alias(name) for name in CHECKER_NAMES]
            for alias in aliases:
                statement = f"from {node.module} import {ast.unparse(alias)}"
                yield alias.asname or alias.name, f"{node.module}.{alias.name}", statement
