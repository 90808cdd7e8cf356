"""Use the Practice page as a student would. tests/js has the rules behind it."""

import json
import re
import shutil

from playwright.sync_api import expect

from .student import (
    barriers,
    card,
    enter,
    fill,
    later,
    phone,
    press,
    problem,
    results,
    said,
    shown,
    solve,
    start,
)

OLD = {"item": "problem/multiples", "variant": 3, "result": "wrong", "time": 1}
OLD_RECORD = json.dumps({"format": "riskmin-progress", "version": 1, "attempts": [OLD]})


def test_a_section_goes_from_easy_to_hard_ends_and_comes_back(tab):
    page = tab("drill.html?section=1.1")
    asked = []
    while item := shown(page)[0]:
        asked.append(item.split("/")[-1])
        outcome = solve(page)
        press(page, "Next")
    once = ["multiples", "false-square", "weighted-mean"]
    assert asked == ["valley", *once, "mean-proof", *once]
    assert "You have 1.1." in outcome
    expect(card(page)).to_contain_text("5 of 5")
    expect(card(page)).to_contain_text("1 derivation, and 1 proof")
    expect(card(page).locator("h2")).to_have_text("You have 1.1")
    expect(page.locator("#practice-report > p a")).to_have_text("Week two: a<b and c>d")

    press(page, "Practice Week two")
    expect(card(page).locator("label")).to_have_text(
        ["A. The mean", "B. The median", "C. Both of them"]
    )
    solve(page)
    press(page, "Next")
    expect(card(page).locator("h2")).to_have_text("You have Week two: a<b and c>d")

    later(page, 3 * 24 * 60)
    page.evaluate("document.dispatchEvent(new Event('riskmin-progress'))")
    press(page, r"Review \\(6\\)")
    assert "review in 5 days" in solve(page)


def test_a_derivation_names_slips_gives_hints_and_goes_on_after_a_wrong_step(tab):
    page = tab()
    start(page, "weighted-mean")
    slope, minimizer = problem(page).parts
    card(page).locator("h2").press("Tab")
    assert "“idea” is not known" in enter(page, "idea")
    assert results(page) == []
    assert enter(page, slope.slips[0].text) == "Answer 1: Not right. Use the chain rule."
    press(page, "Hint")
    expect(card(page).locator(".aside")).to_have_text(["HintTake one term at a time."])
    press(page, "Show this step")
    expect(card(page)).to_contain_text("The inner derivative")
    expect(card(page)).not_to_contain_text("Solve for")

    page.reload()
    expect(card(page).locator("input").first).to_have_value(slope.slips[0].text)
    card(page).locator("input").last.focus()
    assert "Right. 1 of 2 parts right" in enter(page, f"1/(1/({minimizer.key}))")
    assert results(page) == [("problem/weighted-mean", "wrong")]
    press(page, "Show the solution")
    expect(card(page).locator(".step-text").first).to_be_focused()
    expect(card(page)).to_contain_text("Solve for")
    assert barriers(page) == []

    page.locator("#practice-report > ul a").tap()
    # Until the section has loaded, Chromium may refuse to go back.
    page.wait_for_url("**/1.1-means.html#mean-best", wait_until="load")
    page.go_back()
    expect(card(page).locator("input").first).to_have_value(slope.slips[0].text)


def test_a_proof_is_built_by_tap_and_mended_by_keyboard(tab):
    page = tab()
    start(page, "mean-proof")
    for name in ("So the mean", "is linear", "Expand ( y minus c ) squared", "never"):
        card(page).locator(".proof-offer").get_by_role("button", name=name).tap()
    press(page, "Check")
    assert "Step 1 is true, but it uses something" in said(page)
    expect(card(page).locator(".fails")).to_contain_text("So the mean")
    assert barriers(page) == []
    page.get_by_label("Move step 1 down").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
    press(page, "Check")
    assert "Step 1 does not belong in the proof. It bends." in said(page)
    page.get_by_label("Take step 1 out").press("Space")
    press(page, "Check")
    assert said(page).startswith("Right. Solved.")
    assert results(page) == [("problem/mean-proof", "wrong")]


def test_a_question_is_shuffled_and_counts_only_a_pause_after_its_solution(tab):
    page = tab("drill.html?section=1.1")
    expect(card(page).get_by_alt_text("A valley")).to_be_visible()
    press(page, "Hint")
    expect(card(page).locator(".aside")).to_contain_text("Look down.")
    press(page, "Show the solution")
    expect(card(page).locator(".worked")).to_contain_text("At the mean, if a<b and c>d")
    places = set()
    for seed in (0.1, 0.35, 0.6, 0.85):
        page.evaluate("seed => { Math.random = () => seed }", seed)
        page.locator("#practice-report [value='quiz/1.1/valley']").dispatch_event("click")
        places.add(
            tuple(card(page).locator("input").evaluate_all("a => a.map(e => e.value)"))
        )
    assert len(places) > 1 and {len(order) for order in places} == {3}
    assert "you saw this answer a short while ago" in solve(page)
    assert results(page) == [("quiz/1.1/valley", "wrong")]
    later(page, 31)
    press(page, "Retry what I missed")
    assert "and mastered" in solve(page)


def test_a_double_tap_on_next_is_one_step(tab):
    page = tab()
    shown(page)
    # Timers stand still, so that a slow machine cannot part the two taps.
    page.evaluate(
        """() => {
            const skip = document.querySelector("#practice-task > .buttons > :last-child");
            window.setTimeout = () => {};
            skip.click();
        }"""
    )
    assert shown(page)[0] == "problem/multiples"
    card(page).get_by_text("Skip").tap(force=True)
    assert results(page) == [("quiz/1.1/valley", "skipped")]
    assert shown(page)[0] == "problem/multiples"


def test_diagnostic_resumes_and_ends_with_what_to_read(tab):
    page = tab()
    press(page, "15-minute diagnostic")
    first = shown(page)
    assert first[0] == "problem/multiples"
    fill(page)
    page.locator("#practice-choice summary").tap()
    page.locator("#practice-choice [value='week-two']").tap()
    page.close()

    page = tab("drill.html?section=1.3")
    assert shown(page) == first
    card(page).locator("input").last.focus()
    assert "Answer 4: Right. Answer 5: Not right. That is minus x." in enter(
        page, -problem(page).parts[0].key
    )
    while shown(page)[0]:
        press(page, "(Next|Skip|See the summary)")
    expect(card(page).locator("h2")).to_contain_text("0 of")
    expect(card(page).locator(".results li").first).to_contain_text("4 of 5 parts")
    expect(card(page).get_by_role("link", name="Week two")).to_be_visible()


def test_mock_exam_outlasts_a_closed_browser_and_is_marked_at_the_end(browser, small_site):
    with phone(browser, small_site) as tab:
        page = tab("drill.html?section=1.1")
        press(page, "Mock exam")
        card(page).get_by_text("30 minutes").tap()
        press(page, "Start the clock")
        expect(card(page)).to_contain_text("fill only 17 of the 30 minutes")
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"1\d:\d\d left"))
        page.get_by_label("Problem 2, blank").tap()
        assert shown(page)[0] == "problem/weighted-mean"
        fill(page)
        page.keyboard.press("Enter")
        press(page, "Previous")
        card(page).locator("input").first.fill("0")
        expect(card(page)).not_to_contain_text(re.compile("Right|Not right|Hint|solution"))
        assert results(page) == [] and barriers(page) == []
        stored = page.evaluate("JSON.stringify(localStorage)")

    with phone(browser, small_site) as tab:
        page = tab("drill.html", f"Object.assign(localStorage, {stored})")
        expect(card(page).locator("input").first).to_have_value("0")
        expect(page.get_by_label("Problem 2, answered")).to_be_visible()
        later(page, 20)
        press(page, "See my marks")
        expect(card(page).locator("h2")).to_have_text("2 of 14 points")
        expect(card(page).get_by_role("link", name="The mean is best")).to_be_visible()
        assert [result for _, result in results(page)] == [
            "wrong",
            "right",
            *3 * ["skipped"],
        ]
        press(page, "1.1 · A weighted mean")
        expect(card(page).locator(".verdict")).to_have_text(["Right.", "Right."])
        expect(card(page)).to_contain_text("Solve for")


def test_two_tabs_keep_each_others_results_and_answers(tab):
    page, other = tab(), tab("drill.html?section=week-two")
    solve(other)
    expect(page.locator("#practice-report .finished")).to_have_count(1)
    solve(page)
    assert [item for item, _ in results(other)] == ["quiz/week-two/both", "quiz/1.1/valley"]
    press(page, "15-minute diagnostic")
    press(other, "Resume the diagnostic")
    card(page).locator("input").first.fill("12")
    expect(card(other).locator("input").first).to_have_value("12")


def test_each_course_has_its_own_record_and_starts_from_format_1(tab, small_site, tmp_path):
    page = tab("drill.html", f"localStorage.setItem('riskmin-progress', {OLD_RECORD!r})")
    assert shown(page)[0] == "problem/multiples"
    solve(page)
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "mine.json")

    other = page.context.new_page()
    other.goto((shutil.copytree(small_site, tmp_path / "b") / "drill.html").as_uri())
    assert results(other) == [("problem/multiples", "wrong")]
    press(page, "Erase")
    expect(page.locator("#practice-message")).to_have_text("Your progress is erased.")
    page.reload()
    assert results(page) == [] and len(results(other)) == 1
    other.locator("#practice-file").set_input_files(tmp_path / "mine.json")
    expect(other.locator("#practice-message")).to_contain_text(
        "New results: 1. Here already: 1"
    )


def test_unreadable_record_is_offered_for_download(tab):
    page = tab()
    key = page.evaluate("riskminProgress.key")
    page.evaluate(
        "([key, text]) => localStorage.setItem(key, text)", [key, OLD_RECORD[:-5]]
    )
    assert "is damaged" in solve(page)
    with page.expect_download() as download:
        press(page, "Download the unreadable")
    assert download.value.path().read_text(encoding="utf-8") == OLD_RECORD[:-5]


def test_page_works_without_storage(tab):
    block = "Object.defineProperty(window, 'localStorage', {get() { throw Error('off') }})"
    page = tab("drill.html", block)
    assert "and mastered" in solve(page)
    expect(card(page).locator(".answer-note")).to_contain_text("does not save")
    expect(card(page).locator(".meter")).to_contain_text("1 of 5")


def test_a_family_is_loaded_when_it_is_needed_and_a_failure_is_told(tab):
    page = tab()
    shown(page)
    expect(page.locator("script[src*='/problems/']")).to_have_count(1)
    page.evaluate("riskminDesk.plan.items.get('problem/multiples').file += '.gone'")
    start(page, "multiples")
    expect(card(page).locator("h2")).to_have_text("The problem did not load")
