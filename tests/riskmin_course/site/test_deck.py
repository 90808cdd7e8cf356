"""The rules by which a page is cut into slides, on small pages of HTML."""

import pytest
from bs4 import BeautifulSoup

from riskmin_course.printing.decks import deck_path
from riskmin_course.site.slides import marks
from riskmin_course.site.slides.deck import slides

SHOW, HIDE = (marks.comment(kind).astext() for kind in (marks.SHOWN, marks.HIDDEN))
FIGURE = '<div class="cell"><div class="cell_output"><img src="a.png"></div></div>'
CAPTION = "<p>Figure 1. Caption.</p>"
CODE = """<div class="cell"><div class="cell_input"><pre>input</pre></div>
    <div class="cell_output"><div><div class="highlight"><pre>output</pre></div></div>
    </div></div>"""
THEOREM = """<div class="proof theorem admonition" id="t"><p class="admonition-title">
    <span class="caption-number">Theorem 1 </span> (Name)</p><section><p>Claim.</p>
    <div class="math" id="e"><span class="eqno">(1)</span>x=y</div></section></div>"""
PROOF = '<div class="proof admonition" id="proof"><p>Proof. Reason.</p></div>'
FOLD = '<details class="sd-dropdown"><summary>Aside</summary><p>Folded.</p></details>'
EXERCISE = '<div class="exercise admonition"><section><p>Task.</p></section></div>'
CLAIM = "Claim. (1) x=y"


def own(text):
    return marks.comment(marks.OWN, f"<div><p>{text}</p></div>").astext()


def cut(body):
    page = BeautifulSoup(body, "html.parser")
    marks.apply_marks(page)
    return slides(page, "Title", "Book")


def page_with(blocks):
    return f"<section><h1>Mine</h1><p>Why?</p><p>Said.</p>{blocks}</section>"


def words(markup):
    return " ".join(BeautifulSoup(markup, "html.parser").stripped_strings)


def shown(blocks):
    """Return the words on each slide after the first, with its proof after an arrow."""
    return [
        " ↓ ".join(words(part.content()) for part in (slide, *slide.below))
        for slide in cut(page_with(blocks))[1:]
    ]


def test_lecturers_own_page_is_cut_by_the_same_rules():
    deck = cut("""<section><h1>Mine</h1><section><h2>Part</h2><p>Introduction.</p>
        <p class="riskmin-caption">Figure 1. Without a figure.</p>
        <div class="proof admonition" id="proof"><p>Proof. Of nothing.</p></div>
        <p>Spoken.</p><p>Then</p><div class="math">x</div><p>for all x.</p><p>Look.</p>
        <figure><img src="mine.png"><figcaption><p>My photo</p></figcaption></figure>
        <details class="sd-dropdown"><summary>Aside</summary><p>Folded.</p></details>
        <p>Said too.</p>
        <div class="proof example admonition"><p>Is <em>A. B</em> &lt;b&gt;? Take
        <span class="bound">x.</span> Done.</p></div></section></section>""")
    assert [(words(s.lead), [*map(words, s.blocks + s.words)], s.notes) for s in deck] == [
        ("", [], []),
        (
            "",
            ["Introduction."],
            ['<p class="riskmin-caption">Figure 1. Without a figure.</p>'],
        ),
        ("", ["Proof. Of nothing."], []),
        ("", ["Then x for all x."], ["<p>Spoken.</p>"]),
        ("Look.", ["", "My photo"], ["<p>Said too.</p>"]),
        ("", ["Is A. B <b>?", "Take x.", "Done."], []),
    ]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        # Without marks.
        (f"{CODE}<p>Reading.</p><p>More.</p>", ["Said. input output Reading."]),
        (f"{CODE}<p>Reading.</p>{CODE}", ["Said. input output Reading.", "input output"]),
        (f"{CODE}<p>Next:</p>{CODE}", ["Said. input output", "Next: input output"]),
        (f"{FIGURE}<p>Reading.</p>", ["Said. Reading."]),
        (f"{FIGURE}{CAPTION}<p><strong>So.</strong></p>", ["Said. Figure 1. Caption. So."]),
        (f"{THEOREM}{FOLD}{PROOF}{EXERCISE}", [f"{CLAIM} ↓ {CLAIM} Reason."]),
        (f"<section><h2>Exercises</h2><p>Try.</p>{EXERCISE}</section>", []),
        (CODE.replace("<pre>output</pre>", "<img>"), ["Said. input", ""]),
        ('<div class="cell"><pre>import a\nfrom b import (\n    c,\n)</pre></div>', []),
        # A slide's own text.
        (f"{own('In.')}{CODE}{own('Out.')}<p>More.</p>", ["In. input output Out."]),
        (f"{own('Alone.')}<p>More.</p>{THEOREM}", ["Alone.", CLAIM]),
        (f"{THEOREM}{PROOF}{own('Out.')}", [f"{CLAIM} Out. ↓ {CLAIM} Reason."]),
        (f"{THEOREM}{own('Out.')}{FIGURE}", [f"{CLAIM} Out.", ""]),
        (f"{THEOREM}{own('In:')}{FIGURE}", [CLAIM, "In:"]),
        (f"{THEOREM}{own('Out.')}{own('In.')}{FIGURE}", [f"{CLAIM} Out.", "In."]),
        (f"{THEOREM}{SHOW}{own('Alone.')}{FIGURE}", [CLAIM, "Alone.", ""]),
        (f"{FIGURE}{own('Out.')}{CAPTION}", ["Said. Figure 1. Caption. Out."]),
        (f"{THEOREM}{own('Then')}<div class='math'>z</div>", [CLAIM, "Then z"]),
        # Hidden blocks.
        (f"{HIDE}{THEOREM}{PROOF}", []),
        (f"{THEOREM}{HIDE}{PROOF}", [CLAIM]),
        (
            f"{HIDE}{FIGURE}<p><strong>Figure 1.</strong> Caption.</p>{CODE}",
            ["input output"],
        ),
        (f"{FIGURE}{HIDE}{CAPTION}", ["Said."]),
        (f"{CODE}{HIDE}{CODE}<p>Reading.</p>", ["Said. input output"]),
        (f"{HIDE}{own('Short.')}<p><strong>Long.</strong></p>", ["Short."]),
        (f"<p>Then</p>{HIDE}<div class='math'>z</div>", []),
        (THEOREM.replace("<p>Claim", f"{own('Mine.')}{HIDE}<p>Claim"), ["Mine. (1) x=y"]),
        (
            f"<section><h2>A</h2>{HIDE}</section><section><h2>B</h2>{CODE}"
            f"<section><h3>C</h3>{CODE}</section></section><section><h2>D</h2>{THEOREM}</section>",
            [CLAIM],
        ),
        # Shown blocks.
        (f"{SHOW}<p>Mine.</p><p>More.</p>", ["Mine."]),
        (f"{SHOW}{FOLD}{SHOW}{EXERCISE}", ["Folded.", "Task."]),
        (f"{SHOW}<section><h2>A</h2><p>One.</p><p>Two.</p></section>", ["One. Two."]),
        (f"{SHOW}", []),
    ],
)
def test_what_goes_on_which_slide(blocks, expected):
    assert shown(blocks) == expected


def test_own_text_replaces_the_opening_paragraph():
    [slide] = cut(f"<section><h1>Mine</h1>{own('Short?')}<p>Long?</p></section>")
    assert (words(slide.content()), slide.notes) == ("Short?", ["<p>Long?</p>"])


def test_what_is_cited_by_number_is_recalled_even_if_it_is_hidden():
    def citing(label, text):
        link = f'<a class="internal" href="page.html#{label}">{text}</a>'
        return shown(f"{HIDE}{THEOREM}{own(link)}")

    assert citing("e", "(1)") == ["(1) (1) x=y"]
    assert citing("t", "Theorem 1") == [f"Theorem 1 Theorem 1 Name {CLAIM}"]
    assert citing("t", "some words") == ["some words"]


def test_options_of_a_copy_without_solutions_are_still_a_vote():
    quiz = '<div class="quiz admonition"><p>Which?</p><p>A. This</p><p>B. That</p></div>'
    slide = BeautifulSoup(cut(page_with(quiz))[1].html(), "html.parser")
    assert [option.text for option in slide.select(".option")] == ["A. This", "B. That"]
    assert not slide.select(".fragment")


@pytest.mark.parametrize("body", ["", "Loose words", "<hr><style>p {}</style>"])
def test_page_with_nothing_to_show_has_its_title(body):
    assert [(slide.title, slide.content()) for slide in cut(body)] == [("Title", "")]


def test_sections_of_the_same_name_in_two_folders_have_two_decks():
    pages = ["chapters/trees", "week-1/trees", "week-2/trees", "trees"]
    assert len({*map(deck_path, pages)}) == len(pages)
