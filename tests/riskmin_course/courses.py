"""Small courses for the tests, and a search for what students must not get.

`second-course/` began as the guide's templates, and then got what lecturers really write:
no tags, other spellings, images, data, drafts. Each thing in it that students must not get
holds SECRET and a number.
"""

import base64
import gzip
import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import nbformat

from riskmin_course.source import read_page

SECOND_COURSE = Path(__file__).with_name("second-course")
PRIVATE = {0, 1, 5, 6, 7}  # The secrets of the pages and files that nothing lists.


def code(source, **metadata):
    return nbformat.v4.new_code_cell(source, metadata=metadata)


def notebook(*cells):
    """Return a notebook's file. A string is a Markdown cell."""
    made = [nbformat.v4.new_markdown_cell(c) if isinstance(c, str) else c for c in cells]
    return json.dumps(nbformat.v4.new_notebook(cells=made)).encode()


def page_of(*cells):
    return read_page(SECOND_COURSE, "chapters/page.ipynb", notebook(*cells))


def write_course(root, pages):
    """Write a course with a landing page, and these pages by their names."""
    (root / "chapters").mkdir(parents=True, exist_ok=True)
    (root / "chapters/index.md").write_text("# Start")
    for name, content in pages.items():
        (root / "chapters" / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
    listed = "".join(f"- file: chapters/{name}\n" for name in pages)
    (root / "_toc.yml").write_text(
        f"format: jb-book\nroot: chapters/index\nchapters:\n{listed}"
    )
    return root


def all_files(folder):
    """Return every file under a folder by its path, and those inside its archives."""
    files = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.suffix in (".zip", ".whl"):
            with zipfile.ZipFile(path) as archive:
                files |= {f"{name}/{n}": archive.read(n) for n in archive.namelist()}
        elif path.is_file():
            files[name] = path.read_bytes()
    return files


def secrets_in(folder):
    """Return the secrets' numbers, also from what is packed, or stemmed for the search."""
    found = set()
    for name, content in all_files(folder).items():
        texts = [content]
        is_ours = "_static/" not in name or len(content) < 200_000
        for packed in re.findall(rb"[A-Za-z0-9+/]{60,}=*", content) if is_ours else []:
            with suppress(ValueError, OSError, EOFError):
                texts.append(base64.b64decode(packed))
                texts.append(gzip.decompress(texts[-1]))
        found |= {int(n) for text in texts for n in re.findall(rb"(?i)secret(\d+)", text)}
    return found
