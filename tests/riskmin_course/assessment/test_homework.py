import os
import re
import shutil
import subprocess
import sys
import warnings

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from riskmin_course.assessment.homework import homework
from riskmin_course.assessment.published import is_published, tasks_of
from riskmin_course.source import BOOK, read_course

NAME = "11.03-l2-loss"


@pytest.fixture(scope="module")
def written(book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    homework(book, directory=folder, seed=1)
    return folder


def source(folder, name):
    notebook = nbformat.read(folder / "source" / name / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    return notebook


def released(notebook):
    notebook = nbformat.from_dict(notebook)
    for step in (ClearSolutions(), ClearHiddenTests()):
        notebook, _ = step.preprocess(notebook, {})
    return notebook


def answers(notebook):
    return {c.id: c.source for c in notebook.cells if c.metadata.nbgrader.solution}


def total(notebook):
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in notebook.cells)


def score(notebook, handed_in):
    """Mark as nbgrader does: a test earns its points unless it raises."""
    names, points = {}, 0
    with warnings.catch_warnings():
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            try:
                exec(handed_in.get(cell.id, cell.source), names)
            except AssertionError:
                continue
            points += cell.metadata.nbgrader.get("points", 0)
    return points


def pasted(notebook, coding):
    """The public solution in every answer cell, under the name that the cell asks for."""
    names = {c: re.search(r"def (\w+)", code)[1] for c, code in answers(notebook).items()}
    return {
        c: f"{coding.solution}\n{name} = {coding.function}" for c, name in names.items()
    }


def test_key_earns_all_and_a_public_solution_or_a_blank_nothing(book, written, capsys):
    for page in book.sections.values():
        notebook = source(written, page.stem)
        assert score(notebook, {}) == total(notebook) == 5
        assert not re.search("[✗○]", capsys.readouterr().out), page.stem
        assert score(notebook, answers(released(notebook))) == 0
        for coding in (e.coding for e in page.exercises if e.coding):
            assert score(notebook, pasted(notebook, coding)) == 0
        capsys.readouterr()


def test_no_key_and_no_hidden_case_is_released(book, written):
    for page in book.sections.values():
        for cell in released(source(written, page.stem)).cells:
            if cell.id.startswith("task") and cell.metadata.nbgrader.solution:
                assert re.fullmatch(
                    r'def .*:\n    """.*"""\n    # YOUR CODE HERE\n    raise NotImp\w+\(\)',
                    cell.source,
                )
            assert "### BEGIN" not in cell.source
            assert not (cell.metadata.nbgrader.grade and "Case(" in cell.source)


def test_last_terms_key_and_a_table_of_the_examples_earn_nothing(book, written, tmp_path):
    homework(book, directory=tmp_path, seed=2, sections=["11.02", "11.03", "11.10"])
    for name in (path.name for path in (tmp_path / "source").iterdir()):
        notebook = source(written, name)
        assert score(notebook, answers(source(tmp_path, name))) == 0
        tables = {
            cell.id.replace("check", "answer"): re.sub(
                r"check_exercise\((\w+), cases\)",
                r"shown = cases\n\1 = lambda y, *_: "
                "next((c.expected for c in shown if c.arguments[0] == list(y)), 0)",
                cell.source,
            )
            for cell in notebook.cells
            if re.fullmatch(r"task.*check", cell.id)
        }
        assert score(notebook, tables) == 0


@pytest.mark.site
def test_nbgrader_releases_and_marks(book, written):
    def nbgrader(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=written,
            env=os.environ | {"PYTHONPATH": str(BOOK)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr

    nbgrader("generate_assignment", NAME)
    notebook = source(written, NAME)
    coding = next(e.coding for e in book.sections["11.03"].exercises if e.coding)
    for student, work in {
        "key": answers(notebook),
        "paster": pasted(notebook, coding),
    }.items():
        handed_in = nbformat.read(written / f"release/{NAME}/{NAME}.ipynb", as_version=4)
        for cell in handed_in.cells:
            cell.source = work.get(cell.metadata.nbgrader.grade_id, cell.source)
        path = written / f"submitted/{student}/{NAME}/{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(handed_in, path)
    nbgrader("autograde", NAME)
    with Gradebook(f"sqlite:///{written / 'gradebook.db'}") as grades:
        marks = {
            work.student_id: work.score for work in grades.assignment_submissions(NAME)
        }
    assert marks == {"key": 5, "paster": 0}


def test_each_of_her_exercises_carries_points_and_runs_alone(
    riskmin, tmp_path, monkeypatch
):
    printed = riskmin("homework", tmp_path / "out")
    assert "your gini, 4 points; your entropy, 5 points (it has no hidden_cases)" in printed
    notebook = source(tmp_path / "out", "12.01-trees")
    monkeypatch.chdir(tmp_path / "out/source/12.01-trees")
    assert score(notebook, {}) == total(notebook) == 9
    assert score(notebook, answers(released(notebook))) == 0
    assert score(notebook, {"exercise-1-answer": "gini = lambda p: 0.5"}) == 5
    for_students = "".join(cell.source for cell in released(notebook).cells)
    assert not re.search(r"twice|stats\.entropy|0\.18|unrelated", for_students)
    assert "total = ..." in for_students


@pytest.mark.parametrize(
    "cases",
    [
        "[Case((0.1,), gini(0.1))]",
        "recipes.CaseRecipe(examples=[], random=lambda rng: (rng.random(),))",
    ],
)
def test_hidden_cases_that_ask_the_solution_never_ask_the_student(
    cases, riskmin, hers, monkeypatch
):
    page = hers / "chapters/12.01-trees.ipynb"
    code = f"import riskmin.notebook as recipes; hidden_cases = {cases}"
    text = page.read_text("utf-8").replace("hidden_cases = [Case((0.1,), 0.18)]", code)
    page.write_text(text, "utf-8")
    riskmin("homework", "out")
    notebook = source(hers / "out", "12.01-trees")
    monkeypatch.chdir(hers / "out/source/12.01-trees")
    assert score(notebook, {}) == 9
    assert score(notebook, {"exercise-1-answer": "gini = lambda p: 0.5"}) == 5


def test_her_key_that_fails_her_cases_stops_the_command(riskmin, hers, tmp_path):
    page = hers / "chapters/12.01-trees.ipynb"
    page.write_text(page.read_text("utf-8").replace("0.18", "0.19"), "utf-8")
    printed = riskmin("homework", tmp_path / "out", status=1)
    assert "12.01-trees.ipynb, cell 7" in printed and "gini(0.1) returned 0.18" in printed
    assert not (tmp_path / "out").exists()


def test_next_week_joins_the_course_and_keeps_its_settings(book, tmp_path):
    homework(book, directory=tmp_path, sections=["11.03"])
    (tmp_path / "nbgrader_config.py").write_text("mine")
    homework(book, directory=tmp_path, sections=["11.04"])
    assert (tmp_path / "nbgrader_config.py").read_text() == "mine"
    assert len(list(tmp_path.glob("source/*/*.ipynb"))) == 2


def test_all_that_the_book_publishes_is_registered(book):
    assert [
        t.cell.place for page, t in tasks_of(book) if not is_published(page, t)
    ] == [], (
        "If these are to be published in the book itself, and not only in a copy of it, "
        "run python -m riskmin_course.assessment.published"
    )


def test_books_exercise_stays_public_when_she_moves_and_rewords_it(book, hers):
    shutil.copy(BOOK / book.sections["11.03"].path, hers / "chapters/12.01-trees.ipynb")
    (page,) = read_course(hers).sections.values()
    exercise = next(e for e in page.exercises if e.coding)
    exercise.body = ["Her own words."]
    exercise.coding.check.source += "\n# Her own cases."
    exercise.coding.solution += "\n# Her own comment."
    assert is_published(page, exercise)
    exercise.coding.solution = f"def {exercise.coding.function}(y):\n    return max(y)"
    assert not is_published(page, exercise)
