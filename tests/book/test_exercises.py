"""A tick must mean that the reader's code is right, so the checks are tested themselves.

For a function f, the table `exercise.f` of `checks/<notebook>.toml` lists bodies of f:
`right` ones that take another route, and `wrong` ones that a student might write. Under
`equivalent` stand the lines of those mutants of the solution that are no mistake.
"""

import ast
import inspect
import textwrap

import numpy as np
import pytest

from riskmin.notebook import check_exercise
from riskmin.notebook.exercises import attempt, fault, unseal
from riskmin_course.editions.sealing import sealed_cases
from riskmin_course.source.seals import recipe, seal_faults

from .mutants import mutants
from .notebooks import COURSE, ROOT, checks_file

EXERCISES = [
    pytest.param(exercise.coding, ROOT / page.path, id=f"{page.stem}-{exercise.label}")
    for page in COURSE.pages
    for exercise in page.exercises
    if exercise.coding
]
every_exercise = pytest.mark.parametrize(("exercise", "path"), EXERCISES)
pytestmark = pytest.mark.filterwarnings("ignore")  # Wrong code divides by zero, and more.


def defined(code, name):
    names = {"np": np}
    exec(code, names)
    return names[name]


def stored_text(exercise):
    return ast.parse(exercise.check.source).body[0].value.value


def signature(exercise):
    return inspect.signature(defined(exercise.solution, exercise.function))


def with_body(exercise, body):
    code = f"def {exercise.function}{signature(exercise)}:\n{textwrap.indent(body, '    ')}"
    return defined(code, exercise.function)


def passes(function, cases):
    return not any(fault(attempt(function, c.arguments), c.expected) for c in cases)


def listed(exercise, path):
    return checks_file(path)["exercise"][exercise.function]


@pytest.mark.parametrize("page", COURSE.sections.values(), ids=lambda page: page.stem)
def test_section_has_a_coding_exercise_with_freshly_sealed_cases(page):
    codings = [exercise.coding for exercise in page.exercises if exercise.coding]
    assert codings and all(map(recipe, codings))
    assert list(seal_faults(page)) == []


@every_exercise
def test_stub_and_check_need_no_other_cell_and_show_no_result(exercise, path, capsys):
    stub = exercise.stub.source
    assert f"def {exercise.function}{signature(exercise)}:" in stub
    assert [ast.unparse(line) for line in ast.parse(exercise.check.source).body[1:]] == [
        f"check_exercise({exercise.function}, cases)"
    ]
    for code, verdict in [(stub, "○"), (exercise.solution, "✓")]:
        exec(
            f"{code}\n{exercise.check.source}", {"np": np, "check_exercise": check_exercise}
        )
        assert capsys.readouterr().out.startswith(verdict)


@every_exercise
def test_random_cases_vary_every_argument(exercise, path):
    cases, _ = unseal(stored_text(exercise))
    drawn = [case.arguments for case in cases if not case.hint]
    assert len(drawn) >= 6
    for values in zip(*drawn, strict=True):
        assert len(set(map(repr, values))) >= 4, values


@every_exercise
def test_every_mutant_is_refused_unless_it_is_equivalent(exercise, path):
    cases, _ = unseal(stored_text(exercise))
    fixed = {
        name: {as_code(case.arguments[k]) for case in cases[:3]}
        for k, name in enumerate(signature(exercise).parameters)
    }
    made = mutants(exercise.solution, fixed)
    passed = {
        k for k, code in made.items() if passes(defined(code, exercise.function), cases)
    }
    assert len(made) >= 10
    assert sorted(passed) == sorted(listed(exercise, path).get("equivalent", []))


def as_code(value):
    return f"np.array({value})" if isinstance(value, list) else repr(value)


@every_exercise
def test_a_students_mistakes_are_refused(exercise, path):
    cases, _ = unseal(stored_text(exercise))
    for body in listed(exercise, path)["wrong"]:
        function = with_body(exercise, body)
        assert not passes(function, cases), body
        results = [attempt(function, case.arguments) for case in cases]
        assert not all(isinstance(result, Exception) for result in results), results[0]


@every_exercise
def test_each_known_mistake_gets_its_own_hint(exercise, path, capsys):
    made = defined(f"{exercise.solution}\n{recipe(exercise)}", "hidden_cases")
    assert len(made.mistakes) >= 2 and all(case.hint for case in made.examples)
    for hint, wrong in made.mistakes.items():
        check_exercise(wrong, stored_text(exercise))
        assert capsys.readouterr().out.endswith(f" {hint}\n")


@every_exercise
def test_other_routes_pass_also_with_the_cases_of_another_seed(exercise, path):
    for text in (
        stored_text(exercise),
        sealed_cases(exercise, seed=1),
    ):
        for body in listed(exercise, path)["right"]:
            check_exercise(with_body(exercise, body), text, strict=True)
