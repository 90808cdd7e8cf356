"""The other files that a page needs: its images, its downloads and its code's data."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from .cells import Cell
from .contents import SUFFIXES
from .nodes import directives, walk
from .page import Page
from .spans import local_path

_TAKE_A_FILE = {"image", "figure", "include", "literalinclude"}
_ADDRESS = re.compile(r"""(?m)\b(?:src|href)=["']([^"']+)|^ *\[[^\]^]+\]: +(\S+)""")


def published_files(page: Page) -> Iterator[tuple[Cell, str]]:
    """Yield the paths that a page shows, includes or offers, whether or not they exist."""
    targets = [
        (cell, span.target)
        for cell, span in page.spans
        if span.kind in ("image", "{download}")
        or (span.kind == "link" and not is_page_link(page, span.target))
    ]
    for cell in page.cells:
        targets += [
            (cell, b.title) for b in directives(cell.nodes) if b.name in _TAKE_A_FILE
        ]
        for text in (node for node in walk(cell.nodes) if isinstance(node, str)):
            addresses = map("".join, _ADDRESS.findall(text))
            targets += [(cell, a) for a in addresses if not is_page_link(page, a)]
    for cell, target in targets:
        if path := local_path(page.path, target):
            yield cell, path


def is_page_link(page: Page, target: str) -> bool:
    path = local_path(page.path, target)
    return path is not None and (
        path.endswith(SUFFIXES) or "." not in PurePosixPath(path).name
    )


def files_for_code(page: Page) -> Iterator[tuple[Cell, str]]:
    """Yield the files that a page's code names in a string, or imports from beside it."""
    folder = posixpath.dirname(page.path)
    for cell in page.cells:
        modules = {f"{name.replace('.', '/')}.py" for name in cell.python.modules}
        names = {name for name in cell.python.strings if len(name) < 200}
        # As in `Path("data") / "rents.csv"`.
        folders = [name for name in names if _is(Path.is_dir, page.root / folder / name)]
        joined = {posixpath.join(start, name) for start in folders for name in names}
        for name in sorted(modules | names | joined):
            path = posixpath.normpath(posixpath.join(folder, name))
            if not posixpath.isabs(path) and _is(Path.is_file, page.root / path):
                yield cell, path


def _is(test: Callable[[Path], bool], path: Path) -> bool:
    with suppress(OSError, ValueError):  # Not every string can be a path.
        return test(path)
    return False
