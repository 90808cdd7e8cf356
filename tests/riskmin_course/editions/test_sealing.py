"""A lecturer writes a coding exercise with a recipe, and `riskmin refresh` seals it."""

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from riskmin.notebook import check_exercise
from riskmin_course.editions.refresh import refresh_notebook
from riskmin_course.editions.sealing import seal_exercises
from riskmin_course.errors import Refusal
from riskmin_course.source import read_page
from riskmin_course.source.seals import seal_faults

CHECK = "check_exercise(spread, cases)"
RECIPE = """hidden_cases = CaseRecipe(
    examples=[Case(([1, 5],), 4, "Subtract.")],
    random=lambda rng: (rng.integers(99, size=4),),
)"""


def hers(body="np.ptp(y)", check=CHECK, recipe=RECIPE):
    solution = f"```python\ndef spread(y):\n    return {body}\n```"
    return new_notebook(
        cells=[
            new_markdown_cell("# Ranges"),
            new_code_cell("from riskmin.notebook import Case, CaseRecipe, check_exercise"),
            new_markdown_cell(":::{exercise}\n:label: range\nReturn the range.\n:::"),
            new_code_cell("def spread(y):\n    raise NotImplementedError"),
            new_code_cell(check),
            new_markdown_cell(f":::{{solution}} range\n{solution}\n:::"),
            new_code_cell(recipe),
        ]
    )


def page_of(notebook, folder):
    return read_page(folder, "a.ipynb", nbformat.writes(notebook).encode())


def test_refresh_seals_the_cases_and_an_edit_makes_them_stale(tmp_path, capsys):
    nbformat.write(hers(), tmp_path / "a.ipynb")
    refresh_notebook(tmp_path / "a.ipynb")
    notebook = nbformat.read(tmp_path / "a.ipynb", as_version=4)
    check = notebook.cells[4]
    assert "not written yet" in check.outputs[0].text and "ptp" not in check.source
    assert list(seal_faults(page_of(notebook, tmp_path))) == []
    for function, verdict in [
        (lambda y: max(y) - min(y), "✓"),
        (lambda y: y[-1] - y[0], "✗"),
    ]:
        exec(check.source, {"check_exercise": check_exercise, "spread": function, "np": np})
        assert capsys.readouterr().out.splitlines()[-1].startswith(verdict)

    notebook.cells[6].source = RECIPE.replace("size=4", "size=5")
    (fault,) = seal_faults(page_of(notebook, tmp_path))
    assert "riskmin refresh a.ipynb" in str(fault)
    seal_exercises(page_of(notebook, tmp_path), notebook)
    assert list(seal_faults(page_of(notebook, tmp_path))) == []
    assert check.source.count("cases = ") == check.source.count("# The cases") == 1


def test_cases_that_are_written_out_stay_as_they_are(tmp_path):
    check = f"cases = [Case(([1, 5],), 4)]\n{CHECK}"
    notebook = hers(check=check, recipe="hidden_cases = [Case(([2],), 0)]")
    seal_exercises(page_of(notebook, tmp_path), notebook)
    assert notebook.cells[4].source == check


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"body": "y.max()"}, "cell 7.*the solution fails a case"),
        ({"body": "helper(y)"}, "'helper' is not defined.*no name from another cell"),
        ({"recipe": RECIPE.replace("hidden_", "my_")}, "hidden_cases"),
        ({"check": f"cases = []\n{CHECK}"}, "cell 5.*write only check_exercise"),
    ],
)
def test_what_cannot_be_sealed_is_refused_with_its_cell(changes, cause, tmp_path):
    notebook = hers(**changes)
    with pytest.raises(Refusal, match=cause):
        seal_exercises(page_of(notebook, tmp_path), notebook)
