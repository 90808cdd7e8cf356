"""Write a page as a notebook in ordinary Markdown, which any viewer shows.

A Markdown file becomes a notebook too, since JupyterLab opens such a file as raw text.
"""

import re
from typing import Any

from ..source import KERNEL, Cell, Code, Directive, Page, notebook_bytes, plain_markdown
from ..source.markup import lines_of

_FOLDED = {"jupyter": {"source_hidden": True}}


def plain_path(page: Page) -> str:
    return f"{page.docname}.ipynb"


def plain_notebook(page: Page, first_cell: str) -> bytes:
    """Convert a page. If it has code, it begins with `first_cell`."""
    if page.notebook is None:
        notebook: dict[str, Any] = {"metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        cells = _cells_of_a_file(page)
    else:
        notebook = page.notebook
        cells = [_converted(cell, page) for cell in page.cells if not _is_hidden(cell)]
    if any(cell["cell_type"] == "code" for cell in cells):
        set_up = _code_cell(first_cell) | {"metadata": _FOLDED}
        # Cells have ids from format 4.5 on, and must have none before.
        cells.insert(0, set_up | ({"id": "set-up"} if "id" in cells[0] else {}))
    # The kernel that another editor saved would be missing on a student's machine.
    metadata = notebook.get("metadata", {}) | {"kernelspec": KERNEL}
    return notebook_bytes(notebook | {"cells": cells, "metadata": metadata})


def _is_hidden(cell: Cell) -> bool:
    """Few viewers fold code, and the code that checks a solution gives it away."""
    is_unseen = "remove-cell" in cell.tags or "hidden_cases" in cell.python.defines
    return cell.is_code and cell.is_solution and is_unseen


def _converted(cell: Cell, page: Page) -> dict[str, Any]:
    if not cell.is_markdown:
        return cell.stored
    return cell.stored | {"source": lines_of(plain_markdown(cell.nodes, page))}


def _cells_of_a_file(page: Page) -> list[dict[str, Any]]:
    """Begin a cell at each heading, so that a link can lead there. Code stays code."""
    cells: list[dict[str, Any]] = []
    texts = [""]

    def end_text() -> None:
        for text in filter(str.strip, texts):
            source = lines_of(text.strip("\n"))
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
        texts[:] = [""]

    for at, node in enumerate(page.nodes):
        if isinstance(node, Directive) and node.name == "code-cell":
            end_text()
            cells += [_code_cell(c.text.rstrip()) for c in node.body if isinstance(c, Code)]
        elif isinstance(node, str):
            if at == 0:  # Front matter holds settings, not text.
                node = re.sub(r"(?s)\A---\n.*?\n---\n", "", node)
            first, *others = re.split(r"(?m)^(?=#{2,3} )", plain_markdown([node], page))
            texts[-1] += f"\n\n{first}"
            texts += others
        else:
            texts[-1] += f"\n\n{plain_markdown([node], page)}"
    end_text()
    return [cell | {"id": f"part-{number}"} for number, cell in enumerate(cells, start=1)]


def _code_cell(code: str) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": lines_of(code),
    }
