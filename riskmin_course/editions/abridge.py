"""Choose what of a course goes into an edition, so that it reads and builds as a whole."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import yaml

from ..errors import Refusal
from ..files import Files, read_files
from ..source import BOOK, Course, Page, read_page
from ..source.check import undefined_names
from ..source.contents import files_of, pruned
from ..source.course import PRIVATE
from ..source.editing import with_spans_replaced, with_texts
from ..source.files import files_for_code, is_page_link, published_files
from ..source.spans import REFERENCES, Span, local_path
from .unsolved import without_solutions


class Edition:
    """Some of a course's listed pages, of which some keep their solutions.

    `sections` and `solutions_for` hold keys or names of pages, and None means all.
    """

    def __init__(
        self,
        course: Course,
        sections: Sequence[str] | None = None,
        solutions_for: Sequence[str] | None = None,
    ) -> None:
        self.course = course
        self.is_unsolved = solutions_for is not None
        self.solved = course.pages if solutions_for is None else course.named(solutions_for)
        landing, *others = course.pages
        if sections is not None:
            chosen = course.named(sections)
            # The Markdown pages that are no sections are there to look things up.
            others = [p for p in others if p in chosen or not (p.key or p.notebook)]
            landing = _with_note(landing, [page.key or page.stem for page in chosen])
        self.keys = [page.key for page in others if page.key]
        self.solved_keys = [page.key for page in others if page.key and page in self.solved]

        pages = [landing if course.pages[0] in self.solved else _unsolved(landing)]
        for page in others:
            if page.is_practice and self.is_unsolved and not self.solved_keys:
                continue
            page = page if page in self.solved else _unsolved(page)
            if any(cell.source.strip() for cell in page.cells):
                pages.append(page)
        self.pages = without_dead_links(pages, course)

    def sources(self) -> Files:
        """Return all that the site is built from."""
        root = self.course.root
        return {
            "_config.yml": self._config(),
            "_toc.yml": self._toc(),
            **read_files(root, *_named_in_config(self.course)),
            **needed_files(self.pages),
            **{page.path: page.content for page in self.pages},
            **self._problems(),
        }

    def _config(self) -> bytes:
        if not self.is_unsolved:
            return read_files(self.course.root, "_config.yml").get("_config.yml", b"")
        settings = self.course.settings | {"book_problems": False}
        return _yaml(self.course.config | {"riskmin": settings})

    def _toc(self) -> bytes:
        """Write the contents anew for students, as its comments may name private pages."""
        root, kept = self.course.root, {page.path for page in self.pages}
        toc = pruned(self.course.toc, lambda *entry: bool(kept & {*files_of(root, *entry)}))
        if toc == self.course.toc and not self.is_unsolved:
            return (root / "_toc.yml").read_bytes()
        return _yaml(toc)

    def _problems(self) -> Files:
        """A file of families goes along only if all of them may."""
        files: dict[Path, set[str]] = {}
        for family in self.course.all_families.values():
            files.setdefault(family.file, set()).add(family.section)
        allowed = {*self.solved_keys}
        kept = [
            file
            for file, keys in files.items()
            if keys <= allowed or (keys & allowed and not self.is_unsolved)
        ]
        # The course's own come last, and replace the book's of the same name.
        kept.sort(key=lambda file: file.is_relative_to(self.course.root / "problems"))
        problems = {f"problems/{file.name}": file.read_bytes() for file in kept}
        if not self.is_unsolved:  # The drawn homework is graded, so it is never released.
            for root in (BOOK, self.course.root):
                problems |= read_files(root, "problems/homework")
        return problems


def _unsolved(page: Page) -> Page:
    shorter = read_page(page.root, page.path, without_solutions(page))
    if fault := next(undefined_names(shorter), None):
        raise Refusal(
            f"Without its solutions, {fault.place} would fail: "
            f"{fault.message.partition('. ')[0]}. Code that follows a solution counts as "
            "part of it, up to the next Markdown cell. Put such a cell before the code "
            "that students need, or move that code above the exercise."
        )
    return shorter


def _with_note(landing: Page, names: Collection[str]) -> Page:
    note = f"*This copy holds only {', '.join(names)}. The rest is in the full course.*"
    texts = [cell.source for cell in landing.cells]
    for at, cell in enumerate(landing.cells):
        heading = f"# {landing.title}"
        if cell.is_markdown and heading in cell.source:
            texts[at] = cell.source.replace(heading, f"{heading}\n\n{note}\n", 1)
            break
    return read_page(landing.root, landing.path, with_texts(landing, texts))


def without_dead_links(pages: Sequence[Page], course: Course) -> list[Page]:
    """Turn each link to a page or a box that these pages lack into its words."""
    anchors = {name: page.anchors for page in pages for name in (page.path, page.docname)}
    left = {anchor for page in pages for anchor in page.anchors}
    lost = {
        label: page for page in course.pages for label in page.anchors if label not in left
    }

    def unlinked(page: Page) -> Page:
        def words(span: Span) -> str | None:
            if span.kind in REFERENCES and span.target in lost:
                target = lost[span.target].targets.get(span.target)
                return span.words or (target.caption if target else span.target)
            if span.kind not in ("link", "{doc}") or span.target in left:
                return None
            path, anchor = local_path(page.path, span.target), span.target.partition("#")[2]
            is_gone = is_page_link(page, span.target) and path not in anchors
            return (span.words or span.target) if is_gone or anchor in lost else None

        content = with_spans_replaced(page, words)
        return page if content is page.content else read_page(page.root, page.path, content)

    return [unlinked(page) for page in pages]


def needed_files(pages: Sequence[Page]) -> Files:
    """Return the images and data that these pages name. No other file is handed out."""
    files = {}
    for page in pages:
        for _, path in (*published_files(page), *files_for_code(page)):
            is_ours = path.partition("/")[0] not in ("..", PRIVATE, "problems")
            if is_ours and not path.endswith(".ipynb") and (page.root / path).is_file():
                files[path] = (page.root / path).read_bytes()
    return files


def _named_in_config(course: Course) -> Iterator[str]:
    config = course.config
    sphinx = config.get("sphinx") or {}
    names = [
        "_static",
        config.get("logo"),
        (config.get("html") or {}).get("favicon"),
        *(config.get("bibtex_bibfiles") or []),
        *(sphinx.get("local_extensions") or {}).values(),
    ]
    for setting in ("html_static_path", "html_extra_path", "templates_path"):
        names += (sphinx.get("config") or {}).get(setting) or []
    for name in filter(None, names):
        if course.root in (course.root / name).resolve().parents:
            yield name


def _yaml(settings: object) -> bytes:
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()
