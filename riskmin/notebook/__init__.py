"""Checks, figures, tables and explorers for the book's notebooks."""

from .checks import check_close, check_identity, check_simulation, check_true, quietly
from .exercises import Case, Formula, check_exercise
from .explorers import Slider, explore
from .output import show, show_table
from .recipes import CaseRecipe
from .styles import color, style, use_book_style

__all__ = [
    "Case",
    "CaseRecipe",
    "Formula",
    "Slider",
    "check_close",
    "check_exercise",
    "check_identity",
    "check_simulation",
    "check_true",
    "color",
    "explore",
    "quietly",
    "show",
    "show_table",
    "style",
    "use_book_style",
]
