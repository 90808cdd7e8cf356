"""Print built decks of slides. The pages are those that Ctrl+P gives in a browser."""

from collections.abc import Sequence
from pathlib import Path

from .browser import chromium

# A link into the site would hold a path on this computer, which no reader can follow.
DROP_LOCAL_LINKS = """links => links
    .filter((link) => link.protocol === "file:")
    .forEach((link) => link.removeAttribute("href"))"""


def deck_path(page: str) -> str:
    """Return a deck's path in the site, from its page's path without the suffix."""
    folder, _, name = page.rpartition("/")
    return f"slides/{name}.html" if folder == "chapters" else f"{page}.slides.html"


def print_decks(decks: Sequence[Path], *, solutions: bool) -> list[bytes]:
    """Return a PDF for each deck. With `solutions`, quizzes show their verdicts."""
    printed = []
    with chromium() as browser:
        for deck in decks:
            with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                page.set_default_timeout(600_000)
                page.goto(deck.resolve().as_uri() + ("?solutions" if solutions else ""))
                page.evaluate("riskminSlides")
                page.eval_on_selector_all("a[href]", DROP_LOCAL_LINKS)
                printed.append(page.pdf(prefer_css_page_size=True))
    return printed
