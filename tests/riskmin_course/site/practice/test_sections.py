"""The answer boxes and quiz questions on a section's own page."""

import re

from playwright.sync_api import expect

from riskmin_course.cli import main

from .student import COURSE, barriers, card, enter, later, results, said, shown

MEANS = "chapters/1.1-means.html"
# As Firefox does for pages on disk.
STORAGE_PER_PAGE = """
delete Navigator.prototype.userAgentData;
const own = (key) => location.pathname + key;
const { getItem, setItem } = Storage.prototype;
Storage.prototype.getItem = function (key) { return getItem.call(this, own(key)) };
Storage.prototype.setItem = function (key, text) { setItem.call(this, own(key), text) };
"""


def test_boxes_and_first_choices_enter_her_progress(tab):
    page = tab(MEANS)
    page.locator("#three-days input").first.tap()
    assert enter(page, "4") == "Answer 1: Right."
    assert "is not known" in enter(page, "fourteen thirds")
    assert "Give 2 decimals" in enter(page, "4,7")
    assert enter(page, "7") == "Answer 2: Not right."
    assert enter(page, "4,67") == "Answer 2: Right."  # A correction counts.
    for key in "μ/(":
        page.locator("#three-days .keys").get_by_text(key, exact=True).tap()
    assert "never closed" in enter(page, page.locator(":focus").input_value() + "1 + λ")
    expect(page.locator("#three-days .preview mark")).to_have_text("(")
    assert enter(page, "mu lambda") == "Answer 3: Not right."
    expect(page.get_by_role("img", name="mu lambda")).to_be_visible()

    quiz = page.locator(".quiz")
    for option in ("Nowhere", "At the mean"):
        quiz.locator("summary", has_text=option).press("Enter")
    expect(quiz.locator(".admonition-title")).to_contain_text("first choice wrong")
    assert results(page) == [
        ("exercise/three-days/4", "right"),
        ("exercise/three-days/14/3", "wrong"),
        ("exercise/three-days/14/3", "right"),
        ("exercise/three-days/mu/(1+lambda)", "wrong"),
        ("quiz/1.1/valley", "wrong"),
    ]
    expect(
        page.get_by_role("textbox", name="The k for which R equals k over 1")
    ).to_be_visible()
    expect(quiz.locator("summary").nth(1)).to_have_accessible_name(
        "A. At c equals square root of 2"
    )
    assert barriers(page) == []
    page.emulate_media(media="print")
    expect(page.locator(":is(.answers, .practice-link):visible")).to_have_count(0)

    practice = tab()
    link = practice.locator("#practice-report > ul a", has_text="Exercise 1 (Three days)")
    expect(link).to_have_attribute("href", f"{MEANS}#three-days")
    expect(practice.locator("[id='progress-1.1']")).to_contain_text("the section 2 of 4")


def test_an_answer_that_she_copies_counts_only_after_a_pause(tab):
    page = tab(MEANS)
    page.locator("#one-day + .solution > summary").tap()
    page.wait_for_function("riskminProgress.all().length")
    page.reload()
    page.locator("#one-day input").focus()
    assert "Right. You have seen the solution" in enter(page, "7")
    assert results(page) == [("exercise/one-day/7", "helped")]
    later(page, 31)
    assert enter(page, "7.0") == "Right."
    assert results(page)[-1] == ("exercise/one-day/7", "right")


def test_the_right_option_is_the_one_that_the_source_names(tab):
    page = tab(MEANS)
    page.locator(".quiz summary", has_text="At the mean").tap()
    assert said(page).strip() == "first choice right"
    page.locator(".quiz summary", has_text="Nowhere").tap()
    assert results(page) == [("quiz/1.1/valley", "right")]


def test_a_section_with_only_exercises_can_be_finished(tab):
    page = tab("drill.html?section=1.3")
    card(page).get_by_role("link", name="1.3 Homework").tap()
    page.wait_for_url("**/1.3-homework.html")
    page.locator("#halves input").focus()
    assert enter(page, "1,5") == "Right."
    page.locator(".practice-link a").tap()
    expect(card(page).locator("h2")).to_have_text("You have 1.3")


def test_she_is_told_beside_the_answer_if_it_is_not_saved(tab):
    page = tab(MEANS, "Storage.prototype.setItem = () => { throw Error('off') }")
    page.locator("#one-day input").focus()
    enter(page, "7")
    expect(page.locator("#one-day .answer-note")).to_contain_text("does not save")
    page.locator(".quiz summary", has_text="Nowhere").tap()
    expect(page.locator(".quiz .answer-note")).to_contain_text("does not save")


def test_links_carry_her_results_where_each_page_has_its_own_storage(tab):
    page = tab(MEANS, STORAGE_PER_PAGE)
    page.locator("#one-day input").focus()
    assert "open Practice by a link on this page" in enter(page, "7")
    page.locator(".practice-link a").tap()
    assert shown(page)[0] == "quiz/1.1/valley"
    assert results(page) == [("exercise/one-day/7", "right")]
    assert page.url.endswith("/drill.html")


def test_copy_without_solutions_has_no_box_no_key_and_no_practice(tmp_path, build):
    copy = tmp_path / "copy"
    assert main(["copy", str(copy), "--book", str(COURSE), "--no-solutions"]) == 0
    done = build(copy)
    assert done.returncode == 0, done.stdout
    site = copy / "_build/html"
    page = (site / MEANS).read_text(encoding="utf-8")
    assert "three-days" in page
    assert not re.search(r"data-key|data-item|drill\.html|judge\.js", page)
    assert not (site / "drill.html").exists() and not (site / "_static/problems").exists()
