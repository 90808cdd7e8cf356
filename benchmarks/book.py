"""Time the site's build, a first visit on a phone, and the live sliders.

    python -m benchmarks.book                  all three, built in temporary copies
    python -m benchmarks.book SITE [SITE...]   only the visits, to sites that are built

Several sites are visited in turns, so that a busy machine slows them alike.
"""

import functools
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import nbformat
import yaml
from playwright.sync_api import Browser
from tabulate import tabulate

from riskmin_course import cli
from riskmin_course.printing.browser import MATH_IS_READY, chromium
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

# Resolves at the first frame in which the page's first formula is set, in its fonts.
WATCH_FIRST_FORMULA = """window.firstFormula = new Promise(resolve => {
    const isAwaited = font => font.family.startsWith("MJX") && font.status === "loading";
    const look = () =>
        document.querySelector("article .math")?.querySelector("mjx-container")
        && ![...document.fonts].some(isAwaited)
            ? resolve(performance.now()) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""
TRANSFERRED = (
    """performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"""
)
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 740}, "is_mobile": True}
# 1.6 Mbit/s with 150 ms of delay, and a processor four times as slow as this machine's.
SLOW_LINE = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 90_000,
}
SLOW_PROCESSOR = {"rate": 4}
VISITED = ["11.01", "11.03", "11.15"]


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


@functools.cache
def compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


class CompressingHandler(SimpleHTTPRequestHandler):
    """Serve files with gzip, as GitHub Pages and most other hosts do."""

    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(compressed(path))))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(compressed(path))

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    handler = functools.partial(CompressingHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def first_visit(browser: Browser, site: Path, section: str) -> tuple[float, float]:
    """Return the seconds until the first formula, and the kB of the page once it is set."""
    (path,) = site.glob(f"chapters/{section}*.html")
    with served(site) as address, browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        page.add_init_script(WATCH_FIRST_FORMULA)
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", SLOW_LINE)
        session.send("Emulation.setCPUThrottlingRate", SLOW_PROCESSOR)
        page.goto(f"{address}/chapters/{path.name}", wait_until="commit")
        seconds = page.evaluate("firstFormula") / 1000
        session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        page.wait_for_load_state()
        page.evaluate(MATH_IS_READY)
        return seconds, page.evaluate(TRANSFERRED) / 1000


def phone_table(sites: list[Path], repeats: int = 3) -> str:
    """Open sections with an empty cache, and report the median of the repeats."""
    rows = []
    with chromium() as browser:
        for section in VISITED:
            turns = [
                [first_visit(browser, site, section) for site in sites]
                for _ in range(repeats)
            ]
            for site, visits in zip(sites, zip(*turns, strict=True), strict=True):
                medians = map(statistics.median, zip(*visits, strict=True))
                rows.append([section, site, *medians])
    headers = ["Section", "Site", "First formula (s)", "Transferred (kB)"]
    return str(tabulate(rows, headers, "github", floatfmt=(".2f", "", ".1f", ".0f")))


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
    if sys.argv[1:]:
        print(phone_table([Path(site) for site in sys.argv[1:]]))
        return
    os.environ.pop("RISKMIN_STATIC", None)
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        book = copy_book(Path(folder, "book"))
        print(build_table(book), end="\n\n", flush=True)
        print(phone_table([book / "_build/html"]), end="\n\n", flush=True)
    print(slider_table())


if __name__ == "__main__":
    main()
