"""The lab in a browser. Its answers are tested without one."""

import re
from urllib.parse import quote

from playwright.sync_api import expect


def answers(page):
    return page.locator(".lab-verdict:visible .lab-answer:visible b")


def center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def points(page):
    return page.locator("#lab-plot .lab-point")


def targets(page):
    """The points in the address, which follows a change after a moment."""
    page.get_by_role("button", name="Copy a link").click()
    return [float(y) for y in re.search(r"&y=([^&]*)", page.url)[1].split(",")]


def test_by_mouse_and_keyboard_from_disk(visit, site):
    page = visit(f"{(site / 'chapters/lab.html').as_uri()}#v=1&loss=l2&vs=l1&y=1,2,9")
    expect(answers(page)).to_have_text(["Best constant: 4", "Best constant: 2"])

    (one, level), (two, _), last = (center(point) for point in points(page).all())
    page.mouse.move(*last)
    page.mouse.down()
    page.mouse.move(one + 5 * (two - one), level, steps=3)
    expect(answers(page)).to_have_text(["Best constant: 3", "Best constant: 2"])
    page.mouse.up()
    expect(page).to_have_url(re.compile("&y=1,2,6$"))

    page.mouse.click(
        (center(points(page).nth(1))[0] + center(points(page).nth(2))[0]) / 2, level
    )
    expect(answers(page)).to_have_text(["Best constant: 3.25", "Several best constants"])
    for key in ("p", "Delete", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert targets(page) == [1, 8, 4]

    page.get_by_label("Loss: formula", exact=True).fill("max(4r, -r")
    expect(page.get_by_text("is never closed")).to_be_visible()
    page.keyboard.type(")")
    expect(answers(page)).to_have_text(["Best constant: 8", "Best constant: 4"])
    expect(page.locator(".lab-reading mjx-container").first).to_be_visible()

    page.get_by_role("button", name="Paste data").click()
    for text, outcome in [("0\t1\n1\tn/a", "in line 2"), ("x;y\n0;1\n1;3,5", "1 + 2.5 x")]:
        page.get_by_label("One column of y").fill(text)
        page.get_by_role("button", name="Use these points").click()
        expect(page.locator("#lab")).to_contain_text(outcome)
    expect(page).to_have_url(re.compile("view=line"))
    page.reload()
    expect(answers(page)).to_have_text(["Best line: 1 + 2.5 x"] * 2)

    page.get_by_role("button", name="Margin loss").click()
    page.get_by_role("slider", name="η").press("End")
    calibrated = "Classification-calibrated"
    expect(answers(page)).to_have_text(
        ["No best score", calibrated, "Several best scores", calibrated]
    )

    page.get_by_role("link", name="The 0.8-quantile").click()
    page.get_by_role("button", name="Show this case").click()
    expect(points(page)).to_have_count(7)
    page.get_by_label("Loss: formula", exact=True).fill("|r| + 0.6r")
    expect(page.locator("#lab-progress")).to_contain_text("Solved.")


def test_by_touch_on_a_narrow_phone(visit):
    page = visit("chapters/lab.html#v=1&view=line&loss=l2&x=0,1,2&y=0,1,2", phone=True)
    page.set_viewport_size({"width": 320, "height": 640})
    page.wait_for_function(
        "document.querySelector('#lab-plot svg').getAttribute('width') < 300"
    )
    page.locator("#lab-plot").evaluate(
        "plot => plot.scrollIntoView({behavior: 'instant', block: 'center'})"
    )
    (x, y), (_, bottom) = center(points(page).nth(2)), center(points(page).nth(0))
    scrolled = page.evaluate("scrollY")
    finger = page.context.new_cdp_session(page)
    for kind, heights in [
        ("Start", [y]),
        ("Move", [y + 30]),
        ("Move", [bottom]),
        ("End", []),
    ]:
        touches = [{"x": x - 15, "y": height} for height in heights]
        finger.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
        )
    expect(answers(page)).to_have_text(["Best line: 0.3333 + 0 x"])
    assert page.evaluate("scrollY") == scrolled

    page.touchscreen.tap(*center(page.locator("#lab-plot")))
    expect(points(page)).to_have_count(4)

    sticking_out = """[...document.querySelectorAll(':is(p, button, input, select, text)')]
        .filter((e) => e.closest('#lab'))
        .filter((e) => e.getBoundingClientRect().right > 320).map((e) => e.outerHTML)"""
    for view in page.locator("[data-view]").all():
        view.tap()
        assert page.evaluate(sticking_out) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_hostile_text_in_the_address_stays_text(visit):
    text = r"""'"><img src=x onerror=alert(1)>\(\href{x}{y}\)"""
    fields = "".join(
        f"&{key}={quote(text)}" for key in ("loss", "ask", "data", "y", quote(text))
    )
    page = visit(f"chapters/lab.html#v=1&vs=l1{fields}")
    expect(page.locator("#lab-task-text")).to_have_text(text)
    expect(page.get_by_label("Loss: formula", exact=True)).to_have_value(text)
    expect(page.locator("#lab-faults")).to_contain_text("<img")
    expect(page.locator("#lab :is(img, a, mjx-container)")).to_have_count(0)
    expect(answers(page)).to_have_text(["Best constant: 28"])


def test_odd_losses_and_points_are_drawn_without_an_error(visit):
    page = visit("lab")
    setups = [
        f"view={view}&loss={loss}&vs=0&{data}"
        for view, letter in [
            ("constant", "r"),
            ("line", "r"),
            ("margin", "v"),
            ("probability", "p"),
        ]
        for loss in (
            form.replace("#", letter)
            for form in ("sqrt(-1)", "1/#", "-exp(#^2)", "sign(#)")
        )
        for data in ("y=5&eta=0", "y=-1e9,0,1e-9&eta=1")
    ]
    faults = page.evaluate(
        """(setups) => setups.filter((setup) => {
            history.replaceState(null, "", `#v=1&${setup}`);
            dispatchEvent(new Event("hashchange"));
            return /NaN|Infinity/.test(document.getElementById("lab").innerHTML);
        })""",
        setups,
    )
    assert faults == []
    expect(page.get_by_label("Loss: formula", exact=True)).to_have_value("sign(p)")
