"""Print a course as a PDF, or its slides: without solutions, unless they are asked for."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from ..errors import Refusal
from ..files import Files
from ..printing.book import print_site
from ..printing.browser import HOW_TO_GET, find_chromium
from ..printing.decks import deck_path, print_decks
from ..source import Course
from .abridge import Edition


def pdf(
    course: Course,
    *,
    sections: list[str] | None = None,
    solutions: bool = False,
    slides: bool = False,
) -> None:
    chosen = course.named(sections or [])
    decks = list(course.select(sections).values()) if slides else []
    if find_chromium() is None:
        raise Refusal(HOW_TO_GET)
    # What is not in the sources of a site cannot reach its paper.
    book = course.root
    if sections or not solutions:
        book = course.root / "_build" / ("excerpt" if solutions else "handout")
        _mirror(Edition(course, sections, None if solutions else []).sources(), book)
    site = _built(book)

    ending = "-with-solutions.pdf" if solutions else ".pdf"
    if slides:
        built = [site / deck_path(page.docname) for page in decks]
        for page, content in zip(
            decks, print_decks(built, solutions=solutions), strict=True
        ):
            name = page.docname.removeprefix("chapters/").replace("/", "-")
            _save(content, course.root / "_build" / "slides" / f"{name}{ending}")
    else:
        title = "-".join(re.findall(r"\w+", course.title.lower())) or "course"
        name = "-".join([title, *(page.key or page.stem for page in chosen)])
        content = print_site(book, site, [page.stem for page in chosen])
        _save(content, course.root / "_build" / f"{name.replace('/', '-')}{ending}")
    if not solutions:
        print("This is a handout: --solutions adds the solutions and the quiz keys.")


def _mirror(files: Files, folder: Path) -> None:
    """Make a folder hold these sources, and touch no more than must be built again."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and name.parts[0] != "_build" and name.as_posix() not in files:
            path.unlink()
    for path, content in ((folder / name, content) for name, content in files.items()):
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _built(book: Path) -> Path:
    print("Building the site", flush=True)
    program = "from jupyter_book.cli.main import main; main()"
    if subprocess.call([sys.executable, "-P", "-c", program, "build", book]):
        raise Refusal("The site did not build, so nothing was printed.")
    return book / "_build" / "html"


def _save(content: bytes, target: Path) -> None:
    """Replace an earlier printing only by a whole one."""
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        except OSError as error:
            raise Refusal(f"Could not write {target}: {error.strerror}.") from error
    print(f"Wrote {target}")
