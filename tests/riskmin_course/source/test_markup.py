import pytest

from riskmin_course.source import (
    Code,
    Directive,
    Equation,
    Mark,
    flat_markdown,
    html_blocks,
)
from riskmin_course.source.markup import parse

from ..courses import page_of

TEXT = """\
$$ a = b $$

::::{exercise} Level: title
:label: first

1. Show that

   $$
   x = 1
   $$ (one)

:::{dropdown} Hint
```python
$$ not math $$
```
:::
::::

```{prf:theorem}
:nonumber:
```
:::{prf:lemma} With `code`
:::
:::{exercise}
---
label: second
class: [a, b]
---
:::"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_page_is_a_numbered_tree(newline):
    page = page_of(TEXT.replace("\n", newline))
    first, theorem, lemma, second = (n for n in page.nodes if isinstance(n, Directive))
    equation = Equation("x = 1", "one", number=2, margin="   ")
    hint = Directive("dropdown", "Hint", body=[Code("python", "$$ not math $$\n")])
    assert first.body == ["\n1. Show that\n\n", equation, hint]
    assert (first.title, lemma.title) == ("Level: title", "With `code`")
    captions = [node.caption for node in (first, theorem, lemma, second)]
    assert captions == ["Exercise 1", "Theorem", "Lemma 1", "Exercise 2"]
    assert page.targets == {"first": first, "one": equation, "second": second}
    assert second.classes == ["a", "b"]
    assert TEXT.split("\n")[first.body[-1].lines.start] == ":::{dropdown} Hint"


def test_other_markdown_stays_as_written():
    text = "A $x$ and ```code``` here.\n\n| a |\n|---|\n| $$ |\n\n```code``` again\n"
    assert parse(text) == [text]


@pytest.mark.parametrize(("margin", "later"), [("- ", "  "), ("> 1. ", ">    ")])
def test_box_is_found_in_a_list_or_a_quotation(margin, later):
    page = page_of(f"{margin}:::{{note}}\n{later}Mind $x$.\n{later}:::")
    assert page.nodes == [Directive("note", body=["Mind $x$.\n"], margin=margin)]
    assert flat_markdown(page.nodes, page) == (
        f"{margin}**Note**\n{later.rstrip()}\n{later}Mind $x$."
    )


def test_comment_on_its_own_lines_is_a_mark():
    marks = parse("<!-- slide: So $a<b$: yes. -->\n\n<!-- No  slide -->")
    assert marks == [Mark("slide", "So $a<b$: yes."), Mark("no slide")]


def test_text_that_leaves_its_page_stays_text_and_takes_its_images():
    page = page_of(
        "$$\nx\n$$ (it)\n\nIf a<b and c>d, see {eq}`it` or [that](b.ipynb#x).<!-- no -->"
        "\n\n![A valley](images/valley.svg)"
    )
    shown = html_blocks(flat_markdown(page.nodes[1:], page))
    assert "<p>If a&lt;b and c&gt;d, see (1) or that.</p>" in shown
    assert '<img src="data:image/svg+xml;base64,' in shown
