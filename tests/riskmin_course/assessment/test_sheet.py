import html
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from fractions import Fraction
from importlib.metadata import version

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pypdf import PdfReader

from riskmin_course.assessment.items import Drawn
from riskmin_course.assessment.layout import Heading, paper_and_key
from riskmin_course.assessment.sheet import plan, sheet
from riskmin_course.printing import editable, typeset
from riskmin_course.printing.browser import MATH_IS_READY, chromium
from riskmin_course.printing.paper import Paper
from riskmin_course.problems import Number
from riskmin_course.source import read_course

from ..courses import PRIVATE, secrets_in
from .conftest import TITLE

EXAM = ["--minutes", 20, "--problems", "final-gini", "leaves", "impurity:8", "--seed", 77]
HEADING = ["--title", "Final <b>", "--date", "3 Feb", "--note", r"No aids: 5$ & 6$, \(x\)"]


@pytest.fixture
def no_chromium(monkeypatch):
    monkeypatch.setenv("RISKMIN_CHROMIUM", "none")


@pytest.fixture
def needs_pandoc():
    if shutil.which("pandoc") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pandoc is not on the PATH")


@pytest.fixture(scope="module")
def everything(book):
    """An exam that sets every family of the book, with its items and its key."""
    items = [
        Drawn(f, [f.problem(1)], max(f.minutes, f.problem(1).points))
        for f in book.families.values()
    ]
    return items, *paper_and_key(Heading("Course", "Exam", "", "", 240, ""), items, 0)


def body(path):
    return BeautifulSoup(
        path.read_text("utf-8").partition("<!-- MathJax")[0], "html.parser"
    )


def points(tags):
    return sum(float(tag.text.split()[0]) for tag in tags)


def test_drawn_seed_is_printed_and_gives_the_same_files(riskmin, hers, no_chromium):
    def files(name):
        return {path.name: path.read_bytes() for path in (hers / name).iterdir()}

    printed = riskmin("sheet", "first", "--variants", 2, "--sections", "12.01")
    first = files("first")
    assert set(first) == {"sheet-1.html", "sheet-2.html", "key-1.html", "key-2.html"}
    assert (
        "These are HTML files" in printed and "shows these problems too: depth" in printed
    )
    seed = re.search(r"Seed: (\d+)", printed)[1]
    riskmin("sheet", "again", "--variants", 2, "--sections", "12.01", "--seed", seed)
    assert files("again") == first
    for name, content in first.items():
        origin = f"riskmin {version('riskmin')} with the seed {seed}".encode()
        assert (origin in content) == (seed.encode() in content) == name.startswith("key")


def test_her_exam_has_her_words_and_only_the_exam(riskmin, hers, no_chromium):
    riskmin("sheet", "out", *EXAM, *HEADING)
    paper, key = body(hers / "out/sheet-1.html"), body(hers / "out/key-1.html")
    assert (paper.select_one(".course").text, paper.h1.text) == (TITLE, "Final <b>")
    assert HEADING[-1] in paper.text and "3 Feb · 3 problems · 19 points" in paper.text
    assert [h.text for h in paper.select("h2")] == [
        f"Problem {place} {worth} points" for place, worth in enumerate([7, 4, 8], 1)
    ]
    assert paper.img["src"].startswith("data:image/png")
    for words in (
        "SECRETLY",
        "Differentiate twice",
        "Pure leaves",
        "final-gini",
        "Carried",
    ):
        assert words in key.text and words not in paper.text


def test_key_marks_every_part_and_the_exam_gives_nothing_away(everything):
    items, *papers = everything
    paper, key = (BeautifulSoup(p.body, "html.parser") for p in papers)
    assert paper.select(".guide, .answer, h3") == []
    for item, asked, answered in zip(items, paper("section"), key("section"), strict=True):
        assert (
            asked.h2.text.startswith("Problem") and item.family.title not in asked.h2.text
        )
        assert not re.search(r"(?i)\b(tap|click|put the steps)\b", asked.text), item.name
        assert points(asked.select("p .points")) == item.points
        assert points(answered.select(".mark")) == item.points
        lines = sum(int(room["data-lines"]) for room in asked.select(".room"))
        assert lines >= 2 * item.derived
        (problem,) = item.problems
        for box, part in zip(answered.select(".answer"), problem.parts, strict=False):
            if isinstance(part, Number):
                shown = re.search(r"(-?[\d.]+)\\\)$", box.text)[1]
                assert abs(Fraction(shown) - Fraction(part.key)) <= problem.tolerance


def test_sheet_on_a_long_course_has_one_problem_for_each_main_section(book):
    items = plan(book, None, [], None, 1, 1)
    assert [i.section for i in items] == [key for key in book.sections if key[0].isdigit()]
    assert all(item.points >= item.family.minutes for item in items)


def test_second_course_gets_its_work_and_no_secret_reaches_students(
    second_course, tmp_path, no_chromium
):
    course, work = read_course(second_course), tmp_path / "work"
    sheet(course, directory=work / "week")
    sheet(
        course,
        directory=work / "exam",
        minutes=20,
        problems=["my-rolls"],
        sections=["12.01"],
    )
    assert all(
        f.title in body(work / "week/sheet-1.html").text for f in course.families.values()
    )
    assert secrets_in(work) & PRIVATE == {5, 6}  # The exercise that she has picked.
    for key in work.glob("*/key-*"):
        key.unlink()
    assert secrets_in(work) == {5}


def test_time_that_cannot_be_filled_gives_a_shorter_paper(riskmin, hers, no_chromium):
    printed = riskmin("sheet", "out", "--minutes", 90)
    assert "90 minutes cannot be filled" in printed and "exams get: depth" in printed
    assert "2 problems · 10 points · 10 minutes" in body(hers / "out/sheet-1.html").text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--problems laeves", "Did you mean leaves?"),
        ("--problems leaves leaves:5", "names leaves twice"),
        ("--problems leaves:1", "need at least 2 points"),
        ("--problems leaves:x", "a whole number"),
        ("--problems depth --minutes 10", "never repeats the site"),
        ("--problems final-gini leaves --minutes 10", "take 11 minutes"),
        (f"--title {'x' * 201}", "at most 200 characters"),
    ],
)
def test_impossible_paper_is_refused(flags, cause, riskmin, hers):
    assert cause in riskmin("sheet", "out", *flags.split(), status=1)
    assert not (hers / "out").exists()


def test_word_file_has_real_equations_and_her_text(riskmin, hers, needs_pandoc):
    riskmin("sheet", "out", *EXAM, *HEADING, "--format", "docx")
    with zipfile.ZipFile(hers / "out/sheet-1.docx") as file:
        xml = BeautifulSoup(file.read("word/document.xml"), "xml")
        assert any(name.endswith(".png") for name in file.namelist())
    assert all(words in xml.text for words in (TITLE, "Final <b>", HEADING[-1], "a<b"))
    assert len(xml("m:oMath")) == 5 and xml.find("m:f") and "SECRETLY" not in xml.text
    assert len(xml("w:pStyle", {"w:val": "Room"})) > 30


def test_latex_file_has_her_text_escaped_and_her_image(riskmin, hers, needs_pandoc):
    riskmin("sheet", "out", *EXAM, *HEADING, "--format", "tex")
    source = (hers / "out/sheet-1.tex").read_text("utf-8")
    assert r"Bäume \& a\textless b: 50\% of \#1\_\{x\}" in source
    assert r"\(G(p) = 2p(1-p)\)" in source and r"\ensuremath{\eta}" in source
    image = re.search(r"\\includegraphics.*?\{(images/.*?)\}", source)[1]
    assert (hers / "out" / image).read_bytes() == (hers / "chapters/plot.png").read_bytes()


def test_every_family_becomes_word_and_latex(everything, needs_pandoc):
    *_, key = everything
    with zipfile.ZipFile(io.BytesIO(editable.as_docx(key))) as file:
        assert file.read("word/document.xml").count(b"<m:oMath>") == key.body.count(
            '"math"'
        )
    assert [sign for sign in editable.as_tex(key)[0].decode() if sign > "\u017f"] == []


def test_without_pandoc_the_command_says_so(riskmin, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install pandoc" in riskmin("sheet", "out", "--format", "tex", status=1)


def misspell(course):
    page = course / "private/final.md"
    page.write_text(page.read_text("utf-8").replace(r"\frac12", r"\farc12"), "utf-8")


def test_formula_that_word_cannot_show_is_named(riskmin, hers, needs_pandoc):
    misspell(hers)
    assert r"\farc12" in riskmin("sheet", "out", *EXAM, "--format", "docx", status=1)
    assert not (hers / "out").exists()


def test_pdfs_hold_their_own_paper_each(riskmin, hers, needs_chromium):
    riskmin("sheet", "out", *EXAM, *HEADING, "--variants", 2)
    files = list((hers / "out").iterdir())
    assert len(files) == 4
    for file in files:
        text = " ".join(page.extract_text() for page in PdfReader(file).pages)
        assert set(re.findall(r"Final <b>, variant (\d)", text)) == {file.stem[-1]}
        assert ("SECRETLY" in text) == file.name.startswith("key") != (HEADING[-1] in text)
        assert "Problem 3" in text and "frac" not in text
    misspell(hers)
    assert r"\farc12" in riskmin("sheet", "bad", *EXAM, status=1)


@pytest.mark.skipif(os.name == "nt", reason="sends a signal as a POSIX terminal does")
def test_ctrl_c_while_printing_gives_one_line(hers, needs_chromium):
    program = "import sys; from riskmin_course.cli import main; sys.exit(main())"
    flags = ["sheet", hers / "out", "--book", hers, "--variants", "100"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any(line.startswith("Printing file") for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read().strip() == "riskmin sheet: interrupted."
    assert process.returncode == 130 and not (hers / "out").exists()


def test_html_typesets_every_family_offline_within_the_margins(everything, needs_chromium):
    *_, key = everything
    with chromium() as browser, browser.new_page(offline=True) as tab:
        tab.set_content(typeset.as_html(key).decode(), timeout=120_000)
        tab.evaluate(MATH_IS_READY)
        assert tab.locator("mjx-container").count() == tab.locator(".math").count() > 500
        assert tab.locator("mjx-merror").count() == 0
        assert re.findall(r"\$|\\\w+", tab.inner_text("body")) == []
        assert tab.evaluate("document.body.scrollWidth <= document.body.clientWidth")


def test_word_equations_have_the_forms_that_libreoffice_can_read(needs_pandoc):
    formula = r"\begin{aligned} f^* &= [\bar y] \\ &= n_+ \end{aligned} \tag{7}"
    paper = Paper("", f'<div class="math">\\[{html.escape(formula)}\\]</div>')
    with zipfile.ZipFile(io.BytesIO(editable.as_docx(paper))) as file:
        xml = BeautifulSoup(file.read("word/document.xml"), "xml")
    as_text = [mark.parent.parent.text for mark in xml("m:nor")]
    assert as_text[:5] == ["*", "=", "\u200b", "=", "+"] and "7" in xml.text
    assert not xml.select_one("m|endChr ~ m|sepChr")
    assert xml.find("m:chr")["m:val"] == "\u0305"


def test_svg_image_becomes_a_png_for_latex(riskmin, hers, needs_pandoc, needs_chromium):
    shape = '<rect width="50" height="20" fill="red"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="50" height="20">{shape}</svg>'
    (hers / "chapters/plot.svg").write_text(svg)
    page = hers / "private/final.md"
    page.write_text(page.read_text("utf-8").replace(".png", ".svg"), "utf-8")
    riskmin("sheet", "out", *EXAM, "--format", "tex")
    (file,) = (hers / "out/images").iterdir()
    with Image.open(file) as image:
        assert image.size == (150, 60) and image.getpixel((9, 9))[:3] == (255, 0, 0)
