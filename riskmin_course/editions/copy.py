"""Write out a copy of the book that stands alone: to edit and publish, or only to run."""

import os
from pathlib import Path

from .. import book
from ..book import PACKAGE, ROOT, Files, read_files, template
from ..files import write_new
from .abridge import only_sections, without_solutions
from .bundle import bundle


def copy(
    directory: Path,
    *,
    solutions: bool = True,
    plain: bool = False,
    sections: list[str] | None = None,
) -> None:
    keys = list(book.sections(sections))
    files = read_files(
        ROOT, "_config.yml", "_toc.yml", "LICENSE", "LICENSE-TEXT", "chapters"
    )
    if sections:
        files = only_sections(files, keys)
    if not solutions:
        files = without_solutions(files)

    in_the_way = []
    if plain:
        files = bundle(files)
        next_step = f'To open the notebooks, run\n  python "{directory / "start.py"}"'
    else:
        # A lecturer's folder may well have a README or requirements of its own.
        for name, part in _repository_parts(solutions).items():
            if os.path.lexists(directory / name):
                in_the_way.append(name)
            else:
                files |= part
        next_step = f'To build the site, run\n  jupyter-book build "{directory}"'

    write_new({directory / name: content for name, content in files.items()})
    if in_the_way:
        print(
            f"Kept your own {', '.join(in_the_way)}. The site builds all the same. To "
            "publish this folder as a repository, compare with a copy in a new folder."
        )
    print(f"Wrote {len(files)} files to {directory}. {next_step}")


def _repository_parts(solutions: bool) -> dict[str, Files]:
    """Return what pip, Binder and GitHub Pages need, by the file or folder it takes up."""
    course = {
        path: content
        for path, content in read_files(PACKAGE.parent, "riskmin_course").items()
        if solutions or not path.startswith("riskmin_course/problems/")
    }
    single = read_files(ROOT, "pyproject.toml", "requirements.txt", "runtime.txt") | {
        "README.md": template("copy-readme.md"),
        ".gitignore": template("gitignore"),
        ".github/workflows/pages.yml": template("pages.yml"),
    }
    return {
        "riskmin": read_files(PACKAGE.parent, "riskmin"),
        "riskmin_course": course,
        **{path: {path: content} for path, content in single.items()},
    }
