"""Prove that nbval fails when a figure, an explorer or a formula is wrong."""

import subprocess
import sys

import nbformat
import pytest

from riskmin_course.editions.plain import plain_notebook
from riskmin_course.editions.refresh import refresh_notebook
from riskmin_course.errors import Refusal
from riskmin_course.source import read_page

SETUP = """
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from riskmin.notebook import Slider, check_identity, explore, show

x, r = np.linspace(-2, 2, 41), sp.Symbol("r")

def curve(y):
    fig, ax = plt.subplots()
    ax.plot(x, y)
    return fig
"""
# Each cell as it is stored, and the edit that makes it wrong.
CELLS = [
    ("show(curve(x**2), alt='A parabola')", ("x**2", "1.01 * x**2")),
    ("check_identity('slope', sp.diff(r**2), 2 * r)", ("2 * r)", "-2 * r)")),
    # Wrong only away from the starting position.
    (
        "explore(lambda a: curve(a * x), alt='A line', a=Slider('a', [0, 1, 2]))",
        ("a * x", "1.01 * a * x"),
    ),
]


def write(path, sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


@pytest.mark.site
def test_nbval_passes_the_stored_notebook_and_fails_each_mistake(tmp_path, monkeypatch):
    monkeypatch.delenv("RISKMIN_STATIC", raising=False)
    right = tmp_path / "right.ipynb"
    write(right, [SETUP, *(source for source, _ in CELLS)])
    refresh_notebook(right)
    notebook = nbformat.read(right, as_version=4)
    assert len(notebook.cells[-1].outputs) == 1
    for cell, (_, edit) in zip(notebook.cells[1:], CELLS, strict=True):
        cell.source = cell.source.replace(*edit)
    nbformat.write(notebook, tmp_path / "wrong.ipynb")

    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rf"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "3 failed, 5 passed" in report
    assert all(f"FAILED wrong.ipynb::Cell {number}" in report for number in (1, 2, 3))


def test_another_editors_kernel_is_forgotten_and_her_metadata_kept(tmp_path):
    path = tmp_path / "saved.ipynb"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])
    notebook.metadata.kernelspec = {"name": "conda-base-py", "display_name": "Conda"}
    notebook.metadata.authors = [{"name": "Her"}]
    hers = {"slideshow": {"slide_type": "slide"}}
    notebook.cells[0].metadata.update(hers, scrolled=True)
    nbformat.write(notebook, path)
    assert b"conda" not in plain_notebook(read_page(tmp_path, path.name), "")
    refresh_notebook(path)
    assert b"conda" not in path.read_bytes()
    saved = nbformat.read(path, as_version=4)
    assert saved.metadata.authors == [{"name": "Her"}] and saved.cells[0].metadata == hers


def test_refresh_leaves_a_failing_notebook_untouched(tmp_path):
    path = tmp_path / "failing.ipynb"
    write(path, ["print(1)", "1 / 0"])
    before = path.read_bytes()
    with pytest.raises(Refusal, match=r'cell 2 \("1 / 0"\): ZeroDivisionError: div.*zero$'):
        refresh_notebook(path)
    assert path.read_bytes() == before
