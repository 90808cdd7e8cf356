"""How formulas are set and fitted. The page tests try the book's own."""

from playwright.sync_api import expect

from riskmin_course.printing.browser import MATH_IS_READY

INSERT = """async html => {
    const article = document.querySelector("article");
    article.innerHTML = html;
    await riskminMath.typeset(article);
}"""
SUM = " + ".join(f"a_{k} x^{k}" for k in range(9))
PROOF = rf"""<div class="math">\[\begin{{aligned}}
    p(x) &= {SUM} && \text{{by definition}} \\ &\ge 0 && \text{{as assumed}}
\end{{aligned}}\]</div>"""


def test_inserted_formulas_follow_the_width_on_a_page_built_without_math(visit):
    page = visit("running", phone=True)
    assert page.locator("script[src*=tex-chtml]").count() == 0
    cell = r'<td><span class="math">\(\sqrt{a + b + c + d}\)</span></td>'
    table = f'<table class="table"><thead>{"<th>Root</th>" * 4}</thead>{cell * 4}</table>'
    page.evaluate(INSERT, rf'<p><span class="math">\({SUM}\)</span></p>{PROOF}{table}')
    for width, is_narrow in [(390, True), (900, False), (390, True)]:
        page.set_viewport_size({"width": width, "height": 740})
        expect(page.locator("table.stacked")).to_have_count(int(is_narrow))
        page.evaluate(MATH_IS_READY)
        assert page.locator(".math-reason").count() == 2 * is_narrow
        for probe in ("texErrors", "missingSymbols", "cutFormulas"):
            assert page.evaluate(f"probes.{probe}()") == []


def test_first_screen_is_set_first(visit):
    page = visit("running")
    page.evaluate(
        """document.addEventListener("riskmin-typeset", () => {
            const formulas = [...document.querySelectorAll(".math")];
            window.first = formulas.map(formula => formula.children.length);
        }, { once: true })"""
    )
    page.evaluate(INSERT, r'<p><span class="math">\(x\)</span></p>' * 100)
    done = page.evaluate("first")
    assert all(done[:15]) and not any(done[50:])
    assert page.evaluate("probes.texErrors()") == []
