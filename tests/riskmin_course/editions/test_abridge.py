"""What a shorter edition loses and keeps, on material other than the book's."""

import json
import re

import pytest
from nbformat.v4 import new_markdown_cell

from riskmin_course.cli import main
from riskmin_course.editions.abridge import Edition
from riskmin_course.editions.unsolved import without_solutions
from riskmin_course.errors import Refusal
from riskmin_course.source import BOOK, read_course, read_page
from riskmin_course.source.check import dead_links, find_faults

from ..courses import code, notebook, page_of, write_course

EXERCISE = ":::{exercise}\n:label: e\nSolve.\n:::"
STUB = [code("def f():\n    raise NotImplementedError"), code("check_exercise(f, [])")]
SOLUTIONS = {
    "box": ["Keep1\n\n:::{solution} e\nSECRET\n:::\nKeep2"],
    "backticks and capitals": ["Keep1\n\n```{Solution} e\nSECRET\n```\n\nKeep2"],
    "in a list": ["- Keep1\n- :::{solution} e\n  SECRET\n  :::\n- Keep2"],
    "in a quotation": ["> Keep1\n>\n> :::{solution} e\n> SECRET\n> :::\n\nKeep2"],
    "in a box": ["::::{note}\nKeep1\n:::{solution} e\nSECRET\n:::\nKeep2\n::::"],
    "by its title": ["Keep1\n\n:::{dropdown} Show the answer\nSECRET\n:::\n\nKeep2"],
    "by its class": ["Keep1\n\n:::{tip}\n:class: solution\nSECRET\n:::\n\nKeep2"],
    "in HTML": [
        "Keep1 <details><summary><b>Solution</b></summary>\n\nSECRET</details> Keep2"
    ],
    "gated": ["Keep1\n\n:::{solution-start} e\n:::\nSECRET\n:::{solution-end}\n:::\nKeep2"],
    "gated over cells": [
        *("Keep1\n\n:::{solution-start} e\n:::\nSECRET", "SECRET", code("'SECRET'")),
        "SECRET\n\n:::{solution-end}\n:::\nKeep2",
    ],
    "its code": [
        "Keep1\n\n:::{solution} e\n:::",
        code("'SECRET'"),
        code("'SECRET'"),
        "Keep2",
    ],
    "hidden cases": ["Keep1", code("hidden_cases: list = ['SECRET']"), code("'Keep2'")],
    "nbgrader's": [
        "Keep1",
        code("### BEGIN SOLUTION\n'SECRET'\n### END SOLUTION"),
        "Keep2",
    ],
    "by its tag": ["Keep1", code("'SECRET'", tags=["solution"]), "Keep2"],
    "by a like tag": ["Keep1", code("'SECRET'", tags=["Answers"]), "Keep2"],
    "hidden tests": ["Keep1", code("HIDDEN_TESTS_2 = ['SECRET']"), code("'Keep2'")],
    "Otter's": [
        "Keep1",
        code("x = 'SECRET' # SOLUTION"),
        code("# HIDDEN\n'SECRET'"),
        "Keep2",
    ],
    "nbgrader's answer cells": [
        code("'Keep1'  # YOUR CODE HERE", nbgrader={"solution": True}),
        code("'SECRET'", nbgrader={"solution": True}),
        new_markdown_cell("SECRET", metadata={"nbgrader": {"solution": True}}),
        "Keep2",
    ],
    "a marking scheme": ["Keep1\n\n:::{note} Marking scheme\nSECRET\n:::\n\nKeep2"],
    "an untitled fold": ["Keep1\n\n:::{toggle}\n**Solution.** SECRET\n:::\n\nKeep2"],
    "a comment": ["Keep1\n\n<!-- Answer: SECRET -->\n\nKeep2"],
    "its footnote": [
        "See[^b].\n\n:::{solution} e\nSee[^a] and[^b].\n:::",
        "[^a]: SECRET\nSECRET\n\n    SECRET\n[^b]: Keep1\n\nKeep2",
    ],
    "the stub again": [*STUB, "Keep1", code("def f():\n    return 'SECRET'"), "Keep2"],
    "marked prose": ["Keep1 <!-- if solutions -->SECRET<!-- end if --> Keep2"],
}


@pytest.mark.parametrize("kind", SOLUTIONS)
def test_solution_goes_and_the_text_around_it_stays(kind):
    page = page_of(EXERCISE, *SOLUTIONS[kind])
    content = without_solutions(page)
    assert b"SECRET" not in content and b"Keep1" in content and b"Keep2" in content
    assert page.faults == read_page(page.root, page.path, content).faults == []


def test_words_about_solutions_are_no_solution():
    page = page_of(
        "## Quiz\n\nHand in your answers by Friday. Full solutions follow.",
        ":::{admonition} Solutions of the normal equations\nThere may be many.\n:::",
        "```md\n:::{solution} e\nAn example.\n:::\n```",
    )
    assert json.loads(without_solutions(page)) == page.notebook


def test_code_about_hidden_layers_and_solutions_is_no_solution():
    page = page_of(code("# hidden\nhidden_units = 3  # solution"), code("hidden_test = 1"))
    assert json.loads(without_solutions(page)) == page.notebook


def test_solution_in_restructured_text_is_refused():
    page = read_page(BOOK, "a.rst", b"A\n=\n\n.. solution:: e\n\n   SECRET\n")
    with pytest.raises(Refusal, match=r"a\.rst holds a solution"):
        without_solutions(page)


def test_copy_names_the_text_that_looks_like_an_answer(tmp_path, capsys):
    cells = ["**Solution.** 4", "### Answer", code("# Solution\n4"), "Answer in words."]
    cells += [":::{prf:example}\n**Solution.** 4\n:::", "## Solution paths"]
    root = write_course(tmp_path / "mine", {"a.ipynb": notebook(*cells)})
    main(["copy", str(tmp_path / "class"), "--no-solutions", "--book", str(root)])
    assert re.findall(r"cell (\d) .* like an answer", capsys.readouterr().out) == [*"123"]


def test_solution_leaves_no_trace_in_outputs_attachments_or_widgets():
    shown = code("print(f())")
    shown.outputs = [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]
    stored = json.loads(notebook(EXERCISE, *STUB, "Try it:", shown, ""))
    stored["metadata"]["widgets"] = {"state": "SECRET"}
    stored["cells"][-1] |= {
        "source": "![](attachment:a.png)\n\n:::{solution} e\n![](attachment:b.png)\n:::",
        "attachments": {"a.png": {"image/png": "Keep"}, "b.png": {"image/png": "SECRET"}},
    }
    content = without_solutions(read_page(BOOK, "a.ipynb", json.dumps(stored).encode()))
    assert b"SECRET" not in content and b"Keep" in content and b"print(f())" in content


def test_copy_that_would_fail_without_a_solutions_code_is_refused(tmp_path):
    cells = [EXERCISE, ":::{solution} e\n:::", code("n = 3"), "On.", code("print(n)")]
    course = read_course(write_course(tmp_path, {"a.ipynb": notebook(*cells)}))
    with pytest.raises(Refusal, match=r"a\.ipynb.*no cell defines n\. .*Markdown cell"):
        Edition(course, solutions_for=[])


def test_links_to_dropped_pages_become_their_words(tmp_path):
    tools = (
        "By [$a[0]$](1-a.ipynb#y), [b](<2-b.ipynb> 'x') and {prf:ref}`t`, $[a](1-a.ipynb)$."
        "\n\n```md\n[a](1-a.ipynb)\n```\n\n[Kept](2-b.ipynb), [private](draft.md)."
    )
    first = notebook(":::{prf:lemma}\n:label: t\n:::")
    pages = {"1-a.ipynb": first, "2-b.ipynb": notebook("# B"), "tools.md": tools}
    files = Edition(read_course(write_course(tmp_path, pages)), ["2"]).sources()
    assert files["chapters/tools.md"].decode() == (
        tools.replace("[$a[0]$](1-a.ipynb#y)", "$a[0]$")
        .replace("{prf:ref}`t`", "Lemma 1")
        .replace("[private](draft.md)", "private")
    )
    assert (
        b"holds only 2." in files["chapters/index.md"] and b"1-a" not in files["_toc.yml"]
    )


@pytest.mark.parametrize("remainder", [0, 1])
def test_half_of_the_book_has_no_fault_and_no_dead_link(remainder, tmp_path):
    book = read_course(BOOK)
    keys = list(book.sections)[remainder::2]
    for name, content in Edition(book, keys, []).sources().items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    half = read_course(tmp_path)
    assert list(half.sections) == keys and half.families == {}
    assert [*find_faults(half), *dead_links(half)] == []
