"""Read the file back by the rules in Moodle's source. No Moodle takes part."""

import base64
import html
import re
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from riskmin_course.assessment import moodle as command
from riskmin_course.assessment.moodle_xml import field, markable
from riskmin_course.assessment.pools import Pool, fresh_variants
from riskmin_course.problems import Choice, Number, Option
from riskmin_course.source import html_inline

from .conftest import TITLE

SEED = 1
# A field ends at the first brace without a backslash.
FIELD = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_VS?):(.*?)(?<!\\)\}", re.DOTALL)


def shown(markup):
    """Return the text that a browser shows."""
    return html.unescape(re.sub("<[a-z/][^>]*>", "", markup)).strip()


def answers(body):
    """Return a field's answers, each as (percent, text, feedback)."""

    def decoded(text):
        return shown(html.unescape(text).replace(r"\}", "}").replace(r"\#", "#"))

    found = []
    for answer in re.split(r"(?<!\\)~", body):
        head, feedback = re.split(r"(?<!\\)#", answer)
        weight, text = re.fullmatch(r"(=|%\d+%)(.+)", head).groups()
        percent = 100 if weight == "=" else int(weight.strip("%"))
        found.append((percent, decoded(text), decoded(feedback)))
    return found


def marked(body, typed):
    """Return the percent and the feedback of the first answer that a number matches."""
    for percent, text, feedback in answers(body):
        if text == "*":
            return percent, feedback
        value, tolerance = re.fullmatch(r"(-?\d+(?:\.\d+)?):([\d.]+)", text).groups()
        if abs(float(typed) - float(value)) <= float(tolerance):
            return percent, feedback
    raise AssertionError("No feedback for this answer")


def filed(file):
    """Return the questions under their categories' paths, from the course's title on."""
    root = ElementTree.parse(file).getroot()
    assert root.tag == "quiz"
    found = {}
    for question in root:
        if question.get("type") == "category":
            steps = re.split(r"(?<!/)/(?!/)", question.findtext("category/text"))
            assert steps[:2] == ["$course$", "top"]
            path = tuple(shown(step.replace("//", "/")) for step in steps[2:])
            assert path not in found
            current = found[path] = []
        else:
            current.append(question)
    return found


@pytest.fixture(scope="module")
def bank(book, tmp_path_factory):
    """The whole book, as the command writes it by default."""
    file = tmp_path_factory.mktemp("moodle") / "questions.xml"
    command.moodle(book, file=file, seed=SEED)
    return file


@pytest.fixture(scope="module")
def categories(bank):
    return {path[1:]: questions for path, questions in filed(bank).items()}


def test_whole_book_can_be_uploaded(bank, categories):
    assert bank.stat().st_size <= 2_000_000
    assert min(len(q) for (_, name), q in categories.items() if "Self" not in name) >= 3


def test_every_field_marks_the_key_right_and_explains_each_slip(book, categories):
    graded = [f for f in book.families.values() if f.graded and markable(f.problem(0))]
    assert len(graded) == sum(name != command.SELF_CHECKS for _, name in categories) > 30
    for family in graded:
        questions = categories[book.sections[family.section].title, family.title]
        assert len({q.findtext("questiontext/text") for q in questions}) == len(questions)
        problems = filter(markable, fresh_variants(family, Pool.MOODLE, 2, SEED))
        for question, problem in zip(questions, problems, strict=False):
            assert question.get("type") == "cloze"
            assert question.findtext("generalfeedback/text").startswith("<")
            fields = FIELD.findall(question.findtext("questiontext/text"))
            for (points, kind, body), part in zip(fields, markable(problem), strict=True):
                assert int(points) == part.points
                if isinstance(part, Number):
                    check_number(body, part, problem.decimals)
                    continue
                assert not (part.lines and kind.endswith("S"))
                for (percent, text, _), option in zip(
                    answers(body), part.options, strict=True
                ):
                    assert percent == 100 * option.correct
                    assert text.endswith(shown(html_inline(option.text)))


def check_number(body, part, decimals):
    key, unit = Fraction(part.key), Fraction(1, 10**decimals)
    for typed in (key, key - unit / 2, key + unit / 2):
        assert marked(body, typed)[0] == 100
    assert marked(body, key + unit)[0] == marked(body, key - unit)[0] == 0
    for value, feedback in part.slips:
        assert marked(body, round(value, decimals)) == (0, shown(html_inline(feedback)))


def test_books_quizzes_are_self_checks_with_one_right_answer(book, categories):
    for page in book.sections.values():
        questions = categories[page.title, command.SELF_CHECKS]
        for question, asked in zip(questions, page.questions, strict=True):
            assert question.get("type") == "multichoice"
            assert question.findtext("single") == "true"
            verdicts = re.findall(r"\*\*(Correct|No)\.\*\*", asked.cell.source)
            assert [a.get("fraction") for a in question.iter("answer")] == [
                "100" if verdict == "Correct" else "0" for verdict in verdicts
            ]
            assert all(a.findtext("feedback/text") for a in question.iter("answer"))


def test_texts_are_html_with_moodles_formulas_and_stand_alone(categories):
    for question in (q for questions in categories.values() for q in questions):
        name = question.findtext("name/text")
        for text in (tag.text for tag in question.iterfind(".//*[@format='html']/text")):
            assert re.findall(r"\$|\{#\d|href=|Model Q|Figure \d", text) == [], name
            for _, formula in re.findall(r"(?s)\\(\(|\[)(.*?)\\[)\]]", text):
                assert not re.search("[<>]", formula) and not FIELD.search(formula), name


@pytest.mark.parametrize(
    "text", ["{1, 2}", "#1 <b> & 'two'", "a \\", "100% = all", "a<b &"]
)
def test_text_stays_text_and_cannot_end_a_field_early(text):
    part = Choice("", (Option(text, True, text), Option("other", False, text)))
    _, _, body = FIELD.fullmatch(field(part, None)).groups()
    assert answers(body) == [(100, text, text), (0, "other", text)]


def test_her_quiz_keeps_its_text_hint_image_and_order(riskmin, hers):
    assert "1 are your own" in riskmin("moodle", "bank.xml")
    (question,) = filed(hers / "bank.xml")[TITLE, "Trees / forests", command.OWN_QUIZ]
    assert shown(question.findtext("name/text")) == "12.01 Is a<b?"
    text = BeautifulSoup(question.findtext("questiontext/text"), "html.parser")
    assert "<b>both</b>" in text.text and "Count" not in text.text
    file = question.find("questiontext/file")
    assert text.img["src"] == f"@@PLUGINFILE@@/{file.get('name')}"
    assert base64.b64decode(file.text) == (hers / "chapters/plot.png").read_bytes()
    assert shown(question.findtext("hint/text")) == "Count the labels."
    assert question.findtext("shuffleanswers") == "false"
    assert [
        (a.get("fraction"), shown(a.findtext("text")), shown(a.findtext("feedback/text")))
        for a in question.iter("answer")
    ] == [
        ("0", "The one with a<b", "Look at <i> again."),
        ("0", "The other", "Not correct."),
        ("100", "Both of them", "They are equally pure."),
    ]


def test_her_families_arrive_and_her_private_page_does_not(riskmin, hers):
    assert "depth has no variant for Moodle" in riskmin("moodle", "bank.xml")
    assert "SECRETLY" not in (hers / "bank.xml").read_text("utf-8")
    found = {path[2:]: questions for path, questions in filed(hers / "bank.xml").items()}
    assert len(found[command.SELF_CHECKS, "Depth"]) == 5
    assert len(found["Leaves with a<b",]) == 20
    number, (_, kind, body) = FIELD.findall(
        found["Leaves with a<b",][0].findtext("questiontext/text")
    )
    assert kind == "MULTICHOICE_V" and answers(body)[0] == (
        100,
        "a<b",
        "Yes, <b> is larger.",
    )
    assert answers(number[2])[1][2] == "a<b counts too."
    for question in found["An impurity",]:
        text = question.findtext("questiontext/text")
        k, p = re.search(r"(?s)(\d+)p\(1-p\).*at \\\(p=([\d.]+)", text).groups()
        assert marked(FIELD.search(text)[3], int(k) * (1 - 2 * float(p)))[0] == 100


def test_variants_give_way_to_the_limit_unless_she_names_them(riskmin, hers, monkeypatch):
    monkeypatch.setattr(command, "UPLOAD_LIMIT", 15_000)
    assert "would pass the 2 MB" in riskmin("moodle", "small.xml")
    assert 10_000 < (hers / "small.xml").stat().st_size <= 15_000
    assert "allow only 2 MB" in riskmin("moodle", "large.xml", "--variants", 20)


def test_printed_seed_repeats_the_file_without_sphinx_or_playwright(riskmin, hers):
    seed = re.search(r"Seed: (\d+)", riskmin("moodle", "first.xml"))[1]
    program = (
        "import sys; from riskmin_course.cli import main\n"
        f"assert main(['moodle', 'again.xml', '--seed', '{seed}']) == 0\n"
        "assert not {'sphinx', 'playwright', 'docutils'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert (hers / "first.xml").read_bytes() == (hers / "again.xml").read_bytes()
