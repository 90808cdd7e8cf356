"""Every use of what Sphinx and its extensions do not document.

A new release of one of them may break this file, so pyproject.toml gives each an upper
bound. The rest of the site keeps to their public interfaces and to the HTML they write.
"""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.search import js_index

# For each page and each kind of numbered box, the number of each label.
Numbers = dict[str, dict[str, dict[str, tuple[int, ...]]]]
# A page's link targets by name. Each has its line, its id and its title.
Anchors = dict[str, tuple[int | None, str, str]]


def has_warned(app: Sphinx) -> bool:
    return app._warncount > 0


def forget_pages(app: Sphinx) -> None:
    """Make the next build read every page again."""
    Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)


def page_scripts(app: Sphinx) -> list[Any]:
    """The scripts of the page being written, each with `filename` and `attributes`."""
    return app.builder._js_files  # type: ignore[attr-defined]


def page_styles(app: Sphinx) -> list[Any]:
    """The style sheets of the page being written, in the same form."""
    return app.builder._css_files  # type: ignore[attr-defined]


def written_page(app: Sphinx, page: str) -> Path:
    return Path(app.builder.get_outfilename(page))  # type: ignore[attr-defined]


def header_buttons(context: dict[str, Any]) -> list[dict[str, Any]]:
    """The buttons above a page. sphinx-book-theme has added its own by priority 501."""
    return context.get("header_buttons", [])


def anchors(env: BuildEnvironment, page: str) -> Anchors:
    """The names that MyST accepts after the `#` of a link to the page."""
    return env.metadata[page].setdefault("myst_slugs", {})


def numbers(env: BuildEnvironment) -> Numbers:
    return env.toc_fignumbers


def set_numbers(env: BuildEnvironment, new: Numbers) -> None:
    env.toc_fignumbers = new


def set_equation_number(env: BuildEnvironment, label: str, number: int) -> None:
    """Tell references to an equation of the page being read which number it has."""
    env.domaindata["math"]["objects"][label] = (env.docname, number)


def result_name(env: BuildEnvironment, label: str) -> str | None:
    """Return "Theorem 2" for the label of a page's second sphinx-proof theorem."""
    result = vars(env).get("proof_list", {}).get(label)
    if result is None:
        return None
    of_its_kind = numbers(env).get(result["docname"], {}).get(result["countertype"], {})
    return " ".join([result["realtype"].title(), *map(str, of_its_kind.get(label, ()))])


def code_cells(document: nodes.Element) -> list[nodes.container]:
    """The code cells of a notebook, as MyST-NB has read them."""
    boxes = document.findall(nodes.container)
    return [box for box in boxes if box.get("nb_element") == "cell_code"]


def cell_index(cell: nodes.Element) -> int:
    """The place of a cell in its notebook, counted from 0."""
    return cell["cell_index"]


def cell_tags(cell: nodes.container) -> list[str]:
    return cell["cell_metadata"].get("tags", [])


def leave_unfolded(cell: nodes.container) -> None:
    """Keep MyST-NB from folding a cell. It does so in a post-transform of priority 199."""
    cell["hide_mode"] = None


def dropdowns(document: nodes.Element) -> list[nodes.container]:
    """The `{dropdown}` boxes of a page, as sphinx-design has read them."""
    boxes = document.findall(nodes.container)
    return [box for box in boxes if box.get("design_component") == "dropdown"]


def add_dropdown_classes(dropdown: nodes.container, *classes: str) -> None:
    """Add classes to the node, and to the `<details>` that sphinx-design makes of it."""
    dropdown["classes"] += classes
    dropdown["container_classes"] += classes


def copied_files(env: BuildEnvironment) -> set[str]:
    """The images and downloads that the pages now use, by their paths in the site."""
    images = {f"_images/{name}" for _pages, name in env.images.values()}
    return images | {f"_downloads/{name}" for _pages, name in env.dlfiles.values()}


def link_target(link: nodes.Element) -> tuple[str, str]:
    """The page and the fragment of a Markdown link that MyST has yet to resolve."""
    return link["reftarget"], link.get("reftargetid") or ""


def drop_unused_search_words(app: Sphinx) -> None:
    """Sphinx keeps the words of removed text in its index, as keys that lead to no page."""
    file = Path(app.outdir, "searchindex.js")
    index = js_index.loads(file.read_text(encoding="utf-8"))
    for kind in ("terms", "titleterms"):
        index[kind] = {word: pages for word, pages in index[kind].items() if pages != []}
    file.write_text(js_index.dumps(index), encoding="utf-8")
