"""Make the glossary quick to use: initials, synonyms that explain, and terms for search."""

import json
import re
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from .. import internals


def add_initials(_app: Sphinx, doctree: nodes.document, _page: str) -> None:
    """Put a bar above the glossary that links each letter to its first entry."""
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


def explain_synonyms(_app: Sphinx, doctree: nodes.document, _page: str) -> None:
    """Where an entry says only "See Quantile loss.", repeat that definition after it."""
    definitions = {
        term["ids"][0]: term.parent[-1]
        for glossary in doctree.findall(addnodes.glossary)
        for term in glossary.findall(nodes.term)
    }
    originals = {name: definition.deepcopy() for name, definition in definitions.items()}
    for definition in definitions.values():
        link = definition.next_node(nodes.reference)
        if link is None or link.get("refid") not in originals:
            continue
        if re.fullmatch(rf"See {re.escape(link.astext())}\.?", definition.astext().strip()):
            first, *others = originals[link["refid"]].deepcopy().children
            lead = nodes.emphasis("", "", nodes.Text("Under "), link, nodes.Text(": "))
            first.insert(0, lead)
            definition[:] = [first, *others]


def write_terms(app: Sphinx, error: Exception | None) -> None:
    """Write every entry into a script, which the search page can load even from disk."""
    if error or app.builder.format != "html":
        return
    objects = app.env.get_domain("std").get_objects()
    entries = []
    for page in sorted({page for _, _, kind, page, *_ in objects if kind == "term"}):
        address = app.builder.get_target_uri(page)
        path = internals.written_page(app, page)
        written = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for link in written.select(".glossary .headerlink"):
            link.decompose()
        for link in written.select(".glossary a[href]"):
            link["href"] = urljoin(address, str(link["href"]))
        entries += [
            {
                "term": term.get_text(),
                "address": f"{address}#{term['id']}",
                "definition": term.find_next_siblings("dd", limit=1)[0].decode_contents(),
            }
            for term in written.select(".glossary > dt[id]")
        ]
    script = f"globalThis.riskminTerms = {json.dumps(entries)};\n"
    Path(app.outdir, "_static", "glossary-terms.js").write_text(script, encoding="utf-8")
