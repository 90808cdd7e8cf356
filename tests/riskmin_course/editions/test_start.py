"""A reader starts the plain edition, and changes a loss in its folder `riskmin`."""

import os
import shutil
import subprocess
import sys

import nbclient
import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager

from riskmin_course.editions.bundle import bundle
from riskmin_course.files import write_new
from riskmin_course.source import BOOK, read_course

CHECK = """
from riskmin import L1
from riskmin.notebook import check_close
check_close("the loss", L1()(3, 1), 2)
"""
EDIT = """
from pathlib import Path
file = Path("../riskmin/losses/regression.py")
file.write_bytes(file.read_bytes().replace(b"return np.abs(r)", b"return 5 * np.abs(r)"))
"""


@pytest.mark.site
def test_her_edit_counts_in_a_running_notebook_and_after_the_folder_has_moved(
    tmp_path, monkeypatch
):
    for name in ("PYTHONPATH", "JUPYTER_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # To pip, 0 means "do not compile" here.
    course, first, folder = read_course(BOOK), tmp_path / "first", tmp_path / "my notes"
    write_new(
        {first / n: content for n, content in bundle(course.pages[:1], course).items()}
    )
    subprocess.run([sys.executable, first / "start.py", "--version"], check=True)
    shutil.move(first, folder)
    subprocess.run([sys.executable, folder / "start.py", "--version"], check=True)

    # This is the kernel that her JupyterLab starts.
    kernels = KernelSpecManager(kernel_dirs=[str(folder / ".venv/share/jupyter/kernels")])
    python = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    manager = AsyncKernelManager(kernel_spec_manager=kernels)
    manager.kernel_spec.argv[0] = str(python)
    cells = list(map(nbformat.v4.new_code_cell, [CHECK, EDIT, CHECK]))
    notebook = nbformat.v4.new_notebook(cells=cells)
    client = nbclient.NotebookClient(notebook, km=manager, allow_errors=True, timeout=900)
    client.execute(cwd=str(folder / "chapters"), cleanup_kc=True)
    before, _, after = (cell.outputs for cell in notebook.cells)
    assert before[0].text == "✓ the loss: 2\n"
    assert [output.get("evalue") for output in after] == [
        "the loss: false\n    L1()(3, 1) is 10.0\n    the second side is 2.0"
    ]
