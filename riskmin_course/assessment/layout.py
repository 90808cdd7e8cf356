"""Lay out one variant of a paper, and its key, as HTML."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase

from ..printing.paper import Paper
from ..problems import Choice, Formula, Number, Part, Proof
from ..problems.text import rounded, tex
from ..source import Code, Node, flat_markdown, html_blocks, html_inline
from .items import Drawn, Fixed, Item, apportion, title_of
from .wording import counted

LINES_IN_A_BLOCK = 16  # Of room to write. More is split, so that a page can break.
BLANK = '<span class="blank"></span>'
SIGNATURE = f'<div class="name"><p>Name {BLANK} Student number {BLANK}</p></div>'
EXAM_RULES = (
    "A point stands for about a minute of work. Write your working under each question, "
    "since the method earns points as well as the result. If you cannot do one part, go on "
    "with the next: an error costs points only once."
)
TUTORIAL_RULES = "Show your working on separate paper, and give a reason for each step."
MARKING_RULES = (
    "<p><strong>Marks for method.</strong> Each part lists its marks. Any other correct "
    "route earns the same. A result without working earns only the result's mark, and "
    "none where the question states the result.</p>"
    "<p><strong>Carried errors.</strong> Charge an error once, where it is made. Later "
    "work that is right given the wrong value earns its full marks, in later parts too, "
    "unless the error has made the task easier.</p>"
)


@dataclass(frozen=True)
class Heading:
    """What stands at the top of a paper, in plain text."""

    course: str
    title: str
    date: str
    note: str
    minutes: int | None  # Of an exam. A tutorial sheet has none.
    origin: str  # For the key: the version and the seed.


def paper_and_key(
    heading: Heading, items: Sequence[Item], variant: int
) -> tuple[Paper, Paper]:
    """Lay out the variant with this place, counting from 0."""
    is_exam, points = heading.minutes is not None, sum(item.points for item in items)
    time = f"{heading.minutes} minutes" if is_exam else f"about {points} minutes"
    facts = [heading.date, counted(len(items), "problem"), counted(points, "point"), time]

    def top(title: str, *paragraphs: str) -> str:
        lines = [" · ".join(filter(None, facts)), *paragraphs]
        return (
            f'<div class="course"><p>{_text(heading.course)}</p></div>'
            f"<h1>{_text(title)}</h1>"
            + "".join(f"<p>{_text(line)}</p>" for line in lines if line)
        )

    key_title = f"Key: {heading.title}"
    questions = top(heading.title, heading.note) + SIGNATURE
    questions += f"<p>{EXAM_RULES if is_exam else TUTORIAL_RULES}</p>"
    answers = top(key_title, heading.origin) + MARKING_RULES
    for place, item in enumerate(items, 1):
        named = f"Problem {place}{_title(item)}"
        # A title names the method, which in an exam is for the student to find.
        shown = f"Problem {place}" if is_exam else named
        if isinstance(item, Drawn):
            asked, answered = _drawn(item, variant, is_exam)
        else:
            asked, answered = _fixed(item, is_exam)
        source = f"section {item.section}, {item.name}" if item.section else item.name
        answered[0] = f'<p class="guide"><em>From {_text(source)}.</em></p>{answered[0]}'
        questions += _problem(shown, item.points, asked)
        answers += _problem(named, item.points, answered)
    return Paper(heading.title, questions), Paper(key_title, answers)


def _title(item: Item) -> str:
    if isinstance(item, Drawn):
        return f". {_text(item.family.title)}"
    title = flat_markdown([title_of(item.exercise)], item.page)
    return f". {html_inline(title)}" if title else ""


def _problem(title: str, points: int, blocks: list[str]) -> str:
    """No page ends inside a block, or between the heading and the first block."""
    first, *rest = blocks
    first = f"<h2>{title} {_points(points)}</h2>{first}"
    kept = (f'<div class="together">{block}</div>' for block in (first, *rest) if block)
    return f"<section>{''.join(kept)}</section>"


def _drawn(item: Drawn, variant: int, is_exam: bool) -> tuple[list[str], list[str]]:
    """Return the blocks of the question, and those of its key."""
    problem = item.problems[variant]
    asked, answered = [], []
    shares = item.part_points(problem)
    for place, (part, points) in enumerate(zip(problem.parts, shares, strict=True)):
        letter = f"({ascii_lowercase[place % 26]}) " if len(shares) > 1 else ""
        prompt = f"{_lines(part)}<p>{letter}{_prompt(part)}"
        end = f" {_points(points)}</p>"
        blank = f" {BLANK}" if isinstance(part, Number) and not is_exam else ""
        opening = "" if place else html_blocks(problem.statement)
        first, *more = _space(part, points, is_exam)
        asked += [opening + prompt + blank + end + first, *more]
        answered += [
            opening + prompt + end + _answer(part, problem.decimals),
            # A proof's steps are its marks.
            ("" if isinstance(part, Proof) else html_blocks(part.solution))
            + _guide(part, points, problem.decimals),
        ]
    if problem.solution:
        is_remark = all(part.solution for part in problem.parts)
        heading = "Remark" if is_remark else "Solution"
        answered.append(f"<h3>{heading}</h3>{html_blocks(problem.solution)}")
    return asked, answered


def _fixed(item: Fixed, is_exam: bool) -> tuple[list[str], list[str]]:
    def written(nodes: Sequence[Node]) -> str:
        return html_blocks(flat_markdown(nodes, item.page))

    exercise = item.exercise
    stub = [Code("python", f"{exercise.coding.stub.source}\n")] if exercise.coding else []
    statement, hints = written([*exercise.statement, *stub]), written(exercise.hints)
    solution = written(exercise.solution) or "<p>The course has no solution for it.</p>"
    first, *more = _room(2 * item.points) if is_exam else [hints]
    return [statement + first, *more], [statement + hints, f"<h3>Solution</h3>{solution}"]


def _lines(part: Part) -> str:
    """Number the lines of a calculation that has an error."""
    if not (isinstance(part, Choice) and part.lines):
        return ""
    return f"<ol>{''.join(f'<li>{html_inline(o.text)}</li>' for o in part.options)}</ol>"


def _prompt(part: Part) -> str:
    if isinstance(part, Choice) and part.lines:
        return "Show that the calculation is wrong: name its first false line, and say why."
    return html_inline(part.on_paper if isinstance(part, Formula | Proof) else part.prompt)


def _space(part: Part, points: float, is_exam: bool) -> list[str]:
    """Return what follows a question: options to tick, or room to write."""
    if isinstance(part, Choice) and not part.lines:
        boxes = [f'<span class="box"></span> {html_inline(o.text)}' for o in part.options]
        return [f"<p>{'<br>'.join(boxes)}</p>"]
    if not is_exam:
        return [""]
    if not isinstance(part, Number):
        return _room(int(2 * points) + 1)
    *blocks, last = _room(int(points + 1.5))
    return [*blocks, f"{last}<p>Answer: {BLANK}</p>"]


def _room(lines: int) -> list[str]:
    sizes = [min(LINES_IN_A_BLOCK, left) for left in range(lines, 0, -LINES_IN_A_BLOCK)]
    return [
        f'<div class="room" data-lines="{n}" style="--lines: {n}"></div>' for n in sizes
    ]


def _answer(part: Part, decimals: int) -> str:
    if isinstance(part, Proof):
        return ""
    if isinstance(part, Number):
        answer = _value(part.key, decimals)
    elif isinstance(part, Formula):
        answer = rf"$\displaystyle {part.left}{' = ' * bool(part.left)}{part.latex}$"
    else:
        place, right = next((i, o) for i, o in enumerate(part.options, 1) if o.correct)
        answer = f"line {place}" if part.lines else right.text
    return f'<p class="answer"><strong>Answer:</strong> {html_inline(answer)}</p>'


def _guide(part: Part, points: float, decimals: int) -> str:
    """List a part's marks, in half points, and the typical wrong results."""
    marks = _marks(part)
    halves = apportion(int(2 * points), [1] * len(marks))
    rows = [
        f'<strong class="mark">{counted(half / 2, "point")}:</strong> {html_inline(text)}'
        for half, text in zip(halves, marks, strict=True)
    ]
    if isinstance(part, Number):
        rows += [
            html_inline(f"*Not* {_value(v, decimals)}. {why}") for v, why in part.slips
        ]
    return f'<ul class="guide">{"".join(f"<li>{row}</li>" for row in rows)}</ul>'


def _marks(part: Part) -> list[str]:
    if isinstance(part, Choice):
        lines = ["Names the line.", "Says why it is false."]
        return lines if part.lines else ["Ticks this option, and no other."]
    if isinstance(part, Proof) or (isinstance(part, Formula) and len(part.marks) > 1):
        return [mark.text for mark in part.marks]
    return [f"Uses a right method, even with a slip. {part.hint}", "Reaches the result."]


def _value(value: Fraction | float, decimals: int) -> str:
    """Print a number exactly if it is rational, and rounded as the statement asks."""
    near = rounded(Fraction(str(value)), decimals)
    if isinstance(value, float):
        return rf"$\approx {near}$"
    return (
        f"${tex(value)}$" if Fraction(near) == value else rf"${tex(value)} \approx {near}$"
    )


def _points(points: float) -> str:
    return f'<span class="points">{counted(points, "point")}</span>'


def _text(plain: str) -> str:
    return html.escape(plain).replace("\n", "<br>")
