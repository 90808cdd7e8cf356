"""Find the table among a file's rows: below any title, above any footer."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, islice, takewhile

from riskmin.tables import _rows
from riskmin.tables._cells import JOINT, Column, is_number, is_text, shape_of
from riskmin.tables._rows import (
    SAMPLE_ROWS,
    Block,
    Row,
    as_rows,
    has_row_names,
    usual_length,
)

_FOOTER_LABEL = re.compile(
    r"((grand |sub)?totals?|totale|sum|summe|gesamt|insgesamt|mean|average)( ?[:(].*)?"
    r"|(sources?|notes?|quelle):.*",
    re.I,
)
# What people write for a number. Unlike a name or a unit, it is no "m2", year or "(1000)".
_WORDED_NUMBER = re.compile(
    r"(?<![\w(\[/^])(?!(19|20)\d\d\b)\d|\b(zero|one|two|three|four|five|six|seven|eight"
    r"|nine|ten|twelve|twenty|half|few|many|lots?|unknown|know|idea|(un)?sure|varies)\b",
    re.I,
)
_ONE_COLUMN = "If the file has a single column, pass sep=';'."


def find_columns(
    lines: list[str], sep: str | None, first: int | None, last: int | None, notes: list[str]
) -> tuple[list[Column], str]:
    """Return the table's columns, still as text, and the separator."""
    declared = _rows.take_sep_line(lines)
    # Blanking the lines above, not removing them, keeps the line numbers right.
    skipped = min((first or 1) - 1, len(lines))
    lines = [""] * skipped + lines[skipped:last]
    sep = sep or declared or _rows.detect_separator(lines)
    rest = _rows.split_rows(lines, sep)
    head = list(islice(rest, SAMPLE_ROWS))  # The first rows show the layout.
    rows = list(as_rows(head))
    if first and (not rows or rows[0].line != first):
        raise ValueError(f"there are no column names on header_line={first}.")
    if not rows:
        raise ValueError("all rows are empty.")
    if not first and len(rows) > 1:
        rows = rows[_find_header(rows, lines, sep, notes) :]
    if has_row_names(rows, lines, sep):
        rows[0].cells.insert(0, "")
    header, *body = rows
    if not body:
        raise ValueError(f"there are no data rows below {header}.")
    blocks = chain(head[-len(body) :], rest) if last else _above_footer(header, head, rest)
    return _to_columns(header, body, blocks, sep, notes), sep


def _above_footer(header: Row, head: list[Block], rest: Iterator[Block]) -> Iterator[Block]:
    """The blocks below the header. The last are handed on once they are checked."""
    top = [block for block in head if block[0][0] > header.line]
    waiting = list(top)
    for block in rest:
        yield from waiting[:-1]
        waiting = [waiting[-1], block]
    ends = [block for block in top if block[0][0] < waiting[0][0][0]] + waiting
    _check_no_footer(header, list(as_rows(ends)))
    yield from waiting


def _width(rows: list[Row]) -> int:
    """The number of columns in a typical row, not counting trailing separators."""
    length = usual_length(rows)
    return max(row.extent for row in rows if len(row.cells) == length)


def _numeric_columns(rows: list[Row]) -> set[int]:
    """The positions at which the first rows hold numbers at least as often as text."""
    cells = [pair for row in rows[:SAMPLE_ROWS] for pair in enumerate(row.cells)]
    numbers = Counter(position for position, cell in cells if is_number(cell))
    texts = Counter(position for position, cell in cells if is_text(cell))
    return {position for position in numbers if numbers[position] >= texts[position]}


def _words(row: Row, numeric: set[int]) -> list[str]:
    """The row's text where the table has numbers, if it has no number there."""
    cells = [cell for position, cell in enumerate(row.cells) if position in numeric]
    return [] if any(map(is_number, cells)) else list(filter(is_text, cells))


def _is_answer(row: Row, others: list[Row]) -> bool:
    """Whether a row without numbers is data all the same, like "Ann | about 6"."""
    # Its other cells may recur in their columns, as categories and dates do.
    shapes = {p for r in others[:SAMPLE_ROWS] for p in enumerate(map(shape_of, r.cells))}
    recurs = any(is_text(c) and (k, shape_of(c)) in shapes for k, c in enumerate(row.cells))
    worded = all(map(_WORDED_NUMBER.search, _words(row, _numeric_columns(others))))
    return (recurs or worded) and not row.after_gap


def _find_header(rows: list[Row], lines: list[str], sep: str, notes: list[str]) -> int:
    """Return the index of the row of column names."""
    width, length = _width(rows), usual_length(rows)
    index = next(i for i, row in enumerate(rows) if row.extent == width)

    def heads_numbers(i: int) -> bool:
        return i < len(rows) and bool(_words(rows[i], _numeric_columns(rows[i + 1 :])))

    first = next(i for i, row in enumerate(rows) if len(row.cells) == length)
    holds_data = first and any(map(is_number, rows[first].cells))
    if holds_data and has_row_names(rows[first - 1 :], lines, sep):
        return first - 1

    # A title can be as wide as the table. Then an empty row has to set it apart.
    if heads_numbers(index + 1) and not _is_answer(rows[index + 1], rows[index + 2 :]):
        upper, lower = rows[index : index + 2]
        if lower.after_gap and lower.extent == width:
            index += 1
        if lower is not rows[index] or heads_numbers(index + 1):
            raise ValueError(
                f"both {upper} and {lower} look like column names. Pass header_line= with "
                "the number of the line that holds them. If a row of units follows the "
                "names, delete it."
            )

    header, above = rows[index], rows[:index]
    if any(is_number(cell) and not cell.isalpha() for cell in header.cells):  # not "inf"
        names = [row for row in above if not any(map(is_number, row.cells))]
        hint = f" Above it, {names[-1]} does not have {width} names." if names else ""
        raise ValueError(
            f"{header} holds a number, so it looks like data, not column names.{hint} "
            "Give every column a name, or pass header_line= with the number of the line "
            "that holds the names."
        )

    # Without numbers below it, a header looks like any other row.
    if not heads_numbers(index):
        if above and not header.after_gap:
            raise ValueError(
                f"{above[-1]} may be a title or the header. Pass header_line={header.line} "
                f"if the column names are on {header}. {_ONE_COLUMN}"
            )
        if width == 1 and len(rows) > index + 1 and rows[index + 1].after_gap:
            raise ValueError(
                f"{header} may be a title or the header. Pass header_line={header.line} "
                f"or header_line={rows[index + 1].line}."
            )
    elif not "".join(rows[index + 1].cells).strip("-–—"):
        raise ValueError(
            f"{rows[index + 1]} holds only dashes, like a row of units or a rule. Delete "
            f"it, or pass header_line={header.line} to read it as data."
        )
    if sum(len(row.filled) > 1 for row in above) > 1:
        notes.append(f"everything above the column names on {header} was skipped.")
    return index


def _check_no_footer(header: Row, body: list[Row]) -> None:
    """Raise if the last rows look like totals or remarks."""
    top, numeric = body[:SAMPLE_ROWS], _numeric_columns(body[:-1])
    forms = {_form(row.cells[0]) for row in top if row.extent > 1}

    def is_footer(row: Row) -> bool:
        label = row.filled[0]
        if _FOOTER_LABEL.fullmatch(label):
            return sum(label in other.cells for other in body) == 1  # else a category
        if _words(row, numeric):
            if len(row.filled) == header.extent > len(numeric) == 1 and not row.after_gap:
                return False
            short = len(row.cells) < header.extent or row.extent == 1 < header.extent
            return short or not _is_answer(row, [r for r in top if r is not row])
        if header.extent == 1 or row.extent > 1 or not is_text(label):
            return False
        if re.search(r"\d", label) and _form(label) in forms:
            return False  # a date or an ID, whose other cells are still to be filled
        # A lone word beside one empty cell is more likely a missing value.
        return header.extent > 2 or row.after_gap or " " in label or ":" in label

    if footer := list(takewhile(is_footer, reversed(body[1:][-SAMPLE_ROWS:]))):
        raise ValueError(
            f"{footer[-1]} looks like a total or a footnote, not like data. Pass "
            f"last_line={footer[-1].line - 1} to stop above it, or "
            f"last_line={body[-1].line} to read it as data."
        )


def _form(cell: str) -> str:
    """The cell with an "a" for each word and a 1 for each number."""
    return re.sub(r"\d+", "1", re.sub(r"[^\W\d]+", "a", cell))


def _to_columns(
    header: Row, top: list[Row], blocks: Iterable[Block], sep: str, notes: list[str]
) -> list[Column]:
    """Check that the rows match the header, and turn them into named columns."""
    width, length = header.extent, usual_length(top)
    if len(header.cells) >= length:
        width = max(width, _width(top))  # the last columns may lack a name
    parts: list[list[str]] = [[] for _ in range(width)]
    lines, spare_separator, last_can_be_empty = array("q"), None, False
    swallowing: list[int] = []
    for starts, rows in blocks:
        if set(map(len, rows)) != {width}:
            for row in as_rows([(starts, rows)]):
                if len(row.cells) < width or row.extent > width:
                    raise _misfit(row, header, width, sep)
                if len(row.cells) > length:
                    spare_separator = spare_separator or row
            rows = [cells[:width] for cells in rows]
        cells = list(chain.from_iterable(rows))
        joined = [JOINT.join(cells[position::width]) for position in range(width)]
        texts = list(map(_stripped, joined))
        # A spare separator at the end of a row is harmless, unless the last column can be
        # empty: then it may as well be a cell that an unquoted separator pushed out.
        last_can_be_empty |= 2 * JOINT in JOINT + texts[-1] + JOINT
        if spare_separator and last_can_be_empty:
            raise _misfit(spare_separator, header, width, sep)
        if width > 1 and all(map(str.__contains__, texts, header.cells)):
            _check_no_header(as_rows([(starts, rows)]), header.cells[:width])
        if any("\n" in text for text in joined):
            swallowing += compress(starts, (_rows.swallows_rows(r, sep) for r in rows))
        lines.extend(starts)
        for part, text in zip(parts, texts, strict=True):
            part.append(text)
    if swallowing:
        notes.append(
            f"the quotation marks on line {swallowing[0]} seem to enclose whole rows."
        )

    columns = {}
    names = [" ".join(name.split()) for name in header.cells[:width]]
    for position, name in enumerate(names):
        texts, parts[position] = parts[position], []
        if name in columns or (not name and any(text.strip(JOINT) for text in texts)):
            fault = f"repeats the name {name!r}" if name else "has no name"
            spare = (f"{name or 'column'}_{k}" for k in count(2 if name else position + 1))
            name = next(new for new in spare if new not in names and new not in columns)
            notes.append(f"a column {fault} on line {header.line}; it is now {name!r}.")
        if name:
            columns[name] = Column(name, texts, lines)
    return list(columns.values())


def _stripped(text: str) -> str:
    """Joined cells, without the spaces around each."""
    has_spaces = " " in text or "\t" in text or "\n" in text or not text.isascii()
    return JOINT.join(map(str.strip, text.split(JOINT))) if has_spaces else text


def _misfit(row: Row, header: Row, width: int, sep: str) -> ValueError:
    size = len(row.cells)
    return ValueError(
        f"{row} has {size} cell{'s' * (size != 1)}, but the header on {header} has "
        f"{width}. Add what is missing, or put quotes around cells that contain {sep!r}. "
        "If the table starts or ends elsewhere, pass header_line= or last_line=. "
        f"{_ONE_COLUMN}"
    )


def _check_no_header(rows: Iterable[Row], names: list[str]) -> None:
    for row in rows:
        if row.cells[: len(names)] == names:
            raise ValueError(
                f"{row} repeats the header. Delete it, or pass last_line={row.line - 1}."
            )
