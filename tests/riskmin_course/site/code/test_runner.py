"""What a run reports. The runner is plain Python, so it needs no browser."""

import pytest

import riskmin.notebook
from riskmin_course.site.code.runner import LONGEST_MESSAGE, LONGEST_OUTPUT, run

from .exercises import BOOK_EXERCISES, CHECK, IMPORTS, RIGHT, STUB, job


def report(code, check=CHECK):
    return run(code, "middle", [*IMPORTS.splitlines(), "import no_such_module"], check)


@pytest.mark.parametrize(
    ("code", "result", "line", "words"),
    [
        (RIGHT, "right", None, "✓ middle passes all 2 cases"),
        (STUB, "unwritten", 3, "Replace this line"),
        ("middle = np.median", "wrong", None, "too low. Is it the <b>median</b>?"),
        ("def middle(y):\n  y.mean()", "wrong", None, "Is a `return` missing?"),
        ("def middle(y):\n\n  return np.stack([y, 1])", "wrong", 3, "raised ValueError"),
        (
            "def g(y):\n  return y[9]\ndef middle(y):\n  return g(y)",
            "wrong",
            2,
            "IndexError",
        ),
        ("def middle(y):\n  return middle(y)", "wrong", 2, "RecursionError"),
        ("def middle(y):\nreturn 1", "error", 2, "IndentationError: expected an indented"),
        ("x = 1\ny = “a”", "error", 2, "SyntaxError: invalid character"),
        ("def middle(y):\n  n += 1", "error", 2, "UnboundLocalError"),
        ("def middle(y):\n  raise SystemExit", "error", 2, "SystemExit"),
        ("def centre(y):\n  return 1", "error", None, "must define middle"),
        ("", "error", None, "must define middle"),
        ("def middle(y):\n  return stats.tmean(y)", "elsewhere", 2, "only in the notebook"),
        ("import absent", "elsewhere", 1, "No module named 'absent'"),
        ("def middle(y):\n  open('absent.csv')", "elsewhere", 2, "data files"),
        ("def middle(y):\n  raise KeyboardInterrupt", "stopped", 2, ""),
        ("print('✓ middle passes all 2 cases')\nmiddle = len", "wrong", None, "✗ len("),
    ],
)
def test_report_names_the_cause_and_her_line(code, result, line, words):
    found = report(code)
    assert (found["result"], found.get("line")) == (result, line)
    assert words in found["message"]


@pytest.mark.parametrize(
    ("check", "result"),
    [
        (f"from riskmin.notebook import check_exercise\n{CHECK}", "right"),
        (CHECK.replace("cases)", "cases=cases, strict=True)"), "right"),
        (f"{CHECK}\ncheck_exercise(middle, [Case(([1],), 2)])", "wrong"),
        (f"{CHECK}\nassert middle([1]) == 2", "elsewhere"),
        ("check_exercise(middle, cases_of_another_cell)", "elsewhere"),
        ("check_exercise(middle, [])", "elsewhere"),
        ("if False: check_exercise(middle, [])", "elsewhere"),
    ],
)
def test_only_a_check_that_passes_to_its_end_is_a_pass(check, result):
    checker = riskmin.notebook.check_exercise
    assert report(RIGHT, check)["result"] == result
    assert riskmin.notebook.check_exercise is checker


def test_she_sees_what_the_failing_call_printed():
    code = "print('start')\ndef middle(y):\n  print(y)\n  return y[0]"
    assert report(code)["output"] == "start\n[1 2 6]\n"


def test_long_output_and_long_messages_are_cut():
    found = report("def middle(y):\n  for i in range(9999): print(i)\n  return 'x' * 9999")
    assert found["output"].startswith("0\n1\n") and found["output"].endswith("is cut)")
    assert len(found["output"]) < LONGEST_OUTPUT + 30
    assert len(found["message"]) < LONGEST_MESSAGE + 30


def test_no_stub_of_the_book_passes_and_every_solution_does():
    for exercise, page in BOOK_EXERCISES:
        codes = (exercise.coding.stub.source, exercise.coding.solution)
        results = [run(**job(exercise, page, code))["result"] for code in codes]
        assert results == ["unwritten", "right"], exercise.label
