"""Read a page's HTML as topics: a heading each, with the blocks under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from .marks import HIDDEN, SHOWN, is_own, mark_of

HEADING = ":is(h1, h2, h3, h4, h5, h6)"
PROOF = "#proof"
# These leave no trace: the blocks on both sides of one count as neighbors.
NO_CONTENT = (
    ".headerlink, .first-choice, .practice-link, .toctree-wrapper, .footnote-list, "
    ".footnote-reference, hr, style, script:not(.riskmin-explorer *), span[id]:empty"
)
ASIDES = ".cell:has(.check), details.sd-dropdown, .dropdown:not(.proof), .toggle"
HOMEWORK = (
    ".exercise, .solution, .exercise-cell, .solution-cell, .tag_stub, .tag_stub-check"
)
FOLDED = "details.hide, details.check"
OUTPUT = ".cell_output :is(pre, img, svg, table, .math, iframe, video)"
SET_UP = re.compile(r"(?:(?:import |from |[%#) ]).*\n|\n)*")  # Imports, magics, comments.
# Any other block is part of the running text.
KINDS = {
    "question": ".quiz",
    "proof": PROOF,
    "box": ".admonition",
    "fold": "details",
    "explorer": ".cell:has(.riskmin-explorer)",
    "figure": ".cell:has(img), figure:has(img), img, a:has(> img)",
    "code": ".cell, div[class*=highlight-], .literal-block-wrapper",
}


@dataclass
class Topic:
    heading: str
    blocks: list[Tag] = field(default_factory=list)


def topics(page: BeautifulSoup, title: str) -> list[Topic]:
    """Return a page's topics, of which the first has its title. The page is used up."""
    for unwanted in page.select(NO_CONTENT):
        unwanted.extract()
    for wrapper in page.select(".pst-scrollable-table-container"):
        if wrapper.table and mark_of(wrapper):
            wrapper.table["data-slide"] = mark_of(wrapper)
        wrapper.unwrap()
    # Boxes hold a section too, and reveal.js would take any section for a slide.
    for part in page.select(f"section:not(:has(> {HEADING})), :not(section) > section"):
        if part.parent is not page or not part.select_one(f":scope > {HEADING}"):
            part.unwrap()

    found = [Topic(title)]
    first_heading = page.select_one("section > h1")
    for block in blocks_of(page):
        if block is first_heading:
            found[0].heading = block.decode_contents()
        elif block.css.match(HEADING):
            found.append(Topic(block.decode_contents()))
        else:
            found[-1].blocks.extend(for_slides(block))
    return found


def blocks_of(part: Tag, *, all_shown: bool = False) -> Iterator[Tag]:
    for block in children(part):
        if block.name != "section":
            if all_shown and block.name == "p" and not mark_of(block):
                block["data-slide"] = SHOWN
            yield block
        elif mark_of(block) != HIDDEN:
            yield from blocks_of(block, all_shown=all_shown or mark_of(block) == SHOWN)


def for_slides(block: Tag) -> list[Tag]:
    """Return what the deck has to place of one block: nothing, itself or its parts."""
    if is_own(block):
        return [block]
    if block.css.match(HOMEWORK) and not mark_of(block):
        block["data-slide"] = HIDDEN
    if is_folded_proof(block):
        content = block.select_one(PROOF) or block.select(".sd-summary-content")[0]
        content["id"] = "proof"
        content["data-slide"] = mark_of(block) or mark_of(content)
        block = content
    elif block.css.match(ASIDES) and not block.css.match(f"{HOMEWORK}, .quiz"):
        if mark_of(block) != SHOWN:
            return []
    elif block.name == "p" and block.img and not block.get_text().strip():
        block.name = "figure"
    remove_hidden_parts(block)
    return split_cell(block) if block.css.match(".cell") else [block]


def is_folded_proof(block: Tag) -> bool:
    title = block.select_one(":scope.sd-dropdown > summary")
    return bool(title and title.get_text().strip().startswith("Proof"))


def remove_hidden_parts(block: Tag) -> None:
    folds = block.select(
        ".solution" if block.css.match(".quiz") else f"{ASIDES}, .solution"
    )
    for part in [*block.select(f"[data-slide={HIDDEN}]"), *folds]:
        if mark_of(part) == SHOWN:
            if part.name == "details":
                part["open"] = ""
        elif parent := part.parent:
            part.extract()
            if parent.name == "li" and not parent.get_text().strip():
                parent.extract()
    for text in block.select("[data-slide]"):
        if is_own(text):
            text.unwrap()


def split_cell(cell: Tag) -> list[Tag]:
    """Drop folded code. Open code that draws a figure comes apart from that figure."""
    code_is_asked_for = mark_of(cell) == SHOWN and not cell.select_one(OUTPUT)
    for fold in cell.select(FOLDED):
        if code_is_asked_for or (mark_of(cell) == SHOWN and fold.select_one(OUTPUT)):
            fold.select("summary")[0].extract()
            fold.unwrap()
        else:
            fold.extract()
    code = "".join(f"{listing.get_text()}\n" for listing in cell.select("pre"))
    only_sets_up = SET_UP.fullmatch(code) and not (code and code_is_asked_for)
    if only_sets_up and not cell.select_one(OUTPUT):
        return []
    pictures = cell.select(".cell_output > :is(img, :has(img))")
    if not pictures:
        return [cell]
    figure = new_tag("div", {"class": "cell", "data-slide": mark_of(cell)})
    figure.extend(pictures)
    return [cell, figure] if cell.select_one(f"pre, {OUTPUT}") else [figure]


def kind_of(block: Tag) -> str | None:
    return next((kind for kind, css in KINDS.items() if block.css.match(css)), None)


def children(tag: Tag) -> list[Tag]:
    return tag.find_all(recursive=False)


def new_tag(name: str, attributes: dict[str, str]) -> Tag:
    return BeautifulSoup("", "html.parser").new_tag(name, attrs=attributes)
