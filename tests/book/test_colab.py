"""Run each notebook as the site offers it, with the libraries that Colab brings."""

import json
import os
import shutil
import subprocess
import venv
from pathlib import Path

import nbclient
import nbformat
import pytest
from filelock import FileLock

from riskmin_course.editions.bundle import cell_that_installs
from riskmin_course.editions.plain import plain_notebook

from .notebooks import COURSE, ROOT

pytestmark = pytest.mark.site

PINS = Path(__file__).with_name("colab.txt")
ENVIRONMENT = ROOT / "_build" / "colab"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
WIDGET = "application/vnd.jupyter.widget-view+json"
LAST_CELL = """
import importlib.metadata
import ipywidgets

for name, version in (pin.split("==") for pin in {pins}):
    assert importlib.metadata.version(name) == version, f"{{name}} was replaced"

boxes = [w for w in ipywidgets.Widget.widgets.values() if isinstance(w, ipywidgets.VBox)]
for box in boxes:
    *sliders, image = box.children
    for slider in sliders:
        before = image.value
        slider.index = 0 if slider.index else len(slider.options) - 1
        assert "<img" in image.value and image.value != before, slider.description
print(*(box.model_id for box in boxes))
"""


@pytest.fixture(scope="module")
def jupyter_path(tmp_path_factory):
    """A folder with a kernel named "colab". Its environment is kept for the next run."""
    ENVIRONMENT.parent.mkdir(exist_ok=True)
    installed = ENVIRONMENT / PINS.name
    with FileLock(ENVIRONMENT.with_suffix(".lock")):
        if not installed.exists() or installed.read_bytes() != PINS.read_bytes():
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
            pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile"]
            subprocess.run([*pip, "-r", PINS], check=True)
            shutil.copy(PINS, installed)

    folder = tmp_path_factory.mktemp("jupyter")
    shutil.copytree(ROOT / "riskmin", folder / "package" / "riskmin")
    kernel = {
        "argv": [str(PYTHON), "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "env": {"PYTHONPATH": str(folder / "package"), "IPYTHONDIR": str(folder)},
        "display_name": "Colab's libraries",
        "language": "python",
    }
    (folder / "kernels" / "colab").mkdir(parents=True)
    (folder / "kernels" / "colab" / "kernel.json").write_text(json.dumps(kernel))
    return folder


@pytest.fixture
def run(jupyter_path, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(jupyter_path))
    monkeypatch.delenv("RISKMIN_STATIC", raising=False)
    return lambda notebook, **options: nbclient.execute(
        notebook, cwd=str(tmp_path), kernel_name="colab", timeout=900, **options
    )


@pytest.mark.parametrize(
    "page", [page for page in COURSE.pages if page.notebook], ids=lambda page: page.stem
)
def test_notebook_runs_upgrades_nothing_and_its_sliders_redraw(page, run):
    # riskmin is there already, so the first cell has no need of this address.
    plain = plain_notebook(page, cell_that_installs("https://example.invalid"))
    notebook = nbformat.reads(plain.decode(), as_version=4)
    pins = [line for line in PINS.read_text().splitlines() if not line.startswith("#")]
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL.format(pins=pins)))
    *cells, last = (c for c in run(notebook).cells if c.cell_type == "code")

    outputs = [output for cell in cells[1:] for output in cell.outputs]  # pip may chatter.
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    shown = [o.data[WIDGET]["model_id"] for o in outputs if WIDGET in o.get("data", {})]
    assert shown == "".join(o.text for o in last.outputs if o.name == "stdout").split()
    assert len(shown) == sum("explore(" in cell.source for cell in cells)


def test_failed_check_shows_both_sides_and_no_library_code(run):
    code = (
        "from riskmin.notebook import *\nmine = 3\ncheck_true('it is small', mine < 1 + 1)"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    (error,) = run(notebook, allow_errors=True).cells[0].outputs
    shown = "\n".join(error.traceback)
    assert "mine is 3" in shown and "1 + 1 is 2" in shown and ".py" not in shown
