import numpy as np
import pytest

from riskmin.notebook import Case, check_close, check_exercise, checks, quietly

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

    for _ in range(2):
        check_exercise(mean, CASES, strict=True)
    assert capsys.readouterr().out == "✓ mean passes all 2 cases\n" * 2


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
