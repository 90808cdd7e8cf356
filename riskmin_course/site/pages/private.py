"""Publish only the pages that `_toc.yml` lists, and nothing of those that it once did."""

from pathlib import Path, PurePosixPath
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from ...printing.decks import deck_path
from .. import internals
from ..reading import course_of


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", exclude_unlisted)
    app.connect("build-finished", remove_withdrawn)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def exclude_unlisted(_app: Sphinx, config: Config) -> None:
    """Whatever `only_build_toc_files` says. Jupyter Book's default publishes every page."""
    config.external_toc_exclude_missing = True


def remove_withdrawn(app: Sphinx, error: Exception | None) -> None:
    """Sphinx leaves the files of a page that has gone, where anyone could open them."""
    if error or app.builder.format != "html":
        return
    site, course = Path(app.outdir), course_of(app)
    listed = {page.docname for page in course.pages}
    withdrawn = []
    for source in _files(site / "_sources"):
        name = source.relative_to(site / "_sources").as_posix()
        docname = str(PurePosixPath(name.removesuffix(".txt")).with_suffix(""))
        if docname not in listed:
            withdrawn += [source, site / f"{docname}.html"]
    decks = {site / deck_path(page.docname) for page in course.sections.values()}
    withdrawn += {*site.glob("slides/*.html"), *site.rglob("*.slides.html")} - decks
    used = internals.copied_files(app.env)
    for file in (*_files(site / "_images"), *_files(site / "_downloads")):
        if file.relative_to(site).as_posix() not in used:
            withdrawn.append(file)
    for file in withdrawn:
        if file.relative_to(site).as_posix().removesuffix(".html") not in listed:
            file.unlink(missing_ok=True)
    internals.drop_unused_search_words(app)


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
