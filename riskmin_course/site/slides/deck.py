"""Cut a section's page, as the site has rendered it, into slides.

Boxes, figures, code and questions are exhibits: each gets a slide. This module decides
what becomes of the text between two of them. It concludes the one, leads in to the other,
makes a slide of text, or goes into the lecturer's notes. docs/slides.md has the rules.
"""

import html
import re

from bs4 import BeautifulSoup, Tag

from . import kinds
from .citations import add_recalls, citable
from .kinds import Slide
from .marks import APART, HIDDEN, OWN, SHOWN, is_own, mark_of
from .outline import Topic, kind_of, topics
from .prose import by_item, groups, is_display, steps

CAPTION = re.compile(r"Figure \d+\.")
PICTURES = ("figure", "explorer")


def slides(page: BeautifulSoup, title: str, book: str) -> list[Slide]:
    """Return the slides of a page's body, whose marks are applied. It is used up."""
    sources = citable(page)
    first, *others = topics(page, html.escape(title))
    deck = Deck(opening(first, book))
    deck.add_topic(first)
    for topic in others:
        show_introduction(topic)
        deck.add_topic(topic)
    for slide in deck.slides:
        add_recalls(slide, sources)
    return deck.slides


def opening(topic: Topic, book: str) -> Slide:
    """The title, and the first paragraph that is not hidden, which leaves the topic."""
    slide = Slide("opening", html.escape(book), topic.heading, [])
    while topic.blocks and not slide.blocks and not is_display(topic.blocks[0]):
        block = topic.blocks.pop(0)
        (slide.notes if mark_of(block) == HIDDEN else slide.blocks).append(str(block))
    return slide


def show_introduction(topic: Topic) -> None:
    """Show the paragraph under a heading, unless all that it introduces is hidden."""
    exhibits = [mark_of(block) for block in topic.blocks if kind_of(block)]
    if topic.blocks and topic.blocks[0].name == "p" and set(exhibits) != {HIDDEN}:
        topic.blocks[0].attrs.setdefault("data-slide", SHOWN)


class Deck:
    """The slides so far, and the text since the last exhibit."""

    def __init__(self, first: Slide) -> None:
        self.slides = [first]
        self.text: list[Tag] = []
        self.exhibit: Slide | None = None  # The one just above that text.
        self.result: Slide | None = None  # The one to which a proof would belong.
        self.result_is_hidden = False
        self.heading = ""
        self.start = 1  # The place of the topic's first slide.
        self.early_notes: list[str] = []  # They come before that slide.

    def add_topic(self, topic: Topic) -> None:
        self.heading, self.start, self.exhibit = topic.heading, len(self.slides), None
        self.early_notes = []
        for block in topic.blocks:
            self.add_block(block)
        self.place_text()
        self.slides[min(self.start, len(self.slides) - 1)].notes[:0] = self.early_notes

    def add_block(self, block: Tag) -> None:
        kind, is_hidden = kind_of(block), mark_of(block) == HIDDEN
        if self.is_caption(block) and self.exhibit:
            # An explorer's caption answers its question.
            step = " fragment" if self.exhibit.kind == "explorer" else ""
            if not is_hidden:
                self.exhibit.words.insert(0, f'<div class="caption{step}">{block}</div>')
        elif kind is None:
            self.text.append(block)
        elif kind == "proof" and (is_hidden or self.result_is_hidden):
            return
        elif kind == "proof" and self.result:
            self.result.below.append(kinds.proof(block, self.result))
        else:
            self.add_exhibit(block, "box" if kind == "proof" else kind)

    def is_caption(self, block: Tag) -> bool:
        follows_picture = self.exhibit and self.exhibit.kind in PICTURES
        is_first = all(map(is_own, self.text)) and block.name == "p"
        return bool(follows_picture and is_first and CAPTION.match(block.get_text()))

    def add_exhibit(self, block: Tag, kind: str) -> None:
        slide = None
        if mark_of(block) == HIDDEN:
            self.place_text()
        else:
            lead = self.place_text(block)
            slide = kinds.SLIDE_FOR[kind](block, self.heading)
            slide.lead = lead
            if block.css.match(".solution, .solution-cell"):
                slide.attributes["data-solution"] = ""  # Paper leaves it out by default.
            self.slides.append(slide)
        self.exhibit = slide
        if block.css.match(".proof[data-id]"):
            self.result, self.result_is_hidden = slide, slide is None

    def place_text(self, below: Tag | None = None) -> str:
        """Place the text since the last exhibit, and return what leads in to the next."""
        text, above = self.text, self.exhibit
        self.text = []
        parts = groups([b for b in text if not (is_display(b) and mark_of(b) == HIDDEN)])
        closes = bool(parts and above and concludes(parts[0], above))
        is_between = bool(above) and len(parts) == 1
        leads = bool(parts and below and leads_in(parts[-1], below, is_between))
        if closes and leads and is_between and above and below:
            leads = looks_ahead(parts[0][0], above, below)
            closes = not leads
        if closes and above:
            above.conclude(parts.pop(0)[0])
        lead = str(parts.pop()[0]) if leads else ""

        shown, spoken = [], []
        for part in parts:
            for block in part:
                if is_shown(block, part):
                    shown += by_item(block)
                else:
                    spoken.append(str(block))
        if shown:
            self.slides.append(Slide("text", "", self.heading, steps(shown)))
        has_slide = len(self.slides) > self.start
        (self.slides[-1].notes if has_slide else self.early_notes).extend(spoken)
        return lead


def is_shown(block: Tag, sentence: list[Tag]) -> bool:
    if mark := mark_of(block):
        return mark != HIDDEN
    has_term = block.strong and not CAPTION.match(block.get_text())
    return bool(has_term) or any(map(is_display, sentence))


def may_join(part: list[Tag]) -> bool:
    """Only a paragraph that stands by itself can join an exhibit."""
    block, *others = part
    return not (others or is_display(block) or mark_of(block) in (HIDDEN, APART))


def needs_reading(slide: Slide) -> bool:
    """Tell whether a slide ends in an output of which nothing has been said."""
    return slide.kind in ("code", *PICTURES) and not slide.words


def concludes(part: list[Tag], above: Slide) -> bool:
    if not may_join(part) or above.kind == "question":
        return False
    draws_a_moral = above.kind in PICTURES and part[0].strong
    return bool(mark_of(part[0]) or draws_a_moral or needs_reading(above))


def leads_in(part: list[Tag], below: Tag, follows_exhibit: bool) -> bool:
    block, kind = part[0], kind_of(below)
    if not may_join(part):
        return False
    if mark_of(block):
        return True
    if CAPTION.match(block.get_text()):  # Its figure is hidden.
        return False
    if kind in ("explorer", "code", "question") or block.strong:
        return True
    if kind == "figure":
        return not follows_exhibit
    # A definition or a result may use the symbols of the paragraph above it.
    return bool(below.css.match(".proof:not(.example)") and block.select_one(".math"))


def looks_ahead(block: Tag, above: Slide, below: Tag) -> bool:
    """Tell whether the only paragraph between two exhibits belongs to the second."""
    if block.get_text().rstrip().endswith((":", "?")):
        return True
    if mark_of(block) == OWN:
        return False
    is_open = above.kind in PICTURES or needs_reading(above)
    return kind_of(below) == "explorer" or not is_open
