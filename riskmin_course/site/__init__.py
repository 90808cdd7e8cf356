"""The Sphinx extension. Stored `_config.yml` files hold its name, so the name must stay.

Each room is an extension of its own, with its scripts and styles in its `static/`.
"""

import hashlib
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from . import reading

FOLDER = Path(__file__).parent
ROOMS = ["pages", "practice", "slides", "lab", "code"]


def add_static_files(_app: Sphinx, config: Config) -> None:
    config.html_static_path.extend(str(FOLDER / room / "static") for room in ROOMS)


def own_fingerprint() -> str:
    """Hash this folder. With no page to rewrite, Sphinx would not copy a new style."""
    files = sorted([*FOLDER.rglob("*.py"), *FOLDER.glob("*/static/*.*")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("site_fingerprint", own_fingerprint(), rebuild="env")
    app.connect("config-inited", add_static_files, priority=400)
    # The contents are read at priority 900, and a fault of theirs has no cure there.
    app.connect("config-inited", reading.read, priority=100)
    app.connect("doctree-read", reading.keep_comparisons, priority=50)
    app.connect("doctree-read", reading.mark_quizzes, priority=100)
    for room in ROOMS:
        app.setup_extension(f"{__name__}.{room}")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
