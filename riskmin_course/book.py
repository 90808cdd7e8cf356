"""Where the book's sources are, and which of them are its sections."""

import re
from collections.abc import Iterable
from pathlib import Path

from .errors import Refusal

PACKAGE = Path(__file__).parent
# Inside the package in a wheel; beside it in a checkout or a class copy.
ROOT = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parent
CHAPTERS = ROOT / "chapters"

# Files by their path from a book's root, with forward slashes.
Files = dict[str, bytes]

_SECTION = re.compile(r"(?:(11\.\d\d)|further-([A-Za-z]))-.*\.ipynb")


def section_key(file_name: str) -> str | None:
    """Return "11.04" for `11.04-l1-loss.ipynb`, "A" for `further-A-….ipynb`, else None."""
    match = _SECTION.fullmatch(file_name)
    return (match[1] or match[2].upper()) if match else None


def sections(keys: Iterable[str] | None = None, folder: Path = CHAPTERS) -> dict[str, Path]:
    """Return the notebooks of these sections, or of all, by key and in the book's order."""
    found = {
        key: path for path in sorted(folder.glob("*")) if (key := section_key(path.name))
    }
    wanted = list(found) if keys is None else [key.upper() for key in keys]
    for key in wanted:
        if key not in found:
            raise Refusal(f"There is no section {key!r}. Choose from: {' '.join(found)}")
    return {key: path for key, path in found.items() if key in wanted}


def read_files(root: Path, *names: str) -> Files:
    """Read these files and folders, without hidden files, caches and the wheel's book."""
    paths = [path for name in names for path in (root / name, *(root / name).rglob("*"))]
    found = sorted(path.relative_to(root) for path in paths if not path.is_dir())
    return {
        name.as_posix(): (root / name).read_bytes()
        for name in found
        if not any(p.startswith(".") or p in ("__pycache__", "_book") for p in name.parts)
    }


def template(name: str) -> bytes:
    return (PACKAGE / "editions" / "templates" / name).read_bytes()
