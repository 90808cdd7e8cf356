import json
from pathlib import Path

import pytest

from riskmin_course.errors import Refusal
from riskmin_course.markup import Code, Directive, Equation, parse, read_page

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
:label: second
:::"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_page_is_a_numbered_tree(newline):
    cell = {"cell_type": "markdown", "source": TEXT.replace("\n", newline)}
    page = read_page(Path("page.ipynb"), json.dumps({"cells": [cell]}).encode())
    first, theorem, lemma, second = (
        node for node in page.cells[0].nodes if isinstance(node, Directive)
    )
    equation = Equation("x = 1", "one", indent=3, number=2)
    hint = Directive("dropdown", "Hint", body=[Code("python", "$$ not math $$\n")])
    assert first.body == ["1. Show that\n\n", equation, "\n", hint]
    assert (first.title, lemma.title) == ("Level: title", "With `code`")
    captions = [node.caption for node in (first, theorem, lemma, second)]
    assert captions == ["Exercise 1", "Theorem", "Lemma 1", "Exercise 2"]
    assert page.targets == {"first": first, "one": equation, "second": second}


def test_other_markdown_stays_as_written():
    text = "A $x$ and ```code``` here.\n\n| a |\n|---|\n| $$ |\n\n```code``` again\n"
    assert parse(text.rstrip()) == [text]


def test_unclosed_directive_is_refused_by_name():
    with pytest.raises(Refusal, match=r"page.md: ':::\{note\} Mine' is never closed"):
        read_page(Path("page.md"), b":::{note} Mine\ntext")
