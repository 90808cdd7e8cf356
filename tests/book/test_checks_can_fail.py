"""Each check must notice a false theorem, and each coding exercise a typical slip.

The table `falsehoods` of `checks/<notebook>.toml` has an edit for each label: text in the
check's cell, or in the exercise's solution, and what replaces it to make the claim false.
"""

import copy
import re
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from riskmin import notebook
from riskmin.notebook import Case, check_exercise

from .notebooks import cell_after, cells, checked_labels, every_section


def falsified(path, label, source):
    file = Path(__file__).with_name("checks") / f"{path.stem}.toml"
    true, false = tomllib.loads(file.read_text(encoding="utf-8"))["falsehoods"][label]
    assert source.count(true) == 1, f"{label}: {true!r} must occur once"
    return source.replace(true, false)


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(notebook, "show", lambda figure, **_: plt.close(figure))
    monkeypatch.setattr(notebook, "explore", lambda *_, **__: None)
    plt.switch_backend("agg")
    with plt.rc_context():
        yield


@every_section
@pytest.mark.filterwarnings("default::RuntimeWarning")
def test_each_check_fails_when_its_result_is_made_false(path, no_figures):
    code = cells(path, "code")
    last = max(i for i, cell in enumerate(code) if checked_labels(cell))
    names = {"__name__": "__main__"}
    for cell in code[: last + 1]:
        for label in checked_labels(cell):
            source = falsified(path, label, cell.source)
            with pytest.raises(AssertionError):
                exec(source, names | {"rng": copy.deepcopy(names.get("rng"))})
                pytest.fail(f"the check of {label} passes a false claim")
        exec(cell.source, names)


@every_section
def test_coding_exercise_passes_its_solution_and_fails_a_slip(path):
    (stub,) = cells(path, "code", "stub")
    check = cell_after(path, stub)
    solution = cell_after(path, check)
    label = re.search(r"\{solution\} (\S+)", solution.source)[1]
    (right,) = re.findall(r"```python\n(.*?)```", solution.source, re.DOTALL)
    assert right.splitlines()[0] == stub.source.splitlines()[0]
    assert "is not written yet" in check.outputs[0].text

    names = {"np": np, "Case": Case, "check_exercise": check_exercise}
    for source in (stub.source, check.source, cell_after(path, solution).source):
        exec(source, names)
    assert all(case.hint for case in names["cases"])

    def grade(source, cases):
        exec(source, names)
        check_exercise(names[re.match(r"def (\w+)", source)[1]], cases, strict=True)

    for cases in (names["cases"], names["hidden_cases"]):
        grade(right, cases)
        with pytest.raises(AssertionError, match=r"too (high|low)"):
            grade(falsified(path, label, right), cases)
