"""Markup that cannot be understood, with its place and its cure."""

from typing import NamedTuple


class MarkupError(Exception):
    """Raised where the place is not known. Its reader turns it into a `Fault`."""


class Fault(NamedTuple):
    place: str  # The file and, in a notebook, the cell.
    message: str  # The cause, and then the cure.

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"
