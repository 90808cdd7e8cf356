"""Serve the few icons that the site shows, in place of the theme's fonts of 270 kB.

The small fonts cover only their own characters. For any other icon that a lecturer uses,
the browser fetches the theme's whole font.
"""

import base64
import io
from importlib import resources
from pathlib import Path

from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

THEME = "theme/pydata_sphinx_theme/static/vendor/fontawesome/webfonts"
# The icons of buttons and of the titles of boxes, by their names in Font Awesome.
SOLID = """
    angle-left angle-right arrow-up bars bell chevron-down circle-exclamation
    circle-half-stroke circle-info circle-question code download expand file file-pdf
    file-zipper lightbulb list magnifying-glass magnifying-glass-minus moon pencil rocket
    sun triangle-exclamation
"""
FONTS = [
    ("Font Awesome 6 Free", 900, "fa-solid-900.ttf", SOLID.split()),
    ("Font Awesome 6 Brands", 400, "fa-brands-400.ttf", ["github", "gitlab"]),
]


def font_face(family: str, weight: int, file: str, icons: list[str]) -> str:
    path = resources.files("pydata_sphinx_theme") / THEME / file
    font = TTFont(str(path), recalcTimestamp=False)
    # A browser takes the height of a line from the font that has the space.
    codes = [
        ord(" "),
        *(code for code, name in font.getBestCmap().items() if name in icons),
    ]
    subsetter = Subsetter()
    subsetter.options.layout_features = []
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(content := io.BytesIO())
    return f"""@font-face {{
  font-family: "{family}";
  font-weight: {weight};
  unicode-range: {", ".join(f"U+{code:X}" for code in codes)};
  src: url(data:font/woff;base64,{base64.b64encode(content.getvalue()).decode()});
}}
"""


def write_style(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    credit = "/* From Font Awesome Free, under the SIL Open Font License 1.1. */\n"
    path = Path(app.outdir, "_static", "icons.css")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(credit + "".join(font_face(*font) for font in FONTS), encoding="utf-8")
