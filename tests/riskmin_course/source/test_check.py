"""Each fault is listed with its file, its cell and its cure, and stops every command."""

import pytest

from riskmin_course.cli import main
from riskmin_course.errors import Refusal
from riskmin_course.source import BOOK, checked_course, read_course
from riskmin_course.source.check import dead_links, find_faults

from ..courses import code, notebook, write_course
from .test_tasks import quiz

EXERCISE = ":::{exercise}\n:label: e\nSolve.\n:::"
STUB, CHECK = (
    "def f():\n    raise NotImplementedError",
    "check_exercise = print\ncheck_exercise(f)",
)
FAULTS = {
    "is never closed": [":::{note} Mine\ntext"],
    "needs more marks": [":::{solution} e\n:::{note}\nInner.\n:::\nOuter.\n:::"],
    "closes no box": ["Text\n\n:::\nmore"],
    "cannot be read. Write each": [":::{note}\n---\na: b: c\n---\n:::"],
    "Is it {solution}?": [":::{soluton} e\nIt is 4.\n:::"],
    "no directive {answer}": [":::{answer}\nIt is 4.\n:::"],
    "stands in a comment": ["<!--\n:::{solution} e\nIt is 4.\n:::\n-->"],
    "in HTML or in other text": ["<div>\n:::{solution} e\nIt is 4.\n:::\n</div>"],
    "no exercise has that label": [":::{solution} nothing\n:::"],
    "the label e is also in": [EXERCISE, EXERCISE],
    "where this solution ends": [EXERCISE, ":::{solution-start} e\n:::"],
    "has 0 right options": [quiz(("A", "**No.**"), ("B", "**No.**"))],
    "has 2 right options": [quiz(("A", "**Correct.**"), ("B", "Yes!"))],
    "does not say whether it is right": [
        quiz(("A", "**No.**"), ("B", "Right skew does it."))
    ],
    "outside its options": [quiz(opening=":class: quiz\n\nWhich?\n\n**Answer:** B")],
    "stand in no question": [":::{dropdown} A\n**No.**\n:::\n:::{dropdown} B\nYes.\n:::"],
    "End it in an integer": [EXERCISE, ":::{solution} e\n**Answers**\n\n- It: four\n:::"],
    "cannot be used": [
        EXERCISE,
        ":::{solution} e\n**Answers**\n\n- It: $a$ <!-- formula: a*b | a: 0 to 1 -->\n:::",
    ],
    "with its body written": [EXERCISE, code("def f():\n    return 4")],
    "a cell of its own": [EXERCISE, code(STUB), code(f"hidden_cases = []\n{CHECK}")],
    "one <!-- end if -->": ["Text <!-- if solutions --> more"],
    "write <!-- no slide -->": ["<!-- noslide -->"],
    "a line of its own, with blank": ["<!-- slide --> The **mean** is best."],
    "does not exist. Give its path": ["![plot](plot.png)"],
    "which is private": ["{download}`../private/key.pdf`"],
    "no cell defines theta": [code("def g(x):\n    return [theta for _ in x]")],
}


@pytest.mark.parametrize("cure", FAULTS)
def test_fault_names_its_file_its_cell_and_its_cure(cure, tmp_path):
    cells = ["# Mine", *FAULTS[cure]]
    after = [code(CHECK)] * (cure == "with its body written")
    write_course(tmp_path, {"mine.ipynb": notebook(*cells, *after)})
    (fault,) = find_faults(read_course(tmp_path))
    assert fault.place.startswith(f"chapters/mine.ipynb, cell {len(cells)} (")
    assert cure in fault.message


@pytest.mark.parametrize(
    "cell",
    [
        "Write `:::{solution}` so:\n\n```md\n:::{solution} x\n<!-- if solutions -->\n```",
        "::::{tab-set}\n:::{tab-item} One\nText\n:::\n::::\n\n```{math}\nx\n```",
        code("from math import *\nprint(tau)"),
        code(
            "%matplotlib inline\n!ls\nimport os.path as p\nprint([p for _ in 'a'], display)"
        ),
        code("def f():\n    global n\n    n = 1\nf()\nprint(n)"),
        code("print(nothing)", tags=["raises-exception"]),
    ],
)
def test_valid_markup_is_no_fault(cell, tmp_path):
    write_course(tmp_path, {"mine.ipynb": notebook("# Mine", cell)})
    assert find_faults(read_course(tmp_path)) == []


def test_book_has_no_fault_and_no_dead_link():
    assert list(dead_links(checked_course(BOOK))) == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "_toc.yml",
            b"root: chapters/welcome\nchapters: [{file: gone}]",
            "gone does not exist",
        ),
        (
            "_toc.yml",
            b"root: chapters/welcome\nchapters: [{file: private/exam}]",
            "published",
        ),
        ("_config.yml", b"title: Losses: a course", "put a text with a colon in quotes"),
        ("chapters/week-two.md", "# Café".encode("cp1252"), "Save it as UTF-8"),
        ("chapters/12.01-shrinking.ipynb", b"<<<<<<< HEAD", "finish the merge"),
        ("problems/more.py", b"x = (", r"more\.py, line 1"),
    ],
)
def test_damaged_file_is_named(second_course, name, content, cause):
    (second_course / name).write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        checked_course(second_course)


def test_family_of_a_mistyped_section_is_not_dropped_in_silence(second_course):
    file = second_course / "problems/12.01-shrinking.py"
    file.write_text(file.read_text().replace('"12.01"', '"12.1"', 1))
    with pytest.raises(
        Refusal, match=r"'12\.1', which this course lacks.* 12\.01 week-two"
    ):
        checked_course(second_course)


@pytest.mark.parametrize("command", ["check", "copy", "sheet", "moodle", "homework", "pdf"])
def test_every_command_lists_all_faults_and_writes_nothing(command, tmp_path, capsys):
    pages = {"a.md": ":::{note}", "b.ipynb": notebook("# B", code("print(theta)"))}
    course = write_course(tmp_path / "course", pages)
    target = [] if command in ("check", "pdf") else [str(tmp_path / "out")]
    assert main([command, *target, "--book", str(course)]) == 1
    message = capsys.readouterr().err
    assert "2 faults" in message and "chapters/a.md: " in message
    assert 'chapters/b.ipynb, cell 2 ("print(theta)"): no cell defines theta' in message
    assert list(tmp_path.iterdir()) == [course] and not (course / "_build").exists()


def test_dead_link_is_reported_and_stops_nothing(tmp_path, capsys):
    write_course(tmp_path, {"a.md": "# A\n\n[Gone](b.md), [lost](index.md#x), {eq}`none`."})
    assert main(["check", "--book", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count("leads nowhere") == 3


@pytest.mark.parametrize(
    ("entry", "cure"),
    [
        ("- week1", "Write '- file: '"),
        ("- file:week1", "Write '- file: '"),
        ("  file: week1", "Begin each entry"),
        ("- file: 1.10", "in quotes"),
        ("- glob: ''", "needs a name"),
    ],
)
def test_malformed_entry_of_the_contents_is_explained(entry, cure, tmp_path):
    with (write_course(tmp_path, {}) / "_toc.yml").open("a") as toc:
        toc.write(entry)
    with pytest.raises(Refusal, match=cure):
        read_course(tmp_path)
