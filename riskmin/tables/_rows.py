"""From lines of text to rows of cells.

The csv module does the splitting because, unlike pandas, it reports how many cells each
row really has and on which line it starts.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, compress, islice, pairwise

from riskmin.tables._cells import is_number

SAMPLE_ROWS = 200

# Rows that are not empty, a few at a time: the lines on which they start, and their cells.
Block = tuple[Sequence[int], list[list[str]]]


@dataclass
class Row:
    """A row for a closer look, with the spaces around its cells removed."""

    line: int
    cells: list[str]
    after_gap: bool  # whether an empty row precedes it

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    @property
    def extent(self) -> int:
        """The number of cells, not counting empty ones at the end."""
        count = len(self.cells)
        while not self.cells[count - 1]:
            count -= 1
        return count

    def __str__(self) -> str:
        text = " | ".join(self.filled)
        return f"line {self.line} ({text if len(text) <= 50 else text[:47] + '...'!r})"


def split_rows(lines: list[str], sep: str) -> Iterator[Block]:
    """Yield the first ``SAMPLE_ROWS`` rows one by one, and the others in blocks."""
    # A strict reader notices unclosed quotes, but also refuses a space after a closing one.
    padding = re.compile(rf'(?<!")" +(?={re.escape(sep)}|$)')
    tidy = ((padding.sub('"', line) if '" ' in line else line) + "\n" for line in lines)
    reader = csv.reader(tidy, delimiter=sep, skipinitialspace=True, strict=True)
    count = 0
    while (start := reader.line_num + 1) <= len(lines):
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, 1 if count < SAMPLE_ROWS else 250))
        except csv.Error as error:
            raise ValueError(
                f"line {start + sum(map(_height, rows))} has an unclosed or misplaced "
                f"quotation mark, or an overlong cell ({error}). Correct it, pass sep= if "
                f"the separator is not {sep!r}, or pass header_line= if the table starts "
                "further down."
            ) from None
        starts: Sequence[int] = range(start, reader.line_num + 1)
        if len(starts) > len(rows):
            starts = list(accumulate(map(_height, rows[:-1]), initial=start))
        if not all(row and row[0].strip() for row in rows):
            filled = ["".join(row).strip() for row in rows]
            starts, rows = list(compress(starts, filled)), list(compress(rows, filled))
        if rows:
            count += len(rows)
            yield starts, rows


def _height(cells: list[str]) -> int:
    """The number of lines that a row takes. A quoted cell can hold line breaks."""
    return 1 + "".join(cells).count("\n")


def as_rows(blocks: Iterable[Block]) -> Iterator[Row]:
    expected = 1
    for block in blocks:
        for line, cells in zip(*block, strict=True):
            yield Row(line, list(map(str.strip, cells)), after_gap=line > expected)
            expected = line + _height(cells)


def swallows_rows(cells: list[str], sep: str) -> bool:
    """Two stray quotation marks turn the rows between them into one valid cell."""
    per_row = len(cells) - 1
    return any("\n" in c and c.count(sep) == c.count("\n") * per_row for c in cells)


def usual_length(rows: Iterable[Row]) -> int:
    """The most frequent number of cells among the rows that have several, or else 1."""
    counts = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return counts.most_common(1)[0][0] if counts else 1


def take_sep_line(lines: list[str]) -> str | None:
    """Blank out Excel's ``sep=;`` line, if there is one, and return its separator."""
    index = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if match := re.fullmatch(r' *"?sep=([^\w"])"?[,;\t ]*', lines[index], re.I):
        lines[index] = ""
    return match[1] if match else None


def has_row_names(rows: list[Row], lines: list[str], sep: str) -> bool:
    """Whether the first row names all columns but the first, as R's write.table does."""
    if len(rows) < 2 or rows[1].after_gap:
        return False
    width, body = len(rows[0].cells) + 1, rows[1:]
    labels = {row.cells[0] for row in body if len(row.cells) == width} - {""}
    if len(labels) < len(body) or not any(row.cells[-1] for row in body):
        return False
    if all(lines[row.line - 1].startswith('"') for row in rows):
        return True
    # Without R's quotes, the spare cell may come from a decimal comma or from words.
    if sep == " ":
        is_phrase = is_number(lines[body[0].line - 1]) or width == 2
        return not is_phrase and any(map(is_number, body[0].cells[1:]))
    return sep != "," and (width > 2 or body[0].cells[0].isdigit())


def detect_separator(lines: list[str]) -> str:
    """Choose among comma, semicolon and tab, and the space of R's write.table.

    The true separator splits the header as well as the data, so its run of equally long
    rows starts first. Commas in numbers or in text only split the data.
    """
    samples = {sep: _sample(lines, sep) for sep in ",;\t"}
    starts = {sep: _run_start(s) for sep, s in samples.items() if usual_length(s) > 1}
    spaced = _sample(lines, " ")
    only_spaces = not starts or ([*starts] == [","] and _commas_belong_to_numbers(spaced))
    if only_spaces and has_row_names(spaced, lines, " "):
        return " "
    if not starts:
        _check_single_column(samples[","])
        return ","
    best = [sep for sep, start in starts.items() if start == min(starts.values())]

    if "," in best:
        for other in [sep for sep in best if sep != ","] or [";"]:
            if _commas_belong_to_numbers(samples[other]):
                return other
    if len(best) > 1:
        options = " or ".join(f"sep={sep!r}" for sep in best)
        raise ValueError(f"more than one separator fits this file. Pass {options}.")
    return best[0]


def _sample(lines: list[str], sep: str) -> list[Row]:
    rows = []
    with suppress(ValueError):  # under a wrong separator, quotes seem misplaced
        for row in islice(as_rows(split_rows(lines, sep)), SAMPLE_ROWS):
            rows.append(row)
    return rows


def _run_start(rows: list[Row]) -> float:
    length = usual_length(rows)
    for row, following in pairwise(rows):
        if len(row.cells) == len(following.cells) == length:
            return row.line
    return math.inf


def _commas_belong_to_numbers(rows: list[Row]) -> bool:
    if usual_length(rows) > 1:
        rows = [row for row in rows if len(row.cells) > 1][1:]  # names may hold commas
    cells = [cell for row in rows for cell in row.cells if "," in cell]
    return bool(cells) and all(map(is_number, cells))


def _check_single_column(rows: list[Row]) -> None:
    """Refuse a single column that looks like several with an unusual separator."""
    if len(rows) < 2:
        return
    for sep in "|,; ":
        first, *rest = ([part for part in row.cells[0].split(sep) if part] for row in rows)
        regular = len(first) > 1 and all(len(parts) == len(first) for parts in rest)
        if regular and (sep != " " or any(map(is_number, rest[0]))):
            fix = "Remove the quotes around each line" if sep in ",;" else f"Pass {sep=}"
            raise ValueError(
                f"{rows[0]} has no separator outside quotes, yet every line splits at "
                f"{sep!r}. {fix}, or pass sep=';' if this is a single column."
            )
