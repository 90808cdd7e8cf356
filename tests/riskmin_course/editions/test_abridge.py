"""The rules that shorten a book, on wordings other than the book's own."""

import re

import pytest

from riskmin_course.book import ROOT, read_files, sections
from riskmin_course.editions.abridge import only_sections, without_solutions

EMPTY = b'{"cells": []}'
LANDING = """\
# Title

The best answer is 22. Is there no solution? Each section has exercises
with full solutions, and a quiz. Hints and solutions are folded.

| Section | Question |
|---|---|
| [One](11.01-a.ipynb) | Why? |
| [Two](11.02-b.ipynb#x) | When is there no solution? |

| Further |
|---|
| [A](further-A-c.ipynb) |

- **Drill.** Go to [Practice, e.g. for $[0, 1]$](practice.md#x).
- Start with [One](11.01-a.ipynb). Then read the
  [cheat sheet](cheat-sheet.ipynb). Stay curious.
"""
BOOK = {
    "chapters/index.md": LANDING.encode(),
    "chapters/tools.md": b"By [$a[0]$](11.01-a.ipynb#y), $[a](11.01-a.ipynb)$ holds.",
    **{
        f"chapters/{name}.ipynb": EMPTY
        for name in ("11.01-a", "11.02-b", "further-A-c", "cheat-sheet")
    },
}


def test_landing_page_loses_its_promises_and_nothing_else():
    expected = (
        LANDING.replace("\nwith full solutions", "")
        .replace(" Hints and solutions are folded.", "")
        .replace("- **Drill.** Go to [Practice, e.g. for $[0, 1]$](practice.md#x).\n", "")
    )
    assert without_solutions(BOOK)["chapters/index.md"].decode() == expected


def test_landing_page_maps_only_the_chosen_sections():
    short = only_sections(BOOK, ["11.02"])
    assert [path for path in short if path.endswith(".ipynb")] == ["chapters/11.02-b.ipynb"]
    assert short["chapters/tools.md"] == b"By $a[0]$, $[a](11.01-a.ipynb)$ holds."
    text = short["chapters/index.md"].decode()
    assert "holds only 11.02" in text
    assert re.findall(r"(?m)^\|.*", text) == [
        "| Section | Question |",
        "|---|---|",
        "| [Two](11.02-b.ipynb#x) | When is there no solution? |",
    ]
    assert text.endswith("\n- Stay curious.\n")


@pytest.mark.parametrize("remainder", [0, 1])
def test_nothing_leads_to_a_dropped_page(remainder):
    whole = read_files(ROOT, "_toc.yml", "chapters")
    short = without_solutions(only_sections(whole, list(sections())[remainder::2]))
    dropped = [path.removeprefix("chapters/") for path in whole if path not in short]
    assert len(dropped) > 10
    leads = re.compile(rf"(?:\]\(|\]: |chapters/)(?:{'|'.join(map(re.escape, dropped))})")
    assert {path: leads.findall(text.decode()) for path, text in short.items()} == {
        path: [] for path in short
    }
