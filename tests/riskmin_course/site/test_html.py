"""Read the HTML of every built page."""

import functools
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

import riskmin.notebook
import riskmin.tables

from .pages import MODEL, SECTIONS, SOURCES, every_page, parse


@functools.cache
def anchors(path):
    return {element["id"] for element in parse(path).select("[id]")}


@every_page
def test_internal_links_lead_somewhere(site, name):
    path = site / "chapters" / f"{name}.html"
    for element in parse(path).select("a[href], link[href], [src]"):
        url = urlsplit(element.get("href") or element["src"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), url
            if url.fragment and not url.fragment.startswith("v="):  # The lab's state.
                assert unquote(url.fragment) in anchors(target), url


@every_page
def test_no_id_is_used_twice(site, name):
    ids = Counter(e["id"] for e in parse(site / "chapters" / f"{name}.html").select("[id]"))
    assert [name for name, count in ids.items() if count > 1] == []


def test_every_term_and_synonym_shows_a_definition(site):
    definitions = parse(site / "chapters/glossary.html").select(".glossary dd")
    assert len(definitions) > 200
    for definition in definitions:
        assert not definition.get_text().strip().startswith("See "), definition
        assert len(definition.get_text().split()) > 8, definition


@every_page
def test_page_is_light_and_offers_its_source(site, name):
    path = site / "chapters" / f"{name}.html"
    assert path.stat().st_size < 1_500_000
    download = path.parent / parse(path).select_one("a.btn-download-source-button")["href"]
    assert download.read_bytes() == next(p for p in SOURCES if p.stem == name).read_bytes()


@pytest.mark.parametrize("name", SECTIONS)
def test_numbers_start_at_one_in_each_section(site, name):
    captions = parse(site / "chapters" / f"{name}.html").select(".caption-number")
    assert {"Exercise 1", "Exercise 2"} <= {caption.text.strip() for caption in captions}


@pytest.mark.parametrize("module", [riskmin, riskmin.notebook, riskmin.tables])
def test_reference_lists_every_public_name(site, module):
    names = {f"{module.__name__}.{name}" for name in module.__all__}
    assert names <= anchors(site / "chapters" / "api.html")


def test_unused_parts_of_mathjax_are_left_out(site):
    files = (site / "_static" / "mathjax").rglob("*")
    assert 1e6 < sum(file.stat().st_size for file in files) < 3e6


def test_every_figure_of_a_section_has_its_caption(site):
    page = parse(site / "chapters" / f"{MODEL}.html")
    captions = page.select(".cell:has(img) + .riskmin-caption")
    assert len(captions) == len(page.select(".cell:has(img)")) > 0
