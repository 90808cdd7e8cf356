"""Time the site's build, its pages and the live sliders: python -m benchmarks.book.

The builds run in temporary copies, so the checkout's own _build is left alone.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
import yaml
from playwright.sync_api import Browser
from tabulate import tabulate

from riskmin_course import cli
from riskmin_course.printing.browser import chromium
from riskmin_course.site.pages.execution import run

CHAPTERS = Path(__file__).parent.parent / "chapters"
EDITED = "11.03-l2-loss.ipynb"

# Appended to a notebook: step each slider through its values, as a reader would.
TIME_SLIDERS = """
import gc, time, ipywidgets
for slider in sorted(
    (w for w in gc.get_objects() if isinstance(w, ipywidgets.SelectionSlider)),
    key=lambda slider: slider.description,
):
    start, seconds = slider.index, []
    for index in [*(i for i in range(len(slider.options)) if i != start), start]:
        began = time.perf_counter()
        slider.index = index
        seconds.append(time.perf_counter() - began)
    print(slider.description, *seconds, sep="\\t")
"""

# Resolves at the first frame in which every formula on the screen is set, in its font.
WATCH_FIRST_SCREEN = """window.firstScreen = new Promise(resolve => {
    const isRaw = formula => !formula.querySelector("mjx-container")
        && formula.checkVisibility() && formula.getBoundingClientRect().top < innerHeight;
    const isAwaited = font => font.family.startsWith("MJX") && font.status === "loading";
    const look = () =>
        document.readyState === "loading" || [...document.fonts].some(isAwaited)
        || [...document.querySelectorAll("article .math")].some(isRaw)
            ? requestAnimationFrame(look) : resolve(performance.now());
    requestAnimationFrame(look);
})"""
LOAD_TIME = "performance.getEntriesByType('navigation')[0].loadEventStart"
WITHOUT_MATH = "running.html"


def copy_book(folder: Path) -> Path:
    with redirect_stdout(None):
        cli.main(["copy", str(folder)])
    return folder


def without_extension(book: Path) -> Path:
    """Leave execution to stock Jupyter Book, which runs one notebook after another."""
    path = book / "_config.yml"
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    config["sphinx"]["extra_extensions"].remove("riskmin_course.site")
    path.write_text(yaml.safe_dump(config), encoding="utf-8")
    return book


def edit(book: Path) -> Path:
    path = book / "chapters" / EDITED
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("print('edited')"))
    nbformat.write(notebook, path)
    return book


def build_seconds(book: Path) -> float:
    program = Path(sys.executable).with_name("jupyter-book")
    # Both builds draw every frame of every explorer, on one thread per kernel.
    environment = os.environ | {"RISKMIN_STATIC": "1"}
    began = time.perf_counter()
    # No -W, because the stock build warns of every link to a result.
    command = [str(program), "build", str(book), "-q"]
    done = subprocess.run(command, env=environment, capture_output=True)
    if done.returncode:
        raise SystemExit(done.stderr.decode(errors="replace"))
    return time.perf_counter() - began


def build_table(book: Path) -> str:
    stock = build_seconds(without_extension(copy_book(book.with_name("stock"))))
    cold = build_seconds(book)
    rebuild = build_seconds(edit(book))
    rows = [
        ["Stock Jupyter Book, cold", stock, ""],
        ["This book, cold", cold, f"{stock / cold:.2f} times as fast"],
        [
            f"After an edit to {EDITED[:5]}",
            rebuild,
            f"{rebuild / cold:.2f} of a cold build",
        ],
    ]
    return str(tabulate(rows, ["Build", "Seconds", "Ratio"], "github", floatfmt=".0f"))


def page_seconds(browser: Browser, path: Path, question: str) -> float:
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(WATCH_FIRST_SCREEN)
        page.goto(path.as_uri())
        return float(page.evaluate(question)) / 1000


def first_screen_table(pages: Path, repeats: int = 3) -> str:
    """Open each section with an empty cache, in turns with a page without math."""
    rows = []
    with chromium() as browser:
        for path in sorted(pages.glob("11.*.html")):
            pairs = [
                (
                    page_seconds(browser, path, "firstScreen"),
                    page_seconds(browser, pages / WITHOUT_MATH, LOAD_TIME),
                )
                for _ in range(repeats)
            ]
            section, plain = map(statistics.median, zip(*pairs, strict=True))
            rows.append([path.name[:5], section, plain, section / plain])
    headers = ["Section", "First screen set (s)", "Page without math (s)", "Ratio"]
    return str(tabulate(rows, headers, "github", floatfmt=".2f"))


def slider_table() -> str:
    rows = []
    for path in sorted(CHAPTERS.glob("11.*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(TIME_SLIDERS))
        outputs = run(notebook, CHAPTERS).cells[-1].outputs
        for line in "".join(output.text for output in outputs).splitlines():
            label, *times = line.split("\t")
            seconds = [float(entry) for entry in times]
            rows.append([path.name[:5], label, statistics.median(seconds), max(seconds)])
    headers = ["Section", "Slider", "Median (s)", "Slowest (s)"]
    return str(tabulate(rows, headers, "github", floatfmt=".2f"))


def main() -> None:
    os.environ.pop("RISKMIN_STATIC", None)
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        book = copy_book(Path(folder, "book"))
        print(build_table(book), end="\n\n", flush=True)
        print(first_screen_table(book / "_build/html/chapters"), end="\n\n", flush=True)
    print(slider_table())


if __name__ == "__main__":
    main()
