"""A cell as it is stored, with its tree or its Python."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .nodes import Node
from .python import Python, read_python


@dataclass(eq=False)
class Cell:
    """A notebook's cell, or all of a Markdown file."""

    stored: dict[str, Any]
    place: str  # For messages, as in `chapters/a.ipynb, cell 3 ("## Title")`.
    nodes: list[Node] = field(default_factory=list)
    is_solution: bool = False  # As a whole. Other cells may still hold a solution's box.

    @cached_property
    def source(self) -> str:
        return "".join(self.stored["source"]).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def id(self) -> str:
        """Empty in a Markdown file, and in a notebook of a format before 4.5."""
        return self.stored.get("id", "")

    @property
    def tags(self) -> list[str]:
        return self.stored.get("metadata", {}).get("tags", [])

    @property
    def is_code(self) -> bool:
        return self.stored["cell_type"] == "code"

    @property
    def is_markdown(self) -> bool:
        return self.stored["cell_type"] == "markdown"

    @cached_property
    def python(self) -> Python:
        return read_python(self.source if self.is_code else "")
