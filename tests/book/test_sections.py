"""What every notebook must hold. nbval, not this file, checks that its cells still run."""

import re
from collections import Counter
from fractions import Fraction

import pytest
import yaml

from riskmin_course.problems import formula
from riskmin_course.source import read_page

from .notebooks import (
    NOTEBOOKS,
    ROOT,
    SECTIONS,
    cell_after,
    cells,
    checked_labels,
    every_notebook,
    every_section,
    tags,
    text,
)
from .printed.bindings import Bindings
from .printed.steps import VERIFIED, judge

RESULT = re.compile(
    r"\{prf:(?:theorem|proposition|lemma|corollary)\}[^\n]*\n(?::label: (\S+))?"
)
CHECK = re.compile(r"\bcheck_(?:true|identity|close|simulation)\(")
# These return the very formula that a theorem states, so they cannot test it.
KNOWS_THE_ANSWER = r"\b(optimal_constant|optimal_interval|risk_minimizer|bayes_risk)\("
TAGS = {
    *("hide-input", "remove-input", "remove-cell", "parameters"),
    *("solution", "quiz", "stub", "stub-check"),
}


def has_figure(cell):
    return any("image/png" in out.get("data", {}) for out in cell.get("outputs", []))


def test_sections_are_numbered_without_a_gap():
    numbers = [path.name[:5] for path in SECTIONS if path.name.startswith("11.")]
    assert numbers == [f"11.{n:02}" for n in range(1, len(numbers) + 1)] != []


def test_book_lists_every_page_in_the_contents():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = [page["file"] for part in toc["parts"] for page in part["chapters"]]
    pages = [*NOTEBOOKS, *(ROOT / "chapters").glob("*.md")]
    assert sorted([toc["root"], *listed]) == sorted(f"chapters/{p.name}" for p in pages)


def test_book_uses_each_label_once():
    labels = Counter(
        label for path in NOTEBOOKS for label in re.findall(r":label: (\S+)", text(path))
    )
    assert [label for label, count in labels.items() if count > 1] == []


@every_notebook
def test_every_result_has_a_check(path):
    checks = [cell for cell in cells(path, "code") if CHECK.search(cell.source)]
    checked = {label for cell in checks for label in checked_labels(cell)}
    assert set(RESULT.findall(text(path))) == checked


@every_section
def test_no_check_asks_a_function_that_knows_the_theorem(path):
    for cell in filter(checked_labels, cells(path)):
        assert not re.findall(KNOWS_THE_ANSWER, cell.source), checked_labels(cell)


@every_notebook
def test_is_executed_from_top_to_bottom(path):
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))


@every_notebook
def test_no_cell_escapes_the_comparison(path):
    for cell in cells(path):
        assert {tag for tag in tags(cell) if not tag.startswith("checks:")} <= TAGS
        assert not re.search("NBVAL_|PYTEST_VALIDATE", cell.source)


@every_notebook
def test_outputs_are_clean_and_every_figure_has_a_summary(path):
    for output in (output for cell in cells(path, "code") for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        data = output.get("data", {})
        assert "application/vnd.jupyter.widget-view+json" not in data, "run make refresh"
        if any(kind.startswith("image/") for kind in data):
            assert re.search(r"^ax\d+ ", data["text/plain"], re.MULTILINE), "use show()"
            assert len(output.metadata["image/png"]["alt"].split()) >= 8


@every_notebook
def test_answers_stand_only_in_tagged_cells(path):
    for cell in cells(path, "markdown"):
        assert ("{solution}" in cell.source) == ("solution" in tags(cell))
        assert (":class: quiz" in cell.source) == ("quiz" in tags(cell))
        if "solution" in tags(cell):
            assert ":class: dropdown" in cell.source
            assert "{exercise}" not in cell.source


@every_notebook
def test_guards_and_checks_of_solutions_show_nothing(path):
    assert all("remove-cell" in tags(cell) for cell in cells(path, "code", "solution"))
    for cell in cells(path, "code", "remove-cell"):
        shown = [out.get("data", {}).get("text/html") for out in cell.outputs]
        assert set(shown) <= {"<span></span>"}, "use quietly()"


@every_notebook
def test_every_exercise_has_a_checked_solution(path):
    exercises = re.findall(r"\{exercise\}.*\n:label: (\S+)", text(path))
    assert len(exercises) == text(path).count("{exercise}")
    assert re.findall(r"\{solution\} (\S+)", text(path)) == exercises
    for solution in cells(path, "markdown", "solution"):
        check = cell_after(path, solution)
        assert "solution" in tags(check)
        assert CHECK.search(check.source) or "hidden_cases" in check.source


@every_section
def test_every_typed_answer_is_one_that_the_check_computed(path):
    solutions = [c for c in cells(path, "markdown") if "**Answers**" in c.source]
    assert len(solutions) >= 2
    for solution in solutions:
        items = re.search(r"\*\*Answers\*\*\n\n((?:- .+\n)+)", solution.source)[1]
        lines = "".join(o.data["text/plain"] for o in cell_after(path, solution).outputs)
        values = "".join(re.findall(r": [^:\n]*$", lines, re.MULTILINE))
        computed = [float(n) for n in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", values)]
        for item in (item for item in items.splitlines() if "<!-- formula:" not in item):
            answer = re.fullmatch(r"- .+: \$(-?\d+(?:/\d+|\.(\d+))?)\$", item)
            assert answer, item
            near = pytest.approx(
                float(Fraction(answer[1])),
                rel=1e-3,
                abs=0.51 * 10.0 ** -len(answer[2]) if answer[2] else 1e-9,
            )
            assert any(value == near for value in computed), item


@every_section
def test_every_formula_that_a_box_accepts_is_the_one_printed(path):
    exercises = read_page(path.parent, path.name).exercises
    for answer in (a for exercise in exercises for a in exercise.answers if a.formula):
        key = formula("", answer.formula, symbols=answer.symbols)
        ranges = tuple(rf"{s.latex} \in ({s.low}, {s.high})" for s in key.symbols)
        # With the same text on both sides, the judge would see nothing to verify.
        (step,) = judge(f"{answer.tex} = ({key.latex}) + 0", Bindings(ranges))
        assert step.status == VERIFIED, (answer, step)


@every_notebook
def test_markup_works_in_jupyterlab_too(path):
    assert not re.findall(r"\{cite|\\newcommand|\\tag|<details|<div", text(path))
    # sphinx-proof puts "Proof." in front of the first line, which breaks a formula there.
    assert not re.findall(r"\{prf:proof\}\s*\$\$", text(path))


@every_section
def test_section_is_complete(path):
    for part in (":class: objectives", "{prf:definition}", "{prf:example}", "## Takeaways"):
        assert part in text(path)
    assert "explore(" in text(path, "code")
    assert text(path).count("{dropdown} Hint") >= text(path).count("{exercise}") >= 3


@every_section
def test_open_code_builds_something_and_checks_stay_folded(path):
    assert any(cell.outputs for cell in cells(path, "code") if not tags(cell))
    for cell in cells(path, "code"):
        if not checked_labels(cell) and "remove-cell" not in tags(cell):
            assert not CHECK.search(cell.source) and "assert " not in cell.source, cell.id


@every_section
def test_every_figure_has_its_caption(path):
    figures = list(filter(has_figure, cells(path)))
    assert len(figures) >= 3
    for number, figure in enumerate(figures, start=1):
        assert cell_after(path, figure).source.startswith(f"**Figure {number}.** ")
