"""Run a reader's code and its check, and report on it. This file runs in her browser.

There, `riskmin.notebook` is the checker's one file, and the rest of the package is absent.
"""

import io
import json
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

import numpy as np

from riskmin.notebook import exercises
from riskmin.notebook.exercises import attempt

HER_FILE = "<your code>"
LONGEST_OUTPUT = 4000  # Characters.
LONGEST_MESSAGE = 1500
NOT_HERE = (
    "Here your code has NumPy, as np, and Python's standard library. Other libraries, data "
    "files and the names that the page's other cells define exist only in the notebook."
)
# These may come from what a browser lacks, and so give no verdict.
LACKS = (NameError, ImportError, OSError, MemoryError)

Report = dict[str, Any]


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… (the rest is cut)"


class Output(io.StringIO):
    """Keeps the start of what is printed, so that endless output fills no memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, LONGEST_OUTPUT + 1 - self.tell())])
        return len(text)


class Failed(BaseException):
    """Ends the check's cell with a report. No `except Exception` of that cell hides it."""


def run_json(task: str) -> str:
    return json.dumps(run(**json.loads(task)))


def run(code: str, name: str, imports: Sequence[str], check: str) -> Report:
    """Return the `result`, a `message`, her `output`, and the `line` of an error, if any.

    Only "right" and "wrong" are verdicts. The other results are "unwritten", "error",
    "stopped", and "elsewhere" for code that may well work in the notebook.
    """
    output = Output()
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    with redirect_stdout(output), redirect_stderr(output), _checking(output) as passes:
        try:
            for statement in imports:
                with suppress(ImportError):  # A browser lacks a few standard modules.
                    exec(statement, names)
            exec(compile(code, HER_FILE, "exec", dont_inherit=True), names)
            if not callable(names.get(name)):
                message = f"Your code must define {name}. Keep that name after def."
                raise Failed({"result": "error", "message": message})
            passes.clear()  # Only the exercise's own check counts.
            exec(compile(check, "<the check>", "exec", dont_inherit=True), names)
            if not passes:
                raise RuntimeError("no case was tried")
            report = {"result": "right", "message": "\n".join(passes)}
        except Failed as failure:
            report = failure.args[0]
        except BaseException as error:
            report = _about(error)
    return report | {
        "message": cut(report["message"], LONGEST_MESSAGE),
        "output": cut(output.getvalue(), LONGEST_OUTPUT),
    }


@contextmanager
def _checking(output: Output) -> Iterator[list[str]]:
    """Make `check_exercise` note each pass, and end the run at the first failure."""
    original, passes = exercises.check_exercise, []

    def check_exercise(function: Callable[..., Any], cases: Any, **_: Any) -> None:
        start = output.tell()
        tried = exercises.unseal(cases)[0] if isinstance(cases, str) else cases
        # She sees what one call printed: the first that fails, or else the last.
        result = None
        for case in tried:
            output.seek(start)
            output.truncate()
            result = _attempt_in_64_bits(function, case.arguments)
            if exercises.fault(result, case.expected):
                break
        if isinstance(result, LACKS):
            raise Failed(_about(result))
        if isinstance(result, NotImplementedError):
            message = "Your function is not written yet. Replace this line by your code."
            raise Failed({"result": "unwritten", "message": message} | _place(result))
        try:
            with redirect_stdout(Output()), redirect_stderr(Output()):
                original(function, cases, strict=True)
        except AssertionError as verdict:
            place = _place(result) if isinstance(result, Exception) else {}
            raise Failed({"result": "wrong", "message": str(verdict)} | place) from None
        passes.append(
            f"✓ {getattr(function, '__name__', 'It')} passes all {len(tried)} cases"
        )

    package, checker = vars(sys.modules["riskmin.notebook"]), vars(exercises)
    package["check_exercise"] = checker["check_exercise"] = check_exercise
    checker["attempt"] = _attempt_in_64_bits
    try:
        yield passes
    finally:
        package["check_exercise"] = checker["check_exercise"] = original
        checker["attempt"] = attempt


def _attempt_in_64_bits(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """In a browser, NumPy's integers have 32 bits, and the square of 50000 overflows."""

    def widened(argument: Any) -> Any:
        value = np.array(argument) if isinstance(argument, list) else argument
        is_narrow = isinstance(value, np.ndarray) and value.dtype == np.int32
        return value.astype(np.int64) if is_narrow else value

    result = attempt(function, tuple(map(widened, arguments)))
    # There, np.bincount and np.repeat refuse 64 bits.
    is_refused = isinstance(result, TypeError) and "int64" in str(result)
    return attempt(function, arguments) if is_refused else result


def _about(error: BaseException) -> Report:
    place = _place(error)
    if isinstance(error, KeyboardInterrupt):  # The worker raises it at the time limit.
        return {"result": "stopped", "message": ""} | place
    # Python's own last line, with its "Did you mean".
    lines = traceback.TracebackException.from_exception(error).format_exception_only()
    text = next(line for line in lines if not line.startswith(" ")).strip()
    text = text if re.search(r"[.?!]$", text) else f"{text}."
    if not place:
        message = f"The check could not finish in this page, so there is no verdict. {text}"
        return {"result": "elsewhere", "message": message}
    if isinstance(error, LACKS) and not isinstance(error, UnboundLocalError):
        return {"result": "elsewhere", "message": f"{text}\n{NOT_HERE}"} | place
    return {"result": "error", "message": text} | place


def _place(error: BaseException) -> Report:
    """Return the last of her lines that ran before the error, also if NumPy raised it."""
    if isinstance(error, SyntaxError) and error.filename == HER_FILE:
        return {"line": error.lineno or 1}
    steps = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in steps if frame.f_code.co_filename == HER_FILE]
    return {"line": lines[-1]} if lines else {}
