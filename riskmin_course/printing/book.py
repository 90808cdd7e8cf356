"""Print a book's built site as one PDF."""

import html
import io
import tempfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from pypdf import PdfReader

from ..errors import Refusal
from .browser import MATH_IS_READY, chromium

FOOTER = (
    '<div style="width: 100%; font: 8pt sans-serif; text-align: center" '
    'class="pageNumber"></div>'
)


def read_built_page(path: Path) -> BeautifulSoup:
    """Read a page, with addresses of styles, scripts and images that hold anywhere."""
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    for tag in page.select("link[href], [src]"):
        key = "href" if tag.name == "link" else "src"
        tag[key] = urljoin(path.as_uri(), str(tag[key]))
    return page


def pages_in_order(site: Path, root: str) -> dict[Path, str]:
    """Return each page with the caption of its part, as the site's sidebar lists them."""
    first = site / f"{root.removesuffix('.md').removesuffix('.ipynb')}.html"
    pages, caption = {first: ""}, ""
    for tag in read_built_page(first).select("nav.bd-links :is(p.caption, a.internal)"):
        if tag.name == "p":
            caption = tag.get_text()
        elif path := urlsplit(str(tag["href"])).path:
            pages.setdefault((first.parent / unquote(path)).resolve(), caption)
    return pages


def is_interactive(path: Path) -> bool:
    """The lab, and the Practice page under any name, have nothing to show on paper."""
    return path.stem == "lab" or 'id="practice-task"' in path.read_text(encoding="utf-8")


def for_print(page: BeautifulSoup, name: str, printed: Collection[str]) -> Tag:
    """Return a page's article, unfolded, with ids and links that work in one document."""
    article = page.select("article.bd-article")[0]
    # Folded code, scripts and anchors mean nothing on paper.
    folded_code = "details.hide, details.check > div"
    for unwanted in article.select(f"{folded_code}, script, .headerlink, .toctree-wrapper"):
        unwanted.decompose()
    for fold in article.select("details"):
        fold["open"] = ""
    for image in article.select("img"):
        del image["loading"]
    for element in article.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    article["id"] = name
    for link in article.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if not target.scheme:
            other = PurePosixPath(unquote(target.path)).stem or name
            if other in printed and not link.has_attr("download"):
                link["href"] = "#" + "--".join(filter(None, [other, target.fragment]))
            else:
                link.unwrap()
    return article


def one_document(book: Path, site: Path, only: Collection[str]) -> str:
    config, toc = (
        yaml.safe_load((book / name).read_bytes()) for name in ("_config.yml", "_toc.yml")
    )
    pages = pages_in_order(site, toc["root"])
    printed = only or [path.stem for path in pages if not is_interactive(path)]
    if unlisted := set(printed) - {path.stem for path in pages}:
        raise Refusal(f"{book / '_toc.yml'} does not list {', '.join(sorted(unlisted))}")
    articles, contents, part = [], [], ""
    styles: dict[str, None] = {}  # An ordered set.
    for path, caption in pages.items():
        if path.stem not in printed:
            continue
        if caption != part:
            contents.append(f"<h3>{html.escape(part := caption)}</h3>")
        page = read_built_page(path)
        # Of the scripts, only MathJax is wanted: the others serve a reader at a screen.
        for tag in page.select("head link[rel=stylesheet], head script"):
            if tag.name == "link" or "mathjax" in str(tag).lower():
                styles[str(tag)] = None
        article = for_print(page, path.stem, printed)
        title = html.escape(article.select("h1")[0].get_text())
        address = html.escape(f"#{path.stem}")
        contents.append(f'<a href="{address}"><span>{title}</span><span></span></a>')
        articles.append(str(article))
    title = html.escape(str(config.get("title", "")))
    front = f"<p>{title}</p><h1>Contents</h1>{''.join(contents)}"
    if not only:
        articles.insert(0, f'<nav class="pdf-contents">{front}</nav>')
    css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return (
        f'<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">'
        f"<title>{title}</title>{''.join(styles)}<style>{css}</style>"
        f'<body class="whole-book"><div class="bd-content">'
        f"{''.join(articles)}</div>"
    )


def print_site(book: Path, site: Path, only: Collection[str] = ()) -> bytes:
    """Print every page after a table of contents, or only the pages with these names."""
    site = site.resolve()
    # Not the system's temporary folder, which Ubuntu's snap of Chromium cannot see.
    with tempfile.TemporaryDirectory(dir=site.parent) as folder, chromium() as browser:
        document = Path(folder, "book.html")
        document.write_text(one_document(book, site, only), encoding="utf-8")
        print("Printing. The whole book takes a few minutes.", flush=True)
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.emulate_media(media="print")
        page.goto(document.as_uri())
        page.evaluate(MATH_IS_READY)

        def printing(*, outline: bool) -> bytes:
            return page.pdf(
                prefer_css_page_size=True,
                print_background=True,
                display_header_footer=True,
                header_template="<span></span>",
                footer_template=FOOTER,
                outline=outline,
                tagged=outline,
            )

        if not only:
            # A first printing tells on which page each chapter starts.
            draft = PdfReader(io.BytesIO(printing(outline=False)))
            numbers = {
                unquote(name.lstrip("/")): (draft.get_destination_page_number(at) or 0) + 1
                for name, at in draft.named_destinations.items()
            }
            page.eval_on_selector_all(
                ".pdf-contents a",
                "(links, n) => links.forEach("
                "a => a.lastChild.append(n[a.getAttribute('href').slice(1)]))",
                numbers,
            )
        return printing(outline=True)
