"""Read `_toc.yml` and `_config.yml`, and find the files that they name."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from ..errors import Refusal

SUFFIXES = (".ipynb", ".md", ".rst")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        found = yaml.safe_load(path.read_bytes()) if path.exists() else None
    except yaml.YAMLError as error:
        raise Refusal(
            f"{path.name} cannot be read: {' '.join(str(error).split())}\nIndent with "
            "spaces, as the lines around it do, and put a text with a colon in quotes."
        ) from error
    if not isinstance(found, dict | None):
        raise Refusal(f"{path.name} cannot be read: its lines must be 'name: value'.")
    return found or {}


def entries(toc: Any) -> Iterator[tuple[str, str]]:
    """Yield each entry's kind ("root", "file" or "glob") and its name, in reading order."""
    if isinstance(toc, list):
        for item in toc:
            yield from entries(item)
    elif isinstance(toc, dict):
        yield from ((key, str(toc[key])) for key in ("root", "file", "glob") if key in toc)
        for value in toc.values():
            yield from entries(value)


def malformed(toc: Any) -> Iterator[str]:
    """Say what is wrong with each entry that is not written as `- file: name`."""
    for key, value in toc.items() if isinstance(toc, dict) else ():
        if key in ("root", "file", "glob") and not (value and isinstance(value, str)):
            yield f"'{key}:' needs a name. Put one that looks like a number in quotes."
        elif key in ("parts", "chapters", "sections") and isinstance(value, dict | str):
            yield f"'{key}:' needs a list. Begin each entry below it with '- '."
        elif key in ("parts", "chapters", "sections") and isinstance(value, list):
            for item in value:
                if isinstance(item, dict):
                    yield from malformed(item)
                else:
                    yield f"'- {item}' is no entry. Write '- file: ' and the page's path."


def files_of(root: Path, kind: str, name: str) -> list[str]:
    """Return the pages that an entry names. As in Jupyter Book, the suffix is optional."""
    if kind == "glob":
        found = (
            path.relative_to(root) for path in root.glob(name + "*" * (name[-1] != "*"))
        )
        return sorted(path.as_posix() for path in found if path.suffix in SUFFIXES)
    candidates = [name] if name.endswith(SUFFIXES) else [name + end for end in SUFFIXES]
    return [str(PurePosixPath(path)) for path in candidates if (root / path).is_file()]


def pruned(toc: Any, keeps: Callable[[str, str], bool]) -> Any:
    """Return the contents without the entries that `keeps` refuses, or empty parts.

    The pages below a dropped entry take its place.
    """
    if isinstance(toc, dict):
        kept = {key: pruned(value, keeps) for key, value in toc.items()}
        return {key: value for key, value in kept.items() if value != []}
    if not isinstance(toc, list):
        return toc
    items = []
    for item in (pruned(item, keeps) for item in toc):
        below = [value for value in item.values() if isinstance(value, list)]
        own = [(kind, str(item[kind])) for kind in ("file", "glob") if kind in item]
        if own and not keeps(*own[0]):
            items += [entry for listed in below for entry in listed]
        elif own or below or "url" in item:
            items.append(item)
    return items
