"""Keep the site self-contained and light: a local MathJax, and no file that goes unused."""

import re
import shutil
from importlib import resources
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from .. import internals

# Enabling sphinx-mathjax-offline as an extension would copy all 24 MB. These are the
# renderer, its fonts and the TeX extensions that it loads on demand.
MATHJAX_PARTS = ["tex-chtml.js", "output/chtml/fonts/woff-v2", "input/tex/extensions"]
# Jupyter Book adds both to every page. Thebe is off, and boxes.py does the folding.
UNUSED_EXTENSIONS = re.compile("thebe|togglebutton|let toggle", re.IGNORECASE)
# The theme's template names these itself. The icons need only their font, and the search
# page loads the search for itself.
UNUSED_SCRIPTS = re.compile(
    r'<script[^>]* src="[^"]*\b(fontawesome|searchtools|language_data|searchindex)\.js'
    r"[^>]*></script>"
)


def configure(_app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(Path(__file__).with_name("templates")))
    config.mathjax_path = "mathjax/tex-chtml.js"
    settings = config.mathjax3_config or {}
    # The context menu offers renderers and speech files that are not copied.
    settings.setdefault("options", {})["enableMenu"] = False
    config.mathjax3_config = settings


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    source = Path(str(resources.files("sphinx-mathjax-offline")), "static", "mathjax")
    target = Path(app.outdir, "_static", "mathjax")
    target.mkdir(parents=True, exist_ok=True)
    for part in MATHJAX_PARTS:
        if (source / part).is_dir():
            shutil.copytree(source / part, target / part, dirs_exist_ok=True)
        else:
            shutil.copyfile(source / part, target / part)


def choose_files(app: Sphinx, page: str, _template: str, context: dict, *_: Any) -> None:
    """Give a page the scripts and styles that it uses, and take the others away."""
    if 'class="cheat-sheet' in context.get("body", ""):
        app.add_css_file("cheat-sheet.css")
    if page == "search":
        for script in ("glossary-terms.js", "glossary-match.js", "search.js"):
            app.add_js_file(script, loading_method="defer")
    for files in (internals.page_scripts(app), internals.page_styles(app)):
        files[:] = [
            file
            for file in files
            if not UNUSED_EXTENSIONS.search(
                f"{file.filename} {file.attributes.get('body')}"
            )
        ]
    context["without_unused_scripts"] = lambda markup: UNUSED_SCRIPTS.sub("", markup)
