"""Read folders, and write all of a command's files or none, never overwriting one."""

import os
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from .errors import Refusal

# Files by their path from a course's root, with forward slashes.
Files = dict[str, bytes]


def read_files(root: Path, *names: str) -> Files:
    """Read those of these files and folders that exist, without hidden files and caches."""
    paths = [path for name in names for path in (root / name, *(root / name).rglob("*"))]
    found = sorted(path.relative_to(root) for path in paths if path.is_file())
    return {
        name.as_posix(): (root / name).read_bytes()
        for name in found
        # In a wheel, `_book` is the book inside the package.
        if not any(p.startswith(".") or p in ("__pycache__", "_book") for p in name.parts)
    }


def refuse_existing(paths: Collection[Path]) -> None:
    """Refuse if something is in the way of these files. Call it before any long work."""
    folders = {folder for path in paths for folder in path.parents}
    obstacles = sorted(
        path
        for path in (*folders, *paths)
        if os.path.lexists(path) and not (path in folders and path.is_dir())
    )
    if obstacles:
        more = f" (and {len(obstacles) - 1} more)" if len(obstacles) > 1 else ""
        raise Refusal(
            f"{obstacles[0]} already exists{more}, and riskmin never overwrites. "
            "Nothing was written: choose a new name."
        )


def write_new(files: Mapping[Path, bytes]) -> None:
    """Write the files, with their folders. After any failure, none of them is left."""
    refuse_existing(files)
    with ExitStack() as undo:
        for path, content in files.items():
            try:
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(_remove_if_empty, folder)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            except OSError as error:
                raise Refusal(
                    f"Could not write {path}: {error.strerror}. Nothing was written."
                ) from error
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
