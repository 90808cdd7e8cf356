"""Run a notebook in a fresh kernel, and say in a few lines why it failed."""

from pathlib import Path

import zmq
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import execute
from nbformat import NotebookNode
from traitlets import default
from traitlets.config import Config as JupyterConfig

from ..source.page import place_of_cell


class ThisPython(AsyncKernelManager):
    """Ignore the installed kernels, so that "python3" is the Python that runs this."""

    @default("kernel_spec_manager")
    def _without_installed_kernels(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])


def run(notebook: NotebookNode, folder: Path, timeout: int = 300) -> NotebookNode:
    """Execute a notebook in place, in a fresh kernel, whichever kernel it names."""
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = []  # Or an old error could be taken for this run's.
    # Without encryption, every kernel prints a warning as it starts.
    encryption = "auto" if zmq.has("curve") else "disabled"
    config = JupyterConfig({"KernelManager": {"transport_encryption": encryption}})
    return execute(
        notebook,
        cwd=str(folder),
        timeout=timeout,
        config=config,
        kernel_name="python3",
        kernel_manager_class=ThisPython,
        coalesce_streams=True,
        record_timing=False,  # Timings in the cells would change the cache's key.
    )


def failure(name: str, notebook: NotebookNode, error: BaseException) -> str:
    """Name the cell at which `run` raised this error, and the cause."""
    ran = [(n, c) for n, c in enumerate(notebook.cells, start=1) if c.cell_type == "code"]
    for number, cell in ran:
        if "raises-exception" in cell.metadata.get("tags", []):
            continue
        for output in (output for output in cell.outputs if output.output_type == "error"):
            message = f"{place_of_cell(name, number, cell.source)}: {output.ename}"
            message += f": {output.evalue}" if output.evalue else ""
            if output.ename == "NameError":
                message += ". Put the cell that defines it above this one."
            return message
    # A cell took too long or the kernel died. nbclient's message then shows the cell.
    return f"{name}: {error}"
