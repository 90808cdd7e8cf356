"""The page's judge agrees with Python on the book's keys, and items keep their names."""

import re
from fractions import Fraction
from types import SimpleNamespace

import pytest

from riskmin_course.problems import Formula, Number, Proof
from riskmin_course.site.practice import catalog, write_problems
from riskmin_course.site.practice.answers import answers_by_id, question_id
from riskmin_course.site.practice.data import answer_data, part_data
from riskmin_course.source import BOOK, html_inline, read_course

from ...courses import page_of
from .scripts import call

JUDGE = "(cases) => cases.map(([answer, part]) => riskminJudge.judge(answer, part))"


@pytest.fixture(scope="module")
def book():
    return read_course(BOOK)


def verdicts(cases):
    return call(JUDGE, cases, "formula.js", "judge.js")


def typed(value):
    return str(value) if isinstance(value, Fraction) else f"{value:.9f}"


def answers_to(part, decimals):
    """Yield the key and each slip, with the result and the feedback that it must get."""
    if isinstance(part, Proof):
        yield list(range(len(part.steps))), "right", ""
        for place, step in enumerate(part.false_steps, len(part.steps)):
            yield [place], "wrong", step.why
    elif isinstance(part, Formula):
        yield part.key, "right", ""
        yield part.key.replace("*", " * ").replace("log", "ln"), "right", ""
        yield from ((slip.text, "wrong", slip.feedback) for slip in part.slips)
    elif isinstance(part, Number):
        yield typed(part.key), "right", ""
        if abs(part.key) * 10**decimals >= 10:
            yield f"{float(part.key):.{decimals}f}", "right", ""
        yield from ((typed(slip.value), "wrong", slip.feedback) for slip in part.slips)


def test_each_familys_keys_are_right_and_its_slips_are_named(book):
    cases, expected = [], []
    for family in book.families.values():
        for problem in family.variants(5):
            for part in problem.parts:
                data = part_data(part, problem.decimals)
                for answer, result, why in answers_to(part, problem.decimals):
                    cases.append((answer, data))
                    expected.append((family.name, answer, result, html_inline(why)))
    assert len(cases) > 2000
    for verdict, (*case, result, why) in zip(verdicts(cases), expected, strict=True):
        assert verdict["result"] == result and verdict["why"].endswith(why), (case, verdict)


def test_each_listed_answer_is_right_and_no_simple_fraction_near_it_is(book):
    answers = [a for page in book.pages for e in page.exercises for a in e.answers]
    keys = [(answer.formula or answer.tex, answer_data(answer)) for answer in answers]
    assert len(keys) > 100 and {verdict["result"] for verdict in verdicts(keys)} == {
        "right"
    }
    near = [
        (f"{round(answer.value * bottom)}/{bottom}", answer_data(answer))
        for answer in answers
        if "/" in answer.tex and not answer.formula
        for bottom in range(2, 30)
        if (answer.value * bottom).denominator != 1
    ]
    assert {verdict["result"] for verdict in verdicts(near)} == {"wrong"}


def test_every_answer_and_question_of_the_book_has_its_own_name(book):
    for page in book.sections.values():
        names = [name for e in page.exercises for name in answers_by_id(e, page)]
        assert len(set(names)) == sum(len(e.answers) for e in page.exercises)
        assert len({question_id(q, page) for q in page.questions}) == len(page.questions)


def test_an_answers_name_outlasts_rewording_and_reordering():
    def names(*lines):
        page = page_of(
            ":::{exercise}\n:label: days\nFind them.\n:::",
            ":::{solution} days\n**Answers**\n\n- " + "\n- ".join(lines) + "\n:::",
        )
        return sorted(answers_by_id(page.exercises[0], page))

    assert (
        names("Mean: $4$", "Risk: $0.5$", "Median: $4$")
        == names("The risk: $1/2$", "The median: $4$", "The mean: $8/2$")
        == ["exercise/days/1/2", "exercise/days/4", "exercise/days/4'"]  # As in format 1.
    )


def test_variants_are_drawn_again_only_after_their_code_changes(second_course):
    app = SimpleNamespace(
        env=SimpleNamespace(), config=SimpleNamespace(site_fingerprint="")
    )

    def drawn():
        app.riskmin_course = read_course(second_course)
        return catalog.drawn_variants(app)["shrunken-forecast"]

    first = drawn()
    assert drawn() is first
    file = second_course / "problems/12.01-shrinking.py"
    file.write_text(re.sub("A forecast", "Her forecast", file.read_text()))
    assert "Her forecast" in drawn()[0]


def test_a_problem_that_is_withdrawn_leaves_the_built_site(tmp_path):
    app = SimpleNamespace(outdir=tmp_path, builder=SimpleNamespace(format="html"))
    for item in ("problem/withdrawn", "problem/kept"):
        app.practice_catalog = catalog.Catalog()
        path = app.practice_catalog.add_file(item, "[]")
        write_problems(app, None)
    assert list(tmp_path.rglob("*.js")) == [tmp_path / path]
