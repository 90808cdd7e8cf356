"""What a code cell defines and uses, found without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

_GIVEN = {*dir(builtins), "display", "get_ipython", "In", "Out", "_", "__", "___"}
_MAGIC = re.compile(r"(?m)^(\s*)(?:%%?[a-z]|![a-z]).*")
# After any of these, a name can exist that no statement is seen to bind.
_BINDS_UNSEEN = re.compile(
    r"(?m)import \*|\b(?:exec|globals|locals|vars)\(|\bNameError\b"
    r"|^\s*%(?!matplotlib|pip|config)%?[a-z]"
)


@dataclass
class Python:
    defines: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)  # Global names, without the built-in ones.
    functions: set[str] = field(default_factory=set)
    stubs: set[str] = field(default_factory=set)  # Functions and classes left to write.
    checks: list[str] = field(default_factory=list)  # What it gives to `check_exercise`.
    modules: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    is_opaque: bool = True  # Whether it may define more than `defines` says.


@cache
def read_python(source: str) -> Python:
    code = _MAGIC.sub(r"\1pass", source)
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError):
        tree, table = ast.parse(code), symtable.symtable(code, "cell", "exec")
        found = Python(is_opaque=bool(_BINDS_UNSEEN.search(source)))
        for symbol in _global_symbols(table):
            if symbol.is_assigned() or symbol.is_imported():
                found.defines.add(symbol.get_name())
            if symbol.is_referenced() and symbol.get_name() not in _GIVEN:
                found.uses.add(symbol.get_name())
        _read_statements(tree, found)
        return found
    return Python()


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for symbol in table.get_symbols():
        # Before Python 3.12, `is_global` takes any function named "top" for the module.
        is_own = table.get_type() != "module" and symbol.is_local()
        if symbol.is_declared_global() or (symbol.is_global() and not is_own):
            yield symbol
    for child in table.get_children():
        yield from _global_symbols(child)


def _read_statements(tree: ast.Module, found: Python) -> None:
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            found.functions.add(statement.name)
            if _is_unwritten(statement):
                found.stubs.add(statement.name)
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=function, args=[ast.Name(id=name), *_]):
                if ast.unparse(function).endswith("check_exercise"):
                    found.checks.append(name)
            case ast.Constant(value=str(text)):
                found.strings.add(text)
            case ast.Import(names=names):
                found.modules.update(name.name for name in names)
            case ast.ImportFrom(module=str(module)):
                found.modules.add(module)


def _is_unwritten(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    last = ast.unparse(definition.body[-1])
    return (
        last in ("pass", "...", "return", "return None", "return ...")
        or isinstance(definition.body[-1], ast.Expr)
        or bool(
            re.search(r"(?m)raise NotImplementedError|= \.\.\.$", ast.unparse(definition))
        )
    )
