"""Put a bar of initials above the glossary."""

from string import ascii_uppercase

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def add_initials(_app: Sphinx, doctree: nodes.document, _page: str) -> None:
    """Link each letter to its first entry."""
    glossaries = list(doctree.findall(addnodes.glossary))
    if not glossaries:
        return
    first: dict[str, str] = {}
    for glossary in glossaries:
        for term in glossary.findall(nodes.term):
            first.setdefault(term.astext()[0].upper(), term["ids"][0])
    bar = nodes.paragraph(classes=["initials"])
    bar += [
        nodes.reference("", letter, refid=first[letter])
        for letter in ascii_uppercase
        if letter in first
    ]
    parent = glossaries[0].parent
    parent.insert(parent.index(glossaries[0]), bar)
