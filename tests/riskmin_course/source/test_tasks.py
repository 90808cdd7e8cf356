"""Quizzes and exercises, as other authors write them."""

from fractions import Fraction

import pytest

from riskmin_course.source import read_course

from ..courses import SECOND_COURSE, code, page_of


def quiz(*options, opening=":class: quiz\n\nWhich?"):
    folds = "".join(f":::{{dropdown}} {text}\n{reply}\n:::\n" for text, reply in options)
    return f"::::{{admonition}} Question\n{opening}\n\n{folds}::::"


@pytest.mark.parametrize("opening", [":class: quiz\n\nWhich?", "Which, without a class?"])
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("**Correct.**", "**No.**"),
        ("**Correct!**", "**Not quite**:"),
        ("__Correct.__", "*Incorrect.*"),
        ("Yes,", "Wrong."),
        ("✓ **right**.", "✗ **No**,"),
    ],
)
def test_verdict_is_understood_in_any_usual_form(right, wrong, opening):
    options = [
        ("A. One", f"{wrong} Too few."),
        ("Hint", "Count."),
        ("Two", f"{right} Even."),
    ]
    (question,) = page_of(quiz(*options, opening=opening)).questions
    found = [(o.letter, o.text, o.correct, o.feedback) for o in question.options]
    assert found == [("A", "One", False, ["Too few.\n"]), ("B", "Two", True, ["Even.\n"])]
    assert [hint.body for hint in question.hints] == [["Count.\n"]]


@pytest.mark.parametrize(
    ("text", "keeps_order"),
    [
        ("Both of them", True),
        ("None of the above", True),
        ("Neither", True),
        ("A and B", True),
        ("Both losses grow", False),
        ("A point above the line", False),
    ],
)
def test_option_that_points_at_others_fixes_the_order(text, keeps_order):
    (question,) = page_of(quiz(("One", "**No.**"), (text, "**Correct.**"))).questions
    assert question.keeps_order == keeps_order


def test_two_questions_in_one_cell_have_two_names():
    text = quiz(("One", "**No.**"), ("Two", "**Correct.**"))
    page = page_of(f"{text}\n\n{text}")
    name = page.cells[0].id
    assert [question.id for question in page.questions] == [name, f"{name}-2"]


def test_her_exercises_are_found_without_tags():
    course = read_course(SECOND_COURSE)
    assert list(course.sections) == ["12.01", "week-two"]
    typed, gated, first, second = course.sections["12.01"].exercises
    assert [(a.value, a.formula) for a in typed.answers] == [
        (Fraction(96), ""),
        (None, "lambda*y^2/(1 + lambda)"),
    ]
    assert "costs.min()" in gated.solution[-1].text
    assert (first.coding.function, second.coding.function) == ("shrunken_mean", "cost")
    assert "SECRET15" in second.coding.solution
    assert [cell.id for cell in second.coding.hidden] == ["second-hidden"]

    (flour,) = course.sections["week-two"].exercises
    assert "SECRET2" in str(flour.solution) and "SECRET" not in str(flour.statement)
    page, rolls = course.exercise("my-rolls")
    assert page.path == "private/exam.md" and "SECRET6" in str(rolls.solution)


def test_solution_may_be_a_code_cell():
    page = page_of(
        ":::{exercise}\n:label: e\nDouble it.\n:::",
        code("def twice(x):\n    ..."),
        code("check_exercise(twice, [])"),
        "Mine:",
        code("def twice(x):\n    return 2 * x"),
    )
    assert page.exercises[0].coding.solution.endswith("2 * x")
    assert [cell.is_solution for cell in page.cells] == [False] * 4 + [True]
