"""The cells of an nbgrader source notebook."""

from typing import Any

Cell = dict[str, Any]

IMPORT = "from riskmin.notebook import Case, check_exercise"
SET_UP = f"""\
import math
import warnings

import numpy as np
from scipy import optimize

{IMPORT}

# nbgrader gives no points for a test during which a warning is printed.
warnings.simplefilter("ignore")"""


def text_cell(name: str, markdown: str) -> Cell:
    return _cell(name, "markdown", markdown)


def given_cell(name: str, code: str) -> Cell:
    """Return code that a student runs and cannot change."""
    return _cell(name, "code", code)


def answer_cell(name: str, before: str, key: str, after: str = "") -> Cell:
    """Return a cell whose `key`, some indented lines, nbgrader takes out for students."""
    margin = key[: len(key) - len(key.lstrip(" \t"))]
    code = f"{before}{margin}### BEGIN SOLUTION\n{key}{margin}### END SOLUTION\n{after}"
    return _cell(name, "code", code.rstrip(), solution=True, locked=False)


def marked_cell(name: str, tests: str, points: int) -> Cell:
    code = (
        "# The hidden cases run here when your work is marked. Keep this cell.\n"
        f"### BEGIN HIDDEN TESTS\n{IMPORT}\n\n{tests}\n### END HIDDEN TESTS"
    )
    return _cell(name, "code", code, grade=True, points=points)


def _cell(name: str, kind: str, source: str, **role: bool | int) -> Cell:
    read_only = {"grade": False, "solution": False, "locked": True, "task": False}
    nbgrader = {"schema_version": 3, "grade_id": name, **read_only, **role}
    return {
        "cell_type": kind,
        "id": name,
        "metadata": {"nbgrader": nbgrader},
        "source": source.splitlines(keepends=True),
        **({"execution_count": None, "outputs": []} if kind == "code" else {}),
    }
