"""Run notebooks and store their outputs."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..errors import Refusal
from ..source import KERNEL, Course, read_page
from .running import failure, run
from .sealing import seal_exercises

FOLDED = {"hide-input", "remove-cell"}
METADATA = {
    "kernelspec": KERNEL,
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# What an editor or a run leaves in a cell. All other metadata is the author's.
TRACES = {"execution", "ExecuteTime", "jupyter", "collapsed", "scrolled", "vscode"}


def refresh(course: Course, *, notebooks: Sequence[Path] = ()) -> None:
    for path in notebooks:
        if path.suffix != ".ipynb" or not path.is_file():
            raise Refusal(f"{path} is no notebook. Name files that end in .ipynb.")
    if not notebooks and course.root.name == "_book":
        raise Refusal("This is the installed book. Go to your copy, or name notebooks.")
    paths = notebooks or [
        course.root / p.path for p in course.pages if p.path.endswith(".ipynb")
    ]
    os.environ.pop("RISKMIN_STATIC", None)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(refresh_notebook, path) for path in dict.fromkeys(paths)]
        try:
            errors = [error for job in jobs if (error := job.exception())]
        finally:
            pool.shutdown(cancel_futures=True)  # After Ctrl-C, start no further notebook.
    for error in (error for error in errors if not isinstance(error, Refusal)):
        raise error
    if errors:
        raise Refusal("\n\n".join(["These were left as they are.", *map(str, errors)]))


def refresh_notebook(path: Path) -> None:
    """Rewrite the notebook, unless a cell fails or the file was edited meanwhile."""
    page = read_page(path.parent, path.name)
    if page.faults:
        raise Refusal("\n\n".join(map(str, page.faults)))
    notebook = nbformat.reads(page.content.decode("utf-8-sig"), as_version=4)
    seal_exercises(page, notebook)
    started = time.perf_counter()
    try:
        run(notebook, path.parent)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise Refusal(failure(path.name, notebook, error)) from error
    if path.read_bytes() != page.content:
        raise Refusal(f"{path.name} was edited while it ran. Refresh it again.")
    tidy(notebook)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
    print(f"{path.name} refreshed in {time.perf_counter() - started:.0f} s")


def tidy(notebook: NotebookNode) -> None:
    """Drop what differs between runs, and fold in JupyterLab what the site folds."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        for key in [k for k, value in cell.metadata.items() if k in TRACES or value == []]:
            del cell.metadata[key]
        if any(
            t in FOLDED or t.startswith("checks:") for t in cell.metadata.get("tags", [])
        ):
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            # A widget dies with its kernel, and would hide the still figure beside it.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if "outputs" in cell:  # An explorer leaves an empty one for a browser to fill.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
