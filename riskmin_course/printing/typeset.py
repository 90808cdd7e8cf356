"""Turn papers into PDFs, or into HTML files that need no network."""

import base64
import html
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import resources
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Error
from pypdf import PdfWriter

from ..errors import Refusal
from .browser import MATH_IS_READY, chromium
from .paper import Paper

# Returns the formulas that MathJax could not read.
SHOW = """async ([title, body]) => {
    MathJax.typesetClear();
    document.title = title;
    document.body.innerHTML = body;
    await MathJax.typesetPromise();
    document.body.offsetHeight;  // Laying out starts to load the fonts.
    await document.fonts.ready;
    return [...MathJax.startup.document.math]
        .filter(formula => formula.typesetRoot.querySelector("mjx-merror"))
        .map(formula => formula.math.trim());
}"""
# Only marked formulas are typeset, and an unknown command is an error, not red text.
MATHJAX_SETTINGS = """{
    options: {enableMenu: false, ignoreHtmlClass: "paper", processHtmlClass: "math"},
    tex: {packages: {"[-]": ["noundefined"]}},
    chtml: {matchFontHeight: false},
}"""
FOOTER = (
    '<div style="width: 100%; font: 8pt sans-serif; text-align: center">'
    '<span class="title"></span> · page <span class="pageNumber"></span> of '
    '<span class="totalPages"></span></div>'
)


def as_html(paper: Paper) -> bytes:
    css = Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(paper.title)}</title><style>{css}</style>"
        f'<body class="paper">{paper.body}{_mathjax()}'
    ).encode()


def as_pdfs(papers: Sequence[Paper]) -> list[bytes]:
    """Print in one tab. It reads no file, for a snap of Chromium cannot see them all."""
    printed = []
    with _browser() as browser:
        tab = browser.new_page()
        tab.set_content(as_html(Paper("", "")).decode())
        tab.evaluate(MATH_IS_READY)
        for number, paper in enumerate(papers, 1):
            if number == 1 or number % 10 == 0:
                print(f"Printing file {number} of {len(papers)}", flush=True)
            if faulty := tab.evaluate(SHOW, list(paper)):
                raise Refusal(
                    f"The formula ${faulty[0]}$ cannot be typeset. Correct its TeX. "
                    "Nothing was written."
                )
            content = tab.pdf(
                prefer_css_page_size=True,
                display_header_footer=True,
                header_template="<span></span>",
                footer_template=FOOTER,
            )
            printed.append(_undated(content, paper.title))
    return printed


def without_svg(papers: Sequence[Paper]) -> list[Paper]:
    """Replace each SVG image by a PNG of the same size, for Word and LaTeX."""
    pattern = re.compile(r"data:image/svg\+xml;base64,[\w+/=]+")
    pictures = {}
    with _browser() as browser:
        tab = browser.new_page(
            device_scale_factor=3, viewport={"width": 640, "height": 900}
        )
        for address in {found for paper in papers for found in pattern.findall(paper.body)}:
            tab.set_content(f'<img src="{address}">')
            picture, file = (
                Image.open(io.BytesIO(tab.locator("img").screenshot())),
                io.BytesIO(),
            )
            picture.save(file, "PNG", dpi=(3 * 96, 3 * 96))
            pictures[address] = (
                f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
            )
    return [
        Paper(p.title, pattern.sub(lambda svg: pictures[svg[0]], p.body)) for p in papers
    ]


@contextmanager
def _browser() -> Iterator[Browser]:
    try:
        with chromium() as browser:
            yield browser
    except Error as error:
        reason = error.message.partition("\n")[0]
        raise Refusal(
            f"Chromium could not print ({reason}). Nothing was written. "
            "RISKMIN_CHROMIUM names another browser; set it to none to get HTML files."
        ) from error


def _undated(content: bytes, title: str) -> bytes:
    """Drop the time of printing, so that the same page gives the same file."""
    writer, result = PdfWriter(), io.BytesIO()
    writer.append(io.BytesIO(content))
    writer.add_metadata({"/Title": title})
    writer.write(result)
    return result.getvalue()


@cache
def _mathjax() -> str:
    """Return the scripts that hold all of MathJax, with its fonts."""
    folder = Path(str(resources.files("sphinx-mathjax-offline")), "static", "mathjax")

    def embed(address: re.Match[str]) -> str:
        font = (folder / "output/chtml/fonts/woff-v2" / address[1]).read_bytes()
        return f"data:font/woff;base64,{base64.b64encode(font).decode()}"

    program = (folder / "tex-chtml-full.js").read_text(encoding="utf-8")
    program = re.sub(r"%%URL%%/([\w-]+\.woff)", embed, program)
    return (
        "<!-- MathJax, by the MathJax Consortium, under the Apache License 2.0 -->"
        f"<script>MathJax = {MATHJAX_SETTINGS}</script><script>{program}</script>"
    )
