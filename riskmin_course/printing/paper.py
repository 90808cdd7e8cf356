"""A short document, such as an exam, before it gets a format."""

from typing import NamedTuple


class Paper(NamedTuple):
    r"""A title in plain text, and a body in HTML.

    A formula is an element of the class `math` that holds `\(...\)` or `\[...\]`, and an
    image has a `data:` address. Every format lays out these classes:

    - `div.course`, the line above the title, and `div.name`, where a student signs;
    - `span.points`, at the right end of its line;
    - `div.room`, with `data-lines` lines to write on;
    - `span.blank`, a line for a short answer, and `span.box`, a box to tick;
    - `div.together`, which no page break splits.
    """

    title: str
    body: str
