"""Time the loss lab's redraw while a point is dragged: python -m benchmarks.lab [SITE].

SITE is a built site, and _build/html by default. Each time runs from the pointer's event
until the page is laid out again. It leaves out painting, which the browser does later.
"""

import sys
from pathlib import Path
from urllib.parse import quote

import numpy as np
from playwright.sync_api import Page
from tabulate import tabulate

from riskmin_course.printing.browser import MATH_IS_READY, chromium

POINTS, MOVES, TARGET = 50, 100, 16
PAIRS = [("l2", "l1"), ("huber:1", "cauchy:1"), ("abs(r)^1.5", "1-exp(-r^2/4)")]

TIME_EVENTS = """window.times = { pointermove: [], lostpointercapture: [] };
for (const [type, list] of Object.entries(times)) {
    let start;
    addEventListener(type, () => { start = performance.now(); }, true);
    addEventListener(type, () => {
        document.body.getBoundingClientRect();
        list.push(performance.now() - start);
    });
}"""


def drag(page: Page) -> tuple[list[float], float]:
    """Drag the marked point. Return the milliseconds of each move, and of letting go."""
    marked = page.locator("#lab-plot .lab-marked")
    box = marked.bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 5, y)  # A shorter move counts as a click.
    page.evaluate(TIME_EVENTS)
    page.mouse.move(x - 305, y + 100, steps=MOVES)
    page.mouse.up()
    page.wait_for_function("times.lostpointercapture.length")
    assert marked.bounding_box() != box, "The point did not move."
    times = page.evaluate("times")
    return times["pointermove"], times["lostpointercapture"][0]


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
                moves, release = drag(page)
                usual, slow = np.percentile(moves, [50, 95])
                rows.append([view, f"{first}, {second}", usual, slow, TARGET, release])
                page.close()
    headers = ["View", "Losses", "Median (ms)", "95% (ms)", "Target", "Letting go (ms)"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
