"""Write an nbgrader assignment for each section: a drawn task, and its coding exercises."""

import os
import re
from pathlib import Path

from ..errors import Refusal
from ..files import write_new
from ..problems.draw import Draw
from ..source import KERNEL, Course, Page, notebook_bytes
from . import nbgrader_cells as nbgrader
from .coding import lift
from .pools import given_or_drawn
from .published import is_published
from .tasks import Function, Task, task_families
from .wording import counted

EXAMPLES, HIDDEN_CASES = 2, 12  # For each function of a drawn task.
CONFIG = Path(__file__).with_name("nbgrader.txt")
RULES = (
    "Complete each function where it says so. The cell after it tries your function on "
    "some cases. The function earns its points if it passes these and further, hidden "
    "cases, to about six digits. The notebook needs the book's package, `riskmin`. Before "
    "handing in, restart the kernel and run all cells."
)


def homework(
    course: Course,
    *,
    directory: Path,
    sections: list[str] | None = None,
    seed: int | None = None,
) -> None:
    seed = given_or_drawn(seed)
    families = task_families(course)
    files: dict[Path, bytes] = {}
    report, lacking = [], []
    for key, page in course.select(sections).items():
        tasks = [
            family.write(Draw(f"{name} {key}", seed))
            for name, family in families.items()
            if key in family.sections
        ]
        if not tasks and not any(exercise.coding for exercise in page.exercises):
            lacking.append(key)
            continue
        # Two sections may have one file name, and nbgrader takes few signs in a name.
        name = re.sub(r"[^\w.-]+", "-", page.stem if key != page.docname else page.docname)
        own, remarks = _assignment(page, name, tasks, seed)
        files |= {directory / "source" / name / path: data for path, data in own.items()}
        report.append((name, remarks))
    if not report or (lacking and sections):
        raise Refusal(
            f"There is no coding exercise in {', '.join(lacking) or 'this course'}. "
            "For a copy without solutions, name the full course with --book DIR."
        )

    config = directory / "nbgrader_config.py"
    keep_config = os.path.lexists(config)
    course_id = re.sub(r"[^a-z0-9]+", "-", course.title.lower()).strip("-") or "course"
    settings = CONFIG.read_text(encoding="utf-8").format(course_id=course_id).encode()
    write_new(files if keep_config else files | {config: settings})

    print(f"Wrote {counted(len(report), 'assignment')} to {directory / 'source'}:")
    for name, remarks in report:
        print(f"  {name}: {'; '.join(remarks)}.")
    if lacking:
        print(f"There is no coding exercise in {', '.join(lacking)}.")
    if keep_config:
        print(f"Kept your {config.name}. Let it set c.Execute.timeout = 120 or more.")
    print(
        "An exercise of the book carries no points, because its solution is public. It "
        "becomes yours when its text, its solution and its cases have all changed. If your "
        "own exercises count, publish only a copy without solutions.\n"
        f"Seed: {seed}. Keep it private: with --seed {seed}, anyone can write the keys.\n"
        f"To make the students' version, install nbgrader, and run in {directory}\n"
        f"  nbgrader generate_assignment {report[0][0]}"
    )


def _assignment(
    page: Page, name: str, tasks: list[Task], seed: int
) -> tuple[dict[str, bytes], list[str]]:
    """Return an assignment's files, and what to tell the lecturer about it."""
    cells = [
        nbgrader.text_cell("title", f"# Homework on {page.title}\n\n{RULES}"),
        nbgrader.given_cell("set-up", nbgrader.SET_UP),
    ]
    files: dict[str, bytes] = {}
    remarks = []
    for place, task in enumerate(tasks, 1):
        cells += _task_cells(task, f"task-{place}", Draw(f"cases {page.key}", seed))
        remarks.append(f"a drawn task, {counted(task.points, 'point')}")
    coded = [(e, e.coding, is_published(page, e)) for e in page.exercises if e.coding]
    # What counts comes first.
    for place, (exercise, coding, public) in enumerate(
        sorted(coded, key=lambda c: c[2]), 1
    ):
        lifted = lift(page, exercise, f"exercise-{place}", seed, graded=not public)
        cells += lifted.cells
        files |= lifted.files
        if public:
            remarks.append(f"the book's {coding.function}, no points")
        else:
            flaw = "" if lifted.has_hidden_cases else " (it has no hidden_cases)"
            remarks.append(
                f"your {coding.function}, {counted(lifted.points, 'point')}{flaw}"
            )
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return files | {f"{name}.ipynb": notebook_bytes(notebook)}, remarks


def _task_cells(task: Task, name: str, draw: Draw) -> list[nbgrader.Cell]:
    heading = f"## {task.title} ({counted(task.points, 'point')})"
    cells = [nbgrader.text_cell(name, f"{heading}\n\n{task.markdown}")]
    for place, function in enumerate(task.functions, 1):
        own = f"{name}-{place}"
        examples, hidden = (_cases(function, n, draw) for n in (EXAMPLES, HIDDEN_CASES))
        worth = counted(function.points, "point")
        cells += [
            nbgrader.text_cell(own, f"### `{function.name}` ({worth})"),
            nbgrader.answer_cell(f"{own}-answer", function.opening, function.key),
            nbgrader.given_cell(
                f"{own}-check",
                f"cases = [\n{examples}]\ncheck_exercise({function.name}, cases)",
            ),
            nbgrader.marked_cell(
                f"{own}-marks",
                f"cases = [\n{examples}{hidden}]\n"
                f"check_exercise({function.name}, cases, strict=True)",
                function.points,
            ),
        ]
    return cells


def _cases(function: Function, count: int, draw: Draw) -> str:
    calls = [function.arguments(draw) for _ in range(count)]
    return "".join(f"    Case({call!r}, {function.result(call)!r}),\n" for call in calls)
