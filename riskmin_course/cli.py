"""The `riskmin` command line.

A command's function gets the course, and its flags as keywords. Its module is imported
only when it is run. It reports a failure by raising `Refusal`.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from .errors import Refusal


class Command(NamedTuple):
    function: str  # As `module:name`.
    summary: str
    target: str  # The argument without a flag, as a key of ARGUMENTS.
    flags: str


COMMANDS = {
    "check": Command(
        ".source.check:check", "List the faults of a course's markup.", "", "--sections"
    ),
    "copy": Command(
        ".editions.copy:copy",
        "Write out a copy of the course, to edit, to publish or to run.",
        "directory",
        "--sections --no-solutions --solutions-for --plain",
    ),
    "sheet": Command(
        ".assessment.sheet:sheet",
        "Write a tutorial sheet or an exam, with keys.",
        "directory",
        "--sections --seed --variants --minutes --problems --title --date --note --format",
    ),
    "moodle": Command(
        ".assessment.moodle:moodle",
        "Write quizzes and problems as Moodle XML.",
        "file",
        "--sections --seed --variants",
    ),
    "homework": Command(
        ".assessment.homework:homework",
        "Write coding tasks for nbgrader.",
        "directory",
        "--sections --seed",
    ),
    "pdf": Command(
        ".editions.handout:pdf",
        "Print the course, or its slides, into its folder _build.",
        "book_dir",
        "--sections --solutions --slides",
    ),
    "runtime": Command(
        ".site.code.runtime:runtime",
        "Put the Python that runs exercises in the page into the site, in _build.",
        "",
        "",
    ),
    "refresh": Command(
        ".editions.refresh:refresh",
        "Run notebooks, and store their outputs in them.",
        "notebooks",
        "",
    ),
}


def _several(metavar: str, text: str) -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": metavar, "help": text}


def _one(metavar: str, kind: type, text: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "type": kind, "help": text, **more}


def _switch(text: str) -> dict[str, Any]:
    return {"action": "store_true", "help": text}


ARGUMENTS: dict[str, dict[str, Any]] = {
    "directory": _one("DIR", Path, "created if need be"),
    "file": _one("FILE", Path, "such as questions.xml"),
    "book_dir": _one("BOOK_DIR", Path, "the same as --book", nargs="?"),
    "notebooks": _one("NOTEBOOK", Path, "by default, all that _toc.yml lists", nargs="*"),
    "--book": _one(
        "DIR",
        Path,
        "the course's folder; by default the course around the current folder, "
        "and else the installed book",
    ),
    "--sections": _several("KEY", "only these, such as 11.04 11.05 A"),
    "--no-solutions": {
        "dest": "solutions",
        "action": "store_false",
        "help": "leave out every solution, quiz key and problem family",
    },
    "--solutions-for": _several("KEY", "keep the solutions of these, and of no others"),
    "--plain": _switch("write notebooks for any viewer, in place of the site's sources"),
    "--seed": _one("N", int, "by default, one is drawn and printed"),
    "--variants": _one("K", int, "of each problem, 1 to 100"),
    "--minutes": _one("M", int, "write an exam this long, 10 to 240"),
    "--problems": _several(
        "NAME", "families by name or exercises by label; NAME:6 gives one 6 points"
    ),
    "--title": _one("T", str, "the heading of the paper"),
    "--date": _one("D", str, "printed under the heading, as you write it"),
    "--note": _one("N", str, "such as the aids that are allowed"),
    "--format": {"choices": ["pdf", "docx", "tex"], "help": "pdf by default"},
    "--solutions": _switch("print the solutions and the quiz keys too"),
    "--slides": _switch("print each section's slides, in place of the pages"),
}
LIMITS = {"variants": (1, 100), "minutes": (10, 240)}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> Any:
        if message.startswith("the following arguments are required") and " " in self.prog:
            name = message.split()[-1]
            message += (
                f". It goes before the flags, as in: {self.prog} {name} --sections 11.04"
            )
        super().error(message)


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="riskmin",
        description="Tools for the book Advanced Risk Minimization, and for your course. "
        "A command writes all of its files or none. Only refresh overwrites anything "
        "outside _build.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        # A flag that is not given is not passed on, so its function's default holds.
        own = commands.add_parser(
            name,
            help=command.summary,
            description=command.summary,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,  # Or --solutions would be read as --solutions-for.
        )
        for argument in f"{command.target} {command.flags} --book".split():
            own.add_argument(argument, **ARGUMENTS[argument])
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    options = vars(make_parser().parse_args(arguments))
    name = options.pop("command")
    try:
        _run(name, options)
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


def _run(name: str, options: dict[str, Any]) -> None:
    for flag, (low, high) in LIMITS.items():
        if flag in options and not low <= options[flag] <= high:
            raise Refusal(
                f"--{flag} must be between {low} and {high}, got {options[flag]}."
            )
    # Imported here, so that a missing library is explained.
    from .source import find_course, read_course
    from .source.check import refuse_faults

    folder, why = find_course(options.pop("book", options.pop("book_dir", None)))
    course = read_course(folder)
    print(f"Course: {course.title}, in {course.root} ({why})", flush=True)
    course.named(options.get("sections", []))
    # One reports the faults itself, and the other may be what mends them.
    if name not in ("check", "refresh"):
        refuse_faults(course)
    module, function = COMMANDS[name].function.split(":")
    getattr(import_module(module, __package__), function)(course, **options)


def _about_missing(module: str) -> str:
    library = module.partition(".")[0]
    return (
        f"This command needs {library}, which comes with the extra [book]. Install that "
        'from where you got riskmin, never from PyPI: pip install ".[book]" in the book\'s '
        'folder, "FILE.whl[book]" for a wheel, or "riskmin[book] @ git+URL".'
    )
