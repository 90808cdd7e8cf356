"""The book, and a lecturer's course that shares nothing with it."""

import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from riskmin_course.cli import main
from riskmin_course.source import BOOK, read_course

TITLE = "Bäume & a<b: 50% of #1_{x}"
QUIZ = """\
::::{admonition} Is a<b?
:class: quiz

Which leaf is purer, if <b>both</b> are as shown?

![plot](plot.png)

:::{dropdown} Hint
Count the labels.
:::
:::{dropdown} A. The one with a<b
**No.** Look at <i> again.
:::
:::{dropdown} B. The other
__No.__
:::
:::{dropdown} C. Both of them
**Correct!** They are equally pure.
:::
::::"""
SECRET = r"""# Ideas for the final

::::{exercise} Pure leaves
:label: final-gini

1. **(3 points)** Show that $G(p) = 2p(1-p)$ is concave, where 0 ≤ η and a<b.
2. **(4 points)** Where is it largest? Read it off:

![plot](../chapters/plot.png)

$$
G(1/2) = \frac12
$$ (final-top)

:::{dropdown} Hint
Differentiate twice.
:::
::::

:::{solution} final-gini
The second derivative is $-4$, SECRETLY.
:::
"""
FAMILIES = """\
from riskmin_course.problems import choice, family, formula, number, problem


@family("Leaves with a<b", "12.01", minutes=4)
def leaves(draw):
    a, b = draw.integer(2, 40), draw.integer(41, 90)
    options = [("a<b", "Yes, <b> is larger."), "a>b", "None of the above"]
    return problem(
        f"Two trees have $a={a}$ and $b={b}$ leaves.",
        [number("How many are there?", a + b, (a, "a<b counts too.")),
         choice("Which holds?", 0, *options)],
        "Add them.",
    )


@family("An impurity", "12.01", kind="derivation", minutes=6)
def impurity(draw):
    k = draw.integer(2, 900)
    slope = formula("Derive the slope.", f"{k}*(1 - 2*p)", symbols="p: 0 to 1")
    return problem(f"The impurity is ${k}p(1-p)$.", [slope])


@family("Depth", "12.01", minutes=2)
def depth(draw):
    d = draw.integer(2, 6)
    return problem(f"A full tree has depth {d}.", [number("Its leaves", 2**d)])
"""


def coding(name, label, title, stub, cases, solution, hidden):
    return [
        new_markdown_cell(f":::{{exercise}} {title}\n:label: {label}\n\nWrite it.\n:::"),
        new_code_cell(stub),
        new_code_cell(f"cases = [{cases}]\ncheck_exercise({name}, cases)"),
        new_markdown_cell(f":::{{solution}} {label}\n```python\n{solution}\n```\n:::"),
        *([new_code_cell(f"hidden_cases = [{hidden}]")] if hidden else []),
    ]


def trees():
    return [
        new_markdown_cell("# Trees / forests"),
        new_code_cell(
            "import numpy as np\nfrom scipy import stats\n\n"
            "from riskmin.notebook import Case, check_exercise"
        ),
        new_code_cell("counts = np.loadtxt('counts.txt')"),
        new_code_cell("unrelated = 1"),
        new_code_cell("counts = 2 * counts"),
        *coding(
            "gini",
            "tree-gini",
            "Impurity (4 points)",
            'def gini(p):\n    """Return the impurity."""\n    raise NotImplementedError',
            "Case((0.5,), 0.5)",
            "def twice(x):\n    return 2 * x\n\n\n"
            "def gini(q):\n    return twice(q * (1 - q))",
            "Case((0.1,), 0.18)",
        ),
        *coding(
            "entropy",
            "tree-entropy",
            "Entropy",
            "def entropy(n):\n    total = ...\n    return total",
            "Case((counts,), np.log(2)), Case((counts[:1] - 6 + [1, 0],), 0)",
            "def entropy(n):\n    return stats.entropy(n)",
            "",
        ),
        new_markdown_cell(QUIZ),
    ]


@pytest.fixture(scope="session")
def book():
    return read_course(BOOK)


@pytest.fixture
def hers(tmp_path):
    """The folder of her course."""
    root = tmp_path / "course"
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((120, 40)).save(picture, "PNG")
    files = {
        "_config.yml": f'title: "{TITLE}"\n',
        "_toc.yml": "root: index\nchapters:\n- file: chapters/12.01-trees\n",
        "index.md": "# Trees\n",
        "chapters/12.01-trees.ipynb": nbformat.writes(new_notebook(cells=trees())),
        "chapters/counts.txt": "3 3\n",
        "private/final.md": SECRET,
        "problems/12.01-trees.py": FAMILIES,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "chapters/plot.png").write_bytes(picture.getvalue())
    return root


@pytest.fixture
def riskmin(hers, capsys, monkeypatch):
    """Run a command in her course, check its exit status, and return what it printed."""
    monkeypatch.chdir(hers)

    def run(*arguments, status=0):
        code = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert code == status, printed.err
        return printed.out + printed.err

    return run
