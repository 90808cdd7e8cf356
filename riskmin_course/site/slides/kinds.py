"""A slide, and how each kind of block becomes one."""

import html
import re
from dataclasses import dataclass, field

from bs4 import Tag

from .outline import children
from .prose import by_item, by_sentence, groups, joined, steps

OPTION = re.compile(r"\(?[A-Za-z][.)] ")  # How an option opens.
MOST_LINES = 16  # Of code or printed output, in a piece that a slide never cuts.
MOST_COLUMNS = 96  # A longer line is wrapped.


@dataclass
class Slide:
    """All but `kind` and `attributes` is HTML. `below` is the proof, one step down."""

    kind: str
    topic: str
    title: str
    blocks: list[str]
    lead: str = ""
    words: list[str] = field(default_factory=list)  # A caption and a conclusion.
    recalls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    below: list["Slide"] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)  # Of the body.

    def conclude(self, text: Tag) -> None:
        step = "" if self.kind == "figure" else " fragment"
        self.words.append(f'<div class="conclusion{step}">{text}</div>')

    def content(self) -> str:
        parts = {"lead": [self.lead], "": self.blocks, "words": self.words}
        return joined(
            f'<div class="{name}">{markup}</div>' if name else markup
            for name, part in (parts | {"recalls": self.recalls}).items()
            if (markup := joined(part))
        )

    def html(self) -> str:
        cue = '<span class="cue">Proof ↓</span>' if self.below else ""
        notes = f'<aside class="notes">{joined(self.notes)}</aside>' if self.notes else ""
        attributes = joined(
            f' {name}="{html.escape(value)}"'
            for name, value in ({"class": "body"} | self.attributes).items()
        )
        own = (
            f'<section class="{self.kind}"><header><p>{self.topic}</p>'
            f"<h2>{self.title}</h2></header>"
            f"<div{attributes}>{self.content()}</div>{cue}{notes}</section>\n"
        )
        below = joined(slide.html() for slide in self.below)
        # Without a start, reveal.js comes back to the proof that it last showed.
        return f'<section data-start-indexv="0">{own}{below}</section>\n' if below else own


def title_of(box: Tag) -> str:
    """Take out a box's title. "Theorem 1 (Its name)" loses its brackets."""
    title = box.select_one(":scope > .admonition-title")
    words = title.extract().decode_contents().strip() if title else ""
    return re.sub(r"(?s)(?<=</span>)\s*\((.*)\)$", r"\1", words, count=1)


def fold_parts(fold: Tag) -> tuple[str, Tag]:
    """Take out a fold's title, and return it with the fold's content."""
    title = fold.select_one(".sd-summary-text") or fold.summary
    words = title.decode_contents() if title else ""
    if fold.summary:
        fold.summary.extract()
    return words, fold.select_one(".sd-summary-content") or fold


def boxed(content: Tag, label: str = "") -> list[str]:
    parts = [item for part in children(content) for item in by_item(part)]
    name = f' data-id="{html.escape(label)}"' if label else ""
    return [f'<div class="boxed"{name}>{joined(group)}</div>' for group in groups(parts)]


def box(block: Tag, topic: str) -> Slide:
    looks = block.get_attribute_list("class")
    kind = " ".join(look for look in looks if look not in SLIDE_FOR)
    title = title_of(block)
    if "example" in looks:  # It is worked out with the class.
        lines = [line for part in children(block) for line in by_sentence(part)]
        blocks = steps(lines, "boxed")
    else:
        blocks = boxed(block, str(block.get("data-id", "")))
    return Slide(f"box {kind}", topic if title else "", title or topic, blocks)


def fold(block: Tag, topic: str) -> Slide:
    title, content = fold_parts(block)
    return Slide("box", topic, title, boxed(content))


def proof(block: Tag, result: Slide) -> Slide:
    """The statement stays above its proof, if there is room."""
    opening = block.find(string=re.compile(r"^Proof\. "))
    if opening:
        opening.replace_with(opening.removeprefix("Proof. "))
    name = re.sub(r'<span class="caption-number">.*?</span>', "", result.title)
    title = f'<span class="caption-number">Proof </span>{name}'
    recap = f'<div class="recap">{joined(result.blocks)}</div>'
    parts = [item for part in children(block) for item in by_item(part)]
    return Slide("argument", result.topic, title, [recap, *steps(parts)])


def question(block: Tag, topic: str) -> Slide:
    """All options show for the vote. One click gives the hints, and one every verdict."""
    title, asked, hints = title_of(block), [], []
    options: list[str] = []
    for option in block.select(".quiz-option"):
        words, reply = fold_parts(option.extract())
        if not OPTION.match(words):  # A show of hands needs letters.
            words = f"{chr(ord('A') + len(options))}. {words}"
        look = " right" if option.css.match(".quiz-right") else ""
        verdict = (
            f'<div class="verdict fragment{look}" data-fragment-index="1">'
            f"{reply.decode_contents()}</div>"
        )
        options.append(f'<div class="option"><p>{words}</p>{verdict}</div>')
    has_no_solutions, images = not options, []
    for part in children(block):
        if part.name == "img" or (part.name == "p" and part.img and not part.text.strip()):
            images += part.select("img") or [part]
        elif part.css.match("details, .hint, .dropdown"):
            words, hint = (
                fold_parts(part) if part.name == "details" else (title_of(part), part)
            )
            hints.append(
                '<div class="clue fragment" data-fragment-index="0">'
                f"<p><strong>{words}</strong></p>{hint.decode_contents()}</div>"
            )
        elif has_no_solutions and part.name == "p" and OPTION.match(part.get_text()):
            options.append(f'<div class="option">{part}</div>')
        elif part.name not in ("ul", "ol") or part.get_text().strip():  # Not emptied above.
            asked.append(str(part))
    vote = f'<div class="options">{joined(options)}</div>'
    beside = [picture(images)] if images else []
    return Slide("question", topic, title, [*asked, *beside, vote, *hints])


def picture(images: list[Tag]) -> str:
    for image in images:
        image.attrs.pop("loading", None)  # A deck measures and prints slides out of sight.
    return f'<div class="picture">{joined(f"<div>{image}</div>" for image in images)}</div>'


def explorer(block: Tag, topic: str) -> Slide:
    """The slide's body is the explorer, so that one grid holds sliders and words."""
    whole = block.select(".riskmin-explorer")[0]
    frame = picture([whole.select("img")[0].extract()])
    controls = f'<div class="sliders" data-prevent-swipe>{whole.decode_contents()}</div>'
    data = {name: str(whole[name]) for name in whole.attrs if name.startswith("data-")}
    attributes = {"class": "body riskmin-explorer"} | data
    return Slide("explorer", "", topic, [frame, controls], attributes=attributes)


def figure(block: Tag, topic: str) -> Slide:
    captions = [f'<div class="caption">{c}</div>' for c in block.select("figcaption > *")]
    images = block.select("img:not(figcaption *)") or [block]
    return Slide("figure", "", topic, [picture(images)], words=captions)


def code(block: Tag, topic: str) -> Slide:
    """The output comes on a click."""
    output = block.select_one(".cell_output")
    results = children(output.extract()) if output else []
    blocks = [
        f'<div class="source">{piece}</div>'
        for listing in block.select("pre")
        for piece in pieces(listing)
    ]
    for result in results:
        printed = result.select_one(":scope > .highlight > pre")
        for piece in pieces(printed) if printed else [result]:
            blocks.append(
                f'<div class="result{" fragment" if blocks else ""}">{piece}</div>'
            )
    return Slide("code" if results else "code silent", "", topic, blocks)


def pieces(listing: Tag) -> list[str]:
    """Cut code where a slide may end: before an unindented line after a blank one."""
    texts = listing.get_text().rstrip().split("\n")
    # Pygments closes its elements at the end of each line.
    lines = listing.decode_contents().split("\n")
    found: list[list[str]] = []
    for before, text, line in zip(["", *texts], texts, lines, strict=False):
        starts_anew = not before.strip() and text[:1].strip()
        if not found or starts_anew or len(found[-1]) == MOST_LINES:
            found.append([])
        found[-1].append(line)
    columns = min(max(map(len, texts)), MOST_COLUMNS) or 1
    return [
        f'<div class="highlight"><pre style="--columns: {columns}">{piece}</pre></div>'
        for piece in ("\n".join(part).rstrip() for part in found)
    ]


SLIDE_FOR = {
    "question": question,
    "box": box,
    "fold": fold,
    "explorer": explorer,
    "figure": figure,
    "code": code,
}
