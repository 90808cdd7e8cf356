"""Moodle's XML format: categories, multiple-choice questions and cloze questions."""

import html
import mimetypes
import re
from collections.abc import Sequence
from fractions import Fraction
from xml.dom.minidom import Document, Element

from ..problems import Choice, Formula, Number, Problem
from ..problems.text import rounded
from ..source import (
    Node,
    Page,
    Question,
    flat_markdown,
    html_blocks,
    html_inline,
)
from ..source.quizzes import NAMES_OTHER_OPTIONS

# In English, Moodle reads 3/4 as 3, and 0,5 as 5.
HOW_TO_TYPE = (
    "<p>Type decimal numbers, not fractions, with the decimal mark of the language in "
    "which you use Moodle: a point in English.</p>"
)
# A box is as wide as its longest answer. This one hides the length of the key.
PADDING = "-9999999.999999"
LONGEST_NAME = 255  # Characters, in Moodle's database.
_IMAGE = re.compile(r'(?<=<img src=")data:([^;"]+);base64,([^"]+)')
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


def markable(problem: Problem) -> list[Number | Choice]:
    """Return the parts that Moodle can mark. A formula becomes its value at a point."""
    parts = (p.as_number() if isinstance(p, Formula) else p for p in problem.parts)
    return [part for part in parts if isinstance(part, Number | Choice)]


class Questions:
    """A Moodle XML document. A category files the questions that follow it."""

    def __init__(self, course: str, seed: int) -> None:
        self.course = course
        self.document = Document()
        self.document.appendChild(self.document.createComment(f" riskmin, seed {seed} "))
        self.root = self.document.appendChild(self.document.createElement("quiz"))

    def as_bytes(self) -> bytes:
        text = self.document.toprettyxml("", encoding="utf-8").decode()
        return _NOT_IN_XML.sub(" ", text).encode()

    def add_category(self, *names: str) -> None:
        steps = ["$course$", "top", *map(_name, (self.course, *names))]
        # A slash is doubled, and must not touch the single one between two steps.
        path = "/".join(re.sub("^/|/$", "∕", step).replace("/", "//") for step in steps)
        question = self._add(self.root, "question", type="category")
        self._add(self._add(question, "category"), "text", path)

    def add_quiz_question(self, name: str, asked: Question, page: Page) -> None:
        def written(nodes: Sequence[Node]) -> str:
            return html_blocks(flat_markdown(nodes, page))

        text = written(asked.statement)
        if asked.needs_its_page:
            text += html_blocks(f"The references are to the section “{page.title}”.")
        question = self._question("multichoice", name, text)
        if asked.solutions:
            self._html(question, "generalfeedback", written(asked.solutions))
        self._add(question, "single", "true")
        self._add(question, "shuffleanswers", "false" if asked.keeps_order else "true")
        if asked.keeps_order:  # Its options may name each other by their letters.
            self._add(question, "answernumbering", "ABCD")
        for option in asked.options:
            text = html_inline(flat_markdown([option.text], page))
            fraction = "100" if option.correct else "0"
            answer = self._html(question, "answer", text, fraction=fraction)
            verdict = "Correct." if option.correct else "Not correct."
            self._html(answer, "feedback", written(option.feedback) or verdict)
        for hint in asked.hints:
            self._html(question, "hint", written(hint.body or [hint.title]))

    def add_problem(self, name: str, problem: Problem) -> None:
        text, parts = html_blocks(problem.statement), markable(problem)
        if any(isinstance(part, Number) for part in parts):
            if not any(isinstance(part, Number) for part in problem.parts):
                text += f"<p>Round only final answers, to {problem.decimals} decimals.</p>"
            text += HOW_TO_TYPE
        for part in parts:
            text += f"<p>{html_inline(part.prompt)}<br>{field(part, problem)}</p>"
        question = self._question("cloze", name, text)
        steps = [*(part.solution for part in problem.parts), problem.solution]
        self._html(question, "generalfeedback", "".join(map(html_blocks, steps)))

    def _question(self, kind: str, name: str, text: str) -> Element:
        question = self._add(self.root, "question", type=kind)
        self._add(self._add(question, "name"), "text", _name(name))
        self._html(question, "questiontext", text)
        return question

    def _html(self, parent: Element, tag: str, text: str, **attributes: str) -> Element:
        """Add a text. Its images become the files that Moodle stores with it."""
        element = self._add(parent, tag, format="html", **attributes)
        content = self._add(element, "text")

        def stored(image: re.Match[str]) -> str:
            name = f"image-{len(element.childNodes)}{mimetypes.guess_extension(image[1])}"
            self._add(element, "file", image[2], name=name, path="/", encoding="base64")
            return f"@@PLUGINFILE@@/{name}"

        text = _IMAGE.sub(stored, _without_spans(text))
        content.appendChild(self.document.createCDATASection(text))
        return element

    def _add(self, parent: Element, tag: str, text: str = "", /, **named: str) -> Element:
        element = parent.appendChild(self.document.createElement(tag))
        for name, value in named.items():
            element.setAttribute(name, value)
        if text:
            element.appendChild(self.document.createTextNode(text))
        return element


def field(part: Number | Choice, problem: Problem) -> str:
    """Return a part's cloze field. The first answer that matches wins."""
    if isinstance(part, Choice):
        in_order = part.lines or any(
            NAMES_OTHER_OPTIONS.search(o.text) for o in part.options
        )
        kind = "MULTICHOICE_V" if in_order else "MULTICHOICE_VS"
        answers = [
            f"{'=' if correct else '%0%'}{f'Line {place}: ' * part.lines}{_escaped(text)}"
            f"#{_escaped(feedback or ('Correct.' if correct else 'Not correct.'))}"
            for place, (text, correct, feedback) in enumerate(part.options, 1)
        ]
    else:
        places = max(6, problem.decimals + 2)
        kind, within = "NUMERICAL", _decimal(problem.tolerance, places)
        answers = [
            f"={_decimal(part.key, places)}:{within}#Correct.",
            *(
                f"%0%{_decimal(value, places)}:{within}#{_escaped(why or 'Not correct.')}"
                for value, why in part.slips
            ),
            f"%0%{PADDING}:0#Not correct.",
            "%0%*#Not correct.",
        ]
    return f"{{{part.points}:{kind}:{'~'.join(answers)}}}"


def _decimal(value: Fraction | float, places: int) -> str:
    return rounded(Fraction(value), places).rstrip("0").rstrip(".")


def _escaped(markdown: str) -> str:
    """Keep a text from ending a field or an answer. A tilde has no escape.

    Moodle decodes the entities in a field, and then shows the result as HTML. So the HTML
    is escaped a second time.
    """
    text = html.escape(_without_spans(html_inline(markdown)), quote=False)
    text = text.replace("}", r"\}").replace("#", r"\#").replace("~", "∼")
    return f"{text} " if text.endswith("\\") else text


def _without_spans(markup: str) -> str:
    """Moodle finds formulas by their delimiters, so their wrappers would only add size."""
    return re.sub(r"</?span[^<>]*>", "", markup)


def _name(text: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return " ".join(text.split()).replace("<", "&lt;").replace(">", "&gt;")[:LONGEST_NAME]
