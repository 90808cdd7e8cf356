"""The `riskmin` command line.

The command NAME is the function NAME of the module NAME. It is imported only when it is
run, and gets its arguments as keywords. It reports a failure by raising `Refusal`.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from . import book
from .errors import Refusal

COMMANDS = {
    "copy": ".editions.copy",
    "sheet": ".assessment.sheet",
    "moodle": ".assessment.moodle",
    "homework": ".assessment.homework",
    "pdf": ".printing.book",
}
LIMITS = {"variants": (1, 100), "minutes": (10, 240)}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riskmin",
        description="Tools for the book Advanced Risk Minimization. "
        "A command writes all of its files or none, and overwrites nothing outside _build.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        new = commands.add_parser(name, help=summary, description=summary)
        new.add_argument(
            "--sections",
            nargs="+",
            action="extend",
            metavar="KEY",
            help="only these, such as 11.04 11.05 A",
        )
        return new

    copy = command("copy", "Write out a copy of the book, to run or edit.")
    copy.add_argument("directory", metavar="DIR", type=Path, help="created if need be")
    copy.add_argument(
        "--no-solutions",
        dest="solutions",
        action="store_false",
        help="leave out every solution, quiz answer and problem family",
    )
    copy.add_argument(
        "--plain",
        action="store_true",
        help="write notebooks that any viewer shows, in place of the site's sources",
    )

    sheet = command("sheet", "Write a tutorial sheet or an exam, with keys.")
    sheet.add_argument("directory", metavar="DIR", type=Path, help="created if need be")
    sheet.add_argument(
        "--minutes", metavar="M", type=int, help="write an exam this long, 10 to 240"
    )

    moodle = command("moodle", "Write quizzes and problems as Moodle XML.")
    moodle.add_argument("file", metavar="FILE", type=Path, help="such as questions.xml")

    for drawing, variants in ((sheet, 1), (moodle, 20)):
        drawing.add_argument(
            "--seed", metavar="N", type=int, help="by default, one is drawn and printed"
        )
        drawing.add_argument(
            "--variants",
            metavar="K",
            type=int,
            default=variants,
            help="of each problem, 1 to 100 (default: %(default)s)",
        )

    homework = command("homework", "Write coding exercises for nbgrader.")
    homework.add_argument("directory", metavar="DIR", type=Path, help="the course's folder")

    pdf = command("pdf", "Build a copy of the book and print it as one PDF.")
    pdf.add_argument("book", metavar="BOOK_DIR", type=Path, help="the folder with _toc.yml")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    options = vars(make_parser().parse_args(arguments))
    name = options.pop("command")
    try:
        _refuse_at_once(options)
        getattr(import_module(COMMANDS[name], __package__), name)(**options)
    except ModuleNotFoundError as error:
        message = _about_missing(error.name or "a library")
    except (Refusal, OSError) as error:
        message = str(error)
    except KeyboardInterrupt:
        print(f"\nriskmin {name}: interrupted.", file=sys.stderr)
        return 130
    else:
        return 0
    print(f"riskmin {name}: {message}", file=sys.stderr)
    return 1


def _refuse_at_once(options: dict[str, Any]) -> None:
    """Check what can be checked before a command's slow imports."""
    for flag, (low, high) in LIMITS.items():
        if (value := options.get(flag)) is not None and not low <= value <= high:
            raise Refusal(f"--{flag} must be between {low} and {high}, got {value}.")
    if "book" not in options:  # A book to print has sections of its own.
        book.sections(options["sections"])


def _about_missing(module: str) -> str:
    if module.startswith(f"{__package__}.problems"):
        return (
            "This riskmin comes from a copy without solutions, which holds no problems "
            "to draw from. Install it from the full book."
        )
    library = module.partition(".")[0]
    return (
        f"This command needs {library}, which comes with the extra [book]. Install that "
        'from where you got riskmin, never from PyPI: pip install ".[book]" in the book\'s '
        'folder, "FILE.whl[book]" for a wheel, or "riskmin[book] @ git+URL".'
    )
