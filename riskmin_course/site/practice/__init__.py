"""Fill the Practice page with problems and quiz questions, and link each section to it."""

import base64
import gzip
import hashlib
import html
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ...book import PACKAGE
from ...markup import Code, Directive, Equation, Node, replace_links
from ..pages.punctuation import ENDING
from . import answers

PAGE = "chapters/practice"


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("practice.css")
    app.connect("doctree-read", answers.read_answers)
    app.connect("env-updated", update_catalog)
    app.connect("html-page-context", answers.add_scripts)
    app.connect("html-page-context", fill_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def update_catalog(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Return the pages whose data or link has changed, for Sphinx to write again."""
    old = vars(env).get("practice_catalog", [])
    new = vars(env)["practice_catalog"] = catalog(app) if has_page(env) else []
    relinked = {s["page"] for s in old} ^ {s["page"] for s in new}
    return sorted((relinked | ({PAGE} if new != old else set())) & env.found_docs)


def has_page(env: BuildEnvironment) -> bool:
    """A copy without solutions has no such page, or a lecturer's own of that name."""
    path = Path(env.doc2path(PAGE))
    return PAGE in env.found_docs and b'id="practice-task"' in path.read_bytes()


def fill_page(app: Sphinx, page: str, _template: str, context: dict, *_: Any) -> None:
    sections = vars(app.env).get("practice_catalog", [])
    if page == PAGE and sections:
        data = json.dumps(sections, ensure_ascii=False).replace("<", "\\u003c")
        context["body"] += f'<script type="application/json" id="catalog">{data}</script>'
        context["body"] += f'<template id="practice-box">{answers.BOX}></template>'
        for script in ("practice-plan.js", "practice-report.js", "practice.js"):
            app.add_js_file(script, loading_method="defer")
    for section in sections:
        if page == section["page"]:
            address = f"{context['pathto'](PAGE)}?section={section['key']}"
            context["body"] += (
                f'<p class="practice-link"><a href="{address}">Practice this section</a> '
                "with fresh numbers, and see your progress.</p>"
            )


def catalog(app: Sphinx) -> list[dict[str, Any]]:
    """Return what each section of this book offers, in the book's order."""
    env, sections = app.env, []
    families = all_families(app)
    for page in sorted(env.found_docs):
        if not (offer := env.metadata[page].get("practice")):
            continue
        url = app.builder.get_relative_uri(PAGE, page)
        anchors = env.metadata[page].get("myst_slugs", {})
        title = env.titles[page].astext()
        items = []
        for family in families:
            if family["section"] == offer["key"]:
                label = family["label"]
                anchor = f"#{anchors[label][1]}" if label in anchors else ""
                result = inline(offer["results"].get(label, "the section"))
                items.append(family | {"url": url + anchor, "result": result})
        for item, question in offer["questions"].items():
            items.append({"id": item, "kind": "quiz", "url": url, **quiz(question)})
        for item, label in offer["boxes"].items():
            link = {
                "url": f"{url}#{label}",
                "result": inline(offer["results"].get(label, "")),
            }
            items.append({"id": item, "kind": "exercise", **link})
        if any("variants" in item or "problem" in item for item in items):
            section = {"key": offer["key"], "page": page, "url": url, "title": title}
            sections.append(section | {"items": items})
    return sections


def all_families(app: Sphinx) -> list[dict[str, Any]]:
    """Return each family with its public variants, drawn anew only if the code changed."""
    code = b"".join(file.read_bytes() for file in sorted(PACKAGE.glob("problems/*.py")))
    fingerprint = hashlib.sha256(code).hexdigest() + app.config.site_fingerprint
    stored = vars(app.env).setdefault("practice_families", {})
    if fingerprint not in stored:
        stored.clear()
        stored[fingerprint] = draw_families() if code else []
    return stored[fingerprint]


def draw_families() -> list[dict[str, Any]]:
    from ...problems import FAMILIES, Choice, Number, Problem  # Not in every copy.

    def part(asked: Number | Choice, problem: Problem) -> dict[str, Any]:
        if isinstance(asked, Choice):
            options = [
                {
                    "text": html.escape(text),
                    "correct": correct,
                    "feedback": html.escape(why),
                }
                for text, correct, why in asked.options
            ]
            return {"prompt": inline(asked.prompt), "options": options}
        return {
            "prompt": inline(asked.prompt),
            "key": float(asked.key),
            "decimals": problem.decimals,
            "slips": [[float(value), html.escape(why)] for value, why in asked.slips],
        }

    families = []
    for family in FAMILIES.values():
        variants = [
            {
                "statement": blocks(problem.statement),
                "parts": [part(asked, problem) for asked in problem.parts],
                "solution": blocks(problem.solution),
            }
            for problem in family.public_variants()
        ]
        packed = gzip.compress(json.dumps(variants).encode(), mtime=0)
        families.append(
            {
                "id": f"problem/{family.name}",
                "kind": "problem",
                "title": family.title,
                "section": family.section,
                "label": family.label,
                "minutes": family.minutes,
                "count": len(variants),
                "variants": base64.b64encode(packed).decode(),
            }
        )
    return families


def quiz(question: Directive) -> dict[str, Any]:
    """Return a question as a problem, or nothing if it makes sense only on its own page."""
    folds = [n for n in question.body if isinstance(n, Directive) and n.name == "dropdown"]
    statement = markdown([node for node in question.body if node not in folds])
    texts = [markdown(fold.body).strip() for fold in folds]
    if re.search(r"\{[\w:]+\}`", "".join([statement, *texts, *(f.title for f in folds)])):
        return {}
    options = [
        {
            "text": inline(re.sub(r"^[A-Z]\. ", "", fold.title)),
            "correct": text.startswith("**Correct.**"),
            "feedback": blocks(re.sub(r"^\*\*(Correct|No)\.\*\*", "", text)),
        }
        for fold, text in zip(folds, texts, strict=True)
    ]
    parts = [{"prompt": "", "options": options}]
    return {"minutes": 1, "problem": {"statement": blocks(statement), "parts": parts}}


def markdown(body: list[Node]) -> str:
    """Write nodes back, with links as plain words and boxes as their contents."""

    def write(node: Node) -> str:
        if isinstance(node, str):
            return replace_links(node, lambda words, _target: words)
        if isinstance(node, Equation):
            return f"\n$$\n{node.tex}\n$$\n\n"
        return f"```\n{node.text}```\n" if isinstance(node, Code) else markdown(node.body)

    return "".join(map(write, body))


def blocks(text: str) -> str:
    return bind_punctuation(renderer().render(text))


@cache
def inline(text: str) -> str:
    return bind_punctuation(renderer().renderInline(text))


def bind_punctuation(markup: str) -> str:
    formula = rf'<span class="math">[^<]*</span>(?:{ENDING.pattern})'
    return re.sub(formula, r'<span class="bound">\g<0></span>', markup)


@cache
def renderer() -> MarkdownIt:
    """Write formulas and tables as Sphinx does, so that the site's scripts fit them."""
    parser = MarkdownIt().enable("table").use(dollarmath_plugin)
    for kind, form in {
        "math_inline": r'<span class="math">\({}\)</span>',
        "math_block": r'<div class="math">\[{}\]</div>',
        "table_open": '<div class="practice-table"><table class="table">',
        "table_close": "</table></div>",
    }.items():
        parser.add_render_rule(
            kind,
            lambda _, tokens, at, *__, form=form: form.format(
                html.escape(tokens[at].content)
            ),
        )
    return parser
