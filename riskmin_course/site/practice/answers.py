"""Give exercises their answer boxes, and quiz questions the names that count them.

What a section offers is kept in its metadata, from which `practice` makes that page.
"""

import html
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from ...book import section_key
from ...errors import Refusal
from ...markup import Directive, Page, read_page
from ..pages.cells import raw

logger = logging.getLogger(__name__)

VALUE = re.compile(r"-?\d+(?:/[1-9]\d*|\.\d+)?")
BOX = (
    '<input autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" '
    'enterkeyhint="go" placeholder=" " title="A number, such as -14/3 or 4.67"'
)


def read_answers(app: Sphinx, doctree: nodes.document) -> None:
    boxes = add_boxes(doctree)
    path = Path(app.env.doc2path(app.env.docname))
    if not (key := section_key(path.name)):
        return
    try:
        page = read_page(path)
    except Refusal:  # MyST forgives an unclosed box. The page's download warns of it.
        page = Page(path.name, [], {})
    app.env.metadata[app.env.docname]["practice"] = {
        "key": key,
        "boxes": boxes,
        "questions": mark_questions(doctree, page, key),
        "results": {
            label: f"{target.caption} ({target.title})" if target.title else target.caption
            for label, target in page.targets.items()
            if isinstance(target, Directive)
        },
    }


def with_class(doctree: nodes.document, name: str) -> list[nodes.Element]:
    return [node for node in doctree.findall(nodes.Element) if name in node["classes"]]


def add_boxes(doctree: nodes.document) -> dict[str, str]:
    """Put a box for each listed answer under its exercise. Return each one's exercise."""
    exercises = {node.get("label"): node for node in with_class(doctree, "exercise")}
    boxes = {}
    for solution in with_class(doctree, "solution"):
        label, first = solution.get("target_label"), solution.next_node(nodes.paragraph)
        if label not in exercises or not first or first.astext() != "Answers":
            continue
        listed = first.next_node(descend=False, siblings=True)
        parts: list[nodes.Node] = []
        seen: Counter[Fraction] = Counter()
        for line in listed.findall(nodes.paragraph) if listed else []:
            *asked, value = line.deepcopy().children
            if not (isinstance(value, nodes.math) and VALUE.fullmatch(value.astext())):
                message = "an answer must end in an integer, a/b or a decimal, as math: %s"
                logger.warning(message, line.astext(), location=solution)
                continue
            # Its value names an answer, wherever it stands and however it is asked for.
            key = Fraction(value.astext())
            seen[key] += 1
            item = f"exercise/{label}/{key}" + "'" * (seen[key] - 1)
            boxes[item] = label
            data = (
                f'data-item="{html.escape(item)}" data-key="{float(key)}" '
                f'data-decimals="{decimals(value.astext(), line.astext())}"'
            )
            parts += [
                raw('<div class="answer"><label>'),
                nodes.inline("", "", *asked),
                raw(f'{BOX} {data}></label><span class="verdict"></span></div>'),
            ]
        if parts:
            form = [raw('<form class="answers">'), *parts]
            exercises[label].extend([*form, raw("<button>Check</button></form>")])
    return boxes


def decimals(value: str, asked: str = "") -> int:
    """Return how many decimals of a listed answer must be right.

    >>> [decimals(value) for value in ("4", "0.8", "14/3", "1.040", "1/80")]
    [2, 2, 2, 3, 3]
    """
    printed = len(value.partition(".")[2])
    if printed == 1 and "one decimal" in asked:
        return 1
    needed = max(2, printed)
    # A small fraction needs two significant digits.
    while not printed and 0 < abs(Fraction(value)) * 10**needed < 10:
        needed += 1
    return needed


def mark_questions(doctree: nodes.document, page: Page, key: str) -> dict[str, Directive]:
    """Name each quiz question after its cell. Return those that come with their answers."""
    written = [(cell.stored.get("id"), q) for cell in page.cells for q in cell.questions]
    questions = {}
    for box, (name, question) in zip(with_class(doctree, "quiz"), written, strict=False):
        if name and any(s.astext() == "Correct." for s in box.findall(nodes.strong)):
            item = f"quiz/{key}/{name}"
            questions[item] = question
            box.append(raw(f'<span class="first-choice" data-item="{html.escape(item)}">'))
            box.append(raw("</span>"))
    return questions


def add_scripts(app: Sphinx, _page: str, _template: str, context: dict, *_: Any) -> None:
    if re.search('class="(answers|first-choice)"|id="practice-', context.get("body", "")):
        for script in ("progress.js", "answers.js"):
            app.add_js_file(script, loading_method="defer")
