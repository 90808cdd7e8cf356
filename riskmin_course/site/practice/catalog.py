"""List what each section offers, and pack each family and question into a file."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from sphinx.application import Sphinx

from ...errors import Refusal
from ...source import PACKAGE, Directive, Page
from .. import internals
from ..reading import course_of, stop
from .answers import answers_by_id, exercise_name, question_id
from .data import Data, inline, problem_data, question_data

FOLDER = "_static/problems"


@dataclass
class Catalog:
    page: str = ""  # The Practice page. A copy without solutions has none.
    sections: list[Data] = field(default_factory=list)
    files: dict[str, str] = field(
        default_factory=dict
    )  # Scripts, by their names in FOLDER.

    def add_file(self, item: str, variants: str) -> str:
        """Return the file's path in the site.

        It is a script, since a page that is opened from disk may load nothing else. Its
        content names it, so that no cache serves an old one.
        """
        script = f"riskminDesk.deliver({json.dumps(item)}, {variants});\n"
        name = f"{hashlib.sha256(script.encode()).hexdigest()[:16]}.js"
        self.files[name] = script
        return f"{FOLDER}/{name}"


def read_catalog(app: Sphinx) -> Catalog:
    course, built = course_of(app), app.env.found_docs
    pages = (p.docname for p in course.pages if p.is_practice and p.docname in built)
    catalog = Catalog(next(pages, ""))
    if not catalog.page:
        return catalog
    drawn = drawn_variants(app)
    for key, page in course.sections.items():
        if page.docname in built and (items := list(_items(app, page, drawn, catalog))):
            title = app.env.titles[page.docname].astext()
            name = key if key[0].isdigit() else f"topic {key}" if len(key) == 1 else title
            url = app.builder.get_relative_uri(catalog.page, page.docname)
            section = {"key": key, "name": name, "title": title, "page": page.docname}
            catalog.sections.append(section | {"url": url, "items": items})
    return catalog


def _items(
    app: Sphinx, page: Page, drawn: dict[str, list[str]], catalog: Catalog
) -> Iterator[Data]:
    anchors = internals.anchors(app.env, page.docname)

    def reading(label: str | None) -> Data:
        """Where in the section to read up on an item."""
        box = page.targets.get(label or "")
        if not isinstance(box, Directive):
            return {}
        name = f"{box.caption} ({box.title})" if box.title else box.caption
        anchor = anchors[box.label][1] if box.label in anchors else box.label
        return {"anchor": anchor, "result": inline(name, page)}

    for family in course_of(app).families.values():
        if family.section == page.key:
            item, variants = f"problem/{family.name}", drawn[family.name]
            yield {
                "id": item,
                "kind": family.kind,
                "title": family.title,
                "minutes": family.minutes,
                "count": len(variants),
                "file": catalog.add_file(item, f"[{','.join(variants)}]"),
                **reading(family.label),
            }
    for question in (question for question in page.questions if question.options):
        item = question_id(question, page)
        data: Data = {"id": item, "kind": "quiz", "title": "Quiz question", "minutes": 1}
        if not question.needs_its_page:
            data["file"] = catalog.add_file(item, _json([question_data(question, page)]))
        yield data
    for exercise in page.exercises:
        for item in answers_by_id(exercise, page):
            yield {"id": item, "kind": "exercise", **reading(exercise.label)}
        if exercise.coding:
            item = f"code/{exercise_name(exercise, page)}"
            yield {"id": item, "kind": "code", **reading(exercise.label)}


def drawn_variants(app: Sphinx) -> dict[str, list[str]]:
    """Return each family's public variants as JSON, drawn anew only if the code changed."""
    families = course_of(app).families
    folders = {PACKAGE / "problems", PACKAGE / "source"}
    folders |= {family.file.parent for family in families.values()}
    files = sorted(file for folder in folders for file in folder.rglob("*.*"))
    code = b"".join(file.read_bytes() for file in files if file.suffix != ".pyc")
    fingerprint = hashlib.sha256(code).hexdigest() + app.config.site_fingerprint

    known, drawn = vars(app.env).get("practice_variants", ("", {}))
    drawn = drawn if known == fingerprint else {}
    for name in families.keys() - drawn.keys():
        try:
            drawn[name] = [_json(problem_data(p)) for p in families[name].public_variants()]
        except Refusal as refusal:
            raise stop(str(refusal)) from None
    vars(app.env)["practice_variants"] = fingerprint, drawn
    return drawn


def _json(data: Data | list[Data]) -> str:
    return json.dumps(data, separators=(",", ":"))
