import pytest

from riskmin_course.errors import Refusal
from riskmin_course.source import BOOK, find_course, read_course

from ..courses import notebook, write_course

BOOK_COURSE = read_course(BOOK)


def test_sections_come_once_each_in_the_order_of_the_contents():
    assert list(BOOK_COURSE.select(["11.05", "b", "11.04", "11.05"])) == [
        "11.04",
        "11.05",
        "B",
    ]
    assert list(BOOK_COURSE.sections)[:16] == [f"11.{n:02}" for n in range(1, 17)]
    assert BOOK_COURSE.page("chapters/cheat-sheet").key == ""


@pytest.mark.parametrize("key", ["11.1", "11.99", "4", "11.04,11.05", "Z", ""])
def test_unknown_section_is_refused_with_the_choices(key):
    with pytest.raises(Refusal, match=f"no section '{key}'.*11.01 11.02"):
        BOOK_COURSE.select(["11.03", key])


def test_section_may_have_any_name(tmp_path):
    names = ["z trees.ipynb", "12.01-x.ipynb", "12.01-y.ipynb", "3_lab.md", "links.md"]
    write_course(tmp_path, {n: notebook() if n.endswith("b") else "# T" for n in names})
    assert list(read_course(tmp_path).sections) == ["z trees", "12.01", "12.01-y", "3"]


def test_contents_may_nest_and_use_patterns(tmp_path):
    write_course(tmp_path, dict.fromkeys(["a.md", "b.md", "w2.md", "w1.md", "x.md"], "# T"))
    (tmp_path / "_toc.yml").write_text(
        "root: chapters/index\nchapters:\n- file: chapters/a\n  sections:\n"
        "  - file: chapters/b.md\n- glob: chapters/w*\n- url: https://example.org"
    )
    course = read_course(tmp_path)
    assert [page.stem for page in course.pages] == ["index", "a", "b", "w1", "w2"]
    assert course.unlisted == ["chapters/x.md"]


def test_her_families_add_to_the_books_and_replace_namesakes(second_course):
    assert list(read_course(second_course).families) == [
        "shrunken-forecast",
        "shrunken-pair",
    ]
    (second_course / "chapters/11.03-mine.md").write_text("# Squares")
    with (second_course / "_toc.yml").open("a") as toc:
        toc.write("      - file: chapters/11.03-mine\n")
    file = second_course / "problems/12.01-shrinking.py"
    file.write_text(file.read_text().replace("shrunken_forecast", "l2_constant"))
    families = read_course(second_course).families
    assert families["l2-constant"].section == "12.01" and "transformed-loss" in families


def test_course_is_the_one_named_or_around_us_or_else_the_book(second_course, monkeypatch):
    monkeypatch.chdir(second_course / "chapters/data")
    assert find_course()[0] == second_course and find_course(BOOK)[0] == BOOK
    monkeypatch.chdir(second_course.parent)
    assert find_course() == (BOOK, "the installed book")
