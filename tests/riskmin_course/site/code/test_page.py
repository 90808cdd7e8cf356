"""A lecturer's exercises in a browser, in a course with no solutions or Practice page.

No request reaches Pyodide's CDN: the folder that `riskmin runtime` makes answers for it.
"""

import json
import shutil

import pytest
from playwright.sync_api import expect

from riskmin_course.cli import main
from riskmin_course.site.code.runtime import CDN, FOLDER

from ...courses import code, notebook, write_course
from ..test_access import AXE, FINDINGS
from ..test_browsers import firefox, webkit
from .exercises import BOOK_EXERCISES, CHECK, IMPORTS, RIGHT, STUB, exercise, job

PAGE = "chapters/1.1-means.html"
WITH_SCIPY = exercise(
    "scipy",
    "def level(p):\n    raise NotImplementedError",
    "from scipy import stats\ncheck_exercise(level, [Case((0.5,), stats.norm.ppf(0.5))])",
)


@pytest.fixture(scope="module")
def site(build, tmp_path_factory):
    """The site is built once before it gets its runtime, and once after."""
    second = exercise(
        "again", *(text.replace("middle", "center") for text in (STUB, CHECK))
    )
    page = notebook("# 1.1 Means", code(IMPORTS), *exercise(), *second, *WITH_SCIPY)
    root = write_course(tmp_path_factory.mktemp("course"), {"1.1-means.ipynb": page})
    (root / "_config.yml").write_text(
        "title: Means\nexecute: {execute_notebooks: cache}\nsphinx:\n"
        "  extra_extensions: [sphinx_proof, sphinx_exercise, riskmin_course.site]\n"
        "parse: {myst_enable_extensions: [colon_fence, dollarmath, substitution]}"
    )
    done = build(root)
    assert done.returncode == 0, done.stdout
    assert "level needs scipy.stats, which Python in the page does not have" in done.stdout
    shutil.copytree(root / "_build/html", root / "_build/html-copy")
    assert main(["runtime", "--book", str(root)]) == 0
    assert build(root).returncode == 0
    (root / "_build/html-copy").rename(root / "_build/html/without-runtime")
    return root / "_build/html"


@pytest.fixture
def open_page(visit, address):
    """Whatever slipped past the routes would go to the test's own server, as the proxy."""
    proxy = {"server": address, "bypass": "127.0.0.1"}
    return lambda name=PAGE, **options: visit(name, proxy=proxy, **options)


def answer_for_the_cdn(page, site):
    def answer(route):
        file = site / FOLDER / route.request.url.removeprefix(CDN)
        route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})

    page.context.route(f"{CDN}*", answer)


def run(page, written):
    """Run her code in the first editor, and return its box when the result is there."""
    box = page.locator(".code-task").first
    box.locator("textarea").fill(written)
    box.locator(".code-run").click()
    expect(box.locator(".code-run")).to_contain_text("Run")
    return box


def test_student_gets_from_her_mistakes_to_a_pass_with_the_sites_own_python(open_page):
    page = open_page()
    loaded = "performance.getEntriesByType('resource').map((file) => file.name).join()"
    for name in ("pyodide", "code-settings", "code-python"):
        assert name not in page.evaluate(loaded)
    expect(page.locator(".code-run").first).to_contain_text("19 MB")

    box = run(page, "def middle(y):\n    print('<i>', y)\n    return np.median(y)")
    expect(box.locator(".code-message")).to_have_text(
        "✗ middle([1, 2, 6]) returned 2, which is too low. Is it the <b>median</b>?"
    )
    expect(box.locator("pre")).to_have_text("<i> [1 2 6]")
    expect(page.locator(".code-run")).to_have_text(["Run", "Run"])

    run(page, "def middle(y):\n    while True: print('again')")
    expect(box).to_contain_text("stopped after 10 seconds")
    expect(box.locator(".code-place")).to_have_text("Line 2: while True: print('again')")
    expect(box.locator("pre")).to_contain_text("the rest is cut")
    page.add_script_tag(path=AXE)
    assert page.evaluate(FINDINGS) == []
    assert page.evaluate("riskminProgress.all()") == []

    run(page, RIGHT)
    expect(box.locator(".code-message")).to_have_text("✓ middle passes all 2 cases")
    page.reload()
    expect(box.locator("textarea")).to_have_value(RIGHT)
    expect(box).to_contain_text("solved this exercise before")
    assert page.evaluate("riskminProgress.all().map((a) => [a.item, a.result])") == [
        ["code/mean", "right"]
    ]


def test_every_solution_of_the_book_passes_with_python_from_the_cdn(open_page, site):
    page = open_page(f"without-runtime/{PAGE}")
    answer_for_the_cdn(page, site)
    page.context.route(f"{CDN}*.wasm", lambda route: route.abort(), times=1)
    box = run(page, RIGHT)
    expect(box).to_contain_text("could not be loaded from cdn.jsdelivr.net")
    with page.expect_download() as download:
        box.get_by_role("link", name="notebook").click()
    assert "def middle" in download.value.path().read_text(encoding="utf-8")

    jobs = [job(e, source, e.coding.solution) for e, source in BOOK_EXERCISES]
    # Right on a computer, where NumPy's integers have 64 bits, and so right here.
    for body, case in [
        ("np.mean(y**2)", "Case(([50_000, 70_000],), 37e8)"),
        ("np.bincount(y)", "Case(([0, 1, 1],), [1, 2])"),
    ]:
        written, check = f"f = lambda y: {body}", f"check_exercise(f, [{case}])"
        imports = IMPORTS.splitlines()
        jobs.append({"code": written, "name": "f", "imports": imports, "check": check})
    jobs.append(jobs[0] | {"code": f"def {jobs[0]['name']}(*_):\n    return 0.123"})
    reports = page.evaluate(
        """async (jobs) => {
            const python = riskminPython(riskminPythonSettings, riskminProgress.root);
            const reports = [];
            for (const job of jobs) {
                reports.push(await python.run(job, { onBytes() {}, onStart() {} }));
            }
            return reports;
        }""",
        jobs,
    )
    assert len(BOOK_EXERCISES) >= 20
    assert [r for r in reports[:-1] if r["result"] != "right"] == []
    assert reports[-1]["result"] == "wrong"


def test_page_on_disk_ends_a_loop_that_python_cannot_and_then_runs_again(open_page, site):
    page = open_page((site / PAGE).as_uri())
    answer_for_the_cdn(page, site)
    page.clock.install()
    box = page.locator(".code-task").first
    box.locator("textarea").fill("import itertools\nsum(itertools.repeat(0))")
    box.locator(".code-run").click()
    expect(box).to_contain_text("Running")
    expect(page.locator(".code-run").last).to_be_disabled()
    page.clock.fast_forward(15_000)
    expect(box).to_contain_text("stopped after 10 seconds")

    box.locator(".code-run").click()
    box.get_by_role("button", name="Stop").click()
    expect(box.locator(".code-message")).to_have_text("Stopped.")
    expect(run(page, RIGHT)).to_have_attribute("data-result", "right")


def test_keyboard_indents_and_is_never_trapped(open_page):
    page = open_page()
    area, button = page.locator("textarea").first, page.locator(".code-run").first
    area.press("Tab")
    expect(button).to_be_focused()
    area.fill("")
    page.keyboard.type("if y:\nx")
    page.keyboard.press("Tab")
    expect(area).to_have_value("if y:\n        x")
    page.keyboard.press("ControlOrMeta+z")
    expect(area).to_have_value("if y:\n    x")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button).to_be_focused()

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").first.click()
    page.reload()
    expect(area).to_have_value(STUB)


def test_phone_has_a_whole_editor_and_nothing_of_the_check(open_page):
    page = open_page(phone=True, color_scheme="dark")
    page.set_viewport_size({"width": 320, "height": 640})
    area = page.locator("textarea").first
    text = page.locator("article.bd-article").inner_text()
    assert "middle is not written" not in text and "level is not written yet" in text
    expect(page.locator(".cell", has_text="middle")).to_be_hidden()
    assert "This exercise needs scipy.stats" in text
    expect(area).to_have_css("font-size", "16px")
    assert area.evaluate("area => area.scrollHeight <= area.clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    area.fill("x = ")
    page.keyboard.insert_text("“a”")
    page.get_by_role("button", name="Indent", exact=True).first.tap()
    expect(area).to_have_value('    x = "a"')
    expect(area).to_be_focused()
    page.add_script_tag(path=AXE)
    assert page.evaluate(FINDINGS) == []

    page.emulate_media(media="print")
    expect(area).to_be_hidden()
    expect(page.locator(".cell", has_text="def middle")).to_be_visible()


def test_without_scripts_the_stub_stays_and_the_notebook_is_offered(open_page):
    page = open_page(java_script_enabled=False)
    expect(page.locator(".cell", has_text="def middle")).to_be_visible()
    expect(page.locator(".code-task a").first).to_be_visible()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_other_browsers_indent_and_run(engine, address):
    unindented = json.dumps(RIGHT.replace("    ", ""))
    script = f"""
        const find = (selector) => document.querySelector(`.code-task ${{selector}}`);
        find("textarea").value = {unindented};
        find("textarea").setSelectionRange(99, 99);
        find(".code-indent").click();
        find(".code-run").click();
        return new Promise((resolve) => setInterval(() => {{
            if (find(".code-run").textContent !== "Stop") {{
                resolve(find(".code-message").textContent);
            }}
        }}, 100));"""
    with engine() as run_script:
        assert run_script(address + PAGE, script) == "✓ middle passes all 2 cases"
