"""Keep the site self-contained: a local MathJax, and no scripts that it never uses."""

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


def configure_mathjax(_app: Sphinx, config: Config) -> None:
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


def drop_thebe(app: Sphinx, *_page: Any) -> None:
    """Jupyter Book adds Thebe's scripts even when it is off, and they throw an error."""
    scripts = internals.page_scripts(app)
    scripts[:] = [
        script
        for script in scripts
        if "thebe" not in f"{script.filename} {script.attributes.get('body')}".lower()
    ]
