"""A course: the folder with `_toc.yml`, its listed pages, its sections and its problems."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..problems import Family, load_families
from .contents import SUFFIXES, entries, files_of, malformed, read_yaml
from .exercises import Exercise
from .faults import Fault
from .nodes import directives
from .page import Page, read_page

PACKAGE = Path(__file__).parents[1]
# The installed book: inside the package in a wheel, and beside it in a checkout or a copy.
BOOK = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parent
PRIVATE = "private"  # The folder that a copy's .gitignore keeps out of git.

_KEY = re.compile(r"(\d+(?:\.\d+)*)(?:[-_ ]|$)|further-([A-Za-z])-")


@dataclass(eq=False)
class Course:
    root: Path
    config: dict[str, Any]
    toc: dict[str, Any]
    pages: list[Page] = field(default_factory=list)  # Those that are listed, root first.
    toc_faults: list[Fault] = field(default_factory=list)

    @property
    def title(self) -> str:
        """Plain text."""
        return str(self.config.get("title") or self.root.name)

    @property
    def settings(self) -> dict[str, Any]:
        """What `_config.yml` holds under `riskmin:`."""
        return self.config.get("riskmin") or {}

    @property
    def sections(self) -> dict[str, Page]:
        """The pages that get slides, practice and problems, by key and in order."""
        return {page.key: page for page in self.pages if page.key}

    def page(self, docname: str) -> Page | None:
        return next((page for page in self.pages if page.docname == docname), None)

    def named(self, names: Iterable[str]) -> list[Page]:
        """Return the listed pages with these keys or file names, once each and in order."""
        chosen = []
        for name in names:
            wanted = name.casefold()
            found = [p for p in self.pages if p.key and p.key.casefold() == wanted] or [
                page
                for page in self.pages
                if wanted in map(str.casefold, (page.stem, page.docname, page.path))
            ]
            if not found:
                raise Refusal(
                    f"There is no section {name!r}. Choose from: {' '.join(self.sections)}"
                )
            chosen.append(found[0])
        return [page for page in self.pages if page in chosen]

    def select(self, keys: Iterable[str] | None) -> dict[str, Page]:
        """Return these sections, or all of them."""
        if keys is None:
            return self.sections
        chosen = self.named(keys)
        for page in (page for page in chosen if not page.key):
            raise Refusal(
                f"{page.path} is no section. Choose from: {' '.join(self.sections)}"
            )
        return {page.key: page for page in chosen}

    @cached_property
    def unlisted(self) -> list[str]:
        """The private pages: all that stand beside a listed one, or under `private/`."""
        folders = {(self.root / page.path).parent for page in self.pages} | {self.root}
        found = [path for folder in folders for path in folder.iterdir()]
        found += (self.root / PRIVATE).rglob("*")
        paths = {
            path.relative_to(self.root).as_posix()
            for path in found
            if path.suffix in SUFFIXES and ".ipynb_checkpoints" not in path.parts
        }
        return sorted(paths - {page.path for page in self.pages})

    @cached_property
    def private_pages(self) -> list[Page]:
        return [read_page(self.root, path) for path in self.unlisted]

    def exercise(self, label: str) -> tuple[Page, Exercise] | None:
        """Find an exercise on a listed page, or else on a private one."""
        for page in (*self.pages, *self.private_pages):
            if label in page.targets or (page.faults and label.encode() in page.content):
                if page.faults:
                    raise Refusal("\n".join(map(str, page.faults)))
                for exercise in (e for e in page.exercises if e.label == label):
                    return page, exercise
        return None

    @cached_property
    def all_families(self) -> dict[str, Family]:
        """The installed book's families and the course's own, which replace namesakes."""
        folders = [BOOK / "problems"] if self.settings.get("book_problems", True) else []
        return load_families(*dict.fromkeys([*folders, self.root / "problems"]))

    @cached_property
    def families(self) -> dict[str, Family]:
        """The families of the course's sections, by name and in the sections' order."""
        return {
            name: family
            for key in self.sections
            for name, family in self.all_families.items()
            if family.section == key
        }


def section_key(stem: str) -> str:
    """Return "12.01" for `12.01-trees`, "A" for `further-a-scores`, and else the name."""
    found = _KEY.match(stem)
    return (found[1] or found[2].upper()) if found else stem


def read_course(root: Path) -> Course:
    """Read a course as it is. `checked_course` also refuses one that has faults."""
    if not (root / "_toc.yml").is_file():
        raise Refusal(
            f"{root} is no course, for it has no _toc.yml. "
            "riskmin copy DIR, without --plain, writes one."
        )
    root = root.resolve()
    course = Course(root, read_yaml(root / "_config.yml"), read_yaml(root / "_toc.yml"))
    if wrong := list(malformed(course.toc)):
        raise Refusal("\n".join(f"_toc.yml: {cause}" for cause in wrong))
    paths = []
    for kind, name in entries(course.toc):
        found = files_of(root, kind, name)
        if kind != "glob" and len(found) != 1:
            cause = f"could be {' or '.join(found)}" if found else "does not exist"
            cure = "Correct the entry, which is a path from the course's folder."
            course.toc_faults.append(Fault("_toc.yml", f"{name} {cause}. {cure}"))
        paths += found
    if "root" not in course.toc:
        cure = "Name the landing page, as in 'root: chapters/index'."
        course.toc_faults.append(Fault("_toc.yml", f"there is no root. {cure}"))
    course.pages = [read_page(root, path) for path in dict.fromkeys(paths)]

    others = course.settings.get("not_sections") or []
    for page in course.pages[1:]:
        if page.path not in others and page.docname not in others and _teaches(page):
            names = (section_key(page.stem), page.stem, page.docname)
            page.key = next(name for name in names if name not in course.sections)
    return course


def _teaches(page: Page) -> bool:
    """A notebook is a section. So is a Markdown file that is numbered or sets tasks."""
    return (
        page.notebook is not None
        or bool(_KEY.match(page.stem) or page.exercises or page.questions)
        or any("objectives" in box.classes for box in directives(page.nodes))
    )


def find_course(book: Path | None = None) -> tuple[Path, str]:
    """Return the folder of the course to work on, and why it is that one."""
    if book is not None:
        return book, "as named"
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file():
            return folder, "the current folder lies in it"
    return BOOK, "the installed book"
