"""Read the file back by the rules in Moodle's source. No Moodle takes part."""

import html
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from riskmin_course import book
from riskmin_course.assessment.bank import families_of, private_variants
from riskmin_course.assessment.moodle import field
from riskmin_course.cli import main
from riskmin_course.markup import read_page
from riskmin_course.problems import Choice, Number, Option

VARIANTS, SEED = 3, 1
# A field ends at the first brace without a backslash.
FIELD = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_VS):(.*?)(?<!\\)\}", re.DOTALL)


def answers(body):
    """Return a field's answers, each as (percent, text, feedback)."""

    def decoded(text):
        return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#").strip()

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


@pytest.fixture(scope="module")
def categories(tmp_path_factory):
    """The questions under the last two steps of their category's path."""
    file = tmp_path_factory.mktemp("moodle") / "questions.xml"
    assert main(["moodle", str(file), f"--variants={VARIANTS}", f"--seed={SEED}"]) == 0
    root = ElementTree.parse(file).getroot()
    assert root.tag == "quiz"
    filed = {}
    for question in root:
        if question.get("type") == "category":
            steps = re.split(r"(?<!/)/(?!/)", question.findtext("category/text"))
            assert steps[:3] == ["$course$", "top", "Advanced Risk Minimization"]
            section, name = (step.replace("//", "/") for step in steps[3:])
            assert (section, name) not in filed
            current = filed[section, name] = []
        else:
            current.append(question)
    return filed


def test_every_field_marks_the_key_right_and_explains_each_slip(categories):
    titles = {key: read_page(path).title for key, path in book.sections().items()}
    bank = private_variants(families_of(titles, graded=True), VARIANTS, SEED, "moodle")
    assert len(bank) == sum(name != "Quiz" for _, name in categories) > 30
    for family, problems in bank.items():
        questions = categories[titles[family.section], family.title]
        assert len({q.findtext("questiontext/text") for q in questions}) == VARIANTS
        for question, problem in zip(questions, problems, strict=True):
            assert question.get("type") == "cloze"
            assert question.findtext("generalfeedback/text").startswith("<")
            fields = FIELD.findall(question.findtext("questiontext/text"))
            for (points, _, body), part in zip(fields, problem.parts, strict=True):
                assert int(points) == part.points
                if not isinstance(part, Number):
                    assert answers(body) == [(100 * c, t, f) for t, c, f in part.options]
                    continue
                key, unit = Fraction(part.key), Fraction(1, 10**problem.decimals)
                for typed in (key, key - unit / 2, key + unit / 2):
                    assert marked(body, typed)[0] == 100
                assert marked(body, key + unit)[0] == marked(body, key - unit)[0] == 0
                for value, feedback in part.slips:
                    assert marked(body, round(value, problem.decimals)) == (0, feedback)


def test_every_quiz_question_comes_with_one_right_answer(categories):
    for path in book.sections().values():
        page = read_page(path)
        cells = [cell for cell in page.cells if "quiz" in cell.tags]
        for question, cell in zip(categories[page.title, "Quiz"], cells, strict=True):
            assert question.get("type") == "multichoice"
            assert question.findtext("single") == "true"
            assert question.findtext("shuffleanswers") == "true"
            verdicts = re.findall(r"\*\*(Correct|No)\.\*\*", cell.source)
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


@pytest.mark.parametrize("text", ["{1, 2}", "#1 <b> & 'two'", "a \\", "100% = all"])
def test_text_cannot_end_a_field_early(text):
    part = Choice("", (Option(text, True, text), Option("other", False, text)))
    _, _, body = FIELD.fullmatch(field(part, None)).groups()
    assert answers(body) == [(100, text, text), (0, "other", text)]


def test_lecturer_is_told_the_seed_and_what_is_untried(tmp_path, capsys):
    first, again = tmp_path / "first.xml", tmp_path / "again.xml"
    assert main(["moodle", str(first), "--sections", "11.02"]) == 0
    printed = capsys.readouterr().out
    assert "real Moodle is untried" in printed and "share a key" in printed
    seed = re.search(r"Seed: (\d+)", printed)[1]
    assert main(["moodle", str(again), "--sections", "11.02", "--seed", seed]) == 0
    assert first.read_bytes() == again.read_bytes()
