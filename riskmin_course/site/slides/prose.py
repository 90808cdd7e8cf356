"""Cut running text into the steps in which a slide shows it."""

import html
import re
from collections.abc import Iterable
from itertools import pairwise

from bs4 import BeautifulSoup, Tag

from .marks import is_own
from .outline import children

SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def joined(blocks: Iterable[Tag | str]) -> str:
    return "".join(map(str, blocks))


def parsed(markup: str) -> list[Tag]:
    return children(BeautifulSoup(markup, "html.parser"))


def is_display(block: Tag) -> bool:
    """Tell an equation, a table or a list from a paragraph."""
    return block.name != "p" and not is_own(block)


def continues(before: Tag, block: Tag) -> bool:
    """Tell whether two blocks are one sentence: "Then", an equation, "for all x"."""
    if is_display(block):
        return not is_display(before)
    return is_display(before) and block.get_text().lstrip()[:1].islower()


def groups(blocks: list[Tag]) -> list[list[Tag]]:
    """Keep together the blocks that a sentence runs through."""
    found = [blocks[:1]] if blocks else []
    for before, block in pairwise(blocks):
        if continues(before, block):
            found[-1].append(block)
        else:
            found.append([block])
    return found


def steps(blocks: list[Tag], look: str = "step") -> list[str]:
    """Let each paragraph after the first come on a click, with its display."""
    return [
        f'<div class="{look}{" fragment" if at else ""}">{joined(group)}</div>'
        for at, group in enumerate(groups(blocks))
    ]


def by_item(block: Tag) -> list[Tag]:
    """Make a list of each item, so that a slide can stop between any two."""
    if block.name == "ul":
        return parsed(joined(f"<ul>{item}</ul>" for item in children(block)))
    if block.name == "ol":
        look = " ".join(block.get_attribute_list("class"))
        items = enumerate(children(block), start=int(str(block.get("start", "1"))))
        return parsed(
            joined(f'<ol class="{look}" start="{n}">{li}</ol>' for n, li in items)
        )
    return [block]


def by_sentence(block: Tag) -> list[Tag]:
    if block.name != "p":
        return by_item(block)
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
    return parsed(joined(f"<p>{line}</p>" for line in lines))
