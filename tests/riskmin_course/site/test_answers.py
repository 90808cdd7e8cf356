"""The answer boxes and quizzes of a section, and what other builds of the book get."""

import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from riskmin_course.book import ROOT, read_files, sections
from riskmin_course.editions.abridge import without_solutions
from riskmin_course.printing import book as pdf
from riskmin_course.site.practice.answers import decimals

from .student import enter, phone, results

L2 = "11.03-l2-loss"


def html(site, name):
    return (site / "chapters" / f"{name}.html").read_text(encoding="utf-8")


def items(site, name):
    return re.findall(r'data-item="([^"]+)"', html(site, name))


def test_every_listed_answer_and_question_has_its_own_name(site):
    names = []
    for key, path in sections().items():
        cells = json.loads(path.read_bytes())["cells"]
        text = "\n\n".join("".join(cell["source"]) for cell in cells)
        lists = re.findall(r"\*\*Answers\*\*\n\n((?:- .*\n)+)", text)
        count = "".join(lists).count("\n") + text.count(":class: quiz")
        assert len(items(site, path.stem)) == count, key
        assert f'href="practice.html?section={key}"' in html(site, path.stem)
        names += items(site, path.stem)
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("value", "asked", "expected"),
    [
        ("0", "", 2),
        ("0.8", "", 2),
        ("4.7", "To one decimal", 1),
        ("1.040", "", 3),
        ("14/3", "", 2),
        ("-1/80", "", 3),
    ],
)
def test_decimals_that_must_be_right(value, asked, expected):
    assert decimals(value, asked) == expected


def test_boxes_and_first_choices_enter_her_progress(browser, site):
    with phone(browser, site) as tab:
        page = tab(f"{L2}.html")
        boxes = page.locator("#l2-ex-parabola input")  # 4, 14/3 and 26/3
        boxes.first.tap()
        assert enter(page, "4") == "Answer 1: Right."
        assert "Type one number" in enter(page, "fourteen thirds")
        assert "Give 2 decimals" in enter(page, "4,7")
        assert enter(page, "14/3") == "Answer 2: Right."
        assert enter(page, "7") == "Answer 3: Not right."
        assert enter(page, "8,67") == "Answer 3: Right."

        page.locator("#l2-ex-growing-noise + .solution > .admonition-title").tap()
        page.locator("#l2-ex-growing-noise input").first.focus()
        assert enter(page, "4") == "Answer 1: Right."  # Copied, so it does not count.

        quiz = page.locator(".quiz").first
        for verdict in ("No.", "Correct."):
            option = quiz.locator("details", has=page.get_by_text(verdict, exact=True))
            option.first.locator("summary").press("Enter")
        expect(quiz.locator(".admonition-title")).to_contain_text("first choice wrong")
        assert results(page) == [
            ("exercise/l2-ex-parabola/4", "right"),
            ("exercise/l2-ex-parabola/14/3", "right"),
            ("exercise/l2-ex-parabola/26/3", "wrong"),
            (quiz.locator(".first-choice").get_attribute("data-item"), "wrong"),
        ]
        page.emulate_media(media="print")
        expect(page.locator(":is(.answers, .practice-link):visible")).to_have_count(0)

        practice = tab("practice.html")
        link = practice.locator("#practice-report > ul a", has_text="Exercise 1")
        expect(link).to_have_attribute("href", f"{L2}.html#l2-ex-parabola")
        expect(practice.locator("[id='progress-11.03'] summary")).to_contain_text("2 of")
        expect(practice.locator("#practice-task")).to_contain_text("Quiz question")


def test_pdf_leaves_out_the_practice_page(site, monkeypatch):
    pages = pdf.pages_in_order(site, "chapters/index.ipynb")
    two = {path: "" for path in pages if path.stem in ("practice", "notation")}
    monkeypatch.setattr(pdf, "pages_in_order", lambda *_: two)
    printed = BeautifulSoup(pdf.one_document(ROOT, site, ()), "html.parser")
    assert len(two) == 2
    assert [article["id"] for article in printed.select("article")] == ["notation"]


@pytest.fixture
def small_book(tmp_path, build):
    """Build 11.03 and the Practice page, edited, with the extension of their own folder."""

    def small_book(edit):
        names = [
            "_config.yml",
            "pyproject.toml",
            "LICENSE",
            "LICENSE-TEXT",
            "riskmin_course",
        ]
        files = read_files(ROOT, *names, f"chapters/{L2}.ipynb", "chapters/practice.md")
        files["_config.yml"] = files["_config.yml"].replace(b": cache", b': "off"')
        files["chapters/start.md"] = b"# Start"
        files["_toc.yml"] = (
            "format: jb-book\nroot: chapters/start\nchapters:\n"
            f"  - file: chapters/{L2}.ipynb\n  - file: chapters/practice.md\n"
        ).encode()
        for name, content in edit(files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        shutil.copytree(ROOT / "riskmin", tmp_path / "riskmin")
        done = build(tmp_path, "-q", PYTHONPATH=str(tmp_path))
        assert done.returncode == 0, done.stdout
        return tmp_path / "_build" / "html"

    return small_book


def test_names_outlast_an_edit_and_only_the_books_sections_are_offered(site, small_book):
    def edit(files):
        notebook = json.loads(files[f"chapters/{L2}.ipynb"])
        cells = notebook["cells"]
        at = [i for i, c in enumerate(cells) if "quiz" in c["metadata"].get("tags", [])]
        cells[at[0]], cells[at[-1]] = cells[at[-1]], cells[at[0]]
        for cell in cells:
            cell["source"] = re.sub(
                r"(?<=\*\*Answers\*\*\n\n)(- .*\n)- (.*\n)",
                r"- In other words, \2\1",
                "".join(cell["source"]),
            )
        return files | {f"chapters/{L2}.ipynb": json.dumps(notebook).encode()}

    edited = small_book(edit)
    assert items(edited, L2) != items(site, L2)
    assert sorted(items(edited, L2)) == sorted(items(site, L2))
    offered = re.findall(r'"url": "([^"#]+)', html(edited, "practice"))
    assert set(offered) == {f"{L2}.html"}


def test_copy_without_solutions_has_no_box_and_no_key(small_book):
    def edit(files):
        kept = without_solutions(files).items()
        return {name: content for name, content in kept if "/problems/" not in name}

    copy = small_book(edit)
    assert "l2-ex-parabola" in html(copy, L2)
    assert not re.search(r"data-key|data-item|practice\.html|answers\.js", html(copy, L2))
    assert not (copy / "chapters" / "practice.html").exists()
