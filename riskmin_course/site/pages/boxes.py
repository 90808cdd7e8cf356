"""Mend the HTML that Sphinx's extensions write for boxes, folds and code."""

from bs4 import BeautifulSoup, Comment, Tag

SCREEN_ONLY = "screen only"


def fold(body: BeautifulSoup) -> None:
    """Turn solutions and other dropdowns into `<details>`, which needs no script."""
    for box in body.select(".solution.admonition, .admonition.dropdown, .toggle"):
        if title := box.select_one(":scope > .admonition-title"):
            box.name, title.name = "details", "summary"
            box["class"] = " ".join([*box.get_attribute_list("class"), "folded-box"])
            details = box
        else:
            details = box.wrap(body.new_tag("details"))
            details.insert(0, body.new_tag("summary", string="Show more"))
        if box.css.match(".toggle-shown"):
            details["open"] = ""


def drop_repeated_ids(body: BeautifulSoup) -> None:
    """sphinx-proof and sphinx-exercise give one id to all boxes of a kind."""
    for proof in body.select("#proof"):
        proof["class"] = " ".join([*proof.get_attribute_list("class"), "proof-text"])
    for part in body.select("#proof, .admonition > section[id$='-content']"):
        del part["id"]


def name_code_folds(body: BeautifulSoup) -> None:
    """Let a screen reader say "Show the code" in place of "Toggle hidden content"."""
    for summary in body.select("details.hide > summary"):
        del summary["aria-label"]


def mark_indents(body: BeautifulSoup) -> None:
    """Tell the style sheet how far each line of code is indented, for when it wraps."""
    for code in body.select(".cell_input .highlight > pre"):
        lines: list[Tag] = [body.new_tag("span")]
        for child in list(code.children):
            child.extract()
            pieces = (
                [child] if isinstance(child, Tag) else child.get_text().splitlines(True)
            )
            for piece in pieces:
                lines[-1].append(piece)
                if (piece if isinstance(piece, str) else piece.get_text()).endswith("\n"):
                    lines.append(body.new_tag("span"))
        for line in filter(Tag.get_text, lines):
            text = line.get_text()
            line["class"] = "code-line"
            if indent := len(text) - len(text.lstrip(" ")):
                line["style"] = f"--indent: {indent}ch"
            code.append(line)


def mark_screen_only(body: BeautifulSoup) -> None:
    """Follow `<!-- screen only -->`. Before a heading, it covers all that is under it."""
    for comment in body.find_all(string=lambda text: isinstance(text, Comment)):
        if comment.strip() == SCREEN_ONLY and (block := comment.find_next(True)):
            block["class"] = " ".join([*block.get_attribute_list("class"), "screen-only"])
