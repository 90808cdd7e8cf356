"""The site by keyboard, by screen reader and on the narrowest phone."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from .pages import MODEL

ROOT = Path(__file__).parents[3]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
# The thousands of elements that draw the formulas are hidden from screen readers.
FINDINGS = """async () => {
    const options = { resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run({ exclude: ["mjx-math"] }, options);
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 99)}`));
}"""
HAS_RING = """element => {
    const { outlineStyle, outlineWidth } = getComputedStyle(element);
    return outlineStyle !== "none" && parseFloat(outlineWidth) >= 2;
}"""


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("index", {}),
        (MODEL, {}),
        (MODEL, {"phone": True, "color_scheme": "dark"}),
        ("practice", {"phone": True}),
        ("chapters/lab.html#v=1&challenge=quantile&vs=huber:1", {}),
        (
            "chapters/lab.html#v=1&view=margin&vs=log(v)",
            {"phone": True, "color_scheme": "dark"},
        ),
        ("search.html?q=MAE", {}),
        (f"slides/{MODEL}.html", {}),
    ],
    ids=str,
)
def test_axe_finds_nothing_serious(visit, name, options):
    assert AXE.exists(), "axe-core is missing. Run `npm ci`, as `make test-site` does."
    page = visit(name, reduced_motion="reduce", **options)
    page.evaluate("probes.unfold()")
    page.add_script_tag(path=AXE)
    assert page.evaluate(FINDINGS) == []


def test_keyboard_reaches_named_controls_and_shows_where_it_is(visit):
    page = visit(MODEL, reduced_motion="reduce")
    page.locator("h1 a").first.focus()
    for _ in range(100):
        page.keyboard.press("Tab")
        focus = page.evaluate("document.activeElement.outerHTML.split('>')[0]")
        assert "mjx-container" not in focus and '<span class="math' not in focus
        if 'type="range"' in focus:
            break
    else:
        pytest.fail("a hundred presses of Tab did not reach the slider")

    fold = page.locator("details.hide > summary").first
    expect(fold).to_have_accessible_name("Show the code")
    buttons = page.locator(".bd-header-article .btn:visible").all()
    for control in [*buttons, fold, page.locator(".copybtn:visible").first]:
        control.focus()
        assert control.evaluate(HAS_RING), control.evaluate("e => e.outerHTML")


@pytest.fixture(scope="module")
def small_course(build, tmp_path_factory):
    """A lecturer's section, with every button in its header and boxes of her own."""
    course = tmp_path_factory.mktemp("course")
    config = (ROOT / "_config.yml").read_text(encoding="utf-8")
    (course / "_config.yml").write_text(config.replace("books: cache", "books: 'off'"))
    (course / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/hers.md\nchapters: [file: chapters/11.01-a.ipynb]"
    )
    (course / "chapters").mkdir()
    section = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_markdown_cell("# 11.01 A\n\nText.\n\n## Part\n\nText.")],
        metadata={"language_info": {"name": "python"}},
    )
    nbformat.write(section, course / "chapters/11.01-a.ipynb")
    (course / "chapters/hers.md").write_text(
        "# Hers\n\n:::{exercise}\n:label: sum\nAdd.\n:::\n\n"
        ":::{solution} sum\nFirst secret.\n:::\n\n"
        ":::{note}\n:class: dropdown\nSecond secret.\n:::\n\n"
        ":::{toggle}\nThird secret.\n:::\n\n"
        ":::{tip}\n:class: dropdown toggle-shown\nNo secret.\n:::\n"
    )
    done = build(course, "-q", RISKMIN_REPOSITORY="https://github.com/owner/book")
    assert done.returncode == 0, done.stdout
    return (course / "_build/html/chapters").as_uri()


def test_fullest_header_fits_from_320_px(visit, small_course):
    page = visit(f"{small_course}/11.01-a.html", phone=True)
    for button in (".fa-github", ".fa-rocket", ".btn-slides-button", ".secondary-toggle"):
        expect(page.locator(f".bd-header-article {button}")).to_be_visible()
    for width in (320, 360, 381):
        page.set_viewport_size({"width": width, "height": 640})
        page.evaluate("riskminMath.ready()")
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_her_own_folds_work_without_javascript(visit, small_course):
    page = visit(f"{small_course}/hers.html", java_script_enabled=False)
    expect(page.get_by_text("secret.").filter(visible=True)).to_have_text(["No secret."])
    for handle in page.locator("article summary").all()[:3]:
        handle.click()
    expect(page.get_by_text("secret.").filter(visible=True)).to_have_count(4)
