"""Links, the glossary and the search take the reader to the very place."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]


def assert_at_top(element):
    expect(element).to_be_visible()
    assert 45 < element.bounding_box()["y"] < 150  # Under the header.


def test_wrong_anchors_and_tags_are_warnings(build, tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    config = tmp_path / "_config.yml"
    config.write_text(config.read_text().replace("notebooks: cache", "notebooks: 'off'"))
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/a.md\nchapters: [file: chapters/b.ipynb]"
    )
    (tmp_path / "chapters").mkdir()
    (tmp_path / "chapters/a.md").write_text(
        "# A\n\n" + " ".join(f"[x](b.ipynb#{label})" for label in ("rule", "sum", "typo"))
    )
    text = "# B\n\n$$0$$\n\n$$1$$ (sum)\n\n:::{prf:lemma} A rule\n:label: rule\nTrue.\n:::"
    cells = [
        nbformat.v4.new_markdown_cell(text + "\n\nSee {eq}`sum`."),
        nbformat.v4.new_code_cell("1", metadata={"tags": ["checks:nothing"]}),
    ]
    metadata = {"language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
    nbformat.write(notebook, tmp_path / "chapters/b.ipynb")

    first, second = re.findall("WARNING: .*", build(tmp_path, "-n").stdout)
    assert "'typo'" in first and "checks:nothing names no result" in second
    pages = tmp_path / "_build/html/chapters"
    links = re.findall(r'href="b.html#(.*?)"', (pages / "a.html").read_text("utf-8"))
    assert links == ["rule", "equation-sum", "typo"]
    assert 'href="#equation-sum">(2)<' in (pages / "b.html").read_text("utf-8")


@pytest.mark.parametrize("phone", [False, True])
def test_link_lands_on_its_target_below_many_formulas(visit, phone):
    page = visit("chapters/11.03-l2-loss.html#l2-ex-parabola", phone=phone)
    assert_at_top(page.locator("#l2-ex-parabola"))


def test_link_unfolds_its_target(visit):
    page = visit("11.03-l2-loss")
    for name, fold in [("hinted", ".exercise details"), ("solved", ".solution section")]:
        target = page.locator(f"{fold} p").first
        expect(target).to_be_hidden()
        target.evaluate("(e, name) => { e.id = name; location.hash = name }", name)
        assert_at_top(target)


def test_initial_leads_to_its_first_entry(visit):
    page = visit("glossary", phone=True)
    terms = page.locator(".glossary dt")
    initials = [text[0].upper() for text in terms.all_text_contents()]
    letters = page.locator(".initials a")
    assert letters.all_text_contents() == sorted(
        set(re.findall("[A-Z]", "".join(initials)))
    )
    letters.filter(has_text="M").tap()
    page.wait_for_url("**#term-*")
    entry = terms.nth(initials.index("M"))
    expect(entry).to_be_in_viewport()


def test_search_shows_prose_and_lands_on_the_entry(visit):
    page = visit("index")
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("Huber")
    page.keyboard.press("Enter")
    page.locator("h2", has_text="Search Results").wait_for(state="attached")
    page.wait_for_load_state("networkidle")
    page.evaluate("riskminMath.ready()")
    results = page.locator("ul.search")
    expect(results.locator("a[href*='11.05'][href*='#']").first).to_be_visible()
    expect(results.locator(".context mjx-container").first).to_be_attached()
    for excerpt in results.locator(".context").all_inner_texts():
        assert not re.search(r"\\|\bimport \w|np\.|check_|Show the code", excerpt)

    page.locator(".definitions dt").get_by_role(
        "link", name="Huber loss", exact=True
    ).click()
    page.wait_for_url("**/glossary.html#*")
    page.evaluate("riskminMath.ready()")
    assert_at_top(page.locator("#term-Huber-loss"))


@pytest.mark.parametrize("from_disk", [False, True])
def test_search_defines_a_term_at_once(visit, site, address, from_disk):
    search = f"{site.as_uri()}/search.html" if from_disk else f"{address}search.html"
    page = visit(search)
    for query, words in [
        ("MAE", "conditional medians"),
        ("L1 loss", "conditional medians"),
        ("pinball", "quantile regression"),
        ("pseudo-residual", "higher prediction"),
    ]:
        page.goto(f"{search}?q={query}")
        expect(page.locator(".definitions dd").first).to_contain_text(words)
        page.locator("h2", has_text="Search Results").wait_for(state="attached")
        page.wait_for_load_state("networkidle")
        links = page.locator(".definitions dt > a:visible, .search > li > a:visible")
        addresses = links.evaluate_all("links => links.map(link => link.href)")
        assert len(addresses) == len(set(addresses))


def test_contents_drawer_closes_on_the_chosen_heading(visit):
    page = visit("notation", phone=True, reduced_motion="reduce")
    page.locator("button.secondary-toggle").tap()
    link = page.locator("dialog[open] a").nth(1)
    heading = page.locator(link.get_attribute("href"))
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert_at_top(heading)


def test_back_keeps_an_open_proof_and_a_typed_answer_from_disk(visit, site):
    page = visit(f"{site.as_uri()}/chapters/11.03-l2-loss.html", reduced_motion="reduce")
    proof = page.locator("details:has(.proof-text)").first
    box = page.locator(".answers input").first
    proof.locator("summary").first.click()
    box.fill("3/7")
    page.get_by_role("link", name="Notation").first.click()
    page.wait_for_url("**/notation.html")
    page.go_back()
    page.evaluate("riskminMath.ready()")
    expect(box).to_have_value("3/7")
    expect(box).to_be_in_viewport()
    expect(proof).to_have_attribute("open", "")
    assert page.locator("article details[open]").count() == 1
