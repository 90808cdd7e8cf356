"""The printing itself is in test_second_course.py."""

from contextlib import nullcontext
from unittest.mock import MagicMock

import pytest

from riskmin_course.cli import main
from riskmin_course.printing import book as pdf
from riskmin_course.source import BOOK as ROOT


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([ROOT / "chapters"], "is no course"),
        ([ROOT, "--sections", "11.4"], "no section '11.4'"),
        ([ROOT], "Chromium was not found"),
    ],
)
def test_refusal_comes_before_the_build(arguments, cause, monkeypatch, capsys):
    monkeypatch.setenv("RISKMIN_CHROMIUM", "no-such-browser")
    assert main(["pdf", *map(str, arguments)]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err and "Building" not in printed.out


def test_pages_are_printed_in_the_order_of_the_contents(site):
    toc = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    listed = [line.split()[-1] for line in toc.splitlines() if "chapters/" in line]
    pages = pdf.pages_in_order(site, listed[0])
    assert list(pages) == [(site / name).with_suffix(".html") for name in listed]
    assert pages[site / "chapters/11.03-l2-loss.html"] == "Regression losses"


def test_chromium_reads_from_under_build_where_a_snap_can(site, monkeypatch):
    browser = MagicMock()
    monkeypatch.setattr(pdf, "chromium", lambda: nullcontext(browser))
    pdf.print_site(ROOT, site, ["notation"])
    (address,) = browser.new_page().goto.call_args.args
    assert address.startswith((ROOT / "_build").as_uri())
