"""Read the course once a build, stop on its faults, and mark its quizzes in the pages."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from ..errors import Refusal
from ..source import Course, checked_course, directives
from ..source.spans import is_comparison
from . import internals

logger = logging.getLogger(__name__)


def stop(message: str) -> SystemExit:
    """Sphinx and Jupyter Book would each add a traceback to any other exception."""
    return SystemExit(f"\nThe site was not built. {message}")


def read(app: Sphinx, _config: Config) -> None:
    try:
        vars(app)["riskmin_course"] = checked_course(app.srcdir)
    except Refusal as refusal:
        raise stop(str(refusal)) from None


def course_of(app: Sphinx) -> Course:
    return vars(app)["riskmin_course"]


def keep_comparisons(_app: Sphinx, doctree: nodes.document) -> None:
    """Show `a<b and c>d` as written. As HTML, it would turn the rest of the page bold."""
    pieces = list(doctree.findall(nodes.raw))
    markup = "".join(raw.astext() for raw in pieces)
    for raw in pieces:
        is_inline = isinstance(raw.parent, nodes.TextElement)
        if is_inline and is_comparison(raw.astext(), markup):
            raw.parent.replace(raw, nodes.Text(raw.astext()))


def mark_quizzes(app: Sphinx, doctree: nodes.document) -> None:
    """Give each question the class `quiz`, its options `quiz-option`, one `quiz-right`."""
    page = course_of(app).page(app.env.docname)
    if page is None or not page.questions:
        return
    written = [box for box in directives(page.nodes) if box.name == "dropdown"]
    folds = internals.dropdowns(doctree)
    if len(folds) != len(written):
        logger.warning("the quiz options were not found", location=page.docname)
        return
    shown = {id(box): fold for box, fold in zip(written, folds, strict=True)}
    for question in page.questions:
        for option in question.options:
            fold = shown[id(option.box)]
            internals.add_dropdown_classes(
                fold, "quiz-option", *["quiz-right"] * option.correct
            )
            box = fold.parent
            while isinstance(box, nodes.list_item | nodes.Sequential):
                box = box.parent
            if "quiz" not in box["classes"]:
                box["classes"].append("quiz")
