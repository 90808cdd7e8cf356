"""The book's coding exercises, and a lecturer's."""

from riskmin_course.site.code import task_of

from ...courses import code
from ..pages import COURSE

BOOK_EXERCISES = [(e, page) for page in COURSE.pages for e in page.exercises if e.coding]

IMPORTS = "import numpy as np\nfrom riskmin.notebook import Case, check_exercise"
STUB = '''def middle(y):
    """Return the mean of y, if 0 < len(y)."""
    raise NotImplementedError'''
CHECK = """cases = [Case(([4, 4],), 4), Case(([1, 2, 6],), 3, "Is it the <b>median</b>?")]
check_exercise(middle, cases)"""
RIGHT = "def middle(y):\n    return np.mean(y)"


def exercise(label="mean", stub=STUB, check=CHECK):
    """Return the cells of an exercise without tags or solution."""
    box = f":::{{exercise}}\n:label: {label}\nWrite the function.\n:::"
    return [box, code(stub), code(check)]


def job(exercise, page, written):
    """Return what the editor sends to Python."""
    task = task_of(exercise, page)
    return {"code": written} | {key: task[key] for key in ("name", "imports", "check")}
