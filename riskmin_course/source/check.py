"""List what is wrong with a course, without running a notebook.

A fault stops the build and every command, since it could leak an answer or lose a task.
A dead link loses nothing, so it is only reported.
"""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import Refusal
from .conditions import conditional_passages
from .course import PRIVATE, Course, read_course, section_key
from .faults import Fault, MarkupError
from .files import files_for_code, is_page_link, published_files
from .markup import LITERAL
from .nodes import NUMBERED, Mark, directives, walk
from .page import Page
from .seals import seal_faults
from .spans import local_path, replace_spans

# What Jupyter Book and the book's extensions know. A name with a colon has a domain.
DIRECTIVES = {
    *NUMBERED,
    *LITERAL,
    *"""admonition attention caution danger error hint important note seealso tip warning
    exercise-start exercise-end solution solution-start solution-end prf:proof
    dropdown toggle div card card-carousel grid grid-item grid-item-card tab-set tab-item
    tab-set-code button-link button-ref article-info margin sidebar topic rubric epigraph
    highlights pull-quote compound container parsed-literal line-block centered hlist
    image figure figure-md table list-table include literalinclude glossary index only
    contents toctree tableofcontents bibliography footbibliography nb-exec-table glue
    eval raw-cell highlight meta role class versionadded versionchanged deprecated
    automodule autoclass autofunction autosummary currentmodule""".split(),  # noqa: SIM905
}
MARKS = ("slide", "no slide", "screen only", "if solutions", "end if")
_UNREAD_BOX = re.compile(r"(?i)(?::{3,}|~{3,})\s*\{(solution|dropdown|exercise|admonition)")
_OWN_EXTENSIONS = re.compile(
    r"sphinx_proof|sphinx_exercise|sphinx\.ext\..*|riskmin_course.*"
)


def checked_course(root: Path) -> Course:
    """Read a course, and refuse it with all of its faults if it has any."""
    course = read_course(root)
    refuse_faults(course)
    return course


def refuse_faults(course: Course, hidden: tuple[str, ...] = ()) -> None:
    """Name every fault, but for those in the files `hidden`."""
    if faults := [f for f in find_faults(course) if not f.place.startswith(hidden)]:
        count = "1 fault" if len(faults) == 1 else f"{len(faults)} faults"
        raise Refusal("\n\n".join([f"The course has {count}.", *map(str, faults)]))


def check(course: Course, *, sections: list[str] | None = None) -> None:
    """The command: report the faults and dead links, or else what the course holds."""
    pages = course.named(sections) if sections else course.pages
    others = tuple(page.path for page in course.pages if page not in pages)
    for link in dead_links(course):
        if not link.place.startswith(others):
            print(f"Warning: {link}")
    # These stop nothing until a paper takes an exercise from their page.
    for fault in (fault for page in course.private_pages for fault in page.faults):
        print(f"Warning, on a private page: {fault}")
    refuse_faults(course, others)

    exercises = [exercise for page in pages for exercise in page.exercises]
    keys = [page.key for page in pages if page.key]
    print(
        f"No faults. Sections: {' '.join(keys) or 'none'}\n"
        f"Exercises: {len(exercises)}, of which {sum(bool(e.coding) for e in exercises)} "
        f"ask for code. Quiz questions: {sum(len(page.questions) for page in pages)}. "
        f"Problem families: {sum(f.section in keys for f in course.families.values())}."
    )
    if private := [path for path in course.unlisted if "/" in path]:
        print(f"Private, since _toc.yml does not list them: {', '.join(private)}")


def find_faults(course: Course) -> list[Fault]:
    faults = list(course.toc_faults)
    sphinx = course.config.get("sphinx") or {}
    added = [
        *(sphinx.get("extra_extensions") or []),
        *(sphinx.get("local_extensions") or []),
    ]
    knows_all = all(map(_OWN_EXTENSIONS.fullmatch, added))
    for page in course.pages:
        if page.path.startswith(f"{PRIVATE}/"):
            cure = f"Take it out of _toc.yml, or move it out of {PRIVATE}/."
            faults.append(Fault(page.path, f"this private page would be published. {cure}"))
        faults += page.faults
        faults += _directive_faults(page, knows_all=knows_all)
        faults += _mark_faults(page)
        faults += _file_faults(page, course)
        faults += undefined_names(page)
        faults += seal_faults(page)
    # Where a cell could not be read, its labels are unknown.
    if not any(page.faults for page in course.pages):
        faults += _label_faults(course)
    return [*faults, *_family_faults(course)]


def _directive_faults(page: Page, *, knows_all: bool) -> Iterator[Fault]:
    for cell in page.cells:
        for box in (box for box in directives(cell.nodes) if box.name not in DIRECTIVES):
            close = difflib.get_close_matches(box.name, sorted(DIRECTIVES), 1, cutoff=0.8)
            if close or (knows_all and ":" not in box.name):
                cure = (
                    f"Is it {{{close[0]}}}?" if close else "Write {admonition} for a box."
                )
                yield Fault(cell.place, f"there is no directive {{{box.name}}}. {cure}")
        for node in walk(cell.nodes):
            text = ""
            if isinstance(node, Mark):
                text = f"{node.name}:{node.text}"
            elif isinstance(node, str):
                text = replace_spans(node, lambda span: "" if span.kind == "code" else None)
            if unread := _UNREAD_BOX.search(text):
                yield Fault(
                    cell.place,
                    f"a {{{unread[1]}}} stands in a comment, in HTML or in other text, so "
                    "students would get it as it is. Begin it on a line of its own, after "
                    f"a blank line and not indented, or move it to a page in {PRIVATE}/.",
                )


def _mark_faults(page: Page) -> Iterator[Fault]:
    for cell in (cell for cell in page.cells if cell.nodes):
        try:
            conditional_passages(cell.source)
        except MarkupError as error:
            yield Fault(cell.place, str(error))
        for node in walk(cell.nodes):
            if isinstance(node, Mark) and node.name not in MARKS:
                for close in difflib.get_close_matches(node.name, MARKS, 1, cutoff=0.85):
                    yield Fault(
                        cell.place, f"write <!-- {close} -->, not <!-- {node.name} -->."
                    )
            elif isinstance(node, str) and re.search(
                r"(?m)^[ >*+-]*<!--\s*(?:slide|no slide|if solutions|end if)\b", node
            ):
                yield Fault(
                    cell.place,
                    "a mark begins a line that goes on, and Markdown then shows the rest "
                    "raw. Give the mark a line of its own, with blank lines around it.",
                )


def _file_faults(page: Page, course: Course) -> Iterator[Fault]:
    for cell, path in (*published_files(page), *files_for_code(page)):
        is_page = path in course.unlisted and not cell.is_code
        if is_page or (path.startswith(f"{PRIVATE}/") and not cell.is_solution):
            yield Fault(
                cell.place,
                f"this would hand out {path}, which is private. Copy what students may "
                "see into the page, or into a file beside it.",
            )
    for cell, span in page.spans:
        image = local_path(page.path, span.target) if span.kind == "image" else None
        if image and not (course.root / image).is_file():
            cure = "Give its path from this page's folder."
            yield Fault(cell.place, f"the image {span.target} does not exist. {cure}")


def undefined_names(page: Page) -> Iterator[Fault]:
    """Find the names that a notebook uses and nowhere defines, as after a deletion."""
    unrun = {"skip-execution", "raises-exception"}
    code = [c for c in page.cells if c.is_code and not unrun & set(c.tags)]
    if any(cell.python.is_opaque for cell in code):
        return
    known = {name for cell in code for name in cell.python.defines}
    for cell in code:
        if missing := sorted(cell.python.uses - known):
            known.update(missing)
            yield Fault(
                cell.place,
                f"no cell defines {', '.join(missing)}. Put back the cell that did, or "
                "delete the code that needs it.",
            )


def _label_faults(course: Course) -> Iterator[Fault]:
    exercises = {exercise.label for page in course.pages for exercise in page.exercises}
    seen: dict[str, str] = {}
    for cell in (cell for page in course.pages for cell in page.cells):
        for box in directives(cell.nodes):
            if box.kind == "solution" and box.title not in exercises - {""}:
                yield Fault(
                    cell.place,
                    f"this solution is for {box.title!r}, but no exercise has that label. "
                    "Write {solution} and then the word after its exercise's ':label:'.",
                )
            if box.label in seen:
                cause = f"the label {box.label} is also in {seen[box.label]}"
                yield Fault(cell.place, f"{cause}. Give one of them another.")
            elif box.label:
                seen[box.label] = cell.place


def _family_faults(course: Course) -> Iterator[Fault]:
    try:
        families = course.all_families
    except Refusal as refusal:
        yield Fault("problems", str(refusal))
        return
    written = {*course.sections, *(section_key(Path(p).stem) for p in course.unlisted)}
    for family in families.values():
        if not family.file.is_relative_to(course.root / "problems"):
            continue
        place = family.file.relative_to(course.root).as_posix()
        if family.section not in written:
            yield Fault(
                place,
                f"{family.name} is for the section {family.section!r}, which this course "
                f"lacks. Delete the family, or name one of: {' '.join(course.sections)}",
            )
        try:
            family.problem(0)
        except Refusal as refusal:
            yield Fault(place, str(refusal).removeprefix(f"{family.file}, "))


def dead_links(course: Course) -> Iterator[Fault]:
    """Find the links and references that lead nowhere."""
    labels = {anchor for page in course.pages for anchor in page.anchors}
    for page in course.pages:
        for cell, span in page.spans:
            if span.kind in ("{eq}", "{prf:ref}"):
                lands = span.target in labels
            elif span.kind == "link" and is_page_link(page, span.target):
                path, anchor = (
                    local_path(page.path, span.target),
                    span.target.partition("#")[2],
                )
                there = next((p for p in course.pages if path in (p.path, p.docname)), None)
                lands = span.target in labels or (
                    there is not None
                    and (
                        anchor in ("", *there.anchors)
                        or (
                            there.is_lab and anchor.startswith("v=")
                        )  # A set-up of the lab.
                    )
                )
            else:
                continue
            if not lands:
                yield Fault(
                    cell.place, f"{span.target} leads nowhere. Mend or remove the link."
                )
