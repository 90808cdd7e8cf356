"""What a drawn coding task is. The tasks themselves stand in `problems/homework/`."""

import math
import runpy
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize

from ..problems.draw import Draw
from ..problems.model import fault
from ..source import BOOK, Course


@dataclass(frozen=True)
class Function:
    """A function that the student writes.

    `head` is its name with its parameters, and `body` is the key, which may use `np`,
    `math` and `optimize`. `arguments` draws the arguments of one test: numbers and lists.
    """

    head: str
    docstring: str
    body: str
    arguments: Callable[[Draw], tuple[Any, ...]]
    points: int = 1

    @property
    def name(self) -> str:
        return self.head.partition("(")[0]

    @property
    def opening(self) -> str:
        return f'def {self.head}:\n    """{self.docstring}"""\n'

    @property
    def key(self) -> str:
        return textwrap.indent(textwrap.dedent(self.body).strip(), "    ") + "\n"

    def result(self, arguments: Sequence[Any]) -> Any:
        """Run the key as `check_exercise` runs a student's function: on arrays."""
        names: dict[str, Any] = {"math": math, "np": np, "optimize": optimize}
        exec(self.opening + self.key, names)
        given = (np.array(a) if isinstance(a, list) else a for a in arguments)
        result = names[self.name](*given)
        # The last digits depend on the machine, and would only clutter the cases.
        return np.vectorize(lambda value: float(f"{value:.9g}"))(result).tolist()


@dataclass(frozen=True)
class Task:
    """A drawn loss, in Markdown, and the functions to write for it."""

    title: str
    statement: str
    functions: Sequence[Function]
    givens: dict[str, Any]  # The statement's numbers, for the tests.

    @property
    def points(self) -> int:
        return sum(function.points for function in self.functions)

    @property
    def markdown(self) -> str:
        """The statement without its indentation, and with each display on its own lines."""
        pieces = (" ".join(piece.split()) for piece in self.statement.split("$$"))
        blocks = (f"$$\n{text}\n$$" if i % 2 else text for i, text in enumerate(pieces))
        return "\n\n".join(filter(None, blocks))


@dataclass(frozen=True)
class TaskFamily:
    """A kind of task, and the keys of the sections whose homework sets it."""

    sections: tuple[str, ...]
    write: Callable[[Draw], Task]


def task(*sections: str) -> Callable[[Callable[[Draw], Task]], TaskFamily]:
    """Make a function the coding task of these sections."""
    return lambda write: TaskFamily(sections, write)


def task_families(course: Course) -> dict[str, TaskFamily]:
    """Return the installed book's tasks and the course's own, which replace namesakes."""
    roots = [BOOK] if course.settings.get("book_problems", True) else []
    found: dict[str, TaskFamily] = {}
    for root in dict.fromkeys([*roots, course.root]):
        for path in sorted(root.glob("problems/homework/[!.]*.py")):
            try:
                names = runpy.run_path(str(path))
            except (Exception, SystemExit) as error:
                raise fault(path, error) from error
            found |= {n: f for n, f in names.items() if isinstance(f, TaskFamily)}
    return found


def decimal(draw: Draw, low: float, high: float) -> float:
    """Draw a number with one decimal that is not whole, for a loss's parameter.

    A whole number could turn the loss into one that the book has solved in public.
    """
    return draw.pick([k / 10 for k in range(round(10 * low), round(10 * high)) if k % 10])


def sample(draw: Draw, low: float, high: float, size: int | None = None) -> list[float]:
    """Draw numbers with two decimals: 4 to 8 of them, unless `size` is given."""
    count = size or draw.integer(4, 8)
    return [draw.integer(round(100 * low), round(100 * high)) / 100 for _ in range(count)]


def labels(draw: Draw, negative: int, size: int | None = None) -> list[int]:
    """Draw labels, among which are both 1 and `negative`."""
    count = size or draw.integer(4, 9)
    return draw.shuffled(
        [1, negative, *(draw.pick([1, negative]) for _ in range(count - 2))]
    )
