"""Cut a section's page, as the site has rendered it, into slides.

Boxes, figures, open code, displayed equations, tables and the quiz go on the screen. The
prose between them is what the lecturer says, so it goes into her notes. Exercises, checks
and folded digressions stay on the page. static/slides.js then fits each slide.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from bs4 import BeautifulSoup, Tag

NOT_FOR_SLIDES = (
    ".headerlink, .exercise, .solution, .first-choice, .practice-link, details.hide, "
    ".cell:has(.check), .tag_stub, .tag_stub-check, .tag_solution"
)
# Any other block is part of the running text.
KINDS = {
    "question": ".quiz",
    "proof": "#proof",
    "box": ".admonition",
    "explorer": ".cell:has(.riskmin-explorer)",
    "figure": ".cell:has(img), figure, img",
    "code": ".cell",
}
OPTION = re.compile(r"[A-Z]\. ")
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


@dataclass
class Slide:
    """All but `kind` is HTML. `below` is the slide's proof, one step down."""

    kind: str
    topic: str
    title: str
    blocks: list[str]
    notes: list[str] = field(default_factory=list)
    below: list["Slide"] = field(default_factory=list)

    def html(self) -> str:
        cue = '<span class="cue">Proof ↓</span>' if self.below else ""
        notes = f'<aside class="notes">{"".join(self.notes)}</aside>' if self.notes else ""
        own = (
            f'<section class="{self.kind}"><header><p>{self.topic}</p>'
            f"<h2>{self.title}</h2></header>"
            f'<div class="body">{"".join(self.blocks)}</div>{cue}{notes}</section>\n'
        )
        below = "".join(slide.html() for slide in self.below)
        # Without a start, reveal.js comes back to the proof that it last showed.
        return f'<section data-start-indexv="0">{own}{below}</section>\n' if below else own


def slides(page: BeautifulSoup, book: str) -> list[Slide]:
    """Return the slides of a page's body, which is used up."""
    for unwanted in page.select(NOT_FOR_SLIDES):
        unwanted.extract()
    for fold in page.select("details.sd-dropdown"):
        if not fold.find_parent(class_="quiz"):
            fold.replace_with(*fold.select("#proof") if is_proof(fold) else [])
    for cell in page.select(".cell:not(:has(pre, img, table, .math))"):
        cell.extract()
    for content in page.select(".proof > section, .pst-scrollable-table-container"):
        content.unwrap()

    deck: list[Slide] = []
    for heading in page.select("section > :is(h1, h2, h3, h4, h5, h6)"):
        topic = heading.decode_contents()
        blocks = [tag for tag in heading.find_next_siblings() if tag.name != "section"]
        if not deck:
            question = [blocks.pop(0)] if blocks and blocks[0].name == "p" else []
            deck.append(Slide("opening", html.escape(book), topic, [*map(str, question)]))
        add_topic(deck, topic, blocks)
    return deck


def is_proof(fold: Tag) -> bool:
    return fold.select("summary")[0].get_text().strip().startswith("Proof")


def add_topic(deck: list[Slide], topic: str, blocks: list[Tag]) -> None:
    """Add the slides for what stands under one heading."""
    start = len(deck)
    text: list[Tag] = []
    unplaced: list[str] = []  # Notes that come before the topic's first slide.

    def add_text() -> None:
        shown = [*shown_text(text)]
        if shown:
            items = [item for block in shown for item in by_item(block)]
            deck.append(Slide("text", "", topic, steps(items)))
        spoken = [str(tag) for tag in text if not any(tag is other for other in shown)]
        (deck[-1].notes if len(deck) > start else unplaced).extend(spoken)
        text.clear()

    for block in blocks:
        kind = next((kind for kind, css in KINDS.items() if block.css.match(css)), None)
        if block.css.match(".riskmin-caption") and deck[-1].kind in ("figure", "explorer"):
            # An explorer's caption answers its question.
            step = "fragment" if deck[-1].kind == "explorer" else ""
            deck[-1].blocks.append(f'<div class="caption {step}">{block}</div>')
        elif kind is None:
            text.append(block)
        elif kind == "proof" and (
            results := [s for s in deck if "proof" in s.kind.split()]
        ):
            results[-1].below.append(proof(block, results[-1]))
        else:
            lead = text.pop() if introduces(text) else None
            add_text()
            deck.append(SLIDE_FOR[kind](block, topic))
            if lead and (
                kind in ("explorer", "code", "question") or sets_terms(lead, block)
            ):
                deck[-1].blocks.insert(0, f'<div class="lead">{lead}</div>')
            elif lead:
                deck[-1].notes.append(str(lead))
    add_text()
    deck[min(start, len(deck) - 1)].notes[:0] = unplaced


def is_display(tag: Tag) -> bool:
    return tag.name != "p"


def continues(before: Tag, tag: Tag) -> bool:
    """Tell whether two blocks are one sentence: "Then", an equation, "for all x"."""
    if is_display(tag):
        return not is_display(before)
    return is_display(before) and tag.get_text()[:1].islower()


def introduces(text: list[Tag]) -> bool:
    """Tell whether the text ends in a paragraph of its own, which leads to what follows."""
    ends_a_sentence = len(text) > 1 and continues(*text[-2:])
    return bool(text) and not is_display(text[-1]) and not ends_a_sentence


def sets_terms(lead: Tag, block: Tag) -> bool:
    """A definition or a result may use the symbols of the paragraph above it."""
    needs_symbols = block.css.match(".proof:not(.example)")
    return bool(lead.select("strong, .math" if needs_symbols else "strong"))


def groups(blocks: list[Tag]) -> list[list[Tag]]:
    """Keep together the blocks that a sentence runs through."""
    found = [blocks[:1]] if blocks else []
    for before, tag in pairwise(blocks):
        if continues(before, tag):
            found[-1].append(tag)
        else:
            found.append([tag])
    return found


def shown_text(text: list[Tag]) -> Iterator[Tag]:
    """Yield the displays with their sentences, and the paragraphs with bold words."""
    for group in groups(text):
        if any(is_display(tag) or tag.strong for tag in group):
            yield from group


def steps(blocks: list[Tag], look: str = "step") -> list[str]:
    """Let each paragraph after the first come on a click, with its display."""
    return [
        f'<div class="{look}{" fragment" if at else ""}">{joined(group)}</div>'
        for at, group in enumerate(groups(blocks))
    ]


def by_item(block: Tag) -> list[Tag]:
    if block.name != "ul":
        return [block]
    lists = "".join(f"<ul>{item}</ul>" for item in children(block))
    return children(BeautifulSoup(lists, "html.parser"))


def joined(blocks: list[Tag]) -> str:
    return "".join(map(str, blocks))


def children(tag: Tag) -> list[Tag]:
    return tag.find_all(recursive=False)


def title_of(box: Tag) -> str:
    """Take out a box's title. "Theorem 1 (Its name)" loses its brackets."""
    title = box.select_one(":scope > .admonition-title")
    words = title.extract().decode_contents().strip() if title else ""
    return re.sub(r"(?s)(?<=</span>)\s*\((.*)\)$", r"\1", words, count=1)


def box(block: Tag, topic: str) -> Slide:
    kind = " ".join(block.get_attribute_list("class"))
    title = title_of(block)
    if block.css.match(".example"):  # It is worked out with the class.
        lines = [line for part in children(block) for line in by_sentence(part)]
        return Slide(kind, topic, title, steps(lines, "boxed"))
    parts = [
        f'<div class="boxed">{joined(group)}</div>' for group in groups(children(block))
    ]
    return Slide(kind, topic, title, parts)


def by_sentence(block: Tag) -> list[Tag]:
    if is_display(block):
        return [block]
    lines = [""]
    for node in block.contents:
        if isinstance(node, Tag):
            lines[-1] += str(node)
            continue
        # A period that follows a formula stands in that formula's element.
        end = "." if lines[-1].endswith(".</span>") else ""
        first, *others = SENTENCE_END.split(end + html.escape(str(node), quote=False))
        lines[-1] += first.removeprefix(end)
        lines += others
    return children(BeautifulSoup("".join(f"<p>{x}</p>" for x in lines), "html.parser"))


def proof(block: Tag, result: Slide) -> Slide:
    """The statement stays above its proof, if there is room."""
    statement = "".join(part for part in result.blocks if 'class="boxed"' in part)
    recap = f'<div class="recap">{statement}</div>'
    opening = block.find(string=re.compile(r"^Proof\. "))
    if opening:
        opening.replace_with(opening.removeprefix("Proof. "))
    name = re.sub(r'<span class="caption-number">.*?</span>', "", result.title)
    title = f'<span class="caption-number">Proof </span>{name}'
    return Slide("argument", result.topic, title, [recap, *steps(children(block))])


def question(block: Tag, topic: str) -> Slide:
    """All options show for the vote, and one click gives every verdict."""
    title, asked, options = title_of(block), [], []
    for part in children(block):
        if part.name == "details":
            words = part.select(".sd-summary-text")[0].decode_contents()
            reply = part.select(".sd-summary-content")[0]
            right = " right" if reply.get_text().strip().startswith("Correct.") else ""
            verdict = (
                f'<div class="verdict fragment{right}" data-fragment-index="0">'
                f"{reply.decode_contents()}</div>"
            )
            options.append(f'<div class="option"><p>{words}</p>{verdict}</div>')
        elif OPTION.match(part.get_text()):  # In a copy without solutions.
            options.append(f'<div class="option">{part}</div>')
        else:
            asked.append(str(part))
    return Slide("question", topic, title, [*asked, *options])


def explorer(block: Tag, topic: str) -> Slide:
    controls = block.select(".riskmin-explorer")[0]
    controls["data-prevent-swipe"] = ""
    return Slide("explorer", "", topic, [str(controls)])


def figure(block: Tag, topic: str) -> Slide:
    images = joined(block.select("img") or [block])
    captions = [f'<div class="caption">{c}</div>' for c in block.select("figcaption > *")]
    return Slide("figure", "", topic, [f'<div class="picture">{images}</div>', *captions])


def code(block: Tag, topic: str) -> Slide:
    return Slide("code", "", topic, steps(children(block)))


SLIDE_FOR = {
    "question": question,
    "proof": box,  # It follows no result.
    "box": box,
    "explorer": explorer,
    "figure": figure,
    "code": code,
}
