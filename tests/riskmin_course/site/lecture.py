"""A small course that is not the book, with every mark and every kind of slide."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from riskmin_course.source import BOOK, KERNEL

LONG_CODE = "\n\n".join(f"def step_{n}(x):\n    return x + {n}" for n in range(14))
EXPLORER = """import matplotlib.pyplot as plt
from riskmin.notebook import Slider, explore

def draw(load):
    figure, axes = plt.subplots(figsize=(6, 3.6))
    axes.plot([0, 1], [0, load])
    return figure

explore(draw, alt="A line.", load=Slider("load", [1, 2], start=2))"""
RESULTS = r"""# Weighing

How heavy is a parcel?

## Scales

<!-- slide: A zebra's weight is $z < w$, in **one** line. -->

:::{prf:definition} Tare
:label: tare

The **tare** is the weight of the empty box.
:::

<!-- slide: Display:

$$
u = v
$$
-->

:::{prf:theorem} Net weight
:label: net

$$
n = g - t
$$ (net-eq)
:::

:::{prf:proof}
:class: dropdown

Take the box away.

<!-- no slide -->

A pedant's remark.
:::

:::{prf:corollary} Less than gross
The net weight is smaller.
:::

<!-- slide: It follows from {eq}`net-eq` and {prf:ref}`tare`. -->

<!-- no slide -->

## History

An **ounce** of history.

## Try it

Move the load."""
QUIZ = r"""**Figure 1.** The line rises.

The needle never stops.

Here is a parcel.

![A parcel](parcel.svg)

## Quiz

::::{admonition} Question 1
:class: quiz

What does this parcel weigh?

![A parcel](parcel.svg)

:::{dropdown} Hint
Subtract.
:::
:::{dropdown} A. 3
**No.** Light.
:::
:::{dropdown} B. 9
**Yes.** By {eq}`net-eq`, take the tare from the gross weight. This verdict is long, so
it needs more lines than the others do, which must not show before the vote is over.
:::
:::{dropdown} 18
**No.** Heavy.
:::
::::"""
CHECK = """from riskmin.notebook import Case, check_exercise

check_exercise(total, [Case(([3, 6],), 9)])"""
SOLUTION = """:::{solution} add
```python
def total(loads):
    return sum(loads)
```
:::"""
ODD_PAGE = f"""No heading, and <b>raw</b> HTML.

<section><p>A section of her own</p></section>

---

| Unit | Grams |
|---|---|
| ounce | 28 |

```python
{LONG_CODE}
```

{"Many words before a picture. " * 40}**Look:**

![A parcel](../parcel.svg)
"""
PARCEL = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400">
<rect width="600" height="400" fill="tan"/></svg>"""


def write_course(folder: Path) -> None:
    cells = [
        new_markdown_cell(RESULTS),
        new_code_cell(EXPLORER, metadata={"tags": ["hide-input"]}),
        new_markdown_cell("<!-- slide: So loads add. -->\n\n" + QUIZ),
        new_markdown_cell("## Code\n\nAdd them up."),
        new_code_cell("print(sum([3, 6]))"),
        new_markdown_cell("That is the answer.\n\n<!-- no slide -->"),
        new_code_cell("print('scratch work')"),
        # She has tagged none of these.
        new_markdown_cell(":::{exercise}\n:label: add\n\nComplete `total`.\n:::"),
        new_code_cell("def total(loads):\n    raise NotImplementedError"),
        new_code_cell(CHECK),
        new_markdown_cell(SOLUTION),
        new_code_cell("hidden_cases = [Case(([40, 2],), 42)]"),
    ]
    files = {
        "_config.yml": (BOOK / "_config.yml").read_text(encoding="utf-8"),
        "_toc.yml": "format: jb-book\nroot: index\nchapters:\n"
        "- file: week/weighing\n- file: week/more/2-odd\n  title: Odd\n",
        "index.md": "# Parcels\n",
        "week/weighing.ipynb": nbformat.writes(
            new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        ),
        "week/more/2-odd.md": ODD_PAGE,
        "week/parcel.svg": PARCEL,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
