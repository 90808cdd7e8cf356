import subprocess
import sys

import numpy as np
import pytest

from riskmin.notebook import (
    Case,
    CaseRecipe,
    Formula,
    check_close,
    check_exercise,
    checks,
    exercises,
    quietly,
)

CASES = [Case(([1, 5],), 3, "Two values."), Case(([1, 2, 900],), 301, "An outlier.")]


def stub(y):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (stub, "stub is not written yet"),
        (np.median, "median([1, 2, 900]) returned 2, which is too low. An outlier."),
        (np.sum, "sum([1, 5]) returned 6, which is too high. Two values."),
        (lambda y: None, "returned nothing"),
        (lambda y: y, "the shape (2,), where one number was expected"),
        (lambda y: y[7], "raised IndexError"),
        (lambda y: np.log(-y).sum(), "is not a number"),
        (lambda y: "mean", "returned 'mean', where numbers were expected"),
        (lambda y: str(y.mean()), "returned '3.0', where numbers were expected"),
        (lambda y: y.mean() + 1j, "where numbers were expected"),
        (lambda y: y.mean() + 1e-5, "slightly too high (six digits must be right)"),
        (lambda y: 4, "too high. Your function never uses `y`."),
    ],
)
def test_a_fault_is_named_without_the_answer_and_raises_only_if_strict(
    function, message, capsys
):
    check_exercise(function, CASES)
    said = capsys.readouterr().out
    assert message in said and "301" not in said and "✓" not in said
    with pytest.raises(AssertionError) as error:
        check_exercise(function, CASES, strict=True)
    assert message in str(error.value)


def test_a_right_function_passes_even_if_it_changes_its_arguments(capsys):
    def mean(y):
        result = y.mean()
        y[:] = 0
        return result

    cases = [*CASES, Case((np.array([2, 4]),), 3)]
    for _ in range(2):
        check_exercise(mean, cases, strict=True)
    assert capsys.readouterr().out == "✓ mean passes all 3 cases\n" * 2


def test_the_first_wrong_entry_is_named(capsys):
    check_exercise(lambda: (1, 2, 0), [Case((), [1, 7, 8])])
    assert "whose entry [1] is too low" in capsys.readouterr().out


def test_quiet_checks_show_nothing_and_still_fail(capsys, monkeypatch):
    shown = []
    monkeypatch.setattr(checks, "display", lambda data, raw: shown.append(data))
    with quietly():
        check_close("the answer", 6 * 7, 42)
    assert shown == [{"text/html": "<span></span>", "text/plain": "✓ the answer: 42\n"}]
    assert capsys.readouterr().out == ""
    with pytest.raises(AssertionError), quietly():
        check_close("the answer", 6 * 9, 42)


def total(g, y):
    return g(y).sum()


def recipe(**changes):
    parts = {
        "examples": [Case((Formula("np.abs(r)"), [-301]), 301, "One value.")],
        "random": lambda rng: (Formula("r**2"), rng.integers(9, size=3)),
        "mistakes": {"Add, and do not average.": lambda g, y: g(y).mean()},
    }
    return CaseRecipe(**parts | changes)


def test_sealed_cases_show_nothing_and_recognize_a_known_mistake(capsys):
    sealed = recipe().sealed(total)
    assert sealed == recipe().sealed(total) != recipe().sealed(total, seed=1)
    assert "One value" not in sealed and "np.abs" not in sealed
    for function in (total, lambda g, y: sum(g(y)) / len(y), lambda g, y: -total(g, y)):
        check_exercise(function, sealed)
    right, known, unknown = capsys.readouterr().out.splitlines()
    assert right == "✓ total passes all 17 cases"
    assert known.endswith("too low. Add, and do not average.")
    assert unknown.endswith(
        "(lambda r: np.abs(r), [-301]) returned -301, which is too low. One value."
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"examples": [Case((Formula("r"), [1]), 2)]}, "solution fails a case.*too low"),
        ({"examples": [Case((np.abs, [1]), 1)]}, "cannot be sealed.*Formula"),
        ({"random": lambda rng: rng.random(2)}, "must return a tuple"),
        ({"random": lambda rng: (1,)}, "the solution raised TypeError"),
        ({"random": lambda rng: (Formula("np.log(r)"), [-1])}, "not a number"),
        ({"mistakes": {"Oops.": total}}, "passes every case"),
        ({"mistakes": {"Oops.": lambda: 0}}, "always raises"),
    ],
)
def test_a_faulty_recipe_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        recipe(**changes).sealed(total)


def test_damaged_cases_and_those_of_a_later_format_are_refused():
    sealed = recipe().sealed(total)
    with pytest.raises(ValueError, match="have been changed"):
        check_exercise(total, sealed[:40] + sealed[44:])
    with pytest.raises(ValueError, match="Install the riskmin that came with"):
        check_exercise(total, sealed.replace("cases 1", "cases 2"))


def test_checker_loads_with_numpy_alone_and_reads_format_1():
    stored = "riskmin cases 1\neNqLjgYCQx3T2FgdMx0lx5QUPSUgs1rJP7+gWE/JykDPtDYWAL06Cjg="
    code = f"""
import runpy, sys
sys.modules.update(dict.fromkeys(["scipy", "IPython", "matplotlib", "riskmin"]))
runpy.run_path({exercises.__file__!r})["check_exercise"](sum, {stored!r}, strict=True)
"""
    done = subprocess.run([sys.executable, "-Xutf8", "-c", code], capture_output=True)
    assert done.stdout.decode().strip() == "✓ sum passes all 1 cases", done.stderr
