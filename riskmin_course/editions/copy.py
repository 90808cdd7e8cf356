"""Write out a copy of a course that stands alone: to edit and publish, or only to run."""

import os
import tomllib
from pathlib import Path

from ..errors import Refusal
from ..files import Files, read_files, write_new
from ..source import BOOK, PACKAGE, Course
from ..source.course import PRIVATE
from .abridge import Edition
from .bundle import bundle, licenses
from .templates import template
from .unsolved import doubtful_places

ENVIRONMENT = ("pyproject.toml", "requirements.txt", "runtime.txt")
MANUALS = ("docs/problems.md", "docs/assessment.md", "docs/slides.md")  # For the guide.


def copy(
    course: Course,
    *,
    directory: Path,
    solutions: bool = True,
    solutions_for: list[str] | None = None,
    plain: bool = False,
    sections: list[str] | None = None,
) -> None:
    if directory.resolve() == course.root:
        raise Refusal("DIR is the course itself. Name a new folder, such as ../class.")
    edition = Edition(course, sections, solutions_for or (None if solutions else []))
    in_the_way = []
    if plain:
        files = bundle(edition.pages, course)
        next_step = f'To open the notebooks, run\n  python "{directory / "start.py"}"'
    else:
        files = edition.sources() | licenses(course)
        # A lecturer's folder may well have a README or requirements of its own.
        for name, part in _repository_parts(edition).items():
            if os.path.lexists(directory / name):
                in_the_way.append(name)
            else:
                files |= part
        if ".gitignore" in in_the_way and not (directory / PRIVATE).exists():
            files[f"{PRIVATE}/.gitignore"] = b"*\n"
        next_step = f'To build the site, run\n  jupyter-book build "{directory}"'
        if "guide/README.md" in files:
            next_step += f"\nTo write in it, read {directory / 'guide' / 'README.md'}."

    write_new({directory / name: content for name, content in files.items()})
    if in_the_way:
        print(
            f"Kept your own {', '.join(in_the_way)}. The site builds all the same. To "
            "publish this folder as a repository, compare with a copy in a new folder."
        )
    if left := _left_behind(course):
        print(f"Left out, since _toc.yml and its pages do not name them: {', '.join(left)}")
    if edition.is_unsolved:
        released = ", ".join(page.key or page.stem for page in edition.solved)
        print(f"Solutions and quiz keys: {f'only for {released}' if released else 'none'}.")
        solved = {page.path for page in edition.solved}
        for page in (page for page in edition.pages if page.path not in solved):
            for place in doubtful_places(page):
                print(
                    f"Warning: the copy's {place} looks like an answer. If it is one, put "
                    "it into a {solution} or tag its cell 'solution', and copy again."
                )
    print(f"Wrote {len(files)} files to {directory}. {next_step}")


def _left_behind(course: Course) -> list[str]:
    """Return the files beside the pages that no copy gets."""
    whole = Edition(course).sources()
    folders = {page.path.partition("/")[0] for page in course.pages if "/" in page.path}
    beside = [path for folder in folders for path in (course.root / folder).rglob("*")]
    paths = [path.relative_to(course.root) for path in beside if path.is_file()]
    return sorted(
        path.as_posix()
        for path in paths
        if path.as_posix() not in whole
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )


def _repository_parts(edition: Edition) -> dict[str, Files]:
    """Return what pip, Binder, GitHub Pages and an author need, by the name it takes up."""
    course = edition.course
    single = read_files(BOOK, *ENVIRONMENT)
    if _version(course.root) == _version(BOOK):  # She may have added libraries.
        single |= read_files(course.root, *ENVIRONMENT)
    single |= {
        "README.md": template("copy-readme.md", title=course.title),
        ".gitignore": template("gitignore"),
        ".github/workflows/pages.yml": template("pages.yml"),
    }
    parts = {
        "riskmin": read_files(PACKAGE.parent, "riskmin"),
        "riskmin_course": read_files(PACKAGE.parent, "riskmin_course"),
        **{path: {path: content} for path, content in single.items()},
    }
    # The guide's templates have solutions, which a lecturer's own may well repeat.
    if not edition.is_unsolved:
        parts["guide"] = read_files(BOOK, "guide")
        parts["docs"] = read_files(BOOK, *MANUALS)
    return parts


def _version(root: Path) -> tuple[str, str] | None:
    if not (root / "pyproject.toml").is_file():
        return None
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8")).get("project", {})
    return project.get("name"), project.get("version")
