"""Every family of the book, over many seeds."""

import functools
import hashlib
import inspect
import json
import re
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from riskmin_course.problems import (
    Choice,
    Formula,
    Number,
    Proof,
    expressions,
    load_families,
    number,
    tex,
)
from riskmin_course.problems.text import LINE, width
from tests.book.printed import check_arithmetic

ROOT = Path(__file__).parents[2]
FAMILIES = load_families(ROOT / "problems")
SEEDS = 200


def families(*kinds):
    names = [name for name, f in FAMILIES.items() if f.kind in kinds or not kinds]
    return pytest.mark.parametrize("name", names)


@functools.cache
def problems(name):
    # A proof has few variants, and the forms of a derivation need fewer seeds than numbers.
    count = {"calculation": SEEDS, "proof": 10}.get(FAMILIES[name].kind, 60)
    return [FAMILIES[name].problem(seed) for seed in range(count)]


@functools.cache
def oracles(file_name):
    return runpy.run_path(str(Path(__file__).with_name(file_name)))


def oracle(name):
    return oracles(FAMILIES[name].file.name)[name.replace("-", "_")]


def key(part):
    if isinstance(part, Choice):
        (place,) = (i for i, option in enumerate(part.options) if option.correct)
        return place
    return part.key


def floats(value):
    if not isinstance(value, list):
        return float(value)
    if len({np.size(item) for item in value}) > 1:
        return [floats(item) for item in value]
    return np.array(value, dtype=float)


@functools.cache
def derived(name, *form):
    return oracle(name)(*form)


def answers(name, problem):
    words = inspect.signature(oracle(name)).parameters
    if FAMILIES[name].kind == "calculation":
        return oracle(name)(**{word: floats(problem.givens[word]) for word in words})
    return derived(name, *(problem.givens[word] for word in words))


@functools.cache
def compiled(expression):
    symbols = sorted(expression.free_symbols, key=str)
    return [str(s) for s in symbols], sp.lambdify(
        symbols, expression, "math", docstring_limit=0
    )


def evaluate(expression, point):
    names, function = compiled(sp.sympify(expression))
    return function(*(float(point[name]) for name in names))


def points(part):
    names = [symbol.name for symbol in part.symbols]
    return [dict(zip(names, sample, strict=True)) for sample in part.samples]


def agrees(expression, values, part, problem):
    found = np.array([evaluate(expression, problem.givens | p) for p in points(part)])
    values = np.array(values, dtype=float)
    if part.up_to_constant:
        found, values = found[::2] - found[1::2], values[::2] - values[1::2]
    return np.allclose(found, values, rtol=1e-8, atol=1e-10)


def test_each_file_is_named_after_the_notebook_whose_results_it_trains():
    for family in FAMILIES.values():
        notebook = ROOT / "chapters" / f"{family.file.stem}.ipynb"
        assert family.label in re.findall(r":label: ([\w-]+)", notebook.read_text("utf-8"))
        assert family.section.lower() in family.file.stem.split("-")


def test_no_pinned_family_is_gone():
    pinned = {
        name.replace("_", "-")
        for file in Path(__file__).parent.glob("*-*.py")
        for name, value in oracles(file.name).items()
        if hasattr(value, "pin")
    }
    assert pinned == {name for name, f in FAMILIES.items() if f.kind != "proof"}


@families("calculation", "derivation")
def test_keys_agree_with_an_independent_route(name):
    for problem in dict.fromkeys(problems(name)):
        for part, value in zip(problem.parts, answers(name, problem), strict=True):
            if isinstance(part, Formula):
                assert agrees(value, part.values, part, problem), (part, problem.givens)
            elif isinstance(part, Choice):
                matches = [o.correct for o in part.options if o.text.startswith(value)]
                assert matches == [True], problem
            else:
                found = (
                    evaluate(value, problem.givens)
                    if isinstance(value, sp.Basic)
                    else value
                )
                assert found == pytest.approx(float(part.key), rel=1e-5, abs=1e-5), problem


@families("error")
def test_the_key_is_the_first_false_line_and_its_true_form(name):
    for problem in problems(name):
        (lines, mended), truths = problem.parts, answers(name, problem)
        shown = [
            [expressions.value(expressions.read(text), point) for point in points(mended)]
            for text in problem.givens["shown"]
        ]
        right = [agrees(*pair, mended, problem) for pair in zip(truths, shown, strict=True)]
        assert right.index(False) == key(lines), problem
        assert agrees(truths[key(lines)], mended.values, mended, problem), problem
    assert {key(problem.parts[0]) for problem in problems(name)} == set(range(len(truths)))


@families("calculation")
def test_solutions_compute_correctly_and_reach_every_key(name):
    for problem in dict.fromkeys(problems(name)):
        verified, false = check_arithmetic(problem.solution)
        assert not false, problem.solution
        keys = [part.key for part in problem.parts if isinstance(part, Number)]
        assert verified or not keys, problem.solution
        for value in keys:
            digits = re.escape(tex(value)).replace(r"\-", "[-−]")
            assert re.search(rf"(?<![\d.]){digits}(?!\.?\d)", problem.solution), problem


@families("derivation")
def test_each_step_has_a_hint_and_a_solution_that_reaches_its_key(name):
    for problem in problems(name):
        assert sum(isinstance(part, Formula) for part in problem.parts) >= 2
        for part in problem.parts:
            assert part.hint and part.solution, part
            if isinstance(part, Formula):
                unbroken = re.sub(r"\\\\|&|\\quad|\s", "", part.solution)
                assert part.latex.replace(" ", "") in unbroken, part
                assert part.slips and sum(m.points for m in part.marks) == part.points


@families("derivation")
def test_the_formulas_that_a_solution_joins_by_equals_signs_are_equal(name, monkeypatch):
    chains, chain = set(), expressions.chain
    monkeypatch.setattr(expressions, "chain", lambda text: chains.add(text) or chain(text))
    for seed in range(20):
        FAMILIES[name].problem(seed)
    assert chains
    rng = np.random.default_rng(0)
    for text in chains:
        trees = [expressions.read(piece) for piece in text.split("=")]
        names = sorted(set(re.findall(r"[A-Za-z]\w*", text)))
        point = dict(zip(names, rng.uniform(0.1, 0.9, len(names)), strict=True))
        first, *others = (expressions.value(tree, point) for tree in trees)
        assert others == pytest.approx([first] * len(others)), text


@families("proof")
def test_a_proof_needs_each_of_its_steps_and_has_false_ones(name):
    for problem in problems(name):
        (proof,) = problem.parts
        needed = {need for step in proof.steps for need in step.needs}
        assert needed == set(range(len(proof.steps) - 1))
        assert len(proof.false_steps) >= 2 and proof.hint


def texts(problem):
    yield from (problem.statement, problem.solution)
    for part in problem.parts:
        yield from (part.prompt, part.hint, part.solution)
        if isinstance(part, Proof):
            yield from (text for step in part.false_steps for text in step)
        elif isinstance(part, Choice):
            yield from (text for o in part.options for text in (o.text, o.feedback))
        else:
            yield from (slip.feedback for slip in part.slips)


@families()
def test_no_slip_passes_for_the_key_and_no_text_is_broken(name):
    for problem in problems(name):
        assert problem.points == problems(name)[0].points > 0
        for part in problem.parts:
            wrong = getattr(part, "slips", ()) or getattr(part, "options", ())
            assert all(one.feedback.endswith(".") for one in wrong)
            if isinstance(part, Number):
                values = sorted([part.key, *(slip.value for slip in wrong)])
                assert all(np.diff(values) > 2 * problem.tolerance)
                assert part.key == 0 or abs(part.key) > problem.tolerance, problem
        assert any(getattr(part, "slips", True) for part in problem.parts)
    printed = {getattr(part, "on_paper", "") for p in problems(name) for part in p.parts}
    for text in printed | {text for problem in problems(name) for text in texts(problem)}:
        assert text.count("$") % 2 == 0 and text.count("{") == text.count("}"), text
        # A fraction that skipped `tex`, a float's tail, two signs in a row, or raw text.
        assert not re.search(r"Fraction|\d\.\d{5}|[-+] ?[-+] ?\d|`", text), text


@families("derivation", "proof", "error")
def test_formulas_fit_a_phone(name):
    for text in {text for problem in problems(name) for text in texts(problem)}:
        for formula in re.findall(r"\$+([^$]+)\$+", text):
            for line in re.sub(r"\\(begin|end)\{aligned\}|&", "", formula).split(r"\\"):
                assert width(line) <= LINE + 3, line


@families("calculation", "derivation", "error")
def test_no_key_is_common(name):
    def commonest(keys):
        return max(Counter(keys).values()) / len(keys)

    keys = [tuple(map(key, problem.parts)) for problem in problems(name)]
    for part, column in zip(problems(name)[0].parts, zip(*keys, strict=True), strict=True):
        # A choice or the form of a formula is drawn evenly from two or more.
        assert commonest(column) <= (0.3 if isinstance(part, Number) else 0.6), part.prompt
    if FAMILIES[name].graded:
        assert commonest(keys) <= 0.1


@families("derivation")
def test_there_are_enough_statements_for_the_site_sheets_moodle_and_exams(
    name, monkeypatch
):
    # The formulas take nearly all the time, and they are not what is counted.
    blank = number("", 0)
    monkeypatch.setitem(FAMILIES[name].write.__globals__, "formula", lambda *_, **__: blank)
    assert len({problem.statement for problem in FAMILIES[name].variants(200)}) == 200


@families("calculation", "derivation", "error")
def test_a_name_and_a_seed_fix_a_problem_for_good(name):
    """Saved progress and printed keys depend on this: add pins, but never change one.

    A pin covers the data and the keys of the public variants. The wording is free.
    """
    samples = [
        [[str(v) for v in problem.givens.values()], [str(key(p)) for p in problem.parts]]
        for problem in FAMILIES[name].public_variants()
    ]
    digest = hashlib.sha256(json.dumps(samples).encode()).hexdigest()[:16]
    assert oracle(name).pin == f"{len(samples)} variants, {digest}"
