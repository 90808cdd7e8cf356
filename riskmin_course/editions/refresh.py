"""Run notebooks and store their outputs."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from ..book import CHAPTERS
from ..markup import KERNEL
from ..site.pages.execution import run

FOLDED = {"hide-input", "hide-cell", "remove-cell"}
METADATA = {
    "kernelspec": KERNEL,
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def tidy(notebook: NotebookNode) -> None:
    """Drop what differs between runs, and fold in JupyterLab what the site folds."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if any(tag in FOLDED or tag.startswith("checks:") for tag in tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "hide-cell" in tags:
            cell.metadata["jupyter"]["outputs_hidden"] = True
            cell.metadata["collapsed"] = True
            cell.metadata["mystnb"] = {
                "code_prompt_show": "Show the check",
                "code_prompt_hide": "Hide the check",
            }
        for output in cell.get("outputs", []):
            # A widget dies with its kernel, and would hide the still figure beside it.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if "outputs" in cell:  # An explorer leaves an empty one for a browser to fill.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]


def refresh(path: Path) -> bool:
    """Rewrite the notebook, unless a cell fails or the file was edited meanwhile."""
    before = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(before, as_version=4)
    started = time.perf_counter()
    try:
        run(notebook, path.parent)
    except CellExecutionError as error:
        print(f"{path.name} failed and was left as it is:\n{error}")
        return False
    if path.read_text(encoding="utf-8") != before:
        print(f"{path.name} was edited while it ran, and was left as it is")
        return False
    tidy(notebook)
    draft = path.with_suffix(".tmp")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
    print(f"{path.name} refreshed in {time.perf_counter() - started:.0f} s")
    return True


def main(names: list[str]) -> int:
    os.environ.pop("RISKMIN_STATIC", None)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    paths = [Path(name) for name in names] or sorted(CHAPTERS.glob("*.ipynb"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(refresh, paths))) else 1


if __name__ == "__main__":
    import sys

    sys.exit(main(sys.argv[1:]))
