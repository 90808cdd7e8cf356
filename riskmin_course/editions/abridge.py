"""Take pages or solutions out of a book, so that what stays reads and builds as a whole.

To outlast rewording, the rules look only at tags, at links, and at the words "solutions"
and "your answer".
"""

import json
import re
from collections.abc import Callable, Collection
from pathlib import PurePosixPath

from ..book import Files, section_key
from ..markup import FORMULA, LINK, notebook_bytes, replace_links

LANDING_PAGES = ("index.md", "index.ipynb")
# Pages that give answers away. A sentence that links to one is only a signpost to it.
ANSWER_PAGES = ("practice.md", "teaching.md")
# Pages whose first cell tells a reader what the book offers. Elsewhere, "solutions" is
# mathematics.
_FRONT_PAGES = ("running.md", "practice-exam.ipynb")

_QUIZ_OPTION = re.compile(r"(?ms)^(:{3,}|`{3,})\{dropdown\} ([^\n]+)\n.*?^\1$")
_PROMISE = re.compile(r"\b(?:solutions|worked solution|your answers?)\b", re.IGNORECASE)
# Where the promise can go and leave its sentence whole.
_PROMISE_IN_PASSING = re.compile(
    r"\swith\s(?:\w+\s)?solutions\b|,\ssolutions(?=,|\sand\b)|\sthat\s\w+\syour\sanswers?\b"
)

_MARKER = r"(?:[-*+]|\d+\.) "
_PROSE_LINE = rf"(?!{_MARKER}|[|#:]|```|\$\$)\S.*"
_PARAGRAPH = re.compile(
    rf"(?m)^( *(?:{_MARKER})?)({_PROSE_LINE}(?:\n *{_PROSE_LINE})*)(\n?)"
)
_SENTENCE = re.compile(rf"(?s)(?:{FORMULA}|{LINK}|.)+?(?:[.?!][*)\"”]*(?:\s+|\Z)|\Z)")
_ROW = re.compile(r"(?m)^\|.*\n?")
_TABLE_WITHOUT_ROWS = re.compile(r"(?m)^\|.*\n\|[-:| ]+(?:\n(?!\|)|\Z)")


def without_solutions(files: Files) -> Files:
    """Drop the solutions, the quiz answers, the pages of answers, and every promise."""
    files = without_pages(files, ANSWER_PAGES)
    for path, content in files.items():
        name = PurePosixPath(path).name
        if name.endswith(".ipynb"):
            content = _without_answers(content)
        if name in LANDING_PAGES:
            content = edit_markdown(path, content, _without_promises)
        elif name in _FRONT_PAGES:
            content = edit_markdown(
                path, content, lambda t: _without_promises(t) if t.startswith("# ") else t
            )
        files[path] = content
    return files


def only_sections(files: Files, keys: Collection[str]) -> Files:
    """Of the notebooks, keep these sections and the landing page, which says so."""
    names = [PurePosixPath(path).name for path in files if path.endswith(".ipynb")]
    others = [n for n in names if section_key(n) not in keys and n not in LANDING_PAGES]
    # That page is the manual of the notebook for a reader's own data.
    files = without_pages(files, [*others, "reading-tables.md"])
    note = f"*This copy holds only {', '.join(keys)}. Other sections are in the full book.*"
    for path in (f"chapters/{name}" for name in LANDING_PAGES):
        if path in files:
            files[path] = edit_markdown(
                path, files[path], lambda text: re.sub(r"\A# .*", rf"\g<0>\n\n{note}", text)
            )
    return files


def without_pages(files: Files, names: Collection[str]) -> Files:
    """Drop the pages with these file names, and what leads to them.

    A link becomes plain words. A signpost goes whole: a sentence that links to a page of
    answers and, on the landing page, a row of the map or a sentence about a lost page.
    """

    def linked(text: str) -> set[str]:
        targets = (found["target"] for found in re.finditer(LINK, text))
        return {target.partition("#")[0].removeprefix("./") for target in targets}

    def unlink(words: str, target: str) -> str:
        link = f"[{words}]({target})"
        return words if linked(link) <= gone else link

    def on_any_page(text: str) -> str:
        text = _without(text, lambda part: bool(linked(part) & gone & set(ANSWER_PAGES)))
        return replace_links(text, unlink)

    def is_signpost(part: str) -> bool:
        lost = linked(part) & gone
        return bool(lost) and (lost == linked(part) or not part.startswith("|"))

    def on_landing_page(text: str) -> str:
        return on_any_page(_without(text, is_signpost))

    gone, kept = set(names), {}
    for path, content in files.items():
        name = PurePosixPath(path).name
        if path == "_toc.yml":
            kept[path] = _without_entries(content.decode(), gone).encode()
        elif name not in gone:
            edit = on_landing_page if name in LANDING_PAGES else on_any_page
            kept[path] = edit_markdown(path, content, edit)
    return kept


def edit_markdown(path: str, content: bytes, edit: Callable[[str], str]) -> bytes:
    """Edit a Markdown file or each Markdown cell of a notebook. Leave other files."""
    if path.endswith(".md"):
        return edit(content.decode().replace("\r\n", "\n")).encode()
    if not path.endswith(".ipynb"):
        return content
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = edit("".join(cell["source"])).splitlines(keepends=True)
    return notebook_bytes(notebook)


def _without_answers(content: bytes) -> bytes:
    notebook = json.loads(content)
    notebook["cells"] = [
        c for c in notebook["cells"] if "solution" not in c["metadata"].get("tags", [])
    ]
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if "quiz" in cell["metadata"].get("tags", []):
            source = _QUIZ_OPTION.sub(r"\2\n", source)
        # Under this heading stands only how to open the answers.
        source = re.sub(r"(?ms)^(## Quiz)$.*", r"\1", source)
        cell["source"] = source.splitlines(keepends=True)
    return notebook_bytes(notebook)


def _without_promises(text: str) -> str:
    return _without(_PROMISE_IN_PASSING.sub("", text), lambda s: bool(_PROMISE.search(s)))


def _without(text: str, unwanted: Callable[[str], bool]) -> str:
    """Drop the unwanted sentences and table rows, and what is empty without them."""

    def shorten(paragraph: re.Match[str]) -> str:
        marker, words, end = paragraph.groups()
        if not unwanted(words):
            return paragraph[0]
        sentences = (found[0] for found in _SENTENCE.finditer(words))
        rest = "".join(s for s in sentences if not unwanted(s)).rstrip()
        only_a_lead = re.fullmatch(r"(\*\*[^*]+\*\*)?", rest)
        return "" if only_a_lead else marker + rest + end

    rows = _ROW.sub(lambda row: "" if unwanted(row[0]) else row[0], text)
    return _PARAGRAPH.sub(
        shorten, _TABLE_WITHOUT_ROWS.sub("", rows) if rows != text else text
    )


def _without_entries(toc: str, names: Collection[str]) -> str:
    """Edit `_toc.yml` as text, since `riskmin copy` may not count on a YAML library."""
    for name in names:
        toc = re.sub(
            rf"(?m)^( *)- file: chapters/{re.escape(name)}\s*?\n(?:\1 .*\n)*", "", toc
        )
    return re.sub(r"(?m)^( *)- caption: .*\n(?:\1  \w.*\n)+(?!\1 )", "", toc)
