"""Explain a failed check in the words of the line that called it.

A check cannot know which of its sides is the reader's formula, so each side is named by
its own code. That code is read from the caller's cell, and only after a failure.
"""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

_MOST_FAULTS_SHOWN = 3
_ABOUT_THEIR_ARGUMENTS = {"all", "any", "array", "allclose", "isclose", "array_equal"}

Side = tuple[str, Any]  # Some code, and its value.
Error = TypeVar("Error", bound=Exception)


class Call:
    """The call of a check that is now running. Its code may be unknown."""

    def __init__(self) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
        self.node: ast.Call | None = None
        self.names = {**frame.f_globals, **frame.f_locals} if frame else {}
        place = inspect.getframeinfo(frame, context=0) if frame else None
        if place and place.positions:
            end = place.positions.end_lineno, place.positions.end_col_offset
            with suppress(SyntaxError):
                for node in ast.walk(
                    ast.parse("".join(linecache.getlines(place.filename)))
                ):
                    if isinstance(node, ast.Call) and end == (
                        node.end_lineno,
                        node.end_col_offset,
                    ):
                        self.node = node

    def argument(self, position: int, keyword: str) -> ast.expr | None:
        if self.node is None or any(isinstance(a, ast.Starred) for a in self.node.args):
            return None
        named = [k.value for k in self.node.keywords if k.arg == keyword]
        return next(iter([*self.node.args[position:], *named]), None)

    def code(self, position: int, keyword: str) -> str:
        node = self.argument(position, keyword)
        if node is None or isinstance(node, ast.Constant):
            return f"the {('first', 'second')[position - 1]} side"
        return _short(node)

    def compared(self) -> list[Side]:
        """Return what `check_true`'s condition compares, by evaluating it again."""
        sides = []
        for shown, node in _operands(self.argument(1, "condition")):
            with suppress(Exception), np.errstate(all="ignore"):
                value, again = (eval(ast.unparse(node), dict(self.names)) for _ in range(2))
                # A random draw would now differ from the one that failed.
                if repr(value) == repr(again) and not isinstance(shown, ast.Constant):
                    sides.append((_short(shown), value))
        return sides

    def without_library_frames(self, error: Error) -> Error:
        """Let IPython show the message and the failed call, in place of a traceback."""
        lines = [f"{type(error).__name__}: {error}"]
        if self.node:
            lines.append(
                f"\nThe check, in line {self.node.lineno}: {_short(self.node, 300)}"
            )
        vars(error)["_render_traceback_"] = lines.copy
        return error


def report(claim: str, holds: np.ndarray, sides: Sequence[Side]) -> str:
    """Say where a claim is false, and what each side is at the first few places."""
    faults = np.argwhere(~holds)
    count = f" in {len(faults)} of {holds.size} cases" if holds.ndim else ""
    lines = [f"{claim}: false{count}"]
    for index in faults[:_MOST_FAULTS_SHOWN]:
        if holds.ndim:
            lines.append(f"  at {index.tolist()}")
        for code, value in sides:
            with suppress(ValueError):  # Then the side is shown whole.
                value = np.broadcast_to(value, holds.shape)[*index]
            text = textwrap.shorten(str(value), 200, placeholder=" …")
            if text != code:
                lines.append(f"    {code} is {text}")
    return "\n".join(lines)


def _operands(node: ast.expr | None) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each compared expression, with one that computes all of its values."""
    match node:
        case ast.Compare(left, _, others):
            for side in (left, *others):
                yield side, side
                yield from _operands(side)
        case ast.BoolOp(_, parts) | ast.List(parts):
            for part in parts:
                yield from _operands(part)
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            yield from (*_operands(left), *_operands(right))
        case ast.UnaryOp(ast.Not() | ast.Invert(), inner):
            yield from _operands(inner)
        case ast.ListComp(entry, loops) | ast.GeneratorExp(entry, loops):
            for shown, side in _operands(entry):
                yield shown, ast.ListComp(side, loops)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), given) if (
            name in _ABOUT_THEIR_ARGUMENTS
        ):
            if len(given) > 1:
                yield from ((side, side) for side in given[:2])
            else:
                yield from _operands(
                    given[0] if given else getattr(node.func, "value", None)
                )


def _short(node: ast.expr, width: int = 70) -> str:
    return textwrap.shorten(ast.unparse(node), width, placeholder=" …")
