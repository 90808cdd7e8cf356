"""Exercises with their hints, solutions and typed answers, and the cells of coding ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..problems import formula
from .cells import Cell
from .faults import Fault, MarkupError
from .markup import block_tokens
from .nodes import Code, Directive, Node, directives, walk
from .python import read_python
from .solutions import is_solution

_ANSWER = re.compile(
    r"(?s)(?P<prompt>.*?)\s*\$(?P<tex>[^$]+)\$\.?\s*(?:<!--\s*formula:(?P<key>.*?)-->)?"
)
_NUMBER = re.compile(r"-?\d+(?:/[1-9]\d*|\.\d+)?")


@dataclass
class Answer:
    """An item of a solution's list of answers, for which the site offers a box."""

    prompt: str  # Markdown, with its colon.
    tex: str  # As printed. For a number, that is an integer, a/b or a decimal.
    formula: str = ""  # The key as a student would type it, if it is no number.
    symbols: str = ""  # With their ranges, as in "w: 0.2 to 5 | eta: 0 to 1".

    @property
    def value(self) -> Fraction | None:
        return None if self.formula else Fraction(self.tex)


@dataclass
class Coding:
    """The code of an exercise that asks for a function."""

    function: str
    stub: Cell
    check: Cell
    solution: str = ""  # Python that defines the function. Empty in a copy without it.
    hidden: list[Cell] = field(default_factory=list)  # The solution's other code cells.


@dataclass
class Exercise:
    box: Directive
    cell: Cell
    body: list[Node]
    solution: list[Node] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    coding: Coding | None = None

    @property
    def label(self) -> str:
        return self.box.label

    @property
    def title(self) -> str:
        return self.box.title

    @property
    def hints(self) -> list[Directive]:
        return [n for n in self.body if isinstance(n, Directive) and n.is_hint]

    @property
    def statement(self) -> list[Node]:
        """The body without its hints, and without a solution that stands inside it."""
        return [node for node in _unsolved(self.body) if node not in self.hints]


def _unsolved(nodes: Sequence[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        if not isinstance(node, Directive):
            kept.append(node)
        elif not is_solution(node):
            kept.append(replace(node, body=_unsolved(node.body)))
    return kept


def read_exercises(cells: Sequence[Cell], faults: list[Fault]) -> list[Exercise]:
    """Return a page's exercises. A solution that names none belongs to the last before."""
    exercises: list[Exercise] = []
    solutions: list[tuple[Directive, Cell, Exercise | None]] = []
    for cell in cells:
        for box in directives(cell.nodes):
            if box.kind == "exercise":
                exercises.append(Exercise(box, cell, _body(box, cells)))
            elif is_solution(box) and box.name != "solution-end":
                solutions.append((box, cell, exercises[-1] if exercises else None))

    labeled = {exercise.label: exercise for exercise in exercises if exercise.label}
    for box, cell, before in solutions:
        exercise = labeled.get(box.title) if box.kind == "solution" else before
        if exercise is None or (exercise.solution and box.kind != "solution"):
            continue
        body = _body(box, cells)
        exercise.solution += body
        try:
            exercise.answers += _answers(body)
        except MarkupError as error:
            faults.append(Fault(cell.place, str(error)))

    starts = [cells.index(exercise.cell) for exercise in exercises]
    for exercise, start, end in zip(exercises, starts, [*starts[1:], None], strict=False):
        faults += _find_coding(exercise, cells[start + 1 : end])
    return exercises


def _body(box: Directive, cells: Sequence[Cell]) -> list[Node]:
    """Return a box's body, and for `{…-start}` all that follows up to `{…-end}`."""
    if box.kind == box.name:
        return box.body
    body, started = list(box.body), False
    for cell in cells:
        for node in [Code("python", f"{cell.source}\n")] if cell.is_code else cell.nodes:
            if started and isinstance(node, Directive) and node.name == f"{box.kind}-end":
                return body
            if started and not (box.kind == "exercise" and cell.is_solution):
                body.append(node)
            started = started or node is box
    return body


def _answers(solution: Sequence[Node]) -> Iterator[Answer]:
    """Read the list under a first line **Answers**."""
    if not solution or not isinstance(solution[0], str):
        return
    tokens = block_tokens(solution[0])
    texts = [token for token in tokens if token.type == "inline"]
    if not texts or texts[0].content.strip("*_:. ").lower() != "answers":
        return
    for token in tokens[3:]:
        if token.level == 0 and not token.type.endswith("list_open"):
            return
        if token.type == "inline":
            yield _answer(token.content)


def _answer(item: str) -> Answer:
    found = _ANSWER.fullmatch(item)
    if found and found["key"]:
        key, _, symbols = map(str.strip, found["key"].partition("|"))
        try:
            formula("", key, symbols=symbols)
        except ValueError as error:
            raise MarkupError(f"the key {key!r} cannot be used. {error}") from error
        return Answer(found["prompt"], found["tex"], key, symbols)
    if found and _NUMBER.fullmatch(found["tex"].strip()):
        return Answer(found["prompt"], found["tex"].strip())
    raise MarkupError(
        f"the answer {item!r} cannot be read. End it in an integer, a/b or a decimal "
        "between dollar signs, as in '- The mean: $7/3$'. After a formula, add its key and "
        "a range for each symbol: '$2a$ <!-- formula: 2*a | a: 0 to 5 -->'."
    )


def _find_coding(exercise: Exercise, cells: Sequence[Cell]) -> Iterator[Fault]:
    """Look for a stub and its check in the cells up to the next exercise."""
    check = next((cell for cell in cells if cell.python.checks), None)
    if check is None:
        return
    function = check.python.checks[0]
    defining = [cell for cell in cells if function in cell.python.functions]
    if not defining:
        return
    stub = defining[0]
    if function not in stub.python.stubs:
        yield Fault(
            stub.place,
            f"students would get {function} with its body written. Move the body into the "
            "{solution}, as a python block, and leave 'raise NotImplementedError' here.",
        )
    elif check.is_solution:
        yield Fault(
            check.place,
            f"the check of {function} counts as part of the solution, so students would "
            "not get it. Put it straight after the stub, with no tag 'solution', and give "
            "hidden_cases a cell of its own after the {solution}.",
        )
    blocks = [node.text for node in walk(exercise.solution) if isinstance(node, Code)]
    written = [code for code in blocks if function in read_python(code).functions]
    written += [cell.source for cell in defining[1:]]
    hidden = [c for c in cells if c.is_code and c.is_solution and c not in defining]
    exercise.coding = Coding(function, stub, check, written[0] if written else "", hidden)
