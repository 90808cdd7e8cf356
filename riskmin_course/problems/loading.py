"""Finding the families in a course's ``problems`` folder."""

import ast
from pathlib import Path
from typing import Any

from ..errors import Refusal
from .model import Family, fault


def load_families(*folders: Path) -> dict[str, Family]:
    """Run the ``.py`` files of each folder that exists, and return their families by name.

    A later folder adds to the earlier ones, and replaces their families of the same name.
    """
    families: dict[str, Family] = {}
    for folder in folders:
        own: dict[str, Family] = {}
        for path in sorted(folder.glob("[!.]*.py")):
            for family in _families_in(path):
                if own.setdefault(family.name, family) is not family:
                    raise Refusal(
                        f"{path}: the family {family.name} is also in "
                        f"{own[family.name].file}. Rename one of the two functions."
                    )
        families |= own
    return families


def _families_in(path: Path) -> list[Family]:
    """Run a file without importing it, so that no stale copy of it is kept anywhere."""
    namespace: dict[str, Any] = {"__name__": "__problems__", "__file__": str(path)}
    try:
        module = ast.parse(path.read_bytes(), str(path))
        exec(compile(module, str(path), "exec"), namespace)
    except (Exception, SystemExit) as error:
        raise fault(path, error) from error
    found = {name: f for name, f in namespace.items() if isinstance(f, Family)}
    defined = set()
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name in found:
            if node.name in defined:
                raise Refusal(
                    f"{path}, line {node.lineno}: the family {found[node.name].name} is "
                    "defined twice. Rename one of the two functions."
                )
            defined.add(node.name)
    return list(found.values())
