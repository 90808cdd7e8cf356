import csv
import os
import subprocess
import sys
import warnings

import nbformat
import pytest
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from riskmin_course import book
from riskmin_course.cli import main
from riskmin_course.markup import read_page

NAME = "11.03-l2-loss"
# The bodies that three students hand in, and their marks.
SUBMISSIONS = {
    "right": ("return np.average(y, weights=y**-2.0)", 5),
    "harmonic-mean": ("return len(y) / np.sum(1 / y)", 0),
    "copied-from-the-cases": ("return {10: 5, 3: 1.2, 7: 4 / 3}[y.sum()]", 2),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["homework", str(folder)]) == 0
    return folder


def run(notebook):
    names = {}
    with warnings.catch_warnings():
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)


def test_every_solution_passes_and_none_is_released(course):
    with_exercise = [
        path
        for path in book.sections().values()
        if any("stub" in cell.tags for cell in read_page(path).cells)
    ]
    assert len(with_exercise) >= 10
    for path in with_exercise:
        notebook = nbformat.read(course / "source" / path.stem / path.name, as_version=4)
        nbformat.validate(notebook)
        run(notebook)

        for step in (ClearSolutions(), ClearHiddenTests()):
            notebook, _ = step.preprocess(notebook, {})
        cells = {cell.id: cell.source for cell in notebook.cells}
        (stub,) = (cell.source for cell in read_page(path).cells if "stub" in cell.tags)
        given = stub.rpartition("    raise NotImplementedError")[0]
        assert (
            cells["answer"]
            == f"{given}    # YOUR CODE HERE\n    raise NotImplementedError()"
        )
        assert "Case(" not in cells["hidden-cases"]
        with pytest.raises(AssertionError, match="not written yet"):
            run(notebook)


def test_nbgrader_releases_and_marks(course):
    def nbgrader(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=course,
            env=os.environ | {"PYTHONPATH": str(book.ROOT)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr

    nbgrader("generate_assignment", NAME)
    released = (course / f"release/{NAME}/{NAME}.ipynb").read_text(encoding="utf-8")
    assert "np.sum" not in released and "hidden_cases" not in released
    for student, (body, _) in SUBMISSIONS.items():
        path = course / f"submitted/{student}/{NAME}/{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(released.replace("raise NotImplementedError()", body), "utf-8")
    nbgrader("autograde", NAME)
    nbgrader("export")
    with (course / "grades.csv").open() as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert marks == {student: points for student, (_, points) in SUBMISSIONS.items()}


def test_next_week_joins_the_course_and_keeps_its_settings(tmp_path, capsys):
    assert main(["homework", str(tmp_path), "--sections", "11.03"]) == 0
    assert "solutions are public" in capsys.readouterr().out
    (tmp_path / "nbgrader_config.py").write_text("mine")
    assert main(["homework", str(tmp_path), "--sections", "11.04"]) == 0
    assert (tmp_path / "nbgrader_config.py").read_text() == "mine"
    assert len(list(tmp_path.glob("source/*/*.ipynb"))) == 2
