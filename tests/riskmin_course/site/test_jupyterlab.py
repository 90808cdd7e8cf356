"""Open a section in a real JupyterLab, run it and move a slider."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from riskmin_course.editions.bundle import IN_THE_ZIP, cell_that_points
from riskmin_course.editions.plain import plain_notebook
from riskmin_course.source import read_page

from .pages import parse

NOTEBOOK = Path(__file__).parents[3] / "chapters" / "11.03-l2-loss.ipynb"
PATIENCE = 180_000
NO_ANSWER = r"\s*|\[\d+\]:|Solution.*"
FITS_UNDISTORTED = """image => {
    const box = image.getBoundingClientRect()
    const stretch = box.width / box.height * image.naturalHeight / image.naturalWidth
    return box.right <= innerWidth && Math.abs(stretch - 1) < 0.02
}"""


@pytest.fixture
def lab(tmp_path):
    """Serve a folder that holds one notebook and nothing else; return its address."""
    folder = tmp_path / "alone"
    folder.mkdir()
    shutil.copy(NOTEBOOK, folder)
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # By default, cells out of view are not in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        *("--port-retries=0", "--expose-app-in-browser", "--LabApp.news_url=None"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
    }
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not list(tmp_path.glob("runtime/jpserver-*.json")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/{NOTEBOOK.name}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page(browser, lab):
    """An empty tab, which is closed before the server stops."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE)
        context.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
        yield context.new_page()


def numbers_on_site(site):
    """Return the numbers of the labeled boxes and equations, and of all equations."""
    page = parse(site / "chapters" / NOTEBOOK.with_suffix(".html").name)
    labeled = {
        number.find_parent("div")["id"].removeprefix("equation-"): number.text.strip(" #")
        for number in page.select(".caption-number, .math[id] > .eqno")
    }
    assert {"Theorem 1", "Definition 1", "Example 1", "Exercise 2"} <= {*labeled.values()}
    return labeled, [number.text.strip("#") for number in page.select(".eqno")]


def numbers_in_lab(notebook):
    page = BeautifulSoup(notebook.inner_html(), "html.parser")
    labeled, equations = {}, []
    for display in page.select(".katex-display"):
        box = display.find_parent(id=True)
        equations.append(re.findall(r"\(\d+\)", box.text)[-1])
        labeled[box["id"]] = equations[-1]
    for box in page.select("aside[id]"):
        if title := re.match(r"[A-Z][a-z]+\s\d+", box.text):
            labeled[box["id"]] = " ".join(title[0].split())
    labels = re.findall(
        r"(?::label: |\$\$ \()([\w-]+)", NOTEBOOK.read_text(encoding="utf-8")
    )
    return {label: labeled.get(label) for label in labels}, equations


def check_that_no_answer_shows(notebook):
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    kinds = set()
    for cell, shown in zip(cells, notebook.locator(".jp-Cell").all(), strict=False):
        if "solution" in cell.metadata.get("tags", []):
            kinds.add(cell.cell_type)
            # Its title, or the comment with which a folded cell's code begins.
            first_line = " ".join(cell.source.splitlines()[0].split())
            lines = shown.inner_text().replace(first_line, "").split("\n")
            assert [line for line in lines if not re.fullmatch(NO_ANSWER, line)] == []
    assert kinds == {"markdown", "code"}


def test_section_renders_redraws_and_reopens(page, lab, site):
    page.goto(lab)
    notebook = page.locator(".jp-Notebook")
    theorem = notebook.locator("#l2-mean")
    expect(theorem).to_contain_text("Theorem", timeout=PATIENCE)
    expect(theorem.locator(".katex").first).to_be_visible()
    answer = notebook.locator("p", has_text="That is the minimizer.")
    expect(answer).to_be_hidden()
    notebook.get_by_text("A. 3", exact=True).click()
    expect(answer).to_be_visible()
    expect(notebook.locator(".katex-error")).to_have_count(0)
    assert ":::" not in notebook.inner_text()
    stills = notebook.locator(".jp-RenderedImage img").count()
    assert stills >= 2
    assert numbers_in_lab(notebook) == numbers_on_site(site)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")
    assert "Traceback" not in notebook.inner_text()
    check_that_no_answer_shows(notebook)
    image = notebook.locator(".jupyter-widgets img").first
    expect(image).to_have_attribute("alt", re.compile(r"\w+ \w+"), timeout=PATIENCE)
    before = image.screenshot()
    source = image.get_attribute("src")
    notebook.locator(".noUi-handle").first.press("ArrowLeft")
    expect(image).not_to_have_attribute("src", source, timeout=PATIENCE)
    assert image.screenshot() != before

    page.set_viewport_size({"width": 600, "height": 900})
    page.wait_for_function(FITS_UNDISTORTED, arg=image.element_handle())

    # Saved, and reopened after its kernel is gone, the explorer is a still figure.
    still = notebook.locator(".riskmin-still img").first
    expect(still).to_be_hidden()
    page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => 0)")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    error = notebook.get_by_text("model not found").first
    expect(error).to_be_attached(timeout=PATIENCE)
    expect(error).to_be_hidden()
    expect(still).to_be_visible()


def test_plain_section_renders_without_jupyterlab_myst(page, lab, tmp_path):
    source = read_page(NOTEBOOK.parent, NOTEBOOK.name)
    plain = plain_notebook(source, cell_that_points(IN_THE_ZIP))
    (tmp_path / "alone" / NOTEBOOK.name).write_bytes(plain)
    (tmp_path / "config/labconfig").mkdir()
    (tmp_path / "config/labconfig/page_config.json").write_text(
        '{"disabledExtensions": {"jupyterlab-myst": true}}'
    )
    page.goto(lab)
    notebook = page.locator(".jp-Notebook")
    theorem = notebook.locator("blockquote", has_text="Theorem 1 (").first
    expect(theorem.locator("mjx-container").first).to_be_visible(timeout=PATIENCE)
    answer = notebook.locator("p", has_text="That is the minimizer.")
    expect(answer).to_be_hidden()
    notebook.locator("summary", has_text="Is A right?").first.click()
    expect(answer).to_be_visible()
    texts = notebook.locator(".jp-MarkdownOutput")
    expect(texts.filter(has_text=re.compile(r"\$|:::|\{eq\}"))).to_have_count(
        0, timeout=PATIENCE
    )
    expect(notebook.locator("mjx-merror")).to_have_count(0)
    expect(notebook.locator("details[open]")).to_have_count(1)
