"""Fill the Practice page, give the sections their answer boxes, and link the two."""

import html
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..reading import course_of
from .answers import add_answers
from .catalog import FOLDER, Catalog, read_catalog

# In the order of their dependencies. docs/practice.md says what each does.
ANSWER_SCRIPTS = ["formula", "judge", "record", "mastery", "speech", "progress", "fields"]
SECTION_SCRIPTS = [*ANSWER_SCRIPTS, "section"]
PRACTICE_SCRIPTS = [
    *ANSWER_SCRIPTS,
    *("plan", "work", "proof-field", "desk", "card", "tests", "report", "practice"),
]
CONTROLS = Path(__file__).with_name("controls.html")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("answers.css")
    app.connect("doctree-read", add_answers, priority=600)  # After the quizzes are marked.
    app.connect("env-updated", update_catalog)
    app.connect("html-page-context", fill_page)
    app.connect("build-finished", write_problems)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def catalog_of(app: Sphinx) -> Catalog:
    return vars(app)["practice_catalog"]


def update_catalog(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Return the pages whose data or link has changed, for Sphinx to write again."""
    catalog = vars(app)["practice_catalog"] = read_catalog(app)
    old = vars(env).get("practice_additions", {})
    new = vars(env)["practice_additions"] = additions(app, catalog)
    return sorted(page for page in env.found_docs if old.get(page) != new.get(page))


def additions(app: Sphinx, catalog: Catalog) -> dict[str, str]:
    """Return the HTML to append to each page."""
    if not catalog.page:
        return {}
    data = json.dumps(catalog.sections, ensure_ascii=False).replace("<", "\\u003c")
    added = {
        catalog.page: CONTROLS.read_text(encoding="utf-8")
        + f'<script type="application/json" id="catalog">{data}</script>'
    }
    for section in catalog.sections:
        page = app.builder.get_relative_uri(section["page"], catalog.page)
        address = html.escape(f"{page}?section={quote(section['key'])}")
        added[section["page"]] = (
            f'<p class="practice-link"><a href="{address}">Practice this section</a>, '
            "and see your progress.</p>"
        )
    return added


def fill_page(app: Sphinx, name: str, _template: str, context: dict, *_: Any) -> None:
    page = course_of(app).page(name)
    if page is None or "body" not in context:
        return
    context["body"] += vars(app.env)["practice_additions"].get(name, "")
    scripts: list[str] = []
    if name == catalog_of(app).page:
        app.add_css_file("practice.css")
        scripts = PRACTICE_SCRIPTS
    elif any(e.solution for e in page.exercises) or any(q.options for q in page.questions):
        scripts = SECTION_SCRIPTS
    for script in scripts:
        app.add_js_file(f"{script}.js", loading_method="defer")


def write_problems(app: Sphinx, error: Exception | None) -> None:
    """Write the files that the page loads on demand, and delete those of earlier builds."""
    if error or app.builder.format != "html":
        return
    folder, files = Path(app.outdir, FOLDER), catalog_of(app).files
    for stale in (path for path in folder.glob("*.js") if path.name not in files):
        stale.unlink()
    for name, script in files.items():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(script, encoding="utf-8")
