"""The course, read once. No other part of the package reads markup.

`course` finds the pages, `page` reads one, and `markup`, `spans` and `python` parse its
cells. `solutions`, `quizzes` and `exercises` decide what the parts mean, and `check` lists
what cannot be understood. `ordinary` and `hypertext` write parts back for other readers.
"""

from .cells import Cell
from .check import checked_course
from .course import BOOK, PACKAGE, Course, find_course, read_course
from .exercises import Answer, Coding, Exercise
from .faults import Fault
from .hypertext import html_blocks, html_inline
from .nodes import Code, Directive, Equation, Mark, Node, directives, walk
from .ordinary import flat_markdown, plain_markdown
from .page import KERNEL, Page, notebook_bytes, read_page
from .quizzes import Question, QuizOption

__all__ = [
    "BOOK",
    "KERNEL",
    "PACKAGE",
    "Answer",
    "Cell",
    "Code",
    "Coding",
    "Course",
    "Directive",
    "Equation",
    "Exercise",
    "Fault",
    "Mark",
    "Node",
    "Page",
    "Question",
    "QuizOption",
    "checked_course",
    "directives",
    "find_course",
    "flat_markdown",
    "html_blocks",
    "html_inline",
    "notebook_bytes",
    "plain_markdown",
    "read_course",
    "read_page",
    "walk",
]
