"""Write the quizzes and the problem families as Moodle XML.

The rules of the format are taken from Moodle's source. A real import is untried.
"""

import html
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.dom.minidom import Document, Element

from .. import book
from ..files import refuse_existing, write_new
from ..markup import read_page
from ..problems import Choice, Number, Problem
from ..problems.text import rounded
from ..site.practice import blocks, inline, quiz
from .bank import families_of, given_or_drawn, private_variants

# In English, Moodle reads 3/4 as 3, and 0,5 as 5.
HOW_TO_TYPE = (
    "<p>Type decimal numbers, not fractions, with the decimal mark of the language in "
    "which you use Moodle: a point in English.</p>"
)
# A box is as wide as its longest answer. This one hides the length of the key.
PADDING = "-9999999.999999"


def moodle(
    file: Path,
    *,
    sections: list[str] | None = None,
    seed: int | None = None,
    variants: int,
) -> None:
    notebooks = book.sections(sections)
    refuse_existing([file])
    seed = given_or_drawn(seed)
    bank = private_variants(families_of(notebooks, graded=True), variants, seed, "moodle")
    for family in families_of(notebooks, graded=False):
        if not family.graded:
            print(f'Left out "{family.title}": too many of its variants share a key.')

    xml, quiz_questions = Questions(seed), 0
    for key, notebook in notebooks.items():
        page = read_page(notebook)
        written = [question for cell in page.cells for question in cell.questions]
        if written:
            xml.add_category(page.title, "Quiz")
        for question in written:
            name = f"{key} {question.title}"
            if read := quiz(question):
                xml.add_quiz_question(name, read["problem"])
                quiz_questions += 1
            else:
                print(f"Left out {name}: it refers to its page.")
        for family in (family for family in bank if family.section == key):
            xml.add_category(page.title, family.title)
            for number, problem in enumerate(bank[family], 1):
                xml.add_problem(f"{key} {family.title}, variant {number:03}", problem)

    write_new({file: xml.document.toprettyxml(" ", encoding="utf-8")})
    print(
        f"Wrote {file}. Quiz questions: {quiz_questions}. Problem families: {len(bank)}. "
        f"Variants of each: {variants}.\n"
        f"Seed: {seed}. Keep it private: with --seed {seed}, anyone can write the keys. "
        "The quiz questions are the book's own, so their answers are public.\n"
        'Import the file as Moodle XML with "Get category from file", then add to your '
        "quiz one random question from each family's category.\n"
        "An import into a real Moodle is untried: preview the questions that you set."
    )


class Questions:
    """A Moodle XML document. A category files the questions that follow it."""

    def __init__(self, seed: int) -> None:
        self.document = Document()
        self.document.appendChild(self.document.createComment(f" riskmin, seed {seed} "))
        self.root = self.document.appendChild(self.document.createElement("quiz"))

    def add_category(self, section: str, name: str) -> None:
        steps = ["$course$", "top", "Advanced Risk Minimization", section, name]
        path = "/".join(step.replace("/", "//") for step in steps)
        question = self._add(self.root, "question", type="category")
        self._add(self._add(question, "category"), "text", path)

    def add_quiz_question(self, name: str, problem: dict[str, Any]) -> None:
        question = self._question("multichoice", name, problem["statement"])
        self._add(question, "single", "true")
        self._add(question, "shuffleanswers", "true")
        for option in problem["parts"][0]["options"]:
            fraction = "100" if option["correct"] else "0"
            answer = self._html(question, "answer", option["text"], fraction=fraction)
            self._html(answer, "feedback", option["feedback"])

    def add_problem(self, name: str, problem: Problem) -> None:
        text = blocks(problem.statement)
        if any(isinstance(part, Number) for part in problem.parts):
            text += HOW_TO_TYPE
        for part in problem.parts:
            text += f"<p>{inline(part.prompt)}<br>{field(part, problem)}</p>"
        question = self._question("cloze", name, text)
        self._html(question, "generalfeedback", blocks(problem.solution))

    def _question(self, kind: str, name: str, text: str) -> Element:
        question = self._add(self.root, "question", type=kind)
        self._add(self._add(question, "name"), "text", name)
        self._html(question, "questiontext", text)
        return question

    def _html(self, parent: Element, tag: str, text: str, **attributes: str) -> Element:
        element = self._add(parent, tag, format="html", **attributes)
        self._add(element, "text").appendChild(self.document.createCDATASection(text))
        return element

    def _add(self, parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
        element = parent.appendChild(self.document.createElement(tag))
        for name, value in attributes.items():
            element.setAttribute(name, value)
        if text:
            element.appendChild(self.document.createTextNode(text))
        return element


def field(part: Number | Choice, problem: Problem) -> str:
    """Return a part's cloze field. The first answer that matches wins."""
    if isinstance(part, Choice):
        kind = "MULTICHOICE_VS"
        answers = [
            f"{'=' if correct else '%0%'}{_escaped(text)}#{_escaped(feedback)}"
            for text, correct, feedback in part.options
        ]
    else:
        kind, within = "NUMERICAL", _decimal(problem.tolerance)
        answers = [
            f"={_decimal(part.key)}:{within}#Correct.",
            *(f"%0%{_decimal(v)}:{within}#{_escaped(why)}" for v, why in part.slips),
            f"%0%{PADDING}:0#Not correct.",
            "%0%*#Not correct.",
        ]
    return f"{{{part.points}:{kind}:{'~'.join(answers)}}}"


def _decimal(value: Fraction | float) -> str:
    return rounded(Fraction(value), 6).rstrip("0").rstrip(".")


def _escaped(text: str) -> str:
    """Keep plain text from ending a field or an answer. A tilde has no escape."""
    text = html.escape(text, quote=False)  # The # of an escaped quote would split it.
    text = text.replace("}", r"\}").replace("#", r"\#").replace("~", "∼")
    return f"{text} " if text.endswith("\\") else text
