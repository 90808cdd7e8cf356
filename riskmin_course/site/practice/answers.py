"""Give exercises their answer boxes, and quiz questions the names that count them."""

import html
import json
from collections import Counter

from docutils import nodes
from sphinx.application import Sphinx

from ...source import Answer, Exercise, Page, Question
from ..reading import course_of
from .data import answer_data, inline


def question_id(question: Question, page: Page) -> str:
    return f"quiz/{page.key}/{question.id}"


def exercise_name(exercise: Exercise, page: Page) -> str:
    return exercise.label or f"{page.docname}-{page.exercises.index(exercise) + 1}"


def answers_by_id(exercise: Exercise, page: Page) -> dict[str, Answer]:
    """Its value names an answer, wherever it stands and however it is asked for."""
    seen: Counter[str] = Counter()
    named = {}
    for answer in exercise.answers:
        value = "".join(answer.formula.split()) or str(answer.value)
        named[f"exercise/{exercise_name(exercise, page)}/{value}" + "'" * seen[value]] = (
            answer
        )
        seen[value] += 1
    return named


def add_answers(app: Sphinx, doctree: nodes.document) -> None:
    page = course_of(app).page(app.env.docname)
    if page is None:
        return
    shown = _with_class(doctree, "exercise")
    labels = {exercise.label for exercise in page.exercises}
    labeled = {box.get("label"): box for box in shown}
    unlabeled = (box for box in shown if box.get("label") not in labels)
    for exercise in page.exercises:
        box = labeled.get(exercise.label) if exercise.label else next(unlabeled, None)
        if box is not None and exercise.answers:
            box.append(_raw(_form(exercise, page)))
    for box in _with_class(doctree, "solution"):
        if label := box.get("target_label"):
            box.append(_raw(f'<span hidden data-solves="{html.escape(label)}"></span>'))

    for box, question in zip(_with_class(doctree, "quiz"), page.questions, strict=False):
        if page.key and question.options:
            item = html.escape(question_id(question, page))
            box.append(_raw(f'<span class="first-choice" data-item="{item}"></span>'))


def _form(exercise: Exercise, page: Page) -> str:
    boxes = []
    for item, answer in answers_by_id(exercise, page).items():
        part = html.escape(json.dumps(answer_data(answer), separators=(",", ":")))
        boxes.append(
            f'<div class="answer" data-item="{html.escape(item)}" data-key="{part}">'
            f"<label><span>{inline(answer.prompt, page)}</span>"
            '<input type="text" autocomplete="off" placeholder=" "></label></div>'
        )
    return (
        f'<form class="answers" data-exercise="{html.escape(exercise.label)}">'
        f'{"".join(boxes)}<button type="submit">Check</button></form>'
    )


def _with_class(doctree: nodes.document, name: str) -> list[nodes.Element]:
    return [node for node in doctree.findall(nodes.Element) if name in node["classes"]]


def _raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")
