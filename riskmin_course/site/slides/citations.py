"""Repeat on a slide the equations and results of its page that it cites by number."""

import html
from copy import copy
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from .kinds import Slide, title_of
from .outline import remove_hidden_parts
from .prose import joined, parsed


def citable(page: BeautifulSoup) -> dict[str, str]:
    """Return, by label, the HTML that recalls each equation and result of a page.

    Labels move from `id` to `data-id`, because a deck may show a thing twice. A link that
    cites one by number gets `data-cites`.
    """
    for target in page.select("div.math[id], .proof.admonition[id]:not(#proof)"):
        target["data-id"] = target.attrs.pop("id")
    found, numbers = {}, {}
    for target in page.select("[data-id]:not(.solution *)"):
        number = target.select_one(":scope > .eqno, :scope > p > .caption-number")
        if number is None:
            continue
        label, again = str(target["data-id"]), copy(target)
        numbers[label] = number.get_text().strip("# \n")
        for anchor in again.select(".headerlink"):
            anchor.extract()
        if again.css.match(".math"):
            found[label] = str(again)
        else:
            remove_hidden_parts(again)
            for section in again.select("section"):
                section.unwrap()
            name = f"<p>{title_of(again)}</p>"
            found[label] = f'{name}<div class="statement">{again.decode_contents()}</div>'
    for link in page.select("a.internal[href]"):
        label = urlsplit(str(link["href"])).fragment
        if numbers.get(label) == link.get_text().strip():
            link["data-cites"] = label
    return found


def add_recalls(slide: Slide, sources: dict[str, str]) -> None:
    """static/slides.js shows each of them where it is cited and not on the screen."""
    links = [a for part in parsed(slide.content()) for a in part.select("[data-cites]")]
    for label in dict.fromkeys(str(link["data-cites"]) for link in links):
        # What only a quiz's answers cite would be a hint.
        citing = (link for link in links if link["data-cites"] == label)
        is_secret = all(link.css.closest(".verdict, .clue") for link in citing)
        look = (
            '"recall verdict fragment" data-fragment-index="1"' if is_secret else '"recall"'
        )
        opening = f'<div class={look} data-recalls="{html.escape(label)}">'
        slide.recalls.append(joined([opening, sources[label], "</div>"]))
    for step_down in slide.below:
        add_recalls(step_down, sources)
