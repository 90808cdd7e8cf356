import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from riskmin_course import book
from riskmin_course.assessment import exam
from riskmin_course.assessment.bank import families_of, private_variants
from riskmin_course.assessment.sheet import draw_variants, sheet_and_key
from riskmin_course.cli import main
from riskmin_course.printing import paper
from riskmin_course.printing.browser import MATH_IS_READY, chromium
from riskmin_course.problems import FAMILIES, Number

CORE = [key for key in book.sections() if key.startswith("11.")]
EVERY_FAMILY = [(family, family.problem(1)) for family in FAMILIES.values()]


@pytest.fixture
def no_chromium(monkeypatch):
    monkeypatch.setenv("RISKMIN_CHROMIUM", "none")


def sheet(folder, flags):
    assert main(["sheet", str(folder), *flags.split()]) == 0
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def problems(variants):
    return [problem for variant in variants for _, problem in variant]


def test_drawn_seed_is_printed_and_gives_the_same_files(tmp_path, no_chromium, capsys):
    flags = "--sections 11.03 --variants 2"
    first = sheet(tmp_path / "first", flags)
    assert set(first) == {"sheet-1.html", "sheet-2.html", "key-1.html", "key-2.html"}
    printed = capsys.readouterr().out
    assert "These are HTML files" in printed and "Chromium was not found" in printed
    seed = re.search(r"Seed: (\d+)", printed)[1]
    assert sheet(tmp_path / "again", f"{flags} --seed {seed}") == first
    assert sheet(tmp_path / "other", flags) != first
    assert not any(seed.encode() in content for content in first.values())


def test_variants_ask_alike_and_repeat_neither_each_other_nor_the_site():
    variants = draw_variants(["11.03", "11.05"], 20, 0, 45, named=True)
    (families,) = {tuple(family for family, _ in variant) for variant in variants}
    assert len(set(families)) < len(families)  # The hard case: some stand twice.
    assert len(set(problems(variants))) == 20 * len(families)
    public = {problem for family in families for problem in family.public_variants()}
    assert not public & set(problems(variants))


def test_tutorial_sheet_is_no_preview_of_the_exam_with_its_seed():
    tutorial, final = (draw_variants(["11.03"], 1, 7, m, named=True) for m in (None, 13))
    assert not set(problems(tutorial)) & set(problems(final))


def test_sheet_on_the_whole_course_has_one_problem_a_section(tmp_path, no_chromium):
    key = sheet(tmp_path, "--seed 1")["key-1.html"].decode()
    assert re.findall(r"Solution \(section (\S+)\)", key) == CORE


def test_family_that_runs_out_is_left_out_by_name(capsys):
    small = FAMILIES["hinge-total"]
    assert private_variants([small], 100, 1, "tutorial") == {}
    assert f'Left out "{small.title}"' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("keys", "minutes"),
    [(CORE, 10), (CORE, 90), (CORE, 240), (CORE[2:5], 30), (CORE[5:11], 60)],
)
def test_exam_fills_its_time_and_covers_the_named_sections(keys, minutes):
    named = keys != CORE
    for seed in range(3):
        chosen = exam.choose(families_of(keys, graded=True), minutes, seed, cover=named)
        assert 0.9 * minutes <= sum(family.minutes for family in chosen) <= minutes
        assert all(family.graded for family in chosen)
        covered = {family.section for family in chosen}
        # Before a section gets a second problem, each gets one.
        assert covered == set(keys) or (not named and len(covered) == len(chosen))


def test_key_has_every_answer_and_the_exam_has_none():
    questions, key = (
        BeautifulSoup(page.body, "html.parser")
        for page in sheet_and_key(EVERY_FAMILY, 1, 90)
    )
    assert questions.select(".solution, .slips, .part strong") == []
    assert all(re.fullmatch(r"Problem \d+", h.contents[0]) for h in questions.select("h2"))
    assert len(key.select(".solution")) == len(FAMILIES)
    points = sum(int(tag.text.split()[0]) for tag in questions.select(".points"))
    assert f" {points} points · 90 minutes" in questions.text

    parts = [(part, problem) for _, problem in EVERY_FAMILY for part in problem.parts]
    for box, (part, problem) in zip(key.select(".part > strong"), parts, strict=True):
        if isinstance(part, Number):
            shown = re.search(r"(-?[\d.]+)\\\)$", box.text)[1]
            assert abs(Fraction(shown) - Fraction(part.key)) <= problem.tolerance
        else:
            assert [box.text] == [o.text for o in part.options if o.correct]


def test_html_typesets_every_family_offline_within_the_margins(needs_chromium):
    _, key = sheet_and_key(EVERY_FAMILY, 1, None)
    with chromium() as browser, browser.new_page(offline=True) as tab:
        tab.set_content(paper.as_html(key).decode(), timeout=120_000)
        tab.evaluate(MATH_IS_READY)
        assert tab.locator("mjx-container").count() == tab.locator(".math").count() > 500
        assert tab.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
        assert re.findall(r"\$|\\\w+", tab.inner_text("body")) == []
        assert tab.evaluate("document.body.scrollWidth <= document.body.clientWidth")


def test_pdfs_hold_their_own_page_each(tmp_path, needs_chromium):
    files = sheet(tmp_path, "--sections 11.04 --variants 2 --minutes 20 --seed 1")
    assert len(files) == 4
    for name in files:
        text = " ".join(page.extract_text() for page in PdfReader(tmp_path / name).pages)
        assert set(re.findall(r"Exam, variant (\d)", text)) == {name[-5]}
        assert ("Solution" in text) == name.startswith("key")
        assert "Problem 2" in text and "\\(" not in text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--sections 11.01 11.08 11.11 --minutes 10", "Allow more --minutes"),
        ("--sections 11.03 --minutes 240", "Choose more --sections"),
    ],
)
def test_impossible_exam_is_refused(flags, cause, tmp_path, capsys):
    assert main(["sheet", str(tmp_path / "exam"), *flags.split()]) == 1
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
