"""Store a coding exercise's cases, sealed, in the cell that checks the reader's function.

The author's recipe stands after the solution, and leaves a copy together with it. The
sealed cases stay, and hold only arguments, results and hints.
"""

import re
from typing import Any

import numpy as np
from nbformat import NotebookNode

from ..errors import Refusal
from ..source import Coding, Page
from ..source.python import read_python
from ..source.seals import recipe, seal_comment, stale_exercises

_SEALED = re.compile(
    r'(?ms)^(?:# The cases are sealed[^\n]*\n)?cases = """riskmin cases .*?"""\n+'
)


def seal_exercises(page: Page, notebook: NotebookNode) -> None:
    """Renew the stale cases in `notebook`, which holds the cells of `page`."""
    for coding in stale_exercises(page):
        rest = _SEALED.sub("", coding.check.source)
        code = read_python(rest)
        if "cases" in code.defines or "cases" not in code.uses:
            raise Refusal(
                f"{coding.check.place}: with a CaseRecipe, write only "
                f"check_exercise({coding.function}, cases) here. Cases of your own go "
                "into the recipe's examples."
            )
        cell = notebook.cells[page.cells.index(coding.check)]
        cell.source = (
            f'{seal_comment(coding)}\ncases = """{sealed_cases(coding)}"""\n{rest}'
        )


def sealed_cases(coding: Coding, seed: int = 0) -> str:
    """Run the solution and the recipe, apart from the rest of the notebook."""
    names: dict[str, Any] = {"np": np}
    try:
        exec("from riskmin.notebook import Case, CaseRecipe, Formula", names)
        exec(coding.solution, names)
        exec(recipe(coding), names)
        return eval(f"hidden_cases.sealed({coding.function}, {seed})", names)
    except Exception as error:
        is_missing = "is not defined" in str(error)
        advice = (
            " The solution must define the function, and the cell after it hidden_cases. "
            "Both see np, but no name from another cell."
        )
        raise Refusal(
            f"{coding.hidden[0].place}: the cases of {coding.function} cannot be sealed: "
            f"{str(error).rstrip('.')}.{advice * is_missing}"
        ) from error
