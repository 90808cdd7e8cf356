"""Time the loss lab's redraw while a point is dragged: python -m benchmarks.lab [SITE].

SITE is a built site, and _build/html by default. The median runs from the pointer's event
until the page is laid out again. The CPU time is the mean for the page's main thread, with
its share of painting, and depends less on what else the computer is doing.
"""

import sys
from pathlib import Path
from urllib.parse import quote

import numpy as np
from playwright.sync_api import Page
from tabulate import tabulate

from riskmin_course.printing.browser import MATH_IS_READY, chromium

POINTS, MOVES, TARGET = 50, 40, 16
PAIRS = [("l2", "l1"), ("huber:1", "cauchy:1"), ("abs(r)^1.5", "1-exp(-r^2/4)")]

TIME_EVENTS = """window.times = [];
addEventListener("pointermove", () => times.push(-performance.now()), true);
addEventListener("pointermove", () => {
    document.body.getBoundingClientRect();
    times[times.length - 1] += performance.now();
})"""


def drag(page: Page) -> list[float]:
    """Drag the marked point. Return a move's time, its CPU time, and that of letting go."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def cpu() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(1000 * m["value"] for m in metrics if m["name"] == "ThreadTime")

    marked = page.locator("#lab-plot .lab-marked")
    box = marked.bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 5, y)  # A shorter move counts as a click.
    page.evaluate(TIME_EVENTS)
    before = cpu()
    page.mouse.move(x - 305, y + 100, steps=MOVES)
    moved = cpu()
    page.mouse.up()
    page.evaluate("new Promise(requestAnimationFrame)")
    released = cpu()
    assert marked.bounding_box() != box, "The point did not move."
    return [np.median(page.evaluate("times")), (moved - before) / MOVES, released - moved]


def main() -> None:
    site = Path(sys.argv[1] if sys.argv[1:] else "_build/html").resolve()
    x = np.linspace(0, 10, POINTS).round(2)
    y = (2 + x + np.random.default_rng(0).standard_t(3, POINTS)).round(2)
    data = f"x={','.join(map(str, x))}&y={','.join(map(str, y))}"
    rows = []
    with chromium() as browser:
        for view in ("constant", "line"):
            for first, second in PAIRS:
                page = browser.new_page(viewport={"width": 1300, "height": 900})
                setup = f"v=1&view={view}&loss={quote(first)}&vs={quote(second)}&{data}"
                page.goto(f"{(site / 'chapters/lab.html').as_uri()}#{setup}")
                page.evaluate(MATH_IS_READY)
                rows.append([view, f"{first}, {second}", TARGET, *drag(page)])
                page.close()
    headers = ["View", "Losses", "Target", "Median (ms)", "CPU (ms)", "Letting go (CPU ms)"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
